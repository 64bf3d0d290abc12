//! Small worlds made for tests, and views of them that are hard on a culler. The unit tests use this file too, as
//! `crate::world::test_scenes`.

use std::ops::Range;
use std::sync::Arc;

use glam::{DVec3, IVec3};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use seamscope::support::Progress;
use seamscope::support::camera::Heading;
use seamscope::world::{
    self, ASPECT, Block, ColumnPos, CullMethod, CullSettings, CulledView, Generator, Snapshot, Store, View, ViewChoice,
    ViewSet, World, WorldSource,
};

/// A world without end whose sections lie in `layers`.
pub fn world_of(layers: Range<i32>, block: impl Fn(IVec3) -> Block + Send + Sync + 'static) -> Arc<World> {
    Arc::new(World::from_fn("test", layers, block))
}

pub fn generated(generator: Generator) -> Arc<World> {
    world::open(&WorldSource::generated(generator, WorldSource::DEFAULT_SEED), &Progress::default()).unwrap()
}

pub fn home(world: &World) -> View {
    world::view(world, None, None, &Progress::default()).unwrap()
}

pub fn named_views(world: &World, set: ViewSet, count: usize, seed: u64) -> Vec<View> {
    let views = world::views(world, &ViewChoice::Set { set, count: Some(count), seed }, &Progress::default());
    views.unwrap().iter().map(|view| view.view()).collect()
}

pub fn around(world: &Arc<World>, eye: DVec3, distance: u32) -> Arc<Snapshot> {
    Store::new(Arc::clone(world)).around(ColumnPos::containing(eye), distance, &Progress::default()).unwrap()
}

pub fn settings(method: CullMethod, distance: u32) -> CullSettings {
    CullSettings { method, distance, ..CullSettings::default() }
}

pub fn cull_from(snapshot: &Arc<Snapshot>, view: View, method: CullMethod, distance: u32) -> CulledView {
    world::cull_loaded(snapshot, &view.camera(ASPECT), &settings(method, distance))
}

/// From 0 to 999, the same for the same place.
pub fn noise(seed: u64, at: IVec3) -> u64 {
    let mix = |hash: u64, part: i32| ((hash ^ part as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15)).rotate_left(29);
    (at.to_array().into_iter().fold(seed, mix).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 40) % 1000
}

#[derive(Clone, Copy, Debug)]
pub enum TestWorld {
    /// Walls and floors one block thick, with pinholes and one-block slits.
    Rooms,
    /// Cubes of rock of several sizes, with water and glass between them.
    Rubble,
    /// Rough ground with pockets in it.
    Ground,
}

impl TestWorld {
    pub const ALL: [Self; 3] = [Self::Rooms, Self::Rubble, Self::Ground];
    pub const LAYERS: Range<i32> = -1..2;

    pub fn build(self, seed: u64) -> Arc<World> {
        let [stone, water, glass] = ["stone", "water", "glass"].map(Block::named);
        let pitch = IVec3::splat(7 + (seed % 13) as i32);
        let rock_if = move |is_rock: bool| if is_rock { stone } else { Block::AIR };
        world_of(Self::LAYERS, move |at| match self {
            Self::Rooms => {
                let is_slit = noise(seed, at.with_y(at.y >> 3)) < 6 || noise(!seed, at.with_x(at.x >> 3)) < 6;
                rock_if(at.rem_euclid(pitch).min_element() == 0 && !is_slit && noise(seed, at) >= 15)
            }
            Self::Rubble if noise(seed, at >> 3) < 200 || noise(seed, (at + 1) >> 1) < 30 => stone,
            Self::Rubble if noise(!seed, at >> 4) < 150 => water,
            Self::Rubble if noise(seed, at) < 3 => glass,
            Self::Rubble => Block::AIR,
            Self::Ground => {
                let height = noise(seed, (at >> 4_i32).with_y(0)) / 60 + noise(seed, (at >> 1_i32).with_y(0)) / 400;
                rock_if(at.y <= height as i32 && noise(!seed, at >> 2) >= 80)
            }
        })
    }
}

/// Views from within one column: on section borders, touching walls, along the axes and diagonals,
/// and from above and below the world.
pub fn awkward_views(column: ColumnPos, seed: u64, count: usize) -> Vec<View> {
    let mut random = Pcg32::seed_from_u64(seed);
    let view = |_| {
        let mut coordinate = |range: Range<i32>| {
            let block = f64::from(random.random_range(range));
            match random.random_range(0..6) {
                0 => (block / 16.0).floor() * 16.0,
                1 => block,
                2 => block + 0.0011,
                3 => block + 0.9989,
                _ => block + random.random::<f64>(),
            }
        };
        let eye = DVec3::new(coordinate(0..16), coordinate(-40..60), coordinate(0..16));
        let on_lattice = DVec3::from([0; 3].map(|_| f64::from(random.random_range(-1..=1))));
        let forward = if random.random_bool(0.4) && on_lattice != DVec3::ZERO {
            on_lattice
        } else {
            Heading { yaw: random.random_range(0.0..360.0), pitch: random.random_range(-80.0..80.0) }.direction()
        };
        View { eye: column.section(0).corner().0.as_dvec3() + eye, forward }
    };
    (0..count).map(view).collect()
}
