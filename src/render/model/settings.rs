//! Where a model is seen from.

use std::ops::RangeInclusive;

use clap::{Args, ValueEnum};
use glam::DVec3;
use serde::{Deserialize, Serialize};

use crate::atlas::{Fill, Model};
use crate::support::camera::{Heading, Orbit, box_corners};
use crate::support::settings::parse::{self, within};

/// How the picture of a model differs from that of a page.
#[derive(Args, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[command(next_help_heading = "Model view options", about = None, long_about = None)]
pub struct ModelViewSettings {
    /// The degrees by which the camera is turned to the right, from looking along -z
    #[arg(long, value_name = "DEGREES", default_value_t = Self::default().yaw, allow_negative_numbers = true, value_parser = within(-360.0..=360.0))]
    pub yaw: f64,

    /// The degrees by which the camera looks up
    #[arg(long, value_name = "DEGREES", default_value_t = Self::default().pitch, allow_negative_numbers = true, value_parser = within(-89.5..=89.5))]
    pub pitch: f64,

    /// From the camera to the point that it looks at [default: what fits the model in the picture]
    #[arg(long, value_name = "METRES", value_parser = within(Self::DISTANCES))]
    pub distance: Option<f64>,

    /// The point that the camera looks at [default: the model's middle]
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = parse::numbers::<f64, 3>)]
    pub target: Option<[f64; 3]>,

    /// How each pixel's LOD is picked. A --lod over 0 is always forced
    #[arg(long, value_enum, default_value_t, value_name = "HOW")]
    pub pick_lod: LodPick,
}

/// Whether a picture compares a model with its repair.
#[derive(Args, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[command(next_help_heading = "Model view options", about = None, long_about = None)]
pub struct RepairPicture {
    /// Draw a model as it is left of the wipe, and repaired right of it
    #[arg(long)]
    pub with_repair: bool,

    /// Which unused texels that repair pads the islands into
    #[arg(long, value_enum, default_value_t, value_name = "TEXELS", requires = "with_repair")]
    pub fill: Fill,
}

/// How each pixel's LOD is picked.
#[derive(ValueEnum, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum LodPick {
    /// By the GPU, up to the max LOD
    #[default]
    Auto,
    /// By the GPU, however coarse
    Unlimited,
    /// The same everywhere
    Forced,
}

impl Default for ModelViewSettings {
    fn default() -> Self {
        Self { yaw: -35.0, pitch: -22.0, distance: None, target: None, pick_lod: LodPick::Auto }
    }
}

impl ModelViewSettings {
    const DISTANCES: RangeInclusive<f64> = 1e-9..=1e12;

    /// For a picture of this width over height.
    pub fn orbit(&self, model: &Model, aspect: f64) -> Orbit {
        let [min, max] = model.bounds.map(|corner| corner.as_dvec3());
        let fitted = Orbit::framing(&box_corners(min, max), Heading { yaw: self.yaw, pitch: self.pitch }, aspect);
        Orbit {
            target: self.target.map_or(fitted.target, DVec3::from),
            distance: self.distance.unwrap_or(fitted.distance),
            ..fitted
        }
    }

    /// Makes this the view.
    pub fn look_from(&mut self, orbit: Orbit) {
        self.yaw = orbit.heading.yaw;
        self.pitch = orbit.heading.pitch;
        self.distance = Some(orbit.distance.clamp(*Self::DISTANCES.start(), *Self::DISTANCES.end()));
        self.target = Some(orbit.target.into());
    }
}
