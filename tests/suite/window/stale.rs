//! A check that is cancelled, failed or outdated says so, and is never green.

use std::fs;
use std::path::{Path, PathBuf};

use egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;

use super::{write_clean_atlas, write_clean_volume};
use crate::common::{Window, fixture};

/// Writes a file in a folder, and returns its path.
type Writer = fn(&Path) -> PathBuf;

const CLEAN_FILES: [(Writer, &str); 2] = [(write_clean_volume, "No seams"), (write_clean_atlas, "Clean to LOD")];

#[test]
fn a_verdict_is_out_of_date_while_its_file_is_broken_or_gone() {
    for (write, verdict) in CLEAN_FILES {
        let folder = tempfile::tempdir().unwrap();
        let path = write(folder.path());
        let mut window = Window::open(std::slice::from_ref(&path));
        window.is_green(verdict);
        let whole = fs::read(&path).unwrap();

        fs::write(&path, &whole[..200]).unwrap();
        window.wait_for("That didn't work");
        window.click("Dismiss");
        window.is_stale("The files can't be read as they are now.");
        window.click("Check again");
        window.shows("That didn't work");
        window.is_stale("The files can't be read as they are now.");

        fs::remove_file(&path).unwrap();
        window.wait_for("no longer there");
        window.is_stale(&format!("{} is no longer there.", path.file_name().unwrap().display()));

        fs::write(&path, whole).unwrap();
        window.wait_until_current();
        window.is_green(verdict);
    }
}

#[test]
fn a_new_setting_does_not_make_an_old_reading_current() {
    let folder = tempfile::tempdir().unwrap();
    let path = write_clean_volume(folder.path());
    let mut window = Window::open(std::slice::from_ref(&path));
    fs::write(&path, "not a volume").unwrap();
    window.wait_for("That didn't work");
    window.click("Tile 8");
    window.is_stale("The files can't be read as they are now.");

    window.enter("Path to open", fixture("volume/half_zip.vdb").to_str().unwrap());
    window.is_green("No seams");
}

#[test]
fn a_file_that_fails_to_open_leaves_the_verdict_on_the_open_one_current() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::open(&[write_clean_volume(folder.path())]);
    let broken = folder.path().join("broken.vdb");
    fs::write(&broken, "not a volume").unwrap();
    window.enter("Path to open", broken.to_str().unwrap());
    window.shows("That didn't work");
    window.is_green("No seams");
}

#[test]
#[cfg(unix)]
fn a_cancelled_reload_leaves_the_verdict_out_of_date() {
    let folder = tempfile::tempdir().unwrap();
    let path = write_clean_volume(folder.path());
    let mut window = Window::open(std::slice::from_ref(&path));
    // Opening a pipe waits for a writer, so this reload lasts until it is cancelled.
    let pipe = folder.path().join("pipe");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    fs::rename(&pipe, &path).unwrap();
    window.step_until(|window| window.harness.query_by_label("Cancel").is_some());
    assert_eq!(window.green_text(), "");
    window.shows("Checking…");
    window.click("Cancel");
    window.is_stale("Reading the files again was cancelled.");
    fs::write(path, "").unwrap();
}

#[test]
fn no_frame_is_green_between_a_change_of_setting_and_its_check() {
    let changes = [
        ("sample:smoke_plume.vdb", "Tile 8", "No seams"),
        ("sample:decals_clean.json", "Filter in linear light (sRGB)", "Clean to LOD"),
    ];
    for (sample, control, verdict) in changes {
        let mut window = Window::open(&[sample.into()]);
        window.is_green(verdict);
        window.harness.get_by_label(control).click_accesskit();
        // The frame of the click, and the one that starts the check.
        window.harness.run_steps(2);
        assert_eq!(window.green_text(), "");
        window.shows("Checking…");
        window.settle();
        window.lacks("Checking…");
    }
}

#[test]
fn a_cancelled_check_says_so_and_runs_again_on_request() {
    let folder = tempfile::tempdir().unwrap();
    // However fast the machine, some page takes long enough for the Cancel button to come.
    for side in [1024, 2048, 4096, 8192] {
        let path = folder.path().join(format!("page{side}.png"));
        image::RgbaImage::from_fn(side, side, |x, y| [x as u8, (x * y) as u8, y as u8, 255].into())
            .save(&path)
            .unwrap();
        let mut window = Window::open(&[path]);
        window.harness.get_by_label("Filter in linear light (sRGB)").click_accesskit();
        window.harness.run_steps(2);
        window.step_until(|window| {
            window.harness.query_by_label("Cancel").is_some() || !window.harness.state().is_busy()
        });
        if let Some(cancel) = window.harness.query_by_label("Cancel") {
            cancel.click_accesskit();
        }
        window.settle();
        // Or else the check had finished by then.
        if window.text().contains("cancelled") {
            window.is_stale("The check was cancelled.");
            window.click("Check again");
            window.lacks("Out of date");
            return;
        }
    }
    panic!("no check could be cancelled");
}

#[test]
fn a_pack_whose_settings_cannot_be_met_does_not_keep_the_last_ones_green() {
    let folder = tempfile::tempdir().unwrap();
    image::RgbaImage::from_pixel(300, 300, [200; 4].into()).save(folder.path().join("large.png")).unwrap();
    let mut window = Window::open(&[folder.path().to_owned()]);
    window.is_green("Clean to LOD");
    window.harness.get_by_role_and_label(egui::accesskit::Role::ComboBox, "Max page").click_accesskit();
    window.settle();
    window.click("256");
    window.is_stale("The check failed with these settings.");
}

#[test]
fn the_timeline_follows_frames_that_are_not_in_view() {
    let folder = tempfile::tempdir().unwrap();
    for number in 1..=3 {
        fs::copy(fixture("volume/half_zip.vdb"), folder.path().join(format!("sim_{number}.vdb"))).unwrap();
    }
    let mut window = Window::open(&[folder.path().join("sim_1.vdb")]);
    window.click("Measure all 3 frames");
    window.is_green("All 3 frames fit");
    fs::write(folder.path().join("sim_2.vdb"), "not a volume").unwrap();
    window.wait_for("1 of 3 frames can't be read");
    window.lacks("All 3 frames fit");
}

#[test]
fn a_saved_picture_of_a_file_that_is_gone_says_that_it_is_out_of_date() {
    let folder = tempfile::tempdir().unwrap();
    let path = write_clean_atlas(folder.path());
    let mut window = Window::open(std::slice::from_ref(&path));
    let save = |window: &mut Window, name: &str| {
        let picture = folder.path().join(name);
        window.press(Modifiers::COMMAND, Key::S);
        window.type_into("Save to", picture.to_str().unwrap());
        window.click("Save");
        window.click("Close");
        window.harness.remove_cursor();
        image::open(picture).unwrap().into_rgb8()
    };
    let current = save(&mut window, "current.png");
    fs::remove_file(path).unwrap();
    window.wait_for("no longer there");
    let stale = save(&mut window, "stale.png");
    let badge_pixels = |picture: &image::RgbImage| picture.pixels().filter(|pixel| pixel.0 == [240, 190, 90]).count();
    assert!(badge_pixels(&stale) > badge_pixels(&current) + 100);
}
