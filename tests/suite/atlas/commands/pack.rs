//! What `pack` writes.

use image::RgbaImage;
use seamscope::atlas::{Compression, Map};
use serde_json::json;

use crate::atlas::{Scratch, assert_draws_the_same, compressed, load, loose_decals, noise, report};
use crate::common::run_with;

#[test]
fn the_same_input_gives_the_same_bytes_and_every_format_reads_back() {
    let scratch = Scratch::new();
    let source = load(loose_decals());
    for format in ["json", "gdx", "xml"] {
        let pack = |folder: &str| {
            let out = scratch.path(&format!("{folder}/{format}"));
            let flags = ["--metadata", format, "--max-size=512", "--rotate", "--trim", "--json"];
            run_with(&[&"atlas", &"pack", &loose_decals(), &"-o", &out], &flags).exits(0).json()
        };
        let printed = pack("first");
        assert_eq!(printed, pack("second"));
        let metadata = format!("first/{format}/{}", printed["metadata"].as_str().unwrap());
        let info = scratch.run(&format!("info @{metadata} --json")).exits(0).json();
        assert_eq!([&info["pages"], &info["frames"]], [&printed["pages"], &printed["frames"]]);
        assert!(info["pages"].as_array().unwrap().len() > 1);
        assert_draws_the_same(&source, &load(scratch.path(&metadata)));
        scratch.run(&format!("check @{metadata}")).exits(0);
    }
    assert!(scratch.files("first") == scratch.files("second"));
}

#[test]
fn an_array_keeps_frames_apart_to_the_last_mip() {
    let scratch = Scratch::new();
    for kind in ["ktx2", "dds"] {
        let printed = scratch
            .run(&format!("pack sample:decals_embossed.json --array --container {kind} -o @{kind} --json"))
            .exits(0)
            .json();
        assert_eq!(printed["first_bleeding_lod"], json!(null));
        let sheet = load(scratch.path(&format!("{kind}/decals_embossed.json")));
        assert_eq!((sheet.pages.len(), sheet.pages[7].maps.len(), sheet.inputs.len()), (8, 2, 3));
        assert_draws_the_same(&load("sample:decals_embossed.json"), &sheet);
        assert_eq!(report(&sheet, "--max-lod 8").clean_to_lod, Some(8));
    }
}

#[test]
fn premultiplied_art_keeps_light_with_no_alpha_and_gets_a_black_gutter() {
    let scratch = Scratch::new();
    let glow = [90, 40, 0, 0];
    scratch.save("in/glow.png", &RgbaImage::from_fn(20, 4, |x, _| if x < 6 { glow } else { [0; 4] }.into()));
    scratch.run("pack @in -o @out --alpha premultiplied --trim --max-lod 0").exits(0);
    let sheet = load(scratch.path("out/atlas.json"));
    let page = &sheet.pages[0];
    let rect = sheet.frames[0].rect;
    assert_eq!((page.premultiplied, rect.to_array()), (true, [1, 1, 6, 4]));
    assert_eq!([0, 1].map(|x| page.colour().image[(x, 2)].0), [[0; 4], glow]);
}

#[test]
fn the_first_lod_that_bleeds_is_found_however_far_past_the_maximum() {
    let scratch = Scratch::new();
    let printed =
        scratch.run("pack sample:decals.json -o @out --max-lod 0 --layout formula --guard 8 --json").exits(0).json();
    let clean_to_lod = report(&load(scratch.path("out/decals.json")), "--max-lod 8").clean_to_lod.unwrap();
    assert!(clean_to_lod > 1 && printed["first_bleeding_lod"] == clean_to_lod + 1, "{}", printed["first_bleeding_lod"]);
}

#[test]
fn every_shipped_level_is_the_raw_one_compressed() {
    let scratch = Scratch::new();
    scratch.save("in/long.png", &noise(600, 9, false, 1));
    let [raw, blocks] = ["none", "bc3"].map(|format| {
        scratch.run(&format!("pack @in -o @{format} --max-lod 1 --container ktx2 --compress {format}")).exits(0);
        load(scratch.path(format).join("atlas.ktx2")).pages[0].colour().stored.clone().unwrap().mips
    });
    assert_eq!([raw.len(), blocks.len()], [10; 2]);
    assert!(raw.iter().zip(blocks).all(|(raw, blocks)| compressed(raw, Compression::Bc3, Map::Colour) == *blocks));
}

#[test]
fn a_pack_keeps_to_the_max_lod_that_its_file_states_unless_a_flag_overrides_it() {
    let scratch = Scratch::new();
    scratch.save("page.png", &noise(32, 16, true, 1));
    let frames = json!({"a": {"frame": {"x": 0, "y": 0, "w": 16, "h": 16}}, "b": {"frame": {"x": 16, "y": 0, "w": 16, "h": 16}}});
    scratch.write("page.json", json!({"frames": frames, "meta": {"maxLod": 5}}).to_string());
    for (flag, max_lod) in [("", 5), ("--max-lod 2", 2)] {
        let printed = scratch.run(&format!("pack @page.json -o @out --json {flag}")).exits(0).json();
        assert_eq!([&printed["max_lod"], &printed["clean_to_lod"]], [max_lod; 2]);
        assert_eq!(load(scratch.path("out/page.json")).usage.max_lod, Some(max_lod));
    }
}
