//! The Volume workspace.

mod comparing;
mod copied_commands;
mod document;
mod panels;
mod playback;
mod prepared;
mod progressive;
mod sampled;
mod true_copies;

use std::path::Path;

use clap::ValueEnum;
use egui::Ui;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use self::document::VolumeDocument;
use self::panels::bricks::DescriptionEditor;
use self::panels::budget::cost::CostPanel;
use self::panels::budget::fit::FitPanel;
use self::panels::files::FilesPanel;
use self::panels::raymarch::RaymarchPanel;
use self::panels::slices::page_table::PageTablePanel;
use self::panels::slices::sampled::SlicePanel;
use self::panels::slices::tile_atlas::TileAtlasPanel;
use self::playback::Direction;
use super::command::Command;
use super::command::volume::Action;
use super::services::Services;
use super::tasks::stale::Stale;
use super::widgets;
use super::workspace::dock::Arrangement;
use super::workspace::{CommandLines, Shows, Workspace};
use crate::project::Asset;
use crate::project::config::Flags;
use crate::render::volume::{RaymarchView, VolumeRenderer};
use crate::support::{Result, Source};

use crate::volume::VolumeReadSettings;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, strum::Display, VariantArray)]
pub(crate) enum Panel {
    Settings,
    Faults,
    Files,
    Raymarch,
    #[strum(to_string = "Page table")]
    PageTable,
    Timeline,
    #[strum(to_string = "Tile atlas")]
    TileAtlas,
    Slice,
    Findings,
    Summary,
    Inspector,
    Cost,
    Fit,
}

pub(crate) struct VolumeWorkspace {
    document: VolumeDocument,
    renderer: VolumeRenderer,
    raymarch: RaymarchPanel,
    page_table: PageTablePanel,
    tile_atlas: TileAtlasPanel,
    slice: SlicePanel,
    cost: CostPanel,
    fit: FitPanel,
    files: FilesPanel,
    description: DescriptionEditor,
}

impl Workspace for VolumeWorkspace {
    type Panel = Panel;
    type Setup = document::VolumeSetup;

    fn commands() -> Vec<Command> {
        Action::VARIANTS.iter().copied().map(Command::Volume).collect()
    }

    fn new(services: &Services) -> Self {
        Self {
            document: VolumeDocument::default(),
            renderer: VolumeRenderer::new(&services.gpu),
            raymarch: RaymarchPanel::default(),
            page_table: PageTablePanel::default(),
            tile_atlas: TileAtlasPanel::default(),
            slice: SlicePanel::default(),
            cost: CostPanel::default(),
            fit: FitPanel::default(),
            files: FilesPanel::default(),
            description: DescriptionEditor::default(),
        }
    }

    fn arrangement() -> Arrangement<Panel> {
        use Arrangement::{Column, Row, Tabs};
        let below = Row(vec![
            (1.0, Tabs(vec![Panel::PageTable, Panel::Timeline])),
            (1.0, Tabs(vec![Panel::TileAtlas, Panel::Slice])),
        ]);
        Row(vec![
            (0.19, Tabs(vec![Panel::Settings, Panel::Faults, Panel::Files])),
            (0.58, Column(vec![(0.62, Tabs(vec![Panel::Raymarch])), (0.38, below)])),
            (
                0.23,
                Column(vec![
                    (0.36, Tabs(vec![Panel::Findings])),
                    (0.64, Tabs(vec![Panel::Summary, Panel::Inspector, Panel::Cost, Panel::Fit])),
                ]),
            ),
        ])
    }

    fn open(&mut self, asset: Asset) {
        match asset {
            Asset::Volume(source, settings) => {
                self.document.open(source, VolumeReadSettings::default(), &settings.unwrap_or_default());
            }
            Asset::Bricks(textures) => self.document.open_bricks(textures),
            _ => {}
        }
    }

    fn configure(&mut self, flags: &Flags) -> Result<()> {
        self.document.configure(flags.parse()?, &flags.parse()?, flags.parse()?);
        Ok(())
    }

    fn go_to_worst(&mut self) {
        panels::findings::go_to_first(&mut self.document);
    }

    fn try_remedy(&mut self) {
        panels::findings::try_first(&mut self.document);
    }

    fn source(&self) -> Option<Source> {
        Some(Source::clone(&self.document.shown()?.key.source))
    }

    fn setup(&self) -> Option<Self::Setup> {
        self.document.setup()
    }

    fn resume(&mut self, setup: Self::Setup) {
        self.document.resume(setup);
    }

    fn title(&self) -> Option<String> {
        Some(self.document.shown()?.value.file().file_name())
    }

    fn inputs(&self) -> Vec<Source> {
        let Some(shown) = self.document.shown() else { return Vec::new() };
        let prepared = &shown.value;
        let mut inputs = prepared.built.volume.contents.inputs.clone();
        if let Some(reference) = &prepared.reference {
            inputs.extend_from_slice(&reference.inputs);
        }
        // The timeline's verdict is on every frame, so the folder that holds them is an input too.
        if prepared.place.is_some() && self.document.playback.wants_plan {
            let folder = prepared.file().disk_path().and_then(Path::parent);
            inputs.extend(folder.map(|folder| Path::new(".").join(folder).into()));
        }
        inputs
    }

