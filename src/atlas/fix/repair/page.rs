//! Repairing every map of one page.

use std::collections::BTreeMap;
use std::sync::Arc;

use image::RgbaImage;
use rayon::prelude::*;

use super::guard::{self, RepairedMaps};
use crate::atlas::fix::export::OutputSettings;
use crate::atlas::sampling::art::cutter::ArtCutter;
use crate::atlas::sampling::extend::{self, ExtendedArt};
use crate::atlas::sampling::gutters::{self, Claim};
use crate::atlas::sampling::isolated::{self, IsolatedFrame, ShippedMips};
use crate::atlas::{Map, MapImage, Page, ResolvedSettings, Sheet, TexelRect};
use crate::support::{Progress, Result};
use crate::texture::deep::{self, DeepImage};
use crate::texture::texels::Texels;

pub(crate) struct PageRepair<'a> {
    /// Of one page.
    pub source: &'a Sheet,
    pub settings: &'a ResolvedSettings,
    pub output: &'a OutputSettings,
    pub progress: &'a Progress,
}

pub(crate) struct RepairedPage {
    pub page: Page,
    /// The frames for whose sake some texels stay as they were.
    pub held_back: Vec<usize>,
}

impl PageRepair<'_> {
    pub(crate) fn run(&self) -> Result<RepairedPage> {
        let old = &self.source.pages[0];
        let mut claims: BTreeMap<Map, Vec<Claim>> = BTreeMap::new();
        let mut images = RepairedMaps::new();
        let blended = self.source.frames.iter().filter(|frame| frame.shows_hidden_colour);
        let blended: Vec<TexelRect> = blended.map(|frame| frame.rect).collect();
        let shows_hidden_colour =
            |rect: TexelRect| old.premultiplied || blended.iter().any(|other| other.overlaps(rect));
        for (&map, texture) in old.maps.iter().filter(|(map, texture)| self.may_change(**map, texture)) {
            // A distance field is data, under its transparent texels too.
            let taken_as = if old.holds_data { Map::Height } else { map };
            let cutter = ArtCutter::new(&texture.image, taken_as, &self.source.rects_on(0));
            let own_claims = self.claims(|rect| cutter.cut(rect, shows_hidden_colour(rect)))?;
            images.insert(map, self.painted(&texture.image, map, &own_claims));
            claims.insert(map, own_claims);
        }
        let held_back = guard::hold_back(self.source, &mut images, self.settings, self.progress)?;

        let mut page = old.clone();
        for (&map, texture) in &mut page.maps {
            // Exact values can differ where their 8-bit copies don't.
            let may_differ_unseen = !texture.deep.is_empty() && !self.source.is_guess;
            if let Some(image) = images.remove(&map)
                && (may_differ_unseen || image != *texture.image)
            {
                self.replace_image(texture, image)?;
            }
            // Filtering guessed frames apart could cut real ones up.
            let claims = if self.source.is_guess { None } else { claims.get(&map) };
            self.remake_mips(texture, map, claims.map_or(&[], Vec::as_slice))?;
        }
        Ok(RepairedPage { page, held_back })
    }

    /// A map of another size is measured on a resampled copy, which mustn't replace it.
    fn may_change(&self, map: Map, texture: &MapImage) -> bool {
        if self.source.is_guess {
            let page = &self.source.pages[0];
            map == Map::Colour && !page.premultiplied && !page.holds_data
        } else {
            texture.resampled_from.is_none()
        }
    }

    fn claims(&self, cut: impl Fn(TexelRect) -> ExtendedArt + Sync) -> Result<Vec<Claim>> {
        let rects = self.source.rects_on(0);
        let size = self.source.pages[0].size();
        let max_lod = self.settings.max_lod;
        self.progress.begin("Extending edges", rects.len())?;
        let claim = |rect: &TexelRect| {
            self.progress.advance(1)?;
            Ok(Claim::new(cut(*rect), size, max_lod, self.settings.conditions.sampling))
        };
        rects.par_iter().map(claim).collect()
    }

    fn painted(&self, old: &RgbaImage, map: Map, claims: &[Claim]) -> RgbaImage {
        let mut image = old.clone();
        if self.source.is_guess {
            // What looks like gutter may be art, and what looks like a tile may be a solid glyph.
            gutters::paint_page(claims, &mut image, extend::under_transparent);
        } else if map == Map::Colour {
            gutters::paint_page(claims, &mut image, extend::replace);
        } else {
            // A neutral gutter in a data map harms no frame, while one frame's edge there bleeds into the next.
            let neutral = u32::from_le_bytes(map.neutral());
            gutters::paint_page(claims, &mut image, |old, new| if old == neutral { old } else { new });
        }
        image
    }

    fn replace_image(&self, texture: &mut MapImage, image: RgbaImage) -> Result<()> {
        if let Some(exact) = texture.deep.first_mut() {
            *exact = Arc::new(self.deepened(&image, &deep::as_floats(exact))?.into());
        }
        texture.image = Arc::new(image);
        texture.read_from = None;
        Ok(())
    }

    /// The repaired image at the depth of the old one.
    fn deepened(&self, repaired: &RgbaImage, old: &DeepImage) -> Result<DeepImage> {
        // Repairing an image whose texels are their own indices tells where each texel came from.
        let width = repaired.width();
        let mut origins = RgbaImage::from_fn(width, repaired.height(), |x, y| (y * width + x).to_le_bytes().into());
        if !self.source.is_guess {
            let cutter = ArtCutter::new(&origins, Map::Height, &self.source.rects_on(0));
            let claims = self.claims(|rect| cutter.cut(rect, false))?;
            gutters::paint_page(&claims, &mut origins, extend::replace);
        }
        Ok(deep::deepened(repaired, |at, texel| {
            let origin = u32::from_le_bytes(origins.at(at)) as usize;
            deep::restored(texel, [deep::texels_of(old)[origin], deep::at(old, at)])
        }))
    }

    /// A DDS or KTX2 file keeps its number of levels, unless mips are asked for.
    fn remake_mips(&self, texture: &mut MapImage, map: Map, claims: &[Claim]) -> Result<()> {
        let conditions = self.settings.conditions;
        let is_asked = self.output.asked_container(conditions.shipped_compression()).is_some();
        let own_levels = texture.stored.as_ref().map(|_| texture.level_count());
        if !is_asked && (own_levels.is_none() || claims.is_empty()) {
            return Ok(());
        }
        let frames: Vec<_> = claims.iter().map(|claim| IsolatedFrame { art: &claim.art, cell: None }).collect();
        let page = &self.source.pages[0];
        let shipped = ShippedMips::new(conditions.sampling, self.settings.max_lod, page, map, page.premultiplied);
        isolated::give_mips(texture, &self.source.rects_on(0), &frames, &shipped, self.progress)?;
        if let Some(own_levels) = own_levels {
            texture.read_from = None;
            let loader_makes_mips = own_levels == 1 && texture.encoding.has_mips();
            if !is_asked && !loader_makes_mips {
                texture.keep_levels(own_levels);
            }
        }
        Ok(())
    }
}
