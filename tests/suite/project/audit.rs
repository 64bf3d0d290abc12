//! Finding each asset once, and what the run comes to.

use serde_json::json;

use super::{rows, run_in, tiles, write_atlas};
use crate::atlas::scratch::Scratch;
use crate::common::{corpus, fixture, run};

fn copy_volume(project: &Scratch, fixture_name: &str, name: &str) {
    project.write(name, std::fs::read(fixture("volume").join(fixture_name)).unwrap());
}

#[test]
fn each_asset_is_a_row_and_the_worst_comes_first() {
    let project = Scratch::new();
    write_atlas(&project, "art/roomy", 12);
    write_atlas(&project, "art/壁 tight", 0);
    project.save("art/roomy_normal.png", &image::RgbaImage::from_pixel(64, 32, [128, 128, 255, 255].into()));
    project.save("logo.png", &tiles(1));
    project.write("broken.json", r#"{"frames": {"a": {"frame": {"x": 0, "y"#);
    project.write("package.json", r#"{"name": "game"}"#);
    project.write("terrain.raw", [0; 64]);
    project.write("town_32x32x32.raw", [1; 32 * 32 * 32]);
    copy_volume(&project, "single_voxel.vdb", "fx/spark.vdb");
    for frame in 1..=3 {
        copy_volume(&project, &format!("moving/smoke_000{frame}.vdb"), &format!("fx/smoke_000{frame}.vdb"));
    }

    let report = run_in(&project, "check . --json").exits(1).json();
    let expected = [
        "fault atlas art/壁 tight.json",
        "not_checked atlas broken.json",
        "clean atlas art/roomy.json",
        "clean sequence fx/smoke_#.vdb",
        "clean volume fx/spark.vdb",
        "not_checked image logo.png",
    ];
    assert_eq!(rows(&report), expected);
    assert_eq!(report["counts"], json!({"clean": 3, "fault": 1, "not_checked": 2}));
    assert_eq!(report["assets"][0]["findings"][0]["kind"], "narrow_gutter");

    let table = run_in(&project, "check . art art/roomy.png").exits(1).stdout;
    assert_eq!(table.matches("roomy").count(), 1, "{table}");
    assert!(table.contains("narrow_gutter: The gutter is too narrow") && table.contains("Repack."), "{table}");
    assert!(table.contains("1 with a fault, 2 not checked, 3 clean"), "{table}");
}

#[test]
fn only_a_fault_or_an_unreadable_asset_or_finding_nothing_fails_the_run() {
    let project = Scratch::new();
    run_in(&project, "check .").refuses(&["no atlas"]);
    project.save("logo.png", &tiles(1));
    run_in(&project, "check .").exits(0);
    write_atlas(&project, "roomy", 12);
    run_in(&project, "check .").exits(0);
    project.write("roomy.png", "cut short");
    assert!(run_in(&project, "check .").exits(2).stdout.contains("Can't be read: roomy.png"));
    write_atlas(&project, "tight", 0);
    run_in(&project, "check .").exits(1);
    run_in(&project, "check gone").refuses(&["gone"]);
}

#[test]
fn what_git_ignores_and_what_engines_cache_is_passed_over() {
    let project = Scratch::new();
    project.write(".gitignore", "build/\r\n*.bak.*\r\n");
    project.write("ProjectSettings/ProjectVersion.txt", "");
    for stem in ["build/a", "old.bak", "Library/b", "Temp/c", "node_modules/d", ".godot/e", "Assets/Library/kept"] {
        write_atlas(&project, stem, 0);
    }
    assert_eq!(rows(&run_in(&project, "check . --json").json()), ["fault atlas Assets/Library/kept.json"]);
}

#[test]
fn the_files_of_a_multipack_are_one_asset() {
    let project = Scratch::new();
    for (own, other) in [(0, 1), (1, 0)] {
        project.save(&format!("pack-{own}.png"), &tiles(0));
        let frames = json!({format!("only{own}"): {"frame": {"x": 0, "y": 0, "w": 8, "h": 8}}});
        let meta = json!({"image": format!("pack-{own}.png"), "related_multi_packs": [format!("pack-{other}.json")]});
        project.write(&format!("pack-{own}.json"), json!({"frames": frames, "meta": meta}).to_string());
    }
    assert_eq!(rows(&run_in(&project, "check . --json").json()), ["fault atlas pack-0.json"]);
}

#[cfg(unix)]
#[test]
fn links_are_followed_once_and_a_loop_or_a_dead_end_stops_nothing() {
    use std::os::unix::fs::symlink;
    let [project, elsewhere] = [Scratch::new(), Scratch::new()];
    write_atlas(&project, "art/tight", 0);
    write_atlas(&elsewhere, "shared", 12);
    symlink(project.path(""), project.path("art/loop")).unwrap();
    symlink(project.path("art"), project.path("again")).unwrap();
    symlink(elsewhere.path(""), project.path("linked")).unwrap();
    symlink(project.path("art"), elsewhere.path("back")).unwrap();
    symlink("gone.png", project.path("dead.png")).unwrap();
    let rows = rows(&run_in(&project, "check . --json").exits(1).json());
    assert_eq!(rows[..2], ["fault atlas art/tight.json", "not_checked folder dead.png"]);
    assert!(rows.len() == 3 && rows[2].starts_with("clean atlas") && rows[2].ends_with("shared.json"), "{rows:?}");
}

#[test]
fn atlas_check_of_a_folder_checks_each_atlas_and_then_each_image_that_is_left() {
    let project = Scratch::new();
    write_atlas(&project, "art/roomy", 12);
    let verdicts = |status: i32| -> Vec<String> {
        let lines = run_in(&project, "atlas check art --json").exits(status).stdout;
        let verdict = |report: serde_json::Value| format!("{} {}", report["verdict"], report["file"]).replace('"', "");
        lines.lines().map(|line| verdict(serde_json::from_str(line).unwrap()).replace("\\\\", "/")).collect()
    };
    assert_eq!(verdicts(0), ["clean art/roomy.json"]);
    project.save("art/a_logo.png", &image::RgbaImage::from_pixel(9, 9, [9, 9, 9, 255].into()));
    assert_eq!(verdicts(2), ["clean art/roomy.json", "not_checked art/a_logo.png"]);
    write_atlas(&project, "art/tight", 0);
    assert_eq!(verdicts(1)[1], "fault art/tight.json");
}

#[test]
#[ignore = "needs the corpus"]
fn in_real_projects_each_row_has_the_verdict_of_checking_its_file_alone() {
    let projects = corpus("projects");
    let report = run(&[&"check", &projects, &"--json"]).json();
    let assets = report["assets"].as_array().unwrap();
    let atlases: Vec<_> = assets.iter().filter(|asset| asset["kind"] == "atlas").collect();
    assert!(atlases.len() > 40, "{}", atlases.len());
    for asset in atlases {
        let file = asset["file"].as_str().unwrap();
        let path = projects.join(file.rsplit_once("corpus/projects/").map_or(file, |(_, below)| below));
        assert_eq!(run(&[&"atlas", &"check", &path, &"--json"]).json()["verdict"], asset["verdict"], "{file}");
        assert!(!file.contains("godot-platformer") || asset["verdict"] == "clean", "{file}");
    }
}
