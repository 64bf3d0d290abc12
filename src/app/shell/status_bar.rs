//! The bottom line: what is under the pointer, and the work in progress.

use std::time::Duration;

use egui::{Label, ProgressBar, RichText, Sides, Ui};

use crate::app::command::Command;
use crate::app::services::Services;
use crate::app::tasks::stale::Stale;
use crate::app::widgets;

/// Quicker work isn't shown, or the bar would flicker with every change of a setting.
const SHOWN_AFTER: Duration = Duration::from_millis(150);
const NOTICE_LASTS: Duration = Duration::from_secs(4);
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

/// `hint` is said while nothing is under the pointer.
pub(crate) fn show(ui: &mut Ui, hint: &str, stale: Option<&Stale>, services: &mut Services) {
    // The bar is lower than a usual row of buttons.
    ui.spacing_mut().button_padding.y = 0.0;
    ui.spacing_mut().interact_size.y = ui.available_height();
    ui.horizontal(|ui| {
        match stale {
            Some(stale) if stale.is_lasting() => widgets::stale::explain(ui, stale, Command::Reload, services),
            // What is under the pointer may be a figure of the last check.
            Some(stale) if services.status.is_some() => widgets::notes(ui, [stale.to_string()]),
            _ => {}
        }
        status_and_work(ui, hint, services);
    });
}

fn status_and_work(ui: &mut Ui, hint: &str, services: &mut Services) {
    let status = status_text(ui.ctx(), hint, services);
    Sides::new().shrink_left().show(ui, |ui| ui.add(Label::new(status).truncate()), |ui| work(ui, services));
}

/// What was just done, or else what is under the pointer, or else the hint.
fn status_text(ctx: &egui::Context, hint: &str, services: &mut Services) -> RichText {
    let under_pointer = services.status.take();
    if let Some(notice) = &services.last_notice
        && let Some(time_left) = NOTICE_LASTS.checked_sub(notice.since.elapsed())
    {
        ctx.request_repaint_after(time_left);
        return RichText::new(&notice.text).strong();
    }
    match under_pointer {
        Some(status) => RichText::new(status),
        None => RichText::new(hint).weak(),
    }
}

/// The oldest job with its progress, or with none, the GPU's name.
fn work(ui: &mut Ui, services: &mut Services) {
    if services.jobs.running().next().is_some() {
        ui.ctx().request_repaint_after(PROGRESS_INTERVAL);
    }
    let Some(job) = services.jobs.running().find(|job| job.started.elapsed() > SHOWN_AFTER) else {
        let adapter = &services.gpu.adapter;
        ui.weak(&adapter.name).on_hover_text(format!("The GPU in use, through {}.", adapter.backend));
        return;
    };
    let cancel = ui.small_button("Cancel").on_hover_text("Stop this work, and keep what is shown.");
    let bar = ProgressBar::new(job.progress.fraction()).desired_width(120.0).desired_height(8.0);
    ui.add(bar).accessible_name("Progress");
    ui.weak(job.progress.stage());
    ui.label(&job.label);
    if cancel.clicked() {
        job.progress.cancel();
        let notice = format!("Cancelled: {}.", job.label);
        services.notice(notice);
    }
}
