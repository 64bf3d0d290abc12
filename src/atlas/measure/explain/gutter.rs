//! The room that a frame has, and how much of it its samples read.

use super::neighbours;
use crate::atlas::sampling::window;
use crate::atlas::{Conditions, Sheet, TexelRect};

/// The free texels round a frame.
#[derive(Clone, Copy, Debug)]
pub struct Gutter {
    /// As far as the nearest other frame. `None` with no neighbour.
    pub all_round: Option<u32>,
    /// On the side with the least to spare, as far as the frame there.
    pub has: Option<u32>,
    /// The index of that frame.
    pub neighbour: Option<usize>,
    /// As far as its samples reach on that side. It has less only if they reach another frame.
    pub needs: u32,
}

/// The texels between a frame and one neighbour, and how many of them its samples cross.
#[derive(Clone, Copy)]
struct Gap {
    has: u32,
    needs: u32,
}

impl Gap {
    fn spare(&self) -> i64 {
        i64::from(self.has) - i64::from(self.needs)
    }
}

impl Gutter {
    /// Measures the gutter of the frame with this index, against what it needs up to `max_lod`.
    pub fn around(sheet: &Sheet, conditions: &Conditions, index: usize, max_lod: u32) -> Self {
        let frame = &sheet.frames[index];
        if let Some(island) = &frame.island {
            return island.gutter(sheet, index, max_lod);
        }
        let rect = frame.rect;
        let reach = reach(sheet, conditions, index, max_lod);
        let before = rect.min - reach.min;
        let after = reach.max - rect.max;
        let furthest = before.max(after).max_element();
        let gap_to = |other: TexelRect| {
            let sides = [0, 1].into_iter().flat_map(|axis| {
                let lower = rect.min[axis].checked_sub(other.max[axis]).map(|has| Gap { has, needs: before[axis] });
                let upper = other.min[axis].checked_sub(rect.max[axis]).map(|has| Gap { has, needs: after[axis] });
                lower.into_iter().chain(upper)
            });
            // Enough room along either axis keeps two frames apart. Rects that overlap have none.
            sides.max_by_key(Gap::spare).unwrap_or(Gap { has: 0, needs: furthest })
        };
        let gaps = neighbours(sheet, frame).map(|(index, other)| (index, gap_to(other.rect)));
        let (neighbour, tightest) = gaps.min_by_key(|(_, gap)| gap.spare()).unzip();
        Self {
            all_round: neighbours(sheet, frame).map(|(_, other)| other.rect.gap(rect)).min(),
            has: tightest.map(|gap| gap.has),
            neighbour,
            needs: tightest.map_or(furthest, |gap| gap.needs),
        }
    }
}

/// The base texels on which a frame's samples depend up to a LOD, kernel and anisotropy included.
pub(crate) fn reach(sheet: &Sheet, conditions: &Conditions, index: usize, lod: u32) -> TexelRect {
    let frame = &sheet.frames[index];
    let page = sheet.pages[frame.page].size();
    let mut reaches = window::reaches(conditions, frame.rect, page);
    reaches.nth(lod as usize).unwrap_or(frame.rect)
}
