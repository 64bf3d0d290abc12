//! The tour: a smooth flight over the surface, up to a hill, down into a cave by its own mouth, and up high.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::hash_map::Entry;

use glam::{DVec3, IVec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::neighbourhood::Face;
use super::survey::Survey;
use super::views::{View, ViewSet};
use super::{BlockPos, World};
use crate::support::camera::Heading;
use crate::support::{Error, Progress, Result};

/// The path is kept as this many views a second.
const RATE: f64 = 10.0;
/// Each view is averaged with those this many seconds before and after it, twice over.
const SMOOTHING: f64 = 0.3;
/// The share of the way that each view turns to where it wants to look.
const TURN_PER_VIEW: f64 = 0.1;
const CAVES_TRIED: usize = 24;
/// How many blocks are searched for a way out of each.
const SEARCHED_BLOCKS: usize = 30_000;
/// What a step through rock costs, in steps through open air.
const ROCK_COST: u32 = 150;
/// In blocks.
const CLEARANCE: f64 = 3.5;
const LONGEST_APPROACH: u32 = 56;
const SHORT_OF_HILL: usize = 7;
const SUMMIT: f64 = 55.0;
/// In blocks a second.
const SURFACE_SPEED: f64 = 10.0;
const CAVE_SPEED: f64 = 5.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum Leg {
    Surface,
    Hill,
    Cave,
    Aerial,
}

impl Leg {
    pub fn caption(self) -> &'static str {
        match self {
            Self::Surface => "On the surface, the ground hides the caves below it.",
            Self::Hill => "Close to a hill, the land behind it is culled too, and the picture doesn't change.",
            Self::Cave => "Underground, rock hides nearly the whole world.",
            Self::Aerial => "From the air little stands in the way, and only what is buried can be culled.",
        }
    }
}

#[derive(Debug)]
pub struct Tour {
    views: Vec<View>,
    /// Each with the second at which it starts.
    pub legs: Vec<(Leg, f64)>,
}

impl Tour {
    /// A world with no caves has no such leg.
    pub fn plan(world: &World, home: View, progress: &Progress) -> Result<Self> {
        let survey = Survey::of(world, progress)?;
        let way_out = match ViewSet::Cave.views(world, CAVES_TRIED, 1, progress) {
            Err(Error::Cancelled) => return Err(Error::Cancelled),
            caves => best_way_out(&survey, &caves.unwrap_or_default(), progress)?,
        };
        let mut tour = Self { views: vec![home], legs: Vec::new() };
        tour.begin(Leg::Surface);
        tour.turn(2.0, 12.0, Heading::of(home.forward).pitch);
        let (approach, has_hill) = towards_hill(&survey, home);
        tour.follow(&approach, SURFACE_SPEED / 2.0);
        if has_hill {
            tour.begin(Leg::Hill);
            tour.turn(1.0, 0.0, 0.0);
            tour.turn(5.0, -12.0, 0.0);
        }
        if let Some(mouth) = way_out.last() {
            tour.begin(Leg::Surface);
            tour.follow(&over_ground(&survey, tour.last().eye, *mouth), SURFACE_SPEED);
            tour.begin(Leg::Cave);
            let (above, entered) = (tour.last().eye, tour.views.len());
            tour.follow(&[above].into_iter().chain(way_out.iter().rev().copied()).collect::<Vec<_>>(), CAVE_SPEED);
            tour.turn(7.0, 180.0, 0.0);
            tour.follow(&way_out, 2.0 * CAVE_SPEED);
            tour.look_into_the_open(&survey, entered);
        }
        tour.begin(Leg::Aerial);
        let last = tour.last();
        tour.add(6.0, |share| last.eye + DVec3::Y * SUMMIT * share * share * (3.0 - 2.0 * share), 90.0, -30.0);
        tour.turn(8.0, 120.0, -30.0);
        tour.smooth(&survey);
        Ok(tour)
    }

    pub fn seconds(&self) -> f64 {
        (self.views.len() - 1) as f64 / RATE
    }

    pub fn leg_at(&self, second: f64) -> Leg {
        self.legs.iter().rfind(|(_, start)| *start <= second).map_or(Leg::Surface, |(leg, _)| *leg)
    }

    pub fn view_at(&self, second: f64) -> View {
        let place = (second * RATE).clamp(0.0, (self.views.len() - 1) as f64);
        let (from, to, share) = (self.views[place as usize], self.views[place.ceil() as usize], place.fract());
        View {
            eye: from.eye.lerp(to.eye, share),
            forward: from.forward.lerp(to.forward, share).normalize_or(to.forward),
        }
    }

    fn last(&self) -> View {
        self.views[self.views.len() - 1]
    }

