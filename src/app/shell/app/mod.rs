//! Routes files and commands to the three workspaces, and draws what is around them.

mod commands;
mod configuration;
mod leaving;
mod opening;

use std::path::PathBuf;

use egui::{CentralPanel, Event, Frame, Margin, Panel, Ui, ViewportCommand};

use self::commands::Dialog;
use self::configuration::Configuration;
use self::opening::Opening;
use super::capture::Capture;
use super::handover::Handover;
use super::help::lessons::Guide;
use super::opener::Opener;
use super::project::ProjectPanel;
use super::{error_cards, menu_bar, status_bar};
use crate::app::atlas::AtlasWorkspace;
use crate::app::command::Command;
use crate::app::keyboard::KeyOwner;
use crate::app::services::Services;
use crate::app::tasks::watcher::Watcher;
use crate::app::volume::VolumeWorkspace;
use crate::app::widgets::file_dialog::FileDialog;
use crate::app::workspace::Workspace;
use crate::app::workspace::docked::{AnyWorkspace, Docked};
use crate::app::world::WorldWorkspace;
use crate::app::{glyphs, theme, widgets};
use crate::project::Subject;
use crate::project::samples::Sample;
use crate::support::error::invalid;
use crate::support::{Result, Source};

const ACTIVE_KEY: &str = "workspace";

/// The whole window's contents, for eframe or a test harness to run.
pub struct App {
    services: Services,
    /// In the order of [`Subject`].
    desks: [Desk; 3],
    active: Subject,
    opener: Opener,
    title: String,
    capture: Capture,
    dialog: Option<Dialog>,
    handover: Handover,
    project: Option<ProjectPanel>,
    /// Whether the user has agreed to close the window on work that isn't saved.
    may_close: bool,
}

/// A workspace, with what the shell keeps about it.
struct Desk {
    workspace: Box<dyn AnyWorkspace>,
    watcher: Watcher,
    /// What to look for in its sample, while that is the asset shown.
    hint: &'static str,
    configuration: Configuration,
    /// While a lesson's sample is the asset shown.
    guide: Option<Guide>,
    /// It is run once the asset that is loading has been checked.
    when_checked: Option<Command>,
}

impl Desk {
    fn restored<W: Workspace + 'static>(
        subject: Subject,
        key: &'static str,
        storage: Option<&dyn eframe::Storage>,
    ) -> Self {
        Self {
            workspace: Box::new(Docked::<W>::restored(key, storage)),
            watcher: Watcher::new(subject),
            hint: "",
            configuration: Configuration::default(),
            guide: None,
            when_checked: None,
        }
    }
}

impl App {
    /// Takes up the stored layouts, and starts to load `paths`. Fails if eframe has no wgpu device.
    pub fn new(creation: &eframe::CreationContext<'_>, paths: &[PathBuf]) -> Result<Self> {
        let render_state =
            creation.wgpu_render_state.as_ref().ok_or_else(|| invalid!("the window has no wgpu device"))?;
        theme::install(&creation.egui_ctx);
        let storage = creation.storage;
        let services = Services::new(&creation.egui_ctx, render_state);
        let mut app = Self {
            handover: Handover {
                loss: services.gpu.loss.clone(),
                setups: Default::default(),
                project: Default::default(),
            },
            services,
            desks: [
                Desk::restored::<VolumeWorkspace>(Subject::Volume, "volume layout", storage),
                Desk::restored::<AtlasWorkspace>(Subject::Atlas, "atlas layout", storage),
                Desk::restored::<WorldWorkspace>(Subject::World, "world layout", storage),
            ],
            active: storage.and_then(|storage| eframe::get_value(storage, ACTIVE_KEY)).unwrap_or_default(),
            opener: Opener::restored(storage),
            title: String::new(),
            capture: Capture::default(),
            dialog: None,
            project: None,
            may_close: false,
        };
        app.open_paths(paths);
        Ok(app)
    }

    /// Whether the workspace in view is still waiting for any result.
    pub fn is_busy(&self) -> bool {
        let is_shell_busy = !self.services.commands.is_empty() || self.services.gpu.is_compiling();
        let is_project_busy = self.project.as_ref().is_some_and(ProjectPanel::is_busy);
        is_shell_busy
            || is_project_busy
            || self.desk().when_checked.is_some()
            || self.capture.is_busy()
            || self.desk().watcher.is_busy()
            || self.desk().workspace.is_busy()
    }

    /// Shows the Start card, which says what Seamscope is for.
    pub fn welcome(&mut self) {
        self.dialog = Some(Dialog::Start);
    }

    /// What this window will leave behind if its device is lost.
    pub fn handover(&self) -> Handover {
        self.handover.clone()
    }

    /// For a window that stands in for one whose device was lost.
    pub fn take_over(&mut self, last: &Handover) {
        for (desk, setup) in self.desks.iter_mut().zip(last.setups.take()) {
            if let Some(setup) = setup {
                desk.workspace.resume(setup, &self.services);
            }
        }
        self.project = last.project.take().map(|folder| ProjectPanel::open(folder, &mut self.services));
        if let Err(loss) = last.loss.check() {
            self.services.messages.show_error(&invalid!(
                "The window was opened again because {loss}. No file was changed, and the settings are as they were."
            ));
        }
    }

    /// The window's title, which names what is shown.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// The one in view.
    fn desk(&self) -> &Desk {
        &self.desks[self.active as usize]
    }

