//! Each cause has a sample that shows it and a remedy that cures it.

use seamscope::atlas::{
    self, Alpha, AtlasSettings, FindingKind, Gutter, LodPictures, Map, Place, Remedy, Report, SampleExplanation,
    TexelOwner,
};
use seamscope::project::source_at;
use seamscope::support::Progress;

use crate::atlas::{flags, load, rect, red_among_green, report, sheet_of};

/// As scripts read them.
fn kinds(report: &Report) -> Vec<String> {
    report.findings.iter().map(|finding| serde_json::json!(finding.kind).as_str().unwrap().to_owned()).collect()
}

/// The report on an atlas once a remedy has been applied.
fn remedied(path: &str, remedy: Remedy) -> Report {
    let progress = &Progress::default();
    let mut settings = AtlasSettings::default();
    settings.apply(remedy);
    let sheet = atlas::open(&source_at(path.as_ref()), &settings.read, progress).unwrap();
    let checked = match settings.fix_settings() {
        Some(fix) => atlas::check(&atlas::make_fix(&sheet, &fix, progress).unwrap().sheet, &settings.check, progress),
        None => atlas::check(&sheet, &settings.check, progress),
    };
    checked.unwrap().report
}

#[test]
fn each_sample_shows_its_own_cause_and_the_remedy_cures_it() {
    let cases = [
        ("", "narrow_gutter"),
        ("_embossed", "narrow_gutter"),
        ("_halo", "halo"),
        ("_premultiplied", "alpha_mixed_up"),
        ("_tiles_bc1", "compression"),
        #[cfg(feature = "astc")]
        ("_stray_alpha", "added_alpha"),
        ("_tiles_mips", "own_mips"),
        ("_rotated", "rotated_frames"),
        ("_tiles_odd", "page_size"),
        ("_tiles_faded", "fade"),
        ("_shrunk", "uv_shrink"),
        ("_pinned", "pinned_lod"),
    ];
    for (name, kind) in cases {
        let path = format!("sample:decals{name}.json");
        let before = report(&load(&path), "");
        let found = kinds(&before);
        let position = found.iter().position(|found| found == kind);
        let finding = &before.findings[position.unwrap_or_else(|| panic!("{path} has {found:?}"))];
        let blames_the_gutter = before.findings.iter().any(|finding| finding.kind == FindingKind::NarrowGutter);
        assert_eq!(blames_the_gutter, kind == "narrow_gutter", "{path} has {found:?}");
        let after = remedied(&path, finding.change.unwrap());
        assert!(after.findings.is_empty(), "{path} still has {:?}", after.findings);
    }
    assert_eq!(kinds(&report(&load("sample:decals_clean.json"), "")), [""; 0]);
}

#[test]
fn a_sample_is_explained_by_its_taps_and_blamed_on_the_neighbour_that_shows() {
    // The nearer neighbour, above, is transparent.
    let rects = [rect(8, 8, 8, 8), rect(18, 8, 8, 8), rect(8, 0, 20, 8)];
    let texel = |x, y| [255 * u8::from(rects[1].contains(glam::uvec2(x, y))); 4].into();
    let sheet = sheet_of(image::RgbaImage::from_fn(32, 32, texel), &rects);
    let measurement = atlas::check(&sheet, &flags(""), &Progress::default()).unwrap().measurement;
    let worst =
        SampleExplanation::at_worst(&sheet, &measurement, Place { frame: 0, lod: 2, map: Map::Colour }).unwrap();
    assert_eq!((worst.position.x, worst.culprit), (16.0, Some(1)));
    let taps: Vec<_> = worst.taps.iter().map(|tap| (tap.texel.x, tap.weight, tap.owners.clone())).collect();
    assert_eq!(
        taps,
        [(3, 0.5, vec![TexelOwner { frame: 0, share: 1.0 }]), (4, 0.5, vec![TexelOwner { frame: 1, share: 0.5 }])]
    );
    let gutter = Gutter::around(&sheet, &measurement.conditions, 1, 2);
    assert_eq!((gutter.has, gutter.neighbour, gutter.needs), (Some(0), Some(2), 4));
}

#[test]
fn a_frame_lacks_gutter_only_if_it_reaches_another() {
    let source = load(crate::atlas::loose_decals());
    let sheet = crate::atlas::packed(&source, "--tight --max-lod 3");
    for lod in [3, 4] {
        let report = report(&sheet, &format!("--max-lod {lod}"));
        for (index, frame) in report.frames.iter().enumerate() {
            let gutter = Gutter::around(&sheet, &report.conditions, index, lod);
            assert_eq!(
                gutter.has.unwrap() < gutter.needs,
                frame.reach[lod as usize] > 0.0,
                "{}: {gutter:?}",
                frame.name
            );
        }
    }
}

#[test]
fn a_finding_counts_each_frame_once_and_points_at_the_worst() {
    let report = report(&load("sample:decals.json"), "");
    let bleeds = || report.frames.iter().map(|frame| frame.colour.bleed.iter().copied().fold(0.0, f32::max));
    let count = bleeds().filter(|bleed| *bleed > 2.0 / 255.0).count();
    let worst = bleeds().fold(0.0, f32::max);
    assert_eq!(kinds(&report), ["narrow_gutter", "halo"], "the largest is first");
    let finding = &report.findings[0];
    let place = report.findings[0].place.unwrap();
    assert!(finding.symptom.starts_with(&format!("{count} frames bleed, first at LOD 1")), "{}", finding.symptom);
    assert_eq!([finding.size, report.frames[place.frame].colour.bleed[place.lod as usize]], [worst; 2]);
}

#[test]
fn bleeding_between_rotated_frames_alone_is_blamed_on_their_padding() {
    let mut sheet = red_among_green(64, &[rect(4, 4, 8, 8), rect(12, 4, 8, 8), rect(4, 40, 8, 8), rect(40, 40, 8, 8)]);
    assert_eq!(kinds(&report(&sheet, "--max-lod 1"))[0], "narrow_gutter");
    sheet.frames[..2].iter_mut().for_each(|frame| frame.rotation = 90);
    assert_eq!(kinds(&report(&sheet, "--max-lod 1"))[0], "rotated_frames");
}

#[test]
fn straight_alpha_that_is_read_as_premultiplied_is_told_from_its_colours() {
    let finding = &report(&load("sample:decals_clean.json"), "--alpha premultiplied").findings[0];
    assert_eq!((finding.fails, finding.change), (true, Some(Remedy::TreatAlphaAs(Alpha::Straight))));
}

#[test]
fn the_strip_shows_a_neighbours_colour_in_the_atlas_and_not_alone() {
    let sheet = red_among_green(32, &[rect(8, 8, 8, 8), rect(16, 8, 8, 8)]);
    let progress = &Progress::default();
    let checked = atlas::check(&sheet, &flags(""), progress).unwrap();
    let levels = checked.levels(&sheet, 0, Map::Colour, progress).unwrap();
    let last = Place { frame: 0, lod: 1, map: Map::Colour };
    let LodPictures { in_atlas, isolated } =
        &atlas::lod_strip(&sheet, &checked.report.conditions, &levels, last, 16)[1];
    assert_eq!([in_atlas[(15, 8)].0, isolated[(15, 8)].0], [[128, 128, 0, 255], [255, 0, 0, 255]]);
}
