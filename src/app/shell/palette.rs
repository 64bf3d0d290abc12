//! The command palette, and the list of shortcuts.

use egui::{Button, Grid, Id, Key, Modal, Modifiers, RichText, ScrollArea, TextEdit, Ui};

use crate::app::command::Command;
use crate::app::theme;
use crate::app::widgets::{section, set_dialog_width};

const POINTER_HELP: [(&str, &str); 6] = [
    ("Drag", "Pan a 2D view, orbit a 3D one, or look round in the world"),
    ("Right or middle drag", "Pan a 3D view"),
    ("Wheel", "Zoom at the pointer"),
    ("Click", "Select, in every panel at once"),
    ("W A S D, Q E", "Fly through the world, down and up"),
    ("Shift", "Fly faster"),
];

#[derive(Default)]
pub struct Palette {
    search: String,
    highlighted: usize,
}

/// What the user did in a dialog this frame.
pub enum Outcome {
    Open,
    Closed,
    Chose(Command),
}

impl Palette {
    pub fn show(&mut self, ctx: &egui::Context, available: impl Iterator<Item = Command>) -> Outcome {
        let pressed = |key: Key| ctx.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        let step = isize::from(pressed(Key::ArrowDown)) - isize::from(pressed(Key::ArrowUp));
        let is_entered = pressed(Key::Enter);
        let area = Modal::default_area(Id::unique("palette")).anchor(egui::Align2::CENTER_TOP, [0.0, 70.0]);
        let dialog = Modal::new(Id::unique("palette")).area(area).show(ctx, |ui| {
            set_dialog_width(ui, 460.0);
            // Before the field, and the search after it, so that nothing typed within one slow frame is lost.
            let id = Id::unique("palette search");
            ui.memory_mut(|memory| memory.request_focus(id));
            let field = TextEdit::singleline(&mut self.search)
                .id(id)
                .hint_text("Type a command or a sample")
                .background_color(theme::palette(ui).frame);
            if ui.add(field.desired_width(f32::INFINITY)).accessible_name("Search commands").changed() {
                self.highlighted = 0;
            }
            let found = self.find(available);
            self.highlighted = self.highlighted.saturating_add_signed(step).min(found.len().saturating_sub(1));
            let highlighted = found.get(self.highlighted).copied();
            let list = ScrollArea::vertical()
                .min_scrolled_height(340.0)
                .max_height(340.0)
                .show(ui, |ui| self.list(ui, &found, step != 0));
            ui.separator();
            ui.weak(highlighted.map_or("No command has these words.", |command| command.description().help));
            list.inner.or(highlighted.filter(|_| is_entered))
        });
        dialog.inner.map_or(if dialog.should_close() { Outcome::Closed } else { Outcome::Open }, Outcome::Chose)
    }

    /// Those with every word of the search in their name, and then those with it in their help.
    fn find(&self, available: impl Iterator<Item = Command>) -> Vec<Command> {
        let search = self.search.to_lowercase();
        let has_words = |text: String| search.split_whitespace().all(|word| text.to_lowercase().contains(word));
        let mut found: Vec<Command> = available
            .filter(|command| has_words(format!("{} {}", command.title(), command.description().help)))
            .collect();
        found.sort_by_key(|command| !has_words(command.title()));
        found
    }

    fn list(&self, ui: &mut Ui, found: &[Command], has_moved: bool) -> Option<Command> {
        let mut clicked = None;
        for (index, command) in found.iter().enumerate() {
            let button =
                Button::selectable(index == self.highlighted, command.title()).shortcut_text(command.keys(ui.ctx()));
            let response =
                ui.add(button.min_size([ui.available_width(), 20.0].into())).accessible_name(command.title());
            if has_moved && index == self.highlighted {
                response.scroll_to_me(None);
            }
            clicked = clicked.or(response.clicked().then_some(*command));
        }
        clicked
    }
}

/// `own` are the commands of the workspace called `workspace`.
pub fn shortcuts(ctx: &egui::Context, workspace: &str, own: &[Command]) -> Outcome {
    let rows = |commands: &mut dyn Iterator<Item = Command>| -> Vec<(String, String)> {
        commands
            .filter(|command| command.shortcut().is_some())
            .map(|command| (command.keys(ctx), command.title()))
            .collect()
    };
    let table = |ui: &mut Ui, title: &str, rows: Vec<(String, String)>| {
        section(ui, title);
        Grid::new(title).min_col_width(110.0).min_row_height(14.0).spacing([10.0, 3.0]).show(ui, |ui| {
            for (keys, action) in rows {
                ui.label(RichText::new(keys).strong());
                ui.label(action);
                ui.end_row();
            }
        });
    };
    let dialog = Modal::new(Id::unique("shortcuts")).show(ctx, |ui| {
        ui.heading("Shortcuts");
        ui.horizontal_top(|ui| {
            ui.vertical(|ui| table(ui, "Everywhere", rows(&mut Command::in_every_workspace())));
            ui.add_space(20.0);
            ui.vertical(|ui| {
                table(ui, workspace, rows(&mut own.iter().copied()));
                table(
                    ui,
                    "In the views",
                    POINTER_HELP.map(|(keys, action)| (keys.to_owned(), action.to_owned())).into(),
                );
            });
        });
        ui.add_space(6.0);
        ui.button("Close").clicked()
    });
    if dialog.inner || dialog.should_close() { Outcome::Closed } else { Outcome::Open }
}
