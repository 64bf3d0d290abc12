//! The selected frame at every level, over itself alone, with its numbers.

use egui::{Align2, Color32, FontId, Rect, Sense, Stroke, StrokeKind, Ui, pos2, vec2};
use image::RgbaImage;

use crate::app::atlas::model::Model;
use crate::app::atlas::scene::{Scene, Shown};
use crate::app::services::Services;
use crate::app::tasks::derived::{ByIdentity, Derived, Made};
use crate::app::widgets::picture::CpuPicture;
use crate::app::{theme, widgets};
use crate::atlas::Map;
use crate::atlas::report::strip;
use crate::support::text;

const LINE: f32 = 14.0;
const LABEL_WIDTH: f32 = 50.0;
/// Pictures are made in multiples of this many pixels, so that dragging a splitter doesn't remake them.
const SIDE_STEP: u32 = 32;

/// The frame, its map, and the pictures' side.
type Key = (Shown, (usize, Map), u32);
type Pictures = Vec<[RgbaImage; 2]>;
type Drawn = ByIdentity<Made<Key, Pictures>>;

#[derive(Default)]
pub struct StripPanel {
    side: u32,
    pictures: Derived<Key, Pictures>,
    textures: Vec<[CpuPicture<Drawn>; 2]>,
}

impl StripPanel {
    pub fn is_busy(&self) -> bool {
        self.pictures.is_running()
    }

    pub fn update(&mut self, services: &mut Services, model: &Model) {
        let Some((shown, frame)) = model.shown().zip(model.selection).filter(|_| self.side > 0) else {
            return self.pictures = Derived::default();
        };
        let map = shown.value.sheet.pages[shown.value.sheet.frames[frame].page].map_or_colour(model.view.map);
        self.pictures.follow(
            services,
            (shown, (frame, map), self.side),
            "Drawing the LOD strip",
            |(shown, at, side), _| {
                let Scene { sheet, report, .. } = &shown.value;
                let levels = &shown.value.image(sheet.frames[at.0].page, at.1).levels;
                Ok(strip::pictures(sheet, &report.conditions, levels, *at, report.max_lod, *side))
            },
        );
    }

    pub fn show(&mut self, ui: &mut Ui, model: &mut Model, shown: &Shown) {
        let Some(index) = model.selection else {
            return widgets::placeholder(ui, "Click a frame to see it at every LOD, and as it would be alone.");
        };
        let report = &shown.value.report;
        let palette = theme::palette(ui);
        let font = FontId::proportional(11.5);
        let lods = report.max_lod as usize + 1;
        let numbers = &report.frames[index];
        let rows = [("Bleed", &numbers.map(model.view.map).bleed), ("Halo", &numbers.halo)];
        let room = widgets::room_left(ui, 5.0);
        let width = (room.width() - LABEL_WIDTH).max(0.0) / lods as f32;
        let side = ((room.height() - 3.0 * LINE) / 2.0 - 3.0).min(width - 4.0).clamp(8.0, 256.0);
        let pixels = ((side * ui.pixels_per_point()) as u32).next_multiple_of(SIDE_STEP);
        if std::mem::replace(&mut self.side, pixels) != pixels {
            ui.ctx().request_repaint();
        }

        let picture_top = |row: usize| room.top() + LINE + 1.0 + row as f32 * (side + 3.0);
        let number_middle = |row: usize| picture_top(2) + (row as f32 + 0.5) * LINE;
        let label = |y: f32, words: &str| {
            ui.painter().text(pos2(room.left() + 2.0, y), Align2::LEFT_CENTER, words, font.clone(), palette.weak_text)
        };
        ["In atlas", "Alone"].iter().enumerate().for_each(|(row, name)| _ = label(picture_top(row) + side / 2.0, name));
        rows.iter().enumerate().for_each(|(row, (name, _))| _ = label(number_middle(row), name));
        self.textures.resize_with(lods, Default::default);
        for (lod, textures) in self.textures.iter_mut().enumerate() {
            let corner = pos2(room.left() + LABEL_WIDTH + lod as f32 * width, room.top() - 1.0);
            let column = Rect::from_min_size(corner, vec2(width, number_middle(1) + LINE / 2.0 + 1.0 - corner.y));
            let response = ui.interact(column, ui.scope_id().with(lod), Sense::click());
            response.widget_info(|| {
                egui::WidgetInfo::labeled(egui::accesskit::Role::Button, true, format!("Force LOD {lod}"))
            });
            if model.view.lod.round() as usize == lod || response.hovered() {
                let colour = if response.hovered() { palette.weak_text } else { palette.accent };
                ui.painter().rect_stroke(column, 3.0, Stroke::new(1.0, colour), StrokeKind::Inside);
            }
            let centred = |y: f32, words: String, colour| {
                ui.painter().text(pos2(column.center().x, y), Align2::CENTER_CENTER, words, font.clone(), colour)
            };
            centred(room.top() + LINE / 2.0, format!("LOD {lod}"), palette.text);
            for (row, (_, values)) in rows.iter().enumerate() {
                let is_fault = match row {
                    0 => values[lod] > report.threshold,
                    _ => shown.value.measurement.frames[index].lacks_dilation(lod as u32, report.threshold),
                };
                centred(
                    number_middle(row),
                    text::percent(values[lod]),
                    if is_fault { palette.bad } else { palette.weak_text },
                );
            }
            if let Some((made, pair)) = self.pictures.last().and_then(|made| Some((made, made.value.get(lod)?))) {
                for (row, (texture, picture)) in textures.iter_mut().zip(pair).enumerate() {
                    let size = vec2(picture.width() as f32, picture.height() as f32);
                    let place = Rect::from_center_size(
                        pos2(column.center().x, picture_top(row) + side / 2.0),
                        size * side / size.max_elem(),
                    );
                    let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
                    ui.painter().image(
                        texture.texture(ui, made.clone(), || picture.clone()),
                        place,
                        whole,
                        Color32::WHITE,
                    );
                }
            }
            if response
                .on_hover_text(
                    "Force this LOD in the atlas view. Faults are red; other halo is what dilation can't remove.",
                )
                .clicked()
            {
                model.step_to(lod as f32);
            }
        }
    }
}
