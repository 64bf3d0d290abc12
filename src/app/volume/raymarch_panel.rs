//! The live raymarch.

use egui::{Align2, Rect, Ui};
use glam::DVec3;

use super::model::{Model, Shown, Streamed, Truth};
use super::progressive::Progressive;
use crate::app::services::Services;
use crate::app::theme;
use crate::app::widgets::form::{self, Choice, Help};
use crate::app::widgets::picture::pixels_of;
use crate::app::widgets::{self, orbit, overlay};
use crate::render::volume::{RaymarchSettings, RaymarchView, Raymarcher, Shot};
use crate::render::{Gpu, colour_map};
use crate::support::camera::Camera;
use crate::support::text;
use crate::volume::look::Look;

type PictureKey = (Shown, Option<Streamed>, Option<Truth>, RaymarchSettings, Camera);

pub struct RaymarchPanel {
    raymarcher: Raymarcher,
    picture: Progressive<PictureKey>,
    /// A panel that is hidden in this frame has nothing to refine.
    is_on_screen: bool,
}

impl RaymarchPanel {
    pub fn new(gpu: &Gpu) -> Self {
        Self { raymarcher: Raymarcher::new(gpu), picture: Progressive::default(), is_on_screen: false }
    }

    pub fn begin_frame(&mut self) {
        self.is_on_screen = false;
    }

    pub fn is_refining(&self) -> bool {
        self.is_on_screen && self.picture.is_refining()
    }

    pub fn show(&mut self, ui: &mut Ui, model: &mut Model, shown: &Shown, services: &mut Services) {
        self.is_on_screen = true;
        let (svt, look) = (&shown.value.preview.svt, &shown.value.look.look);
        let before = model.view;
        widgets::toolbar(ui, |ui| controls(ui, &mut model.view, svt.layout.mips()));
        if model.view != before {
            ui.ctx().request_repaint();
        }
        let response = widgets::canvas(ui, "Raymarch view");
        let (rect, aspect) = (response.rect, orbit::aspect(response.rect));
        let mut orbit = model.orbit.unwrap_or_else(|| look.framing(Look::HEADING, aspect));
        if orbit::steer(&mut orbit, &response) {
            model.orbit = Some(orbit);
        }
        let camera = orbit.camera(aspect);
        model.eye = camera.eye;

        let (streamed, truth) =
            (model.streamed(shown), model.truth(shown).filter(|_| model.view.view == RaymarchView::Bleed));
        let shot = Shot {
            svt,
            textures: streamed.as_ref().map_or(&shown.value.textures, |streamed| &streamed.value.1),
            look: &shown.value.look,
            truth: truth.as_ref().map(|truth| &truth.value),
            settings: model.view,
            camera,
            screen_height: pixels_of(ui, rect).y,
        };
        let key = (shown.clone(), streamed.clone(), truth.clone(), model.view, camera);
        self.picture.show(ui, rect, services, key, |target, rows| self.raymarcher.draw(&shot, target, rows));

        self.overlays(ui, rect, model, &shot);
        if response.hovered() {
            services.status = Some(
                "Drag to orbit, right-drag to pan, scroll to zoom. F frames the volume; [ and ] step the mip."
                    .to_owned(),
            );
        }
    }

    fn overlays(&self, ui: &Ui, rect: Rect, model: &Model, shot: &Shot<'_>) {
        let (painter, look) = (ui.painter_at(rect), &shot.look.look);
        orbit::axis_gizmo(
            &painter,
            &shot.camera,
            rect,
            DVec3::AXES.map(|axis| (look.voxels_to_scene.matrix3 * axis).normalize()),
        );
        if let Some(page) = model.selection {
            orbit::wire_box(&painter, &shot.camera, rect, look.corners_of(&shot.svt.layout, page), theme::SELECTION);
        }
        if shot.truth.is_some() {
            let label_at = |share: f32| text::percent(share * share * model.view.range);
            overlay::legend(ui, rect, "Seam error, of the value range", &colour_map::HEAT, label_at);
        }
        if look.data.is_empty() {
            overlay::caption(ui, rect, Align2::CENTER_CENTER, "This volume has no active voxels.");
        } else if let Some(time) = self.picture.time() {
            overlay::caption(ui, rect, Align2::RIGHT_BOTTOM, format!("{:.1} ms", time.as_secs_f64() * 1e3));
        }
    }
}

fn controls(ui: &mut Ui, view: &mut RaymarchSettings, mips: u32) {
    let help = Help::of::<RaymarchSettings>;
    form::buttons(ui, "View", help("view"), &mut view.view, form::variants());
    ui.separator();
    ui.weak("Mip");
    view.mip = view.mip.map(|mip| mip.min(mips - 1));
    let forced = (0..mips).map(|mip| Choice::new(Some(mip), mip));
    form::buttons(
        ui,
        "Mip",
        help("mip"),
        &mut view.mip,
        std::iter::once(Choice::new(None, "Auto")).chain(forced).collect(),
    );
}
