//! Colour under alpha 0: where a fix may put it, and when it counts as bleed.

use image::RgbaImage;
use serde_json::json;

use super::reference::{BOX, Plane, premultiplied};
use super::{Scratch, assert_draws_the_same, case, load, repaired, report};

fn has_hidden_colour(image: &RgbaImage) -> bool {
    image.pixels().any(|texel| texel[3] == 0 && texel.0 != [0; 4])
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
fn hard_edges_are_dilated_but_in_the_old_spine_form_which_cannot_say() {
    let scratch = Scratch::new();
    scratch.save(
        "p.png",
        &RgbaImage::from_fn(32, 32, |x, y| if x / 8 == 1 && y / 8 == 1 { [200, 0, 0, 255] } else { [0; 4] }.into()),
    );
    for (region, is_dilated) in [("bounds:4,4,16,16", true), ("xy: 4, 4\nsize: 16, 16", false)] {
        scratch.write("p.atlas", format!("p.png\na\n{region}\n"));
        let result = repaired(&load(scratch.path("p.atlas")), "");
        assert_eq!(has_hidden_colour(&result.pages[0].colour().image), is_dilated);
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

#[test]
fn a_neighbours_hidden_colour_is_bleed_where_it_shows() {
    let source = load(case("dilated_neighbours").path("discs.json"));
    assert_eq!(report(&source, "").clean_to_lod, Some(4));
    let result = repaired(&source, "");
    assert_draws_the_same(&source, &result);
    let report = report(&result, "");
    assert_eq!((report.clean_to_lod, report.passes()), (Some(3), false));

    // The first disc is pure red, so what it lacks of red went to its neighbours.
    let page = &result.pages[0].colour().image;
    let level = Plane::of(page).chain(BOX, 4).pop().unwrap();
    let red = f64::from(page[(48, 48)][0]) / 255.0;
    let lack = |uv| red * level.bilinear(uv).w - premultiplied(level.bilinear(uv)).x;
    let expected = level.samples(result.frames[0].rect, page.dimensions(), 2).into_iter().map(lack).fold(0.0, f64::max);
    let found = f64::from(report.frames[0].colour.bleed[4]);
    assert!((found - expected).abs() < 1.0 / 255.0, "{found} is not {expected}");
    // As three.js draws it.
    assert!((found * 255.0 - 29.0).abs() < 1.5, "{found}");
}
