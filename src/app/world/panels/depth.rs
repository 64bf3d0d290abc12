//! The culler's own buffer, live and magnified, with a replay of how it was filled.

use egui::{Align2, Color32, DragValue, FontId, Slider, Ui};
use glam::{DVec2, UVec2};

use crate::app::services::Services;
use crate::app::theme;
use crate::app::widgets::flat_pane::{FlatCanvas, FlatPane};
use crate::app::widgets::form::{self, Choice, Help};
use crate::app::widgets::picture::CpuPicture;
use crate::app::widgets::{self, overlay};
use crate::app::world::Action;
use crate::app::world::culling::SharedCull;
use crate::app::world::document::{DepthLook, WorldDocument};
use crate::render::colour_map;
use crate::render::world::depth_picture::{MaskLayout, OPEN_COLOUR, depth_picture};
use crate::render::world::picture::WorldView;
use crate::support::camera::box_corners;
use crate::world::CullMethod;
use crate::world::cull::outline::{self, DepthBuffer};
use crate::world::store::built_section::BuiltSection;

const TESTED_AREA: Color32 = Color32::from_rgba_premultiplied(150, 150, 150, 150);

#[derive(Default)]
pub(crate) struct DepthPanel {
    pub pane: FlatPane,
    /// Whether the sweep's masks are shown as the camera sees them, instead of as they are.
    is_reprojected: bool,
    /// The buffer at the moment of the replay that is shown.
    replayed: Option<((SharedCull, DepthLook), DepthBuffer)>,
    picture: CpuPicture<(SharedCull, DepthLook, bool)>,
}

