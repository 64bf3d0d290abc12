//! The selected frame at every level, over itself alone, with its numbers.

use egui::{Align2, Color32, FontId, Pos2, Rect, Sense, Stroke, StrokeKind, Ui, pos2, vec2};

use crate::app::atlas::document::AtlasDocument;
use crate::app::atlas::inspected::ShownSheet;
use crate::app::services::Services;
use crate::app::tasks::derived::{ByIdentity, Derived, Made};
use crate::app::widgets::picture::CpuPicture;
use crate::app::{theme, widgets};
use crate::atlas::{self, LodPictures, Place};
use crate::support::text;

const LINE: f32 = 14.0;
const LABEL_WIDTH: f32 = 50.0;
const MARGIN: f32 = 5.0;
/// Room for a number.
const LEAST_COLUMN_WIDTH: f32 = 38.0;
/// Pictures are made in multiples of this many pixels, so that dragging a splitter doesn't remake them.
const SIDE_STEP: u32 = 32;

#[derive(Clone, PartialEq)]
struct StripKey {
    shown: ShownSheet,
    /// The frame and its map, at the last LOD to draw.
    last: Place,
    /// Of a picture, in pixels.
    side: u32,
}

type DrawnStrip = ByIdentity<Made<StripKey, Vec<LodPictures>>>;

#[derive(Default)]
pub(crate) struct StripPanel {
    /// 0 until the panel has been seen.
    side: u32,
    pictures: Derived<StripKey, Vec<LodPictures>>,
    /// For each LOD, one for each row of pictures.
    textures: Vec<[CpuPicture<DrawnStrip>; 2]>,
}

/// Where the strip's parts go: a column for each LOD, with a title, two pictures and two numbers.
struct StripGrid {
    room: Rect,
    column_width: f32,
    picture_side: f32,
}

impl StripGrid {
    fn new(room: Rect, lods: usize) -> Self {
        let column_width = (room.width() - LABEL_WIDTH).max(0.0) / lods as f32;
        let picture_side = ((room.height() - 3.0 * LINE) / 2.0 - 3.0).min(column_width - 4.0).clamp(8.0, 256.0);
        Self { room, column_width, picture_side }
    }

    fn picture_top(&self, row: usize) -> f32 {
        self.room.top() + LINE + 1.0 + row as f32 * (self.picture_side + 3.0)
    }

    fn picture_middle(&self, row: usize) -> f32 {
        self.picture_top(row) + self.picture_side / 2.0
    }

    fn number_middle(&self, row: usize) -> f32 {
        self.picture_top(2) + (row as f32 + 0.5) * LINE
    }

    fn column(&self, lod: usize) -> Rect {
        let corner = pos2(self.room.left() + LABEL_WIDTH + lod as f32 * self.column_width, self.room.top() - 1.0);
        Rect::from_min_size(corner, vec2(self.column_width, self.number_middle(1) + LINE / 2.0 + 1.0 - corner.y))
    }
}

impl StripPanel {
    pub(crate) fn is_busy(&self) -> bool {
        self.pictures.is_running()
    }

    pub(crate) fn update(&mut self, services: &mut Services, document: &AtlasDocument) {
        let Some(key) = self.wanted(document) else {
            self.pictures = Derived::default();
            return;
        };
        self.pictures.follow(services, key, "Drawing the LOD strip", |StripKey { shown, last, side }, _| {
            let sheet = &shown.value.sheet;
            let levels = &shown.value.map(sheet.frames[last.frame].page, last.map).levels;
            Ok(atlas::lod_strip(sheet, &shown.value.report().conditions, levels, *last, *side))
        });
    }

    fn wanted(&self, document: &AtlasDocument) -> Option<StripKey> {
        if self.side == 0 {
            return None;
        }
        let shown = document.shown()?;
        let frame = document.selection?;
        let sheet = &shown.value.sheet;
        let map = sheet.pages[sheet.frames[frame].page].map_or_colour(document.view.map);
        let last = Place { frame, lod: shown.value.report().max_lod, map };
        Some(StripKey { shown, last, side: self.side })
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, document: &mut AtlasDocument, shown: &ShownSheet) {
        let Some(index) = document.selection else {
            return widgets::placeholder(ui, "Click a frame to see it at every LOD, and as it would be alone.");
        };
        let least_width = LABEL_WIDTH + 2.0 * MARGIN + LEAST_COLUMN_WIDTH * (shown.value.report().max_lod + 1) as f32;
        widgets::at_least_as_wide(ui, least_width, |ui| self.show_frame(ui, document, shown, index));
    }

