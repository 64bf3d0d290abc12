//! The cull from outside.

use egui::{Align2, Color32, FontId, Rect, Ui, Vec2, vec2};
use glam::DVec3;

use super::scene_view::{self, Outside};
use crate::app::services::Services;
use crate::app::theme;
use crate::app::widgets::form::{self, Help};
use crate::app::widgets::picture::GpuPicture;
use crate::app::widgets::{self, orbit, overlay};
use crate::app::world::Action;
use crate::app::world::culling::SharedCull;
use crate::app::world::document::WorldDocument;
use crate::render::world::WorldRenderer;
use crate::render::world::observer::{self, ObserverSettings};
use crate::support::camera::{Camera, Orbit};

#[derive(Default)]
pub(crate) struct ObserverPanel {
    pub settings: ObserverSettings,
    /// Relative to the culling camera's eye. `None` keeps its place by the camera as that turns.
    orbit: Option<Orbit>,
    /// The one that it last drew with.
    pub camera: Option<Camera>,
    picture: GpuPicture<Outside>,
}

impl ObserverPanel {
    pub(crate) fn reset(&mut self) {
        self.orbit = None;
    }

    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        document: &mut WorldDocument,
        culled: &SharedCull,
        renderer: &WorldRenderer,
        services: &mut Services,
    ) {
        if !document.is_presenting {
            self.toolbar(ui, document, services);
        }
        if self.settings.occluders {
            document.watch(ui.ctx());
        }
        let response = widgets::canvas(ui, "Observer view");
        let mut orbit = self.orbit.unwrap_or_else(|| {
            let usual = self.settings.usual_orbit(culled);
            // A narrow panel would cut off the sides.
            Orbit { distance: usual.distance / orbit::aspect(response.rect).clamp(0.5, 1.0), ..usual }
        });
        if orbit::steer(&mut orbit, &response) {
            self.orbit = Some(orbit);
        }
        let camera = Orbit { target: orbit.target + culled.camera.eye, ..orbit }.camera(orbit::aspect(response.rect));
        self.camera = Some(camera);
        let outside = Outside::new(document, culled, camera, self.settings);
        self.picture.show(ui, response.rect, services, outside.clone(), |target| {
            renderer.draw_observer(&outside.observed(), culled.meshes()?, &camera, target);
            Ok(())
        });
        scene_view::outline_selection(ui, &response, &camera, document, culled);
        orbit::axis_gizmo(&ui.painter_at(response.rect), &camera, response.rect, DVec3::AXES);
        if document.is_presenting {
            self.legend(ui, response.rect, document);
        }
        if let Some(ray) = scene_view::pointer_ray(&response, &camera) {
            let help =
                "Drawn sections show their blocks; culled ones are boxes. Click one to select it, drag to orbit.";
            services.status = Some(help.to_owned());
            if response.clicked() {
                document.selection = outside.section_along(ray);
                ui.ctx().request_repaint();
            }
        }
    }

    /// In letters as large as the Camera's captions.
    fn legend(&self, ui: &Ui, picture: Rect, document: &WorldDocument) {
        let size = (picture.height() / 28.0).clamp(14.0, 38.0);
        let painter = ui.painter_at(picture);
        let mut at = picture.left_bottom() + vec2(size, -size);
        let marks = self.settings.legend(document.rays.is_on);
        for (colour, name) in marks.into_iter().rev() {
            let square = Rect::from_center_size(at, Vec2::splat(0.7 * size));
            painter.rect_filled(square, 2.0, theme::opaque(colour));
            painter.text(
                at + Vec2::X * 0.8 * size,
                Align2::LEFT_CENTER,
                name,
                FontId::proportional(size.round()),
                Color32::WHITE,
            );
            at.y -= 1.3 * size;
        }
    }

    fn toolbar(&mut self, ui: &mut Ui, document: &WorldDocument, services: &mut Services) {
        let before = self.settings.above;
        let settings = &mut self.settings;
        let help = Help::flag::<ObserverSettings>;
        widgets::toolbar(ui, |ui| {
            Action::Freeze.button(ui, document.frozen.is_some(), services);
            form::checkbox(ui, "From above", help("above"), &mut settings.above);
            form::checkbox(ui, "Occluders", help("occluders"), &mut settings.occluders);
            overlay::swatch(ui, theme::opaque(observer::OCCLUDER_COLOUR), "");
        });
        widgets::toolbar(ui, |ui| {
            let help = Help::Text("Box each section that is in the frustum but was found hidden.");
            form::inverted_checkbox(ui, "Occluded", help, &mut settings.hide_occluded);
            overlay::swatch(ui, theme::opaque(observer::OCCLUDED_COLOUR), "");
            let help = Help::Text("Box the top section of each column outside the frustum.");
            form::inverted_checkbox(ui, "Outside", help, &mut settings.hide_outside);
            overlay::swatch(ui, theme::opaque(observer::OUTSIDE_COLOUR), "");
            if document.rays.is_on {
                overlay::swatch(ui, theme::opaque(observer::NEEDLESS_COLOUR), "Needless");
                overlay::swatch(ui, theme::opaque(observer::WRONG_COLOUR), "Wrong");
            }
        });
        if self.settings.above != before {
            self.reset();
        }
    }
}
