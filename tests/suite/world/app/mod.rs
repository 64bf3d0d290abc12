//! The World workspace, driven as its users drive it.

mod answers;
mod presenting;
mod recordings;

use egui::{Key, Modifiers};
use tempfile::TempDir;

use super::files::{ZLIB, hill_save, packed, region, stone};
use crate::common::{Window, read_json, run};
use crate::window::reloading::survives_clean_builds;

fn on_a_save() -> (Window, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    (Window::open(&[hill_save(folder.path())]), folder)
}

fn press(window: &mut Window, key: Key) {
    window.press(Modifiers::NONE, key);
}

/// The number of the first bar with this name.
#[track_caller]
fn count(window: &Window, name: &str) -> usize {
    let text = window.text();
    let start = format!("{name}: ");
    let number = text.lines().find_map(|line| line.strip_prefix(&start));
    number.unwrap_or_else(|| panic!("no {name} in {text}")).replace(',', "").parse().unwrap()
}

/// The line after a fact's name.
#[track_caller]
fn fact(window: &Window, name: &str) -> String {
    window.text().lines().skip_while(|line| *line != name).nth(1).unwrap().to_owned()
}

/// The Camera view below its caption.
fn scenery(window: &mut Window) -> image::RgbaImage {
    window.harness.remove_cursor();
    window.settle();
    let picture = window.picture("Camera view");
    image::imageops::crop_imm(&picture, 0, 40, picture.width(), picture.height()).to_image()
}

#[test]
fn the_funnel_narrows_and_no_method_changes_the_picture() {
    let (mut window, _folder) = on_a_save();
    press(&mut window, Key::R);
    let funnel = ["Loaded", "With faces", "In frustum", "Drawn", "Truly visible"].map(|stage| count(&window, stage));
    assert!(funnel.is_sorted_by(|a, b| a >= b) && funnel[3] < funnel[2] && funnel[4] > 0, "{funnel:?}");
    assert_eq!(fact(&window, "Wrongly culled"), "0");
    let picture = scenery(&mut window);

    press(&mut window, Key::C);
    window.shows("Show Masks");
    assert!(count(&window, "Drawn") <= funnel[3] && scenery(&mut window) == picture);
    press(&mut window, Key::Z);
    window.shows("no depth buffer");
    assert!(count(&window, "Drawn") == funnel[2] && scenery(&mut window) == picture);
    press(&mut window, Key::Z);
    press(&mut window, Key::O);
    assert!(scenery(&mut window) != picture, "the overlay shows");
    assert!(window.harness.try_run().is_ok(), "it rests");
}

#[test]
fn keys_fly_and_freeze_holds_the_culling_camera() {
    let (mut window, _folder) = on_a_save();
    let home = fact(&window, "Eye");
    let buffer = window.picture("Depth buffer view");
    press(&mut window, Key::W);
    let moved = fact(&window, "Eye");
    let moved_buffer = window.picture("Depth buffer view");
    assert!(moved != home && moved_buffer != buffer);

    press(&mut window, Key::X);
    let frozen_picture = scenery(&mut window);
    for key in [Key::E, Key::A, Key::S] {
        press(&mut window, key);
    }
    assert!(fact(&window, "Eye") != moved && scenery(&mut window) != frozen_picture);
    assert!(window.picture("Depth buffer view") == moved_buffer);
    press(&mut window, Key::X);
    assert!(window.picture("Depth buffer view") != moved_buffer);
    press(&mut window, Key::H);
    assert_eq!(fact(&window, "Eye"), home);
}

#[test]
fn one_selection_runs_through_every_view() {
    let (mut window, _folder) = on_a_save();
    let views = ["Camera view", "Depth buffer view", "Observer view"];
    let before = views.map(|view| window.picture(view));
    window.click_at(window.rect("Camera view").center());
    window.shows("nothing nearer covers pixel");
    for (view, before) in views.into_iter().zip(before) {
        assert!(window.picture(view) != before, "{view} marks it");
    }
    press(&mut window, Key::C);
    window.shows("mask was still open");
    window.click("Deselect");
    window.shows("Click a section");
}

#[test]
fn an_edit_shows_with_the_next_cull_and_never_flickers() {
    let (mut window, _folder) = on_a_save();
    let picture = scenery(&mut window);
    let saved = window.rect("Camera view");
    let triangles =
        |window: &Window| window.text().lines().rfind(|line| line.starts_with("Drawn: ")).unwrap().to_owned();
    window.click("Tool Place");
    let before = triangles(&window);
    let at = saved.center_bottom() - egui::vec2(0.0, 30.0);
    window.harness.hover_at(at);
    window.harness.step();
    for pressed in [true, false] {
        let button = egui::PointerButton::Primary;
        window.harness.event(egui::Event::PointerButton { pos: at, button, pressed, modifiers: Modifiers::NONE });
    }
    window.step_until(|window| triangles(window) != before);
    let edited = triangles(&window);
    for _ in 0..20 {
        window.harness.step();
        assert_eq!(triangles(&window), edited);
    }
    window.settle();
    window.shows("bricks at");

    window.click("Tool Break");
    window.click_at(at);
    assert!(scenery(&mut window) == picture && triangles(&window) == before);
}

