//! The Volume workspace's settings: what the texture holds, and how it is drawn.

use egui::{DragValue, Ui};

use super::raymarch::controls;
use crate::app::volume::document::VolumeDocument;

use crate::app::volume::prepared::{ShownVolume, VolumeRecipe};
use crate::app::widgets::form::{self, Choice, Help};
use crate::app::widgets::{facts, section};
use crate::support::text;
use crate::volume::shading::content::LookSettings;
use crate::volume::{ChannelMapping, SvtSampling, SvtSettings};

use crate::volume::svt::{ChannelSource, all_grid_labels};

/// What the Grids list offers.
#[derive(Clone, PartialEq)]
enum Grids {
    AllThatFit,
    One(String),
    Mapped,
}

pub(crate) fn show(ui: &mut Ui, document: &mut VolumeDocument, shown: &ShownVolume) {
    let Some(recipe) = &mut document.recipe else { return };
    let svt = &shown.value.built.svt;
    // While another file loads, these would be settings for a file that isn't shown.
    ui.add_enabled_ui(recipe.source == shown.key.source, |ui| {
        section(ui, "Sparse texture");
        if shown.value.built.is_imported() {
            facts(ui, [("Held as", text::list(svt.attributes.iter().map(|attribute| attribute.format())))]);
        } else {
            texture(ui, recipe, shown);
        }
        form::dropdown_row(
            ui,
            "Outside",
            Help::flag::<SvtSampling>("addressing"),
            &mut document.sampling.addressing,
            form::variants(),
        );
        controls::look(ui, &mut recipe.look, shown);
    });
    controls::raymarch(ui, &mut document.view, shown);
}

fn texture(ui: &mut Ui, recipe: &mut VolumeRecipe, shown: &ShownVolume) {
    let settings = &mut recipe.svt;
    let help = Help::flag::<SvtSettings>;
    let before = settings.channels.clone();
    channels(ui, &mut settings.channels, shown);
    if settings.channels != before {
        recipe.look = LookSettings { up: recipe.look.up, ..LookSettings::default() };
    }
    form::row(ui, "Tile", help("tile"), |ui| {
        ui.spacing_mut().button_padding.x = 5.0;
        ui.horizontal_wrapped(|ui| {
            form::buttons(ui, "Tile", help("tile"), &mut settings.tile, form::numbers(SvtSettings::TILES));
            let any_size = DragValue::new(&mut settings.tile).range(SvtSettings::TILE_SIZES).speed(0.1);
            help("tile").attach(ui.add(any_size).accessible_name("Tile size"));
        });
    });
    let resolved = settings.resolved_for(&shown.value.built.volume.contents);
    form::override_default(&mut settings.border, resolved.border(), |border| {
        form::button_row(ui, "Border", help("border"), border, form::numbers(SvtSettings::BORDERS));
    });
    let format = resolved.attribute_format(0);
    ui.add_enabled_ui(!settings.unit_range, |ui| {
        form::override_default(&mut settings.format, format, |format| {
            form::button_row(ui, "Format", help("format"), format, form::variants());
        });
        if shown.value.built.svt.attributes.len() > 1 {
            form::override_default(&mut settings.format_b, format, |format| {
                form::button_row(ui, "Format of B", help("format_b"), format, form::variants())
            });
        }
    });
}

fn channels(ui: &mut Ui, mapping: &mut ChannelMapping, shown: &ShownVolume) {
    let contents = &shown.value.built.volume.contents;
    let help = Help::flag::<ChannelMapping>;
    let current = match &mapping.grid {
        Some(label) => Grids::One(label.clone()),
        None if mapping.attribute_a.is_empty() => Grids::AllThatFit,
        None => Grids::Mapped,
    };
    let mut choices = vec![Choice::new(Grids::AllThatFit, "All that fit")];
    let grid_labels = all_grid_labels(contents);
    choices.extend(grid_labels.iter().map(|label| Choice::new(Grids::One(label.clone()), label)));
    choices.push(Choice::new(Grids::Mapped, "Choose channels"));

    let mut wanted = current.clone();
    form::dropdown_row(ui, "Grids", help("grid"), &mut wanted, choices);
    if wanted != current {
        *mapping = match &wanted {
            Grids::AllThatFit => ChannelMapping::default(),
            Grids::One(label) => ChannelMapping { grid: Some(label.clone()), ..ChannelMapping::default() },
            Grids::Mapped => shown.value.built.svt.channel_mapping(),
        };
    }
    if wanted == Grids::Mapped {
        let sources =
            contents.grids.iter().zip(grid_labels).flat_map(|(grid, label)| ChannelSource::labelled(grid, label));
        let labels: Vec<String> = sources.map(|source| source.label).collect();
        // The command line too takes no attribute B without an A.
        lanes(ui, "A", help("attribute_a"), &mut mapping.attribute_a, 1, &labels);
        lanes(ui, "B", help("attribute_b"), &mut mapping.attribute_b, 0, &labels);
    }
}

/// A row for each of an attribute's channels, and one for the next. It keeps at least `fewest`.
fn lanes(ui: &mut Ui, attribute: &str, help: Help, channels: &mut Vec<String>, fewest: usize, labels: &[String]) {
    let rows = ["red", "green", "blue", "alpha"].into_iter().take(channels.len() + 1);
    let mut kept = Vec::new();
    for (lane, colour) in rows.enumerate() {
        let mut channel = channels.get(lane).cloned();
        let mut choices = Vec::new();
        if channel.is_none() || channels.len() > fewest {
            choices.push(Choice::new(None, "None"));
        }
        choices.extend(labels.iter().map(|label| Choice::new(Some(label.clone()), label)));
        form::dropdown_row(ui, &format!("{attribute}, {colour}"), help, &mut channel, choices);
        kept.extend(channel);
    }
    *channels = kept;
}
