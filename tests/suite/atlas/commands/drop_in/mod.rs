//! What a repair or a repack writes is a drop-in replacement, in every format.

mod documents;
mod repack;

use self::documents::Dialect;
use image::{RgbaImage, imageops};
use proptest::prelude::*;
use seamscope::atlas::{Frame, Sheet};
use serde_json::{Value, json};
use strum::VariantArray;

use crate::atlas::{Scratch, assert_draws_the_same, case, fixture_text, load, noise, rect, sheet_of, with_fixture};
use crate::common::{read_json, seeded};

/// A sprite's size, the transparent margin that it is stored with, what was trimmed off it, and whether it is turned.
type Sprite = ((u32, u32), u32, (u32, u32), bool);

/// The sprites in a row, a texel apart.
fn row_of(sprites: &[Sprite], dialect: Dialect) -> Sheet {
    let mut page = RgbaImage::new(24 * sprites.len() as u32, 24);
    let mut frames = Vec::new();
    let mut left = 0;
    for (index, &((width, height), margin, (cut_left, cut_top), is_turned)) in sprites.iter().enumerate() {
        imageops::replace(&mut page, &noise(width, height, index % 3 == 0, index as u64), (left + margin).into(), 1);
        let mut frame = Frame::new(format!("sprite{index}"), 0, rect(left, 1, width + margin, height + 2 * margin));
        frame.rotation = if is_turned { dialect.turn() } else { 0 };
        frame.source_size = frame.upright_size();
        if dialect != Dialect::Unity {
            frame.source_size += glam::uvec2(cut_left * 3, cut_top * 2);
            frame.offset = glam::uvec2(cut_left, cut_top).as_ivec2();
        }
        left = frame.rect.max.x + 1;
        frames.push(frame);
    }
    Sheet { frames, ..sheet_of(page, &[]) }
}

/// The result as the command's report describes it, with its page as another decoder reads it.
fn reported(scratch: &Scratch, printed: &Value) -> Sheet {
    let frame = |frame: &Value| {
        let [x, y, width, height] = serde_json::from_value(frame["rect"].clone()).unwrap();
        Frame {
            rotation: serde_json::from_value(frame["rotation"].clone()).unwrap(),
            source_size: serde_json::from_value(frame["source_size"].clone()).unwrap(),
            offset: serde_json::from_value(frame["offset"].clone()).unwrap(),
            ..Frame::new(frame["name"].as_str().unwrap().to_owned(), 0, rect(x, y, width, height))
        }
    };
    let page = image::open(scratch.path("out/page.png")).unwrap().into_rgba8();
    Sheet { frames: printed["frames"].as_array().unwrap().iter().map(frame).collect(), ..sheet_of(page, &[]) }
}

/// The document must be, to the byte, what the format's own rules give for the frames that the report describes.
/// Those must draw as the old ones did.
fn check_fix(dialect: Dialect, sprites: &[Sprite], command: &str, is_from_windows: bool) {
    let scratch = Scratch::new();
    let source = row_of(sprites, dialect);
    let document = |sheet: &Sheet| {
        let text = dialect.document(&sheet.frames, sheet.pages[0].size());
        if is_from_windows { format!("\u{feff}{}", text.replace('\n', "\r\n")) } else { text }
    };
    scratch.save("page.png", &source.pages[0].colour().image);
    scratch.write(dialect.file(), document(&source));
    let printed = scratch.run(&format!("{command} @{} -o @out --json", dialect.file())).exits(0).json();

    let result = reported(&scratch, &printed);
    assert_draws_the_same(&source, &result);
    assert_eq!(scratch.text(&format!("out/{}", dialect.file())), document(&result), "{dialect:?}, {command}");
    assert_eq!(printed["moved"], command.starts_with("pack"));
    let poses = |sheet: &Sheet| sheet.frames.iter().map(|frame| frame.rotation).collect::<Vec<_>>();
    assert!(command.contains("--rotate") || poses(&result) == poses(&source));

    if command != "pack" {
        return;
    }
    for format in ["json", "gdx", "xml"] {
        let converted = scratch.run(&format!("pack @{} -o @{format} --metadata {format} --json", dialect.file()));
        let metadata = converted.exits(0).json()["metadata"].as_str().unwrap().to_owned();
        assert_draws_the_same(&source, &load(scratch.path(format).join(metadata)));
    }
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn every_frame_draws_as_before_and_only_its_numbers_change(
        sprites in proptest::collection::vec(((1..10_u32, 1..10_u32), 0..7_u32, (0..3_u32, 0..3_u32), any::<bool>()), 1..6),
        is_from_windows in any::<bool>(),
    ) {
        for &dialect in Dialect::VARIANTS {
            for command in ["repair", "pack", "pack --trim --rotate --tight"] {
                check_fix(dialect, &sprites, command, is_from_windows);
            }
        }
    }
}

