//! Writes each input to the file that `SEAMSCOPE_FUZZ_FILE` names, and opens it as the app would. The
//! name picks the parser, and what lies beside the file serves as its images or textures.
#![no_main]

use std::path::PathBuf;

use seamscope::open::{Asset, asset_at};
use seamscope::support::{Progress, Result};
use seamscope::{atlas, volume, world};

fn open(asset: Asset, progress: &Progress) -> Result<()> {
    match asset {
        Asset::Volume(source, _) => {
            volume::info::VolumeInfo::of(&volume::load(&source, &Default::default(), progress)?, &[]);
        }
        Asset::Atlas(source) => drop(atlas::load(&source, &Default::default(), progress)?),
        Asset::World(source) => drop(world::info::WorldInfo::of(&source.open(progress)?, &[], progress)?),
    }
    Ok(())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let path = PathBuf::from(std::env::var_os("SEAMSCOPE_FUZZ_FILE").expect("SEAMSCOPE_FUZZ_FILE is set"));
    std::fs::write(&path, bytes).expect("the file can be written");
    // A refusal is a right answer; only a panic, a hang or a huge allocation is not.
    let _ = asset_at(&path).and_then(|asset| open(asset, &Progress::default()));
});
