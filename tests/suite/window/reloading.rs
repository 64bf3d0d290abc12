//! Reloading follows the paths that were opened, whatever a build does to their folders.

use std::fs;
use std::path::{Path, PathBuf};

use super::{write_clean_atlas, write_clean_volume};
use crate::common::Window;

/// `write` fills a folder and returns what to open in it. `change` makes that say `changed` on screen.
pub fn survives_clean_builds(write: impl Fn(&Path) -> PathBuf, change: impl Fn(&Path), changed: &str) {
    let root = tempfile::tempdir().unwrap();
    let build_in = |name: &str| {
        let folder = root.path().join(name).join("assets");
        fs::create_dir_all(&folder).unwrap();
        write(&folder)
    };
    let build = root.path().join("build");
    let opened = build_in("build");
    let mut window = Window::open(std::slice::from_ref(&opened));
    window.lacks(changed);

    fs::remove_dir_all(&build).unwrap();
    window.wait_for("no longer there");
    window.is_stale("is no longer there.");
    change(&build_in("build"));
    window.wait_for(changed);
    window.wait_until_current();

    build_in("next");
    fs::rename(&build, root.path().join("last")).unwrap();
    fs::rename(root.path().join("next"), &build).unwrap();
    window.step_until(|window| !window.text().contains(changed));
    window.wait_until_current();

    change(&opened);
    window.wait_for(changed);
}

fn write_image(path: &Path) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    image::RgbaImage::from_pixel(8, 8, [200; 4].into()).save_with_format(path, image::ImageFormat::Png).unwrap();
}

#[test]
fn a_volume_survives_clean_builds() {
    let change = |path: &Path| {
        fs::copy(crate::common::fixture("volume/levelset_half.vdb"), path).unwrap();
    };
    survives_clean_builds(write_clean_volume, change, "GRID SURFACE");
}

#[test]
fn an_atlas_survives_clean_builds() {
    let rename_frames =
        |path: &Path| fs::write(path, fs::read_to_string(path).unwrap().replace("bullet_hole", "renamed")).unwrap();
    survives_clean_builds(write_clean_atlas, rename_frames, "renamed");
}

#[test]
fn a_folder_of_images_survives_clean_builds_and_takes_in_a_new_subfolder() {
    let write = |folder: &Path| {
        write_image(&folder.join("first.png"));
        folder.to_owned()
    };
    survives_clean_builds(write, |folder| write_image(&folder.join("new/second.png")), "new/second.png");
}

#[test]
fn hidden_and_temporary_files_cause_no_reload() {
    let folder = tempfile::tempdir().unwrap();
    let images = folder.path().join("images");
    write_image(&images.join("first.png"));
    let mut window = Window::open(std::slice::from_ref(&images));
    for name in ["._first.png", ".cache/second.png", "first.png.tmp", "first.png~"] {
        write_image(&images.join(name));
    }
    // A loss calls for no reload either, and once that is seen, so have the files before it been.
    fs::rename(&images, folder.path().join("moved")).unwrap();
    window.wait_for("no longer there");
    window.lacks("changed on disk");
}
