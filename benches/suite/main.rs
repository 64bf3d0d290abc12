//! `cargo bench`: each subject's main work, on a small and a large input.
#![allow(clippy::unwrap_used, reason = "a benchmark fails by panicking")]

mod atlas;
mod volume;
mod world;

criterion::criterion_group! {
    name = benches;
    config = criterion::Criterion::default().sample_size(10).warm_up_time(std::time::Duration::from_millis(500)).measurement_time(std::time::Duration::from_secs(2));
    targets = volume::benchmarks, atlas::benchmarks, world::benchmarks
}
criterion::criterion_main!(benches);
