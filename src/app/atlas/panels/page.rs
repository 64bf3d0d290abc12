//! A page at a forced LOD.

use egui::{Align2, Color32, FontId, Shape, Slider, Stroke, StrokeKind, Ui};
use glam::DVec2;

use crate::app::atlas::Action;
use crate::app::atlas::model::{Companion, Model};
use crate::app::atlas::scene::{Scene, Shown};
use crate::app::command::Command;
use crate::app::services::Services;
use crate::app::theme;
use crate::app::widgets::flat_pane::FlatCanvas;
use crate::app::widgets::form::{self, Choice, Help};
use crate::app::widgets::picture::GpuPicture;
use crate::app::widgets::{self, overlay};
use crate::atlas::measure::{FrameMeasurement, explain};
use crate::atlas::sheet::sides;
use crate::atlas::{Compression, Map, TexelRect};
use crate::render::atlas::{AtlasRenderer, AtlasView, AtlasViewSettings};
use crate::render::colour_map;
use crate::support::camera::FlatView;
use crate::support::text;
use crate::texture::texels::Texels;

/// The views that the toolbar offers; the others are in the settings.
pub const MAIN_VIEWS: [AtlasView; 5] =
    [AtlasView::Colour, AtlasView::Neighbours, AtlasView::Bleed, AtlasView::Reach, AtlasView::Halo];
const BLAME: Color32 = Color32::from_rgb(255, 110, 96);
const REACH: Color32 = Color32::from_rgb(250, 200, 80);
const GUTTER: Color32 = Color32::from_rgb(110, 220, 160);

#[derive(Default)]
pub struct AtlasPanel {
    picture: GpuPicture<(Shown, Option<Companion>, AtlasViewSettings, FlatView)>,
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
        let scene = &shown.value;
        widgets::toolbar(ui, |ui| controls(ui, model, scene, services));
        let companion = model.companion(shown);
        let is_waiting = model.view.view.has_companion() && companion.is_none();
        let view = if is_waiting { AtlasViewSettings { view: AtlasView::Colour, ..model.view } } else { model.view };
        let image = scene.image(view.page, view.map);
        let size = scene.sheet.pages[view.page].size();
        let canvas = model.pane.show(ui, "Atlas view", size);
        let rect = canvas.response.rect;
        self.picture.show(ui, rect, services, (shown.clone(), companion.clone(), view, canvas.view), |target| {
            let companion = companion.as_ref().and_then(|made| made.value.as_ref());
            renderer.draw(&image.texture, companion, &image.frames, &view, canvas.view, target);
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
        if canvas.response.clicked() {
            let frame = canvas.hovered().and_then(|at| scene.sheet.frame_at(view.page, at.as_uvec2()));
            // The first click picks a frame, and the next a sample in it.
            model.select(frame, canvas.hovered().filter(|_| frame.is_some() && frame == model.selection));
            ui.ctx().request_repaint();
        }
        marks(&canvas, model, scene);
        if let Some(at) = canvas.hovered() {
            let texel = (at / pitch).as_uvec2().min(level.size() - 1);
            let raw = format!("Texel {}, {} of LOD {lod}: RGBA {}", texel.x, texel.y, text::list(level.at(texel)));
            services.status = Some(raw + &describe(scene, &view, at).unwrap_or_default());
        }

        overlay::caption(ui, rect, Align2::RIGHT_BOTTOM, format!("LOD {:.1}: {}", view.lod, sides(level.size())));
        let legend = |title| {
            overlay::legend(ui, rect, title, &colour_map::HEAT, |share| text::percent(share * share * view.range))
        };
        if let Some(all_clear) = all_clear(scene, &view).filter(|_| !theme::is_stale(ui)) {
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
                wipe(ui, rect, &mut model.view.wipe, ["Before", &format!("After {format}")]);
            }
            _ => {}
        }
    }
}

/// Why a heatmap has no heat.
fn all_clear(scene: &Scene, view: &AtlasViewSettings) -> Option<String> {
    let Scene { sheet, measurement, report, .. } = scene;
    let lod = Some(view.lod.ceil() as usize).filter(|lod| *lod <= measurement.last_lod as usize)?;
    let (what, size): (_, fn(&FrameMeasurement, Map, usize) -> f32) = match view.view {
        AtlasView::Bleed => ("bleeds", |frame, map, lod| frame.map(map).worst[lod].y),
        AtlasView::Reach => ("reaches another", |frame, map, lod| frame.map(map).worst[lod].x),
        AtlasView::Halo => ("has a halo", |frame, map, lod| f32::from(map == Map::Colour) * frame.halo[lod]),
        _ => return None,
    };
    let is_clear =
        |frame: &FrameMeasurement| (view.lod as usize..=lod).all(|lod| size(frame, view.map, lod) <= report.threshold);
    let mut frames = sheet.frames_on(view.page).map(|(index, _)| &*measurement.frames[index]);
    frames.all(is_clear).then(|| format!("No frame here {what} at this LOD."))
}

