//! The size of a flipbook's slices, which need not be a whole number of slots.
//!
//! One slice of a 3D atlas is much like the next, so the texture nearly repeats after exactly one slice's width. The
//! last slice of a row is likewise followed by the first of the next.

use glam::{IVec2, UVec2, UVec3};

use super::candidates::SIDES;
use super::layers::lane_sum;
use super::survey::shuffle_key;
use crate::volume::formats::texture::TextureFile;

const SAMPLED_TEXELS: u32 = 12_000;
const WIDTHS_KEPT: usize = 2;
/// Only one slice in each row tells of the height.
const HEIGHTS_KEPT: usize = 4;

/// The likeliest sizes, if the atlas is a flipbook. Empty for a 3D atlas.
pub(super) fn likely_slices(atlas: &TextureFile) -> Vec<UVec2> {
    if atlas.size.z > 1 {
        return Vec::new();
    }
    let whole = atlas.size.truncate();
    let widths = likeliest_parts(whole.x, |width| dip(atlas, IVec2::new(width, 0), IVec2::X));
    let with_heights = |width: u32| {
        let to_first_column = width as i32 - whole.x as i32;
        let dip_at = |rows: i32| dip(atlas, IVec2::new(to_first_column, rows), IVec2::Y);
        // The rows may be upside down.
        let heights = likeliest_parts(whole.y, |height| dip_at(height).min(dip_at(-height)));
        heights.into_iter().take(HEIGHTS_KEPT).chain([whole.y]).map(move |height| UVec2::new(width, height))
    };
    widths.into_iter().take(WIDTHS_KEPT).flat_map(with_heights).collect()
}

/// The lengths that divide the whole and can hold a slot, the cheapest first.
fn likeliest_parts(whole: u32, cost: impl Fn(i32) -> f32) -> Vec<u32> {
    let parts = (*SIDES.start()..=whole / 2).filter(|part| whole.is_multiple_of(*part));
    let mut ranked: Vec<(f32, u32)> = parts.map(|part| (cost(part as i32), part)).collect();
    ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
    ranked.into_iter().map(|(_, part)| part).collect()
}

/// How unlike texels are that lie `offset` apart, over the same a little nearer or farther `along` an axis.
fn dip(atlas: &TextureFile, offset: IVec2, along: IVec2) -> f32 {
    let first = (-offset).max(IVec2::ZERO);
    let extent = atlas.size.truncate() - offset.abs().as_uvec2();
    let last_texel = atlas.size.truncate().as_ivec2() - 1;
    let value_at = |texel: IVec2| lane_sum(atlas, UVec3::from((texel.clamp(IVec2::ZERO, last_texel).as_uvec2(), 0)));
    let mut unlikeness = [f32::MIN_POSITIVE; 3];
    for sample in 0..SAMPLED_TEXELS {
        let random = UVec2::from([0, 1].map(|lane| (shuffle_key((2 * sample + lane).into()) >> 16) as u32));
        let texel = first + (random % extent).as_ivec2();
        let own = value_at(texel);
        for (sum, further) in unlikeness.iter_mut().zip([-2, 0, 2]) {
            let other = value_at(texel + offset + along * further);
            // As a share, so that the outline of the data counts even where its values are noise.
            *sum += (own - other).abs() / (own.abs() + other.abs()).max(f32::MIN_POSITIVE);
        }
    }
    let [nearer, exact, farther] = unlikeness;
    exact / nearer.min(farther)
}
