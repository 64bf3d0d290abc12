//! Which culler runs, and how.

use std::ops::RangeInclusive;

use clap::{Args, ValueEnum};
use glam::UVec2;
use serde::{Deserialize, Serialize};

use crate::support::parse::{self, default_from_flags, within};

#[derive(Args, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[command(next_help_heading = "Culling options")]
pub struct CullSettings {
    /// How hidden sections are found
    #[arg(long, value_enum, default_value_t = Method::Outline)]
    pub method: Method,

    /// The render distance, in columns of 16 blocks around the camera
    #[arg(long, default_value_t = 12, value_parser = within(Self::DISTANCES))]
    pub distance: u32,

    #[command(flatten)]
    pub outline: OutlineSettings,
}

impl CullSettings {
    pub const DISTANCES: RangeInclusive<u32> = 1..=48;
}

default_from_flags!(CullSettings);

#[derive(ValueEnum, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    /// Draw the outlines of opaque cubes into a small depth buffer, and test each section against it
    Outline,
    /// Sweep slices of blocks outward through six one-bit masks around the eye: faster and tighter
    Sweep,
    /// Minecraft's: search outward through the section faces that are joined by air
    Graph,
    /// Draw everything in the view frustum: culling off
    Frustum,
}

#[derive(Args, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct OutlineSettings {
    /// Which pixels an occluder fills. Only the exact shrink never hides a visible section
    #[arg(long, value_enum, default_value_t = Shrink::Exact)]
    pub shrink: Shrink,

    /// The depth buffer's size. A larger one culls more and takes longer
    #[arg(long, value_name = "WxH", default_value = "256x128", value_parser = parse::size)]
    pub buffer: UVec2,

    /// How many blocks away single blocks still occlude
    #[arg(long, value_name = "BLOCKS", default_value_t = 20, value_parser = within(Self::BLOCK_RADII))]
    pub radius_1: u32,

    /// How many sections away cubes of side 2 still occlude
    #[arg(long, value_name = "SECTIONS", default_value_t = 3, value_parser = within(Self::SECTION_RADII))]
    pub radius_2: u32,

    /// How many sections away cubes of side 4 still occlude. Larger cubes do at any distance
    #[arg(long, value_name = "SECTIONS", default_value_t = 6, value_parser = within(Self::SECTION_RADII))]
    pub radius_4: u32,
}

impl OutlineSettings {
    pub const BLOCK_RADII: RangeInclusive<u32> = 0..=128;
    pub const SECTION_RADII: RangeInclusive<u32> = 0..=48;
}

#[derive(ValueEnum, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Shrink {
    /// Fill only the pixels that the outline covers wholly
    Exact,
    /// Shrink the outline by one pixel each way: opens cracks, and is still wrong along shallow edges
    Published,
    /// Fill every pixel whose centre is covered: hides sections seen through thin gaps
    None,
}
