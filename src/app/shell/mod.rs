//! The frame around the three workspaces: it routes files and commands, and stores the layouts.

pub mod capture;
pub mod menu_bar;
pub mod opener;
pub mod palette;
pub mod status_bar;
pub mod window;

use std::path::{Path, PathBuf};

use egui::{CentralPanel, Frame, Margin, Panel, Ui, ViewportCommand};

use self::capture::{Capture, Purpose};
use self::opener::{Opener, Pick};
use self::palette::{Outcome, Palette};
use self::window::Handover;
use super::atlas::AtlasWorkspace;
use super::command::Command;
use super::keyboard::Owner;
use super::services::Services;
use super::tasks::watcher::Watcher;
use super::volume::VolumeWorkspace;
use super::workspace::{AnyWorkspace, CommandLines, Docked};
use super::world::WorldWorkspace;
use super::{theme, widgets};
use crate::project::samples::Sample;
use crate::project::{self, Asset, Subject};
use crate::support::error::invalid;
use crate::support::settings::flags::CommandLine;
use crate::support::{Result, Source};

const ACTIVE_KEY: &str = "workspace";

pub struct App {
    services: Services,
    /// In the order of [`Subject`].
    workspaces: [Box<dyn AnyWorkspace>; 3],
    active: Subject,
    opener: Opener,
    /// What to look for in each workspace's sample, while it is the asset shown.
    hints: [&'static str; 3],
    title: String,
    /// One for each workspace.
    watchers: [Watcher; 3],
    capture: Capture,
    dialog: Option<Dialog>,
    handover: Handover,
}

enum Dialog {
    Palette(Palette),
    Shortcuts,
}

impl App {
    pub fn new(creation: &eframe::CreationContext<'_>, paths: &[PathBuf]) -> Result<Self> {
        let render_state =
            creation.wgpu_render_state.as_ref().ok_or_else(|| invalid!("the window has no wgpu device"))?;
        theme::install(&creation.egui_ctx);
        let storage = creation.storage;
        let services = Services::new(&creation.egui_ctx, render_state);
        let mut app = Self {
            handover: Handover { loss: services.gpu.loss.clone(), setups: Default::default() },
            services,
            workspaces: [
                Box::new(Docked::<VolumeWorkspace>::restored("volume layout", storage)),
                Box::new(Docked::<AtlasWorkspace>::restored("atlas layout", storage)),
                Box::new(Docked::<WorldWorkspace>::restored("world layout", storage)),
            ],
            active: storage.and_then(|storage| eframe::get_value(storage, ACTIVE_KEY)).unwrap_or_default(),
            opener: Opener::restored(storage),
            hints: [""; 3],
            title: String::new(),
            watchers: [Subject::Volume, Subject::Atlas, Subject::World].map(Watcher::new),
            capture: Capture::default(),
            dialog: None,
        };
        paths.iter().for_each(|path| app.open_path(path));
        Ok(app)
    }

    /// Whether the workspace in view is still waiting for any result.
    pub fn is_busy(&self) -> bool {
        let is_shell_busy = !self.services.commands.is_empty() || self.services.gpu.is_compiling();
        let is_watcher_busy = self.watchers[self.active as usize].is_busy();
        is_shell_busy || is_watcher_busy || self.capture.is_busy() || self.workspaces[self.active as usize].is_busy()
    }

    pub fn handover(&self) -> Handover {
        self.handover.clone()
    }

    /// For a window that stands in for one whose device was lost.
    pub fn take_over(&mut self, last: &Handover) {
        for (workspace, setup) in self.workspaces.iter_mut().zip(last.setups.take()) {
            setup.into_iter().for_each(|setup| workspace.resume(setup, &self.services));
        }
        self.services.messages.report(last.loss.check().map_err(|loss| {
            invalid!(
                "The window was opened again because {loss}. No file was changed, and the settings are as they were."
            )
        }));
    }

    /// The window's title, which names what is shown.
    pub fn title(&self) -> &str {
        &self.title
    }

    fn open_path(&mut self, path: &Path) {
        if let Some(asset) = self.services.messages.report(project::asset_at(path)) {
            self.opener.accept(path);
            self.open(asset, "");
        }
    }

    fn open(&mut self, asset: Asset, hint: &'static str) {
        self.active = asset.subject();
        self.hints[self.active as usize] = hint;
        self.workspaces[self.active as usize].open(asset, &self.services);
    }

    fn run(&mut self, command: Command, ctx: &egui::Context) {
        match command {
            Command::OpenFile => self.opener.show_dialog(Pick::File, &mut self.services),
            Command::OpenFolder => self.opener.show_dialog(Pick::Folder, &mut self.services),
            Command::TypePath => Opener::focus_field(ctx),
            Command::SavePicture => self.capture.ask(Purpose::Save),
            Command::CopyPicture => self.capture.ask(Purpose::Copy),
            Command::CopyReportLine => self.copy_command(|lines| lines.report),
            Command::CopyPictureLine => self.copy_command(|lines| lines.picture),
            Command::Palette => self.dialog = Some(Dialog::Palette(Palette::default())),
            Command::Shortcuts => self.dialog = Some(Dialog::Shortcuts),
            Command::Quit => ctx.send_viewport_cmd(ViewportCommand::Close),
            Command::OpenSample(sample) => self.open((sample.asset)(), sample.hint),
            Command::Show(subject) => self.active = subject,
            Command::ToggleTheme => {
                ctx.set_theme(if ctx.theme() == egui::Theme::Dark { egui::Theme::Light } else { egui::Theme::Dark })
            }
            Command::Reload | Command::ResetLayout | Command::Volume(_) | Command::Atlas(_) | Command::World(_) => {
                self.workspaces[self.active as usize].run(command)
            }
        }
    }

