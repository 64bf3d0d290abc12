//! Running the commands that belong to no one workspace, and their dialogs.

use egui::{Theme, ViewportCommand};

use super::App;
use super::leaving::Leaving;
use super::opening::Opening;
use crate::app::command::Command;
use crate::app::shell::capture::Purpose;
use crate::app::shell::command_palette::{CommandPalette, DialogState};
use crate::app::shell::help::lessons::LESSONS;
use crate::app::shell::help::{about, manual, shortcuts, start};
use crate::app::shell::opener::{Opener, PathKind};
use crate::app::workspace::CommandLines;
use crate::project::samples::Sample;
use crate::support::error::invalid;
use crate::support::settings::flags::CommandLine;

pub(super) enum Dialog {
    Palette(CommandPalette),
    Shortcuts,
    Start,
    About,
    Unsaved(Box<Leaving>),
}

impl App {
    pub(super) fn run(&mut self, command: Command, ctx: &egui::Context) {
        match command {
            Command::OpenFile => self.opener.show_dialog(PathKind::File, &mut self.services),
            Command::OpenFolder => self.opener.show_dialog(PathKind::Folder, &mut self.services),
            Command::TypePath => Opener::focus_field(ctx),
            Command::SavePicture => self.capture.ask(Purpose::Save),
            Command::CopyPicture => self.capture.ask(Purpose::Copy),
            Command::CopyReportLine => self.copy_command(|lines| lines.report),
            Command::CopyPictureLine => self.copy_command(|lines| lines.picture),
            Command::SaveSettings => {
                let saved = self.save_settings();
                self.services.messages.report(saved);
            }
            Command::Palette => self.dialog = Some(Dialog::Palette(CommandPalette::default())),
            Command::Shortcuts => self.dialog = Some(Dialog::Shortcuts),
            Command::Start => self.welcome(),
            Command::About => self.dialog = Some(Dialog::About),
            Command::Manual => {
                if let Some(path) = self.services.messages.report(manual::open()) {
                    self.services.notice(format!("Opened {} in your browser.", path.display()));
                }
            }
            Command::Quit => ctx.send_viewport_cmd(ViewportCommand::Close),
            Command::OpenSample(sample) => self.open_in_place_of_messages(Opening::sample(sample)),
            Command::Lesson(index) => {
                let lesson = &LESSONS[index];
                let opening = |sample: &Sample| Opening { hint: "", lesson: Some(lesson), ..Opening::sample(sample) };
                if let Some(opening) = lesson.sample().map(opening) {
                    self.open_in_place_of_messages(opening);
                }
            }
            Command::Show(subject) => self.active = subject,
            Command::ToggleTheme => ctx.set_theme(if ctx.theme() == Theme::Dark { Theme::Light } else { Theme::Dark }),
            Command::FullScreen => {
                let is_full = ctx.input(|input| input.viewport().fullscreen.unwrap_or(false));
                ctx.send_viewport_cmd(ViewportCommand::Fullscreen(!is_full));
            }
            Command::Reload
            | Command::ResetLayout
            | Command::Maximise
            | Command::GoToWorst
            | Command::TryRemedy
            | Command::Volume(_)
            | Command::Atlas(_)
            | Command::World(_) => self.desks[self.active as usize].workspace.run(command),
        }
    }

    fn open_in_place_of_messages(&mut self, opening: Opening) {
        self.forget_messages();
        self.open(opening);
    }

    fn copy_command(&mut self, pick: fn(CommandLines) -> CommandLine) {
        let line = match self.desk().workspace.command_lines() {
            // The window's settings are all in the command, and the project's would come on top of them.
            Some(lines) if self.desk().configuration.sets_anything() => pick(lines).switch("no-config").text(),
            Some(lines) => pick(lines).text(),
            None => Err(invalid!("Nothing is open to make a command of.")),
        };
        if let Some(line) = self.services.messages.report(line) {
            self.services.notice(format!("Copied: {line}"));
            self.services.ctx.copy_text(line);
        }
    }

    pub(super) fn show_dialog(&mut self, ctx: &egui::Context) {
        let own = self.desk().workspace.commands();
        let state = match &mut self.dialog {
            None => return,
            Some(Dialog::Palette(palette)) => palette.show(ctx, own.into_iter().chain(Command::in_every_workspace())),
            Some(Dialog::Unsaved(_)) => return self.ask_before_leaving(ctx),
            Some(Dialog::Start) => start::show(ctx),
            Some(Dialog::About) => about::show(ctx, &self.services),
            Some(Dialog::Shortcuts) => shortcuts::show(ctx, &self.active.to_string(), own),
        };
        match state {
            DialogState::Open => return,
            DialogState::Closed => {}
            DialogState::Chose(command) => self.services.commands.push(command),
        }
        self.dialog = None;
    }
}
