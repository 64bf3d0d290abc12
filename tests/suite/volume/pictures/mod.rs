//! `volume render`.

mod comparisons;
mod looks;

use std::path::{Path, PathBuf};

use glam::{IVec3, Vec3};
use image::RgbaImage;

use super::SMOKE;
use super::dumps::field::cells;
use crate::common::{corpus, fixture, run, run_with};

fn render(file: impl AsRef<Path>, flags: &[&str]) -> RgbaImage {
    let folder = tempfile::tempdir().unwrap();
    let file = file.as_ref();
    let path = folder.path().join("picture.png");
    run_with(&[&"volume", &"render", &file, &"-o", &path, &"--size", &"160x160"], flags).exits(0);
    image::open(path).unwrap().into_rgba8()
}

/// Writes the cube from -1 to 1 as an NRRD file, with `side` voxels each way and `N` components.
pub fn write_cube<const N: usize>(path: PathBuf, side: i32, value_at: impl Fn(Vec3) -> [f32; N]) -> PathBuf {
    let size = 2.0 / side as f32;
    let first = size / 2.0 - 1.0;
    let (components, no_direction) = if N == 1 { ("", "") } else { ("3 ", "none ") };
    let header = format!(
        "NRRD0004\ntype: float\nsizes: {components}{side} {side} {side}\nendian: little\nencoding: raw\n\
         space directions: {no_direction}({size},0,0) (0,{size},0) (0,0,{size})\nspace origin: ({first},{first},{first})\n\n"
    );
    let values = cells(IVec3::splat(side)).flat_map(|voxel| value_at(voxel.as_vec3() * size + first));
    std::fs::write(&path, header.bytes().chain(values.flat_map(f32::to_le_bytes)).collect::<Vec<u8>>()).unwrap();
    path
}

/// Smoke that thins out from a point to nothing at this distance.
pub fn puff(centre: Vec3, radius: f32) -> impl Fn(Vec3) -> [f32; 1] {
    move |point| [(1.0 - point.distance(centre) / radius).max(0.0).powi(2)]
}

/// How many pixels differ by more than rounding does.
fn differing(a: &RgbaImage, b: &RgbaImage) -> usize {
    a.pixels().zip(b.pixels()).filter(|(a, b)| a.0.iter().zip(b.0).any(|(a, b)| a.abs_diff(b) > 3)).count()
}

/// The heatmap is the only thing in an error view that isn't grey or bluish.
pub fn hot_pixels(picture: &RgbaImage) -> usize {
    picture.pixels().filter(|pixel| pixel[0] > pixel[1].saturating_add(12)).count()
}

#[test]
fn the_heatmap_lights_up_without_a_border_and_is_dark_with_one() {
    for mip in ["0", "2"] {
        assert_eq!(hot_pixels(&render(SMOKE, &["--view", "bleed", "--mip", mip, "--range", "0.01"])), 0);
        assert!(hot_pixels(&render(SMOKE, &["--view", "bleed", "--mip", mip, "--border", "0"])) > 500);
    }
    assert!(
        hot_pixels(&render(SMOKE, &["--view", "bleed", "--no-fringe", "--tile", "8", "--mip", "1", "--range", "0.02"]))
            > 20
    );
    assert_eq!(hot_pixels(&render(SMOKE, &["--view", "bleed", "--resident", "1", "--range", "0.01"])), 0);
    assert_eq!(hot_pixels(&render(SMOKE, &["--view", "quantisation", "--format", "f32"])), 0);
    assert!(hot_pixels(&render(SMOKE, &["--view", "quantisation", "--format", "unorm8"])) > 500);
}

