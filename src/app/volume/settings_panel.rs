//! The Volume workspace's settings.

use egui::Ui;

use super::model::{Model, Shown};
use super::scene::Request;
use crate::app::widgets::form::{self, Choice, Help};
use crate::app::widgets::section;
use crate::render::volume::{RaymarchSettings, RaymarchView};
use crate::volume::SvtSettings;
use crate::volume::look::{LookSettings, NO_EMISSION};
use crate::volume::svt::grid_label;

pub fn show(ui: &mut Ui, model: &mut Model, shown: &Shown) {
    let Some(request) = &mut model.request else { return };
    // While another file loads, these would be settings for a file that isn't shown.
    ui.add_enabled_ui(request.source == shown.key.source, |ui| {
        texture(ui, request, shown);
        look(ui, &mut request.look, shown);
    });
    let (view, help) = (&mut model.view, Help::of::<RaymarchSettings>);
    if !shown.value.look.look.is_surface {
        form::slider(ui, "Density", help("density"), &mut view.density, RaymarchSettings::DENSITIES, |slider| {
            slider.logarithmic(true).max_decimals(2)
        });
    }

    section(ui, "Raymarch");
    form::slider(ui, "Step", help("step"), &mut view.step, RaymarchSettings::STEPS, |slider| {
        slider.logarithmic(true).max_decimals(2)
    });
    ui.add_enabled_ui(view.view == RaymarchView::Bleed, |ui| {
        form::slider(ui, "Heat range", help("range"), &mut view.range, RaymarchSettings::RANGES, |slider| {
            slider.logarithmic(true).max_decimals(3)
        });
    });
    let skipping =
        Help::Text("Jump over pages with nothing in them. The picture is the same either way; the time is not.");
    form::inverted_checkbox(ui, "Skip empty pages", skipping, &mut view.no_skip);
    streaming(ui, &mut model.budget, shown);
}

fn texture(ui: &mut Ui, request: &mut Request, shown: &Shown) {
    let (settings, help, volume) = (&mut request.svt, Help::of::<SvtSettings>, &shown.value.volume);
    section(ui, "Sparse texture");
    let grids = (0..volume.grids.len())
        .map(|index| grid_label(volume, index))
        .map(|label| Choice::new(Some(label.clone()), label));
    let before = settings.channels.clone();
    form::dropdown_row(
        ui,
        "Grids",
        help("grid"),
        &mut settings.channels.grid,
        std::iter::once(Choice::new(None, "All that fit")).chain(grids).collect(),
    );
    if settings.channels != before {
        request.look = LookSettings { up: request.look.up, ..LookSettings::default() };
    }
    form::button_row(ui, "Tile", help("tile"), &mut settings.tile, form::numbers(SvtSettings::TILES));
    form::button_row(ui, "Border", help("border"), &mut settings.border, form::numbers(SvtSettings::BORDERS));
    form::button_row(ui, "Format", help("format"), &mut settings.format, form::variants());
    let fringe = Help::Text(
        "Keep the tiles that are empty but for their border. Without them the data is cut off at tile faces.",
    );
    form::inverted_checkbox(ui, "Fringe tiles", fringe, &mut settings.no_fringe);
}

fn look(ui: &mut Ui, settings: &mut LookSettings, shown: &Shown) {
    let (look, svt, help) = (&shown.value.look.look, &shown.value.preview.svt, Help::of::<LookSettings>);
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

/// Edits a setting whose default is fitted to the data. It stays unset until it is changed.
fn override_default<T: Clone + PartialEq>(setting: &mut Option<T>, fitted: T, edit: impl FnOnce(&mut T)) {
    let current = setting.clone().unwrap_or(fitted);
    let mut edited = current.clone();
    edit(&mut edited);
    if edited != current {
        *setting = Some(edited);
    }
}

fn streaming(ui: &mut Ui, budget: &mut Option<f32>, shown: &Shown) {
    let svt = &shown.value.preview.svt;
    let all_tiles = (svt.tiles.len() as u64 * svt.tile_bytes()) as f32 / 1e6;
    let help = Help::Text(
        "Keep only as many tiles as fit this much memory, coarse and near ones first. The rest fall back to a coarser mip.",
    );
    section(ui, "Streaming");
    let mut is_limited = budget.is_some();
    form::checkbox(ui, "Limit resident tiles", help, &mut is_limited);
    *budget = is_limited.then(|| budget.unwrap_or(all_tiles / 2.0));
    if let Some(budget) = budget {
        form::slider(ui, "Budget, MB", help, budget, 0.0..=all_tiles, |slider| slider.max_decimals(1));
    }
}
