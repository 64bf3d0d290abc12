//! A workspace's tree of panels, which can be dragged, split, tabbed, closed, maximised and reset.

use std::fmt::Display;
use std::ops::RangeInclusive;

use egui::Ui;
use egui_tiles::{Container, Linear, LinearDir, Shares, Tile, TileId, Tiles, Tree};
use serde::Serialize;
use serde::de::DeserializeOwned;
use strum::VariantArray;

use super::behaviour::DockBehaviour;
use super::tab_sight::TabSight;
use crate::app::{theme, widgets};

/// In points, between panels.
pub(super) const GAP: f32 = 3.0;
/// Far wider than dragging a splitter can make them.
const SOUND_SHARES: RangeInclusive<f32> = 1e-3..=1e3;

/// A workspace's panels, as an enum. Stored layouts hold the variants' names, so those must stay.
pub(crate) trait Panel: Copy + PartialEq + Display + VariantArray + Serialize + DeserializeOwned {}
impl<P: Copy + PartialEq + Display + VariantArray + Serialize + DeserializeOwned> Panel for P {}

/// A default layout. The numbers are each part's share of the room.
pub(crate) enum Arrangement<P> {
    Tabs(Vec<P>),
    Row(Vec<(f32, Self)>),
    Column(Vec<(f32, Self)>),
}

impl<P: Panel> Arrangement<P> {
    fn insert(&self, tiles: &mut Tiles<P>) -> TileId {
        let (direction, parts) = match self {
            Self::Tabs(panels) => {
                let tabs = panels.iter().map(|panel| tiles.insert_pane(*panel)).collect();
                return tiles.insert_tab_tile(tabs);
            }
            Self::Row(parts) => (LinearDir::Horizontal, parts),
            Self::Column(parts) => (LinearDir::Vertical, parts),
        };
        let mut linear = Linear::new(direction, Vec::new());
        for (share, part) in parts {
            let child = part.insert(tiles);
            linear.add_child(child);
            linear.shares.set_share(child, *share);
        }
        tiles.insert_container(linear)
    }

    fn tree(&self, id: &str) -> Tree<P> {
        let mut tiles = Tiles::default();
        let root = self.insert(&mut tiles);
        Tree::new(egui::Id::unique(id), root, tiles)
    }
}

pub(crate) struct Dock<P> {
    storage_key: &'static str,
    arrangement: Arrangement<P>,
    /// A closed panel stays in the tree, hidden, so that it reopens where it was.
    tree: Tree<P>,
    /// The one that has all the room. It isn't stored.
    maximised: Option<P>,
    last_hovered: Option<P>,
    sight: TabSight,
}

impl<P: Panel> Dock<P> {
    /// The stored layout, or the default if there is none that can be read.
    pub(crate) fn restored(
        storage_key: &'static str,
        arrangement: Arrangement<P>,
        storage: Option<&dyn eframe::Storage>,
    ) -> Self {
        let default = arrangement.tree(storage_key);
        let stored = storage.and_then(|storage| eframe::get_value::<Tree<P>>(storage, storage_key));
        let tree = stored.and_then(|stored| mended(stored, &default)).unwrap_or(default);
        let mut dock =
            Self { storage_key, arrangement, tree, maximised: None, last_hovered: None, sight: TabSight::default() };
        dock.add_missing_panels();
        dock
    }

    /// A layout stored by an earlier release lacks the panels added since. They join the last tabs.
    fn add_missing_panels(&mut self) {
        let tiles = &mut self.tree.tiles;
        let tabs = tiles
            .iter()
            .filter(|(_, tile)| matches!(tile, Tile::Container(Container::Tabs(_))))
            .map(|(id, _)| *id)
            .max_by_key(|id| id.0);
        for panel in P::VARIANTS {
            if tiles.find_pane(panel).is_none() {
                let added = tiles.insert_pane(*panel);
                if let Some(Tile::Container(container)) = tabs.and_then(|tabs| tiles.get_mut(tabs)) {
                    container.add_child(added);
                }
            }
        }
    }

    pub(crate) fn save(&self, storage: &mut dyn eframe::Storage) {
        eframe::set_value(storage, self.storage_key, &self.tree);
    }

    pub(crate) fn reset(&mut self) {
        self.tree = self.arrangement.tree(self.storage_key);
        self.maximised = None;
    }

    /// Takes the panel that the pointer was last over, or else the largest.
    pub(crate) fn toggle_maximised(&mut self) {
        let tiles = &self.tree.tiles;
        let area =
            |panel: &P| tiles.find_pane(panel).and_then(|id| tiles.rect(id)).map_or(0, |rect| rect.area() as u32);
        let chosen = self.last_hovered.or_else(|| P::VARIANTS.iter().copied().max_by_key(area));
        self.maximised = if self.maximised.is_some() { None } else { chosen };
    }

