//! Finding a cave that is worth a visit, and the way between it and the open air.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::hash_map::Entry;

use glam::{DVec3, IVec2, IVec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::gaze;
use crate::support::{Progress, Result};
use crate::world::BlockPos;
use crate::world::View;
use crate::world::blocks::face::Face;
use crate::world::views::survey::Survey;

/// How many blocks are searched for a way out of each cave.
const SEARCHED_BLOCKS: usize = 30_000;
/// What a step through rock costs, in steps through open air.
const ROCK_COST: u32 = 150;
/// In blocks. A hollow wider than twice this is a valley.
const PIT_RADIUS: i32 = 9;

/// Whether the land is higher on every side, as it is in a cave and in the pit that leads to one.
pub(crate) fn is_sunken(survey: &Survey, at: IVec3) -> bool {
    let is_walled = |side: IVec2| (1..=PIT_RADIUS).any(|step| survey.top(at.xz() + side * step) >= Some(at.y));
    [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].into_iter().all(is_walled)
}

/// The centres of the blocks from one of these caves out to the open air, by the best way of all.
pub(crate) fn best_way_out(survey: &Survey, caves: &[View], progress: &Progress) -> Result<Vec<DVec3>> {
    progress.begin("Finding a cave", caves.len())?;
    let mut ways = Vec::new();
    for cave in caves {
        // A hall is worth a longer way than a crawl is.
        let roominess = gaze::roominess(survey, cave.eye);
        if let Some((cost, way)) = way_out(survey, BlockPos::containing(cave.eye).0) {
            ways.push((f64::from(cost) / (roominess * roominess), way));
        }
        progress.advance(1)?;
    }
    let easiest = ways.into_iter().min_by(|a, b| a.0.total_cmp(&b.0));
    Ok(easiest.map(|(_, way)| way.iter().map(|at| at.as_dvec3() + 0.5).collect()).unwrap_or_default())
}

/// Searches the air towards the sky, keeping away from walls. A cave that has no mouth nearby is left
/// straight up through the rock, from where that is thinnest. Returns the cost too.
fn way_out(survey: &Survey, start: IVec3) -> Option<(u32, Vec<IVec3>)> {
    let steps = || Face::all().map(Face::normal);
    let is_rock = |at: IVec3| survey.block(at).is_none_or(|block| block.is_opaque());
    let depth = |at: IVec3| Some((survey.top(at.xz())? + 2 - at.y).max(0) as u32);
    let mut came_from = FxHashMap::from_iter([(start, start)]);
    let mut waiting = BinaryHeap::from([Reverse((0, 0, start.to_array()))]);
    let mut best = (ROCK_COST * depth(start)?, start);
    while came_from.len() < SEARCHED_BLOCKS
        && let Some(Reverse((_, cost, at))) = waiting.pop()
    {
        let at = IVec3::from(at);
        best = std::cmp::min_by_key(best, (cost + ROCK_COST * depth(at)?, at), |(cost, _)| *cost);
        if depth(at) == Some(0) {
            break;
        }
        for next in steps().map(|step| at + step).filter(|next| !is_rock(*next)) {
            let Some(left) = depth(next) else { continue };
            let Entry::Vacant(unseen) = came_from.entry(next) else { continue };
            unseen.insert(at);
            let cost = cost + 1 + 3 * steps().filter(|step| is_rock(next + *step)).count() as u32;
            // Overstating what is left finds a good way much sooner than the best one.
            waiting.push(Reverse((cost + 8 * left, cost, next.to_array())));
        }
    }
    let (cost, end) = best;
    let mut way: Vec<IVec3> = std::iter::successors(Some(end), |at| (*at != start).then(|| came_from[at])).collect();
    way.reverse();
    let upward = (1..).map(|up| end + IVec3::Y * up);
    let roof = end.y + depth(end)? as i32;
    way.extend(upward.take_while(|at| at.y <= roof || is_sunken(survey, *at)));
    Some((cost, way))
}
