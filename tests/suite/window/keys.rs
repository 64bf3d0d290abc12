//! What is typed into a dialog or a field never reaches the shortcuts behind it.

use egui::{Event, Key, Modifiers};
use egui_kittest::kittest::Queryable;

use crate::common::Window;

fn key(key: Key, modifiers: Modifiers, pressed: bool) -> Event {
    Event::Key { key, physical_key: None, pressed, repeat: false, modifiers }
}

fn tap(tapped: Key, modifiers: Modifiers) -> Vec<Event> {
    vec![key(tapped, modifiers, true), key(tapped, modifiers, false)]
}

/// As a keyboard sends it: each letter is both a key and text.
fn typed(letters: &str) -> Vec<Event> {
    let events = |letter: char| {
        let text = letter.to_string();
        let mut events = tap(Key::from_name(&text).unwrap(), Modifiers::NONE);
        events.insert(1, Event::Text(text));
        events
    };
    letters.chars().flat_map(events).collect()
}

/// All in one frame, as when that is slow.
fn send(window: &mut Window, events: Vec<Event>) {
    window.harness.input_mut().events.extend(events);
    window.settle();
}

/// These would change the culler, bookmark the view, freeze it and fly.
const LETTERS: &str = "cbxwe";

fn on_a_world() -> (Window, Option<String>) {
    let mut window = Window::open(&[]);
    window.press(Modifiers::COMMAND, Key::Num3);
    let command = window.run_command("copy report");
    (window, command)
}

#[test]
fn typing_stays_in_each_dialog_and_field() {
    let (mut window, before) = on_a_world();
    let openers = [
        tap(Key::K, Modifiers::COMMAND),
        tap(Key::L, Modifiers::COMMAND),
        tap(Key::S, Modifiers::COMMAND),
        tap(Key::Questionmark, Modifiers::SHIFT),
    ];
    for opener in openers {
        send(&mut window, [opener, typed(LETTERS)].concat());
        send(&mut window, typed(LETTERS));
        send(&mut window, [typed(LETTERS), tap(Key::Escape, Modifiers::NONE)].concat());
        window.press(Modifiers::NONE, Key::Escape);
        window.lacks("Frozen");
        window.lacks("Bookmark 1");
        assert_eq!(window.run_command("copy report"), before);
    }
}

#[test]
fn a_dialog_holds_back_shortcuts_with_ctrl_and_a_key_held_past_its_end_does_not_fly() {
    let (mut window, before) = on_a_world();
    window.press(Modifiers::COMMAND, Key::K);
    window.press(Modifiers::COMMAND, Key::Num1);
    window.shows("Camera view");
    send(&mut window, vec![key(Key::W, Modifiers::NONE, true)]);
    window.harness.key_press(Key::Escape);
    window.harness.run_steps(4);
    send(&mut window, vec![key(Key::W, Modifiers::NONE, false)]);
    assert_eq!(window.run_command("copy report"), before);
}

#[test]
fn in_a_field_altgr_types_and_ctrl_commands() {
    let mut window = Window::open(&[]);
    window.press(Modifiers::COMMAND, Key::L);
    window.press(Modifiers::COMMAND | Modifiers::ALT, Key::Num2);
    window.shows("Raymarch view");
    window.press(Modifiers::COMMAND, Key::Num2);
    window.shows("Atlas view");
}

#[test]
fn a_name_typed_straight_after_ctrl_s_lands_in_its_field() {
    let mut window = Window::open(&[]);
    send(&mut window, [tap(Key::S, Modifiers::COMMAND), typed("five")].concat());
    send(&mut window, typed("views"));
    let field = window.harness.get_by_role_and_label(egui::accesskit::Role::TextInput, "Save to");
    assert_eq!(field.value().unwrap(), "fiveviews");
}
