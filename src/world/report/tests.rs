//! The ray caster against one that shares nothing with it.

use glam::{DVec2, DVec3, IVec2, UVec2};

use super::truth;
use crate::support::Progress;
use crate::world::test_scenes::{TestWorld, around, awkward_views};
use crate::world::{ASPECT, BlockPos, ColumnPos, Snapshot, View, VisibleSections};

const DISTANCE: u32 = 2;
const RAYS: UVec2 = UVec2::new(24, 14);

/// Sorts the distances at which a ray crosses every plane of the lattice, and looks between them.
fn march(snapshot: &Snapshot, eye: DVec3, direction: DVec3, seen: &mut VisibleSections) {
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
                seen.insert(own.section());
            }
        }
    }
}

#[test]
fn rays_see_the_same_sections_as_a_naive_march() {
    let mut seen_in_all = 0;
    for (kind, seed) in TestWorld::ALL.into_iter().zip(1..) {
        let snapshot = around(&kind.build(seed), DVec3::ZERO, DISTANCE);
        for view in awkward_views(ColumnPos(IVec2::ZERO), seed, 12) {
            // Off the lattice, where a ray through an edge could go either way.
            let camera = View { eye: view.eye + DVec3::new(3e-4, 5e-4, 7e-4), ..view }.camera(ASPECT);
            let mut expected = VisibleSections::default();
            for (x, y) in (0..RAYS.x).flat_map(|x| (0..RAYS.y).map(move |y| (x, y))) {
                let screen = (DVec2::new(x.into(), y.into()) + 0.5) / RAYS.as_dvec2() * 2.0 - 1.0;
                march(&snapshot, camera.eye, camera.ray(screen), &mut expected);
            }
            let found = truth::visible_sections(&snapshot, &camera, DISTANCE, RAYS, &Progress::default()).unwrap();
            assert_eq!(found, expected, "{kind:?} from {view:?}");
            seen_in_all += found.len();
        }
    }
    assert!(seen_in_all > 100, "{seen_in_all}");
}
