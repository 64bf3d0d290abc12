//! Cutting the true mips into bordered tiles, straight into the atlas, a layer of slots to a thread.

use glam::IVec3;
use rayon::prelude::*;

use super::attribute::copy_lane;
use super::settings::{BorderFill, MipSource};
use super::{Attribute, Channel, ChannelSource, Placement, SlotBorder, Svt, TexelFormat, TileFilter, TrueMips};
use crate::support::slab::Slab;
use crate::support::{Progress, Result};
use crate::volume::grid::bounds::Bounds;
use crate::volume::limits;
use crate::volume::svt::settings::SvtSettings;

impl Svt {
    pub(crate) fn build(mips: &TrueMips, settings: &SvtSettings, progress: &Progress) -> Result<Self> {
        let mut codings = Vec::new();
        for (index, sources) in mips.channels.attributes.iter().enumerate() {
            let format = settings.attribute_format(index);
            let coding = |source: &ChannelSource| {
                if settings.unit_range { Channel::unit_range(source) } else { Channel::fitted(source, format) }
            };
            codings.push(sources.iter().map(coding).collect());
        }
        Self::with_codings(mips, codings, settings, progress)
    }

    /// `codings` are each attribute's channels, in place of those that the settings' formats would give.
    pub(crate) fn with_codings(
        mips: &TrueMips,
        codings: Vec<Vec<Channel>>,
        settings: &SvtSettings,
        progress: &Progress,
    ) -> Result<Self> {
        let layout = mips.layout;
        let border = SlotBorder::even(settings.border());
        let Placement { table, slots, tiles } = Placement::new(mips, settings, progress)?;
        let atlas_size = slots * (layout.tile + border.overlap());
        let filter = TileFilter::Hardware;
        let mut svt = Self {
            layout,
            border,
            filter,
            table,
            dump: None,
            atlas_size,
            tiles,
            attributes: Vec::new(),
            compressed_mips: None,
        };
        for channels in codings {
            let mut attribute = svt.fill_atlas(mips, channels, settings.border_fill, progress)?;
            if attribute.format() == TexelFormat::Bc4 {
                attribute.compress(atlas_size);
            }
            if settings.mips == MipSource::Atlas {
                svt.add_atlas_mips(&mut attribute)?;
            }
            svt.attributes.push(attribute);
        }
        if svt.has_own_blocks() {
            svt.compressed_mips = Some(svt.stored_mips(mips, progress)?);
        }
        Ok(svt)
    }

    /// The next attribute.
    fn fill_atlas(
        &self,
        mips: &TrueMips,
        channels: Vec<Channel>,
        fill: BorderFill,
        progress: &Progress,
    ) -> Result<Attribute> {
        let first_channel = self.channels().count();
        let value_bytes = channels[0].format.bytes();
        let texel_bytes = Attribute::lanes_for(channels.len()) * value_bytes;
        let atlas = self.atlas_bounds_at(0);
        let side = self.slot_side() as usize;
        limits::TILE_ATLAS_BYTES.check(atlas.cell_count() * texel_bytes as u64)?;
        let mut texels = Slab::zeroed(atlas.cell_count() as usize * texel_bytes)?;

        let slot_layer = Bounds::sized(IVec3::ZERO, self.slots().with_z(1));
        let slots_per_layer = slot_layer.cell_count() as usize;
        let size = atlas.size().as_usizevec3();
        progress.begin("Filling the tile atlas", self.tiles.len())?;
        let layers = texels
            .par_chunks_mut(slots_per_layer * side.pow(3) * texel_bytes)
            .zip(self.tiles.par_chunks(slots_per_layer));
        layers.try_for_each(|(texels, tiles)| -> Result<()> {
            let mut values = Vec::new();
            let mut encoded = Vec::new();
            for (index, tile) in tiles.iter().enumerate() {
                let corner = atlas.index_of(slot_layer.cell_at(index) * side as i32);
                for (lane, channel) in channels.iter().enumerate() {
                    if let Some(page) = tile.page() {
                        let voxels = self.layout.voxels_of(page).grown(self.border.before as i32);
                        mips.level(first_channel + lane, page.mip).gather(voxels, &mut values);
                        self.spoil_border(&mut values, fill, channel.bias);
                    } else {
                        // Free slots hold background too, so that a borderless tile finds nothing worse there.
                        values = vec![channel.background; side.pow(3)];
                    }
                    channel.encode(&values, &mut encoded);
                    for (z, slice) in encoded.chunks_exact(side * side * value_bytes).enumerate() {
                        for (y, row) in slice.chunks_exact(side * value_bytes).enumerate() {
                            let start = (corner + (z * size.y + y) * size.x) * texel_bytes + lane * value_bytes;
                            copy_lane(row, value_bytes, &mut texels[start..], texel_bytes, value_bytes, side);
                        }
                    }
                }
                progress.advance(1)?;
            }
            Ok(())
        })?;
        Ok(Attribute { channels, levels: vec![texels] })
    }

    /// `zero` is the value of a texel that is 0.
    fn spoil_border(&self, values: &mut [f32], fill: BorderFill, zero: f32) {
        if fill == BorderFill::Copy {
            return;
        }
        let block = Bounds::cube(IVec3::ZERO, self.slot_side());
        let inside = self.inside_of_slot();
        for texel in block.cells().filter(|texel| !inside.contains(*texel)) {
            values[block.index_of(texel)] = if fill == BorderFill::Zero {
                zero
            } else {
                values[block.index_of(texel.clamp(inside.min, inside.max))]
            };
        }
    }
}
