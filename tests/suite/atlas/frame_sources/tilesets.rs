//! Tiled and LDtk.

use seamscope::atlas::{FindingKind, Format};
use seamscope::support::Verdict;

use super::{assert_same_art, open, pack, rects, repair};
use crate::atlas::{Scratch, case, load, noise, rect, report};
use crate::common::corpus;

const TILESET: &str = r#"<tileset name="a &amp; b" tilewidth="8" tileheight="6" tilecount="6" columns="3">
 <!-- kept -->
 <image source="../art/ground.png" width="24" height="12"/>
</tileset>"#;
const MAP: &str = r#"<map tilewidth="8" tileheight="6">
 <tileset firstgid="1" source="../sets/terrain.tsx"/>
 <tileset firstgid="7" name="props" tilewidth="9" tileheight="9">
  <tile id="4"><image source="../art/tree.png" width="5" height="9"/></tile>
 </tileset>
</map>"#;
const JSON_MAP: &str = r#"{"tilesets": [{"firstgid": 1, "image": "..\/art\/water.png", "imagewidth": 11, "imageheight": 6,
 "margin": 1, "name": "water", "spacing": 1, "tileheight": 4, "tilewidth": 4}], "tilewidth": 4, "type": "map"}"#;

fn project() -> Scratch {
    let scratch = Scratch::new();
    scratch.save("art/ground.png", &noise(24, 12, true, 1));
    scratch.save("art/tree.png", &noise(5, 9, true, 2));
    scratch.save("art/water.png", &noise(11, 6, true, 3));
    scratch.write("sets/terrain.tsx", TILESET);
    scratch.write("maps/level.tmx", MAP);
    scratch.write("maps/sea.json", JSON_MAP);
    scratch
}

#[test]
fn a_tileset_opens_by_either_file_and_its_image_alone_is_never_clean() {
    let scratch = case("tiled");
    for file in ["tiles.tsx", "tiles.png"] {
        let sheet = load(scratch.path(file));
        assert_eq!((sheet.format, sheet.frames.len(), sheet.frames[5].rect), (Format::Tiled, 16, rect(34, 34, 32, 32)));
        assert_eq!(report(&sheet, "--max-lod 0").findings[0].kind, FindingKind::DirtyGutter);
    }
    std::fs::remove_file(scratch.path("tiles.tsx")).unwrap();
    assert_ne!(report(&load(scratch.path("tiles.png")), "--max-lod 0 --filter nearest").verdict, Verdict::Clean);
}

#[test]
fn a_map_has_a_page_for_each_image_and_an_image_only_its_own() {
    let scratch = project();
    assert_eq!(load(scratch.path("maps/level.tmx")).pages.len(), 2);
    let ground = load(scratch.path("art/ground.png"));
    assert_eq!((ground.pages.len(), &*ground.frames[4].name, ground.frames[4].rect), (1, "a & b_4", rect(8, 6, 8, 6)));
    assert_eq!(rects(&load(scratch.path("art/water.png"))), [rect(1, 1, 4, 4), rect(6, 1, 4, 4)]);

    // The map's other image isn't decoded.
    scratch.write("art/ground.png", "no image");
    let tree = load(scratch.path("art/tree.png"));
    assert_eq!((rects(&tree), tree.is_guess), (vec![rect(0, 0, 5, 9)], false));
}

#[test]
fn a_repair_hands_back_the_same_files_in_the_same_folders() {
    let scratch = project();
    repair(&scratch, "maps/level.tmx", "").unwrap();
    assert_eq!(scratch.names("out"), ["art/ground.png", "art/tree.png", "maps/level.tmx", "sets/terrain.tsx"]);
    assert_eq!([scratch.text("out/maps/level.tmx"), scratch.text("out/sets/terrain.tsx")], [MAP, TILESET]);
}

