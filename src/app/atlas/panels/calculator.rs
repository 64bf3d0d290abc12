//! The published formula's padding, beside the least that is enough.

use egui::{DragValue, Ui};
use glam::UVec2;

use crate::app::widgets::form::{self, Help};
use crate::app::widgets::{facts, notes};
use crate::atlas::fix::pack::PackPlan;
use crate::atlas::fix::pack::cells::{CellRule, PaddingFormula};
use crate::atlas::sheet::sides;
use crate::atlas::{AtlasSettings, CellLayout, PackRules, Sheet, Usage};
use crate::support::text;

pub(crate) struct PaddingCalculator {
    /// The texels that one pixel spans.
    footprint: f32,
    decal_side: u32,
}

impl Default for PaddingCalculator {
    fn default() -> Self {
        Self { footprint: 16.0, decal_side: 32 }
    }
}

impl PaddingCalculator {
    pub(crate) fn show(&mut self, ui: &mut Ui, settings: &mut AtlasSettings, sheet: &Sheet) {
        self.inputs(ui, &mut settings.rules);
        self.results(ui, &PackPlan::new(&settings.check.resolve(sheet), &settings.rules, &settings.output));
    }

    fn inputs(&mut self, ui: &mut Ui, rules: &mut PackRules) {
        let help = Help::Text("ρ: the texels that one pixel spans where the decal is furthest away.");
        form::slider_in(ui, "Footprint", "texels", help, &mut self.footprint, 1.0..=256.0, |slider| {
            slider.logarithmic(true).max_decimals(1)
        });
        let help = Help::Text("The side of a square decal, in texels.");
        form::row(ui, "Decal side", help, |ui| {
            help.attach(ui.add(DragValue::new(&mut self.decal_side).range(1..=4096)).accessible_name("Decal side"))
        });
        let help = Help::flag::<PackRules>;
        form::slider_in(ui, "Guard g", "texels", help("guard"), &mut rules.guard, PackRules::FORMULA_TERMS, |slider| {
            slider
        });
        form::slider_in(
            ui,
            "Radius r",
            "texels",
            help("radius"),
            &mut rules.radius,
            PackRules::FORMULA_TERMS,
            |slider| slider,
        );
    }

    fn results(&self, ui: &mut Ui, plan: &PackPlan<'_>) {
        let last_level = *Usage::LODS.end();
        let formula = PaddingFormula::for_footprint(self.footprint, last_level, plan);
        let needed = PaddingFormula::trilinear_lod(self.footprint, last_level);
        let cell = |layout: CellLayout, max_lod: u32| {
            let tight = plan.rules.tight || layout == CellLayout::Minimal;
            let rules = &PackRules { layout, tight, ..plan.rules.clone() };
            sides(CellRule::new(&PackPlan { max_lod, rules, ..*plan }).cell(UVec2::splat(self.decal_side)))
        };
        let rows = [
            ("Level L", formula.lod.to_string()),
            ("Padding p", format!("{} texels", formula.padding)),
            ("Left per level", text::list((0..=formula.lod).map(|level| formula.padding_at(level)))),
            ("UV inset m", format!("{} texels", formula.inset)),
            ("Formula cell", cell(CellLayout::Formula, formula.lod)),
            ("Minimal cell", format!("{} for LOD {needed}", cell(CellLayout::Minimal, needed))),
        ];
        facts(ui, rows);
        if needed > formula.lod {
            notes(ui, [format!("Trilinear filtering also reads LOD {needed}, which the formula leaves out.")]);
        }
        if formula.padding > formula.inset {
            let share = text::percent(formula.drawn_share(self.decal_side));
            let note = format!(
                "With the published inset this decal is drawn at {share} of its size, so exported UVs address the content."
            );
            notes(ui, [note]);
        }
    }
}
