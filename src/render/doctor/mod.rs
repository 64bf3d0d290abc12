//! Whether this GPU draws what the CPU says it should: a small picture from each workspace's real renderer.
//!
//! The inputs are made here, and not read from the samples, so that every pixel has a known answer.

mod atlas;
mod comparison;
mod device;
#[cfg(test)]
mod tests;
mod volume;
mod world;

use glam::{DVec2, UVec2};
use serde::Serialize;

pub(crate) use self::comparison::Comparison;
use self::comparison::Trial;
pub(crate) use self::device::DeviceSummary;
use super::Gpu;
use crate::support::Result;

/// Of every picture. The sides differ, so that swapping them shows.
const PICTURE_SIZE: UVec2 = UVec2::new(96, 64);

#[derive(Serialize)]
pub(crate) struct DoctorReport {
    #[serde(flatten)]
    pub device: DeviceSummary,
    pub pictures: Vec<PictureCheck>,
}

#[derive(Serialize)]
pub(crate) struct PictureCheck {
    pub workspace: &'static str,
    #[serde(flatten)]
    pub verdict: PictureVerdict,
}

#[derive(Debug, Serialize)]
#[serde(tag = "verdict", rename_all = "snake_case")]
pub(crate) enum PictureVerdict {
    Matches(Comparison),
    Differs(Comparison),
    /// The picture couldn't be drawn or read back.
    NotChecked {
        error: String,
    },
}

impl PictureVerdict {
    fn new(trial: Result<Trial>) -> Self {
        match trial.map(|trial| trial.compare()) {
            Ok(comparison) if comparison.matches() => Self::Matches(comparison),
            Ok(comparison) => Self::Differs(comparison),
            Err(error) => Self::NotChecked { error: error.to_string() },
        }
    }
}

/// Describes the device and checks each workspace's picture. One that can't be drawn doesn't stop the others.
pub(crate) fn diagnose(gpu: &Gpu) -> DoctorReport {
    let check = |workspace, draw: fn(&Gpu) -> Result<Trial>| {
        let trial = gpu.loss.guard(|| draw(gpu)).flatten();
        PictureCheck { workspace, verdict: PictureVerdict::new(trial) }
    };
    let pictures = vec![check("volume", volume::trial), check("atlas", atlas::trial), check("world", world::trial)];
    DoctorReport { device: DeviceSummary::new(gpu), pictures }
}

/// From pixels, counted from the picture's top left corner, to -1 to 1 with y up.
fn on_screen(point: DVec2) -> DVec2 {
    (point / PICTURE_SIZE.as_dvec2() * 2.0 - 1.0) * DVec2::new(1.0, -1.0)
}