impl DepthPanel {
    /// Which picture it shows of a cull, if any.
    pub(crate) fn view_of(&self, culled: &SharedCull) -> Option<WorldView> {
        match culled.settings.method {
            _ if culled.is_eye_buried || culled.recorded.is_some() => None,
            CullMethod::Sweep if !self.is_reprojected => Some(WorldView::Masks),
            CullMethod::Sweep | CullMethod::Outline => Some(WorldView::Depth),
            CullMethod::Graph | CullMethod::Frustum => None,
        }
    }

    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        document: &mut WorldDocument,
        culled: &SharedCull,
        services: &mut Services,
    ) {
        document.watch(ui.ctx());
        if culled.recorded.is_some() {
            return widgets::placeholder(
                ui,
                "A recorded list has no depth buffer. Draw with one of our cullers to see one.",
            );
        }
        if culled.trace.as_ref().is_none_or(|trace| trace.depth.is_none()) {
            self.replayed = None;
            let reason = match culled.settings.method {
                _ if culled.is_eye_buried => {
                    "With the eye inside a block only the frustum culls, which needs no buffer."
                }
                CullMethod::Graph => "The graph search has no depth buffer. C goes to the next culler.",
                CullMethod::Frustum => {
                    "Only the frustum culls, so there is no depth buffer. C goes to the next culler."
                }
                CullMethod::Outline | CullMethod::Sweep => "Loading…",
            };
            return widgets::placeholder(ui, reason);
        }
        self.toolbar(ui, document, culled, services);
        let look = document.shown_depth_look();
        let selected = document.selection.and_then(|position| culled.snapshot.built_section(position));
        let hovered = match MaskLayout::new(culled).filter(|_| !self.is_reprojected) {
            Some(masks) => self.masks(ui, culled, &masks, look, selected.map(|built| &**built)),
            None => self.depths(ui, culled, look, selected.map(|built| &**built)),
        };
        if hovered.is_some() {
            services.status = hovered;
        }
    }

    fn toolbar(&mut self, ui: &mut Ui, document: &mut WorldDocument, culled: &SharedCull, services: &mut Services) {
        widgets::toolbar(ui, |ui| {
            if culled.settings.method == CullMethod::Sweep {
                let help = Help::Text("The sweep's own bit masks, or those reprojected to the camera as depth.");
                let choices = vec![Choice::new(false, "Masks"), Choice::new(true, "Depth")];
                form::buttons(ui, "Show", help, &mut self.is_reprojected, choices);
            }
            Action::Overlay.button(ui, document.is_depth_overlaid, services);
            let help = Help::Text("Step back through how the buffer was filled, from the eye outward.");
            help.attach(ui.label("Replay"));
            let slider = Slider::new(&mut document.depth_look.replay, 0.0..=1.0).fixed_decimals(2);
            help.attach(form::wide_slider(ui, "Replay", ui.available_size_before_wrap().x.min(260.0), slider));
        });
        widgets::toolbar(ui, |ui| {
            let before = document.depth_look.range_for(culled);
            let [mut nearest, mut farthest] = before;
            let end = |ui: &mut Ui, name: &str, depth: DragValue<'_>| {
                let field = ui.add(depth.max_decimals(0)).accessible_name(name);
                field.on_hover_text(format!("{name} of the colour scale, in blocks."));
            };
            end(ui, "Far end", DragValue::new(&mut farthest).range(before[0] + 1.0..=2000.0));
            overlay::inline_legend(ui, &colour_map::VALUE, "far", "near");
            end(ui, "Near end", DragValue::new(&mut nearest).range(1.0..=before[1] - 1.0).speed(0.2));
            ui.small("blocks");
            overlay::swatch(ui, theme::opaque(OPEN_COLOUR), "Open");
            if [nearest, farthest] != before {
                document.depth_look.range = Some([nearest, farthest]);
            }
        });
    }

    /// Returns what the status bar should say.
    fn depths(
        &mut self,
        ui: &mut Ui,
        culled: &SharedCull,
        look: DepthLook,
        selected: Option<&BuiltSection>,
    ) -> Option<String> {
        let key = (culled.clone(), look);
        if self.replayed.as_ref().is_none_or(|(made_from, _)| *made_from != key) {
            self.replayed = culled.replayed_depth(look.replay).map(|buffer| (key, buffer));
        }
        let (_, buffer) = self.replayed.as_ref()?;
        let canvas = self.pane.show(ui, "Depth buffer view", buffer.size());
        let picture = || depth_picture(buffer, look.range_for(culled));
        canvas.image(self.picture.texture(ui, (culled.clone(), look, false), picture));
        canvas.grid(DVec2::ONE);
        if let Some(built) = selected {
            // One mesh, since separate rectangles are feathered and would show seams.
            let mut area = egui::Mesh::default();
            for (row, span) in outline::tested_area(&culled.camera, buffer.size(), built).spans {
                let min = DVec2::new(span.start as f64, row as f64);
                let max = DVec2::new(span.end as f64, row as f64 + 1.0);
                area.add_colored_rect(canvas.rect_of(min, max), TESTED_AREA);
            }
            canvas.painter.add(area);
            let witness = culled.trace.as_ref()?.witnesses.get(&built.position);
            if let Some(witness) = witness.filter(|witness| witness.face.is_none()) {
                overlay::ring(&canvas.painter, canvas.to_screen(witness.pixel.as_dvec2() + 0.5));
            }
        }
        let pixel = canvas.hovered()?.as_uvec2();
        let value = match buffer.depth(pixel) {
            f32::INFINITY => "open, so anything may show here".to_owned(),
            depth => format!("whatever is deeper than {depth:.2} blocks is hidden"),
        };
        Some(format!("Pixel {}, {}: {value}", pixel.x, pixel.y))
    }

    /// Returns what the status bar should say.
    fn masks(
        &mut self,
        ui: &mut Ui,
        culled: &SharedCull,
        masks: &MaskLayout<'_>,
        look: DepthLook,
        selected: Option<&BuiltSection>,
    ) -> Option<String> {
        let canvas = self.pane.show(ui, "Depth buffer view", masks.size());
        let picture = || masks.picture(look.replay, look.range_for(culled));
        canvas.image(self.picture.texture(ui, (culled.clone(), look, true), picture));
        canvas.grid(DVec2::ONE);
        for (index, mask) in masks.masks.iter().enumerate() {
            let [min, _] = span_of([0.0, f64::MAX].map(|at| masks.to_picture(index, DVec2::splat(at))));
            let corner = canvas.to_screen(min) + egui::vec2(4.0, 2.0);
            let font = FontId::proportional(12.0);
            canvas.painter.text(corner, Align2::LEFT_TOP, mask.face.name(), font, theme::OVERLAY_TEXT);
            if let Some(built) = selected {
                mark_on_mask(&canvas, culled, masks, index, built);
            }
        }
        let (mask, pixel) = masks.mask_at(canvas.hovered()?.as_uvec2())?;
        let UVec2 { x, y } = pixel;
        let value = match mask.closed_at(pixel) {
            None => "0, being outside the frustum".to_owned(),
            Some(depth) if depth <= culled.replayed_reach(look.replay) => {
                format!("0 since it closed, {depth:.2} blocks out")
            }
            Some(_) => "1, so anything may show here".to_owned(),
        };
        Some(format!("Bit {x}, {y} of the {} mask: {value}", mask.face.name()))
    }
}

fn mark_on_mask(canvas: &FlatCanvas, culled: &SharedCull, masks: &MaskLayout<'_>, index: usize, built: &BuiltSection) {
    let mask = masks.masks[index];
    let [min, max] = built.world_bounds().map(|corner| corner - culled.camera.eye);
    let corners = box_corners(min, max);
    let [min, max] = span_of(corners.map(|corner| masks.to_picture(index, mask.project(corner))));
    let is_ahead = corners.iter().any(|corner| corner.dot(mask.face.normal().as_dvec3()) > 0.0);
    if is_ahead && min.cmplt(max).all() {
        canvas.outline(min, max);
    }
    let witness = culled.trace.as_ref().and_then(|trace| trace.witnesses.get(&built.position));
    if let Some(witness) = witness.filter(|witness| witness.face == Some(mask.face)) {
        overlay::ring(&canvas.painter, canvas.to_screen(masks.to_picture(index, witness.pixel.as_dvec2() + 0.5)));
    }
}

/// The corners of the rectangle around some points.
fn span_of<const N: usize>(points: [DVec2; N]) -> [DVec2; 2] {
    points.iter().fold([DVec2::MAX, DVec2::MIN], |[min, max], point| [min.min(*point), max.max(*point)])
}
