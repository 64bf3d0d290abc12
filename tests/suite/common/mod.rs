//! What the tests of every subject use.

mod app;
mod command;

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

pub use app::Window;
pub use command::{Ran, run, run_line, run_with};
use proptest::test_runner::{Config, RngSeed};
use seamscope::render::Gpu;

/// With no adapter this fails the test: a GPU test that is skipped has checked nothing.
pub fn gpu() -> &'static Gpu {
    static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::headless().unwrap_or_else(|error| panic!("{error}")));
    &GPU
}

/// A path below `tests/fixtures`.
pub fn fixture(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(path)
}

/// A path below the corpus. Tests that call this are marked `#[ignore = "needs the corpus"]`.
pub fn corpus(path: &str) -> PathBuf {
    Path::new(&std::env::var_os("SEAMSCOPE_CORPUS").expect("SEAMSCOPE_CORPUS names the corpus folder")).join(path)
}

pub fn read_json(path: &Path) -> serde_json::Value {
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

/// A property test that runs the same cases every time.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 64, ..Config::default() }
}
