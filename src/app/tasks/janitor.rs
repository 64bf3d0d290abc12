//! Frees large values off the UI thread. Giving a volume's memory back takes longer than a frame may.

use std::sync::Arc;
use std::thread::{self, JoinHandle};

#[derive(Default)]
pub(crate) struct Janitor {
    kept: Vec<Arc<dyn Send + Sync>>,
    freeing: Option<JoinHandle<()>>,
}

impl Janitor {
    /// Holds on to `value`, so that no panel is the last to let go of it.
    pub(crate) fn keep(&mut self, value: Arc<dyn Send + Sync>) {
        self.kept.push(value);
    }

    /// Frees what nothing else holds any more. Runs once a frame.
    ///
    /// What a drawing still uses is freed by the next thread to ask the device, which is the UI's. So the drawings are
    /// waited for first.
    pub(crate) fn sweep(&mut self, wait_for_drawings: impl FnOnce() + Send + 'static) {
        if self.freeing.as_ref().is_some_and(|thread| !thread.is_finished()) {
            return;
        }
        self.freeing = None;
        let unused: Vec<_> = self.kept.extract_if(.., |value| Arc::strong_count(value) == 1).collect();
        if !unused.is_empty() {
            self.freeing = Some(thread::spawn(move || {
                wait_for_drawings();
                drop(unused);
            }));
        }
    }
}

/// The program must not end while a thread is inside the driver, freeing a texture.
impl Drop for Janitor {
    fn drop(&mut self) {
        if let Some(thread) = self.freeing.take() {
            // A panic there has been reported already.
            let _ = thread.join();
        }
    }
}
