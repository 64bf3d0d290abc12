//! What a pack guarantees.

use image::{RgbaImage, imageops};
use proptest::prelude::*;
use seamscope::atlas::{Compression, Map, MapImage, Sheet};
use seamscope::support::Progress;

use crate::atlas::reference::{BOX, Plane, TENT};
use crate::atlas::{assert_draws_the_same, cell_of, loose_sheet, noise, packed, recoloured, rect, report, sheet_of};
use crate::common::seeded;

/// The first LOD at which recolouring the rest of the page changes a sample of the frame.
fn first_leak(sheet: &Sheet, frame: usize, kernel: &[f64], compression: Compression, last: u32) -> Option<u32> {
    let page = &sheet.pages[sheet.frames[frame].page].colour().image;
    let levels = |page: &RgbaImage| match compression {
        Compression::None => Plane::from_image(page).chain(kernel, last),
        _ => std::iter::once(page.clone())
            .chain(seamscope::texture::Recipe::default().chain(page, last))
            .map(|level| {
                Plane::from_image(&compression.round_trip(&level, Map::Colour.meaning(), &Progress::default()).unwrap())
            })
            .collect(),
    };
    let leaks = |(a, b): (&Plane, &Plane)| {
        let samples = a.samples(sheet.frames[frame].rect, page.dimensions(), 2);
        samples.into_iter().any(|uv| !a.bilinear(uv).abs_diff_eq(b.bilinear(uv), 1e-9))
    };
    levels(page).iter().zip(&levels(&recoloured(sheet, frame))).position(leaks).map(|lod| lod as u32)
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn recolouring_the_others_changes_no_sample_and_visible_texels_come_back(
        sprites in proptest::collection::vec((1..40_u32, 1..40_u32, any::<bool>(), any::<u64>()), 2..7),
        max_lod in 0..4_u32,
        (options, kernel, compression) in prop::sample::select(vec![
            ("", BOX, Compression::None),
            ("--rotate --trim", BOX, Compression::Bc1),
            ("--metadata gdx --rotate", BOX, Compression::Bc3),
            ("--tight", BOX, Compression::None),
            ("--tight --rotate --max-size 64", BOX, Compression::None),
            ("--tight --compress bc3", BOX, Compression::Bc3),
            ("--tight --kernel tent", TENT, Compression::None),
            ("--tight --layout formula", BOX, Compression::None),
        ]),
    ) {
        let source = loose_sheet(sprites.iter().map(|(width, height, is_opaque, seed)| noise(*width, *height, *is_opaque, *seed)));
        let sheet = packed(&source, &format!("--max-lod {max_lod} {options}"));
        assert_draws_the_same(&source, &sheet);
        for frame in 0..sheet.frames.len() {
            prop_assert_eq!(first_leak(&sheet, frame, kernel, compression, max_lod), None);
        }
        let report = report(&sheet, if kernel == TENT { "--kernel tent" } else { "" });
        prop_assert!(report.passes(), "{:?}", report.findings);
    }
}

#[test]
fn shipped_mips_of_a_wide_kernel_owe_nothing_to_the_other_frames() {
    let shipped = |others: u64| {
        let sprites = (0..9).map(|index| noise(20, 20, index % 2 == 0, if index == 4 { 0 } else { others + index }));
        let sheet = packed(&loose_sheet(sprites), "--tight --max-lod 3 --kernel lanczos --compress bc7");
        let mips = sheet.pages[0].colour().stored.clone().unwrap().mips;
        let in_cell = |lod: u32| {
            let level =
                Compression::Bc7.round_trip(&mips[lod as usize - 1], Map::Colour.meaning(), &Progress::default());
            let [x, y, width, height] = cell_of(&sheet, 4).to_array().map(|number| number >> lod);
            imageops::crop_imm(&level.unwrap(), x, y, width, height).to_image()
        };
        [1, 2, 3, 4].map(in_cell)
    };
    let a = shipped(10);
    let b = shipped(20);
    assert!(a[..3] == b[..3] && a[3] != b[3]);
}

