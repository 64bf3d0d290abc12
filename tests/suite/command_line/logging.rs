//! The log is off until a variable turns it on, and then goes to stderr alone.

use crate::common::{Ran, seamscope};

fn completions_with(variables: &[(&str, &str)]) -> Ran {
    Ran::from_command(seamscope().args(["completions", "bash"]).envs(variables.iter().copied())).exits(0)
}

#[test]
fn either_variable_turns_it_on_and_ours_goes_first() {
    let quiet = completions_with(&[]);
    assert_eq!(quiet.stderr, "");
    for variable in ["SEAMSCOPE_LOG", "RUST_LOG"] {
        let logged = completions_with(&[(variable, "info")]);
        assert!(logged.stderr.contains(env!("CARGO_PKG_VERSION")), "{}", logged.stderr);
        assert_eq!(logged.stdout, quiet.stdout);
    }
    assert_eq!(completions_with(&[("SEAMSCOPE_LOG", "off"), ("RUST_LOG", "info")]).stderr, "");
}

#[test]
#[cfg(feature = "gpu")]
fn it_names_the_adapter_and_carries_wgpus_own_messages() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = seamscope();
    command.args(["atlas", "render", "sample:decals.json", "-o", "page.png"]).current_dir(&folder);
    let ran = Ran::from_command(command.env("SEAMSCOPE_LOG", "seamscope=info,wgpu_core=trace")).exits(0);
    let adapter = crate::common::gpu().device.adapter_info().name;
    assert!(ran.stderr.contains(&format!("adapter: {adapter}")), "{}", ran.stderr);
    assert!(ran.stderr.contains(" wgpu_core::"), "{}", ran.stderr);
}
