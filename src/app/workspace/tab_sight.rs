//! Keeps the open tab in sight in a bar that is too narrow for all its tabs.

use egui::{Response, Ui};
use egui_tiles::TileId;
use rustc_hash::FxHashMap;

/// Where each tab was when it was last drawn.
#[derive(Default)]
pub(super) struct TabSight(FxHashMap<TileId, TabPlace>);

struct TabPlace {
    width: f32,
    /// How far it reached past the right end of its bar. It is negative past the left end.
    overhang: f32,
}

impl TabSight {
    pub(super) fn note(&mut self, id: TileId, tab: &Response) {
        let seen = tab.interact_rect;
        let past_right = tab.rect.right() - seen.right();
        let past_left = seen.left() - tab.rect.left();
        self.0.insert(id, TabPlace { width: tab.rect.width(), overhang: past_right - past_left });
    }

    /// How far to scroll. A bar under the pointer is left alone, since the user may be scrolling it.
    pub(super) fn scroll_to_show(&mut self, id: TileId, bar: &Ui) -> f32 {
        let Some(place) = self.0.remove(&id) else { return 0.0 };
        let room = bar.max_rect();
        // An arrow at either end is as wide as the bar is high.
        let can_fit = place.width < room.width() - 3.0 * room.height();
        if !can_fit || place.overhang.abs() < 1.0 || bar.rect_contains_pointer(room) {
            return 0.0;
        }
        bar.request_repaint();
        place.overhang
    }
}
