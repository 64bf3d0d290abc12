//! The culling thread, which also uploads what each frame draws. It stands outside rayon's pool, so
//! that streaming never makes a frame wait.

use std::ops::Deref;
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use crossbeam_channel::{Receiver, Sender, unbounded};

use crate::app::services::Services;
use crate::render::world::{MeshBuffer, Meshes};
use crate::support::Result;
use crate::support::camera::Camera;
use crate::support::error::invalid;
use crate::world::Snapshot;
use crate::world::cull::{self, CullSettings, CulledView};

#[derive(Clone)]
pub struct CullRequest {
    pub snapshot: Arc<Snapshot>,
    pub camera: Camera,
    pub settings: CullSettings,
    pub is_traced: bool,
}

impl CullRequest {
    fn run(&self) -> CulledView {
        let frame = cull::run(&self.snapshot, &self.camera, &self.settings);
        if self.is_traced { frame.traced() } else { frame }
    }

    /// The request that a frame answers.
    pub fn of(frame: &CulledView) -> Self {
        let CulledView { snapshot, camera, settings, trace, .. } = frame;
        Self { snapshot: Arc::clone(snapshot), camera: *camera, settings: *settings, is_traced: trace.is_some() }
    }
}

impl PartialEq for CullRequest {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.snapshot, &other.snapshot)
            && (self.camera, self.settings, self.is_traced) == (other.camera, other.settings, other.is_traced)
    }
}

/// A cull that is ready to be drawn.
pub struct DrawableCull {
    culled: CulledView,
    meshes: Result<Meshes>,
}

impl DrawableCull {
    /// A frame that is too large for the GPU still has its statistics.
    pub fn meshes(&self) -> Result<&Meshes> {
        self.meshes.as_ref().map_err(|error| invalid!("{error}"))
    }
}

impl Deref for DrawableCull {
    type Target = CulledView;

    fn deref(&self) -> &CulledView {
        &self.culled
    }
}

pub struct CullThread {
    /// `None` ends the thread.
    requests: Sender<Option<CullRequest>>,
    frames: Receiver<DrawableCull>,
    thread: Option<JoinHandle<()>>,
}

impl CullThread {
    pub fn spawn(services: &Services) -> Self {
        let (requests, waiting) = unbounded::<Option<CullRequest>>();
        let (finished, frames) = unbounded();
        let ctx = services.ctx.clone();
        let gpu = services.gpu.clone();
        let thread = thread::spawn(move || {
            let mut buffer = MeshBuffer::new(&gpu);
            while let Some(request) = waiting.recv().ok().and_then(|first| waiting.try_iter().last().unwrap_or(first)) {
                let culled = request.run();
                if finished.send(DrawableCull { meshes: buffer.upload(&culled), culled }).is_ok() {
                    ctx.request_repaint();
                }
            }
        });
        Self { requests, frames, thread: Some(thread) }
    }

    /// Replaces any request that hasn't been started.
    pub fn request(&self, request: CullRequest) {
        // This fails only if the thread has panicked, which has been reported already.
        let _ = self.requests.send(Some(request));
    }

    /// The newest frame finished since the last call.
    pub fn take(&self) -> Option<DrawableCull> {
        self.frames.try_iter().last()
    }

    /// Blocks until such a frame is finished, so one must have been requested.
    pub fn wait_for(&self, is_wanted: impl Fn(&DrawableCull) -> bool) -> Option<DrawableCull> {
        self.frames.iter().find(is_wanted)
    }
}

/// The program must not end while the thread is inside the driver.
impl Drop for CullThread {
    fn drop(&mut self) {
        let _ = self.requests.send(None);
        self.thread.take().map(JoinHandle::join);
    }
}