#[test]
fn a_save_that_changes_reloads_with_the_camera_and_the_edits_kept() {
    let (mut window, folder) = on_a_save();
    press(&mut window, Key::W);
    window.click("Tool Place");
    let at = window.rect("Camera view").center_bottom() - egui::vec2(0.0, 30.0);
    window.click_at(at);
    window.shows("bricks at");
    let eye = fact(&window, "Eye");
    let loaded = count(&window, "Loaded");
    let file = folder.path().join("my hill/region/r.0.0.mca");

    // The chunk in the corner leaves the index.
    let mut bytes = std::fs::read(&file).unwrap();
    bytes[..4].fill(0);
    std::fs::write(&file, &bytes).unwrap();
    window.step_until(|window| count(window, "Loaded") != loaded);
    window.settle();
    assert_eq!((fact(&window, "Eye"), count(&window, "Loaded")), (eye, loaded - 3));
    window.wait_for("bricks at");

    // A region that the game has only just begun.
    std::fs::write(file.with_file_name("r.-1.0.mca"), region(&vec![packed(ZLIB, &stone()); 32])).unwrap();
    window.step_until(|window| count(window, "Loaded") > loaded);
    window.settle();
    let loaded = count(&window, "Loaded");

    std::fs::remove_file(file.with_file_name("r.-1.0.mca")).unwrap();
    window.step_until(|window| count(window, "Loaded") < loaded);
    window.settle();
    let loaded = count(&window, "Loaded");
    std::fs::write(&file, &bytes[..5000]).unwrap();
    window.wait_for("can't be read");
    assert_eq!(count(&window, "Loaded"), loaded);
}

#[test]
fn a_presenter_runs_the_tour_on_a_save_freezes_it_and_exports_the_statistics() {
    let (mut window, folder) = on_a_save();
    let home = fact(&window, "Eye");
    press(&mut window, Key::C);
    window.harness.key_press(Key::T);
    let has_ended = |window: &Window| window.text().contains("From the air");
    while !window.text().contains("Underground, rock hides") {
        assert!(!has_ended(&window) && !window.text().contains("That didn't work"), "{}", window.text());
        window.harness.step();
    }
    press(&mut window, Key::X);
    window.shows("Frozen: fly round");
    assert_ne!(fact(&window, "Eye"), home);
    let drawn = count(&window, "Drawn");
    press(&mut window, Key::M);
    window.shows("with culling off");

    let mut export = |action: &str, name: &str| {
        let path = folder.path().join(name);
        window.type_into(&format!("{action} to"), path.to_str().unwrap());
        window.click_unseen(action);
        let mut table = csv::Reader::from_path(path).unwrap();
        table.deserialize().collect::<Result<Vec<std::collections::HashMap<String, String>>, _>>().unwrap()
    };
    let methods = export("Export methods", "methods.csv");
    let history = export("Export history", "history.csv");
    assert_eq!(methods.iter().map(|row| &row["method"]).collect::<Vec<_>>(), ["outline", "sweep", "graph", "frustum"]);
    assert!(methods.iter().all(|row| row["wrong"] == "0" && row["frames_per_second"].parse::<f64>().unwrap() > 0.0));
    assert_eq!([&methods[1]["drawn"], &history.last().unwrap()["drawn"]], [&drawn.to_string(); 2]);
    assert_eq!(methods[3]["drawn"], methods[1]["candidates"]);
    assert!(window.harness.try_run().is_ok(), "a frozen tour rests");
}

#[test]
fn bookmarks_save_as_a_views_file_that_the_command_line_takes() {
    let (mut window, folder) = on_a_save();
    for key in [Key::B, Key::E, Key::B] {
        press(&mut window, key);
    }
    let path = folder.path().join("views.json");
    window.type_into("Save views to", path.to_str().unwrap());
    window.click("Save views");
    let views = read_json(&path);
    assert!(views[0]["eye"][1].as_f64() < views[1]["eye"][1].as_f64());
    let report =
        run(&[&"world", &"cull", &folder.path().join("my hill"), &"--views", &path, &"--json"]).exits(0).json();
    assert_eq!(report["views"][1]["eye"], views[1]["eye"]);
}

#[test]
fn a_save_survives_clean_builds() {
    let damage = |save: &std::path::Path| {
        std::fs::write(save.join("region/r.-1.0.mca"), region(&vec![(ZLIB, b"not a chunk".to_vec()); 32])).unwrap();
    };
    survives_clean_builds(hill_save, damage, "can't be read; the first");
}

#[test]
fn a_comparison_is_out_of_date_once_the_view_or_a_setting_changes() {
    let (mut window, _folder) = on_a_save();
    press(&mut window, Key::M);
    press(&mut window, Key::C);
    window.shows("with culling off");
    window.lacks("Out of date");

    press(&mut window, Key::W);
    window.is_stale("has changed since");
    window.click("Check again");
    window.lacks("Out of date");

    press(&mut window, Key::Z);
    window.click("Method Outline");
    window.click("Buffer");
    window.click("64x32");
    window.is_stale("has changed since");
}

#[test]
fn the_rays_of_an_earlier_view_are_marked_until_the_next_have_been_cast() {
    let (mut window, _folder) = on_a_save();
    press(&mut window, Key::R);
    window.harness.key_press(Key::W);
    window.step_until(|window| window.text().contains("Checking…"));
    window.shows("Wrongly culled");
    window.settle();
    window.lacks("Checking…");
}
