//! Slices of the page table and of the tile atlas, a pixel to an entry or texel.
//!
//! They are coloured on the CPU from the bytes that the GPU samples: a slice is small, and hovering
//! needs the same lookups anyway.

use clap::ValueEnum;
use glam::{DVec2, DVec3, IVec2, IVec3, UVec2, UVec3};
use image::RgbaImage;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::render::colour_map;
use crate::volume::bounds::Bounds;
use crate::volume::check::{Cause, Seam};
use crate::volume::svt::{Entry, Page, PageTable, Slot, Svt, TileUse, TrueMips};

/// The axis that a slice lies across.
#[derive(ValueEnum, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Axis {
    /// Slices at one x, with z to the right and y up
    X,
    /// Slices at one y, with x to the right and z up
    Y,
    /// Slices at one z, with x to the right and y up
    Z,
}

/// One layer of a 3D texture, as a picture whose second axis points up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slice {
    pub axis: Axis,
    pub layer: u32,
    /// The whole texture's.
    pub size: UVec3,
}

impl Slice {
    /// The layer is kept within the texture.
    pub fn new(axis: Axis, layer: u32, size: UVec3) -> Self {
        Self { axis, layer: layer.min(size[axis as usize] - 1), size }
    }

    /// The axes that point right and up.
    pub fn picture_axes(self) -> [usize; 2] {
        [[2, 1], [0, 2], [0, 1]][self.axis as usize]
    }

    pub fn picture_size(self) -> UVec2 {
        self.picture_axes().map(|axis| self.size[axis]).into()
    }

    pub fn cell_at(self, pixel: UVec2) -> IVec3 {
        let ([right, up], mut cell) = (self.picture_axes(), UVec3::splat(self.layer));
        (cell[right], cell[up]) = (pixel.x, self.size[up] - 1 - pixel.y);
        cell.as_ivec3()
    }

    /// The position, half-way through the layer, at a point of the picture.
    pub fn position_at(self, point: DVec2) -> DVec3 {
        let ([right, up], mut position) = (self.picture_axes(), DVec3::splat(f64::from(self.layer) + 0.5));
        (position[right], position[up]) = (point.x, f64::from(self.size[up]) - point.y);
        position
    }

    /// The inverse of [`Self::position_at`].
    pub fn point_of(self, position: DVec3) -> DVec2 {
        let [right, up] = self.picture_axes();
        DVec2::new(position[right], f64::from(self.size[up]) - position[up])
    }

    /// The top left and bottom right corners of a box of cells in the picture, if the slice cuts it.
    pub fn outline_of(self, cells: Bounds) -> Option<[IVec2; 2]> {
        let ([right, up], across) = (self.picture_axes(), self.axis as usize);
        let height = self.size[up] as i32;
        let corners = [
            IVec2::new(cells.min[right], height - 1 - cells.max[up]),
            IVec2::new(cells.max[right] + 1, height - cells.min[up]),
        ];
        (cells.min[across]..=cells.max[across]).contains(&(self.layer as i32)).then_some(corners)
    }

    fn paint(self, colour: impl Fn(IVec3) -> [u8; 4]) -> RgbaImage {
        let size = self.picture_size();
        let mut image = RgbaImage::new(size.x, size.y);
        // Not in rayon's pool, where a frame would wait behind whatever is being built.
        for (x, y, pixel) in image.enumerate_pixels_mut() {
            pixel.0 = colour(self.cell_at(UVec2::new(x, y)));
        }
        image
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::VariantArray)]
pub enum PageState {
    Resident,
    Fringe,
    Constant,
    Fallback,
    Empty,
    /// Only in another engine's table: it points outside the atlas.
    Broken,
}

impl PageState {
    pub fn of(svt: &Svt, page: Page, entry: Entry) -> Self {
        match svt.tile_in(entry.slot()) {
            None => Self::Broken,
            _ if entry == Entry::EMPTY => Self::Empty,
            _ if entry.mip() > page.mip => Self::Fallback,
            Some(TileUse::Data(_)) => Self::Resident,
            Some(TileUse::Fringe(_)) => Self::Fringe,
            Some(TileUse::Constant(_)) => Self::Constant,
            Some(TileUse::Background | TileUse::Free) => Self::Constant,
        }
    }

