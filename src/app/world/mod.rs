//! The World workspace.

mod culling;
mod flight;
mod model;
pub mod panels;
mod rays;
mod streaming;
mod tour_player;

use clap::ValueEnum;
use egui::Ui;
use glam::DVec3;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use self::model::{Model, Tool};
use self::panels::camera::CameraPanel;
use self::panels::comparison::ComparisonView;
use self::panels::depth::DepthPanel;
use self::panels::observer::ObserverPanel;
use self::panels::tour::TourPanel;
use super::command::Command;
use super::command::world::Action;
use super::services::Services;
use super::tasks::stale::Stale;
use super::widgets;
use super::workspace::dock::Arrangement;
use super::workspace::{CommandLines, Shows, Workspace};
use crate::project::Asset;
use crate::render::world::WorldRenderer;
use crate::support::Source;
use crate::support::settings::flags::CommandLine;
use crate::world::cull::Method;
use crate::world::report::ReportSettings;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, strum::Display, VariantArray)]
pub enum Panel {
    Settings,
    Camera,
    #[strum(to_string = "Depth buffer")]
    DepthBuffer,
    Observer,
    Statistics,
    Inspector,
    Tour,
}

pub struct WorldWorkspace {
    model: Model,
    renderer: WorldRenderer,
    camera: CameraPanel,
    depth: DepthPanel,
    observer: ObserverPanel,
    comparison: ComparisonView,
    tour: TourPanel,
    to_reveal: Option<Panel>,
}

impl Action {
    /// Its button, which is down while `is_on`.
    fn button(self, ui: &mut Ui, is_on: bool, services: &mut Services) {
        services.command_button(ui, Command::World(self), |button| button.selected(is_on));
    }
}

impl Workspace for WorldWorkspace {
    type Panel = Panel;
    type Setup = model::Setup;

    fn commands() -> Vec<Command> {
        Action::VARIANTS.iter().copied().map(Command::World).collect()
    }

    fn new(services: &Services) -> Self {
        Self {
            model: Model::new(services),
            renderer: WorldRenderer::new(&services.gpu),
            camera: CameraPanel::default(),
            depth: DepthPanel::default(),
            observer: ObserverPanel::default(),
            comparison: ComparisonView::default(),
            tour: TourPanel::default(),
            to_reveal: None,
        }
    }

    fn arrangement() -> Arrangement<Panel> {
        use Arrangement::{Column, Row, Tabs};
        let below = Row(vec![(1.0, Tabs(vec![Panel::DepthBuffer])), (1.0, Tabs(vec![Panel::Observer]))]);
        Row(vec![
            (0.19, Tabs(vec![Panel::Settings, Panel::Tour])),
            (0.59, Column(vec![(0.58, Tabs(vec![Panel::Camera])), (0.42, below)])),
            (0.22, Column(vec![(0.72, Tabs(vec![Panel::Statistics])), (0.28, Tabs(vec![Panel::Inspector]))])),
        ])
    }

    fn open(&mut self, asset: Asset) {
        if let Asset::World(source) = asset {
            self.model.open(source);
        }
    }

    fn setup(&self) -> Option<Self::Setup> {
        self.model.setup()
    }

    fn resume(&mut self, setup: Self::Setup) {
        self.model.resume(setup);
    }

    fn title(&self) -> Option<String> {
        Some(self.model.opened()?.value.world.name.clone())
    }

    fn inputs(&self) -> Vec<Source> {
        self.model.inputs()
    }