#[test]
fn skipping_software_filtering_and_the_wipe_leave_a_healthy_picture_as_it_is() {
    let plain = render(SMOKE, &[]);
    for flags in [&["--no-skip"][..], &["--software-filter"], &["--view", "wipe"]] {
        assert!(differing(&plain, &render(SMOKE, flags)) < 10, "{flags:?}");
    }
    for flags in [
        &["--mip", "3"][..],
        &["--clip", "z"],
        &["--tile-boxes"],
        &["--view", "tiles"],
        &["--view", "steps"],
        &["--border-fill", "zero", "--mip", "2"],
    ] {
        assert!(differing(&plain, &render(SMOKE, flags)) > 500, "{flags:?}");
    }
}

/// At this size it is drawn in several bands.
#[test]
fn a_large_picture_has_no_row_left_out() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("picture.png");
    run(&[&"volume", &"render", &fixture("volume/empty.vdb"), &"-o", &path, &"--size", &"2000x333"]).exits(0);
    let picture = image::open(path).unwrap().into_rgba8();
    let blues: Vec<u8> = (0..333).map(|row| picture.get_pixel(1000, row)[2]).collect();
    assert!(blues[332] > 10 && blues.windows(2).all(|rows| rows[0].abs_diff(rows[1]) <= 2), "{blues:?}");
}

/// Its atlas is larger than one piece of an upload.
#[test]
fn a_large_atlas_draws_as_a_small_one_does() {
    let large = render(SMOKE, &["--format", "f32", "--attribute-a", "density,density,density"]);
    assert!(differing(&render(SMOKE, &[]), &large) < 10);
}

#[test]
fn a_picture_is_never_written_over_its_input() {
    let folder = tempfile::tempdir().unwrap();
    let flipbook = folder.path().join("smoke_2x2.png");
    image::GrayImage::from_fn(16, 16, |x, y| image::Luma([(x * y) as u8])).save(&flipbook).unwrap();
    let before = std::fs::read(&flipbook).unwrap();
    run(&[&"volume", &"render", &flipbook, &"-o", &flipbook, &"--size", &"8x8"]).refuses(&["is an input"]);
    assert_eq!(std::fs::read(&flipbook).unwrap(), before);
}

#[test]
#[ignore = "needs the corpus"]
fn every_drawable_volume_of_the_corpus_fills_a_good_part_of_its_picture() {
    let backdrop = render(fixture("volume/empty.vdb"), &[]);
    let files = ["volume/cases", "volume/real"]
        .into_iter()
        .flat_map(|folder| corpus(folder).read_dir().unwrap())
        .map(|entry| entry.unwrap().path());
    let has_nothing = |path: &Path| {
        ["expected.json", "empty.vdb", "gaffer_points.vdb", "embergen_fire_a_0.vdb"]
            .iter()
            .any(|name| path.ends_with(name))
    };
    for path in files.filter(|path| !has_nothing(path)) {
        let covered = differing(&backdrop, &render(&path, &[]));
        assert!(covered > 160 * 160 / 40, "{path:?} covers {covered} pixels");
    }
}

#[test]
fn the_docs_give_the_function_that_the_raymarch_imports() {
    let (_, shader) = include_str!("../../../../shaders/svt.wgsl").split_once("seamscope::svt\n").unwrap();
    assert!(include_str!("../../../../docs/svt.md").contains(shader.trim()));
}

#[test]
fn a_picture_is_never_written_over_a_slice_of_its_reference() {
    let folder = tempfile::tempdir().unwrap();
    let slices = folder.path().join("slices");
    let bricks = folder.path().join("bricks");
    std::fs::create_dir(&slices).unwrap();
    for z in 0..3 {
        let slice = image::GrayImage::from_fn(8, 8, |x, y| image::Luma([(x * y + z) as u8]));
        slice.save(slices.join(format!("{z}.png"))).unwrap();
    }
    run(&[&"volume", &"export", &slices, &"-o", &bricks]).exits(0);
    let slice = slices.join("1.png");
    let before = std::fs::read(&slice).unwrap();
    run(&[&"volume", &"render", &bricks, &"--reference", &slices, &"-o", &slice, &"--size", &"8x8"])
        .refuses(&["is an input"]);
    assert_eq!(std::fs::read(&slice).unwrap(), before);
}
