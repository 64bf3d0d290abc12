//! Repairing or repacking: the settings, what came of it, the export, and the padding calculator.

use egui::{CollapsingHeader, DragValue, RichText, Ui};
use glam::UVec2;

use super::settings;
use crate::app::atlas::Action;
use crate::app::atlas::fix::{Fix, Way};
use crate::app::atlas::model::Model;
use crate::app::atlas::scene::Shown;
use crate::app::command::Command;
use crate::app::services::Services;
use crate::app::theme;
use crate::app::widgets::export::Destination;
use crate::app::widgets::form::{self, Choice, Help};
use crate::app::widgets::{facts, notes, section, stale};
use crate::atlas::fix::export::OutputSettings;
use crate::atlas::fix::pack::cells::{CellRule, Formula};
use crate::atlas::fix::pack::{Layout, PackSettings};
use crate::atlas::sheet::{Format, UnplacedImage, sides};
use crate::atlas::{CheckSettings, ReadSettings, Sheet};
use crate::support::text;

const THE_TWO_WAYS: &str =
    "A repair keeps every rect where it is, and is as clean as the gutters allow. A repack is clean to the max LOD.";

pub struct PackPanel {
    /// For the calculator: the texels that one pixel spans, and a decal's side.
    footprint: f32,
    decal_side: u32,
}

impl Default for PackPanel {
    fn default() -> Self {
        Self { footprint: 16.0, decal_side: 32 }
    }
}

impl PackPanel {
    pub fn show(&mut self, ui: &mut Ui, model: &mut Model, source: &Sheet, services: &mut Services) {
        if source.format == Format::Loose {
            ui.strong(format!("Packing {}", text::counted(source.frames.len(), "loose image")));
        } else {
            ui.horizontal_wrapped(|ui| {
                for (action, way) in [(Action::Repair, Way::Repair), (Action::Repack, Way::Repack)] {
                    services.command_button(ui, Command::Atlas(action), |button| {
                        button.selected(model.fix.way == Some(way))
                    });
                }
            });
        }
        let original = model.original().cloned();
        let fix = &mut model.fix;
        match (fix.way, fix.shown().cloned()) {
            (None, _) => _ = ui.weak(THE_TWO_WAYS),
            (Some(Way::Repack), _) if source.has_open_questions() => {
                if let Some(request) = &mut model.request {
                    questions(ui, source, &mut request.read);
                }
            }
            (_, Some(shown)) => result(ui, fix, original.as_ref(), &shown, services),
            (_, None) if fix.is_busy() => _ = ui.weak("Working…"),
            (_, None) => stale::card(ui, fix.stale().as_ref(), Command::Reload, services),
        }
        if fix.way == Some(Way::Repair) {
            section(ui, "If it still bleeds");
            settings::uv_shrink(ui, "Shrink UVs", &mut model.check, source);
            let findings = fix.shown().into_iter().flat_map(|shown| &shown.value.report.findings);
            notes(ui, findings.filter(|finding| finding.kind == "uv_shrink").map(|finding| &finding.symptom));
        }
        if fix.way == Some(Way::Repack) {
            section(ui, "Layout");
            layout(ui, &mut fix.pack, source.pages.iter().any(|page| page.maps.len() > 1));
        }
        if fix.way.is_some() {
            section(ui, "Files");
            files(ui, &mut fix.pack.output);
        }
        if let Some(outcome) = fix.shown().and_then(|shown| shown.value.outcome.as_ref()) {
            section(ui, "On import");
            outcome.advice().for_each(|advice| _ = ui.weak(advice));
        }
        ui.add_space(4.0);
        let calculator =
            CollapsingHeader::new("Padding calculator").show_unindented(ui, |ui| self.calculator(ui, &mut fix.pack));
        calculator.header_response.on_hover_text("The published formula's padding, beside the least that is enough.");
    }

