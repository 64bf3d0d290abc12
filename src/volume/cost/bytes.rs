//! The size of one SVT, built or only planned.

use serde::Serialize;

use super::occupancy::Occupancy;
use crate::support::{Progress, Result};
use crate::volume::formats::texture::BLOCK_SIDE;
use crate::volume::svt::settings::{MipSource, SvtSettings};
use crate::volume::svt::{
    PageTable, Placement, Svt, TexelFormat, TileUse, TrueMips, atlas_level_bounds, atlas_mip_count,
};

/// The size of a sparse volume texture, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct SvtBytes {
    /// The atlases, free slots included.
    pub tiles: u64,
    /// With all its mips.
    pub page_table: u64,
    /// The data's bounding box as a plain mipped 3D texture of the same format.
    pub dense: u64,
    /// An estimate of what is sent for a frame: a bit for each texel of each tile, and the voxels
    /// that aren't background. In BC4, blocks take the place of both.
    pub streamed: u64,
}

impl SvtBytes {
    /// What the GPU holds.
    pub fn resident(&self) -> u64 {
        self.tiles + self.page_table
    }

    pub(crate) fn measure(svt: &Svt, truth: &TrueMips) -> Self {
        let storage = SvtStorage {
            tiles: &svt.tiles,
            slot_side: svt.slot_side(),
            table: &svt.table,
            attributes: svt.attributes.iter().map(|attribute| (attribute.format(), attribute.channels.len())).collect(),
            atlas_bytes: svt.atlas_bytes(),
        };
        let held = storage.bytes(truth);
        let Some(dump) = &svt.dump else { return held };
        Self {
            tiles: dump.atlas_bytes,
            page_table: dump.table_bytes,
            dense: svt.in_stored_format(held.dense),
            streamed: svt.in_stored_format(held.streamed),
        }
    }

    /// As [`Self::measure`], without filling an atlas.
    pub(crate) fn planned(truth: &TrueMips, settings: &SvtSettings, progress: &Progress) -> Result<Self> {
        let placement = Placement::new(truth, settings, progress)?;
        Ok(SvtStorage::planned(&placement, truth, settings).bytes(truth))
    }
}

/// All that an SVT's size depends on, besides the voxels.
pub(crate) struct SvtStorage<'a> {
    tiles: &'a [TileUse],
    slot_side: u32,
    table: &'a PageTable,
    /// Each one's format, and how many channels it has.
    attributes: Vec<(TexelFormat, usize)>,
    atlas_bytes: u64,
}

impl<'a> SvtStorage<'a> {
    pub(crate) fn planned(placement: &'a Placement, truth: &TrueMips, settings: &SvtSettings) -> Self {
        let in_attributes = truth.channels.attributes.iter().enumerate();
        let attributes: Vec<(TexelFormat, usize)> =
            in_attributes.map(|(index, channels)| (settings.attribute_format(index), channels.len())).collect();
        let slot_side = truth.layout.tile + 2 * settings.border();
        let atlas_size = placement.slots * slot_side;
        let levels = match settings.mips {
            MipSource::Volume => 1,
            MipSource::Atlas => atlas_mip_count(atlas_size, truth.layout.mips),
        };
        let texels: u64 = (0..levels).map(|level| atlas_level_bounds(atlas_size, level).cell_count()).sum();
        Self {
            tiles: &placement.tiles,
            slot_side,
            table: &placement.table,
            atlas_bytes: texels * texel_bits(&attributes) / 8,
            attributes,
        }
    }

    pub(crate) fn resident_bytes(&self) -> u64 {
        self.atlas_bytes + self.table.bytes()
    }

    fn bytes(&self, truth: &TrueMips) -> SvtBytes {
        let data_size = truth.channels.bounds().size().as_u64vec3();
        let dense_texels_at = |mip: u32| data_size.map(|side| side.div_ceil(1 << mip)).element_product();
        let dense_texels: u64 = (0..truth.layout.mips).map(dense_texels_at).sum();
        SvtBytes {
            tiles: self.atlas_bytes,
            page_table: self.table.bytes(),
            dense: dense_texels * texel_bits(&self.attributes) / 8,
            streamed: self.streamed_bits(truth) / 8,
        }
    }

    fn streamed_bits(&self, truth: &TrueMips) -> u64 {
        let block_texels = u64::from(BLOCK_SIDE).pow(2);
        let (in_blocks, plain): (Vec<_>, Vec<_>) =
            self.attributes.iter().partition(|(format, _)| *format == TexelFormat::Bc4);
        let used_tiles = self.tiles.iter().filter_map(|tile| tile.page()).count() as u64;
        let tile_texels = used_tiles * u64::from(self.slot_side).pow(3);
        let mut bits = if plain.is_empty() { tile_texels / block_texels } else { tile_texels };
        for mip in 0..truth.layout.mips {
            let occupancy = Occupancy::measure(truth, mip);
            bits += occupancy.voxels() * texel_bits(&plain);
            if !in_blocks.is_empty() {
                bits += occupancy.blocks() * block_texels * texel_bits(&in_blocks);
            }
        }
        bits
    }
}

fn texel_bits(attributes: &[(TexelFormat, usize)]) -> u64 {
    attributes.iter().map(|(format, channels)| format.texel_bits(*channels)).sum()
}
