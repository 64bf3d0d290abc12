//! The World workspace.

mod action;
mod camera_panel;
mod depth_panel;
mod flight;
mod model;
mod observer_panel;
mod settings_panel;
mod statistics_panel;

use clap::ValueEnum;
use egui::Ui;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

pub use self::action::Action;
use self::camera_panel::CameraPanel;
use self::depth_panel::DepthPanel;
use self::model::Model;
use self::observer_panel::ObserverPanel;
use super::command::Command;
use super::dock::Arrangement;
use super::services::Services;
use super::widgets;
use super::workspace::Workspace;
use crate::open::Asset;
use crate::render::world::WorldRenderer;
use crate::world::cull::Method;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, strum::Display, VariantArray)]
pub enum Panel {
    Settings,
    Camera,
    #[strum(to_string = "Depth buffer")]
    DepthBuffer,
    Observer,
    Statistics,
}

pub struct WorldWorkspace {
    model: Model,
    renderer: WorldRenderer,
    camera: CameraPanel,
    depth: DepthPanel,
    observer: ObserverPanel,
}

impl Workspace for WorldWorkspace {
    type Panel = Panel;

    fn commands() -> Vec<Command> {
        Action::VARIANTS.iter().copied().map(Command::World).collect()
    }

    fn new(services: &Services) -> Self {
        Self {
            model: Model::new(&services.ctx),
            renderer: WorldRenderer::new(&services.gpu),
            camera: CameraPanel::default(),
            depth: DepthPanel::default(),
            observer: ObserverPanel::default(),
        }
    }

    fn arrangement() -> Arrangement<Panel> {
        use Arrangement::{Column, Row, Tabs};
        let below = Row(vec![(1.0, Tabs(vec![Panel::DepthBuffer])), (1.0, Tabs(vec![Panel::Observer]))]);
        Row(vec![
            (0.19, Tabs(vec![Panel::Settings])),
            (0.59, Column(vec![(0.58, Tabs(vec![Panel::Camera])), (0.42, below)])),
            (0.22, Tabs(vec![Panel::Statistics])),
        ])
    }

    fn open(&mut self, asset: Asset) {
        if let Asset::World(source) = asset {
            self.model.open(source);
        }
    }

    fn title(&self) -> Option<String> {
        Some(self.model.opened()?.value.world.name.clone())
    }

    fn update(&mut self, services: &mut Services) {
        self.model.update(services);
    }

    fn reload(&mut self) {
        self.model.reload();
    }

    fn run(&mut self, command: Command) {
        let Command::World(action) = command else { return };
        match action {
            Action::NextMethod => {
                self.model.settings.method = widgets::next_of(Method::value_variants(), self.model.settings.method)
            }
            Action::Freeze => self.model.toggle_freeze(),
            Action::CastRays => self.model.cast_rays(),
            Action::Fit => {
                self.depth.pane.fit();
                self.observer.reset();
            }
        }
    }

    fn panel_ui(&mut self, panel: Panel, ui: &mut Ui, services: &mut Services) {
        let Some(frame) = self.model.frame.clone() else { return widgets::nothing_open(ui, self.is_busy()) };
        let model = &mut self.model;
        match panel {
            Panel::Settings => widgets::scrolling(ui, |ui| settings_panel::show(ui, model)),
            Panel::Camera => self.camera.show(ui, model, &frame, &mut self.renderer, services),
            Panel::DepthBuffer => self.depth.show(ui, &frame, services),
            Panel::Observer => self.observer.show(ui, model, &frame, &mut self.renderer, services),
            Panel::Statistics => widgets::scrolling(ui, |ui| statistics_panel::show(ui, model, &frame, services)),
        }
    }

    fn is_busy(&self) -> bool {
        self.model.is_busy()
    }
}