    /// Brings a panel to the front of its tabs. One that the user has closed stays closed.
    pub(crate) fn reveal(&mut self, panel: P) {
        if let Some(id) = self.tree.tiles.find_pane(&panel).filter(|id| self.tree.is_visible(*id)) {
            self.tree.make_active(|other, _| other == id);
        }
    }

    /// A checkbox for each panel.
    pub(crate) fn menu(&mut self, ui: &mut Ui) {
        for panel in P::VARIANTS {
            let Some(id) = self.tree.tiles.find_pane(panel) else { continue };
            let mut is_open = self.tree.is_visible(id);
            if ui.checkbox(&mut is_open, panel.to_string()).changed() {
                self.tree.set_visible(id, is_open);
                self.tree.make_active(|other, _| is_open && other == id);
            }
        }
    }

    /// The panels of a `stage` are shown in place of the layout, unless one is maximised.
    pub(crate) fn ui(&mut self, ui: &mut Ui, stage: Option<Vec<(f32, P)>>, panel_ui: &mut dyn FnMut(P, &mut Ui)) {
        let mut hovered = None;
        let panel_ui = &mut |panel: P, ui: &mut Ui| {
            if ui.rect_contains_pointer(ui.max_rect()) {
                hovered = Some(panel);
            }
            panel_ui(panel, ui);
        };
        match (self.maximised, stage) {
            (Some(panel), _) => {
                widgets::toolbar(ui, |ui| {
                    ui.strong(panel.to_string());
                    if ui.button("Restore").on_hover_text("Show the other panels again.").clicked() {
                        self.maximised = None;
                    }
                });
                side_by_side(ui, &[(1.0, panel)], panel_ui);
            }
            (None, Some(stage)) => side_by_side(ui, &stage, panel_ui),
            (None, None) => self.tiled(ui, panel_ui),
        }
        self.last_hovered = hovered.or(self.last_hovered);
    }

    fn tiled(&mut self, ui: &mut Ui, panel_ui: &mut dyn FnMut(P, &mut Ui)) {
        if !self.tree.tiles.iter().any(|(id, tile)| tile.is_pane() && self.tree.is_visible(*id)) {
            widgets::placeholder(ui, "Every panel is closed. Reopen them from the View menu.");
            return;
        }
        let mut behaviour = DockBehaviour { panel_ui, closing: Vec::new(), sight: &mut self.sight };
        self.tree.ui(&mut behaviour, ui);
        while let Some(id) = behaviour.closing.pop() {
            match self.tree.tiles.get_container(id) {
                Some(container) => behaviour.closing.extend(container.children()),
                None => self.tree.set_visible(id, false),
            }
        }
    }
}

/// Without tabs. The shares add up to 1.
fn side_by_side<P: Panel>(ui: &mut Ui, panels: &[(f32, P)], panel_ui: &mut dyn FnMut(P, &mut Ui)) {
    let room = ui.available_rect_before_wrap();
    let mut left = room.left();
    for (share, panel) in panels {
        let right = left + share * (room.width() + GAP);
        let place =
            egui::UiBuilder::new().id_salt(panel.to_string()).max_rect(room.with_min_x(left).with_max_x(right - GAP));
        fill_with(&mut ui.new_child(place), *panel, panel_ui);
        left = right;
    }
}

pub(super) fn fill_with<P>(ui: &mut Ui, panel: P, panel_ui: &mut dyn FnMut(P, &mut Ui)) {
    ui.painter().rect_filled(ui.max_rect(), 0.0, theme::palette(ui).panel);
    ui.shrink_clip_rect(ui.max_rect());
    // In a small window at a large zoom, the tabs can take all the room.
    if ui.clip_rect().size().min_elem() >= 1.0 {
        panel_ui(panel, ui);
    }
}

/// A stored layout with its unsound numbers replaced. `None` if no panel can be reached in it.
fn mended<P: Panel>(mut tree: Tree<P>, default: &Tree<P>) -> Option<Tree<P>> {
    tree.gc(&mut DockBehaviour { panel_ui: &mut |_, _| {}, closing: Vec::new(), sight: &mut TabSight::default() });
    tree.set_width(f32::INFINITY);
    tree.set_height(f32::INFINITY);
    for (id, tile) in tree.tiles.iter_mut() {
        match tile {
            Tile::Container(Container::Linear(linear)) => {
                let default_shares = match default.tiles.get_container(*id) {
                    Some(Container::Linear(default)) => &default.shares,
                    _ => &Shares::default(),
                };
                for child in &linear.children {
                    if !SOUND_SHARES.contains(&linear.shares[*child]) {
                        linear.shares[*child] = default_shares[*child];
                    }
                }
            }
            Tile::Container(Container::Grid(grid)) => {
                for share in grid.col_shares.iter_mut().chain(&mut grid.row_shares) {
                    if !SOUND_SHARES.contains(share) {
                        *share = 1.0;
                    }
                }
            }
            Tile::Container(Container::Tabs(_)) | Tile::Pane(_) => {}
        }
    }
    let has_panel = tree.tiles.tiles().any(Tile::is_pane);
    has_panel.then_some(tree)
}
