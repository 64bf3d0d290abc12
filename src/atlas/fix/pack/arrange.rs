//! Where each piece goes: on a layer of its own, in its old row and column, or wherever there is room.

use glam::UVec2;

use super::job::PackJob;
use super::pieces::Piece;
use super::place::{self, CellArrangement, CellRequest, PageRule, Spot};
use crate::atlas::limits;
use crate::atlas::sheet::{Format, sides};
use crate::support::error::invalid;
use crate::support::limits::IMAGE_SIDE;
use crate::support::{Progress, Result, text};
use crate::texture::texels::Texels;

/// Engines cap textures at this on import unless told otherwise.
const USUAL_PAGE_SIDE: u32 = 2048;

impl PackJob<'_> {
    pub(super) fn arrange(&self, pieces: &[Piece], progress: &Progress) -> Result<CellArrangement> {
        let plan = self.plan;
        let widest = IMAGE_SIDE.most as u32;
        let is_repack = self.source.format != Format::Loose;
        let usual = if plan.rules.tight || is_repack { widest } else { USUAL_PAGE_SIDE };
        let rule = PageRule {
            cells: self.rule,
            // No power of two is a whole number of 5x5 or 6x6 blocks, and WebGPU takes only that.
            is_power_of_two: !plan.rules.tight && plan.compress.block_side().is_power_of_two(),
            longest_side: plan.rules.max_size.unwrap_or(usual),
        };
        let room = PageRule { longest_side: plan.rules.max_size.unwrap_or(widest), ..rule }.usable_side();
        let mut cells = Vec::new();
        for piece in pieces {
            let art = piece.art.colour().size();
            let size = if plan.rules.array { art } else { self.rule.cell(art) };
            if size.max_element() > room {
                let name = self.source.frames[piece.frame].label();
                return Err(invalid!(
                    "frame {name:?} is larger than a page: it is {} and needs {}, but a page holds {room}x{room}",
                    sides(art),
                    sides(size)
                ));
            }
            cells.push(CellRequest { size, may_turn: piece.may_turn });
        }
        let largest = cells.iter().fold(UVec2::ONE, |most, cell| most.max(cell.size));
        let arrangement = if plan.rules.array {
            self.as_layers(cells.len(), largest)?
        } else if cells.is_empty() {
            CellArrangement { page_sizes: vec![UVec2::splat(rule.side_for(1))], spots: Vec::new() }
        } else if self.is_grid {
            self.as_grid(largest)
        } else {
            place::place(&cells, rule, progress)?
        };
        let sizes = &arrangement.page_sizes;
        let fits_one_page = plan.rules.array || (sizes.len() == 1 && sizes[0].max_element() <= room);
        let unmet = format!("{} don't fit one page of {room}x{room}", text::counted(pieces.len(), "frame"));
        if fits_one_page {
            Ok(arrangement)
        } else if self.has_only_one_page() {
            Err(invalid!("{unmet}, and this kind of atlas has only one; lower the max LOD"))
        } else if is_repack && plan.rules.max_size.is_none() {
            Err(invalid!("{unmet}; lower the max LOD, or ask for several pages with --max-size"))
        } else {
            Ok(arrangement)
        }
    }

    /// Grids and Aseprite's tags name their frames by position, and Unity and Cocos can't link pages.
    fn has_only_one_page(&self) -> bool {
        self.is_grid
            || self.keeps_own_format()
            || matches!(self.format, Format::Unity | Format::Plist)
            || self.source.pages[0].fields.contains_key("frameTags")
    }

    fn as_layers(&self, count: usize, largest: UVec2) -> Result<CellArrangement> {
        limits::ARRAY_LAYERS.check(count as u64)?;
        let block = self.plan.compress.block_side();
        let size = if self.plan.rules.tight || !block.is_power_of_two() {
            largest.map(|side| side.next_multiple_of(block))
        } else {
            largest.map(|side| side.max(block).max(4).next_power_of_two())
        };
        let spots = (0..count).map(|page| Spot { page, ..Spot::default() }).collect();
        Ok(CellArrangement { page_sizes: vec![size; count], spots })
    }

    fn as_grid(&self, cell: UVec2) -> CellArrangement {
        let page = &self.source.pages[0];
        let count = page.grid.map_or(UVec2::ONE, |grid| grid.count_in(page.size()));
        let size = (count * cell).map(|side| side.next_multiple_of(self.rule.page_step));
        let positions = self.source.frames.iter().filter_map(|frame| Some(page.grid?.position_of(frame.rect)));
        let spots = positions.map(|position| Spot { corner: position * cell, ..Spot::default() }).collect();
        CellArrangement { page_sizes: vec![size], spots }
    }
}
