//! The ways that a path reaches the app while it runs: a dialog, the path field, and a drop.

use std::path::PathBuf;

use egui::{Id, Key, TextEdit, Ui};
use strum::VariantArray;

use super::dialog::{Dialog, typed_path};
use super::services::Services;
use crate::open::Subject;

#[derive(Default)]
pub struct Opener {
    typed: String,
    entered: Option<PathBuf>,
    dialog: Dialog,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pick {
    File,
    Folder,
}

impl Opener {
    fn field_id() -> Id {
        Id::unique("path field")
    }

    pub fn show_dialog(&mut self, pick: Pick, services: &mut Services) {
        // Filters tell letter case apart on Linux.
        let either_case = |extensions: Vec<&str>| {
            extensions.into_iter().flat_map(|lower| [lower.to_owned(), lower.to_uppercase()]).collect::<Vec<_>>()
        };
        let all = rfd::AsyncFileDialog::new()
            .add_filter("Everything that Seamscope opens", &either_case(Subject::all_extensions()));
        let dialog = Subject::VARIANTS
            .iter()
            .fold(all, |dialog, subject| dialog.add_filter(subject.to_string(), &either_case(subject.extensions())));
        match pick {
            Pick::File => self.dialog.open(services, || dialog.pick_file()),
            Pick::Folder => self.dialog.open(services, || rfd::AsyncFileDialog::new().pick_folder()),
        }
    }

    pub fn focus_field(ctx: &egui::Context) {
        ctx.memory_mut(|memory| memory.request_focus(Self::field_id()));
    }

    pub fn field(&mut self, ui: &mut Ui) {
        let field = TextEdit::singleline(&mut self.typed)
            .id(Self::field_id())
            .align(egui::Align2::LEFT_CENTER)
            .hint_text("Type a path, or drop a file on the window");
        let response = ui.add(field.desired_width(ui.available_width().min(380.0))).accessible_name("Path to open");
        if response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
            self.entered = typed_path(&self.typed);
            ui.ctx().request_repaint();
        }
    }

    /// The path that was typed has been accepted.
    pub fn clear_field(&mut self) {
        self.typed.clear();
    }

    /// The paths that have arrived since the last frame.
    pub fn take_paths(&mut self, services: &mut Services) -> Vec<PathBuf> {
        let picked = self.dialog.poll(services);
        let dropped: Vec<PathBuf> =
            services.ctx.input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect());
        dropped.into_iter().chain(picked).chain(self.entered.take()).collect()
    }
}
