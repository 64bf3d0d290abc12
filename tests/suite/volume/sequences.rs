//! Numbered files.

use std::path::Path;

use serde_json::Value;

use super::faults_in;
use crate::common::{fixture, read_json, run};

/// Frames 9 to 13: one empty, one missing, one with another grid, and numbers of unequal length.
pub fn write_sequence(folder: &Path) {
    for (number, source) in [(9, "empty.vdb"), (10, "half_blosc.vdb"), (12, "tiles.vdb"), (13, "vec3_half.vdb")] {
        std::fs::copy(fixture("volume").join(source), folder.join(format!("연기_{number}.vdb"))).unwrap();
    }
}

#[test]
fn check_reports_each_frame_and_fails_past_the_budget() {
    let folder = tempfile::tempdir().unwrap();
    write_sequence(folder.path());
    for sequence in [folder.path().to_owned(), folder.path().join("연기_##.vdb"), folder.path().join("연기_%04d.vdb")]
    {
        let ran = run(&[&"volume", &"check", &sequence, &"--budget", &"1", &"--json"]).exits(1);
        assert!(ran.stderr.contains("Missing frames: 11."));
        let frames: Vec<Value> = ran.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        let names: Vec<&str> =
            frames.iter().map(|frame| frame["file"].as_str().unwrap().rsplit('_').next().unwrap()).collect();
        assert_eq!(names, ["9.vdb", "10.vdb", "12.vdb", "13.vdb"]);
        assert_eq!(frames.iter().map(faults_in).collect::<Vec<_>>(), [vec![], vec![], vec!["over_budget"], vec![]]);
    }
    run(&[&"volume", &"check", &folder.path(), &"--budget", &"100"]).exits(0);
    assert_eq!(
        run(&[&"volume", &"check", &folder.path().join("연기_10.vdb"), &"--json"]).exits(0).stdout.lines().count(),
        1
    );
}

#[test]
fn origin_channels_and_range_hold_still_across_a_sequence() {
    let (folder, out) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    write_sequence(folder.path());
    run(&[&"volume", &"export", &folder.path(), &"-o", &out.path(), &"--format", &"unorm8"]).exits(0);
    let descriptions: Vec<Value> =
        out.path().read_dir().unwrap().map(|frame| read_json(&frame.unwrap().path().join("svt.json"))).collect();
    assert_eq!(descriptions.len(), 4);
    assert_eq!(descriptions[0]["attributes"][0]["channels"].as_array().unwrap().len(), 4);
    for field in ["origin", "mips", "attributes"] {
        assert!(descriptions.iter().all(|description| description[field] == descriptions[0][field]), "{field}");
    }
}

#[test]
fn a_frame_that_cannot_be_read_is_named_and_the_rest_are_checked() {
    let folder = tempfile::tempdir().unwrap();
    write_sequence(folder.path());
    std::fs::write(folder.path().join("연기_11.vdb"), "").unwrap();
    let ran = run(&[&"volume", &"check", &folder.path(), &"--json"]);
    assert_eq!(ran.stdout.lines().count(), 4);
    ran.refuses(&["연기_11.vdb", "cut short"]);
    let ran = run(&[&"volume", &"check", &folder.path().join("gone_#.vdb"), &fixture("volume/tiles.vdb"), &"--json"]);
    assert_eq!(ran.stdout.lines().count(), 1);
    ran.refuses(&["gone_#.vdb", "no file matches"]);
}