#[test]
fn trimming_takes_effect_in_every_format_that_allows_it() {
    for &dialect in Dialect::VARIANTS {
        let scratch = Scratch::new();
        let padded = row_of(&[((3, 2), 10, (1, 2), true)], dialect);
        scratch.save("page.png", &padded.pages[0].colour().image);
        scratch.write(dialect.file(), dialect.document(&padded.frames, padded.pages[0].size()));
        scratch.run(&format!("pack @{} -o @out --trim --max-lod 1", dialect.file())).exits(0);
        let result = load(scratch.path("out").join(dialect.file()));
        assert_draws_the_same(&padded, &result);
        let may_trim = !matches!(dialect, Dialect::Gdx | Dialect::OldGdx | Dialect::Unity);
        assert_eq!(result.frames[0].rect.area() < padded.frames[0].rect.area(), may_trim, "{dialect:?}");
    }
}

#[test]
fn a_repair_leaves_the_metadata_as_it_is() {
    for (folder, file) in [
        ("unflagged_premultiplied", "glow.atlas"),
        ("nearest_filter", "px.atlas"),
        ("scale_and_trim", "s@2x.json"),
        ("extra_data", "kids.xml"),
        ("encodings", "latin1.xml"),
        ("encodings", "sjis.xml"),
    ] {
        let scratch = case(folder);
        scratch.run(&format!("repair @{file} -o @out")).exits(0);
        assert!(scratch.bytes(file) == scratch.bytes(&format!("out/{file}")), "{file}");
    }
}

