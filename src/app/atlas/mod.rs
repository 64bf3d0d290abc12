//! The Atlas workspace.

mod fix;
mod model;
pub mod panels;
mod scene;

use std::path::Path;

use egui::Ui;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use self::fix::Way;
use self::model::Model;
use self::panels::frames::FramesPanel;
use self::panels::pack::PackPanel;
use self::panels::page::AtlasPanel;
use self::panels::scene::ScenePanel;
use self::panels::strip::StripPanel;
use super::command::Command;
use super::command::atlas::Action;
use super::services::Services;
use super::tasks::stale::Stale;
use super::widgets;
use super::workspace::dock::Arrangement;
use super::workspace::{CommandLines, Shows, Workspace};
use crate::atlas::sheet::Format;
use crate::project::Asset;
use crate::render::atlas::AtlasRenderer;
use crate::support::Source;
use crate::support::settings::flags::CommandLine;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, strum::Display, VariantArray)]
pub enum Panel {
    Settings,
    Atlas,
    Frames,
    Findings,
    Inspector,
    #[strum(to_string = "LOD strip")]
    LodStrip,
    Scene,
    Pack,
}

pub struct AtlasWorkspace {
    model: Model,
    renderer: AtlasRenderer,
    atlas: AtlasPanel,
    frames: FramesPanel,
    strip: StripPanel,
    scene: ScenePanel,
    pack: PackPanel,
    was_fixing: bool,
}

impl Workspace for AtlasWorkspace {
    type Panel = Panel;
    type Setup = model::Setup;

    fn commands() -> Vec<Command> {
        Action::VARIANTS.iter().copied().map(Command::Atlas).collect()
    }

    fn new(services: &Services) -> Self {
        Self {
            model: Model::default(),
            renderer: AtlasRenderer::new(&services.gpu),
            atlas: AtlasPanel::default(),
            frames: FramesPanel::default(),
            strip: StripPanel::default(),
            scene: ScenePanel::default(),
            pack: PackPanel::default(),
            was_fixing: false,
        }
    }

    fn arrangement() -> Arrangement<Panel> {
        use Arrangement::{Column, Row, Tabs};
        let below = Row(vec![(0.52, Tabs(vec![Panel::Frames])), (0.48, Tabs(vec![Panel::LodStrip]))]);
        Row(vec![
            (0.19, Column(vec![(0.53, Tabs(vec![Panel::Settings])), (0.47, Tabs(vec![Panel::Pack]))])),
            (0.59, Column(vec![(0.7, Tabs(vec![Panel::Atlas, Panel::Scene])), (0.3, below)])),
            (0.22, Column(vec![(0.46, Tabs(vec![Panel::Findings])), (0.54, Tabs(vec![Panel::Inspector]))])),
        ])
    }

