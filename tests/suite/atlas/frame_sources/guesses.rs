//! The grid that is proposed for a bare image.

use glam::{UVec2, uvec2};
use image::RgbaImage;
use image::imageops::FilterType::Triangle;
use seamscope::atlas::{GuessedFrames, Sheet};

use super::{open, rects};
use crate::atlas::{Scratch, case, load, noise};
use crate::common::corpus;

/// A blob in each cell, of a size and a colour of its own. The last `empty` cells have none.
fn blobs(count: UVec2, cell: UVec2, empty: u32) -> RgbaImage {
    let looks = noise(count.x, count.y, true, 5);
    RgbaImage::from_fn(count.x * cell.x, count.y * cell.y, |x, y| {
        let position = uvec2(x, y) / cell;
        let look = looks[(position.x, position.y)];
        let from_middle = ((uvec2(x, y) % cell).as_vec2() + 0.5) / cell.as_vec2() - 0.5;
        let is_used = position.y * count.x + position.x + empty < count.element_product();
        if is_used && from_middle.length() < 0.3 + f32::from(look[0]) / 1700.0 { look } else { [0; 4].into() }
    })
}

/// Tiles of a colour and a grain of their own, with clear gaps.
fn tiles(count: UVec2, cell: u32, margin: u32, spacing: u32) -> RgbaImage {
    let size = count * (cell + spacing) - spacing + 2 * margin;
    let colours = noise(count.x, count.y, true, 7);
    let grain = noise(size.x, size.y, true, 8);
    RgbaImage::from_fn(size.x, size.y, |x, y| {
        let at = uvec2(x, y).wrapping_sub(UVec2::splat(margin));
        let position = at / (cell + spacing);
        if position.cmpge(count).any() || (at % (cell + spacing)).max_element() >= cell {
            return [0; 4].into();
        }
        let mut texel = colours[(position.x, position.y)];
        texel[0] = texel[0].saturating_add(grain[(x, y)][0] / 16);
        texel
    })
}

/// Also sees that the flag gives the very same frames, which are then no guess.
#[track_caller]
fn guessed_flag(scratch: &Scratch, file: &str) -> String {
    let guessed = load(scratch.path(file));
    let flag = guessed.guess_to_confirm().unwrap().flag();
    let confirmed = open(scratch, file, &flag).unwrap();
    assert_eq!((rects(&confirmed), confirmed.guess_to_confirm()), (rects(&guessed), None));
    flag
}

#[test]
fn grids_of_each_kind_are_found_and_their_flags_confirm_them() {
    let scratch = Scratch::new();
    for (image, flag) in [
        (blobs(uvec2(2, 2), uvec2(128, 128), 0), "--grid 128x128"),
        (blobs(uvec2(7, 1), uvec2(24, 40), 0), "--grid 24x40"),
        (blobs(uvec2(6, 5), uvec2(33, 21), 8), "--grid 33x21"),
        (
            image::imageops::resize(&blobs(uvec2(3, 3), uvec2(200, 200), 0), 512, 512, Triangle),
            "--grid 170x170 --spacing 1",
        ),
        (tiles(uvec2(9, 7), 8, 0, 0), "--grid 8x8"),
        (tiles(uvec2(6, 5), 16, 0, 1), "--grid 16x16 --spacing 1"),
        (tiles(uvec2(6, 5), 20, 2, 2), "--grid 20x20 --margin 2 --spacing 2"),
        (blobs(uvec2(1, 1), uvec2(64, 64), 0), "--guess whole"),
        (noise(96, 64, true, 1), "--guess whole"),
        (noise(1, 1, true, 1), "--guess whole"),
    ] {
        scratch.save("a.png", &image);
        assert_eq!(guessed_flag(&scratch, "a.png"), flag);
    }
}

#[test]
fn a_tileset_with_black_gaps_is_found_without_its_file() {
    let scratch = case("tiled");
    std::fs::remove_file(scratch.path("tiles.tsx")).unwrap();
    assert_eq!(guessed_flag(&scratch, "tiles.png"), "--grid 32x32 --margin 1 --spacing 1");
}

#[test]
fn a_spark_beside_a_sprite_is_an_island_only_when_islands_are_asked_for() {
    let scratch = Scratch::new();
    let mut image = blobs(uvec2(1, 1), uvec2(50, 50), 0);
    image[(1, 1)] = [255; 4].into();
    scratch.save("a.png", &image);
    let count = |sheet: Sheet| (sheet.frames.len(), sheet.guess_to_confirm());
    assert_eq!(count(load(scratch.path("a.png"))), (1, Some(GuessedFrames::Whole)));
    assert_eq!(count(open(&scratch, "a.png", "--guess islands").unwrap()), (2, None));
}

#[test]
#[ignore = "needs the corpus"]
fn a_decal_sheet_is_found_to_be_two_by_two() {
    for (file, flag) in [("BulletHole_Glass.dds", "--grid 128x128"), ("bullet_hole.png", "--cells 2x2")] {
        assert_eq!(load(corpus("projects/decals-bare").join(file)).guess_to_confirm().unwrap().flag(), flag);
    }
}
