//! The ray caster against one that shares nothing with it.

use glam::{DVec2, DVec3, IVec2, UVec2};

use rustc_hash::FxHashSet;

use super::visible_sections;
use crate::support::Progress;
use crate::support::camera::Camera;
use crate::world::test_scenes::{TestWorld, around, awkward_views};
use crate::world::{ASPECT, BlockPos, ColumnPos, SectionPos, Snapshot, View};

const DISTANCE: u32 = 2;
const RAYS: UVec2 = UVec2::new(38, 21);

/// Sorts the distances at which a ray crosses every plane of the lattice, and looks between them.
fn march(snapshot: &Snapshot, eye: DVec3, direction: DVec3, mut see: impl FnMut(SectionPos)) {
    let planes =
        |axis: usize| (-110..110).map(move |step| (eye[axis].floor() + f64::from(step) - eye[axis]) / direction[axis]);
    let mut crossings: Vec<f64> = (0..3).flat_map(planes).filter(|at| *at > 0.0).chain([0.0]).collect();
    crossings.sort_by(f64::total_cmp);
    let places: Vec<_> =
        crossings.windows(2).map(|ends| BlockPos::containing(eye + direction * (ends[0] + ends[1]) / 2.0)).collect();
    let is_drawn = |at: BlockPos| at.section().column().distance(ColumnPos::containing(eye)) <= DISTANCE;
    for pair in places.windows(2) {
        if snapshot.block(pair[0]).is_opaque() || !is_drawn(pair[0]) {
            return;
        }
        for (own, other) in [(pair[0], pair[1]), (pair[1], pair[0])] {
            if is_drawn(own) && snapshot.block(own).shows_face_to(snapshot.block(other)) {
                see(own.section());
            }
        }
    }
}

#[test]
fn each_ray_sees_the_same_sections_as_a_naive_march() {
    let mut seen_in_all = 0;
    for (kind, seed) in TestWorld::ALL.into_iter().zip(1..) {
        let snapshot = around(&kind.build(seed), DVec3::ZERO, DISTANCE);
        let lenses = [(70.0, 0.0), (10.0, 31.0), (130.0, -100.0)].into_iter().cycle();
        for (view, (vertical_fov, roll)) in awkward_views(ColumnPos(IVec2::ZERO), seed, 12).into_iter().zip(lenses) {
            // Off the lattice, where a ray through an edge could go either way.
            let level = View { eye: view.eye + DVec3::new(3e-4, 5e-4, 7e-4), ..view }.camera(ASPECT);
            let camera = Camera { vertical_fov, roll, ..level };
            let mut expected = FxHashSet::default();
            for pixel in (0..RAYS.x).flat_map(|x| (0..RAYS.y).map(move |y| UVec2::new(x, y))) {
                let screen = ((pixel.as_dvec2() + 0.5) / RAYS.as_dvec2() * 2.0 - 1.0) * DVec2::new(1.0, -1.0);
                march(&snapshot, camera.eye, camera.ray(screen), |section| {
                    expected.insert((section, pixel));
                });
            }
            let found = visible_sections(&snapshot, &camera, DISTANCE, RAYS, &Progress::default()).unwrap();
            let pixels = found.iter().flat_map(|section| found.pixels(section).map(|pixel| (*section, pixel)));
            assert_eq!(pixels.collect::<FxHashSet<_>>(), expected, "{kind:?} from {camera:?}");
            seen_in_all += found.len();
        }
    }
    assert!(seen_in_all > 100, "{seen_in_all}");
}
