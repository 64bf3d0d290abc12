//! The World workspace.

mod bookmarks;
mod culling;
mod document;
mod flight;
mod history;
pub(crate) mod panels;
mod rays;
mod recording_player;
mod sharing;
mod streaming;
mod tour_player;

use clap::ValueEnum;
use egui::Ui;

use serde::{Deserialize, Serialize};
use strum::VariantArray;

use self::bookmarks::Bookmarks;
use self::document::{Tool, WorldDocument};
use self::panels::camera::CameraPanel;
use self::panels::compare::frame::ComparisonView;
use self::panels::compare::map::MapPanel;
use self::panels::compare::study::StudyPanel;
use self::panels::depth::DepthPanel;
use self::panels::observer::ObserverPanel;
use self::panels::tour::TourPanel;
use super::command::Command;
use super::command::world::Action;
use super::services::Services;
use super::tasks::stale::Stale;
use super::widgets;
use super::workspace::dock::Arrangement;
use super::workspace::{CommandLines, PictureMaker, Shows, Workspace};
use crate::project::Asset;
use crate::render::world::WorldRenderer;
use crate::support::Source;

use crate::world::CullMethod;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, strum::Display, VariantArray)]
pub(crate) enum Panel {
    Settings,
    Camera,
    #[strum(to_string = "Depth buffer")]
    DepthBuffer,
    Observer,
    Statistics,
    Inspector,
    Tour,
    Recording,
    Comparison,
    Map,
}

/// The panels that show the cull.
const VIEWS: [Panel; 3] = [Panel::Camera, Panel::DepthBuffer, Panel::Observer];

pub(crate) struct WorldWorkspace {
    document: WorldDocument,
    renderer: WorldRenderer,
    camera: CameraPanel,
    depth: DepthPanel,
    observer: ObserverPanel,
    comparison: ComparisonView,
    study: StudyPanel,
    map: MapPanel,
    tour: TourPanel,
    /// The view that the pointer was last over, which the copied picture is of.
    last_view: Panel,
    to_reveal: Vec<Panel>,
}

impl Action {
    /// Its button, which is down while `is_on`.
    fn button(self, ui: &mut Ui, is_on: bool, services: &mut Services) {
        services.command_button(ui, Command::World(self), |button| button.selected(is_on));
    }
}

impl Workspace for WorldWorkspace {
    type Panel = Panel;
    type Setup = document::WorldSetup;
    const KEPT_KEY: Option<&'static str> = Some("world bookmarks");

    fn commands() -> Vec<Command> {
        Action::VARIANTS.iter().copied().map(Command::World).collect()
    }

    fn new(services: &Services) -> Self {
        Self {
            document: WorldDocument::new(services),
            renderer: WorldRenderer::new(&services.gpu),
            camera: CameraPanel::default(),
            depth: DepthPanel::default(),
            observer: ObserverPanel::default(),
            comparison: ComparisonView::default(),
            study: StudyPanel::default(),
            map: MapPanel::default(),
            tour: TourPanel::default(),
            last_view: Panel::Camera,
            to_reveal: Vec::new(),
        }
    }

    fn arrangement() -> Arrangement<Panel> {
        use Arrangement::{Column, Row, Tabs};
        let below = Row(vec![(1.0, Tabs(vec![Panel::DepthBuffer])), (1.0, Tabs(vec![Panel::Observer, Panel::Map]))]);
        Row(vec![
            (0.19, Tabs(vec![Panel::Settings, Panel::Tour, Panel::Recording])),
            (0.59, Column(vec![(0.58, Tabs(vec![Panel::Camera, Panel::Comparison])), (0.42, below)])),
            (0.22, Column(vec![(0.72, Tabs(vec![Panel::Statistics])), (0.28, Tabs(vec![Panel::Inspector]))])),
        ])
    }

    fn open(&mut self, asset: Asset) {
        match asset {
            Asset::World(source) => self.document.open(source),
            Asset::Recording(views) => {
                self.document.open_recording(views);
                self.to_reveal.push(Panel::Recording);
            }
            _ => {}
        }
    }

    fn setup(&self) -> Option<Self::Setup> {
        self.document.setup()
    }

    fn resume(&mut self, setup: Self::Setup) {
        self.document.resume(setup);
    }

    fn title(&self) -> Option<String> {
        Some(self.document.opened()?.value.world.name.clone())
    }

    fn inputs(&self) -> Vec<Source> {
        self.document.inputs()
    }

    fn command_lines(&self) -> Option<CommandLines> {
        sharing::command_lines(&self.document, self.look_of(self.last_view))
    }

    fn picture_maker(&self, canvas: &str, services: &Services) -> Option<PictureMaker> {
        let panel = VIEWS.into_iter().find(|panel| canvas == format!("{panel} view"))?;
        sharing::picture_maker(&self.document, self.look_of(panel), services.gpu.clone())
    }

    fn stage(&self) -> Option<Vec<(f32, Panel)>> {
        self.document.is_presenting.then(|| vec![(0.6, Panel::Camera), (0.4, Panel::Observer)])
    }

    fn kept(&self) -> Option<String> {
        self.document.bookmarks.stored()
    }

    fn take_up(&mut self, kept: &str) {
        self.document.bookmarks = Bookmarks::from_stored(kept);
    }