    fn show_frame(&mut self, ui: &mut Ui, document: &mut AtlasDocument, shown: &ShownSheet, index: usize) {
        let report = shown.value.report();
        let palette = theme::palette(ui);
        let lods = report.max_lod as usize + 1;
        let grid = StripGrid::new(widgets::room_left(ui, MARGIN), lods);
        let pixels = ((grid.picture_side * ui.pixels_per_point()) as u32).next_multiple_of(SIDE_STEP);
        if self.side != pixels {
            self.side = pixels;
            ui.ctx().request_repaint();
        }

        for (y, name) in [
            (grid.picture_middle(0), "In atlas"),
            (grid.picture_middle(1), "Alone"),
            (grid.number_middle(0), "Bleed"),
            (grid.number_middle(1), if shown.value.sheet.model.is_some() { "" } else { "Halo" }),
        ] {
            write(ui, pos2(grid.room.left() + 2.0, y), Align2::LEFT_CENTER, name, palette.weak_text);
        }
        self.textures.resize_with(lods, Default::default);
        for lod in 0..lods {
            let column = grid.column(lod);
            let response = ui.interact(column, ui.scope_id().with(lod), Sense::click());
            response.widget_info(|| {
                egui::WidgetInfo::labeled(egui::accesskit::Role::Button, true, format!("Force LOD {lod}"))
            });
            if document.view.lod.round() as usize == lod || response.hovered() {
                let colour = if response.hovered() { palette.weak_text } else { palette.accent };
                ui.painter().rect_stroke(column, 3.0, Stroke::new(1.0, colour), StrokeKind::Inside);
            }
            let x = column.center().x;
            write(
                ui,
                pos2(x, grid.room.top() + LINE / 2.0),
                Align2::CENTER_CENTER,
                &format!("LOD {lod}"),
                palette.text,
            );

            let number = |row: usize, words: &str, is_fault: bool| {
                let colour = if is_fault { palette.bad } else { palette.weak_text };
                write(ui, pos2(x, grid.number_middle(row)), Align2::CENTER_CENTER, words, colour);
            };
            let bleed = report.frames[index].map(document.view.map).bleed[lod];
            number(0, &text::percent(bleed), bleed > report.threshold);
            let measured_halo = report.frames[index].halo.get(lod).copied();
            let halo = text::percent(measured_halo.unwrap_or(0.0));
            let has_halo = shown.value.measurement().frames[index].lacks_dilation(lod as u32, report.threshold);
            if measured_halo.is_some() {
                number(1, if has_halo { &halo } else { "none" }, has_halo);
            }
            self.draw_pictures(ui, &grid, lod);

            let mut help = "Force this LOD in the atlas view. Faults are red.".to_owned();
            if !has_halo && measured_halo > Some(report.threshold) {
                help += &format!(" The art's own soft edges shift its colour by up to {halo}, which needs no fix.");
            }
            if response.on_hover_text(help).clicked() {
                document.step_to(lod as f32);
            }
        }
    }

    fn draw_pictures(&mut self, ui: &mut Ui, grid: &StripGrid, lod: usize) {
        let Some(made) = self.pictures.last() else { return };
        let Some(LodPictures { in_atlas, isolated }) = made.value.get(lod) else { return };
        for (row, picture) in [in_atlas, isolated].into_iter().enumerate() {
            let size = vec2(picture.width() as f32, picture.height() as f32);
            let centre = pos2(grid.column(lod).center().x, grid.picture_middle(row));
            let place = Rect::from_center_size(centre, size * grid.picture_side / size.max_elem());
            let texture = self.textures[lod][row].texture(ui, made.clone(), || picture.clone());
            ui.painter().image(texture, place, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);
        }
    }
}

fn write(ui: &Ui, at: Pos2, align: Align2, words: &str, colour: Color32) {
    ui.painter().text(at, align, words, FontId::proportional(11.5), colour);
}
