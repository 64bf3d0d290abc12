//! What block compression does to a check, and to each kind of map.

use glam::DVec4;
use image::RgbaImage;
use seamscope::atlas::{Compression, FindingKind, Map, StoredLevels};
use seamscope::support::Progress;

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

/// By a decoder that shares nothing with the encoder.
fn decoded_bc7(blocks: &[u8], width: u32, height: u32) -> RgbaImage {
    let mut words = vec![0; (width * height) as usize];
    texture2ddecoder::decode_bc7(blocks, width as usize, height as usize, &mut words).unwrap();
    RgbaImage::from_fn(width, height, |x, y| {
        let [blue, green, red, alpha] = words[(y * width + x) as usize].to_le_bytes();
        [red, green, blue, alpha].into()
    })
}

fn as_bc7(image: &RgbaImage) -> Vec<u8> {
    Compression::Bc7.encode(image, Map::Colour.meaning(), &Progress::default()).unwrap()
}

fn psnr(a: &RgbaImage, b: &RgbaImage) -> f64 {
    let squares: f64 = a.iter().zip(b.iter()).map(|(a, b)| f64::from(a.abs_diff(*b)).powi(2)).sum();
    10.0 * (255.0 * 255.0 * a.len() as f64 / squares).log10()
}

#[test]
fn bc7_is_about_as_good_as_the_dds_crates_and_keeps_opaque_texels_opaque() {
    let decals = RgbaImage::clone(&load("sample:decals.json").pages[0].colour().image);
    let decals = image::imageops::crop_imm(&decals, 0, 0, 128, 128).to_image();
    for image in [decals, noise(61, 62, true, 1), noise(63, 61, false, 2)] {
        let (width, height) = image.dimensions();
        let view = dds::ImageView::new(&image, dds::Size::new(width, height), dds::ColorFormat::RGBA_U8).unwrap();
        let mut options = dds::EncodeOptions::default();
        options.quality = dds::CompressionQuality::Fast;
        let mut theirs = Vec::new();
        dds::encode(&mut theirs, view, dds::Format::BC7_UNORM, None, &options).unwrap();

        let ours = decoded_bc7(&as_bc7(&image), width, height);
        let [own_psnr, their_psnr] = [&ours, &decoded_bc7(&theirs, width, height)].map(|found| psnr(&image, found));
        assert!(own_psnr > their_psnr - 0.25, "{own_psnr} dB against {their_psnr}");
        assert!(image.pixels().zip(ours.pixels()).all(|(before, after)| before[3] < 255 || after[3] == 255));
        assert!(ours == compressed(&image, Compression::Bc7, Map::Colour));
    }
}

#[test]
fn bc7_holds_every_flat_colour_exactly_and_a_transparent_block_stays_transparent() {
    let flat = RgbaImage::from_fn(1024, 4, |x, _| [x / 4, 255 - x / 4, x / 4 * 7, x / 4 * 3].map(|v| v as u8).into());
    assert!(decoded_bc7(&as_bc7(&flat), 1024, 4) == flat);

    let mut hidden = noise(64, 64, true, 3);
    hidden.pixels_mut().for_each(|texel| texel[3] = 0);
    assert!(decoded_bc7(&as_bc7(&hidden), 64, 64).pixels().all(|texel| texel[3] == 0));
}

/// Any block of mode 1 with two lines far apart can be stored as it is, if its partition is found and written rightly.
#[test]
fn bc7_finds_each_partition() {
    let block_with = |partition: u128| {
        let fields = [0, 0, 63, 63, 0, 63, 0, 63, 9, 9, 9, 9].into_iter().zip((8..).step_by(6));
        let ends = fields.fold(0, |bits, (end, place): (u128, u32)| bits | end << place);
        (0b10 | partition << 2 | ends | 0x2b5d_396c_a7e1 << 82).to_le_bytes()
    };
    let image = decoded_bc7(&(0..64).flat_map(block_with).collect::<Vec<u8>>(), 256, 4);
    let found = decoded_bc7(&as_bc7(&image), 256, 4);
    let worst = image.iter().zip(found.iter()).map(|(a, b)| a.abs_diff(*b)).max().unwrap();
    assert!(worst <= 20, "a texel is off by {worst}");
}

#[test]
fn a_bc7_block_depends_on_no_other() {
    let image = noise(64, 16, false, 4);
    for (index, block) in (0..).zip(as_bc7(&image).chunks(16)) {
        let alone = image::imageops::crop_imm(&image, index % 16 * 4, index / 16 * 4, 4, 4).to_image();
        assert_eq!(as_bc7(&alone), block);
    }
}
