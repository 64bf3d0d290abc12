//! The Volume workspace's settings: what the texture holds, and how it is drawn.

use egui::{DragValue, Ui};

use crate::app::volume::document::VolumeDocument;

use crate::app::volume::prepared::{ShownVolume, VolumeRecipe};
use crate::app::widgets::form::{self, Choice, Help};
use crate::app::widgets::{facts, section};
use crate::render::volume::{RaymarchSettings, RaymarchView};
use crate::support::text;
use crate::volume::shading::look::{LookSettings, NO_EMISSION};
use crate::volume::{ChannelMapping, SvtSampling, SvtSettings};

use crate::volume::svt::{ChannelSource, grid_label};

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
        look(ui, &mut recipe.look, shown);
    });
    raymarch(ui, &mut document.view, shown);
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
        form::buttons(ui, "Tile", help("tile"), &mut settings.tile, form::numbers(SvtSettings::TILES));
        let any_size = DragValue::new(&mut settings.tile).range(SvtSettings::TILE_SIZES).speed(0.1);
        help("tile").attach(ui.add(any_size).accessible_name("Tile size"));
    });
    let resolved = settings.resolved_for(&shown.value.built.volume.contents);
    override_default(&mut settings.border, resolved.border(), |border| {
        form::button_row(ui, "Border", help("border"), border, form::numbers(SvtSettings::BORDERS));
    });
    let format = resolved.attribute_format(0);
    ui.add_enabled_ui(!settings.unit_range, |ui| {
        override_default(&mut settings.format, format, |format| {
            form::button_row(ui, "Format", help("format"), format, form::variants());
        });
        if shown.value.built.svt.attributes.len() > 1 {
            override_default(&mut settings.format_b, format, |format| {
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
    for index in 0..contents.grids.len() {
        let label = grid_label(contents, index);
        choices.push(Choice::new(Grids::One(label.clone()), label));
    }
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
        let sources = (0..contents.grids.len()).flat_map(|index| ChannelSource::all_of(contents, index));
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

fn look(ui: &mut Ui, settings: &mut LookSettings, shown: &ShownVolume) {
    let look = shown.value.look();
    let svt = &shown.value.built.svt;
    let help = Help::flag::<LookSettings>;
    let labels = || svt.channels().map(|channel| Choice::new(channel.label.clone(), &channel.label));
    section(ui, "Look");
    let channel = svt.channel(look.channel).label.clone();
    override_default(&mut settings.channel, channel, |channel| {
        form::dropdown_row(ui, "Channel", help("channel"), channel, labels().collect())
    });
    let emission = look.emission.map_or(NO_EMISSION, |channel| &svt.channel(channel).label).to_owned();
    let emissions = std::iter::once(Choice::new(NO_EMISSION.to_owned(), "None")).chain(labels()).collect();
    override_default(&mut settings.emission, emission, |emission| {
        form::dropdown_row(ui, "Fire", help("emission"), emission, emissions)
    });
    override_default(&mut settings.up, look.up, |up| form::button_row(ui, "Up", help("up"), up, form::variants()));
}

fn raymarch(ui: &mut Ui, view: &mut RaymarchSettings, shown: &ShownVolume) {
    let help = Help::flag::<RaymarchSettings>;
    if !shown.value.look().is_surface {
        form::slider(ui, "Density", help("density"), &mut view.density, RaymarchSettings::DENSITIES, |slider| {
            slider.logarithmic(true).max_decimals(2)
        });
    }
    section(ui, "Raymarch");
    form::slider(ui, "Step", help("step"), &mut view.step, RaymarchSettings::STEPS, |slider| {
        slider.logarithmic(true).max_decimals(2)
    });
    let fitted = view.heat_range();
    override_default(&mut view.range, fitted, |range| {
        form::slider(ui, "Heat range", help("range"), range, RaymarchSettings::RANGES, |slider| {
            slider.logarithmic(true).custom_formatter(|share, _| text::value(share as f32))
        });
    });
    if view.view == RaymarchView::Steps {
        form::slider(
            ui,
            "Most steps",
            help("most_steps"),
            &mut view.most_steps,
            RaymarchSettings::STEP_COUNTS,
            |slider| slider.logarithmic(true),
        );
    }
    if view.view == RaymarchView::Wipe {
        form::slider(ui, "Wipe at", help("wipe"), &mut view.wipe, RaymarchSettings::SHARES, |slider| {
            slider.fixed_decimals(2)
        });
    }
    let axes = form::variants().into_iter().map(|axis| Choice::new(Some(axis.value), axis.text));
    form::button_row(
        ui,
        "Clip",
        help("clip"),
        &mut view.clip,
        std::iter::once(Choice::new(None, "Off")).chain(axes).collect(),
    );
    if view.clip.is_some() {
        form::slider(ui, "Clip at", help("clip_at"), &mut view.clip_at, RaymarchSettings::SHARES, |slider| {
            slider.fixed_decimals(2)
        });
    }
    form::checkbox(ui, "Tile boxes", help("tile_boxes"), &mut view.tile_boxes);
    form::checkbox(ui, "Filter in software", help("software_filter"), &mut view.software_filter);
    let skipping =
        Help::Text("Jump over pages with nothing in them. The picture is the same either way; the time is not.");
    form::inverted_checkbox(ui, "Skip empty pages", skipping, &mut view.no_skip);
}

/// Edits a setting whose default is fitted to the data. It stays unset until it is changed.
fn override_default<T: Clone + PartialEq>(setting: &mut Option<T>, fitted: T, edit: impl FnOnce(&mut T)) {
    let current = setting.clone().unwrap_or(fitted);
    let mut edited = current.clone();
    edit(&mut edited);
    if edited != current {
        *setting = Some(edited);
    }
}
