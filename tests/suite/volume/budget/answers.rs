//! One answer for a sequence, and figures that are true.

use std::fs;

use super::{FIREBALL, finding, number, report, reports, worst_megabytes};
use crate::common::{fixture, run};
use crate::volume::{SMOKE, first_grid, lanes};

#[test]
fn a_sequence_has_one_verdict_whose_figures_are_those_of_its_frames() {
    let frames = reports("check", FIREBALL, &[], 0);
    let streamed: Vec<f64> = frames.iter().map(|frame| number(&frame["bytes"]["streamed"])).collect();
    let on_gpu = frames.iter().map(|frame| number(&frame["bytes"]["tiles"]) + number(&frame["bytes"]["page_table"]));
    let total: f64 = streamed.iter().sum();
    let budget = (streamed[3] / 1e6).to_string();

    let summary = report("check", FIREBALL, &["--summary", "--fps", "16", "--budget", &budget], 1);
    assert_eq!([&summary["streamed"], &summary["streamed_per_second"]].map(number), [total, total * 2.0]);
    assert_eq!(number(&summary["peak_gpu"]), on_gpu.fold(0.0, f64::max));
    let worst = number(&summary["worst_frame"]["number"]) as usize - 1;
    assert!(streamed.iter().all(|other| *other <= streamed[worst]));
    assert_eq!(summary["verdict"], "fault");

    let text = run(&[&"volume", &"check", &FIREBALL, &"--budget", &budget]).exits(1).stdout;
    assert!(text.contains("FAULT: Frames 5 to 8 stream up to") && text.matches("FAULT").count() == 1, "{text}");
    assert!(text.lines().last().unwrap().starts_with("Fault. ") && text.lines().count() < 30, "{text}");
    let each = run(&[&"volume", &"check", &FIREBALL, &"--each-frame"]).exits(0).stdout;
    assert_eq!(each.matches("Seam error").count(), 8);
}

#[test]
fn a_sequence_with_a_frame_that_cannot_be_read_is_not_clean() {
    let folder = tempfile::tempdir().unwrap();
    fs::copy(fixture("volume/half_zip.vdb"), folder.path().join("smoke_1.vdb")).unwrap();
    fs::write(folder.path().join("smoke_2.vdb"), "").unwrap();
    let summary = report("check", folder.path(), &["--summary"], 2);
    assert!(summary["verdict"] == "not_checked" && summary["unreadable"] == 1);
}

#[test]
fn one_layout_is_recommended_and_it_suits_every_frame() {
    let frames = reports("cost", FIREBALL, &[], 0);
    let summary = report("cost", FIREBALL, &["--summary"], 0);
    let peak_if_faithful = |layout: usize| {
        let in_frames = || frames.iter().map(|frame| &frame["layouts"][layout]);
        let peak = in_frames().map(|layout| layout["bytes"].as_u64().unwrap()).max();
        peak.filter(|_| in_frames().all(|layout| layout["is_faithful"] == true))
    };
    let recommended = number(&summary["recommended"]) as usize;
    assert_eq!(peak_if_faithful(recommended), (0..12).filter_map(peak_if_faithful).min());
    let text = run(&[&"volume", &"cost", &FIREBALL]).exits(0).stdout;
    assert!(text.matches("are the smallest").count() == 1 && text.contains("they would take"), "{text}");
}

#[test]
fn a_frame_that_lacks_a_grid_is_named() {
    let sequence = fixture("volume/lacks_grid");
    let frames = reports("check", &sequence, &[], 0);
    assert_eq!(
        frames.iter().map(|frame| finding(frame, "missing_grid").is_some()).collect::<Vec<_>>(),
        [false, true, false]
    );
    assert!(run(&[&"volume", &"check", &sequence]).exits(0).stdout.contains("Frame 1002 has no temperature"));
}

#[test]
fn a_grid_of_another_voxel_size_is_costed_and_counts_towards_the_budget() {
    let file = fixture("volume/multi_grid_mixed_voxel_size.vdb");
    let whole = report("check", &file, &[], 0);
    let other = &whole["other_textures"][0];
    let alone = report("check", &file, &["--grid", other["grids"][0].as_str().unwrap()], 0);
    assert_eq!(other["bytes"], alone["bytes"]);
    assert!(finding(&whole, "grid_left_out").is_some());
    report("check", &file, &["--budget", &worst_megabytes(&file, &[]).to_string()], 0);
    report("check", &file, &["--budget", &(worst_megabytes(&file, &[]) - 1e-4).to_string()], 1);
}

