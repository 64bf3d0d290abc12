//! Foreign colour that a player sees as a seam, and that which a player doesn't.

use glam::Vec2;
use image::RgbaImage;
use seamscope::atlas::Report;
use seamscope::support::Verdict;
use serde_json::json;

use super::built::*;
use crate::atlas::{Scratch, load, report};

const GREEN: [u8; 4] = [30, 200, 60, 255];
const YELLOW: [u8; 4] = [240, 220, 30, 255];

fn grey(value: u8) -> [u8; 4] {
    [value, value, value, 255]
}

fn checked(islands: &[Vec<Triangle>], image: &RgbaImage, typed: &str) -> Report {
    report(&load(gltf_with(islands, image, |_| {}).path("model.gltf")), typed)
}

/// A square with a front and a back that meet all round. On a texture of 256, the front is the texels from (40, 64) to
/// (88, 192), and the back is those 128 to the right of them, upside down.
fn pillow(image: &RgbaImage, typed: &str) -> Report {
    let mut text = "mtllib model.mtl\nusemtl skin\nv 0 1 0\nv 1 1 0\nv 1 0 0\nv 0 0 0\n".to_owned();
    for (x, y) in [(40, 64), (88, 64), (88, 192), (40, 192), (168, 192), (216, 192), (216, 64), (168, 64)] {
        text += &format!("vt {} {}\n", f64::from(x) / 256.0, 1.0 - f64::from(y) / 256.0);
    }
    text += "f 1/1 2/2 3/3 4/4\nf 4/8 3/7 2/6 1/5\n";
    let scratch = Scratch::new();
    scratch.write("model.mtl", "newmtl skin\nmap_Kd skin.png\n");
    scratch.save("skin.png", image);
    report(&load(scratch.write("model.obj", text)), typed)
}

/// A texture for [`pillow`]. Each list has the upper and the lower colour of the left side, and then of the right.
fn quartered(art: [[u8; 4]; 4], gutters: [[u8; 4]; 4]) -> RgbaImage {
    RgbaImage::from_fn(256, 256, |x, y| {
        let is_art = (40..88).contains(&(x % 128)) && (64..192).contains(&y);
        let quarter = (x / 128 * 2 + y / 128) as usize;
        if is_art { art[quarter] } else { gutters[quarter] }.into()
    })
}

#[test]
fn a_gutter_that_holds_the_surface_across_the_border_makes_no_seam() {
    let art = [RED, GREEN, YELLOW, BLUE];
    let continued = pillow(&quartered(art, [BLUE, YELLOW, GREEN, RED]), "--max-lod 2");
    assert_eq!(continued.headline(), "Clean to LOD 2");
    assert!(continued.textures[0].border_over[0] > 0.9 && continued.scope().contains("makes no seam: skin.png"));

    let from_the_wrong_end = quartered(art, [YELLOW, BLUE, RED, GREEN]);
    assert_eq!(pillow(&from_the_wrong_end, "").clean_to_lod, None);
    let apart = [quad([40, 64], [88, 192], 256), quad([168, 64], [216, 192], 256)];
    assert_eq!(checked(&apart, &quartered(art, [BLUE, YELLOW, GREEN, RED]), "").clean_to_lod, None);
}

#[test]
fn black_is_no_blend_of_red_and_blue() {
    let red = [255, 0, 0, 255];
    let blue = [0, 0, 255, 255];
    let report = pillow(&quartered([red, red, blue, blue], [BLACK; 4]), "");
    assert!(report.textures[0].border_standing_out[0] > 0.9, "{:?}", report.textures[0]);
}

#[test]
fn a_short_faint_line_is_lost_in_busy_art() {
    let verdict = |darkest: u8, lightest: u8| {
        let mut image =
            RgbaImage::from_fn(256, 256, |x, y| grey(if (x + y) % 2 == 0 { darkest } else { lightest }).into());
        paint(&mut image, [0, 32], [32, 96], grey(40));
        paint(&mut image, [224, 32], [256, 96], grey(40));
        let report = checked(&[quad([32, 32], [224, 224], 256)], &image, "--max-lod 0 --no-srgb");
        assert!(report.textures[0].border_over[0] > 0.05);
        report.verdict
    };
    // Beside the darkest texels, the line is 25 darker still.
    assert_eq!(verdict(90, 160), Verdict::Clean);
    assert_eq!(verdict(90, 110), Verdict::Fault);
}

#[test]
fn a_faint_line_all_round_shows_in_busy_art() {
    let mut image = RgbaImage::from_pixel(256, 256, grey(40).into());
    for (x, y) in (32..224).flat_map(|y| (32..224).map(move |x| (x, y))) {
        image.put_pixel(x, y, grey(if (x + y) % 2 == 0 { 90 } else { 160 }).into());
    }
    let report = checked(&[quad([32, 32], [224, 224], 256)], &image, "--max-lod 0 --no-srgb");
    assert_eq!((report.verdict, report.textures[0].border_standing_out[0]), (Verdict::Fault, 0.0));
}

