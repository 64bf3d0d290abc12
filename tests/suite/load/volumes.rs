use glam::IVec3;
use seamscope::support::Progress;
use seamscope::volume::{self, SvtSettings, Volume};
use serde_json::Value;

use super::run_within;
use crate::atlas::scratch::Scratch;
use crate::common::fixture;

#[test]
fn a_dense_line_is_refused_before_it_is_cut_into_leaves() {
    let scratch = Scratch::new();
    scratch.write("line_4000000x1x1.raw", vec![7; 4_000_000]);
    run_within(100, &scratch.path(""), "volume check line_4000000x1x1.raw").refuses(&["side of a dense volume"]);
}

#[test]
fn a_cube_near_the_limit_and_the_longest_rod_get_a_page_table() {
    let progress = &Progress::default();
    for far in [IVec3::splat(3599), IVec3::new(32_000, 3, 3)] {
        let volume = Volume::from_voxels("density", 0.0, [(IVec3::ZERO, 1.0), (far, 1.0)]).unwrap();
        let built = volume::build(&volume, &SvtSettings { tile: 16, ..Default::default() }, progress).unwrap();
        let report = volume::check(&built, None, &Default::default(), progress).unwrap();
        assert!(report.passes(), "{far}");
        assert!(report.pages.len() >= 5, "{far} has only {} mips", report.pages.len());
    }
}

#[test]
fn a_hundred_grids_get_one_warning_and_one_finding() {
    let scratch = Scratch::new();
    scratch.write("grids.nvdb", std::fs::read(fixture("volume/nano_fpn.nvdb")).unwrap().repeat(100));
    let ran = run_within(500, &scratch.path(""), "volume check grids.nvdb --json").exits(0);
    assert_eq!(ran.stderr.lines().count(), 1, "{}", ran.stderr);
    assert!(ran.stderr.contains("#17 and 82 more are left out"), "{}", ran.stderr);
    let report = ran.json();
    let is_left_out = |finding: &&Value| finding["kind"] == "grid_left_out";
    assert_eq!(report["findings"].as_array().unwrap().iter().filter(is_left_out).count(), 1);
    assert_eq!(report["other_textures"].as_array().unwrap().len(), 12);
}
