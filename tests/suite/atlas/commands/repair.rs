//! What `repair` writes, and where a fix may put colour under alpha 0.

use image::RgbaImage;
use serde_json::json;

use crate::atlas::{Scratch, assert_draws_the_same, case, has_hidden_colour, load, noise};

#[test]
fn a_repair_moves_no_rect_and_says_how_far_it_is_clean() {
    let scratch = Scratch::new();
    // Opaque tiles, 4 texels apart, with other art in the gutter: each can have 2, which is enough for LOD 2.
    scratch.save("tiles.png", &noise(64, 64, true, 1));
    let grid = "@tiles.png --grid 12x12 --margin 2 --spacing 4";
    assert_eq!(scratch.run(&format!("check {grid} --json")).exits(1).json()["clean_to_lod"], serde_json::Value::Null);
    let repaired = scratch.run(&format!("repair {grid} -o @out --json --container ktx2")).exits(0).json();
    assert_eq!(repaired["frames"], scratch.run(&format!("info {grid} --json")).json()["frames"]);
    assert_eq!([&repaired["clean_to_lod"], &repaired["first_bleeding_lod"]], [2, 3]);
    scratch.run("check @out/tiles.json --max-lod 2").exits(0);
    scratch.run("check @out/tiles.ktx2 --max-lod 2").exits(0);

    let shrunk = scratch.run(&format!("repair {grid} -o @out --json --max-lod 3 --uv-shrink 4")).exits(0).json();
    assert_eq!((&shrunk["clean_to_lod"], &shrunk["findings"][0]["kind"]), (&3.into(), &"uv_shrink".into()));
    // 4x4 of 12x12 are left.
    assert!((shrunk["findings"][0]["size"].as_f64().unwrap() - 8.0 / 9.0).abs() < 1e-6);

    let embossed = scratch.run("repair sample:decals_embossed.json -o @out --json").exits(0).json();
    let before = scratch.run("check sample:decals_embossed.json --json").json();
    assert_eq!(embossed["clean_to_lod"], before["clean_to_lod"], "it is as clean as it was, in its normal map too");

    scratch.run("repair sample:decals_halo.json -o @out").exits(0);
    assert_draws_the_same(&load("sample:decals_halo.json"), &load(scratch.path("out/decals_halo.json")));
}

#[test]
fn shrunken_uvs_are_written_out() {
    let scratch = Scratch::new();
    scratch.save("tiles.png", &noise(32, 16, true, 1));
    scratch.run("repair @tiles.png --grid 16x16 --uv-shrink 2 -o @out").exits(0);
    let row = "cell_1,0,0,,0.5,1,0.5,0,0,0,0,,0.375,0.75,0.5625,0.125,0.125";
    assert_eq!(scratch.text("out/tiles_uv.csv").lines().nth(2), Some(row));
}

#[test]
fn every_libgdx_rotation_is_written_as_it_was_read() {
    let scratch = Scratch::new();
    scratch.save("page.png", &noise(32, 16, true, 1));
    let regions = "a\nbounds:0,0,4,6\nrotate:true\nb\nbounds:8,0,4,6\nrotate:180\nc\nbounds:16,0,4,6\nrotate:270\n";
    scratch.write("page.atlas", format!("page.png\n{regions}"));
    scratch.run("repair @page.atlas -o @out").exits(0);
    assert!(scratch.text("out/page.atlas").ends_with(regions));
}

#[test]
fn a_page_that_is_premultiplied_without_saying_so_gets_none() {
    let scratch = case("unflagged_premultiplied");
    scratch.write("loose/glow.png", scratch.bytes("glow.png"));
    for (command, page) in [
        ("repair @glow.atlas", "glow"),
        ("pack @glow.atlas", "glow"),
        ("repair @glow.png --guess whole", "glow"),
        ("pack @loose", "atlas"),
    ] {
        for (flags, is_dilated) in [("", false), ("--alpha straight", true)] {
            let ran = scratch.run(&format!("{command} -o @out --json {flags}"));
            let image = image::open(scratch.path(&format!("out/{page}.png"))).unwrap().into_rgba8();
            assert_eq!(has_hidden_colour(&image), is_dilated, "{command} {flags}");
            let metadata = scratch.text(&format!("out/{}", ran.json()["metadata"].as_str().unwrap()));
            assert!(!metadata.contains("pma") && !metadata.contains("premultiplied"));
        }
    }
}

#[test]
fn a_region_that_spine_multiplies_gets_none() {
    let scratch = Scratch::new();
    scratch.save(
        "p.png",
        &RgbaImage::from_fn(128, 32, |x, y| {
            if x % 64 / 8 == 1 && y / 8 == 1 { [200, 0, 0, 100] } else { [0; 4] }.into()
        }),
    );
    scratch.write("p.atlas", "p.png\nshadow\nbounds:4,4,16,16\nbody\nbounds:68,4,16,16\n");
    let slots = json!([{"name": "under", "blend": "multiply"}, {"name": "over"}]);
    let skins = json!([{"attachments": {"under": {"blob": {"path": "shadow"}}, "over": {"body": {}}}}]);
    scratch.write("hero.json", json!({"skeleton": {}, "slots": slots, "skins": skins}).to_string());
    for command in ["repair", "pack"] {
        scratch.run(&format!("{command} @p.atlas -o @out")).exits(0);
        let result = load(scratch.path("out/p.atlas"));
        let corners = result.frames.iter().map(|frame| result.pages[0].colour().image[frame.rect.min.into()].0);
        assert_eq!(corners.collect::<Vec<_>>(), [[0; 4], [200, 0, 0, 0]]);
    }
}
