//! The software depth buffer: linear view depth in blocks, infinite where nothing occludes.

use std::ops::Range;

use glam::{DVec2, UVec2};

/// Spans are handled this many pixels at a time, with those past the end masked off. Most spans are
/// shorter, so they take no loop at all.
const LANES: usize = 8;

#[derive(Clone, Debug)]
pub(crate) struct DepthBuffer {
    size: UVec2,
    /// Row by row from the top, and then [`LANES`] spare.
    depths: Vec<f32>,
}

impl DepthBuffer {
    pub(crate) fn new(size: UVec2) -> Self {
        Self { size, depths: vec![f32::INFINITY; size.as_usizevec2().element_product() + LANES] }
    }

    pub(crate) fn from_fn(size: UVec2, depth: impl Fn(UVec2) -> f32) -> Self {
        let mut buffer = Self::new(size);
        for (pixel, index) in buffer.depths.iter_mut().zip(0..size.element_product()) {
            *pixel = depth(UVec2::new(index % size.x, index / size.x));
        }
        buffer
    }

    /// Where a pixel's centre is on the screen: from -1 to 1, y up.
    pub(crate) fn screen_point(size: UVec2, pixel: UVec2) -> DVec2 {
        ((pixel.as_dvec2() + 0.5) / size.as_dvec2() * 2.0 - 1.0) * DVec2::new(1.0, -1.0)
    }

    pub(crate) fn size(&self) -> UVec2 {
        self.size
    }

    /// Row by row from the top.
    #[cfg(test)]
    pub(crate) fn depths(&self) -> &[f32] {
        &self.depths[..self.depths.len() - LANES]
    }

    pub(crate) fn depth(&self, pixel: UVec2) -> f32 {
        self.depths[(pixel.y * self.size.x + pixel.x) as usize]
    }

    /// Lowers a span of a row to `depth`.
    #[inline(always)]
    pub(super) fn fill(&mut self, row: usize, span: Range<usize>, depth: f32) {
        let mut x = span.start;
        while let Some(pixels) = self.depths[row * self.size.x as usize + x..].first_chunk_mut::<LANES>() {
            let left = (span.end - x) as i32;
            *pixels = std::array::from_fn(|lane| {
                let wanted = if (lane as i32) < left { depth } else { f32::INFINITY };
                if wanted < pixels[lane] { wanted } else { pixels[lane] }
            });
            x += LANES;
            if x >= span.end {
                return;
            }
        }
    }

    /// Whether something at `depth` would show at any pixel of a span.
    #[inline(always)]
    pub(super) fn any_beyond(&self, row: usize, span: Range<usize>, depth: f32) -> bool {
        self.depths[row * self.size.x as usize..][span].iter().fold(false, |any, pixel| any | (*pixel >= depth))
    }
}
