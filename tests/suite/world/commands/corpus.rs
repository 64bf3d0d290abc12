//! Real worlds, against counts made by other readers.

use std::ffi::OsStr;

use crate::common::{corpus, read_json, run};

#[test]
#[ignore = "needs the corpus"]
fn every_file_agrees_with_what_is_expected() {
    for (name, expected) in read_json(&corpus("world/expected.json")).as_object().unwrap() {
        let path = corpus("world").join(name);
        let probes = expected["probes"].as_array().cloned().unwrap_or_default();
        let flags: Vec<String> =
            probes.iter().map(|probe| format!("--probe={}", probe["xyz"]).replace(['[', ']'], "")).collect();
        let mut arguments: Vec<&dyn AsRef<OsStr>> = vec![&"world", &"info", &path, &"--json"];
        arguments.extend(flags.iter().map(|flag| flag as &dyn AsRef<OsStr>));
        let found = run(&arguments).exits(0).json();
        for count in
            ["blocks", "columns", "models", "voxels_in_models"].into_iter().filter(|count| !expected[count].is_null())
        {
            assert_eq!(found[count], expected[count], "{count} of {name}");
        }
        assert!(
            found["probes"].as_array().unwrap().iter().eq(probes.iter().map(|probe| &probe["block"])),
            "{name}: {found}"
        );
        assert_eq!(found["damaged"], 0, "{name}");
    }
}

/// The candidates, drawn and truly visible sections of some views in all. A wrong cull fails.
fn totals(method: &str, views: &str) -> [f64; 3] {
    let save = corpus("world/gomc-1.18.1");
    let ran = run(&[
        &"world",
        &"cull",
        &save,
        &"--views",
        &views,
        &"--count",
        &"5",
        &"--method",
        &method,
        &"--verify",
        &"--json",
    ]);
    let report = ran.exits(0).json();
    ["candidates", "drawn", "visible"]
        .map(|count| report["views"].as_array().unwrap().iter().map(|view| view[count].as_f64().unwrap()).sum())
}

#[test]
#[ignore = "needs the corpus"]
fn on_real_terrain_the_sweep_is_tight_and_the_outline_reaches_its_published_results() {
    for (views, most) in [("surface", 1.8), ("cave", 1.5), ("aerial", 1.2)] {
        let [_, drawn, visible] = totals("sweep", views);
        assert!(drawn / visible <= most, "{views}: {drawn} drawn of {visible}");
    }
    let [surface, cave] =
        ["surface", "cave"].map(|views| totals("outline", views)).map(|[all, drawn, _]| 1.0 - drawn / all);
    assert!(0.5 <= surface && surface < cave, "{surface} and {cave} culled");
}
