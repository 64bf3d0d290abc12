//! The Model panel, and what the other panels add for a model.

pub(crate) mod marks;
pub(crate) mod pairing;

use std::sync::Arc;

use egui::{Align2, Rect, Response, Slider, Ui};
use glam::DVec2;

use super::document::AtlasDocument;
use super::inspected::ShownSheet;
use super::panels::page;
use crate::app::services::Services;
use crate::app::tasks::derived::{ByIdentity, Derived, Made};
use crate::app::widgets::form::{self, Choice, Help};
use crate::app::widgets::picture::GpuPicture;
use crate::app::widgets::{self, orbit, overlay};
use crate::atlas::{Map, Model};
use crate::render::atlas::{AtlasView, AtlasViewSettings};
use crate::render::colour_map;
use crate::render::model::{
    self, LodPick, ModelMeshes, ModelRenderer, ModelShot, ModelSide, ModelViewSettings, Overlays,
};
use crate::support::camera::{Camera, Orbit};
use crate::support::text;

/// In points, of the distance slider with its label.
const DISTANCE_WIDTH: f32 = 180.0;

const VIEWS: [AtlasView; 3] = [AtlasView::Colour, AtlasView::Neighbours, AtlasView::Bleed];

/// A model, and the page that its parts show if they can.
type MeshesKey = (ByIdentity<Model>, usize);

#[derive(Clone, PartialEq)]
struct OverlaysKey {
    /// The original, and its repair if there is one.
    sides: Vec<ShownSheet>,
    view: AtlasView,
    map: Map,
}

type MadeMeshes = ByIdentity<Made<MeshesKey, ModelMeshes>>;
type MadeOverlays = ByIdentity<Made<OverlaysKey, Vec<Overlays>>>;

#[derive(Default)]
pub(crate) struct ModelPanel {
    /// Made when a model is first shown.
    renderer: Option<ModelRenderer>,
    meshes: Derived<MeshesKey, ModelMeshes>,
    overlays: Derived<OverlaysKey, Vec<Overlays>>,
    picture: GpuPicture<(MadeMeshes, MadeOverlays, ModelShot)>,
    /// The forced LOD at the last update. When another panel changes it, this one follows.
    last_lod: f32,
}

/// The view as the Model panel draws it, and as `atlas render` takes it: a LOD that isn't forced is 0.
pub(crate) fn view_of(document: &AtlasDocument) -> AtlasViewSettings {
    let is_forced = document.model_view.pick_lod == LodPick::Forced;
    AtlasViewSettings { lod: if is_forced { document.view.lod } else { 0.0 }, ..document.view }
}

impl ModelPanel {
    pub(crate) fn is_busy(&self) -> bool {
        self.meshes.is_running() || self.overlays.is_running()
    }

    pub(crate) fn update(&mut self, services: &mut Services, document: &mut AtlasDocument) {
        if std::mem::replace(&mut self.last_lod, document.view.lod) != document.view.lod && document.view.lod > 0.0 {
            document.model_view.pick_lod = LodPick::Forced;
        }
        let Some(model) = document.shown().and_then(|shown| shown.value.sheet.model.clone()) else {
            self.meshes = Derived::default();
            self.overlays = Derived::default();
            return;
        };
        let sides = document.original().into_iter().chain(document.fixed());
        let sides = sides.filter(|side| is_of(&model, side)).cloned().collect();
        let gpu = services.gpu.clone();
        self.meshes.follow(
            services,
            (ByIdentity(model), document.view.page),
            "Preparing the model",
            move |(model, page), progress| ModelMeshes::upload(&gpu, model, *page, progress),
        );
        let gpu = services.gpu.clone();
        let key = OverlaysKey { sides, view: document.view.view, map: document.view.map };
        self.overlays.follow(services, key, "Preparing the model's view", move |key, progress| {
            let upload = |side: &ShownSheet| {
                let texture = |page: usize| &side.value.map(page, key.map).texture;
                Overlays::upload(&gpu, (&side.value.sheet, &side.value.checked), (key.view, key.map), texture, progress)
            };
            key.sides.iter().map(upload).collect()
        });
    }

    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        document: &mut AtlasDocument,
        shown: &ShownSheet,
        services: &mut Services,
    ) {
        let Some(model) = &shown.value.sheet.model else {
            return widgets::placeholder(ui, "Open a glTF, OBJ or FBX model to see its seams on its surface.");
        };
        let aspect = orbit::aspect(ui.available_rect_before_wrap());
        let mut orbit = document.model_view.orbit(model, aspect);
        let has_slid = widgets::toolbar(ui, |ui| controls(ui, document, shown, (model, &mut orbit), services));
        let response = widgets::canvas(ui, "Model view");
        let rect = response.rect;
        if !has_slid {
            orbit = document.model_view.orbit(model, orbit::aspect(rect));
        }
        if orbit::steer(&mut orbit, &response) || has_slid {
            document.model_view.look_from(orbit);
        }
        let camera = orbit.camera(orbit::aspect(rect));
        if response.clicked() {
            select_under_pointer(document, shown, model, &camera, &response);
        }
        self.draw(ui, rect, document, (model, orbit), services);
        annotate(ui, rect, document, model);
        orbit::axis_gizmo(&ui.painter_at(rect), &camera, rect.with_min_y(rect.top() + 30.0), glam::DVec3::AXES);
    }

    /// Draws what was last made for this model, which may be for the view before.
    fn draw(
        &mut self,
        ui: &Ui,
        rect: Rect,
        document: &AtlasDocument,
        (model, orbit): (&Arc<Model>, Orbit),
        services: &mut Services,
    ) {
        let renderer = self.renderer.get_or_insert_with(|| ModelRenderer::new(&services.gpu));
        let meshes = self.meshes.last().filter(|meshes| Arc::ptr_eq(&meshes.key.0.0, model));
        let overlays = self.overlays.last().filter(|overlays| overlays.key.sides.iter().all(|side| is_of(model, side)));
        let Some((meshes, overlays)) = meshes.zip(overlays) else { return };
        let OverlaysKey { sides, view, map } = &overlays.key;
        let shot = ModelShot {
            view: AtlasViewSettings { view: *view, map: *map, ..view_of(document) },
            pick_lod: document.model_view.pick_lod,
            orbit,
            selection: document.selection,
        };
        self.picture.show(ui, rect, services, (meshes.clone(), overlays.clone(), shot), |target| {
            let textures: Vec<_> = sides.iter().map(|side| |page: usize| &side.value.map(page, *map).texture).collect();
            let sides = sides.iter().zip(&textures).zip(&overlays.value).map(|((side, texture), overlays)| ModelSide {
                sheet: &side.value.sheet,
                report: side.value.report(),
                texture,
                overlays,
            });
            renderer.draw(&meshes.value, &sides.collect::<Vec<_>>(), &shot, target);
            Ok(())
        });
    }
}

