//! Halo under anisotropy, round a repeating page's edge, and in levels that are stretched.
//!
//! It goes a frame at a time, and is several times slower than going by tiles.

use glam::{IVec2, Vec4};
use rayon::prelude::*;

use super::HaloImage;
use super::samples::Halo;
use crate::atlas::sampling::footprint::Footprint;
use crate::atlas::sampling::gutters::Claim;
use crate::atlas::sampling::screen::{Screen, Weighting};
use crate::atlas::sampling::taps::{self, Stop, TapLine};
use crate::atlas::sampling::window::{self, Chain, Window, WindowLevel};
use crate::atlas::{Map, TexelRect};
use crate::support::Result;
use crate::texture::Addressing;
use crate::texture::mips::{Blend, Kernel};
use crate::texture::rect::RectIndex;
use crate::texture::texels::{self, Texels};

/// A texel or a sample in each of the forms that are compared, as the sampler filters them.
#[derive(Clone, Copy, Default)]
struct Forms {
    straight: Vec4,
    premultiplied: Vec4,
    dilated: Vec4,
}

impl Blend for Forms {
    #[inline(always)]
    fn plus(self, other: Self, weight: f32) -> Self {
        Self {
            straight: self.straight.plus(other.straight, weight),
            premultiplied: self.premultiplied.plus(other.premultiplied, weight),
            dilated: self.dilated.plus(other.dilated, weight),
        }
    }
}

/// Where a frame's samples are taken.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Route {
    Tiles,
    /// In a window of its own.
    Window,
    /// In the tiles, but for those that wrap round the page.
    WindowAtEdge,
}

