//! Where a world opens: on open ground facing higher land, which is both the best view and the one
//! with most to cull.

use glam::{DVec3, IVec2, IVec3, Vec3Swizzles};

use super::survey::Survey;
use crate::support::camera::Heading;
use crate::support::{Progress, Result};
use crate::world::{View, World};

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
    if let Some(view) = world.opening {
        return Ok(view);
    }
    let survey = Survey::new(world, progress)?;
    Ok(best_view(&survey, world.home.0 * 16 + 8))
}

fn best_view(survey: &Survey, middle: IVec2) -> View {
    let yaw = |heading: usize| heading as f64 * 360.0 / HEADINGS as f64;
    let mut best_score = f64::MIN;
    let mut best_eye = DVec3::new(middle.x.into(), 64.0, middle.y.into());
    let mut best_heading = 0;
    for step in (-STEPS..=STEPS).flat_map(|x| (-STEPS..=STEPS).map(move |z| IVec2::new(x, z))) {
        let spot = middle + step * PITCH;
        let Some(top) = survey.top(spot) else { continue };
        let eye = IVec3::new(spot.x, top, spot.y).as_dvec3() + DVec3::new(0.5, ABOVE_GROUND, 0.5);
        // Treetops and water will do only where there is nothing else.
        let footing = if survey.is_bare(spot) { 1.0 } else { 0.4 };
        let merits: [f64; HEADINGS] = std::array::from_fn(|heading| merit(survey, eye, yaw(heading)));
        for first in 0..HEADINGS {
            let in_view = (first..first + HEADINGS_IN_VIEW).map(|heading| merits[heading % HEADINGS]);
            let score = footing * in_view.sum::<f64>();
            if score > best_score {
                best_score = score;
                best_eye = eye;
                best_heading = first + HEADINGS_IN_VIEW / 2;
            }
        }
    }
    View { eye: best_eye, forward: Heading { yaw: yaw(best_heading), pitch: 5.0 }.direction() }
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
        is_blocked |= slope > 0.0;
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
