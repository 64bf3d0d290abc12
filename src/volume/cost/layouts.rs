//! What every tile size and format would cost, and lose.

use serde::Serialize;

use super::QuantisationLoss;
use super::bytes::SvtStorage;
use crate::support::{Error, Progress, Result};
use crate::volume::svt::settings::SvtSettings;
use crate::volume::svt::{Channel, Placement, TexelFormat, TrueMips};

/// A format is good enough if it loses less than this share of a channel's total...
const TOLERABLE_LOSS: f32 = 0.005;
/// ...and turns fewer than this share of its voxels into background.
const TOLERABLE_ZEROED: f64 = 0.02;

/// One tile size in one format.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct LayoutCost {
    /// Voxels along a tile's side.
    pub tile: u32,
    /// That of every channel.
    pub format: TexelFormat,
    /// The atlases and the page table. `None` past a limit.
    pub bytes: Option<u64>,
    /// The most that a voxel of mip 0 changes in any channel, as a share of its range.
    pub quantisation: f32,
    /// The largest share of a channel's total that is lost or gained.
    pub density_lost: f32,
    /// Whether the format loses nothing that shows.
    pub is_faithful: bool,
}

/// What a format loses, whatever the tile size.
struct FormatLoss {
    format: TexelFormat,
    quantisation: f32,
    density_lost: f32,
    is_faithful: bool,
}

impl FormatLoss {
    fn measure(truth: &TrueMips, format: TexelFormat, voxels: u64) -> Self {
        let mut quantisation = 0.0_f32;
        let mut density_lost = 0.0_f32;
        let mut zeroed = 0;
        for (index, source) in truth.channels.iter().enumerate() {
            let loss = QuantisationLoss::measure(truth, index, &Channel::fitted(source, format), 1);
            quantisation = quantisation.max(loss.worst);
            density_lost = density_lost.max(loss.density_lost.abs());
            zeroed = zeroed.max(loss.voxels_zeroed);
        }
        let is_faithful = density_lost < TOLERABLE_LOSS && zeroed as f64 <= TOLERABLE_ZEROED * voxels as f64;
        Self { format, quantisation, density_lost, is_faithful }
    }
}

/// By tile size, then by format, all with no fault. `voxels` are those of mip 0 that aren't background.
pub(crate) fn compare(
    truth: &TrueMips,
    settings: &SvtSettings,
    voxels: u64,
    progress: &Progress,
) -> Result<Vec<LayoutCost>> {
    let losses = TexelFormat::ALL.map(|format| FormatLoss::measure(truth, format, voxels));
    let mut layouts = Vec::new();
    for tile in SvtSettings::TILES {
        let healthy = SvtSettings { tile, format_b: None, ..settings.without_faults() };
        let placed = match TrueMips::build(truth.channels.clone(), tile, progress) {
            Ok(mips) => Some((Placement::new(&mips, &healthy, progress)?, mips)),
            Err(Error::PastLimit { .. }) => None,
            Err(error) => return Err(error),
        };
        for &FormatLoss { format, quantisation, density_lost, is_faithful } in &losses {
            let settings = SvtSettings { format, ..healthy.clone() };
            let storage = placed.as_ref().map(|(placement, mips)| SvtStorage::planned(placement, mips, &settings));
            let bytes = storage.map(|storage| storage.resident_bytes());
            layouts.push(LayoutCost { tile, format, bytes, quantisation, density_lost, is_faithful });
        }
    }
    Ok(layouts)
}
