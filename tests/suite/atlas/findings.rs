//! Each cause has a sample that shows it and a remedy that cures it.

use seamscope::atlas::diagnose::{Place, Remedy};
use seamscope::atlas::explain::{Explanation, Gutter};
use seamscope::atlas::{self, CheckSettings, Map, ReadSettings, Sheet, check, pack, repair};
use seamscope::open::source_at;
use seamscope::support::Progress;

use super::{Scratch, assert_draws_the_same, flags, load, noise, rect, report, sheet_of};

fn kinds(report: &check::Report) -> Vec<&'static str> {
    report.findings.iter().map(|finding| finding.kind).collect()
}

fn remedied(path: &str, sheet: &Sheet, remedy: Remedy) -> check::Report {
    let (progress, mut settings) = (&Progress::default(), CheckSettings::default());
    let sheet = match remedy {
        Remedy::Repair => repair::repair(sheet, &flags(""), progress).unwrap(),
        Remedy::Repack => {
            let settings = pack::PackSettings { compress: settings.conditions(sheet).compress, ..flags("") };
            pack::pack(sheet, &settings, progress).unwrap()
        }
        Remedy::SwapRotated => {
            atlas::load(&source_at(path.as_ref()), &ReadSettings { swap_rotated: true, ..flags("") }, progress).unwrap()
        }
        Remedy::Uncompressed => {
            settings.usage.compress = Some(atlas::Compression::None);
            sheet.clone()
        }
        Remedy::TreatAlphaAs(alpha) => {
            settings.sampling.alpha = alpha;
            sheet.clone()
        }
    };
    check::check(&sheet, &settings, progress).unwrap().report
}

#[test]
fn each_sample_shows_its_own_cause_and_the_remedy_cures_it() {
    let cases = [
        ("", "narrow_gutter"),
        ("_embossed", "narrow_gutter"),
        ("_halo", "halo"),
        ("_premultiplied", "alpha_mixed_up"),
        ("_tiles_bc1", "compression"),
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
        let sheet = load(&path);
        let before = report(&sheet, "");
        let finding = before.findings.iter().find(|finding| finding.kind == kind);
        let finding = finding.unwrap_or_else(|| panic!("{path} has {:?}", kinds(&before)));
        assert!(
            kind == "narrow_gutter" || !kinds(&before).contains(&"narrow_gutter"),
            "{path} has {:?}",
            kinds(&before)
        );
        let after = remedied(&path, &sheet, finding.cured.unwrap());
        assert!(after.findings.is_empty(), "{path} still has {:?}", after.findings);
    }
    assert_eq!(kinds(&report(&load("sample:decals_clean.json"), "")), [""; 0]);
}

#[test]
fn check_exits_by_its_verdict_and_prints_a_line_for_each_file() {
    let scratch = Scratch::new();
    assert!(scratch.run("check sample:decals_clean.json").exits(0).stdout.contains("Clean to LOD 4"));
    scratch.run("check sample:decals.json --max-lod 0").exits(0);
    scratch.run("check sample:decals.json --threshold 1").exits(0);
    scratch.run("check sample:decals_tiles_bc1.json --compress none").exits(0);
    let ran = scratch.run("check sample:decals_halo.json sample:decals_tiles_bc1.json --json").exits(1);
    let reports: Vec<serde_json::Value> = ran.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!([&reports[0]["method"], &reports[1]["method"]], ["filtered", "alone"]);
    assert_eq!(reports[0]["frames"][0]["halo"].as_array().unwrap().len(), 5);
    assert!(reports[1]["frames"][0]["compression_error"][0].as_f64().unwrap() > 0.0);
}

#[test]
fn a_sample_is_explained_by_its_taps_and_blamed_on_the_neighbour_that_shows() {
    // The nearer neighbour, above, is transparent.
    let rects = [rect(8, 8, 8, 8), rect(18, 8, 8, 8), rect(8, 0, 20, 8)];
    let texel = |x, y| [255 * u8::from(rects[1].contains(glam::uvec2(x, y))); 4].into();
    let sheet = sheet_of(image::RgbaImage::from_fn(32, 32, texel), &rects);
    let measurement = check::check(&sheet, &flags(""), &Progress::default()).unwrap().measurement;
    let worst = Explanation::of_worst(&sheet, &measurement, Place { frame: 0, lod: 2, map: Map::Colour }).unwrap();
    assert_eq!((worst.position.x, worst.culprit), (16.0, Some(1)));
    let taps: Vec<_> = worst.taps.iter().map(|tap| (tap.texel.x, tap.weight, tap.owners.clone())).collect();
    assert_eq!(taps, [(3, 0.5, vec![(0, 1.0)]), (4, 0.5, vec![(1, 0.5)])]);
    let gutter = Gutter::of(&sheet, &measurement.conditions, 1, 2);
    assert_eq!((gutter.has, gutter.needs), (Some((0, 2)), 4));
}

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
    assert_eq!(embossed["clean_to_lod"], 1, "it is as clean as it was, in its normal map too");

    scratch.run("repair sample:decals_halo.json -o @out").exits(0);
    assert_draws_the_same(&load("sample:decals_halo.json"), &load(scratch.path("out/decals_halo.json")));
}

