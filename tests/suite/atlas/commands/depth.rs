//! Images come out at the depth that they went in, and in their colour space.

use std::path::Path;

use half::f16;
use image::{DynamicImage, ImageBuffer, Rgba, Rgba32FImage, imageops};
use seamscope::atlas::{Depth, Sheet};

use crate::atlas::{Scratch, case, fixture_text, load};

/// Every value is different from its neighbours in bits that 8 wouldn't hold. The frames of `hash.json` are tiles.
fn words() -> ImageBuffer<Rgba<u16>, Vec<u16>> {
    ImageBuffer::from_fn(32, 16, |x, y| {
        [30_000 + x * 3, 40_000 + y * 5, 1 + x + y, 65_535].map(|word| word as u16).into()
    })
}

/// Each is a half too, and has 8 bits of mantissa as Radiance's are.
fn floats() -> Rgba32FImage {
    Rgba32FImage::from_fn(32, 16, |x, y| [128.0 + x as f32, 64.0 + y as f32, 3.0, 1.0].into())
}

fn write_exr<Sample: exr::prelude::IntoSample>(path: &Path, as_sample: fn(f32) -> Sample) {
    let image = floats();
    let texel = |x: usize, y: usize| {
        let [red, green, blue, _] = image[(x as u32, y as u32)].0.map(as_sample);
        (red, green, blue)
    };
    exr::prelude::write_rgb_file(path, 32, 16, texel).unwrap();
}

fn dds_file(format: dds::Format, texels: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    dds::header::Header::new_image(32, 16, format).write(&mut file).unwrap();
    [&file, texels].concat()
}

fn exact(sheet: &Sheet) -> Rgba32FImage {
    sheet.pages[0].colour().deep[0].to_rgba32f()
}

#[test]
fn every_kind_of_deep_image_comes_back_whole() {
    let scratch = Scratch::new();
    let halves: Vec<f16> = floats().iter().map(|value| f16::from_f32(*value)).collect();
    let as_words = DynamicImage::from(words());
    as_words.save(scratch.path("word.png")).unwrap();
    as_words.save(scratch.path("word.tif")).unwrap();
    floats().save(scratch.path("float.tiff")).unwrap();
    DynamicImage::from(floats()).to_rgb32f().save(scratch.path("float.hdr")).unwrap();
    write_exr(&scratch.path("half.exr"), f16::from_f32);
    write_exr(&scratch.path("float.exr"), |value| value);
    scratch.write("word.dds", dds_file(dds::Format::R16G16B16A16_UNORM, bytemuck::cast_slice(&words())));
    scratch.write("half.dds", dds_file(dds::Format::R16G16B16A16_FLOAT, bytemuck::cast_slice(&halves)));
    scratch.write("float.dds", dds_file(dds::Format::R32G32B32A32_FLOAT, bytemuck::cast_slice(&floats())));

    for file in scratch.names("") {
        let (depth, expected) = match &file[..4] {
            "word" => (Depth::Word, as_words.to_rgba32f()),
            "half" => (Depth::Half, floats()),
            _ => (Depth::Float, floats()),
        };
        let folder = Scratch::new();
        folder.write(&file, scratch.bytes(&file));
        folder.write("s.json", fixture_text("hash.json").replace("page.png", &file));
        let source = load(folder.path("s.json"));
        for command in ["repair --max-lod 0", "pack"] {
            folder.run(&format!("{command} @s.json -o @out --container ktx2")).exits(0);
            let frames = load(folder.path("out/s.json")).frames;
            let stem = file.split('.').next().unwrap();
            for written in [file.clone(), format!("{stem}.ktx2")] {
                let result = load(folder.path("out").join(&written));
                assert_eq!(result.pages[0].colour().encoding.depth, depth, "{written}");
                let page = exact(&result);
                for (old, new) in source.frames.iter().zip(&frames) {
                    // With a texel of the extruded edge on each side.
                    for at in new.rect.grown(1).texels() {
                        let from = at.clamp(new.rect.min, new.rect.max - 1) - new.rect.min + old.rect.min;
                        let [found, expected] = [page[at.into()], expected[from.into()]];
                        let slack = if depth == Depth::Word { 0.1 / 65_535.0 } else { 0.0 };
                        let is_same = found.0.iter().zip(expected.0).all(|(a, b)| (a - b).abs() <= slack);
                        assert!(is_same, "{written} after {command}, at {at}: {found:?} is not {expected:?}");
                    }
                }
            }
        }
    }
}

#[test]
fn sixteen_bit_heights_stay_grey_and_whole() {
    let scratch = case("sixteen_bits");
    let printed = scratch.run("pack @. -o @out --json").exits(0).json();
    scratch.run("repair @out/atlas.json -o @out/again").exits(0);
    for page in ["out/atlas_height.png", "out/again/atlas_height.png"] {
        let page = image::open(scratch.path(page)).unwrap();
        for (frame, source) in printed["frames"].as_array().unwrap().iter().zip(["a_height.png", "b_height.png"]) {
            let [x, y, width, height] = serde_json::from_value(frame["rect"].clone()).unwrap();
            let found = imageops::crop_imm(page.as_luma16().unwrap(), x, y, width, height).to_image();
            assert!(Some(&found) == image::open(scratch.path(source)).unwrap().as_luma16());
        }
    }
}

