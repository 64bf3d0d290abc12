//! The doctor passes this machine's pictures and a real sampler's rounding, and nothing that is wrong.

use glam::{DVec2, DVec3};
use image::{Rgba, RgbaImage, imageops};

use super::comparison::ExpectedPicture;
use super::*;
use crate::support::error::invalid;

/// Each with a name for what is wrong with it.
fn wrong_pictures(right: &RgbaImage) -> Vec<(&'static str, RgbaImage)> {
    let (width, height) = right.dimensions();
    let filled = |colour| RgbaImage::from_pixel(width, height, colour);
    let mut one_pixel = right.clone();
    one_pixel[(0, 0)][1] ^= 0x10;
    let mut red_for_green = right.clone();
    for pixel in red_for_green.pixels_mut() {
        pixel.0.swap(0, 1);
    }
    vec![
        ("blank", filled(Rgba([0; 4]))),
        ("black", filled(Rgba([0, 0, 0, 255]))),
        ("all as its first pixel", filled(right[(0, 0)])),
        ("upside down", imageops::flip_vertical(right)),
        ("shifted by a pixel", RgbaImage::from_fn(width, height, |x, y| right[(x.saturating_sub(1), y)])),
        ("off in one pixel", one_pixel),
        ("red for green", red_for_green),
    ]
}

#[test]
fn each_real_picture_matches_and_no_wrong_one_does() {
    let gpu = &Gpu::headless().unwrap();
    for (workspace, trial) in
        [("volume", volume::trial(gpu)), ("atlas", atlas::trial(gpu)), ("world", world::trial(gpu))]
    {
        let mut trial = trial.unwrap();
        let comparison = trial.compare();
        assert!(comparison.matches(), "{workspace}: {comparison:?}");
        assert!(comparison.pixels_compared > trial.drawn.pixels().len() * 9 / 10, "{workspace}: {comparison:?}");
        for (fault, picture) in wrong_pictures(&trial.drawn) {
            trial.drawn = picture;
            assert!(!trial.compare().matches(), "{workspace} passes when {fault}");
        }
    }
}

/// A weight that is cut to 8 bits moves a sample by up to 1/256 of a texel. A software sampler has no such error.
#[test]
fn the_allowances_take_in_8_bit_weights_and_not_a_tenth_of_a_texel() {
    let gpu = &Gpu::headless().unwrap();
    let mut volume_trial = volume::trial(gpu).unwrap();
    let mut atlas_trial = atlas::trial(gpu).unwrap();
    for (offset, matches) in [(1.0 / 256.0, true), (-1.0 / 256.0, true), (0.1, false)] {
        volume_trial.answer = volume::answer(&volume::noise().unwrap(), DVec3::splat(offset));
        atlas_trial.answer = atlas::answer(&atlas::noise(), DVec2::splat(offset));
        for comparison in [volume_trial.compare(), atlas_trial.compare()] {
            assert_eq!(comparison.matches(), matches, "off by {offset}: {comparison:?}");
        }
    }
}

#[test]
fn a_verdict_counts_the_pixels_past_the_allowance_and_never_passes_what_was_not_compared() {
    let verdict = |answer: fn(DVec2) -> Option<[u8; 4]>| {
        let drawn = RgbaImage::from_pixel(PICTURE_SIZE.x, PICTURE_SIZE.y, Rgba([10; 4]));
        PictureVerdict::new(Ok(Trial { drawn, answer: ExpectedPicture::from_fn(answer), allowance: 3 }))
    };
    assert!(matches!(verdict(|_| Some([13, 7, 10, 10])), PictureVerdict::Matches(_)));
    // The top row, from 10 to 15 in green.
    let differs = verdict(|pixel| (pixel.y < 1.0 && pixel.x < 6.0).then_some([10, 10 + pixel.x as u8, 10, 10]));
    let counts = Comparison { worst_difference: 5, allowance: 3, pixels_compared: 6, pixels_wrong: 2 };
    assert!(matches!(differs, PictureVerdict::Differs(found) if found == counts), "{differs:?}");
    assert!(matches!(verdict(|_| None), PictureVerdict::Differs(_)));
    assert!(matches!(PictureVerdict::new(Err(invalid!("no"))), PictureVerdict::NotChecked { .. }));
}

#[test]
fn on_a_lost_device_nothing_is_checked_and_each_picture_says_why() {
    let gpu = Gpu::headless().unwrap();
    gpu.device.destroy();
    for PictureCheck { verdict, .. } in diagnose(&gpu).pictures {
        assert!(matches!(&verdict, PictureVerdict::NotChecked { error } if error.contains("was lost")), "{verdict:?}");
    }
}
