//! Writing something out: where to, a button, and what came of it. The work runs to completion.

use std::path::{Path, PathBuf};

use egui::{Button, Event, TextEdit, Ui};

use crate::app::dialog::{Dialog, typed_path};
use crate::app::jobs::{Failed, Task};
use crate::app::services::Services;
use crate::app::theme;
use crate::support::{Progress, Result};

#[derive(Clone, Copy)]
pub enum Destination {
    Folder,
    /// With the name that the dialog suggests.
    File(&'static str),
}

pub struct Export {
    typed: String,
    wants_focus: bool,
    dialog: Dialog,
    task: Task<String>,
    outcome: Option<Result<String, Failed>>,
}

impl Default for Export {
    fn default() -> Self {
        Self {
            typed: String::new(),
            wants_focus: false,
            dialog: Dialog::default(),
            task: Task::to_completion(),
            outcome: None,
        }
    }
}

impl Export {
    /// Returns the path when the user presses the button called `action`. The field is named
    /// "`action` to" for assistive tools.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        action: &str,
        destination: Destination,
        services: &mut Services,
    ) -> Option<PathBuf> {
        let hint = if matches!(destination, Destination::Folder) { "Folder to write to" } else { "File to write" };
        let field = TextEdit::singleline(&mut self.typed).hint_text(hint).background_color(theme::palette(ui).frame);
        let id = ui.make_persistent_id(action);
        // A dialog's first pass only measures it, and would lose the focus again.
        if self.wants_focus && ui.is_enabled() && !ui.is_sizing_pass() {
            self.wants_focus = false;
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        ui.add(field.id(id).desired_width(f32::INFINITY)).on_hover_text(hint).accessible_name(format!("{action} to"));
        let path = typed_path(&self.typed).filter(|_| !self.is_running());
        let buttons = ui.horizontal_wrapped(|ui| {
            let browse = ui.button("Browse…").on_hover_text("Choose where to write, in a dialog.");
            if browse.accessible_name(format!("Browse for {action}")).clicked() {
                let dialog = rfd::AsyncFileDialog::new();
                match destination {
                    Destination::Folder => self.dialog.open(services, || dialog.pick_folder()),
                    Destination::File(name) => self.dialog.open(services, || dialog.set_file_name(name).save_file()),
                }
            }
            ui.add_enabled(path.is_some(), Button::new(action))
                .on_disabled_hover_text(if self.is_running() {
                    "It is being written."
                } else {
                    "Say where to write first."
                })
                .clicked()
        });
        match &self.outcome {
            Some(Ok(written)) => _ = ui.colored_label(theme::palette(ui).good, written),
            Some(Err(Failed { was_cancelled: true })) => super::notes(ui, ["Cancelled. Nothing was written."]),
            Some(Err(_)) | None => {}
        }
        path.filter(|_| buttons.inner)
    }

    /// `write` returns a sentence on what it wrote.
    pub fn start(
        &mut self,
        services: &mut Services,
        path: PathBuf,
        write: impl FnOnce(&Path, &Progress) -> Result<String> + Send + 'static,
    ) {
        self.outcome = None;
        self.task.start(&mut services.jobs, "Exporting".to_owned(), move |progress, _| write(&path, progress));
    }

    /// Takes what has finished. Runs each frame, whether or not the widget is in view.
    pub fn update(&mut self, services: &mut Services) {
        if let Some(path) = self.dialog.poll(services) {
            self.typed = path.display().to_string();
        }
        if let Some(outcome) = self.task.poll(&mut services.messages) {
            self.outcome = Some(outcome);
        }
    }

    /// Keeps what is typed before the field is on screen.
    pub fn type_ahead(&mut self, ctx: &egui::Context) {
        ctx.input(|input| {
            for event in &input.events {
                if let Event::Text(text) | Event::Paste(text) = event {
                    self.typed.push_str(text);
                }
            }
        });
    }

    /// Gives the field the keys once it is on screen.
    pub fn focus(&mut self) {
        self.wants_focus = true;
    }

    pub fn forget_outcome(&mut self) {
        self.outcome = None;
    }

    pub fn is_running(&self) -> bool {
        self.task.is_running()
    }
}
