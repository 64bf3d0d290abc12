//! What every tile size and format would cost and lose, and which of them to take.

use serde::Serialize;

use super::QuantisationLoss;
use super::bytes::SvtStorage;
use super::occupancy::Occupancy;
use crate::support::{Error, Progress, Result, text};
use crate::volume::formats::texture::BLOCK_SIDE;
use crate::volume::svt::settings::SvtSettings;
use crate::volume::svt::{Channel, Placement, TexelFormat, TrueMips};

/// A format is good enough if it loses less than this share of a channel's total...
const TOLERABLE_LOSS: f32 = 0.005;
/// ...turns no more than this share of the voxels into background...
const TOLERABLE_ZEROED: f32 = 0.02;
/// ...and changes no voxel by more than this share of the range.
const TOLERABLE_CHANGE: f32 = 0.02;

/// One tile size in one format.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct LayoutCost {
    /// Voxels along a tile's side.
    pub tile: u32,
    /// Voxels around each tile.
    pub border: u32,
    /// That of every channel.
    pub format: TexelFormat,
    /// The atlases and the page table. `None` past a limit.
    pub bytes: Option<u64>,
    /// The most that a voxel changes in any channel at any mip, as a share of its range.
    pub quantisation: f32,
    /// The largest share of a channel's total that is lost or gained.
    pub density_lost: f32,
    /// The largest share of the voxels that become background in one channel.
    pub zeroed: f32,
    /// Whether it loses nothing that shows, and has no seams.
    pub is_faithful: bool,
}

impl LayoutCost {
    /// What rules it out, as the end of a sentence.
    fn flaw(&self) -> Option<String> {
        if self.format == TexelFormat::Bc4 && !self.tile.is_multiple_of(BLOCK_SIDE) {
            Some("its blocks don't line up with the tiles".to_owned())
        } else if self.quantisation > TOLERABLE_CHANGE {
            Some(format!("that changes a voxel by {} of the range", text::percent(self.quantisation)))
        } else if self.density_lost >= TOLERABLE_LOSS {
            Some(format!("that loses {} of a channel's total", text::percent(self.density_lost)))
        } else if self.zeroed > TOLERABLE_ZEROED {
            Some(format!("that turns {} of the voxels into background", text::percent(self.zeroed)))
        } else {
            None
        }
    }

    /// The worse of each figure, for the same layout in two frames.
    pub(crate) fn worse(self, other: Self) -> Self {
        Self {
            bytes: self.bytes.zip(other.bytes).map(|(own, other)| own.max(other)),
            quantisation: self.quantisation.max(other.quantisation),
            density_lost: self.density_lost.max(other.density_lost),
            zeroed: self.zeroed.max(other.zeroed),
            is_faithful: self.is_faithful && other.is_faithful,
            ..self
        }
    }
}

/// The index of the smallest that loses nothing that shows.
pub(crate) fn recommended(layouts: &[LayoutCost]) -> Option<usize> {
    let is_good = |index: &usize| layouts[*index].is_faithful && layouts[*index].bytes.is_some();
    (0..layouts.len()).filter(is_good).min_by_key(|index| layouts[*index].bytes)
}

/// Which layout to take, and the figure that rules out the next smaller format.
pub(crate) fn recommendation(layouts: &[LayoutCost]) -> Option<String> {
    let best = layouts[recommended(layouts)?];
    let LayoutCost { tile, format, bytes, .. } = best;
    let size = text::bytes(bytes?);
    let sentence = format!("Tiles of {tile} in {format} are the smallest that lose nothing that shows: {size}.");
    let smaller = layouts.iter().filter(|other| other.tile == tile && other.bytes < bytes);
    let ruled_out = smaller.max_by_key(|other| other.bytes).and_then(|other| {
        Some(format!(" In {} they would take {}, but {}.", other.format, text::bytes(other.bytes?), other.flaw()?))
    });
    Some(sentence + &ruled_out.unwrap_or_default())
}

/// By tile size, then by format, all with no fault. The tile size of `settings` is among them.
pub(crate) fn compare(truth: &TrueMips, settings: &SvtSettings, progress: &Progress) -> Result<Vec<LayoutCost>> {
    let mut tiles = SvtSettings::TILES.to_vec();
    tiles.push(settings.tile);
    tiles.sort_unstable();
    tiles.dedup();
    let comparison = Comparison {
        truth,
        healthy: settings.without_faults(),
        voxels: Occupancy::measure(truth, 0).voxels(),
        losses_at_mip_0: TexelFormat::ALL
            .iter()
            .map(|format| losses_at_mip_0(truth, *format))
            .collect::<Result<_>>()?,
    };
    let mut layouts = Vec::new();
    for tile in tiles {
        layouts.extend(comparison.in_each_format(tile, progress)?);
    }
    Ok(layouts)
}

fn losses_at_mip_0(truth: &TrueMips, format: TexelFormat) -> Result<Vec<QuantisationLoss>> {
    let channels = truth.channels.iter().enumerate();
    channels.map(|(index, source)| QuantisationLoss::at_mip_0(truth, index, &Channel::fitted(source, format))).collect()
}

struct Comparison<'a> {
    truth: &'a TrueMips,
    healthy: SvtSettings,
    /// Those of mip 0 that aren't background.
    voxels: u64,
    /// By format, then by channel. The tile size changes only the coarser mips.
    losses_at_mip_0: Vec<Vec<QuantisationLoss>>,
}

impl Comparison<'_> {
    fn in_each_format(&self, tile: u32, progress: &Progress) -> Result<Vec<LayoutCost>> {
        let other_mips = if tile == self.truth.layout.tile {
            None
        } else {
            unless_past_limit(TrueMips::build(self.truth.channels.clone(), tile, progress))?
        };
        let mips = other_mips.as_ref().unwrap_or(self.truth);
        let mut layouts = Vec::new();
        for (format, losses) in TexelFormat::ALL.into_iter().zip(&self.losses_at_mip_0) {
            let settings = self.healthy.in_layout(tile, format);
            let is_cut = mips.layout.tile == tile;
            let placement = if is_cut { unless_past_limit(Placement::new(mips, &settings, progress))? } else { None };
            let mut layout = LayoutCost {
                tile,
                border: settings.border(),
                format,
                bytes: placement.map(|placement| SvtStorage::planned(&placement, mips, &settings).resident_bytes()),
                quantisation: 0.0,
                density_lost: 0.0,
                zeroed: 0.0,
                is_faithful: false,
            };
            for (index, (source, loss)) in mips.channels.iter().zip(losses).enumerate() {
                let loss = loss.clone().with_coarser_mips(mips, index, &Channel::fitted(source, format))?;
                layout.quantisation = layout.quantisation.max(loss.worst);
                layout.density_lost = layout.density_lost.max(loss.density_lost.abs());
                layout.zeroed = layout.zeroed.max(loss.voxels_zeroed as f32 / self.voxels.max(1) as f32);
            }
            layouts.push(LayoutCost { is_faithful: layout.flaw().is_none(), ..layout });
        }
        Ok(layouts)
    }
}

pub(crate) fn unless_past_limit<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(Error::PastLimit { .. }) => Ok(None),
        other => other.map(Some),
    }
}
