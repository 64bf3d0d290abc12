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
    let folder = tempfile::tempdir().unwrap();
    let out = tempfile::tempdir().unwrap();
    write_sequence(folder.path());
    run(&[&"volume", &"export", &folder.path(), &"-o", &out.path(), &"--format", &"unorm8"]).exits(0);
    let descriptions = [9, 10, 12, 13].map(|number| read_json(&out.path().join(format!("연기_{number}_vdb/svt.json"))));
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

#[test]
fn a_stray_file_is_named_and_does_not_move_the_frames() {
    let frames = ["smoke_0001.vdb", "smoke_0002.vdb", "smoke_0003.vdb"];
    let folder = tempfile::tempdir().unwrap();
    let copy =
        |from: &str, to: &str| std::fs::copy(fixture("volume/moving").join(from), folder.path().join(to)).unwrap();
    let export = || {
        let out = tempfile::tempdir().unwrap();
        let ran = run(&[&"volume", &"export", &folder.path(), &"-o", &out.path()]).exits(0);
        (frames.map(|frame| read_json(&out.path().join(frame.replace('.', "_")).join("svt.json"))), ran.stderr)
    };
    for frame in frames {
        copy(frame, frame);
    }
    let (undisturbed, warnings) = export();
    assert_eq!(warnings, "");
    assert!(undisturbed.iter().all(|frame| frame["origin"] == undisturbed[0]["origin"]));

    let strays = ["smoke_0002 copy.vdb", "smoke_2.vdb", "ground.vdb", "fire_0001.vdb"];
    for stray in strays {
        copy(frames[2], stray);
    }
    std::fs::write(folder.path().join("._smoke_0004.vdb"), "not a volume").unwrap();
    let (among_strays, warnings) = export();
    assert_eq!(among_strays, undisturbed);
    assert!(strays.iter().all(|stray| warnings.contains(&format!("{stray}: It is not a frame"))), "{warnings}");
    assert_eq!(warnings.lines().count(), strays.len(), "{warnings}");
}

#[test]
fn sequences_of_one_name_in_two_folders_each_hold_still() {
    let first = fixture("volume/moving");
    let second = tempfile::tempdir().unwrap();
    for frame in ["smoke_0001.vdb", "smoke_0002.vdb"] {
        std::fs::copy(fixture("volume/vec3_half.vdb"), second.path().join(frame)).unwrap();
    }
    let apart = [&first, second.path()].map(|folder| run(&[&"volume", &"check", &folder, &"--json"]).stdout);
    assert_eq!(run(&[&"volume", &"check", &first, &second.path(), &"--json"]).exits(0).stdout, apart.concat());
}
