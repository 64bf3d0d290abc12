//! One resolution of the settings, which a check, a repair and a pack share.

use std::sync::Arc;

use glam::UVec2;
use seamscope::atlas::{
    self, AtlasSettings, CheckSettings, Compression, FixKind, Map, ResolvedSettings, Sheet, StoredLevels, Usage,
};
use seamscope::support::output::FolderSettings;
use seamscope::support::{Error, Progress};
use seamscope::texture::Recipe;

use crate::atlas::{Scratch, flags, load, rect, red_among_green};

/// Two tiles that touch, with what its metadata states, and with this many mips of its own if it is a DDS file.
fn tiles(stated: &str, own_mips: Option<u32>) -> Sheet {
    let mut sheet = red_among_green(32, &[rect(8, 8, 8, 8), rect(16, 8, 8, 8)]);
    sheet.usage = flags::<Usage>(stated);
    if let Some(count) = own_mips {
        let colour = sheet.pages[0].maps.get_mut(&Map::Colour).unwrap();
        let mips = Recipe::default().chain(&colour.image, count).into_iter().map(Arc::new).collect();
        colour.stored = Some(StoredLevels { mips, block: UVec2::ONE });
    }
    sheet
}

#[test]
fn the_max_lod_is_the_flags_then_the_files_then_4_for_a_check_a_repair_and_a_pack_alike() {
    let progress = &Progress::default();
    for (typed, stated, own_mips, max_lod) in [
        ("", "", None, 4),
        ("", "", Some(3), 3),
        // A full chain states no limit.
        ("", "", Some(5), 4),
        ("", "--max-lod 2", Some(5), 2),
        ("", "--max-lod 2 --pin-lod 3", None, 3),
        ("--max-lod 1", "--max-lod 2 --pin-lod 3", Some(5), 1),
    ] {
        let sheet = tiles(stated, own_mips);
        let case = format!("{typed:?} on a file that states {stated:?} and has {own_mips:?} mips");
        assert_eq!(atlas::check(&sheet, &flags(typed), progress).unwrap().report.max_lod, max_lod, "{case}");
        assert_eq!(atlas::repair(&sheet, &flags(typed), progress).unwrap().settings.max_lod, max_lod, "{case}");
        let packed = atlas::pack(&sheet, &flags(typed), progress).unwrap();
        assert_eq!(packed.settings.max_lod, max_lod, "{case}");
        // Content lies half a step and a texel into its cell.
        assert_eq!(packed.sheet.rects_on(0)[0].min, UVec2::splat((1 << max_lod) / 2 + 1), "{case}");
    }
}

#[test]
fn a_pack_is_compressed_as_the_file_says_unless_a_flag_says_otherwise() {
    let sheet = tiles("--compress bc1", None);
    for (typed, format) in
        [("", Compression::Bc1), ("--compress bc3", Compression::Bc3), ("--compress none", Compression::None)]
    {
        let packed = atlas::pack(&sheet, &flags(typed), &Progress::default()).unwrap();
        assert_eq!(packed.settings.conditions.compress, format, "{typed}");
        assert_eq!(packed.sheet.usage.compress.unwrap_or_default(), format, "{typed}");
    }
}

#[test]
fn a_repack_goes_to_the_lod_that_is_pinned_and_is_judged_without_the_pin_or_the_shrink() {
    let sheet = tiles("--max-lod 1 --uv-shrink 2", None);
    let settings =
        AtlasSettings { check: flags("--pin-lod 3"), fix: Some(FixKind::Repack), ..AtlasSettings::default() };
    let packed = atlas::make_fix(&sheet, &settings.fix_settings().unwrap(), &Progress::default()).unwrap();
    let plain = flags::<CheckSettings>("--max-lod 3").resolve(&tiles("", None));
    assert_eq!(ResolvedSettings { origins: plain.origins, ..packed.settings }, plain);
}

#[test]
fn a_second_check_measures_again_only_if_it_must_and_reports_as_a_fresh_one_would() {
    let progress = &Progress::default();
    let sheet = load("sample:decals.json");
    let first = atlas::check(&sheet, &flags("--max-lod 2"), progress).unwrap();
    let first_levels = first.levels(&sheet, 0, Map::Colour, progress).unwrap();
    for (typed, keeps_measurement, keeps_mips) in [
        ("--max-lod 2 --threshold 0.3", true, true),
        ("--max-lod 1", true, true),
        ("--max-lod 3", false, true),
        ("--max-lod 2 --uv-shrink 1", false, true),
        ("--max-lod 2 --kernel tent", false, false),
        ("--max-lod 2 --compress bc1", false, false),
    ] {
        let settings: CheckSettings = flags(typed);
        let second = atlas::recheck(&sheet, &settings.resolve(&sheet), 0, Some(&first), progress).unwrap();
        assert_eq!(Arc::ptr_eq(&first.measurement, &second.measurement), keeps_measurement, "{typed}");
        let levels = second.levels(&sheet, 0, Map::Colour, progress).unwrap();
        assert_eq!(Arc::ptr_eq(&first_levels, &levels), keeps_mips, "{typed}");
        let fresh = atlas::check(&sheet, &settings, progress).unwrap();
        assert_eq!(serde_json::json!(second.report), serde_json::json!(fresh.report), "{typed}");
    }
}

#[test]
fn cancelled_work_stops_and_writes_nothing() {
    let sheet = tiles("", None);
    let packed = atlas::pack(&sheet, &flags(""), &Progress::default()).unwrap();
    let scratch = Scratch::new();
    let folder = FolderSettings { folder: scratch.path("out"), force: false };
    let cancelled = &Progress::default();
    cancelled.cancel();
    assert!(matches!(atlas::check(&sheet, &flags(""), cancelled), Err(Error::Cancelled)));
    assert!(matches!(atlas::repair(&sheet, &flags(""), cancelled), Err(Error::Cancelled)));
    assert!(matches!(atlas::pack(&sheet, &flags(""), cancelled), Err(Error::Cancelled)));
    assert!(matches!(atlas::deliver(&packed, &folder, cancelled), Err(Error::Cancelled)));
    assert!(!scratch.path("out").exists());
}
