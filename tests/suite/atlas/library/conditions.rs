//! What a player would see under each of an engine's settings, and that a fix suits them.

use glam::{IVec2, UVec2};
use image::RgbaImage;
use seamscope::atlas::{self, AtlasSettings, FindingKind, Map, MapImage, Report, Sheet};
use seamscope::support::Progress;

use crate::atlas::{case, flags, load, loose_sheet, noise, packed, rect, red_among_green, repaired, report, sheet_of};

fn opened(name: &str, file: &str) -> Sheet {
    atlas::open(&case(name).path(file).as_path().into(), &flags("--guess whole"), &Progress::default()).unwrap()
}

fn kinds(report: &Report) -> Vec<FindingKind> {
    report.findings.iter().map(|finding| finding.kind).collect()
}

/// The sheet has just this finding, and none once its remedy is applied.
#[track_caller]
fn assert_found_and_cured(sheet: &Sheet, typed: &str, kind: FindingKind) -> Report {
    let before = report(sheet, typed);
    assert_eq!(kinds(&before), [kind]);
    let mut settings = AtlasSettings { check: flags(typed), ..AtlasSettings::default() };
    settings.apply(before.findings[0].change.unwrap());
    let fixed = atlas::make_fix(sheet, &settings.fix_settings().unwrap(), &Progress::default()).unwrap();
    let after = report(&fixed.sheet, typed);
    assert!(after.findings.is_empty(), "{:?}", after.findings);
    before
}

fn page_of(sheet: &Sheet) -> &RgbaImage {
    &sheet.pages[0].colour().image
}

#[test]
fn an_engine_that_premultiplies_or_dilates_shows_no_halo_to_cure() {
    let sheet = load(case("premultiplied_on_upload").path("s.json"));
    assert_eq!(kinds(&report(&sheet, "--engine generic")), [FindingKind::Halo]);
    for typed in ["--engine pixi", "--engine pixi --max-lod 4", "--engine unity --on-import dilate", "--engine godot"] {
        assert_eq!(kinds(&report(&sheet, typed)), [], "{typed}");
    }
    // Godot's border is narrower than a texel of LOD 4, and a repair outlasts it.
    assert_found_and_cured(&sheet, "--engine godot --max-lod 4", FindingKind::Halo);
    let stays_straight = |(old, new): (&image::Rgba<u8>, &image::Rgba<u8>)| old[3] == 0 || old == new;
    assert!(page_of(&sheet).pixels().zip(page_of(&repaired(&sheet, "--engine pixi")).pixels()).all(stays_straight));
}

#[test]
fn each_import_step_gives_the_texels_that_its_engine_does() {
    let mut page = noise(40, 30, false, 1);
    for at in rect(5, 5, 25, 20).texels() {
        page[at.into()][3] %= 20;
    }
    let sheet = sheet_of(page.clone(), &[rect(0, 0, 40, 30)]);
    let bordered = RgbaImage::from_fn(40, 30, |x, y| {
        let offset = |at: &UVec2| at.as_ivec2() - IVec2::new(x as i32, y as i32);
        let sources =
            rect(0, 0, 40, 30).texels().filter(|at| offset(at).abs().max_element() <= 4 && page[(*at).into()][3] >= 20);
        let [red, green, blue, _] =
            page[sources.min_by_key(|at| offset(at).length_squared()).map_or((x, y), Into::into)].0;
        [red, green, blue, page[(x, y)][3]].into()
    });
    let premultiplied = RgbaImage::from_fn(40, 30, |x, y| {
        let texel = page[(x, y)].0;
        let scaled = |channel: usize| (f32::from(texel[channel]) * f32::from(texel[3]) / 255.0).round() as u8;
        [scaled(0), scaled(1), scaled(2), texel[3]].into()
    });
    let pictures = |sheet: &Sheet, typed: &str| {
        let progress = &Progress::default();
        let checked = atlas::check(sheet, &flags(typed), progress).unwrap();
        let levels = checked.levels(sheet, 0, Map::Colour, progress).unwrap();
        let last = atlas::Place { frame: 0, lod: 2, map: Map::Colour };
        let strip = atlas::lod_strip(sheet, &checked.report.conditions, &levels, last, 80);
        strip.into_iter().map(|pictures| pictures.in_atlas).collect::<Vec<_>>()
    };
    for (step, held, alpha) in
        [("dilate_border", bordered, "straight"), ("premultiply", premultiplied, "premultiplied")]
    {
        let imported = pictures(&sheet, &format!("--on-import {step}"));
        assert!(imported == pictures(&sheet_of(held, &[rect(0, 0, 40, 30)]), &format!("--alpha {alpha}")), "{step}");
        assert!(imported != pictures(&sheet, ""), "{step}");
    }
}