#[test]
fn check_and_cost_give_one_quantisation() {
    let file = fixture("volume/half_zip.vdb");
    for layout in report("cost", &file, &["--tile", "12"], 0)["layouts"].as_array().unwrap() {
        let flags = ["--tile", &layout["tile"].to_string(), "--format", layout["format"].as_str().unwrap()];
        let checked = report("check", &file, &flags, 0);
        assert_eq!(checked["errors"]["quantisation"], layout["quantisation"], "{layout}");
        assert_eq!(
            number(&checked["bytes"]["tiles"]) + number(&checked["bytes"]["page_table"]),
            number(&layout["bytes"])
        );
    }
}

#[test]
fn a_temperature_over_a_warm_background_is_all_lost_to_a_plain_import() {
    let file = fixture("volume/kelvin.vdb");
    assert_eq!(finding(&report("check", &file, &[], 0), "plain_import").unwrap()["size"], 1.0);
    let clamped = report("check", &file, &["--format", "unorm8", "--unit-range"], 1);
    assert_eq!(clamped["quantisation"][0]["density_lost"], 1.0);
    assert_eq!(clamped["quantisation"][0]["voxels_zeroed"], first_grid(&file, &[]).active_voxels);
}

#[test]
fn a_background_past_a_half_is_the_largest_half() {
    let grid = first_grid(fixture("volume/halfbig.vdb"), &[]);
    assert_eq!((grid.active_voxels, lanes(grid.background)[0]), (1, 65_504.0));
}

#[test]
fn a_long_thin_volume_has_a_small_page_table() {
    let checked = report("check", fixture("volume/rod7200.vdb"), &[], 0);
    assert!(number(&checked["bytes"]["page_table"]) < 200_000.0 && checked["errors"]["seam"] == 0.0);
}

#[test]
fn an_export_holds_only_the_tiles_that_are_resident() {
    let out = tempfile::tempdir().unwrap();
    run(&[&"volume", &"export", &SMOKE, &"-o", &out.path(), &"--resident", &"1"]).exits(0);
    let bytes = fs::metadata(out.path().join("tiles_a.ktx2")).unwrap().len();
    assert!((950_000..1_150_000).contains(&bytes), "{bytes}");
    let blurred = |report: serde_json::Value| finding(&report, "streaming").is_some();
    assert!(blurred(report("check", SMOKE, &["--resident", "1"], 0)));

    let progress = Default::default();
    let mut settings = seamscope::volume::SvtSettings::default();
    let exported = seamscope::volume::build(&crate::volume::open(out.path()).unwrap(), &settings, &progress).unwrap();
    settings.sampling.resident = Some(1.0);
    let shown = seamscope::volume::build(&crate::volume::open(SMOKE).unwrap(), &settings, &progress).unwrap();
    for voxel in super::Field::open(SMOKE).voxels(0).step_by(997) {
        assert_eq!(exported.sample(0, voxel.as_dvec3(), 0), shown.sample(0, voxel.as_dvec3(), 0), "{voxel}");
    }
}

#[test]
fn an_exported_sequence_reopens() {
    let out = tempfile::tempdir().unwrap();
    let source = FIREBALL;
    run(&[&"volume", &"export", &source, &"-o", &out.path()]).exits(0);
    let before = report("check", source, &["--summary"], 0);
    for path in [out.path().to_owned(), out.path().join("fireball_##_vdb")] {
        let after = report("check", path, &["--summary"], 0);
        assert_eq!((&after["frames"], &after["peak_gpu"]), (&before["frames"], &before["peak_gpu"]));
    }
}

#[cfg(feature = "gpu")]
#[test]
fn render_draws_a_sequence_whole_or_one_frame_of_it() {
    let out = tempfile::tempdir().unwrap();
    let render = |name: &str, flags: &[&str]| {
        let arguments: [&dyn AsRef<std::ffi::OsStr>; 6] =
            [&"volume", &"render", &FIREBALL, &"--size=64x64", &"-o", &out.path().join(name)];
        crate::common::run_with(&arguments, flags)
    };
    let picture = |name: &str| image::open(out.path().join(name)).unwrap().into_rgba8();
    render("all_###.png", &[]).exits(0);
    render("second.png", &["--frame", "2"]).exits(0);
    assert!(render("fullest.png", &[]).exits(0).stderr.contains("Frame 8, the fullest"));
    assert!(picture("second.png") == picture("all_002.png") && picture("fullest.png") == picture("all_008.png"));
    assert!(picture("all_001.png") != picture("all_007.png"));
    render("none.png", &["--frame", "9"]).refuses(&["no frame 9"]);
}
