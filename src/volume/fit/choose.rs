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
    /// The frame that needed the most pruning beyond the choice's, or the largest that no pruning fits.
    hardest: Option<usize>,
    fits: bool,
}

impl AssetFit<'_> {
    /// `fullest` is the index of the frame to start from. Fails if the budget is out of reach.
    pub(super) fn choose(&self, fullest: usize, fullest_frame: &SourceFrame) -> Result<Choice> {
        const MOST_ROUNDS: usize = 5;
        let coarsest = coarsest_factor(fullest_frame);
        if self.is_near_the_least(fullest_frame, coarsest)? {
            self.last_resort(coarsest)?;
        }

        let mut searched = vec![fullest];
        let mut budget = self.settings.budget;
        let mut choice = self.search(fullest_frame, budget, coarsest)?;
        let mut for_all: Option<Choice> = None;
        for _ in 0..MOST_ROUNDS {
            let Some(chosen) = choice else { break };
            if for_all.is_some_and(|earlier| earlier.reduction == chosen.reduction) {
                break;
            }
            let survey = self.survey(chosen, searched[searched.len() - 1])?;
            let raised = Choice { threshold: survey.threshold, ..chosen };
            let Some(hardest) = survey.hardest else { return Ok(raised) };
            let frame = self.open(hardest)?.source;
            let has_had_its_turn = searched.contains(&hardest);
            if survey.fits {
                if has_had_its_turn || self.loses_little_more(&frame, chosen, survey.threshold)? {
                    return Ok(raised);
                }
                for_all = Some(raised);
            } else if has_had_its_turn {
                // Two frames take turns at being too large, so both need some room.
                budget *= 0.95;
            }
            searched.push(hardest);
            choice = self.search(&frame, budget, coarsest)?;
        }
        for_all.map_or_else(|| self.last_resort(coarsest), Ok)
    }

    /// Whether a higher threshold costs a frame so little that another search would find nothing better.
    fn loses_little_more(&self, frame: &SourceFrame, choice: Choice, threshold: f32) -> Result<bool> {
        const TOLERABLE_RISE: f64 = 1.25;
        let sizing = self.sizing(frame, choice.reduction)?;
        let error_at = |threshold: f32| sizing.error(&sizing.at(threshold)?);
        Ok(error_at(threshold)? <= TOLERABLE_RISE * error_at(choice.threshold)?)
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
        let mut survey = Survey { threshold: choice.threshold, hardest: None, fits: true };
        let mut largest_misfit = 0;
        self.progress.begin("Sizing frames", self.group.sources.len())?;
        for index in (0..self.group.sources.len()).filter(|index| *index != searched) {
            let frame = self.open(index)?;
            let sizing = self.sizing(&frame.source, choice.reduction)?;
            let fitted =
                sizing.within(budget, sizing.at(survey.threshold)?, Sizing::slack_for(choice.reduction.format))?;
            let bytes = fitted.streamed().unwrap_or(u64::MAX);
            if !fitted.fits(budget) && bytes > largest_misfit {
                largest_misfit = bytes;
                survey = Survey { hardest: Some(index), fits: false, ..survey };
            } else if fitted.threshold > survey.threshold && survey.fits {
                survey = Survey { threshold: fitted.threshold, hardest: Some(index), fits: true };
            }
            self.progress.advance(1)?;
        }
        Ok(survey)
    }

    /// Whether the budget may be out of reach. That takes every frame to tell, so it is only asked of a tiny one.
    fn is_near_the_least(&self, frame: &SourceFrame, coarsest_factor: f64) -> Result<bool> {
        let layout = self.settings.layout();
        let budget_bytes = f64::from(self.settings.budget) * 1e6;
        let tile_bytes = f64::from(layout.tile + 2 * layout.border()).powi(3) / 8.0;
        if budget_bytes > frame.contents.grids.len() as f64 * (32.0 * tile_bytes + 16_000.0) {
            return Ok(false);
        }
        let coarsest = Reduction { factor: coarsest_factor, format: self.settings.largest_format() };
        let bytes = self.sizing(frame, coarsest)?.at(0.0)?.streamed();
        Ok(bytes.is_none_or(|bytes| budget_bytes <= 3.0 * bytes as f64))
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
