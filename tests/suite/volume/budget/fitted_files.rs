//! The files that `volume fit` writes.

use std::fs;

use glam::DVec3;

use super::{FIREBALL, Field, fit, number, report, worst_megabytes};
use crate::common::{corpus, fixture};
use crate::volume::{describe, first_grid, lanes};

#[test]
fn a_volume_that_fits_is_copied() {
    let out = tempfile::tempdir().unwrap();
    let file = fixture("volume/inactive_values.vdb");
    let report = fit(&file, 10.0, out.path(), &[]);
    assert!(report["loss"][0]["psnr"].is_null());
    assert_eq!(fs::read(out.path().join("inactive_values.vdb")).unwrap(), fs::read(file).unwrap());
}

#[test]
fn with_nothing_to_lose_every_kind_of_grid_comes_back_as_it_was() {
    let names = ["half_zip", "vec3_half", "levelset_half", "xform_rotated", "xform_frustum", "instanced", "kelvin"];
    for name in names.map(|name| format!("{name}.vdb")).into_iter().chain(["nano_tiles.nvdb".to_owned()]) {
        let out = tempfile::tempdir().unwrap();
        let file = fixture("volume").join(&name);
        let written = out.path().join(name.replace("nvdb", "vdb"));
        fit(&file, 1000.0, out.path(), &["--format", "f32"]);
        let [before, after] = [&file, &written].map(|path| describe(path, &[]).grids);
        assert_eq!(before.len(), after.len(), "{name}");
        for (before, after) in before.iter().zip(&after) {
            assert_eq!(
                (&before.name, before.level_set, before.background),
                (&after.name, after.level_set, after.background)
            );
            assert_eq!((before.index_to_world, before.voxel_size), (after.index_to_world, after.voxel_size), "{name}");
        }
        let [before, after] = [&file, &written].map(Field::open);
        assert!(before.voxels(2).step_by(7).all(|voxel| before.voxel(voxel) == after.voxel(voxel)), "{name}");
    }
}

#[test]
fn a_resampled_volume_stays_where_it_was() {
    let centre = |field: &Field| {
        let weighted = field.voxels(0).map(|voxel| voxel.as_dvec3().extend(1.0) * field.voxel(voxel).abs());
        let sums: glam::DVec4 = weighted.sum();
        field.to_world.transform_point3(sums.truncate() / sums.w)
    };
    for name in ["xform_rotated.vdb", "vec3_half.vdb"] {
        let out = tempfile::tempdir().unwrap();
        let file = fixture("volume").join(name);
        let factor = number(&fit(&file, worst_megabytes(&file, &[]) * 0.2, out.path(), &[])["factor"]);
        let [before, after] = [file, out.path().join(name)];
        let [old_size, new_size] = [&before, &after].map(|path| DVec3::from(first_grid(path, &[]).voxel_size));
        assert!(factor > 1.1 && new_size.abs_diff_eq(old_size * factor, 1e-9), "{name}: {factor}");
        let moved = centre(&Field::open(before)).distance(centre(&Field::open(after)));
        assert!(moved < 0.1 * old_size.max_element(), "{name} has moved by {moved}");
    }
}

#[test]
fn a_level_set_keeps_its_inside_and_its_surface() {
    let out = tempfile::tempdir().unwrap();
    let file = fixture("volume/levelset_half.vdb");
    let report = fit(&file, worst_megabytes(&file, &[]) * 0.2, out.path(), &[]);
    assert_eq!(report["threshold"], 0.0);
    let grid = first_grid(&file, &[]);
    let [before, after] = [file, out.path().join("levelset_half.vdb")].map(Field::open);
    let inside = -lanes(grid.background)[0];
    assert!(before.voxels(0).any(|voxel| before.voxel(voxel) == inside));
    for voxel in before.voxels(2).filter(|voxel| before.voxel(*voxel).abs() > 0.25 * grid.voxel_size[0]) {
        assert!(before.voxel(voxel) * after.at(before.to_world.transform_point3(voxel.as_dvec3())) > 0.0, "{voxel}");
    }
}

#[test]
fn grids_of_another_voxel_size_are_fitted_too_unless_one_is_chosen() {
    let file = fixture("volume/multi_grid_mixed_voxel_size.vdb");
    let names_after = |flags: &[&str]| {
        let out = tempfile::tempdir().unwrap();
        let report = fit(&file, worst_megabytes(&file, &[]) * 0.3, out.path(), flags);
        let grids = describe(out.path().join("multi_grid_mixed_voxel_size.vdb"), &[]).grids;
        (grids.into_iter().map(|grid| grid.name).collect::<Vec<_>>(), report["notes"].to_string())
    };
    let all: Vec<String> = describe(&file, &[]).grids.into_iter().map(|grid| grid.name).collect();
    assert_eq!(names_after(&[]).0, all);
    let (kept, notes) = names_after(&["--grid", &all[1]]);
    assert!(kept == all[1..2] && notes.contains(&format!("Grid {} wasn't chosen", all[0])), "{notes}");
}

#[test]
fn a_check_takes_the_format_that_a_file_was_fitted_for_unless_told_another() {
    let out = tempfile::tempdir().unwrap();
    let budget = worst_megabytes(FIREBALL, &[]) * 0.5;
    let fitted = fit(FIREBALL, budget, out.path(), &[]);
    assert!(fitted["format"] == "unorm8" && fitted["import"].to_string().contains("8-bit unorm"));
    let summary = report("check", out.path(), &["--summary"], 0)["summary"].to_string();
    assert!(summary.contains("stored as unorm8, which it was fitted for"), "{summary}");
    assert!(worst_megabytes(out.path(), &["--format", "f16"]) > budget);
}

#[test]
#[ignore = "needs the corpus"]
fn each_frame_keeps_its_own_metadata() {
    let out = tempfile::tempdir().unwrap();
    fit(corpus("volume/real/embergen_fire_a_#.vdb"), 0.05, out.path(), &[]);
    let entry_in = |path: std::path::PathBuf| {
        let bytes = fs::read(path).unwrap();
        let start = bytes.windows(15).position(|window| window == b"simulation_time").unwrap();
        bytes[start..start + 32].to_vec()
    };
    for name in (0..3).map(|frame| format!("embergen_fire_a_{frame}.vdb")) {
        assert_eq!(entry_in(out.path().join(&name)), entry_in(corpus("volume/real").join(&name)), "{name}");
    }
}
