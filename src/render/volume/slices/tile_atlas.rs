//! A slice of the tile atlas, coloured by value, by mip or by error.

use clap::ValueEnum;
use glam::{IVec3, UVec3};
use image::RgbaImage;
use rustc_hash::FxHashMap;

use super::Slice;
use crate::render::colour_map;
use crate::volume::check::{Seam, SeamCause};
use crate::volume::svt::{Slot, Svt, TileUse, TrueMips};

pub(crate) const FREE_SLOT_COLOUR: [u8; 4] = [0x26, 0x29, 0x31, 0xff];

#[derive(ValueEnum, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum AtlasColouring {
    /// The channel's values
    #[default]
    Values,
    /// The mip that each tile belongs to
    Mips,
    /// Texels that differ from the true volume, and more faintly, tiles whose samples do
    Error,
}

/// What the tile atlas's picture is made from.
pub(crate) struct AtlasPainter<'a> {
    pub svt: &'a Svt,
    pub truth: &'a TrueMips,
    pub channel: usize,
    pub colouring: AtlasColouring,
    pub tints_borders: bool,
    /// For each slot. `None` if all are.
    pub is_resident: Option<&'a [bool]>,
    pub seams: &'a [Seam],
    /// The error at the top of the heatmap.
    pub heat_range: f32,
}

impl AtlasPainter<'_> {
    /// What a slot holds, an evicted tile counting as none.
    pub(crate) fn tile_in(&self, slot: Slot) -> TileUse {
        let Some(index) = self.svt.slot_index(slot) else { return TileUse::Free };
        let is_resident = self.is_resident.is_none_or(|is_resident| is_resident[index]);
        if is_resident { self.svt.tiles[index] } else { TileUse::Free }
    }

    /// Values and errors are coloured by their square roots, which shows the small ones.
    pub(crate) fn picture(&self, slice: Slice, level: u32) -> RgbaImage {
        if level > 0 {
            return self.coarse_level(slice, level);
        }
        let is_shown = |seam: &&Seam| seam.cause != SeamCause::Streaming && self.colouring == AtlasColouring::Error;
        // Worst first, so collected backwards the worst of each slot stays.
        let seam_errors: FxHashMap<UVec3, f32> =
            self.seams.iter().rev().filter(is_shown).map(|seam| (seam.slot.0, seam.error)).collect();
        let mut image = slice.blank(FREE_SLOT_COLOUR);
        for slot in slice.cells().coarser(self.svt.slot_side()).cells().map(|slot| Slot(slot.as_uvec3())) {
            if self.tile_in(slot) != TileUse::Free {
                self.paint_slot(&mut image, slice, slot, seam_errors.get(&self.svt.stored_slot(slot).0).copied());
            }
        }
        image
    }

    /// A level that was made from the atlas has no slots or borders any more, and so is shown by its values alone.
    fn coarse_level(&self, slice: Slice, level: u32) -> RgbaImage {
        let coding = self.svt.channel(self.channel);
        let mut bytes = Vec::new();
        self.svt.gather_texels(self.channel, level, slice.cells(), &mut bytes);
        let values = coding.decoded(&bytes);
        let map = &*colour_map::VALUE;
        let mut image = slice.blank(FREE_SLOT_COLOUR);
        slice.paint(&mut image, slice.cells(), |index, _| {
            map.at(((values[index] - coding.range[0]) / coding.span()).sqrt())
        });
        image
    }

    fn paint_slot(&self, image: &mut RgbaImage, slice: Slice, slot: Slot, seam_error: Option<f32>) {
        let svt = self.svt;
        let coding = self.svt.channel(self.channel);
        let texels = svt.texels_of(slot).intersection(slice.cells());
        let inside = svt.inside_of(slot);
        let mut bytes = Vec::new();
        svt.gather_texels(self.channel, 0, texels, &mut bytes);
        let values = coding.decoded(&bytes);

        let low = coding.range[0];
        let per_unit = coding.span().recip();
        let share = |index: usize| ((values[index] - low) * per_unit).sqrt();
        let ghost = |index: usize| mix([30, 30, 34, 255], [110, 110, 116, 255], share(index));
        let tinted = |texel: IVec3, colour: [u8; 4]| {
            if self.tints_borders && !inside.contains(texel) { mix(colour, [u8::MAX; 4], 0.2) } else { colour }
        };
        match (self.colouring, self.tile_in(slot).page(), seam_error) {
            (AtlasColouring::Values, ..) => {
                let map = &*colour_map::VALUE;
                slice.paint(image, texels, |index, texel| tinted(texel, map.at(share(index))));
            }
            (AtlasColouring::Mips, Some(page), _) => {
                let colour = colour_map::CATEGORY.entry(page.mip);
                let shaded = |index: usize| mix([0, 0, 0, 255], colour, 0.55 + 0.45 * share(index));
                slice.paint(image, texels, |index, texel| tinted(texel, shaded(index)));
            }
            (AtlasColouring::Error, Some(page), Some(seam_error)) => {
                let voxels = texels.map(|texel| texel - inside.min + svt.layout.voxels_of(page).min);
                let mut truth = Vec::new();
                self.truth.level(self.channel, page.mip).gather(voxels, &mut truth);
                coding.encode(&truth, &mut bytes);
                coding.decode(&bytes, &mut truth);
                let heat = |error: f32| colour_map::HEAT.at((error / self.heat_range).sqrt());
                let tile_heat = heat(seam_error);
                slice.paint(image, texels, |index, _| match (values[index] - truth[index]).abs() * per_unit {
                    0.0 => mix(ghost(index), tile_heat, 0.3),
                    error => heat(error),
                });
            }
            (AtlasColouring::Error, ..) => slice.paint(image, texels, |index, _| ghost(index)),
            (AtlasColouring::Mips, None, _) => slice.paint(image, texels, |index, texel| tinted(texel, ghost(index))),
        }
    }
}

fn mix(from: [u8; 4], to: [u8; 4], share: f32) -> [u8; 4] {
    let share = u32::from((share * 255.0) as u8);
    std::array::from_fn(|lane| ((u32::from(from[lane]) * (255 - share) + u32::from(to[lane]) * share) / 255) as u8)
}
