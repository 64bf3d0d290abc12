//! A sequence's frames: play, scrub, and what each streams against the budget.

use egui::{Align2, Color32, DragValue, FontId, Rect, Sense, Stroke, Ui, pos2};

use super::budget_field;
use crate::app::command::Command;
use crate::app::services::Services;
use crate::app::theme;
use crate::app::volume::Action;
use crate::app::volume::document::VolumeDocument;
use crate::app::volume::playback::{FrameCosts, Playback};
use crate::app::volume::prepared::{PlaceInSequence, ShownVolume};
use crate::app::widgets::form::Help;
use crate::app::widgets::{self, overlay};
use crate::support::text;
use crate::volume::{FrameCost, Sequence};

/// Of the budget's field with its name.
const BUDGET_WIDTH: f32 = 116.0;

pub(crate) fn show(ui: &mut Ui, document: &mut VolumeDocument, shown: &ShownVolume, services: &mut Services) {
    let Some(PlaceInSequence { sequence, index: current }) = &shown.value.place else {
        widgets::placeholder(ui, "This file is not one of a numbered sequence, such as smoke_001.vdb.");
        return;
    };
    let Some(recipe) = &mut document.recipe else { return };
    let playback = &mut document.playback;
    widgets::toolbar(ui, |ui| {
        services.command_button(ui, Command::Volume(Action::Play), |button| button.selected(playback.is_playing));
        let rate =
            ui.add(DragValue::new(&mut playback.frames_per_second).range(1.0..=120.0).max_decimals(0).suffix(" fps"));
        Help::Text("Frames a second. No frame is dropped, so a heavy sequence plays slower.")
            .attach(rate.accessible_name("Frames a second"));
        widgets::wrap_unless_room_for(ui, BUDGET_WIDTH);
        ui.weak("Budget");
        budget_field(ui, "Budget", &mut playback.budget);
        ui.label(format!("Frame {}", sequence.frames[*current].number));
    });
    let costs = playback.costs();
    widgets::toolbar(ui, |ui| verdict(ui, playback, sequence, &costs));
    widgets::toolbar(ui, |ui| {
        let palette = theme::palette(ui);
        for (colour, name) in
            [(palette.accent, "Streamed"), (palette.bad, "Over budget"), (on_gpu_colour(ui), "On the GPU")]
        {
            overlay::swatch(ui, colour, name);
        }
        widgets::notes(ui, sequence.gaps());
    });

    let response = ui.allocate_rect(widgets::room_left(ui, 6.0), Sense::click_and_drag());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::Canvas, true, "Timeline view"));
    let chart = Chart { rect: response.rect, sequence };
    chart.paint(ui, &costs, playback.budget, *current);
    if let Some(frame) =
        response.interact_pointer_pos().or(response.hover_pos()).map(|pointer| chart.frame_at(pointer.x))
    {
        let cost = match costs.get(frame) {
            Some(FrameCost::Measured(bytes)) => format!(
                "streams {}, and takes {} on the GPU",
                text::bytes(bytes.streamed()),
                text::bytes(bytes.resident())
            ),
            Some(FrameCost::Unreadable) => "can't be read".to_owned(),
            None => "not measured yet".to_owned(),
        };
        services.status = Some(format!("{}: {cost}", sequence.frames[frame].source.file_name()));
        if (response.clicked() || response.dragged()) && recipe.source == shown.key.source {
            playback.go_to(recipe, frame);
            ui.ctx().request_repaint();
        }
    }
}

fn verdict(ui: &mut Ui, playback: &mut Playback, sequence: &Sequence, costs: &FrameCosts) {
    let frames = text::counted(sequence.frames.len(), "frame");
    let palette = theme::palette(ui);
    if !playback.wants_plan {
        let measure = ui.button(format!("Measure all {frames}"));
        playback.wants_plan =
            measure.on_hover_text("Read every frame, to hold the range still and chart the cost.").clicked();
        return;
    }
    let over = playback.frames_over_budget();
    let peak = text::bytes(costs.sizes().map(|(_, bytes)| bytes.streamed()).max().unwrap_or(0));
    let unreadable = sequence.frames.len() - costs.sizes().count();
    if !costs.is_complete() {
        ui.weak(format!("Measuring {frames}…"));
    } else if over > 0 {
        ui.colored_label(palette.bad, format!("Over budget: {over} of {frames}, up to {peak}."));
    } else if unreadable > 0 {
        let sentence = format!("{unreadable} of {frames} can't be read. The rest fit, up to {peak}.");
        ui.colored_label(palette.warning, sentence);
    } else {
        ui.colored_label(palette.good, format!("All {frames} fit the budget. The largest streams {peak}."));
    }
}

