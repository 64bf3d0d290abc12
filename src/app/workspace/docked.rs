//! A workspace with its dock, in the one form that the shell holds all three in.

use std::any::Any;

use egui::{Frame, Margin, Ui};

use super::dock::Dock;
use super::first_draws::FirstDraws;
use super::{CommandLines, PictureMaker, Shows, Workspace};
use crate::app::command::Command;
use crate::app::services::Services;
use crate::app::tasks::stale::Stale;
use crate::app::{theme, widgets};
use crate::project::Asset;
use crate::project::config::Flags;
use crate::support::{Result, Source};

/// A workspace in its dock. It starts when it is first shown, so that the others cost nothing.
pub(crate) struct Docked<W: Workspace> {
    workspace: Option<W>,
    dock: Dock<W::Panel>,
    first_draws: FirstDraws<W::Panel>,
    /// What an earlier run kept for the workspace.
    kept: Option<String>,
}

/// A [`Workspace::Setup`] without its type.
pub(crate) type AnySetup = Box<dyn Any>;

/// [`Docked`] without its types, so that the shell can hold all three alike.
pub(crate) trait AnyWorkspace {
    fn commands(&self) -> Vec<Command>;
    fn is_started(&self) -> bool;
    fn open(&mut self, asset: Asset, services: &Services);
    fn configure(&mut self, flags: &Flags) -> Result<()>;
    fn source(&self) -> Option<Source>;
    fn setup(&self) -> Option<AnySetup>;
    fn resume(&mut self, setup: AnySetup, services: &Services);
    fn title(&self) -> Option<String>;
    fn unsaved(&self) -> Option<String>;
    fn inputs(&self) -> Vec<Source>;
    fn command_lines(&self) -> Option<CommandLines>;
    fn picture_maker(&self, canvas: &str, services: &Services) -> Option<PictureMaker>;
    fn run(&mut self, command: Command);
    /// `on_disk` is what the watcher has seen. Returns why the verdict is stale, if it is.
    fn ui(&mut self, ui: &mut Ui, on_disk: Option<Stale>, services: &mut Services) -> Option<Stale>;
    fn panel_menu(&mut self, ui: &mut Ui);
    fn save(&self, storage: &mut dyn eframe::Storage);
    fn is_busy(&self) -> bool;
}

impl<W: Workspace> Docked<W> {
    pub(crate) fn restored(storage_key: &'static str, storage: Option<&dyn eframe::Storage>) -> Self {
        Self {
            workspace: None,
            first_draws: FirstDraws::new(),
            kept: storage.zip(W::KEPT_KEY).and_then(|(storage, key)| storage.get_string(key)),
            dock: Dock::restored(storage_key, W::arrangement(), storage),
        }
    }
}

impl<W: Workspace> AnyWorkspace for Docked<W> {
    fn commands(&self) -> Vec<Command> {
        W::commands()
    }

    fn is_started(&self) -> bool {
        self.workspace.is_some()
    }

    fn open(&mut self, asset: Asset, services: &Services) {
        let start = || {
            let mut workspace = W::new(services);
            workspace.take_up(self.kept.as_deref().unwrap_or_default());
            workspace
        };
        self.workspace.get_or_insert_with(start).open(asset);
    }

    fn configure(&mut self, flags: &Flags) -> Result<()> {
        self.workspace.as_mut().map_or(Ok(()), |workspace| workspace.configure(flags))
    }

    fn source(&self) -> Option<Source> {
        self.workspace.as_ref()?.source()
    }

    fn setup(&self) -> Option<AnySetup> {
        Some(Box::new(self.workspace.as_ref()?.setup()?))
    }

    fn resume(&mut self, setup: AnySetup, services: &Services) {
        if let Ok(setup) = setup.downcast() {
            self.workspace.insert(W::new(services)).resume(*setup);
        }
    }

    fn title(&self) -> Option<String> {
        self.workspace.as_ref()?.title()
    }

    fn unsaved(&self) -> Option<String> {
        self.workspace.as_ref()?.unsaved()
    }

    fn inputs(&self) -> Vec<Source> {
        self.workspace.as_ref().map(W::inputs).unwrap_or_default()
    }

    fn command_lines(&self) -> Option<CommandLines> {
        self.workspace.as_ref()?.command_lines()
    }

    fn picture_maker(&self, canvas: &str, services: &Services) -> Option<PictureMaker> {
        self.workspace.as_ref()?.picture_maker(canvas, services)
    }

    fn run(&mut self, command: Command) {
        match (command, &mut self.workspace) {
            (Command::ResetLayout, _) => self.dock.reset(),
            (Command::Maximise, _) => self.dock.toggle_maximised(),
            (Command::Reload, Some(workspace)) => workspace.reload(),
            (Command::GoToWorst, Some(workspace)) => workspace.go_to_worst(),
            (Command::TryRemedy, Some(workspace)) => workspace.try_remedy(),
            (_, Some(workspace)) => workspace.run(command),
            (_, None) => {}
        }
    }

    fn ui(&mut self, ui: &mut Ui, on_disk: Option<Stale>, services: &mut Services) -> Option<Stale> {
        let workspace = self.workspace.as_mut()?;
        workspace.update(services);
        if let Some(panel) = workspace.panel_to_reveal() {
            self.dock.reveal(panel);
        }
        let stale_files = on_disk.or_else(|| workspace.stale_files());
        let stale_check = stale_files.clone().or_else(|| workspace.stale_check());
        self.first_draws.begin_frame();
        self.dock.ui(ui, workspace.stage(), &mut |panel, ui| {
            let has_content = workspace.has_content(panel);
            if has_content && !self.first_draws.admits(panel) {
                widgets::nothing_open(ui, true);
                ui.ctx().request_repaint();
                return;
            }
            let stale = match W::shows(panel) {
                Shows::Controls => None,
                Shows::Files => stale_files.as_ref(),
                Shows::Figures | Shows::Verdict => stale_check.as_ref(),
            };
            if W::shows(panel) == Shows::Verdict && stale.is_some_and(Stale::is_lasting) {
                let margin = Margin { bottom: 0, ..Margin::same(theme::PANEL_MARGIN) };
                Frame::new()
                    .inner_margin(margin)
                    .show(ui, |ui| widgets::stale::card(ui, stale, Command::Reload, services));
            }
            let badge = if has_content { stale } else { None };
            widgets::stale::panel(ui, badge, |ui| workspace.panel_ui(panel, ui, services));
        });
        stale_check
    }

    fn panel_menu(&mut self, ui: &mut Ui) {
        self.dock.menu(ui);
    }

    fn save(&self, storage: &mut dyn eframe::Storage) {
        self.dock.save(storage);
        let kept = self.workspace.as_ref().and_then(W::kept).or_else(|| self.kept.clone());
        if let Some((key, kept)) = W::KEPT_KEY.zip(kept) {
            storage.set_string(key, kept);
        }
    }

    fn is_busy(&self) -> bool {
        self.first_draws.has_waiting() || self.workspace.as_ref().is_some_and(W::is_busy)
    }
}
