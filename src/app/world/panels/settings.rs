//! The World workspace's settings.

use egui::{DragValue, Ui};
use glam::UVec2;

use crate::app::services::Services;
use crate::app::widgets::form::{self, Choice, Help};
use crate::app::widgets::{facts, notes, section};
use crate::app::world::Action;
use crate::app::world::document::{Tool, WorldDocument};
use crate::world::{Block, CullMethod, CullSettings, OutlineSettings, ViewSet, WorldSource};

const BUFFER_HEIGHTS: [u32; 5] = [32, 64, 128, 256, 512];
const MATERIALS: [&str; 5] = ["bricks", "stone", "oak_planks", "glass", "oak_leaves"];

pub(crate) fn show(ui: &mut Ui, document: &mut WorldDocument, services: &mut Services) {
    world(ui, document);
    section(ui, "Culling");
    let settings = &mut document.settings;
    let help = Help::flag::<CullSettings>;
    form::button_row(ui, "Method", help("method"), &mut settings.method, form::variants());
    form::slider(ui, "Distance", help("distance"), &mut settings.distance, CullSettings::DISTANCES, |slider| slider);
    if settings.method == CullMethod::Outline {
        outline(ui, &mut settings.outline);
    }
    camera(ui, document, services);
    editing(ui, document);
}

fn world(ui: &mut Ui, document: &mut WorldDocument) {
    let Some(opened) = document.opened().cloned() else { return };
    section(ui, "World");
    if let Some(source) = document.source.as_deref().filter(|source| source.generate.is_some()).cloned() {
        let mut wanted = source.clone();
        let help = Help::flag::<WorldSource>;
        if let Some(generator) = &mut wanted.generate {
            form::button_row(ui, "Kind", help("generate"), generator, form::variants());
        }
        form::row(ui, "Seed", help("seed"), |ui| {
            let seed = DragValue::new(&mut wanted.seed).speed(0.05).update_while_editing(false);
            help("seed").attach(ui.add(seed).accessible_name("Seed"))
        });
        if wanted != source {
            document.open(wanted);
        }
    } else {
        facts(ui, [("Name", opened.value.world.name.clone())]);
    }
    notes(ui, opened.value.world.damage());
}

fn outline(ui: &mut Ui, settings: &mut OutlineSettings) {
    let help = Help::flag::<OutlineSettings>;
    section(ui, "Occluders");
    form::dropdown_row(ui, "Shrink", help("shrink"), &mut settings.shrink, form::variants());
    let sizes =
        BUFFER_HEIGHTS.map(|height| Choice::new(UVec2::new(2 * height, height), format!("{}x{height}", 2 * height)));
    form::dropdown_row(ui, "Buffer", help("buffer"), &mut settings.buffer, sizes.into());
    let reaches = [
        ("Side 1 reach", "radius_1", &mut settings.radius_1, OutlineSettings::BLOCK_RADII),
        ("Side 2 reach", "radius_2", &mut settings.radius_2, OutlineSettings::SECTION_RADII),
        ("Side 4 reach", "radius_4", &mut settings.radius_4, OutlineSettings::SECTION_RADII),
    ];
    for (label, flag, radius, range) in reaches {
        form::slider(ui, label, help(flag), radius, range, |slider| slider);
    }
}

fn editing(ui: &mut Ui, document: &mut WorldDocument) {
    section(ui, "A click");
    let help = Help::Text("What a click in the Camera view does.");
    ui.horizontal_wrapped(|ui| form::buttons(ui, "Tool", help, &mut document.tool, form::variants()));
    if document.tool == Tool::Place {
        let materials = MATERIALS.map(|name| Choice::new(Block::named(name), name));
        let help = Help::Text("The block to place. Glass and leaves are drawn but hide nothing.");
        form::dropdown_row(ui, "Block", help, &mut document.material, materials.into());
    }
}

fn camera(ui: &mut Ui, document: &mut WorldDocument, services: &mut Services) {
    section(ui, "Camera");
    let speed = Help::Text("Blocks a second. Shift is four times as fast.");
    form::slider(ui, "Speed", speed, &mut document.flight.speed, 1.0..=200.0, |slider| {
        slider.logarithmic(true).max_decimals(0)
    });
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        Action::Home.button(ui, false, services);
        for Choice { value, text, help } in form::variants::<ViewSet>() {
            if ui.button(text).on_hover_text(format!("Go to another place. {}", help.unwrap_or_default())).clicked() {
                document.visit(value);
            }
        }
    });
    facts(ui, [("Eye", format!("{:.1}", document.flight.eye))]);
    ui.weak("Drag the Camera view to look. WASD flies, Q and E go down and up.");
}
