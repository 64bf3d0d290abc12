//! The look of a dock's tabs, and what a click on one does.

use egui::{Color32, Response, Stroke, Ui, Visuals};
use egui_tiles::{Behavior, SimplificationOptions, TabState, Tabs, Tile, TileId, Tiles, UiResponse};

use super::dock::{GAP, Panel, fill_with};
use super::tab_sight::TabSight;
use crate::app::theme;

/// How egui_tiles draws the tabs and the panels.
pub(super) struct DockBehaviour<'a, P> {
    pub panel_ui: &'a mut dyn FnMut(P, &mut Ui),
    /// Hidden once the frame is drawn, since the splitters beside them still need their rects.
    pub closing: Vec<TileId>,
    pub sight: &'a mut TabSight,
}

impl<P: Panel> Behavior<P> for DockBehaviour<'_, P> {
    fn pane_ui(&mut self, ui: &mut Ui, _: TileId, panel: &mut P) -> UiResponse {
        fill_with(ui, *panel, self.panel_ui);
        UiResponse::None
    }

    fn tab_title_for_pane(&mut self, panel: &P) -> egui::WidgetText {
        panel.to_string().into()
    }

    /// A tab that holds a split is named after the panels in it.
    fn tab_title_for_tile(&mut self, tiles: &Tiles<P>, id: TileId) -> egui::WidgetText {
        open_panels(tiles, id).join(", ").into()
    }

    fn is_tab_closable(&self, _: &Tiles<P>, _: TileId) -> bool {
        true
    }

    fn on_tab_close(&mut self, _: &mut Tiles<P>, id: TileId) -> bool {
        self.closing.push(id);
        false
    }

    fn on_tab_button(&mut self, _: &mut Tiles<P>, id: TileId, tab: Response) -> Response {
        self.sight.note(id, &tab);
        tab
    }

    fn top_bar_right_ui(&mut self, _: &Tiles<P>, bar: &mut Ui, _: TileId, tabs: &Tabs, scroll_offset: &mut f32) {
        if let Some(active) = tabs.active {
            *scroll_offset += self.sight.scroll_to_show(active, bar);
        }
    }

    fn simplification_options(&self) -> SimplificationOptions {
        SimplificationOptions { all_panes_must_have_tabs: true, ..Default::default() }
    }

    fn gap_width(&self, _: &egui::Style) -> f32 {
        GAP
    }

    fn min_size(&self) -> f32 {
        90.0
    }

    fn close_button_outer_size(&self) -> f32 {
        10.0
    }

    fn tab_bar_color(&self, visuals: &Visuals) -> Color32 {
        theme::palette_of(visuals).frame
    }

    fn tab_bg_color(&self, visuals: &Visuals, _: &Tiles<P>, _: TileId, state: &TabState) -> Color32 {
        if state.active { theme::palette_of(visuals).panel } else { Color32::TRANSPARENT }
    }

    fn tab_text_color(&self, visuals: &Visuals, _: &Tiles<P>, _: TileId, state: &TabState) -> Color32 {
        let palette = theme::palette_of(visuals);
        if state.active { palette.strong_text } else { palette.weak_text }
    }

    fn tab_outline_stroke(&self, _: &Visuals, _: &Tiles<P>, _: TileId, _: &TabState) -> Stroke {
        Stroke::NONE
    }

    fn tab_bar_hline_stroke(&self, _: &Visuals) -> Stroke {
        Stroke::NONE
    }
}

fn open_panels<P: Panel>(tiles: &Tiles<P>, id: TileId) -> Vec<String> {
    match tiles.get(id).filter(|_| tiles.is_visible(id)) {
        Some(Tile::Pane(panel)) => vec![panel.to_string()],
        Some(Tile::Container(container)) => container.children().flat_map(|child| open_panels(tiles, *child)).collect(),
        None => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::atlas::Panel::{Frames, Inspector, Scene};

    #[test]
    fn a_split_inside_tabs_is_named_after_its_open_panels() {
        let mut tiles = Tiles::default();
        let panes = [Frames, Scene, Inspector].map(|panel| tiles.insert_pane(panel));
        tiles.set_visible(panes[1], false);
        let split = tiles.insert_vertical_tile(panes.into());
        let sight = &mut TabSight::default();
        let mut behaviour = DockBehaviour { panel_ui: &mut |_, _| {}, closing: Vec::new(), sight };
        assert_eq!(behaviour.tab_title_for_tile(&tiles, split).text(), "Frames, Inspector");
    }
}
