//! Playing a sequence. Only the frame in view and the next are held, whatever its length.

mod costs;

use std::time::{Duration, Instant};

pub(crate) use self::costs::FrameCosts;
use self::costs::{Answer, CostKey, SequenceCosts};
use super::prepared::{Planned, PreparedVolume, ShownVolume, VolumeRecipe};
use crate::app::services::Services;
use crate::app::tasks::derived::{ByIdentity, Derived};
use crate::volume::{self, FitSettings, Sequence, SequencePlan, SequenceSettings, VolumeCheckSettings};

#[derive(Clone, Copy)]
pub(crate) enum Direction {
    Back,
    Forward,
}

pub(crate) struct Playback {
    pub is_playing: bool,
    pub frames_per_second: f32,
    /// In megabytes streamed a frame.
    pub budget: f32,
    /// Files that only happen to be numbered aren't all read until the user asks for their sequence.
    pub wants_plan: bool,
    last_advance: Instant,
    plan: Derived<ByIdentity<Sequence>, SequencePlan>,
    /// The plan last handed to the recipe. One that fails there isn't handed over again.
    applied_plan: Option<Planned>,
    costs: SequenceCosts,
    next: Derived<VolumeRecipe, PreparedVolume>,
}

impl Default for Playback {
    fn default() -> Self {
        Self {
            is_playing: false,
            frames_per_second: SequenceSettings::default().fps,
            budget: FitSettings::default().budget,
            wants_plan: false,
            last_advance: Instant::now(),
            plan: Derived::default(),
            applied_plan: None,
            costs: SequenceCosts::default(),
            next: Derived::default(),
        }
    }
}

impl Playback {
    /// Another file has been opened.
    pub(crate) fn begin(&mut self, shown: &ShownVolume) {
        *self = Self {
            wants_plan: was_opened_whole(shown),
            frames_per_second: self.frames_per_second,
            budget: self.budget,
            ..Self::default()
        };
    }

    pub(crate) fn toggle(&mut self) {
        self.is_playing = !self.is_playing;
        self.wants_plan = true;
    }

    pub(crate) fn go_to(&mut self, recipe: &mut VolumeRecipe, frame: usize) {
        recipe.frame = Some(frame);
        self.wants_plan = true;
    }

    pub(crate) fn step(&mut self, recipe: &mut VolumeRecipe, shown: &ShownVolume, direction: Direction) {
        if let Some(frame) = neighbour(recipe, shown, direction) {
            self.go_to(recipe, frame);
        }
    }

    pub(crate) fn prefetched(&self, recipe: &VolumeRecipe) -> Option<ShownVolume> {
        self.next.made_from(recipe).cloned()
    }

    /// Empty until the measuring starts.
    pub(crate) fn costs(&self) -> FrameCosts {
        self.costs.frames.clone()
    }

    /// `None` until every frame is measured.
    pub(crate) fn answer(&self) -> Option<Answer> {
        self.costs.answer()
    }

    pub(crate) fn frames_over_budget(&self) -> usize {
        self.costs.frames.sizes().filter(|(_, size)| size.is_over_budget(self.budget)).count()
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.plan.is_running() || self.costs.is_running()
    }

    /// `check` gives the kinds of finding that are waived.
    pub(crate) fn update(
        &mut self,
        recipe: &mut VolumeRecipe,
        shown: &ShownVolume,
        check: VolumeCheckSettings,
        services: &mut Services,
    ) {
        let is_wanted = self.wants_plan && recipe.source == shown.key.source;
        let Some(place) = shown.value.place.as_ref().filter(|_| is_wanted) else {
            self.forget_costs();
            self.is_playing = false;
            return;
        };
        let Some(plan) = self.scan(&place.sequence, shown, services) else {
            self.forget_costs();
            return;
        };
        if self.applied_plan.as_ref() != Some(&plan) {
            self.applied_plan = Some(plan.clone());
            recipe.plan = Some(plan.clone());
            // Opened whole, a sequence is best seen first at its fullest: frame 0 is often empty.
            if recipe.frame.is_none() && was_opened_whole(shown) {
                recipe.frame = Some(plan.value.fullest);
            }
            services.ctx.request_repaint();
        }
        let key = CostKey { plan, settings: shown.key.svt.clone() };
        let check = VolumeCheckSettings { budget: Some(self.budget), ..check };
        self.costs.update(key, check, SequenceSettings { fps: self.frames_per_second }, services);
        if self.costs.has_given_up() {
            self.forget_costs();
            self.wants_plan = false;
        }
        self.play(recipe, shown, services);
    }

    /// The sequence's plan, once it is there.
    fn scan(
        &mut self,
        sequence: &ByIdentity<Sequence>,
        shown: &ShownVolume,
        services: &mut Services,
    ) -> Option<Planned> {
        let read = shown.key.read;
        self.plan.follow(services, sequence.clone(), "Timeline", move |sequence, progress| {
            volume::scan_sequence(sequence, &read, progress)
        });
        if self.plan.has_given_up(sequence) {
            self.plan = Derived::default();
            self.wants_plan = false;
        }
        self.plan.made_from(sequence).cloned()
    }

    /// Costs that aren't kept up with the files and the settings must not stay on the chart.
    fn forget_costs(&mut self) {
        self.costs = SequenceCosts::default();
    }

    /// No frame is dropped: a sequence too heavy for its rate plays slower.
    fn play(&mut self, recipe: &mut VolumeRecipe, shown: &ShownVolume, services: &mut Services) {
        if !self.is_playing {
            self.next = Derived::default();
            return;
        }
        if *recipe != shown.key {
            return;
        }
        let Some(frame) = neighbour(recipe, shown, Direction::Forward) else { return };
        let upcoming = VolumeRecipe { frame: Some(frame), ..recipe.clone() };
        let current = shown.clone();
        let gpu = services.gpu.clone();
        self.next.follow(services, upcoming.clone(), "Next frame", move |recipe, progress| {
            PreparedVolume::make(&gpu, recipe, Some(&current), progress)
        });
        let wait = Duration::from_secs_f32(self.frames_per_second.recip()).saturating_sub(self.last_advance.elapsed());
        if self.next.made_from(&upcoming).is_none() {
            self.is_playing = self.next.is_running();
        } else if wait.is_zero() {
            *recipe = upcoming;
            self.last_advance = Instant::now();
            services.ctx.request_repaint();
        } else {
            services.ctx.request_repaint_after(wait);
        }
    }
}

/// Whether the user opened a folder or a name with `#`, and not one frame.
fn was_opened_whole(shown: &ShownVolume) -> bool {
    shown.key.source.file_name() != shown.value.file().file_name()
}

/// The nearest frame that way that can be read, round and round.
fn neighbour(recipe: &VolumeRecipe, shown: &ShownVolume, direction: Direction) -> Option<usize> {
    let place = shown.value.place.as_ref()?;
    let count = place.sequence.frames.len();
    let from = recipe.frame.unwrap_or(place.index);
    let mut frames = (1..=count).map(|steps| match direction {
        Direction::Back => (from + count - steps) % count,
        Direction::Forward => (from + steps) % count,
    });
    frames.find(|frame| recipe.plan.as_ref().is_none_or(|plan| plan.value.is_readable.get(*frame) == Some(&true)))
}
