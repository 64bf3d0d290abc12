//! The funnel from loaded sections to truly visible ones, and what the cull cost and saved.

use egui::{Color32, RichText, Ui};
use egui_plot::{Line, Plot, PlotPoints};
use strum::VariantArray;

use super::compare::frame::ComparisonView;
use crate::app::services::Services;
use crate::app::theme;
use crate::app::widgets::findings::{self, Clicked};
use crate::app::widgets::{bar, facts, overlay, section, stale};
use crate::app::world::Action;
use crate::app::world::culling::SharedCull;
use crate::app::world::document::WorldDocument;
use crate::app::world::history::{CullHistory, PastCull};
use crate::support::text;
use crate::world::CullFinding;
use crate::world::cull::CullStage;
use crate::world::report::verification::headline;

pub(crate) fn show(
    ui: &mut Ui,
    document: &mut WorldDocument,
    culled: &SharedCull,
    comparison: &mut ComparisonView,
    services: &mut Services,
) {
    let funnel = culled.funnel;
    let palette = theme::palette(ui);
    heading(ui, document, culled);
    ui.horizontal_wrapped(|ui| {
        Action::CastRays.button(ui, document.rays.is_on, services);
        Action::Compare.button(ui, false, services);
    });
    section(ui, "Sections");
    sections(ui, culled);
    truth(ui, document, culled);
    comparison.table(ui, culled, services);

    section(ui, "Triangles");
    let all = funnel.triangles_in_frustum;
    let drawn = funnel.triangles_drawn;
    for (name, count, colour) in [("Drawn", drawn, palette.accent), ("Saved", all.saturating_sub(drawn), palette.good)]
    {
        bar(ui, name, count as f32 / all.max(1) as f32, &text::count(count), colour);
    }
    if culled.recorded.is_none() {
        work(ui, document, culled);
    }

    section(ui, "Recent frames");
    let counts: [Series; 2] = [
        ("In frustum", palette.warning, |past| past.candidates as f64),
        ("Drawn", palette.accent, |past| past.drawn as f64),
    ];
    history(ui, document, "Sections over recent frames", &counts);
    history(ui, document, "Cull time over recent frames", &[("Cull time, µs", palette.good, |past| past.cull_micros)]);
    comparison.exports(ui, document, culled, services);
}

fn heading(ui: &mut Ui, document: &WorldDocument, culled: &SharedCull) {
    let verification = document.rays.verification();
    let words = RichText::new(headline(culled, verification)).size(26.0).strong();
    let palette = theme::palette(ui);
    if let Some(mismatch) = verification.and_then(|verification| verification.mismatch) {
        ui.label(words.color(palette.warning));
        ui.label(mismatch.explained());
    } else if verification.is_some_and(|verification| !verification.wrong.is_empty()) {
        ui.label(words.color(palette.bad));
        ui.weak("of sections that can be seen from here");
    } else if culled.recorded.is_some() {
        ui.label(words);
        ui.weak("of the frustum, by the recorded list");
    } else {
        ui.label(words);
        let time = ui.weak(format!("of the frustum, in {:.2} ms live", culled.time.as_secs_f64() * 1e3));
        time.on_hover_text(
            "This one cull, with the caches as the window left them. A comparison gives cold and warm times.",
        );
    }
}

fn sections(ui: &mut Ui, culled: &SharedCull) {
    let funnel = culled.funnel;
    let palette = theme::palette(ui);
    let stages = [
        ("Loaded", funnel.loaded, palette.weak_text),
        ("With faces", funnel.with_faces, palette.weak_text),
        ("In frustum", funnel.in_frustum, palette.warning),
        ("Drawn", funnel.drawn, palette.accent),
    ];
    for (name, count, colour) in stages {
        stage(ui, culled, name, count, colour);
    }
}

fn stage(ui: &mut Ui, culled: &SharedCull, name: &str, count: usize, colour: Color32) {
    bar(ui, name, count as f32 / culled.funnel.loaded.max(1) as f32, &text::count(count), colour);
}

