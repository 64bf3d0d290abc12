//! Sweeping the forced LOD up and down.

const LODS_PER_SECOND: f64 = 1.0;

#[derive(Default)]
pub(crate) struct LodSweep {
    /// The time at which it would have started from LOD 0. `None` until its first frame.
    started_at: Option<f64>,
}

impl LodSweep {
    /// The LOD at the time `now`, between 0 and `top`. The first call goes on from `current`.
    pub(crate) fn lod_at(&mut self, now: f64, current: f32, top: f32) -> f32 {
        let top = f64::from(top);
        let started_at = *self.started_at.get_or_insert(now - f64::from(current) / LODS_PER_SECOND);
        let along_round_trip = ((now - started_at) * LODS_PER_SECOND) % (2.0 * top);
        (top - (along_round_trip - top).abs()) as f32
    }
}
