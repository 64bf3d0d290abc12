//! Which texels of a page are in any frame's rect.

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

    /// The bits of this texel and at least the next 24, from the lowest.
    #[inline(always)]
    pub(crate) fn bits_from(&self, x: usize, y: u32) -> u32 {
        let bit = y as usize * self.width + x;
        bytemuck::pod_read_unaligned::<u32>(&self.bits[bit / 8..][..size_of::<u32>()]).to_le() >> (bit % 8)
    }
}
