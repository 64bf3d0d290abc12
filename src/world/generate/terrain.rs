//! The generated landscape: hills, cliffs, water, trees and caves.

use fastnoise_lite::{FastNoiseLite, FractalType, NoiseType};
use glam::{IVec2, IVec3, Vec3Swizzles};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::{balloon, random_at};
use crate::support::Result;
use crate::world::blocks::section::{Column, Section};
use crate::world::blocks::world::Columns;
use crate::world::{Block, ColumnPos};

const SEA_LEVEL: i32 = 62;
const SNOW_LINE: i32 = 138;
const DEEPSLATE_BELOW: i32 = 20;
/// Cave noise is sampled this many blocks apart and interpolated, which is 64 times cheaper.
const CAVE_CELL: i32 = 4;
/// At most one tree grows in each square of this side.
const TREE_CELL: i32 = 6;
const CROWN_RADIUS: i32 = 2;

pub(crate) struct Terrain {
    seed: u64,
    land: FastNoiseLite,
    hills: FastNoiseLite,
    ridges: FastNoiseLite,
    cliffs: FastNoiseLite,
    forest: FastNoiseLite,
    caverns: FastNoiseLite,
    tunnels: [FastNoiseLite; 2],
    materials: Materials,
}

struct Materials {
    bedrock: Block,
    deepslate: Block,
    stone: Block,
    dirt: Block,
    grass: Block,
    sand: Block,
    snow: Block,
    water: Block,
    log: Block,
    leaves: [Block; 3],
}

/// The top block of the ground at one x and z.
#[derive(Clone, Copy)]
struct Ground {
    height: i32,
    cover: Block,
}

struct PlantedTree {
    root: IVec3,
    trunk_height: i32,
    leaves: Block,
}

impl Terrain {
    pub(crate) fn new(seed: i64) -> Self {
        let mut seeds = Pcg32::seed_from_u64(seed as u64);
        let mut noise = |wavelength: f32, octaves: i32, fractal: FractalType| {
            // Small, because the library adds to it for each octave without wrapping.
            let mut noise = FastNoiseLite::with_seed(seeds.random::<i32>() >> 2);
            noise.set_noise_type(Some(NoiseType::OpenSimplex2));
            noise.set_frequency(Some(wavelength.recip()));
            noise.set_fractal_type(Some(fractal));
            noise.set_fractal_octaves(Some(octaves));
            noise
        };
        let block = Block::named;
        Self {
            seed: seed as u64,
            land: noise(620.0, 2, FractalType::FBm),
            hills: noise(150.0, 4, FractalType::FBm),
            ridges: noise(330.0, 4, FractalType::Ridged),
            cliffs: noise(210.0, 3, FractalType::FBm),
            forest: noise(140.0, 2, FractalType::FBm),
            caverns: noise(80.0, 2, FractalType::FBm),
            tunnels: [noise(95.0, 1, FractalType::None), noise(95.0, 1, FractalType::None)],
            materials: Materials {
                bedrock: block("bedrock"),
                deepslate: block("deepslate"),
                stone: block("stone"),
                dirt: block("dirt"),
                grass: block("grass_block"),
                sand: block("sand"),
                snow: block("snow_block"),
                water: block("water"),
                log: block("oak_log"),
                leaves: ["oak_leaves", "birch_leaves", "spruce_leaves"].map(block),
            },
        }
    }

    fn height(&self, at: IVec2) -> f32 {
        let sample = |noise: &FastNoiseLite| noise.get_noise_2d(at.x as f32, at.y as f32);
        let ramp = |value: f32, from: f32, to: f32| {
            let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
            share * share * (3.0 - 2.0 * share)
        };
        let land = sample(&self.land);
        let mountains = ramp(land, 0.05, 0.65) * (0.55 + 0.45 * sample(&self.ridges)) * 78.0;
        let cliff = ramp(sample(&self.cliffs), 0.24, 0.3) * 13.0;
        68.0 + 11.0 * land + 11.0 * sample(&self.hills) + mountains + cliff
    }

    fn ground(&self, at: IVec2) -> Ground {
        let height = self.height(at);
        let slope = [IVec2::X, IVec2::Y].map(|step| (self.height(at + step) - height).abs());
        let cover = match height as i32 {
            _ if slope[0].max(slope[1]) > 1.5 => self.materials.stone,
            SNOW_LINE.. => self.materials.snow,
            height if height <= SEA_LEVEL + 1 => self.materials.sand,
            _ => self.materials.grass,
        };
        Ground { height: height as i32, cover }
    }

    /// Positive inside a cave: wide caverns, and tunnels where two noises are both near zero.
    fn hollowness(&self, at: IVec3) -> f32 {
        let sample = |noise: &FastNoiseLite| noise.get_noise_3d(at.x as f32, at.y as f32 * 1.8, at.z as f32);
        let cavern = sample(&self.caverns) - 0.42 - ((at.y - 44).max(0) as f32) * 0.012;
        let tunnel = 0.13 - sample(&self.tunnels[0]).hypot(sample(&self.tunnels[1]));
        cavern.max(tunnel) - (6 - at.y).max(0) as f32 * 0.1
    }

