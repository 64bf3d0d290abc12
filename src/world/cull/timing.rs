//! Timing a cull twice over: as a game meets it, and at its best.

use std::hint::black_box;
use std::time::{Duration, Instant};

use super::{CulledView, draw_list};
use crate::world::store::prefetch::CACHE_LINE_BYTES;

const WARM_RUNS: usize = 5;
/// More than the last cache of nearly every desktop processor holds.
const SWEPT_BYTES: usize = 64 << 20;

/// How long a whole cull takes on one thread, frustum included.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CullTimes {
    /// After other work has pushed the world out of the caches, as the rest of a game's frame does.
    pub cold: Duration,
    /// The least of several runs in a row.
    pub warm: Duration,
}

/// Owns the memory that is read to empty the caches.
pub(crate) struct CullTimer(Vec<u8>);

impl CullTimer {
    pub(crate) fn new() -> Self {
        // Zeros would all lie in one shared page.
        Self(vec![1; SWEPT_BYTES])
    }

    pub(crate) fn time(&self, culled: &CulledView) -> CullTimes {
        let run = || {
            let start = Instant::now();
            black_box(draw_list(&*culled.snapshot, &culled.camera, &culled.settings, &mut None));
            start.elapsed()
        };
        let run_cold = || {
            let lines = black_box(&self.0).as_chunks::<CACHE_LINE_BYTES>().0;
            black_box(lines.iter().fold(0, |all, line| all ^ line[0]));
            run()
        };
        // One run alone may have had another program's turn in it.
        let cold = run_cold().min(run_cold());
        CullTimes { cold, warm: (0..WARM_RUNS).map(|_| run()).min().unwrap_or(cold) }
    }
}

pub(crate) fn micros(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e3
}
