//! Which texels round a frame are foreign to it, and what would be there if they weren't.

use std::hint::select_unpredictable;
use std::ops::Range;

use glam::UVec2;
use image::RgbaImage;

use crate::atlas::sampling::art::fill::GutterFill;
use crate::atlas::{Map, TexelRect};
use crate::texture::texels::{Texel, Texels};

/// The texels that are taken at once.
const LANES: usize = 16;

/// What a map holds. Outside a frame, a texel is harmless if it is blank, or continues the frame.
#[derive(Clone, Copy)]
pub(crate) enum Quantity {
    /// A blank texel is transparent.
    Colour { is_premultiplied: bool },
    /// A blank texel has the map's neutral value, whatever its alpha.
    Data { neutral: Texel },
}

/// How far a texel is from each harmless value, as a byte times a byte.
struct Distances {
    from_blank: i32,
    from_own: i32,
}

impl Quantity {
    pub(crate) fn bleed_in(map: Map, is_premultiplied: bool) -> Self {
        if map == Map::Colour { Self::Colour { is_premultiplied } } else { Self::Data { neutral: map.neutral() } }
    }

    /// How foreign a texel is, from 0 to 1, where the frame would go on with `own`.
    #[inline(always)]
    pub(crate) fn at_texel(self, texel: Texel, own: Texel) -> f32 {
        let Distances { from_blank, from_own } = self.distances(u32::from_le_bytes(texel), u32::from_le_bytes(own));
        from_blank.min(from_own) as f32 * (1.0 / (255.0 * 255.0))
    }

    /// The harmless value that is nearest to a texel. A straight one keeps its colour when it is made transparent.
    #[inline(always)]
    fn harmless(self, texel: u32, own: u32) -> u32 {
        let blank = match self {
            Self::Colour { is_premultiplied: true } => 0,
            Self::Colour { is_premultiplied: false } => texel & 0x00ff_ffff,
            Self::Data { neutral } => u32::from_le_bytes(neutral) & 0x00ff_ffff | texel & 0xff00_0000,
        };
        let Distances { from_blank, from_own } = self.distances(texel, own);
        // Of two that are as near, it is the frame's own, unless that is transparent too.
        select_unpredictable(from_blank + i32::from(own >> 24 != 0) <= from_own, blank, own)
    }

    /// With the kind of quantity decided once, and not for each texel.
    #[inline(always)]
    fn each_harmless(self, texels: &[Texel], own: &[u32; LANES], out: &mut [Texel]) {
        macro_rules! each {
            ($quantity:expr) => {
                for lane in 0..LANES {
                    out[lane] = $quantity.harmless(u32::from_le_bytes(texels[lane]), own[lane]).to_le_bytes();
                }
            };
        }
        match self {
            Self::Colour { is_premultiplied: true } => each!(Self::Colour { is_premultiplied: true }),
            Self::Colour { is_premultiplied: false } => each!(Self::Colour { is_premultiplied: false }),
            Self::Data { neutral } => each!(Self::Data { neutral }),
        }
    }

    /// By the largest channel, premultiplied. In integers, so that it is exact and every lane of a vector does the same.
    #[inline(always)]
    fn distances(self, texel: u32, own: u32) -> Distances {
        let is_straight = matches!(self, Self::Colour { is_premultiplied: false });
        let channels = |texel: u32| {
            let bits = texel as i32;
            let alpha = bits >> 24 & 255;
            let weight = if is_straight { alpha } else { 255 };
            [(bits & 255) * weight, (bits >> 8 & 255) * weight, (bits >> 16 & 255) * weight, alpha * 255]
        };
        let apart = |[r, g, b, a]: [i32; 4], [other_r, other_g, other_b, other_a]: [i32; 4]| {
            (r - other_r).abs().max((g - other_g).abs()).max((b - other_b).abs()).max((a - other_a).abs())
        };
        let found = channels(texel);
        let from_blank = match self {
            Self::Colour { is_premultiplied: false } => found[3],
            Self::Colour { is_premultiplied: true } => apart(found, [0; 4]),
            Self::Data { neutral } => {
                let [r, g, b, _] = channels(u32::from_le_bytes(neutral));
                apart(found, [r, g, b, found[3]])
            }
        };
        Distances { from_blank, from_own: apart(found, channels(own)) }
    }
}

/// One map of a page, as one of its frames sees it.
#[derive(Clone, Copy)]
pub(crate) struct Surroundings<'a> {
    pub(super) image: &'a RgbaImage,
    quantity: Quantity,
    pub(super) rect: TexelRect,
    fill: GutterFill,
}

impl<'a> Surroundings<'a> {
    pub(crate) fn new(image: &'a RgbaImage, quantity: Quantity, rect: TexelRect) -> Self {
        Self { image, quantity, rect, fill: GutterFill::detect(image, rect) }
    }

    /// The texel with which the frame would go on here.
    pub(crate) fn own(&self, texel: UVec2) -> Texel {
        self.image.at(self.fill.source(self.rect, texel))
    }

    /// How foreign a texel of the page is, from 0 to 1.
    pub(crate) fn foreignness(&self, texel: UVec2) -> f32 {
        self.quantity.at_texel(self.image.at(texel), self.own(texel))
    }

    /// Writes part of a row of the page with all that is foreign erased. Every texel takes the same steps, a whole
    /// vector at a time.
    #[inline(always)]
    pub(crate) fn erased_row(&self, y: u32, columns: Range<usize>, out: &mut [Texel]) {
        let Self { image, quantity, rect, fill } = *self;
        let texels = image.row(y);
        if out.len() < LANES || fill != GutterFill::Extrude {
            for (erased, x) in out.iter_mut().zip(columns) {
                let own = self.own(UVec2::new(x as u32, y));
                *erased = quantity.harmless(u32::from_le_bytes(texels[x]), u32::from_le_bytes(own)).to_le_bytes();
            }
            return;
        }
        let nearest_y = y.clamp(rect.min.y, rect.max.y - 1);
        let nearest = image.row(nearest_y);
        let left = rect.min.x;
        let right = rect.max.x;
        let left_edge = u32::from_le_bytes(nearest[left as usize]);
        let right_edge = u32::from_le_bytes(nearest[right as usize - 1]);
        // The last vector may overlap the one before.
        for start in (0..out.len()).step_by(LANES) {
            let start = start.min(out.len() - LANES);
            let out = &mut out[start..][..LANES];
            let first = columns.start + start;
            let texels = &texels[first..][..LANES];
            if nearest_y == y && first as u32 >= left && (first + LANES) as u32 <= right {
                out.copy_from_slice(texels);
                continue;
            }
            let nearest = &nearest[first..][..LANES];
            let mut own = [0; LANES];
            for lane in 0..LANES {
                let x = (first + lane) as u32;
                let above = u32::from_le_bytes(nearest[lane]);
                own[lane] =
                    select_unpredictable(x < left, left_edge, select_unpredictable(x < right, above, right_edge));
            }
            quantity.each_harmless(texels, &own, out);
        }
    }
}
