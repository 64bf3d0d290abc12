//! Halo: the dark or bright fringe from colour under transparent texels. The best possible value is 0.
//!
//! It is filtered RGB times filtered alpha, against filtered premultiplied RGB. That peaks between texel
//! centres, so it is sampled on a half-texel grid. It is measured twice, as the page is and as it would be
//! once dilated, since only the difference can be cured.

use glam::{UVec2, Vec4};
use image::RgbaImage;

use super::{FrameMeasurement, PageJob};
use crate::atlas::Map;
use crate::atlas::extend::{self, Extended};
use crate::atlas::footprint::Footprint;
use crate::atlas::mips::{self, Kernel};
use crate::atlas::texels::{Texel, Texels};
use crate::support::Result;

/// RGBA, and then RGBA times alpha, all scaled to [`FULL`].
type Pair = [u16; 8];
const FULL: u16 = 255 * 255;

pub fn measure(job: &PageJob<'_>, frames: &mut [FrameMeasurement]) -> Result<()> {
    let texture = job.sheet.pages[job.page].colour();
    let (image, last_lod) = (&*texture.image, if texture.stored.is_some() { 0 } else { job.last_lod });
    let halos = of_page(job, image, last_lod)?;
    let mut dilated_halos = halos.clone();
    if halos.iter().flatten().any(|halo| *halo > 0.0) {
        let mut dilated = image.clone();
        let arts = job.each_rect("Dilating", |rect| Extended::cut_from(image, rect, Map::Colour, false))?;
        extend::share_gutters(&mut dilated, &arts, last_lod, extend::under_transparent);
        drop(arts);
        if dilated.as_raw() != image.as_raw() {
            dilated_halos = of_page(job, &dilated, last_lod)?;
        }
    }
    let mut own_halos = Vec::new();
    if let Some(stored) = &texture.stored {
        // What a file's mips were filtered from is gone, so each counts as an image of its own.
        for lod in (1..=job.last_lod).map(|lod| (lod as usize).min(stored.mips.len())) {
            let level = job.as_filtered(lod.checked_sub(1).map_or(image, |mip| &stored.mips[mip]), Map::Colour);
            own_halos.push(of_level(job, level.texels(), lod as u32)?);
        }
    }
    for (index, frame) in frames.iter_mut().enumerate() {
        let per_lod = |halos: &[Vec<f32>]| halos.iter().chain(&own_halos).map(|level| level[index]).collect();
        (frame.halo, frame.dilated_halo) = (per_lod(&halos), per_lod(&dilated_halos));
    }
    Ok(())
}

/// Per LOD, and then per rect.
fn of_page(job: &PageJob<'_>, image: &RgbaImage, last_lod: u32) -> Result<Vec<Vec<f32>>> {
    let image = job.as_filtered(image, Map::Colour);
    let mut halos = vec![of_level(job, image.texels(), 0)?];
    let (mut level, mut size) = (Vec::new(), image.size());
    for lod in 1..=last_lod {
        level = if lod == 1 { halved(job, image.texels(), size) } else { halved(job, &level, size) };
        size = mips::halved_size(size);
        halos.push(of_level(job, &level, lod)?);
    }
    Ok(halos)
}

/// A texel of some level.
trait Sampled: Copy + Sync {
    fn pair(self) -> Pair;
    /// 0 if it is transparent, 2 if it is opaque, and else 1.
    fn solidity(self) -> u8;

    #[inline(always)]
    fn values(self) -> [Vec4; 2] {
        let values = self.pair().map(f32::from);
        [Vec4::from_slice(&values[..4]), Vec4::from_slice(&values[4..])]
    }
}

impl Sampled for Texel {
    #[inline(always)]
    fn pair(self) -> Pair {
        let weights = [255, u16::from(self[3])];
        std::array::from_fn(|lane| u16::from(self[lane % 4]) * weights[lane / 4])
    }

    #[inline(always)]
    fn solidity(self) -> u8 {
        let alpha = u32::from_le_bytes(self) >> 24;
        u8::from(alpha > 0) + u8::from(alpha == 255)
    }
}

impl Sampled for Pair {
    #[inline(always)]
    fn pair(self) -> Pair {
        self
    }

