//! The one list of commands behind menus, shortcuts and buttons.

pub(crate) mod atlas;
mod info;
pub(crate) mod volume;
pub(crate) mod world;

use egui::{Key, KeyboardShortcut, Modifiers};
use strum::VariantArray;

use self::info::CommandInfo;
use crate::project::Subject;
use crate::project::samples::Sample;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Command {
    OpenFile,
    OpenFolder,
    TypePath,
    Reload,
    SavePicture,
    CopyPicture,
    CopyReportLine,
    CopyPictureLine,
    SaveSettings,
    GoToWorst,
    TryRemedy,
    Quit,
    Palette,
    Shortcuts,
    Start,
    Manual,
    About,
    /// One of the Start card's, by its place there.
    Lesson(usize),
    OpenSample(&'static Sample),
    Show(Subject),
    FullScreen,
    Maximise,
    ResetLayout,
    ToggleTheme,
    Volume(volume::Action),
    Atlas(atlas::Action),
    World(world::Action),
}

impl Command {
    pub(crate) const OPEN_MENU: &[Self] =
        &[Self::OpenFile, Self::OpenFolder, Self::TypePath, Self::Reload, Self::SaveSettings];
    pub(crate) const SHARE_MENU: &[Self] =
        &[Self::SavePicture, Self::CopyPicture, Self::CopyReportLine, Self::CopyPictureLine];
    pub(crate) const HELP_MENU: &[Self] = &[Self::Start, Self::Manual, Self::Palette, Self::Shortcuts, Self::About];
    pub(crate) const WINDOW_MENU: &[Self] =
        &[Self::GoToWorst, Self::TryRemedy, Self::FullScreen, Self::Maximise, Self::ResetLayout, Self::ToggleTheme];

    /// Those that work in every workspace.
    pub(crate) fn in_every_workspace() -> impl Iterator<Item = Self> {
        let subjects = || Subject::VARIANTS.iter().copied();
        let samples = subjects().flat_map(Sample::for_subject).map(Self::OpenSample);
        let menus = [Self::OPEN_MENU, Self::SHARE_MENU, Self::WINDOW_MENU, Self::HELP_MENU, &[Self::Quit]].concat();
        subjects().map(Self::Show).chain(menus).chain(samples)
    }

    pub(crate) fn description(self) -> CommandInfo {
        let with_ctrl = |name, help, key| CommandInfo::new(name, help).keys(Modifiers::COMMAND, key);
        match self {
            Self::OpenFile => with_ctrl("Open file…", "Open a volume, an atlas or a world in its workspace.", Key::O),
            Self::OpenFolder => {
                CommandInfo::new("Open folder…", "Open a game project, loose sprites, a sequence or a Minecraft save.")
                    .keys(Modifiers::COMMAND | Modifiers::SHIFT, Key::O)
            }
            Self::TypePath => {
                with_ctrl("Type a path", "Go to the path field, which works where there is no file dialog.", Key::L)
            }
            Self::Reload => with_ctrl("Reload", "Read the file again, keeping the view and the settings.", Key::R),
            Self::SavePicture => {
                with_ctrl("Save picture…", "Save the view that the pointer was last over as a PNG.", Key::S)
            }
            Self::CopyPicture => with_ctrl("Copy picture", "Copy the view that the pointer was last over.", Key::I),
            Self::CopyReportLine => CommandInfo::new(
                "Copy report as command",
                "Copy the command line that gives this report, for a script.",
            ),
            Self::CopyPictureLine => {
                CommandInfo::new("Copy picture as command", "Copy the command line that draws the main view.")
            }
            Self::SaveSettings => CommandInfo::new(
                "Save settings to the project",
                "Write this asset's settings into seamscope.toml, for every later check of it.",
            ),
            Self::GoToWorst => {
                CommandInfo::new("Go to the worst fault", "Show the place where the first finding is worst.")
            }
            Self::TryRemedy => {
                CommandInfo::new("Try the first remedy", "Try the remedy of the first finding that has one.")
            }
            Self::Start => CommandInfo::new("Start here", "Say what Seamscope is for, and offer three things to try."),
            Self::Lesson(_) => CommandInfo::new("Try it", "Open a sample at its fault, and then fix it."),
            Self::Manual => CommandInfo::new("Manual", "Read the manual in your browser.").key(Key::F1),
            Self::About => CommandInfo::new("About Seamscope", "Show the version, the GPU and the licence."),
            Self::Palette => with_ctrl("Command palette", "Find any command or sample by its name.", Key::K),
            Self::Shortcuts => {
                CommandInfo::new("Shortcuts", "List the keys, and what the pointer does.").key(Key::Questionmark)
            }
            Self::Quit => with_ctrl("Quit", "Close Seamscope.", Key::Q),
            Self::OpenSample(sample) => CommandInfo::new(sample.name, sample.hint),
            Self::Show(Subject::Volume) => with_ctrl("Volume", "Sparse volume textures and their seams.", Key::Num1),
            Self::Show(Subject::Atlas) => with_ctrl("Atlas", "Texture atlases and their mip bleeding.", Key::Num2),
            Self::Show(Subject::World) => with_ctrl("World", "Block worlds and their occlusion culling.", Key::Num3),
            Self::FullScreen => {
                CommandInfo::new("Full screen", "Fill the screen, or go back to a window.").key(Key::F11)
            }
            Self::Maximise => with_ctrl(
                "Maximise panel",
                "Give the window to the panel that the pointer was last over, or take it back.",
                Key::M,
            ),
            Self::ResetLayout => {
                CommandInfo::new("Reset layout", "Put this workspace's panels back where they started.")
            }
            Self::ToggleTheme => CommandInfo::new("Switch theme", "Switch between dark and light."),
            Self::Volume(action) => action.description(),
            Self::Atlas(action) => action.description(),
            Self::World(action) => action.description(),
        }
    }

    /// Its name where no menu says what kind of command it is.
    pub(crate) fn title(self) -> String {
        let kind = match self {
            Self::OpenSample(_) => "Sample: ",
            Self::Show(_) => "Go to ",
            _ => "",
        };
        format!("{kind}{}", self.description().name)
    }

    /// Its shortcut as this system spells it, or nothing.
    pub(crate) fn keys(self, ctx: &egui::Context) -> String {
        let Some(shortcut) = self.shortcut() else { return String::new() };
        // A lone dot is too small to read.
        let is_legible = ![Key::Comma, Key::Period].contains(&shortcut.logical_key);
        if shortcut.modifiers.is_none() && is_legible {
            shortcut.logical_key.symbol_or_name().to_owned()
        } else {
            ctx.format_shortcut(&shortcut)
        }
    }

    pub(crate) fn shortcut(self) -> Option<KeyboardShortcut> {
        self.description().shortcut
    }

    pub(crate) fn tooltip(self, ctx: &egui::Context) -> String {
        let help = self.description().help;
        if self.shortcut().is_some() { format!("{help} ({})", self.keys(ctx)) } else { help.to_owned() }
    }
}
