//! Benchmarks of the world subject. Those on a real save, with the peer, run if `SEAMSCOPE_SAVE` names one.

use std::fs::File;
use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use criterion::Criterion;
use fastanvil::{CurrentJavaChunk, Region};
use glam::IVec3;
use seamscope::support::Progress;
use seamscope::world::{
    self, ASPECT, BlockMask, ColumnPos, CullMethod, CullSettings, Generator, OpacityGrid, SectionOpacity, SectionPos,
    Store, ViewChoice, ViewSet, WorldSource,
};

pub fn benchmarks(criterion: &mut Criterion) {
    for distance in [12, 32] {
        culling(criterion, distance);
    }
    editing(criterion);
    if let Some(save) = std::env::var_os("SEAMSCOPE_SAVE").map(PathBuf::from) {
        assert_eq!(count_blocks(&save), count_blocks_with_fastanvil(&save));
        criterion.bench_function("world decode/seamscope", |bench| bench.iter(|| count_blocks(&save)));
        criterion.bench_function("world decode/fastanvil", |bench| bench.iter(|| count_blocks_with_fastanvil(&save)));
    }
}

fn culling(criterion: &mut Criterion, distance: u32) {
    let progress = &Progress::default();
    let world = world::open(&WorldSource::generated(Generator::Terrain, 1), progress).unwrap();
    let choice = ViewChoice::Set { set: ViewSet::Surface, count: Some(1), seed: 1 };
    let view = world::views(&world, &choice, progress).unwrap()[0].view();
    let stream = || Store::new(Arc::clone(&world)).around(ColumnPos::containing(view.eye), distance, progress).unwrap();
    // Only built if a benchmark that needs it isn't filtered out.
    let snapshot = std::cell::LazyCell::new(stream);
    let camera = view.camera(ASPECT);
    for method in [CullMethod::Outline, CullMethod::Sweep, CullMethod::Graph, CullMethod::Frustum] {
        let settings = CullSettings { method, distance, ..CullSettings::default() };
        criterion.bench_function(&format!("world cull/{method} at {distance}"), |bench| {
            let snapshot = &*snapshot;
            bench.iter(|| world::drawn_sections(snapshot, black_box(&camera), &settings));
        });
    }
    criterion.bench_function(&format!("world truth/at {distance}"), |bench| {
        let culled = world::cull_loaded(&snapshot, &camera, &CullSettings { distance, ..CullSettings::default() });
        bench.iter(|| world::verify(&culled, progress));
    });
    if distance == 12 {
        criterion.bench_function("world stream/at 12", |bench| bench.iter(stream));
    }
}

/// Breaks and places one block in the middle of a section of rolling ground.
fn editing(criterion: &mut Criterion) {
    let is_ground = |at: IVec3| (at.y as f32) < 8.0 + 3.0 * (at.x as f32 / 3.0).sin() + 3.0 * (at.z as f32 / 4.0).cos();
    let mut grid = OpacityGrid::from_fn(SectionPos::between(IVec3::splat(-2), IVec3::splat(3)), is_ground).unwrap();
    let masks = [BlockMask::from_fn(|at| is_ground(at) && at != IVec3::new(8, 2, 8)), BlockMask::from_fn(is_ground)];
    let mut edits = masks.map(|opaque| SectionOpacity { opaque, ..SectionOpacity::EMPTY }).into_iter().cycle();
    criterion.bench_function("world edit/one block", |bench| {
        bench.iter(|| grid.set(edits.next().map(|section| (SectionPos(IVec3::ZERO), section))).unwrap());
    });
}

fn count_blocks(save: &Path) -> usize {
    let progress = &Progress::default();
    let world = world::open(&WorldSource::saved(save), progress).unwrap();
    world::info(&world, &[], progress).unwrap().blocks
}

/// By its quickest way: each section's indices in turn, with no lookup by position. Minecraft 1.18 or later.
fn count_blocks_with_fastanvil(save: &Path) -> usize {
    let mut blocks = 0;
    for file in save.join("region").read_dir().unwrap() {
        let mut region = Region::from_stream(File::open(file.unwrap().path()).unwrap()).unwrap();
        for stored in region.iter() {
            let chunk: CurrentJavaChunk = fastnbt::from_bytes(&stored.unwrap().data).unwrap();
            let tower = chunk.sections.iter().filter(|_| chunk.status.ends_with("full"));
            for states in tower.flat_map(|tower| tower.sections()).map(|section| &section.block_states) {
                let is_filled: Vec<bool> =
                    states.palette().iter().map(|block| !block.name().ends_with("air")).collect();
                blocks += match states.try_iter_indices() {
                    Some(indices) => indices.take(4096).filter(|index| is_filled[*index]).count(),
                    None => 4096 * usize::from(is_filled.first() == Some(&true)),
                };
            }
        }
    }
    blocks
}
