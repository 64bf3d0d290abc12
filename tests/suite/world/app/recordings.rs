//! A recording in the window, and comparing cullers over many views.

use egui::Key;
use serde_json::json;
use tempfile::TempDir;

use super::{fact, press};
use crate::common::{Window, read_json, run_line};
use crate::world::files::{row_of, wall_view, walled_grid, write};

fn on_a_recording(views: serde_json::Value) -> (Window, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let file = write(&folder, "views.json", views.to_string().as_bytes());
    (Window::open(&[file, walled_grid(folder.path())]), folder)
}

fn magenta_pixels(window: &mut Window) -> usize {
    window.picture("Camera view").pixels().filter(|pixel| pixel[0] > 240 && pixel[1] < 60 && pixel[2] > 170).count()
}

#[test]
fn a_recording_is_judged_stepped_through_and_set_against_our_culler() {
    let (mut window, folder) =
        on_a_recording(json!([wall_view(&[]), wall_view(&[]), wall_view(&[[2, 0, 1]]), wall_view(&[])]));
    window.shows("1 wrong cull in 1 of 4 views");
    window.shows("VIEW 1 OF 4");
    assert_eq!(magenta_pixels(&mut window), 0);
    let ratio = fact(&window, "Drawn ÷ visible");

    press(&mut window, Key::N);
    window.shows("VIEW 3 OF 4");
    assert!(window.text().lines().any(|line| line == "1 wrong cull") && magenta_pixels(&mut window) > 5000);
    assert_eq!(fact(&window, "Drawn ÷ visible"), ratio);
    let line = window.run_command("Copy report as command").unwrap();
    run_line(&line, folder.path()).exits(1);

    window.click("Draw with Outline");
    assert_eq!((fact(&window, "Wrongly culled").as_str(), magenta_pixels(&mut window)), ("0", 0));
    press(&mut window, Key::Comma);
    window.shows("VIEW 2 OF 4");
    window.harness.key_press(Key::Space);
    window.step_until(|window| window.text().contains("VIEW 4 OF 4"));
    window.settle();

    write(&folder, "views.json", json!([wall_view(&[])]).to_string().as_bytes());
    window.wait_for("No wrong cull in 1 view");
}

#[test]
fn a_recording_of_another_world_says_so_and_shows_no_holes() {
    let mut view = wall_view(&[]);
    view["sections"] = json!([[2, 7, 1], [2, 8, 1]]);
    let (mut window, _folder) = on_a_recording(json!([view, view, wall_view(&[[2, 0, 1]])]));
    window.shows("doesn't match this world");
    window.lacks("No wrong cull");
    for _ in 0..2 {
        press(&mut window, Key::Period);
    }
    assert_eq!(magenta_pixels(&mut window), 0);
}

#[test]
fn a_comparison_maps_its_worst_view_and_goes_there() {
    let mut holed = wall_view(&[[2, 0, 1]]);
    holed["eye"] = json!([10, 8, 40]);
    let (mut window, folder) = on_a_recording(json!([wall_view(&[]), holed]));
    window.click_unseen("Compare all");
    window.shows("Wrong culls: 1 by \"Recorded\"");
    window.shows("Outline, twice the reach");
    let path = folder.path().join("study.json");
    window.type_into("Export comparison to", path.to_str().unwrap());
    window.click_unseen("Export comparison");
    assert_eq!(read_json(&path)["views"][1]["results"][0]["wrong"], 1);

    // The second view lies west and south of the first.
    window.click_at(window.rect("Map view").center() + egui::vec2(-20.0, 20.0));
    window.shows("VIEW 2 OF 2");
    assert!(magenta_pixels(&mut window) > 1000);
}

#[test]
fn a_click_declares_an_unknown_block_and_the_copied_command_keeps_that() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::open(&[write(&folder, "row.schem", &row_of(&["mygame:stone", "stone"]))]);
    window.shows("1 unknown block");
    window.enter("Go to", "XYZ: 3.5 / -0.5 / 7");
    window.click_unseen("mygame:stone");
    window.lacks("unknown block");
    assert_eq!(fact(&window, "Eye"), "[3.5, -0.5, 7.0]");
    let line = window.run_command("Copy report as command").unwrap();
    let warnings = run_line(&line, folder.path()).exits(0).stderr;
    assert!(!warnings.contains("Unknown") && warnings.contains("Nothing is culled"), "{line}: {warnings}");
}