    /// From Okabe and Ito's palette, which colour-blind eyes can tell apart.
    pub fn colour(self) -> [u8; 4] {
        match self {
            Self::Resident => [0x3d, 0x9c, 0xd6, 0xff],
            Self::Fringe => [0xe6, 0x9f, 0x00, 0xff],
            Self::Constant => [0x00, 0x9e, 0x73, 0xff],
            Self::Fallback => [0xcc, 0x79, 0xa7, 0xff],
            Self::Broken => [0xd5, 0x3e, 0x00, 0xff],
            Self::Empty => [0x26, 0x29, 0x31, 0xff],
        }
    }
}

pub const FREE_SLOT_COLOUR: [u8; 4] = [0x26, 0x29, 0x31, 0xff];

pub fn page_table_picture(svt: &Svt, table: &PageTable, mip: u32, slice: Slice) -> RgbaImage {
    slice.paint(|index| {
        let page = Page { mip, index };
        PageState::of(svt, page, table.entry(page)).colour()
    })
}

#[derive(ValueEnum, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum AtlasColouring {
    /// The channel's values
    #[default]
    Values,
    /// The mip that each tile belongs to
    Mips,
    /// Texels that differ from the true volume, and more faintly, tiles whose samples do
    Error,
}

/// What the tile atlas's picture is made from.
pub struct AtlasPainter<'a> {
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
    pub fn tile_in(&self, slot: Slot) -> TileUse {
        let index =
            self.svt.slot_index(slot).filter(|index| self.is_resident.is_none_or(|is_resident| is_resident[*index]));
        index.map_or(TileUse::Free, |index| self.svt.tiles[index])
    }

    /// Values and errors are coloured by their square roots, which shows the small ones.
    pub fn picture(&self, slice: Slice) -> RgbaImage {
        let (svt, coding) = (self.svt, self.svt.channel(self.channel));
        let (side, inside) = (svt.slot_side() as i32, svt.inside_of_slot());
        // Worst first, so collected backwards the worst of each slot stays.
        let seams = self
            .seams
            .iter()
            .rev()
            .filter(|seam| seam.cause != Cause::Streaming && self.colouring == AtlasColouring::Error);
        let seam_errors: FxHashMap<UVec3, f32> = seams.map(|seam| (seam.slot.0, seam.error)).collect();
        let heat = |error: f32| colour_map::HEAT.at((error / self.heat_range).sqrt());
        slice.paint(|texel| {
            let (slot, in_slot) = (Slot((texel / side).as_uvec3()), texel % side);
            let (tile, value) = (self.tile_in(slot), svt.texel(self.channel, 0, texel));
            let share = ((value - coding.range[0]) / coding.span()).sqrt();
            let ghost = mix([30, 30, 34, 255], [110, 110, 116, 255], share);
            let colour = match (self.colouring, tile.page()) {
                _ if tile == TileUse::Free => return FREE_SLOT_COLOUR,
                (AtlasColouring::Values, _) => colour_map::VALUE.at(share),
                (_, None) => ghost,
                (AtlasColouring::Mips, Some(page)) => {
                    mix([0, 0, 0, 255], colour_map::CATEGORY.entry(page.mip), 0.55 + 0.45 * share)
                }
                (AtlasColouring::Error, Some(page)) => {
                    let Some(seam_error) = seam_errors.get(&slot.0) else { return ghost };
                    let truth = self
                        .truth
                        .level(self.channel, page.mip)
                        .voxel(svt.layout.voxels_of(page).min + in_slot - inside.min);
                    let error = (value - coding.quantise(truth)).abs() / coding.span();
                    return if error == 0.0 { mix(ghost, heat(*seam_error), 0.3) } else { heat(error) };
                }
            };
            if self.tints_borders && !inside.contains(in_slot) { mix(colour, [u8::MAX; 4], 0.2) } else { colour }
        })
    }
}

fn mix(from: [u8; 4], to: [u8; 4], share: f32) -> [u8; 4] {
    std::array::from_fn(|lane| {
        (f32::from(from[lane]) + (f32::from(to[lane]) - f32::from(from[lane])) * share.min(1.0)) as u8
    })
}
