//! Writes each input to the file that `SEAMSCOPE_FUZZ_FILE` names, and checks and fixes it as a build script
//! would. The name picks the parser, and what lies beside the file serves as its images or textures.
#![no_main]

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex};

use clap::{CommandFactory, FromArgMatches};
use flate2::{Compression, write::GzEncoder};
use seamscope::cli::{Arguments, Status};
use seamscope::project::{Asset, asset_at};
use seamscope::support::{Error, Result};

/// What a parser lets through must not trip the measurements either, nor a fix.
fn exercise(path: &Path) -> Result<()> {
    let project = path.parent().expect("it is in a folder");
    if path.ends_with("seamscope.toml") {
        return run("check", &[project]);
    }
    if path.ends_with("baseline.json") {
        return run("check --baseline", &[path, project]);
    }
    // One of an engine's two textures, with the other beside it.
    let textures = ["page_table.dds", "brick_atlas.dds"].map(|name| path.with_file_name(name));
    if textures.iter().any(|texture| texture == path) {
        let description = path.with_file_name("described.json");
        run("volume describe --force", &[&textures[0], &textures[1], Path::new("--output"), &description])?;
        return run("volume check", &[&description]);
    }
    let commands: &[&str] = match asset_at(path)? {
        Asset::Volume(..) | Asset::Bricks(_) => &["volume check", "volume fit --budget=0.01"],
        Asset::Atlas(_) => &[
            "atlas check",
            "atlas repair --max-lod=1",
            "atlas repair --max-lod=1 --compress=bc7",
            "atlas repair --max-lod=0 --swap-rotated --metadata=gdx",
            "atlas pack --max-lod=1 --guess=islands",
            "atlas pack --max-lod=0 --guess=whole --trim --rotate --flip --tight --max-size=16 --mark-cells",
        ],
        Asset::World(_) => &["world cull --method=sweep --distance=1 --eye=-3,9,2 --forward=1,-0.2,0.3"],
        Asset::Recording(_) => {
            return run("world cull --generate=town --distance=1 --count=2 --verify", &[Path::new("--views"), path]);
        }
    };
    run(commands[0], &[path])?;
    let folder = path.with_file_name("fixed");
    for command in &commands[1..] {
        if run(command, &[path, Path::new("--output"), &folder]).is_ok() {
            assert_opens(command, &folder.join(path.file_name().expect("it is a file")));
        }
    }
    Ok(())
}

/// Whatever a fix writes in place of the input can be read again.
fn assert_opens(fix: &str, written: &Path) {
    let reader = if fix.starts_with("volume") { "volume info" } else { "atlas info" };
    if written.exists() {
        run(reader, &[written]).expect("what was written can be read");
    }
}

fn run(command: &str, paths: &[&Path]) -> Result<()> {
    static PARSER: LazyLock<Mutex<clap::Command>> = LazyLock::new(|| Arguments::command().into());
    let words = ["seamscope"].into_iter().chain(command.split(' ')).map(Path::new);
    let words = words.chain(paths.iter().copied()).chain([Path::new("--json")]).map(Path::as_os_str);
    let matches = PARSER.lock().expect("nothing has panicked").try_get_matches_from_mut(words);
    let arguments = matches.and_then(|matches| Arguments::from_arg_matches(&matches)).expect("the command is valid");
    match arguments.command.expect("it has a command").run()? {
        Status::CouldNotRun => Err(Error::Invalid("it was refused".to_owned())),
        _ => Ok(()),
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let path = PathBuf::from(std::env::var_os("SEAMSCOPE_FUZZ_FILE").expect("SEAMSCOPE_FUZZ_FILE is set"));
    let mut file = File::create(&path).expect("the file can be made");
    // A gzip file's checksum would stop nearly every input before the parser.
    let written = if path.extension().is_some_and(|extension| ["schem", "litematic", "dat"].iter().any(|packed| extension == *packed)) {
        GzEncoder::new(&mut file, Compression::none()).write_all(bytes)
    } else {
        file.write_all(bytes)
    };
    written.expect("the file can be written");
    // A material library is read through its model.
    let path = if path.extension().is_some_and(|extension| extension == "mtl") { path.with_extension("obj") } else { path };
    // A refusal is a right answer; only a panic, a hang or a huge allocation is not.
    let _ = exercise(&path);
});
