//! Halo: the dark or bright fringe from colour under transparent texels. The best possible value is 0.
//!
//! It is filtered RGB times filtered alpha, against filtered premultiplied RGB, as each shows. That peaks between texel
//! centres, so it is sampled on a half-texel grid. The page is measured as it is and as it would be once
//! dilated, since only the difference can be cured. It goes a tile at a time, so that no level is held whole.

mod cells;
mod dilation;
mod general;
mod levels;
mod samples;

use std::cell::Cell;

use fearless_simd::{Level, Simd, dispatch};
use glam::UVec2;
use image::RgbaImage;
use rayon::prelude::*;

use self::dilation::Dilation;
use self::general::Route;
use self::levels::{Base, Mip};
use self::samples::{CellBatch, Halo, Span};
use super::{FrameMeasurement, PageJob};
use crate::atlas::sampling::art::cutter::ArtCutter;
use crate::atlas::sampling::footprint::Footprint;
use crate::atlas::sampling::gutters::Claim;
use crate::atlas::{Filter, Sampling, TexelRect};
use crate::support::Result;
use crate::texture::mips::Kernel;
use crate::texture::texels::Texels;

/// Its first mip stays in cache, and the texels shared with the next tiles are few.
const TILE_SIDE: u32 = 256;

/// `image` is level 0 as the engine holds it.
pub(super) fn measure(job: &PageJob<'_>, image: &RgbaImage, frames: &mut [FrameMeasurement]) -> Result<()> {
    let sampling = job.conditions.sampling;
    let last_lod = job.last_tinted_lod;
    let mixes_no_texels = sampling.filter == Filter::Nearest && sampling.taps_at(0) == 1 && last_lod == 0;
    if mixes_no_texels || image.texels().iter().all(|texel| texel[3] == u8::MAX) {
        return Ok(());
    }
    let texture = job.page().colour();
    let made_lods = if texture.stored.is_some() { 0 } else { last_lod };
    let dilation = Dilation::of_page(job, image)?;
    let mut halos = HaloImage { job, image, first_lod: 0, mips: made_lods, dilation }.measure()?;
    if let Some(stored) = &texture.stored {
        // What a file's mips were filtered from is gone, so each counts as an image of its own.
        for lod in (1..=last_lod).map(|lod| lod.min(stored.mips.len() as u32)) {
            let image = texture.level(lod as usize);
            let in_level = HaloImage { job, image, first_lod: lod, mips: 0, dilation: Dilation::Futile }.measure()?;
            for (halos, in_level) in halos.iter_mut().zip(in_level) {
                halos.extend(in_level);
            }
        }
    }
    for (frame, mut halos) in frames.iter_mut().zip(halos) {
        halos.resize(job.last_lod as usize + 1, Halo::ZERO);
        frame.halo = halos.iter().map(|halo| halo.as_it_is).collect();
        frame.dilated_halo = halos.iter().map(|halo| halo.dilated).collect();
    }
    Ok(())
}

/// The measuring of an image that is level `first_lod`, and of this many mips made from it.
struct HaloImage<'a> {
    job: &'a PageJob<'a>,
    image: &'a RgbaImage,
    first_lod: u32,
    mips: u32,
    dilation: Dilation<'a>,
}

/// Kept from tile to tile: buffers this large go back to the kernel when freed, and fault in again.
#[derive(Default)]
struct TileBuffers {
    base: Base,
    /// The odd levels and the even ones.
    mips: [Mip; 2],
}

thread_local! {
    static BUFFERS: Cell<TileBuffers> = Cell::default();
}

