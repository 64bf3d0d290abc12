//! The panels on whether a volume fits, and on making it fit.

pub(crate) mod answer;
pub(crate) mod cost;
pub(crate) mod fit;
pub(crate) mod timeline;

use egui::{DragValue, Ui};

use crate::app::widgets::form::Help;

const BUDGET_HELP: Help = Help::Text("What a frame may stream. Engines slow down at 30 to 50 MB.");

/// Returns whether it was changed.
fn budget_field(ui: &mut Ui, name: &str, megabytes: &mut f32) -> bool {
    let speed = *megabytes / 100.0;
    let field = DragValue::new(megabytes).range(0.001..=10_000.0).speed(speed).max_decimals(4).suffix(" MB");
    BUDGET_HELP.attach(ui.add(field).accessible_name(name)).changed()
}
