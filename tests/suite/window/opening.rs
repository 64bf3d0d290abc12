//! Opening samples and files, and running commands.

use std::path::Path;

use egui::{Key, Modifiers};
use seamscope::project::Subject;
use seamscope::project::samples::Sample;
use strum::VariantArray;

use crate::common::{Window, fixture, run_line};

#[test]
fn each_workspace_starts_on_its_sample_and_then_rests() {
    let mut window = Window::open(&[]);
    for (key, view) in [(Key::Num1, "Raymarch view"), (Key::Num2, "Atlas view"), (Key::Num3, "Camera view")] {
        window.press(Modifiers::COMMAND, key);
        let colours: std::collections::HashSet<_> = window.picture(view).pixels().copied().collect();
        assert!(colours.len() > 300, "{view} has only {} colours", colours.len());
        window.lacks("That didn't work");
        assert!(window.harness.try_run().is_ok(), "{view} keeps asking for frames");
    }
}

#[test]
fn every_sample_opens_from_the_menu() {
    let mut window = Window::open(&[]);
    for subject in Subject::VARIANTS {
        for sample in Sample::for_subject(*subject) {
            window.click("Samples");
            window.click(&format!("{subject} samples"));
            window.click(sample.name);
            window.harness.remove_cursor();
            window.settle();
            window.shows(sample.hint);
            window.lacks("That didn't work");
        }
    }
}

#[test]
fn a_file_finds_its_workspace_by_argument_by_path_field_and_by_drop() {
    let mut window = Window::open(&["sample:decals_clean.png".into()]);
    window.shows("Atlas view");
    window.enter("Path to open", &format!("\"{}\"", fixture("volume/half_zip.vdb").display()));
    assert_eq!(window.harness.state().title(), "half_zip.vdb - Seamscope");
    window.press(Modifiers::COMMAND, Key::Num2);
    window.drop_file(&fixture("volume/tiles.vdb"));
    window.settle();
    assert_eq!(window.harness.state().title(), "tiles.vdb - Seamscope");
}

#[test]
fn an_error_names_the_file_and_leaves_the_asset_in_place() {
    let folder = tempfile::tempdir().unwrap();
    let cut = folder.path().join("cut.vdb");
    std::fs::write(&cut, &std::fs::read(fixture("volume/tiles.vdb")).unwrap()[..5000]).unwrap();
    let mut window = Window::open(&[fixture("volume/half_zip.vdb")]);
    for (path, cause) in [(cut, "cut short"), (folder.path().join("gone.png"), "gone.png: ")] {
        window.enter("Path to open", path.to_str().unwrap());
        window.shows(path.to_str().unwrap());
        window.shows(cause);
        assert_eq!(window.harness.state().title(), "half_zip.vdb - Seamscope");
        window.click("Dismiss");
        window.lacks(cause);
    }
    // The settings still work on what stayed.
    window.click("Border 0");
    window.shows("Fault: Seams in");
}

#[test]
fn the_palette_runs_a_command_by_name_and_the_question_mark_lists_the_keys() {
    let mut window = Window::open(&[]);
    window.run_command("zero bord");
    window.shows("Borders are zero");
    window.run_command("switch theme");
    assert_eq!(window.harness.ctx.theme(), egui::Theme::Light);
    window.press(Modifiers::SHIFT, Key::Questionmark);
    window.shows("Coarser mip");
    window.press(Modifiers::NONE, Key::Escape);
    window.lacks("Coarser mip");
}

#[test]
fn a_file_that_changes_is_read_again_with_its_settings_and_joins_the_recent_list() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("sim.vdb");
    std::fs::copy(fixture("volume/half_zip.vdb"), &path).unwrap();
    let mut window = Window::open(std::slice::from_ref(&path));
    window.click("Border 0");
    let whole = std::fs::read(fixture("volume/levelset_half.vdb")).unwrap();
    // Caught half written first, which must lose nothing.
    for (bytes, awaited) in [(&whole[..9000], "cut short"), (&whole[..], "GRID SURFACE")] {
        std::fs::write(&path, bytes).unwrap();
        window.wait_for(awaited);
        window.shows("Tiles have no border");
    }
    window.lacks("cut short");

    let mut window = Window::restored(&[], Some(Box::leak(Box::new(window.stored()))));
    window.click("File");
    window.click("Recent");
    window.click(Path::new(folder.path().file_name().unwrap()).join("sim.vdb").to_str().unwrap());
    assert_eq!(window.harness.state().title(), "sim.vdb - Seamscope");
}

#[test]
fn a_copied_command_gives_the_report_and_the_picture_whatever_the_file_is_called() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("-it's $(a) 연기; b.vdb");
    std::fs::copy(fixture("volume/half_zip.vdb"), &path).unwrap();
    let mut window = Window::open(&[path]);
    for control in ["Tile 8", "Format unorm8", "Faults", "Border fill Zero", "Mip 1"] {
        window.click(control);
    }
    let report = run_line(&(window.run_command("copy report").unwrap() + " --json"), folder.path()).exits(1).json();
    window.shows(report["findings"][0]["symptom"].as_str().unwrap());

    run_line(&window.run_command("copy picture as").unwrap(), folder.path()).exits(0);
    window.harness.remove_cursor();
    window.press(Modifiers::COMMAND, Key::S);
    window.type_into("Save to", folder.path().join("saved").to_str().unwrap());
    window.click("Save");
    let [drawn, saved] =
        ["volume.png", "saved.png"].map(|name| image::open(folder.path().join(name)).unwrap().into_luma8());
    assert!(drawn.width().abs_diff(saved.width()) <= 1 && drawn.height().abs_diff(saved.height()) <= 1);
    let differing = drawn
        .enumerate_pixels()
        .filter(|(x, y, pixel)| saved.get_pixel_checked(*x, *y).is_some_and(|other| other[0].abs_diff(pixel[0]) > 24));
    assert!(differing.count() < 2000, "more than the axes and the caption differ");
    assert!(drawn.pixels().filter(|pixel| pixel[0] > 100).count() > 20_000);
}