impl HaloImage<'_> {
    fn chain(&self) -> Chain {
        Chain { page: self.image.size(), recipe: self.job.conditions.sampling.recipe(Map::Colour) }
    }

    fn footprint(&self, rect: TexelRect, mip: u32) -> Footprint {
        Footprint::under(self.job.conditions, rect, self.job.page().size(), self.first_lod + mip)
    }

    fn window_of(&self, rect: TexelRect) -> Window {
        self.chain().window(self.mips, |mip| self.footprint(rect, mip).read())
    }

    pub(super) fn route(&self, rect: TexelRect) -> Route {
        let Chain { page, recipe } = self.chain();
        let is_stretched = (0..self.mips).any(|mip| recipe.stretches(page.x >> mip) || recipe.stretches(page.y >> mip));
        if is_stretched || self.job.conditions.sampling.taps_at(self.first_lod + self.mips) > 1 {
            return Route::Window;
        }
        if recipe.addressing == Addressing::Clamp {
            return Route::Tiles;
        }
        let window = self.window_of(rect);
        // The tiles move a sample that wraps to the edge texel's centre, which has to be one of the frame's samples too.
        let samples_a_centre = |mip: u32| {
            let Footprint { first_sample, last_sample, level_size, .. } = self.footprint(rect, mip);
            last_sample.min_element() >= 1.0 && first_sample.cmple(level_size.as_dvec2()).all()
        };
        if window.base() == window.base_rect().into() {
            Route::Tiles
        } else if recipe.kernel == Kernel::Box && (0..=self.mips).all(samples_a_centre) {
            Route::WindowAtEdge
        } else {
            Route::Window
        }
    }

    /// Per rect, and then per level.
    pub(super) fn by_windows(&self, rects: &[(TexelRect, Route)]) -> Result<Vec<Vec<Halo>>> {
        if rects.is_empty() {
            return Ok(Vec::new());
        }
        let windows: Vec<Window> = rects.iter().map(|(rect, _)| self.window_of(*rect)).collect();
        let claims = self.claims_in(&windows);
        let reaches: Vec<TexelRect> = claims.iter().map(Claim::reach).collect();
        let filed = RectIndex::new(&reaches);
        let claims_on = |area: TexelRect| {
            let mut near: Vec<usize> = filed.overlapping(area).collect();
            near.sort_unstable();
            near.dedup();
            near.into_iter().map(|index| &claims[index]).collect()
        };
        self.job.progress.begin("Measuring halo", rects.len())?;
        let measure = |((rect, route), window): (&(TexelRect, Route), &Window)| {
            self.job.progress.advance(1)?;
            let mips = window.exact_mips(self.forms_in(window, claims_on));
            Ok((0..=self.mips).map(|mip| self.worst_in(mips.level(mip), &self.footprint(*rect, mip), *route)).collect())
        };
        rects.par_iter().zip(&windows).map(measure).collect()
    }

    /// Those of the frames that dilation would take colour from for any of these windows.
    fn claims_in(&self, windows: &[Window]) -> Vec<Claim> {
        let Some(cutter) = self.dilation.cutter() else { return Vec::new() };
        let sampling = self.job.conditions.sampling;
        let pieces: Vec<TexelRect> = windows.iter().flat_map(Window::pieces).map(|piece| piece.rect).collect();
        let filed = RectIndex::new(&pieces);
        let is_near = |rect: &&TexelRect| {
            let reach = window::reaches(self.job.conditions, **rect, self.image.size()).nth(self.mips as usize);
            filed.overlapping(reach.unwrap_or(**rect).grown(1)).next().is_some()
        };
        self.job.rects.par_iter().filter(is_near).map(|rect| self.claim(cutter, *rect, sampling)).collect()
    }

    fn forms_in<'a>(&self, window: &Window, claims_on: impl Fn(TexelRect) -> Vec<&'a Claim>) -> Vec<Forms> {
        let screen = Screen::new(self.is_srgb(), Weighting::AfterFiltering);
        let width = window.base().width();
        let mut forms = vec![Forms::default(); window.base().texel_count()];
        for piece in window.pieces() {
            let mut dilated = self.image.cropped(piece.rect);
            self.dilation.apply(claims_on(piece.rect).into_iter(), piece.rect, dilated.texels_mut());
            for (row, y) in (0..).zip(piece.rect.rows()) {
                let texels = self.image.row(y)[piece.rect.columns()].iter().zip(dilated.row(row));
                for (forms, (texel, dilated)) in forms[piece.start + row as usize * width..].iter_mut().zip(texels) {
                    let straight = screen.light(*texel);
                    *forms = Forms {
                        straight,
                        premultiplied: texels::premultiplied(straight),
                        dilated: screen.light(*dilated),
                    };
                }
            }
        }
        forms
    }

    fn worst_in(&self, level: &WindowLevel<Forms>, footprint: &Footprint, route: Route) -> Halo {
        let straight = Screen::new(self.is_srgb(), Weighting::AfterFiltering);
        let premultiplied = straight.without_hidden_colour();
        let halo_at = |across: TapLine, down: TapLine| {
            let alpha: f32 = taps::sample(
                across,
                down,
                #[inline(always)]
                |texel: IVec2| level.at(texel).straight.w,
            );
            // There is no halo among transparent texels, or among opaque ones.
            if alpha == 0.0 || (alpha - 1.0).abs() < 1e-6 {
                return Halo::ZERO;
            }
            let sample: Forms = taps::sample(
                across,
                down,
                #[inline(always)]
                |texel| level.at(texel),
            );
            let ideal = premultiplied.shown(sample.premultiplied);
            let halo = |colour: Vec4| (straight.shown(colour) - ideal).abs().max_element();
            Halo { as_it_is: halo(sample.straight), dilated: halo(sample.dilated) }
        };
        let [columns, rows] = [0, 1].map(|axis| half_texel_stops(footprint, axis));
        let mut worst = Halo::ZERO;
        let wraps = |axis: usize, stop: &Stop| {
            let texels = stop.plain.texels();
            texels.start < 0 || texels.end > footprint.level_size[axis] as i32
        };
        let wrapping_columns: Vec<Stop> = columns.iter().copied().filter(|column| wraps(0, column)).collect();
        for row in &rows {
            for column in if route == Route::Window || wraps(1, row) { &columns } else { &wrapping_columns } {
                worst = worst.max(halo_at(column.plain, row.plain));
                if footprint.most_taps > 1 {
                    worst = worst.max(halo_at(column.smeared, row.plain)).max(halo_at(column.plain, row.smeared));
                }
            }
        }
        worst.without_rounding()
    }
}

/// The frame's two edges, and every half texel between them.
fn half_texel_stops(footprint: &Footprint, axis: usize) -> Vec<Stop> {
    let per_texel = if footprint.is_nearest { 1.0 } else { 2.0 };
    let first = (footprint.first_sample[axis] * per_texel).floor() as u32;
    let last = (footprint.last_sample[axis] * per_texel).ceil() as u32;
    (first..=last).map(|step| footprint.stop(axis, f64::from(step) / per_texel)).collect()
}
