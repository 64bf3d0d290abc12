//! Tint: a neighbour's colour under transparent texels, where it shows. It counts as bleed.
//!
//! A straight-alpha sampler filters colour and alpha apart, so a frame's soft edge takes on the colours hidden round
//! it. Dilation gives those texels the nearest frame's colour, which may be a neighbour's. The page is compared with
//! one that has the frame's own colour there.

use glam::{IVec2, UVec2};
use image::RgbaImage;
use rayon::prelude::*;

use super::own_samples;
use crate::atlas::measure::foreign::Foreign;
use crate::atlas::measure::ring::Ring;
use crate::atlas::measure::{FrameMeasurement, PageJob};
use crate::atlas::sampling::art::cutter::ArtCutter;
use crate::atlas::sampling::extend::{self, ExtendedArt};
use crate::atlas::sampling::footprint::Footprint;
use crate::atlas::sampling::gutters::{self, Claim};
use crate::atlas::sampling::screen::{Contrast, Screen};
use crate::atlas::sampling::taps::{self, TapLine};
use crate::atlas::sampling::window::{Chain, WindowMips};
use crate::atlas::{Map, MapImage, OnImport, TexelRect};
use crate::support::Result;
use crate::texture::rect::RectIndex;
use crate::texture::texels::{Texel, Texels};

/// A hidden colour is a neighbour's if it is this many times nearer to what dilating the neighbour gives than to the
/// frame's own. Other tools' dilations differ from ours, so it needn't be equal.
const NEARER_BY: u16 = 4;

/// `image` is level 0 as the engine holds it.
pub(in crate::atlas::measure) fn measure(
    job: &PageJob<'_>,
    image: &RgbaImage,
    frames: &mut [FrameMeasurement],
) -> Result<()> {
    let sampling = job.conditions.sampling;
    // Such an engine's own choice of colours isn't published, and no file can change it.
    if sampling.on_import == OnImport::Dilate {
        return Ok(());
    }
    let texture = job.page().colour();
    // A fold has no branch, so it takes a whole vector of texels at a time.
    let hides_colour = |texels: &[Texel]| texels.iter().fold(false, |any, texel| any | is_hidden_colour(*texel));
    if !image.texels().par_chunks(1 << 14).any(hides_colour) {
        return Ok(());
    }
    let suspect_lods = suspect_lods(job, texture, frames);
    if suspect_lods.iter().all(Vec::is_empty) {
        return Ok(());
    }
    let cutter = ArtCutter::new(image, Map::Colour, job.rects);
    let claims = job.each_rect("Measuring hidden colours", |rect| {
        Claim::new(cutter.cut(rect, false), texture.image.size(), job.last_lod, sampling)
    })?;
    let mut dilated = RgbaImage::new(texture.image.width(), texture.image.height());
    gutters::paint_page(&claims, &mut dilated, extend::replace);
    let recipe = match texture.stored {
        Some(_) => job.levels.get_or_make(job.sheet, job.page, Map::Colour, job.progress)?.recipe,
        None => sampling.recipe(Map::Colour),
    };
    let page = TintedPage { job, texture, image, dilated, chain: Chain { page: image.size(), recipe }.clamping() };
    let work = frames.par_iter_mut().zip(&claims).zip(&suspect_lods);
    work.for_each(|((frame, claim), lods)| page.measure_frame(frame, &claim.art, lods));
    Ok(())
}

/// For each frame, the LODs at which a neighbour is near enough, and the halo large enough, for tint to be its worst
/// bleed. Tint is a part of the halo.
fn suspect_lods(job: &PageJob<'_>, texture: &MapImage, frames: &[FrameMeasurement]) -> Vec<Vec<u32>> {
    let last_held = texture.stored.as_ref().map_or(u32::MAX, |stored| stored.mips.len() as u32);
    let mut suspects = vec![Vec::new(); frames.len()];
    for lod in 0..=job.last_tinted_lod.min(last_held) {
        let has_room =
            |frame: &FrameMeasurement| frame.halo[lod as usize] > frame.map(Map::Colour).worst[lod as usize].bleed();
        if !frames.iter().any(has_room) {
            continue;
        }
        let spread = job.conditions.sampling.spread(lod);
        let reach = |rect: &TexelRect| Footprint::reach(*rect, texture.image.size(), lod).grown(spread);
        let reaches: Vec<TexelRect> = job.rects.iter().map(reach).collect();
        let filed = RectIndex::new(&reaches);
        for (index, frame) in frames.iter().enumerate() {
            if has_room(frame) && filed.overlapping(reaches[index]).any(|other| other != index) {
                suspects[index].push(lod);
            }
        }
    }
    suspects
}