#[test]
fn a_tight_pack_has_no_room_to_spare() {
    let sheet = packed(&loose_sheet((0..9).map(|seed| noise(14, 14, true, seed))), "--tight --max-lod 2");
    assert_eq!(sheet.pages[0].size().to_array(), [60, 60]);
    assert_eq!(first_leak(&sheet, 4, BOX, Compression::None, 4), Some(3));
    assert!(first_leak(&sheet, 4, BOX, Compression::Bc1, 2).is_some());
}

#[test]
fn tiles_are_extruded_and_cut_outs_get_their_nearest_colour_under_a_transparent_gutter() {
    let red = [200, 0, 0, 255];
    let blue = [0, 0, 200, 90];
    let tile = RgbaImage::from_fn(6, 6, |x, y| if (x, y) == (2, 2) { [1, 2, 3, 0] } else { red }.into());
    let cut_out =
        RgbaImage::from_fn(9, 1, |x, _| [red, [9, 9, 9, 0], blue][usize::from(x > 0) + usize::from(x == 8)].into());
    let source = loose_sheet([tile, cut_out]);
    let texel = |sheet: &Sheet, frame: usize, x: i32, y: i32| {
        let at = sheet.frames[frame].rect.min.saturating_add_signed(glam::ivec2(x, y));
        sheet.pages[0].colour().image.get_pixel(at.x, at.y).0
    };
    let sheet = packed(&source, "");
    assert_eq!([texel(&sheet, 0, -9, -9), texel(&sheet, 0, 2, 2)], [red, [200, 0, 0, 0]]);
    let row = [-5, 3, 5, 12].map(|x| texel(&sheet, 1, x, 4 * (x % 2 - 1)));
    assert_eq!(row, [[200, 0, 0, 0], [200, 0, 0, 0], [0, 0, 200, 0], [0, 0, 200, 0]]);
    let overridden = packed(&source, "--cut-out 0.png --tile 1.png");
    assert_eq!([texel(&overridden, 0, -1, 0), texel(&overridden, 1, 9, 0)], [[200, 0, 0, 0], blue]);
}

#[test]
fn trimming_keeps_half_a_step_and_is_off_unless_asked_for() {
    let mut image = RgbaImage::new(64, 40);
    imageops::replace(&mut image, &noise(10, 10, true, 1), 20, 3);
    let source = loose_sheet([image]);
    assert_eq!(packed(&source, "").frames[0].rect.size().to_array(), [64, 40]);
    let frame = &packed(&source, "--trim").frames[0];
    assert_eq!((frame.rect.size().to_array(), frame.offset.to_array()), ([26, 21], [12, 0]));
}

#[test]
fn copies_are_stored_once_and_mirror_images_when_asked() {
    let art = noise(11, 7, false, 1);
    let source = loose_sheet([art.clone(), imageops::flip_horizontal(&art), art.clone(), imageops::rotate180(&art)]);
    for (typed, stored) in [("", 3), ("--flip --rotate", 1)] {
        let sheet = packed(&source, typed);
        assert_eq!(sheet.rects_on(0).len(), stored);
        assert_draws_the_same(&source, &sheet);
    }
}

#[test]
fn pages_are_powers_of_two_up_to_2048_unless_one_frame_needs_more() {
    let flat = |width, height, shade| RgbaImage::from_pixel(width, height, [shade, 0, 0, 255].into());
    let sizes = |sheet: Sheet| sheet.pages.iter().map(|page| page.size().to_array()).collect::<Vec<_>>();
    assert_eq!(
        sizes(packed(&loose_sheet((0..5).map(|shade| flat(1000, 1000, shade))), "")),
        [[2048, 2048], [1024, 1024]]
    );
    assert_eq!(sizes(packed(&loose_sheet([flat(2100, 30, 0)]), "")), [[4096, 64]]);
}

#[test]
fn shipped_mips_are_weighted_by_alpha() {
    let checks = RgbaImage::from_fn(8, 8, |x, _| if x % 2 == 0 { [255, 0, 0, 255] } else { [0, 0, 255, 51] }.into());
    let sheet = packed(&loose_sheet([checks]), "--max-lod 1 --container dds");
    let at = sheet.frames[0].rect.min / 2 + 1;
    assert_eq!(sheet.pages[0].colour().stored.as_ref().unwrap().mips[0].get_pixel(at.x, at.y).0, [213, 0, 43, 153]);
}

