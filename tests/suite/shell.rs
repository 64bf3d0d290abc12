//! The frame around the workspaces: opening, errors, layouts.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::accesskit::Role;
use egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;
use seamscope::open::Subject;
use seamscope::samples::Sample;
use strum::VariantArray;

use crate::common::{Ran, Window, fixture, run};

#[derive(Default)]
struct Memory(HashMap<String, String>);

impl eframe::Storage for Memory {
    fn get_string(&self, key: &str) -> Option<String> {
        self.0.get(key).cloned()
    }

    fn set_string(&mut self, key: &str, value: String) {
        self.0.insert(key.to_owned(), value);
    }

    fn remove_string(&mut self, key: &str) {
        self.0.remove(key);
    }

    fn flush(&mut self) {}
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        Err("the app reads files by their paths".to_owned())
    }
}

fn stored(window: &mut Window) -> Memory {
    let mut memory = Memory::default();
    eframe::App::save(window.0.state_mut(), &mut memory);
    memory
}

#[test]
fn each_workspace_starts_on_its_sample_and_then_rests() {
    let mut window = Window::open(&[]);
    for (key, view) in [(Key::Num1, "Raymarch view"), (Key::Num2, "Atlas view"), (Key::Num3, "Camera view")] {
        window.press(Modifiers::COMMAND, key);
        let colours: std::collections::HashSet<_> = window.picture(view).pixels().copied().collect();
        assert!(colours.len() > 300, "{view} has only {} colours", colours.len());
        window.lacks("That didn't work");
        assert!(window.0.try_run().is_ok(), "{view} keeps asking for frames");
    }
}

#[test]
fn every_sample_opens_from_the_menu() {
    let mut window = Window::open(&[]);
    for (subject, sample) in
        Subject::VARIANTS.iter().flat_map(|subject| Sample::of(*subject).iter().map(move |sample| (subject, sample)))
    {
        window.click("Samples");
        window.click(&format!("{subject} samples"));
        window.click(sample.name);
        window.0.remove_cursor();
        window.settle();
        window.shows(sample.hint);
        window.lacks("That didn't work");
    }
}

#[test]
fn a_file_finds_its_workspace_by_argument_by_path_field_and_by_drop() {
    let mut window = Window::open(&["sample:decals_clean.png".into()]);
    window.shows("Atlas view");
    window.enter("Path to open", &format!("\"{}\"", fixture("volume/half_zip.vdb").display()));
    assert_eq!(window.0.state().title(), "half_zip.vdb - Seamscope");
    window.press(Modifiers::COMMAND, Key::Num2);
    window.0.input_mut().dropped_files.push(Arc::new(Dropped(fixture("volume/tiles.vdb"))));
    window.settle();
    assert_eq!(window.0.state().title(), "tiles.vdb - Seamscope");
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
        assert_eq!(window.0.state().title(), "half_zip.vdb - Seamscope");
        window.click("Dismiss");
        window.lacks(cause);
    }
    // The settings still work on what stayed.
    window.click("Border 0");
    window.shows("Fault: Seams in");
}

#[test]
fn layouts_persist_and_reset() {
    let mut window = Window::open(&[]);
    let wide_open = window.rect("Raymarch view");
    window.click("View");
    for panel in ["Settings", "Faults", "Files"] {
        if window.0.query_by_role_and_label(Role::CheckBox, panel).is_none() {
            window.click("View");
        }
        window.0.get_by_role_and_label(Role::CheckBox, panel).click();
        window.settle();
    }
    window.lacks("Border 0");
    assert!(window.rect("Raymarch view").width() > wide_open.width() + 100.0, "a closed panel gives up its room");

    let mut window = Window::restored(&[], Some(Box::leak(Box::new(stored(&mut window)))));
    window.lacks("Border 0");
    window.click("View");
    window.click("Reset layout");
    window.shows("Border 0");
    assert_eq!(window.rect("Raymarch view"), wide_open);
}

#[test]
fn unreadable_preferences_give_the_defaults() {
    let mut memory = stored(&mut Window::open(&[]));
    assert!(memory.0.len() >= 3);
    memory.0.values_mut().for_each(|value| value.truncate(value.len() / 2));
    Window::restored(&[], Some(Box::leak(Box::new(memory)))).shows("Raymarch view");
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_it_says_what_still_works() {
    run(&[]).refuses(&["no display", "need no display"]);
}

#[test]
fn with_no_adapter_it_says_what_to_install_and_measuring_still_works() {
    let folder = tempfile::tempdir().unwrap();
    let without_gpu = |arguments: &[&str]| {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_seamscope"));
        Ran::of(command.args(arguments).current_dir(&folder).env("WGPU_BACKEND", "webgpu"))
    };
    without_gpu(&["volume", "render", "sample:smoke_plume.vdb", "-o", "smoke.png"])
        .refuses(&["mesa-vulkan-drivers", "work without"]);
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    without_gpu(&["volume", "check", "sample:smoke_plume.vdb"]).exits(0);
}
