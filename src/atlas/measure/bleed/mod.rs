//! Reach, bleed and fade: what a frame's samples take from outside it. The best possible value of each is 0.
//!
//! Bleed is what shows of the difference between two chains of 8-bit mips: the page's own, and those of the page with
//! all that is foreign to the frame erased. Reach and fade are shares, which go through the same filters unrounded.
//! What is foreign differs from frame to frame, so each frame has mips of its own, of just the window that it reads.

pub(super) mod compared;
pub(super) mod coverage;
mod quantity;
mod tainted;
pub(super) mod tint;

use std::ops::Range;
use std::sync::Arc;

use fearless_simd::{Level, dispatch};
use glam::{IVec2, UVec2};
use image::RgbaImage;

use self::coverage::Coverage;
pub(crate) use self::quantity::{Quantity, Surroundings};
use super::foreign::Foreign;
use super::ring::Ring;
use crate::atlas::sampling::footprint::Footprint;
use crate::atlas::sampling::screen::Screen;
use crate::atlas::sampling::taps::{Stop, worst_sample};
use crate::atlas::sampling::window::{Chain, Window, WindowLevel, WindowMips};
use crate::atlas::{Conditions, Map, TexelRect};
use crate::texture::Addressing;
use crate::texture::mips::{Area, Recipe};
use crate::texture::texels::{Texel, Texels};

/// Level 0 of a map as the engine holds it, and the mips that it would make, as far as they are measured.
pub(super) struct MadeLevels {
    pub base: Arc<RgbaImage>,
    mips: Vec<RgbaImage>,
}

impl MadeLevels {
    pub(super) fn new(base: Arc<RgbaImage>, recipe: Recipe, last_lod: u32) -> Self {
        Self { mips: recipe.chain(&base, last_lod), base }
    }

    /// A sampler stops at the last level that there is.
    pub(super) fn level(&self, lod: u32) -> &RgbaImage {
        self.mips[..self.mips.len().min(lod as usize)].last().unwrap_or(&self.base)
    }
}

/// One map of a page, with the mips that an engine would make of it.
pub(super) struct FilteredMap<'a> {
    pub conditions: &'a Conditions,
    pub chain: Chain,
    pub levels: &'a MadeLevels,
    /// For any other map than the colour map, that one, whose alpha says how much of this one shows.
    pub colour: Option<&'a MadeLevels>,
    pub covered: &'a Coverage,
    pub quantity: Quantity,
    pub screen: Screen,
}

/// The samples of one frame at each LOD, and the texels that they depend on.
pub(super) struct FrameSamples {
    rect: TexelRect,
    footprints: Vec<Footprint>,
    window: Window,
}

impl FrameSamples {
    pub(super) fn new(conditions: &Conditions, chain: Chain, rect: TexelRect, last_lod: u32) -> Self {
        let footprints: Vec<_> =
            (0..=last_lod).map(|lod| Footprint::under(conditions, rect, chain.page, lod)).collect();
        let window = chain.window(last_lod, |lod| footprints[lod as usize].read());
        Self { rect, footprints, window }
    }

    fn ring(&self, lod: u32, value: impl Fn(Stop, Stop) -> Foreign) -> Ring {
        let footprint = self.footprints[lod as usize];
        Ring::from_stops(footprint, own_samples(&footprint, self.window.chain, self.rect, lod), value)
    }

    /// The alpha that the frame loses at each LOD, if it is a tile.
    pub(super) fn fade(&self, image: &RgbaImage) -> Vec<f32> {
        let lacking = self.shares(
            #[inline(always)]
            |y, columns, out| {
                for (lack, texel) in out.iter_mut().zip(&image.row(y)[columns]) {
                    *lack = f32::from(255 - texel[3]) * (1.0 / 255.0);
                }
            },
        );
        (0..self.footprints.len() as u32).map(|lod| self.worst_share(lacking.as_ref(), lod)).collect()
    }

    fn worst_share(&self, shares: Option<&WindowMips<f32>>, lod: u32) -> f32 {
        self.ring(lod, |column, row| Foreign::new(share_in(shares, lod, column, row), 0.0)).worst().reach()
    }

    /// Whether no sample depends on a texel outside the frame, as with a nearest filter and no mips.
    fn reads_only_itself(&self) -> bool {
        self.window.base() == self.rect.into()
    }

    /// The mips of a share that `fill` gives each texel outside the frame. `None` if it is 0 in all of them.
    fn shares(&self, fill: impl Fn(u32, Range<usize>, &mut [f32])) -> Option<WindowMips<f32>> {
        if self.reads_only_itself() {
            return None;
        }
        let own = self.rect.columns();
        dispatch!(Level::new(), _simd => {
            let base = self.window.base_from(#[inline(always)] |y, columns: Range<usize>, out: &mut [f32]| {
                let inside = |x: usize| x.clamp(columns.start, columns.end) - columns.start;
                fill(y, columns.clone(), out);
                if self.rect.rows().contains(&y) {
                    out[inside(own.start)..inside(own.end)].fill(0.0);
                }
            });
            if base.chunks(256).any(has_a_share) { Some(self.window.exact_mips(base)) } else { None }
        })
    }
}

/// How much foreign colour a frame's worst sample is made of at a LOD. Unlike in its bleed, none of it cancels.
pub(crate) fn foreign_share(around: &Surroundings<'_>, conditions: &Conditions, map: Map, lod: u32) -> f32 {
    let chain = Chain { page: around.image.size(), recipe: conditions.sampling.recipe(map) };
    let samples = FrameSamples::new(conditions, chain, around.rect, lod);
    let shares = samples.shares(|y, columns, out| {
        for (share, x) in out.iter_mut().zip(columns) {
            *share = around.foreignness(UVec2::new(x as u32, y));
        }
    });
    samples.worst_share(shares.as_ref(), lod)
}

