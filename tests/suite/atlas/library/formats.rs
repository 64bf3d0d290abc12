//! Images with no metadata, blocks, and a file's own mips.

use image::RgbaImage;
use seamscope::atlas::{Compression, FindingKind, Map};
use seamscope::support::Progress;

use crate::atlas::{Scratch, load, noise, rect, report};

#[test]
fn with_no_metadata_a_grid_or_islands_are_proposed_as_a_guess() {
    let scratch = Scratch::new();
    let colours = noise(5, 4, true, 3);
    let tiles =
        load(scratch.save("tiles.png", &RgbaImage::from_fn(120, 80, |x, y| *colours.get_pixel(x / 24, y / 20))));
    assert_eq!((tiles.frames.len(), tiles.frames[6].rect, tiles.is_guess), (20, rect(24, 20, 24, 20), true));

    // A ring with a dot in it is one sprite.
    let ring = rect(2, 3, 11, 11);
    let dot = rect(7, 8, 1, 1);
    let bar = rect(20, 5, 17, 4);
    let is_visible = |at| (ring.contains(at) && !ring.shrunk(2).contains(at)) || dot.contains(at) || bar.contains(at);
    let sprites = RgbaImage::from_fn(41, 19, |x, y| [255 * u8::from(is_visible(glam::uvec2(x, y))); 4].into());
    let islands = load(scratch.save("sprites.png", &sprites));
    assert_eq!(islands.frames.iter().map(|frame| frame.rect).collect::<Vec<_>>(), [ring, bar]);
    assert!(islands.notes[0].contains("a guess"));
}

#[test]
fn block_decoding_agrees_with_a_second_decoder() {
    type Decode = fn(&[u8], usize, usize, &mut [u32]) -> Result<(), &'static str>;
    let formats: &[(Compression, Decode)] = &[
        (Compression::Bc3, texture2ddecoder::decode_bc3),
        (Compression::Bc7, texture2ddecoder::decode_bc7),
        #[cfg(feature = "astc")]
        (Compression::Astc4x4, texture2ddecoder::decode_astc_4_4),
        #[cfg(feature = "astc")]
        (Compression::Astc6x6, texture2ddecoder::decode_astc_6_6),
    ];
    let image = RgbaImage::from_fn(26, 14, |x, y| [9 * x as u8, 200 - 5 * y as u8, 70, 18 * y as u8].into());
    for &(format, decode) in formats {
        let progress = &Progress::default();
        let mut theirs = vec![0; 26 * 14];
        decode(&format.encode(&image, Map::Colour.meaning(), progress).unwrap(), 26, 14, &mut theirs).unwrap();
        for ((ours, theirs), source) in
            format.round_trip(&image, Map::Colour.meaning(), progress).unwrap().pixels().zip(theirs).zip(image.pixels())
        {
            let [blue, green, red, alpha] = theirs.to_le_bytes();
            assert!(ours.0.iter().zip([red, green, blue, alpha]).all(|(a, b)| a.abs_diff(b) <= 2), "{format}");
            assert!(
                ours.0.iter().zip(source.0).all(|(a, b)| a.abs_diff(b) <= 32),
                "{format} gave {ours:?} for {source:?}"
            );
        }
    }
}

#[test]
fn a_files_own_mips_are_what_is_measured() {
    let scratch = Scratch::new();
    // Level 0 has a wide gutter. In level 1, the texels beside the frame are red.
    let level = |side: u32, beside: [u8; 4]| {
        let own = rect(side / 4, side / 4, side / 4, side / 4);
        RgbaImage::from_fn(side, side, |x, y| {
            if own.contains(glam::uvec2(x, y)) { [0, 0, 200, 128] } else { beside }.into()
        })
    };
    for (beside, bleed) in [([0, 0, 200, 0], 0.0), ([255, 0, 0, 255], 0.75)] {
        let mut file = Vec::new();
        dds::header::Header::new_image(32, 32, dds::Format::R8G8B8A8_UNORM)
            .with_mipmap_count(2)
            .write(&mut file)
            .unwrap();
        scratch.write("own.dds", [file, level(32, [0, 0, 200, 0]).into_raw(), level(16, beside).into_raw()].concat());
        let path = scratch.write("own.json", r#"{"frames": {"a": {"frame": {"x": 8, "y": 8, "w": 8, "h": 8}}}}"#);
        let report = report(&load(path), "");
        assert_eq!(report.frames[0].colour.bleed, [0.0, bleed]);
        assert_eq!(report.findings.first().map(|finding| finding.kind), (bleed > 0.0).then_some(FindingKind::OwnMips));
    }
}

#[test]
fn an_image_is_found_in_any_letter_case_and_unicode_form() {
    for (on_disk, named) in [
        ("art/Pages/Sheet.png", r"..\\ART\\pages\\sheet.PNG"),
        ("data/Cafe\u{301}/Me\u{301}nu.png", "caf\u{e9}/M\u{c9}NU.png"),
        ("data/\u{d55c}.png", "\u{1112}\u{1161}\u{11ab}.png"),
    ] {
        let scratch = Scratch::new();
        let image = noise(8, 8, true, 1);
        scratch.save(on_disk, &image);
        // A folder that has the name exactly, but not the image.
        scratch.write("ART/pages/other.txt", "");
        let frames = r#"{"one": {"frame": {"x": 0, "y": 0, "w": 4, "h": 4}}}"#;
        let text = format!(r#"{{"frames": {frames}, "meta": {{"image": "{named}"}}}}"#);
        assert!(*load(scratch.write("data/frames.json", text)).pages[0].colour().image == image, "{named}");
    }
}