#[test]
fn a_little_light_on_black_is_measured_as_it_shows() {
    let report = report(&load(case("srgb_edge").path("s.json")), "--srgb");
    assert!(!report.passes());
    assert!((report.frames[0].colour.bleed[4] * 255.0 - 22.0).abs() < 0.6, "{:?}", report.frames[0].colour.bleed);
}

#[test]
fn premultiplied_srgb_mips_have_a_bright_fringe_and_shipped_ones_do_not() {
    let sheet = load(case("premultiplied_srgb").path("d.atlas"));
    assert_eq!(kinds(&report(&sheet, "")), []);
    let halo = &assert_found_and_cured(&sheet, "--srgb", FindingKind::BrightFringe).frames[0].halo;
    assert_eq!([halo[0], (halo[1] * 100.0).round()], [0.0, 29.0]);
    // The disc is white, so each of its colours is its alpha.
    let shipped = repaired(&sheet, "--srgb --container ktx2");
    assert!(shipped.pages[0].colour().level(2).pixels().all(|texel| texel[0].abs_diff(texel[3]) <= 1));
}

#[test]
fn anisotropy_takes_half_its_taps_of_room_on_each_side() {
    let page = load(case("anisotropy").path("page.json"));
    assert_eq!(kinds(&report(&page, "--max-lod 0 --uv-shrink 0.5")), []);
    assert!(!report(&page, "--max-lod 0 --uv-shrink 0.25").passes());
    let typed = "--max-lod 0 --anisotropy 16";
    assert!(!report(&page, typed).passes() && report(&packed(&page, typed), typed).passes());
    assert_found_and_cured(&load(case("anisotropy").path("followed.json")), typed, FindingKind::NarrowGutter);

    let tiles = loose_sheet((0..9).map(|seed| noise(14, 14, true, seed)));
    let sheet = packed(&tiles, "--tight --max-lod 2 --anisotropy 16");
    assert_eq!(sheet.frames[0].fields["padding"], 4 * 8 + 1);
    let reaches = |typed: &str| report(&sheet, typed).frames.iter().any(|frame| frame.worst_bleed() > 0.0);
    assert!(!reaches("--max-lod 2 --anisotropy 16") && reaches("--max-lod 3 --anisotropy 16"));
}

#[test]
fn a_gutter_that_continues_its_tile_is_not_foreign_and_a_fix_keeps_it() {
    for (file, fill, beside) in [("wrap.json", "wrap", 13), ("mirror.json", "mirror", 2)] {
        let sheet = load(case("wrapped_gutter").path(file));
        assert_eq!(kinds(&report(&sheet, "")), [], "{file}");
        assert_eq!(report(&sheet, "--max-lod 5").clean_to_lod, Some(4), "{file}");
        assert!(page_of(&repaired(&sheet, "")) == page_of(&sheet), "{file}");

        let loose = loose_sheet([noise(16, 16, true, 1), noise(16, 16, true, 2)]);
        for result in [packed(&sheet, ""), packed(&loose, &format!("--gutter {fill}"))] {
            let corner = result.frames[0].rect.min;
            let page = page_of(&result);
            assert_eq!(page[(corner.x - 3, corner.y)], page[(corner.x + beside, corner.y)], "{file}");
            assert_ne!(page[(corner.x - 3, corner.y)], page[corner.into()], "{file}");
            assert_eq!(kinds(&report(&result, "")), [], "{file}");
        }
    }
}

#[test]
fn tiles_that_touch_have_no_slack_under_nearest_filtering() {
    let typed = "--filter nearest --max-lod 0";
    let bare = load(case("no_slack").path("bare.json"));
    assert!(assert_found_and_cured(&bare, typed, FindingKind::NoSlack).passes());
    assert_eq!(kinds(&report(&load(case("no_slack").path("extruded.json")), typed)), []);
    assert_eq!(kinds(&report(&bare, "--max-lod 0 --clamp-frames true")), []);
}

