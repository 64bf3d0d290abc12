//! Repairing or repacking: the settings, what came of it, the export, and the padding calculator.

use egui::{CollapsingHeader, RichText, Ui};

use super::calculator::PaddingCalculator;
use super::settings;
use crate::app::atlas::Action;
use crate::app::atlas::document::AtlasDocument;
use crate::app::atlas::inspected::ShownSheet;
use crate::app::command::Command;
use crate::app::services::Services;
use crate::app::widgets::export::Destination;
use crate::app::widgets::form::{self, Choice, Help};
use crate::app::widgets::{facts, findings, notes, section, stale};
use crate::atlas::{
    Assessment, FindingKind, FixKind, Format, OutputSettings, PackRules, ReadSettings, RepairSettings, Sheet,
    UnplacedImage,
};
use crate::support::text;

const THE_TWO_WAYS: &str =
    "A repair keeps every rect where it is, and is as clean as the gutters allow. A repack is clean to the max LOD.";

#[derive(Default)]
pub(crate) struct PackPanel {
    calculator: PaddingCalculator,
}

impl PackPanel {
    pub(crate) fn show(&mut self, ui: &mut Ui, document: &mut AtlasDocument, source: &Sheet, services: &mut Services) {
        let chosen = document.settings.fix;
        if source.model.is_some() {
            return for_model(ui, document, services);
        }
        if source.format == Format::Loose {
            ui.strong(format!("Packing {}", text::counted(source.frames.len(), "loose image")));
        } else {
            ui.horizontal_wrapped(|ui| {
                for (action, kind) in [(Action::Repair, FixKind::Repair), (Action::Repack, FixKind::Repack)] {
                    services.command_button(ui, Command::Atlas(action), |button| button.selected(chosen == Some(kind)));
                }
            });
        }
        let fixed = document.fixed().cloned();
        if chosen.is_none() {
            ui.weak(THE_TWO_WAYS);
        } else if chosen == Some(FixKind::Repack) && source.has_open_questions() {
            questions(ui, source, &mut document.settings.read);
        } else {
            outcome(ui, document, fixed.as_ref(), services);
        }

        let choices = &mut document.settings;
        if chosen == Some(FixKind::Repair) {
            section(ui, "If it still bleeds");
            settings::uv_shrink(ui, "Shrink UVs", &mut choices.check, source);
            let findings = fixed.iter().flat_map(|fixed| &fixed.value.report().findings);
            let cropping = findings.filter(|finding| finding.kind == FindingKind::UvShrink);
            notes(ui, cropping.map(|finding| &finding.symptom));
        }
        if chosen == Some(FixKind::Repack) {
            section(ui, "Layout");
            layout(ui, &mut choices.rules, source.pages.iter().any(|page| page.maps.len() > 1));
        }
        if chosen.is_some() {
            section(ui, "Files");
            files(ui, &mut choices.output);
        }
        if let Some(assessment) = fixed.as_ref().and_then(|fixed| fixed.value.assessment.as_ref()) {
            section(ui, "On import");
            for advice in assessment.advice() {
                ui.weak(advice);
            }
        }
        ui.add_space(4.0);
        let calculator = CollapsingHeader::new("Padding calculator")
            .show_unindented(ui, |ui| self.calculator.show(ui, choices, source));
        calculator.header_response.on_hover_text("The published formula's padding, beside the least that is enough.");
    }
}

/// A model has one fix, and few settings for it.
fn for_model(ui: &mut Ui, document: &mut AtlasDocument, services: &mut Services) {
    let is_repairing = document.settings.fix == Some(FixKind::Repair);
    services.command_button(ui, Command::Atlas(Action::Repair), |button| button.selected(is_repairing));
    let fixed = document.fixed().cloned();
    if document.settings.fix.is_none() {
        ui.weak("A repair pads the islands in every map. It changes none of their own texels, and no UV.");
    } else {
        outcome(ui, document, fixed.as_ref(), services);
    }
    form::dropdown_row(ui, "Fill", Help::flag::<RepairSettings>("fill"), &mut document.settings.fill, form::variants());
    for advice in fixed.iter().flat_map(|fixed| &fixed.value.assessment).flat_map(Assessment::advice) {
        ui.weak(advice);
    }
}

/// What the chosen fix came to, or why that isn't known yet.
fn outcome(ui: &mut Ui, document: &mut AtlasDocument, fixed: Option<&ShownSheet>, services: &mut Services) {
    if let Some(fixed) = fixed {
        result(ui, document, fixed, services);
    } else if document.trial.is_busy() {
        ui.weak("Working…");
    } else {
        stale::card(ui, document.trial.stale().as_ref(), Command::Reload, services);
    }
}

