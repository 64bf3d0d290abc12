//! A page at a forced LOD.

use egui::{Align2, Slider, Ui};
use glam::DVec2;

use super::model::{Model, Scene, Shown, TestImage};
use crate::app::services::Services;
use crate::app::widgets::form::{self, Choice, Help};
use crate::app::widgets::picture::GpuPicture;
use crate::app::widgets::{self, overlay};
use crate::atlas::footprint::Footprint;
use crate::atlas::{Sheet, TexelRect};
use crate::render::atlas::{AtlasRenderer, AtlasView, AtlasViewSettings};
use crate::render::colour_map;
use crate::support::camera::FlatView;
use crate::support::text;

/// The views that the toolbar offers; single channels are in the settings.
pub const MAIN_VIEWS: [AtlasView; 4] = [AtlasView::Colour, AtlasView::Neighbours, AtlasView::Bleed, AtlasView::Reach];

#[derive(Default)]
pub struct AtlasPanel {
    picture: GpuPicture<(Shown, Option<TestImage>, AtlasViewSettings, FlatView)>,
}

impl AtlasPanel {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        model: &mut Model,
        shown: &Shown,
        renderer: &AtlasRenderer,
        services: &mut Services,
    ) {
        let (scene, last_lod) = (&shown.value, model.last_lod());
        widgets::toolbar(ui, |ui| controls(ui, &mut model.view, &scene.sheet, last_lod));
        let test_image = model.test_image(shown).filter(|_| model.view.view == AtlasView::Neighbours);
        let is_waiting = model.view.view == AtlasView::Neighbours && test_image.is_none();
        let view = if is_waiting { AtlasViewSettings { view: AtlasView::Colour, ..model.view } } else { model.view };
        let size = scene.sheet.pages[view.page].size();
        let canvas = model.pane.show(ui, "Atlas view", size);
        let rect = canvas.response.rect;

        let texture = test_image.as_ref().map_or(&scene.textures[view.page], |image| &image.value);
        self.picture.show(ui, rect, services, (shown.clone(), test_image.clone(), view, canvas.view), |target| {
            renderer.draw(texture, &scene.frames[view.page], &view, canvas.view, target);
            Ok(())
        });
        let level_size = Footprint::new(TexelRect::sized(glam::UVec2::ZERO, size), size, view.lod as u32).level_size;
        if canvas.view.zoom > 2.0 {
            canvas.grid(size.as_dvec2() / level_size.as_dvec2());
        }
        if canvas.response.clicked() {
            model.selection = canvas.hovered().and_then(|at| scene.sheet.frame_at(view.page, at.as_uvec2()));
        }
        if let Some(frame) =
            model.selection.map(|index| &scene.sheet.frames[index]).filter(|frame| frame.page == view.page)
        {
            canvas.outline(frame.rect.min.as_dvec2(), frame.rect.max.as_dvec2());
        }
        if let Some(at) = canvas.hovered() {
            services.status = Some(describe(scene, &view, at));
        }

        overlay::caption(
            ui,
            rect,
            Align2::RIGHT_BOTTOM,
            format!("LOD {}: {}x{}", text::value(view.lod), level_size.x, level_size.y),
        );
        if view.view.is_heatmap() {
            let title = if view.view == AtlasView::Bleed {
                "Bleed: foreign colour that shows"
            } else {
                "Reach: share from other frames"
            };
            overlay::legend(ui, rect, title, &colour_map::HEAT, |share| text::percent(share * share * view.range));
        }
    }
}

fn controls(ui: &mut Ui, view: &mut AtlasViewSettings, sheet: &Sheet, last_lod: f32) {
    let help = Help::of::<AtlasViewSettings>;
    let views = form::variants().into_iter().filter(|choice| MAIN_VIEWS.contains(&choice.value)).collect();
    form::buttons(ui, "View", help("view"), &mut view.view, views);
    ui.separator();
    if sheet.pages.len() > 1 {
        let pages = sheet.pages.iter().enumerate().map(|(index, page)| Choice::new(index, &page.file)).collect();
        form::dropdown(ui, "Page", help("page"), 120.0, &mut view.page, pages);
    }
    ui.weak("LOD");
    let slider = Slider::new(&mut view.lod, 0.0..=last_lod).step_by(0.05).fixed_decimals(2);
    help("lod").attach(form::wide_slider(ui, "LOD", ui.available_size_before_wrap().x.clamp(110.0, 300.0), slider));
}

/// The stored texel, and what a sample at this very position takes from outside its frame.
fn describe(scene: &Scene, view: &AtlasViewSettings, at: DVec2) -> String {
    let (page, texel) = (&scene.sheet.pages[view.page], at.as_uvec2());
    let raw = format!("Texel {}, {}: RGBA {}", texel.x, texel.y, text::list(page.image.get_pixel(texel.x, texel.y).0));
    let Some(index) = scene.sheet.frame_at(view.page, texel) else { return raw };
    let measured = scene.measurement.frames[index].sample(at, page.size(), view.lod).map(|foreign| {
        format!(
            ". Here at LOD {}: reach {}, bleed {}",
            text::value(view.lod),
            text::percent(foreign.x),
            text::percent(foreign.y)
        )
    });
    format!("{raw}, in {}{}", scene.sheet.frames[index].name, measured.unwrap_or_default())
}
