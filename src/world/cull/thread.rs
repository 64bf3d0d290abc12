//! The culling thread. It stands outside rayon's pool, so that streaming never makes a frame wait.

use std::sync::Arc;

use crossbeam_channel::{Receiver, Sender, unbounded};

use super::{CullSettings, CulledFrame};
use crate::support::camera::Camera;
use crate::world::Snapshot;

#[derive(Clone)]
pub struct Request {
    pub snapshot: Arc<Snapshot>,
    pub camera: Camera,
    pub settings: CullSettings,
    pub is_traced: bool,
}

impl Request {
    pub fn run(&self) -> CulledFrame {
        let frame = super::run(&self.snapshot, &self.camera, &self.settings);
        if self.is_traced { frame.traced() } else { frame }
    }

    /// The request that a frame answers.
    pub fn of(frame: &CulledFrame) -> Self {
        let CulledFrame { snapshot, camera, settings, trace, .. } = frame;
        Self { snapshot: Arc::clone(snapshot), camera: *camera, settings: *settings, is_traced: trace.is_some() }
    }
}

impl PartialEq for Request {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.snapshot, &other.snapshot)
            && (self.camera, self.settings, self.is_traced) == (other.camera, other.settings, other.is_traced)
    }
}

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
                if finished.send(waiting.try_iter().last().unwrap_or(first).run()).is_ok() {
                    on_frame();
                }
            }
        });
        Self { requests, frames }
    }

    /// Replaces any request that hasn't been started.
    pub fn request(&self, request: Request) {
        // This fails only if the thread has panicked, which has been reported already.
        let _ = self.requests.send(request);
    }

    /// The newest frame finished since the last call.
    pub fn take(&self) -> Option<CulledFrame> {
        self.frames.try_iter().last()
    }
}
