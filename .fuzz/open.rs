//! Writes each input to the file that `SEAMSCOPE_FUZZ_FILE` names, and opens it as the app would. The
//! name picks the parser, and what lies beside the file serves as its images or textures.
#![no_main]

use std::fs::File;
use std::io::Write;
use std::path::PathBuf;

use flate2::{Compression, write::GzEncoder};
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
    let mut file = File::create(&path).expect("the file can be made");
    // A schematic's checksum would stop nearly every input before the parser.
    let written = if path.extension().is_some_and(|extension| extension == "schem") {
        GzEncoder::new(&mut file, Compression::none()).write_all(bytes)
    } else {
        file.write_all(bytes)
    };
    written.expect("the file can be written");
    // A refusal is a right answer; only a panic, a hang or a huge allocation is not.
    let _ = asset_at(&path).and_then(|asset| open(asset, &Progress::default()));
});
