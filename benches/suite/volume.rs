//! Benchmarks of the volume subject.

use criterion::Criterion;

pub fn benchmarks(_: &mut Criterion) {}
