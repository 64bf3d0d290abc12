//! What earlier releases stored still loads, and what is unsound in it is left out.

use egui::{Key, Modifiers, Theme};
use seamscope::app::Preferences;
use seamscope::support::Source;
use seamscope::world::RecordedView;

use crate::common::{Window, fixture};

const UNSOUND: [&str; 6] = ["NaN", "inf", "-inf", "0.0", "-3.0", "3e38"];

/// As release 0.1.0 (commit 360e23c) stores them: in the light theme and zoomed in once, on Atlas with its Findings closed and a splitter moved.
fn first_release() -> Preferences {
    Preferences::parse(std::fs::read_to_string(fixture("window/preferences_0.1.0.ron")).unwrap())
}

fn restored(preferences: Preferences) -> Window {
    Window::restored(&[], Some(Box::leak(Box::new(preferences))))
}

/// Puts `new` for every number with a decimal point.
fn with_numbers(text: &str, new: &str) -> String {
    let separators = [':', ',', '(', ')', '[', ']', '}'];
    let replaced = |piece: &str| {
        let word = piece.trim_end_matches(separators);
        let is_number = word.contains('.') && word.parse::<f32>().is_ok();
        if is_number { piece.replace(word, new) } else { piece.to_owned() }
    };
    text.split_inclusive(separators).map(replaced).collect()
}

#[track_caller]
fn keeps_the_choices(window: &Window) {
    assert_eq!(window.harness.ctx.theme(), Theme::Light);
    window.shows("Atlas view");
    window.lacks("Go to the worst");
}

#[test]
fn the_first_releases_preferences_load_whole() {
    let mut window = restored(first_release());
    keeps_the_choices(&window);
    assert_eq!(window.harness.ctx.zoom_factor(), 1.1);
    let moved = window.rect("Atlas view");
    window.run_command("reset layout");
    assert!(moved.left() > window.rect("Atlas view").left() + 30.0);
    assert_eq!(window.stored().0["recent files"], first_release().0["recent files"]);
}

/// A layout that can't be read gives way to the default, which for two of them looks the same.
#[test]
fn each_of_the_first_releases_layouts_is_the_one_that_is_used() {
    const MARKED_SHARE: &str = "0.4321";
    let keys = ["volume layout", "atlas layout", "world layout"];
    let mut preferences = first_release();
    for key in keys {
        let layout = preferences.0.get_mut(key).unwrap();
        *layout = with_numbers(layout, MARKED_SHARE);
    }
    let stored = restored(preferences).stored();
    for key in keys {
        assert!(stored.0[key].contains(MARKED_SHARE), "{key} was not taken up");
    }
}

#[test]
fn the_first_releases_views_load() {
    let views = RecordedView::read_all(&Source::from(fixture("window/views_0.1.0.json"))).unwrap();
    assert_eq!(views.len(), 2);
    assert!(views[1].eye.y > views[0].eye.y && views[1].forward == views[0].forward);
}

#[test]
fn unsound_numbers_give_way_to_the_defaults_and_the_rest_is_kept() {
    for number in UNSOUND {
        let mut preferences = first_release();
        for value in preferences.0.values_mut() {
            *value = with_numbers(value, number);
        }
        let mut window = restored(preferences);
        keeps_the_choices(&window);
        assert_eq!(window.harness.ctx.zoom_factor(), 1.0, "with {number}");
        for (workspace, view) in [(Key::Num2, "Atlas view"), (Key::Num1, "Raymarch view")] {
            window.press(Modifiers::COMMAND, workspace);
            let rect = window.rect(view);
            assert!(
                rect.size().min_elem() > 300.0 && window.harness.ctx.content_rect().contains_rect(rect),
                "{number}: {rect}"
            );
        }
    }
}

#[test]
fn a_layout_that_leads_to_no_panel_gives_way_to_the_default() {
    let mut preferences = first_release();
    let layout = preferences.0.get_mut("atlas layout").unwrap();
    assert!(layout.contains("root:Some(("));
    *layout = layout.replace("root:Some((", "root:Some((999");
    restored(preferences).shows("Atlas view");
}
