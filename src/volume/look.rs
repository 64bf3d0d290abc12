//! How a volume is shown with nothing tuned: which channel is smoke and which is fire, how dense it
//! is, where it stands, and how it shadows itself.

use clap::{Args, ValueEnum};
use glam::{DAffine3, DMat3, DVec3};
use serde::{Deserialize, Serialize};

use super::bounds::Bounds;
use super::light::{Cloud, Shadows};
use super::svt::{Layout, Page, TrueMips};
use crate::support::camera::{Heading, Orbit, box_corners};
use crate::support::error::invalid;
use crate::support::parse::default_from_flags;
use crate::support::{Result, text};

/// Towards the sun, with y up.
pub const SUN: DVec3 = DVec3::new(-0.62, 0.7, 0.3544);
/// Names of grids that glow, the likeliest first.
const GLOWING: [&str; 5] = ["flame", "fire", "emission", "temperature", "heat"];
/// The `--emission` that turns the glow off.
pub const NO_EMISSION: &str = "none";

#[derive(Args, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LookSettings {
    /// The channel to show as smoke or as a surface [default: the first]
    #[arg(long, value_name = "CHANNEL")]
    pub channel: Option<String>,

    /// The channel to show as fire, or "none" [default: one named like flames or temperature]
    #[arg(long, value_name = "CHANNEL")]
    pub emission: Option<String>,

    /// Which world axis points up [default: z for EmberGen and Blender files, else y]
    #[arg(long, value_enum)]
    pub up: Option<UpAxis>,
}

default_from_flags!(LookSettings);

#[derive(ValueEnum, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum UpAxis {
    Y,
    Z,
}

#[derive(Debug)]
pub struct Look {
    pub channel: usize,
    pub emission: Option<usize>,
    pub is_surface: bool,
    pub up: UpAxis,
    /// From voxels counted from the SVT's origin to the scene, which has y up.
    pub voxels_to_scene: DAffine3,
    /// The voxels that hold data, from the SVT's origin.
    pub data: Bounds,
    /// Extinction per unit of the scene where the channel is farthest from its background.
    pub extinction: f32,
    pub shadows: Shadows,
    /// Points of the scene around what is dense enough to see.
    outline: Vec<DVec3>,
}

impl Look {
    /// The way that the camera looks when a volume opens.
    pub const HEADING: Heading = Heading { yaw: -28.0, pitch: -14.0 };

    pub fn fitted(mips: &TrueMips, settings: &LookSettings, z_up: bool) -> Result<Self> {
        let sources: Vec<_> = mips.channels.iter().collect();
        let find = |label: &String| {
            let labels = || sources.iter().map(|source| &source.label);
            labels()
                .position(|other| other == label)
                .ok_or_else(|| invalid!("the SVT has no channel {label:?}, only {}", text::list(labels())))
        };
        let channel = settings.channel.as_ref().map(find).transpose()?.unwrap_or(0);
        let source = sources[channel];
        let emission = match &settings.emission {
            Some(label) if label == NO_EMISSION => None,
            Some(label) => Some(find(label)?),
            None => GLOWING
                .iter()
                .find_map(|name| sources.iter().position(|source| source.label.to_lowercase().contains(name))),
        };

        let up = settings.up.unwrap_or(if z_up { UpAxis::Z } else { UpAxis::Y });
        let upright =
            if up == UpAxis::Z { DMat3::from_cols(DVec3::X, DVec3::NEG_Z, DVec3::Y) } else { DMat3::IDENTITY };
        // A grid's transform has voxel centres at whole numbers, where an SVT has them at halves.
        let to_index = DAffine3::from_translation(mips.layout.origin.as_dvec3() - 0.5);
        let voxels_to_scene = DAffine3::from_mat3(upright) * source.grid.transform.index_to_world() * to_index;

        let data = mips.channels.bounds().map(|voxel| voxel - mips.layout.origin);
        let cloud = Cloud::of(mips, channel, data);
        let towards = |direction: DVec3| voxels_to_scene.matrix3.inverse() * direction.normalize();
        let extinction = cloud.fitted_extinction(towards(DVec3::Z), towards(DVec3::X));
        let shadows = cloud.shadows([towards(SUN), towards(DVec3::Y)], extinction);
        let outline = cloud.outline().into_iter().map(|voxel| voxels_to_scene.transform_point3(voxel)).collect();
        Ok(Self {
            outline,
            channel,
            emission,
            is_surface: source.grid.is_level_set,
            up,
            voxels_to_scene,
            data,
            extinction,
            shadows,
        })
    }

    /// A page's corners in the scene.
    pub fn corners_of(&self, layout: &Layout, page: Page) -> [DVec3; 8] {
        let [min, max] =
            [page.index, page.index + 1].map(|corner| corner.as_dvec3() * f64::from(layout.tile << page.mip));
        box_corners(min, max).map(|corner| self.voxels_to_scene.transform_point3(corner))
    }

    /// The view that the data just fills.
    pub fn framing(&self, heading: Heading, aspect: f64) -> Orbit {
        Orbit::framing(&self.outline, heading, aspect)
    }
}
