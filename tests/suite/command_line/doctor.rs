//! `seamscope doctor`, on this machine's adapter and on none.

use crate::common::{Ran, gpu, run, seamscope};

#[test]
fn it_describes_the_device_and_passes_each_workspace() {
    let adapter = gpu().device.adapter_info();
    let report = run(&[&"doctor", &"--json"]).exits(0).json();
    assert_eq!(report["adapter"]["name"], adapter.name);
    assert_eq!(report["adapter"]["backend"], adapter.backend.to_str());
    assert_eq!(report["limits"][1]["name"], "max_texture_dimension_3d");
    assert_eq!(report["limits"][1]["value"], gpu().device.limits().max_texture_dimension_3d);
    assert!(report["features"][0]["value"].is_boolean());
    for (index, workspace) in ["volume", "atlas", "world"].into_iter().enumerate() {
        let picture = &report["pictures"][index];
        assert_eq!([&picture["workspace"], &picture["verdict"]], [workspace, "matches"]);
        assert!(picture["worst_difference"].as_u64().unwrap() <= picture["allowance"].as_u64().unwrap());
    }

    let readable = run(&[&"doctor"]).exits(0).stdout;
    assert!(readable.contains(&adapter.name) && readable.contains("Each picture matches"), "{readable}");
}

#[test]
fn with_no_adapter_it_says_what_to_install() {
    // No native build has this backend.
    Ran::from_command(seamscope().arg("doctor").env("WGPU_BACKEND", "webgpu"))
        .refuses(&["no graphics adapter", "mesa-vulkan-drivers"]);
}
