//! Asking for memory ahead of its use, so that the waits for several sections overlap.

use fearless_simd::Simd;

pub(crate) const CACHE_LINE_BYTES: usize = 64;

/// Starts to bring all of a value into the caches. It is only a hint, and only x86-64 has a stable way to give it.
#[inline(always)]
pub(crate) fn prefetch<S: Simd, T>(simd: S, value: &T) {
    let start: *const i8 = std::ptr::from_ref(value).cast();
    for offset in (0..size_of::<T>()).step_by(CACHE_LINE_BYTES) {
        fetch_line(simd, start.wrapping_add(offset));
    }
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn fetch_line<S: Simd>(simd: S, line: *const i8) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};

    fearless_simd::kernel!(
        #[inline(always)]
        fn hint(_sse2: Sse2, line: *const i8) {
            _mm_prefetch::<_MM_HINT_T0>(line);
        }
    );
    if let Some(sse2) = simd.level().as_sse2() {
        hint(sse2, line);
    }
}

#[cfg(not(target_arch = "x86_64"))]
fn fetch_line<S: Simd>(_: S, _: *const i8) {}
