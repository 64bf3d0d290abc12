//! The tour's controls, and the camera's bookmarks.

use egui::{Slider, Ui};

use crate::app::services::Services;
use crate::app::widgets::export::{Destination, Export};
use crate::app::widgets::form::{self, Help};
use crate::app::widgets::section;
use crate::app::world::Action;
use crate::app::world::document::WorldDocument;
use crate::support::output::FileKind;
use crate::support::text;
use crate::world::View;

#[derive(Default)]
pub(crate) struct TourPanel {
    pub export: Export,
}

impl TourPanel {
    pub(crate) fn show(&mut self, ui: &mut Ui, document: &mut WorldDocument, services: &mut Services) {
        section(ui, "Tour");
        ui.horizontal_wrapped(|ui| {
            Action::Tour.button(ui, document.tour.is_playing(), services);
            Action::Present.button(ui, document.is_presenting, services);
        });
        playhead(ui, document);
        ui.weak("X freezes it, C changes the culler, and Z switches culling off and on.");

        section(ui, "Bookmarks");
        Action::Bookmark.button(ui, false, services);
        bookmarks(ui, document);
        if document.bookmarks.views().is_empty() {
            ui.weak("Bookmarks are kept for each world. They also save as a views file, for the command line.");
        } else if let Some(path) = self.export.show(ui, "Save views", Destination::File("views.json"), services) {
            let views = document.bookmarks.views().to_vec();
            self.export.start_file(services, path, FileKind::Json, document.inputs(), move |path, inputs, _| {
                View::write_all(&views, path, inputs)?;
                Ok(format!("Wrote {} to {}.", text::counted(views.len(), "view"), path.display()))
            });
        }
    }
}

fn playhead(ui: &mut Ui, document: &mut WorldDocument) {
    let Some(tour) = document.tour.tour() else { return };
    let now = document.tour.position().map(|(_, second)| second);
    let current = tour.legs.iter().filter(|start| Some(start.second) <= now).count();
    let mut second = now.unwrap_or(0.0);
    let mut jump = None;
    let width = ui.available_width();
    // Rounding the number that it shows must not move the tour.
    let slider = Slider::new(&mut second, 0.0..=tour.seconds()).custom_formatter(|second, _| format!("{second:.0} s"));
    let slider = form::wide_slider(ui, "Tour time", width, slider);
    if Help::Text("Drag to any moment of the tour.").attach(slider).changed() {
        jump = Some(second);
    }
    ui.horizontal_wrapped(|ui| {
        for (number, start) in (1..).zip(&tour.legs) {
            let leg = start.leg;
            let button = ui.add(egui::Button::new(leg.to_string()).selected(number == current));
            if button
                .accessible_name(format!("Leg {number}, {leg}"))
                .on_hover_text("Go to this part of the tour.")
                .clicked()
            {
                jump = Some(start.second);
            }
        }
    });
    if let Some(second) = jump {
        document.tour.jump_to(second);
        ui.ctx().request_repaint();
    }
}

fn bookmarks(ui: &mut Ui, document: &mut WorldDocument) {
    for (index, view) in Vec::from(document.bookmarks.views()).into_iter().enumerate() {
        ui.horizontal(|ui| {
            let number = index + 1;
            let remove = ui.button("Remove").accessible_name(format!("Remove bookmark {number}"));
            if remove.on_hover_text("Forget this view.").clicked() {
                document.bookmarks.views_mut().remove(index);
            }
            let go = ui.add(egui::Button::new(format!("{:.0}", view.eye)).truncate());
            if go.accessible_name(format!("Bookmark {number}")).on_hover_text("Go to this view.").clicked() {
                document.go_to(view);
            }
        });
    }
}
