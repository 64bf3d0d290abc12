//! The parts of Settings that change how the volume is drawn, and no texel.

use egui::Ui;

use super::histogram::value_window;
use crate::app::volume::prepared::ShownVolume;
use crate::app::widgets::form::{self, Choice, Help};
use crate::app::widgets::section;
use crate::render::volume::{RaymarchSettings, RaymarchView};
use crate::support::text;
use crate::volume::shading::content::{LookSettings, LookStyle, NO_EMISSION};
use crate::volume::shading::quantity::Quantity;

pub(crate) fn look(ui: &mut Ui, settings: &mut LookSettings, shown: &ShownVolume) {
    let look = shown.value.look();
    let content = &look.content;
    let channels = &shown.value.built.mips.channels;
    let help = Help::flag::<LookSettings>;
    let choice = |quantity: Quantity| Choice::new(quantity.label(channels).to_owned(), quantity.label(channels));
    let before = settings.clone();
    section(ui, "Look");
    form::override_default(&mut settings.channel, content.quantity.label(channels).to_owned(), |channel| {
        form::dropdown_row(
            ui,
            "Channel",
            help("channel"),
            channel,
            Quantity::all(channels).into_iter().map(choice).collect(),
        )
    });
    form::override_default(&mut settings.style, content.style, |style| {
        form::button_row(ui, "Draw as", help("style"), style, form::variants())
    });
    value_window(ui, "Window", help("window"), &mut settings.window, content.window.ends(), &content.values);

    if content.style == LookStyle::Smoke {
        let glowing = content.fire.as_ref().map_or(NO_EMISSION, |fire| &channels.source(fire.channel).label);
        let scalars = Quantity::all(channels).into_iter().filter(|quantity| !quantity.is_vector());
        let choices = std::iter::once(Choice::new(NO_EMISSION.to_owned(), "None")).chain(scalars.map(choice)).collect();
        form::override_default(&mut settings.emission, glowing.to_owned(), |emission| {
            form::dropdown_row(ui, "Fire", help("emission"), emission, choices)
        });
    }
    if let Some(fire) = &content.fire {
        value_window(
            ui,
            "Fire window",
            help("fire_window"),
            &mut settings.fire_window,
            fire.window.ends(),
            &fire.values,
        );
    }
    form::override_default(&mut settings.up, look.up, |up| {
        form::button_row(ui, "Up", help("up"), up, form::variants())
    });

    // A window is in the units of its channel, and a surface can't start where smoke does.
    if settings.channel != before.channel {
        settings.style = None;
    }
    if settings.channel != before.channel || settings.style != before.style {
        settings.window = None;
    }
    if settings.emission != before.emission {
        settings.fire_window = None;
    }
}

pub(crate) fn raymarch(ui: &mut Ui, view: &mut RaymarchSettings, shown: &ShownVolume) {
    let help = Help::flag::<RaymarchSettings>;
    let factor = |ui: &mut Ui, label: &str, field: &'static str, value: &mut f32, range| {
        form::slider(ui, label, help(field), value, range, |slider| slider.logarithmic(true).max_decimals(2));
    };
    let share = |ui: &mut Ui, label: &str, field: &'static str, value: &mut f32| {
        form::slider(ui, label, help(field), value, RaymarchSettings::SHARES, |slider| slider.fixed_decimals(2));
    };
    if !shown.value.look().is_surface() {
        factor(ui, "Density", "density", &mut view.density, RaymarchSettings::DENSITIES);
    }
    factor(ui, "Exposure", "exposure", &mut view.exposure, RaymarchSettings::EXPOSURES);

    section(ui, "Raymarch");
    factor(ui, "Step length", "step", &mut view.step, RaymarchSettings::STEPS);
    let fitted = view.heat_range();
    form::override_default(&mut view.range, fitted, |range| {
        form::slider(ui, "Errors up to", help("range"), range, RaymarchSettings::RANGES, |slider| {
            let from_percent =
                |typed: &str| typed.trim_end_matches(['%', ' ']).parse().ok().map(|percent: f64| percent / 100.0);
            slider
                .logarithmic(true)
                .custom_formatter(|share, _| text::percent(share as f32))
                .custom_parser(from_percent)
        });
    });
    if view.view == RaymarchView::Steps {
        let counts = RaymarchSettings::STEP_COUNTS;
        form::slider(ui, "Steps up to", help("most_steps"), &mut view.most_steps, counts, |slider| {
            slider.logarithmic(true)
        });
    }
    if view.view == RaymarchView::Wipe {
        share(ui, "Wipe at", "wipe", &mut view.wipe);
    }
    let axes = form::variants().into_iter().map(|axis| Choice::new(Some(axis.value), axis.text));
    let clips = std::iter::once(Choice::new(None, "Off")).chain(axes).collect();
    form::button_row(ui, "Clip", help("clip"), &mut view.clip, clips);
    if view.clip.is_some() {
        share(ui, "Clip at", "clip_at", &mut view.clip_at);
    }
    form::checkbox(ui, "Tile boxes", help("tile_boxes"), &mut view.tile_boxes);
    form::checkbox(ui, "Filter in software", help("software_filter"), &mut view.software_filter);
    let skipping =
        Help::Text("Jump over pages with nothing in them. The picture is the same either way; the time is not.");
    form::inverted_checkbox(ui, "Skip empty pages", skipping, &mut view.no_skip);
}
