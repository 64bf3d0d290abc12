//! The editor's buttons, above the page.

use egui::Ui;

use super::FrameEditor;
use crate::app::command::Command;
use crate::app::command::atlas::Action;
use crate::app::services::Services;
use crate::atlas::Sheet;

const HINT: &str =
    "Drag to draw, move or resize. Shift picks several, Ctrl draws over a frame, and the right button pans.";

pub(crate) fn show(ui: &mut Ui, editor: &FrameEditor, sheet: &Sheet, services: &mut Services) {
    let buttons = [
        (Action::MergeFrames, editor.can_merge(sheet)),
        (Action::DeleteFrames, editor.can_delete(sheet)),
        (Action::Undo, !editor.undo_steps.is_empty()),
        (Action::Redo, !editor.redo_steps.is_empty()),
        (Action::SaveFrames, editor.drawn.is_some() || sheet.originals.is_empty()),
    ];
    for (action, is_enabled) in buttons {
        ui.add_enabled_ui(is_enabled, |ui| services.command_button(ui, Command::Atlas(action), |button| button));
    }
    if let [index] = editor.picked_in(sheet)[..] {
        let frame = &editor.frames(sheet)[index];
        ui.weak(format!("{}: {}", frame.label(), frame.rect));
    }
    ui.end_row();
    ui.weak(HINT);
}