struct TintedPage<'a> {
    job: &'a PageJob<'a>,
    texture: &'a MapImage,
    image: &'a RgbaImage,
    /// At each texel that a frame reaches, the colour that dilating the nearest frame gives it.
    dilated: RgbaImage,
    chain: Chain,
}

impl TintedPage<'_> {
    fn measure_frame(&self, frame: &mut FrameMeasurement, art: &ExtendedArt, lods: &[u32]) {
        let Some(&last_lod) = lods.last() else { return };
        let conditions = self.job.conditions.head_on();
        let footprint_at = |lod: u32| Footprint::under(&conditions, art.rect, self.chain.page, lod);
        let window = self.chain.window(last_lod, |lod| footprint_at(lod).read());
        let Some(untinted) = self.untinted(art, window.base_rect()) else { return };
        let tinted = window.mips(self.image.cropped(window.base_rect()).texels().to_vec());
        let untinted = window.mips(untinted.texels().to_vec());
        let isolated = self.texture.stored.as_ref().map(|_| window.mips(art.alone_in(&window)));

        for &lod in lods {
            let footprint = footprint_at(lod);
            let untouched = own_samples(&footprint, self.chain, art.rect, lod).shrunk(1);
            let level = TintedLevel {
                texture: self.texture,
                screen: conditions.sampling.screen(self.job.page(), Map::Colour),
                lod,
                tinted: &tinted,
                untinted: &untinted,
                isolated: isolated.as_ref(),
            };
            let cells = level.tinted_cells(&footprint, untouched);
            let halo = frame.halo[lod as usize];
            let tint = cells.iter().map(|cell| cell.shown).fold(0.0, f32::max).min(halo);
            frame.tint[lod as usize] = tint;
            if let Some(measured) = frame.maps.get_mut(&Map::Colour)
                && tint > measured.worst[lod as usize].bleed()
            {
                // Each texel gets the most that shows in any sample near it, so the ring peaks where the tint does.
                let mut ring = Ring::from_fn(footprint, untouched.shrunk(1), |_| Foreign::ZERO);
                for cell in cells {
                    for texel in TexelRect::sized(cell.first_texel, UVec2::splat(2)).within(ring.outer).texels() {
                        ring.raise_bleed(texel, cell.shown.min(halo));
                    }
                }
                measured.rings[lod as usize] = measured.rings[lod as usize].merged_with(&ring, true);
                let worst = &mut measured.worst[lod as usize];
                *worst = worst.with_bleed(tint);
            }
        }
    }

    /// This part of the page with the frame's own colour in place of its neighbours' hidden ones, if there are any.
    fn untinted(&self, art: &ExtendedArt, window: TexelRect) -> Option<RgbaImage> {
        let page = self.image;
        let mut part: Option<RgbaImage> = None;
        for at in art.rect.ring_in(window) {
            let found = page.at(at);
            if !is_hidden_colour(found) {
                continue;
            }
            let [red, green, blue, _] = art.nearest(at);
            let own = [red, green, blue, 0];
            if found != own && distance(found, self.dilated.at(at)) * NEARER_BY < distance(found, own) {
                let within = at - window.min;
                part.get_or_insert_with(|| page.cropped(window)).put_pixel(within.x, within.y, own.into());
            }
        }
        part
    }
}

/// One level round one frame, with and without its neighbours' hidden colours.
struct TintedLevel<'a> {
    texture: &'a MapImage,
    screen: Screen,
    lod: u32,
    tinted: &'a WindowMips<Texel>,
    untinted: &'a WindowMips<Texel>,
    /// For a file's own mips, which may have been filtered frame by frame.
    isolated: Option<&'a WindowMips<Texel>>,
}