#[test]
fn data_counts_for_what_it_does_on_screen() {
    let passes = |slot: &str, own: [u8; 3], gutter: [u8; 3]| {
        let opaque = |[red, green, blue]: [u8; 3]| [red, green, blue, 255];
        let mut image = RgbaImage::from_pixel(64, 64, opaque(gutter).into());
        paint(&mut image, [16, 16], [48, 48], opaque(own));
        let scratch = gltf_with(&[quad([16, 16], [48, 48], 64)], &image, |document| {
            document["materials"][0] = json!({"pbrMetallicRoughness": {slot: {"index": 0}}});
        });
        report(&load(scratch.path("model.gltf")), "--max-lod 0").passes()
    };
    // A sample on the border is half gutter.
    assert!(passes("normalTexture", [128, 128, 255], [168, 128, 255]));
    assert!(!passes("normalTexture", [128, 128, 255], [188, 128, 255]));
    assert!(passes("occlusionTexture", [255; 3], [195; 3]));
    assert!(!passes("occlusionTexture", [255; 3], [175; 3]));
    assert!(passes("metallicRoughnessTexture", [0, 250, 0], [0, 130, 0]), "it stays rough");
    assert!(!passes("metallicRoughnessTexture", [0, 120, 0], [0, 0, 0]), "it turns glossy");
    assert!(!passes("metallicRoughnessTexture", [0, 0, 250], [0, 0, 130]));
}

#[test]
fn metalness_bleeds_less_on_a_dark_surface() {
    let passes_on = |base: u8| {
        let mut metalness = RgbaImage::from_pixel(64, 64, [0, 200, 160, 255].into());
        paint(&mut metalness, [16, 16], [48, 48], [0, 200, 0, 255]);
        let colour = RgbaImage::from_pixel(64, 64, grey(base).into());
        let scratch = gltf_with(&[quad([16, 16], [48, 48], 64)], &colour, |document| {
            document["images"] = json!([{"uri": "skin.png"}, {"uri": data_uri(&png(&metalness))}]);
            document["textures"] = json!([{"source": 0}, {"source": 1}]);
            document["materials"][0]["pbrMetallicRoughness"]["metallicRoughnessTexture"] = json!({"index": 1});
        });
        report(&load(scratch.path("model.gltf")), "--max-lod 0").passes()
    };
    assert_eq!([passes_on(45), passes_on(80)], [true, false]);
}

#[test]
fn a_picture_round_a_sphere_fails_only_if_its_poles_bleed_widely() {
    let corner = |x: u32, y: u32| Vec2::new(x as f32, y as f32) / 256.0;
    let mut sphere = Vec::new();
    for x in (0..256).step_by(16) {
        sphere.extend(quad([x, 16], [x + 16, 240], 256));
        sphere.push([corner(x, 16), corner(x + 8, 0), corner(x + 16, 16)]);
        sphere.push([corner(x, 240), corner(x + 16, 240), corner(x + 8, 256)]);
    }
    let with_gaps_black = |teeth: u32| {
        let is_in_gap = |x: u32, y: u32| 2 * (2 * (x % 16) + 1).abs_diff(16) > 2 * y.min(255 - y) + 1;
        let texel = |x: u32, y: u32| if x < 16 * teeth && is_in_gap(x, y) { BLACK } else { YELLOW };
        checked(&[sphere.clone()], &RgbaImage::from_fn(256, 256, |x, y| texel(x, y).into()), "--max-lod 0")
    };
    let here_and_there = with_gaps_black(3);
    assert!(here_and_there.passes() && here_and_there.textures[0].border_over[0] > 0.05);
    assert_eq!(with_gaps_black(16).verdict, Verdict::Fault);
}

#[test]
fn a_very_long_border_is_polled_to_the_same_share() {
    let mut image = RgbaImage::from_pixel(2048, 2048, RED.into());
    let strips: Vec<_> = (0..120).map(|index| quad([16 * index + 8, 24], [16 * index + 16, 2024], 2048)).collect();
    for index in 0..30 {
        paint(&mut image, [16 * index, 0], [16 * index + 8, 2048], BLACK);
    }
    let report = checked(&strips, &image, "--max-lod 0");
    // Black lies along 59 of the 240 long edges.
    assert!((report.textures[0].border_over[0] - 59.0 / 240.0).abs() < 0.003, "{:?}", report.textures[0]);
    assert!(report.frames[0].colour.texels_over[0].abs_diff(4000) <= 8);
}
