//! Ray casting in the background, which follows the camera once it is switched on.
//!
//! A cast runs to its end and the next takes the newest frame. Cancelling on each move would never
//! give an answer in flight.

use std::sync::Arc;

use super::document::SharedCull;
use crate::app::services::Services;
use crate::app::tasks::derived::ByIdentity;
use crate::app::tasks::jobs::Task;
use crate::app::tasks::stale::Stale;
use crate::world::report::TruthCounts;
use crate::world::report::truth::{self, VisibleSections};

#[derive(Default)]
pub struct RayCasting {
    pub is_on: bool,
    casting: Task<(SharedCull, ByIdentity<VisibleSections>)>,
    cast: Option<(SharedCull, ByIdentity<VisibleSections>)>,
}

impl RayCasting {
    pub fn update(&mut self, frame: Option<&SharedCull>, services: &mut Services) {
        match self.casting.poll(&mut services.messages) {
            Some(Ok(cast)) => self.cast = Some(cast),
            Some(Err(_)) => self.is_on = false,
            None => {}
        }
        let Some(frame) = frame.filter(|_| self.is_on).cloned() else {
            // An old frame would keep its part of the world in memory.
            *self = Self { is_on: self.is_on, ..Self::default() };
            return;
        };
        if self.visible_in(&frame).is_none() && !self.casting.is_running() {
            self.casting.start(&mut services.jobs, "Finding the truth".to_owned(), move |progress, _| {
                let visible = frame.truly_visible(truth::RAYS, progress)?;
                Ok((frame, ByIdentity::new(visible)))
            });
        }
    }

    /// The truth of this very view, whichever method culled it.
    pub fn visible_in(&self, frame: &SharedCull) -> Option<&ByIdentity<VisibleSections>> {
        let (cast, visible) = self.cast.as_ref()?;
        let is_same_view = (cast.camera, cast.settings.distance) == (frame.camera, frame.settings.distance);
        (is_same_view && Arc::ptr_eq(&cast.snapshot, &frame.snapshot)).then_some(visible)
    }

    /// With how many sections were drawn: of this frame, or while the camera moves, of the last one cast.
    pub fn verdict(&self, frame: &SharedCull) -> Option<(TruthCounts, usize)> {
        let (cast, visible) = self.cast.as_ref()?;
        let judged = if self.visible_in(frame).is_some() { frame } else { cast };
        Some((TruthCounts::of(judged, visible), judged.funnel.drawn))
    }

    /// While the verdict is that of an earlier frame.
    pub fn stale(&self, frame: &SharedCull) -> Option<Stale> {
        (self.cast.is_some() && self.visible_in(frame).is_none()).then_some(Stale::Checking)
    }

    pub fn is_busy(&self) -> bool {
        self.casting.is_running()
    }
}
