//! The measurement and the padding, held against brute force.

use glam::{IVec2, Vec2};
use image::RgbaImage;
use proptest::prelude::*;
use serde_json::json;

use super::built::{Triangle, gltf_with, quad};
use super::reference::{Texture, Wrap};
use crate::atlas::{load, repaired, report};
use crate::common::seeded;

const SIDE: u32 = 64;

/// A fan round a point, which may be concave, and may run over the texture's left or right edge.
fn island() -> impl Strategy<Value = Vec<Triangle>> {
    let spokes = prop::collection::vec(0.06_f32..0.22, 4..8);
    (0.0_f32..1.0, 0.23_f32..0.77, 0.0_f32..1.0, spokes, any::<bool>()).prop_map(|(u, v, turn, spokes, is_turned)| {
        let centre = Vec2::new(u, v);
        let rim = |index: usize| {
            let index = index % spokes.len();
            centre
                + Vec2::from_angle((turn + index as f32 / spokes.len() as f32) * std::f32::consts::TAU) * spokes[index]
        };
        let triangle = |index: usize| {
            if is_turned { [centre, rim(index), rim(index + 1)] } else { [rim(index + 1), rim(index), centre] }
        };
        (0..spokes.len()).map(triangle).collect()
    })
}

/// Gentle ramps with hard steps between them, so that samples fall both in and out of range.
fn patchwork(seed: u32) -> RgbaImage {
    RgbaImage::from_fn(SIDE, SIDE, |x, y| {
        let patch = ((x + seed) / 19 * 7 + y / 23 * 13 + seed).wrapping_mul(0x9e37_79b9).to_be_bytes();
        [patch[0] / 2 + x as u8, patch[1] / 2 + y as u8, patch[2], 255].into()
    })
}

fn wraps() -> impl Strategy<Value = Wrap> {
    prop::sample::select(vec![Wrap::Clamp, Wrap::Repeat, Wrap::Mirror])
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn borders_measure_as_a_brute_force_sampler_finds(
        islands in prop::collection::vec(island(), 1..4),
        seed in 0_u32..1000,
        wrap in [wraps(), wraps()],
        is_transposed in any::<bool>(),
    ) {
        // Past a clamped edge an island is squashed onto it, which the reference doesn't follow.
        let fit = |uv: Vec2| if wrap[0] == Wrap::Clamp { uv.with_x(uv.x * 0.6 + 0.2) } else { uv };
        let place = |uv: Vec2| if is_transposed { Vec2::new(fit(uv).y, fit(uv).x) } else { fit(uv) };
        let islands: Vec<Vec<Triangle>> = islands.iter().map(|fan| fan.iter().map(|uvs| uvs.map(place)).collect()).collect();
        let wrap = if is_transposed { [wrap[1], wrap[0]] } else { wrap };
        let image = patchwork(seed);
        let sampler = json!({"wrapS": wrap[0] as u32, "wrapT": wrap[1] as u32});
        let scratch = gltf_with(&islands, &image, |document| document["samplers"][0] = sampler);
        let report = report(&load(scratch.path("model.gltf")), "--no-srgb");
        prop_assert_eq!(report.frames.len(), islands.len());

        let texture = Texture::new(&image, wrap);
        for lod in 0..=4 {
            let foreign: Vec<Vec<f64>> = islands.iter().map(|island| texture.foreign(island, lod)).collect();
            let all = foreign.concat();
            let share = all.iter().filter(|value| **value > 8.0).count() as f64 / all.len() as f64;
            let measured = f64::from(report.textures[0].border_over[lod as usize]);
            // A texel centre or a sample may lie within rounding of a limit.
            prop_assert!((measured - share).abs() <= 2.5 / all.len() as f64, "LOD {}: {} and {}", lod, measured, share);
            for (frame, foreign) in report.frames.iter().zip(&foreign) {
                let worst = foreign.iter().copied().fold(0.0, f64::max);
                let measured = f64::from(frame.colour.bleed[lod as usize]) * 255.0;
                prop_assert!((measured - worst).abs() <= 1.6, "LOD {}: {} and {}", lod, measured, worst);
            }
        }
    }

    #[test]
    fn padding_copies_a_nearest_own_texel_and_changes_none(
        corners in prop::collection::vec((2_u32..50, 2_u32..50, 3_u32..12, 3_u32..12), 1..5),
        repeats in any::<[bool; 2]>(),
    ) {
        let islands: Vec<_> = corners.iter().map(|&(x, y, width, height)| quad([x, y], [x + width, y + height], SIDE)).collect();
        let wrap = repeats.map(|repeats| if repeats { Wrap::Repeat } else { Wrap::Clamp });
        let own = Texture::new(&RgbaImage::new(SIDE, SIDE), wrap).own_texels(&islands.concat());
        let is_own = |x: u32, y: u32| own[(y * SIDE + x) as usize];
        // Each own texel says where it is.
        let image = RgbaImage::from_fn(SIDE, SIDE, |x, y| if is_own(x, y) { [x as u8, y as u8, 255, 255] } else { [0, 0, 0, 255] }.into());
        let sampler = json!({"wrapS": wrap[0] as u32, "wrapT": wrap[1] as u32});
        let scratch = gltf_with(&islands, &image, |document| document["samplers"][0] = sampler);
        let padded = repaired(&load(scratch.path("model.gltf")), "");

        let distance = |one: IVec2, other: IVec2| {
            let apart = (one - other).abs();
            IVec2::select(repeats.into(), apart.min(SIDE as i32 - apart), apart).length_squared()
        };
        let seeds: Vec<IVec2> = image.enumerate_pixels().filter(|(x, y, _)| is_own(*x, *y)).map(|(x, y, _)| IVec2::new(x as i32, y as i32)).collect();
        for (x, y, texel) in padded.pages[0].colour().image.enumerate_pixels() {
            let at = IVec2::new(x as i32, y as i32);
            let least = seeds.iter().map(|seed| distance(at, *seed)).min();
            prop_assert_eq!((texel[2], Some(distance(at, IVec2::new(texel[0].into(), texel[1].into())))), (255, least), "at {}", at);
        }
    }
}
