//! With no display, no adapter, or nowhere to print.

use crate::common::{Ran, seamscope};

#[test]
#[cfg(all(target_os = "linux", feature = "gpu"))]
fn with_no_display_it_says_what_still_works() {
    Ran::from_command(&mut seamscope()).refuses(&["no display", "need no display"]);
}

#[test]
#[cfg(feature = "gpu")]
fn with_no_adapter_it_says_what_to_install_and_measuring_still_works() {
    let folder = tempfile::tempdir().unwrap();
    let without_gpu = |arguments: &[&str]| {
        Ran::from_command(seamscope().args(arguments).current_dir(&folder).env("WGPU_BACKEND", "webgpu"))
    };
    without_gpu(&["volume", "render", "sample:smoke_plume.vdb", "-o", "smoke.png"])
        .refuses(&["mesa-vulkan-drivers", "work without"]);
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    without_gpu(&["volume", "check", "sample:smoke_plume.vdb"]).exits(0);
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_and_a_closed_pipe_are_handled() {
    let full = std::fs::File::create("/dev/full").unwrap();
    Ran::from_command(seamscope().args(["volume", "info", "sample:smoke_plume.vdb"]).stdout(full))
        .refuses(&["standard output", "No space"]);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    Ran::from_command(seamscope().args(["completions", "bash"]).stdout(writer)).exits(0);
}
