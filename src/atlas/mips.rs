//! Mips as a GPU driver makes them: 2x2 means of the stored bytes, an odd last row or column dropped.

use glam::UVec2;
use image::RgbaImage;
use rayon::prelude::*;

/// The level at which one texel is left.
pub fn last_level(page: UVec2) -> u32 {
    page.max_element().ilog2()
}

/// Levels 1 to `last`.
pub fn chain(base: &RgbaImage, last: u32) -> Vec<RgbaImage> {
    let mut levels: Vec<RgbaImage> = Vec::new();
    for _ in 0..last.min(last_level(base.dimensions().into())) {
        levels.push(halved(levels.last().unwrap_or(base)));
    }
    levels
}

fn halved(fine: &RgbaImage) -> RgbaImage {
    let mut coarse = RgbaImage::new((fine.width() / 2).max(1), (fine.height() / 2).max(1));
    let (width, last_row) = (fine.width() as usize, fine.height() as usize - 1);
    let row_bytes = coarse.width() as usize * 4;
    let fine_row = |y: usize| &fine.as_raw().as_chunks::<4>().0[y.min(last_row) * width..][..width];
    coarse.par_chunks_mut(row_bytes).enumerate().for_each(|(y, row)| {
        let (above, below) = (fine_row(2 * y), fine_row(2 * y + 1));
        for (x, texel) in row.as_chunks_mut::<4>().0.iter_mut().enumerate() {
            let right = (2 * x + 1).min(width - 1);
            let taps = [above[2 * x], above[right], below[2 * x], below[right]];
            *texel = std::array::from_fn(|channel| {
                ((taps.iter().map(|tap| u16::from(tap[channel])).sum::<u16>() + 2) / 4) as u8
            });
        }
    });
    coarse
}
