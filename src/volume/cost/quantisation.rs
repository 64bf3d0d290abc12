//! What storing voxels as texels loses. The best possible value of each figure is 0.

use glam::{IVec3, UVec3};
use rayon::prelude::*;
use serde::Serialize;

use super::loss::Changes;
use crate::support::Result;
use crate::texture::compression::bc4;
use crate::volume::grid::bounds::Bounds;
use crate::volume::grid::tree::{LEAF_SIDE, leaf_offset};
use crate::volume::svt::settings::SvtSettings;
use crate::volume::svt::{Channel, Level, TexelFormat, TrueMips, Voxels};

/// What one channel loses in being stored as texels.
#[derive(Clone, Debug, Serialize)]
pub struct QuantisationLoss {
    /// The channel's name.
    pub channel: String,
    /// The most that a voxel changes at any mip, as a share of the range.
    pub worst: f32,
    /// The share of the total distance from the background that is gone at mip 0. Negative if gained.
    pub density_lost: f32,
    /// Voxels of mip 0 that have become background.
    pub voxels_zeroed: u64,
}

impl QuantisationLoss {
    /// Over every mip of a channel.
    pub(crate) fn measure(truth: &TrueMips, channel: usize, coding: &Channel) -> Result<Self> {
        Self::at_mip_0(truth, channel, coding)?.with_coarser_mips(truth, channel, coding)
    }

    pub(crate) fn at_mip_0(truth: &TrueMips, channel: usize, coding: &Channel) -> Result<Self> {
        let changes = changes_in(truth.level(channel, 0), coding)?;
        Ok(Self {
            channel: coding.label.clone(),
            worst: changes.worst / coding.span(),
            density_lost: changes.share_lost(),
            voxels_zeroed: changes.zeroed,
        })
    }

    pub(crate) fn with_coarser_mips(mut self, truth: &TrueMips, channel: usize, coding: &Channel) -> Result<Self> {
        for mip in 1..truth.layout.mips {
            self.worst = self.worst.max(changes_in(truth.level(channel, mip), coding)?.worst / coding.span());
        }
        Ok(self)
    }
}

fn changes_in(level: &Level, coding: &Channel) -> Result<Changes> {
    if coding.format != TexelFormat::Bc4 {
        return Ok(changes_by_brick(level, coding));
    }
    // Blocks start in a tile's border. Moved by that, each brick is whole blocks.
    let border = SvtSettings::BLOCK_BORDER as i32;
    Ok(changes_by_brick(&level.shifted(IVec3::new(border, border, 0))?, coding))
}

fn changes_by_brick(level: &Level, coding: &Channel) -> Changes {
    // A format may not hold even the background, and then it is against its texel that a voxel stands out or not.
    let backgrounds = [level.background, coding.quantise(level.background)];
    let bricks: Vec<Voxels<'_>> = level.occupied_bricks().map(|(_, voxels)| voxels).collect();
    let batches = bricks.par_chunks(Changes::BRICKS_PER_BATCH).map(|bricks| {
        let mut texels = Vec::new();
        let mut stored = Vec::new();
        let mut changes = Changes::default();
        for voxels in bricks {
            let block = voxels.to_block();
            coding.encode(&*block, &mut texels);
            if coding.format == TexelFormat::Bc4 {
                compress_brick(&mut texels);
            }
            coding.decode(&texels, &mut stored);
            changes = changes.merge(Changes::in_brick(&*block, &stored, backgrounds));
        }
        changes
    });
    batches.collect::<Vec<_>>().into_iter().fold(Changes::default(), Changes::merge)
}

/// Replaces a brick's bytes with what BC4 makes of them.
fn compress_brick(codes: &mut [u8]) {
    let side = bc4::SIDE as i32;
    for block in Bounds::sized(IVec3::ZERO, UVec3::new(2, 2, LEAF_SIDE)).cells() {
        let corner = block * IVec3::new(side, side, 1);
        let place = |texel: usize| leaf_offset(corner + IVec3::new(texel as i32 % side, texel as i32 / side, 0));
        let decoded = bc4::round_trip(&std::array::from_fn(|texel| codes[place(texel)]));
        for (texel, code) in decoded.into_iter().enumerate() {
            codes[place(texel)] = code;
        }
    }
}