/// A square of four texels between which a sample is tinted.
struct TintedCell {
    first_texel: UVec2,
    /// The most tint that shows there.
    shown: f32,
}

impl TintedLevel<'_> {
    /// A texel with and without its neighbours' hidden colours.
    fn contrast(&self, texel: UVec2) -> Contrast {
        let tinted = self.tinted.at(self.lod, texel);
        let untinted = self.untinted.at(self.lod, texel);
        let Some(isolated) = self.isolated else { return self.screen.contrast(tinted, untinted) };
        let stored = self.texture.level(self.lod as usize).at(texel);
        let is_nearer = |other: Texel| distance(stored, other) <= distance(stored, tinted);
        let is_kept_apart = is_nearer(isolated.at(self.lod, texel)) || is_nearer(untinted);
        let with_stored_alpha = |[red, green, blue, _]: Texel| [red, green, blue, stored[3]];
        self.screen
            .contrast(with_stored_alpha(tinted), with_stored_alpha(if is_kept_apart { tinted } else { untinted }))
    }

    /// No cell that starts at a texel of `untouched` can be tinted.
    fn tinted_cells(&self, footprint: &Footprint, untouched: TexelRect) -> Vec<TintedCell> {
        let read = footprint.texels();
        let first_taps = TexelRect { min: read.min, max: footprint.last_sample.as_uvec2() + 1 };
        let mut cells = Vec::new();
        for cell in untouched.ring_in(first_taps) {
            let corners = [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].map(|offset| (cell + offset).min(read.max - 1));
            if corners.iter().all(|tap| self.tinted.at(self.lod, *tap) == self.untinted.at(self.lod, *tap)) {
                continue;
            }
            let corners = corners.map(|corner| self.contrast(corner));
            let at = |corner: IVec2| corners[(corner.x + 2 * corner.y) as usize];
            let mut shown: f32 = 0.0;
            for down in stops(footprint, 1, cell.y) {
                for across in stops(footprint, 0, cell.x) {
                    let sample = taps::sample(TapLine::new(across.into(), 1), TapLine::new(down.into(), 1), at);
                    shown = shown.max(self.screen.difference(sample));
                }
            }
            if shown > 0.0 {
                cells.push(TintedCell { first_texel: cell, shown });
            }
        }
        cells
    }
}

/// Where the samples are between a texel and the next, along an axis. Filtered alpha times filtered colour peaks
/// between their centres, so the middle is one, unless the frame ends before it.
fn stops(footprint: &Footprint, axis: usize, texel: u32) -> [f32; 3] {
    let first = (footprint.first_sample[axis] - f64::from(texel)).max(0.0) as f32;
    let last = (footprint.last_sample[axis] - f64::from(texel)).min(1.0) as f32;
    if footprint.is_nearest { [0.0; 3] } else { [first, 0.5_f32.clamp(first, last), last] }
}

/// Black is what is there where nothing was put, so it makes a halo and is nobody's.
#[inline(always)]
fn is_hidden_colour(texel: Texel) -> bool {
    (1..1 << 24).contains(&u32::from_le_bytes(texel))
}

/// The largest difference in a colour channel.
#[inline(always)]
fn distance(a: Texel, b: Texel) -> u16 {
    a[0].abs_diff(b[0]).max(a[1].abs_diff(b[1])).max(a[2].abs_diff(b[2])).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn samples_stop_at_texel_centres_between_them_and_at_the_frames_edges() {
        // At LOD 2 the frame's samples run from 1.75 to 3.25, with texel centres at whole numbers.
        let footprint = Footprint::new(TexelRect { min: UVec2::splat(9), max: UVec2::splat(15) }, UVec2::splat(32), 2);
        assert_eq!(stops(&footprint, 0, 1), [0.75, 0.75, 1.0]);
        assert_eq!(stops(&footprint, 0, 2), [0.0, 0.5, 1.0]);
        assert_eq!(stops(&footprint, 1, 3), [0.0, 0.25, 0.25]);
    }
}
