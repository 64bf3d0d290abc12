//! The size of one SVT, built or only planned.

use serde::Serialize;

use super::occupancy::Occupancy;
use crate::support::{Progress, Result};
use crate::volume::svt::settings::{MipSource, SvtSettings};
use crate::volume::svt::{
    Attribute, PageTable, Placement, Svt, TileUse, TrueMips, atlas_level_bounds, atlas_mip_count,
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
    /// that aren't background.
    pub streamed: u64,
}

impl SvtBytes {
    /// What the GPU holds.
    pub fn resident(&self) -> u64 {
        self.tiles + self.page_table
    }

    /// Whether the frame streams more than this many megabytes.
    pub fn is_over_budget(&self, megabytes: f32) -> bool {
        self.share_of_budget(megabytes) > 1.0
    }

    pub(crate) fn share_of_budget(&self, megabytes: f32) -> f32 {
        self.streamed as f32 / (megabytes * 1e6)
    }

    pub(crate) fn measure(svt: &Svt, truth: &TrueMips) -> Self {
        let storage = SvtStorage {
            tiles: &svt.tiles,
            slot_side: svt.slot_side(),
            table: &svt.table,
            texel_bytes: svt.texel_bytes(),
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
    texel_bytes: u64,
    atlas_bytes: u64,
}

impl<'a> SvtStorage<'a> {
    pub(crate) fn planned(placement: &'a Placement, truth: &TrueMips, settings: &SvtSettings) -> Self {
        let mut texel_bytes = 0;
        for (index, channels) in truth.channels.attributes.iter().enumerate() {
            texel_bytes += (Attribute::lanes_for(channels.len()) * settings.attribute_format(index).bytes()) as u64;
        }
        let slot_side = truth.layout.tile + 2 * settings.border;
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
            texel_bytes,
            atlas_bytes: texels * texel_bytes,
        }
    }

    pub(crate) fn resident_bytes(&self) -> u64 {
        self.atlas_bytes + self.table.bytes()
    }

    fn bytes(&self, truth: &TrueMips) -> SvtBytes {
        let data_size = truth.channels.bounds().size().as_u64vec3();
        let mut dense_texels = 0;
        let mut voxels = 0;
        for mip in 0..truth.layout.mips {
            dense_texels += data_size.map(|side| side.div_ceil(1 << mip)).element_product();
            voxels += Occupancy::measure(truth, mip).voxels();
        }
        let used_tiles = self.tiles.iter().filter_map(|tile| tile.page()).count() as u64;
        let occupancy_bits = used_tiles * u64::from(self.slot_side).pow(3);
        SvtBytes {
            tiles: self.atlas_bytes,
            page_table: self.table.bytes(),
            dense: dense_texels * self.texel_bytes,
            streamed: occupancy_bits / 8 + voxels * self.texel_bytes,
        }
    }
}
