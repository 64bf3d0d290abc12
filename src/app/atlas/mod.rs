//! The Atlas workspace.

mod action;
mod atlas_panel;
mod findings_panel;
mod frames_panel;
mod inspector_panel;
mod model;
mod settings_panel;

use egui::Ui;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

pub use self::action::Action;
use self::atlas_panel::AtlasPanel;
use self::frames_panel::FramesPanel;
use self::model::Model;
use super::command::Command;
use super::dock::Arrangement;
use super::services::Services;
use super::widgets;
use super::workspace::Workspace;
use crate::open::Asset;
use crate::render::atlas::AtlasRenderer;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, strum::Display, VariantArray)]
pub enum Panel {
    Settings,
    Atlas,
    Frames,
    Findings,
    Inspector,
}

pub struct AtlasWorkspace {
    model: Model,
    renderer: AtlasRenderer,
    atlas: AtlasPanel,
    frames: FramesPanel,
}

impl Workspace for AtlasWorkspace {
    type Panel = Panel;

    fn commands() -> Vec<Command> {
        Action::VARIANTS.iter().copied().map(Command::Atlas).collect()
    }

    fn new(services: &Services) -> Self {
        Self {
            model: Model::default(),
            renderer: AtlasRenderer::new(&services.gpu),
            atlas: AtlasPanel::default(),
            frames: FramesPanel::default(),
        }
    }

    fn arrangement() -> Arrangement<Panel> {
        use Arrangement::{Column, Row, Tabs};
        Row(vec![
            (0.19, Tabs(vec![Panel::Settings])),
            (0.59, Column(vec![(0.72, Tabs(vec![Panel::Atlas])), (0.28, Tabs(vec![Panel::Frames]))])),
            (0.22, Column(vec![(0.46, Tabs(vec![Panel::Findings])), (0.54, Tabs(vec![Panel::Inspector]))])),
        ])
    }

    fn open(&mut self, asset: Asset) {
        if let Asset::Atlas(source) = asset {
            self.model.open(source);
        }
    }

    fn title(&self) -> Option<String> {
        Some(self.model.shown()?.key.source.file_name())
    }

    fn update(&mut self, services: &mut Services) {
        self.model.update(services);
    }

    fn reload(&mut self) {
        self.model.reload();
    }

    fn run(&mut self, command: Command) {
        let Command::Atlas(action) = command else { return };
        let (last_lod, view) = (self.model.last_lod(), &mut self.model.view);
        match action {
            Action::NextView => view.view = widgets::next_of(&atlas_panel::MAIN_VIEWS, view.view),
            Action::FinerMip => view.lod = (view.lod.ceil() - 1.0).max(0.0),
            Action::CoarserMip => view.lod = (view.lod.floor() + 1.0).min(last_lod),
            Action::Fit => self.model.pane.fit(),
            Action::ActualSize => self.model.pane.show_actual_size(),
        }
    }

    fn panel_ui(&mut self, panel: Panel, ui: &mut Ui, services: &mut Services) {
        let Some(shown) = self.model.shown() else { return widgets::nothing_open(ui, self.is_busy()) };
        let model = &mut self.model;
        match panel {
            Panel::Settings => widgets::scrolling(ui, |ui| settings_panel::show(ui, model, &shown)),
            Panel::Atlas => self.atlas.show(ui, model, &shown, &self.renderer, services),
            Panel::Frames => self.frames.show(ui, model, &shown),
            Panel::Findings => widgets::scrolling(ui, |ui| findings_panel::show(ui, model, &shown)),
            Panel::Inspector => widgets::scrolling(ui, |ui| inspector_panel::show(ui, model, &shown)),
        }
    }

    fn is_busy(&self) -> bool {
        self.model.is_busy()
    }
}
