//! `.vdb` and `.nvdb` files, against what OpenVDB reads from them.

use std::path::Path;

use glam::{DVec3, IVec3};
use rand::{RngExt, SeedableRng};
use seamscope::support::camera::box_corners;
use seamscope::support::{Progress, Source};
use seamscope::volume::grid::info::VolumeInfo;
use seamscope::volume::grid::tree::VoxelTree;
use seamscope::volume::{Grid, SvtSettings, Volume};
use serde_json::Value;

use super::{build, check, load};
use crate::common::{corpus, fixture, read_json, run, run_with};

fn numbers(value: &Value) -> Vec<f64> {
    value
        .as_array()
        .map_or_else(|| value.as_f64().into_iter().collect(), |items| items.iter().flat_map(numbers).collect())
}

#[track_caller]
fn assert_close(ours: &Value, theirs: &Value, what: &str) {
    let ours = numbers(ours);
    let theirs = numbers(theirs);
    let is_close = |(a, b): (&f64, &f64)| (a - b).abs() <= 1e-6 * b.abs().max(1e-3);
    assert!(
        ours.len() == theirs.len() && ours.iter().zip(&theirs).all(is_close),
        "{what}: {ours:?} should be {theirs:?}"
    );
}

/// The expected values of a `.nvdb` come from converting it back to OpenVDB, which transposes a rotation.
/// The file's own header has the world bounds and voxel size that its writer worked out.
fn is_placed_as_its_header_says(path: &Path, affine: glam::DAffine3, ours: &Value) {
    let bytes = std::fs::read(path).unwrap();
    let doubles =
        |at: usize, count: usize| Value::from(bytemuck::pod_collect_to_vec::<u8, f64>(&bytes[at..at + 8 * count]));
    let bounds = numbers(&ours["bbox"]);
    let corners = box_corners(DVec3::from_slice(&bounds), DVec3::from_slice(&bounds[3..]) + 1.0)
        .map(|corner| affine.transform_point3(corner));
    let world = [DVec3::min, DVec3::max].map(|pick| corners.into_iter().reduce(pick).unwrap().to_array());
    assert_close(&world.as_flattened().into(), &doubles(56, 6), &format!("{path:?} world bounds"));
    assert_close(&ours["voxel_size"], &doubles(128, 3), &format!("{path:?} voxel size"));
}

