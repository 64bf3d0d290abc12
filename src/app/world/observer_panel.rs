//! The culled frame from outside.

use egui::Ui;
use glam::DVec3;

use super::model::{Frame, Model};
use crate::app::command::Command;
use crate::app::services::Services;
use crate::app::theme;
use crate::app::widgets::form::{self, Help};
use crate::app::widgets::picture::GpuPicture;
use crate::app::widgets::{self, orbit, overlay};
use crate::render::world::WorldRenderer;
use crate::render::world::observer::{self, OCCLUDED_COLOUR, OUTSIDE_COLOUR, ObserverSettings};
use crate::support::camera::{Camera, Orbit};

#[derive(Default)]
pub struct ObserverPanel {
    settings: ObserverSettings,
    /// Relative to the culling camera's eye. `None` stays behind its shoulder as it turns.
    orbit: Option<Orbit>,
    picture: GpuPicture<(Frame, Camera, ObserverSettings)>,
}

impl ObserverPanel {
    pub fn reset(&mut self) {
        self.orbit = None;
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        model: &Model,
        frame: &Frame,
        renderer: &mut WorldRenderer,
        services: &mut Services,
    ) {
        widgets::toolbar(ui, |ui| {
            services.command_button(ui, Command::World(super::Action::Freeze), |button| {
                button.selected(model.frozen.is_some())
            });
            let marks = [
                (
                    "Occluded",
                    OCCLUDED_COLOUR,
                    &mut self.settings.hide_occluded,
                    "Box each section that is in the frustum but was found hidden.",
                ),
                (
                    "Outside frustum",
                    OUTSIDE_COLOUR,
                    &mut self.settings.hide_outside,
                    "Box the top section of each column outside the frustum.",
                ),
            ];
            for (name, colour, is_hidden, help) in marks {
                form::inverted_checkbox(ui, name, Help::Text(help), is_hidden);
                overlay::swatch(ui, theme::opaque(colour), "");
            }
        });
        let response = widgets::canvas(ui, "Observer view");
        let mut orbit = self.orbit.unwrap_or_else(|| observer::usual_orbit(&frame.camera, frame.settings.distance));
        if orbit::steer(&mut orbit, &response) {
            self.orbit = Some(orbit);
        }
        let camera = Orbit { target: orbit.target + frame.camera.eye, ..orbit }.camera(orbit::aspect(response.rect));
        let key = (frame.clone(), camera, self.settings);
        self.picture.show(ui, response.rect, services, key, |target| {
            renderer.draw_observer(frame, &camera, self.settings, target)
        });
        orbit::axis_gizmo(&ui.painter_at(response.rect), &camera, response.rect, DVec3::AXES);
        if response.hovered() {
            services.status = Some("Drawn sections show their blocks; culled ones are boxes. Drag to orbit, right-drag to pan, scroll to zoom.".to_owned());
        }
    }
}
