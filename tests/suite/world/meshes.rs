//! What is built from a section, against counting block by block.

use glam::{DVec3, IVec3};
use proptest::prelude::*;
use rustc_hash::FxHashSet;
use seamscope::world::store::neighbourhood::Face;
use seamscope::world::{Block, BlockPos};

use super::scenes::{Scene, around, noise, world_of};
use crate::common::seeded;

fn cube(side: i32) -> impl Iterator<Item = IVec3> {
    (0..side.pow(3)).map(move |index| IVec3::new(index % side, index / side % side, index / side / side))
}

fn steps() -> impl Iterator<Item = IVec3> {
    (0..6).map(|face| Face::from_index(face).normal())
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn quads_and_occluders_match_a_count_of_faces(seed: u64, scene in prop::sample::select(&Scene::ALL[..])) {
        let snapshot = around(&scene.world(seed), DVec3::ZERO, 1);
        for position in snapshot.columns().flat_map(|(column, _)| Scene::LAYERS.map(move |y| column.section(y))) {
            let block = |at: IVec3| snapshot.block(BlockPos(position.corner().0 + at));
            let faces = |at: IVec3| {
                let shows = |step: &IVec3| !block(at + step).is_opaque() && block(at + step) != block(at);
                if block(at).is_air() { 0 } else { steps().filter(shows).count() as u32 }
            };
            let chunk = snapshot.built_section(position);
            let area = chunk.map_or(0, |chunk| chunk.mesh.quads.iter().map(|quad| quad.area()).sum());
            prop_assert_eq!(area, cube(16).map(faces).sum::<u32>());
            for (level, side) in [1, 2, 4, 8, 16].into_iter().enumerate() {
                let occludes = |corner: &IVec3| {
                    cube(side).all(|at| block(corner + at).is_opaque()) && cube(side).any(|at| faces(corner + at) > 0)
                };
                let expected: FxHashSet<_> = cube(16 / side).map(|at| at * side).filter(occludes).collect();
                let cubes = chunk.map_or(&[][..], |chunk| chunk.occluders.level(level));
                prop_assert_eq!(cubes.iter().map(|cube| cube.as_ivec3()).collect::<FxHashSet<_>>(), expected);
            }
        }
    }

    #[test]
    fn faces_connect_as_a_flood_of_blocks_says(seed: u64) {
        let stone = Block::named("stone");
        // Near the share at which pockets start to join.
        let world = world_of(0..1, move |at| if noise(seed, at) < 700 { stone } else { Block::AIR });
        for (_, column) in around(&world, DVec3::ZERO, 1).columns() {
            let chunk = column.built_sections().next().unwrap();
            let is_open = |at: &IVec3| *at >> 4 == IVec3::ZERO && noise(seed, chunk.position.corner().0 + at) >= 700;
            let is_on = |at: IVec3, face: usize| (at + Face::from_index(face).normal()) >> 4 != IVec3::ZERO;
            for face in 0..6 {
                let mut waiting: Vec<IVec3> = cube(16).filter(|at| is_on(*at, face)).filter(is_open).collect();
                let mut flooded: FxHashSet<IVec3> = waiting.iter().copied().collect();
                while let Some(at) = waiting.pop() {
                    waiting.extend(steps().map(|step| at + step).filter(|next| is_open(next) && flooded.insert(*next)));
                }
                let reached = (0..6).filter(|other| flooded.iter().any(|at| is_on(*at, *other)));
                prop_assert_eq!(chunk.connections.exits(1 << face), reached.map(|other| 1 << other).sum::<u8>());
            }
        }
    }
}

#[test]
fn level_ground_merges_into_one_quad_a_side() {
    let stone = Block::named("stone");
    let snapshot = around(&world_of(0..1, move |at| if at.y < 9 { stone } else { Block::AIR }), DVec3::ZERO, 1);
    let chunk = snapshot.built_section(BlockPos(IVec3::ZERO).section()).unwrap();
    assert_eq!(chunk.mesh.quads.iter().map(|quad| quad.area()).collect::<Vec<_>>(), [256, 256]);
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