#[test]
fn a_repair_changes_nothing_inside_the_rects_of_a_data_map() {
    let source = load("sample:decals_embossed.json");
    let repaired = repair::repair(&source, &flags(""), &Progress::default()).unwrap();
    let [old, new] = [&source, &repaired].map(|sheet| &sheet.pages[0].maps[&Map::Normal].image);
    for texel in source.frames.iter().flat_map(|frame| frame.rect.texels()) {
        assert_eq!(old[texel.into()], new[texel.into()], "at {texel}");
    }
}

#[test]
fn a_repair_gives_each_free_texel_to_the_frame_that_reads_it_at_the_finest_lod() {
    let rects = [rect(3, 5, 70, 20), rect(90, 120, 50, 30), rect(81, 9, 9, 140), rect(170, 60, 5, 5)];
    let (page, junk) = (noise(192, 256, true, 1), [1, 2, 3, 4]);
    let inside = |x, y| rects.iter().any(|rect| rect.contains(glam::uvec2(x, y)));
    let page = image::RgbaImage::from_fn(192, 256, |x, y| if inside(x, y) { page[(x, y)] } else { junk.into() });
    let repaired = repair::repair(&sheet_of(page.clone(), &rects), &flags(""), &Progress::default()).unwrap();
    for (x, y, found) in repaired.pages[0].colour().image.enumerate_pixels() {
        let at = glam::uvec2(x, y);
        // Samples in [a, b] read the texels from floor(a/S - 1/2) to ceil(b/S - 1/2).
        let reads = |rect: &&atlas::TexelRect, lod: u32| {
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
        let repaired = repair::repair(&sheet, &flags(typed), &Progress::default()).unwrap();
        assert_eq!([report(&sheet, typed).clean_to_lod, report(&repaired, typed).clean_to_lod], [None, Some(2)]);
    }
}

#[test]
fn a_frame_lacks_gutter_only_if_it_reaches_another() {
    let source = load(super::loose_decals());
    let sheet = super::packed(&source, "--tight --max-lod 3");
    for lod in [3, 4] {
        let report = report(&sheet, &format!("--max-lod {lod}"));
        for (index, frame) in report.frames.iter().enumerate() {
            let gutter = Gutter::of(&sheet, &report.conditions, index, lod);
            assert_eq!(
                gutter.has.unwrap().0 < gutter.needs,
                frame.reach[lod as usize] > 0.0,
                "{}: {gutter:?}",
                frame.name
            );
        }
    }
}

#[test]
fn a_fix_says_what_would_undo_it() {
    let scratch = Scratch::new();
    let warns = |typed: &str| scratch.run(&format!("{typed} -o @out")).exits(0).stdout.contains("Don't block-compress");
    assert!(!warns("pack sample:decals.json") && warns("pack sample:decals.json --tight"));
    assert!(warns("repair sample:decals_clean.json") && !warns("repair sample:decals_clean.json --max-lod 2"));
    assert!(scratch.run("repair sample:decals.json -o @out").exits(0).stdout.contains("too narrow for LOD 4"));

    scratch.run("pack sample:decals_embossed.json --compress bc3 -o @blocks").exits(0);
    let ran = scratch.run("repair @blocks/decals_embossed.ktx2 -o @again --compress none").exits(0);
    assert!(ran.stderr.contains("decals_embossed.ktx2 is block-compressed"), "{}", ran.stderr);
}

#[test]
fn the_html_report_lists_every_files_verdict_first() {
    let scratch = Scratch::new();
    scratch.run("check sample:decals_clean.json sample:decals_halo.json @gone.json --report @all.html").exits(2);
    let page = scratch.text("all.html");
    let list = page.split_once("</nav>").unwrap().0;
    assert!(
        ["1 of 3 files pass", "Clean to LOD 4", "Halos, but", "Not checked"].iter().all(|part| list.contains(part))
    );
    assert!(page.contains(r#"<td class="bad">"#), "the halos are marked");
    scratch.run("check @gone.json --report @all.html").exits(2);
    assert_eq!(scratch.text("all.html"), page);
}

#[test]
fn a_repair_extends_no_tile_into_a_frame_that_was_clean() {
    let tiles = |gap: u32| {
        let rects = [rect(8, 8, 8, 8), rect(16 + gap, 8, 8, 8)];
        let texel = |x, y| {
            rects
                .iter()
                .position(|rect| rect.contains(glam::uvec2(x, y)))
                .map_or([0; 4], |tile| [255 * tile as u8, 0, 0, 255])
        };
        sheet_of(image::RgbaImage::from_fn(32, 32, |x, y| texel(x, y).into()), &rects)
    };
    // The alpha of the gutter beside the first tile.
    for (gap, typed, clean_to_lod, alpha) in
        [(1, "", 0, 0), (2, "--max-lod 1", 1, 0), (2, "--max-lod 0", 0, 255), (2, "", 0, 255)]
    {
        let repaired = repair::repair(&tiles(gap), &flags(typed), &Progress::default()).unwrap();
        let found = (report(&repaired, typed).clean_to_lod, repaired.pages[0].colour().image[(16, 12)][3]);
        assert_eq!(found, (Some(clean_to_lod), alpha), "{gap} apart, {typed}");
    }
}
