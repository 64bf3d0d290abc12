//! A list of named values.
//!
//! It is no `egui::Grid`, because a new grid has egui lay out the whole window twice in one frame.

use egui::{Color32, Label, TextStyle, Ui, vec2};

use crate::app::theme;

const ROW_HEIGHT: f32 = 15.0;
/// In a narrower column, numbers such as 144x144x900 would be broken in two.
const LEAST_VALUE_WIDTH: f32 = 96.0;

/// Names on the left, values on the right. In a narrow panel each value runs on from its name.
pub(crate) fn facts<Name: AsRef<str>>(ui: &mut Ui, rows: impl IntoIterator<Item = (Name, String)>) {
    let rows: Vec<(Name, String)> = rows.into_iter().collect();
    let name_width = rows.iter().map(|(name, _)| width_of(ui, name.as_ref())).fold(theme::LABEL_WIDTH, f32::max);
    ui.vertical(|ui| {
        ui.spacing_mut().item_spacing = vec2(10.0, 3.0);
        ui.spacing_mut().interact_size.y = ROW_HEIGHT;
        let has_columns = ui.available_width() - name_width - ui.spacing().item_spacing.x >= LEAST_VALUE_WIDTH;
        for (name, value) in rows {
            let value = Label::new(value).wrap().selectable(true);
            if has_columns {
                in_columns(ui, name.as_ref(), name_width, value);
            } else {
                run_on(ui, name.as_ref(), value);
            }
        }
    });
}

fn in_columns(ui: &mut Ui, name: &str, name_width: f32, value: Label) {
    ui.horizontal_top(|ui| {
        let name = ui.weak(name);
        ui.add_space(name_width - name.rect.width());
        ui.add(value);
    });
}

fn run_on(ui: &mut Ui, name: &str, value: Label) {
    ui.horizontal_wrapped(|ui| {
        ui.weak(name);
        ui.add(value);
    });
}

fn width_of(ui: &Ui, name: &str) -> f32 {
    let font = TextStyle::Body.resolve(ui.style());
    ui.painter().layout_no_wrap(name.to_owned(), font, Color32::PLACEHOLDER).size().x
}
