//! Where a world opens: at a save's player or spawn, or else on open ground facing higher land, which is both the
//! best view and the one with most to cull.

use glam::{DVec3, IVec2, IVec3, Vec3Swizzles};
use rayon::prelude::*;

use super::EYE_HEIGHT;
use super::survey::Survey;
use crate::support::camera::Heading;
use crate::support::{Progress, Result};
use crate::world::{Block, BlockPos, ColumnPos, View, World};

/// Places are tried on a lattice of this pitch in blocks, this many steps each way.
const PITCH: i32 = 8;
const STEPS: i32 = 7;
const HEADINGS: usize = 24;
/// How many of those headings fit in the view.
const HEADINGS_IN_VIEW: usize = 7;
const ABOVE_GROUND: f64 = 3.6;
/// In blocks: as far as is looked, as far as small occluders reach, and the open space beyond which
/// more is no better.
const FARTHEST: i32 = 110;
const NEARBY: f64 = 48.0;
const ENOUGH_ROOM: f64 = 22.0;

pub(crate) fn find(world: &World, progress: &Progress) -> Result<View> {
    match world.opening {
        Some(view) => Ok(view),
        None => Ok(find_in(world, &Survey::new(world, |position| needs_blocks(world, position), progress)?)),
    }
}

/// As [`find`], given a survey with the blocks that [`needs_blocks`] asks for.
pub(crate) fn find_in(world: &World, survey: &Survey) -> View {
    let at_spawn = || Some(best_view_from(survey, standing_near(survey, world.spawn?)?).1);
    world.opening.or_else(at_spawn).unwrap_or_else(|| on_open_ground(world, survey))
}

/// Whether more than a column's surface bears on where the world opens. Under the sky, nothing is above that.
pub(crate) fn needs_blocks(world: &World, position: ColumnPos) -> bool {
    world.roof.is_some() || world.spawn.map(ColumnPos::containing) == Some(position)
}

/// An eye on the floor that is nearest in height to a point. A spawn's own height is often only a guess.
fn standing_near(survey: &Survey, point: DVec3) -> Option<DVec3> {
    let at = BlockPos::containing(point).0;
    let top = survey.top(at.xz())?;
    let is = |y: i32, wanted: fn(Block) -> bool| survey.block(at.with_y(y)).is_some_and(wanted);
    let is_floor = |y: &i32| is(*y, Block::is_opaque) && !is(y + 1, Block::is_opaque) && is(y + 2, Block::is_air);
    // A floor below the spawn's own would be a cave's.
    let floor = ((at.y - 1).max(top - FARTHEST)..top).find(is_floor).unwrap_or(top);
    Some(point.with_y(f64::from(floor) + 1.0 + EYE_HEIGHT))
}

pub(super) fn on_open_ground(world: &World, survey: &Survey) -> View {
    let middle = world.home.0 * 16 + 8;
    let scored = |step: IVec2| {
        let spot = middle + step * PITCH;
        let top = survey.top(spot).filter(|top| Some(*top) != world.roof)?;
        let eye = IVec3::new(spot.x, top, spot.y).as_dvec3() + DVec3::new(0.5, ABOVE_GROUND, 0.5);
        // Treetops and water will do only where there is nothing else.
        let footing = if survey.is_bare(spot) { 1.0 } else { 0.4 };
        let (score, view) = best_view_from(survey, eye);
        Some((footing * score, view))
    };
    let steps: Vec<IVec2> = (-STEPS..=STEPS).flat_map(|x| (-STEPS..=STEPS).map(move |z| IVec2::new(x, z))).collect();
    let best =
        steps.into_par_iter().filter_map(scored).reduce_with(|best, next| if next.0 > best.0 { next } else { best });
    let over_nothing = View { eye: DVec3::new(middle.x.into(), 64.0, middle.y.into()), forward: DVec3::NEG_Z };
    best.map_or(over_nothing, |(_, view)| view)
}

/// With its score.
fn best_view_from(survey: &Survey, eye: DVec3) -> (f64, View) {
    let yaw = |heading: usize| heading as f64 * 360.0 / HEADINGS as f64;
    let merits: [f64; HEADINGS] = std::array::from_fn(|heading| merit(survey, eye, yaw(heading)));
    let mut best_score = f64::MIN;
    let mut best_heading = 0;
    for first in 0..HEADINGS {
        let score = (first..first + HEADINGS_IN_VIEW).map(|heading| merits[heading % HEADINGS]).sum();
        if score > best_score {
            best_score = score;
            best_heading = first + HEADINGS_IN_VIEW / 2;
        }
    }
    (best_score, View { eye, forward: Heading { yaw: yaw(best_heading), pitch: 5.0 }.direction() })
}

/// How good it is to look one way: room in front, and then ground above the eye, best of all nearby.
fn merit(survey: &Survey, eye: DVec3, yaw: f64) -> f64 {
    let direction = Heading { yaw, pitch: 0.0 }.direction();
    let mut room = 0.0;
    let mut is_blocked = false;
    let mut near_skyline = 0.0;
    let mut skyline = 0.0_f64;
    for distance in (2..FARTHEST).step_by(2).map(f64::from) {
        let spot = (eye + direction * distance).xz().floor().as_ivec2();
        let Some(top) = survey.top(spot) else { break };
        let slope = (f64::from(top) + 1.0 - eye.y) / distance;
        is_blocked |= slope > 0.0 || survey.is_opaque(eye + direction * distance);
        if !is_blocked {
            room = distance;
        }
        if slope > skyline && survey.is_bare(spot) {
            skyline = slope;
        }
        if distance <= NEARBY {
            near_skyline = skyline;
        }
    }
    let hidden = 0.1 + near_skyline.min(0.3) + 0.3 * skyline.min(0.4);
    // Steeper ground leaves no sky in the picture.
    (room / ENOUGH_ROOM).min(1.0) * (hidden - (skyline - 0.45).clamp(0.0, 0.4))
}