#[test]
fn a_repack_keeps_each_tile_at_its_id() {
    for (file, flags) in
        [("maps/level.tmx", "--trim --rotate"), ("maps/sea.json", ""), ("sets/terrain.tsx", "--max-lod 2")]
    {
        let scratch = project();
        scratch.write("maps/level.tmx", MAP.replace("<tile id=\"4\"", "<tile id=\"4\" y=\"2\" height=\"6\""));
        pack(&scratch, file, flags).unwrap();
        let packed = load(scratch.path("out").join(file));
        assert_same_art(&load(scratch.path(file)), &packed);
        assert_eq!(report(&packed, "--max-lod 2").clean_to_lod, Some(2), "{file}");
    }
    let scratch = project();
    pack(&scratch, "sets/terrain.tsx", "--name new").unwrap();
    let text = scratch.text("out/sets/new.tsx");
    assert!(text.contains("<!-- kept -->") && text.contains("source=\"../new.png\""), "{text}");
}

#[test]
fn a_repack_that_would_change_what_a_map_shows_is_refused() {
    let scratch = project();
    assert!(pack(&scratch, "maps/level.tmx", "").unwrap_err().to_string().contains("tree.png is a whole image"));
    scratch.write("maps/twice.tmx", format!("<map>{TILESET}{}</map>", TILESET.replace("\"8\"", "\"12\"")));
    assert!(pack(&scratch, "maps/twice.tmx", "").unwrap_err().to_string().contains("more than one way"));
}

#[test]
fn a_map_with_a_missing_image_is_never_clean() {
    let scratch = project();
    std::fs::remove_file(scratch.path("art/ground.png")).unwrap();
    assert_eq!(report(&load(scratch.path("maps/level.tmx")), "--max-lod 0").verdict, Verdict::NotChecked);
    assert!(open(&scratch, "sets/terrain.tsx", "").unwrap_err().to_string().contains("ground.png\" is missing"));
}

#[test]
fn a_bad_tileset_is_an_error_that_names_it() {
    let scratch = project();
    for (width, cause) in [("0", "a cell can't be 0x6"), ("x", "not a number"), ("99", "no cell of 99x6 fits")] {
        scratch.write("sets/terrain.tsx", TILESET.replace("tilewidth=\"8\"", &format!("tilewidth=\"{width}\"")));
        let error = open(&scratch, "art/ground.png", "").unwrap_err().to_string();
        assert!(error.contains("terrain.tsx") && error.contains(cause), "{error}");
    }
}

#[test]
fn ldtk_is_told_what_to_change() {
    let scratch = Scratch::new();
    scratch.save("art/cave.png", &noise(21, 12, true, 1));
    let project = r#"{"defs": {"tilesets": [
        {"identifier": "Icons", "relPath": null, "tileGridSize": 16, "spacing": 0, "padding": 0},
        {"identifier": "Cave", "relPath": "art/cave.png", "tileGridSize": 8, "spacing": 1, "padding": 2}]}}"#;
    scratch.write("game.ldtk", project);
    assert_eq!(rects(&load(scratch.path("art/cave.png"))), [rect(2, 2, 8, 8), rect(11, 2, 8, 8)]);

    let packed = pack(&scratch, "game.ldtk", "--max-lod 1").unwrap();
    let [first, second] = rects(&packed)[..] else { panic!() };
    let told = format!("a spacing of {} and a padding of {}", second.min.x - first.max.x, first.min.x);
    assert!(scratch.text("out/game_changes.txt").contains(&told));

    // LDtk numbers a column that is cut short, so dropping it would move every later id.
    scratch.save("art/cave.png", &noise(26, 12, true, 1));
    assert!(pack(&scratch, "game.ldtk", "").unwrap_err().to_string().contains("tile ids"));
}

#[test]
#[ignore = "needs the corpus"]
fn real_tilesets_are_found_from_their_images() {
    for (image, count) in [
        ("tiled/tmw_desert_spacing.png", 48),
        ("tiled/hexmini.png", 20),
        ("ldtk/atlas/Cavernas_by_Adam_Saltsman.png", 384),
    ] {
        let sheet = load(corpus("projects").join(image));
        assert_eq!((sheet.frames.len(), sheet.is_guess), (count, false), "{image}");
    }
}
