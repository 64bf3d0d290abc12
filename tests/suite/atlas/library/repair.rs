//! What a repair changes, and what it leaves.

use glam::DVec3;
use image::RgbaImage;
use proptest::prelude::*;
use seamscope::atlas::{Map, TexelRect};

use crate::atlas::reference::{BOX, Bleed, PLAIN_GPU, Plane, premultiplied, straight};
use crate::atlas::{
    Scratch, assert_draws_the_same, case, has_hidden_colour, load, noise, rect, red_among_green, repaired, report,
    sheet_of,
};
use crate::common::seeded;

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
        match readers.find(|readers| !readers.is_empty()) {
            Some(readers) if !inside(x, y) => {
                assert!(readers.iter().any(|rect| page[at.clamp(rect.min, rect.max - 1).into()] == *found), "at {at}")
            }
            _ => assert_eq!(*found, page[(x, y)], "at {at}"),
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
    let foreign = Plane::foreign(page, rects, own).chain(BOX, 3);
    let bleed = Bleed::new(PLAIN_GPU, page, own, 3);
    let plain = Plane::from_image(page).chain(BOX, 3);
    let weighted = Plane::new(size, |x, y| premultiplied(straight(page, x, y))).chain(BOX, 3);
    let at_lod = |lod: usize| {
        let worst = foreign[lod].worst(own, size);
        DVec3::new(bleed.worst(lod, own, 0.0), worst.z, plain[lod].halo(&weighted[lod], own, size))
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
fn a_neighbours_hidden_colour_is_bleed_where_it_shows() {
    let source = load(case("dilated_neighbours").path("discs.json"));
    assert_eq!(report(&source, "").clean_to_lod, Some(4));
    let result = repaired(&source, "");
    assert_draws_the_same(&source, &result);
    let report = report(&result, "");
    assert_eq!((report.clean_to_lod, report.passes()), (Some(3), false));

    // The first disc is pure red, so what it lacks of red went to its neighbours.
    let page = &result.pages[0].colour().image;
    let level = Plane::from_image(page).chain(BOX, 4).pop().unwrap();
    let red = f64::from(page[(48, 48)][0]) / 255.0;
    let lack = |uv| red * level.bilinear(uv).w - premultiplied(level.bilinear(uv)).x;
    let expected = level.samples(result.frames[0].rect, page.dimensions(), 2).into_iter().map(lack).fold(0.0, f64::max);
    let found = f64::from(report.frames[0].colour.bleed[4]);
    assert!((found - expected).abs() < 1.0 / 255.0, "{found} is not {expected}");
    // As three.js draws it.
    assert!((found * 255.0 - 29.0).abs() < 1.5, "{found}");
}