/// The funnel's last stage once rays have been cast, and what to do about wrong culls.
fn truth(ui: &mut Ui, document: &mut WorldDocument, culled: &SharedCull) {
    let Some(verification) = document.rays.verification().filter(|verified| verified.mismatch.is_none()).cloned()
    else {
        return;
    };
    stale::part(ui, document.rays.stale(culled).as_ref(), |ui| {
        stage(ui, culled, "Truly visible", verification.visible.len(), theme::palette(ui).good);
        let ratio = format!("{:.2}", verification.drawn_per_visible());
        facts(ui, [("Drawn ÷ visible", ratio), ("Wrongly culled", text::count(verification.wrong.len()))]);
        if let Some(finding) = &verification.finding {
            wrong_culls(ui, document, finding);
        }
    });
}

fn wrong_culls(ui: &mut Ui, document: &mut WorldDocument, finding: &CullFinding) {
    // The finding always fails, so the words for a clean result are never shown.
    match findings::show(ui, std::slice::from_ref(finding)) {
        Some(Clicked::GoTo(missing)) => {
            document.selection = Some(missing.section);
            if document.recording.followed().is_none() {
                document.go_to(missing.view);
            }
        }
        Some(Clicked::Try(change)) => change.apply(&mut document.settings),
        None => return,
    }
    ui.ctx().request_repaint();
}

/// Where the cull's time went, and the cubes that it drew.
fn work(ui: &mut Ui, document: &mut WorldDocument, culled: &SharedCull) {
    let colour = theme::palette(ui).weak_text;
    document.watch(ui.ctx());
    if let Some(trace) = &culled.trace {
        section(ui, "Time by stage");
        // The traced cull is slower, so its shares are applied to the time of the plain one.
        let whole = trace.stages.iter().sum::<std::time::Duration>().as_secs_f32().max(f32::MIN_POSITIVE);
        for (stage, time) in CullStage::VARIANTS.iter().zip(trace.stages) {
            let share = time.as_secs_f32() / whole;
            bar(ui, &stage.to_string(), share, &format!("{:.0} µs", share * culled.time.as_secs_f32() * 1e6), colour);
        }
    }
    let most = culled.occluder_counts.into_iter().max().unwrap_or(0);
    if most > 0 {
        section(ui, "Occluder cubes");
        for (level, count) in culled.occluder_counts.into_iter().enumerate() {
            bar(ui, &format!("Side {}", 1 << level), count as f32 / most as f32, &text::count(count), colour);
        }
    }
}

type Series = (&'static str, Color32, fn(&PastCull) -> f64);

fn history(ui: &mut Ui, document: &WorldDocument, name: &str, series: &[Series]) {
    let highest = series.iter().flat_map(|(.., value)| document.history.iter().map(value)).fold(0.0, f64::max);
    ui.horizontal(|ui| {
        for (name, colour, _) in series {
            overlay::swatch(ui, *colour, *name);
        }
        ui.label(RichText::new(format!("0 to {}", text::count(highest as u64))).small().weak());
    });
    let last = document.history.iter().len().clamp(8, CullHistory::LONGEST) as f64 - 1.0;
    let plot = Plot::new(name).height(60.0).include_y(0.0).include_x(0.0).include_x(last);
    let plain = plot.show_axes(false).show_grid(false).show_x(false);
    let still = plain.allow_drag(false).allow_zoom(false).allow_scroll(false).allow_boxed_zoom(false);
    let shown = still.show(ui, |plot| {
        for (name, colour, value) in series {
            let points = document.history.iter().enumerate().map(|(index, past)| [index as f64, value(past)]);
            plot.line(Line::new(*name, points.collect::<PlotPoints<'_>>()).width(1.5).color(*colour).fill(0.0));
        }
    });
    shown.response.accessible_name(name);
}
