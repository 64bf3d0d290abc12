//! Writes each input to the file that `SEAMSCOPE_FUZZ_FILE` names, and checks it as a build script would. The
//! name picks the parser, and what lies beside the file serves as its images or textures.
#![no_main]

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use clap::{CommandFactory, FromArgMatches};
use flate2::{Compression, write::GzEncoder};
use seamscope::cli::Arguments;
use seamscope::open::{Asset, asset_at};
use seamscope::support::Result;

/// What a parser lets through must not trip the measurements either.
fn check(path: &Path) -> Result<()> {
    static PARSER: LazyLock<std::sync::Mutex<clap::Command>> = LazyLock::new(|| Arguments::command().into());
    let words = match asset_at(path)? {
        Asset::Volume(..) => "seamscope volume check --json",
        Asset::Atlas(_) => "seamscope atlas check --json",
        Asset::World(_) => "seamscope world cull --json --method=sweep --distance=1 --eye=-3,9,2 --forward=1,-0.2,0.3",
    };
    let words = words.split(' ').map(Path::new).chain([path]).map(Path::as_os_str);
    let matches = PARSER.lock().expect("nothing has panicked").try_get_matches_from_mut(words);
    let arguments = matches.and_then(|matches| Arguments::from_arg_matches(&matches)).expect("the command is valid");
    arguments.command.expect("it has a command").run().map(drop)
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
    let _ = check(&path);
});
