//! The Atlas workspace.

mod companion;
mod copied_commands;
mod document;
mod editor;
mod focus;
mod inspected;
mod model;
pub(crate) mod panels;
mod playback;
mod trial;

use egui::Ui;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use self::document::AtlasDocument;
use self::editor::FrameEditor;
use self::model::ModelPanel;
use self::model::pairing::PairingControls;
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
use crate::atlas::{FixKind, Format};
use crate::project::Asset;
use crate::project::config::Flags;
use crate::render::atlas::AtlasRenderer;
use crate::support::{Result, Source};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, strum::Display, VariantArray)]
pub(crate) enum Panel {
    Settings,
    Atlas,
    Frames,
    Findings,
    Inspector,
    #[strum(to_string = "LOD strip")]
    LodStrip,
    Scene,
    Pack,
    Model,
}

pub(crate) struct AtlasWorkspace {
    document: AtlasDocument,
    renderer: AtlasRenderer,
    atlas: AtlasPanel,
    frames: FramesPanel,
    strip: StripPanel,
    scene: ScenePanel,
    pack: PackPanel,
    model: ModelPanel,
    pairing: PairingControls,
    was_fixing: bool,
    had_model: bool,
}

impl Workspace for AtlasWorkspace {
    type Panel = Panel;
    type Setup = document::AtlasSetup;

    fn commands() -> Vec<Command> {
        Action::VARIANTS.iter().copied().filter(|action| !action.is_only_offered()).map(Command::Atlas).collect()
    }

    fn new(services: &Services) -> Self {
        Self {
            document: AtlasDocument::default(),
            renderer: AtlasRenderer::new(&services.gpu),
            atlas: AtlasPanel::default(),
            frames: FramesPanel::default(),
            strip: StripPanel::default(),
            scene: ScenePanel::default(),
            pack: PackPanel::default(),
            model: ModelPanel::default(),
            pairing: PairingControls::default(),
            was_fixing: false,
            had_model: false,
        }
    }

    fn arrangement() -> Arrangement<Panel> {
        use Arrangement::{Column, Row, Tabs};
        let below = Row(vec![(0.52, Tabs(vec![Panel::Frames])), (0.48, Tabs(vec![Panel::LodStrip]))]);
        Row(vec![
            (0.19, Column(vec![(0.53, Tabs(vec![Panel::Settings])), (0.47, Tabs(vec![Panel::Pack]))])),
            (0.59, Column(vec![(0.7, Tabs(vec![Panel::Atlas, Panel::Scene, Panel::Model])), (0.3, below)])),
            (0.22, Column(vec![(0.54, Tabs(vec![Panel::Findings])), (0.46, Tabs(vec![Panel::Inspector]))])),
        ])
    }

    fn open(&mut self, asset: Asset) {
        if let Asset::Atlas(source) = asset {
            self.document.open(source);
        }
    }

    fn configure(&mut self, flags: &Flags) -> Result<()> {
        self.document.configure(flags.parse()?, flags.parse()?);
        Ok(())
    }

    fn go_to_worst(&mut self) {
        panels::findings::go_to_first(&mut self.document);
    }

    fn try_remedy(&mut self) {
        panels::findings::try_first(&mut self.document);
    }

    fn source(&self) -> Option<Source> {
        Some(Source::clone(&self.document.opened()?.key.source))
    }

    fn setup(&self) -> Option<Self::Setup> {
        self.document.setup()
    }

    fn resume(&mut self, setup: Self::Setup) {
        self.document.resume(setup);
    }

    fn title(&self) -> Option<String> {
        let unsaved = if self.document.editor.drawn.is_some() { " (frames not saved)" } else { "" };
        Some(self.document.opened()?.key.source.file_name() + unsaved)
    }

    fn unsaved(&self) -> Option<String> {
        self.document.editor.drawn.as_ref()?;
        Some(format!("The frames of {} were edited, and aren't saved.", self.source()?.file_name()))
    }

    fn inputs(&self) -> Vec<Source> {
        // With the folder that was opened, so that an image added to it is noticed.
        let Some(opened) = self.document.opened() else { return Vec::new() };
        let folder = (opened.value.format == Format::Loose).then(|| &*opened.key.source);
        opened.value.inputs.iter().chain(folder).cloned().collect()
    }

    fn command_lines(&self) -> Option<CommandLines> {
        copied_commands::giving(&self.document)
    }

