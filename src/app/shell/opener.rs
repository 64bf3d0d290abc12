//! The ways that a path reaches the app while it runs: a dialog, the path field, the recent list and a drop.

use std::path::{Path, PathBuf};

use egui::{Id, Key, TextEdit, Ui};
use strum::VariantArray;

use crate::app::services::Services;
use crate::app::widgets::file_dialog::{FileDialog, typed_path};
use crate::project::Subject;

const RECENT_KEY: &str = "recent files";
const MOST_RECENT: usize = 12;

#[derive(Default)]
pub(crate) struct Opener {
    /// Newest first.
    recent: Vec<PathBuf>,
    typed: String,
    entered: Option<PathBuf>,
    dialog: FileDialog,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum PathKind {
    File,
    Folder,
}

impl Opener {
    pub(crate) fn restored(storage: Option<&dyn eframe::Storage>) -> Self {
        Self {
            recent: storage.and_then(|storage| eframe::get_value(storage, RECENT_KEY)).unwrap_or_default(),
            ..Self::default()
        }
    }

    pub(crate) fn save(&self, storage: &mut dyn eframe::Storage) {
        eframe::set_value(storage, RECENT_KEY, &self.recent);
    }

    pub(crate) fn recent_menu(&mut self, ui: &mut Ui) {
        ui.add_enabled_ui(!self.recent.is_empty(), |ui| {
            ui.menu_button("Recent", |ui| {
                ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
                for path in &self.recent {
                    let ending: PathBuf = path.iter().skip(path.iter().count().saturating_sub(2)).collect();
                    if ui.button(ending.display().to_string()).on_hover_text(path.display().to_string()).clicked() {
                        self.entered = Some(path.clone());
                    }
                }
            })
        });
    }

    fn field_id() -> Id {
        Id::unique("path field")
    }

    pub(crate) fn show_dialog(&mut self, kind: PathKind, services: &mut Services) {
        // Filters tell letter case apart on Linux.
        let either_case = |extensions: Vec<&str>| {
            extensions.into_iter().flat_map(|lower| [lower.to_owned(), lower.to_uppercase()]).collect::<Vec<_>>()
        };
        let mut dialog = rfd::AsyncFileDialog::new()
            .add_filter("Everything that Seamscope opens", &either_case(Subject::all_extensions()));
        for subject in Subject::VARIANTS {
            dialog = dialog.add_filter(subject.to_string(), &either_case(subject.extensions()));
        }
        match kind {
            PathKind::File => self.dialog.open(services, || dialog.pick_file()),
            PathKind::Folder => self.dialog.open(services, || rfd::AsyncFileDialog::new().pick_folder()),
        }
    }

    pub(crate) fn focus_field(ctx: &egui::Context) {
        ctx.memory_mut(|memory| memory.request_focus(Self::field_id()));
    }

    pub(crate) fn field(&mut self, ui: &mut Ui) {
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

    /// A path has found its workspace.
    pub(crate) fn accept(&mut self, path: &Path) {
        self.typed.clear();
        let Ok(path) = std::path::absolute(path) else { return };
        // Only text can be stored, and a sample has a menu of its own.
        if path.to_str().is_some() && path.exists() {
            self.recent.retain(|other| *other != path);
            self.recent.insert(0, path);
            self.recent.truncate(MOST_RECENT);
        }
    }

    /// The paths that have arrived since the last frame.
    pub(crate) fn take_paths(&mut self, services: &mut Services) -> Vec<PathBuf> {
        let picked = self.dialog.poll(services);
        let dropped: Vec<PathBuf> =
            services.ctx.input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect());
        dropped.into_iter().chain(picked).chain(self.entered.take()).collect()
    }
}
