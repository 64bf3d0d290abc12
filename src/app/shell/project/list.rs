//! The project's assets, a row each. Only those in sight are drawn.

use std::path::PathBuf;
use std::sync::Arc;

use egui::text::{LayoutJob, TextWrapping};
use egui::{Color32, ColorImage, FontId, Rect, Response, ScrollArea, Sense, TextureHandle, Ui, Vec2, pos2, vec2};
use image::RgbaImage;

use crate::app::theme;
use crate::app::widgets::findings::verdict_colour;
use crate::project::audit::{AssetKind, Row};

const ROW_HEIGHT: f32 = 54.0;
const THUMBNAIL_SIDE: f32 = 48.0;

#[derive(Default)]
pub(super) struct RowList {
    /// The name of the row that was last opened.
    pub selected: Option<String>,
    /// The thumbnails that were in sight in the last frame.
    uploaded: Vec<(Arc<RgbaImage>, TextureHandle)>,
}

impl RowList {
    /// Returns the file of the row that the user clicks.
    pub(super) fn show(&mut self, ui: &mut Ui, rows: &[Arc<Row>]) -> Option<PathBuf> {
        let earlier = std::mem::take(&mut self.uploaded);
        let mut clicked = None;
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW_HEIGHT, rows.len(), |ui, in_sight| {
            for row in &rows[in_sight] {
                let texture = row.thumbnail.as_ref().map(|image| self.texture(ui, image, &earlier));
                let is_selected = self.selected.as_ref() == Some(&row.file);
                if draw(ui, row, texture.as_ref(), is_selected).clicked() && row.kind != AssetKind::Folder {
                    self.selected = Some(row.file.clone());
                    clicked = Some(row.path.clone());
                }
            }
        });
        clicked
    }

    fn texture(
        &mut self,
        ui: &Ui,
        image: &Arc<RgbaImage>,
        earlier: &[(Arc<RgbaImage>, TextureHandle)],
    ) -> TextureHandle {
        let texture = match earlier.iter().find(|(other, _)| Arc::ptr_eq(other, image)) {
            Some((_, texture)) => texture.clone(),
            None => {
                let pixels =
                    ColorImage::from_rgba_unmultiplied([image.width() as usize, image.height() as usize], image);
                ui.ctx().load_texture("thumbnail", pixels, egui::TextureOptions::LINEAR)
            }
        };
        self.uploaded.push((Arc::clone(image), texture.clone()));
        texture
    }
}

fn draw(ui: &mut Ui, row: &Row, thumbnail: Option<&TextureHandle>, is_selected: bool) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
    let verdict = if row.summary.starts_with(&row.verdict.to_string()) {
        row.summary.clone()
    } else {
        format!("{}: {}", row.verdict, row.summary)
    };
    response.widget_info(|| {
        egui::WidgetInfo::labeled(egui::accesskit::Role::Button, true, format!("{}. {verdict}", row.file))
    });
    let palette = theme::palette(ui);
    if is_selected || response.hovered() {
        ui.painter().rect_filled(rect, 3.0, if is_selected { palette.hovered } else { palette.control });
    }

    let frame = Rect::from_min_size(rect.min + Vec2::splat(3.0), Vec2::splat(THUMBNAIL_SIDE));
    ui.painter().rect_filled(frame, 2.0, theme::CANVAS);
    if let Some(texture) = thumbnail {
        let size = texture.size_vec2() * THUMBNAIL_SIDE / texture.size_vec2().max_elem();
        let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
        ui.painter().image(texture.id(), Rect::from_center_size(frame.center(), size), whole, Color32::WHITE);
    }

    let (folder, name) = row.file.rsplit_once('/').unwrap_or(("", &row.file));
    let place = if folder.is_empty() { row.kind.to_string() } else { format!("{} in {folder}", row.kind) };
    let lines = [
        (name, 13.0, palette.strong_text),
        (verdict.as_str(), 12.0, verdict_colour(ui, row.verdict)),
        (place.as_str(), 11.0, palette.weak_text),
    ];
    let mut corner = pos2(frame.right() + 7.0, frame.top());
    for (words, size, colour) in lines {
        let mut job = LayoutJob::simple_singleline(words.to_owned(), FontId::proportional(size), colour);
        job.wrap = TextWrapping::truncate_at_width(rect.right() - corner.x - 4.0);
        ui.painter().galley(corner, ui.painter().layout_job(job), colour);
        corner.y += THUMBNAIL_SIDE / 3.0;
    }
    response.on_hover_ui(|ui| {
        ui.strong(&row.file);
        ui.label(&verdict);
        for fault in row.faults() {
            ui.weak(fault.explanation());
        }
    })
}