#[test]
fn frames_that_differ_only_past_8_bits_are_not_copies_and_deep_mips_are_deep() {
    let scratch = Scratch::new();
    scratch.write("in/.keep", "");
    for (name, value) in [("a", 30_000_u16), ("b", 30_001)] {
        let image: ImageBuffer<Rgba<u16>, _> = ImageBuffer::from_pixel(8, 8, [value, value, value, 65_535].into());
        image.save(scratch.path(&format!("in/{name}.png"))).unwrap();
    }
    scratch.run("pack @in -o @out --container dds").exits(0);
    let sheet = load(scratch.path("out/atlas.dds"));
    let level = sheet.pages[0].colour().deep[2].to_rgba16();
    assert_eq!(
        sheet.frames.iter().map(|frame| level[(frame.rect.min / 4).into()][0]).collect::<Vec<_>>(),
        [30_000, 30_001]
    );
}

#[test]
fn colour_chunks_are_kept() {
    let scratch = case("colour_profile");
    let source = scratch.bytes("s.png");
    scratch.write("loose/s.png", &source);
    let chunk = |kind: &[u8]| {
        let start = source.windows(4).position(|bytes| bytes == kind).unwrap() - 4;
        &source[start..][..12 + u32::from_be_bytes(source[start..start + 4].try_into().unwrap()) as usize]
    };
    for (command, page) in [("repair @s.json", "s"), ("pack @s.json", "s"), ("pack @loose", "atlas")] {
        scratch.run(&format!("{command} -o @out")).exits(0);
        let written = scratch.bytes(&format!("out/{page}.png"));
        assert!(written != source && image::load_from_memory(&written).is_ok());
        for chunk in [b"iCCP", b"gAMA"].map(|kind| chunk(kind)) {
            assert!(written.windows(chunk.len()).any(|bytes| bytes == chunk), "{command}");
        }
    }
}

#[test]
fn a_container_keeps_its_colour_space_and_its_number_of_levels() {
    let scratch = Scratch::new();
    let mut file = Vec::new();
    let header = dds::header::Dx10Header::new_image(32, 16, dds::header::DxgiFormat::R8G8B8A8_UNORM_SRGB);
    dds::header::Header::Dx10(header).write(&mut file).unwrap();
    scratch.write("page.dds", [file, crate::atlas::noise(32, 16, false, 1).into_raw()].concat());
    scratch.write("s.json", fixture_text("hash.json").replace("page.png", "page.dds"));
    for command in ["repair", "pack"] {
        scratch.run(&format!("{command} @s.json -o @out")).exits(0);
        let header = dds::header::Header::read(&mut &scratch.bytes("out/page.dds")[..], &Default::default()).unwrap();
        assert_eq!((header.is_srgb(), header.mipmap_count().get()), (true, 1), "{command}");
    }
}

#[test]
fn what_cannot_be_written_again_whole_is_refused() {
    let scratch = Scratch::new();
    let mut file = Vec::new();
    dds::header::Header::new_cube_map(4, 4, dds::Format::R8G8B8A8_UNORM).write(&mut file).unwrap();
    scratch.write("sky.dds", [file, vec![9; 6 * 64]].concat());
    scratch.run("repair @sky.dds -o @out").refuses(&["cube map"]);

    let mut file = std::io::Cursor::new(Vec::new());
    let mut encoder = tiff::encoder::TiffEncoder::new(&mut file).unwrap();
    let mut image = encoder.new_image::<tiff::encoder::colortype::Gray8>(2, 2).unwrap();
    image.encoder().write_tag(tiff::tags::Tag::Orientation, 3_u16).unwrap();
    image.write_data(&[1, 2, 3, 4]).unwrap();
    scratch.write("turned.tif", file.into_inner());
    scratch.run("repair @turned.tif -o @out").refuses(&["turn or mirror"]);
}

#[test]
fn level_0_is_whole_blocks_or_the_report_says_that_it_is_not() {
    let scratch = case("part_blocks");
    assert!(scratch.run("repair @n.json -o @out --compress bc7").exits(0).stdout.contains("not whole blocks"));
    for flags in ["", "--array"] {
        let printed = scratch.run(&format!("pack @n.json -o @out --compress astc6x6 --json {flags}")).exits(0).json();
        assert!(printed["pages"][0]["size"].as_array().unwrap().iter().all(|side| side.as_u64().unwrap() % 6 == 0));
        assert!(!printed["import_settings"].to_string().contains("not whole blocks"));
    }
}
