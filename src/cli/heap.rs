//! Sparing a command the memory management that only a long-running program needs.

/// Has the C library keep freed memory for reuse.
///
/// At first glibc hands each freed image back to the system, and faults the next one in a page at a time: a sixth of a
/// project's check. Once it has freed a block this large, it keeps the smaller ones. See `M_MMAP_THRESHOLD` in mallopt(3).
pub(super) fn keep_freed_memory() {
    const BLOCK_BYTES: usize = 8 << 20;
    drop(std::hint::black_box(Vec::<u8>::with_capacity(BLOCK_BYTES)));
}

/// For what a command holds at its end. The system takes it all back at once, sooner than it can be freed.
pub(super) fn leave_to_exit<T>(held: T) {
    std::mem::forget(held);
}
