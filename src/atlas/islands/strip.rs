//! One island at every level, as it is sampled from its page and as it would be alone.

use std::sync::Arc;

use glam::{DVec2, UVec2, Vec3};
use image::RgbaImage;

use super::Island;
use super::border::{BorderSampler, Reading};
use super::padding::{Padding, spacing_for};
use super::runs::{Run, Runs};
use super::wrap::WrappedGrid;
use crate::atlas::{Levels, LodPictures, TexelRect};
use crate::texture::texels::{self, Texels};

/// What shows through an island where it is transparent.
const BEHIND: Vec3 = Vec3::splat(0.2);

impl Island {
    /// Draws it at LODs 0 to `last_lod`, `side` pixels along its longer side. Pixels outside it are transparent.
    pub(crate) fn lod_strip(&self, reading: Reading, levels: &Levels, last_lod: u32, side: u32) -> Vec<LodPictures> {
        let rect = self.own.bounds();
        if rect.is_empty() {
            return Vec::new();
        }
        let step = UVec2::splat(1 << last_lod);
        let window = rect.grown(spacing_for(last_lod)).in_steps(step).scaled(step).within(levels.plain[0].bounds());
        let alone = self.alone(levels, window, last_lod);
        let in_atlas = BorderSampler { reading, levels: &levels.sampled, coverage: None };
        let last_level = reading.last_level.min(alone.len() as u32 - 1);
        let reading = Reading { grid: WrappedGrid::clamped(window.size()), last_level, ..reading };
        let isolated = BorderSampler { reading, levels: &alone, coverage: None };

        let size = (rect.size() * side / rect.size().max_element()).max(UVec2::ONE);
        let at_lod = |lod: u32| LodPictures {
            in_atlas: self.picture(&in_atlas, DVec2::ZERO, lod, size),
            isolated: self.picture(&isolated, window.min.as_dvec2(), lod, size),
        };
        (0..=last_lod).map(at_lod).collect()
    }

    /// The levels of this part of a page that has nothing but the island and its padding.
    fn alone(&self, levels: &Levels, window: TexelRect, last_lod: u32) -> Vec<Arc<RgbaImage>> {
        let in_window = |run: &Run| Run::new(run.y - window.min.y, run.start - window.min.x..run.end - window.min.x);
        let own = Runs::new(self.own.all().iter().map(in_window).collect());
        let part = levels.plain[0].cropped(window);
        let mut padded = part.clone();
        Padding::all_round(&own, WrappedGrid::clamped(window.size())).apply(part.texels(), padded.texels_mut());
        let mips = levels.recipe.chain(&padded, last_lod);
        std::iter::once(padded).chain(mips).map(Arc::new).collect()
    }

    /// `corner` is where the sampler's image starts on the page.
    fn picture(&self, sampler: &BorderSampler<'_>, corner: DVec2, lod: u32, size: UVec2) -> RgbaImage {
        let rect = self.own.bounds();
        let pitch = rect.size().as_dvec2() / size.as_dvec2();
        RgbaImage::from_fn(size.x, size.y, |x, y| {
            let position = rect.min.as_dvec2() + (UVec2::new(x, y).as_dvec2() + 0.5) * pitch;
            if !self.own.contains(position.as_uvec2()) {
                return [0; 4].into();
            }
            let shown = sampler.displayed(sampler.sample(position - corner, lod));
            texels::rounded(BEHIND.lerp(shown.truncate(), sampler.opacity(shown.w)).extend(1.0)).into()
        })
    }
}
