//! Places to look from: views files, and repeatable sets of views for measuring.

pub mod home;
pub mod survey;
pub mod tour;

use std::path::Path;

use glam::{DVec3, IVec2, IVec3};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};

use super::{Block, ColumnPos, World};
use crate::support::camera::{Camera, Heading};
use crate::support::error::invalid;
use crate::support::output::{self, FileKind};
use crate::support::{InFile, Progress, Result, Source, limits};

pub const VERTICAL_FOV: f64 = 70.0;
/// Of every view that isn't shown in a window.
pub const ASPECT: f64 = 16.0 / 9.0;
/// Just past Minecraft's world border, and far from where block coordinates overflow.
pub const FARTHEST: f64 = 33_000_000.0;
const EYE_HEIGHT: f64 = 1.62;
const CAVE_ROOF_BLOCKS: usize = 15;
const TRIES_PER_VIEW: usize = 400;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct View {
    pub eye: DVec3,
    pub forward: DVec3,
}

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

impl View {
    pub fn new(eye: DVec3, forward: DVec3) -> Result<Self> {
        if !eye.is_finite() || eye.abs().max_element() > FARTHEST {
            return Err(invalid!("the eye {eye} is more than {FARTHEST} blocks from the origin"));
        }
        forward
            .try_normalize()
            .map(|_| Self { eye, forward })
            .ok_or_else(|| invalid!("the direction {forward} has no length"))
    }

    pub fn camera(&self, aspect: f64) -> Camera {
        Camera { eye: self.eye, forward: self.forward.normalize(), vertical_fov: VERTICAL_FOV, aspect }
    }

    pub fn write_all(views: &[Self], path: &Path, inputs: &[Source]) -> Result<()> {
        output::check_file(path, FileKind::Json, inputs)?;
        output::write_atomically(path, inputs, |out| Ok(serde_json::to_writer_pretty(out, views)?))
    }

    pub fn read_all(source: &Source) -> Result<Vec<Self>> {
        let text = source.read_text(limits::METADATA_BYTES)?;
        let views =
            serde_json::from_str::<Vec<Self>>(&text).map_err(|error| invalid!("this is not a list of views: {error}"));
        views
            .and_then(|views| views.into_iter().map(|view| Self::new(view.eye, view.forward)).collect())
            .in_file(source)
    }
}

impl ViewSet {
    /// The same world and seed always give the same views.
    pub fn views(self, world: &World, count: usize, seed: u64, progress: &Progress) -> Result<Vec<View>> {
        let mut random = Pcg32::seed_from_u64(seed);
        progress.begin("Finding views", count)?;
        let mut view = || {
            progress.advance(1)?;
            let found = (0..TRIES_PER_VIEW).find_map(|_| self.try_view(world, &mut random));
            found.ok_or_else(|| {
                invalid!("{} has no place for a {} view", world.name, format!("{self:?}").to_lowercase())
            })
        };
        (0..count).map(|_| view()).collect()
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
        let (height, pitch) = match self {
            Self::Surface => {
                (f64::from(Some(surface).filter(can_stand_on)?) + 1.0 + EYE_HEIGHT, random.random_range(-8.0..8.0))
            }
            Self::Aerial => (f64::from(surface) + 50.0, -30.0),
            Self::Cave => {
                let is_roofed =
                    |y: &i32| (y + 3..=surface).filter(|y| block(*y).is_opaque()).count() >= CAVE_ROOF_BLOCKS;
                let floors: Vec<i32> = column.heights().filter(can_stand_on).filter(is_roofed).collect();
                let floor = floors.get(random.random_range(0..floors.len().max(1)))?;
                (f64::from(*floor) + 1.0 + EYE_HEIGHT, random.random_range(-8.0..8.0))
            }
        };
        let corner = position.section(0).corner().0 + IVec3::new(spot.x, 0, spot.y);
        let forward = Heading { yaw: random.random_range(0.0..360.0), pitch }.direction();
        Some(View { eye: corner.as_dvec3() + DVec3::new(0.5, height, 0.5), forward })
    }
}
