//! Culling one's own blocks, given only as opacity.

use std::collections::HashSet;

use glam::{DVec2, DVec3, IVec2, IVec3};
use seamscope::support::camera::Camera;
use seamscope::world::{
    self, ASPECT, Block, BlockMask, BlockPos, ColumnPos, CullMethod, OpacityGrid, SectionOpacity, SectionPos, Snapshot,
    View,
};

use super::scenes::{TestWorld, around, awkward_views, cull_from, noise, world_of};

const DISTANCE: u32 = 3;
const ALONG_X: View = View { eye: DVec3::new(0.5, 8.5, 8.5), forward: DVec3::X };

/// Those in range of column 0, 0, and one more all round.
fn sections() -> impl Iterator<Item = SectionPos> {
    let reach = DISTANCE as i32 + 1;
    let layers = TestWorld::LAYERS;
    SectionPos::between(IVec3::new(-reach, layers.start, -reach), IVec3::new(reach, layers.end - 1, reach))
}

fn grid_of(snapshot: &Snapshot) -> OpacityGrid {
    OpacityGrid::from_fn(sections(), |at| snapshot.block(BlockPos(at)).is_opaque()).unwrap()
}

fn drawn_from(grid: &OpacityGrid, view: View) -> Vec<SectionPos> {
    world::sweep(grid, &view.camera(ASPECT), DISTANCE).unwrap()
}

/// The section of the first opaque block in range, walking from block to block.
fn first_hit(is_opaque: impl Fn(IVec3) -> bool, eye: DVec3, ray: DVec3) -> Option<SectionPos> {
    let mut at = eye.floor();
    while ColumnPos::containing(at).distance(ColumnPos::containing(eye)) <= DISTANCE && at.y.abs() < 100.0 {
        if is_opaque(at.as_ivec3()) {
            return Some(BlockPos::containing(at).section());
        }
        let far_side = at + ray.signum().max(DVec3::ZERO);
        let axis = ((far_side - eye) / ray).min_position();
        at[axis] += ray[axis].signum();
    }
    None
}

#[test]
fn opacity_alone_culls_just_as_the_same_blocks_do_through_the_store() {
    // These have only stone and air, so opacity is all that there is to know of them.
    for kind in [TestWorld::Rooms, TestWorld::Ground] {
        let snapshot = around(&kind.build(3), DVec3::ZERO, DISTANCE);
        let grid = grid_of(&snapshot);
        let mut hidden = 0;
        let mut buried = 0;
        for view in awkward_views(ColumnPos(IVec2::ZERO), 3, 60) {
            let culled = cull_from(&snapshot, view, CullMethod::Sweep, DISTANCE);
            assert_eq!(drawn_from(&grid, view), culled.drawn, "{kind:?} from {view:?}");
            hidden += culled.occluded.len();
            buried += usize::from(culled.is_eye_buried);
        }
        assert!(hidden > 300 && buried > 0, "{kind:?}: {hidden} hidden, {buried} buried");
    }
}

#[test]
fn whatever_a_ray_meets_is_drawn_at_any_field_of_view() {
    let mut seen_in_all = 0;
    for (kind, seed) in TestWorld::ALL.into_iter().zip(1..) {
        let snapshot = around(&kind.build(seed), DVec3::ZERO, DISTANCE);
        let is_opaque = |at: IVec3| snapshot.block(BlockPos(at)).is_opaque();
        let grid = grid_of(&snapshot);
        let shapes = [(70.0, ASPECT), (15.0, 1.0), (125.0, 2.5), (90.0, 0.4)].into_iter().cycle();
        for (view, (vertical_fov, aspect)) in awkward_views(ColumnPos(IVec2::ZERO), seed, 16).into_iter().zip(shapes) {
            // Off the lattice, where a ray through an edge could go either way.
            let eye = view.eye + DVec3::new(3e-4, 5e-4, 7e-4);
            if is_opaque(eye.floor().as_ivec3()) {
                continue;
            }
            let camera = Camera { eye, vertical_fov, ..view.camera(aspect) };
            let drawn = world::sweep(&grid, &camera, DISTANCE).unwrap();
            let pixels = (0..64).flat_map(|x| (0..48).map(move |y| DVec2::new(x.into(), y.into())));
            let rays = pixels.map(|pixel| camera.ray((pixel + 0.5) / DVec2::new(32.0, 24.0) - 1.0));
            let seen: HashSet<SectionPos> = rays.filter_map(|ray| first_hit(is_opaque, eye, ray)).collect();
            assert!(seen.iter().all(|section| drawn.contains(section)), "{kind:?} from {camera:?}");
            seen_in_all += seen.len();
        }
    }
    assert!(seen_in_all > 200, "{seen_in_all}");
}

