//! Any lens and any list: the cullers stay right, and a section that a list lacks is named.

use std::sync::Arc;

use glam::{DVec2, DVec3, IVec2, IVec3};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use seamscope::support::Progress;
use seamscope::world::{self, ASPECT, Block, ColumnPos, CullMethod, RecordedView, Snapshot, View};

use super::scenes::{TestWorld, around, awkward_views, noise, settings, world_of};

const METHODS: [CullMethod; 4] = [CullMethod::Outline, CullMethod::Sweep, CullMethod::Graph, CullMethod::Frustum];

/// The two ends of the range of fields come up often.
fn with_any_lens(view: View, random: &mut Pcg32) -> RecordedView {
    RecordedView {
        fov: Some(random.random_range(-10.0..150.0_f64).clamp(10.0, 130.0)),
        aspect: Some(4_f64.powf(random.random_range(-1.0..1.0))),
        up: Some(DVec3::from_array(random.random()) - 0.5),
        ..view.into()
    }
}

/// Returns whether there was a visible section to remove.
#[track_caller]
fn assert_judged_rightly(snapshot: &Arc<Snapshot>, view: &RecordedView, distance: u32, random: &mut Pcg32) -> bool {
    let camera = view.camera(ASPECT);
    let all = world::cull_loaded(snapshot, &camera, &settings(CullMethod::Frustum, distance));
    let visible = world::verify(&all, &Progress::default()).unwrap().visible;
    for method in METHODS {
        let culled = world::cull_loaded(snapshot, &camera, &settings(method, distance));
        assert_eq!(world::verify_against(&culled, &visible).wrong, [], "{method} from {view:?}");
    }
    let seen: Vec<_> = all.drawn.iter().filter(|section| visible.contains(section)).collect();
    if seen.is_empty() || all.is_eye_buried {
        return false;
    }
    let removed = *seen[random.random_range(0..seen.len())];
    let list: Vec<_> = all.drawn.iter().copied().filter(|section| *section != removed).collect();
    let holed = world::verify_against(&world::cull_recorded(snapshot, &camera, &all.settings, &list), &visible);
    assert_eq!(holed.wrong, [removed], "from {view:?}");
    assert_eq!(holed.drawn_per_visible(), world::verify_against(&all, &visible).drawn_per_visible());

    // The ray is made from the view's own fields, as a user's script would make it.
    let forward = view.forward.normalize();
    let right = forward.cross(view.up.unwrap()).normalize();
    let pixel = (visible.pixel(&removed).unwrap().as_dvec2() + 0.5) / DVec2::new(640.0, 360.0) - 1.0;
    let across = right * pixel.x * view.aspect.unwrap() - right.cross(forward) * pixel.y;
    let ray = forward + across * (view.fov.unwrap().to_radians() / 2.0).tan();
    let near_sides = (removed.corner().0.as_dvec3() - view.eye) / ray;
    let far_sides = near_sides + 16.0 / ray;
    let entry = near_sides.min(far_sides).max_element() * ray.length();
    let exit = near_sides.max(far_sides).min_element() * ray.length();
    let cover = world::pick_block(snapshot, view.eye, ray, entry - 1e-6, Block::is_opaque);
    assert!(entry <= exit + 1e-6 && exit >= 0.0 && cover.is_none(), "the pixel misses {removed:?} from {view:?}");
    true
}

#[test]
fn with_any_lens_and_roll_no_culler_is_wrong_and_a_removed_section_is_named() {
    let mut random = Pcg32::seed_from_u64(1);
    let mut named = 0;
    for (kind, seed) in TestWorld::ALL.into_iter().zip(1..) {
        let snapshot = around(&kind.build(seed), DVec3::ZERO, 3);
        for view in awkward_views(ColumnPos(IVec2::ZERO), seed, 20) {
            named += usize::from(assert_judged_rightly(&snapshot, &with_any_lens(view, &mut random), 3, &mut random));
        }
    }
    assert!(named >= 25, "{named}");
}

#[test]
fn the_same_holds_out_to_the_greatest_distance() {
    let stone = Block::named("stone");
    // Scattered walls with pinholes, between and through which the farthest can be seen.
    let is_rock = move |at: IVec3| noise(1, at >> 4) < 25 && (at.x & 15 == 5 || at.z & 15 == 9) && noise(2, at) >= 30;
    let snapshot = around(&world_of(0..1, move |at| if is_rock(at) { stone } else { Block::AIR }), DVec3::ZERO, 48);
    let mut random = Pcg32::seed_from_u64(2);
    let mut farthest = 0;
    for _ in 0..16 {
        let forward = (DVec3::from_array(random.random()) - 0.5) * DVec3::new(1.0, 0.02, 1.0);
        let view = with_any_lens(View { eye: DVec3::from_array(random.random()) * 16.0, forward }, &mut random);
        assert!(assert_judged_rightly(&snapshot, &view, 48, &mut random));
        let swept = world::cull_loaded(&snapshot, &view.camera(ASPECT), &settings(CullMethod::Sweep, 48));
        farthest = swept.drawn.iter().map(|section| section.0.abs().max_element()).fold(farthest, i32::max);
    }
    assert_eq!(farthest, 48);
}
