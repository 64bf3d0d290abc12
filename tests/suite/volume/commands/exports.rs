//! What an export does to the files that are already in its folder.

use std::fs;
use std::path::Path;

use crate::common::{Ran, fixture, read_json, run_with};
use crate::outputs::{copy_tree, listed, tree};

const FILES: [&str; 3] = ["page_table.ktx2", "svt.json", "tiles_a.ktx2"];
const FRAMES: [&str; 3] = ["smoke_0001_vdb", "smoke_0002_vdb", "smoke_0003_vdb"];

fn export(input: &Path, out: &Path, flags: &[&str]) -> Ran {
    run_with(&[&"volume", &"export", &input, &"-o", &out], flags)
}

/// As the first release wrote it, with no record.
fn put_old_export(folder: &Path) {
    copy_tree(&fixture("volume/svt_version_1"), folder);
}

#[test]
fn a_second_atlas_goes_when_the_export_no_longer_has_it() {
    let out = tempfile::tempdir().unwrap();
    let input = fixture("volume/bool_then_float.vdb");
    export(&input, out.path(), &["--attribute-a", "density", "--attribute-b", "density"]).exits(0);
    let ran = export(&input, out.path(), &[]).exits(0);
    assert!(ran.stderr.contains("Removed") && ran.stderr.contains("tiles_b.ktx2"), "{}", ran.stderr);
    assert_eq!(listed(out.path()), FILES);
}

#[test]
fn an_export_of_the_first_release_counts_as_ours() {
    let out = tempfile::tempdir().unwrap();
    put_old_export(out.path());
    fs::copy(out.path().join("tiles_a.ktx2"), out.path().join("tiles_b.ktx2")).unwrap();
    export(&fixture("volume/half_zip.vdb"), out.path(), &[]).exits(0);
    assert_eq!(listed(out.path()), FILES);
}

#[test]
fn a_description_or_a_texture_of_the_users_own_takes_force() {
    let own_description: fn(&Path) = |out| {
        let path = out.join("svt.json");
        fs::write(&path, read_json(&path).to_string()).unwrap();
    };
    let own_table: fn(&Path) = |out| {
        let path = out.join("page_table.ktx2");
        let mut bytes = fs::read(&path).unwrap();
        let writer = bytes.windows(4).position(|found| found == b"ctt ").unwrap();
        bytes[writer..][..3].copy_from_slice(b"own");
        fs::write(&path, bytes).unwrap();
    };
    for make_own in [own_description, own_table] {
        let out = tempfile::tempdir().unwrap();
        put_old_export(out.path());
        make_own(out.path());
        let before = tree(out.path());
        export(&fixture("volume/half_zip.vdb"), out.path(), &[]).refuses(&["svt.json", "tiles_a.ktx2", "--force"]);
        assert!(tree(out.path()) == before);
        export(&fixture("volume/half_zip.vdb"), out.path(), &["--force"]).exits(0);
        assert_eq!(read_json(&out.path().join("svt.json"))["tile"], 16);
    }
}

#[test]
fn frames_that_a_sequence_no_longer_has_go_and_other_exports_stay() {
    let frames = tempfile::tempdir().unwrap();
    let out = tempfile::tempdir().unwrap();
    copy_tree(&fixture("volume/moving"), frames.path());
    for old in ["fire_0001_vdb", "smoke_0001_vdb", "smoke_0007_vdb", "smoke_0008_vdb"] {
        put_old_export(&out.path().join(old));
    }
    fs::write(out.path().join("smoke_0008_vdb/notes.txt"), "mine").unwrap();
    export(&fixture("volume/half_zip.vdb"), &out.path().join("smoke_0009_vdb"), &[]).exits(0);
    let others = ["smoke_0008_vdb", "smoke_0009_vdb"];

    export(frames.path(), out.path(), &[]).exits(0);
    assert_eq!(listed(out.path()), [&["fire_0001_vdb"], &FRAMES[..], &others].concat());
    assert_eq!(listed(&out.path().join(others[0])), ["notes.txt"]);
    assert_eq!(listed(&out.path().join(others[1])), FILES);

    fs::remove_file(frames.path().join("smoke_0003.vdb")).unwrap();
    export(frames.path(), out.path(), &[]).exits(0);
    assert_eq!(listed(out.path()), [&["fire_0001_vdb"], &FRAMES[..2], &others].concat());
}

#[test]
fn a_foreign_file_in_the_last_frame_stops_the_first_from_being_written() {
    let out = tempfile::tempdir().unwrap();
    fs::create_dir(out.path().join(FRAMES[2])).unwrap();
    fs::write(out.path().join(FRAMES[2]).join("svt.json"), "mine").unwrap();
    let before = tree(out.path());
    let ran = export(&fixture("volume/moving"), out.path(), &[]);
    assert_eq!(ran.stdout, "");
    ran.refuses(&[FRAMES[2], "--force"]);
    assert_eq!(tree(out.path()), before);
}

#[test]
fn a_frame_that_cannot_be_read_keeps_its_earlier_export() {
    let frames = tempfile::tempdir().unwrap();
    let out = tempfile::tempdir().unwrap();
    copy_tree(&fixture("volume/moving"), frames.path());
    export(frames.path(), out.path(), &[]).exits(0);
    fs::write(frames.path().join("smoke_0002.vdb"), "").unwrap();
    export(frames.path(), out.path(), &["--tile", "8"]).refuses(&["smoke_0002.vdb"]);
    let tiles = FRAMES.map(|frame| read_json(&out.path().join(frame).join("svt.json"))["tile"].clone());
    assert_eq!(tiles, [8, 16, 8]);

    fs::remove_file(frames.path().join("smoke_0002.vdb")).unwrap();
    let before = tree(out.path());
    export(frames.path(), out.path(), &["--grid", "misspelt"]).refuses(&["misspelt"]);
    assert!(tree(out.path()) == before);
    export(frames.path(), out.path(), &[]).exits(0);
    assert_eq!(listed(out.path()), [FRAMES[0], FRAMES[2]]);
}

#[test]
fn two_volumes_never_share_a_folder() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["Smoke.1.vdb", "smoke_1.vdb"] {
        fs::copy(fixture("volume/half_zip.vdb"), folder.path().join(name)).unwrap();
    }
    export(folder.path(), &folder.path().join("out"), &[]).refuses(&["Smoke.1.vdb", "smoke_1.vdb", "rename"]);
    assert_eq!(tree(folder.path()).len(), 2);
}
