//! `.vdb` and `.nvdb` files, against what OpenVDB reads from them.

use std::path::Path;

use glam::{DAffine3, DVec3, IVec3};
use rand::{RngExt, SeedableRng};
use seamscope::support::camera::box_corners;
use seamscope::volume;
use serde_json::Value;

use super::{describe, open};
use crate::common::{corpus, fixture, read_json};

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
fn is_placed_as_its_header_says(path: &Path, affine: DAffine3, ours: &Value) {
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
    let mut grids_checked = 0;
    for (name, file) in expected["files"].as_object().unwrap() {
        let Some(grids) = file["grids"].as_array() else { continue };
        for (position, theirs) in grids.iter().enumerate() {
            grid_agrees(&folder.join(name), position, grids.len(), theirs);
            grids_checked += 1;
        }
    }
    assert!(grids_checked > 10);
}

fn grid_agrees(path: &Path, position: usize, grid_count: usize, theirs: &Value) {
    let name = path.display();
    let is_nanovdb = path.extension().is_some_and(|extension| extension == "nvdb");
    let probes = theirs["probes"].as_array().unwrap();
    let voxels: Vec<IVec3> = probes.iter().map(|probe| DVec3::from_slice(&numbers(&probe["ijk"])).as_ivec3()).collect();
    let volume = open(path).unwrap();
    volume.require_whole().unwrap();
    let grids = volume::describe(&volume, &voxels).grids;
    assert_eq!(grids.len(), grid_count, "{name}");
    // NanoVDB's converter lists grids by name.
    let grid =
        if is_nanovdb { grids.iter().find(|grid| grid.name == theirs["name"]).unwrap() } else { &grids[position] };

    let ours = serde_json::to_value(grid).unwrap();
    for field in ["name", "active_voxels", "bbox"] {
        assert_eq!(ours[field], theirs[field], "{name} {field}");
    }
    for field in ["min", "max", "sum", "background"] {
        assert_close(&ours[field], &theirs[field], &format!("{name} {field}"));
    }
    let their_values = probes.iter().map(|probe| probe["value"].clone()).collect();
    assert_close(&ours["probes"], &their_values, &format!("{name} probes"));
    assert_eq!(ours["level_set"], theirs["class"] == "level set", "{name}");

    if is_nanovdb && theirs["map"] == "AffineMap" {
        is_placed_as_its_header_says(path, grid.index_to_world, &ours);
        return;
    }
    assert_close(&ours["voxel_size"], &theirs["voxel_size"], &format!("{name} voxel size"));
    if theirs["map"] != "NonlinearFrustumMap" {
        for point in theirs["index_to_world"].as_array().unwrap() {
            let world = grid.index_to_world.transform_point3(DVec3::from_slice(&numbers(&point["ijk"])));
            assert_close(&world.to_array().into(), &point["xyz"], &format!("{name} transform"));
        }
    }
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
    let points = open(corpus("volume/real/gaffer_points.vdb")).unwrap();
    points.require_whole().unwrap();
    let points = serde_json::to_value(volume::describe(&points, &[])).unwrap();
    assert_eq!(points["skipped"], serde_json::json!([{"name": "points", "reason": "point grid"}]));
}

#[test]
#[ignore = "needs the corpus"]
fn embergen_files_have_z_up() {
    for name in ["embergen_fire_a_0.vdb", "embergen_fire_a_2.vdb", "openvdb_smoke.vdb"] {
        assert_eq!(describe(corpus("volume/real").join(name), &[]).z_up, name.starts_with("embergen"), "{name}");
    }
}

/// Loads damaged bytes, and where they load, reads all that loaded. Returns whether damage was noticed.
fn is_refused(path: &Path, bytes: &[u8]) -> bool {
    std::fs::write(path, bytes).unwrap();
    match open(path) {
        Ok(volume) => {
            volume::describe(&volume, &[IVec3::ZERO]);
            volume.require_whole().is_err()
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
            for _ in 0..3 {
                bytes[random.random_range(0..reach)] = random.random();
            }
            refusals += usize::from(is_refused(&folder.path().join(name), &bytes));
        }
    }
    assert!(refusals > 150, "only {refusals} were noticed");
}

#[test]
fn nanovdb_buffers_written_bare_read_as_they_do_in_a_file() {
    /// Past the segment's header, the grid's entry, its name and the count of zipped bytes.
    const ZIPPED_GRID: usize = 208;
    let in_a_file = fixture("volume/nano_tiles.nvdb");
    let mut buffer = Vec::new();
    let file = std::fs::read(&in_a_file).unwrap();
    std::io::copy(&mut flate2::read::ZlibDecoder::new(&file[ZIPPED_GRID..]), &mut buffer).unwrap();
    assert!(buffer.starts_with(b"NanoVDB0"));

    let probes = [IVec3::ZERO, IVec3::new(130, 3, 3)];
    let grids_of = |path: &Path| serde_json::to_value(describe(path, &probes).grids).unwrap();
    let expected = &grids_of(&in_a_file)[0];
    let folder = tempfile::tempdir().unwrap();
    let bare = folder.path().join("bare.nvdb");
    for last_letter in *b"01" {
        buffer[7] = last_letter;
        std::fs::write(&bare, buffer.repeat(2)).unwrap();
        assert_eq!(grids_of(&bare), serde_json::json!([expected, expected]));
        assert!(is_refused(&bare, &buffer[..100]) && is_refused(&bare, &buffer[..buffer.len() - 1]));
    }
}
