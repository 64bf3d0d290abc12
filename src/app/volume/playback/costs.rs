//! Measuring a sequence in the background: each frame's size, then each layout's, and the answer that they add up to.

use std::sync::{Arc, OnceLock};

use crate::app::services::Services;
use crate::app::tasks::derived::{ByIdentity, Derived, Made};
use crate::app::volume::prepared::Planned;
use crate::support::{Progress, Result};
use crate::volume::{
    FrameCost, FrameSize, SequenceReport, SequenceSettings, SequenceTally, SvtSettings, VolumeCheckSettings,
};

pub(crate) type Answer = ByIdentity<Made<AnswerKey, SequenceReport>>;

/// All that the frames' costs depend on.
#[derive(Clone, PartialEq)]
pub(super) struct CostKey {
    pub plan: Planned,
    pub settings: SvtSettings,
}

/// All that the answer depends on.
#[derive(Clone, PartialEq)]
pub(crate) struct AnswerKey {
    /// `None` until they are compared.
    layouts: Option<ByIdentity<Made<CostKey, SequenceTally>>>,
    check: VolumeCheckSettings,
    rate: SequenceSettings,
}

/// Per frame, filled in as each is measured. A clone shares them.
#[derive(Clone, Default)]
pub(crate) struct FrameCosts(Arc<[OnceLock<FrameCost>]>);

impl FrameCosts {
    pub(crate) fn get(&self, frame: usize) -> Option<&FrameCost> {
        self.0.get(frame)?.get()
    }

    pub(crate) fn is_complete(&self) -> bool {
        self.0.last().is_some_and(|last| last.get().is_some())
    }

    /// The frames whose size is known, each with its index.
    pub(crate) fn sizes(&self) -> impl Iterator<Item = (usize, &FrameSize)> {
        self.0.iter().enumerate().filter_map(|(frame, cost)| match cost.get()? {
            FrameCost::Measured(size) => Some((frame, size)),
            FrameCost::Unreadable => None,
        })
    }
}

#[derive(Default)]
pub(super) struct SequenceCosts {
    pub frames: FrameCosts,
    key: Option<CostKey>,
    sizing: Derived<CostKey, ()>,
    /// A tally of the layouts alone.
    layouts: Derived<CostKey, SequenceTally>,
    answer: Derived<AnswerKey, SequenceReport>,
}

impl SequenceCosts {
    pub(super) fn update(
        &mut self,
        key: CostKey,
        check: VolumeCheckSettings,
        rate: SequenceSettings,
        services: &mut Services,
    ) {
        if self.key.as_ref() != Some(&key) {
            let frames = FrameCosts(key.plan.key.frames.iter().map(|_| OnceLock::new()).collect());
            *self =
                Self { frames, key: Some(key.clone()), layouts: std::mem::take(&mut self.layouts), ..Self::default() };
        }
        let frames = self.frames.clone();
        self.sizing
            .follow(services, key.clone(), "Timeline", move |key, progress| measure_sizes(key, &frames, progress));
        if self.sizing.made_from(&key).is_none() {
            return;
        }

        // Every format is compared, so taking up another one doesn't read the sequence again.
        let healthy = key.settings.without_faults();
        let tile = if SvtSettings::TILES.contains(&healthy.tile) { SvtSettings::default().tile } else { healthy.tile };
        let for_layouts =
            CostKey { settings: SvtSettings { tile, format: None, format_b: None, ..healthy }, ..key.clone() };
        self.layouts.follow(services, for_layouts.clone(), "Layouts", compare_layouts);

        let frames = self.frames.clone();
        let wanted = AnswerKey { layouts: self.layouts.made_from(&for_layouts).cloned(), check, rate };
        self.answer.follow(services, wanted, "Timeline", move |AnswerKey { layouts, check, rate }, _| {
            let sequence = &key.plan.key;
            let mut tally =
                layouts.as_ref().map_or_else(|| SequenceTally::new(sequence), |layouts| layouts.value.clone());
            for (frame, size) in frames.sizes() {
                tally.add_size(&sequence.frames[frame].source, size, check);
            }
            Ok(tally.report(rate))
        });
    }

    /// The last for these frames, which stays while one for another budget is made.
    pub(super) fn answer(&self) -> Option<Answer> {
        self.answer.last().cloned()
    }

    pub(super) fn has_given_up(&self) -> bool {
        self.key.as_ref().is_some_and(|key| self.sizing.has_given_up(key))
    }

    pub(super) fn is_running(&self) -> bool {
        self.sizing.is_running() || self.layouts.is_running() || self.answer.is_running()
    }
}

fn measure_sizes(CostKey { plan, settings }: &CostKey, costs: &FrameCosts, progress: &Progress) -> Result<()> {
    progress.begin("Measuring frames", costs.0.len())?;
    for (frame, cost) in plan.key.sources().zip(costs.0.iter()) {
        let measured = plan.value.cost(frame, settings, &progress.for_step())?;
        cost.get_or_init(|| measured);
        progress.advance(1)?;
    }
    Ok(())
}

fn compare_layouts(CostKey { plan, settings }: &CostKey, progress: &Progress) -> Result<SequenceTally> {
    let mut tally = SequenceTally::new(&plan.key);
    progress.begin("Comparing", plan.key.frames.len())?;
    for frame in plan.key.sources() {
        tally.add_layouts(&plan.value.layouts(frame, settings, &progress.for_step())?.unwrap_or_default());
        progress.advance(1)?;
    }
    Ok(tally)
}
