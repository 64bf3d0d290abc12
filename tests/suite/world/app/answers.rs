//! The window's answers: they are the command line's, their remedies work, and a cancelled one says so.

use egui::Key;
use egui_kittest::kittest::Queryable;

use super::{count, fact, on_a_save, press};
use crate::common::{Window, run_line};

#[test]
fn the_copied_commands_give_the_cull_that_is_shown() {
    let (mut window, folder) = on_a_save();
    for key in [Key::C, Key::W, Key::R] {
        press(&mut window, key);
    }
    window.click("From above");
    let copy_and_compare = |window: &mut Window| {
        let line = window.run_command("Copy report as command").unwrap();
        assert!(line.contains("--method=sweep"), "{line}");
        let report = run_line(&format!("{line} --json"), folder.path()).exits(0).json();
        let view = &report["views"][0];
        let eye: glam::DVec3 = serde_json::from_value(view["eye"].clone()).unwrap();
        assert_eq!((format!("{eye:.1}"), &view["wrong"]), (fact(window, "Eye"), &0.into()));
        let shown = ["In frustum", "Drawn", "Truly visible"].map(|stage| count(window, stage) as u64);
        assert_eq!(["candidates", "drawn", "visible"].map(|key| view[key].as_u64().unwrap()), shown, "{line}");
        shown
    };
    let wide = copy_and_compare(&mut window);

    window.harness.set_size(egui::vec2(900.0, 1100.0));
    window.settle();
    let narrow = copy_and_compare(&mut window);
    assert!(narrow[0] < wide[0], "the panel's shape counts");

    // Each block goes on the side of the last that faces the eye, until they hide something.
    window.click("Tool Place");
    for _ in 0..40 {
        window.click_at(window.rect("Camera view").center());
        if count(&window, "Truly visible") as u64 != narrow[2] {
            break;
        }
    }
    assert_ne!(copy_and_compare(&mut window), narrow, "the edits count");

    let line = window.run_command("Copy picture as command").unwrap();
    assert!(["--set-block=", "--aspect=", "--above", "--verify"].iter().all(|flag| line.contains(flag)), "{line}");
    run_line(&line, folder.path()).exits(0);
    assert!(folder.path().join("world.png").is_file());
}

#[test]
fn a_wrong_cull_is_a_finding_whose_remedy_can_be_tried() {
    let mut window = Window::open(&[]);
    window.run_command("Generated town");
    for control in ["Shrink", "None", "Buffer", "64x32"] {
        window.click(control);
    }
    window.lacks("Try the remedy");
    press(&mut window, Key::R);
    window.shows("Fault: Holes in the picture");
    assert_ne!(fact(&window, "Wrongly culled"), "0");

    window.shows("Click a section");
    window.click_unseen("Go to the worst");
    assert_eq!(window.text().lines().filter(|line| *line == "Wrongly culled").count(), 2, "the Inspector says so too");

    window.click_unseen("Try the remedy");
    assert_eq!(fact(&window, "Wrongly culled"), "0");
    window.lacks("Fault: Holes");
}

#[test]
#[cfg(target_os = "linux")]
fn a_load_that_is_cancelled_says_so_and_runs_again_on_request() {
    use crate::world::files::{ZLIB, hill_save, packed, region, stone, write};

    let folder = tempfile::tempdir().unwrap();
    let save = hill_save(folder.path());
    // One chunk, in range but too far to be read on opening, is in a file of its own.
    let mut chunks = vec![(0, Vec::new()); 32];
    chunks[26] = (128 + ZLIB, Vec::new());
    write(&save, "region/r.-1.0.mca", &region(&chunks));
    // That file is a pipe, so the load lasts for as long as this end is held open.
    let pipe = save.join("region/c.-6.0.mcc");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let held_open = std::fs::File::options().read(true).write(true).open(&pipe).unwrap();

    let mut window = Window::open(&[]);
    window.drop_file(&save);
    window.step_until(|window| window.text().contains("Loaded: ") && window.harness.query_by_label("Cancel").is_some());
    window.click("Cancel");
    window.is_stale("The check was cancelled.");

    std::fs::remove_file(&pipe).unwrap();
    std::fs::write(&pipe, packed(ZLIB, &stone()).1).unwrap();
    drop(held_open);
    window.click("Check again");
    window.wait_until_current();
    let (whole, _folder) = on_a_save();
    assert_eq!(count(&window, "Loaded"), count(&whole, "Loaded") + 1);
}
