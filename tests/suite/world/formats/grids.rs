//! Raw grids and Litematica schematics, and what is declared about their blocks.

use fastnbt::{LongArray, Value, nbt};
use glam::IVec3;
use seamscope::project::{Asset, asset_at};
use seamscope::support::Progress;
use seamscope::world::{self, Block, BlockRules, ColumnPos, WorldSource};
use serde_json::json;

use super::{assert_refused, info};
use crate::world::files::{bytes, gzip, open, row_of, wall_view, walled_grid, write};
use crate::world::scenes::home;

#[test]
fn a_raw_grid_runs_x_then_y_then_z() {
    let folder = tempfile::tempdir().unwrap();
    let values: Vec<u8> = (0..18 * 3 * 4).collect();
    let found =
        info(write(&folder, "v2_18x3x4.RAW", &values), &[[0, 0, 0], [17, 0, 0], [1, 2, 0], [17, 2, 3], [18, 0, 0]]);
    assert_eq!(found, json!({"columns": 2, "blocks": 215, "damaged": 0, "probes": ["air", "17", "37", "215", "air"]}));
    assert_refused(write(&folder, "grid.raw", &values), &["grid.raw", "size in its name"]);
    assert_refused(write(&folder, "a_18x3x5.raw", &values), &["216 bytes", "take 270"]);
    assert_refused(write(&folder, "a_1x9000x1.raw", &values), &["past the limit"]);
    assert_refused(write(&folder, "a_2x2x2.raw", &[0; 8]), &["no blocks"]);
}

#[test]
fn a_grid_of_blocks_and_a_views_file_go_to_world_and_a_volume_does_not() {
    let folder = tempfile::tempdir().unwrap();
    assert!(matches!(asset_at(&walled_grid(folder.path())), Ok(Asset::World(_))));
    let densities: Vec<u8> = (0..32 * 32 * 32).map(|at| (at / 200) as u8).collect();
    assert!(matches!(asset_at(&write(&folder, "head_32x32x32.raw", &densities)), Ok(Asset::Volume(..))));
    assert!(matches!(asset_at(&write(&folder, "mask_16x16x16_uint8.raw", &[1; 4096])), Ok(Asset::Volume(..))));
    let views = format!("\u{feff}\r\n[{}]", wall_view(&[]));
    assert!(matches!(asset_at(&write(&folder, "views.json", views.as_bytes())), Ok(Asset::Recording(_))));
    assert!(matches!(asset_at(&write(&folder, "sheet.json", br#"{"frames": {"eye": {}}}"#)), Ok(Asset::Atlas(_))));
}

/// Its blocks are 1, 2, 3, 4, 0 and round again, at three bits each, so that some span two longs.
fn region(position: [i32; 3], size: [i32; 3], longs: usize) -> Value {
    let mut data = vec![0_i64; longs];
    for bit in 0..64 * longs {
        data[bit / 64] |= ((((bit / 3 + 1) % 5) >> (bit % 3) & 1) as i64) << (bit % 64);
    }
    let palette = ["air", "stone", "dirt", "sand", "clay"].map(|name| nbt!({ "Name": format!("minecraft:{name}") }));
    let vector = |[x, y, z]: [i32; 3]| nbt!({ "x": x, "y": y, "z": z });
    nbt!({
        "Position": vector(position), "Size": vector(size),
        "BlockStatePalette": Value::List(palette.into()), "BlockStates": LongArray::new(data),
    })
}

#[test]
fn a_litematic_joins_its_regions_whichever_way_they_were_dragged() {
    let folder = tempfile::tempdir().unwrap();
    let file = |first: Value| {
        let regions = nbt!({ "Regions": { "a": first, "b": region([10, 0, 0], [1, 1, 1], 1) } });
        write(&folder, "build.litematic", &gzip(&bytes(&regions)))
    };
    // The first spans -3 to 0 along x and -1 to 0 along y. Its block 21 is the one that spans two longs.
    let found = info(file(region([0, 0, 0], [-4, -2, 3], 2)), &[[0, 0, 0], [3, 0, 0], [1, 1, 2], [13, 1, 0]]);
    assert_eq!((&found["blocks"], &found["probes"]), (&json!(21), &json!(["stone", "clay", "dirt", "stone"])));
    assert_refused(file(region([0, 0, 0], [4, 2, 3], 1)), &["fewer blocks"]);
    assert_refused(file(region([0, 0, 0], [60_000, 60_000, i32::MIN], 1)), &["past the limit"]);
    assert_refused(file(region([i32::MIN, 0, 0], [1, 1, 1], 1)), &["past the limit"]);
}

#[test]
fn unknown_blocks_are_listed_until_they_are_declared() {
    let folder = tempfile::tempdir().unwrap();
    let names =
        ["mod:rock", "mod:pane", "other:ore", "stone", "poppy", "stone_slab[type=double]", "stone_slab[type=top]"];
    let file = write(&folder, "row.schem", &row_of(&names));
    let read = |opaque: &[&str], see_through: &[&str]| {
        let owned = |names: &[&str]| names.iter().map(|name| (*name).to_owned()).collect();
        let rules = BlockRules { opaque: owned(opaque), see_through: owned(see_through) };
        let world = world::open(&WorldSource { rules, ..WorldSource::saved(&file) }, &Progress::default()).unwrap();
        let column = world.column(ColumnPos(glam::IVec2::ZERO)).unwrap();
        let opacity: Vec<u8> = (0..7).map(|x| column.block(IVec3::X * x).is_opaque().into()).collect();
        (opacity, world::info(&world, &[], &Progress::default()).unwrap().unknown_blocks.join(" "))
    };
    assert_eq!(read(&[], &[]), (vec![0, 0, 0, 1, 0, 1, 0], "mod:pane mod:rock other:ore".to_owned()));
    assert_eq!(read(&["Mod:*"], &["mod:pane", "minecraft:stone"]), (vec![1, 0, 0, 0, 0, 1, 0], "other:ore".to_owned()));
    assert!(Block::named("snow[layers=8]").is_opaque() && !Block::named("snow[layers=7]").is_opaque());
}

#[test]
fn a_model_opens_where_one_render_distance_takes_all_of_it_in() {
    let folder = tempfile::tempdir().unwrap();
    let world = open(write(&folder, "floor_300x1x300.raw", &[1; 90_000])).unwrap();
    let view = home(&world);
    let distance = world.distance_to_see_all(view.eye).unwrap();
    let settings = crate::world::scenes::settings(world::CullMethod::Frustum, distance);
    let culled = world::cull(&world, &view.camera(world::ASPECT), &settings, &Progress::default()).unwrap();
    assert!(distance > 12 && culled.funnel.drawn == 19 * 19, "{distance}: {:?}", culled.funnel);
}