fn on_gpu_colour(ui: &Ui) -> Color32 {
    let palette = theme::palette(ui);
    palette.frame.lerp_to_gamma(palette.weak_text, 0.4)
}

/// Frames lie by their numbers, so that gaps show.
struct Chart<'a> {
    rect: Rect,
    sequence: &'a Sequence,
}

impl Chart<'_> {
    fn pitch(&self) -> f32 {
        let frames = &self.sequence.frames;
        self.rect.width() / ((frames[frames.len() - 1].number - frames[0].number) as f32 + 1.0)
    }

    fn left_of(&self, number: u32) -> f32 {
        self.rect.left() + (number - self.sequence.frames[0].number) as f32 * self.pitch()
    }

    fn frame_at(&self, x: f32) -> usize {
        self.sequence.frames.partition_point(|frame| self.left_of(frame.number) <= x).saturating_sub(1)
    }

    fn paint(&self, ui: &Ui, costs: &FrameCosts, budget: f32, current: usize) {
        let painter = ui.painter_at(self.rect.expand(2.0));
        let palette = theme::palette(ui);
        let rect = self.rect;
        let peak = costs.sizes().map(|(_, bytes)| bytes.resident().max(bytes.streamed())).max().unwrap_or(1) as f32;
        let budget_bytes = budget * 1e6;
        // A budget far above every frame would flatten them all.
        let top = 1.15 * if budget_bytes < 4.0 * peak { peak.max(budget_bytes) } else { peak };
        let height_of = |bytes: f32| rect.bottom() - bytes / top * rect.height();
        let span = |frame: usize| {
            let left = self.left_of(self.sequence.frames[frame].number);
            left..=left + (self.pitch() - 1.0).max(1.0)
        };
        painter.rect_filled(rect, 2.0, palette.frame);
        for (frame, bytes) in costs.sizes() {
            let colour = if bytes.is_over_budget(budget) { palette.bad } else { palette.accent };
            let mut bars = [(bytes.resident(), on_gpu_colour(ui)), (bytes.streamed(), colour)];
            bars.sort_by_key(|(bytes, _)| std::cmp::Reverse(*bytes));
            for (bytes, colour) in bars {
                painter.rect_filled(
                    Rect::from_x_y_ranges(span(frame), height_of(bytes as f32)..=rect.bottom()),
                    0.0,
                    colour,
                );
            }
        }
        if budget_bytes < top {
            let y = height_of(budget_bytes);
            painter.hline(rect.x_range(), y, Stroke::new(1.0, palette.strong_text));
            let font = FontId::proportional(11.0);
            let label = painter.layout_no_wrap("Budget".to_owned(), font, palette.strong_text);
            let place = Align2::RIGHT_BOTTOM.anchor_size(pos2(rect.right() - 4.0, y - 1.0), label.size());
            painter.rect_filled(place.expand2(egui::vec2(2.0, 0.0)), 2.0, palette.panel);
            painter.galley(place.min, label, palette.strong_text);
        }
        if costs.sizes().next().is_some() {
            painter.text(
                pos2(rect.left() + 4.0, rect.top() + 2.0),
                Align2::LEFT_TOP,
                text::bytes(top as u64),
                FontId::proportional(11.0),
                palette.weak_text,
            );
        }
        painter.rect_stroke(
            Rect::from_x_y_ranges(span(current), rect.y_range()),
            0.0,
            Stroke::new(1.5, palette.strong_text),
            egui::StrokeKind::Middle,
        );
    }
}
