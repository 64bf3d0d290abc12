//! `seamscope.toml`.

use super::{rows, run_in, tiles, write_atlas};
use crate::atlas::scratch::Scratch;
use crate::common::fixture;

fn with_config(text: &str) -> Scratch {
    let project = Scratch::new();
    project.write("seamscope.toml", text);
    write_atlas(&project, "ui/icons", 1);
    project
}

#[test]
fn the_first_form_of_the_file_gives_settings_frames_waivers_and_ignores() {
    let project = with_config(&std::fs::read_to_string(fixture("project_version_1/seamscope.toml")).unwrap());
    write_atlas(&project, "world/icons", 1);
    write_atlas(&project, "world/drafts/tight", 0);
    project.save("world/wall.png", &tiles(0));
    let report = run_in(&project, "check . --json").exits(1).json();
    assert_eq!(
        rows(&report),
        ["fault atlas world/icons.json", "clean atlas ui/icons.json", "clean atlas world/wall.png"]
    );
    assert!(report["assets"][0]["settings"].as_str().unwrap().contains("mips to LOD 3"));
    assert_eq!(report["assets"][2]["summary"], "Passes, with narrow_gutter waived");
}

#[test]
fn single_commands_obey_it_by_either_file_and_a_flag_outranks_it() {
    let project = with_config("\u{feff}[[assets]]\r\nfiles = 'UI/*.json'\r\nmax-lod = 0\r\nsrgb = true\r\n");
    for (typed, max_lod, is_srgb) in [
        ("ui/icons.json", 0, true),
        ("ui/icons.png", 0, true),
        ("ui/icons.png --max-lod 4 --no-srgb", 4, false),
        ("ui/icons.png --no-config", 4, false),
    ] {
        let report = run_in(&project, &format!("atlas check {typed} --json")).json();
        assert_eq!((&report["max_lod"], &report["conditions"]["srgb"]), (&max_lod.into(), &is_srgb.into()), "{typed}");
    }
    for command in ["repair", "pack"] {
        assert_eq!(
            run_in(&project, &format!("atlas {command} ui/icons.json -o {command} --json")).json()["max_lod"],
            0
        );
    }
}

#[test]
fn a_later_rule_or_a_flag_displaces_what_it_cannot_stand_beside() {
    let project = with_config(
        "grid = '5x5'\n[[assets]]\nfiles = 'icons.png'\ncells = '4x1'\n[[assets]]\nfiles = 'other.png'\ngrid = false\n",
    );
    write_atlas(&project, "other", 1);
    let frames = |typed: &str| {
        run_in(&project, &format!("atlas info {typed} --json")).exits(0).json()["frames"].as_array().unwrap().len()
    };
    assert_eq!([frames("ui/icons.png"), frames("ui/icons.png --grid 2x2"), frames("other.png")], [4, 50, 2]);
}

#[test]
fn a_mistake_is_refused_by_its_line() {
    for (text, words) in [
        ("max-lod = 1\n\nmax_lods = 2\n", ["line 3", "max_lods"]),
        ("[[assets]]\nfiles = '*'\nfliter = 'nearest'\n", ["line 3", "fliter"]),
        ("\nmax-lod = 99\n", ["line 2", "0 to 8"]),
        ("waive = ['hallo']\n", ["line 1", "narrow_gutter"]),
        ("srgb = 'yes'\n", ["line 1", "true or false"]),
        ("\n[[assets]]\nmax-lod = 1\n", ["line 2", "files"]),
        ("\nignore = 'a[b'\n", ["line 2", "a[b"]),
        ("a = 1\nb = \n", ["line 2", "seamscope.toml"]),
    ] {
        let project = with_config(text);
        run_in(&project, "check .").refuses(&words);
        run_in(&project, "atlas check ui/icons.json").refuses(&words);
    }
}

#[test]
fn a_budget_holds_for_volumes_and_can_be_waived() {
    let project = with_config("max-lod = 0\naddressing = 'repeat'\n[[assets]]\nfiles = '*.vdb'\nbudget = 0.0001\n");
    project.write("spark.vdb", std::fs::read(fixture("volume/single_voxel.vdb")).unwrap());
    let report = run_in(&project, "check spark.vdb --json").exits(1).json();
    assert_eq!(report["assets"][0]["findings"][0]["kind"], "over_budget");
    run_in(&project, "volume check spark.vdb").exits(1);
    run_in(&project, "volume check spark.vdb --budget 1").exits(0);
    project.write("seamscope.toml", project.text("seamscope.toml") + "waive = 'over_budget'\n");
    run_in(&project, "check spark.vdb").exits(0);
    run_in(&project, "volume check spark.vdb").exits(0);
}
