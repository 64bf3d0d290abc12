//! Finding places to look from: the home view, repeatable sets of views for measuring, and the tour.

pub(crate) mod home;
pub(crate) mod recording;
pub(crate) mod survey;
pub(crate) mod tour;

use glam::{DVec3, IVec2, IVec3};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::{Block, ColumnPos, RecordedView, View, World};
use crate::support::camera::Heading;
use crate::support::error::invalid;
use crate::support::{Progress, Result, Source};

const VIEWS_IN_A_SET: usize = 30;
pub(crate) const EYE_HEIGHT: f64 = 1.62;
/// In blocks: how high an aerial view is, and under a roof how high it must be at least and how far below the ceiling.
const AERIAL_HEIGHT: i32 = 50;
const LEAST_AERIAL_HEIGHT: i32 = 12;
const BELOW_CEILING: i32 = 3;
const CAVE_ROOF_BLOCKS: usize = 15;
const TRIES_PER_VIEW: usize = 400;

/// Which views to measure from.
#[derive(Clone, Debug)]
pub enum ViewChoice {
    /// Places of one kind, within 128 blocks of where the world opens.
    Set {
        /// The kind.
        set: ViewSet,
        /// How many. `None` is 30.
        count: Option<usize>,
        /// Another seed picks other places.
        seed: u64,
    },
    /// Evenly along the tour, from its start to its end.
    Tour {
        /// How many. `None` is 30.
        count: Option<usize>,
    },
    /// Those of a views file.
    File {
        /// As [`RecordedView::read_all`] reads it.
        source: Source,
        /// The most to take, from its start. `None` is all.
        count: Option<usize>,
    },
}

/// A kind of place to look from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum ViewSet {
    /// At eye height and near level
    Surface,
    /// Under at least 15 blocks of rock
    Cave,
    /// 50 blocks up and 30° down
    Aerial,
}

impl ViewChoice {
    pub(super) fn find(&self, world: &World, progress: &Progress) -> Result<Vec<RecordedView>> {
        match self {
            Self::Set { set, count, seed } => {
                let views = set.views(world, count.unwrap_or(VIEWS_IN_A_SET), *seed, progress)?;
                Ok(views.into_iter().map(RecordedView::from).collect())
            }
            Self::Tour { count } => {
                let tour = tour::Tour::plan(world, home::find(world, progress)?, progress)?;
                Ok(tour.evenly(count.unwrap_or(VIEWS_IN_A_SET)).map(RecordedView::from).collect())
            }
            Self::File { source, count } => {
                let mut views = RecordedView::read_all(source)?;
                views.truncate(count.unwrap_or(usize::MAX));
                Ok(views)
            }
        }
    }
}

impl ViewSet {
    fn views(self, world: &World, count: usize, seed: u64, progress: &Progress) -> Result<Vec<View>> {
        let mut random = Pcg32::seed_from_u64(seed);
        let mut views = Vec::new();
        progress.begin("Finding views", count)?;
        for _ in 0..count {
            progress.advance(1)?;
            let Some(view) = (0..TRIES_PER_VIEW).find_map(|_| self.try_view(world, &mut random)) else {
                let kind = format!("{self:?}").to_lowercase();
                return Err(invalid!("{} has no place for a {kind} view", world.name));
            };
            views.push(view);
        }
        Ok(views)
    }

    fn try_view(self, world: &World, random: &mut Pcg32) -> Option<View> {
        let mut pair = |range: std::ops::RangeInclusive<i32>| {
            IVec2::new(random.random_range(range.clone()), random.random_range(range))
        };
        let reach = world.view_reach;
        let position = ColumnPos(world.home.0 + pair(-reach..=reach));
        let spot = pair(0..=15);
        let column = world.column(position)?;
        let block = |y: i32| column.block(IVec3::new(spot.x, y, spot.y));
        let can_stand_on = |y: &i32| block(*y).is_opaque() && !block(y + 1).is_opaque() && block(y + 2).is_air();
        let surface =
            world.ground(&column, spot, Block::is_opaque).filter(|y| Some(*y) != world.roof || self == Self::Cave)?;
        let top = world.roof.unwrap_or(surface);
        let height = match self {
            Self::Surface if can_stand_on(&surface) => f64::from(surface) + 1.0 + EYE_HEIGHT,
            Self::Surface => return None,
            Self::Aerial if world.roof.is_none() => f64::from(surface + AERIAL_HEIGHT),
            Self::Aerial => {
                let ceiling = (surface + 1..=top).find(|y| block(*y).is_opaque())?;
                let height = (ceiling - BELOW_CEILING).min(surface + AERIAL_HEIGHT);
                (height - surface >= LEAST_AERIAL_HEIGHT && block(height).is_air())
                    .then_some(f64::from(height) + 0.5)?
            }
            Self::Cave => {
                let is_roofed = |y: &i32| (y + 3..=top).filter(|y| block(*y).is_opaque()).count() >= CAVE_ROOF_BLOCKS;
                let floors: Vec<i32> = column.heights().filter(can_stand_on).filter(is_roofed).collect();
                let floor = floors.get(random.random_range(0..floors.len().max(1)))?;
                f64::from(*floor) + 1.0 + EYE_HEIGHT
            }
        };
        let pitch = if self == Self::Aerial { -30.0 } else { random.random_range(-8.0..8.0) };
        let corner = position.section(0).corner().0 + IVec3::new(spot.x, 0, spot.y);
        let forward = Heading { yaw: random.random_range(0.0..360.0), pitch }.direction();
        Some(View { eye: corner.as_dvec3() + DVec3::new(0.5, height, 0.5), forward })
    }
}
