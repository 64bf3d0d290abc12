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
pub fn show(ui: &mut Ui, hint: &str, stale: Option<&Stale>, services: &mut Services) {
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
    let status = services.status.take().map_or_else(|| RichText::new(hint).weak(), RichText::new);
    services.last_notice.take_if(|(_, since)| since.elapsed() > NOTICE_LASTS);
    let status = services.last_notice.as_ref().map_or(status, |(notice, since)| {
        ui.ctx().request_repaint_after(NOTICE_LASTS.saturating_sub(since.elapsed()));
        RichText::new(notice).strong()
    });
    if services.jobs.running().next().is_some() {
        ui.ctx().request_repaint_after(PROGRESS_INTERVAL);
    }
    let mut cancelled = None;
    let work = |ui: &mut Ui| match services.jobs.running().find(|job| job.started.elapsed() > SHOWN_AFTER) {
        Some(job) => {
            if ui.small_button("Cancel").on_hover_text("Stop this work, and keep what is shown.").clicked() {
                job.progress.cancel();
                cancelled = Some(format!("Cancelled: {}.", job.label));
            }
            ui.add(ProgressBar::new(job.progress.fraction()).desired_width(120.0).desired_height(8.0))
                .accessible_name("Progress");
            ui.weak(job.progress.stage());
            ui.label(&job.label);
        }
        None => {
            _ = ui
                .weak(&services.gpu.adapter.name)
                .on_hover_text(format!("The GPU in use, through {}.", services.gpu.adapter.backend))
        }
    };
    Sides::new().shrink_left().show(ui, |ui| ui.add(Label::new(status).truncate()), work);
    if let Some(notice) = cancelled {
        services.notice(notice);
    }
}
