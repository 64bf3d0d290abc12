//! First-person flight, drawing only what the culler passed.

use egui::{Align2, Ui};

use super::model::{Frame, Model};
use crate::app::services::Services;
use crate::app::widgets::picture::GpuPicture;
use crate::app::widgets::{self, orbit, overlay};
use crate::render::world::WorldRenderer;
use crate::render::world::observer::ObserverSettings;
use crate::support::camera::Camera;
use crate::support::text;

#[derive(Default)]
pub struct CameraPanel {
    /// With the flying camera, while the culling camera is frozen.
    picture: GpuPicture<(Frame, Option<Camera>)>,
}

impl CameraPanel {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        model: &mut Model,
        frame: &Frame,
        renderer: &mut WorldRenderer,
        services: &mut Services,
    ) {
        let response = widgets::canvas(ui, "Camera view");
        let (rect, before) = (response.rect, model.flight.camera());
        model.flight.aspect = orbit::aspect(rect);
        model.flight.look(&response);
        if model.flight.camera() != before {
            ui.ctx().request_repaint();
        }

        let outside = model.frozen.map(|_| model.flight.camera());
        self.picture.show(ui, rect, services, (frame.clone(), outside), |target| match &outside {
            Some(camera) => renderer.draw_observer(
                frame,
                camera,
                ObserverSettings { hide_occluded: false, hide_outside: true },
                target,
            ),
            None => renderer.draw_camera(frame, target),
        });
        let counts =
            format!("{} of {} sections drawn", text::count(frame.funnel.drawn), text::count(frame.funnel.in_frustum));
        overlay::caption(ui, rect, Align2::LEFT_TOP, counts);
        if outside.is_some() {
            overlay::caption(ui, rect, Align2::CENTER_BOTTOM, "Frozen: fly round what was drawn. X lets go.");
        } else if frame.is_eye_buried {
            overlay::caption(ui, rect, Align2::CENTER_BOTTOM, "The eye is inside a block, so only the frustum culls.");
        }
        if response.hovered() || response.dragged() {
            services.status = Some(format!(
                "Eye at {:.1}. Drag to look; WASD flies, Q and E go down and up, Shift is faster.",
                model.flight.eye
            ));
        }
    }
}
