//! The culling thread, which also uploads what each cull draws. It stands outside rayon's pool, so
//! that streaming never holds it up. The UI thread goes on showing the last cull until the next is ready.

use std::ops::Deref;
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use crossbeam_channel::{Receiver, Sender, unbounded};

use crate::app::services::Services;
use crate::app::tasks::derived::ByIdentity;
use crate::render::world::{MeshBuffer, Meshes};
use crate::support::Result;
use crate::support::camera::Camera;
use crate::support::error::invalid;
use crate::world::{CullSettings, CulledView, SectionPos, Snapshot};

#[derive(Clone)]
pub(crate) struct CullRequest {
    pub snapshot: Arc<Snapshot>,
    pub camera: Camera,
    pub settings: CullSettings,
    /// What the user's own engine drew, to show in place of the culler's list.
    pub recorded: Option<Vec<SectionPos>>,
    pub is_traced: bool,
}

impl CullRequest {
    pub(crate) fn run(&self) -> CulledView {
        let culled = CulledView::new(&self.snapshot, &self.camera, &self.settings, self.recorded.as_deref());
        if self.is_traced { culled.traced() } else { culled }
    }
}

impl PartialEq for CullRequest {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.snapshot, &other.snapshot)
            && self.camera == other.camera
            && self.settings == other.settings
            && self.recorded == other.recorded
            && self.is_traced == other.is_traced
    }
}

/// A cull that is ready to be drawn.
pub(crate) struct DrawableCull {
    pub request: CullRequest,
    culled: CulledView,
    meshes: Result<Meshes>,
}

impl DrawableCull {
    /// A cull that is too large for the GPU still has its statistics.
    pub(crate) fn meshes(&self) -> Result<&Meshes> {
        self.meshes.as_ref().map_err(|error| invalid!("{error}"))
    }
}

impl Deref for DrawableCull {
    type Target = CulledView;

    fn deref(&self) -> &CulledView {
        &self.culled
    }
}

pub(crate) type SharedCull = ByIdentity<DrawableCull>;

pub(crate) struct CullThread {
    /// `None` ends the thread.
    requests: Sender<Option<CullRequest>>,
    culls: Receiver<DrawableCull>,
    thread: Option<JoinHandle<()>>,
}

impl CullThread {
    pub(crate) fn spawn(services: &Services) -> Self {
        let (requests, waiting) = unbounded::<Option<CullRequest>>();
        let (finished, culls) = unbounded();
        let ctx = services.ctx.clone();
        let gpu = services.gpu.clone();
        let thread = thread::spawn(move || {
            let mut buffer = MeshBuffer::new(&gpu);
            while let Some(request) = newest_request(&waiting) {
                let culled = request.run();
                if finished.send(DrawableCull { meshes: buffer.upload(&culled), culled, request }).is_ok() {
                    ctx.request_repaint();
                }
            }
        });
        Self { requests, culls, thread: Some(thread) }
    }

    /// Replaces any request that hasn't been started.
    pub(crate) fn request(&self, request: CullRequest) {
        // This fails only if the thread has panicked, which has been reported already.
        let _ = self.requests.send(Some(request));
    }

    /// The newest cull finished since the last call.
    pub(crate) fn take(&self) -> Option<DrawableCull> {
        self.culls.try_iter().last()
    }
}

/// Waits for a request, and passes over those that have been overtaken. `None` when the thread should end.
fn newest_request(waiting: &Receiver<Option<CullRequest>>) -> Option<CullRequest> {
    let first = waiting.recv().ok()?;
    waiting.try_iter().last().unwrap_or(first)
}

/// The program must not end while the thread is inside the driver.
impl Drop for CullThread {
    fn drop(&mut self) {
        let _ = self.requests.send(None);
        if let Some(thread) = self.thread.take() {
            let _ = thread.join();
        }
    }
}
