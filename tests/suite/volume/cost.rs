//! Costs, against counts made by other means.

use std::collections::HashSet;

use glam::IVec3;
use proptest::prelude::*;
use seamscope::support::Progress;
use seamscope::volume::SvtSettings;
use seamscope::volume::cost::{SvtBytes, VolumeCost, nanovdb_bytes};
use seamscope::volume::svt::TexelFormat;

use super::{SMOKE, Voxels, build, load, sparse_voxels};
use crate::common::{fixture, run, seeded};

fn cost_of(voxels: &Voxels) -> (VolumeCost, IVec3) {
    let preview = build(&voxels.volume(), &SvtSettings::default());
    (
        VolumeCost::of(&preview.svt, &preview.mips, &SvtSettings::default(), &Progress::default()).unwrap(),
        preview.svt.layout.origin,
    )
}

#[test]
fn the_nanovdb_size_is_what_nanovdb_convert_wrote() {
    for name in ["nano_float_blosc.nvdb", "nano_tiles.nvdb", "nano_vec3.nvdb"] {
        let path = fixture("volume").join(name);
        let grid_bytes = u64::from_le_bytes(std::fs::read(&path).unwrap()[16..24].try_into().unwrap());
        assert_eq!(nanovdb_bytes(&load(path).grids[0].tree), grid_bytes, "{name}");
    }
}

#[test]
fn each_layout_costs_what_building_it_does() {
    let cost = run(&[&"volume", &"cost", &SMOKE, &"--json"]).exits(0).json();
    for layout in cost["layouts"].as_array().unwrap().iter().step_by(2) {
        let built = run(&[
            &"volume",
            &"check",
            &SMOKE,
            &"--tile",
            &layout["tile"].to_string(),
            &"--format",
            &layout["format"].as_str().unwrap(),
            &"--json",
        ])
        .json();
        assert_eq!(
            layout["bytes"],
            built["bytes"]["tiles"].as_u64().unwrap() + built["bytes"]["page_table"].as_u64().unwrap()
        );
    }
}

#[test]
fn the_bytes_of_two_voxels_are_those_counted_by_hand() {
    let (cost, _) = cost_of(&Voxels::of([([3, 4, 5], 1.0), ([6, 5, 6], 0.5)]));
    let tile = 18 * 18 * 18;
    // The background tile and one more, of halves; a 4x2x2 box; a bit for each texel of the one tile, and two halves.
    assert_eq!(
        cost.bytes,
        SvtBytes { tiles: 2 * tile * 2, page_table: 4, dense: 4 * 2 * 2 * 2, streamed: tile / 8 + 2 * 2 }
    );
}

#[test]
fn the_smallest_layout_is_recommended_unless_it_loses_faint_smoke() {
    for (voxels, format) in [(Voxels::of([([3, 4, 5], 1.0)]), TexelFormat::Unorm8), (Voxels::faint(), TexelFormat::F16)]
    {
        let (cost, _) = cost_of(&voxels);
        let best = cost.layouts[cost.recommended.unwrap()];
        assert_eq!(best.format, format);
        assert!(cost.layouts.iter().all(|other| other.format != format || other.bytes >= best.bytes));
    }
}

#[test]
fn a_dag_stores_a_repeated_shape_once() {
    let values =
        (0..8).map(|index| (IVec3::new(index & 1, index >> 1 & 1, index >> 2) * 4 + 2, 1.0 + index as f32)).collect();
    let (cost, _) = cost_of(&Voxels { background: 0.0, values });
    // Eight 4³ cubes that are all the same, under a root of a word and eight pointers; then eight texels.
    assert_eq!(cost.svdag, 8 + 4 * 9 + 8 * 2);
    assert_eq!(cost.svo, (8 + 8 + 1) * (4 + 2) + 8 * 2);
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn the_parts_add_up_and_the_octree_has_a_node_for_each_occupied_cube(voxels in sparse_voxels()) {
        let (cost, origin) = cost_of(&voxels);
        let count = voxels.values.len() as u64;
        prop_assert_eq!(cost.mips[0].data, 2 * count);
        prop_assert_eq!(cost.mips.iter().map(|mip| mip.data + mip.border + mip.waste).sum::<u64>() + cost.unused_slots, cost.bytes.tiles);
        let cubes = |level: u32| voxels.values.keys().map(|voxel| (*voxel - origin) >> level).collect::<HashSet<_>>().len() as u64;
        let root = (2..).find(|level| cubes(*level) == 1).unwrap();
        prop_assert_eq!(cost.svo, (1..=root).map(cubes).sum::<u64>() * (4 + 2) + 2 * count);
    }
}
