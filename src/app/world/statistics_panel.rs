//! The funnel from loaded sections to drawn ones, and what the cull cost.

use egui::{RichText, Ui};
use egui_plot::{Line, Plot, PlotPoints};

use super::model::{Frame, HISTORY, Model};
use crate::app::command::Command;
use crate::app::services::Services;
use crate::app::theme;
use crate::app::widgets::{bar, facts, overlay, section};
use crate::support::text;
use crate::world::cull::Funnel;

pub fn show(ui: &mut Ui, model: &Model, frame: &Frame, services: &mut Services) {
    let (funnel, palette, verdict) = (frame.funnel, theme::palette(ui), model.verdict(frame));
    let removed = |left: usize, of: usize| text::percent((of - left) as f32 / of.max(1) as f32);
    ui.label(RichText::new(format!("{} culled", removed(funnel.drawn, funnel.in_frustum))).size(26.0).strong());
    ui.weak(format!("of the sections in the frustum, in {:.2} ms", frame.time.as_secs_f64() * 1e3));

    section(ui, "Sections");
    let stages = [
        ("Loaded", funnel.loaded, palette.weak_text),
        ("With faces", funnel.with_faces, palette.weak_text),
        ("In frustum", funnel.in_frustum, palette.warning),
        ("Drawn", funnel.drawn, palette.accent),
    ];
    for (name, count, colour) in
        stages.into_iter().chain(verdict.map(|verdict| ("Truly visible", verdict.visible, palette.good)))
    {
        bar(ui, name, count as f32 / funnel.loaded.max(1) as f32, &text::count(count), colour);
    }
    match verdict {
        Some(verdict) => {
            let ratio = format!("{:.2}", funnel.drawn as f32 / verdict.visible.max(1) as f32);
            facts(ui, [("Drawn ÷ visible", ratio), ("Wrongly culled", text::count(verdict.wrong))]);
        }
        None => _ = services.command_button(ui, Command::World(super::Action::CastRays), |button| button),
    }

    section(ui, "Triangles");
    bar(ui, "In frustum", 1.0, &text::count(funnel.triangles_in_frustum), palette.warning);
    bar(
        ui,
        "Drawn",
        funnel.triangles_drawn as f32 / funnel.triangles_in_frustum.max(1) as f32,
        &text::count(funnel.triangles_drawn),
        palette.accent,
    );

    let most = frame.outcome.occluders.into_iter().max().unwrap_or(0);
    if most > 0 {
        section(ui, "Occluder cubes");
        for (level, count) in frame.outcome.occluders.into_iter().enumerate() {
            bar(
                ui,
                &format!("Side {}", 1 << level),
                count as f32 / most as f32,
                &text::count(count),
                palette.weak_text,
            );
        }
    }
    history(ui, model);
}

fn history(ui: &mut Ui, model: &Model) {
    let palette = theme::palette(ui);
    section(ui, "Recent frames");
    let line = |name: &str, count: fn(&Funnel) -> usize| {
        let points: PlotPoints<'_> =
            model.history.iter().enumerate().map(|(frame, funnel)| [frame as f64, count(funnel) as f64]).collect();
        Line::new(name, points).width(1.5)
    };
    ui.horizontal(|ui| {
        overlay::swatch(ui, palette.warning, "In frustum");
        overlay::swatch(ui, palette.accent, "Drawn");
    });
    let plot = Plot::new("history")
        .height(96.0)
        .include_y(0.0)
        .include_x(0.0)
        .include_x(model.history.len().clamp(8, HISTORY) as f64 - 1.0);
    let still = plot
        .show_axes(false)
        .show_grid(false)
        .show_x(false)
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false);
    let shown = still.show(ui, |plot| {
        plot.line(line("In frustum", |funnel| funnel.in_frustum).color(palette.warning));
        plot.line(line("Drawn", |funnel| funnel.drawn).color(palette.accent).fill(0.0));
    });
    shown.response.accessible_name("Sections over recent frames");
}
