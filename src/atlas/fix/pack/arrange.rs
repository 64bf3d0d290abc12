//! Where each piece goes: on a layer of its own, in its old row and column, or wherever there is room.

use glam::UVec2;

use super::job::Job;
use super::pieces::Piece;
use super::place::{self, Cell, PageRule, Spot};
use crate::atlas::sheet::{Format, sides};
use crate::atlas::{TexelRect, limits};
use crate::support::error::invalid;
use crate::support::limits::IMAGE_SIDE;
use crate::support::{Progress, Result, text};
use crate::texture::texels::Texels;

/// Engines cap textures at this on import unless told otherwise.
const USUAL_PAGE_SIDE: u32 = 2048;

impl Job<'_> {
    /// The size of each page, and the spot of each piece.
    pub(super) fn arrange(&self, pieces: &[Piece], progress: &Progress) -> Result<(Vec<UVec2>, Vec<Spot>)> {
        let settings = self.settings;
        let widest = IMAGE_SIDE.most as u32;
        let is_repack = self.source.format != Format::Loose;
        let usual = if settings.tight || is_repack { widest } else { USUAL_PAGE_SIDE };
        let rule = PageRule {
            cells: self.rule,
            // No power of two is a whole number of 5x5 or 6x6 blocks, and WebGPU takes only that.
            is_power_of_two: !settings.tight && settings.compress.block_side().is_power_of_two(),
            longest_side: settings.max_size.unwrap_or(usual),
        };
        let room = PageRule { longest_side: settings.max_size.unwrap_or(widest), ..rule }.usable_side();
        let mut cells = Vec::new();
        for piece in pieces {
            let art = piece.art.colour().size();
            let size = if settings.array { art } else { self.rule.cell(art) };
            if size.max_element() > room {
                let name = self.source.frames[piece.frame].label();
                return Err(invalid!(
                    "frame {name:?} is larger than a page: it is {} and needs {}, but a page holds {room}x{room}",
                    sides(art),
                    sides(size)
                ));
            }
            cells.push(Cell { size, may_turn: piece.may_turn });
        }
        let largest = cells.iter().fold(UVec2::ONE, |most, cell| most.max(cell.size));
        let (sizes, spots) = if settings.array {
            self.as_layers(cells.len(), largest)?
        } else if cells.is_empty() {
            (vec![UVec2::splat(rule.side_for(1))], Vec::new())
        } else if self.is_grid {
            self.as_grid(largest)
        } else {
            place::place(&cells, rule, progress)?
        };
        let fits_one_page = settings.array || (sizes.len() == 1 && sizes[0].max_element() <= room);
        let unmet = format!("{} don't fit one page of {room}x{room}", text::counted(pieces.len(), "frame"));
        if fits_one_page {
            Ok((sizes, spots))
        } else if self.has_only_one_page() {
            Err(invalid!("{unmet}, and this kind of atlas has only one; lower the max LOD"))
        } else if is_repack && settings.max_size.is_none() {
            Err(invalid!("{unmet}; lower the max LOD, or ask for several pages with --max-size"))
        } else {
            Ok((sizes, spots))
        }
    }

    /// Grids and Aseprite's tags name their frames by position, and Unity and Cocos can't link pages.
    fn has_only_one_page(&self) -> bool {
        self.is_grid
            || matches!(self.format, Format::Unity | Format::Plist)
            || self.source.pages[0].fields.contains_key("frameTags")
    }

    fn as_layers(&self, count: usize, largest: UVec2) -> Result<(Vec<UVec2>, Vec<Spot>)> {
        limits::ARRAY_LAYERS.check(count as u64)?;
        let block = self.settings.compress.block_side();
        let size = largest.map(|side| match self.settings.tight || !block.is_power_of_two() {
            true => side.next_multiple_of(block),
            false => side.max(block).max(4).next_power_of_two(),
        });
        Ok((vec![size; count], (0..count).map(|page| Spot { page, ..Spot::default() }).collect()))
    }

    fn as_grid(&self, cell: UVec2) -> (Vec<UVec2>, Vec<Spot>) {
        let frames = &self.source.frames;
        let columns = frames.iter().take_while(|frame| frame.rect.min.y == frames[0].rect.min.y).count() as u32;
        let grid = TexelRect::sized(UVec2::ZERO, UVec2::new(columns, frames.len() as u32 / columns));
        let size = (grid.max * cell).map(|side| side.next_multiple_of(self.rule.page_step));
        (vec![size], grid.texels().map(|position| Spot { corner: position * cell, ..Spot::default() }).collect())
    }
}
