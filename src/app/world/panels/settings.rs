//! The World workspace's settings.

use egui::{DragValue, Key, TextEdit, Ui};
use glam::{DVec3, UVec2};

use crate::app::services::Services;
use crate::app::theme;
use crate::app::widgets::form::{self, Choice, Help};
use crate::app::widgets::{facts, notes, section};
use crate::app::world::Action;
use crate::app::world::document::{Tool, WorldDocument};
use crate::support::error::invalid;
use crate::support::{Result, text};
use crate::world::{Block, BlockRules, CullMethod, CullSettings, OutlineSettings, View, ViewSet, World, WorldSource};

const BUFFER_HEIGHTS: [u32; 5] = [32, 64, 128, 256, 512];
const MATERIALS: [&str; 5] = ["bricks", "stone", "oak_planks", "glass", "oak_leaves"];

pub(crate) fn show(ui: &mut Ui, document: &mut WorldDocument, services: &mut Services) {
    world(ui, document);
    section(ui, "Culling");
    let settings = &mut document.settings;
    let help = Help::flag::<CullSettings>;
    form::button_row(ui, "Method", help("method"), &mut settings.method, form::variants());
    let distance = &mut settings.distance;
    form::slider_in(ui, "Distance", "sections", help("distance"), distance, CullSettings::DISTANCES, |slider| slider);
    if settings.method == CullMethod::Outline {
        outline(ui, &mut settings.outline);
    }
    camera(ui, document, services);
    editing(ui, document);
    blocks(ui, document);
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
        let is_save = opened.value.world.extent.is_none();
        if is_save {
            let mut wanted = (*opened.key).clone();
            form::dropdown_row(
                ui,
                "Dimension",
                Help::flag::<WorldSource>("dimension"),
                &mut wanted.dimension,
                form::variants(),
            );
            if wanted != *opened.key {
                document.open(wanted);
            }
        }
    }
    notes(ui, opened.value.world.damage());
    let unknown = opened.value.world.unknown_blocks().len();
    notes(ui, (unknown > 0).then(|| format!("{}, listed under Blocks.", text::counted(unknown, "unknown block"))));
}

/// What the user declares about the blocks of a file.
fn blocks(ui: &mut Ui, document: &mut WorldDocument) {
    let Some(opened) = document.opened().filter(|opened| opened.key.path.is_some()).cloned() else { return };
    section(ui, "Blocks");
    let mut wanted = (*opened.key).clone();
    let rules = &mut wanted.rules;
    for (label, flag, names) in
        [("Opaque", "opaque", &mut rules.opaque), ("See-through", "see_through", &mut rules.see_through)]
    {
        if let Some(typed) = entry(ui, label, Help::flag::<BlockRules>(flag), &names.join(","), "names") {
            *names = typed.split([',', ' ']).filter(|name| !name.is_empty()).map(str::to_owned).collect();
        }
    }
    unknown_blocks(ui, &opened.value.world, rules);
    if wanted != *opened.key {
        document.open(wanted);
    }
}

fn unknown_blocks(ui: &mut Ui, world: &World, rules: &mut BlockRules) {
    const MOST: usize = 40;
    let unknown = world.unknown_blocks();
    if !unknown.is_empty() {
        ui.weak("These are unknown, so they hide nothing. Click one that is a full opaque cube.");
    }
    for name in unknown.iter().take(MOST) {
        if ui.add(egui::Button::new(name).truncate()).on_hover_text(format!("Declare {name} opaque.")).clicked() {
            rules.opaque.push(name.clone());
        }
    }
    if unknown.len() > MOST {
        ui.weak(format!("There are {} more.", text::count(unknown.len() - MOST)));
    }
}

/// A row with a text field, which shows `current` until it is typed in. Returns the text once Enter is pressed.
fn entry(ui: &mut Ui, label: &str, help: Help, current: &str, hint: &str) -> Option<String> {
    form::row(ui, label, help, |ui| {
        let id = ui.make_persistent_id(label);
        let mut typed = ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or_else(|| current.to_owned());
        let field = TextEdit::singleline(&mut typed).id(id).hint_text(hint).desired_width(f32::INFINITY);
        let field = field.background_color(theme::palette(ui).frame);
        let field = help.attach(ui.add(field).accessible_name(label));
        if field.has_focus() {
            ui.data_mut(|data| data.insert_temp(id, typed.clone()));
        }
        (field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter))).then_some(typed)
    })
}

/// The three numbers in a text, however they are set apart, so that the game's own `12 / 64 / -3` will do.
fn position_in(typed: &str) -> Result<DVec3> {
    let words = typed.split(|letter: char| !(letter.is_ascii_digit() || "-.".contains(letter)));
    let numbers: Vec<f64> = words.filter_map(|word| word.parse().ok()).collect();
    let position = <[f64; 3]>::try_from(numbers).map(DVec3::from);
    position.map_err(|_| invalid!("\"{typed}\" is not a position. Type x, y and z, such as 120 70 -45."))
}

fn outline(ui: &mut Ui, settings: &mut OutlineSettings) {
    let help = Help::flag::<OutlineSettings>;
    section(ui, "Occluders");
    form::dropdown_row(ui, "Shrink", help("shrink"), &mut settings.shrink, form::variants());
    let sizes =
        BUFFER_HEIGHTS.map(|height| Choice::new(UVec2::new(2 * height, height), format!("{}x{height}", 2 * height)));
    form::dropdown_row(ui, "Buffer", help("buffer"), &mut settings.buffer, sizes.into());
    ui.weak("How far away small occluders count:");
    let reaches = [
        ("Cubes of 1", "blocks", "radius_1", &mut settings.radius_1, OutlineSettings::BLOCK_RADII),
        ("Cubes of 2", "sections", "radius_2", &mut settings.radius_2, OutlineSettings::SECTION_RADII),
        ("Cubes of 4", "sections", "radius_4", &mut settings.radius_4, OutlineSettings::SECTION_RADII),
    ];
    for (label, unit, flag, radius, range) in reaches {
        form::slider_in(ui, label, unit, help(flag), radius, range, |slider| slider);
    }
}

fn editing(ui: &mut Ui, document: &mut WorldDocument) {
    section(ui, "Click to");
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
    form::slider_in(ui, "Speed", "blocks/s", speed, &mut document.flight.speed, 1.0..=200.0, |slider| {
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
    if let Some(typed) = entry(ui, "Go to", Help::Text("Type where the eye should be, and press Enter."), "", "x y z") {
        let view = position_in(&typed).and_then(|eye| View::new(eye, document.flight.view().forward));
        if let Some(view) = services.messages.report(view) {
            document.go_to(view);
        }
    }
    facts(ui, [("Eye", format!("{:.1}", document.flight.eye))]);
    ui.weak("Drag the Camera view to look. WASD flies, Q and E go down and up.");
}