    fn tree(&self, cell: IVec2) -> Option<PlantedTree> {
        let mut random = random_at(self.seed, cell);
        let at =
            cell * TREE_CELL + IVec2::new(random.random_range(0..TREE_CELL - 2), random.random_range(0..TREE_CELL - 2));
        if random.random::<f32>() > 0.02 + 0.7 * self.forest.get_noise_2d(at.x as f32, at.y as f32).max(0.0) {
            return None;
        }
        let ground = self.ground(at);
        let root = IVec3::new(at.x, ground.height, at.y);
        let kind = if ground.height > 96 { 2 } else { usize::from(random.random_ratio(1, 4)) };
        let is_rooted = ground.cover == self.materials.grass && self.hollowness(root) < -0.05;
        if !is_rooted {
            return None;
        }
        Some(PlantedTree { root, trunk_height: random.random_range(4..7), leaves: self.materials.leaves[kind] })
    }

    fn soil(&self, ground: Ground, y: i32, is_hollow: bool) -> Block {
        let Materials { bedrock, deepslate, stone, dirt, grass, water, .. } = self.materials;
        let depth = ground.height - y;
        // Water doesn't flow here, so caves keep away from the sea's bed.
        let is_under_sea = ground.height <= SEA_LEVEL + 2 && depth < 8;
        match depth {
            ..0 if y <= SEA_LEVEL => water,
            ..0 => Block::AIR,
            _ if y == 0 => bedrock,
            _ if is_hollow && !is_under_sea => Block::AIR,
            1..=3 if ground.cover == grass => dirt,
            0..=3 => ground.cover,
            _ if y < DEEPSLATE_BELOW => deepslate,
            _ => stone,
        }
    }
}

impl PlantedTree {
    fn block(&self, at: IVec3, log: Block) -> Option<Block> {
        let offset = at - self.root;
        if offset.xz() == IVec2::ZERO && (1..=self.trunk_height).contains(&offset.y) {
            return Some(log);
        }
        let from_top = offset - IVec3::Y * self.trunk_height;
        (from_top.y >= -1 && from_top.length_squared() <= 6).then_some(self.leaves)
    }
}

impl Columns for Terrain {
    fn column(&self, position: ColumnPos) -> Result<Option<Column>> {
        let corner = position.section(0).corner().0;
        let grounds: Vec<Ground> =
            (0..256).map(|index| self.ground(corner.xz() + IVec2::new(index % 16, index / 16))).collect();
        let highest = grounds.iter().map(|ground| ground.height).max().unwrap_or_default();
        let [first, last] =
            [-CROWN_RADIUS, 15 + CROWN_RADIUS].map(|offset| (corner.xz() + offset).div_euclid(IVec2::splat(TREE_CELL)));
        let cells = (first.y..=last.y).flat_map(|z| (first.x..=last.x).map(move |x| IVec2::new(x, z)));
        let trees: Vec<PlantedTree> = cells.filter_map(|cell| self.tree(cell)).collect();
        let top = trees
            .iter()
            .map(|tree| tree.root.y + tree.trunk_height + CROWN_RADIUS)
            .fold(highest.max(SEA_LEVEL), i32::max);

        let section = |y: i32| {
            let corner = corner.with_y(y * 16);
            let caves =
                (corner.y <= highest).then(|| CaveLattice::new(|point| self.hollowness(corner + point * CAVE_CELL)));
            Section::from_fn(|local| {
                let at = corner + local;
                let ground = grounds[(local.z * 16 + local.x) as usize];
                let is_hollow = at.y <= ground.height && caves.as_ref().is_some_and(|caves| caves.sample(local) > 0.0);
                let may_be_tree = (1..16).contains(&(at.y - ground.height));
                if may_be_tree && let Some(block) = trees.iter().find_map(|tree| tree.block(at, self.materials.log)) {
                    return block;
                }
                self.soil(ground, at.y, is_hollow)
            })
        };
        let sections = (0..=top / 16).map(|y| (y, section(y)));
        Ok(Some(Column::new(sections.chain(balloon(self.seed, position, top / 16)))))
    }

    fn stored(&self) -> Option<Vec<ColumnPos>> {
        None
    }
}

/// Hollowness at the 5x5x5 corners of a section's cave cells, at `[y][z][x]`.
struct CaveLattice([[[f32; 5]; 5]; 5]);

impl CaveLattice {
    fn new(hollowness: impl Fn(IVec3) -> f32) -> Self {
        use std::array::from_fn;
        Self(from_fn(|y| from_fn(|z| from_fn(|x| hollowness(IVec3::new(x as i32, y as i32, z as i32))))))
    }

    fn sample(&self, in_section: IVec3) -> f32 {
        let cell = (in_section / CAVE_CELL).as_usizevec3();
        let share = (in_section % CAVE_CELL).as_vec3() / CAVE_CELL as f32;
        let mix = |low: f32, high: f32, share: f32| low + (high - low) * share;
        let row = |y: usize, z: usize| mix(self.0[y][z][cell.x], self.0[y][z][cell.x + 1], share.x);
        let layer = |y: usize| mix(row(y, cell.z), row(y, cell.z + 1), share.z);
        mix(layer(cell.y), layer(cell.y + 1), share.y)
    }
}
