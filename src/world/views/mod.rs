//! Finding places to look from: the home view, repeatable sets of views for measuring, and the tour.

pub(crate) mod home;
mod survey;
pub(crate) mod tour;

use glam::{DVec3, IVec2, IVec3};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::{Block, ColumnPos, View, World};
use crate::support::camera::Heading;
use crate::support::error::invalid;
use crate::support::{Progress, Result, Source};

const VIEWS_IN_A_SET: usize = 30;
const EYE_HEIGHT: f64 = 1.62;
const CAVE_ROOF_BLOCKS: usize = 15;
const TRIES_PER_VIEW: usize = 400;

/// Which views to measure from.
#[derive(Clone, Debug)]
pub enum ViewChoice {
    /// Places of one kind, within 128 blocks of the world's middle.
    Set {
        /// The kind.
        set: ViewSet,
        /// How many. `None` is 30.
        count: Option<usize>,
        /// Another seed picks other places.
        seed: u64,
    },
    /// Those of a views file.
    File {
        /// As [`View::write_all`] writes it.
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
    pub(super) fn find(&self, world: &World, progress: &Progress) -> Result<Vec<View>> {
        match self {
            Self::Set { set, count, seed } => set.views(world, count.unwrap_or(VIEWS_IN_A_SET), *seed, progress),
            Self::File { source, count } => {
                let mut views = View::read_all(source)?;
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
        let surface = column.top(spot, Block::is_opaque)?;
        let height = match self {
            Self::Surface if can_stand_on(&surface) => f64::from(surface) + 1.0 + EYE_HEIGHT,
            Self::Surface => return None,
            Self::Aerial => f64::from(surface) + 50.0,
            Self::Cave => {
                let is_roofed =
                    |y: &i32| (y + 3..=surface).filter(|y| block(*y).is_opaque()).count() >= CAVE_ROOF_BLOCKS;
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
