//! The frames as decals on a ground and a wall, before and after a fix.

use egui::{Align2, Slider, Ui};

use super::page;
use crate::app::atlas::document::AtlasDocument;
use crate::app::atlas::inspected::ShownSheet;
use crate::app::services::Services;
use crate::app::widgets::form::{self, Choice, Help};
use crate::app::widgets::picture::GpuPicture;
use crate::app::widgets::{self, orbit, overlay};
use crate::atlas::fix::pack::PackPlan;
use crate::atlas::fix::pack::cells::PaddingFormula;
use crate::atlas::{CellLayout, FixKind, Map, Sampling};
use crate::render::atlas::scene::{self, SceneRenderer, SceneSettings, Side};
use crate::support::camera::Orbit;

#[derive(Clone, Copy, PartialEq)]
enum LodChoice {
    /// As the GPU picks it, up to the max LOD.
    Limited,
    Unlimited,
    Forced,
}

pub(crate) struct ScenePanel {
    pub orbit: Orbit,
    lod: LodChoice,
    is_trilinear: bool,
    anisotropy: u32,
    shows_published_uvs: bool,
    /// Made when the panel is first seen.
    renderer: Option<SceneRenderer>,
    picture: GpuPicture<(Vec<ShownSheet>, SceneSettings, Orbit, u32)>,
}

impl Default for ScenePanel {
    fn default() -> Self {
        Self {
            orbit: scene::first_orbit(),
            lod: LodChoice::Limited,
            is_trilinear: true,
            anisotropy: 1,
            shows_published_uvs: false,
            renderer: None,
            picture: GpuPicture::default(),
        }
    }
}

impl ScenePanel {
    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        document: &mut AtlasDocument,
        shown: &ShownSheet,
        services: &mut Services,
    ) {
        let is_formula =
            document.settings.fix == Some(FixKind::Repack) && document.settings.rules.layout == CellLayout::Formula;
        widgets::toolbar(ui, |ui| self.controls(ui, document, is_formula, services));
        let response = widgets::canvas(ui, "Scene view");
        let rect = response.rect;
        orbit::steer(&mut self.orbit, &response);
        self.orbit.heading.pitch = self.orbit.heading.pitch.min(-1.0);

        let sheets: Vec<ShownSheet> = document.original().into_iter().chain(document.fixed()).cloned().collect();
        let settings = SceneSettings {
            forced_lod: (self.lod == LodChoice::Forced).then_some(document.view.lod),
            max_lod: if self.lod == LodChoice::Limited { shown.value.report().max_lod as f32 } else { 16.0 },
            is_trilinear: self.is_trilinear,
            anisotropy: self.anisotropy,
            wipe: document.view.wipe,
            selection: document.selection,
        };
        let margin = if is_formula && self.shows_published_uvs { published_margin(document) } else { 0 };
        let renderer = self.renderer.get_or_insert_with(|| SceneRenderer::new(&services.gpu));
        let camera = self.orbit.camera(orbit::aspect(rect));
        self.picture.show(ui, rect, services, (sheets.clone(), settings, self.orbit, margin), |target| {
            let textures: Vec<_> =
                sheets.iter().map(|shown| |page: usize| &shown.value.map(page, Map::Colour).texture).collect();
            let sides = sheets.iter().zip(&textures).map(|(shown, texture)| Side {
                sheet: &shown.value.sheet,
                conditions: &shown.value.measurement().conditions,
                texture,
                margin: if shown.key.fixed.is_some() { margin } else { 0 },
            });
            renderer.draw(&sides.collect::<Vec<_>>(), &settings, &camera, target);
            Ok(())
        });
        if sheets.len() > 1 {
            let after = if document.settings.fix == Some(FixKind::Repair) { "Repaired" } else { "Repacked" };
            page::wipe(ui, rect, &mut document.view.wipe, ["Original", after]);
        } else if document.settings.fix.is_none() {
            overlay::caption(ui, rect, Align2::LEFT_TOP, "Repair or repack, and a wipe compares the result with this.");
        }
        let gizmo = rect.with_min_y(rect.top() + 30.0);
        orbit::axis_gizmo(&ui.painter_at(rect), &camera, gizmo, glam::DVec3::AXES);
    }

    fn controls(&mut self, ui: &mut Ui, document: &mut AtlasDocument, is_formula: bool, services: &mut Services) {
        let lods = [
            (LodChoice::Limited, "Auto, to max LOD"),
            (LodChoice::Unlimited, "Auto, any LOD"),
            (LodChoice::Forced, "Forced LOD"),
        ];
        let help = Help::Text("Whether the GPU picks each pixel's LOD, and how far it may go.");
        form::dropdown(
            ui,
            "Scene LOD",
            help,
            120.0,
            &mut self.lod,
            lods.map(|(lod, name)| Choice::new(lod, name)).into(),
        );
        form::checkbox(
            ui,
            "Trilinear",
            Help::Text("Blend two levels, instead of stepping from one to the next."),
            &mut self.is_trilinear,
        );
        ui.add_enabled_ui(self.is_trilinear, |ui| {
            let choices =
                Sampling::ANISOTROPIES.iter().map(|taps| Choice::new(*taps, format!("Aniso {taps}x"))).collect();
            let help = Help::Text("Sharper at a slant, but samples reach further along the ground.");
            form::dropdown(ui, "Scene anisotropy", help, 80.0, &mut self.anisotropy, choices);
        });
        let distance = Slider::new(&mut self.orbit.distance, 2.0..=120.0).logarithmic(true);
        let angle = Slider::new(&mut self.orbit.heading.pitch, -1.0..=-89.0);
        for (name, help, slider) in [
            ("Distance", "Further away, coarser levels are sampled.", distance),
            ("Angle", "At a slant, coarser levels are sampled.", angle),
        ] {
            ui.weak(name);
            let slider = slider.show_value(false).clamping(egui::SliderClamping::Never);
            form::wide_slider(ui, name, 150.0, slider).on_hover_text(help);
        }
        if is_formula {
            let help = "Inset the UVs from the padded rect by S·r, as the formula has it. The art shrinks in its quad.";
            form::checkbox(ui, "Published UVs", Help::Text(help), &mut self.shows_published_uvs);
        }
        if self.lod == LodChoice::Forced {
            page::lod_slider(ui, document, services);
        }
    }
}

/// The texels of padding that the published formula's UVs take in, round each rect of the repack.
fn published_margin(document: &AtlasDocument) -> u32 {
    let Some(fixed) = document.fixed().and_then(|shown| shown.key.fixed.as_ref()) else { return 0 };
    let plan = PackPlan::new(&fixed.settings, &document.settings.rules, &fixed.output);
    let formula = PaddingFormula::at_lod(plan.max_lod, &plan);
    formula.padding - formula.inset
}
