//! The sweep out to the greatest render distance, where a pixel of its masks is up to six blocks wide.
//!
//! Each world is a far wall with pinholes, and single blocks behind it: one straight behind each pinhole, and decoys.

use fearless_simd::Level;
use glam::{DVec3, IVec3};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use rustc_hash::{FxHashMap, FxHashSet};

use super::SweepCuller;
use crate::support::camera::Camera;
use crate::world::blocks::face::Face;
use crate::world::cull::tests::older_instruction_sets;
use crate::world::cull::{CullInput, Culler};
use crate::world::store::built_columns::Cullable;
use crate::world::{self, ASPECT, BlockPos, CullSettings, OpacityGrid, SectionPos, View};

/// The wall reaches this many sections each way from its middle.
const WALL_REACH: i32 = 5;
const PINHOLES: usize = 6;
const RAYS_PAST_THE_EDGES: usize = 12;
/// In sections, from the wall to the blocks behind it.
const GAP: i32 = 2;

struct FarWall {
    eye: DVec3,
    face: Face,
    /// The section at the wall's middle.
    middle: IVec3,
    /// The wall's coordinate along the face's axis. It is one block thick.
    plane: i32,
    pinholes: FxHashSet<IVec3>,
    /// The points that rays are aimed at: in the pinholes, and just past the wall's edges.
    aims: Vec<DVec3>,
    /// At most one in a section, so that no other block gets a section drawn.
    targets: FxHashMap<SectionPos, IVec3>,
}

impl FarWall {
    /// The targets lie `distance` sections from the eye's.
    fn new(face: Face, distance: i32, random: &mut Pcg32) -> Self {
        let [u, v] = face.tangent_axes().map(|axis| IVec3::AXES[axis]);
        let aside = u * random.random_range(-6..=6) + v * random.random_range(-6..=6);
        let middle = face.normal() * (distance - GAP) + aside;
        let mut wall = Self {
            eye: DVec3::from_array(random.random()) * 16.0,
            face,
            middle,
            plane: middle[face.axis] * 16 + random.random_range(0..16),
            pinholes: FxHashSet::default(),
            aims: Vec::new(),
            targets: FxHashMap::default(),
        };
        let across = -16 * WALL_REACH..16 * (WALL_REACH + 1);
        for index in 0..PINHOLES + RAYS_PAST_THE_EDGES {
            let mut offset = [0, 1].map(|_| random.random_range(across.clone()));
            if index >= PINHOLES {
                offset[index % 2] = if index % 4 < 2 { across.start - 1 } else { across.end };
            }
            let mut opening = middle * 16 + u * offset[0] + v * offset[1];
            opening[face.axis] = wall.plane;
            wall.pinholes.insert(opening);
            wall.aims.push(opening.as_dvec3() + 0.5);
        }

        let target_plane = f64::from((middle + face.normal() * GAP)[face.axis] * 16) + 8.5;
        let decoys = SectionPos::between(middle - (u + v) * (WALL_REACH - 1), middle + (u + v) * (WALL_REACH - 1));
        let decoys = decoys.map(|section| section.corner().0.as_dvec3() + 8.5);
        for aim in wall.aims.iter().copied().chain(decoys) {
            let ray = aim - wall.eye;
            let target = BlockPos::containing(wall.eye + ray * (target_plane - wall.eye[face.axis]) / ray[face.axis]);
            wall.targets.entry(target.section()).or_insert(target.0);
        }
        wall
    }

    fn is_opaque(&self, block: IVec3) -> bool {
        if block[self.face.axis] == self.plane {
            let is_within = (block >> 4_i32).chebyshev_distance(self.middle) <= WALL_REACH as u32;
            return is_within && !self.pinholes.contains(&block);
        }
        self.targets.get(&BlockPos(block).section()) == Some(&block)
    }

    fn grid(&self) -> OpacityGrid {
        let half = (IVec3::ONE - self.face.normal().abs()) * WALL_REACH;
        let sections = SectionPos::between(self.middle - half, self.middle + half).chain(self.targets.keys().copied());
        OpacityGrid::from_fn(sections, |block| self.is_opaque(block)).unwrap()
    }

    /// The section of the first opaque block on a ray, by short steps from just before the wall.
    fn cast(&self, aim: DVec3) -> Option<SectionPos> {
        let step = (aim - self.eye).normalize() / 50.0;
        let mut blocks = (-200..4000).map(|steps| BlockPos::containing(aim + step * f64::from(steps)));
        blocks.find(|block| self.is_opaque(block.0)).map(BlockPos::section)
    }
}

/// Lines are halved once from 8 sections out, twice from 15, and a third time from 30.
#[test]
fn out_to_the_greatest_distance_what_rays_reach_is_drawn_and_most_of_the_rest_is_not() {
    let mut random = Pcg32::seed_from_u64(1);
    for distance in [20, 29, 31, 32, 36, 42, *CullSettings::DISTANCES.end()] {
        for face in Face::all() {
            let wall = FarWall::new(face, distance as i32, &mut random);
            let seen: FxHashSet<SectionPos> = wall.aims.iter().filter_map(|aim| wall.cast(*aim)).collect();
            let seen_targets = wall.targets.keys().filter(|target| seen.contains(target)).count();
            assert!(seen_targets >= 10, "rays reach only {seen_targets} targets");

            let grid = wall.grid();
            let camera = View { eye: wall.eye, forward: wall.middle.as_dvec3() }.camera(ASPECT);
            let camera = Camera { vertical_fov: 90.0, ..camera };
            let input = CullInput { columns: grid.built_columns(), blocks: &grid, camera: &camera, distance };
            let mut results = vec![(Level::new(), world::sweep(&grid, &camera, distance).unwrap())];
            results.extend(
                older_instruction_sets().map(|level| (level, SweepCuller(level).cull(&input, &mut None).drawn)),
            );
            for (level, drawn) in results {
                let case = format!("{} at {distance} with {level:?}", face.name());
                let wrong: Vec<_> = seen.iter().filter(|section| !drawn.contains(section)).collect();
                assert!(wrong.is_empty(), "{case} culled {wrong:?}");
                let unseen = wall.targets.len() - seen_targets;
                let culled = wall.targets.keys().filter(|target| !drawn.contains(target)).count();
                assert!(unseen >= 60 && 4 * culled >= 3 * unseen, "{case} culled only {culled} of {unseen}");
            }
        }
    }
}