/// Each question that stands before a repack, with its answers.
fn questions(ui: &mut Ui, source: &Sheet, read: &mut ReadSettings) {
    if let Some(guess) = source.unconfirmed {
        notes(ui, [format!("The frames are a guess ({guess}), and a repack would cut the image up by them.")]);
        let confirm = ui.button("These frames are right").on_hover_text("If they aren't, correct them in Settings.");
        if confirm.clicked() {
            guess.apply_to(read);
        }
    }
    for unplaced in source.unplaced.iter().filter(|unplaced| unplaced.stops_a_pack()) {
        notes(ui, [format!("{unplaced}.")]);
        let lookalike = match unplaced {
            UnplacedImage::Lookalike(image) => image.disk_path().and_then(|path| std::path::absolute(path).ok()),
            _ => None,
        };
        ui.horizontal_wrapped(|ui| match lookalike {
            Some(path) => {
                for (label, named) in [("Move it too", &mut read.with_map), ("Leave it", &mut read.not_map)] {
                    if ui.button(label).on_hover_text(path.display().to_string()).clicked() {
                        named.push(path.clone());
                    }
                }
            }
            None => {
                if ui.button("Move the page alone").clicked() {
                    read.no_maps = true;
                }
            }
        });
    }
}

fn result(ui: &mut Ui, document: &mut AtlasDocument, fixed: &ShownSheet, services: &mut Services) {
    let report = fixed.value.report();
    ui.label(RichText::new(report.headline()).color(findings::verdict_colour(ui, report.verdict)));

    let summary = |shown: &ShownSheet| {
        format!("{}, {} bleed", shown.value.sheet.describe_pages(), text::count(shown.value.report().bleeding_total))
    };
    let mut rows = Vec::new();
    if let Some(original) = document.original() {
        rows.push(("Before", summary(original)));
    }
    rows.push(("After", summary(fixed)));
    if let Some(assessment) = fixed.value.assessment.as_ref().filter(|_| fixed.value.sheet.model.is_none()) {
        let share = text::percent(assessment.area as f32 / assessment.source_area as f32);
        let source = if document.original().is_some() { "before" } else { "the images" };
        rows.push(("Area", format!("{share} of {source}")));
    }
    facts(ui, rows);

    let trial = &mut document.trial;
    let is_current = trial.stale().is_none();
    let export = ui.add_enabled_ui(is_current, |ui| trial.export.show(ui, "Export", Destination::Folder, services));
    if let Some(folder) = export.inner {
        trial.start_export(services, folder);
    }
}

fn layout(ui: &mut Ui, rules: &mut PackRules, has_maps: bool) {
    let help = Help::flag::<PackRules>;
    form::button_row(ui, "Cells", help("layout"), &mut rules.layout, form::variants());
    let fills =
        form::variants().into_iter().map(|Choice { value, text, help }| Choice { value: Some(value), text, help });
    let fills = std::iter::once(Choice::new(None, "As the input")).chain(fills).collect();
    form::dropdown_row(ui, "Tile gutters", help("gutter"), &mut rules.gutter, fills);
    let sizes = (8..=14).map(|bits| Choice::new(Some(1 << bits), 1 << bits));
    form::dropdown_row(
        ui,
        "Max page",
        help("max_size"),
        &mut rules.max_size,
        std::iter::once(Choice::new(None, "Auto")).chain(sizes).collect(),
    );
    ui.horizontal_wrapped(|ui| {
        let mut switches = vec![
            ("Tight", "tight", &mut rules.tight),
            ("Trim", "trim", &mut rules.trim),
            ("Rotate", "rotate", &mut rules.rotate),
            ("Flip", "flip", &mut rules.flip),
            ("Texture array", "array", &mut rules.array),
        ];
        if has_maps {
            switches.push(("Green down", "green_down", &mut rules.green_down));
        }
        for (label, field, value) in switches {
            form::checkbox(ui, label, help(field), value);
        }
    });
}

fn files(ui: &mut Ui, output: &mut OutputSettings) {
    let help = Help::flag::<OutputSettings>;
    form::dropdown_row(ui, "Metadata", help("metadata"), &mut output.metadata, or_none("As the input"));
    form::dropdown_row(ui, "Ship mips", help("container"), &mut output.container, or_none("If compressed"));
}

/// Each value of a command-line enum, after a choice of none.
fn or_none<T: clap::ValueEnum>(name: &str) -> Vec<Choice<Option<T>>> {
    let some = form::variants().into_iter().map(|Choice { value, text, help }| Choice {
        value: Some(value),
        text: text.to_uppercase(),
        help,
    });
    std::iter::once(Choice::new(None, name)).chain(some).collect()
}
