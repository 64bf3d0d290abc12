//! The tour: a smooth flight over the surface, up to a hill, down into a cave by its own mouth, and up high.

mod cave;
mod gaze;

use glam::{DVec3, Vec3Swizzles};

use super::ViewSet;
use super::survey::Survey;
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
const LONGEST_APPROACH: u32 = 56;
const SHORT_OF_HILL: usize = 7;
const SUMMIT: f64 = 55.0;
const SECONDS_IN_CAVE: f64 = 7.0;
/// In degrees to each side.
const GLANCE: f64 = 20.0;
/// In blocks a second.
const SURFACE_SPEED: f64 = 10.0;
const CAVE_SPEED: f64 = 5.0;

/// A part of the tour that shows one thing about culling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum Leg {
    /// Low over the ground.
    Surface,
    /// Facing rising ground, from close by.
    Hill,
    /// Underground.
    Cave,
    /// Rising, and then looking down.
    Aerial,
}

impl Leg {
    /// What to tell the audience meanwhile.
    pub fn caption(self) -> &'static str {
        match self {
            Self::Surface => "On the surface, the ground hides the caves below it.",
            Self::Hill => "Close to a hill, the land behind it is culled too, and the picture doesn't change.",
            Self::Cave => "Underground, rock hides nearly the whole world.",
            Self::Aerial => "From the air little stands in the way, and only what is buried can be culled.",
        }
    }
}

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
    /// A world with no caves has no such leg.
    pub(crate) fn plan(world: &World, home: View, progress: &Progress) -> Result<Self> {
        let survey = Survey::new(world, progress)?;
        let way_out = match ViewSet::Cave.views(world, CAVES_TRIED, 1, progress) {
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
        if let Some(mouth) = way_out.last() {
            tour.begin(Leg::Surface);
            tour.follow(&over_ground(&survey, tour.last().eye, *mouth), SURFACE_SPEED);
            tour.visit_cave(&survey, &way_out);
        }
        tour.begin(Leg::Aerial);
        let last = tour.last();
        tour.add(6.0, |share| last.eye + DVec3::Y * SUMMIT * share * share * (3.0 - 2.0 * share), 90.0, -30.0);
        tour.turn(8.0, 120.0, -30.0);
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
        let heights = lowest.iter().chain([&from, &to]).map(|other| other.y - 0.5 * (*other - *point).xz().length());
        point.with_y(heights.fold(point.y, f64::max))
    };
    [from].into_iter().chain(lowest.iter().map(eased)).collect()
}
