//! A place to look from, and files of them.

use std::ops::RangeInclusive;
use std::path::Path;

use glam::{DVec3, IVec3};
use serde::{Deserialize, Serialize};

use crate::support::camera::{Camera, Heading};
use crate::support::error::invalid;
use crate::support::output::{self, FileKind};
use crate::support::{Result, Source};

const VERTICAL_FOV: f64 = 70.0;
/// What a recorded view's vertical field may be, in degrees. Anything in radians is less.
pub(crate) const FIELDS_OF_VIEW: RangeInclusive<f64> = 4.0..=170.0;
/// What a view's width over its height may be.
pub(crate) const ASPECTS: RangeInclusive<f64> = 1e-4..=1e4;
/// Width over height, of a view that nothing else gives a shape.
pub const ASPECT: f64 = 16.0 / 9.0;
/// How many blocks an eye may be from the origin, along an axis. It is just past Minecraft's world border, and far
/// from where block coordinates overflow.
pub const FARTHEST: f64 = 33_000_000.0;

/// A place and a direction to look in, with y up.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct View {
    /// In blocks.
    pub eye: DVec3,
    /// Of any length but 0.
    pub forward: DVec3,
}

impl View {
    /// Fails if the eye is beyond [`FARTHEST`], or the direction has no length.
    pub fn new(eye: DVec3, forward: DVec3) -> Result<Self> {
        if !eye.is_finite() || eye.abs().max_element() > FARTHEST {
            return Err(invalid!("the eye {eye} is more than {FARTHEST} blocks from the origin"));
        }
        if forward.try_normalize().is_none() {
            return Err(invalid!("the direction {forward} has no length"));
        }
        Ok(Self { eye, forward })
    }

    /// From outside, with all of a box in view.
    pub(crate) fn framing([min, max]: [IVec3; 2]) -> Self {
        let forward = Heading { yaw: -35.0, pitch: -24.0 }.direction();
        let distance = ((max - min).as_dvec3().length() * 0.82).max(4.0);
        Self { eye: (min + max).as_dvec3() / 2.0 - forward * distance, forward }
    }

    /// With 70° of vertical field. `aspect` is the screen's width over its height.
    pub fn camera(&self, aspect: f64) -> Camera {
        Camera { eye: self.eye, forward: self.forward.normalize(), vertical_fov: VERTICAL_FOV, aspect, roll: 0.0 }
    }

    /// Writes a views file, whole or not at all. Fails if `path` isn't a `.json`, or is among `inputs`.
    pub fn write_all(views: &[Self], path: &Path, inputs: &[Source]) -> Result<()> {
        output::check_file(path, FileKind::Json, inputs)?;
        output::write_atomically(path, inputs, |out| Ok(serde_json::to_writer_pretty(out, views)?))
    }
}

/// A caller's own camera, with its direction scaled to a length of 1.
pub(crate) fn checked(camera: &Camera) -> Result<Camera> {
    let Camera { eye, forward, vertical_fov, aspect, roll } = *camera;
    View::new(eye, forward)?;
    if !(vertical_fov > 0.0 && vertical_fov < 180.0) {
        return Err(invalid!("the field of view must be between 0 and 180 degrees, and is {vertical_fov}"));
    }
    if !(aspect > 0.0 && aspect.is_finite()) {
        return Err(invalid!("the aspect must be a number above 0, and is {aspect}"));
    }
    if !roll.is_finite() {
        return Err(invalid!("the roll must be a number, and is {roll}"));
    }
    Ok(Camera { forward: forward.normalize(), ..*camera })
}
