//! Writing something out: where to, a button, and what came of it. The work runs to completion, and
//! asks before it replaces anyone's file.

mod replace_question;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::{Button, Event, TextEdit, Ui};

use self::replace_question::ReplaceAnswer;
use super::file_dialog::{FileDialog, typed_path};
use crate::app::services::Services;
use crate::app::tasks::jobs::{Failure, Task};
use crate::app::theme;
use crate::support::output::{self, FileKind, FolderSettings, StaleFiles};
use crate::support::{Error, Progress, Result, Source, text};

#[derive(Clone, Copy)]
pub(crate) enum Destination {
    Folder,
    /// With the name that the dialog suggests.
    File(&'static str),
}

/// Writes, with force or without, and returns a sentence on what it wrote.
type Writer = Arc<dyn Fn(bool, &Progress) -> Result<String> + Send + Sync>;

/// How an attempt to write ended.
enum Ending {
    Written(String),
    /// These files are in the way, and the user has yet to say whether to write again with force.
    Asking(Vec<PathBuf>, Writer),
    Cancelled,
}

pub(crate) struct Export {
    typed: String,
    wants_focus: bool,
    dialog: FileDialog,
    /// A file that the system's dialog has just been told to replace.
    confirmed: Option<PathBuf>,
    task: Task<Ending>,
    outcome: Option<Ending>,
    /// As [`Services::openings`] was at the last update.
    openings: u64,
}

impl Default for Export {
    fn default() -> Self {
        Self {
            typed: String::new(),
            wants_focus: false,
            dialog: FileDialog::default(),
            confirmed: None,
            task: Task::to_completion(),
            outcome: None,
            openings: 0,
        }
    }
}

impl Export {
    /// Returns the path when the user presses Enter in the field, or the button called `action`. The field is named
    /// "`action` to" for assistive tools.
    pub(crate) fn show(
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
        let field = ui.add(field.id(id).desired_width(f32::INFINITY));
        let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
        field.on_hover_text(hint).accessible_name(format!("{action} to"));
        let path = if self.is_running() { None } else { typed_path(&self.typed) };
        let buttons = ui.horizontal_wrapped(|ui| {
            let browse = ui.button("Browse…").on_hover_text("Choose where to write, in a dialog.");
            if browse.accessible_name(format!("Browse for {action}")).clicked() {
                let dialog = rfd::AsyncFileDialog::new();
                match destination {
                    Destination::Folder => self.dialog.open(services, || dialog.pick_folder()),
                    Destination::File(name) => self.dialog.open(services, || dialog.set_file_name(name).save_file()),
                }
            }
            let why_not = if self.is_running() { "It is being written." } else { "Say where to write first." };
            ui.add_enabled(path.is_some(), Button::new(action)).on_disabled_hover_text(why_not).clicked()
        });
        match &self.outcome {
            Some(Ending::Written(written)) => {
                ui.colored_label(theme::palette(ui).good, written);
            }
            Some(Ending::Cancelled) => super::notes(ui, ["Cancelled. Nothing was written."]),
            Some(Ending::Asking(..)) | None => {}
        }
        if buttons.inner || is_entered { path } else { None }
    }

    /// `write` returns a sentence on what it wrote. A name without an extension gets that of `kind`.
    pub(crate) fn start_file(
        &mut self,
        services: &mut Services,
        typed: PathBuf,
        kind: FileKind,
        inputs: Vec<Source>,
        write: impl Fn(&Path, &[Source], &Progress) -> Result<String> + Send + Sync + 'static,
    ) {
        let path = if typed.extension().is_some() { typed.clone() } else { typed.with_extension(kind.extensions()[0]) };
        let is_confirmed = self.confirmed.take().is_some_and(|confirmed| confirmed == path);
        let write = move |force: bool, progress: &Progress| {
            // As typed, so that a folder's name is refused and doesn't become a file's.
            output::check_file(&typed, kind, &inputs)?;
            output::check_file(&path, kind, &inputs)?;
            if !force && output::is_taken(&path)? {
                return Err(Error::WouldReplace { files: vec![path.clone()] });
            }
            write(&path, &inputs, progress)
        };
        self.start(services, Arc::new(write), is_confirmed);
    }

    /// `write` returns a sentence on what it wrote. It is run again with force if the user agrees to that.
    pub(crate) fn start_folder(
        &mut self,
        services: &mut Services,
        folder: PathBuf,
        write: impl Fn(&FolderSettings, &Progress) -> Result<String> + Send + Sync + 'static,
    ) {
        let write =
            move |force: bool, progress: &Progress| write(&FolderSettings { folder: folder.clone(), force }, progress);
        self.start(services, Arc::new(write), false);
    }

    fn start(&mut self, services: &mut Services, write: Writer, force: bool) {
        self.outcome = None;
        self.task.start(&mut services.jobs, "Exporting".to_owned(), move |progress, _| match write(force, progress) {
            Err(Error::WouldReplace { files }) => Ok(Ending::Asking(files, write)),
            result => result.map(Ending::Written),
        });
    }

    /// Takes what has finished, and asks what must be asked. Runs each frame, whether or not the widget is in view.
    pub(crate) fn update(&mut self, services: &mut Services) {
        if std::mem::replace(&mut self.openings, services.openings) != services.openings {
            self.outcome.take_if(|ending| !matches!(ending, Ending::Asking(..)));
        }
        if let Some(path) = self.dialog.poll(services) {
            self.typed = path.display().to_string();
            self.confirmed = path.is_file().then_some(path);
        }
        match self.task.poll(&mut services.messages) {
            Some(Ok(outcome)) => self.outcome = Some(outcome),
            Some(Err(Failure::Cancelled)) => self.outcome = Some(Ending::Cancelled),
            Some(Err(_)) | None => {}
        }
        if let Some(Ending::Asking(files, write)) = &self.outcome {
            match replace_question::show(&services.ctx, files) {
                Some(ReplaceAnswer::Replace) => self.start(services, Arc::clone(write), true),
                Some(ReplaceAnswer::Keep) => self.outcome = Some(Ending::Cancelled),
                None => {}
            }
        }
    }

    /// Keeps what is typed before the field is on screen.
    pub(crate) fn type_ahead(&mut self, ctx: &egui::Context) {
        ctx.input(|input| {
            for event in &input.events {
                if let Event::Text(text) | Event::Paste(text) = event {
                    self.typed.push_str(text);
                }
            }
        });
    }

    /// Gives the field the keys once it is on screen.
    pub(crate) fn focus(&mut self) {
        self.wants_focus = true;
    }

    /// Replaces what is typed.
    pub(crate) fn suggest(&mut self, path: Option<&Path>) {
        self.typed = path.map(|path| path.display().to_string()).unwrap_or_default();
    }

    pub(crate) fn forget_outcome(&mut self) {
        self.outcome = None;
    }

    pub(crate) fn has_written(&self) -> bool {
        matches!(self.outcome, Some(Ending::Written(_)))
    }

    pub(crate) fn is_running(&self) -> bool {
        self.task.is_running()
    }
}

/// A sentence to add to that on what was written, if files of an earlier export had to stay.
pub(crate) fn left_behind(earlier: &StaleFiles) -> String {
    if earlier.left.is_empty() {
        return String::new();
    }
    format!(" Left from an earlier export: {}.", text::first_few(earlier.left.iter().map(|file| file.display())))
}
