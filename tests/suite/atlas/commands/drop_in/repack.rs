//! A repack keeps all that it doesn't need to change.

use serde_json::json;

use crate::atlas::{FIXTURES, Scratch, assert_draws_the_same, fixture_text, load, noise, with_fixture};
use crate::common::read_json;

#[test]
fn every_format_keeps_its_frames_their_order_and_their_fields() {
    for (name, command) in FIXTURES.into_iter().flat_map(|name| [(name, "pack"), (name, "repair")]) {
        let scratch = with_fixture(name);
        let printed = scratch.run(&format!("{command} @{name} -o @out --json")).exits(0).json();
        let old = load(scratch.path(name));
        let new = load(scratch.path("out").join(printed["metadata"].as_str().unwrap()));
        assert_eq!(new.format, old.format);
        assert_draws_the_same(&old, &new);
        assert_eq!(new.fields, old.fields, "{name}");
        for (key, value) in old.pages[0].fields.iter().filter(|(key, _)| *key != "size") {
            assert_eq!(&new.pages[0].fields[key], value, "{name}");
        }
        for (old, new) in old.frames.iter().zip(&new.frames) {
            assert_eq!((&old.name, old.rect == new.rect), (&new.name, command == "repair"), "{name}");
            for (key, value) in &old.fields {
                assert_eq!(&new.fields[key], value, "{name}");
            }
        }
    }
}

#[test]
fn a_unity_meta_changes_only_in_its_numbers() {
    let scratch = with_fixture("page.png.meta");
    scratch.run("pack @page.png -o @out --max-lod 2 --rotate --trim").exits(0);
    let old = fixture_text("page.png.meta");
    let new = scratch.text("out/page.png.meta");
    let changed: Vec<_> =
        old.lines().zip(new.lines()).filter(|(old, new)| old != new).map(|(_, new)| new.trim()).collect();
    assert_eq!(old.lines().count(), new.lines().count());
    assert_eq!(changed, ["x: 3", "y: 7", "rect: {x: 19, y: 4, width: 5, height: 9}"]);
    scratch.run("pack @page.png -o @out").exits(0);
    assert!(scratch.text("out/page.png.meta").contains("maxTextureSize: 128\n"));
}

#[test]
fn the_old_libgdx_form_keeps_its_fields_in_their_fixed_order() {
    let scratch = with_fixture("old.atlas");
    scratch.run("pack @old.atlas -o @out").exits(0);
    let keys = |text: String| text.lines().map(|line| line.split(':').next().unwrap().to_owned()).collect::<Vec<_>>();
    assert_eq!(keys(scratch.text("out/old.atlas")), keys(fixture_text("old.atlas")));
}

#[test]
fn a_grid_stays_a_grid() {
    let scratch = Scratch::new();
    let mut page = noise(48, 32, true, 1);
    // Cells that are alike, or empty, still keep their places.
    image::imageops::replace(&mut page, &image::RgbaImage::new(32, 16), 0, 0);
    scratch.save("tiles.png", &page);
    let printed = scratch.run("pack @tiles.png --grid 16x16 -o @out --max-lod 2 --json").exits(0).json();
    assert!(printed["import_settings"].to_string().contains("margin 3 and spacing 16"));
    assert_eq!(
        scratch.run("info @out/tiles.png --grid 16x16 --margin 3 --spacing 16 --json").json()["frames"],
        printed["frames"]
    );
}

#[test]
fn old_and_new_uvs_are_written_for_both_origins() {
    let scratch = with_fixture("hash.json");
    let ran = scratch.run("pack @hash.json -o @out --max-lod 2 --mark-cells").exits(0);
    assert!(ran.stdout.contains("Rects have moved"));
    // 10x6 at 1, 2 of 32x16, and then at 3, 3.
    let row = "plain,0,0,,0.3125,0.375,0.03125,0.125,0.5,0,0,,0.3125,0.375,0.09375,0.1875,0.4375";
    assert_eq!(scratch.text("out/hash_uv.csv").lines().nth(1), Some(row));
    let written = read_json(&scratch.path("out/hash.json"));
    assert_eq!(
        json!([written["meta"]["maxLod"], written["frames"]["plain"]["padding"], written["frames"]["plain"]["outer"]]),
        json!([2, 3, [0, 0, 16, 16]])
    );
}

#[test]
fn a_polygon_takes_its_uvs_along_and_leaves_its_neighbours_behind() {
    let scratch = Scratch::new();
    scratch.save("page.png", &noise(32, 16, true, 1));
    let frame = json!({"frame": {"x": 4, "y": 2, "w": 10, "h": 10}, "verticesUV": [[4, 2], [14, 2], [4, 12]], "triangles": [[0, 1, 2]]});
    scratch.write("page.json", json!({"frames": {"half": frame}}).to_string());
    scratch.run("pack @page.json -o @out").exits(0);
    let sheet = load(scratch.path("out/page.json"));
    assert_eq!(sheet.frames[0].fields["verticesUV"], json!([[9, 9], [19, 9], [9, 19]]));
    let alpha = |x: u32, y: u32| sheet.pages[0].colour().image.get_pixel(9 + x, 9 + y)[3];
    assert_eq!([alpha(0, 0), alpha(4, 5), alpha(5, 5), alpha(9, 9)], [255, 255, 0, 0]);
}

#[test]
fn each_animation_goes_with_its_first_frame_and_tagged_frames_stay_on_one_page() {
    let scratch = Scratch::new();
    scratch.save("page.png", &noise(32, 16, true, 1));
    let frames = json!({"a": {"frame": {"x": 0, "y": 0, "w": 16, "h": 16}}, "b": {"frame": {"x": 16, "y": 0, "w": 16, "h": 16}}});
    scratch
        .write("page.json", json!({"frames": frames, "animations": {"to": ["a", "b"], "fro": ["b", "a"]}}).to_string());
    scratch.run("pack @page.json -o @out --max-size 64").exits(0);
    let animations =
        ["out/page.json", "out/page-1.json"].map(|name| read_json(&scratch.path(name))["animations"].take());
    assert_eq!(animations, [json!({"to": ["a", "b"]}), json!({"fro": ["b", "a"]})]);

    scratch.write("page.json", json!({"frames": frames, "meta": {"frameTags": [{"from": 0, "to": 1}]}}).to_string());
    assert!(scratch.run("pack @page.json -o @out --max-size 64").exits(2).stderr.contains("don't fit one page"));
}
