//! Slices of the page table and of the tile atlas, a pixel to an entry or texel.
//!
//! They are coloured on the CPU from the bytes that the GPU samples, a tile at a time: a slice is small,
//! and hovering needs the same lookups anyway.

use clap::ValueEnum;
use glam::{DVec2, DVec3, IVec2, IVec3, UVec2, UVec3};
use image::RgbaImage;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::render::colour_map;
use crate::volume::check::{Seam, SeamCause};
use crate::volume::grid::bounds::Bounds;
use crate::volume::svt::{PageEntry, PageTable, Slot, Svt, SvtPage, TileUse, TrueMips};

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
        let [right, up] = self.picture_axes();
        let mut cell = UVec3::splat(self.layer);
        cell[right] = pixel.x;
        cell[up] = self.size[up] - 1 - pixel.y;
        cell.as_ivec3()
    }

    /// The position, half-way through the layer, at a point of the picture.
    pub fn position_at(self, point: DVec2) -> DVec3 {
        let [right, up] = self.picture_axes();
        let mut position = DVec3::splat(f64::from(self.layer) + 0.5);
        position[right] = point.x;
        position[up] = f64::from(self.size[up]) - point.y;
        position
    }

    /// The inverse of [`Self::position_at`].
    pub fn point_of(self, position: DVec3) -> DVec2 {
        let [right, up] = self.picture_axes();
        DVec2::new(position[right], f64::from(self.size[up]) - position[up])
    }

    /// The top left and bottom right corners of a box of cells in the picture, if the slice cuts it.
    pub fn outline_of(self, cells: Bounds) -> Option<[IVec2; 2]> {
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
        (min[self.axis as usize], size[self.axis as usize]) = (self.layer as i32, 1);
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
    pub fn classify(svt: &Svt, page: SvtPage, entry: PageEntry) -> Self {
        if entry == PageEntry::EMPTY {
            return Self::Empty;
        }
        match svt.tile_in(entry.slot()) {
            None => Self::Broken,
            _ if entry.mip() > page.mip => Self::Fallback,
            Some(TileUse::Data(_)) => Self::Resident,
            Some(TileUse::Fringe(_)) => Self::Fringe,
            Some(TileUse::Constant(_) | TileUse::Background | TileUse::Free) => Self::Constant,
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
    let mut image = slice.blank(PageState::Empty.colour());
    slice.paint(&mut image, slice.cells(), |_, index| {
        let page = SvtPage { mip, index };
        PageState::classify(svt, page, table.entry(page)).colour()
    });
    image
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
        let is_shown = |seam: &&Seam| seam.cause != SeamCause::Streaming && self.colouring == AtlasColouring::Error;
        // Worst first, so collected backwards the worst of each slot stays.
        let seam_errors: FxHashMap<UVec3, f32> =
            self.seams.iter().rev().filter(is_shown).map(|seam| (seam.slot.0, seam.error)).collect();
        let mut image = slice.blank(FREE_SLOT_COLOUR);
        for slot in slice.cells().coarser(self.svt.slot_side()).cells().map(|slot| Slot(slot.as_uvec3())) {
            if self.tile_in(slot) != TileUse::Free {
                self.paint_slot(&mut image, slice, slot, seam_errors.get(&slot.0).copied());
            }
        }
        image
    }

    fn paint_slot(&self, image: &mut RgbaImage, slice: Slice, slot: Slot, seam_error: Option<f32>) {
        let svt = self.svt;
        let coding = self.svt.channel(self.channel);
        let texels = svt.texels_of(slot).intersection(slice.cells());
        let inside = svt.texels_of(slot).grown(-(svt.border as i32));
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
                let of_tile = heat(seam_error);
                slice.paint(image, texels, |index, _| match (values[index] - truth[index]).abs() * per_unit {
                    0.0 => mix(ghost(index), of_tile, 0.3),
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
