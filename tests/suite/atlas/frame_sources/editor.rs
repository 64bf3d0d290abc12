//! Editing frames in the window, and what it offers when a file won't open.

use egui::accesskit::Role;
use egui::{Event, Key, Modifiers, PointerButton, Pos2, vec2};
use egui_kittest::kittest::Queryable;
use seamscope::atlas::TexelRect;

use super::rects;
use crate::atlas::{Scratch, load, noise, rect};
use crate::common::{Window, run_line};

const SIDE: f32 = 32.0;
const TWO_FRAMES: &str = r#"{"frames": {"a": {"frame": {"x": 0, "y": 0, "w": 8, "h": 8}},
    "b": {"frame": {"x": 8, "y": 0, "w": 8, "h": 8}}}}"#;

fn editing() -> (Scratch, Window) {
    let scratch = Scratch::new();
    scratch.save("a.png", &noise(SIDE as u32, SIDE as u32, true, 1));
    let mut window = Window::open(&[scratch.write("a.json", TWO_FRAMES)]);
    window.settle();
    window.click("Edit frames");
    (scratch, window)
}

/// The page is fitted to the view, with 6 points round it.
fn on_screen(window: &Window, [x, y]: [f32; 2]) -> Pos2 {
    let view = window.rect("Atlas view");
    view.center() + (vec2(x, y) / SIDE - vec2(0.5, 0.5)) * (view.size().min_elem() - 12.0)
}

fn drag(window: &mut Window, from: [f32; 2], to: [f32; 2], modifiers: Modifiers) {
    let [from, to] = [from, to].map(|texel| on_screen(window, texel));
    let button = |pos, pressed| Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers };
    for event in [Event::PointerMoved(from), button(from, true), Event::PointerMoved(to), button(to, false)] {
        window.harness.event_modifiers(event, modifiers);
        window.harness.step();
    }
    window.settle();
}

/// What the command line finds from the image once the frames are saved.
fn saved(window: &mut Window, scratch: &Scratch) -> Vec<TexelRect> {
    window.click("Save frames");
    rects(&load(scratch.path("a.png")))
}

#[test]
fn frames_are_drawn_moved_resized_merged_and_deleted_with_undo() {
    let (scratch, mut window) = editing();
    let [a, b] = [rect(0, 0, 8, 8), rect(8, 0, 8, 8)];
    drag(&mut window, [20.0, 20.0], [12.0, 26.0], Modifiers::NONE);
    window.shows("frame_0");
    assert_eq!(saved(&mut window, &scratch), [a, b, rect(12, 20, 8, 6)]);

    // It stops at the page's edge.
    drag(&mut window, [16.0, 23.0], [18.0, 31.5], Modifiers::NONE);
    drag(&mut window, [22.0, 29.0], [25.0, 20.0], Modifiers::NONE);
    let drawn = rect(14, 26, 11, 6);
    assert_eq!(saved(&mut window, &scratch), [a, b, drawn]);

    drag(&mut window, [2.0, 12.0], [12.0, 2.0], Modifiers::SHIFT);
    window.click("Merge frames");
    assert_eq!(saved(&mut window, &scratch), [rect(0, 0, 16, 8), drawn]);
    window.press(Modifiers::NONE, Key::Delete);
    assert_eq!(saved(&mut window, &scratch), [drawn]);

    window.press(Modifiers::COMMAND, Key::Z);
    window.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(saved(&mut window, &scratch), [a, b, drawn]);
    window.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    assert_eq!(saved(&mut window, &scratch), [rect(0, 0, 16, 8), drawn]);
    assert_eq!(scratch.text("a.json"), TWO_FRAMES);
}

#[test]
fn edited_frames_are_lost_only_when_the_user_says_so() {
    let (scratch, mut window) = editing();
    drag(&mut window, [20.0, 20.0], [28.0, 28.0], Modifiers::NONE);
    window.press(Modifiers::COMMAND, Key::L);
    window.press(Modifiers::COMMAND, Key::Z);
    window.press(Modifiers::NONE, Key::Escape);
    assert_eq!(window.harness.state().title(), "a.json (frames not saved) - Seamscope");

    scratch.save("b.png", &noise(8, 8, true, 2));
    window.drop_file(&scratch.path("b.png"));
    window.wait_for("The frames of a.json were edited");
    window.click("Go back");
    assert_eq!(window.harness.state().title(), "a.json (frames not saved) - Seamscope");
    window.drop_file(&scratch.path("b.png"));
    window.wait_for("The frames of a.json were edited");
    window.click("Lose the changes");
    assert_eq!(window.harness.state().title(), "b.png - Seamscope");
}

#[test]
fn a_command_is_copied_only_once_it_gives_the_edited_frames() {
    let (scratch, mut window) = editing();
    drag(&mut window, [20.0, 20.0], [28.0, 28.0], Modifiers::NONE);
    assert_eq!(window.run_command("copy report"), None);
    window.shows("Save the frames first");
    window.click("Dismiss");

    window.click("Save frames");
    let line = window.run_command("copy report").unwrap();
    let printed = run_line(&format!("{line} --json"), &scratch.path("")).json();
    assert_eq!(printed["frames"][2]["name"], "frame_0");
    window.shows(printed["findings"][0]["symptom"].as_str().unwrap());
}

#[test]
fn a_setting_that_makes_a_file_readable_is_offered() {
    let scratch = Scratch::new();
    scratch.save("a.png", &noise(16, 4, true, 1));
    let turned = r#"{"frames": {"turned": {"frame": {"x": 0, "y": 0, "w": 16, "h": 4}, "rotated": true}}}"#;
    let mut window = Window::open(&[scratch.write("a.json", turned)]);
    window.wait_for("lies outside");
    window.click("Open with rotated frames' sides swapped");
    window.lacks("lies outside");
    assert!(window.run_command("copy report").unwrap().contains("--swap-rotated"));

    // Swapping wouldn't help this one.
    window.drop_file(
        &scratch.write("b.json", turned.replace("16", "99").replace("}}}", "}}, \"meta\": {\"image\": \"a.png\"}}")),
    );
    window.wait_for("lies outside");
    window.lacks("Open with rotated");
}

#[test]
fn cells_can_be_given_by_number() {
    let (_scratch, mut window) = editing();
    window.click_unseen("Cut as a grid");
    window.click_unseen("Cells by Number");
    for (field, count) in [("Columns", 4.0), ("Rows", 1.0)] {
        window.harness.get_by_role_and_label(Role::SpinButton, field).set_value_accesskit(count);
        window.settle();
    }
    let copied = window.run_command("copy report").unwrap();
    assert!(copied.contains("--cells=4x1"), "{copied}");
}
