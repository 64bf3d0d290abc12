//! Halo: the dark or bright fringe from colour under transparent texels. The best possible value is 0.
//!
//! It is filtered RGB times filtered alpha, against filtered premultiplied RGB. That peaks between texel
//! centres, so it is sampled on a half-texel grid. The page is measured as it is and as it would be once
//! dilated, since only the difference can be cured. It goes a tile at a time, so that no level is held whole.

use std::cell::Cell;

use fearless_simd::{Level, dispatch};
use glam::{UVec2, Vec2, Vec4};
use image::RgbaImage;
use rayon::prelude::*;

use super::{FrameMeasurement, PageJob};
use crate::atlas::extend::{self, Extended, Gutters};
use crate::atlas::footprint::Footprint;
use crate::atlas::mips::{self, Kernel, Recipe};
use crate::atlas::texels::{Texel, Texels};
use crate::atlas::{Map, TexelRect};
use crate::support::Result;

/// Its first mip stays in cache, and the texels shared with the next tiles are few.
const TILE_SIDE: u32 = 512;
/// What is left under this is rounding.
const LEAST_HALO: f32 = 1e-5;

/// Straight, premultiplied, and straight once dilated. Straight values run to 255, and the others to 255².
type Values = [Vec4; 3];
/// The halo in x, and in y what dilation leaves of it.
type Halo = Vec2;

pub fn measure(job: &PageJob<'_>, frames: &mut [FrameMeasurement]) -> Result<()> {
    let texture = job.sheet.pages[job.page].colour();
    let (image, last_lod) = (&*job.as_filtered(&texture.image, Map::Colour), job.last_lod);
    if image.texels().iter().all(|texel| texel[3] == u8::MAX) {
        return Ok(());
    }
    let arts = job.each_rect("Dilating", |rect| Extended::cut_from(image, rect, Map::Colour, false))?;
    let made_lods = if texture.stored.is_some() { 0 } else { last_lod };
    let mut halos = of_image(job, image, Some(&Gutters::new(&arts, image.size(), made_lods)), 0, made_lods)?;
    if let Some(stored) = &texture.stored {
        // What a file's mips were filtered from is gone, so each counts as an image of its own.
        for lod in (1..=last_lod).map(|lod| lod.min(stored.mips.len() as u32)) {
            let level = lod.checked_sub(1).map(|mip| job.as_filtered(&stored.mips[mip as usize], Map::Colour));
            let own = of_image(job, level.as_deref().unwrap_or(image), None, lod, 0)?;
            halos.iter_mut().zip(own).for_each(|(halos, own)| halos.extend(own));
        }
    }
    for (frame, halos) in frames.iter_mut().zip(halos) {
        (frame.halo, frame.dilated_halo) = halos.iter().map(|halo| (halo.x, halo.y)).unzip();
    }
    Ok(())
}

/// Per rect, the halo in an image that is level `first_lod`, and in this many mips made from it.
fn of_image(
    job: &PageJob<'_>,
    image: &RgbaImage,
    gutters: Option<&Gutters<'_>>,
    first_lod: u32,
    mips: u32,
) -> Result<Vec<Vec<Halo>>> {
    let (page, conditions) = (job.sheet.pages[job.page].size(), job.conditions.clamping());
    let (recipe, step) = (conditions.sampling.recipe(Map::Colour), UVec2::splat(1 << mips));
    let footprints = |rect: &TexelRect| -> Vec<Footprint> {
        (first_lod..=first_lod + mips).map(|lod| Footprint::under(&conditions, *rect, page, lod)).collect()
    };
    let footprints: Vec<_> = job.rects.par_iter().map(footprints).collect();
    // A page that the step doesn't divide slides its samples by up to a texel of the last level.
    let reach = |rect: &TexelRect| rect.in_steps(UVec2::splat(1 << first_lod)).grown(3 * step.x);
    let reaches: Vec<_> = job.rects.iter().map(reach).collect();

    let side = UVec2::splat(TILE_SIDE.max(4 * (step.x + recipe.kernel.spread(mips)).next_power_of_two()));
    let tiles: Vec<_> =
        image.bounds().in_steps(side).texels().map(|tile| TexelRect::sized(tile * side, side)).collect();
    job.progress.begin("Measuring halo", tiles.len())?;
    let measure_tile = |own: &TexelRect| {
        let frames: Vec<usize> = (0..reaches.len()).filter(|frame| reaches[*frame].overlaps(*own)).collect();
        let read = TexelRect { max: own.max + step, ..*own }.grown(recipe.kernel.spread(mips));
        let tile = Tile { own: *own, window: read.in_steps(step).scaled(step).within(image.bounds()), recipe };
        let near = frames.iter().map(|frame| &footprints[*frame][..]).collect::<Vec<_>>();
        let halos = if frames.is_empty() {
            Vec::new()
        } else {
            // Taken, not borrowed: a thread that waits inside one tile may start another.
            let mut scratch = SCRATCH.take();
            let halos = dispatch!(Level::new(), _simd => tile.measure(image, gutters, &near, &mut scratch));
            SCRATCH.set(scratch);
            halos
        };
        job.progress.advance(1).map(|()| (frames, halos))
    };
    let mut worst = vec![vec![Halo::ZERO; mips as usize + 1]; job.rects.len()];
    for (frames, levels) in tiles.par_iter().map(measure_tile).collect::<Result<Vec<_>>>()? {
        for (lod, halos) in levels.into_iter().enumerate() {
            frames.iter().zip(halos).for_each(|(frame, halo)| worst[*frame][lod] = worst[*frame][lod].max(halo));
        }
    }
    Ok(worst)
}

