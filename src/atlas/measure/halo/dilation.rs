//! What a page would hold once it had been repaired and imported, which is as low as its halo can be brought.

use std::sync::Arc;

use fearless_simd::{Level, dispatch};
use image::RgbaImage;

use crate::atlas::measure::PageJob;
use crate::atlas::sampling::art::cutter::ArtCutter;
use crate::atlas::sampling::extend;
use crate::atlas::sampling::gutters::{self, Claim};
use crate::atlas::{Map, OnImport, TexelRect};
use crate::support::Result;
use crate::texture::texels::{Texel, Texels};

pub(super) enum Dilation<'a> {
    /// A repair would change nothing that the engine keeps.
    Futile,
    /// Each frame's colour goes under the transparent texels that it claims.
    ByClaims(ArtCutter<'a>),
    /// The engine keeps some of that, and this is the page that it would then hold.
    Imported(Arc<RgbaImage>),
}

impl<'a> Dilation<'a> {
    /// For level 0 of a straight-alpha page, which the engine holds as `imported`.
    pub(super) fn of_page(job: &PageJob<'_>, imported: &'a RgbaImage) -> Result<Self> {
        let sampling = job.conditions.sampling;
        Ok(match sampling.on_import {
            OnImport::Keep => Self::ByClaims(ArtCutter::new(imported, Map::Colour, job.rects)),
            OnImport::Premultiply | OnImport::Dilate => Self::Futile,
            OnImport::DilateBorder => {
                let image = &*job.page().colour().image;
                let cutter = ArtCutter::new(image, Map::Colour, job.rects);
                let claims = job.each_rect("Dilating", |rect| {
                    Claim::new(cutter.cut(rect, false), image.size(), job.last_lod, sampling)
                })?;
                let mut repaired = image.clone();
                gutters::paint_page(&claims, &mut repaired, extend::under_transparent);
                Self::Imported(sampling.on_import.applied_to(&Arc::new(repaired)))
            }
        })
    }

    /// What cuts the frames' art out, if it goes by their claims.
    pub(super) fn cutter(&self) -> Option<&ArtCutter<'a>> {
        if let Self::ByClaims(cutter) = self { Some(cutter) } else { None }
    }

    /// `texels` are those of `window`, as the engine holds them now.
    pub(super) fn apply<'c>(
        &self,
        claims: impl DoubleEndedIterator<Item = &'c Claim>,
        window: TexelRect,
        texels: &mut [Texel],
    ) {
        match self {
            Self::Futile => {}
            Self::ByClaims(_) => {
                dispatch!(Level::new(), _simd => gutters::paint(claims, window, texels, extend::under_transparent))
            }
            Self::Imported(page) => {
                for (row, y) in texels.chunks_exact_mut(window.size().x as usize).zip(window.rows()) {
                    row.copy_from_slice(&page.row(y)[window.columns()]);
                }
            }
        }
    }
}
