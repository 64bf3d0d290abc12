//! Signals to an export that is held half way, by an error message that nobody reads yet.

use std::io::{self, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use super::{copy_tree, listed, tree};
use crate::common::{fixture, run};

/// Returns once the first frame has a temporary file. The last frame's error waits for the stream to be read.
fn hold_export(launcher: &str, frames: &Path, out: &Path) -> (Child, UnixStream) {
    std::fs::write(frames.join("smoke_0004.vdb"), "").unwrap();
    let (mut stderr, unread) = UnixStream::pair().unwrap();
    stderr.set_nonblocking(true).unwrap();
    while stderr.write(b".").is_ok() {}
    stderr.set_nonblocking(false).unwrap();
    let files_before = count_files(out);
    let mut command = Command::new(launcher);
    command.args([env!("CARGO_BIN_EXE_seamscope"), "volume", "export", "--tile", "8"]).arg(frames).arg("-o").arg(out);
    let mut child = command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(OwnedFd::from(stderr)).spawn().unwrap();
    while count_files(out) == files_before {
        assert_eq!(child.try_wait().unwrap(), None);
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    (child, unread)
}

fn count_files(folder: &Path) -> usize {
    walkdir::WalkDir::new(folder).into_iter().flatten().filter(|entry| entry.file_type().is_file()).count()
}

fn send(signal: &str, child: &Child) {
    assert!(Command::new("sh").arg("-c").arg(format!("kill -{signal} {}", child.id())).status().unwrap().success());
}

#[test]
fn an_interrupt_leaves_earlier_output_as_it_was_and_nothing_new() {
    let frames = tempfile::tempdir().unwrap();
    let around = tempfile::tempdir().unwrap();
    copy_tree(&fixture("volume/moving"), frames.path());
    run(&[&"volume", &"export", &frames.path(), &"-o", &around.path().join("earlier")]).exits(0);
    let before = tree(around.path());
    for (signal, out) in [("INT", "new/deeper"), ("TERM", "earlier"), ("HUP", "new")] {
        let (mut child, _unread) = hold_export("env", frames.path(), &around.path().join(out));
        send(signal, &child);
        assert_eq!(child.wait().unwrap().code(), Some(130), "{signal}");
        assert!(tree(around.path()) == before, "{signal}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn an_export_under_nohup_outlives_its_terminal() {
    let frames = tempfile::tempdir().unwrap();
    let out = tempfile::tempdir().unwrap();
    copy_tree(&fixture("volume/moving"), frames.path());
    let (mut child, mut unread) = hold_export("nohup", frames.path(), out.path());
    send("HUP", &child);
    io::copy(&mut unread, &mut io::sink()).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(2), "the last frame is damaged");
    assert_eq!(listed(out.path()).len(), 3);
}
