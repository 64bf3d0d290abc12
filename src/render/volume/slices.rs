//! Slices of the page table and of the tile atlas, a pixel to an entry or texel.
//!
//! They are coloured on the CPU from the bytes that the GPU samples: a slice is small, and hovering
//! needs the same lookups anyway.

use clap::ValueEnum;
use glam::{IVec2, IVec3, UVec2, UVec3};
use image::RgbaImage;
use serde::{Deserialize, Serialize};

use crate::render::colour_map;
use crate::volume::bounds::Bounds;
use crate::volume::svt::{Entry, Page, PageTable, Slot, Svt, TileUse};

/// The axis that a slice lies across.
#[derive(ValueEnum, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
    fn picture_axes(self) -> [usize; 2] {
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
}

impl PageState {
    pub fn of(svt: &Svt, page: Page, entry: Entry) -> Self {
        match svt.tile_in(entry.slot()) {
            _ if entry.mip() > page.mip => Self::Fallback,
            Some(TileUse::Data(_)) => Self::Resident,
            Some(TileUse::Fringe(_)) => Self::Fringe,
            Some(TileUse::Constant(_)) => Self::Constant,
            Some(TileUse::Background) | None => Self::Empty,
        }
    }

    /// From Okabe and Ito's palette, which colour-blind eyes can tell apart.
    pub fn colour(self) -> [u8; 4] {
        match self {
            Self::Resident => [0x3d, 0x9c, 0xd6, 0xff],
            Self::Fringe => [0xe6, 0x9f, 0x00, 0xff],
            Self::Constant => [0x00, 0x9e, 0x73, 0xff],
            Self::Fallback => [0xcc, 0x79, 0xa7, 0xff],
            Self::Empty => [0x26, 0x29, 0x31, 0xff],
        }
    }
}

pub const FREE_SLOT_COLOUR: [u8; 4] = [0x26, 0x29, 0x31, 0xff];
pub const BORDER_TINT: [u8; 4] = [0xff, 0xff, 0xff, 0xff];

pub fn page_table_picture(svt: &Svt, table: &PageTable, mip: u32, slice: Slice) -> RgbaImage {
    slice.paint(|index| {
        let page = Page { mip, index };
        PageState::of(svt, page, table.entry(page)).colour()
    })
}

/// Values are coloured by the square root of their place in the range, which shows thin smoke.
/// `holds_tile` tells a slot in use from a free one.
pub fn tile_atlas_picture(
    svt: &Svt,
    channel: usize,
    slice: Slice,
    tints_borders: bool,
    holds_tile: impl Fn(Slot) -> bool,
) -> RgbaImage {
    let (coding, side, map) = (svt.channel(channel), svt.slot_side(), &*colour_map::VALUE);
    let inside = Bounds::cube(IVec3::splat(svt.border as i32), svt.layout.tile);
    slice.paint(|texel| {
        if !holds_tile(Slot(texel.as_uvec3() / side)) {
            return FREE_SLOT_COLOUR;
        }
        let colour = map.at(((svt.texel(channel, texel) - coding.range[0]) / coding.span()).sqrt());
        let is_tinted = tints_borders && !inside.contains(texel % side as i32);
        std::array::from_fn(|lane| {
            if is_tinted { colour[lane] - colour[lane] / 5 + BORDER_TINT[lane] / 5 } else { colour[lane] }
        })
    })
}