#[test]
fn an_alpha_test_loses_coverage_in_plain_mips_and_not_in_shipped_ones() {
    let typed = "--alpha-test 0.5";
    let report_on_leaf = assert_found_and_cured(&opened("alpha_test", "leaf.png"), typed, FindingKind::LostCoverage);
    let kept = [1, 4].map(|lod| (100.0 * (1.0 - report_on_leaf.frames[0].lost_coverage[lod])).round());
    assert_eq!(kept, [34.0, 18.0]);
    assert_eq!(kinds(&report(&opened("alpha_test", "keep.dds"), typed)), []);
}

#[test]
fn odd_sizes_are_noted_where_they_matter_and_nothing_says_how_they_are_halved() {
    // Near the end of an odd page, the two rules are most of a texel apart.
    let sheet = red_among_green(63, &[rect(40, 8, 8, 8), rect(54, 8, 8, 8)]);
    let is_noted = |sheet: &Sheet, typed: &str| kinds(&report(sheet, typed)).contains(&FindingKind::OddSizes);
    assert!(is_noted(&sheet, ""));
    assert!(
        !is_noted(&sheet, "--odd-sizes drop")
            && !is_noted(&sheet, "--engine three")
            && !is_noted(&sheet, "--max-lod 0")
    );
    assert!(!is_noted(&packed(&sheet, ""), ""));
}

#[test]
fn a_distance_field_has_no_halo_and_a_fix_changes_none_of_its_texels() {
    let mut sheet = sheet_of(noise(64, 32, false, 1), &[rect(4, 4, 20, 20), rect(36, 4, 20, 20)]);
    sheet.pages[0].holds_data = true;
    assert!(report(&sheet, "").frames.iter().all(|frame| frame.halo == [0.0; 5]));
    let art = |sheet: &Sheet| -> Vec<_> {
        sheet.frames.iter().flat_map(|frame| frame.rect.texels()).map(|at| page_of(sheet)[at.into()]).collect()
    };
    for result in [repaired(&sheet, "--max-lod 1"), packed(&sheet, "--trim")] {
        assert!(art(&result) == art(&sheet));
        assert_eq!(kinds(&report(&result, "--max-lod 1")), []);
    }
}

#[test]
fn a_data_map_bleeds_only_where_the_colour_shows() {
    let bleed_under = |alpha: u8| {
        let mut sheet = sheet_of(RgbaImage::from_pixel(16, 8, [9, 9, 9, alpha].into()), &[rect(0, 0, 8, 8)]);
        let heights = RgbaImage::from_fn(16, 8, |x, _| [if x < 8 { 128 } else { 228 }; 4].into());
        sheet.pages[0].maps.insert(Map::Height, MapImage::new("test_height.png", heights));
        (report(&sheet, "--max-lod 0").frames[0].maps[&Map::Height].bleed[0] * 255.0).round()
    };
    assert_eq!([255, 51, 0].map(bleed_under), [50.0, 10.0, 0.0]);
}

#[test]
fn a_files_srgb_flag_is_a_setting_however_its_mips_were_filtered() {
    let scratch = crate::atlas::Scratch::new();
    let flat = red_among_green(64, &[rect(8, 8, 13, 13), rect(41, 41, 13, 13)]);
    for (folder, typed) in [("gamma", ""), ("linear", "--srgb")] {
        let progress = &Progress::default();
        let fixed = atlas::repair(&flat, &flags(&format!("--max-lod 2 --container ktx2 {typed}")), progress).unwrap();
        let folder = seamscope::support::output::FolderSettings { folder: scratch.path(folder), force: false };
        atlas::export(&fixed, None, &folder, progress).unwrap();
        std::fs::remove_file(folder.folder.join("test.png")).unwrap();
        let report = report(&load(folder.folder.join("test.ktx2")), "--max-lod 2");
        assert!(report.conditions.sampling.srgb && report.frames.len() == 2);
        assert_eq!(kinds(&report), [], "{typed}");
    }
}