    fn command_lines(&self) -> Option<CommandLines> {
        let source = &self.model.opened()?.key;
        let frame = self.model.frame.as_ref()?;
        let numbers = |vector: DVec3| Some(format!("{},{},{}", vector.x, vector.y, vector.z));
        let start = |command: &str| {
            let line = CommandLine::new(["world", command]);
            let line = match &source.path {
                Some(path) => line.file(&path.into()),
                None => line.option("generate", source.generate).option("seed", Some(source.seed)),
            };
            let line = line.option("eye", numbers(frame.camera.eye)).option("forward", numbers(frame.camera.forward));
            line.settings(&frame.settings)
        };
        let size = format!("{:.0}x720", 720.0 * frame.camera.aspect);
        Some(CommandLines {
            report: start("cull").settings(&ReportSettings { verify: self.model.rays.is_on, list: false }),
            picture: start("render").option("size", Some(size)).option("output", Some("world.png")),
        })
    }

    fn update(&mut self, services: &mut Services) {
        let before = self.model.opened().cloned();
        self.model.update(services);
        if self.model.opened() != before.as_ref() {
            self.comparison.clear();
        }
        self.comparison.update(self.model.frame.as_ref(), services);
        self.tour.export.update(services);
    }

    fn panel_to_reveal(&mut self) -> Option<Panel> {
        self.to_reveal.take()
    }

    fn reload(&mut self) {
        self.model.reload();
    }

    fn run(&mut self, command: Command) {
        let Command::World(action) = command else { return };
        let model = &mut self.model;
        self.to_reveal = match action {
            Action::Bookmark => Some(Panel::Tour),
            Action::Compare | Action::CastRays => Some(Panel::Statistics),
            _ => None,
        };
        match action {
            Action::Tour => model.tour.toggle(),
            Action::NextMethod => {
                model.settings.method = widgets::next_of(Method::value_variants(), model.settings.method)
            }
            Action::ToggleCulling => model.toggle_culling(),
            Action::Freeze => model.toggle_freeze(),
            Action::CastRays => model.rays.is_on ^= true,
            Action::Compare => self.comparison.ask(),
            Action::Overlay => model.is_depth_overlaid ^= true,
            Action::NextTool => model.tool = widgets::next_of(Tool::value_variants(), model.tool),
            Action::Bookmark => model.bookmarks.push(model.flight.view()),
            Action::Home => model.opened().cloned().into_iter().for_each(|opened| model.go_to(opened.value.home)),
            Action::ActualSize => self.depth.pane.show_actual_size(),
            Action::Fit => {
                self.depth.pane.fit();
                self.observer.reset();
            }
        }
    }

    fn has_content(&self, _: Panel) -> bool {
        self.model.frame.is_some()
    }

    fn shows(panel: Panel) -> Shows {
        match panel {
            Panel::Settings | Panel::Tour => Shows::Controls,
            Panel::Camera | Panel::DepthBuffer | Panel::Observer | Panel::Inspector => Shows::Figures,
            Panel::Statistics => Shows::Verdict,
        }
    }

    fn stale_files(&self) -> Option<Stale> {
        self.model.stale_files()
    }

    fn stale_check(&self) -> Option<Stale> {
        self.model.stale_check()
    }

    fn panel_ui(&mut self, panel: Panel, ui: &mut Ui, services: &mut Services) {
        let Some(frame) = self.model.frame.clone() else { return widgets::nothing_open(ui, self.is_busy()) };
        let model = &mut self.model;
        match panel {
            Panel::Settings => widgets::scrolling(ui, |ui| panels::settings::show(ui, model, services)),
            Panel::Camera => self.camera.show(ui, model, &frame, self.observer.settings, &self.renderer, services),
            Panel::DepthBuffer => self.depth.show(ui, model, &frame, services),
            Panel::Observer => self.observer.show(ui, model, &frame, &self.renderer, services),
            Panel::Statistics => {
                widgets::scrolling(ui, |ui| panels::statistics::show(ui, model, &frame, &mut self.comparison, services))
            }
            Panel::Inspector => panels::inspector::show(ui, model, &frame),
            Panel::Tour => widgets::scrolling(ui, |ui| self.tour.show(ui, model, services)),
        }
    }

    fn is_busy(&self) -> bool {
        self.model.is_busy() || self.comparison.is_busy() || self.tour.export.is_running()
    }
}