/// Kept from tile to tile: buffers this large go back to the kernel when freed, and fault in again.
#[derive(Default)]
struct Scratch {
    dilated: Vec<Texel>,
    base: Vec<[Texel; 2]>,
    /// The odd levels and the even ones.
    mips: [Vec<Values>; 2],
}

thread_local! {
    static SCRATCH: Cell<Scratch> = Cell::default();
}

struct Tile {
    /// It has the samples whose first tap is made from these texels.
    own: TexelRect,
    /// The texels that those samples depend on.
    window: TexelRect,
    recipe: Recipe,
}

impl Tile {
    /// Per level, and then per frame. Each frame has a footprint for every level.
    #[inline(always)]
    fn measure(
        &self,
        image: &RgbaImage,
        gutters: Option<&Gutters<'_>>,
        frames: &[&[Footprint]],
        scratch: &mut Scratch,
    ) -> Vec<Vec<Halo>> {
        let Scratch { dilated, base, mips: [odd, even] } = scratch;
        let (TexelRect { min, max }, mut size) = (self.window, self.window.size());
        let rows = (min.y..max.y).map(|y| &image.row(y)[min.x as usize..max.x as usize]);
        dilated.clear();
        rows.clone().for_each(|row| dilated.extend_from_slice(row));
        if let Some(gutters) = gutters {
            gutters.paint(self.window, dilated, extend::under_transparent);
        }
        base.clear();
        for (plain, dilated) in rows.zip(dilated.chunks_exact(size.x as usize)) {
            base.extend(plain.iter().zip(dilated).map(|(a, b)| [*a, *b]));
        }
        let mut halos = vec![self.of_level(base, size, frames, 0)];
        let (mut fine, mut coarse) = (even, odd);
        for lod in 1..frames[0].len() {
            if lod == 1 {
                self.halve(base, size, coarse)
            } else {
                self.halve(fine, size, coarse)
            }
            size = mips::halved_size(size);
            halos.push(self.of_level(coarse, size, frames, lod));
            (fine, coarse) = (coarse, fine);
        }
        halos
    }

    #[inline(always)]
    fn halve<T: Sampled>(&self, fine: &[T], size: UVec2, coarse: &mut Vec<Values>) {
        let (width, count) = (size.x as usize, mips::halved_size(size).as_usizevec2().element_product());
        coarse.clear();
        coarse.reserve(count);
        if self.recipe.kernel != Kernel::Box || size.min_element() == 1 {
            coarse.resize(count, [Vec4::ZERO; 3]);
            return self.recipe.reduce(fine, size, coarse, T::values, |values| values);
        }
        for rows in fine.chunks_exact(2 * width) {
            for ([a, b], [c, d]) in rows[..width].as_chunks().0.iter().zip(rows[width..].as_chunks().0) {
                let [a, b, c, d] = [a.values(), b.values(), c.values(), d.values()];
                let mean = |at: usize| (a[at] + b[at] + c[at] + d[at]) * 0.25;
                coarse.push([mean(0), mean(1), mean(2)]);
            }
        }
    }

    #[inline(always)]
    fn of_level<T: Sampled>(&self, level: &[T], size: UVec2, frames: &[&[Footprint]], lod: usize) -> Vec<Halo> {
        // There is no halo among four transparent texels, or four opaque ones.
        let width = size.x as usize;
        let mut solidity = vec![1; level.len() + width + 1];
        solidity.iter_mut().zip(level).for_each(|(solidity, texel)| *solidity = texel.solidity());
        let corners = solidity.iter().zip(&solidity[1..]).zip(&solidity[width..]).zip(&solidity[width + 1..]);
        let is_mixed: Vec<bool> = corners.map(|(((a, b), c), d)| (a + b + c + d) % 8 != 0).collect();

        let mut halos = Vec::with_capacity(frames.len());
        for footprints in frames {
            let (columns, mut worst) = (self.spans(&footprints[lod], 0, lod), [Vec4::ZERO; 2]);
            let Some(first) = columns.first().map(|column| column.texels[0]) else {
                halos.push(Halo::ZERO);
                continue;
            };
            for row in self.spans(&footprints[lod], 1, lod) {
                let [above, below] = [&level[row.texels[0] * width..], &level[row.texels[1] * width..]];
                let is_mixed = &is_mixed[row.texels[0] * width + first..][..columns.len()];
                for (columns, is_mixed) in columns.chunks(64).zip(is_mixed.chunks(64)) {
                    let mut left_to_do = bits(is_mixed);
                    while left_to_do != 0 {
                        let column = &columns[left_to_do.trailing_zeros() as usize];
                        left_to_do &= left_to_do - 1;
                        let [left, right] = column.texels;
                        let taps =
                            [above[left].values(), above[right].values(), below[left].values(), below[right].values()];
                        raise_to_halo(&mut worst, taps, column.fractions(), row.fractions());
                    }
                }
            }
            let halo = Halo::from(worst.map(|worst| worst.truncate().max_element())) / (255.0 * 255.0);
            halos.push(Halo::select(halo.cmpgt(Halo::splat(LEAST_HALO)), halo, Halo::ZERO));
        }
        halos
    }

