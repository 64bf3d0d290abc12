//! Opening paths, as assets with their project's settings or as whole projects.

use std::path::{Path, PathBuf};

use egui::{Frame, Panel, Ui};

use super::App;
use crate::app::shell::project::{ProjectPanel, Request};
use crate::app::theme;
use crate::project::config::{self, Flags};
use crate::project::{self, Asset, Subject};
use crate::support::error::invalid;
use crate::support::{Result, Source};

impl App {
    pub(super) fn open_paths(&mut self, paths: &[PathBuf]) {
        match project::bricks_at(paths) {
            Some(bricks) => self.open(bricks, ""),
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
        let flags = config::flags_for(&configured_file(&asset, path))?;
        self.opener.accept(path);
        let is_on_a_world = self.active == Subject::World && self.desk().workspace.is_started();
        let prefers_world = is_on_a_world && self.project.is_none();
        self.open(if prefers_world { asset.preferring_world() } else { asset }, "");
        if flags.0.is_empty() { Ok(()) } else { self.desks[self.active as usize].workspace.configure(&flags) }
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
                self.services.messages.clear();
                self.open_path(&path);
                self.seeks_worst = true;
            }
            Some(Request::Close) => self.project = None,
            None => {}
        }
    }

    pub(super) fn open(&mut self, asset: Asset, hint: &'static str) {
        if let Some(project) = &mut self.project {
            project.leave_the_view();
        }
        self.active = asset.subject();
        let desk = &mut self.desks[self.active as usize];
        desk.hint = hint;
        desk.workspace.open(asset, &self.services);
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
