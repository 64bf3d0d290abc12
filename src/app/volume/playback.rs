//! Playing a sequence. Only the frame in view and the next are held, whatever its length.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use super::document::ShownVolume;
use super::prepared::{Planned, PreparedVolume, VolumeRecipe};
use crate::app::services::Services;
use crate::app::tasks::derived::{ByIdentity, Derived};
use crate::volume::SvtSettings;
use crate::volume::cost::SvtBytes;
use crate::volume::sequence::{Plan, Sequence};

/// Per frame, filled in as each is measured. `None` for one that can't be read.
pub type FrameCosts = Arc<[OnceLock<Option<SvtBytes>>]>;

pub struct Playback {
    pub is_playing: bool,
    pub frames_per_second: f32,
    /// In megabytes streamed a frame.
    pub budget: f32,
    /// Files that only happen to be numbered aren't all read until the user asks for their sequence.
    pub wants_plan: bool,
    pub costs: Option<FrameCosts>,
    last_advance: Instant,
    plan: Derived<ByIdentity<Sequence>, Plan>,
    /// The plan last handed to the request. One that fails there isn't handed over again.
    applied_plan: Option<Planned>,
    costed: Option<(Planned, SvtSettings)>,
    costing: Derived<(Planned, SvtSettings), ()>,
    next: Derived<VolumeRecipe, PreparedVolume>,
}

impl Default for Playback {
    fn default() -> Self {
        Self {
            is_playing: false,
            frames_per_second: 24.0,
            budget: 30.0,
            wants_plan: false,
            costs: None,
            last_advance: Instant::now(),
            plan: Derived::default(),
            applied_plan: None,
            costed: None,
            costing: Derived::default(),
            next: Derived::default(),
        }
    }
}

impl Playback {
    /// Another file has been opened.
    pub fn begin(&mut self, shown: &ShownVolume) {
        let was_opened_whole = shown.key.source.file_name() != shown.value.file.file_name();
        *self = Self {
            wants_plan: was_opened_whole,
            frames_per_second: self.frames_per_second,
            budget: self.budget,
            ..Self::default()
        };
    }

    pub fn toggle(&mut self) {
        self.is_playing = !self.is_playing;
        self.wants_plan = true;
    }

    pub fn go_to(&mut self, recipe: &mut VolumeRecipe, frame: usize) {
        recipe.frame = Some(frame);
        self.wants_plan = true;
    }

    pub fn step(&mut self, recipe: &mut VolumeRecipe, shown: &ShownVolume, step: isize) {
        if let Some(frame) = neighbour(recipe, shown, step) {
            self.go_to(recipe, frame);
        }
    }

    pub fn prefetched(&self, recipe: &VolumeRecipe) -> Option<ShownVolume> {
        self.next.made_from(recipe).cloned()
    }

    pub fn is_busy(&self) -> bool {
        self.plan.is_running() || self.costing.is_running()
    }

    pub fn update(&mut self, recipe: &mut VolumeRecipe, shown: &ShownVolume, services: &mut Services) {
        let Some((sequence, _)) =
            shown.value.sequence.as_ref().filter(|_| self.wants_plan && recipe.source == shown.key.source)
        else {
            self.forget_costs();
            return self.is_playing = false;
        };
        let read = recipe.read;
        self.plan.follow(services, sequence.clone(), "Timeline", move |sequence, progress| {
            Plan::scan(sequence, &read, progress)
        });
        if self.plan.has_given_up(sequence) {
            self.plan = Derived::default();
            self.wants_plan = false;
        }
        let Some(plan) = self.plan.made_from(sequence).cloned() else { return self.forget_costs() };
        if self.applied_plan.replace(plan.clone()).as_ref() != Some(&plan) {
            // Opened whole, a sequence is best seen first at its fullest: frame 0 is often empty.
            let is_whole = shown.key.source.file_name() != shown.value.file.file_name();
            recipe.frame = recipe.frame.or(is_whole.then_some(plan.value.fullest));
            recipe.plan = Some(plan.clone());
            services.ctx.request_repaint();
        }
        self.measure_costs(plan, shown, services);
        self.play(recipe, shown, services);
    }

    fn measure_costs(&mut self, plan: Planned, shown: &ShownVolume, services: &mut Services) {
        let key = (plan, shown.key.svt.clone());
        if self.costed.replace(key.clone()).as_ref() != Some(&key) {
            self.costs = Some(key.0.key.frames.iter().map(|_| OnceLock::new()).collect());
            self.costing = Derived::default();
        }
        let costs = self.costs.clone().unwrap_or_default();
        let read = shown.key.read;
        self.costing.follow(services, key.clone(), "Timeline", move |(plan, settings), progress| {
            progress.begin("Measuring frames", costs.len())?;
            for (frame, cost) in plan.key.frames.iter().zip(costs.iter()) {
                let measured = plan.value.cost(&frame.source, &read, settings, &progress.for_step())?;
                cost.get_or_init(|| measured);
                progress.advance(1)?;
            }
            Ok(())
        });
        if self.costing.has_given_up(&key) {
            self.forget_costs();
            self.wants_plan = false;
        }
    }

    /// Costs that aren't kept up with the files and the settings must not stay on the chart.
    fn forget_costs(&mut self) {
        self.costs = None;
        self.costed = None;
        self.costing = Derived::default();
    }

    /// No frame is dropped: a sequence too heavy for its rate plays slower.
    fn play(&mut self, recipe: &mut VolumeRecipe, shown: &ShownVolume, services: &mut Services) {
        if !self.is_playing {
            return self.next = Derived::default();
        }
        let Some(frame) = neighbour(recipe, shown, 1).filter(|_| *recipe == shown.key) else { return };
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

/// The nearest frame that way that can be read, round and round.
fn neighbour(recipe: &VolumeRecipe, shown: &ShownVolume, step: isize) -> Option<usize> {
    let (sequence, index) = shown.value.sequence.as_ref()?;
    let count = sequence.frames.len() as isize;
    let from = recipe.frame.unwrap_or(*index) as isize;
    let mut frames = (1..=count).map(|steps| (from + steps * step).rem_euclid(count) as usize);
    frames.find(|frame| recipe.plan.as_ref().is_none_or(|plan| plan.value.is_readable.get(*frame) == Some(&true)))
}
