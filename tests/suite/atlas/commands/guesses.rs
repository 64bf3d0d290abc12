//! What a fix may do with frames that are only a guess.

use image::RgbaImage;
use serde_json::json;

use crate::atlas::{Scratch, case, noise};

#[test]
fn a_repair_changes_only_the_colour_under_alpha_0() {
    let scratch = case("fonts");
    let mut glyphs = image::open(scratch.path("f.png")).unwrap().into_rgba8();
    glyphs.pixels_mut().filter(|texel| texel[3] == 0).for_each(|texel| texel.0 = [0; 4]);
    scratch.save("f.png", &glyphs);
    scratch.save("f_normal.png", &RgbaImage::from_fn(32, 32, |x, _| [112 + x as u8, 128, 255, 255].into()));
    for flags in ["", "--guess islands"] {
        let printed = scratch.run(&format!("repair @f.png -o @out --json {flags}")).exits(0).json();
        assert_eq!([&printed["metadata"], &printed["guessed"]], [&json!("f.png"), &json!(flags.is_empty())]);
        assert_eq!(scratch.names("out"), ["f.png", "f_normal.png"]);
        assert!(scratch.bytes("out/f_normal.png") == scratch.bytes("f_normal.png"));
        let [old, new] = ["f.png", "out/f.png"].map(|name| image::open(scratch.path(name)).unwrap().into_rgba8());
        assert!(old != new, "it is dilated");
        assert!(old.pixels().zip(new.pixels()).all(|(old, new)| old == new || (old[3] == 0 && new[3] == 0)));
    }
}

#[test]
fn a_pack_asks_for_the_guess_to_be_confirmed_and_then_uses_it() {
    let scratch = case("fonts");
    let colours = noise(5, 4, true, 3);
    scratch.save("tiles.png", &RgbaImage::from_fn(120, 80, |x, y| colours[(x / 24, y / 20)]));
    scratch.save("wall.png", &noise(20, 20, true, 1));
    for (file, flag) in [("f.png", "--guess islands"), ("tiles.png", "--grid 24x20"), ("wall.png", "--guess whole")] {
        scratch.run(&format!("pack @{file} -o @out")).refuses(&["a guess", flag]);
        let sizes = |command: String| {
            let printed = scratch.run(&command).exits(0).json();
            printed["frames"].as_array().unwrap().iter().map(|frame| frame["source_size"].clone()).collect::<Vec<_>>()
        };
        assert_eq!(sizes(format!("pack @{file} -o @out {flag} --json")), sizes(format!("info @{file} --json")));
    }
}

#[test]
fn a_lone_sprite_needs_no_confirming() {
    let scratch = Scratch::new();
    scratch.save("dot.png", &RgbaImage::from_fn(9, 9, |x, y| [255 * u8::from(x / 3 == 1 && y / 3 == 1); 4].into()));
    let printed = scratch.run("pack @dot.png -o @out --json").exits(0).json();
    assert_eq!([&printed["metadata"], &printed["frames"][0]["name"]], ["atlas.json", "dot.png"]);
}

#[test]
fn a_grid_packs_into_an_array() {
    let scratch = Scratch::new();
    scratch.save("tiles.png", &noise(48, 32, true, 1));
    let printed = scratch.run("pack @tiles.png --grid 16x16 --array -o @out --json").exits(0).json();
    assert_eq!(printed["pages"].as_array().unwrap().len(), 6);
    assert!(!printed["import_settings"].to_string().contains("spacing"));
}