fn is_of(model: &Arc<Model>, side: &ShownSheet) -> bool {
    side.value.sheet.model.as_ref().is_some_and(|own| Arc::ptr_eq(own, model))
}

/// Selects the island there, and the sample of its border that is nearest. The Atlas panel goes to them.
fn select_under_pointer(
    document: &mut AtlasDocument,
    shown: &ShownSheet,
    model: &Model,
    camera: &Camera,
    response: &Response,
) {
    let Some(pointer) = response.interact_pointer_pos() else { return };
    let on_screen = (pointer - response.rect.center()) / response.rect.size() * 2.0;
    let ray = camera.ray(DVec2::new(on_screen.x.into(), (-on_screen.y).into()));
    match model::pick(model, document.view.page, camera.eye, ray) {
        Some(point) => {
            document.go_to(&shown.value.sheet, point.frame);
            document.select(Some(point.frame), Some(point.position));
        }
        None => document.select(None, None),
    }
    response.ctx.request_repaint();
}

/// Returns whether the distance was changed.
fn controls(
    ui: &mut Ui,
    document: &mut AtlasDocument,
    shown: &ShownSheet,
    (model, orbit): (&Model, &mut Orbit),
    services: &mut Services,
) -> bool {
    let views = form::variants().into_iter().filter(|choice| VIEWS.contains(&choice.value)).collect();
    form::buttons(ui, "Model view", Help::flag::<AtlasViewSettings>("view"), &mut document.view.view, views);
    ui.separator();
    page::page_and_map(ui, document, &shown.value.sheet);
    let picks =
        [(LodPick::Auto, "Auto, to max LOD"), (LodPick::Unlimited, "Auto, any LOD"), (LodPick::Forced, "Forced LOD")];
    let picks = picks.map(|(pick, name)| Choice::new(pick, name)).into();
    form::dropdown(
        ui,
        "Model LOD",
        Help::flag::<ModelViewSettings>("pick_lod"),
        110.0,
        &mut document.model_view.pick_lod,
        picks,
    );
    if document.model_view.pick_lod == LodPick::Forced {
        page::lod_slider(ui, document, services);
        return false;
    }
    let size = f64::from(model.bounds[0].distance(model.bounds[1])).max(1e-6);
    let slider = Slider::new(&mut orbit.distance, size / 10.0..=size * 100.0).logarithmic(true);
    if ui.available_size_before_wrap().x < DISTANCE_WIDTH {
        ui.end_row();
    }
    ui.weak("Distance");
    let slider = slider.show_value(false).clamping(egui::SliderClamping::Never);
    form::wide_slider(ui, "Model distance", 170.0, slider)
        .on_hover_text("Further away, coarser levels are sampled.")
        .changed()
}

/// The captions, the legend and the wipe.
fn annotate(ui: &Ui, rect: Rect, document: &mut AtlasDocument, model: &Model) {
    let view = view_of(document);
    let caption = match (document.model_view.pick_lod, model.layouts[view.page].distance_for(view.lod)) {
        (LodPick::Forced, Some(metres)) => format!("LOD {:.1}: as from about {}", view.lod, text::length(metres)),
        (LodPick::Forced, None) => format!("LOD {:.1}", view.lod),
        _ => format!("From {}", text::length(document.model_view.orbit(model, orbit::aspect(rect)).distance as f32)),
    };
    overlay::caption(ui, rect, Align2::RIGHT_BOTTOM, caption);
    let legend =
        |title| overlay::legend(ui, rect, title, &colour_map::HEAT, |share| text::percent(share * share * view.range));
    match view.view {
        AtlasView::Bleed => legend("Bleed: foreign colour that shows"),
        AtlasView::Reach => legend("Reach: share from other islands"),
        _ => {}
    }
    if document.original().is_some() && document.fixed().is_some() {
        page::wipe(ui, rect, &mut document.view.wipe, ["Original", "Repaired"]);
    }
}
