//! Faults to switch on, until the picture matches a seam seen elsewhere.

use egui::{Button, Ui};

use crate::app::volume::document::VolumeDocument;
use crate::app::volume::prepared::ShownVolume;
use crate::app::widgets::form::{self, Help};
use crate::app::widgets::{facts, section};
use crate::support::text;
use crate::volume::{CoordinateMargin, SvtSampling, SvtSettings};

pub(crate) fn show(ui: &mut Ui, document: &mut VolumeDocument, shown: &ShownVolume) {
    let margin = document.report(shown).map(|report| report.value.coordinates);
    document.edit_settings(shown, |settings| {
        let healthy = settings.without_faults();
        let all_off = ui.add_enabled(*settings != healthy, Button::new("Switch all off"));
        if all_off.on_hover_text("Go back to a healthy texture.").clicked() {
            *settings = healthy;
        }
        if !shown.value.built.is_imported() {
            tiles(ui, settings);
        }
        ui.add_enabled_ui(shown.value.built.svt.filter.is_hardware(), |ui| coordinates(ui, &mut settings.sampling));
        if let Some(CoordinateMargin { rounding, slack }) = margin {
            facts(
                ui,
                [("Rounding", format!("{} texels", text::value(rounding))), ("Slack", format!("{slack} texels"))],
            );
        }
        section(ui, "Rays");
        let help = Help::flag::<SvtSampling>("restart_steps");
        form::checkbox(ui, "Restart in each brick", help, &mut settings.sampling.restart_steps);
        streaming(ui, &mut settings.sampling.resident, shown);
    });
}

fn tiles(ui: &mut Ui, settings: &mut SvtSettings) {
    let help = Help::flag::<SvtSettings>;
    section(ui, "Tiles");
    let mut is_borderless = settings.border == Some(0);
    form::checkbox(ui, "No border", help("border"), &mut is_borderless);
    settings.border = if is_borderless { Some(0) } else { settings.border.filter(|border| *border > 0) };
    ui.add_enabled_ui(!is_borderless, |ui| {
        form::button_row(ui, "Border fill", help("border_fill"), &mut settings.border_fill, form::variants())
    });
    form::button_row(ui, "Mips from", help("mips"), &mut settings.mips, form::variants());
    form::checkbox(ui, "No fringe tiles", help("no_fringe"), &mut settings.no_fringe);
    form::checkbox(ui, "unorm8 clamped to 0..1", help("unit_range"), &mut settings.unit_range);
}

fn coordinates(ui: &mut Ui, sampling: &mut SvtSampling) {
    let help = Help::flag::<SvtSampling>;
    section(ui, "Coordinates");
    form::checkbox(ui, "Half-texel offset", help("half_texel"), &mut sampling.half_texel);
    form::button_row(ui, "Precision", help("coordinates"), &mut sampling.coordinates, form::variants());
    form::slider_in(
        ui,
        "Added error",
        "texels",
        help("coordinate_error"),
        &mut sampling.coordinate_error,
        SvtSampling::COORDINATE_ERRORS,
        |slider| slider.fixed_decimals(2),
    );
    form::checkbox(ui, "Clamp to the slot", help("clamp_coordinates"), &mut sampling.clamp_coordinates);
}

fn streaming(ui: &mut Ui, resident: &mut Option<f32>, shown: &ShownVolume) {
    let all_tiles = shown.value.built.svt.atlas_bytes() as f32 / 1e6;
    let help = Help::flag::<SvtSampling>("resident");
    section(ui, "Streaming");
    let mut is_limited = resident.is_some();
    form::checkbox(ui, "Limit resident tiles", help, &mut is_limited);
    *resident = if is_limited { Some(resident.unwrap_or(all_tiles / 2.0)) } else { None };
    if let Some(megabytes) = resident {
        form::slider_in(ui, "At most", "MB", help, megabytes, 0.0..=all_tiles, |slider| slider.max_decimals(2));
    }
}
