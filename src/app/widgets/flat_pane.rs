//! A 2D view: drag pans, and the wheel zooms at the pointer.

use egui::{Color32, FontId, Painter, Pos2, Rect, Response, Stroke, StrokeKind, Ui, pos2};
use glam::{DVec2, UVec2};

use super::{canvas, zoom_input};
use crate::app::theme;
use crate::support::camera::FlatView;

/// In pixels to a texel.
const ZOOMS: std::ops::RangeInclusive<f64> = 0.01..=400.0;
/// In points. Lines any closer would hide the picture.
const FINEST_GRID: f32 = 7.0;
/// In points: room for nine letters.
const SMALLEST_LABELLED: f32 = 60.0;

#[derive(Default)]
pub(crate) struct FlatPane {
    /// Whether a drag with the primary button is its owner's to use, so that only the other buttons pan.
    pub leaves_primary_drags: bool,
    /// `None` fits the whole image, also when the panel or the image changes size.
    view: Option<FlatView>,
    /// Texels to bring into view once the panel's size is known.
    framing: Option<[DVec2; 2]>,
    shown: Option<FlatView>,
}

/// A flat pane in one frame.
pub(crate) struct FlatCanvas {
    pub response: Response,
    pub painter: Painter,
    pub view: FlatView,
    image_size: UVec2,
    pub points_per_texel: f64,
}

impl FlatPane {
    pub(crate) fn fit(&mut self) {
        self.view = None;
    }

    pub(crate) fn show_actual_size(&mut self) {
        self.view = self.shown.map(|view| FlatView { zoom: 1.0, ..view });
    }

    /// Pans and zooms to these texels.
    pub(crate) fn frame(&mut self, min: DVec2, max: DVec2) {
        self.framing = Some([min, max]);
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, name: &str, image_size: UVec2) -> FlatCanvas {
        let response = canvas(ui, name);
        let in_pixels =
            |points: egui::Vec2| DVec2::new(points.x.into(), points.y.into()) * f64::from(ui.pixels_per_point());
        let room = in_pixels((response.rect.size() - egui::Vec2::splat(12.0)).max(egui::Vec2::splat(1.0)));
        if let Some([min, max]) = self.framing.take() {
            self.view = Some(FlatView::fitting(min, max, room));
        }
        let mut view = self.view.unwrap_or_else(|| FlatView::fitting(DVec2::ZERO, image_size.as_dvec2(), room));

        let is_owners = self.leaves_primary_drags && response.dragged_by(egui::PointerButton::Primary);
        let drag = if is_owners { DVec2::ZERO } else { in_pixels(response.drag_delta()) };
        let zoom = zoom_input(&response);
        if drag != DVec2::ZERO || zoom != 1.0 {
            let pointer =
                in_pixels(response.hover_pos().map_or(egui::Vec2::ZERO, |pointer| pointer - response.rect.center()));
            let anchor = view.centre + (pointer - drag) / view.zoom;
            view.zoom = (view.zoom * zoom).clamp(*ZOOMS.start(), *ZOOMS.end());
            view.centre = (anchor - pointer / view.zoom).clamp(DVec2::ZERO, image_size.as_dvec2());
            self.view = Some(view);
        }
        self.shown = Some(view);
        let points_per_texel = view.zoom / f64::from(ui.pixels_per_point());
        FlatCanvas { painter: ui.painter_at(response.rect), response, view, image_size, points_per_texel }
    }
}

impl FlatCanvas {
    pub(crate) fn to_screen(&self, texel: DVec2) -> Pos2 {
        let offset = ((texel - self.view.centre) * self.points_per_texel).as_vec2();
        self.response.rect.center() + egui::vec2(offset.x, offset.y)
    }

    pub(crate) fn to_texels(&self, point: Pos2) -> DVec2 {
        let offset = point - self.response.rect.center();
        self.view.centre + DVec2::new(offset.x.into(), offset.y.into()) / self.points_per_texel
    }

    pub(crate) fn rect_of(&self, min: DVec2, max: DVec2) -> Rect {
        Rect::from_min_max(self.to_screen(min), self.to_screen(max))
    }

    /// The position under the pointer, if that is on the image.
    pub(crate) fn hovered(&self) -> Option<DVec2> {
        let is_on_image = |at: &DVec2| at.cmpge(DVec2::ZERO).all() && at.cmplt(self.image_size.as_dvec2()).all();
        self.response.hover_pos().map(|pointer| self.to_texels(pointer)).filter(is_on_image)
    }

    pub(crate) fn image(&self, texture: egui::TextureId) {
        let whole = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
        self.painter.image(texture, self.rect_of(DVec2::ZERO, self.image_size.as_dvec2()), whole, Color32::WHITE);
    }

    /// Lines every `pitch` texels, once the zoom leaves room for them.
    pub(crate) fn grid(&self, pitch: DVec2) {
        if ((pitch.min_element() * self.points_per_texel) as f32) < FINEST_GRID {
            return;
        }
        let image = self.rect_of(DVec2::ZERO, self.image_size.as_dvec2());
        let seen = image.intersect(self.response.rect);
        let first = (self.to_texels(seen.min) / pitch).ceil().as_ivec2();
        let last = (self.to_texels(seen.max) / pitch).floor().as_ivec2();
        let stroke = Stroke::new(1.0, theme::GRID_LINE);
        for column in first.x..=last.x {
            self.painter.vline(self.to_screen(pitch * f64::from(column)).x, seen.y_range(), stroke);
        }
        for row in first.y..=last.y {
            self.painter.hline(seen.x_range(), self.to_screen(pitch * f64::from(row)).y, stroke);
        }
    }

    /// Writes each cell's value on it, once the zoom leaves room. A cell is `pitch` texels wide.
    pub(crate) fn values(&self, pitch: DVec2, text_of: impl Fn(UVec2) -> String) {
        if ((pitch.min_element() * self.points_per_texel) as f32) < SMALLEST_LABELLED {
            return;
        }
        let first = (self.to_texels(self.response.rect.min) / pitch).as_uvec2();
        let last = (self.to_texels(self.response.rect.max) / pitch).as_uvec2();
        let end = (last + 1).min((self.image_size.as_dvec2() / pitch).round().as_uvec2());
        for cell in (first.y..end.y).flat_map(|y| (first.x..end.x).map(move |x| UVec2::new(x, y))) {
            let galley = self.painter.layout_no_wrap(text_of(cell), FontId::monospace(10.0), theme::OVERLAY_TEXT);
            let card = Rect::from_center_size(self.to_screen((cell.as_dvec2() + 0.5) * pitch), galley.size());
            self.painter.rect_filled(card.expand(2.0), 2.0, theme::OVERLAY_FILL);
            self.painter.galley(card.min, galley, theme::OVERLAY_TEXT);
        }
    }

    /// Marks the selection, with a dark rim so that it shows on any colour.
    pub(crate) fn outline(&self, min: DVec2, max: DVec2) {
        let rect = self.rect_of(min, max);
        self.painter.rect_stroke(
            rect,
            0.0,
            Stroke::new(theme::SELECTION.width + 1.0, Color32::BLACK),
            StrokeKind::Outside,
        );
        self.painter.rect_stroke(rect, 0.0, theme::SELECTION, StrokeKind::Outside);
    }
}
