//! On the GPU, culling changes no pixel.

use std::sync::Arc;

use glam::{DVec3, IVec2, IVec3, UVec2};
use image::RgbaImage;
use seamscope::render::Target;
use seamscope::render::world::{MeshBuffer, WorldRenderer};
use seamscope::support::Progress;
use seamscope::world::cull::{CullMethod, CulledView};
use seamscope::world::source::Generator;
use seamscope::world::views::View;
use seamscope::world::views::tour::Tour;
use seamscope::world::{Block, ColumnPos, Snapshot, Store, World};

use super::files::open;
use super::scenes::{Scene, around, awkward_views, culled, generated, noise, world_of};
use crate::common::{corpus, gpu};

struct Painter(WorldRenderer, Target, MeshBuffer);

impl Painter {
    fn new() -> Self {
        Self(WorldRenderer::new(gpu()), Target::new(gpu(), UVec2::new(384, 216)).unwrap(), MeshBuffer::new(gpu()))
    }

    fn picture(&mut self, frame: &CulledView) -> RgbaImage {
        self.0.draw_camera(frame, &self.2.upload(frame).unwrap(), &self.1);
        self.1.image(gpu()).unwrap()
    }

    /// Returns how many sections the sweep left out.
    #[track_caller]
    fn assert_unchanged(&mut self, snapshot: &Arc<Snapshot>, view: View, distance: u32) -> usize {
        let unculled = self.picture(&culled(snapshot, view, CullMethod::Frustum, distance));
        let left_out = [CullMethod::Outline, CullMethod::Sweep].map(|method| {
            let frame = culled(snapshot, view, method, distance);
            let changed = self.picture(&frame).pixels().zip(unculled.pixels()).filter(|(a, b)| a != b).count();
            assert_eq!(changed, 0, "{method} changes pixels from {view:?}");
            frame.occluded.len()
        });
        left_out[1]
    }
}

fn assert_unchanged_along_tour(world: &Arc<World>, distance: u32, seconds_apart: usize) {
    let mut painter = Painter::new();
    let mut store = Store::new(Arc::clone(world));
    let progress = &Progress::default();
    let tour = Tour::plan(world, View::home(world, progress).unwrap(), progress).unwrap();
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
    assert_unchanged_along_tour(&Arc::new(open(corpus("world/gomc-1.18.1")).unwrap()), 8, 3);
}

#[test]
fn culling_changes_no_pixel_from_awkward_views() {
    let mut painter = Painter::new();
    for (scene, seed) in Scene::ALL.into_iter().zip(1..) {
        let snapshot = around(&scene.world(seed), DVec3::ZERO, 2);
        let views = awkward_views(ColumnPos(IVec2::ZERO), seed, 16).into_iter();
        assert!(views.map(|view| painter.assert_unchanged(&snapshot, view, 2)).sum::<usize>() > 20, "{scene:?}");
    }
}

#[test]
fn leaving_out_a_visible_section_does_change_the_picture() {
    let mut painter = Painter::new();
    let view = View { eye: DVec3::new(8.0, 30.0, 8.0), forward: DVec3::NEG_Y };
    let mut frame = culled(&around(&Scene::Ground.world(1), view.eye, 1), view, CullMethod::Sweep, 1);
    let whole = painter.picture(&frame);
    frame.drawn.remove(0);
    assert!(painter.picture(&frame) != whole);
}

#[test]
fn a_frame_keeps_its_meshes_while_later_ones_fill_the_buffer_many_times() {
    let mut painter = Painter::new();
    let stone = Block::named("stone");
    let view = View { eye: DVec3::new(8.0, 80.0, 8.0), forward: DVec3::NEG_Y };
    let frame_of = |seed: u64| {
        let world = world_of(0..3, move |at| if noise(seed, at).is_multiple_of(2) { stone } else { Block::AIR });
        culled(&around(&world, view.eye, 2), view, CullMethod::Frustum, 2)
    };
    let first = frame_of(1);
    let picture = painter.picture(&first);
    let meshes = painter.2.upload(&first).unwrap();
    let later: Vec<CulledView> = (2..8).map(frame_of).collect();
    assert!(later.iter().map(|frame| frame.funnel.triangles_drawn / 2).sum::<usize>() > 2 << 20);
    later.iter().for_each(|frame| drop(painter.2.upload(frame).unwrap()));
    painter.0.draw_camera(&first, &meshes, &painter.1);
    assert!(painter.1.image(gpu()).unwrap() == picture && painter.picture(&first) == picture);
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
        painter.picture(&culled(&around(&world, view.eye, 2), view, CullMethod::Outline, 2))
    });
    assert!(near == far && near.pixels().collect::<std::collections::HashSet<_>>().len() > 200);
}