    fn command_lines(&self) -> Option<CommandLines> {
        let shown = self.document.shown()?;
        Some(CommandLines {
            report: copied_commands::report(&self.document, &shown),
            picture: copied_commands::picture(&self.document, &shown, self.raymarch.size()),
        })
    }

    fn update(&mut self, services: &mut Services) {
        self.raymarch.begin_frame();
        self.files.update(services);
        self.fit.update(services);
        self.description.update(&mut self.document, services);
        self.document.update(services);
        self.cost.update(&self.document, services);
    }

    fn panel_to_reveal(&mut self) -> Option<Panel> {
        self.document.panel_to_reveal.take()
    }

    fn reload(&mut self) {
        self.document.reload();
    }

    fn run(&mut self, command: Command) {
        let Command::Volume(action) = command else { return };
        let Some(shown) = self.document.shown() else { return };
        let last_mip = shown.value.built.mip_count() - 1;
        let view = &mut self.document.view;
        match action {
            Action::NextView => {
                let mut views = RaymarchView::value_variants().to_vec();
                views.retain(|view| shown.value.reference.is_some() || *view != RaymarchView::Difference);
                view.view = widgets::next_of(&views, view.view);
            }
            Action::FinerMip => view.mip = Some(view.mip.unwrap_or(0).min(last_mip).saturating_sub(1)),
            Action::CoarserMip => view.mip = Some((view.mip.unwrap_or(0) + 1).min(last_mip)),
            Action::AutomaticMip => view.mip = None,
            Action::Fit => {
                self.document.orbit = None;
                self.page_table.view.pane.fit();
                self.tile_atlas.view.pane.fit();
                self.slice.view.pane.fit();
            }
            Action::ActualSize => {
                self.tile_atlas.view.pane.show_actual_size();
                self.slice.view.pane.show_actual_size();
            }
            Action::Play => self.document.playback.toggle(),
            Action::PreviousFrame => self.document.step_frame(&shown, Direction::Back),
            Action::NextFrame => self.document.step_frame(&shown, Direction::Forward),
        }
    }

    fn has_content(&self, _: Panel) -> bool {
        self.document.shown().is_some()
    }

    fn shows(panel: Panel) -> Shows {
        match panel {
            Panel::Settings | Panel::Faults | Panel::Files | Panel::Fit => Shows::Controls,
            Panel::Raymarch | Panel::PageTable | Panel::TileAtlas | Panel::Slice => Shows::Files,
            Panel::Timeline | Panel::Summary | Panel::Inspector | Panel::Cost => Shows::Figures,
            Panel::Findings => Shows::Verdict,
        }
    }

    fn stale_files(&self) -> Option<Stale> {
        self.document.stale_files()
    }

    fn stale_check(&self) -> Option<Stale> {
        self.document.stale_check()
    }

    fn panel_ui(&mut self, panel: Panel, ui: &mut Ui, services: &mut Services) {
        let is_busy = self.is_busy();
        let document = &mut self.document;
        match (panel, document.shown()) {
            (Panel::Files, _) => widgets::scrolling(ui, |ui| self.files.show(ui, document, services)),
            (_, None) => widgets::nothing_open(ui, is_busy),
            (Panel::Settings, Some(shown)) => widgets::scrolling(ui, |ui| {
                self.description.show(ui, document, &shown, services);
                panels::settings::show(ui, document, &shown);
            }),
            (Panel::Faults, Some(shown)) => widgets::scrolling(ui, |ui| panels::faults::show(ui, document, &shown)),
            (Panel::Raymarch, Some(shown)) => self.raymarch.show(ui, document, &shown, &mut self.renderer, services),
            (Panel::PageTable, Some(shown)) => self.page_table.show(ui, document, &shown, services),
            (Panel::Timeline, Some(shown)) => panels::budget::timeline::show(ui, document, &shown, services),
            (Panel::TileAtlas, Some(shown)) => self.tile_atlas.show(ui, document, &shown, services),
            (Panel::Slice, Some(shown)) => self.slice.show(ui, document, &shown, &mut self.renderer, services),
            (Panel::Findings, Some(shown)) => widgets::scrolling(ui, |ui| panels::findings::show(ui, document, &shown)),
            (Panel::Summary, Some(shown)) => widgets::scrolling(ui, |ui| panels::summary::show(ui, document, &shown)),
            (Panel::Inspector, Some(shown)) => {
                widgets::scrolling(ui, |ui| panels::inspector::show(ui, document, &shown))
            }
            (Panel::Cost, Some(shown)) => widgets::scrolling(ui, |ui| self.cost.show(ui, document, &shown)),
            (Panel::Fit, Some(shown)) => widgets::scrolling(ui, |ui| self.fit.show(ui, document, &shown, services)),
        }
    }

    fn is_busy(&self) -> bool {
        let is_writing = self.files.is_busy() || self.fit.is_busy() || self.description.is_busy();
        self.document.is_busy() || self.raymarch.is_refining() || self.cost.is_busy() || is_writing
    }
}
