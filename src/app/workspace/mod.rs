//! What the shell asks of a workspace.

pub mod dock;
pub mod first_draws;

use std::any::Any;

use egui::{Frame, Margin, Ui};

use self::dock::{Arrangement, Dock, Panel};
use self::first_draws::FirstDraws;
use super::command::Command;
use super::services::Services;
use super::tasks::stale::Stale;
use super::{theme, widgets};
use crate::project::Asset;
use crate::support::Source;
use crate::support::settings::flags::CommandLine;

pub struct CommandLines {
    pub report: CommandLine,
    pub picture: CommandLine,
}

/// What a panel shows, which decides when it is out of date.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shows {
    Controls,
    /// What the files hold, without a verdict.
    Files,
    /// Figures of the check.
    Figures,
    /// The check's verdict. This panel also says why that is stale.
    Verdict,
}

pub trait Workspace {
    type Panel: Panel;
    /// What the user has opened and set, with nothing of the GPU in it.
    type Setup: 'static;

    /// The commands that only this workspace runs, in the order of the View menu.
    fn commands() -> Vec<Command>;

    fn new(services: &Services) -> Self;

    fn arrangement() -> Arrangement<Self::Panel>;

    /// Starts to load an asset of its own subject. If that fails, the one before stays.
    fn open(&mut self, asset: Asset);

    fn setup(&self) -> Option<Self::Setup>;

    /// Goes on, in a new window, from where another stopped.
    fn resume(&mut self, setup: Self::Setup);

    /// The name of what is shown.
    fn title(&self) -> Option<String>;

    /// The files that what is shown was read from. It is reloaded when one changes.
    fn inputs(&self) -> Vec<Source>;

    /// The commands that give what is shown.
    fn command_lines(&self) -> Option<CommandLines>;

    /// Takes finished work and starts what is due. Runs each frame before the panels.
    fn update(&mut self, services: &mut Services);

    /// Reads the files again, keeping the view, the selection and the settings.
    fn reload(&mut self);

    /// One of [`Self::commands`].
    fn run(&mut self, command: Command);

    /// Whether a panel has more to draw than a placeholder.
    fn has_content(&self, panel: Self::Panel) -> bool;

    fn shows(panel: Self::Panel) -> Shows;

    /// Why what is shown may not be what the files hold now.
    fn stale_files(&self) -> Option<Stale>;

    /// Why the check that is shown isn't that of the settings that are.
    fn stale_check(&self) -> Option<Stale>;

    fn panel_ui(&mut self, panel: Self::Panel, ui: &mut Ui, services: &mut Services);

    /// A panel to bring to the front of its tabs, since it now has something to say.
    fn panel_to_reveal(&mut self) -> Option<Self::Panel> {
        None
    }

    /// Whether any result is still to come.
    fn is_busy(&self) -> bool;
}

/// A workspace in its dock. It starts when it is first shown, so that the others cost nothing.
pub struct Docked<W: Workspace> {
    workspace: Option<W>,
    dock: Dock<W::Panel>,
    first_draws: FirstDraws<W::Panel>,
}

/// A [`Workspace::Setup`] without its type.
pub type AnySetup = Box<dyn Any>;

/// [`Docked`] without its types, so that the shell can hold all three alike.
pub trait AnyWorkspace {
    fn commands(&self) -> Vec<Command>;
    fn is_started(&self) -> bool;
    fn open(&mut self, asset: Asset, services: &Services);
    fn setup(&self) -> Option<AnySetup>;
    fn resume(&mut self, setup: AnySetup, services: &Services);
    fn title(&self) -> Option<String>;
    fn inputs(&self) -> Vec<Source>;
    fn command_lines(&self) -> Option<CommandLines>;
    fn run(&mut self, command: Command);
    /// `on_disk` is what the watcher has seen. Returns why the verdict is stale, if it is.
    fn ui(&mut self, ui: &mut Ui, on_disk: Option<Stale>, services: &mut Services) -> Option<Stale>;
    fn panel_menu(&mut self, ui: &mut Ui);
    fn save(&self, storage: &mut dyn eframe::Storage);
    fn is_busy(&self) -> bool;
}

impl<W: Workspace> Docked<W> {
    pub fn restored(storage_key: &'static str, storage: Option<&dyn eframe::Storage>) -> Self {
        Self {
            workspace: None,
            first_draws: FirstDraws::new(),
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
        self.workspace.get_or_insert_with(|| W::new(services)).open(asset);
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

    fn inputs(&self) -> Vec<Source> {
        self.workspace.as_ref().map(W::inputs).unwrap_or_default()
    }

    fn command_lines(&self) -> Option<CommandLines> {
        self.workspace.as_ref()?.command_lines()
    }

    fn run(&mut self, command: Command) {
        match (command, &mut self.workspace) {
            (Command::ResetLayout, _) => self.dock.reset(),
            (Command::Reload, Some(workspace)) => workspace.reload(),
            (_, Some(workspace)) => workspace.run(command),
            (_, None) => {}
        }
    }

    fn ui(&mut self, ui: &mut Ui, on_disk: Option<Stale>, services: &mut Services) -> Option<Stale> {
        let workspace = self.workspace.as_mut()?;
        workspace.update(services);
        workspace.panel_to_reveal().into_iter().for_each(|panel| self.dock.reveal(panel));
        let stale_files = on_disk.or_else(|| workspace.stale_files());
        let stale_check = stale_files.clone().or_else(|| workspace.stale_check());
        self.first_draws.begin_frame();
        self.dock.ui(ui, &mut |panel, ui| {
            let has_content = workspace.has_content(panel);
            if has_content && !self.first_draws.admits(panel) {
                widgets::nothing_open(ui, true);
                return ui.ctx().request_repaint();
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
            widgets::stale::panel(ui, stale.filter(|_| has_content), |ui| workspace.panel_ui(panel, ui, services));
        });
        stale_check
    }

    fn panel_menu(&mut self, ui: &mut Ui) {
        self.dock.menu(ui);
    }

    fn save(&self, storage: &mut dyn eframe::Storage) {
        self.dock.save(storage);
    }

    fn is_busy(&self) -> bool {
        self.first_draws.has_waiting() || self.workspace.as_ref().is_some_and(W::is_busy)
    }
}