#[test]
fn what_is_see_through_is_drawn_and_hides_nothing() {
    let pane = BlockMask::from_fn(|at| at.x == 4);
    let glass = SectionOpacity { see_through: pane.clone(), ..SectionOpacity::EMPTY };
    let wall = SectionOpacity { opaque: pane, ..SectionOpacity::EMPTY };
    let at = |x: i32| SectionPos(IVec3::X * x);
    let mut grid = OpacityGrid::default();
    assert_eq!(drawn_from(&grid, ALONG_X), []);

    grid.set([(at(1), glass.clone()), (at(2), wall.clone())]).unwrap();
    assert_eq!(drawn_from(&grid, ALONG_X), [at(1), at(2)]);
    grid.set([(at(1), wall), (at(2), glass)]).unwrap();
    assert_eq!(drawn_from(&grid, ALONG_X), [at(1)]);
    grid.set([(at(1), SectionOpacity::EMPTY)]).unwrap();
    assert_eq!(drawn_from(&grid, ALONG_X), [at(2)]);
}

#[test]
fn changing_sections_gives_what_the_store_builds_afresh() {
    // Whole sections, so that a change uncovers or buries its neighbours.
    let before = |section: IVec3| noise(1, section) < 700;
    let after = move |section: IVec3| before(section) != (noise(2, section) < 250);
    let mut grid = OpacityGrid::from_fn(sections(), |at| before(at >> 4)).unwrap();
    for section in sections().filter(|section| before(section.0) != after(section.0)) {
        let opaque = if after(section.0) { BlockMask::FULL } else { BlockMask::EMPTY };
        grid.set([(section, SectionOpacity { opaque, ..SectionOpacity::EMPTY })]).unwrap();
    }

    let stone = Block::named("stone");
    let world = world_of(TestWorld::LAYERS, move |at| if after(at >> 4) { stone } else { Block::AIR });
    let snapshot = around(&world, DVec3::ZERO, DISTANCE);
    for view in awkward_views(ColumnPos(IVec2::ZERO), 1, 40) {
        assert_eq!(drawn_from(&grid, view), cull_from(&snapshot, view, CullMethod::Sweep, DISTANCE).drawn, "{view:?}");
    }
}

#[test]
fn a_block_that_is_broken_at_a_sections_side_uncovers_its_neighbour() {
    let sections = || SectionPos::between(IVec3::splat(-2), IVec3::splat(3));
    let cave = |at: IVec3| at.cmpge(IVec3::ONE).all() && at.cmplt(IVec3::splat(15)).all();
    let mut grid = OpacityGrid::from_fn(sections(), |at| !cave(at)).unwrap();
    for step in IVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        let hole = (8 + 8 * step).min(IVec3::splat(15));
        let opaque = BlockMask::from_fn(|at| !cave(at) && at != hole);
        grid.set([(SectionPos(IVec3::ZERO), SectionOpacity { opaque, ..SectionOpacity::EMPTY })]).unwrap();
        let view = View { eye: DVec3::splat(8.5), forward: step.as_dvec3() };
        assert_eq!(drawn_from(&grid, view), [IVec3::ZERO, step].map(SectionPos));
    }
}

#[test]
fn impossible_cameras_distances_and_positions_are_refused() {
    let solid = SectionOpacity { opaque: BlockMask::FULL, ..SectionOpacity::EMPTY };
    let mut grid = OpacityGrid::default();
    for far in [IVec3::Y * 513, IVec3::NEG_X * 3_000_000, IVec3::MIN] {
        let refusal = grid.set([(SectionPos(IVec3::X), solid.clone()), (SectionPos(far), solid.clone())]).unwrap_err();
        assert!(refusal.to_string().contains("past the limit"), "{refusal}");
        assert!(OpacityGrid::from_fn([SectionPos(far)], |_| true).is_err());
    }
    grid.set([(SectionPos(IVec3::new(1, 0, 1)), solid)]).unwrap();
    assert_eq!(drawn_from(&grid, ALONG_X), [SectionPos(IVec3::new(1, 0, 1))], "a refusal changes nothing");

    let camera = ALONG_X.camera(ASPECT);
    let long = Camera { forward: DVec3::X * 50.0, ..camera };
    assert_eq!(world::sweep(&grid, &long, DISTANCE).unwrap(), drawn_from(&grid, ALONG_X));
    let cases = [
        (camera, 0, "render distance"),
        (camera, 49, "render distance"),
        (Camera { eye: DVec3::NAN, ..camera }, 3, "the eye"),
        (Camera { forward: DVec3::ZERO, ..camera }, 3, "no length"),
        (Camera { vertical_fov: 180.0, ..camera }, 3, "field of view"),
        (Camera { aspect: f64::NAN, ..camera }, 3, "aspect"),
    ];
    for (camera, distance, cause) in cases {
        assert!(world::sweep(&grid, &camera, distance).unwrap_err().to_string().contains(cause), "{cause}");
    }
}
