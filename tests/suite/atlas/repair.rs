//! What a repair changes, and what it leaves.

use glam::DVec3;
use image::RgbaImage;
use proptest::prelude::*;
use seamscope::atlas::{Map, TexelRect};

use super::reference::{BOX, Plane, premultiplied, straight};
use super::{Scratch, assert_draws_the_same, load, noise, rect, red_among_green, repaired, report, sheet_of};
use crate::common::seeded;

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
fn a_repair_changes_nothing_inside_the_rects_of_a_data_map() {
    let source = load("sample:decals_embossed.json");
    let repaired = repaired(&source, "");
    let [old, new] = [&source, &repaired].map(|sheet| &sheet.pages[0].maps[&Map::Normal].image);
    for texel in source.frames.iter().flat_map(|frame| frame.rect.texels()) {
        assert_eq!(old[texel.into()], new[texel.into()], "at {texel}");
    }
}

#[test]
fn a_repair_gives_each_free_texel_to_the_frame_that_reads_it_at_the_finest_lod() {
    // With a threshold of 1 nothing counts as worse, so nothing is held back.
    let rects = [rect(3, 5, 70, 20), rect(90, 120, 50, 30), rect(81, 9, 9, 140), rect(170, 60, 5, 5)];
    let page = noise(192, 256, true, 1);
    let junk = [1, 2, 3, 4];
    let inside = |x, y| rects.iter().any(|rect| rect.contains(glam::uvec2(x, y)));
    let page = image::RgbaImage::from_fn(192, 256, |x, y| if inside(x, y) { page[(x, y)] } else { junk.into() });
    let repaired = repaired(&sheet_of(page.clone(), &rects), "--threshold 1");
    for (x, y, found) in repaired.pages[0].colour().image.enumerate_pixels() {
        let at = glam::uvec2(x, y);
        // Samples in [a, b] read the texels from floor(a/S - 1/2) to ceil(b/S - 1/2).
        let reads = |rect: &&TexelRect, lod: u32| {
            let [first, last] = [rect.min, rect.max].map(|edge| edge.as_dvec2() / f64::from(1 << lod) - 0.5);
            (at >> lod).as_dvec2().clamp(first.floor(), last.ceil()) == (at >> lod).as_dvec2()
        };
        let mut readers = (0..=4).map(|lod| rects.iter().filter(|rect| reads(rect, lod)).collect::<Vec<_>>());
        match readers.find(|readers| !readers.is_empty()).filter(|_| !inside(x, y)) {
            Some(readers) => {
                assert!(readers.iter().any(|rect| page[at.clamp(rect.min, rect.max - 1).into()] == *found), "at {at}")
            }
            None => assert_eq!(*found, page[(x, y)], "at {at}"),
        }
    }
}

#[test]
fn a_repair_extends_edges_as_far_as_the_kernel_and_anisotropy_reach() {
    let sheet = sheet_of(noise(128, 128, true, 1), &[rect(56, 56, 16, 16)]);
    for typed in ["--max-lod 2 --kernel lanczos", "--max-lod 2 --anisotropy 8"] {
        let repaired = repaired(&sheet, typed);
        assert_eq!([report(&sheet, typed).clean_to_lod, report(&repaired, typed).clean_to_lod], [None, Some(2)]);
    }
}

#[test]
fn a_repair_extends_no_tile_into_a_frame_that_was_clean() {
    let tiles = |gap: u32| red_among_green(32, &[rect(8, 8, 8, 8), rect(16 + gap, 8, 8, 8)]);
    // The alpha of the gutter beside the first tile.
    for (gap, typed, clean_to_lod, alpha) in
        [(1, "", 0, 0), (2, "--max-lod 1", 1, 0), (2, "--max-lod 0", 0, 255), (2, "", 1, 0)]
    {
        let repaired = repaired(&tiles(gap), typed);
        let found = (report(&repaired, typed).clean_to_lod, repaired.pages[0].colour().image[(16, 12)][3]);
        assert_eq!(found, (Some(clean_to_lod), alpha), "{gap} apart, {typed}");
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn no_frame_looks_worse_at_any_lod(
        sides in proptest::collection::vec((3..14_u32, 3..14_u32, any::<bool>()), 2..6),
        gap in 0..6_u32,
        gutter in prop::sample::select(vec![[0; 4], [0, 0, 0, 255], [255, 255, 255, 0], [90, 90, 90, 128]]),
        seed in any::<u64>(),
    ) {
        let mut page = RgbaImage::from_pixel(96, 32, gutter.into());
        let mut rects: Vec<TexelRect> = Vec::new();
        for (index, (width, height, is_tile)) in (0..).zip(sides) {
            let own = rect(rects.last().map_or(1, |last| last.max.x + gap), 5, width, height);
            let [red, green, blue, _] = noise(1, 1, true, seed ^ index)[(0, 0)].0;
            for at in own.texels() {
                let is_visible = is_tile || own.shrunk(1).contains(at);
                page.put_pixel(at.x, at.y, if is_visible { [red, green, blue, 255] } else { [0; 4] }.into());
            }
            rects.push(own);
        }
        let result = repaired(&sheet_of(page.clone(), &rects), "--max-lod 3 --alpha straight");
        let result = &*result.pages[0].colour().image;
        for own in &rects {
            let is_tile = page[own.min.into()][3] == 255;
            for (lod, (old, new)) in faults(&page, &rects, *own).into_iter().zip(faults(result, &rects, *own)).enumerate() {
                // Bleed, fade and halo.
                let grown = (new - old) * DVec3::new(1.0, f64::from(is_tile), 1.0);
                prop_assert!(grown.max_element() < 2.5 / 255.0, "{own} at LOD {lod}: {old} became {new}");
            }
        }
    }
}

/// A frame's bleed, fade and halo at LOD 0 to 3, by the reference sampler.
fn faults(page: &RgbaImage, rects: &[TexelRect], own: TexelRect) -> Vec<DVec3> {
    let size = page.dimensions();
    let foreign = Plane::foreign(page, rects, own, false).chain(BOX, 3);
    let plain = Plane::of(page).chain(BOX, 3);
    let weighted = Plane::new(size, |x, y| premultiplied(straight(page, x, y))).chain(BOX, 3);
    let at_lod = |lod: usize| {
        let worst = foreign[lod].worst(own, size);
        DVec3::new(worst.y, worst.z, plain[lod].halo(&weighted[lod], own, size))
    };
    (0..=3).map(at_lod).collect()
}

#[test]
fn a_texel_of_the_shipped_mips_that_two_frames_read_is_a_blend_of_both() {
    let sheet = repaired(&red_among_green(16, &[rect(0, 0, 7, 16), rect(7, 0, 9, 16)]), "--max-lod 1 --container dds");
    let level = &sheet.pages[0].colour().stored.as_ref().unwrap().mips[0];
    assert_eq!([2, 3, 4].map(|x| level[(x, 4)].0), [[255, 0, 0, 255], [128, 128, 0, 255], [0, 255, 0, 255]]);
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