    fn copy_command(&mut self, pick: fn(CommandLines) -> CommandLine) {
        let lines = self.workspaces[self.active as usize]
            .command_lines()
            .ok_or_else(|| invalid!("Nothing is open to make a command of."));
        if let Some(line) = self.services.messages.report(lines.and_then(|lines| pick(lines).text())) {
            self.services.notice(format!("Copied: {line}"));
            self.services.ctx.copy_text(line);
        }
    }

    fn show_dialog(&mut self, ctx: &egui::Context) {
        let own = self.workspaces[self.active as usize].commands();
        let outcome = match &mut self.dialog {
            None => return,
            Some(Dialog::Palette(palette)) => palette.show(ctx, own.into_iter().chain(Command::in_every_workspace())),
            Some(Dialog::Shortcuts) => palette::shortcuts(ctx, &self.active.to_string(), &own),
        };
        if let Outcome::Chose(command) = outcome {
            self.services.commands.push(command);
        }
        self.dialog.take_if(|_| !matches!(outcome, Outcome::Open));
    }

    fn reload_if_changed(&mut self, ctx: &egui::Context, inputs: &[Source]) {
        let workspace = &mut self.workspaces[self.active as usize];
        if self.watchers[self.active as usize].calls_for_reload(ctx, inputs, workspace.is_busy()) {
            // An error from catching the file half written no longer holds.
            self.services.messages.clear();
            self.services.notice("The files changed on disk.".to_owned());
            workspace.run(Command::Reload);
        }
    }

    /// A dialog has the keys from the moment that it is asked for, before it is on screen.
    fn claim_on_keys(&mut self) -> Owner {
        if super::widgets::file_dialog::FileDialog::is_any_open(&mut self.services.jobs) {
            Owner::SystemDialog
        } else if self.dialog.is_some() || self.capture.is_dialog_coming() {
            Owner::Dialog
        } else {
            Owner::Workspace
        }
    }

    fn take_input(&mut self, ctx: &egui::Context) {
        for command in std::mem::take(&mut self.services.commands) {
            self.run(command, ctx);
        }
        let available: Vec<_> =
            Command::in_every_workspace().chain(self.workspaces[self.active as usize].commands()).collect();
        let claimed = self.claim_on_keys();
        for command in self.services.keyboard.take_commands(ctx, claimed, &available) {
            self.run(command, ctx);
        }
        let paths = self.opener.take_paths(&mut self.services);
        if !paths.is_empty() {
            self.services.messages.clear();
        }
        paths.iter().for_each(|path| self.open_path(path));
        if !self.workspaces[self.active as usize].is_started() {
            self.run(Command::OpenSample(&Sample::for_subject(self.active)[0]), ctx);
        }
    }

    fn update_title(&mut self, ctx: &egui::Context) {
        let title = self.workspaces[self.active as usize]
            .title()
            .map_or_else(|| "Seamscope".to_owned(), |name| format!("{name} - Seamscope"));
        if title != self.title {
            ctx.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }

    fn show(&mut self, ui: &mut Ui) {
        let ctx = &ui.ctx().clone();
        self.take_input(ctx);
        let inputs = self.workspaces[self.active as usize].inputs();
        self.reload_if_changed(ctx, &inputs);
        let on_disk = self.watchers[self.active as usize].stale();
        let workspace = &mut *self.workspaces[self.active as usize];
        let services = &mut self.services;
        let bar = Frame::new().fill(theme::palette(ui).frame).inner_margin(Margin::symmetric(theme::PANEL_MARGIN, 4));
        Panel::top("menu bar")
            .frame(bar)
            .show(ui, |ui| menu_bar::show(ui, self.active, workspace, &mut self.opener, services));
        // Its room is taken first and filled last, so that it says what the panels found in this same frame.
        let status_room = Panel::bottom("status bar").frame(bar).exact_size(26.0).show(ui, |ui| ui.max_rect()).inner;
        let stale = CentralPanel::no_frame()
            .frame(Frame::new().fill(theme::palette(ui).frame))
            .show(ui, |ui| workspace.ui(ui, on_disk, services))
            .inner;
        let mut status_ui =
            Ui::new(ctx.clone(), egui::Id::unique("status"), egui::UiBuilder::new().max_rect(status_room));
        status_bar::show(&mut status_ui, self.hints[self.active as usize], stale.as_ref(), services);

        if ctx.input(|input| !input.raw.hovered_files.is_empty()) {
            widgets::drop_hint(ctx);
        }
        services.messages.report(services.gpu.check());
        services.messages.ui(ctx);
        self.capture.update(&inputs, &mut self.services);
        self.show_dialog(ctx);
        self.update_title(ctx);
        self.services.keyboard.end_frame(ctx);
        self.services.janitor.sweep();
        // A control may have changed what this frame had already drawn, or what work is due.
        if ctx.input(|input| {
            input.events.iter().any(|event| !matches!(event, egui::Event::PointerMoved(_) | egui::Event::MouseMoved(_)))
        }) {
            ctx.request_repaint();
        }
    }
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        if !self.services.gpu.is_lost() {
            self.show(ui);
        }
        // Nothing can be painted any more, and egui would panic in trying. Closing stores the layouts.
        if self.handover.loss.check().is_err() {
            self.handover.setups.set(self.workspaces.each_ref().map(|workspace| workspace.setup()));
            ui.ctx().graphics_mut(|shapes| *shapes = Default::default());
            ui.ctx().send_viewport_cmd(ViewportCommand::Close);
        }
    }

    fn save(&mut self, storage: &mut dyn eframe::Storage) {
        eframe::set_value(storage, ACTIVE_KEY, &self.active);
        self.opener.save(storage);
        self.workspaces.iter().for_each(|workspace| workspace.save(storage));
    }
}
