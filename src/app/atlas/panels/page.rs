//! A page at a forced LOD.

use egui::{Align2, Slider, Stroke, Ui};
use glam::DVec2;

use crate::app::atlas::companion::Companion;
use crate::app::atlas::document::AtlasDocument;
use crate::app::atlas::inspected::{InspectedSheet, ShownSheet};
use crate::app::atlas::{Action, editor};
use crate::app::command::Command;
use crate::app::services::Services;
use crate::app::theme;

use super::marks;
use crate::app::widgets::form::{self, Choice, Help};
use crate::app::widgets::picture::GpuPicture;
use crate::app::widgets::{self, overlay};
use crate::atlas::measure::FrameMeasurement;
use crate::atlas::sheet::sides;
use crate::atlas::{Compression, Map, Sheet};
use crate::render::atlas::{AtlasRenderer, AtlasView, AtlasViewSettings};
use crate::render::colour_map;
use crate::support::camera::FlatView;
use crate::support::text;
use crate::texture::texels::Texels;

/// The views that the toolbar offers; the others are in the settings.
pub(crate) const MAIN_VIEWS: [AtlasView; 5] =
    [AtlasView::Colour, AtlasView::Neighbours, AtlasView::Bleed, AtlasView::Reach, AtlasView::Halo];

#[derive(Default)]
pub(crate) struct AtlasPanel {
    picture: GpuPicture<(ShownSheet, Option<Companion>, AtlasViewSettings, FlatView)>,
}

impl AtlasPanel {
    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        document: &mut AtlasDocument,
        shown: &ShownSheet,
        renderer: &AtlasRenderer,
        services: &mut Services,
    ) {
        let inspected = &shown.value;
        widgets::toolbar(ui, |ui| controls(ui, document, inspected, services));
        let edited = document.opened().filter(|_| document.editor.is_on);
        if let Some(opened) = &edited {
            widgets::toolbar(ui, |ui| editor::toolbar::show(ui, &document.editor, &opened.value, services));
        }
        document.pane.leaves_primary_drags = edited.is_some();
        let companion = document.companion.made_for(shown, &document.view);
        let is_waiting = document.view.view.has_companion() && companion.is_none();
        let view =
            if is_waiting { AtlasViewSettings { view: AtlasView::Colour, ..document.view } } else { document.view };
        let image = inspected.map(view.page, view.map);
        let size = inspected.sheet.pages[view.page].size();
        let canvas = document.pane.show(ui, "Atlas view", size);
        let rect = canvas.response.rect;
        self.picture.show(ui, rect, services, (shown.clone(), companion.clone(), view, canvas.view), |target| {
            let companion = companion.as_ref().and_then(|made| made.value.as_ref());
            renderer.draw(&image.texture, companion, &image.heat, &view, canvas.view, target);
            Ok(())
        });

        let lod = image.levels.clamp(view.lod.round() as u32);
        let level = &*image.levels.sampled[lod as usize];
        let pitch = size.as_dvec2() / level.size().as_dvec2();
        if canvas.view.zoom > 2.0 {
            canvas.grid(pitch);
        }
        if view.view != AtlasView::Neighbours && canvas.view.zoom >= 16.0 {
            canvas.values(pitch, |texel| {
                let [red, green, blue, alpha] = level.at(texel);
                format!("{red:3} {green:3}\n{blue:3} {alpha:3}")
            });
        }
        if let Some(opened) = edited.as_ref().filter(|opened| view.page < opened.value.pages.len()) {
            let picked = document.editor.interact(ui, &canvas, &opened.value, view.page);
            document.select(picked.filter(|index| *index < inspected.sheet.frames.len()), None);
        } else if canvas.response.clicked() {
            let frame = canvas.hovered().and_then(|at| inspected.sheet.frame_at(view.page, at.as_uvec2()));
            // The first click picks a frame, and the next a sample in it.
            let is_second_click = frame.is_some() && frame == document.selection;
            document.select(frame, if is_second_click { canvas.hovered() } else { None });
            ui.ctx().request_repaint();
        }
        if edited.is_none() {
            marks::draw(&canvas, document, inspected);
        }
        if let Some(at) = canvas.hovered() {
            let texel = (at / pitch).as_uvec2().min(level.size() - 1);
            let raw = format!("Texel {}, {} of LOD {lod}: RGBA {}", texel.x, texel.y, text::list(level.at(texel)));
            services.status = Some(raw + &describe(inspected, &view, at).unwrap_or_default());
        }

        overlay::caption(ui, rect, Align2::RIGHT_BOTTOM, format!("LOD {:.1}: {}", view.lod, sides(level.size())));
        let legend = |title| {
            overlay::legend(ui, rect, title, &colour_map::HEAT, |share| text::percent(share * share * view.range))
        };
        if !theme::is_stale(ui)
            && let Some(all_clear) = all_clear(inspected, &view)
        {
            overlay::caption(ui, rect, Align2::CENTER_TOP, all_clear);
        }
        match (view.view, image.levels.compression) {
            (AtlasView::Bleed, _) => legend("Bleed: foreign colour that shows"),
            (AtlasView::Reach, _) => legend("Reach: share from other frames"),
            (AtlasView::Halo, _) => legend("Halo: fringe at soft edges"),
            (AtlasView::Compression, Compression::None) => {
                overlay::caption(ui, rect, Align2::CENTER_TOP, "Pick a compression in the settings to compare with.");
            }
            (AtlasView::Compression, format) => {
                wipe(ui, rect, &mut document.view.wipe, ["Before", &format!("After {format}")]);
            }
            _ => {}
        }
    }
}

