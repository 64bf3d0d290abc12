use std::fs;

use glam::{DVec2, IVec2, UVec2};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::metadata::{gdx, json, starling};
use super::names::NamedFile;
use super::{ReadSettings, edit, load};
use crate::atlas::sheet::{Format, NinePatch, Polygon};
use crate::atlas::{Frame, Sheet, TexelRect};
use crate::support::Progress;
use crate::test_inputs::fixture;

/// A folder with an image of 32x16 called `page.png`.
struct PageFolder(TempDir);

impl PageFolder {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        image::RgbaImage::new(32, 16).save(folder.path().join("page.png")).unwrap();
        Self(folder)
    }

    fn load(&self, name: &str, metadata: impl AsRef<[u8]>) -> Sheet {
        let path = self.0.path().join(name);
        fs::write(&path, metadata).unwrap();
        load(&path.into(), &ReadSettings::default(), &Progress::default()).unwrap()
    }
}

fn fixture_text(name: &str) -> String {
    fs::read_to_string(fixture("atlas").join(name)).unwrap()
}

fn with_first_frame_at(source: &Sheet, corner: UVec2) -> Sheet {
    let mut moved = source.clone();
    moved.frames[0].rect = TexelRect::sized(corner, source.frames[0].rect.size());
    moved
}

fn only_text(files: Vec<NamedFile>) -> String {
    let [file] = files.try_into().unwrap();
    String::from_utf8(file.bytes).unwrap()
}

/// What every fixture says of its second frame.
#[track_caller]
fn assert_is_the_turned_frame(frame: &Frame) {
    assert_eq!(frame.name, "turned");
    assert_eq!(frame.rect.to_array(), [14, 3, 5, 9]);
    assert_eq!(frame.upright_size(), UVec2::new(9, 5));
    assert_eq!(frame.source_size, UVec2::new(12, 10));
    assert_eq!(frame.offset, IVec2::new(2, 1));
}

#[test]
fn each_editor_changes_only_the_numbers_of_a_frame_that_moved() {
    let folder = PageFolder::new();
    for (name, before, after) in [
        ("hash.json", r#""x": 1, "y": 2, "w": 10"#, r#""x": 21, "y": 7, "w": 10"#),
        ("starling.xml", r#"x="1" y="2""#, r#"x="21" y="7""#),
        ("new.atlas", "bounds:1,2,10,6", "bounds:21,7,10,6"),
        ("old.atlas", "xy: 1, 2", "xy: 21, 7"),
        ("format2.plist", "{{1,2},{10,6}}", "{{21,7},{10,6}}"),
        // Unity counts from the bottom: 16 - 7 - 6.
        ("page.png.meta", "x: 1\n        y: 8", "x: 21\n        y: 3"),
    ] {
        let text = fixture_text(name);
        assert_eq!(text.matches(before).count(), 1, "{name}");
        let source = folder.load(name, &text);
        let moved = with_first_frame_at(&source, UVec2::new(21, 7));
        assert_eq!(only_text(edit::edit(&moved, &source).unwrap()), text.replace(before, after), "{name}");
    }
}

#[test]
fn each_writer_states_a_turned_and_trimmed_frame_as_its_reader_takes_it() {
    let folder = PageFolder::new();
    for (name, format) in
        [("hash.json", Format::JsonHash), ("starling.xml", Format::Starling), ("new.atlas", Format::Gdx)]
    {
        let source = folder.load(name, fixture_text(name));
        assert_eq!(source.format, format);
        assert_is_the_turned_frame(&source.frames[1]);
        let files = match format {
            Format::Starling => starling::write(&source).unwrap(),
            Format::Gdx => gdx::write(&source).unwrap(),
            _ => json::write(&source),
        };
        assert_is_the_turned_frame(&folder.load(name, only_text(files)).frames[1]);
    }
}

#[test]
fn a_nine_patch_has_the_same_borders_in_the_words_of_libgdx_phaser_and_pixijs() {
    let folder = PageFolder::new();
    let in_json = |key: &str, borders: Value| {
        let frame = json!({"frame": {"x": 1, "y": 2, "w": 20, "h": 10}, key: borders});
        folder.load("page.json", json!({"frames": {"box": frame}}).to_string()).frames[0].nine_patch
    };
    let expected = Some(NinePatch { left: 1.0, right: 2.0, top: 3.0, bottom: 4.0 });
    let in_gdx = folder.load("page.atlas", "page.png\nbox\nbounds: 1, 2, 20, 10\nsplit: 1, 2, 3, 4\n");
    assert_eq!(in_gdx.frames[0].nine_patch, expected);
    assert_eq!(in_json("scale9Borders", json!({"x": 1, "y": 3, "w": 17, "h": 3})), expected);
    assert_eq!(in_json("borders", json!({"left": 1, "top": 3, "right": 2, "bottom": 4})), expected);
    assert_eq!(in_json("borders", json!("unreadable")), Some(NinePatch::default()));
    assert_eq!(in_json("pivot", json!({"x": 1, "y": 3})), None);
}

#[test]
fn a_polygon_moves_with_its_rect_in_edited_and_in_new_metadata() {
    let folder = PageFolder::new();
    let with_triangles = |triangles: Value| {
        let corners = json!([[4, 2], [14, 2], [4.5, 12]]);
        let frame = json!({"frame": {"x": 4, "y": 2, "w": 10, "h": 10}, "verticesUV": corners, "triangles": triangles});
        folder.load("page.json", json!({"frames": {"half": frame}}).to_string())
    };
    let source = with_triangles(json!([[0, 1, 2]]));
    let corners = vec![DVec2::ZERO, DVec2::new(10.0, 0.0), DVec2::new(0.5, 10.0)];
    assert_eq!(source.frames[0].polygon, Some(Polygon { corners: corners.clone(), triangles: vec![[0, 1, 2]] }));

    let moved = with_first_frame_at(&source, UVec2::new(20, 3));
    for files in [edit::edit(&moved, &source).unwrap(), json::write(&moved)] {
        let written: Value = serde_json::from_str(&only_text(files)).unwrap();
        assert_eq!(written["frames"]["half"]["verticesUV"], json!([[20, 3], [30, 3], [20.5, 13]]));
    }

    let past_the_corners = with_triangles(json!([[0, 1, 3]]));
    assert_eq!(past_the_corners.frames[0].polygon, Some(Polygon { corners, triangles: Vec::new() }));
}
