//! Where a save opens, its dimensions, and the states in its palettes.

use std::path::Path;

use fastnbt::{IntArray, Value, nbt};
use glam::{DVec3, IVec3};
use seamscope::support::Progress;
use seamscope::world::{self, BlockPos, Dimension, ViewSet, WorldSource};

use super::info;
use crate::world::files::{Blocks, Version, ZLIB, bytes, chunk, gzip, hill_save, open, packed, region, write};
use crate::world::scenes::{around, home, named_views};

fn write_level(save: &Path, data: Value) {
    write(save, "level.dat", &gzip(&bytes(&nbt!({ "Data": data }))));
}

fn player(position: [f64; 3], dimension: Value) -> Value {
    nbt!({ "Pos": Value::List(position.map(Value::Double).into()), "Rotation": [90.0_f32, 30.0_f32], "Dimension": dimension })
}

#[test]
fn a_save_opens_at_its_player_or_else_at_its_spawn() {
    let folder = tempfile::tempdir().unwrap();
    let save = hill_save(folder.path());
    let opening = |data: Value| {
        write_level(&save, data);
        home(&open(&save).unwrap())
    };
    let with_spawn = |player: Value| nbt!({ "Player": player, "SpawnX": 100, "SpawnY": 64, "SpawnZ": 9 });
    let view = opening(with_spawn(player([20.5, 8.0, 4.5], nbt!("minecraft:overworld"))));
    // A yaw of 90 faces west, and a pitch above 0 looks down.
    let west_and_down = DVec3::new(-0.75_f64.sqrt(), -0.5, 0.0);
    assert!(
        view.eye.abs_diff_eq(DVec3::new(20.5, 9.62, 4.5), 1e-9) && view.forward.abs_diff_eq(west_and_down, 1e-9),
        "{view:?}"
    );

    let on_the_grass = DVec3::new(100.5, 42.62, 9.5);
    for elsewhere in
        [player([20.5, 8.0, 4.5], nbt!(-1)), player([20.5, 20.0, 4.5], nbt!(0)), player([f64::NAN; 3], nbt!(0))]
    {
        assert!(opening(with_spawn(elsewhere)).eye.abs_diff_eq(on_the_grass, 1e-9));
    }
    let modern = nbt!({ "spawn": { "pos": IntArray::new(vec![100, 41, 9]), "dimension": "minecraft:overworld" } });
    assert!(opening(modern).eye.abs_diff_eq(on_the_grass, 1e-9));

    let in_the_gallery = opening(nbt!({ "SpawnX": 20, "SpawnY": 8, "SpawnZ": 4 }));
    assert!(in_the_gallery.eye.abs_diff_eq(DVec3::new(20.5, 9.62, 4.5), 1e-9), "{in_the_gallery:?}");
    assert_eq!(world::info(&open(&save).unwrap(), &[], &Progress::default()).unwrap().home, in_the_gallery);
}

#[test]
fn in_the_nether_every_view_is_in_the_open_and_under_the_roof() {
    let folder = tempfile::tempdir().unwrap();
    let save = hill_save(folder.path());
    let block = |at: IVec3| match at.y {
        127 => 2,
        33..70 if at.x >= 3 => 0,
        _ => 1,
    };
    let section =
        |y: i8| Blocks::new(y, &["air", "netherrack", "bedrock"], |at| block(at + IVec3::Y * 16 * i32::from(y)));
    let cavern = packed(ZLIB, &chunk(Version::V1_18, "full", &(0..8).map(section).collect::<Vec<_>>()));
    let chunks: Vec<_> =
        (0..6 * 32).map(|index| if index % 32 < 6 { cavern.clone() } else { (0, Vec::new()) }).collect();
    write(&save, "DIM-1/region/r.0.0.mca", &region(&chunks));
    let in_dimension =
        |dimension| world::open(&WorldSource { dimension, ..WorldSource::saved(&save) }, &Progress::default());

    for world in [in_dimension(Dimension::Nether).unwrap(), open(save.join("DIM-1")).unwrap()] {
        let mut views =
            [ViewSet::Surface, ViewSet::Cave, ViewSet::Aerial].map(|set| named_views(&world, set, 5, 1)).concat();
        views.extend(world::plan_tour(&world, home(&world), &Progress::default()).unwrap().evenly(40));
        let snapshot = around(&world, DVec3::splat(48.0), 4);
        for view in views {
            assert!(
                (33.0..70.0).contains(&view.eye.y) && snapshot.block(BlockPos::containing(view.eye)).is_air(),
                "{view:?}"
            );
        }
    }
    let refusal = in_dimension(Dimension::End).err().unwrap().to_string();
    assert!(refusal.contains("has no end") && refusal.contains("DIM1"), "{refusal}");
}

#[test]
fn an_upgraded_chunk_is_whole_and_a_palettes_states_are_read() {
    let folder = tempfile::tempdir().unwrap();
    let slab = nbt!({ "Name": "minecraft:stone_slab", "Properties": { "type": "double" } });
    let sections = Value::List(vec![nbt!({ "Y": 0_i8, "block_states": { "palette": Value::List(vec![slab]) } })]);
    let upgraded = nbt!({ "Status": "empty", "sections": sections.clone(), "below_zero_retrogen": { "target_status": "heightmaps" } });
    let unfinished = nbt!({ "Status": "empty", "sections": sections });
    let file = write(&folder, "r.0.0.mca", &region(&[upgraded, unfinished].map(|chunk| packed(ZLIB, &bytes(&chunk)))));
    assert_eq!(info(&file, &[])["columns"], 1);
    assert!(around(&open(file).unwrap(), DVec3::ZERO, 1).block(BlockPos(IVec3::ONE)).is_opaque());
}
