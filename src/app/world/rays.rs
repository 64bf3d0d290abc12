//! Ray casting in the background, which follows the camera once it is switched on.
//!
//! A cast runs to its end and the next takes the newest cull. Cancelling on each move would never
//! give an answer in flight.

use std::sync::Arc;

use super::culling::SharedCull;
use crate::app::services::Services;
use crate::app::tasks::jobs::Task;
use crate::app::tasks::stale::Stale;
use crate::world::{self, Verification, VisibleSections};

#[derive(Default)]
pub(crate) struct RayCasting {
    pub is_on: bool,
    casting: Task<VerifiedCull>,
    last: Option<VerifiedCull>,
}

struct VerifiedCull {
    culled: SharedCull,
    verification: Verification,
}

impl RayCasting {
    pub(crate) fn update(&mut self, culled: Option<&SharedCull>, services: &mut Services) {
        match self.casting.poll(&mut services.messages) {
            Some(Ok(verified)) => self.last = Some(verified),
            Some(Err(_)) => self.is_on = false,
            None => {}
        }
        match culled {
            Some(culled) if self.is_on => self.follow(culled, services),
            _ => {
                self.casting.cancel();
                // An old cull would keep its part of the world in memory.
                self.last = None;
            }
        }
    }

    fn follow(&mut self, culled: &SharedCull, services: &mut Services) {
        if self.has_verified(culled) || self.casting.is_running() {
            return;
        }
        let known = self.visible_in(culled).cloned();
        let culled = culled.clone();
        self.casting.start(&mut services.jobs, "Finding the truth".to_owned(), move |progress, _| {
            let verification = match known {
                Some(visible) => world::verify_against(&culled, &visible),
                None => world::verify(&culled, progress)?,
            };
            Ok(VerifiedCull { culled, verification })
        });
    }

    /// The truth of this very view, whichever method culled it.
    pub(crate) fn visible_in(&self, culled: &SharedCull) -> Option<&Arc<VisibleSections>> {
        let last = self.last.as_ref()?;
        let is_same_view = last.culled.camera == culled.camera
            && last.culled.settings.distance == culled.settings.distance
            && Arc::ptr_eq(&last.culled.snapshot, &culled.snapshot);
        is_same_view.then_some(&last.verification.visible)
    }

    pub(crate) fn has_verified(&self, culled: &SharedCull) -> bool {
        let has_same_settings = self.last.as_ref().is_some_and(|last| {
            last.culled.settings == culled.settings && last.culled.request.recorded == culled.request.recorded
        });
        has_same_settings && self.visible_in(culled).is_some()
    }

    /// The newest, which while the camera moves is that of an earlier cull.
    pub(crate) fn verification(&self) -> Option<&Verification> {
        Some(&self.last.as_ref()?.verification)
    }

    /// While the verification is that of an earlier cull.
    pub(crate) fn stale(&self, culled: &SharedCull) -> Option<Stale> {
        (self.last.is_some() && !self.has_verified(culled)).then_some(Stale::Checking)
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.casting.is_running()
    }
}
