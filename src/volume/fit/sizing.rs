//! Finding the lowest threshold at which a frame fits. Every size is the one that a check reports.

use super::prune::{Cut, Prunable};
use super::reduced::{Reduction, SourceFrame};
use crate::support::{Progress, Result};
use crate::volume::cost::layouts::unless_past_limit;
use crate::volume::cost::{FrameSize, LossTally};
use crate::volume::grid::VolumeContents;
use crate::volume::limits;
use crate::volume::svt::TexelFormat;
use crate::volume::svt::settings::SvtSettings;

/// A frame that is ready to be written.
pub(super) struct FittedFrame {
    pub contents: VolumeContents,
    pub threshold: f32,
    /// `None` past a limit.
    pub size: Option<FrameSize>,
}

impl FittedFrame {
    /// `budget` is in megabytes.
    pub(super) fn fits(&self, budget: f32) -> bool {
        self.size.as_ref().is_some_and(|size| !size.is_over_budget(budget))
    }

    pub(super) fn streamed(&self) -> Option<u64> {
        self.size.as_ref().map(FrameSize::streamed)
    }
}

/// One frame under one reduction, at any threshold.
pub(super) struct Sizing<'a> {
    source: &'a SourceFrame,
    reduction: Reduction,
    prunable: Prunable,
    settings: SvtSettings,
    progress: Progress,
}

impl<'a> Sizing<'a> {
    // Shares of the budget that may be left over. Each step closer takes another try.
    pub(super) const ROUGHLY: f64 = 0.015;
    pub(super) const CLOSELY: f64 = 0.0001;

    /// In 8 bits, thresholds lie too far apart to come close to a budget.
    pub(super) fn slack_for(format: TexelFormat) -> f64 {
        if format.bytes() == 1 { 0.005 } else { Self::CLOSELY }
    }

    /// `layout` gives the tile size and the border.
    pub(super) fn new(
        source: &'a SourceFrame,
        reduction: Reduction,
        layout: &SvtSettings,
        progress: &Progress,
    ) -> Result<Self> {
        progress.advance(0)?;
        Ok(Self {
            source,
            reduction,
            prunable: Prunable::new(source.reduced(reduction)?)?,
            settings: SvtSettings { format: Some(reduction.format), ..layout.clone() },
            progress: progress.for_step(),
        })
    }

    pub(super) fn at(&self, threshold: f32) -> Result<FittedFrame> {
        let contents = VolumeContents { grids: self.prunable.pruned(threshold)?, ..self.source.contents.clone() };
        let size = unless_past_limit(FrameSize::planned(&contents, &self.settings, &self.progress))?;
        let can_be_built = |size: &FrameSize| {
            size.is_whole() && size.textures().all(|bytes| bytes.tiles <= limits::TILE_ATLAS_BYTES.most)
        };
        Ok(FittedFrame { contents, threshold, size: size.filter(can_be_built) })
    }

    /// `start` if it fits, or else with a higher threshold that does. It is still `start` if none keeps a voxel.
    pub(super) fn within(&self, budget: f32, start: FittedFrame, slack: f64) -> Result<FittedFrame> {
        let Some(start_bytes) = start.streamed().filter(|_| !start.fits(budget)) else { return Ok(start) };
        let budget_bytes = f64::from(budget) * 1e6;
        let wanted = budget_bytes * (1.0 - slack / 2.0);
        let cuts = self.prunable.cuts_above(start.threshold);
        let mut untried = &cuts[..];
        // The size is nearly linear in the share of voxels that is kept, between the nearest tries on either side.
        let mut over = Try { kept: 1.0, excess: start_bytes as f64 - wanted };
        let mut under = Try { kept: 0.0, excess: -wanted };
        let mut best = start;
        let mut did_last_fit = None;
        while !untried.is_empty() {
            let index = under.next_towards(over, untried);
            let frame = self.at(untried[index].threshold)?;
            let bytes = frame.streamed().unwrap_or(start_bytes) as f64;
            let tried = Try { kept: untried[index].kept, excess: bytes - wanted };
            let fits = frame.fits(budget);
            // An end that stays where it is counts for less each time, or the other would only creep up to it.
            let discount = if did_last_fit.replace(fits) == Some(fits) { 0.5 } else { 1.0 };
            if !fits {
                over = tried;
                under.excess *= discount;
                untried = &untried[index + 1..];
                continue;
            }
            best = frame;
            if bytes >= budget_bytes * (1.0 - slack) {
                break;
            }
            under = tried;
            over.excess *= discount;
            untried = &untried[..index];
        }
        Ok(best)
    }

    pub(super) fn losses(&self, frame: &FittedFrame) -> Result<Vec<LossTally>> {
        self.source.losses(&frame.contents, self.reduction.factor)
    }

    /// What the search keeps low: the squared errors of all channels, as shares of their ranges.
    pub(super) fn error(&self, frame: &FittedFrame) -> Result<f64> {
        Ok(self.losses(frame)?.iter().map(LossTally::squared_error).sum())
    }
}

/// A share of the voxels, and by how many bytes that is too many.
#[derive(Clone, Copy)]
struct Try {
    kept: f64,
    excess: f64,
}

impl Try {
    /// The index of the cut that lies where a line from this try to `over` meets the budget.
    fn next_towards(self, over: Self, cuts: &[Cut]) -> usize {
        let kept = self.kept + (over.kept - self.kept) * self.excess / (self.excess - over.excess);
        cuts.partition_point(|cut| cut.kept > kept).min(cuts.len() - 1)
    }
}
