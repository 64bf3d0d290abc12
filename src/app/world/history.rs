//! The counts and times of the last few seconds of culls.

use std::collections::VecDeque;

use serde::Serialize;

use crate::world::{CullMethod, CulledView};

/// What is kept of a past cull: a row of the history's CSV.
#[derive(Clone, Copy, Serialize)]
pub(crate) struct PastCull {
    pub method: CullMethod,
    pub candidates: usize,
    pub drawn: usize,
    pub triangles: usize,
    pub cull_micros: f64,
}

#[derive(Default)]
pub(crate) struct CullHistory(VecDeque<PastCull>);

impl CullHistory {
    /// How many culls it looks back.
    pub(crate) const LONGEST: usize = 240;

    pub(crate) fn record(&mut self, culled: &CulledView) {
        if self.0.len() == Self::LONGEST {
            self.0.pop_front();
        }
        self.0.push_back(PastCull {
            method: culled.settings.method,
            candidates: culled.funnel.in_frustum,
            drawn: culled.funnel.drawn,
            triangles: culled.funnel.triangles_drawn,
            cull_micros: culled.micros(),
        });
    }

    /// Oldest first.
    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = &PastCull> {
        self.0.iter()
    }
}