/// A line across a picture that can be dragged, with a caption on each side.
pub fn wipe(ui: &Ui, picture: egui::Rect, share: &mut f32, [before, after]: [&str; 2]) {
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

fn controls(ui: &mut Ui, model: &mut Model, scene: &Scene, services: &mut Services) {
    let help = Help::flag::<AtlasViewSettings>;
    let sheet = &scene.sheet;
    let views = form::variants().into_iter().filter(|choice| MAIN_VIEWS.contains(&choice.value)).collect();
    form::buttons(ui, "View", help("view"), &mut model.view.view, views);
    if model.original().is_some() && model.fix.shown().is_some() {
        ui.separator();
        let help = Action::BeforeOrAfter.description().help;
        let choices = [Choice::new(false, "Before"), Choice::new(true, "After")];
        form::buttons(ui, "Show", Help::Text(help), &mut model.shows_fixed, choices.into());
    }
    ui.separator();
    if sheet.pages.len() > 1 {
        let pages = (0..sheet.pages.len()).map(|index| Choice::new(index, format!("Page {index}"))).collect();
        form::dropdown(ui, "Page", help("page"), 70.0, &mut model.view.page, pages);
    }
    let maps = &sheet.pages[model.view.page].maps;
    if maps.len() > 1 {
        let maps = form::variants().into_iter().filter(|choice| maps.contains_key(&choice.value)).collect();
        form::dropdown(ui, "Map", help("map"), 70.0, &mut model.view.map, maps);
    }
    lod_slider(ui, model, services);
}

pub fn lod_slider(ui: &mut Ui, model: &mut Model, services: &mut Services) {
    const NARROWEST: f32 = 190.0;
    if ui.available_size_before_wrap().x < NARROWEST {
        ui.end_row();
    }
    let is_playing = model.is_playing();
    let last_lod = model.last_lod();
    services.command_button(ui, Command::Atlas(Action::PlayLods), |button| button.selected(is_playing));
    ui.weak("LOD");
    let slider = Slider::new(&mut model.view.lod, 0.0..=last_lod).fixed_decimals(2);
    let response = form::wide_slider(ui, "LOD", ui.available_size_before_wrap().x.clamp(100.0, 300.0), slider);
    if Help::flag::<AtlasViewSettings>("lod").attach(response).dragged() {
        model.set_playing(false);
    }
}

/// The selected frame, the neighbour to blame, the gutter, the reach and the explained sample.
fn marks(canvas: &FlatCanvas, model: &Model, scene: &Scene) {
    let frames = &scene.sheet.frames;
    let painter = &canvas.painter;
    let is_in_view = |focus: &&crate::app::atlas::model::Focus| {
        model.selection == Some(focus.place.frame)
            && frames.get(focus.place.frame).is_some_and(|frame| frame.page == model.view.page)
    };
    let Some(focus) = model.focus.as_ref().filter(is_in_view) else { return };
    let on_screen = |rect: TexelRect| canvas.rect_of(rect.min.as_dvec2(), rect.max.as_dvec2());
    let tag = |corner: egui::Pos2, align: Align2, words: &str, colour: Color32| {
        let galley = painter.layout_no_wrap(words.to_owned(), FontId::proportional(11.0), colour);
        let card = align.anchor_size(corner, galley.size() + egui::vec2(6.0, 2.0));
        painter.rect_filled(card, 2.0, theme::OVERLAY_FILL);
        painter.galley(card.min + egui::vec2(3.0, 1.0), galley, colour);
    };
    let rect = frames[focus.place.frame].rect;
    if model.marks_reach {
        let reach = explain::reach(
            &scene.sheet,
            &scene.measurement.conditions,
            focus.place.frame,
            model.view.lod.ceil() as u32,
        );
        let gutter = focus.gutter.all_round.filter(|texels| *texels > 0).map(|texels| {
            (
                rect.grown(texels).within(scene.sheet.pages[model.view.page].colour().image.bounds()),
                "gutter",
                GUTTER,
                Align2::LEFT_TOP,
            )
        });
        for (area, name, colour, align) in gutter.into_iter().chain([(reach, "reach", REACH, Align2::RIGHT_TOP)]) {
            let area = on_screen(area);
            let corners = [area.left_top(), area.right_top(), area.right_bottom(), area.left_bottom(), area.left_top()];
            // Dashes are laid along the whole outline, which zoomed in is far longer than the view.
            let seen = canvas.response.rect.expand(4.0);
            painter.extend(Shape::dashed_line(
                &corners.map(|corner| seen.clamp(corner)),
                Stroke::new(1.0, colour),
                4.0,
                3.0,
            ));
            if area.width() > 110.0 {
                tag(egui::pos2(align.pos_in_rect(&area).x, area.bottom() + 3.0), align, name, colour);
            }
        }
    }
    let culprit = focus.culprit.map(|culprit| on_screen(frames[culprit].rect));
    if let Some(culprit) = culprit {
        painter.rect_stroke(culprit, 0.0, Stroke::new(1.5, BLAME), StrokeKind::Inside);
    }
    canvas.outline(rect.min.as_dvec2(), rect.max.as_dvec2());
    if let Some(culprit) = culprit.filter(|culprit| culprit.width() > 24.0) {
        tag(culprit.center(), Align2::CENTER_CENTER, "to blame", BLAME);
    }
    if culprit.is_some() || model.probe.is_some() {
        painter.circle(
            canvas.to_screen(focus.explanation.position),
            3.5,
            Color32::WHITE,
            Stroke::new(1.5, Color32::BLACK),
        );
    }
}

/// The frame at a position, and what a sample at that very position takes from outside it.
fn describe(scene: &Scene, view: &AtlasViewSettings, at: DVec2) -> Option<String> {
    let index = scene.sheet.frame_at(view.page, at.as_uvec2())?;
    let sample =
        scene.measurement.frames[index].map(view.map).sample(at, scene.sheet.pages[view.page].size(), view.lod);
    let measured =
        sample.map(|foreign| format!(". Here: reach {}, bleed {}", text::percent(foreign.x), text::percent(foreign.y)));
    Some(format!(", in {}{}", scene.sheet.frames[index].label(), measured.unwrap_or_default()))
}