    fn begin(&mut self, leg: Leg) {
        if self.legs.last().is_none_or(|(last, _)| *last != leg) {
            self.legs.push((leg, self.seconds()));
        }
    }

    /// Adds a stretch that turns by `yaw` degrees and ends at `pitch`.
    fn add(&mut self, seconds: f64, eye_at: impl Fn(f64) -> DVec3, yaw: f64, pitch: f64) {
        let from = Heading::of(self.last().forward);
        self.views.extend(shares(seconds).map(|share| {
            let heading = Heading { yaw: from.yaw + yaw * share, pitch: from.pitch + (pitch - from.pitch) * share };
            View { eye: eye_at(share), forward: heading.direction() }
        }));
    }

    fn turn(&mut self, seconds: f64, yaw: f64, pitch: f64) {
        let eye = self.last().eye;
        self.add(seconds, |_| eye, yaw, pitch);
    }

    /// Flies along points, turning by degrees to look a little way ahead.
    fn follow(&mut self, points: &[DVec3], speed: f64) {
        const LOOK_AHEAD: f64 = 8.0;
        let mut reached = vec![0.0];
        points.windows(2).for_each(|ends| reached.push(reached[reached.len() - 1] + ends[0].distance(ends[1])));
        let length = reached[reached.len() - 1];
        let point_at = |distance: f64| {
            let next = reached.partition_point(|reached| *reached <= distance);
            let towards = |to: &DVec3| points[next - 1].move_towards(*to, distance - reached[next - 1]);
            points.get(next).map_or(points[next - 1], towards)
        };
        for share in shares(length / speed) {
            let (eye, mut heading) = (point_at(share * length), Heading::of(self.last().forward));
            let onward = point_at(share * length + LOOK_AHEAD) - eye;
            if onward.xz().length() > 1.0 {
                let wanted = Heading::of(onward.normalize());
                heading = turned_towards(heading, Heading { pitch: wanted.pitch * 0.5, ..wanted });
            }
            self.views.push(View { eye, forward: heading.direction() });
        }
    }

    /// Turns the views from `first` on away from the rock, towards the most room near their own direction.
    fn look_into_the_open(&mut self, survey: &Survey, first: usize) {
        let mut heading = Heading::of(self.views[first - 1].forward);
        for view in &mut self.views[first..] {
            let merit = |other: &Heading| {
                let direction = other.direction();
                let steadiness = 4.0 + direction.dot(view.forward) + direction.dot(heading.direction());
                (room(survey, view.eye, direction) * steadiness * 100.0) as u32
            };
            let wanted = all_round().max_by_key(merit).unwrap_or(heading);
            heading = turned_towards(heading, wanted);
            view.forward = heading.direction();
        }
    }

    /// Rounds the corners, but for those where that would take the eye into a block.
    fn smooth(&mut self, survey: &Survey) {
        let reach = (SMOOTHING * RATE) as usize;
        for _ in 0..2 {
            let before = self.views.clone();
            for (index, view) in self.views.iter_mut().enumerate() {
                let reach = reach.min(index).min(before.len() - 1 - index);
                let near = &before[index - reach..=index + reach];
                let eye = near.iter().map(|view| view.eye).sum::<DVec3>() / near.len() as f64;
                view.forward = near.iter().map(|view| view.forward).sum::<DVec3>().normalize_or(view.forward);
                if !survey.block(BlockPos::containing(eye).0).is_some_and(|block| block.is_opaque()) {
                    view.eye = eye;
                }
            }
        }
    }
}

fn turned_towards(mut heading: Heading, wanted: Heading) -> Heading {
    let yaw = (wanted.yaw - heading.yaw + 180.0).rem_euclid(360.0) - 180.0;
    heading.turn(yaw * TURN_PER_VIEW, (wanted.pitch - heading.pitch) * TURN_PER_VIEW);
    heading
}

fn all_round() -> impl Iterator<Item = Heading> {
    (0..24).flat_map(|step| [-40.0, -15.0, 10.0].map(|pitch| Heading { yaw: f64::from(step) * 15.0, pitch }))
}

/// How many blocks of air lie in a direction, up to as many as make a good view.
fn room(survey: &Survey, eye: DVec3, direction: DVec3) -> f64 {
    let is_open = |step: &u32| {
        let block = survey.block(BlockPos::containing(eye + direction * f64::from(*step)).0);
        block.is_some_and(|block| !block.is_opaque())
    };
    (1..=24).take_while(is_open).count() as f64
}

/// The shares of a stretch at which it has views, ending with 1.
fn shares(seconds: f64) -> impl Iterator<Item = f64> {
    let count = (seconds * RATE) as u32;
    (1..=count).map(move |index| f64::from(index) / f64::from(count))
}