    fn calculator(&mut self, ui: &mut Ui, pack: &mut PackSettings) {
        let last_level = *CheckSettings::LODS.end();
        let help = Help::Text("ρ: the texels that one pixel spans where the decal is furthest away.");
        form::slider(ui, "Footprint", help, &mut self.footprint, 1.0..=256.0, |slider| {
            slider.logarithmic(true).max_decimals(1)
        });
        let help = Help::Text("The side of a square decal, in texels.");
        form::row(ui, "Decal side", help, |ui| {
            help.attach(ui.add(DragValue::new(&mut self.decal_side).range(1..=4096)).accessible_name("Decal side"))
        });
        for (label, field, value) in [("Guard g", "guard", &mut pack.guard), ("Radius r", "radius", &mut pack.radius)] {
            form::slider(ui, label, Help::flag::<PackSettings>(field), value, PackSettings::FORMULA_TERMS, |slider| {
                slider
            });
        }
        let formula = Formula::for_footprint(self.footprint, last_level, pack);
        let needed = Formula::trilinear_lod(self.footprint, last_level);
        let cell = |layout: Layout, max_lod: u32| {
            sides(
                CellRule::of(&PackSettings {
                    layout,
                    max_lod,
                    tight: pack.tight || layout == Layout::Minimal,
                    ..pack.clone()
                })
                .cell(UVec2::splat(self.decal_side)),
            )
        };
        let rows = [
            ("Level L", formula.lod.to_string()),
            ("Padding p", format!("{} texels", formula.padding)),
            ("Left per level", text::list((0..=formula.lod).map(|level| formula.padding_at(level)))),
            ("UV inset m", format!("{} texels", formula.inset)),
            ("Formula cell", cell(Layout::Formula, formula.lod)),
            ("Minimal cell", format!("{} for LOD {needed}", cell(Layout::Minimal, needed))),
        ];
        facts(ui, rows);
        let level = format!("Trilinear filtering also reads LOD {needed}, which the formula leaves out.");
        let share = text::percent(formula.drawn_share(self.decal_side));
        let inset = format!(
            "With the published inset this decal is drawn at {share} of its size, so exported UVs address the content."
        );
        notes(ui, (needed > formula.lod).then_some(level));
        notes(ui, (formula.padding > formula.inset).then_some(inset));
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
            None => read.no_maps |= ui.button("Move the page alone").clicked(),
        });
    }
}

fn result(ui: &mut Ui, fix: &mut Fix, original: Option<&Shown>, fixed: &Shown, services: &mut Services) {
    let report = &fixed.value.report;
    let palette = theme::palette(ui);
    ui.label(RichText::new(report.headline()).color(if report.passes() { palette.good } else { palette.warning }));
    let summary = |shown: &Shown| {
        format!("{}, {} bleed", shown.value.sheet.describe_pages(), text::count(shown.value.report.bleeding_total))
    };
    let before = original.map(|original| ("Before", summary(original)));
    let source_area = fixed.key.source.as_ref().map_or(1, |source| source.area());
    let area = format!(
        "{} of {}",
        text::percent(fixed.value.sheet.area() as f32 / source_area as f32),
        if before.is_some() { "before" } else { "the images" }
    );
    facts(ui, before.into_iter().chain([("After", summary(fixed)), ("Area", area)]));
    let is_current = fix.is_current();
    if let Some(folder) =
        ui.add_enabled_ui(is_current, |ui| fix.export.show(ui, "Export", Destination::Folder, services)).inner
    {
        fix.start_export(services, folder);
    }
}

fn layout(ui: &mut Ui, pack: &mut PackSettings, has_maps: bool) {
    let help = Help::flag::<PackSettings>;
    form::button_row(ui, "Cells", help("layout"), &mut pack.layout, form::variants());
    let sizes = (8..=14).map(|bits| Choice::new(Some(1 << bits), 1 << bits));
    form::dropdown_row(
        ui,
        "Max page",
        help("max_size"),
        &mut pack.max_size,
        std::iter::once(Choice::new(None, "Auto")).chain(sizes).collect(),
    );
    ui.horizontal_wrapped(|ui| {
        let switches = [
            ("Tight", "tight", &mut pack.tight),
            ("Trim", "trim", &mut pack.trim),
            ("Rotate", "rotate", &mut pack.rotate),
            ("Flip", "flip", &mut pack.flip),
            ("Texture array", "array", &mut pack.array),
        ];
        for (label, field, value) in
            switches.into_iter().chain(has_maps.then_some(("Green down", "green_down", &mut pack.green_down)))
        {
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
