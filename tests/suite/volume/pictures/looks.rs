//! What is drawn with nothing set.

use glam::Vec3;
use image::RgbaImage;

use super::{differing, puff, render, write_cube};
use crate::common::{fixture, run};
use crate::volume::SMOKE;

/// One camera for pictures that are compared.
pub(super) const CAMERA: [&str; 4] = ["--target", "0,0,0", "--distance", "5"];

fn count(picture: &RgbaImage, is_counted: impl Fn([u8; 3]) -> bool) -> usize {
    picture.pixels().filter(|pixel| is_counted([pixel[0], pixel[1], pixel[2]])).count()
}

/// Pixels that are brighter than the backdrop.
fn covered(picture: &RgbaImage) -> usize {
    count(picture, |colour| colour.into_iter().any(|lane| lane > 58))
}

/// In Hounsfield units: a ball of bone in a ball of flesh, in air.
fn head(point: Vec3) -> f32 {
    let grain = 12.0 * (91.0 * point.dot(Vec3::new(1.0, 1.7, 2.3))).sin();
    let inside = |radius: f32| ((radius - point.length()) * 20.0 + 0.5).clamp(0.0, 1.0);
    -1000.0 + 1040.0 * inside(0.9) + 900.0 * inside(0.45) + grain
}

#[test]
fn a_ct_scan_shows_its_bone_and_with_a_window_its_flesh() {
    let folder = tempfile::tempdir().unwrap();
    let ball = |radius: f32| {
        let file = write_cube(folder.path().join("ball.nrrd"), 48, |point| [1.0 + radius - point.length()]);
        covered(&render(file, &[&CAMERA[..], &["--style", "surface", "--window", "1,2"]].concat())) as f32
    };
    // Scanners write signed values, and raw files mostly unsigned ones.
    for offset in [0.0, 1024.0] {
        let scan = write_cube(folder.path().join("scan.nrrd"), 48, |point| [head(point) + offset]);
        let shown = |flags: &[&str]| covered(&render(&scan, &[&CAMERA, flags].concat())) as f32;
        assert!((shown(&[]) / ball(0.45) - 1.0).abs() < 0.15, "{offset}");
        let soft = format!("--window={},{}", offset - 500.0, offset);
        assert!((shown(&[&soft]) / ball(0.9) - 1.0).abs() < 0.15, "{offset}");
    }
}

#[test]
fn a_scan_that_was_clipped_at_water_shows_its_bone_and_not_its_grain() {
    let folder = tempfile::tempdir().unwrap();
    let bone = |point: Vec3| 900.0 * ((0.4 - point.length()) * 20.0 + 0.5).clamp(0.0, 1.0);
    let grain = |point: Vec3| 80.0 * (91.0 * point.dot(Vec3::new(1.0, 1.7, 2.3))).sin() - 40.0;
    let scan = write_cube(folder.path().join("scan.nrrd"), 48, |point| [bone(point) + grain(point).max(0.0)]);
    let alone = write_cube(folder.path().join("bone.nrrd"), 48, |point| [bone(point)]);
    let shown = covered(&render(scan, &CAMERA)) as f32;
    let of_bone = covered(&render(alone, &[&CAMERA[..], &["--style", "surface", "--window", "450,900"]].concat()));
    assert!((shown / of_bone as f32 - 1.0).abs() < 0.2, "{shown} pixels, and the bone alone {of_bone}");
}

#[test]
fn a_plume_in_air_of_room_temperature_is_no_box() {
    let folder = tempfile::tempdir().unwrap();
    let alone = write_cube(folder.path().join("alone.nrrd"), 32, puff(Vec3::ZERO, 0.7));
    for degrees in [400.0, -100.0] {
        let warm = |point: Vec3| [293.0 + degrees * puff(Vec3::ZERO, 0.7)(point)[0]];
        let in_air = write_cube(folder.path().join("in_air.nrrd"), 32, warm);
        let [alone, in_air] = [&alone, &in_air].map(|file| covered(&render(file, &CAMERA)) as f32);
        assert!((in_air / alone - 1.0).abs() < 0.15, "{degrees}: {in_air} pixels, and alone {alone}");
    }
}

#[test]
fn a_fireball_that_is_hot_throughout_is_not_white() {
    let folder = tempfile::tempdir().unwrap();
    let hot = |point: Vec3| [if point.length() < 0.8 { 1900.0 + 100.0 * (9.0 * point.x).sin() } else { 0.0 }];
    let file = write_cube(folder.path().join("fire.nrrd"), 48, hot);
    let fire =
        |flags: &[&str]| render(&file, &[&["--style=smoke", "--window=0,2000", "--emission=density"], flags].concat());
    let white = |picture: &RgbaImage| count(picture, |[red, _, blue]| red > 240 && blue > 170);
    let fitted = fire(&[]);
    assert_eq!(white(&fitted), 0);
    assert!(count(&fitted, |[red, _, blue]| red > 200 && blue < 120) > 3000);
    assert!(white(&fire(&["--fire-window=0,2000"])) > 1000);
}

#[test]
fn a_vector_has_the_colour_of_its_direction_and_a_component_has_none() {
    let folder = tempfile::tempdir().unwrap();
    for (axis, direction) in Vec3::AXES.into_iter().enumerate() {
        let flow = |point: Vec3| (direction * 30.0 * puff(Vec3::ZERO, 0.9)(point)[0]).to_array();
        let file = write_cube(folder.path().join("flow.nrrd"), 24, flow);
        let middle = render(&file, &[]).get_pixel(80, 80).0;
        assert!((0..3).all(|lane| lane == axis || middle[axis] > middle[lane] + 50), "{direction}: {middle:?}");
        let component = format!("--channel=density.{}", ["x", "y", "z"][axis]);
        let [red, _, blue, _] = render(&file, &[&component]).get_pixel(80, 80).0;
        assert!(red > 100 && red.abs_diff(blue) < 30, "{direction}");
    }
}

/// Four grids of a cache that Blender 3.4 baked with Is Resumable on, which puts the solver's own grids before the liquid.
#[test]
fn a_liquid_cache_shows_its_liquid() {
    let file = fixture("volume/blender_liquid.vdb");
    let report = run(&[&"volume", &"check", &file, &"--json"]).json();
    assert_eq!(report["quantisation"][0]["channel"], "phi");
    let liquid = render(&file, &[]);
    assert!(differing(&liquid, &render(&file, &["--grid", "phi_obstacle"])) > 3000);
    assert_eq!(differing(&liquid, &render(&file, &["--up", "z"])), 0);
}

#[test]
fn exposure_brightens_and_a_window_needs_a_width() {
    let bright = |flags: &[&str]| count(&render(SMOKE, flags), |[red, ..]| red > 200);
    assert!(bright(&["--exposure", "3"]) > bright(&[]) + 200);
    let folder = tempfile::tempdir().unwrap();
    run(&[&"volume", &"render", &SMOKE, &"--window=2,2", &"-o", &folder.path().join("a.png")])
        .refuses(&["two different"]);
}
