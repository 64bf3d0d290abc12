//! Which culler runs, and how.

use std::ops::RangeInclusive;

use glam::UVec2;
use serde::{Deserialize, Serialize};

use crate::support::Result;
use crate::support::error::invalid;
#[cfg(feature = "cli")]
use crate::support::settings::parse::{self, within};

/// Which culler runs, how far, and how.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args), command(about = None, long_about = None))]
#[cfg_attr(feature = "cli", command(next_help_heading = "Culling options"))]
pub struct CullSettings {
    /// How hidden sections are found
    #[cfg_attr(feature = "cli", arg(long, value_enum, default_value_t = Self::default().method))]
    pub method: CullMethod,

    /// The render distance, in columns of 16 blocks around the camera
    #[cfg_attr(feature = "cli", arg(long, default_value_t = Self::default().distance, value_parser = within(Self::DISTANCES)))]
    pub distance: u32,

    /// Only [`CullMethod::Outline`] reads these.
    #[cfg_attr(feature = "cli", command(flatten))]
    pub outline: OutlineSettings,
}

impl CullSettings {
    /// What [`Self::distance`] may be.
    pub const DISTANCES: RangeInclusive<u32> = 1..=48;

    pub(crate) fn for_sweep(distance: u32) -> Result<Self> {
        if !Self::DISTANCES.contains(&distance) {
            let (least, most) = Self::DISTANCES.into_inner();
            return Err(invalid!("the render distance must be from {least} to {most} columns, and is {distance}"));
        }
        Ok(Self { method: CullMethod::Sweep, distance, ..Self::default() })
    }
}

impl Default for CullSettings {
    fn default() -> Self {
        Self { method: CullMethod::Outline, distance: 12, outline: OutlineSettings::default() }
    }
}

/// The cullers. `docs/world-methods.md` describes each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::VariantArray)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum CullMethod {
    /// Draw the outlines of opaque cubes into a small depth buffer, and test each section against it
    Outline,
    /// Sweep slices of blocks outward through six one-bit masks around the eye: faster and tighter
    Sweep,
    /// Minecraft's: search outward through the section faces that are joined by air
    Graph,
    /// Draw everything in the view frustum: culling off
    Frustum,
}

/// How the outline method fills its depth buffer.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args), command(about = None, long_about = None))]
pub struct OutlineSettings {
    /// Which pixels an occluder fills. Only the exact shrink never hides a visible section
    #[cfg_attr(feature = "cli", arg(long, value_enum, default_value_t = Self::default().shrink))]
    pub shrink: Shrink,

    /// The depth buffer's size. A larger one culls more and takes longer
    #[cfg_attr(feature = "cli", arg(long, value_name = "WxH", default_value = "256x128", value_parser = parse::size))]
    pub buffer: UVec2,

    /// How many blocks away single blocks still occlude
    #[cfg_attr(feature = "cli", arg(long, value_name = "BLOCKS", default_value_t = Self::default().radius_1, value_parser = within(Self::BLOCK_RADII)))]
    pub radius_1: u32,

    /// How many sections away cubes of side 2 still occlude
    #[cfg_attr(feature = "cli", arg(long, value_name = "SECTIONS", default_value_t = Self::default().radius_2, value_parser = within(Self::SECTION_RADII)))]
    pub radius_2: u32,

    /// How many sections away cubes of side 4 still occlude. Larger cubes do at any distance
    #[cfg_attr(feature = "cli", arg(long, value_name = "SECTIONS", default_value_t = Self::default().radius_4, value_parser = within(Self::SECTION_RADII)))]
    pub radius_4: u32,
}

impl Default for OutlineSettings {
    fn default() -> Self {
        Self { shrink: Shrink::Exact, buffer: UVec2::new(256, 128), radius_1: 20, radius_2: 3, radius_4: 6 }
    }
}

impl OutlineSettings {
    /// What [`Self::radius_1`] may be.
    pub const BLOCK_RADII: RangeInclusive<u32> = 0..=128;
    /// What the other radii may be.
    pub const SECTION_RADII: RangeInclusive<u32> = 0..=48;
}

/// Which pixels of the depth buffer an occluder's outline fills.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Shrink {
    /// Fill only the pixels that the outline covers wholly
    Exact,
    /// Shrink the outline by one pixel each way: opens cracks, and is still wrong along shallow edges
    Published,
    /// Fill every pixel whose centre is covered: hides sections seen through thin gaps
    None,
}
