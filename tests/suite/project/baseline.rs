//! Failing only on faults that are new or worse.

use super::{run_in, write_atlas};
use crate::atlas::scratch::Scratch;
use crate::common::fixture;

fn standings(project: &Scratch, status: i32) -> Vec<String> {
    let report = run_in(project, "check . --baseline known.json --json").exits(status).json();
    let standing = |asset: &serde_json::Value| Some(asset["findings"][0]["baseline"].as_str()?.to_owned());
    report["assets"].as_array().unwrap().iter().filter_map(standing).collect()
}

#[test]
fn known_faults_pass_and_new_or_worse_ones_fail() {
    let project = Scratch::new();
    write_atlas(&project, "art/a", 2);
    run_in(&project, "check . --write-baseline known.json").exits(0);
    assert_eq!(standings(&project, 0), ["known"]);
    write_atlas(&project, "art/a", 4);
    assert_eq!(standings(&project, 0), ["known"], "it has got better");
    write_atlas(&project, "art/b", 4);
    assert_eq!(standings(&project, 1), ["new", "known"]);
    write_atlas(&project, "art/b", 12);
    write_atlas(&project, "art/a", 0);
    assert_eq!(standings(&project, 1), ["worse"]);
}

#[test]
fn version_1_is_written_the_same_from_any_folder_and_is_read() {
    let stored = std::fs::read_to_string(fixture("project_version_1/baseline.json")).unwrap();
    let project = Scratch::new();
    project.write("seamscope.toml", "max-lod = 3");
    write_atlas(&project, "art/tight", 0);
    for path in [".", "art", "art/tight.png"] {
        run_in(&project, &format!("check {path} --write-baseline known.json")).exits(0);
        assert_eq!(project.text("known.json"), stored.replace("\r\n", "\n"), "{path}");
    }
    project.write("known.json", &stored);
    assert_eq!(standings(&project, 0), ["known"]);

    project.write("known.json", stored.replace("\"version\": 1", "\"version\": 2"));
    run_in(&project, "check . --baseline known.json").refuses(&["version 2"]);
    run_in(&project, "check . --baseline art/tight.json").refuses(&["not a baseline"]);
    run_in(&project, "check . --write-baseline art/tight.json").refuses(&["input"]);
}
