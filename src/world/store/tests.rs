//! What is built from a section, against counting block by block; and streaming and editing.

use std::sync::Arc;

use glam::{DVec3, IVec2, IVec3};
use proptest::prelude::*;
use rustc_hash::FxHashSet;

use super::built_columns::Cullable;
use super::mesh::Quad;
use crate::support::{Error, Progress};
use crate::test_inputs::seeded;
use crate::world::blocks::face::Face;
use crate::world::test_scenes::{TestWorld, around, noise, world_of};
use crate::world::{Block, BlockEdit, BlockPos, ColumnPos, OpacityGrid, SectionPos, Snapshot, Store};

fn cube(side: i32) -> impl Iterator<Item = IVec3> {
    (0..side.pow(3)).map(move |index| IVec3::new(index % side, index / side % side, index / side / side))
}

fn steps() -> impl Iterator<Item = IVec3> {
    Face::all().map(Face::normal)
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn quads_and_occluders_match_a_count_of_faces(seed: u64, kind in prop::sample::select(&TestWorld::ALL[..])) {
        let snapshot = around(&kind.build(seed), DVec3::ZERO, 1);
        for position in snapshot.built.iter().flat_map(|(column, _)| TestWorld::LAYERS.map(move |y| column.section(y))) {
            let block = |at: IVec3| snapshot.block(BlockPos(position.corner().0 + at));
            let faces = |at: IVec3| {
                let shows = |step: &IVec3| !block(at + step).is_opaque() && block(at + step) != block(at);
                if block(at).is_air() { 0 } else { steps().filter(shows).count() as u32 }
            };
            let built = snapshot.built_section(position);
            let area = built.map_or(0, |built| built.mesh.quads.iter().map(|quad| quad.area()).sum());
            prop_assert_eq!(area, cube(16).map(faces).sum::<u32>());
            for (level, side) in [1, 2, 4, 8, 16].into_iter().enumerate() {
                let occludes = |corner: &IVec3| {
                    cube(side).all(|at| block(corner + at).is_opaque()) && cube(side).any(|at| faces(corner + at) > 0)
                };
                let expected: FxHashSet<_> = cube(16 / side).map(|at| at * side).filter(occludes).collect();
                let cubes = built.map_or(&[][..], |built| built.occluders.level(level));
                prop_assert_eq!(cubes.iter().map(|cube| cube.as_ivec3()).collect::<FxHashSet<_>>(), expected);
            }
        }
    }

    #[test]
    fn faces_connect_as_a_flood_of_blocks_says(seed: u64) {
        let stone = Block::named("stone");
        // Near the share at which pockets start to join.
        let world = world_of(0..1, move |at| if noise(seed, at) < 700 { stone } else { Block::AIR });
        for (_, column) in around(&world, DVec3::ZERO, 1).built.iter() {
            let built = column.built_sections().next().unwrap();
            let is_open = |at: &IVec3| *at >> 4 == IVec3::ZERO && noise(seed, built.position.corner().0 + at) >= 700;
            let is_on = |at: IVec3, face: usize| (at + Face::from_index(face).normal()) >> 4 != IVec3::ZERO;
            for face in 0..6 {
                let mut waiting: Vec<IVec3> = cube(16).filter(|at| is_on(*at, face)).filter(is_open).collect();
                let mut flooded: FxHashSet<IVec3> = waiting.iter().copied().collect();
                while let Some(at) = waiting.pop() {
                    for next in steps().map(|step| at + step).filter(is_open) {
                        if flooded.insert(next) {
                            waiting.push(next);
                        }
                    }
                }
                let reached = (0..6).filter(|other| flooded.iter().any(|at| is_on(*at, *other)));
                prop_assert_eq!(built.connections.exits(1 << face), reached.map(|other| 1 << other).sum::<u8>());
            }
        }
    }
}

#[test]
fn level_ground_merges_into_one_quad_a_side() {
    let stone = Block::named("stone");
    let snapshot = around(&world_of(0..1, move |at| if at.y < 9 { stone } else { Block::AIR }), DVec3::ZERO, 1);
    let built = snapshot.built_section(BlockPos(IVec3::ZERO).section()).unwrap();
    assert_eq!(built.mesh.quads.iter().map(|quad| quad.area()).collect::<Vec<_>>(), [256, 256]);
}

