//! `world cull`.

use serde_json::json;

use crate::common::{run, run_with};
use crate::world::files::{Blocks, Version, ZLIB, chunk, hill_save, packed, region, write};

#[test]
fn cull_reports_each_view_of_a_file() {
    let folder = tempfile::tempdir().unwrap();
    let views = json!([{"eye": [40, 43, 56], "forward": [2, 0, 0]}, {"eye": [40, 500, 56], "forward": [0, 1, 0]}]);
    let save = hill_save(folder.path());
    let file = write(&folder, "views.json", views.to_string().as_bytes());
    let ran =
        run(&[&"world", &"cull", &save, &"--views", &file, &"--method", &"sweep", &"--verify", &"--list", &"--json"]);
    let report = ran.exits(0).json();
    let ridge = &report["views"][0];
    let sky = &report["views"][1];
    assert_eq!((&ridge["eye"], &ridge["wrong"]), (&json!([40.0, 43.0, 56.0]), &json!(0)));
    let [candidates, drawn, visible] = ["candidates", "drawn", "visible"].map(|count| ridge[count].as_u64().unwrap());
    assert!(
        0 < visible && visible <= drawn && 2 * drawn < candidates && ridge["micros"].as_f64().unwrap() > 0.0,
        "{ridge}"
    );
    let sections = ridge["sections"].as_array().unwrap();
    assert!(
        sections.len() as u64 == drawn && sections.contains(&json!([3, 2, 3])) && !sections.contains(&json!([6, 2, 3]))
    );
    assert_eq!((&sky["candidates"], &sky["visible"]), (&json!(0), &json!(0)));

    let table =
        run(&[&"world", &"cull", &"--generate", &"town", &"--seed", &"-3", &"--count", &"2", &"--distance", &"2"])
            .exits(0);
    assert!(table.stdout.lines().count() == 4 && table.stdout.contains("All views"), "{}", table.stdout);
    for (text, cause) in [("[{\"eye\": [0,0,0], \"forward\": [0,0,0]}]", "no length"), ("{}", "not a list of views")] {
        run(&[&"world", &"cull", &save, &"--views", &write(&folder, "bad.json", text.as_bytes())])
            .refuses(&["bad.json", cause]);
    }
}

#[test]
fn verify_exits_with_1_on_a_wrong_cull_and_gives_its_remedy() {
    let folder = tempfile::tempdir().unwrap();
    let wall = Blocks::new(0, &["air", "stone"], |at| usize::from(at.x == 15 && (at.y, at.z) != (8, 8)));
    let target = Blocks::new(0, &["air", "stone"], |at| usize::from((at.x, at.y, at.z) == (9, 8, 8)));
    let save = write(
        &folder,
        "r.0.0.mca",
        &region(&[wall, target].map(|blocks| packed(ZLIB, &chunk(Version::V1_18, "full", &[blocks])))),
    );
    let views = write(&folder, "views.json", br#"[{"eye": [0.5, 8.5, 8.5], "forward": [1, 0.06, 0.08]}]"#);
    let verify =
        |flags: &[&str]| run_with(&[&"world", &"cull", &save, &"--views", &views, &"--buffer=8x4", &"--verify"], flags);
    let right = verify(&["--shrink=exact", "--json"]).exits(0).json();
    assert_eq!((&right["views"][0]["wrong"], &right["findings"]), (&json!(0), &json!([])));

    let wrong = verify(&["--shrink=none", "--json"]).exits(1).json();
    assert_eq!(wrong["views"][0]["wrong"], 1);
    let finding = &wrong["findings"][0];
    assert_eq!((&finding["kind"], &finding["place"]["section"]), (&json!("unsafe_shrink"), &json!([1, 0, 0])));
    let table = verify(&["--shrink=none"]).exits(1).stdout;
    assert!(table.contains("FAULT: Holes") && table.contains("Remedy: Use the exact shrink"), "{table}");
}

#[test]
fn the_aspect_and_set_blocks_reach_the_cull() {
    let folder = tempfile::tempdir().unwrap();
    let save = hill_save(folder.path());
    let cull =
        |flags: &[&str]| run_with(&[&"world", &"cull", &save, &"--eye=8,43,56", &"--forward=1,0,0", &"--json"], flags);
    let candidates = |flags: &[&str]| cull(flags).exits(0).json()["views"][0]["candidates"].as_u64().unwrap();
    let usual = candidates(&[]);
    assert!(candidates(&["--aspect=0.2"]) < usual && usual < candidates(&["--aspect=8"]));

    // In a section of the sky, which had nothing to draw.
    let place = ["--set-block", "100,70,56,oak_stairs[facing=east,half=top]"];
    assert_eq!(candidates(&place), usual + 1);
    assert_eq!(candidates(&[place[0], place[1], "--set-block", "100,70,56,air"]), usual);
    assert_eq!(candidates(&["--set-block", "-100,70,56,stone"]), usual);

    for bad in ["1,2,stone", "1,2,3,", "1,2.5,3,stone"] {
        cull(&["--set-block", bad]).refuses(&["three whole numbers and a block's name"]);
    }
    cull(&["--set-block=0,2000000000,0,stone"]).refuses(&["--set-block 0,2000000000,0,stone", "past the limit"]);
    cull(&["--aspect=0"]).refuses(&["--aspect", "expected a number"]);
}

#[test]
fn a_thin_wall_seen_head_on_hides_what_is_behind_it_unless_it_has_a_hole() {
    let folder = tempfile::tempdir().unwrap();
    let is_post_drawn = |hole: Option<[usize; 2]>, eye: &str| {
        let mut blocks = vec![0; 48 * 48 * 64];
        let index = |[x, y]: [usize; 2], z: usize| (z * 48 + y) * 48 + x;
        blocks[index([0, 0], 20)..index([0, 0], 21)].fill(1);
        blocks[index([24, 24], 56)] = 1;
        if let Some(hole) = hole {
            blocks[index(hole, 20)] = 0;
        }
        let grid = write(&folder, "wall_48x48x64.raw", &blocks);
        let ran =
            run_with(&[&"world", &"cull", &grid, &"--eye", &eye], &["--forward=0,0,1", "--verify", "--list", "--json"]);
        ran.exits(0).json()["views"][0]["sections"].as_array().unwrap().contains(&json!([1, 1, 3]))
    };
    for eye in ["24,24,14", "24.5,24.5,4", "23.9,24.2,8"] {
        assert!(!is_post_drawn(None, eye), "from {eye}");
    }
    // Three blocks round the hole's corner are opaque, and none of them may reach across it.
    assert!(is_post_drawn(Some([24, 24]), "24.1,24.1,4"));
}
