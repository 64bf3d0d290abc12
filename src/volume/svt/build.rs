//! Cutting the true mips into bordered tiles.
//!
//! Pages are classified first, which stops at the first voxel that differs. That fixes every slot,
//! so the atlas is allocated once and filled in place, a layer of slots to a thread.

use glam::{IVec3, UVec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::attribute::copy_lane;
use super::{Attribute, Channel, Entry, Page, PageTable, Slot, Svt, TileUse, TrueMips};
use crate::support::slab::Slab;
use crate::support::{Progress, Result};
use crate::volume::SvtSettings;
use crate::volume::bounds::Bounds;
use crate::volume::limits;

/// What a page's bordered block holds.
enum Content {
    /// The bits of each channel's one value.
    Constant(Vec<u32>),
    Fringe,
    Data,
}

impl Svt {
    pub fn build(mips: &TrueMips, settings: &SvtSettings, progress: &Progress) -> Result<Self> {
        let (layout, border) = (mips.layout, settings.border);
        let mut tiles = vec![TileUse::Background];
        let mut constant_slots = FxHashMap::default();
        let mut placed: Vec<(Page, usize)> = Vec::new();
        progress.begin("Finding tiles", layout.mips() as usize)?;
        for mip in 0..layout.mips() {
            let pages = mips.pages_near_data(mip, border);
            let contents: Vec<_> =
                pages.into_par_iter().filter_map(|page| Some((page, classify(mips, page, border)?))).collect();
            for (page, content) in contents {
                let mut add = |tile: TileUse| {
                    tiles.push(tile);
                    tiles.len() - 1
                };
                let slot = match content {
                    Content::Fringe if settings.no_fringe => continue,
                    Content::Fringe => add(TileUse::Fringe(page)),
                    Content::Data => add(TileUse::Data(page)),
                    Content::Constant(values) => {
                        *constant_slots.entry(values).or_insert_with(|| add(TileUse::Constant(page)))
                    }
                };
                placed.push((page, slot));
            }
            progress.advance(1)?;
        }

        let slots = arrange(tiles.len());
        let mut svt = Self { layout, border, table: PageTable::empty(layout), slots, tiles, attributes: Vec::new() };
        let mut first_channel = 0;
        for (index, sources) in mips.channels.attributes.iter().enumerate() {
            let channels =
                sources.iter().map(|source| Channel::fitted(source, settings.attribute_format(index))).collect();
            let attribute = svt.fill_atlas(mips, first_channel, channels, progress)?;
            svt.attributes.push(attribute);
            first_channel += sources.len();
        }
        let lattice = Bounds::sized(IVec3::ZERO, slots);
        for (page, slot) in placed {
            svt.table.set(page, Entry::new(Slot(lattice.cell_at(slot).as_uvec3()), page.mip));
        }
        Ok(svt)
    }

    fn fill_atlas(
        &self,
        mips: &TrueMips,
        first_channel: usize,
        channels: Vec<Channel>,
        progress: &Progress,
    ) -> Result<Attribute> {
        let value_bytes = channels[0].format.bytes();
        let texel_bytes = Attribute::lanes_for(channels.len()) * value_bytes;
        let (atlas, side) = (self.atlas_bounds(), self.slot_side() as usize);
        limits::TILE_ATLAS_BYTES.check(atlas.cell_count() * texel_bytes as u64)?;
        let mut texels = Slab::zeroed(atlas.cell_count() as usize * texel_bytes)?;

        let slot_layer = Bounds::sized(IVec3::ZERO, self.slots.with_z(1));
        let slots_per_layer = slot_layer.cell_count() as usize;
        let size = atlas.size().as_usizevec3();
        progress.begin("Filling the tile atlas", self.tiles.len())?;
        texels.par_chunks_mut(slots_per_layer * side.pow(3) * texel_bytes).enumerate().try_for_each(
            |(layer, texels)| -> Result<()> {
                let (mut values, mut encoded) = (Vec::new(), Vec::new());
                for index in 0..slots_per_layer {
                    let corner = atlas.index_of(slot_layer.cell_at(index) * side as i32);
                    // Free slots hold background too, so that a borderless tile finds nothing worse there.
                    let page = self.tiles.get(layer * slots_per_layer + index).and_then(|tile| tile.page());
                    for (lane, channel) in channels.iter().enumerate() {
                        match page {
                            Some(page) => mips
                                .level(first_channel + lane, page.mip)
                                .gather(self.layout.voxels_of(page).grown(self.border as i32), &mut values),
                            None => values = vec![channel.background; side.pow(3)],
                        }
                        channel.encode(&values, &mut encoded);
                        for (row_index, row) in encoded.chunks_exact(side * value_bytes).enumerate() {
                            let texel = corner + (row_index / side * size.y + row_index % side) * size.x;
                            copy_lane(
                                row,
                                value_bytes,
                                &mut texels[texel * texel_bytes + lane * value_bytes..],
                                texel_bytes,
                                value_bytes,
                                side,
                            );
                        }
                    }
                    progress.advance(1)?;
                }
                Ok(())
            },
        )?;
        Ok(Attribute { channels, texels })
    }
}

/// `None` if the whole bordered block is background.
fn classify(mips: &TrueMips, page: Page, border: u32) -> Option<Content> {
    let inside = mips.layout.voxels_of(page);
    let constant_over = |voxels: Bounds| {
        mips.levels_at(page.mip).map(|level| level.constant_over(voxels)).collect::<Option<Vec<f32>>>()
    };
    let is_background =
        |values: &[f32]| mips.levels_at(page.mip).zip(values).all(|(level, value)| level.background == *value);
    let Some(values) = constant_over(inside) else { return Some(Content::Data) };
    match (constant_over(inside.grown(border as i32)).is_some(), is_background(&values)) {
        (true, true) => None,
        (true, false) => Some(Content::Constant(values.into_iter().map(f32::to_bits).collect())),
        (false, true) => Some(Content::Fringe),
        (false, false) => Some(Content::Data),
    }
}

/// The nearly cubic box of slots that wastes fewest. The limit on an atlas's bytes is reached long
/// before a side passes [`Slot::PER_AXIS`].
fn arrange(tiles: usize) -> UVec3 {
    let tiles = tiles as u32;
    let root = f64::from(tiles).cbrt().ceil() as u32;
    let near_root = || (root - root / 4).max(1)..=(root + root / 4).min(Slot::PER_AXIS).max(root);
    let boxes = near_root()
        .flat_map(|x| near_root().filter(move |y| *y <= x).map(move |y| UVec3::new(x, y, tiles.div_ceil(x * y))));
    boxes
        .filter(|size| size.z <= root + root / 4)
        .min_by_key(|size| (size.element_product(), size.max_element()))
        .unwrap_or(UVec3::splat(root))
}
