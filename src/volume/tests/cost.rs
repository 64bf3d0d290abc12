//! Costs, against counts made by other means.

use std::collections::HashSet;

use glam::IVec3;
use proptest::prelude::*;

use super::{TestVoxels, build, load, sparse_voxels};
use crate::support::Progress;
use crate::test_inputs::{fixture, seeded};
use crate::volume::{self, SvtBytes, SvtSettings, TexelFormat, Volume, VolumeCost};

fn cost_of(volume: &Volume) -> VolumeCost {
    volume::cost(&build(volume, &SvtSettings::default()), &Progress::default()).unwrap()
}

#[test]
fn the_nanovdb_size_is_what_nanovdb_convert_wrote() {
    for name in ["nano_float_blosc.nvdb", "nano_tiles.nvdb", "nano_vec3.nvdb"] {
        let path = fixture("volume").join(name);
        let grid_bytes = u64::from_le_bytes(std::fs::read(&path).unwrap()[16..24].try_into().unwrap());
        assert_eq!(cost_of(&load(path)).nanovdb, grid_bytes, "{name}");
    }
}

#[test]
fn the_bytes_of_two_voxels_are_those_counted_by_hand() {
    let cost = cost_of(&TestVoxels::new([([3, 4, 5], 1.0), ([6, 5, 6], 0.5)]).volume());
    let tile = 18 * 18 * 18;
    // The background tile and one more, of halves; a 4x2x2 box; a bit for each texel of the one tile, and two halves.
    assert_eq!(
        cost.size.bytes,
        SvtBytes { tiles: 2 * tile * 2, page_table: 4, dense: 4 * 2 * 2 * 2, streamed: tile / 8 + 2 * 2 }
    );
}

#[test]
fn the_smallest_layout_is_recommended_unless_it_loses_faint_smoke() {
    for (voxels, format) in
        [(TestVoxels::new([([3, 4, 5], 1.0)]), TexelFormat::Bc4), (TestVoxels::faint(), TexelFormat::F16)]
    {
        let cost = cost_of(&voxels.volume());
        let best = cost.layouts[cost.recommended.unwrap()];
        assert_eq!(best.format, format);
        assert!(cost.layouts.iter().all(|other| other.format != format || other.bytes >= best.bytes));
    }
}

#[test]
fn a_dag_stores_a_repeated_shape_once() {
    let values =
        (0..8).map(|index| (IVec3::new(index & 1, index >> 1 & 1, index >> 2) * 4 + 2, 1.0 + index as f32)).collect();
    let cost = cost_of(&TestVoxels { background: 0.0, values }.volume());
    // Eight 4³ cubes that are all the same, under a root of a word and eight pointers; then eight texels.
    assert_eq!(cost.svdag, 8 + 4 * 9 + 8 * 2);
    assert_eq!(cost.svo, (8 + 8 + 1) * (4 + 2) + 8 * 2);
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn the_parts_add_up_and_the_octree_has_a_node_for_each_occupied_cube(voxels in sparse_voxels()) {
        let cost = cost_of(&voxels.volume());
        let origin = build(&voxels.volume(), &SvtSettings::default()).svt.layout.origin;
        let count = voxels.values.len() as u64;
        prop_assert_eq!(cost.mips[0].data, 2 * count);
        prop_assert_eq!(cost.mips.iter().map(|mip| mip.data + mip.border + mip.waste).sum::<u64>() + cost.unused_slots, cost.size.bytes.tiles);
        let cubes = |level: u32| voxels.values.keys().map(|voxel| (*voxel - origin) >> level).collect::<HashSet<_>>().len() as u64;
        let root = (2..).find(|level| cubes(*level) == 1).unwrap();
        prop_assert_eq!(cost.svo, (1..=root).map(cubes).sum::<u64>() * (4 + 2) + 2 * count);
    }
}
