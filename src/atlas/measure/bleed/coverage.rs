//! Which texels of a page are in any frame's rect.

use std::ops::Range;

use glam::UVec2;

use crate::atlas::TexelRect;

/// A bit for each texel, so that a large page's stays in cache.
pub(crate) struct Coverage {
    width: usize,
    bits: Vec<u8>,
}

impl Coverage {
    /// No rect is empty.
    pub(crate) fn new(page: UVec2, rects: &[TexelRect]) -> Self {
        let width = page.x as usize;
        let mut bits = vec![0; width * page.y as usize / 8 + size_of::<u32>()];
        for (rect, y) in rects.iter().flat_map(|rect| rect.rows().map(move |y| (rect, y as usize))) {
            let first = y * width + rect.min.x as usize;
            let last = y * width + rect.max.x as usize - 1;
            let head = u8::MAX << (first % 8);
            let tail = u8::MAX >> (7 - last % 8);
            match &mut bits[first / 8..=last / 8] {
                [start, middle @ .., end] => {
                    *start |= head;
                    *end |= tail;
                    middle.fill(u8::MAX);
                }
                only => only[0] |= head & tail,
            }
        }
        Self { width, bits }
    }

    pub(crate) fn contains(&self, texel: UVec2) -> bool {
        self.bits_from(texel.x as usize, texel.y) & 1 == 1
    }

    /// Writes 1 for each of these texels of a row that is in a rect, and 0 for the others.
    #[inline(always)]
    pub(crate) fn row(&self, y: u32, columns: Range<usize>, out: &mut [f32]) {
        const LANES: usize = 16;
        let spread = |first: usize, out: &mut [f32]| {
            let bits = self.bits_from(columns.start + first, y);
            for (lane, share) in out.iter_mut().enumerate() {
                *share = (bits >> lane & 1) as f32;
            }
        };
        let Some(last) = out.len().checked_sub(LANES) else { return spread(0, out) };
        // The last vector may overlap the one before.
        for first in (0..out.len()).step_by(LANES).map(|first| first.min(last)) {
            spread(first, &mut out[first..][..LANES]);
        }
    }

    /// The bits of this texel and at least the next 24, from the lowest.
    #[inline(always)]
    fn bits_from(&self, x: usize, y: u32) -> u32 {
        let bit = y as usize * self.width + x;
        bytemuck::pod_read_unaligned::<u32>(&self.bits[bit / 8..][..size_of::<u32>()]).to_le() >> (bit % 8)
    }
}
