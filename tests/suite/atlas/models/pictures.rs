//! `atlas render`, for a model.

use image::RgbaImage;

use super::built::*;
use crate::atlas::Scratch;

fn render(scratch: &Scratch, typed: &str) -> RgbaImage {
    scratch.run(&format!("render @model.gltf -o @picture.png --size 256x256 --yaw 0 --pitch 0 {typed}")).exits(0);
    image::open(scratch.path("picture.png")).unwrap().into_rgba8()
}

/// How many pixels of the left and of the right half are like this.
fn count_by_half(picture: &RgbaImage, is_counted: impl Fn([u8; 4]) -> bool) -> [usize; 2] {
    let in_half =
        |half: u32| picture.enumerate_pixels().filter(|(x, _, pixel)| x / 128 == half && is_counted(pixel.0)).count();
    [in_half(0), in_half(1)]
}

pub fn is_hot([red, green, blue, _]: [u8; 4]) -> bool {
    red > 150 && red > blue.saturating_add(40) && green < 245
}

#[test]
fn a_model_is_drawn_upright_with_its_seams_lit_until_it_is_repaired() {
    let mut image = RgbaImage::from_pixel(256, 256, BLACK.into());
    paint(&mut image, [64, 64], [192, 128], RED);
    paint(&mut image, [64, 128], [192, 192], BLUE);
    let scratch = gltf_with(&[quad([64, 64], [192, 192], 256)], &image, |_| {});

    let colour = render(&scratch, "");
    assert!(colour[(128, 64)][0] > 150 && colour[(128, 192)][2] > 150, "red is above blue");
    let edge = |typed: &str| render(&scratch, typed)[(18, 64)][0];
    assert!(edge("--lod 4") + 20 < edge("--lod 0") && edge("--lod 4 --with-repair --wipe 0") == edge("--lod 0"));

    let [before, after] = count_by_half(&render(&scratch, "--view bleed --lod 3 --with-repair"), is_hot);
    assert!(before > 500 && after == 0, "{before} and {after}");
    assert!(count_by_half(&render(&scratch, "--flat --view bleed --lod 3"), is_hot).iter().all(|count| *count > 200));
}

#[test]
fn the_neighbour_test_mixes_two_islands_only_once_they_reach_each_other() {
    let (islands, image) = two_islands(6, BLACK);
    let scratch = gltf_with(&islands, &image, |_| {});
    let is_mixed =
        |pixel: [u8; 4]| pixel[..3].iter().filter(|value| **value > 24).count() == 2 && pixel[..3].contains(&0);
    let mixed = |lod: u32| {
        count_by_half(&render(&scratch, &format!("--view neighbours --lod {lod}")), is_mixed).iter().sum::<usize>()
    };
    assert!(mixed(1) == 0 && mixed(4) > 50, "{} and {}", mixed(1), mixed(4));
}