/// A level line from the home view, and whether it stops short of rising ground. It stops short of a tree too.
fn towards_hill(survey: &Survey, home: View) -> (Vec<DVec3>, bool) {
    let direction = home.forward.with_y(0.0).normalize_or_zero();
    let mut line: Vec<DVec3> = (0..=LONGEST_APPROACH).map(|step| home.eye + direction * f64::from(step)).collect();
    let spot = |point: &DVec3| point.xz().floor().as_ivec2();
    let is_blocked = |point: &DVec3| survey.top(spot(point)).is_some_and(|top| f64::from(top) + 1.0 > point.y);
    let Some(blocked) = line.iter().position(is_blocked) else { return (line, false) };
    let is_hill = survey.is_bare(spot(&line[blocked]));
    line.truncate(blocked.saturating_sub(SHORT_OF_HILL) + 1);
    (line, is_hill)
}

/// A point for each block of a straight line, clear of the trees and never steeper than one in two.
fn over_ground(survey: &Survey, from: DVec3, to: DVec3) -> Vec<DVec3> {
    let steps = (to - from).xz().length().ceil().max(1.0);
    let lifted = |point: DVec3| {
        let top = survey.top_around(point.xz().floor().as_ivec2(), 2);
        point.with_y(top.map_or(point.y, |top| f64::from(top) + CLEARANCE))
    };
    let lowest: Vec<DVec3> = (1..=steps as u32).map(|step| lifted(from.lerp(to, f64::from(step) / steps))).collect();
    let eased = |point: &DVec3| {
        let heights = lowest.iter().chain([&from]).map(|other| other.y - 0.5 * (*other - *point).xz().length());
        point.with_y(heights.fold(point.y, f64::max))
    };
    [from].into_iter().chain(lowest.iter().map(eased)).collect()
}

/// The centres of the blocks from one of these caves out to the open air, by the best way of all.
fn best_way_out(survey: &Survey, caves: &[View], progress: &Progress) -> Result<Vec<DVec3>> {
    progress.begin("Finding a cave", caves.len())?;
    let mut ways = Vec::new();
    for cave in caves {
        // A hall is worth a longer way than a crawl is.
        let roominess = all_round().map(|heading| room(survey, cave.eye, heading.direction())).sum::<f64>().max(1.0);
        let way = way_out(survey, BlockPos::containing(cave.eye).0);
        ways.extend(way.map(|(cost, way)| (f64::from(cost) / (roominess * roominess), way)));
        progress.advance(1)?;
    }
    let easiest = ways.into_iter().min_by(|a, b| a.0.total_cmp(&b.0));
    Ok(easiest.map(|(_, way)| way.iter().map(|at| at.as_dvec3() + 0.5).collect()).unwrap_or_default())
}

/// Searches the air towards the sky, keeping away from walls. A cave that has no mouth nearby is left
/// straight up through the rock, from where that is thinnest. Returns the cost too.
fn way_out(survey: &Survey, start: IVec3) -> Option<(u32, Vec<IVec3>)> {
    let steps = || (0..6).map(|face| Face::from_index(face).normal());
    let is_rock = |at: IVec3| survey.block(at).is_none_or(|block| block.is_opaque());
    let depth = |at: IVec3| Some((survey.top(at.xz())? + 2 - at.y).max(0) as u32);
    let mut came_from = FxHashMap::from_iter([(start, start)]);
    let mut waiting = BinaryHeap::from([Reverse((0, 0, start.to_array()))]);
    let mut best = (ROCK_COST * depth(start)?, start);
    while let Some(Reverse((_, cost, at))) = waiting.pop().filter(|_| came_from.len() < SEARCHED_BLOCKS) {
        let at = IVec3::from(at);
        best = std::cmp::min_by_key(best, (cost + ROCK_COST * depth(at)?, at), |(cost, _)| *cost);
        if depth(at) == Some(0) {
            break;
        }
        for next in steps().map(|step| at + step).filter(|next| !is_rock(*next)) {
            let (Some(left), Entry::Vacant(unseen)) = (depth(next), came_from.entry(next)) else { continue };
            unseen.insert(at);
            let cost = cost + 1 + 3 * steps().filter(|step| is_rock(next + *step)).count() as u32;
            // Overstating what is left finds a good way much sooner than the best one.
            waiting.push(Reverse((cost + 8 * left, cost, next.to_array())));
        }
    }
    let (cost, end) = best;
    let mut way: Vec<IVec3> = std::iter::successors(Some(end), |at| (*at != start).then(|| came_from[at])).collect();
    way.reverse();
    way.extend((1..=depth(end)? as i32).map(|up| end + IVec3::Y * up));
    Some((cost, way))
}
