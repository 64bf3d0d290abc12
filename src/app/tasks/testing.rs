//! What the tests of background work share. Every wait has an end, so that a hang fails its test.

use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender, unbounded};

/// Only a broken test waits this long.
pub(crate) const PATIENCE: Duration = Duration::from_secs(60);

/// Calls `attempt` until it gives something.
#[track_caller]
pub(crate) fn eventually<T>(mut attempt: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(value) = attempt() {
            return value;
        }
        assert!(start.elapsed() < PATIENCE, "it never came to that");
        std::thread::sleep(Duration::from_millis(1));
    }
}

/// Holds a job at a known point until the test lets it go on.
#[derive(Clone)]
pub(crate) struct Gate {
    opener: Sender<()>,
    opened: Receiver<()>,
}

impl Gate {
    pub(crate) fn new() -> Self {
        let (opener, opened) = unbounded();
        Self { opener, opened }
    }

    /// Lets one [`Self::wait`] through.
    pub(crate) fn open(&self) {
        self.opener.send(()).unwrap();
    }

    pub(crate) fn wait(&self) {
        self.opened.recv_timeout(PATIENCE).unwrap();
    }
}
