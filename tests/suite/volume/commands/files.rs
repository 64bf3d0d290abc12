//! The flags that say how a file is read, and what the commands say of files that they can't take.

use glam::IVec3;
use serde_json::json;

use crate::common::{fixture, run, run_with};
use crate::volume::dense_files::{value, values, write_slices, write_strays};
use crate::volume::{describe, write_half_damaged};

#[test]
fn info_prints_the_stored_value_at_each_probe() {
    let file = fixture("volume/single_voxel.vdb");
    let info = run(&[&"volume", &"info", &file, &"--probe", &"-3,0,0", &"--probe=15,16,-1", &"--json"]).exits(0).json();
    assert_eq!(info["grids"][0]["probes"], json!([0.0, 1.0]));
}

#[test]
fn a_raw_volume_takes_its_shape_from_flags() {
    let folder = tempfile::tempdir().unwrap();
    let nameless = folder.path().join("nameless.raw");
    let shorts: Vec<u8> = values().flat_map(|value| u16::from(value).to_le_bytes()).collect();
    std::fs::write(&nameless, shorts).unwrap();
    run(&[&"volume", &"info", &nameless]).refuses(&["nameless.raw", "--dims"]);
    run(&[&"volume", &"info", &nameless, &"--dims", &"11x9x7"]).refuses(&["1,188 bytes"]);
    let info =
        run(&[&"volume", &"info", &nameless, &"--dims", &"11x9x6", &"--probe", &"1,2,3", &"--json"]).exits(0).json();
    assert_eq!(info["grids"][0]["probes"], json!([f64::from(value(1, 2, 3))]));
}

#[test]
fn images_that_are_not_slices_are_named_in_a_warning() {
    let folder = tempfile::tempdir().unwrap();
    write_slices(folder.path());
    write_strays(folder.path());
    for command in ["info", "check"] {
        let warnings = run(&[&"volume", &command, &folder.path()]).exits(0).stderr;
        assert!(warnings.contains("Left out: preview.png, slice8 copy.png."), "{warnings}");
    }
}

#[test]
fn a_damaged_grid_is_named_while_the_others_load() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("연기 Damaged.VDB");
    write_half_damaged(&path);
    let ran = run(&[&"volume", &"info", &path, &"--json"]);
    assert_eq!(ran.json()["grids"][0]["name"], "density");
    assert_eq!(ran.json()["skipped"][0]["name"], "mask");
    ran.refuses(&["연기 Damaged.VDB", "\"mask\"", "transform"]);
}

#[test]
fn a_voxel_too_large_for_its_length_to_be_taken_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("vast.vdb");
    let mut bytes = std::fs::read(fixture("volume/single_voxel.vdb")).unwrap();
    let scale = bytes.windows(8).position(|window| window == b"ScaleMap").unwrap() + 8;
    bytes[scale..][..8].copy_from_slice(&1e200_f64.to_le_bytes());
    std::fs::write(&path, bytes).unwrap();
    run(&[&"volume", &"check", &path]).refuses(&["vast.vdb", "gives voxels a size of"]);
}

#[test]
fn files_of_other_kinds_are_refused_by_name() {
    let folder = tempfile::tempdir().unwrap();
    for (name, cause) in [
        ("text.vdb", "not an OpenVDB file"),
        ("text.nvdb", "not a NanoVDB file"),
        ("text.nrrd", "not a NRRD file"),
        ("text.abc", "not a supported kind"),
    ] {
        std::fs::write(folder.path().join(name), "nothing like a volume at all").unwrap();
        run(&[&"volume", &"info", &folder.path().join(name)]).refuses(&[name, cause]);
    }
    run(&[&"volume", &"info", &folder.path().join("gone.vdb")]).refuses(&["gone.vdb"]);
    run(&[&"volume", &"check", &fixture("volume/tiles.vdb"), &"--grid", &"heat"]).refuses(&[
        "tiles.vdb",
        "no grid \"heat\"",
        "density",
    ]);
}

#[test]
fn a_volume_past_a_limit_is_refused_by_check_and_export() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["far_apart.vdb", "root_tile.vdb"] {
        run(&[&"volume", &"check", &fixture("volume").join(name)]).refuses(&[name, "page table entries", "limit"]);
        run(&[&"volume", &"export", &fixture("volume").join(name), &"-o", &folder.path()]).refuses(&[name, "limit"]);
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn a_region_keeps_the_leaves_and_the_part_of_a_tile_that_it_touches() {
    let info = |name: &str, flags: &[&str]| {
        run_with(&[&"volume", &"info", &fixture("volume").join(name), &"--json", &"--probe=20,19,18"], flags)
            .exits(0)
            .json()["grids"][0]
            .clone()
    };
    let part = info("far_apart.vdb", &["--region", "-9,-9,-9,99,99,99"]);
    let rest = info("far_apart.vdb", &["--region", "-999,999,-999,-200000,99999,-9999"]);
    let whole = info("far_apart.vdb", &[]);
    for field in ["active_voxels", "sum"] {
        let [part, rest] = [&part, &rest].map(|grid| grid[field].as_f64().unwrap());
        assert!(part > 0.0 && rest > 0.0 && part + rest == whole[field].as_f64().unwrap(), "{field}");
    }
    assert!(part["probes"] == whole["probes"] && rest["probes"] != whole["probes"]);

    // Within its one tile of 4096³ voxels.
    let corner = IVec3::new(4096, 0, 0) + 1000;
    let region = format!("--region={},{}", corner + 3, corner + IVec3::new(300, 17, 8)).replace(['[', ']', ' '], "");
    assert_eq!(info("root_tile.vdb", &[&region])["active_voxels"], 304 * 24 * 16);
    run(&[&"volume", &"check", &fixture("volume/root_tile.vdb"), &region]).exits(0);
}

#[test]
fn a_grid_whose_name_is_not_utf8_is_refused_and_the_others_are_read() {
    let folder = tempfile::tempdir().unwrap();
    for (name, others) in [("bool_then_float.vdb", 1), ("nano_tiles.nvdb", 0)] {
        let original = fixture("volume").join(name);
        let grid = describe(&original, &[]).grids.pop().unwrap().name;
        let mut bytes = std::fs::read(original).unwrap();
        let start = bytes.windows(grid.len()).position(|found| found == grid.as_bytes()).unwrap();
        bytes[start] = 0xe9;
        let path = folder.path().join(name);
        std::fs::write(&path, bytes).unwrap();
        let ran = run(&[&"volume", &"info", &path, &"--json"]);
        assert_eq!(ran.stdout.matches("active_voxels").count(), others);
        ran.refuses(&[name, "xe9", "not valid UTF-8", "rename the grid"]);
    }
}
