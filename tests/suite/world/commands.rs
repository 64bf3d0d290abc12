//! `world cull` and `world render`, through the real binary.

use serde_json::json;

use super::files::{Blocks, Version, ZLIB, chunk, hill_save, packed, region, write};
use crate::common::run;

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
fn verify_exits_with_1_on_a_wrong_cull() {
    let folder = tempfile::tempdir().unwrap();
    let wall = Blocks::new(0, &["air", "stone"], |at| usize::from(at.x == 15 && (at.y, at.z) != (8, 8)));
    let target = Blocks::new(0, &["air", "stone"], |at| usize::from((at.x, at.y, at.z) == (9, 8, 8)));
    let save = write(
        &folder,
        "r.0.0.mca",
        &region(&[wall, target].map(|blocks| packed(ZLIB, &chunk(Version::V1_18, "full", &[blocks])))),
    );
    let views = write(&folder, "views.json", br#"[{"eye": [0.5, 8.5, 8.5], "forward": [1, 0.06, 0.08]}]"#);
    for (shrink, status) in [("exact", 0), ("none", 1)] {
        let ran = run(&[
            &"world",
            &"cull",
            &save,
            &"--views",
            &views,
            &"--shrink",
            &shrink,
            &"--buffer",
            &"8x4",
            &"--verify",
            &"--json",
        ]);
        assert_eq!(ran.exits(status).json()["views"][0]["wrong"], status);
    }
}

#[test]
fn render_writes_each_view_at_its_size() {
    let folder = tempfile::tempdir().unwrap();
    let save = hill_save(folder.path());
    let png = folder.path().join("out.png");
    let render = |view: &str, method: &str| {
        run(&[&"world", &"render", &save, &"-o", &png, &"--view", &view, &"--method", &method, &"--size", &"160x90"])
    };
    let mut pictures = Vec::new();
    for (view, method) in
        [("camera", "outline"), ("depth", "outline"), ("depth", "sweep"), ("masks", "sweep"), ("observer", "graph")]
    {
        render(view, method).exits(0);
        let picture = image::open(&png).unwrap().into_rgba8();
        let colours: std::collections::HashSet<_> = picture.pixels().collect();
        assert!(picture.dimensions() == (160, 90) && colours.len() > 8 && !pictures.contains(&picture), "{view}");
        pictures.push(picture);
    }
    render("depth", "graph").refuses(&["only outline and sweep have a depth buffer"]);
}
