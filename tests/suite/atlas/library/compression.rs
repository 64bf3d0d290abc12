//! What block compression does to a check, and to each kind of map.

use glam::DVec4;
use image::RgbaImage;
use seamscope::atlas::{Compression, FindingKind, Map, StoredLevels};

use crate::atlas::reference::{Plane, premultiplied, straight};
use crate::atlas::{compressed, load, noise, rect, report, sheet_of};

/// The largest channel of the difference that shows.
fn difference(a: &RgbaImage, b: &RgbaImage) -> Plane {
    let shown = |image, x, y| premultiplied(straight(image, x, y));
    Plane::new(a.dimensions(), |x, y| DVec4::splat((shown(a, x, y) - shown(b, x, y)).abs().max_element()))
}

#[test]
fn bleed_is_the_difference_from_the_frame_compressed_alone() {
    let page = noise(32, 32, true, 1);
    let own = rect(6, 9, 13, 12);
    let isolated = RgbaImage::from_fn(32, 32, |x, y| page[glam::uvec2(x, y).clamp(own.min, own.max - 1).into()]);
    let [together, isolated] = [&page, &isolated].map(|image| compressed(image, Compression::Bc3, Map::Colour));
    let signed = Plane::new((32, 32), |x, y| straight(&together, x, y) - straight(&isolated, x, y));
    let expected =
        signed.peaks(own, (32, 32), 0.0).map(|uv| signed.bilinear(uv).abs().max_element()).fold(0.0, f64::max);
    let found = report(&sheet_of(page, &[own]), "--compress bc3").frames[0].colour.bleed[0];
    assert!(expected > 0.1 && (f64::from(found) - expected).abs() < 1e-5, "{found} is not {expected}");
}

#[test]
fn compression_error_is_the_largest_change_to_a_texel() {
    let page = noise(16, 16, false, 1);
    let whole = rect(0, 0, 16, 16);
    let expected = difference(&page, &compressed(&page, Compression::Bc7, Map::Colour)).worst(whole, (16, 16)).x;
    let found = report(&sheet_of(page, &[whole]), "--compress bc7").frames[0].colour.compression_error[0];
    assert!(expected > 0.1 && (f64::from(found) - expected).abs() < 1e-5, "{found} is not {expected}");
}

#[test]
fn each_kind_of_map_keeps_what_it_needs() {
    for (format, map, texel, expected) in [
        // A data map's alpha hides nothing.
        (Compression::Bc1, Map::Orm, [255, 0, 255, 0], [255, 0, 255, 255]),
        // x is 0.6, so z is 0.8.
        (Compression::Bc5, Map::Normal, [204, 128, 0, 255], [204, 128, 229, 255]),
        (Compression::Bc5, Map::Colour, [10, 20, 30, 40], [10, 20, 30, 40]),
    ] {
        let found = compressed(&RgbaImage::from_pixel(4, 4, texel.into()), format, map)[(1, 1)].0;
        assert!(found.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 1), "{format} made {found:?} of {map}");
    }
}

#[test]
fn a_halo_in_a_compressed_file_is_only_a_note() {
    let mut sheet = load("sample:decals_halo.json");
    for (block, fails) in [(1, true), (4, false)] {
        let stored = StoredLevels { mips: Vec::new(), block: glam::UVec2::splat(block) };
        sheet.pages[0].maps.get_mut(&Map::Colour).unwrap().stored = Some(stored);
        let finding = &report(&sheet, "").findings[0];
        assert_eq!((finding.kind, finding.fails), (FindingKind::Halo, fails));
    }
}