/// Why a heatmap has no heat.
fn all_clear(inspected: &InspectedSheet, view: &AtlasViewSettings) -> Option<String> {
    let sheet = &inspected.sheet;
    let measurement = inspected.measurement();
    let report = inspected.report();
    let lod = Some(view.lod.ceil() as usize).filter(|lod| *lod <= measurement.last_lod as usize)?;
    let what = match view.view {
        AtlasView::Bleed => "bleeds",
        AtlasView::Reach => "reaches another",
        AtlasView::Halo if sheet.model.is_some() => return Some("Halos aren't measured on a model.".to_owned()),
        AtlasView::Halo => "has a halo",
        _ => return None,
    };
    let heat = |frame: &FrameMeasurement, lod: usize| match view.view {
        AtlasView::Bleed => frame.map(view.map).worst[lod].bleed(),
        AtlasView::Reach => frame.map(view.map).worst[lod].reach(),
        _ if view.map == Map::Colour => frame.halo[lod],
        _ => 0.0,
    };
    let is_clear = |frame: &FrameMeasurement| (view.lod as usize..=lod).all(|lod| heat(frame, lod) <= report.threshold);
    let mut frames = sheet.frames_on(view.page).map(|(index, _)| &*measurement.frames[index]);
    frames.all(is_clear).then(|| format!("No frame here {what} at this LOD."))
}

/// A line across a picture that can be dragged, with a caption on each side.
pub(crate) fn wipe(ui: &Ui, picture: egui::Rect, share: &mut f32, [before, after]: [&str; 2]) {
    let x = picture.left() + *share * picture.width();
    let grip = egui::Rect::from_x_y_ranges(x - 6.0..=x + 6.0, picture.y_range());
    let response = ui.interact(grip, ui.scope_id().with("wipe"), egui::Sense::drag());
    response.widget_info(|| egui::WidgetInfo::slider(true, (*share).into(), "Wipe"));
    *share = (*share + response.drag_delta().x / picture.width()).clamp(0.0, 1.0);
    response.on_hover_cursor(egui::CursorIcon::ResizeHorizontal).on_hover_text("Drag to wipe between the two.");
    let painter = ui.painter_at(picture);
    painter.vline(x, picture.y_range(), Stroke::new(1.5, theme::OVERLAY_TEXT));
    painter.circle(grip.center(), 6.0, theme::OVERLAY_TEXT, Stroke::new(1.0, theme::CANVAS));
    overlay::caption(ui, picture, Align2::LEFT_TOP, before);
    overlay::caption(ui, picture, Align2::RIGHT_TOP, after);
}

