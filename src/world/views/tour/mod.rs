//! The tour: a smooth flight up to a hill, where it stops to show how culling works, then down into a cave by its own
//! mouth, and up high.

mod cave;
mod gaze;
mod story;

use glam::{DVec3, Vec3Swizzles};

pub use self::story::{Leg, Scene};
use super::survey::Survey;
use super::{ViewSet, home};
use crate::support::camera::Heading;
use crate::support::{Error, Progress, Result};
use crate::world::{BlockPos, View, World};

/// The path is kept as this many views a second.
const RATE: f64 = 10.0;
/// Each view is averaged with those this many seconds before and after it, twice over.
const SMOOTHING: f64 = 0.3;
/// The share of the way that each view turns to where it wants to look.
const TURN_PER_VIEW: f64 = 0.1;
const CAVES_TRIED: usize = 24;
/// In blocks.
const CLEARANCE: f64 = 3.5;
const LEAST_ROOM: u32 = 12;
const LONGEST_APPROACH: u32 = 56;
const SHORT_OF_HILL: usize = 7;
const SUMMIT: u32 = 55;
const SECONDS_IN_CAVE: f64 = 7.0;
/// In degrees to each side.
const GLANCE: f64 = 20.0;
/// In blocks a second.
const SURFACE_SPEED: f64 = 10.0;
const CAVE_SPEED: f64 = 5.0;

/// A moment at which the tour goes on to another leg.
#[derive(Clone, Copy, Debug)]
pub struct LegStart {
    /// The leg that starts.
    pub leg: Leg,
    /// From the start of the tour.
    pub second: f64,
}

/// A smooth flight through a world.
#[derive(Debug)]
pub struct Tour {
    views: Vec<View>,
    /// In order. A leg may come more than once.
    pub legs: Vec<LegStart>,
}

impl Tour {
    /// A world with no caves has no such leg, nor has one under a roof. A start that is under cover, or that faces
    /// a wall or the floor as a saved player often does, moves to open ground.
    pub(crate) fn plan(world: &World, start: View, progress: &Progress) -> Result<Self> {
        let survey = Survey::new(world, |_| true, progress)?;
        let is_covered = survey.top(start.eye.xz().floor().as_ivec2()).is_some_and(|top| f64::from(top) > start.eye.y);
        let is_blocked =
            (0..LEAST_ROOM).any(|step| survey.is_opaque(start.eye + start.forward.normalize() * f64::from(step)));
        let home = if is_covered || is_blocked { home::on_open_ground(world, &survey) } else { start };
        let way_out = match ViewSet::Cave.views(world, CAVES_TRIED, 1, progress) {
            _ if world.roof.is_some() => Vec::new(),
            Err(Error::Cancelled) => return Err(Error::Cancelled),
            caves => cave::best_way_out(&survey, &caves.unwrap_or_default(), progress)?,
        };
        let mut tour = Self { views: vec![home], legs: Vec::new() };
        tour.begin(Leg::Surface);
        tour.turn(2.0, 12.0, Heading::from_direction(home.forward).pitch);
        let (approach, has_hill) = towards_hill(&survey, home);
        tour.follow(&approach, SURFACE_SPEED / 2.0);
        if has_hill {
            tour.begin(Leg::Hill);
            tour.turn(1.0, 0.0, 0.0);
            tour.turn(5.0, -12.0, 0.0);
        }
        // It comes to rest first, so that both pictures are the very same.
        tour.hold(1.0);
        for (leg, seconds) in
            [(Leg::CullingOff, 4.0), (Leg::CullingOn, 4.0), (Leg::DepthBuffer, 8.0), (Leg::FlyRound, 14.0)]
        {
            tour.begin(leg);
            tour.hold(seconds);
        }
        tour.begin(Leg::Surface);
        tour.hold(1.0);
        if let Some(mouth) = way_out.last() {
            tour.follow(&over_ground(&survey, tour.last().eye, *mouth), SURFACE_SPEED);
            tour.visit_cave(&survey, &way_out);
        }
        tour.begin(Leg::Aerial);
        let last = tour.last();
        let is_blocked =
            |rise: &u32| world.roof.is_some() && survey.is_opaque(last.eye + DVec3::Y * (f64::from(*rise) + CLEARANCE));
        let rise = f64::from((0..SUMMIT).find(is_blocked).unwrap_or(SUMMIT));
        tour.add(6.0, |share| last.eye + DVec3::Y * rise * share * share * (3.0 - 2.0 * share), 90.0, -30.0);
        tour.turn(5.0, 75.0, -30.0);
        tour.hold(3.0);
        tour.begin(Leg::Sweep);
        tour.hold(6.0);
        tour.smooth(&survey);
        Ok(tour)
    }

    /// How long it takes.
    pub fn seconds(&self) -> f64 {
        (self.views.len() - 1) as f64 / RATE
    }

    /// The leg that it is on at a moment.
    pub fn leg_at(&self, second: f64) -> Leg {
        self.legs.iter().rfind(|start| start.second <= second).map_or(Leg::Surface, |start| start.leg)
    }

