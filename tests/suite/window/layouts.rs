//! Closing panels, and keeping that from one run to the next.

use egui::accesskit::Role;
use egui_kittest::kittest::Queryable;

use crate::common::Window;

#[test]
fn layouts_persist_and_reset() {
    let mut window = Window::open(&[]);
    let wide_open = window.rect("Raymarch view");
    window.click("View");
    for panel in ["Settings", "Faults", "Files"] {
        if window.harness.query_by_role_and_label(Role::CheckBox, panel).is_none() {
            window.click("View");
        }
        window.harness.get_by_role_and_label(Role::CheckBox, panel).click();
        window.settle();
    }
    window.lacks("Border 0");
    assert!(window.rect("Raymarch view").width() > wide_open.width() + 100.0, "a closed panel gives up its room");

    let mut window = Window::restored(&[], Some(Box::leak(Box::new(window.stored()))));
    window.lacks("Border 0");
    window.click("View");
    window.click("Reset layout");
    window.shows("Border 0");
    assert_eq!(window.rect("Raymarch view"), wide_open);
}

#[test]
fn every_panel_can_be_closed_by_its_tab() {
    let mut window = Window::open(&[]);
    while window.harness.query_all_by_label("Close").next().is_some() {
        window.harness.get_all_by_label("Close").next().unwrap().click_accesskit();
        window.settle();
    }
    window.shows("Every panel is closed");
}

#[test]
fn unreadable_preferences_give_the_defaults() {
    let mut memory = Window::open(&[]).stored();
    assert!(memory.0.len() >= 3);
    for value in memory.0.values_mut() {
        value.truncate(value.len() / 2);
    }
    Window::restored(&[], Some(Box::leak(Box::new(memory)))).shows("Raymarch view");
}