#[test]
fn a_pack_for_anisotropy_is_clean_under_it() {
    let source = loose_sheet((0..4).map(|seed| noise(10, 10, true, seed)));
    let passes =
        |typed: &str| report(&packed(&source, &format!("--tight --max-lod 2 {typed}")), "--anisotropy 8").passes();
    assert!(passes("--anisotropy 8") && !passes(""));
}

#[test]
fn a_nine_patch_is_not_trimmed() {
    let page = image::RgbaImage::from_fn(32, 32, |x, y| [255 * u8::from((x, y) == (16, 16)); 4].into());
    let mut source = sheet_of(page, &[rect(0, 0, 32, 32); 2]);
    source.frames[0].nine_patch = Some(seamscope::atlas::NinePatch { left: 4.0, right: 4.0, top: 4.0, bottom: 4.0 });
    let sizes: Vec<_> = packed(&source, "--trim --max-lod 0").frames.iter().map(|frame| frame.rect.size().x).collect();
    assert_eq!(sizes, [32, 1]);
}

#[test]
fn normals_follow_the_surface_when_a_frame_is_turned_or_mirrored() {
    for (typed, green) in [("", -1), ("--green-down", 1)] {
        // Of a surface whose height is the red channel.
        let normal = |image: &RgbaImage, x: u32, y: u32| {
            let fall = |from: (u32, u32), to: (u32, u32)| (i32::from(image[from][0]) - i32::from(image[to][0])) / 3;
            [fall((x - 1, y), (x + 1, y)), green * fall((x, y - 1), (x, y + 1))].map(|slope| (128 + slope) as u8)
        };
        for (rotation, flip) in [(90, [false, false]), (0, [true, false]), (270, [false, true])] {
            let heights = noise(16, 16, true, 1);
            let normals = RgbaImage::from_fn(16, 16, |x, y| {
                let [across, up] = normal(&heights, x.clamp(1, 14), y.clamp(1, 14));
                [across, up, 200, 255].into()
            });
            let mut source = sheet_of(heights, &[rect(0, 0, 16, 16)]);
            source.pages[0].maps.insert(Map::Normal, MapImage::new("test_normal.png", normals));
            source.frames[0].rotation = rotation;
            source.frames[0].flip = flip.into();
            let sheet = packed(&source, &format!("--flip {typed}"));
            assert!(sheet.frames[0].rotation == 0 && !sheet.frames[0].flip.any());
            for at in sheet.frames[0].rect.shrunk(1).texels() {
                let found = sheet.pages[0].maps[&Map::Normal].image[at.into()];
                let expected = normal(&sheet.pages[0].colour().image, at.x, at.y);
                assert!(found.0.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 1), "{rotation}, {flip:?} {typed}");
            }
        }
    }
}

#[test]
fn a_flipped_frame_is_set_upright_for_metadata_that_cannot_say_so() {
    let mut source = sheet_of(noise(16, 16, true, 1), &[rect(2, 2, 8, 6)]);
    source.frames[0].flip.x = true;
    for (typed, stays_flipped) in [("", true), ("--metadata gdx", false)] {
        let result = packed(&source, typed);
        assert_eq!(result.frames[0].flip.x, stays_flipped, "{typed}");
        assert_draws_the_same(&source, &result);
    }
}

#[test]
fn names_for_one_rect_share_a_cell_and_keep_their_own_offsets_and_poses() {
    let mut page = RgbaImage::new(24, 24);
    imageops::replace(&mut page, &noise(5, 7, true, 1), 9, 6);
    let mut source = sheet_of(page, &[rect(2, 2, 20, 20); 4]);
    for (frame, shift) in source.frames.iter_mut().zip(0..) {
        frame.source_size += 4;
        frame.offset.x = shift;
    }
    source.frames[3].rotation = 90;
    for flags in ["--max-lod 0 --trim", "--max-lod 0 --trim --rotate --flip"] {
        let result = packed(&source, flags);
        assert_draws_the_same(&source, &result);
        assert_eq!(result.frames[0].rect.area(), 35);
        assert_eq!(result.frames[0].rect, result.frames[2].rect);
    }
}
