//! Files that other programs wrote.

use seamscope::atlas::Map;

use seamscope::texture::Texels;
use serde_json::{Value, json};

use crate::atlas::{Scratch, assert_draws_the_same, corpus_sheets, has_opaque_edge, load, packed, report};
use crate::common::corpus;

#[test]
#[ignore = "needs the corpus"]
fn every_sheet_agrees_with_an_independent_reader() {
    for (path, expected) in corpus_sheets() {
        let floored = |pair: &Value| [0, 1].map(|at| pair[at].as_f64().unwrap().floor() as i32);
        let theirs = expected["frames"].as_array().unwrap().iter();
        let theirs: Vec<_> = theirs
            .map(|frame| json!([frame["rect"], frame["rotated"], floored(&frame["offset"]), frame["source_size"]]))
            .collect();
        let ours = load(&path)
            .frames
            .into_iter()
            .map(|frame| json!([frame.rect.to_array(), frame.rotation != 0, frame.offset, frame.source_size]));
        assert_eq!(ours.collect::<Vec<_>>(), theirs, "{}", path.display());
    }
}

#[test]
#[ignore = "needs the corpus"]
fn no_tile_of_a_real_sheet_bleeds_more_after_a_repair_and_no_art_changes() {
    for (path, _) in corpus_sheets() {
        let source = load(&path);
        let result = crate::atlas::repaired(&source, "");
        assert_draws_the_same(&source, &result);
        let [before, after] = [&source, &result].map(|sheet| report(sheet, ""));
        for ((frame, before), after) in source.frames.iter().zip(before.frames).zip(after.frames) {
            let is_tile = has_opaque_edge(&source.pages[frame.page].colour().image, frame.rect);
            let has_grown =
                |before: &[f32], after: &[f32]| before.iter().zip(after).any(|(old, new)| *new > old + 0.008);
            let bleeds_more = is_tile && has_grown(&before.colour.bleed, &after.colour.bleed);
            assert!(!bleeds_more && !has_grown(&before.halo, &after.halo), "{} in {}", frame.name, path.display());
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn the_maps_of_real_unity_sheets_move_with_their_frames() {
    let sprites = corpus("projects/unity/Assets/Normal Mapping/Sprites/sprites.png");
    let decals = corpus("projects/decals-unity/fasteners - DiffuseAlpha.png");
    for (path, map_count) in [(sprites, 1), (decals, 2)] {
        let source =
            seamscope::atlas::open(&path.into(), &crate::atlas::flags("--guess islands"), &Default::default()).unwrap();
        let result = packed(&source, "");
        assert_eq!(result.pages[0].maps.len(), 1 + map_count);
        for (old, new) in source.frames.iter().zip(&result.frames) {
            for (map, texture) in source.pages[0].maps.iter().skip(1) {
                assert!(texture.image.cropped(old.rect) == result.pages[0].maps[map].image.cropped(new.rect));
            }
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn sheets_with_no_metadata_are_guessed_rightly() {
    assert_eq!(
        load(corpus("atlas/sheets/kenney-rpg-grid/RPGpack_sheet.png")).frames[0].rect.size().to_array(),
        [64, 64]
    );
    assert!(load(corpus("atlas/sheets/kenney-enemies-nometa/enemies_spritesheet.png")).frames.len() > 10);
}

#[test]
#[ignore = "needs the corpus"]
fn the_space_sprites_take_under_half_of_the_formulas_area() {
    let source = load(corpus("atlas/loose/space"));
    let [tight, formula, usual] = ["--tight", "--tight --layout formula", ""].map(|typed| packed(&source, typed));
    assert_eq!(source.frames.len(), 294);
    assert!(
        tight.area() <= 1340 * 1340 && tight.area() * 2 <= formula.area(),
        "{} and {}",
        tight.area(),
        formula.area()
    );
    assert!(usual.pages.len() == 1 && usual.pages[0].size().max_element() <= 2048);
    for sheet in [tight, formula, usual] {
        assert_draws_the_same(&source, &sheet);
        assert!(report(&sheet, "").passes());
    }
}

#[test]
#[ignore = "needs the corpus"]
fn the_scifi_decals_keep_their_normal_maps() {
    let source = load(corpus("atlas/loose/scifi-decals"));
    let sheet = packed(&source, "");
    assert_eq!(sheet.frames.len(), 4);
    for (old, new) in source.frames.iter().zip(&sheet.frames) {
        let [x, y, width, height] = new.rect.to_array();
        let normals = image::imageops::crop_imm(&*sheet.pages[new.page].maps[&Map::Normal].image, x, y, width, height);
        assert!(normals.to_image() == *source.pages[old.page].maps[&Map::Normal].image);
    }
    assert!(report(&sheet, "").passes());
}

#[test]
#[ignore = "needs the corpus"]
fn shipped_mips_of_real_tiles_pass_with_every_kernel_stated_or_not() {
    let source = load(corpus("atlas/sheets/kenney-tiles-xml/tiles_spritesheet.xml"));
    for kernel in ["tent", "kaiser", "lanczos"].map(|kernel| format!("--kernel {kernel}")) {
        let sheet = packed(&source, &format!("--max-lod 2 --container dds {kernel}"));
        for typed in [&*kernel, ""] {
            let findings = report(&sheet, typed).findings;
            assert!(findings.is_empty(), "{kernel}, checked with {typed:?}: {findings:?}");
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn a_ktx2_file_that_is_stored_bottom_up_is_read_top_down() {
    let path = corpus("atlas/gpu/ktx2/orient-up-metadata.ktx2");
    let scratch = Scratch::new();
    let mut file = std::fs::read(&path).unwrap();
    let value = file.windows(17).position(|bytes| bytes == b"KTXorientation\0rd").unwrap();
    file[value + 16] = b'u';
    let [down, up] = [path, scratch.write("up.ktx2", file)].map(|path| load(path).pages[0].colour().image.clone());
    assert!(down != up && image::imageops::flip_vertical(&*down) == *up);
}
