//! Where to look underground, where most directions show only the nearest wall.
//!
//! The headings of a whole stretch are chosen together (Viterbi's algorithm). Turning towards the best
//! one of each moment was rejected: it sweeps across the walls on its way there.

use glam::DVec3;

use crate::support::camera::Heading;
use crate::world::BlockPos;
use crate::world::View;
use crate::world::views::survey::Survey;

/// Headings lie on a lattice of this pitch in degrees, and move one step at most from view to view.
const STEP: f64 = 7.5;
const YAWS: usize = 48;
const PITCHES: usize = 11;
const LOWEST_PITCH: f64 = -60.0;
/// How many steps to each side count as in view.
const IN_VIEW: usize = 5;
/// In blocks: the open space beyond which more is no better.
const ENOUGH_ROOM: u32 = 24;
/// Against a score of 1 for each factor of e in the room ahead.
const TURN_COST: f64 = 0.3;
const KEEPING_COURSE: f64 = 0.35;

/// By pitch, and then by yaw.
type Scores = [f64; PITCHES * YAWS];

fn heading(index: usize) -> Heading {
    Heading { yaw: (index % YAWS) as f64 * STEP, pitch: LOWEST_PITCH + (index / YAWS) as f64 * STEP }
}

fn turned(index: usize, steps: usize) -> usize {
    index / YAWS * YAWS + (index + steps) % YAWS
}

/// How many blocks of air lie in each direction.
fn rooms(survey: &Survey, eye: DVec3) -> Scores {
    std::array::from_fn(|index| {
        let direction = heading(index).direction();
        let is_open = |step: &u32| {
            let block = survey.block(BlockPos::containing(eye + direction * f64::from(*step)).0);
            block.is_some_and(|block| !block.is_opaque())
        };
        (1..=ENOUGH_ROOM).take_while(is_open).count() as f64
    })
}

/// Grows with the space around a place, and is never 0.
pub(crate) fn roominess(survey: &Survey, eye: DVec3) -> f64 {
    rooms(survey, eye).iter().sum::<f64>().max(1.0)
}

/// Turns all the views but the first away from the rock, while keeping near their own directions.
pub(crate) fn look_into_the_open(survey: &Survey, views: &mut [View]) {
    let Some((first, views)) = views.split_first_mut() else { return };
    // The best score of any way to arrive at each heading. A start far from the first view would be a jump.
    let mut totals: Scores = std::array::from_fn(|index| 1e4 * heading(index).direction().dot(first.forward));
    let mut came_from = Vec::new();
    for view in views.iter() {
        let depths = rooms(survey, view.eye).map(f64::ln_1p);
        let arrivals: [(usize, f64); PITCHES * YAWS] = std::array::from_fn(|index| {
            let rows = [index.checked_sub(YAWS), Some(index), Some(index + YAWS).filter(|up| *up < totals.len())];
            let before = rows.into_iter().flatten().flat_map(|row| [YAWS - 1, 0, 1].map(|steps| turned(row, steps)));
            best(before.map(|from| (from, totals[from] - if from == index { 0.0 } else { TURN_COST })))
        });
        totals = std::array::from_fn(|index| {
            let across = (YAWS - IN_VIEW..=YAWS + IN_VIEW).map(|steps| depths[turned(index, steps)]);
            let course = heading(index).direction().dot(view.forward);
            arrivals[index].1 + across.sum::<f64>() / (2 * IN_VIEW + 1) as f64 + KEEPING_COURSE * course
        });
        came_from.push(arrivals.map(|(from, _)| from));
    }
    let (mut index, _) = best(totals.into_iter().enumerate());
    for (view, came_from) in views.iter_mut().zip(came_from).rev() {
        view.forward = heading(index).direction();
        index = came_from[index];
    }
}

fn best(scored: impl Iterator<Item = (usize, f64)>) -> (usize, f64) {
    scored.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default()
}