    #[inline(always)]
    fn solidity(self) -> u8 {
        u8::from(self[3] > 0) + u8::from(self[3] >= FULL)
    }
}

fn halved<T: Sampled>(job: &PageJob<'_>, fine: &[T], size: UVec2) -> Vec<Pair> {
    let recipe = job.conditions.sampling.recipe(Map::Colour);
    let mut coarse = vec![[0; 8]; mips::halved_size(size).as_usizevec2().element_product()];
    if recipe.kernel == Kernel::Box {
        let mean = |a: Pair, b: Pair| -> Pair {
            std::array::from_fn(|lane| (u32::from(a[lane]) + u32::from(b[lane])).div_ceil(2) as u16)
        };
        mips::box_reduce(fine, size, &mut coarse, |[a, b, c, d]| {
            mean(mean(a.pair(), b.pair()), mean(c.pair(), d.pair()))
        });
    } else {
        let store =
            |values: [Vec4; 2]| std::array::from_fn(|lane| ((values[lane / 4][lane % 4] + 0.5) as u16).min(FULL));
        recipe.reduce(fine, size, &mut coarse, T::values, store);
    }
    coarse
}

/// The samples along one axis that lie between two texels.
struct Span {
    texels: [usize; 2],
    /// How far towards the second texel each is: the first `count` of these.
    fractions: [f32; 3],
    count: usize,
}

fn spans(footprint: &Footprint, axis: usize) -> Vec<Span> {
    let (first, last) = (footprint.first_sample[axis], footprint.last_sample[axis]);
    let span = |low: u32| {
        let (from, to) = ((first - f64::from(low)).max(0.0) as f32, (last - f64::from(low)) as f32);
        let mut span = Span { texels: [0; 2], fractions: [from; 3], count: 1 };
        let halfway = (from < 0.5 && to > 0.5 && !footprint.is_nearest).then_some(0.5);
        for fraction in halfway.into_iter().chain((to > from && to < 1.0).then_some(to)) {
            span.fractions[span.count] = fraction;
            span.count += 1;
        }
        let length = footprint.level_size[axis];
        span.texels = [low, low + u32::from(to > 0.0)].map(|texel| match texel.wrapping_sub(footprint.shift) {
            inside if inside < length => inside as usize,
            _ => footprint.in_level(UVec2::splat(texel))[axis] as usize,
        });
        span
    };
    (first as u32..=last as u32).map(span).collect()
}

fn of_level<T: Sampled>(job: &PageJob<'_>, level: &[T], lod: u32) -> Result<Vec<f32>> {
    job.each_rect("Measuring halo", |rect| {
        let footprint = Footprint::under(job.conditions, rect, job.sheet.pages[job.page].size(), lod);
        let (columns, width) = (spans(&footprint, 0), footprint.level_size.x as usize);
        let mix = |a: [Vec4; 2], b: [Vec4; 2], share: f32| [a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share];
        let mut worst = Vec4::ZERO;
        for row in spans(&footprint, 1) {
            let [above, below] = row.texels.map(|y| &level[y * width..][..width]);
            for column in &columns {
                let [left, right] = column.texels;
                let taps = [above[left], above[right], below[left], below[right]];
                // There is none among four transparent texels, or four opaque ones.
                if (taps[0].solidity() + taps[1].solidity() + taps[2].solidity() + taps[3].solidity()) % 8 == 0 {
                    continue;
                }
                let taps = [taps[0].values(), taps[1].values(), taps[2].values(), taps[3].values()];
                for down in &row.fractions[..row.count] {
                    let (left, right) = (mix(taps[0], taps[2], *down), mix(taps[1], taps[3], *down));
                    for across in &column.fractions[..column.count] {
                        let [straight, premultiplied] = mix(left, right, *across);
                        worst = worst.max((straight * (straight.w / f32::from(FULL)) - premultiplied).abs());
                    }
                }
            }
        }
        // What is left under a hundredth of a step is rounding.
        Some(worst.truncate().max_element()).filter(|halo| *halo > 2.55).unwrap_or(0.0) / f32::from(FULL)
    })
}
