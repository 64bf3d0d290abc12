//! What the shell lends to every workspace and panel.

use std::time::Instant;

use egui::{Button, Response, Ui};

use super::command::Command;
use super::keyboard::Keyboard;
use super::tasks::derived::Host;
use super::tasks::janitor::Janitor;
use super::tasks::jobs::Jobs;
use super::tasks::messages::Messages;
use crate::render::Gpu;

pub(crate) struct Services {
    pub ctx: egui::Context,
    pub gpu: Gpu,
    pub render_state: egui_wgpu::RenderState,
    pub jobs: Jobs,
    pub janitor: Janitor,
    pub keyboard: Keyboard,
    pub messages: Messages,
    pub offer: Option<Offer>,
    /// Run at the start of the next frame.
    pub commands: Vec<Command>,
    /// What the status bar says of the thing under the pointer. Set anew each frame.
    pub status: Option<String>,
    pub last_notice: Option<Notice>,
    /// How often the user has opened something. What was said before the last time is of another file.
    pub openings: u64,
}

/// A command that gets round an error. It is a button on the error's card.
#[derive(Clone)]
pub(crate) struct Offer {
    /// The error's text.
    pub error: String,
    pub command: Command,
}

/// What was just done, and when.
pub(crate) struct Notice {
    pub text: String,
    pub since: Instant,
}

impl Host for Services {
    fn jobs(&mut self) -> &mut Jobs {
        &mut self.jobs
    }

    fn messages(&mut self) -> &mut Messages {
        &mut self.messages
    }

    fn janitor(&mut self) -> &mut Janitor {
        &mut self.janitor
    }
}

impl Services {
    pub(crate) fn new(ctx: &egui::Context, render_state: &egui_wgpu::RenderState) -> Self {
        Self {
            ctx: ctx.clone(),
            gpu: Gpu::new(&render_state.adapter, render_state.device.clone(), render_state.queue.clone()),
            render_state: render_state.clone(),
            jobs: Jobs::new(ctx),
            janitor: Janitor::default(),
            keyboard: Keyboard::default(),
            messages: Messages::default(),
            offer: None,
            commands: Vec::new(),
            status: None,
            last_notice: None,
            openings: 0,
        }
    }

    /// Says for a moment, in the status bar, what was just done.
    pub(crate) fn notice(&mut self, text: String) {
        self.last_notice = Some(Notice { text, since: Instant::now() });
    }

    /// A button that runs a command. `dress` can change how it looks.
    pub(crate) fn command_button(
        &mut self,
        ui: &mut Ui,
        command: Command,
        dress: impl FnOnce(Button<'static>) -> Button<'static>,
    ) -> Response {
        let name = command.description().name;
        let response = ui.add(dress(Button::new(name))).accessible_name(name).on_hover_text(command.tooltip(ui.ctx()));
        if response.clicked() {
            self.commands.push(command);
            self.ctx.request_repaint();
        }
        response
    }
}
