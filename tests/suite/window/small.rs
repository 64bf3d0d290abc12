//! The smallest window, zoomed in until its panels have no room.

use egui::accesskit::Role;
use egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;

use crate::common::Window;

const WORKSPACES: [Key; 3] = [Key::Num1, Key::Num2, Key::Num3];

/// The harness takes its size in points.
fn zoom_smallest_window(window: &mut Window, zoom: f32) {
    window.harness.ctx.set_zoom_factor(zoom);
    window.harness.step();
    window.harness.set_size(egui::vec2(800.0, 480.0) / zoom);
    window.settle();
}

#[test]
fn a_picture_is_of_what_is_in_sight_or_is_refused_in_words() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::open(&[]);
    let mut outcomes = Vec::new();
    for zoom in [1.9, 2.8, 5.0] {
        zoom_smallest_window(&mut window, zoom);
        for workspace in WORKSPACES {
            window.press(Modifiers::COMMAND, workspace);
            window.press(Modifiers::COMMAND, Key::I);
            let is_refused = window.text().contains("No view is in sight");
            assert!(is_refused || window.text().contains("Copied the"), "{}", window.text());
            window.press(Modifiers::NONE, Key::Escape);

            window.press(Modifiers::COMMAND, Key::S);
            if is_refused {
                window.shows("No view is in sight");
            } else {
                let path = folder.path().join(format!("{}.png", outcomes.len()));
                window.type_into("Save to", path.to_str().unwrap());
                window.click_unseen("Save");
                let (width, height) = image::image_dimensions(path).unwrap();
                assert!((1..=800).contains(&width) && (1..=480).contains(&height), "{width}x{height}");
            }
            window.press(Modifiers::NONE, Key::Escape);
            outcomes.push(is_refused);
        }
    }
    assert!(outcomes.contains(&true) && outcomes.contains(&false), "{outcomes:?}");
}

#[test]
fn every_panel_copes_with_no_room_and_comes_back() {
    let tabs = [
        (Key::Num1, "Timeline", "Timeline view"),
        (Key::Num1, "Slice", "Slice view"),
        (Key::Num2, "Scene", "Scene view"),
        (Key::Num3, "Tour", "Camera view"),
    ];
    let mut window = Window::open(&["sample:fireball_01.vdb".into()]);
    for (workspace, tab, view) in tabs {
        window.press(Modifiers::COMMAND, workspace);
        window.click(tab);
        window.harness.remove_cursor();
        let before = window.rect(view);
        for zoom in [1.9, 3.4, 5.0] {
            zoom_smallest_window(&mut window, zoom);
            window.harness.render().unwrap();
            window.lacks("That didn't work");
        }
        window.harness.ctx.set_zoom_factor(1.0);
        window.harness.step();
        window.harness.set_size(egui::vec2(1280.0, 720.0));
        window.settle();
        assert_eq!(window.rect(view), before);
    }
}

#[test]
fn nine_lods_keep_room_for_their_numbers_in_a_small_window() {
    let mut window = Window::open(&["sample:decals.json".into()]);
    window.harness.set_size(egui::vec2(1024.0, 640.0));
    window.harness.get_by_role_and_label(Role::Slider, "Max LOD").set_value_accesskit(8.0);
    window.settle();
    for column in ["Sort by LOD 1", "Force LOD 1"] {
        assert!(window.rect(column).width() > 36.0, "{column}: {}", window.rect(column));
    }
}

#[test]
fn settings_stay_inside_a_narrow_panel() {
    let mut window = Window::open(&[]);
    window.harness.set_size(egui::vec2(800.0, 640.0));
    window.press(Modifiers::COMMAND, Key::Num3);
    let panel_end = window.rect("Camera view").left();
    for control in ["Shrink", "Buffer"] {
        let rect = window.harness.get_by_role_and_label(Role::ComboBox, control).rect();
        assert!(rect.right() < panel_end, "{control}: {rect}");
    }
}

#[test]
fn the_open_tab_is_scrolled_into_sight() {
    let mut window = Window::open(&["sample:fireball_01.vdb".into()]);
    window.click("Fit");
    window.harness.remove_cursor();
    window.harness.set_size(egui::vec2(900.0, 640.0));
    window.settle();
    let tab = window.rect("Fit");
    assert!(tab.right() <= 900.0, "{tab}");
}

#[test]
fn a_narrow_volume_workspace_cuts_off_no_fact_and_no_slider() {
    let mut window = Window::open(&["sample:fireball_01.vdb".into()]);
    window.harness.set_size(egui::vec2(740.0, 640.0));
    window.settle();
    let size = window.harness.get_by_label_contains(" texels").rect();
    assert!(size.right() <= 740.0 - 8.0, "{size}");
    let track = window.harness.get_by_role_and_label(Role::Slider, "Tile atlas layer").rect();
    let room_for_its_number = window.rect("Tile atlas view").right() - track.right();
    assert!(room_for_its_number > 44.0, "{room_for_its_number}");
}
