//! Playing the tour. It is planned when it is first asked for.

use std::sync::Arc;

use super::streaming::OpenedWorld;
use crate::app::services::Services;
use crate::app::tasks::derived::Derived;
use crate::world::{self, CullMethod, Leg, Scene, Tour, WorldSource};

/// In seconds. On a machine that draws slower than this, the tour slows down instead of skipping.
const LONGEST_STEP: f32 = 0.5;

#[derive(Default)]
pub(crate) struct TourPlayer {
    /// By the source alone, so that a reload keeps the plan and lets go of the old world.
    plan: Derived<WorldSource, Tour>,
    /// How far the tour has come, while the camera is on it.
    second: Option<f64>,
    is_playing: bool,
    /// Whether the camera has yet to go to [`Self::second`].
    has_jumped: bool,
    /// The leg that it is on, with the method that was chosen as that began.
    entered: Option<(Leg, CullMethod)>,
}

impl TourPlayer {
    pub(crate) fn toggle(&mut self) {
        let is_over = self.position().is_none_or(|(tour, second)| second >= tour.seconds());
        if is_over {
            self.second = Some(0.0);
        }
        self.is_playing = !self.is_playing;
    }

    pub(crate) fn pause(&mut self) {
        self.is_playing = false;
    }

    /// The camera has gone its own way.
    pub(crate) fn leave(&mut self) {
        self.second = None;
        self.is_playing = false;
        self.has_jumped = false;
    }

    pub(crate) fn jump_to(&mut self, second: f64) {
        self.second = Some(second);
        self.has_jumped = true;
    }

    pub(crate) fn is_playing(&self) -> bool {
        self.is_playing
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.plan.is_running()
    }

    pub(crate) fn tour(&self) -> Option<&Tour> {
        Some(&self.plan.last()?.value)
    }

    pub(crate) fn position(&self) -> Option<(&Tour, f64)> {
        self.tour().zip(self.second)
    }

    pub(crate) fn scene(&self) -> Option<Scene> {
        self.position().map(|(tour, second)| tour.scene_at(second))
    }

    /// The culler to show. A leg has its own, unless the presenter chooses another while it lasts.
    pub(crate) fn method(&mut self, chosen: CullMethod) -> CullMethod {
        let leg = self.scene().map(|scene| scene.leg);
        if self.entered.map(|(entered, _)| entered) != leg {
            self.entered = leg.map(|leg| (leg, chosen));
        }
        self.entered.filter(|(_, at_start)| *at_start == chosen).map_or(chosen, |(leg, _)| leg.method(chosen))
    }

    /// Returns where the camera should go.
    pub(crate) fn update(&mut self, opened: &OpenedWorld, services: &mut Services) -> Option<Scene> {
        let is_for_another = self.plan.last().is_some_and(|plan| !plan.key.is_same_place(&opened.key));
        if is_for_another || (self.second.is_none() && self.tour().is_none()) {
            self.plan = Derived::default();
        }
        let second = self.second?;
        let world = Arc::clone(&opened.value.world);
        let home = opened.value.home;
        self.plan.follow(services, (*opened.key).clone(), "Planning the tour", move |_, progress| {
            world::plan_tour(&world, home, progress)
        });
        let Some(plan) = self.plan.last().cloned() else {
            if !self.plan.is_running() {
                self.leave();
            }
            return None;
        };
        let tour = &plan.value;
        let has_jumped = std::mem::take(&mut self.has_jumped);
        if !self.is_playing {
            return has_jumped.then(|| tour.scene_at(second));
        }
        let second = second + f64::from(services.ctx.input(|input| input.stable_dt.min(LONGEST_STEP)));
        self.second = Some(second.min(tour.seconds()));
        self.is_playing = second < tour.seconds();
        services.ctx.request_repaint();
        Some(tour.scene_at(second))
    }
}