    /// All that it shows at a moment.
    pub fn scene_at(&self, second: f64) -> Scene {
        let begun = self.legs.partition_point(|start| start.second <= second);
        let start = begun.checked_sub(1).map_or(0.0, |index| self.legs[index].second);
        let end = self.legs.get(begun).map_or(self.seconds(), |next| next.second);
        let share = ((second - start) / (end - start).max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
        Scene::new(self.leg_at(second), self.view_at(second), share)
    }

    /// This many views, evenly spaced in time, without the stretches in which it stands still.
    pub fn evenly(&self, count: usize) -> impl Iterator<Item = View> {
        let mut moving = self.views.clone();
        moving.dedup_by(|a, b| a.eye.abs_diff_eq(b.eye, 1e-6) && a.forward.abs_diff_eq(b.forward, 1e-6));
        (0..count).map(move |index| moving[index * (moving.len() - 1) / (count - 1).max(1)])
    }

    /// Where it is at a moment. Before its start and after its end, it stands still.
    pub fn view_at(&self, second: f64) -> View {
        let place = (second * RATE).clamp(0.0, (self.views.len() - 1) as f64);
        let from = self.views[place as usize];
        let to = self.views[place.ceil() as usize];
        let share = place.fract();
        View {
            eye: from.eye.lerp(to.eye, share),
            forward: from.forward.lerp(to.forward, share).normalize_or(to.forward),
        }
    }

    fn last(&self) -> View {
        self.views[self.views.len() - 1]
    }

    fn begin(&mut self, leg: Leg) {
        if self.legs.last().is_none_or(|last| last.leg != leg) {
            self.legs.push(LegStart { leg, second: self.seconds() });
        }
    }

    /// Flies in by the way out, looks around, and flies back.
    fn visit_cave(&mut self, survey: &Survey, way_out: &[DVec3]) {
        let above = self.last().eye;
        let start = self.views.len() - 1;
        let mut way_in = vec![above];
        way_in.extend(way_out.iter().rev());
        self.follow(&way_in, CAVE_SPEED);
        let arrived = self.views.len();
        self.turn(SECONDS_IN_CAVE, 180.0, 0.0);
        self.follow(way_out, 2.0 * CAVE_SPEED);
        gaze::look_into_the_open(survey, &mut self.views[start..]);
        // The best view of a place is one view, which would stand still.
        for (view, share) in self.views[arrived..].iter_mut().zip(shares(SECONDS_IN_CAVE)) {
            let mut heading = Heading::from_direction(view.forward);
            heading.turn(GLANCE * (share * std::f64::consts::TAU).sin(), 0.0);
            view.forward = heading.direction();
        }
        let is_well_down =
            |view: &View| cave::is_sunken(survey, BlockPos::containing(view.eye + DVec3::Y * CLEARANCE).0);
        let entered = start + self.views[start..].iter().position(is_well_down).unwrap_or(0);
        self.legs.push(LegStart { leg: Leg::Cave, second: entered as f64 / RATE });
    }

    /// Adds a stretch that turns by `yaw` degrees and ends at `pitch`.
    fn add(&mut self, seconds: f64, eye_at: impl Fn(f64) -> DVec3, yaw: f64, pitch: f64) {
        let from = Heading::from_direction(self.last().forward);
        self.views.extend(shares(seconds).map(|share| {
            let heading = Heading { yaw: from.yaw + yaw * share, pitch: from.pitch + (pitch - from.pitch) * share };
            View { eye: eye_at(share), forward: heading.direction() }
        }));
    }

    fn turn(&mut self, seconds: f64, yaw: f64, pitch: f64) {
        let eye = self.last().eye;
        self.add(seconds, |_| eye, yaw, pitch);
    }

    fn hold(&mut self, seconds: f64) {
        let view = self.last();
        self.views.extend(shares(seconds).map(|_| view));
    }

    /// Flies along points, turning by degrees to look a little way ahead.
    fn follow(&mut self, points: &[DVec3], speed: f64) {
        const LOOK_AHEAD: f64 = 8.0;
        let mut reached = vec![0.0];
        let mut length = 0.0;
        for ends in points.windows(2) {
            length += ends[0].distance(ends[1]);
            reached.push(length);
        }
        let point_at = |distance: f64| {
            let next = reached.partition_point(|reached| *reached <= distance);
            let towards = |to: &DVec3| points[next - 1].move_towards(*to, distance - reached[next - 1]);
            points.get(next).map_or(points[next - 1], towards)
        };
        for share in shares(length / speed) {
            let eye = point_at(share * length);
            let mut heading = Heading::from_direction(self.last().forward);
            let onward = point_at(share * length + LOOK_AHEAD) - eye;
            if onward.xz().length() > 1.0 {
                let wanted = Heading::from_direction(onward.normalize());
                heading = turned_towards(heading, Heading { pitch: wanted.pitch * 0.5, ..wanted });
            }
            self.views.push(View { eye, forward: heading.direction() });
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
                if !survey.is_opaque(eye) {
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
    let is_blocked = |point: &DVec3| {
        survey.is_opaque(*point) || survey.top(spot(point)).is_some_and(|top| f64::from(top) + 1.0 > point.y)
    };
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
        let heights = lowest.iter().chain([&from, &to]).map(|other| other.y - 0.5 * (*other - *point).xz().length());
        point.with_y(heights.fold(point.y, f64::max))
    };
    [from].into_iter().chain(lowest.iter().map(eased)).collect()
}
