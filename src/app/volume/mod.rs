//! The Volume workspace.

mod action;
mod findings_panel;
mod model;
mod page_table_panel;
mod progressive;
mod raymarch_panel;
mod scene;
mod settings_panel;
mod slice_view;
mod summary_panel;
mod tile_atlas_panel;

use clap::ValueEnum;
use egui::Ui;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

pub use self::action::Action;
use self::model::{Model, Shown};
use self::page_table_panel::PageTablePanel;
use self::raymarch_panel::RaymarchPanel;
use self::tile_atlas_panel::TileAtlasPanel;
use super::command::Command;
use super::dock::Arrangement;
use super::services::Services;
use super::widgets;
use super::workspace::Workspace;
use crate::open::Asset;
use crate::render::volume::RaymarchView;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, strum::Display, VariantArray)]
pub enum Panel {
    Settings,
    Raymarch,
    #[strum(to_string = "Page table")]
    PageTable,
    #[strum(to_string = "Tile atlas")]
    TileAtlas,
    Findings,
    Summary,
}

pub struct VolumeWorkspace {
    model: Model,
    raymarch: RaymarchPanel,
    page_table: PageTablePanel,
    tile_atlas: TileAtlasPanel,
}

impl Workspace for VolumeWorkspace {
    type Panel = Panel;

    fn commands() -> Vec<Command> {
        Action::VARIANTS.iter().copied().map(Command::Volume).collect()
    }

    fn new(services: &Services) -> Self {
        Self {
            model: Model::default(),
            raymarch: RaymarchPanel::new(&services.gpu),
            page_table: PageTablePanel::default(),
            tile_atlas: TileAtlasPanel::default(),
        }
    }

    fn arrangement() -> Arrangement<Panel> {
        use Arrangement::{Column, Row, Tabs};
        let slices = Row(vec![(1.0, Tabs(vec![Panel::PageTable])), (1.0, Tabs(vec![Panel::TileAtlas]))]);
        Row(vec![
            (0.19, Tabs(vec![Panel::Settings])),
            (0.59, Column(vec![(0.62, Tabs(vec![Panel::Raymarch])), (0.38, slices)])),
            (0.22, Column(vec![(0.36, Tabs(vec![Panel::Findings])), (0.64, Tabs(vec![Panel::Summary]))])),
        ])
    }

    fn open(&mut self, asset: Asset) {
        if let Asset::Volume(source, settings) = asset {
            self.model.open(source, settings.unwrap_or_default());
        }
    }

    fn title(&self) -> Option<String> {
        Some(self.model.shown()?.key.source.file_name())
    }

    fn update(&mut self, services: &mut Services) {
        self.raymarch.begin_frame();
        self.model.update(services);
    }

    fn reload(&mut self) {
        self.model.reload();
    }

    fn run(&mut self, command: Command) {
        let Command::Volume(action) = command else { return };
        let last_mip = self.model.shown().map_or(0, |shown| shown.value.preview.svt.layout.mips() - 1);
        let view = &mut self.model.view;
        match action {
            Action::NextView => view.view = widgets::next_of(RaymarchView::value_variants(), view.view),
            Action::FinerMip => view.mip = Some(view.mip.unwrap_or(0).min(last_mip).saturating_sub(1)),
            Action::CoarserMip => view.mip = Some((view.mip.unwrap_or(0) + 1).min(last_mip)),
            Action::AutomaticMip => view.mip = None,
            Action::Fit => {
                self.model.orbit = None;
                self.page_table.view.pane.fit();
                self.tile_atlas.view.pane.fit();
            }
            Action::ActualSize => self.tile_atlas.view.pane.show_actual_size(),
        }
    }

    fn panel_ui(&mut self, panel: Panel, ui: &mut Ui, services: &mut Services) {
        let Some(shown): Option<Shown> = self.model.shown() else { return widgets::nothing_open(ui, self.is_busy()) };
        let model = &mut self.model;
        match panel {
            Panel::Settings => widgets::scrolling(ui, |ui| settings_panel::show(ui, model, &shown)),
            Panel::Raymarch => self.raymarch.show(ui, model, &shown, services),
            Panel::PageTable => self.page_table.show(ui, model, &shown, services),
            Panel::TileAtlas => self.tile_atlas.show(ui, model, &shown, services),
            Panel::Findings => widgets::scrolling(ui, |ui| findings_panel::show(ui, model, &shown)),
            Panel::Summary => widgets::scrolling(ui, |ui| summary_panel::show(ui, model, &shown)),
        }
    }

    fn is_busy(&self) -> bool {
        self.model.is_busy() || self.raymarch.is_refining()
    }
}
