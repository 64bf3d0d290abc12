//! The system's file dialog, and the typed paths that stand in where there is none.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use egui::{Button, TextEdit, Ui};

use crate::app::services::Services;
use crate::app::tasks::jobs::{Jobs, Task};
use crate::app::theme;
use crate::project::source_at;
use crate::support::Source;
use crate::support::error::invalid;

/// A missing dialog answers as Cancel does, but sooner than any person can.
const QUICKEST_CANCEL: Duration = Duration::from_millis(400);
const JOB_LABEL: &str = "Waiting for the dialog";

#[derive(Default)]
pub(crate) struct FileDialog {
    task: Task<Option<PathBuf>>,
}

impl FileDialog {
    pub(crate) fn is_any_open(jobs: &mut Jobs) -> bool {
        jobs.running().any(|job| job.label == JOB_LABEL)
    }

    /// Does nothing if this dialog is open already.
    pub(crate) fn open<F>(&mut self, services: &mut Services, show: impl FnOnce() -> F)
    where
        F: Future<Output = Option<rfd::FileHandle>> + Send + 'static,
    {
        if self.task.is_running() {
            return;
        }
        // Made here and awaited there, since macOS opens dialogs only from the main thread.
        let opened = Instant::now();
        let picked = show();
        self.task.start(&mut services.jobs, JOB_LABEL.to_owned(), move |_, _| match pollster::block_on(picked) {
            None if opened.elapsed() < QUICKEST_CANCEL => {
                Err(invalid!("This desktop has no file dialog. Type the path in the field instead."))
            }
            file => Ok(file.map(|file| file.path().to_owned())),
        });
    }

    /// The path that the user has picked since the last call.
    pub(crate) fn poll(&mut self, services: &mut Services) -> Option<PathBuf> {
        self.task.poll(&mut services.messages)?.ok()?
    }
}

/// A path that is typed, or picked in the dialog.
#[derive(Default)]
pub(crate) struct PathField {
    typed: String,
    dialog: FileDialog,
}

impl PathField {
    /// Returns the file when the user presses Enter, or the button called `action`.
    pub(crate) fn show(&mut self, ui: &mut Ui, name: &str, action: &str, services: &mut Services) -> Option<Source> {
        let field = TextEdit::singleline(&mut self.typed).hint_text(name).background_color(theme::palette(ui).frame);
        let field = ui.add(field.desired_width(f32::INFINITY)).accessible_name(name);
        let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
        let path = typed_path(&self.typed);
        let buttons = ui.horizontal_wrapped(|ui| {
            if ui.button("Browse…").accessible_name(format!("Browse for {name}")).clicked() {
                self.dialog.open(services, || rfd::AsyncFileDialog::new().pick_file());
            }
            ui.add_enabled(path.is_some(), Button::new(action)).on_disabled_hover_text("Give a path first.").clicked()
        });
        let is_clicked = buttons.inner;
        if is_entered || is_clicked { Some(source_at(&path?)) } else { None }
    }

    pub(crate) fn update(&mut self, services: &mut Services) {
        if let Some(path) = self.dialog.poll(services) {
            self.typed = path.display().to_string();
        }
    }
}

/// A path as people type or paste it: perhaps in quotes, perhaps from `~`. `None` for a blank.
pub(crate) fn typed_path(text: &str) -> Option<PathBuf> {
    let path = text.trim().trim_matches(['"', '\'']);
    if path.is_empty() {
        return None;
    }
    let below_home = path.strip_prefix('~').and_then(|rest| rest.strip_prefix(std::path::is_separator));
    match (below_home, std::env::home_dir()) {
        (Some(rest), Some(home)) => Some(home.join(rest)),
        _ => Some(path.into()),
    }
}
