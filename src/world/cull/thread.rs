//! The culling thread. It stands outside rayon's pool, so that streaming never makes a frame wait.

use std::sync::Arc;

use crossbeam_channel::{Receiver, Sender, unbounded};

use super::{CullSettings, CulledFrame};
use crate::support::camera::Camera;
use crate::world::Snapshot;

type Request = (Arc<Snapshot>, Camera, CullSettings);

/// The thread ends when this is dropped.
pub struct CullThread {
    requests: Sender<Request>,
    frames: Receiver<CulledFrame>,
}

impl CullThread {
    /// `on_frame` is called from the thread whenever a frame is ready.
    pub fn spawn(on_frame: impl Fn() + Send + 'static) -> Self {
        let (requests, waiting) = unbounded::<Request>();
        let (finished, frames) = unbounded();
        std::thread::spawn(move || {
            while let Ok(first) = waiting.recv() {
                let (snapshot, camera, settings) = waiting.try_iter().last().unwrap_or(first);
                if finished.send(super::run(&snapshot, &camera, &settings)).is_ok() {
                    on_frame();
                }
            }
        });
        Self { requests, frames }
    }

    /// Replaces any request that hasn't been started.
    pub fn request(&self, snapshot: Arc<Snapshot>, camera: Camera, settings: CullSettings) {
        // This fails only if the thread has panicked, which has been reported already.
        let _ = self.requests.send((snapshot, camera, settings));
    }

    /// The newest frame finished since the last call.
    pub fn take(&self) -> Option<CulledFrame> {
        self.frames.try_iter().last()
    }
}
