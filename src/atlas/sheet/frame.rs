//! Where sprites are on their page: one by one, or as the cells of a grid.

use std::borrow::Cow;
use std::sync::Arc;

use glam::{BVec2, IVec2, UVec2, Vec2Swizzles};

use super::{Fields, NinePatch, Polygon};
use crate::atlas::{Island, TexelRect};
use crate::support::Result;
use crate::support::error::invalid;

/// What a pack says of each frame's cell.
pub(crate) const CELL_FIELDS: [&str; 2] = ["padding", "outer"];

/// One sprite: where it is on its page, and how it is stored there.
#[derive(Clone, Debug)]
pub struct Frame {
    /// As the metadata has it. See also [`Self::label`].
    pub name: String,
    /// An index into its sheet's pages.
    pub page: usize,
    /// As stored in the page.
    pub rect: TexelRect,
    /// The clockwise angle in degrees by which the art was turned when stored.
    pub rotation: u16,
    /// The axes along which the art was mirrored, before it was turned.
    pub flip: BVec2,
    /// The upright size before trimming.
    pub source_size: UVec2,
    /// Where the upright trimmed art sits in `source_size`, from the top left.
    pub offset: IVec2,
    /// Whether the metadata gives fractions of a texel. A pack keeps them, by only moving such a frame.
    pub has_fractions: bool,
    /// Whether it is blended so that colour under alpha 0 shows, as in Spine's multiply and screen. It gets none.
    pub shows_hidden_colour: bool,
    /// The mesh that it is drawn with, if that isn't a quad.
    pub polygon: Option<Polygon>,
    /// For a frame of a model, the texels that it covers. Its rect is the least that holds them.
    pub island: Option<Arc<Island>>,
    /// Its borders, if only its middle stretches.
    pub nine_patch: Option<NinePatch>,
    /// What else the metadata says of it.
    pub fields: Fields,
}

impl Frame {
    /// An upright, untrimmed frame.
    pub fn new(name: String, page: usize, rect: TexelRect) -> Self {
        Self {
            name,
            page,
            rect,
            rotation: 0,
            flip: BVec2::FALSE,
            source_size: rect.size(),
            offset: IVec2::ZERO,
            has_fractions: false,
            shows_hidden_colour: false,
            polygon: None,
            island: None,
            nine_patch: None,
            fields: Fields::new(),
        }
    }

    /// Whether a texel is in its rect, and in its island if it is one.
    pub fn contains(&self, texel: UVec2) -> bool {
        self.rect.contains(texel) && self.island.as_ref().is_none_or(|island| island.texels().contains(texel))
    }

    /// The size of its rect once the art is turned upright.
    pub fn upright_size(&self) -> UVec2 {
        turned_size(self.rect.size(), self.rotation)
    }

    /// Whether margins were cut off before it was stored.
    pub fn is_trimmed(&self) -> bool {
        self.source_size != self.upright_size() || self.offset != IVec2::ZERO
    }

    /// Whether its metadata counts on its rect being just as it lies, so that a pack may only move it.
    pub fn is_rigid(&self) -> bool {
        self.has_fractions || self.nine_patch.is_some() || self.polygon.is_some()
    }

    /// Whether a pack wrote its `padding` and `outer`.
    pub fn has_cell_fields(&self) -> bool {
        CELL_FIELDS.iter().all(|key| self.fields.contains_key(*key))
    }

    /// The name, with the index by which libGDX tells the frames of an animation apart.
    pub fn label(&self) -> Cow<'_, str> {
        let index = self.fields.get("index").and_then(|index| index.as_str()).filter(|index| *index != "-1");
        index.map_or(Cow::Borrowed(&self.name), |index| format!("{}_{index}", self.name).into())
    }
}

/// A size after a turn of this many degrees, a multiple of 90.
pub(crate) fn turned_size(size: UVec2, rotation: u16) -> UVec2 {
    if rotation % 180 == 90 { size.yx() } else { size }
}

/// Cells of one size, in columns and rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    /// In texels. Neither side is 0.
    pub cell: UVec2,
    /// The texels before the first column and above the first row.
    pub margin: UVec2,
    /// The texels between one column or row and the next.
    pub spacing: UVec2,
}

impl Grid {
    /// One with the same gaps along both axes. Fails if the cell is empty.
    pub fn even(cell: UVec2, margin: u32, spacing: u32) -> Result<Self> {
        if cell.min_element() == 0 {
            return Err(invalid!("a cell can't be {}", super::sides(cell)));
        }
        Ok(Self { cell, margin: UVec2::splat(margin), spacing: UVec2::splat(spacing) })
    }

    /// From one cell's corner to the next one's.
    pub fn pitch(self) -> UVec2 {
        self.cell + self.spacing
    }

    /// The whole columns and rows on a page of this size. The last needs no spacing after it.
    pub fn count_in(self, page: UVec2) -> UVec2 {
        (page + self.spacing).saturating_sub(self.margin) / self.pitch()
    }

    /// The cell in this column and row.
    pub fn cell_at(self, position: UVec2) -> TexelRect {
        self.span(TexelRect::sized(position, UVec2::ONE))
    }

    /// The texels of a block of cells, with the spacing between them.
    pub fn span(self, block: TexelRect) -> TexelRect {
        let corner = |position: UVec2| position.saturating_mul(self.pitch()).saturating_add(self.margin);
        TexelRect { min: corner(block.min), max: corner(block.max - 1).saturating_add(self.cell) }
    }

    /// The column and row that a cell is in.
    pub fn position_of(self, cell: TexelRect) -> UVec2 {
        cell.min.saturating_sub(self.margin) / self.pitch()
    }

    /// The strips at the right and the bottom of a page where cells are cut short. What a margin covers is none.
    pub fn partial_cells(self, page: UVec2) -> [TexelRect; 2] {
        let next = self.cell_at(self.count_in(page)).min;
        let is_cut = page.saturating_sub(next - self.spacing).cmpgt(self.margin.max(self.spacing));
        let start = UVec2::select(is_cut, next, page);
        [TexelRect { min: start.with_y(0), max: page }, TexelRect { min: start.with_x(0), max: page }]
    }
}