#[test]
fn only_full_opaque_cubes_hide_anything() {
    for name in ["minecraft:stone", "oak_log[axis=x]", "deepslate", "#102030"] {
        assert!(Block::named(name).is_opaque(), "{name}");
    }
    for name in ["water", "glass", "oak_leaves", "stone_slab", "oak_stairs", "piston", "mod:stone", "#102030_glass"] {
        assert!(!Block::named(name).is_opaque() && !Block::named(name).is_air(), "{name}");
    }
}

fn meshes(snapshot: &Snapshot) -> Vec<(SectionPos, Vec<u8>)> {
    let sections = snapshot.built.iter().flat_map(|(_, column)| column.built_sections());
    let mut meshes: Vec<_> =
        sections.map(|built| (built.position, bytemuck::cast_slice::<Quad, u8>(&built.mesh.quads).to_vec())).collect();
    meshes.sort_by_key(|(position, _)| position.0.to_array());
    meshes
}

#[test]
fn a_long_flight_leaves_nothing_behind_in_memory() {
    let mut store = Store::new(TestWorld::Ground.build(1));
    let progress = &Progress::default();
    let first = store.around(ColumnPos(IVec2::ZERO), 1, progress).unwrap();
    let left_behind = Arc::downgrade(first.built.iter().next().unwrap().1.built_sections().next().unwrap());
    drop(first);
    for x in 0..40 {
        let snapshot = store.around(ColumnPos(IVec2::new(x, x / 2)), 1, progress).unwrap();
        assert!((9..=49).contains(&snapshot.built.iter().count()));
        assert!(x < 6 || snapshot.blocks(ColumnPos(IVec2::ZERO)).is_none());
    }
    assert!(left_behind.upgrade().is_none());
}

#[test]
fn the_nearest_columns_come_first_and_a_cancel_keeps_them() {
    let mut store = Store::new(TestWorld::Ground.build(1));
    let centre = ColumnPos(IVec2::new(5, -3));
    let progress = Progress::default();
    let mut farthest = 0;
    let cancelled = store.stream(centre, 5, &progress, |snapshot| {
        farthest = snapshot.built.iter().map(|(position, _)| position.distance(centre)).max().unwrap();
        progress.cancel();
    });
    assert!(matches!(cancelled, Err(Error::Cancelled)) && farthest <= 4);
    let kept = store.stream(centre, 2, &Progress::default(), |_| panic!("all of it was built already"));
    assert!(kept.unwrap().built.column(centre).is_some());
}

#[test]
fn edits_rebuild_what_building_afresh_would_and_outlast_their_columns() {
    let world = TestWorld::Rubble.build(2);
    let progress = &Progress::default();
    let bricks = Block::named("bricks");
    let mut store = Store::new(Arc::clone(&world));
    let before = store.around(ColumnPos(IVec2::ZERO), 2, progress).unwrap();
    // At a corner of eight sections, within one, and above and below all that there are.
    let places =
        [[15, 15, 15], [16, 16, 16], [-1, 0, 0], [5, 5, 5], [3, 70, 3], [3, -40, 3]].map(|at| BlockPos(at.into()));
    for at in places {
        let block = if before.block(at).is_opaque() { Block::AIR } else { bricks };
        world.edit(BlockEdit { position: at, block }).unwrap();
    }
    let mut edited = (*before).clone();
    edited.catch_up(&world);
    assert!(places.iter().all(|at| edited.block(*at) != before.block(*at)));
    assert!(meshes(&edited) != meshes(&before) && meshes(&edited) == meshes(&around(&world, DVec3::ZERO, 2)));
    let far = SectionPos(IVec3::new(-2, 0, 2));
    assert!(
        Arc::ptr_eq(edited.built_section(far).unwrap(), before.built_section(far).unwrap()),
        "the rest is not rebuilt"
    );

    store.around(ColumnPos(IVec2::splat(100)), 1, progress).unwrap();
    assert!(meshes(&store.around(ColumnPos(IVec2::ZERO), 2, progress).unwrap()) == meshes(&edited));
}

#[test]
fn an_opacity_grid_builds_no_mesh_and_no_occluder() {
    let grid = OpacityGrid::from_fn(SectionPos::between(IVec3::ZERO, IVec3::ONE), |at| noise(1, at) < 500).unwrap();
    let sections: Vec<_> = grid.built_columns().iter().flat_map(|(_, column)| column.built_sections()).collect();
    assert_eq!(sections.len(), 8);
    assert!(sections.iter().all(|built| built.mesh.quads.is_empty() && built.occluders.level(0).is_empty()));
}