    /// Those of a frame's spans along an axis that are this tile's, counted from the window's corner.
    fn spans(&self, footprint: &Footprint, axis: usize, lod: usize) -> Vec<Span> {
        let (first, last) = (footprint.first_sample[axis], footprint.last_sample[axis]);
        let span = |low: u32| {
            let (from, to) = ((first - f64::from(low)).max(0.0) as f32, (last - f64::from(low)) as f32);
            let left = (low - (self.window.min[axis] >> lod)) as usize;
            let mut span = Span { texels: [left, left + usize::from(to > 0.0)], fractions: [from; 3], count: 1 };
            for (fraction, is_sampled) in
                [(0.5, from < 0.5 && to > 0.5 && !footprint.is_nearest), (to, to > from && to < 1.0)]
            {
                span.fractions[span.count] = fraction;
                span.count += usize::from(is_sampled);
            }
            span
        };
        ((first as u32).max(self.own.min[axis] >> lod)..(last as u32 + 1).min(self.own.max[axis] >> lod))
            .map(span)
            .collect()
    }
}

/// Up to 64 flags as a mask, eight at a time.
#[inline(always)]
fn bits(flags: &[bool]) -> u64 {
    const GATHER_LOW_BITS: u64 = 0x0102_0408_1020_4080;
    let (groups, rest) = flags.as_chunks::<8>();
    let byte = |group: &[bool; 8]| u64::from_le_bytes(group.map(u8::from)).wrapping_mul(GATHER_LOW_BITS) >> 56;
    let last = rest.iter().rev().fold(0, |mask, flag| mask << 1 | u64::from(*flag));
    groups.iter().rev().fold(last, |mask, group| mask << 8 | byte(group))
}

#[inline(always)]
fn raise_to_halo(worst: &mut [Vec4; 2], taps: [Values; 4], acrosses: &[f32], downs: &[f32]) {
    #[inline(always)]
    fn mix(a: Values, b: Values, share: f32) -> Values {
        [a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share, a[2] + (b[2] - a[2]) * share]
    }
    for down in downs {
        let (left, right) = (mix(taps[0], taps[2], *down), mix(taps[1], taps[3], *down));
        for across in acrosses {
            let [straight, premultiplied, dilated] = mix(left, right, *across);
            worst[0] = worst[0].max((straight * straight.w - premultiplied).abs());
            worst[1] = worst[1].max((dilated * straight.w - premultiplied).abs());
        }
    }
}

/// The samples along one axis that lie between two texels.
struct Span {
    texels: [usize; 2],
    /// How far towards the second texel each is: the first `count` of these.
    fractions: [f32; 3],
    count: usize,
}

impl Span {
    #[inline(always)]
    fn fractions(&self) -> &[f32] {
        &self.fractions[..self.count]
    }
}

/// A texel of some level.
trait Sampled: Copy + Sync {
    fn values(self) -> Values;
    /// 0 if it is transparent, 2 if it is opaque, and else 1.
    fn solidity(self) -> u8;
}

/// As it is, and dilated.
impl Sampled for [Texel; 2] {
    #[inline(always)]
    fn values(self) -> Values {
        let mut lanes = [0.0; 8];
        for (lane, byte) in lanes.iter_mut().zip(self.as_flattened()) {
            *lane = f32::from(*byte);
        }
        let straight = Vec4::from_slice(&lanes);
        [straight, straight * straight.w, Vec4::from_slice(&lanes[4..])]
    }

    #[inline(always)]
    fn solidity(self) -> u8 {
        let alpha = bytemuck::cast::<_, [u32; 2]>(self)[0].to_le() >> 24;
        u8::from(alpha > 0) + u8::from(alpha == 255)
    }
}

impl Sampled for Values {
    #[inline(always)]
    fn values(self) -> Values {
        self
    }

    #[inline(always)]
    fn solidity(self) -> u8 {
        u8::from(self[0].w != 0.0) + u8::from(self[0].w == 255.0)
    }
}