fn controls(ui: &mut Ui, document: &mut AtlasDocument, inspected: &InspectedSheet, services: &mut Services) {
    let help = Help::flag::<AtlasViewSettings>;
    let sheet = &inspected.sheet;
    let views = form::variants().into_iter().filter(|choice| MAIN_VIEWS.contains(&choice.value)).collect();
    form::buttons(ui, "View", help("view"), &mut document.view.view, views);
    if document.original().is_some() && document.fixed().is_some() {
        ui.separator();
        let help = Action::BeforeOrAfter.description().help;
        let choices = [Choice::new(false, "Before"), Choice::new(true, "After")];
        form::buttons(ui, "Show", Help::Text(help), &mut document.shows_fixed, choices.into());
    }
    ui.separator();
    page_and_map(ui, document, sheet);
    if document.original().is_some_and(|original| original.value.sheet.can_take_other_frames()) {
        let is_on = document.editor.is_on;
        services.command_button(ui, Command::Atlas(Action::EditFrames), |button| button.selected(is_on));
    }
    lod_slider(ui, document, services);
}

/// Picks among the pages and among their maps, where there are several.
pub(crate) fn page_and_map(ui: &mut Ui, document: &mut AtlasDocument, sheet: &Sheet) {
    let help = Help::flag::<AtlasViewSettings>;
    if sheet.pages.len() > 1 {
        let name = |index: usize| match sheet.model {
            Some(_) => sheet.pages[index].colour().file.clone(),
            None => format!("Page {index}"),
        };
        let pages = (0..sheet.pages.len()).map(|index| Choice::new(index, name(index))).collect();
        form::dropdown(
            ui,
            "Page",
            help("page"),
            if sheet.model.is_some() { 130.0 } else { 70.0 },
            &mut document.view.page,
            pages,
        );
    }
    let maps = &sheet.pages[document.view.page].maps;
    if maps.len() > 1 {
        let maps = form::variants().into_iter().filter(|choice| maps.contains_key(&choice.value)).collect();
        form::dropdown(ui, "Map", help("map"), 70.0, &mut document.view.map, maps);
    }
}

pub(crate) fn lod_slider(ui: &mut Ui, document: &mut AtlasDocument, services: &mut Services) {
    const NARROWEST: f32 = 190.0;
    if ui.available_size_before_wrap().x < NARROWEST {
        ui.end_row();
    }
    let is_playing = document.is_playing();
    let last_lod = document.last_lod();
    services.command_button(ui, Command::Atlas(Action::PlayLods), |button| button.selected(is_playing));
    ui.weak("LOD");
    let slider = Slider::new(&mut document.view.lod, 0.0..=last_lod).fixed_decimals(2);
    let response = form::wide_slider(ui, "LOD", ui.available_size_before_wrap().x.clamp(100.0, 300.0), slider);
    if Help::flag::<AtlasViewSettings>("lod").attach(response).dragged() {
        document.set_playing(false);
    }
}

/// The frame at a position, and what a sample at that very position takes from outside it.
fn describe(inspected: &InspectedSheet, view: &AtlasViewSettings, at: DVec2) -> Option<String> {
    let index = inspected.sheet.frame_at(view.page, at.as_uvec2())?;
    let sample = inspected.measurement().frames[index].map(view.map).sample(
        at,
        inspected.sheet.pages[view.page].size(),
        view.lod,
    );
    let measured = sample.map(|foreign| {
        format!(". Here: reach {}, bleed {}", text::percent(foreign.reach()), text::percent(foreign.bleed()))
    });
    Some(format!(", in {}{}", inspected.sheet.frames[index].label(), measured.unwrap_or_default()))
}
