//! Benchmarks of the world subject.

use criterion::Criterion;

pub fn benchmarks(_: &mut Criterion) {}