    fn update(&mut self, services: &mut Services) {
        let before = self.document.opened().cloned();
        self.document.update(services);
        if self.document.opened() != before.as_ref() {
            self.comparison.clear();
            self.study.clear();
        }
        self.comparison.update(self.document.culled.as_ref(), services);
        self.study.update(&self.document, services);
        self.tour.export.update(services);
        if !self.to_reveal.is_empty() {
            services.ctx.request_repaint();
        }
        if self.document.is_presenting {
            services.status = Some("P stops presenting, T plays the tour, and F11 fills the screen.".to_owned());
        }
    }

    fn panel_to_reveal(&mut self) -> Option<Panel> {
        self.to_reveal.pop()
    }

    fn reload(&mut self) {
        self.document.reload();
    }

    fn run(&mut self, command: Command) {
        let Command::World(action) = command else { return };
        let document = &mut self.document;
        self.to_reveal.extend(match action {
            Action::Bookmark => &[Panel::Tour][..],
            Action::Compare | Action::CastRays => &[Panel::Statistics],
            Action::Study => &[Panel::Comparison, Panel::Map],
            Action::Tour => &[Panel::Camera],
            Action::PlayRecording | Action::PreviousView | Action::NextView | Action::NextWrong => {
                &[Panel::Recording, Panel::Camera]
            }
            _ => &[],
        });
        match action {
            Action::Tour => document.tour.toggle(),
            Action::Present => document.is_presenting = !document.is_presenting,
            Action::Study => self.study.ask(),
            Action::PlayRecording => document.recording.toggle(),
            Action::PreviousView => document.recording.step(-1),
            Action::NextView => document.recording.step(1),
            Action::NextWrong => {
                if let Some(index) = document.recording.next_wrong() {
                    document.recording.show_fault_in(index);
                }
            }
            Action::NextMethod => {
                document.settings.method = widgets::next_of(CullMethod::value_variants(), document.settings.method)
            }
            Action::ToggleCulling => document.toggle_culling(),
            Action::UseFrustum => document.settings.method = CullMethod::Frustum,
            Action::UseSweep => document.settings.method = CullMethod::Sweep,
            Action::Freeze => document.toggle_freeze(),
            Action::CastRays => document.rays.is_on = !document.rays.is_on,
            Action::Compare => self.comparison.ask(),
            Action::Overlay => document.is_depth_overlaid = !document.is_depth_overlaid,
            Action::NextTool => document.tool = widgets::next_of(Tool::value_variants(), document.tool),
            Action::Bookmark => document.bookmarks.views_mut().push(document.flight.view()),
            Action::Home => document.go_home(),
            Action::ActualSize => self.depth.pane.show_actual_size(),
            Action::Fit => {
                self.depth.pane.fit();
                self.observer.reset();
            }
        }
    }

    fn has_content(&self, _: Panel) -> bool {
        self.document.culled.is_some()
    }

    fn shows(panel: Panel) -> Shows {
        match panel {
            Panel::Settings | Panel::Tour => Shows::Controls,
            Panel::Camera | Panel::DepthBuffer | Panel::Observer | Panel::Inspector => Shows::Figures,
            Panel::Recording | Panel::Comparison | Panel::Map => Shows::Files,
            Panel::Statistics => Shows::Verdict,
        }
    }

    fn stale_files(&self) -> Option<Stale> {
        self.document.stale_files()
    }

    fn stale_check(&self) -> Option<Stale> {
        self.document.stale_check()
    }

    fn panel_ui(&mut self, panel: Panel, ui: &mut Ui, services: &mut Services) {
        let Some(culled) = self.document.culled.clone() else { return widgets::nothing_open(ui, self.is_busy()) };
        let document = &mut self.document;
        if VIEWS.contains(&panel) && ui.rect_contains_pointer(ui.max_rect()) {
            self.last_view = panel;
        }
        match panel {
            Panel::Recording => {
                widgets::scrolling(ui, |ui| panels::recording::show(ui, document, &culled, &mut self.study, services))
            }
            Panel::Comparison => widgets::scrolling(ui, |ui| self.study.show(ui, document, services)),
            Panel::Map => {
                if self.map.show(ui, &self.study, document, services) {
                    self.to_reveal.push(Panel::Camera);
                }
            }
            Panel::Settings => widgets::scrolling(ui, |ui| panels::settings::show(ui, document, services)),
            Panel::Camera => self.camera.show(ui, document, &culled, self.observer.settings, &self.renderer, services),
            Panel::DepthBuffer => self.depth.show(ui, document, &culled, services),
            Panel::Observer => self.observer.show(ui, document, &culled, &self.renderer, services),
            Panel::Statistics => widgets::scrolling(ui, |ui| {
                panels::statistics::show(ui, document, &culled, &mut self.comparison, services)
            }),
            Panel::Inspector => panels::inspector::show(ui, document, &culled),
            Panel::Tour => widgets::scrolling(ui, |ui| self.tour.show(ui, document, services)),
        }
    }

    fn is_busy(&self) -> bool {
        self.document.is_busy()
            || self.comparison.is_busy()
            || self.study.is_busy()
            || !self.to_reveal.is_empty()
            || self.tour.export.is_running()
    }
}
