//! Checking several assets at a time, within a fixed amount of memory.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, PoisonError};
use std::thread::{self, ScopedJoinHandle};

use super::{AssetKind, Entry};
use crate::support::{Result, Source};
use crate::texture::images;

/// The most that the assets in hand are estimated to take together. One that takes more is checked alone.
const MOST_BYTES: u64 = 600 << 20;
/// An atlas's image, its maps, and what measuring holds beside them.
const BYTES_PER_TEXEL: u64 = 16;
/// Below this, handing an asset's work out to other threads costs more than it saves.
const SHARED_FROM_BYTES: u64 = BYTES_PER_TEXEL * 2048 * 2048;

/// Calls `check` on every entry, and stops at the first error.
///
/// Each worker is a pool of one thread. In rayon's global pool, one that waits for part of an asset would start on another
/// asset meanwhile, and nothing would bound how many are open.
pub(super) fn run(entries: &[&Entry], check: impl Fn(&Entry) -> Result<()> + Sync) -> Result<()> {
    let next = AtomicUsize::new(0);
    let budget = Budget::default();
    let work = || {
        while let Some(entry) = entries.get(next.fetch_add(1, Relaxed)) {
            let bytes = estimated_bytes(entry);
            let check_it = || if bytes < SHARED_FROM_BYTES { check(entry) } else { in_shared_pool(|| check(entry)) };
            budget.holding(bytes, check_it)?;
        }
        Ok(())
    };
    let work_alone =
        || rayon::ThreadPoolBuilder::new().num_threads(1).build().map_err(std::io::Error::other)?.install(work);
    thread::scope(|scope| {
        let count = rayon::current_num_threads().min(entries.len());
        let workers: Vec<_> = (0..count).map(|_| scope.spawn(work_alone)).collect();
        workers.into_iter().try_for_each(outcome)
    })
}

/// A new thread belongs to no pool, so it hands its work out to the global one.
fn in_shared_pool<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    thread::scope(|scope| outcome(scope.spawn(work)))
}

fn outcome<T>(thread: ScopedJoinHandle<'_, T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

fn estimated_bytes(entry: &Entry) -> u64 {
    let of_image = |path| {
        let image = Source::from(path);
        // Where the header isn't at hand, the most that a byte of blocks can hold.
        let by_length = || image.byte_len().unwrap_or(0) * 2;
        BYTES_PER_TEXEL * images::size(&image).map_or_else(|_| by_length(), |size| size.as_u64vec2().element_product())
    };
    match entry.kind {
        AssetKind::Atlas | AssetKind::Image => entry.parts.iter().map(of_image).sum(),
        // Their files don't tell: a model names its textures only once it is read, and a volume is compressed.
        AssetKind::Model => MOST_BYTES / 2,
        AssetKind::Volume | AssetKind::Sequence => MOST_BYTES,
        AssetKind::Folder => 0,
    }
}

#[derive(Default)]
struct Budget {
    held: Mutex<u64>,
    released: Condvar,
}

impl Budget {
    /// Waits until there is room for this many bytes, or until nothing else is held.
    fn holding<T>(&self, bytes: u64, work: impl FnOnce() -> T) -> T {
        let held = || self.held.lock().unwrap_or_else(PoisonError::into_inner);
        let lacks_room = |held: &mut u64| *held > 0 && *held + bytes > MOST_BYTES;
        *self.released.wait_while(held(), lacks_room).unwrap_or_else(PoisonError::into_inner) += bytes;
        let result = work();
        *held() -= bytes;
        self.released.notify_all();
        result
    }
}
