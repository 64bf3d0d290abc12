//! Where tests find their inputs. The unit tests use this file too, as `crate::test_inputs`.

use std::path::{Path, PathBuf};

use proptest::test_runner::{Config, RngSeed};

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
