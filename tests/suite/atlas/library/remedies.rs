//! Each cause is the true one, and each remedy that is offered clears its finding.

use std::path::Path;

use image::RgbaImage;
use seamscope::atlas::{self, AtlasSettings, FindingKind, Remedy, Report, SampleExplanation, TexelRect};
use seamscope::project::samples::Sample;
use seamscope::project::{Asset, Subject};
use seamscope::support::{Progress, Source, Verdict};

use crate::atlas::{case, corpus_sheets, flags, load, rect, report, sheet_of};
use crate::common::corpus;

/// What the window would show with these settings.
fn report_with(source: &Source, settings: &AtlasSettings) -> Report {
    let progress = &Progress::default();
    let sheet = atlas::open(source, &settings.read, progress).unwrap();
    let Some(fix) = settings.fix_settings() else {
        return atlas::check(&sheet, &settings.check, progress).unwrap().report;
    };
    let fixed = atlas::make_fix(&sheet, &fix, progress).unwrap();
    atlas::recheck(&fixed.sheet, &fixed.settings, 0, None, progress).unwrap().report
}

/// Applies every remedy that a check offers, and returns how many there were.
fn assert_each_remedy_works(source: &Source, typed: &str) -> usize {
    let mut settings = AtlasSettings { check: flags(typed), ..AtlasSettings::default() };
    let sheet = atlas::open(source, &settings.read, &Progress::default()).unwrap();
    let before = report_with(source, &settings);
    // A repack's remedy says to settle these first.
    let can_pack = sheet.repeated_frames().next().is_none();
    let mut answered = settings.clone();
    sheet.guess_to_confirm().into_iter().for_each(|guess| guess.apply_to(&mut answered.read));
    answered.read.no_maps = sheet.unplaced.iter().any(|image| image.stops_a_pack());
    // Another sample may share the page, and so the name.
    answered.output.name = Some("repacked".to_owned());

    let mut remedies: Vec<Remedy> = before.findings.iter().filter_map(|finding| finding.change).collect();
    remedies.dedup();
    remedies.retain(|remedy| can_pack || *remedy != Remedy::Repack);
    for &remedy in &remedies {
        let mut remedied = if remedy == Remedy::Repack { answered.clone() } else { settings.clone() };
        remedied.apply(remedy);
        let after = report_with(source, &remedied);
        for finding in before.findings.iter().filter(|finding| finding.change == Some(remedy)) {
            let left = after.findings.iter().find(|left| left.kind == finding.kind);
            assert!(left.is_none(), "{source} {typed}: {remedy:?} leaves {left:?}");
        }
    }
    if let Some(workaround) = &before.workaround {
        settings.apply(workaround.change);
        assert_ne!(report_with(source, &settings).verdict, Verdict::Fault, "{source} {typed}: {workaround:?}");
    }
    remedies.len()
}

#[test]
fn every_remedy_works_on_every_sample() {
    let mut tried = 0;
    for sample in Sample::for_subject(Subject::Atlas) {
        let Asset::Atlas(source) = (sample.asset)() else { panic!("{} is an atlas", sample.name) };
        let sheet = atlas::open(&source, &Default::default(), &Progress::default()).unwrap();
        let compression = atlas::CheckSettings::default().resolve(&sheet).conditions.compress;
        if !cfg!(feature = "astc") && compression.to_string().starts_with("astc") {
            continue;
        }
        for typed in ["", "--max-lod 1"] {
            tried += assert_each_remedy_works(&source, typed);
        }
    }
    assert!(tried >= 20, "{tried}");
}

