//! Opening paths, as assets with their project's settings or as whole projects.

use std::path::{Path, PathBuf};

use egui::{Frame, Panel, Ui};

use super::App;
use super::commands::Dialog;
use super::configuration::Configuration;
use super::leaving::Leaving;
use crate::app::command::Command;
use crate::app::shell::help::lessons::{Guide, Lesson};
use crate::app::shell::project::{ProjectPanel, Request};
use crate::app::theme;
use crate::project::config::{self, Flags};
use crate::project::samples::Sample;
use crate::project::{self, Asset, Subject};
use crate::support::error::invalid;
use crate::support::{Result, Source};

/// An asset that is about to be opened.
pub(super) struct Opening {
    pub asset: Asset,
    pub hint: &'static str,
    pub configuration: Configuration,
    pub lesson: Option<&'static Lesson>,
}

impl Opening {
    fn new(asset: Asset) -> Self {
        Self { asset, hint: "", configuration: Configuration::default(), lesson: None }
    }

    pub(super) fn sample(sample: &Sample) -> Self {
        Self { hint: sample.hint, ..Self::new((sample.asset)()) }
    }
}

impl App {
    pub(super) fn open_paths(&mut self, paths: &[PathBuf]) {
        match project::bricks_at(paths) {
            Some(bricks) => self.open(Opening::new(bricks)),
            None => paths.iter().for_each(|path| self.open_path(path)),
        }
    }

    pub(super) fn open_path(&mut self, path: &Path) {
        if project::is_project(path) {
            self.opener.accept(path);
            self.project = Some(ProjectPanel::open(path.to_owned(), &mut self.services));
            return;
        }
        let opened = self.open_asset_at(path);
        self.services.messages.report(opened);
    }

    fn open_asset_at(&mut self, path: &Path) -> Result<()> {
        let asset = project::asset_at(path)?;
        let configuration = Configuration::read(configured_file(&asset, path))?;
        self.opener.accept(path);
        let is_on_a_world = self.active == Subject::World && self.desk().workspace.is_started();
        let prefers_world = is_on_a_world && self.project.is_none();
        let asset = if prefers_world { asset.preferring_world() } else { asset };
        self.open(Opening { configuration, ..Opening::new(asset) });
        Ok(())
    }

    pub(super) fn save_settings(&mut self) -> Result<()> {
        let workspace = &self.desk().workspace;
        let (asset, lines) = workspace
            .source()
            .zip(workspace.command_lines())
            .ok_or_else(|| invalid!("Only an open atlas, model or volume has settings to save."))?;
        // Only for its error, which names a setting that no flag gives.
        lines.report.text()?;
        let file = config::save(&asset, &Flags::from_words(lines.report.words()))?;
        self.desks[self.active as usize].configuration = Configuration::read(asset)?;
        self.services.notice(format!("Saved its settings in {}.", file.display()));
        Ok(())
    }

    pub(super) fn show_project(&mut self, ui: &mut Ui) {
        let Some(project) = &mut self.project else { return };
        let frame = Frame::new().fill(theme::palette(ui).panel).inner_margin(theme::PANEL_MARGIN);
        let panel = Panel::left("project")
            .frame(frame)
            .default_size(270.0)
            .min_size(200.0)
            .max_size(ui.available_width() / 2.0);
        match panel.show(ui, |ui| project.show(ui, &mut self.services)).inner {
            Some(Request::Open(path)) => {
                self.forget_messages();
                self.open_path(&path);
                self.desks[self.active as usize].when_checked = Some(Command::GoToWorst);
            }
            Some(Request::Close) => self.project = None,
            None => {}
        }
    }

    /// They are of the asset that is being left. So is the Start card, since the user has found something to open.
    pub(super) fn forget_messages(&mut self) {
        self.services.messages.clear();
        self.services.last_notice = None;
        self.services.openings += 1;
        self.dialog.take_if(|dialog| matches!(dialog, Dialog::Start));
    }

    /// It asks first, if that would lose work.
    pub(super) fn open(&mut self, opening: Opening) {
        match self.desks[opening.asset.subject() as usize].workspace.unsaved() {
            Some(loss) => self.dialog = Some(Dialog::Unsaved(Box::new(Leaving { loss, opening: Some(opening) }))),
            None => self.open_now(opening),
        }
    }

    pub(super) fn open_now(&mut self, opening: Opening) {
        if let Some(project) = &mut self.project {
            project.leave_the_view();
        }
        self.put_on_desk(opening);
    }

    /// By itself, this is for an asset that the user didn't choose, and that a project's worst may replace.
    pub(super) fn put_on_desk(&mut self, Opening { asset, hint, configuration, lesson }: Opening) {
        self.active = asset.subject();
        let desk = &mut self.desks[self.active as usize];
        desk.hint = hint;
        desk.guide = lesson.map(Guide::new);
        desk.when_checked = lesson.map(|lesson| lesson.reveal);
        desk.workspace.open(asset, &self.services);
        if configuration.sets_anything() {
            self.services.messages.report(desk.workspace.configure(&configuration.flags));
        }
        desk.configuration = configuration;
    }
}

/// The file that a project's rules are matched against. For a sequence that is its first frame, as in an audit.
fn configured_file(asset: &Asset, path: &Path) -> Source {
    let frames = match asset {
        Asset::Volume(source, _) => crate::volume::find_files(source).unwrap_or_default(),
        _ => Vec::new(),
    };
    frames.into_iter().next().unwrap_or_else(|| project::source_at(path))
}
