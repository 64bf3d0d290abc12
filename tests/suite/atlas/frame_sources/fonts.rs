//! BMFont and msdf-atlas-gen.

use image::RgbaImage;

use super::{assert_same_art, open, pack, rects, repair};
use crate::atlas::{Scratch, case, load, noise, rect, report};
use crate::common::corpus;

const TEXT: &str = "info face=\"A b\"\r\ncommon scaleW=16 scaleH=16 pages=2\r\npage id=0 file=\"a 0.png\"\r\n\
    page id=1 file=\"b.png\"\r\nchar id=32 x=0 y=0 width=0 height=0 page=0\r\n\
    char id=65   x=1 y=2 width=3 height=4 xadvance=5 page=0\r\nchar id=66 x=0 y=0 width=16 height=15 page=1\r\n";
const XML: &str = r#"<font><common scaleW="16" scaleH="16"/><pages><page id="0" file="a 0.png"/><page id="1" file="b.png"/>
    </pages><chars><char id="65" x="1" y="2" width="3" height="4" page="0"/>
    <char id="66" x="0" y="0" width="16" height="15" page="1"/></chars></font>"#;
const JSON: &str = r#"{"pages": ["a 0.png", "b.png"], "common": {"scaleW": 16, "scaleH": 16}, "chars": [
    {"id": 65, "x": 1, "y": 2, "width": 3, "height": 4, "xadvance": 5, "page": 0},
    {"id": 66, "x": 0, "y": 0, "width": 16, "height": 15, "xadvance": 5, "page": 1}]}"#;

fn binary() -> Vec<u8> {
    let block = |kind: u8, bytes: &[u8]| [&[kind][..], &(bytes.len() as u32).to_le_bytes(), bytes].concat();
    let words = |words: &[u16]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<u8>>();
    let glyphs = words(&[65, 0, 1, 2, 3, 4, 0, 0, 5, 0x0f00, 66, 0, 0, 0, 16, 15, 0, 0, 5, 0x0f01]);
    let common = block(2, &words(&[18, 16, 16, 16, 2, 0, 0]));
    [b"BMF\x03".to_vec(), common, block(3, b"a 0.png\0b.png\0"), block(4, &glyphs)].concat()
}

fn with_font(name: &str, content: &[u8]) -> Scratch {
    let scratch = Scratch::new();
    scratch.save("a 0.png", &noise(16, 16, true, 1));
    scratch.save("b.png", &noise(16, 16, true, 2));
    scratch.write(name, content);
    scratch
}

#[test]
fn each_form_of_bmfont_is_found_repaired_and_repacked() {
    let forms = [("f.fnt", TEXT.into()), ("f.fnt", XML.into()), ("f.xml", XML.into()), ("f.json", JSON.into())];
    for (name, content) in forms.into_iter().chain([("f.fnt", binary())]) {
        let scratch = with_font(name, &content);
        let font = load(scratch.path("b.png"));
        assert_eq!((rects(&font), font.frames[1].page), (vec![rect(1, 2, 3, 4), rect(0, 0, 16, 15)], 1));
        repair(&scratch, name, "").unwrap();
        assert!(scratch.bytes(&format!("out/{name}")) == content);

        pack(&scratch, name, "--max-lod 2 --trim --rotate --name new").unwrap();
        let packed = load(scratch.path("out").join(name.replace("f.", "new.")));
        assert_same_art(&font, &packed);
        assert_eq!(packed.pages[0].size(), packed.pages[1].size());
        assert_eq!(report(&packed, "--max-lod 2").clean_to_lod, Some(2));
        let stated_width = packed.pages[0].size().x.to_string();
        let original = &packed.originals[0];
        assert!(original.text().contains(&stated_width) || original.bytes[13].to_string() == stated_width);
    }
}

#[test]
fn a_cut_or_channel_packed_font_is_refused() {
    let packed = TEXT.replace("pages=2", "packed=1");
    for (content, cause) in [(&binary()[..60], "cut short"), (packed.as_bytes(), "each channel")] {
        let error = open(&with_font("f.fnt", content), "f.fnt", "").unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn msdf_atlas_gen_counts_from_the_bottom_and_from_texel_centres() {
    let scratch = case("font_files");
    let glyphs = [rect(2, 2, 10, 16), rect(13, 2, 10, 16), rect(2, 20, 3, 11)];
    for file in ["f.fnt", "f.png", "m.json", "m.png"] {
        let font = load(scratch.path(file));
        assert_eq!((rects(&font), font.pages[0].holds_data), (glyphs.into(), false), "{file}");
    }
    assert_eq!(report(&load(scratch.path("m.json")), "").conditions.uv_shrink, 0.5);
    pack(&scratch, "m.json", "").unwrap();
    assert_same_art(&load(scratch.path("m.json")), &load(scratch.path("out/m.json")));

    scratch.write("m.json", scratch.text("m.json").replace("softmask", "msdf"));
    assert!(load(scratch.path("m.png")).pages[0].holds_data);
}

#[test]
fn a_font_whose_glyphs_only_slope_gently_is_a_distance_field() {
    for (slope, is_distance_field) in [(25.0, true), (255.0, false)] {
        let scratch = Scratch::new();
        let alpha = |x: u32, y: u32| (128.0 + slope * (10.0 - (x as f32 - 16.0).hypot(y as f32 - 16.0))) as u8;
        scratch.save("o.png", &RgbaImage::from_fn(32, 32, |x, y| [255, 255, 255, alpha(x, y)].into()));
        let font = scratch.write("o.fnt", "page id=0 file=\"o.png\"\nchar id=79 x=0 y=0 width=32 height=32");
        assert_eq!(load(font).pages[0].holds_data, is_distance_field);
    }
}

#[test]
#[ignore = "needs the corpus"]
fn real_distance_field_fonts_are_known_as_such() {
    for image in ["roboto-32.png", "roboto-regular.png"] {
        let font = load(corpus("projects/fonts").join(image));
        assert!(font.pages[0].holds_data && font.frames.len() > 90);
    }
}
