//! The list of shortcuts.

use egui::{Grid, Id, Modal, RichText, Ui};

use crate::app::command::Command;
use crate::app::shell::command_palette::DialogState;
use crate::app::widgets::section;

const POINTER_HELP: [(&str, &str); 6] = [
    ("Drag", "Pan a 2D view, orbit a 3D one, or look round in the world"),
    ("Right or middle drag", "Pan a 3D view"),
    ("Wheel", "Zoom at the pointer"),
    ("Click", "Select, in every panel at once"),
    ("W A S D, Q E", "Fly through the world, down and up"),
    ("Shift", "Fly faster"),
];

/// `own` are the commands of the workspace called `workspace`.
pub(crate) fn show(ctx: &egui::Context, workspace: &str, own: Vec<Command>) -> DialogState {
    let dialog = Modal::new(Id::unique("shortcuts")).show(ctx, |ui| {
        ui.heading("Shortcuts");
        ui.horizontal_top(|ui| {
            ui.vertical(|ui| command_table(ui, "Everywhere", Command::in_every_workspace()));
            ui.add_space(20.0);
            ui.vertical(|ui| {
                command_table(ui, workspace, own.into_iter());
                table(ui, "In the views", POINTER_HELP);
            });
        });
        ui.add_space(6.0);
        ui.button("Close").clicked()
    });
    if dialog.inner || dialog.should_close() { DialogState::Closed } else { DialogState::Open }
}

/// Lists those of `commands` that have a shortcut.
fn command_table(ui: &mut Ui, title: &str, commands: impl Iterator<Item = Command>) {
    let ctx = ui.ctx().clone();
    let with_shortcut = commands.filter(|command| command.shortcut().is_some());
    table(ui, title, with_shortcut.map(|command| (command.keys(&ctx), command.title())));
}

fn table<Text: Into<String>>(ui: &mut Ui, title: &str, rows: impl IntoIterator<Item = (Text, Text)>) {
    section(ui, title);
    Grid::new(title).min_col_width(110.0).min_row_height(14.0).spacing([10.0, 3.0]).show(ui, |ui| {
        for (keys, action) in rows {
            ui.label(RichText::new(keys).strong());
            ui.label(action.into());
            ui.end_row();
        }
    });
}
