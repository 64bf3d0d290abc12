//! First-person flight, drawing only what the culler passed.

mod captions;

use egui::{Color32, Rect, Response, TextureId, Ui, UiBuilder, pos2, vec2};

use super::scene_view::{self, Outside};
use crate::app::services::Services;
use crate::app::theme;
use crate::app::widgets::picture::{CpuPicture, GpuPicture};
use crate::app::widgets::{self, orbit, overlay};
use crate::app::world::culling::SharedCull;
use crate::app::world::document::{DepthLook, Tool, WorldDocument};
use crate::render::world::WorldRenderer;
use crate::render::world::depth_picture::depth_picture;
use crate::render::world::observer::ObserverSettings;
use crate::render::world::picture::OVERLAY_OPACITY;
use crate::render::world::picture::holes::hole_picture;
use crate::support::text;
use crate::world::report::pick;
use crate::world::{self, Block, BlockEdit};

#[derive(Default)]
pub(crate) struct CameraPanel {
    /// With the view of the flying camera, while the culling camera is frozen.
    picture: GpuPicture<(SharedCull, Option<Outside>)>,
    depth: CpuPicture<(SharedCull, DepthLook)>,
    holes: CpuPicture<SharedCull>,
}

impl CameraPanel {
    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        document: &mut WorldDocument,
        culled: &SharedCull,
        marks: ObserverSettings,
        renderer: &WorldRenderer,
        services: &mut Services,
    ) {
        let response = canvas(ui, document, culled);
        let rect = response.rect;
        let before = document.flight.camera();
        document.flight.aspect = orbit::aspect(rect);
        if document.flight.look(&response) {
            document.take_controls();
        }
        if document.flight.camera() != before {
            ui.ctx().request_repaint();
        }

        let marks = ObserverSettings { hide_outside: true, ..marks };
        let outside = document.frozen.map(|_| Outside::new(document, culled, document.flight.camera(), marks));
        self.picture.show(ui, rect, services, (culled.clone(), outside.clone()), |target| {
            let meshes = culled.meshes()?;
            match &outside {
                Some(outside) => renderer.draw_observer(&outside.observed(), meshes, &outside.camera, target),
                None => renderer.draw_camera(culled, meshes, target),
            }
            Ok(())
        });
        if document.shows_overlay() && outside.is_none() {
            self.overlay_depth(ui, rect, document, culled);
        }
        let verification =
            document.rays.verification().filter(|_| outside.is_none() && document.rays.has_verified(culled));
        if let Some(verification) = verification.filter(|verification| !verification.wrong.is_empty()) {
            lay_over(ui, rect, self.holes.texture(ui, culled.clone(), || hole_picture(verification)), 1.0);
        }
        let camera = outside.as_ref().map_or(culled.camera, |outside| outside.camera);
        scene_view::outline_selection(ui, &response, &camera, document, culled);
        let witness = document.selection.and_then(|position| culled.trace.as_ref()?.witnesses.get(&position));
        let ringed = witness.and_then(|witness| orbit::project(&camera, rect, culled.camera.eye + witness.direction));
        if let Some(centre) = ringed.filter(|_| outside.is_none()) {
            overlay::ring(&ui.painter_at(rect), centre);
        }
        captions::show(ui, rect, document, culled);
        point(ui, &response, document, culled, outside.as_ref(), services);
    }

    fn overlay_depth(&mut self, ui: &Ui, rect: Rect, document: &mut WorldDocument, culled: &SharedCull) {
        document.watch(ui.ctx());
        let look = document.shown_depth_look();
        if culled.trace.as_ref().is_some_and(|trace| trace.depth.is_some()) {
            let picture =
                || culled.replayed_depth(look.replay).map(|depth| depth_picture(&depth, look.range_for(culled)));
            let texture = self.depth.texture(ui, (culled.clone(), look), || picture().unwrap_or_default());
            lay_over(ui, rect, texture, OVERLAY_OPACITY);
        }
    }
}

/// All of the panel, or as much as has the shape of a recorded view.
fn canvas(ui: &mut Ui, document: &WorldDocument, culled: &SharedCull) -> Response {
    let mut rect = widgets::room_left(ui, 0.0);
    if document.recording.followed().is_some() && document.frozen.is_none() {
        ui.painter().rect_filled(rect, 0.0, theme::CANVAS);
        let aspect = culled.camera.aspect as f32;
        rect =
            Rect::from_center_size(rect.center(), vec2(rect.height() * aspect, rect.width() / aspect).min(rect.size()));
    }
    widgets::canvas(&mut ui.new_child(UiBuilder::new().id_salt("camera").max_rect(rect)), "Camera view")
}

fn lay_over(ui: &Ui, rect: Rect, texture: TextureId, opacity: f32) {
    let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
    ui.painter().image(texture, rect, whole, Color32::WHITE.gamma_multiply(opacity));
}

/// Says what is under the pointer, and on a click uses the tool on it.
fn point(
    ui: &Ui,
    response: &Response,
    document: &mut WorldDocument,
    culled: &SharedCull,
    outside: Option<&Outside>,
    services: &mut Services,
) {
    let camera = outside.map_or(culled.camera, |outside| outside.camera);
    let Some(ray) = scene_view::pointer_ray(response, &camera) else { return };
    let reach = f64::from(culled.settings.distance * 16);
    let hit = world::pick_block(&culled.snapshot, camera.eye, ray, reach, Block::is_drawn);
    let under = hit.map(|hit| format!("{} at {}. ", hit.block.name(), text::list(hit.position.0.to_array())));
    services.status = Some(format!(
        "{}Drag to look; WASD flies, Q and E go down and up, Shift is faster.",
        under.unwrap_or_default()
    ));

    let edit = match document.tool {
        Tool::Select => None,
        Tool::Break => hit.map(|hit| BlockEdit { position: hit.position, block: Block::AIR }),
        Tool::Place => hit.map(|hit| BlockEdit { position: hit.before, block: document.material }),
    };
    if let Some(BlockEdit { position, .. }) = edit {
        scene_view::outline(ui, response, &camera, [position.0, position.0 + 1].map(|corner| corner.as_dvec3()));
    }
    if !response.clicked() {
        return;
    }
    ui.ctx().request_repaint();
    match (edit, outside) {
        (Some(edit), _) => document.edit(edit, services),
        (None, Some(outside)) => document.selection = outside.section_along(ray),
        // What has no blocks, such as a balloon, is picked by its bounds.
        (None, None) => {
            let by_bounds = || pick::section(&culled.snapshot, culled.drawn.iter().copied(), camera.eye, ray);
            document.selection = hit.map(|hit| hit.position.section()).or_else(by_bounds);
        }
    }
}
