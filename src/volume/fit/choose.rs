//! Choosing the settings that every frame gets. The search runs on the frame that is hardest to fit.

use super::asset::AssetFit;
use super::reduced::{Reduction, SourceFrame};
use super::search::{Choice, Search, rounded_up};
use super::sizing::Sizing;
use crate::support::Result;
use crate::support::error::invalid;
use crate::volume::cost::is_past_budget;

/// What sizing every frame under one choice came to.
struct Survey {
    /// The lowest at which every frame fits that can.
    threshold: f32,
    /// The frame that needed more pruning than the choice has, or the largest that no pruning fits.
    hardest: Option<usize>,
    /// That of the hardest frame. Infinite if it doesn't fit.
    error: f64,
}

impl AssetFit<'_> {
    /// `fullest` is the index of the frame to start from. Fails if the budget is out of reach.
    pub(super) fn choose(&self, fullest: usize, fullest_frame: &SourceFrame) -> Result<Choice> {
        const MOST_ROUNDS: usize = 5;
        // More than this and the hardest frame is unlike the one that was searched.
        const TOLERABLE_RISE: f64 = 1.25;
        let coarsest = coarsest_factor(fullest_frame);
        if self.is_near_the_least(fullest_frame) {
            self.last_resort(coarsest)?;
        }

        let mut searched = vec![fullest];
        let mut budget = self.settings.budget;
        let mut choice = self.search(fullest_frame, budget, coarsest)?;
        let mut fallback = None;
        for _ in 0..MOST_ROUNDS {
            let Some(chosen) = choice else { break };
            let survey = self.survey(chosen, searched[searched.len() - 1])?;
            let for_all = Choice { threshold: survey.threshold, ..chosen };
            let Some(hardest) = survey.hardest else { return Ok(for_all) };
            let has_had_its_turn = searched.contains(&hardest);
            if survey.error.is_finite() {
                if survey.error <= TOLERABLE_RISE * chosen.error || has_had_its_turn {
                    return Ok(for_all);
                }
                fallback = Some(for_all);
            } else if has_had_its_turn {
                // Two frames take turns at being too large, so both need some room.
                budget *= 0.95;
            }
            searched.push(hardest);
            choice = self.search(&self.open(hardest)?.source, budget, coarsest)?;
        }
        fallback.map_or_else(|| self.last_resort(coarsest), Ok)
    }

    fn search(&self, frame: &SourceFrame, budget: f32, coarsest_factor: f64) -> Result<Option<Choice>> {
        self.progress.begin("Searching", 1)?;
        if self.size_as_it_is(&frame.contents)?.is_some_and(|size| size.is_whole() && !size.is_over_budget(budget)) {
            let reduction = Reduction { factor: 1.0, format: self.settings.largest_format() };
            if self.sizing(frame, reduction)?.at(0.0)?.fits(budget) {
                return Ok(Some(Choice { reduction, threshold: 0.0, error: 0.0 }));
            }
        }
        let layout = &self.settings.layout();
        Search { frame, layout, budget, coarsest_factor, progress: self.progress }.best_among(&self.settings.formats())
    }

    /// Of every frame but the one that was searched, which is known to fit.
    fn survey(&self, choice: Choice, searched: usize) -> Result<Survey> {
        let budget = self.settings.budget;
        let mut survey = Survey { threshold: choice.threshold, hardest: None, error: 0.0 };
        let mut largest_misfit = 0;
        self.progress.begin("Sizing frames", self.group.sources.len())?;
        for index in (0..self.group.sources.len()).filter(|index| *index != searched) {
            let frame = self.open(index)?;
            let sizing = self.sizing(&frame.source, choice.reduction)?;
            let fitted = sizing.within(budget, sizing.at(survey.threshold)?, Sizing::ROUGHLY)?;
            let bytes = fitted.streamed().unwrap_or(u64::MAX);
            if !fitted.fits(budget) && bytes > largest_misfit {
                largest_misfit = bytes;
                survey = Survey { hardest: Some(index), error: f64::INFINITY, ..survey };
            } else if fitted.threshold > survey.threshold && largest_misfit == 0 {
                survey = Survey { threshold: fitted.threshold, hardest: Some(index), error: sizing.error(&fitted)? };
            }
            self.progress.advance(1)?;
        }
        Ok(survey)
    }

    /// Whether the budget is no more than a few dozen tiles for each grid, so that it may be out of reach.
    fn is_near_the_least(&self, frame: &SourceFrame) -> bool {
        let layout = self.settings.layout();
        let tile_bytes = f64::from(layout.tile + 2 * layout.border()).powi(3) / 8.0;
        f64::from(self.settings.budget) * 1e6 < frame.contents.grids.len() as f64 * (32.0 * tile_bytes + 16_000.0)
    }

    /// The smallest that it can be made with something left. Fails, saying how large that is, if it is past the budget.
    fn last_resort(&self, coarsest_factor: f64) -> Result<Choice> {
        let as_it_is = Reduction { factor: 1.0, format: self.settings.largest_format() };
        let mut smallest = (self.worst_frame_under(as_it_is)?, as_it_is);
        for format in self.settings.formats() {
            let reduction = Reduction { factor: coarsest_factor, format };
            let bytes = self.worst_frame_under(reduction)?;
            if (1..smallest.0).contains(&bytes) {
                smallest = (bytes, reduction);
            }
        }
        let (least, reduction) = smallest;
        let budget = self.settings.budget;
        if least == u64::MAX {
            return Err(invalid!("it is past a limit at any resolution; fit a region of it"));
        }
        if is_past_budget(least, budget) {
            let megabytes = least.div_ceil(100) as f64 / 1e4;
            return Err(invalid!(
                "it can't be made to fit {budget} MB a frame; the least budget that can be met is {megabytes} MB"
            ));
        }
        Ok(Choice { reduction, threshold: 0.0, error: f64::INFINITY })
    }

    /// What it streams with nothing pruned. It is the largest number if a frame is past a limit.
    fn worst_frame_under(&self, reduction: Reduction) -> Result<u64> {
        let mut worst = 0;
        self.progress.begin("Sizing frames", self.group.sources.len())?;
        for index in 0..self.group.sources.len() {
            let frame = self.open(index)?.source;
            worst = worst.max(self.sizing(&frame, reduction)?.at(0.0)?.streamed().unwrap_or(u64::MAX));
            self.progress.advance(1)?;
        }
        Ok(worst)
    }
}

/// The one that leaves a few voxels along the longest side of any grid, over the whole sequence.
fn coarsest_factor(frame: &SourceFrame) -> f64 {
    const FEWEST_VOXELS: f64 = 8.0;
    // A filter's length grows with the factor.
    const LARGEST: f64 = 256.0;
    let longest = frame.contents.grids.iter().map(|grid| grid.held_bounds().size().max_element()).max();
    rounded_up(f64::from(longest.unwrap_or(0)) / FEWEST_VOXELS).clamp(2.0, LARGEST)
}