fn agrees_with_expected(folder: &Path) {
    let expected = read_json(&folder.join("expected.json"));
    let files = expected["files"]
        .as_object()
        .unwrap()
        .iter()
        .filter_map(|(name, file)| Some((name, file["grids"].as_array()?)));
    let mut grids_checked = 0;
    for (name, grids) in files {
        let path = folder.join(name);
        let volume = load(folder.join(name));
        assert_eq!(volume.grids.len(), grids.len(), "{name}");
        for (position, theirs) in grids.iter().enumerate() {
            // NanoVDB's converter lists grids by name.
            let index = if name.ends_with(".nvdb") {
                volume.grids.iter().position(|grid| grid.name == theirs["name"]).unwrap()
            } else {
                position
            };
            let probes = theirs["probes"].as_array().unwrap();
            let flags: Vec<String> =
                probes.iter().map(|probe| format!("--probe={}", probe["ijk"]).replace(['[', ']'], "")).collect();
            let ours = &run_with(&[&"volume", &"info", &path, &"--json"], &flags).exits(0).json()["grids"][index];
            for field in ["name", "active_voxels", "bbox"] {
                assert_eq!(ours[field], theirs[field], "{name} {field}");
            }
            for field in ["min", "max", "sum", "background"] {
                assert_close(&ours[field], &theirs[field], &format!("{name} {field}"));
            }
            assert_close(
                &ours["probes"],
                &probes.iter().map(|probe| probe["value"].clone()).collect(),
                &format!("{name} probes"),
            );
            assert_eq!(ours["level_set"], theirs["class"] == "level set", "{name}");
            let affine = volume.grids[index].transform.index_to_world();
            if name.ends_with(".nvdb") && theirs["map"] == "AffineMap" {
                is_placed_as_its_header_says(&path, affine, ours);
            } else {
                assert_close(&ours["voxel_size"], &theirs["voxel_size"], &format!("{name} voxel size"));
                for point in theirs["index_to_world"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .filter(|_| theirs["map"] != "NonlinearFrustumMap")
                {
                    let world = affine.transform_point3(DVec3::from_slice(&numbers(&point["ijk"])));
                    assert_close(&world.to_array().into(), &point["xyz"], &format!("{name} transform"));
                }
            }
            grids_checked += 1;
        }
    }
    assert!(grids_checked > 10);
}

#[test]
fn the_fixtures_agree_with_openvdb() {
    agrees_with_expected(&fixture("volume"));
}

#[test]
#[ignore = "needs the corpus"]
fn the_corpus_agrees_with_openvdb() {
    agrees_with_expected(&corpus("volume/cases"));
    agrees_with_expected(&corpus("volume/real"));
    let points = run(&[&"volume", &"info", &corpus("volume/real/gaffer_points.vdb"), &"--json"]).exits(0).json();
    assert_eq!(points["skipped"], serde_json::json!([{"name": "points", "reason": "point grid"}]));
}

#[test]
#[ignore = "needs the corpus"]
fn embergen_files_have_z_up() {
    for name in ["embergen_fire_a_0.vdb", "embergen_fire_a_2.vdb", "openvdb_smoke.vdb"] {
        assert_eq!(load(corpus("volume/real").join(name)).z_up, name.starts_with("embergen"), "{name}");
    }
}

/// Loads damaged bytes, and where they load, reads all that loaded. Returns whether damage was noticed.
fn is_refused(path: &Path, bytes: &[u8]) -> bool {
    std::fs::write(path, bytes).unwrap();
    match seamscope::volume::load(&Source::from(path), &Default::default(), &Progress::default()) {
        Ok(volume) => {
            VolumeInfo::of(&volume, &[IVec3::ZERO]);
            seamscope::volume::formats::damage(&volume).is_err()
        }
        Err(error) => error.to_string().starts_with(path.to_str().unwrap()),
    }
}

#[test]
fn a_file_cut_anywhere_is_refused_by_name() {
    let folder = tempfile::tempdir().unwrap();
    for (name, step) in [
        ("empty.vdb", 1),
        ("single_voxel.vdb", 23),
        ("half_zip.vdb", 211),
        ("nano_fpn.nvdb", 97),
        ("nano_float_blosc.nvdb", 173),
    ] {
        let bytes = std::fs::read(fixture("volume").join(name)).unwrap();
        for len in (0..bytes.len()).step_by(step) {
            assert!(is_refused(&folder.path().join(name), &bytes[..len]), "{name} cut to {len} bytes");
        }
    }
}

#[test]
fn changed_bytes_never_panic() {
    let folder = tempfile::tempdir().unwrap();
    let mut random = rand_pcg::Pcg32::seed_from_u64(1);
    let mut refusals = 0;
    for name in ["single_voxel.vdb", "float_blosc.vdb", "vec3_half.vdb", "nano_float_blosc.nvdb", "nano_vec3.nvdb"] {
        let original = std::fs::read(fixture("volume").join(name)).unwrap();
        for _ in 0..120 {
            let mut bytes = original.clone();
            let reach = if random.random() { 900 } else { original.len() };
            (0..3).for_each(|_| bytes[random.random_range(0..reach)] = random.random());
            refusals += usize::from(is_refused(&folder.path().join(name), &bytes));
        }
    }
    assert!(refusals > 150, "only {refusals} were noticed");
}

#[test]
fn a_damaged_grid_is_named_while_the_others_load() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("연기 Damaged.VDB");
    let mut bytes = std::fs::read(fixture("volume/bool_then_float.vdb")).unwrap();
    let map = bytes.windows(15).position(|window| window == b"UniformScaleMap").unwrap();
    bytes[map] = b'?';
    std::fs::write(&path, bytes).unwrap();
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

    let root = &load(fixture("volume/root_tile.vdb")).grids[0];
    let corner = root.tree.tiles.iter().find(|tile| tile.side == 4096).unwrap().origin + 1000;
    let region = format!("--region={},{}", corner + 3, corner + IVec3::new(300, 17, 8)).replace(['[', ']', ' '], "");
    assert_eq!(info("root_tile.vdb", &[&region])["active_voxels"], 304 * 24 * 16);
    run(&[&"volume", &"check", &fixture("volume/root_tile.vdb"), &region]).exits(0);
}

#[test]
fn values_that_are_not_finite_are_counted_and_spoil_nothing() {
    let voxels = [(0, 0.5), (1, f32::NAN), (2, f32::INFINITY), (3, 2.0), (4, f32::NEG_INFINITY)]
        .map(|(x, value)| (IVec3::X * x, value));
    let volume = Volume::of(vec![Grid::new("density", VoxelTree::from_voxels(0.0, voxels).unwrap())]);
    let info = serde_json::to_value(VolumeInfo::of(&volume, &[])).unwrap();
    assert_eq!(
        ["non_finite", "min", "max", "sum"].map(|field| info["grids"][0][field].as_f64().unwrap()),
        [3.0, 0.5, 2.0, 2.5]
    );
    let preview = build(&volume, &SvtSettings::default());
    assert!(preview.notes[0].contains("3 voxels"));
    assert_eq!(preview.svt.channel(0).range, [0.0, 2.0]);
    let errors = check(&preview, &SvtSettings::default()).errors;
    assert!(errors.seam == 0.0 && errors.quantisation < 1e-3);
}

#[test]
fn a_grid_whose_name_is_not_utf8_is_refused_and_the_others_are_read() {
    let folder = tempfile::tempdir().unwrap();
    for (name, others) in [("bool_then_float.vdb", 1), ("nano_tiles.nvdb", 0)] {
        let original = fixture("volume").join(name);
        let grid = load(&original).grids.pop().unwrap().name;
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