    fn panel_to_reveal(&mut self) -> Option<Panel> {
        let has_model = self.document.opened().is_some_and(|opened| opened.value.model.is_some());
        if std::mem::replace(&mut self.had_model, has_model) != has_model {
            return Some(if has_model { Panel::Model } else { Panel::Atlas });
        }
        let is_fixing = self.document.settings.fix.is_some();
        let has_started = is_fixing && !self.was_fixing;
        self.was_fixing = is_fixing;
        has_started.then_some(Panel::Pack)
    }

    fn update(&mut self, services: &mut Services) {
        self.document.update(services);
        self.model.update(services, &mut self.document);
        self.strip.update(services, &self.document);
    }

    fn reload(&mut self) {
        self.document.reload();
    }

    fn run(&mut self, command: Command) {
        let Command::Atlas(action) = command else { return };
        let last_lod = self.document.last_lod();
        let document = &mut self.document;
        match action {
            Action::NextView => document.view.view = widgets::next_of(&panels::page::MAIN_VIEWS, document.view.view),
            Action::FinerMip => document.step_to((document.view.lod.ceil() - 1.0).max(0.0)),
            Action::CoarserMip => document.step_to((document.view.lod.floor() + 1.0).min(last_lod)),
            Action::PlayLods => document.set_playing(!document.is_playing()),
            Action::Repair => document.toggle_fix(FixKind::Repair),
            Action::Repack => document.toggle_fix(FixKind::Repack),
            Action::BeforeOrAfter => document.shows_fixed = !document.shows_fixed,
            Action::Fit => {
                document.pane.fit();
                document.model_view.distance = None;
                document.model_view.target = None;
                self.scene.orbit = crate::render::atlas::scene::first_orbit();
            }
            Action::EditFrames => document.toggle_editor(),
            Action::MergeFrames => document.edit_frames(FrameEditor::merge),
            Action::DeleteFrames => document.edit_frames(FrameEditor::delete),
            Action::Undo => document.editor.undo(),
            Action::Redo => document.editor.redo(),
            Action::SaveFrames => document.is_saving_frames = true,
            Action::OpenSwapped | Action::OpenWithoutMaps => document.open_as_offered(),
            Action::ActualSize => document.pane.show_actual_size(),
        }
    }

    fn has_content(&self, panel: Panel) -> bool {
        match panel {
            Panel::Settings | Panel::Pack => self.document.opened().is_some(),
            _ => self.document.shown().is_some(),
        }
    }

    fn shows(panel: Panel) -> Shows {
        match panel {
            Panel::Settings => Shows::Controls,
            Panel::Atlas
            | Panel::Frames
            | Panel::Inspector
            | Panel::LodStrip
            | Panel::Scene
            | Panel::Model
            | Panel::Pack => Shows::Figures,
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
        match (panel, document.opened(), document.shown()) {
            (Panel::Settings, Some(opened), _) => widgets::scrolling(ui, |ui| {
                self.pairing.show(ui, &mut document.settings.read.model, &opened.value, services);
                panels::settings::show(ui, document, &opened.value);
            }),
            (Panel::Pack, Some(opened), _) => {
                widgets::scrolling(ui, |ui| self.pack.show(ui, document, &opened.value, services))
            }
            (Panel::Atlas, _, Some(shown)) => self.atlas.show(ui, document, &shown, &self.renderer, services),
            (Panel::Model, _, Some(shown)) => self.model.show(ui, document, &shown, services),
            (Panel::Scene, _, Some(shown)) if shown.value.sheet.model.is_some() => {
                widgets::placeholder(ui, "The scene is for sprites and decal sheets. This is drawn in the Model panel.")
            }
            (Panel::Scene, _, Some(shown)) => self.scene.show(ui, document, &shown, services),
            (Panel::Frames, _, Some(shown)) => self.frames.show(ui, document, &shown),
            (Panel::LodStrip, _, Some(shown)) => self.strip.show(ui, document, &shown),
            (Panel::Findings, _, Some(shown)) => {
                widgets::scrolling(ui, |ui| panels::findings::show(ui, document, &shown))
            }
            (Panel::Inspector, _, Some(shown)) => {
                widgets::scrolling(ui, |ui| panels::inspector::show(ui, document, &shown))
            }
            (_, Some(_), None) if !is_busy => widgets::placeholder(ui, "There is no check to show."),
            _ => widgets::nothing_open(ui, is_busy),
        }
    }

    fn is_busy(&self) -> bool {
        self.document.is_busy() || self.strip.is_busy() || self.model.is_busy()
    }
}
