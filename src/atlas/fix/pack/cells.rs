//! How much room a frame needs. Below, S is 2 to the coarsest LOD that is sampled.
//!
//! Samples in [a, b] up to that LOD depend on exactly the base texels
//! [S·floor(a/S - 1/2), S·(ceil(b/S - 1/2) + 1)). So a cell aligned to S, of side S·(ceil(w/S) + 1) and with
//! the content S/2 in, is enough, and no smaller one is. The minimal layout adds a texel for UV error.
//!
//! Anisotropy N takes N such samples in a line, S apart, so it needs N·S/2 in the place of S/2.

use glam::UVec2;

use super::settings::{CellLayout, PackPlan};
use crate::atlas::sampling::art::import;
use crate::atlas::{Compression, Grid, OnImport};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct CellRule {
    /// The texels from a cell's top left to its content, which is also the least on its other sides.
    pub padding: u32,
    /// Cells start and end on multiples of this.
    pub alignment: u32,
    /// Page sides are multiples of this.
    pub page_step: u32,
}

impl CellRule {
    pub(crate) fn new(plan: &PackPlan<'_>) -> Self {
        let step = 1 << plan.max_lod;
        let sampling = plan.sampling;
        let block = block(plan);
        let page_step = step * block;
        if plan.rules.layout == CellLayout::Formula {
            let padding = PaddingFormula::at_lod(plan.max_lod, plan).padding;
            return Self { padding, alignment: block, page_step };
        }
        let filtered = step * sampling.taps_at(plan.max_lod) / 2;
        let kernel = if plan.ships_mips() { 0 } else { sampling.kernel.spread(plan.max_lod) };
        // A border that the engine adds to one frame then stops short of what the next reads at level 0.
        let least = if sampling.on_import == OnImport::DilateBorder { import::BORDER_WIDTH / 2 + 1 } else { 0 };
        Self { padding: (filtered + kernel + 1).max(least), alignment: page_step, page_step }
    }

    /// Editors have one spacing for both axes. Where aligned cells would need two, the padding has to cover any
    /// alignment.
    pub(crate) fn with_one_spacing_for(self, grid: Option<Grid>) -> Self {
        match grid.map(|grid| self.cell(grid.cell) - grid.cell) {
            Some(spacing) if spacing.x != spacing.y => {
                Self { padding: self.padding + self.alignment - 1, alignment: 1, ..self }
            }
            _ => self,
        }
    }

    pub(crate) fn cell(&self, content: UVec2) -> UVec2 {
        (content + 2 * self.padding).map(|side| side.next_multiple_of(self.alignment))
    }
}

fn block(plan: &PackPlan<'_>) -> u32 {
    if plan.compress == Compression::None && !plan.rules.tight {
        Compression::USUAL_BLOCK
    } else {
        plan.compress.block_side()
    }
}

/// The published recipe, as published.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PaddingFormula {
    /// L.
    pub lod: u32,
    /// p = S(g + r), rounded up to the block size.
    pub padding: u32,
    /// m = S·r: how far the published UVs lie inside the padded rect.
    pub inset: u32,
}

impl PaddingFormula {
    pub(crate) fn at_lod(lod: u32, plan: &PackPlan<'_>) -> Self {
        let padding = ((plan.rules.guard + plan.rules.radius) << lod).next_multiple_of(block(plan));
        Self { lod, padding, inset: plan.rules.radius << lod }
    }
}

/// What the window's padding calculator shows.
#[cfg(any(feature = "gpu", test))]
impl PaddingFormula {
    /// For a pixel that spans this many texels: L = min(max(0, floor(log2 ρ)), last level).
    pub(crate) fn for_footprint(texels: f32, last_level: u32, plan: &PackPlan<'_>) -> Self {
        Self::at_lod((texels.log2().floor() as u32).min(last_level), plan)
    }

    /// Its first fault: trilinear filtering also reads this level, which may be past L.
    pub(crate) fn trilinear_lod(texels: f32, last_level: u32) -> u32 {
        (texels.log2().ceil() as u32).min(last_level)
    }

    /// The texels of padding that are left at a level.
    pub(crate) fn padding_at(&self, level: u32) -> u32 {
        self.padding.div_ceil(1 << level)
    }

    /// Its second fault: the published UVs take in padding, so art of this side fills only this share of
    /// its quad.
    pub(crate) fn drawn_share(&self, side: u32) -> f32 {
        side as f32 / (side + 2 * (self.padding - self.inset)) as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::atlas::{OutputSettings, PackRules, Sampling};

    fn plan<'a>(max_lod: u32, rules: &'a PackRules, output: &'a OutputSettings) -> PackPlan<'a> {
        PackPlan {
            max_lod,
            compress: Compression::None,
            shipped_compression: Compression::None,
            sampling: Sampling::default(),
            rules,
            output,
        }
    }

    #[test]
    fn the_formula_gives_its_published_figures() {
        let for_footprint = |texels| {
            PaddingFormula::for_footprint(texels, 8, &plan(4, &PackRules::default(), &OutputSettings::default()))
        };
        let formula = for_footprint(16.0);
        assert_eq!(formula, PaddingFormula { lod: 4, padding: 32, inset: 16 });
        assert_eq!(formula.padding_at(4), 2);
        assert_eq!(formula.drawn_share(32), 0.5);
        assert_eq!(for_footprint(0.3).lod, 0);
        assert_eq!(for_footprint(20.0).lod, 4);
        assert_eq!(PaddingFormula::trilinear_lod(20.0, 8), 5);
    }

    #[test]
    fn tight_cells_have_the_proven_side() {
        let tight = PackRules { tight: true, ..PackRules::default() };
        for max_lod in 0..=6 {
            let rule = CellRule::new(&plan(max_lod, &tight, &OutputSettings::default()));
            let step: u32 = 1 << max_lod;
            assert_eq!(rule.padding, step / 2 + 1);
            for side in 1..200 {
                let expected = if max_lod == 0 { side + 2 } else { step * (u32::div_ceil(side + 2, step) + 1) };
                assert_eq!(rule.cell(UVec2::splat(side)).x, expected);
            }
        }
    }
}
