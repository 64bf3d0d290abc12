//! The Map panel: the views of a comparison from above, marked by how badly one culler does at each.

use egui::{Align2, Color32, Pos2, Rect, Ui, Vec2, pos2, vec2};

use super::study::{Studied, StudyPanel};
use crate::app::services::Services;
use crate::app::tasks::derived::ByIdentity;
use crate::app::theme;
use crate::app::widgets::form::{self, Choice, Help};
use crate::app::widgets::picture::CpuPicture;
use crate::app::widgets::{self, overlay, stale};
use crate::app::world::document::WorldDocument;
use crate::render::world::observer::{NEEDLESS_COLOUR, WRONG_COLOUR};
use crate::support::text;

/// In points.
const RADII: [f32; 2] = [2.0, 11.0];

#[derive(Default)]
pub(crate) struct MapPanel {
    /// Which of the study's rows is shown.
    row: usize,
    land: CpuPicture<ByIdentity<Studied>>,
}

impl MapPanel {
    /// Returns whether the camera was sent somewhere.
    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        panel: &StudyPanel,
        document: &mut WorldDocument,
        services: &mut Services,
    ) -> bool {
        let Some(studied) = panel.studied() else {
            widgets::placeholder(
                ui,
                "Press V to compare the cullers over many views. This then shows where each does worst.",
            );
            return false;
        };
        let study = &studied.study;
        self.row = self.row.min(study.rows.len() - 1);
        let mut chosen = None;
        stale::part(ui, panel.stale(document).as_ref(), |ui| {
            widgets::toolbar(ui, |ui| {
                let rows = study.rows.iter().enumerate().map(|(index, row)| Choice::new(index, &row.contender.name));
                form::dropdown(
                    ui,
                    "Mapped culler",
                    Help::Text("Whose results are marked."),
                    170.0,
                    &mut self.row,
                    rows.collect(),
                );
                if ui.button("Go to its worst").on_hover_text("Go to the ringed view.").clicked() {
                    chosen = study.worst_view(self.row);
                }
            });
            widgets::toolbar(ui, |ui| {
                overlay::swatch(ui, theme::opaque(NEEDLESS_COLOUR), "Circle's area: needless draws");
                overlay::swatch(ui, theme::opaque(WRONG_COLOUR), "Square: wrong cull");
            });
        });
        let chosen = self.map(ui, studied, document, services).or(chosen);
        if let Some(index) = chosen {
            document.go_to_measured(&studied.views[index], &study.rows[self.row].contender);
            ui.ctx().request_repaint();
        }
        chosen.is_some()
    }

    /// Returns the view that was clicked.
    fn map(
        &mut self,
        ui: &mut Ui,
        studied: &ByIdentity<Studied>,
        document: &WorldDocument,
        services: &mut Services,
    ) -> Option<usize> {
        let study = &studied.study;
        let response = widgets::canvas(ui, "Map view");
        let square = Rect::from_center_size(response.rect.center(), Vec2::splat(response.rect.size().min_elem()));
        let painter = ui.painter_at(response.rect);
        let texture = self.land.texture(ui, studied.clone(), || study.map.picture.clone());
        painter.image(texture, square, Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)), Color32::WHITE);
        let on_screen = |eye| square.lerp_inside(study.map.place_of(eye).as_vec2().to_array());

        let most = study.views.iter().map(|view| view.needless(self.row)).max().unwrap_or(0).max(1) as f32;
        for view in &study.views {
            let at = on_screen(view.eye);
            let radius = (RADII[1] * (view.needless(self.row) as f32 / most).sqrt()).max(RADII[0]);
            let ahead = vec2(view.forward.x as f32, view.forward.z as f32).normalized();
            painter.circle(at, radius, theme::opaque(NEEDLESS_COLOUR).gamma_multiply(0.75), (1.0, Color32::BLACK));
            painter.line_segment([at, at + ahead * (radius + 4.0)], (1.0, Color32::BLACK));
        }
        for view in study.views.iter().filter(|view| view.results[self.row].wrong > 0) {
            let mark = Rect::from_center_size(on_screen(view.eye), Vec2::splat(8.0));
            painter.rect(mark, 0.0, theme::opaque(WRONG_COLOUR), (1.0, Color32::BLACK), egui::StrokeKind::Outside);
        }
        if let Some(worst) = study.worst_view(self.row) {
            painter.circle_stroke(on_screen(study.views[worst].eye), RADII[1] + 3.0, theme::SELECTION);
        }
        overlay::ring(&painter, on_screen(document.flight.eye));
        overlay::caption(
            ui,
            response.rect,
            Align2::LEFT_BOTTOM,
            format!("{} blocks", text::count(study.map.blocks as u64)),
        );

        let pointer = response.hover_pos().or(response.interact_pointer_pos())?;
        let distance = |index: &usize| on_screen(study.views[*index].eye).distance(pointer);
        let nearest = (0..study.views.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
        let view = &study.views[nearest];
        let outcome = view.results[self.row];
        services.status = Some(format!(
            "View {} at {:.0}: {} drawn, {} truly visible, {} wrong. Click to go there.",
            nearest + 1,
            view.eye,
            text::count(outcome.drawn),
            text::count(view.visible),
            text::count(outcome.wrong)
        ));
        response.clicked().then_some(nearest)
    }
}
