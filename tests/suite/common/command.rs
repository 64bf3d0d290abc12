//! Running the real binary, with no display.

use std::ffi::OsStr;
use std::process::Command;

pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

/// The binary, with its log off whatever the tests' own environment says.
pub fn seamscope() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_seamscope"));
    command.env_remove("SEAMSCOPE_LOG").env_remove("RUST_LOG");
    command
}

/// Takes strings and paths alike: `run(&[&"volume", &"info", &path])`.
pub fn run(arguments: &[&dyn AsRef<OsStr>]) -> Ran {
    run_with(arguments, &[""; 0])
}

/// As [`run`], with `flags` after the arguments.
pub fn run_with(arguments: &[&dyn AsRef<OsStr>], flags: &[impl AsRef<OsStr>]) -> Ran {
    Ran::from_command(seamscope().args(arguments.iter().map(AsRef::as_ref)).args(flags))
}

/// Runs a line that the app copied, as a shell would, in `folder`.
#[cfg(feature = "gpu")]
pub fn run_line(line: &str, folder: &std::path::Path) -> Ran {
    let words = shlex::split(line).unwrap();
    assert_eq!(words[0], "seamscope");
    Ran::from_command(seamscope().args(&words[1..]).current_dir(folder))
}

impl Ran {
    pub fn from_command(command: &mut Command) -> Self {
        let output = command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(!stderr.contains("panicked"), "{stderr}");
        Self { status: output.status.code().expect("it wasn't killed"), stdout, stderr }
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, status, "stdout: {}\nstderr: {}", self.stdout, self.stderr);
        self
    }

    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap()
    }

    /// It couldn't run, and its message has all these words.
    #[track_caller]
    pub fn refuses(self, words: &[&str]) {
        let ran = self.exits(2);
        assert!(words.iter().all(|word| ran.stderr.contains(word)), "{words:?} are not all in: {}", ran.stderr);
    }
}
