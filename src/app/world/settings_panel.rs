//! The World workspace's settings.

use egui::{DragValue, Ui};
use glam::UVec2;

use super::model::Model;
use crate::app::widgets::form::{self, Choice, Help};
use crate::app::widgets::{facts, notes, section};
use crate::world::WorldSource;
use crate::world::cull::{CullSettings, Method, OutlineSettings};
use crate::world::views::ViewSet;

const BUFFER_HEIGHTS: [u32; 5] = [32, 64, 128, 256, 512];

pub fn show(ui: &mut Ui, model: &mut Model) {
    world(ui, model);
    section(ui, "Culling");
    let (settings, help) = (&mut model.settings, Help::of::<CullSettings>);
    form::button_row(ui, "Method", help("method"), &mut settings.method, form::variants());
    form::slider(ui, "Distance", help("distance"), &mut settings.distance, CullSettings::DISTANCES, |slider| slider);
    if settings.method == Method::Outline {
        outline(ui, &mut settings.outline);
    }
    camera(ui, model);
}

fn world(ui: &mut Ui, model: &mut Model) {
    let Some(opened) = model.opened().cloned() else { return };
    section(ui, "World");
    if let Some(source) = model.source.as_deref().filter(|source| source.generate.is_some()).cloned() {
        let (mut seed, help) = (source.seed, Help::of::<WorldSource>("seed"));
        form::row(ui, "Seed", help, |ui| {
            help.attach(
                ui.add(DragValue::new(&mut seed).speed(0.05).update_while_editing(false)).accessible_name("Seed"),
            )
        });
        if seed != source.seed {
            model.open(WorldSource { seed, ..source });
        }
    } else {
        facts(ui, [("Save", opened.value.world.name.clone())]);
    }
    notes(ui, opened.value.world.damage());
}

fn outline(ui: &mut Ui, settings: &mut OutlineSettings) {
    let help = Help::of::<OutlineSettings>;
    section(ui, "Occluders");
    form::dropdown_row(ui, "Shrink", help("shrink"), &mut settings.shrink, form::variants());
    let sizes =
        BUFFER_HEIGHTS.map(|height| Choice::new(UVec2::new(2 * height, height), format!("{}x{height}", 2 * height)));
    form::dropdown_row(ui, "Buffer", help("buffer"), &mut settings.buffer, sizes.into());
    form::slider(
        ui,
        "Side 1 reach",
        help("radius_1"),
        &mut settings.radius_1,
        OutlineSettings::BLOCK_RADII,
        |slider| slider,
    );
    form::slider(
        ui,
        "Side 2 reach",
        help("radius_2"),
        &mut settings.radius_2,
        OutlineSettings::SECTION_RADII,
        |slider| slider,
    );
    form::slider(
        ui,
        "Side 4 reach",
        help("radius_4"),
        &mut settings.radius_4,
        OutlineSettings::SECTION_RADII,
        |slider| slider,
    );
}

fn camera(ui: &mut Ui, model: &mut Model) {
    section(ui, "Camera");
    let speed = Help::Text("Blocks a second. Shift is four times as fast.");
    form::slider(ui, "Speed", speed, &mut model.flight.speed, 1.0..=200.0, |slider| {
        slider.logarithmic(true).max_decimals(0)
    });
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        if ui.button("Home").on_hover_text("Go back to where the world opened.").clicked()
            && let Some(home) = model.opened().map(|opened| opened.value.home)
        {
            model.flight.go_to(home);
        }
        for Choice { value, text, help } in form::variants::<ViewSet>() {
            if ui.button(text).on_hover_text(format!("Go to another place. {}", help.unwrap_or_default())).clicked() {
                model.visit(value);
            }
        }
    });
    facts(ui, [("Eye", format!("{:.1}", model.flight.eye))]);
    ui.weak("Drag the Camera view to look. WASD flies, Q and E go down and up.");
}
