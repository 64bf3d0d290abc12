//! The Atlas workspace's settings.

use clap::ValueEnum;
use egui::{Slider, Ui};

use crate::app::atlas::document::AtlasDocument;
use crate::app::widgets::form::{self, Choice, Help};
use crate::app::widgets::{facts, section};
use crate::atlas::sampling::settings::Sampling;
use crate::atlas::sheet::{Format, Usage};
use crate::atlas::{CheckSettings, Engine, Sheet};
use crate::render::atlas::AtlasViewSettings;
use crate::support::text;

pub(crate) fn show(ui: &mut Ui, document: &mut AtlasDocument, sheet: &Sheet) {
    section(ui, "Check");
    check(ui, &mut document.settings.check, sheet);

    section(ui, "View");
    let help = Help::flag::<AtlasViewSettings>;
    let view = &mut document.view;
    form::dropdown_row(ui, "Show", help("view"), &mut view.view, form::variants());
    form::slider(ui, "Hottest at", help("range"), &mut view.range, AtlasViewSettings::RANGES, as_percent);
    ui.horizontal_wrapped(|ui| {
        form::checkbox(ui, "Frame outlines", help("outlines"), &mut view.outlines);
        form::checkbox(ui, "Compression blocks", help("blocks"), &mut view.blocks);
        let help = Help::Text("Outline the selected frame's free gutter, and the texels that it reads at this LOD.");
        form::checkbox(ui, "Gutter and reach", help, &mut document.marks_reach);
    });

    if sheet.model.is_none() {
        section(ui, "Frames");
        let found = format!("{}{}", text::count(sheet.frames.len()), if sheet.is_guess { ", guessed" } else { "" });
        let pages = (sheet.format != Format::Loose).then(|| ("Pages", sheet.describe_pages()));
        facts(ui, [("Read as", sheet.format.to_string()), ("Frames", found)].into_iter().chain(pages));
        super::reading::show(ui, document, sheet);
    }

    section(ui, "Sampling");
    engine(ui, &mut document.settings.check, sheet);
}

/// For a share, as the findings and the legend give it.
fn as_percent(slider: Slider<'_>) -> Slider<'_> {
    let typed = |text: &str| text.trim_end_matches(['%', ' ']).trim().parse().ok().map(|percent: f64| percent / 100.0);
    slider.logarithmic(true).custom_formatter(|share, _| text::percent(share as f32)).custom_parser(typed)
}

/// Shows the value that holds, and makes it the setting once the user changes it.
fn overriding<T: Copy + PartialEq>(setting: &mut Option<T>, holding: T, edit: impl FnOnce(&mut T)) {
    let mut value = holding;
    edit(&mut value);
    if value != holding {
        *setting = Some(value);
    }
}

fn check(ui: &mut Ui, settings: &mut CheckSettings, sheet: &Sheet) {
    let help = Help::flag::<CheckSettings>;
    let holding = settings.resolve(sheet);
    let by_files = sheet.engine_files.engine.map_or("Unknown".to_owned(), |engine| format!("{engine}, by the files"));
    let named = Engine::value_variants().iter().map(|engine| Choice::new(Some(*engine), engine));
    let engines = std::iter::once(Choice::new(None, by_files)).chain(named).collect();
    form::dropdown_row(ui, "Engine", help("engine"), &mut settings.engine, engines);
    overriding(&mut settings.usage.max_lod, holding.max_lod, |lod| {
        form::slider(ui, "Max LOD", help("max_lod"), lod, Usage::LODS, |slider| slider);
    });
    overriding(&mut settings.usage.compress, holding.conditions.compress, |format| {
        form::dropdown_row(ui, "Compress", help("compress"), format, form::variants());
    });
    let mut threshold = holding.threshold;
    form::slider(ui, "Threshold", help("threshold"), &mut threshold, CheckSettings::THRESHOLDS, |slider| {
        as_percent(slider).smallest_positive(0.001)
    });
    if threshold != holding.threshold {
        settings.threshold = threshold;
    }
}

fn engine(ui: &mut Ui, settings: &mut CheckSettings, sheet: &Sheet) {
    let help = Help::flag::<CheckSettings>;
    let holding = settings.resolve(sheet).conditions.sampling;
    let sampling = &mut settings.sampling;
    overriding(&mut sampling.kernel, holding.kernel, |kernel| {
        form::dropdown_row(ui, "Mip kernel", help("kernel"), kernel, form::variants());
    });
    overriding(&mut sampling.odd_sizes, holding.odd_sizes, |rule| {
        form::dropdown_row(ui, "Odd sizes", help("odd_sizes"), rule, form::variants());
    });
    form::dropdown_row(ui, "Alpha", help("alpha"), &mut sampling.alpha, form::variants());
    overriding(&mut sampling.on_import, holding.on_import, |step| {
        form::dropdown_row(ui, "On import", help("on_import"), step, form::variants());
    });
    overriding(&mut sampling.alpha_test, holding.alpha_test.unwrap_or(0.0), |cutoff| {
        form::slider(ui, "Alpha test", help("alpha_test"), cutoff, Sampling::ALPHA_TESTS, |slider| slider);
    });
    overriding(&mut sampling.filter, holding.filter, |filter| {
        form::dropdown_row(ui, "Filter", help("filter"), filter, form::variants());
    });
    overriding(&mut sampling.anisotropy, holding.anisotropy, |taps| {
        let choices = form::numbers(Sampling::ANISOTROPIES.iter().copied());
        form::dropdown_row(ui, "Anisotropy", help("anisotropy"), taps, choices);
    });
    overriding(&mut sampling.addressing, holding.addressing, |addressing| {
        form::dropdown_row(ui, "Addressing", help("addressing"), addressing, form::variants());
    });
    let mut srgb = sampling.srgb.stated();
    overriding(&mut srgb, holding.srgb, |is_srgb| {
        form::checkbox(ui, "Filter in linear light (sRGB)", help("srgb"), is_srgb);
    });
    sampling.srgb = srgb.into();
    overriding(&mut sampling.clamp_frames, holding.clamp_frames, |is_clamped| {
        form::checkbox(ui, "Keep samples inside frames", help("clamp_frames"), is_clamped);
    });
    uv_shrink(ui, "UV shrink", settings, sheet);
    let unpinned =
        Choice::new(None, sheet.usage.pin_lod.map_or("No".to_owned(), |lod| format!("{lod}, as the file says")));
    let lods = std::iter::once(unpinned).chain(Usage::LODS.map(|lod| Choice::new(Some(lod), lod)));
    form::dropdown_row(ui, "Pinned LOD", help("pin_lod"), &mut settings.usage.pin_lod, lods.collect());
}

pub(crate) fn uv_shrink(ui: &mut Ui, label: &str, settings: &mut CheckSettings, sheet: &Sheet) {
    let help = Help::flag::<CheckSettings>("uv_shrink");
    let holding = settings.resolve(sheet).conditions.uv_shrink;
    overriding(&mut settings.usage.uv_shrink, holding, |texels| {
        form::slider_in(ui, label, "texels", help, texels, Usage::SHRINKS, |slider| slider.logarithmic(true));
    });
}