/// A fold has no branch, so it takes a whole vector at a time.
#[inline(always)]
fn has_a_share(shares: &[f32]) -> bool {
    shares.iter().fold(0, |any, share| any | share.to_bits()) != 0
}

/// A negative lobe brings in what is foreign just as a positive one does, and no texel has more than all.
#[inline(always)]
fn share_in(shares: Option<&WindowMips<f32>>, lod: u32, column: Stop, row: Stop) -> f32 {
    let Some(level) = shares.map(|shares| shares.level(lod)) else { return 0.0 };
    worst_sample(
        column,
        row,
        #[inline(always)]
        |texel| level.at(texel).abs().min(1.0),
        |share| share,
    )
}

/// The texels of a footprint whose samples depend on nothing outside the frame.
pub(super) fn own_samples(footprint: &Footprint, chain: Chain, rect: TexelRect, lod: u32) -> TexelRect {
    let outer = footprint.texels();
    let mut own = outer;
    for axis in 0..2 {
        let is_own = |texel: &u32| {
            let base = chain.in_base(lod, axis, footprint.stop(axis, f64::from(*texel)).smeared.texels());
            base.start >= rect.min[axis] as i32 && base.end <= rect.max[axis] as i32
        };
        let texels = outer.min[axis]..outer.max[axis];
        own.min[axis] = texels.clone().find(is_own).unwrap_or(outer.max[axis]);
        own.max[axis] = (own.min[axis]..texels.end).rfind(is_own).map_or(own.min[axis], |last| last + 1);
    }
    own
}

impl FilteredMap<'_> {
    /// A frame's reach and bleed at each LOD up to this one.
    pub(super) fn rings(&self, rect: TexelRect, last_lod: u32) -> Vec<Ring> {
        let samples = FrameSamples::new(self.conditions, self.chain, rect, last_lod);
        let reached = samples.shares(
            #[inline(always)]
            |y, columns, out| self.covered.row(y, columns, out),
        );
        let erased = self.erased(&samples);
        let at_lod = |lod: u32| {
            let footprint = samples.footprints[lod as usize];
            let real = self.levels.level(lod);
            // The fine levels have the most samples, and their samples the least often reach anything.
            let read = footprint.read();
            let reached =
                reached.as_ref().filter(|shares| shares.level(lod).rows_in(read).any(|(_, row)| has_a_share(row)));
            let erased =
                erased.as_ref().map(|erased| erased.level(lod)).filter(|erased| may_differ(erased, real, read));
            if reached.is_none() && erased.is_none() {
                return Ring::clear(footprint);
            }
            samples.ring(lod, |column, row| {
                let bleed = erased.map_or(0.0, |erased| {
                    worst_sample(
                        column,
                        row,
                        #[inline(always)]
                        |texel| {
                            self.screen.contrast(texel_of(real, texel, self.chain.recipe.addressing), erased.at(texel))
                        },
                        #[inline(always)]
                        |sample| self.screen.difference(sample),
                    )
                });
                Foreign::new(share_in(reached, lod, column, row), self.as_visible(bleed, lod, column, row))
            })
        };
        (0..=last_lod).map(at_lod).collect()
    }

    /// The part of a sample's bleed that the colour map's alpha lets show.
    #[inline(always)]
    fn as_visible(&self, bleed: f32, lod: u32, column: Stop, row: Stop) -> f32 {
        let Some(colour) = self.colour.filter(|_| bleed > 0.0) else { return bleed };
        let alpha =
            |texel: IVec2| f32::from(texel_of(colour.level(lod), texel, self.chain.recipe.addressing)[3]) / 255.0;
        bleed * worst_sample(column, row, alpha, |alpha| alpha)
    }

    /// `None` if nothing in the frame's window is foreign.
    fn erased(&self, samples: &FrameSamples) -> Option<WindowMips<Texel>> {
        if samples.reads_only_itself() {
            return None;
        }
        let image = &*self.levels.base;
        let around = Surroundings::new(image, self.quantity, samples.rect);
        image.prefetch(samples.window.base_rect());
        let mut is_changed = false;
        let base = dispatch!(Level::new(), _simd => {
            samples.window.base_from(#[inline(always)] |y, columns: Range<usize>, out: &mut [Texel]| {
                around.erased_row(y, columns.clone(), out);
                is_changed = is_changed || *out != image.row(y)[columns];
            })
        });
        is_changed.then(|| samples.window.mips(base))
    }
}

/// Whether a window may differ from the whole level in this area. What lies past the level's edge isn't compared.
fn may_differ(window: &WindowLevel<Texel>, level: &RgbaImage, area: Area) -> bool {
    window.rows_in(area).any(|(start, texels)| {
        let row = Area { min: start, max: start + IVec2::new(texels.len() as i32, 1) };
        let in_level = row.in_level(level.size());
        row != in_level.into() || *texels != level.row(in_level.min.y)[in_level.columns()]
    })
}

/// The texel that a sampler reads here, which may be past the level's edge.
#[inline(always)]
fn texel_of(level: &RgbaImage, texel: IVec2, addressing: Addressing) -> Texel {
    let size = level.size();
    if texel.as_uvec2().cmplt(size).all() {
        return level.at(texel.as_uvec2());
    }
    level.at(UVec2::new(addressing.resolve(texel.x.into(), size.x), addressing.resolve(texel.y.into(), size.y)))
}
