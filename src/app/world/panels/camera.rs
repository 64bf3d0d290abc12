//! First-person flight, drawing only what the culler passed.

use egui::{Align2, Color32, FontId, Rect, Response, Sense, Ui, pos2, vec2};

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
use crate::support::text;
use crate::world::report::pick;
use crate::world::{self, Block, BlockEdit};

const OVERLAY_OPACITY: f32 = 0.7;

#[derive(Default)]
pub(crate) struct CameraPanel {
    /// With the view of the flying camera, while the culling camera is frozen.
    picture: GpuPicture<(SharedCull, Option<Outside>)>,
    depth: CpuPicture<(SharedCull, DepthLook)>,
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
        let response = widgets::canvas(ui, "Camera view");
        let rect = response.rect;
        let before = document.flight.camera();
        document.flight.aspect = orbit::aspect(rect);
        let has_turned = document.flight.look(&response);
        if has_turned && document.frozen.is_none() {
            document.tour.leave();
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
        if document.is_depth_overlaid && outside.is_none() {
            self.overlay_depth(ui, rect, document, culled);
        }
        let camera = outside.as_ref().map_or(culled.camera, |outside| outside.camera);
        scene_view::outline_selection(ui, &response, &camera, document, culled);
        let witness = document.selection.and_then(|position| culled.trace.as_ref()?.witnesses.get(&position));
        let ringed = witness.and_then(|witness| orbit::project(&camera, rect, culled.camera.eye + witness.direction));
        if let Some(centre) = ringed.filter(|_| outside.is_none()) {
            overlay::ring(&ui.painter_at(rect), centre);
        }
        captions(ui, rect, document, culled);
        point(ui, &response, document, culled, outside.as_ref(), services);
    }

    fn overlay_depth(&mut self, ui: &Ui, rect: Rect, document: &mut WorldDocument, culled: &SharedCull) {
        document.watch(ui.ctx());
        let look = document.depth_look;
        if culled.trace.as_ref().is_some_and(|trace| trace.depth.is_some()) {
            let picture =
                || culled.replayed_depth(look.replay).map(|depth| depth_picture(&depth, look.range_for(culled)));
            let texture = self.depth.texture(ui, (culled.clone(), look), || picture().unwrap_or_default());
            let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
            ui.painter().image(texture, rect, whole, Color32::WHITE.gamma_multiply(OVERLAY_OPACITY));
        }
    }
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
    let hit = world::pick_block(&culled.snapshot, camera.eye, ray, reach, |block| !block.is_air());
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

fn captions(ui: &Ui, rect: Rect, document: &WorldDocument, culled: &SharedCull) {
    let funnel = culled.funnel;
    let method = culled.settings.method;
    let counts =
        format!("{method}: {} of {} sections drawn", text::count(funnel.drawn), text::count(funnel.in_frustum));
    let note = match document.frozen {
        Some(_) => Some("Frozen: fly round what was drawn. X lets go."),
        None => culled.is_eye_buried.then_some("The eye is inside a block, so only the frustum culls."),
    };
    if let Some(leg) = document.tour.leg() {
        // Sized by the view, so that a projector's full screen can be read from the back of the room.
        let size = (rect.height() / 24.0).clamp(14.0, 44.0);
        let headline = format!("{} culled", text::percent(funnel.culled_share()));
        banner(ui, rect, Align2::LEFT_TOP, &[(&headline, 2.2 * size), (&counts, 0.9 * size)]);
        banner(ui, rect, Align2::CENTER_BOTTOM, &[(note.unwrap_or(leg.caption()), size)]);
    } else {
        overlay::caption(ui, rect, Align2::LEFT_TOP, counts);
        if let Some(note) = note {
            overlay::caption(ui, rect, Align2::CENTER_BOTTOM, note);
        }
    }
}

/// Lines of large text, each with its size, in a corner of the picture.
fn banner(ui: &Ui, picture: Rect, corner: Align2, lines: &[(&str, f32)]) {
    const PADDING: egui::Vec2 = vec2(14.0, 8.0);
    let painter = ui.painter_at(picture);
    let room = picture.shrink(12.0);
    let lay_out = |(text, size): &(&str, f32)| {
        let font = FontId::proportional(size.round());
        painter.layout((*text).to_owned(), font, Color32::WHITE, room.width() - 2.0 * PADDING.x)
    };
    let galleys: Vec<_> = lines.iter().map(lay_out).collect();
    let size = galleys.iter().fold(vec2(0.0, 0.0), |all, line| vec2(all.x.max(line.size().x), all.y + line.size().y));
    let card = corner.align_size_within_rect(size + 2.0 * PADDING, room);
    painter.rect_filled(card, 6.0, theme::OVERLAY_FILL);
    let mut at = card.min + PADDING;
    for line in galleys {
        let height = line.size().y;
        painter.galley(at, line, Color32::WHITE);
        at.y += height;
    }
    let spoken = || egui::WidgetInfo::labeled(egui::accesskit::Role::Label, true, lines[0].0);
    ui.interact(card, ui.scope_id().with(corner), Sense::hover()).widget_info(spoken);
}
