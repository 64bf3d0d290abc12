//! Benchmarks of the atlas subject.

use criterion::Criterion;

pub fn benchmarks(_: &mut Criterion) {}
