//! On the GPU, culling changes no pixel.

use std::sync::Arc;

use glam::{DVec3, IVec2, IVec3, UVec2};
use image::RgbaImage;
use seamscope::render::Target;
use seamscope::render::world::{MeshBuffer, WorldRenderer};
use seamscope::support::Progress;
use seamscope::world::{self, Block, ColumnPos, CullMethod, CulledView, Generator, Snapshot, Store, View, World};

use super::files::open;
use super::scenes::{TestWorld, around, awkward_views, cull_from, generated, home, noise, world_of};
use crate::common::{corpus, gpu};

struct Painter {
    renderer: WorldRenderer,
    target: Target,
    buffer: MeshBuffer,
}

impl Painter {
    fn new() -> Self {
        Self {
            renderer: WorldRenderer::new(gpu()),
            target: Target::new(gpu(), UVec2::new(384, 216)).unwrap(),
            buffer: MeshBuffer::new(gpu()),
        }
    }

    fn picture(&mut self, culled: &CulledView) -> RgbaImage {
        self.renderer.draw_camera(culled, &self.buffer.upload(culled).unwrap(), &self.target);
        self.target.image(gpu()).unwrap()
    }

    /// Returns how many sections the sweep left out.
    #[track_caller]
    fn assert_unchanged(&mut self, snapshot: &Arc<Snapshot>, view: View, distance: u32) -> usize {
        let unculled = self.picture(&cull_from(snapshot, view, CullMethod::Frustum, distance));
        let left_out = [CullMethod::Outline, CullMethod::Sweep].map(|method| {
            let culled = cull_from(snapshot, view, method, distance);
            let changed = self.picture(&culled).pixels().zip(unculled.pixels()).filter(|(a, b)| a != b).count();
            assert_eq!(changed, 0, "{method} changes pixels from {view:?}");
            culled.occluded.len()
        });
        left_out[1]
    }
}

fn assert_unchanged_along_tour(world: &Arc<World>, distance: u32, seconds_apart: usize) {
    let mut painter = Painter::new();
    let mut store = Store::new(Arc::clone(world));
    let progress = &Progress::default();
    let tour = world::plan_tour(world, home(world), progress).unwrap();
    for view in (0..=tour.seconds() as u32).step_by(seconds_apart).map(|second| tour.view_at(second.into())) {
        let snapshot = store.around(ColumnPos::containing(view.eye), distance, progress).unwrap();
        painter.assert_unchanged(&snapshot, view, distance);
    }
}

#[test]
fn culling_changes_no_pixel_along_the_tour() {
    assert_unchanged_along_tour(&generated(Generator::Terrain), 6, 1);
}

#[test]
#[ignore = "needs the corpus"]
fn culling_changes_no_pixel_along_the_tour_of_a_real_save() {
    assert_unchanged_along_tour(&open(corpus("world/gomc-1.18.1")).unwrap(), 8, 3);
}

#[test]
fn culling_changes_no_pixel_from_awkward_views() {
    let mut painter = Painter::new();
    for (kind, seed) in TestWorld::ALL.into_iter().zip(1..) {
        let snapshot = around(&kind.build(seed), DVec3::ZERO, 2);
        let mut left_out = 0;
        for view in awkward_views(ColumnPos(IVec2::ZERO), seed, 16) {
            left_out += painter.assert_unchanged(&snapshot, view, 2);
        }
        assert!(left_out > 20, "{kind:?}");
    }
}

#[test]
fn leaving_out_a_visible_section_does_change_the_picture() {
    let mut painter = Painter::new();
    let view = View { eye: DVec3::new(8.0, 30.0, 8.0), forward: DVec3::NEG_Y };
    let mut culled = cull_from(&around(&TestWorld::Ground.build(1), view.eye, 1), view, CullMethod::Sweep, 1);
    let whole = painter.picture(&culled);
    culled.drawn.remove(0);
    assert!(painter.picture(&culled) != whole);
}

#[test]
fn a_frame_keeps_its_meshes_while_later_ones_fill_the_buffer_many_times() {
    let mut painter = Painter::new();
    let stone = Block::named("stone");
    let view = View { eye: DVec3::new(8.0, 80.0, 8.0), forward: DVec3::NEG_Y };
    let cull_of = |seed: u64| {
        let world = world_of(0..3, move |at| if noise(seed, at).is_multiple_of(2) { stone } else { Block::AIR });
        cull_from(&around(&world, view.eye, 2), view, CullMethod::Frustum, 2)
    };
    let first = cull_of(1);
    let picture = painter.picture(&first);
    let meshes = painter.buffer.upload(&first).unwrap();
    let later: Vec<CulledView> = (2..8).map(cull_of).collect();
    assert!(later.iter().map(|culled| culled.funnel.triangles_drawn / 2).sum::<usize>() > 2 << 20);
    for culled in &later {
        painter.buffer.upload(culled).unwrap();
    }
    painter.renderer.draw_camera(&first, &meshes, &painter.target);
    assert!(painter.target.image(gpu()).unwrap() == picture && painter.picture(&first) == picture);
    assert!(painter.picture(&later[5]) != picture);
}

#[test]
fn thirty_million_blocks_out_the_picture_is_that_at_the_origin() {
    // A multiple of the 1024 blocks after which the blocks' shades repeat.
    const FAR: i32 = 1024 * 29_296;
    let mut painter = Painter::new();
    let stone = Block::named("stone");
    let [near, far] = [0, FAR].map(|offset| {
        let origin = IVec3::new(offset, 0, -offset);
        let world = world_of(0..1, move |at| if noise(1, at - origin) < 40 { stone } else { Block::AIR });
        let view = View { eye: origin.as_dvec3() + DVec3::new(3.25, 20.5, 7.125), forward: DVec3::new(1.0, -0.6, 0.3) };
        painter.picture(&cull_from(&around(&world, view.eye, 2), view, CullMethod::Outline, 2))
    });
    assert!(near == far && near.pixels().collect::<std::collections::HashSet<_>>().len() > 200);
}
