//! Slices of the page table and of the tile atlas, a pixel to an entry or texel.
//!
//! They are coloured on the CPU from the bytes that the GPU samples, a tile at a time: a slice is small,
//! and hovering needs the same lookups anyway.

mod page_table;
mod tile_atlas;

use clap::ValueEnum;
use glam::{DVec2, DVec3, IVec2, IVec3, UVec2, UVec3};
use image::RgbaImage;
use serde::{Deserialize, Serialize};

pub(crate) use self::page_table::{PageState, page_table_picture};
pub(crate) use self::tile_atlas::{AtlasColouring, AtlasPainter, FREE_SLOT_COLOUR};
use crate::volume::grid::bounds::Bounds;

/// The axis that a slice lies across.
#[derive(ValueEnum, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Axis {
    /// Slices at one x, with z to the right and y up
    X,
    /// Slices at one y, with x to the right and z up
    Y,
    /// Slices at one z, with x to the right and y up
    Z,
}

/// One layer of a 3D texture, as a picture whose second axis points up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Slice {
    pub axis: Axis,
    pub layer: u32,
    /// The whole texture's.
    pub size: UVec3,
}

impl Slice {
    /// The layer is kept within the texture.
    pub(crate) fn new(axis: Axis, layer: u32, size: UVec3) -> Self {
        Self { axis, layer: layer.min(size[axis as usize] - 1), size }
    }

    /// The axes that point right and up.
    pub(crate) fn picture_axes(self) -> [usize; 2] {
        match self.axis {
            Axis::X => [2, 1],
            Axis::Y => [0, 2],
            Axis::Z => [0, 1],
        }
    }

    pub(crate) fn picture_size(self) -> UVec2 {
        self.picture_axes().map(|axis| self.size[axis]).into()
    }

    pub(crate) fn cell_at(self, pixel: UVec2) -> IVec3 {
        let [right, up] = self.picture_axes();
        let mut cell = UVec3::splat(self.layer);
        cell[right] = pixel.x;
        cell[up] = self.size[up] - 1 - pixel.y;
        cell.as_ivec3()
    }

    /// The position, half-way through the layer, at a point of the picture.
    pub(crate) fn position_at(self, point: DVec2) -> DVec3 {
        let [right, up] = self.picture_axes();
        let mut position = DVec3::splat(f64::from(self.layer) + 0.5);
        position[right] = point.x;
        position[up] = f64::from(self.size[up]) - point.y;
        position
    }

    /// The inverse of [`Self::position_at`].
    pub(crate) fn point_of(self, position: DVec3) -> DVec2 {
        let [right, up] = self.picture_axes();
        DVec2::new(position[right], f64::from(self.size[up]) - position[up])
    }

    /// The top left and bottom right corners of a box of cells in the picture, if the slice cuts it.
    pub(crate) fn outline_of(self, cells: Bounds) -> Option<[IVec2; 2]> {
        let [right, up] = self.picture_axes();
        let across = self.axis as usize;
        let height = self.size[up] as i32;
        let corners = [
            IVec2::new(cells.min[right], height - 1 - cells.max[up]),
            IVec2::new(cells.max[right] + 1, height - cells.min[up]),
        ];
        (cells.min[across]..=cells.max[across]).contains(&(self.layer as i32)).then_some(corners)
    }

    fn cells(self) -> Bounds {
        let mut min = IVec3::ZERO;
        let mut size = self.size;
        min[self.axis as usize] = self.layer as i32;
        size[self.axis as usize] = 1;
        Bounds::sized(min, size)
    }

    fn blank(self, colour: [u8; 4]) -> RgbaImage {
        RgbaImage::from_pixel(self.picture_size().x, self.picture_size().y, colour.into())
    }

    /// Colours some of its cells. `colour` is also given each one's place in an array over `cells`.
    /// Not in rayon's pool, where a frame would wait behind whatever is being built.
    fn paint(self, image: &mut RgbaImage, cells: Bounds, colour: impl Fn(usize, IVec3) -> [u8; 4]) {
        let [right, up] = self.picture_axes();
        let top = image.height() - 1;
        let mut index = 0;
        cells.cells().for_each(|cell| {
            image.put_pixel(cell[right] as u32, top - cell[up] as u32, colour(index, cell).into());
            index += 1;
        });
    }
}
