//! `--reference` between two volumes.

use std::path::Path;

use glam::{IVec3, Vec3};
use serde_json::Value;

use super::looks::CAMERA;
use super::{hot_pixels, puff, render, write_cube};
use crate::common::{Ran, fixture, run, run_with};
use crate::volume::dumps::field::cells;

fn check(file: &Path, reference: &Path, flags: &[&str]) -> Ran {
    run_with(&[&"volume", &"check", &file, &"--reference", &reference], flags)
}

fn ripples(point: Vec3) -> [f32; 1] {
    [0.6 + 0.4 * (7.0 * point.x).sin() * (5.0 * point.y + 3.0 * point.z).cos()]
}

#[test]
fn the_figures_are_those_of_a_trilinear_sampler_at_the_references_voxels() {
    let folder = tempfile::tempdir().unwrap();
    let fine = write_cube(folder.path().join("fine.nrrd"), 30, ripples);
    let coarse = write_cube(folder.path().join("coarse.nrrd"), 12, ripples);
    let voxel_of = |side: i32, voxel: IVec3| {
        let is_inside = voxel.min_element() >= 0 && voxel.max_element() < side;
        if is_inside { ripples((voxel.as_vec3() + 0.5) * 2.0 / side as f32 - 1.0)[0] } else { 0.0 }
    };
    let error_at = |voxel: IVec3| {
        let in_coarse = (voxel.as_vec3() + 0.5) * 12.0 / 30.0 - 0.5;
        let taps = cells(IVec3::splat(2)).map(|corner| in_coarse.floor().as_ivec3() + corner);
        let weight = |tap: IVec3| (1.0 - (tap.as_vec3() - in_coarse).abs()).element_product();
        f64::from(taps.map(|tap| weight(tap) * voxel_of(12, tap)).sum::<f32>() - voxel_of(30, voxel))
    };
    let peak = f64::from(cells(IVec3::splat(30)).map(|voxel| voxel_of(30, voxel)).fold(0.0, f32::max));
    let errors = || cells(IVec3::splat(36)).map(|voxel| error_at(voxel - 3) / peak);
    let psnr = 10.0 * (27_000.0 / errors().map(|error| error * error).sum::<f64>()).log10();

    let found = &check(&coarse, &fine, &["--json"]).exits(0).json()["difference"][0];
    assert!((found["psnr"].as_f64().unwrap() - psnr).abs() < 0.01, "{found}, and not {psnr}");
    assert!((found["worst"].as_f64().unwrap() - errors().map(f64::abs).fold(0.0, f64::max)).abs() < 1e-4);
    assert!(check(&fine, &fine, &[]).exits(0).stdout.contains("exact"));
}

#[test]
fn the_heatmap_and_the_wipe_show_what_only_the_reference_has_wherever_it_is() {
    let folder = tempfile::tempdir().unwrap();
    let left = puff(Vec3::new(-0.5, 0.0, 0.0), 0.45);
    let right = puff(Vec3::new(0.6, 0.0, 0.0), 0.35);
    let volume = write_cube(folder.path().join("volume.nrrd"), 40, &left);
    let finer = write_cube(folder.path().join("finer.nrrd"), 90, &left);
    let both = write_cube(folder.path().join("both.nrrd"), 90, |point| [left(point)[0] + right(point)[0]]);
    let draw = |reference: &Path, flags: &[&str]| {
        let own = ["--heading", "0,0", "--reference", reference.to_str().unwrap()];
        render(&volume, &[&CAMERA[..], &own, flags].concat())
    };
    let hot_by_side = |reference: &Path| {
        let picture = draw(reference, &["--view", "difference", "--range", "1"]);
        [0, 80].map(|x| hot_pixels(&image::imageops::crop_imm(&picture, x, 0, 80, 160).to_image()))
    };
    assert_eq!(hot_by_side(&volume), [0, 0]);
    let [on_left, on_right] = hot_by_side(&both);
    assert!(on_right > 100 && on_left < on_right / 4, "{on_left} and {on_right}");

    let plain = draw(&finer, &[]);
    let far_apart =
        |other: &image::RgbaImage| plain.pixels().zip(other.pixels()).filter(|(a, b)| a[0].abs_diff(b[0]) > 40).count();
    assert!(far_apart(&draw(&finer, &["--view", "wipe", "--wipe", "0"])) < 20);
    assert!(far_apart(&draw(&both, &["--view", "wipe"])) > 100);
    assert_eq!(hot_pixels(&draw(&both, &["--view", "bleed"])), 0, "a difference is no seam");
}

#[test]
fn frames_are_paired_by_name_or_number_and_added_up() {
    let folder = tempfile::tempdir().unwrap();
    let moving = fixture("volume/moving");
    for (from, to) in [(1, 1), (2, 2), (2, 3)] {
        std::fs::copy(moving.join(format!("smoke_000{from}.vdb")), folder.path().join(format!("take.{to}.vdb")))
            .unwrap();
    }
    let frames = check(&moving, folder.path(), &["--json"]).exits(0).stdout;
    let is_exact = |line: &str| serde_json::from_str::<Value>(line).unwrap()["difference"][0]["worst"] == 0.0;
    assert_eq!(frames.lines().map(is_exact).collect::<Vec<_>>(), [true, true, false]);
    assert!(check(&moving, folder.path(), &[]).exits(0).stdout.contains(" dB"));

    std::fs::remove_file(folder.path().join("take.3.vdb")).unwrap();
    check(&moving.join("smoke_0003.vdb"), folder.path(), &[]).refuses(&["smoke_0003.vdb", "the number"]);
}

#[test]
fn what_can_not_be_compared_is_said() {
    let [smoke, liquid, sphere] =
        ["half_blosc", "blender_liquid", "levelset_half"].map(|name| fixture(&format!("volume/{name}.vdb")));
    assert!(check(&smoke, &sphere, &[]).exits(0).stdout.contains("No grid has the same name in both"));
    assert!(check(&liquid, &sphere, &[]).stdout.contains("nothing to compare velocity.x"));
    let folder = tempfile::tempdir().unwrap();
    run(&[&"volume", &"render", &smoke, &"--view=difference", &"-o", &folder.path().join("a.png")])
        .refuses(&["--reference"]);
}