    fn reload_if_changed(&mut self, ctx: &egui::Context, inputs: &[Source]) {
        let Desk { workspace, watcher, configuration, .. } = &mut self.desks[self.active as usize];
        if watcher.calls_for_reload(ctx, inputs, workspace.is_busy()) {
            // An error from catching the file half written no longer holds.
            self.services.messages.clear();
            self.services.notice("The files changed on disk.".to_owned());
            workspace.run(Command::Reload);
            let followed = configuration.follow(workspace.as_mut());
            self.services.messages.report(followed);
        }
    }

    /// A dialog has the keys from the moment that it is asked for, before it is on screen.
    fn claim_on_keys(&mut self) -> KeyOwner {
        if FileDialog::is_any_open(&mut self.services.jobs) {
            KeyOwner::SystemDialog
        } else if self.dialog.is_some() || self.capture.is_dialog_coming() {
            KeyOwner::Dialog
        } else {
            KeyOwner::Workspace
        }
    }

    fn take_input(&mut self, ctx: &egui::Context) {
        for command in std::mem::take(&mut self.services.commands) {
            self.run(command, ctx);
        }
        let available: Vec<_> = Command::in_every_workspace().chain(self.desk().workspace.commands()).collect();
        let claimed = self.claim_on_keys();
        for command in self.services.keyboard.take_commands(ctx, claimed, &available) {
            self.run(command, ctx);
        }
        let paths = self.opener.take_paths(&mut self.services);
        if !paths.is_empty() {
            self.forget_messages();
        }
        self.open_paths(&paths);
        if !self.desk().workspace.is_started() {
            self.put_on_desk(Opening::sample(&Sample::for_subject(self.active)[0]));
        }
    }

    fn update_title(&mut self, ctx: &egui::Context) {
        let title = match self.desk().workspace.title() {
            Some(name) => format!("{name} - Seamscope"),
            None => "Seamscope".to_owned(),
        };
        if title != self.title {
            ctx.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }

    fn show(&mut self, ui: &mut Ui) {
        let ctx = &ui.ctx().clone();
        glyphs::rasterise_at_start(ui);
        self.hold_back_closing(ctx);
        self.take_input(ctx);
        let mut inputs = self.desk().workspace.inputs();
        inputs.extend(self.desk().configuration.file.clone());
        self.reload_if_changed(ctx, &inputs);
        self.show_bars_and_panels(ui);
        let Desk { workspace, when_checked, .. } = &mut self.desks[self.active as usize];
        if let Some(command) = when_checked.take_if(|_| !workspace.is_busy()) {
            self.services.commands.push(command);
            ctx.request_repaint();
        }
        if ctx.input(|input| !input.raw.hovered_files.is_empty()) {
            widgets::drop_hint(ctx);
        }
        self.services.messages.report(self.services.gpu.check());
        error_cards::show(ctx, &mut self.services);
        self.capture.update(self.desks[self.active as usize].workspace.as_ref(), &inputs, &mut self.services);
        self.show_dialog(ctx);
        self.update_title(ctx);
        self.services.keyboard.end_frame(ctx);
        let gpu = self.services.gpu.clone();
        self.services.janitor.sweep(move || gpu.wait_quietly());
        // A control may have changed what this frame had already drawn, or what work is due.
        let is_motion = |event: &Event| matches!(event, Event::PointerMoved(_) | Event::MouseMoved(_));
        if !ctx.input(|input| input.events.iter().all(is_motion)) {
            ctx.request_repaint();
        }
    }

    fn show_bars_and_panels(&mut self, ui: &mut Ui) {
        let workspace = &mut self.desks[self.active as usize].workspace;
        let services = &mut self.services;
        let backdrop = Frame::new().fill(theme::palette(ui).frame);
        let bar = backdrop.inner_margin(Margin::symmetric(theme::PANEL_MARGIN, 4));
        Panel::top("menu bar")
            .frame(bar)
            .show(ui, |ui| menu_bar::show(ui, self.active, workspace.as_mut(), &mut self.opener, services));
        // Its room is taken first and filled last, so that it says what the panels found in this same frame.
        let status_room = Panel::bottom("status bar").frame(bar).exact_size(26.0).show(ui, |ui| ui.max_rect()).inner;
        let Desk { guide, when_checked, .. } = &mut self.desks[self.active as usize];
        guide.take_if(|guide| !guide.show(ui, when_checked.is_some(), &mut self.services));
        self.show_project(ui);
        let Desk { workspace, watcher, hint, .. } = &mut self.desks[self.active as usize];
        let services = &mut self.services;
        let panels = CentralPanel::no_frame().frame(backdrop);
        let stale = panels.show(ui, |ui| workspace.ui(ui, watcher.stale(), services)).inner;
        let in_status_room = egui::UiBuilder::new().max_rect(status_room);
        let mut status_ui = Ui::new(ui.ctx().clone(), egui::Id::unique("status"), in_status_room);
        status_bar::show(&mut status_ui, hint, stale.as_ref(), services);
    }
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        if !self.services.gpu.is_lost() {
            self.show(ui);
        }
        // Nothing can be painted any more, and egui would panic in trying. Closing stores the layouts.
        if self.handover.loss.check().is_err() {
            self.handover.setups.set(self.desks.each_ref().map(|desk| desk.workspace.setup()));
            self.handover.project.set(self.project.as_ref().map(ProjectPanel::folder));
            ui.ctx().graphics_mut(|shapes| *shapes = Default::default());
            ui.ctx().send_viewport_cmd(ViewportCommand::Close);
        }
    }

    fn save(&mut self, storage: &mut dyn eframe::Storage) {
        eframe::set_value(storage, ACTIVE_KEY, &self.active);
        self.opener.save(storage);
        for desk in &self.desks {
            desk.workspace.save(storage);
        }
    }
}
