//! Which pages get a tile, and in which slot.
//!
//! Classifying a page stops at the first voxel that differs, so this is quick enough to try every tile
//! size. It fixes every slot, so that the atlas can then be allocated once and filled in place.

use glam::{IVec3, UVec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::settings::MipSource;
use super::{PageEntry, PageTable, Slot, SvtPage, TileUse, TrueMips};
use crate::support::{Progress, Result};
use crate::volume::formats::texture::BLOCK_SIDE;
use crate::volume::grid::bounds::Bounds;
use crate::volume::limits;
use crate::volume::svt::settings::SvtSettings;

pub(crate) struct Placement {
    pub table: PageTable,
    /// The atlas's size in slots.
    pub slots: UVec3,
    /// What each slot holds, x fastest.
    pub tiles: Vec<TileUse>,
}

/// What a page's bordered block holds.
enum PageContent {
    /// The bits of each channel's one value.
    Constant(Vec<u32>),
    Fringe,
    Data,
}

impl Placement {
    pub(crate) fn new(mips: &TrueMips, settings: &SvtSettings, progress: &Progress) -> Result<Self> {
        let layout = mips.layout;
        let border = settings.border();
        let mut tiles = vec![TileUse::Background];
        let mut constant_slots = FxHashMap::default();
        let mut placed: Vec<(SvtPage, usize)> = Vec::new();
        let tiled_mips = if settings.mips == MipSource::Atlas { 1 } else { layout.mips };
        for mip in 0..tiled_mips {
            let pages = mips.pages_near_data(mip, border);
            let contents: Vec<_> =
                pages.into_par_iter().filter_map(|page| Some((page, classify(mips, page, border)?))).collect();
            for (page, content) in contents {
                let mut add = |tile: TileUse| {
                    tiles.push(tile);
                    tiles.len() - 1
                };
                let slot = match content {
                    PageContent::Fringe if settings.no_fringe => continue,
                    PageContent::Fringe => add(TileUse::Fringe(page)),
                    PageContent::Data => add(TileUse::Data(page)),
                    PageContent::Constant(values) => {
                        *constant_slots.entry(values).or_insert_with(|| add(TileUse::Constant(page)))
                    }
                };
                placed.push((page, slot));
            }
            progress.advance(0)?;
        }

        limits::ATLAS_SLOTS.check(tiles.len() as u64)?;
        let mut slots = arrange_slots(tiles.len());
        if settings.has_blocks() {
            slots = in_whole_blocks(slots, layout.tile + 2 * border);
        }
        let mut table = PageTable::empty(layout);
        let lattice = Bounds::sized(IVec3::ZERO, slots);
        for (page, slot) in placed {
            table.set(page, PageEntry::new(Slot(lattice.cell_at(slot).as_uvec3()), page.mip));
        }
        tiles.resize(lattice.cell_count() as usize, TileUse::Free);
        Ok(Self { table, slots, tiles })
    }
}

/// `None` if the whole bordered block is background.
fn classify(mips: &TrueMips, page: SvtPage, border: u32) -> Option<PageContent> {
    let inside = mips.layout.voxels_of(page);
    let constant_over = |voxels: Bounds| {
        mips.levels_at(page.mip).map(|level| level.constant_over(voxels)).collect::<Option<Vec<f32>>>()
    };
    let is_background =
        |values: &[f32]| mips.levels_at(page.mip).zip(values).all(|(level, value)| level.background == *value);
    let Some(values) = constant_over(inside) else { return Some(PageContent::Data) };
    let border_is_alike = constant_over(inside.grown(border as i32)).is_some();
    match (border_is_alike, is_background(&values)) {
        (true, true) => None,
        (true, false) => Some(PageContent::Constant(values.into_iter().map(f32::to_bits).collect())),
        (false, true) => Some(PageContent::Fringe),
        (false, false) => Some(PageContent::Data),
    }
}

/// The nearly cubic box of slots that wastes fewest. The limit on an atlas's tiles is reached
/// before a side passes [`Slot::PER_AXIS`].
pub(crate) fn arrange_slots(tiles: usize) -> UVec3 {
    let tiles = tiles as u32;
    let root = f64::from(tiles).cbrt().ceil() as u32;
    let near_root = || (root - (root / 4).max(1)).max(1)..=(root + root / 4).min(Slot::PER_AXIS).max(root);
    let boxes = near_root()
        .flat_map(|x| near_root().filter(move |y| *y <= x).map(move |y| UVec3::new(x, y, tiles.div_ceil(x * y))));
    let nearly_cubic = boxes.filter(|size| size.z <= root + root / 4);
    let smallest = nearly_cubic.min_by_key(|size| (size.element_product(), size.max_element()));
    smallest.unwrap_or(UVec3::splat(root))
}

/// With enough more slots of this side that each slice of the atlas is whole blocks of BC4, as a GPU needs.
pub(super) fn in_whole_blocks(slots: UVec3, side: u32) -> UVec3 {
    let step = BLOCK_SIDE >> side.trailing_zeros().min(BLOCK_SIDE.ilog2());
    UVec3::new(slots.x.next_multiple_of(step), slots.y.next_multiple_of(step), slots.z)
}