#[test]
#[ignore = "needs the corpus"]
fn every_remedy_works_on_every_corpus_sheet() {
    let in_projects = [
        "decals-bare/bullet_hole.png",
        "decals-unity/fasteners - DiffuseAlpha.png",
        "tiled/tmw_desert_spacing.png",
        "fonts/roboto-32.png",
        "ldtk/atlas/Cavernas_by_Adam_Saltsman.png",
        "unity/Assets/Rule Tiles/Rule Override Tile/Sprites/tilemap2.png",
    ];
    let paths = corpus_sheets().map(|(path, _)| path).chain(in_projects.map(|name| corpus("projects").join(name)));
    let tried: usize = paths.map(|path| assert_each_remedy_works(&path.into(), "")).sum();
    assert!(tried >= 15, "{tried}");
}

fn first_remedy(path: &Path, typed: &str) -> Option<Remedy> {
    assert_each_remedy_works(&path.into(), typed);
    report(&load(path), typed).findings[0].change
}

#[test]
fn a_black_gutter_is_dirty_and_no_neighbour_is_blamed() {
    let scratch = case("black_gaps");
    let sheet = load(scratch.path("a.json"));
    let checked = atlas::check(&sheet, &flags("--max-lod 0"), &Progress::default()).unwrap();
    let [finding] = &checked.report.findings[..] else { panic!("{:?}", checked.report.findings) };
    assert_eq!(finding.kind, FindingKind::DirtyGutter);
    assert!(finding.cause.ends_with("takes colour from the gutter."), "{}", finding.cause);
    let worst = SampleExplanation::at_worst(&sheet, &checked.measurement, finding.place.unwrap());
    assert_eq!(worst.unwrap().culprit, None);
}

#[test]
fn a_repair_is_offered_as_far_as_the_gutter_has_room_and_then_a_repack() {
    let scratch = case("black_gaps");
    for (typed, remedy) in [("--max-lod 0", Remedy::Repair), ("--max-lod 1", Remedy::Repair), ("", Remedy::Repack)] {
        assert_eq!(first_remedy(&scratch.path("a.json"), typed), Some(remedy), "{typed}");
    }
}

/// Red and green tiles with a gutter of one texel between them, which has this colour.
fn two_tiles(gutter: [u8; 4]) -> Report {
    let rects: [TexelRect; 2] = [rect(0, 0, 8, 8), rect(9, 0, 8, 8)];
    let texel = |x: u32| match x {
        ..8 => [255, 0, 0, 255],
        8 => gutter,
        _ => [0, 255, 0, 255],
    };
    report(&sheet_of(RgbaImage::from_fn(17, 8, |x, _| texel(x).into()), &rects), "--max-lod 0")
}

#[test]
fn a_neighbours_extruded_edge_is_blamed_on_it_and_a_shared_gutter_cannot_be_repaired() {
    let extruded = &two_tiles([0, 255, 0, 255]).findings[0];
    assert_eq!((extruded.kind, extruded.change), (FindingKind::NarrowGutter, Some(Remedy::Repack)));
    assert!(extruded.cause.ends_with(r#""frame 0" takes colour from "frame 1"."#), "{}", extruded.cause);
    let blue = &two_tiles([0, 0, 255, 255]).findings[0];
    assert_eq!((blue.kind, blue.change), (FindingKind::DirtyGutter, Some(Remedy::Repack)));
    let clear = two_tiles([0; 4]);
    let fade = clear.findings.iter().find(|finding| finding.kind == FindingKind::Fade).unwrap();
    assert_eq!(fade.change, Some(Remedy::Repack));
}

#[test]
fn one_count_of_frames_one_gutter_and_one_lod_limit_are_quoted() {
    let sheet = load("sample:decals.json");
    let report = report(&sheet, "--max-lod 3");
    let count = format!("{} frames bleed", report.bleeding_total);
    assert!(report.headline().starts_with(&count) && report.findings[0].symptom.starts_with(&count));

    let gutter = crate::atlas::packed(&sheet, "--max-lod 3").rects_on(0)[0].min.x;
    assert!(
        report.findings[0].remedy.contains(&format!("a gutter of {gutter} texels")),
        "{}",
        report.findings[0].remedy
    );
    assert_eq!(report.workaround.unwrap().change, Remedy::LimitLod(report.clean_to_lod.unwrap()));
}
