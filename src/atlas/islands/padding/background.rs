//! Telling a page's background from the art that meshes we weren't given may use.

use glam::{I64Vec2, IVec2, UVec2};
use image::RgbaImage;
use rustc_hash::FxHashMap;

use crate::atlas::TexelRect;
use crate::atlas::islands::runs::{Run, Runs};
use crate::atlas::islands::wrap::WrappedGrid;
use crate::texture::texels::{Texel, Texels};

/// About this many rows are looked at to find the fill colour.
const ROWS_POLLED: u32 = 256;
/// What bakers clear a page to: black, white, grey, and a flat normal.
const USUAL_FILLS: [[u8; 3]; 4] = [[0; 3], [255; 3], [128; 3], [128, 128, 255]];

/// What an image's encoding does to a flat colour.
#[derive(Clone, Copy)]
pub(crate) struct Noise {
    /// How far it strays in the open, in a channel.
    in_the_open: u8,
    /// How far from an island it takes on the island's colour, in texels.
    fringe: i32,
    /// The least share of the unused texels that keep it exactly, if it is the fill.
    least_share: f64,
}

impl Noise {
    /// The fringe is that of a bake with soft edges.
    pub(crate) const LOSSLESS: Self = Self { in_the_open: 1, fringe: 1, least_share: 0.1 };
    /// The fringe is a block.
    pub(crate) const LOSSY: Self = Self { in_the_open: 12, fringe: 8, least_share: 0.04 };
}

/// The texels that hold nothing: transparent ones, and those of the page's flat fill colour.
pub(super) struct Background<'a> {
    image: &'a RgbaImage,
    grid: WrappedGrid,
    noise: Noise,
    fills: Vec<Texel>,
    /// Not where alpha is data, or where the islands are transparent too and alpha means nothing.
    takes_transparent: bool,
}

impl<'a> Background<'a> {
    pub(super) fn find(
        image: &'a RgbaImage,
        grid: WrappedGrid,
        used: &Runs,
        noise: Noise,
        alpha_is_data: bool,
    ) -> Self {
        let has_alpha = |run: &Run| image.row(run.y)[run.columns()].iter().any(|texel| texel[3] > 0);
        let takes_transparent = !alpha_is_data && used.all().iter().any(has_alpha);
        Self { image, grid, noise, fills: fill_colours(image, used, noise), takes_transparent }
    }

    #[inline(always)]
    pub(super) fn has(&self, texel: Texel) -> bool {
        (self.takes_transparent && texel[3] == 0)
            || self.fills.iter().any(|fill| difference(*fill, texel) <= self.noise.in_the_open)
    }

    /// Whether a texel lies in the thin blur between an island and the background. `to_island` leads to the nearest.
    #[inline(always)]
    pub(super) fn has_fringe_at(&self, texel: UVec2, to_island: IVec2) -> bool {
        let distance = to_island.abs().max_element();
        if distance > self.noise.fringe {
            return false;
        }
        let is_open_at = |further: i32| {
            let beyond: I64Vec2 = texel.as_i64vec2() + (to_island - to_island * further / distance).as_i64vec2();
            self.has(self.image.at(self.grid.texel(beyond)))
        };
        (distance + 1..=self.noise.fringe + 1).any(is_open_at)
    }
}

/// In the channel where it is greatest.
#[inline(always)]
pub(super) fn difference(one: Texel, other: Texel) -> u8 {
    (0..4).map(|channel| one[channel].abs_diff(other[channel])).fold(0, u8::max)
}

/// The flat colours that lie all round the islands. A swatch or a trim of one colour keeps to its own part of the page.
fn fill_colours(image: &RgbaImage, used: &Runs, noise: Noise) -> Vec<Texel> {
    let size = image.size();
    let mut unused = 0;
    let mut flat: FxHashMap<Texel, (usize, TexelRect)> = FxHashMap::default();
    for y in (0..size.y).step_by(size.y.div_ceil(ROWS_POLLED) as usize) {
        for gap in used.gaps(y, size.x) {
            unused += gap.len();
            let mut x = gap.start;
            for alike in image.row(y)[gap.start as usize..gap.end as usize].chunk_by(|one, other| one == other) {
                let place = TexelRect::sized(UVec2::new(x, y), UVec2::new(alike.len() as u32, 1));
                x = place.max.x;
                if alike.len() > 1 || gap.len() == 1 {
                    let (count, bounds) = flat.entry(alike[0]).or_insert((0, place));
                    *count += alike.len();
                    *bounds = bounds.union(place);
                }
            }
        }
    }
    let is_fill = |colour: Texel, count: usize, bounds: TexelRect| {
        let share = count as f64 / unused as f64;
        let is_all_round = (bounds.size() * 4).cmpge(size * 3).all();
        let is_usual =
            USUAL_FILLS.iter().any(|[red, green, blue]| difference([*red, *green, *blue, colour[3]], colour) <= 2);
        (is_all_round && share >= noise.least_share) || (is_usual && share >= 0.5)
    };
    flat.into_iter()
        .filter(|(colour, (count, bounds))| is_fill(*colour, *count, *bounds))
        .map(|(fill, _)| fill)
        .collect()
}