impl HaloImage<'_> {
    /// Per rect, and then per level.
    fn measure(&self) -> Result<Vec<Vec<Halo>>> {
        let rects = self.job.rects;
        let routes: Vec<Route> = rects.par_iter().map(|rect| self.route(*rect)).collect();
        let all_but =
            |left_out: Route| -> Vec<usize> { (0..rects.len()).filter(|frame| routes[*frame] != left_out).collect() };
        let mut worst = self.by_tiles(&all_but(Route::Window))?;
        let apart = all_but(Route::Tiles);
        let routed: Vec<(TexelRect, Route)> = apart.iter().map(|frame| (rects[*frame], routes[*frame])).collect();
        for (frame, halos) in apart.into_iter().zip(self.by_windows(&routed)?) {
            for (worst, halo) in worst[frame].iter_mut().zip(halos) {
                *worst = worst.max(halo);
            }
        }
        Ok(worst)
    }

    /// Per rect, and then per level. Only the rects with these indices are measured.
    fn by_tiles(&self, wanted: &[usize]) -> Result<Vec<Vec<Halo>>> {
        let rects = self.job.rects;
        let mut worst = vec![vec![Halo::ZERO; self.mips as usize + 1]; rects.len()];
        if wanted.is_empty() {
            return Ok(worst);
        }
        let step = 1 << self.mips;
        let side = UVec2::splat(TILE_SIDE.max(4 * (step + self.kernel().spread(self.mips)).next_power_of_two()));
        let grid = self.image.bounds().in_steps(side);
        let tiles: Vec<_> = grid.texels().map(|tile| TexelRect::sized(tile * side, side)).collect();
        self.job.progress.begin("Measuring halo", tiles.len())?;

        let mut claims: Vec<Claim> = Vec::new();
        let mut claimed = 0;
        // A few rows of tiles at a time, so that only the frames near them are held dilated.
        for tiles in tiles.chunks((4 * rayon::current_num_threads()).next_multiple_of(grid.max.x as usize)) {
            let band = self.window(tiles[0].union(tiles[tiles.len() - 1]));
            if let Some(cutter) = self.dilation.cutter() {
                claims.retain(|claim| self.reach(claim.art.rect).overlaps(band));
                let reached = rects.partition_point(|rect| self.reach(*rect).min.y < band.max.y);
                claims.par_extend(
                    rects[claimed..reached].par_iter().map(|rect| self.claim(cutter, *rect, Sampling::default())),
                );
                claimed = reached;
            }
            let near: Vec<usize> =
                wanted.iter().copied().filter(|frame| self.reach(rects[*frame]).overlaps(band)).collect();
            let measure_tile = |tile: &TexelRect| {
                let frames: Vec<_> = near.iter().copied().filter(|at| self.reach(rects[*at]).overlaps(*tile)).collect();
                let mut buffers = BUFFERS.take();
                let halos = if self.is_srgb() {
                    dispatch!(Level::new(), simd => self.measure_tile::<_, true>(simd, *tile, &frames, &claims, &mut buffers))
                } else {
                    dispatch!(Level::new(), simd => self.measure_tile::<_, false>(simd, *tile, &frames, &claims, &mut buffers))
                };
                BUFFERS.set(buffers);
                self.job.progress.advance(1)?;
                Ok((frames, halos))
            };
            let measured: Vec<_> = tiles.par_iter().with_max_len(1).map(measure_tile).collect::<Result<_>>()?;
            for (frames, levels) in measured {
                for (mip, halos) in levels.into_iter().enumerate() {
                    for (&frame, halo) in frames.iter().zip(halos) {
                        worst[frame][mip] = worst[frame][mip].max(halo);
                    }
                }
            }
        }
        Ok(worst)
    }

    fn is_srgb(&self) -> bool {
        self.job.conditions.sampling.srgb
    }

    fn kernel(&self) -> Kernel {
        self.job.conditions.sampling.kernel
    }

    /// All of the image that a frame may read. A page that the step doesn't divide slides its samples by
    /// up to a texel of the last level.
    #[inline(always)]
    fn reach(&self, rect: TexelRect) -> TexelRect {
        TexelRect { min: rect.min >> self.first_lod, max: (rect.max >> self.first_lod) + 1 }.grown(3 << self.mips)
    }

    /// A tile has the samples whose first tap is made from its texels. They depend on these.
    fn window(&self, tile: TexelRect) -> TexelRect {
        let step = UVec2::splat(1 << self.mips);
        let read = TexelRect { max: tile.max + step, ..tile }.grown(self.kernel().spread(self.mips));
        read.in_steps(step).scaled(step).within(self.image.bounds())
    }

    fn claim(&self, cutter: &ArtCutter<'_>, rect: TexelRect, sampling: Sampling) -> Claim {
        Claim::new(cutter.cut(rect, false), self.image.size(), self.mips, sampling)
    }

    /// Per level, and then per frame.
    #[inline(always)]
    fn measure_tile<S: Simd, const IS_SRGB: bool>(
        &self,
        simd: S,
        tile: TexelRect,
        frames: &[usize],
        claims: &[Claim],
        buffers: &mut TileBuffers,
    ) -> Vec<Vec<Halo>> {
        if frames.is_empty() {
            return Vec::new();
        }
        let window = self.window(tile);
        let weights = self.kernel().weights();
        let page = self.job.page().size();
        let conditions = self.job.conditions.clamping();
        let spans = |mip: u32| -> Vec<_> {
            let footprint = |at: &usize| Footprint::under(&conditions, self.job.rects[*at], page, self.first_lod + mip);
            let own = TexelRect { min: tile.min >> mip, max: tile.max >> mip };
            frames.iter().map(|at| Span::across_and_down(&footprint(at), own, window.min >> mip)).collect()
        };
        let TileBuffers { base, mips: [odd, even] } = buffers;
        base.load(self, window, claims);
        let mut halos = vec![Vec::with_capacity(frames.len()); self.mips as usize + 1];
        let mut batch = CellBatch::empty();
        for spans in &spans(0) {
            halos[0].push(samples::worst_in_base::<S, IS_SRGB>(simd, base, spans, &mut batch));
        }
        let mut fine = even;
        let mut coarse = odd;
        for mip in 1..=self.mips {
            if mip == 1 {
                coarse.halve(simd, base, &weights)
            } else {
                coarse.halve(simd, fine, &weights)
            }
            for spans in &spans(mip) {
                halos[mip as usize].push(samples::worst_in_mip::<S, IS_SRGB>(simd, coarse, spans));
            }
            std::mem::swap(&mut fine, &mut coarse);
        }
        halos
    }
}