#[test]
fn names_are_read_in_the_declared_encoding_or_refused() {
    let scratch = case("encodings");
    for (file, name) in [("latin1.xml", "épée"), ("sjis.xml", "剣")] {
        scratch.run(&format!("pack @{file} -o @{file}.out")).exits(0);
        assert_eq!(load(scratch.path(&format!("{file}.out/{file}"))).frames[0].name, name);
    }
    scratch.run("repair @cp1252.json -o @out").refuses(&["cp1252.json", "save it as UTF-8"]);

    let utf16 = format!("\u{feff}{}", r#"{"frames": {"é": {"frame": {"x": 0, "y": 0, "w": 8, "h": 8}}}}"#);
    scratch.write("s.json", utf16.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>());
    scratch.run("pack @s.json -o @out").exits(0);
    assert!(scratch.bytes("out/s.json").starts_with(&[0xff, 0xfe, b'{', 0]));
    assert_eq!(load(scratch.path("out/s.json")).frames[0].name, "é");
}

#[test]
fn fields_are_added_only_for_what_was_asked() {
    let scratch = Scratch::new();
    let mut page = RgbaImage::new(32, 16);
    imageops::replace(&mut page, &noise(4, 2, true, 1), 10, 6);
    scratch.save("s.png", &page);
    scratch.write("s.json", r#"{"frames": {"a": {"frame": {"x": 0, "y": 0, "w": 32, "h": 16}}}}"#);
    scratch.run("pack @s.json -o @out").exits(0);
    assert_eq!(
        read_json(&scratch.path("out/s.json")),
        json!({"frames": {"a": {"frame": {"x": 9, "y": 9, "w": 32, "h": 16}}}})
    );

    scratch.run("pack @s.json -o @out --trim --max-lod 0 --mark-cells").exits(0);
    let entry = json!({
        "frame": {"x": 1, "y": 1, "w": 4, "h": 2}, "padding": 1, "outer": [0, 0, 8, 4], "trimmed": true,
        "spriteSourceSize": {"x": 10, "y": 6, "w": 4, "h": 2}, "sourceSize": {"w": 32, "h": 16},
    });
    assert_eq!(read_json(&scratch.path("out/s.json")), json!({"frames": {"a": entry}, "meta": {"maxLod": 0}}));

    // What a repack cures is no longer claimed.
    scratch.write(
        "s.json",
        r#"{"meta": {"pinLod": 3, "uvShrink": 1}, "frames": [{"frame": {"x": 0, "y": 0, "w": 8, "h": 8}}]}"#,
    );
    scratch.run("pack @s.json -o @out --max-lod 1").exits(0);
    assert_eq!(read_json(&scratch.path("out/s.json"))["meta"], json!({"maxLod": 1}));
}

#[test]
fn one_page_stays_one_page_unless_several_are_asked_for() {
    let scratch = case("one_page");
    let source = load(scratch.path("hero.json"));
    for file in ["hero.json", "sparrow.xml"] {
        for (flags, is_split) in [("", false), ("--max-size 2048", true)] {
            let folder = format!("{file}{is_split}");
            let ran = scratch.run(&format!("pack @{file} -o @{folder} {flags}")).exits(0);
            let result = load(scratch.path(&folder).join(file));
            assert_eq!(result.pages.len() > 1, is_split);
            assert_eq!(ran.stderr.contains("PixiJS loses"), is_split && file == "hero.json");
            assert_draws_the_same(&source, &result);
        }
    }
}

#[test]
fn a_page_is_split_within_one_file_where_the_format_has_several() {
    for name in ["phaser.json", "new.atlas", "old.atlas"] {
        let scratch = with_fixture(name);
        scratch.run(&format!("pack @{name} -o @out --max-size 16 --max-lod 1")).exits(0);
        let split = load(scratch.path("out").join(name));
        assert_eq!(split.pages.len(), 2, "{name}");
        assert_draws_the_same(&load(scratch.path(name)), &split);

        // Packed again, each frame stays on its page.
        scratch.run(&format!("pack @out/{name} -o @again")).exits(0);
        let again = load(scratch.path("again").join(name));
        assert_eq!(again.frames.iter().map(|frame| frame.page).collect::<Vec<_>>(), [0, 1]);
        assert_draws_the_same(&split, &again);
    }
}

#[test]
fn a_spine_mesh_keeps_all_that_its_uvs_span() {
    let scratch = case("spine_mesh");
    assert!(scratch.run("pack @m.atlas -o @out --trim").exits(0).stderr.contains("not trimmed"));
    assert_eq!(load(scratch.path("out/m.atlas")).frames[0].rect.size().to_array(), [128, 128]);
}

#[test]
fn fractions_of_a_texel_move_with_their_frame() {
    let scratch = with_fixture("page.png.meta");
    let meta = fixture_text("page.png.meta").replace("x: 1\n", "x: 1.5\n").replace("width: 5,", "width: 4.99998,");
    scratch.write("page.png.meta", meta);
    let source = load(scratch.path("page.png"));
    assert_eq!([source.frames[0].rect, source.frames[1].rect], [rect(1, 2, 11, 6), rect(14, 3, 5, 9)]);
    scratch.run("pack @page.png -o @out").exits(0);
    assert!(scratch.text("out/page.png.meta").contains("x: 9.5\n"));
    assert_draws_the_same(&source, &load(scratch.path("out/page.png")));
}

#[test]
fn swapped_sides_are_corrected_in_every_format() {
    for (name, right, wrong) in [
        ("format2.plist", "{9,5}", "{5,9}"),
        ("format3.plist", "{9, 5}", "{5, 9}"),
        ("hash.json", "\"w\": 9, \"h\": 5", "\"w\": 5, \"h\": 9"),
        ("starling.xml", "width=\"5\" height=\"9\"", "width=\"9\" height=\"5\""),
        ("new.atlas", "14,3,9,5", "14,3,5,9"),
        ("old.atlas", "size: 9, 5", "size: 5, 9"),
    ] {
        let scratch = with_fixture(name);
        scratch.write(name, fixture_text(name).replace(right, wrong));
        scratch.run(&format!("repair @{name} -o @out --swap-rotated")).exits(0);
        assert_eq!(scratch.text(&format!("out/{name}")), fixture_text(name));
    }
}

#[test]
fn a_binary_plist_stays_binary_and_format_3_takes_its_size_from_sprite_size() {
    let scratch = with_fixture("format3.plist");
    let text = fixture_text("format3.plist").replace("{{1, 2}, {10, 6}}", "{{1, 2}, {3, 3}}");
    plist::Value::from_reader_xml(text.as_bytes()).unwrap().to_file_binary(scratch.path("binary.plist")).unwrap();
    scratch.run("pack @binary.plist -o @out").exits(0);
    assert!(scratch.bytes("out/binary.plist").starts_with(b"bplist"));
    assert_draws_the_same(&load(scratch.path("format3.plist")), &load(scratch.path("out/binary.plist")));
}

#[test]
fn an_image_keeps_its_path_and_its_kind_of_file() {
    for (file, written) in
        [("art/Page.TGA", "art/Page.TGA"), ("p.webp", "p.webp"), ("p.bmp", "p.bmp"), ("p.gif", "p.png")]
    {
        let scratch = Scratch::new();
        scratch.write(file, "");
        let art = RgbaImage::from_fn(32, 16, |x, y| [8 * x as u8, 0, 0, 255 * (y % 2) as u8].into());
        art.save(scratch.path(file)).unwrap();
        scratch.write("s.json", fixture_text("hash.json").replace("page.png", file));
        for command in ["repair", "pack"] {
            scratch.run(&format!("{command} @s.json -o @{command}")).exits(0);
            assert_eq!(read_json(&scratch.path(&format!("{command}/s.json")))["meta"]["image"], written);
            assert_draws_the_same(&load(scratch.path("s.json")), &load(scratch.path(&format!("{command}/s.json"))));
        }
    }
}
