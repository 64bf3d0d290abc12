//! Searching one frame for the format and the factor that lose least within a budget.
//!
//! For each factor the threshold follows from the budget. Pruning alone is tried first. Then the search goes to the
//! factor that needs no pruning, and back towards 1 for as long as that helps.

use super::reduced::{Reduction, SourceFrame};
use super::sizing::Sizing;
use crate::support::{Progress, Result};
use crate::volume::svt::TexelFormat;
use crate::volume::svt::settings::SvtSettings;

/// A reduction under which the frame fits.
#[derive(Clone, Copy, Debug)]
pub(super) struct Choice {
    pub reduction: Reduction,
    pub threshold: f32,
    /// As [`Sizing::error`] gives it.
    pub error: f64,
}

/// What came of one reduction.
struct Trial {
    /// With nothing pruned, as a share of the budget. `None` past a limit.
    load: Option<f64>,
    needs_pruning: bool,
    /// Infinite if it can't be made to fit.
    error: f64,
}

pub(super) struct Search<'a> {
    pub frame: &'a SourceFrame,
    pub layout: &'a SvtSettings,
    /// In megabytes.
    pub budget: f32,
    pub coarsest_factor: f64,
    pub progress: &'a Progress,
}

impl Search<'_> {
    /// `formats` have the smallest first. `None` if nothing that was tried fits.
    pub(super) fn best_among(&self, formats: &[TexelFormat]) -> Result<Option<Choice>> {
        let mut best = None;
        for format in formats {
            self.try_format(*format, &mut best)?;
            // A larger format must drop far more voxels, so it only helps where rounding is much of the loss.
            if best.is_some_and(|best: Choice| best.error > 4.0 * self.most_rounding_in_8_bits()) {
                break;
            }
        }
        Ok(best)
    }

    fn most_rounding_in_8_bits(&self) -> f64 {
        let trees = self.frame.contents.grids.iter().map(|grid| &grid.tree);
        let values: f64 = trees.map(|tree| tree.statistics().active_voxels as f64 * tree.components as f64).sum();
        values / (12.0 * 255.0 * 255.0)
    }

    fn try_format(&self, format: TexelFormat, best: &mut Option<Choice>) -> Result<()> {
        const MOST_STEPS_OUT: usize = 8;
        let mut factor = 1.0;
        let mut trial = self.trial(Reduction { factor, format }, best)?;
        for _ in 0..MOST_STEPS_OUT {
            if !trial.needs_pruning || factor == self.coarsest_factor {
                break;
            }
            // The size falls with the cube of the factor, or more slowly where tiles are mostly empty.
            let growth = trial.load.map_or(2.0, f64::cbrt);
            factor = rounded_up(factor * growth * 1.02).min(self.coarsest_factor);
            trial = self.trial(Reduction { factor, format }, best)?;
            // What resampling loses falls at most with the fourth power of the factor.
            if trial.error.is_finite() && trial.error > 4.0 * factor.powi(4) * error_of(*best) {
                return Ok(());
            }
        }
        self.step_back(Reduction { factor, format }, trial, best)
    }

    /// Trades resolution for pruning, in growing steps, until the error rises.
    fn step_back(&self, from: Reduction, trial: Trial, best: &mut Option<Choice>) -> Result<()> {
        let mut factor = from.factor;
        let mut error = trial.error;
        let filling_the_budget = trial.load.filter(|load| (0.5..0.96).contains(load)).map(f64::cbrt);
        for step in [filling_the_budget.unwrap_or(0.96), 0.93].into_iter().chain(std::iter::repeat(0.88)) {
            factor = rounded_up(factor * step);
            if factor <= 1.0 {
                break;
            }
            let finer = self.trial(Reduction { factor, ..from }, best)?.error;
            if finer >= error {
                break;
            }
            error = finer;
        }
        Ok(())
    }

    fn trial(&self, reduction: Reduction, best: &mut Option<Choice>) -> Result<Trial> {
        let sizing = Sizing::new(self.frame, reduction, self.layout, self.progress)?;
        let whole = sizing.at(0.0)?;
        let share_of_budget = |bytes: u64| bytes as f64 / (f64::from(self.budget) * 1e6);
        let load = whole.streamed().map(share_of_budget);
        let needs_pruning = !whole.fits(self.budget);
        // Near the best factor the error hardly changes, but under pruning alone it rises steeply.
        let slack = if reduction.factor == 1.0 { Sizing::slack_for(reduction.format) } else { Sizing::ROUGHLY };
        let frame = sizing.within(self.budget, whole, slack)?;
        // A frame of which nothing is left fits any budget, but is no answer.
        if !frame.fits(self.budget) || frame.streamed() == Some(0) {
            return Ok(Trial { load, needs_pruning, error: f64::INFINITY });
        }
        let error = sizing.error(&frame)?;
        if error < error_of(*best) {
            *best = Some(Choice { reduction, threshold: frame.threshold, error });
        }
        Ok(Trial { load, needs_pruning, error })
    }
}

fn error_of(choice: Option<Choice>) -> f64 {
    choice.map_or(f64::INFINITY, |choice| choice.error)
}

/// To two decimals, which a user can type into an engine.
pub(super) fn rounded_up(factor: f64) -> f64 {
    (factor * 100.0).ceil() / 100.0
}
