//! The selected frame in numbers, or with none, the whole atlas.

use egui::Ui;

use super::model::{Model, Shown};
use crate::app::theme;
use crate::app::widgets::{bar, facts, section};
use crate::support::text;

pub fn show(ui: &mut Ui, model: &Model, shown: &Shown) {
    let (sheet, report, palette) = (&shown.value.sheet, &shown.value.report, theme::palette(ui));
    let Some(index) = model.selection else {
        section(ui, "Frames that bleed");
        for (lod, count) in report.bleeding_frames.iter().enumerate() {
            bar(
                ui,
                &format!("LOD {lod}"),
                *count as f32 / sheet.frames.len() as f32,
                &text::count(*count),
                palette.bad,
            );
        }
        ui.add_space(6.0);
        ui.weak("Click a frame, in the atlas or in the table, for its own numbers.");
        return;
    };
    let (frame, measured) = (&sheet.frames[index], &report.frames[index]);
    ui.strong(&frame.name);
    let mut rows = vec![("Rect", frame.rect.to_string())];
    rows.extend((frame.rotation != 0).then(|| ("Turned", format!("{}° clockwise", frame.rotation))));
    let is_trimmed = frame.source_size.element_product() as usize != frame.rect.area();
    rows.extend(is_trimmed.then(|| {
        (
            "Trimmed",
            format!("from {}x{} at {}, {}", frame.source_size.x, frame.source_size.y, frame.offset.x, frame.offset.y),
        )
    }));
    facts(ui, rows);
    for (title, values, colour) in
        [("Worst bleed", &measured.bleed, palette.bad), ("Worst reach", &measured.reach, palette.warning)]
    {
        section(ui, title);
        for (lod, value) in values.iter().enumerate() {
            bar(ui, &format!("LOD {lod}"), *value, &text::percent(*value), colour);
        }
    }
}
