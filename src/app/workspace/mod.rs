//! What the shell asks of a workspace.

mod behaviour;
pub(crate) mod dock;
pub(crate) mod docked;
mod first_draws;
mod tab_sight;

use std::sync::Arc;

use egui::Ui;
use glam::UVec2;
use image::RgbaImage;

use self::dock::{Arrangement, Panel};
use super::command::Command;
use super::services::Services;
use super::tasks::stale::Stale;
use crate::project::Asset;
use crate::project::config::Flags;
use crate::support::settings::flags::CommandLine;
use crate::support::{Progress, Result, Source};

/// Draws a view again, at a size.
pub(crate) type PictureMaker = Arc<dyn Fn(UVec2, &Progress) -> Result<RgbaImage> + Send + Sync>;

/// The commands that give a workspace's report and its main view.
pub(crate) struct CommandLines {
    pub report: CommandLine,
    pub picture: CommandLine,
}

/// What a panel shows, which decides when it is out of date.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shows {
    Controls,
    /// What the files hold, without a verdict.
    Files,
    /// Figures of the check.
    Figures,
    /// The check's verdict. This panel also says why that is stale.
    Verdict,
}

pub(crate) trait Workspace {
    type Panel: Panel;
    /// What the user has opened and set, with nothing of the GPU in it.
    type Setup: 'static;
    /// Where the preferences hold what it keeps from one run to the next, if it keeps anything.
    const KEPT_KEY: Option<&'static str> = None;

    /// The commands that only this workspace runs, in the order of the View menu.
    fn commands() -> Vec<Command>;

    fn new(services: &Services) -> Self;

    fn arrangement() -> Arrangement<Self::Panel>;

    /// Starts to load an asset of its own subject. If that fails, the one before stays.
    fn open(&mut self, asset: Asset);

    /// Gives the asset that is being opened the settings that its project has for it.
    fn configure(&mut self, _flags: &Flags) -> Result<()> {
        Ok(())
    }

    /// Shows the worst place of the first finding, if there is one.
    fn go_to_worst(&mut self) {}

    /// Tries the remedy of the first finding that has one.
    fn try_remedy(&mut self) {}

    /// The file that the user opened.
    fn source(&self) -> Option<Source> {
        None
    }

    fn setup(&self) -> Option<Self::Setup>;

    /// Goes on, in a new window, from where another stopped.
    fn resume(&mut self, setup: Self::Setup);

    /// The name of what is shown.
    fn title(&self) -> Option<String>;

    /// What would be lost if the asset were closed, as a sentence.
    fn unsaved(&self) -> Option<String> {
        None
    }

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

    /// Panels to show side by side in place of the layout, each with its share of the width.
    fn stage(&self) -> Option<Vec<(f32, Self::Panel)>> {
        None
    }

    /// For the canvas of this name, if that can be drawn at any size.
    fn picture_maker(&self, _canvas: &str, _services: &Services) -> Option<PictureMaker> {
        None
    }

    /// What to store under [`Self::KEPT_KEY`].
    fn kept(&self) -> Option<String> {
        None
    }

    /// Takes up what an earlier run kept.
    fn take_up(&mut self, _kept: &str) {}

    /// Whether any result is still to come.
    fn is_busy(&self) -> bool;
}
