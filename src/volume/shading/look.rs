//! How a volume is shown with nothing tuned: which channel is smoke and which is fire, how dense it
//! is, where it stands, and how it shadows itself.

use glam::{DAffine3, DMat3, DVec2, DVec3, IVec3};
use serde::{Deserialize, Serialize};

use super::light::{Cloud, Shadows};
use crate::support::camera::{Camera, Heading, Orbit, box_corners};
use crate::support::error::invalid;
use crate::support::{Result, text};
use crate::volume::grid::bounds::Bounds;
use crate::volume::grid::tree::LEAF_SIDE;
use crate::volume::stages::BuiltSvt;
use crate::volume::svt::{ChannelSet, Level, SvtLayout, SvtPage, SvtViewpoint, TrueMips};

/// Towards the sun, with y up.
pub(crate) const SUN: DVec3 = DVec3::new(-0.62, 0.7, 0.3544);
/// Names of grids that glow, the likeliest first.
const GLOWING: [&str; 5] = ["flame", "fire", "emission", "temperature", "heat"];
/// The `--emission` that turns the glow off.
pub(crate) const NO_EMISSION: &str = "none";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub(crate) struct LookSettings {
    /// The channel to show as smoke or as a surface [default: the first]
    #[cfg_attr(feature = "cli", arg(long, value_name = "CHANNEL"))]
    pub channel: Option<String>,

    /// The channel to show as fire, or "none" [default: one named like flames or temperature]
    #[cfg_attr(feature = "cli", arg(long, value_name = "CHANNEL"))]
    pub emission: Option<String>,

    /// Which world axis points up [default: z for EmberGen and Blender files, else y]
    #[cfg_attr(feature = "cli", arg(long, value_enum))]
    pub up: Option<UpAxis>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum UpAxis {
    Y,
    Z,
}

#[derive(Debug)]
pub(crate) struct Look {
    pub channel: usize,
    pub emission: Option<usize>,
    pub is_surface: bool,
    pub up: UpAxis,
    /// From voxels counted from the SVT's origin to the scene, which has y up.
    pub voxels_to_scene: DAffine3,
    /// The voxels that hold data, from the SVT's origin.
    pub data: Bounds,
    /// A voxel in the midst of what is framed, for slices to start at.
    pub middle: IVec3,
    /// Extinction per unit of the scene where the channel is farthest from its background.
    pub extinction: f32,
    /// Between samples, in voxels of the mip that is sampled. A small volume fills the view, so it gets shorter steps.
    pub step: f32,
    pub shadows: Shadows,
    /// Points of the scene around what is dense enough to see.
    outline: Vec<DVec3>,
}

impl Look {
    /// The way that the camera looks when a volume opens.
    pub(crate) const HEADING: Heading = Heading { yaw: -28.0, pitch: -14.0 };

    /// With `held`, the look of another frame of the sequence, density and framing stay as they are there.
    pub(crate) fn fitted(built: &BuiltSvt, settings: &LookSettings, held: Option<&Self>) -> Result<Self> {
        let mips = &*built.mips;
        let channel = match &settings.channel {
            Some(label) => channel_named(&mips.channels, label)?,
            None => 0,
        };
        let emission = match settings.emission.as_deref() {
            Some(NO_EMISSION) => None,
            Some(label) => Some(channel_named(&mips.channels, label)?),
            None => glowing_channel(&mips.channels),
        };
        let grid = &mips.channels.source(channel).grid;

        let up = settings.up.unwrap_or(if built.volume.contents.z_up { UpAxis::Z } else { UpAxis::Y });
        let upright = match up {
            UpAxis::Y => DMat3::IDENTITY,
            UpAxis::Z => DMat3::from_cols(DVec3::X, DVec3::NEG_Z, DVec3::Y),
        };
        // A grid's transform has voxel centres at whole numbers, where an SVT has them at halves.
        let to_index = DAffine3::from_translation(mips.layout.origin.as_dvec3() - 0.5);
        let voxels_to_scene = DAffine3::from_mat3(upright) * grid.transform.index_to_world() * to_index;

        let data = mips.channels.bounds().map(|voxel| voxel - mips.layout.origin);
        let focus = focus(mips, data);
        let step = (focus.size().max_element() as f32 / 128.0).clamp(0.25, 1.0);
        let cloud = Cloud::from_channel(mips, channel, focus);
        let towards = |direction: DVec3| voxels_to_scene.matrix3.inverse() * direction.normalize();
        let extinction = match held {
            Some(held) => held.extinction,
            None => cloud.fitted_extinction(towards(DVec3::Z), towards(DVec3::X)),
        };
        let shadows = cloud.shadows(towards(SUN), towards(DVec3::Y), extinction);

        let outline = match held {
            Some(held) => held.outline.clone(),
            None => {
                let points = outline(mips, &cloud, channel, emission, focus);
                points.into_iter().map(|point| voxels_to_scene.transform_point3(point)).collect()
            }
        };
        let middle = match held {
            Some(held) => held.middle,
            None if focus.is_empty() => IVec3::ZERO,
            None => (focus.min + focus.max) / 2,
        };
        let is_surface = grid.is_level_set;
        Ok(Self {
            channel,
            emission,
            is_surface,
            up,
            voxels_to_scene,
            data,
            middle,
            extinction,
            step,
            shadows,
            outline,
        })
    }

    /// A camera in the scene, as the SVT sees it.
    pub(crate) fn viewpoint(&self, camera: &Camera, screen_height: u32, forced_mip: Option<u32>) -> SvtViewpoint {
        let to_voxels = self.voxels_to_scene.inverse();
        let half = camera.half_extent();
        let direction = |screen: DVec2| (to_voxels.matrix3 * camera.ray(screen)).normalize();
        let forward = direction(DVec2::ZERO);
        let corners = [DVec2::ONE, DVec2::NEG_ONE, DVec2::new(1.0, -1.0), DVec2::new(-1.0, 1.0)];
        SvtViewpoint {
            eye: to_voxels.transform_point3(camera.eye),
            forward,
            half_angle: corners.map(|corner| direction(corner).angle_between(forward)).into_iter().fold(0.0, f64::max),
            pixel_angle: 2.0 * half.y / f64::from(screen_height),
            forced_mip,
        }
    }

    /// A page's corners in the scene.
    pub(crate) fn corners_of(&self, layout: &SvtLayout, page: SvtPage) -> [DVec3; 8] {
        let [min, max] =
            [page.index, page.index + 1].map(|corner| corner.as_dvec3() * f64::from(layout.tile << page.mip));
        box_corners(min, max).map(|corner| self.voxels_to_scene.transform_point3(corner))
    }

    /// The view that the data just fills.
    pub(crate) fn framing(&self, heading: Heading, aspect: f64) -> Orbit {
        Orbit::framing(&self.outline, heading, aspect)
    }
}

fn channel_named(channels: &ChannelSet, label: &str) -> Result<usize> {
    let labels = || channels.iter().map(|source| &source.label);
    let position = labels().position(|other| other == label);
    position.ok_or_else(|| invalid!("the SVT has no channel {label:?}, only {}", text::list(labels())))
}

fn glowing_channel(channels: &ChannelSet) -> Option<usize> {
    GLOWING.iter().find_map(|name| channels.iter().position(|source| source.label.to_lowercase().contains(name)))
}

/// Points around what is dense enough to see, in voxels from the SVT's origin. `cloud` is that of `channel`.
fn outline(mips: &TrueMips, cloud: &Cloud, channel: usize, emission: Option<usize>, focus: Bounds) -> Vec<DVec3> {
    const FEWEST_POINTS: usize = 64;
    let corners_of = |voxels: Bounds| box_corners(voxels.min.as_dvec3(), voxels.max.as_dvec3() + 1.0).to_vec();
    let in_all_frames = mips.channels.source(channel).grid.held;
    if in_all_frames.is_some_and(|extent| !extent.bounds.is_empty()) {
        return corners_of(mips.channels.held_bounds().map(|voxel| voxel - mips.layout.origin));
    }
    let mut points = cloud.outline();
    if let Some(flames) = emission.filter(|emission| *emission != channel) {
        points.extend(Cloud::from_channel(mips, flames, focus).outline());
    }
    if points.len() >= FEWEST_POINTS {
        return points;
    }
    // A handful of voxels is a blur that reaches well past their centres.
    corners_of(if focus.is_empty() { Bounds::cube(IVec3::ZERO, 1) } else { focus.grown(1) })
}

/// The part to light and frame. Where the data is specks in a vast box, the whole would show nothing,
/// so it is the first speck.
fn focus(mips: &TrueMips, data: Bounds) -> Bounds {
    const SPARSEST: u64 = 20_000;
    const GAP: i32 = 32;
    let bricks = || mips.levels_at(0).flat_map(Level::occupied_bricks).map(|(voxels, _)| voxels);
    if data.coarser(LEAF_SIDE).cell_count() / SPARSEST <= bricks().count() as u64 {
        return data;
    }
    let grow = |speck: Bounds, brick: Bounds| {
        if speck.grown(GAP).intersection(brick).is_empty() { speck } else { speck.union(brick) }
    };
    bricks().reduce(grow).map_or(data, |speck| speck.intersection(data))
}
