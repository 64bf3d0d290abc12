//! What the Camera and the Observer both do: show the selection, and turn the pointer into a ray.

use egui::{Color32, Response, Stroke, Ui};
use glam::{DVec2, DVec3};

use crate::app::tasks::derived::ByIdentity;
use crate::app::theme;
use crate::app::widgets::orbit;
use crate::app::world::culling::SharedCull;
use crate::app::world::document::WorldDocument;
use crate::render::world::observer::{Observed, ObserverSettings};
use crate::support::camera::{Camera, box_corners};
use crate::world::report::pick;
use crate::world::{SectionPos, VisibleSections};

/// All that a picture from outside the culling camera depends on.
#[derive(Clone, PartialEq)]
pub(crate) struct Outside {
    pub camera: Camera,
    culled: SharedCull,
    visible: Option<ByIdentity<VisibleSections>>,
    settings: ObserverSettings,
    replay: f32,
}

impl Outside {
    pub(crate) fn new(
        document: &WorldDocument,
        culled: &SharedCull,
        camera: Camera,
        settings: ObserverSettings,
    ) -> Self {
        let is_judged = document.rays.verification().is_some_and(|verification| verification.mismatch.is_none());
        let visible = document.rays.visible_in(culled).filter(|_| is_judged).cloned().map(ByIdentity);
        let replay = document.shown_depth_look().replay;
        Self { camera, culled: culled.clone(), visible, settings, replay }
    }

    pub(crate) fn observed(&self) -> Observed<'_> {
        Observed {
            culled: &self.culled,
            visible: self.visible.as_deref(),
            settings: self.settings,
            replay: self.replay,
        }
    }

    /// The first section along a ray that has blocks or a box in the picture.
    pub(crate) fn section_along(&self, direction: DVec3) -> Option<SectionPos> {
        let observed = self.observed();
        let boxed = observed.occluded().chain(observed.outside()).map(|(position, _)| position);
        let shown = self.culled.drawn.iter().copied().chain(boxed);
        pick::section(&self.culled.snapshot, shown, self.camera.eye, direction)
    }
}

/// The direction from the camera through the pointer, while that is over the view.
pub(crate) fn pointer_ray(response: &Response, camera: &Camera) -> Option<DVec3> {
    let offset = (response.hover_pos()? - response.rect.center()) / response.rect.size() * 2.0;
    Some(camera.ray(DVec2::new(offset.x.into(), (-offset.y).into())))
}

/// Outlines a box, with a dark rim so that it shows on any colour.
pub(crate) fn outline(ui: &Ui, response: &Response, camera: &Camera, [min, max]: [DVec3; 2]) {
    for stroke in [Stroke::new(theme::SELECTION.width + 1.5, Color32::BLACK), theme::SELECTION] {
        orbit::wire_box(&ui.painter_at(response.rect), camera, response.rect, box_corners(min, max), stroke);
    }
}

pub(crate) fn outline_selection(
    ui: &Ui,
    response: &Response,
    camera: &Camera,
    document: &WorldDocument,
    culled: &SharedCull,
) {
    if let Some(built) = document.selection.and_then(|position| culled.snapshot.built_section(position)) {
        outline(ui, response, camera, built.world_bounds());
    }
}
