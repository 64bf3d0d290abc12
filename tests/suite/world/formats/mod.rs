//! The readers of saves and models.

mod anvil;
mod damage;
mod grids;
mod models;
mod saves;

use std::path::Path;

use seamscope::support::Progress;
use seamscope::world::{self, BlockPos};

use super::files::open;

/// The counts and probes in the JSON of `world info`.
fn info(path: impl AsRef<Path>, probes: &[[i32; 3]]) -> serde_json::Value {
    let probes: Vec<BlockPos> = probes.iter().map(|probe| BlockPos((*probe).into())).collect();
    let info = world::info(&open(path).unwrap(), &probes, &Progress::default()).unwrap();
    let mut json = serde_json::to_value(info).unwrap();
    json.as_object_mut().unwrap().retain(|key, _| key != "home" && key != "unknown_blocks");
    json
}

/// It can't be opened, and the message has all these words.
#[track_caller]
fn assert_refused(path: impl AsRef<Path>, words: &[&str]) {
    let message = open(path).err().expect("it is refused").to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{words:?} are not all in: {message}");
}
