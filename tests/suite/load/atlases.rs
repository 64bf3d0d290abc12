use image::RgbaImage;
use serde_json::{Map, Value, json};

use super::run_within;
use crate::atlas::scratch::Scratch;
use crate::common::read_json;

/// A folder with `sheet.json`. Its page is all colours, with a hole in every 64x64 texels.
fn sheet_with(side: u32, rects: impl Iterator<Item = [u32; 4]>) -> Scratch {
    let scratch = Scratch::new();
    let texel = |x: u32, y: u32| {
        let is_hole = x % 64 / 8 == 4 && y % 64 / 8 == 4;
        if is_hole { [0; 4] } else { [x as u8, y as u8, 200, 255] }
    };
    scratch.save("sheet.png", &RgbaImage::from_fn(side, side, |x, y| texel(x, y).into()));
    let frame = |(index, [x, y, w, h]): (usize, [u32; 4])| {
        (format!("frame {index}"), json!({"frame": {"x": x, "y": y, "w": w, "h": h}}))
    };
    let frames: Map<String, Value> = rects.enumerate().map(frame).collect();
    scratch.write("sheet.json", json!({"frames": frames, "meta": {"image": "sheet.png"}}).to_string());
    scratch
}

#[test]
fn thousands_of_names_for_one_rect_are_cut_out_once() {
    let scratch = sheet_with(512, std::iter::repeat_n([0, 0, 512, 512], 2000));
    run_within(200, &scratch.path(""), "atlas pack sheet.json -o packed").exits(0);
    let packed = read_json(&scratch.path("packed/sheet.json"));
    let frames = packed["frames"].as_object().unwrap();
    assert_eq!(frames.len(), 2000);
    assert!(frames.values().all(|frame| frame["frame"] == json!({"x": 9, "y": 9, "w": 512, "h": 512})));
}

#[test]
fn a_pack_of_more_texels_than_an_atlas_can_have_is_refused_before_any_are_cut_out() {
    let scratch = sheet_with(1024, (0..4900).map(|index| [index % 70, index / 70, 512, 512]));
    run_within(200, &scratch.path(""), "atlas pack sheet.json -o packed").refuses(&["texels in all the images"]);
}

#[test]
fn nested_frames_share_their_page() {
    let scratch = sheet_with(768, (0..250).map(|index| [index, index, 768 - 2 * index, 768 - 2 * index]));
    let report = run_within(150, &scratch.path(""), "atlas check sheet.json --max-lod 0 --json").exits(1).json();
    // Each frame has holes with black under them, which dilation cures.
    for frame in report["frames"].as_array().unwrap() {
        let [halo, dilated] = ["halo", "dilated_halo"].map(|key| frame[key][0].as_f64().unwrap());
        assert!(halo > 0.1 && dilated < 0.01, "{frame}");
    }
}

#[test]
fn the_coarse_mips_of_many_frames_are_not_all_held_at_once() {
    let scratch = sheet_with(1024, (0..256).map(|index| [index % 16 * 16 + 384, index / 16 * 16 + 384, 8, 8]));
    let ran = run_within(200, &scratch.path(""), "atlas check sheet.json --max-lod 8 --compress bc7 --json");
    assert_eq!(ran.exits(1).json()["frames"].as_array().unwrap().len(), 256);
}
