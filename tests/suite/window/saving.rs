//! Nothing that the window writes replaces anyone's file without asking.

use std::fs;
use std::path::Path;

use egui::{Key, Modifiers};

use crate::common::Window;

const THEIRS: &[u8] = b"someone's work";

fn save(window: &mut Window, action: &str, path: &Path) {
    window.type_into(&format!("{action} to"), path.to_str().unwrap());
    window.click_unseen(action);
}

/// Saves to `typed`, where `file` is in the way: declines once, and then agrees.
#[track_caller]
fn asks_before_replacing(window: &mut Window, action: &str, typed: &Path, file: &Path) {
    fs::write(file, THEIRS).unwrap();
    save(window, action, typed);
    window.shows("Replace 1 file?");
    window.shows(file.to_str().unwrap());
    window.press(Modifiers::NONE, Key::Enter);
    window.press(Modifiers::NONE, Key::Escape);
    window.shows("Nothing was written");
    assert_eq!(fs::read(file).unwrap(), THEIRS);

    window.click_unseen(action);
    window.click("Replace");
    window.lacks("That didn't work");
    assert_ne!(fs::read(file).unwrap(), THEIRS);
}

#[test]
fn a_picture_asks_under_the_name_that_it_really_gets() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("shot.png");
    let mut window = Window::open(&[]);
    window.press(Modifiers::COMMAND, Key::S);
    asks_before_replacing(&mut window, "Save", &folder.path().join("shot"), &file);

    // The system finds nothing at this path, though writing there replaces the same file.
    let roundabout = folder.path().join("new/../shot.png");
    fs::write(&file, THEIRS).unwrap();
    save(&mut window, "Save", &roundabout);
    window.shows("Replace 1 file?");
    window.click("Don't replace");
    save(&mut window, "Save", &folder.path().join("shot.json"));
    window.shows("end the name with .png");
    assert_eq!(fs::read(&file).unwrap(), THEIRS);
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn views_and_tables_ask() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::open(&[]);
    window.press(Modifiers::COMMAND, Key::Num3);
    window.press(Modifiers::NONE, Key::B);
    for (action, name) in
        [("Save views", "views.json"), ("Export history", "history.csv"), ("Export methods", "methods.csv")]
    {
        let file = folder.path().join(name);
        asks_before_replacing(&mut window, action, &file, &file);
    }
}

#[test]
fn a_volume_export_replaces_its_own_earlier_files_and_asks_about_others() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::open(&[]);
    window.click("Files");
    asks_before_replacing(&mut window, "Export", folder.path(), &folder.path().join("svt.json"));

    window.click("Settings");
    window.click("Tile 8");
    window.click("Files");
    window.click_unseen("Export");
    window.lacks("Replace");
    window.shows("Wrote svt.json");
}
