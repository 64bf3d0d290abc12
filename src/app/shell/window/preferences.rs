//! Taking up the stored theme, zoom and window, without whatever in them is unsound.
//!
//! eframe would use them as they are, and before the app is made. So they are read here first.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use eframe::Storage;
use egui::{Memory, Vec2, ViewportBuilder, vec2};

/// Where eframe stores egui's memory.
const FILE_NAME: &str = "app.ron";
const MEMORY_KEY: &str = "egui";
/// All that Ctrl and + or - can reach.
const ZOOMS: RangeInclusive<f32> = 0.2..=5.0;
/// In the system's points, whatever the zoom.
const FIRST_SIZE: Vec2 = vec2(1280.0, 720.0);
const LEAST_SIZE: Vec2 = vec2(800.0, 480.0);
const FARTHEST_POSITION: f32 = 30_000.0;
const LONGEST_SCROLL: f32 = 1e8;

/// What is stored, by key.
#[derive(Default)]
pub struct Preferences(
    /// Each value is RON text.
    pub HashMap<String, String>,
);

impl Preferences {
    /// Empty if there is no file that can be read.
    pub(super) fn read(id: &str) -> Self {
        let text = eframe::storage_dir(id).and_then(|folder| std::fs::read_to_string(folder.join(FILE_NAME)).ok());
        text.map(Self::parse).unwrap_or_default()
    }

    /// The file is RON as each value in it is, so eframe can read it as one.
    pub fn parse(text: String) -> Self {
        let whole = Self(HashMap::from([(FILE_NAME.to_owned(), text)]));
        Self(eframe::get_value(&whole, FILE_NAME).unwrap_or_default())
    }
}

impl Storage for Preferences {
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

/// Gives `ctx` what the user can have set: the theme, the zoom, and the state of widgets, such as how far
/// a panel is scrolled.
pub fn restore_memory(ctx: &egui::Context, storage: &dyn Storage) {
    let Some(stored) = eframe::get_value::<Memory>(storage, MEMORY_KEY) else { return };
    let has_sound_widgets = storage.get_string(MEMORY_KEY).is_some_and(|text| has_sound_widgets(&text));
    ctx.memory_mut(|memory| {
        memory.options.theme_preference = stored.options.theme_preference;
        if ZOOMS.contains(&stored.options.zoom_factor) {
            memory.options.zoom_factor = stored.options.zoom_factor;
        }
        if has_sound_widgets {
            memory.data = stored.data;
        }
    });
}

/// Each widget's state stays text until that widget asks for it, so only the text can be checked.
fn has_sound_widgets(memory: &str) -> bool {
    let Some((_, widgets)) = memory.split_once("data:") else { return false };
    let is_id = |word: &str| word.parse::<u64>().is_ok();
    let words = widgets.split([':', ',', '(', ')']).filter(|word| !is_id(word));
    words.filter_map(|word| word.parse::<f32>().ok()).all(|length| length.abs() < LONGEST_SCROLL)
}

/// `window` has the stored size and position, if any, in points that `zoom` scales.
pub(crate) fn sound_window(mut window: ViewportBuilder, zoom: f32) -> ViewportBuilder {
    let is_usable = |size: &Vec2| size.is_finite() && (*size * zoom - LEAST_SIZE).min_elem() > -1.0;
    let size = window.inner_size.filter(is_usable).unwrap_or(FIRST_SIZE / zoom);
    let is_near =
        |position: &egui::Pos2| position.is_finite() && position.to_vec2().abs().max_elem() * zoom < FARTHEST_POSITION;
    window.position = window.position.filter(is_near);
    window.with_inner_size(size).with_min_inner_size(LEAST_SIZE / zoom)
}

#[cfg(test)]
mod tests {
    use egui::pos2;

    use super::*;

    #[test]
    fn a_window_keeps_whichever_of_its_size_and_position_is_sound() {
        let size = vec2(400.0, 240.0);
        // To the left of the main monitor.
        let position = pos2(-900.0, 20.0);
        let restored = |size, position| {
            let window = sound_window(ViewportBuilder::default().with_inner_size(size).with_position(position), 2.0);
            assert_eq!(window.min_inner_size, Some(vec2(400.0, 240.0)));
            (window.inner_size, window.position)
        };
        assert_eq!(restored(size, position), (Some(size), Some(position)));
        for side in [f32::NAN, f32::INFINITY, -300.0, 0.0, 64.0] {
            assert_eq!(restored(vec2(side, 240.0), position), (Some(vec2(640.0, 360.0)), Some(position)));
        }
        for left in [f32::NAN, f32::NEG_INFINITY, 1e9] {
            assert_eq!(restored(size, pos2(left, 20.0)), (Some(size), None));
        }
    }
}