    fn open(&mut self, asset: Asset) {
        if let Asset::Atlas(source) = asset {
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
        Some(self.model.loaded()?.key.source.file_name())
    }

    fn inputs(&self) -> Vec<Source> {
        // With the folder that was opened, so that an image added to it is noticed.
        let Some(loaded) = self.model.loaded() else { return Vec::new() };
        let folder = (loaded.value.format == Format::Loose).then(|| &*loaded.key.source);
        loaded.value.inputs.iter().chain(folder).cloned().collect()
    }

    /// For a fix, the report is that of making it, and the picture is of what that writes.
    fn command_lines(&self) -> Option<CommandLines> {
        let folder = CommandLine::path_of(&"fixed".into());
        let loaded = self.model.loaded()?;
        let shown = self.model.shown()?;
        let view = &self.model.view;
        let start =
            |command: &str| CommandLine::new(["atlas", command]).file(&loaded.key.source).settings(&loaded.key.read);
        let (report, picture) = match self.model.fix.command_line(start).filter(|_| shown.key.source.is_some()) {
            Some(making) => {
                let page = Path::new(&folder).join(&shown.value.sheet.pages[0].colour().file);
                (making.option("output", Some(&folder)), CommandLine::new(["atlas", "render"]).file(&page.into()))
            }
            None => (start("check").settings(&shown.key.check), start("render")),
        };
        let picture = picture.settings(&shown.key.check).settings(view).option("output", Some("atlas_view.png"));
        Some(CommandLines { report, picture })
    }

    fn panel_to_reveal(&mut self) -> Option<Panel> {
        let is_fixing = self.model.fix.way.is_some();
        (!std::mem::replace(&mut self.was_fixing, is_fixing) && is_fixing).then_some(Panel::Pack)
    }

    fn update(&mut self, services: &mut Services) {
        self.model.update(services);
        self.strip.update(services, &self.model);
    }

    fn reload(&mut self) {
        self.model.reload();
    }

    fn run(&mut self, command: Command) {
        let Command::Atlas(action) = command else { return };
        let last_lod = self.model.last_lod();
        let model = &mut self.model;
        match action {
            Action::NextView => model.view.view = widgets::next_of(&panels::page::MAIN_VIEWS, model.view.view),
            Action::FinerMip => model.step_to((model.view.lod.ceil() - 1.0).max(0.0)),
            Action::CoarserMip => model.step_to((model.view.lod.floor() + 1.0).min(last_lod)),
            Action::PlayLods => model.set_playing(!model.is_playing()),
            Action::Repair | Action::Repack => {
                let way = Some(if action == Action::Repair { Way::Repair } else { Way::Repack });
                model.fix.way = way.filter(|_| model.fix.way != way);
                model.shows_fixed = true;
            }
            Action::BeforeOrAfter => model.shows_fixed ^= true,
            Action::Fit => {
                model.pane.fit();
                self.scene.orbit = crate::render::atlas::scene::first_orbit();
            }
            Action::ActualSize => model.pane.show_actual_size(),
        }
    }

    fn has_content(&self, panel: Panel) -> bool {
        match panel {
            Panel::Settings | Panel::Pack => self.model.loaded().is_some(),
            _ => self.model.shown().is_some(),
        }
    }

    fn shows(panel: Panel) -> Shows {
        match panel {
            Panel::Settings => Shows::Controls,
            Panel::Atlas | Panel::Frames | Panel::Inspector | Panel::LodStrip | Panel::Scene | Panel::Pack => {
                Shows::Figures
            }
            Panel::Findings => Shows::Verdict,
        }
    }

    fn stale_files(&self) -> Option<Stale> {
        self.model.stale_files()
    }

    fn stale_check(&self) -> Option<Stale> {
        self.model.stale_check()
    }

    fn panel_ui(&mut self, panel: Panel, ui: &mut Ui, services: &mut Services) {
        let is_busy = self.is_busy();
        let model = &mut self.model;
        match (panel, model.loaded(), model.shown()) {
            (Panel::Settings, Some(loaded), _) => {
                widgets::scrolling(ui, |ui| panels::settings::show(ui, model, &loaded.value))
            }
            (Panel::Pack, Some(loaded), _) => {
                widgets::scrolling(ui, |ui| self.pack.show(ui, model, &loaded.value, services))
            }
            (Panel::Atlas, _, Some(shown)) => self.atlas.show(ui, model, &shown, &self.renderer, services),
            (Panel::Scene, _, Some(shown)) => self.scene.show(ui, model, &shown, services),
            (Panel::Frames, _, Some(shown)) => self.frames.show(ui, model, &shown),
            (Panel::LodStrip, _, Some(shown)) => self.strip.show(ui, model, &shown),
            (Panel::Findings, _, Some(shown)) => widgets::scrolling(ui, |ui| panels::findings::show(ui, model, &shown)),
            (Panel::Inspector, _, Some(shown)) => {
                widgets::scrolling(ui, |ui| panels::inspector::show(ui, model, &shown))
            }
            (_, Some(_), None) if !is_busy => widgets::placeholder(ui, "There is no check to show."),
            _ => widgets::nothing_open(ui, is_busy),
        }
    }

    fn is_busy(&self) -> bool {
        self.model.is_busy() || self.strip.is_busy()
    }
}
