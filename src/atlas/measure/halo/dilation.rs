//! What a page would hold once it had been repaired and imported, which is as low as its halo can be brought.

use std::sync::Arc;

use fearless_simd::{Level, dispatch};
use image::RgbaImage;

use crate::atlas::measure::PageJob;
use crate::atlas::sampling::extend::{self, ExtendedArt};
use crate::atlas::sampling::gutters::{self, Claim};
use crate::atlas::{Map, OnImport, TexelRect};
use crate::support::Result;
use crate::texture::texels::{Texel, Texels};

pub(super) enum Dilation {
    /// A repair would change nothing that the engine keeps.
    Futile,
    /// Each frame's colour goes under the transparent texels that it claims.
    ByClaims,
    /// The engine keeps some of that, and this is the page that it would then hold.
    Imported(Arc<RgbaImage>),
}

impl Dilation {
    /// For level 0 of a straight-alpha page.
    pub(super) fn of_page(job: &PageJob<'_>) -> Result<Self> {
        let sampling = job.conditions.sampling;
        Ok(match sampling.on_import {
            OnImport::Keep => Self::ByClaims,
            OnImport::Premultiply | OnImport::Dilate => Self::Futile,
            OnImport::DilateBorder => {
                let image = &*job.page().colour().image;
                let claims = job.each_rect("Dilating", |rect| {
                    Claim::new(
                        ExtendedArt::cut_from(image, rect, Map::Colour, false),
                        image.size(),
                        job.last_lod,
                        sampling,
                    )
                })?;
                let mut repaired = image.clone();
                gutters::paint_page(&claims, &mut repaired, extend::under_transparent);
                Self::Imported(sampling.on_import.applied_to(&Arc::new(repaired)))
            }
        })
    }

    pub(super) fn needs_claims(&self) -> bool {
        matches!(self, Self::ByClaims)
    }

    /// `texels` are those of `window`, as the engine holds them now.
    pub(super) fn apply<'a>(
        &self,
        claims: impl DoubleEndedIterator<Item = &'a Claim>,
        window: TexelRect,
        texels: &mut [Texel],
    ) {
        match self {
            Self::Futile => {}
            Self::ByClaims => {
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
