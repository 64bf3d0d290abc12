//! `world cull` and `world compare` on what a user's own engine drew.

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::common::{Ran, run_with};
use crate::world::files::{wall_view, walled_grid, write};

fn on_the_grid(command: &str, views: &Value, flags: &[&str]) -> (Ran, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let file = write(&folder, "views.json", views.to_string().as_bytes());
    (run_with(&[&"world", &command, &walled_grid(folder.path()), &"--views", &file], flags), folder)
}

fn verify(views: Value, flags: &[&str]) -> Ran {
    on_the_grid("cull", &views, &[&["--verify", "--json"], flags].concat()).0
}

fn changed(mut view: Value, field: &str, value: Value) -> Value {
    view[field] = value;
    view
}

/// With this many more sections in its list, all in the sky.
fn with_air(mut view: Value, count: i32) -> Value {
    view["sections"].as_array_mut().unwrap().extend((0..count).map(|index| json!([2, 5 + index, 1])));
    view
}

#[test]
fn a_list_may_hold_too_much_but_not_too_little() {
    let whole = verify(json!([wall_view(&[])]), &[]).exits(0).json();
    assert_eq!((&whole["verdict"], &whole["views"][0]["drawn"]), (&json!("clean"), &json!(36)));
    verify(json!([with_air(wall_view(&[]), 60)]), &[]).exits(0);
    let post = [4, 1, 1];
    verify(json!([wall_view(&[post])]), &[]).exits(0);
    let through_glass = verify(json!([wall_view(&[post])]), &["--see-through=2,9"]).exits(1).json();
    assert_eq!(through_glass["views"][0]["wrong_sections"][0]["section"], json!(post));

    // Section 2, 1, 1 is the top of the wall: high in the picture, and with the camera on its side at the right.
    let holed = wall_view(&[[2, 1, 1]]);
    let report =
        verify(json!([wall_view(&[]), holed, changed(holed.clone(), "up", json!([0, 0, -1]))]), &[]).exits(1).json();
    assert_eq!((&report["verdict"], &report["findings"][0]["kind"]), (&json!("fault"), &json!("missing_from_list")));
    assert_eq!(report["views"][0]["wrong_sections"], json!([]));
    let pixel =
        |view: usize| [0, 1].map(|axis| report["views"][view]["wrong_sections"][0]["pixel"][axis].as_u64().unwrap());
    assert!(pixel(1)[1] < 49 && pixel(2)[0] > 1000, "{:?} {:?}", pixel(1), pixel(2));
    verify(json!([changed(holed.clone(), "fov", json!(40))]), &[]).exits(0);

    let table = on_the_grid("cull", &json!([holed]), &["--verify"]).0.exits(1).stdout;
    assert!(table.contains("1 wrong cull in 1 of 1 view."), "{table}");
    let unjudged = on_the_grid("cull", &json!([holed]), &[]).0.exits(0);
    assert!(unjudged.stderr.contains("not judged"), "{}", unjudged.stderr);
}

#[test]
fn a_list_that_ends_short_is_told_its_distance_and_that_cures_it() {
    let near: Vec<_> = (1..=3).flat_map(|x| (0..6).map(move |at| [x, at % 2, at / 2])).collect();
    let views = json!([changed(wall_view(&[]), "sections", json!(near))]);
    let report = verify(views.clone(), &["--see-through=2"]).exits(1).json();
    assert!(report["findings"][0]["remedy"].as_str().unwrap().contains("distance of 2"), "{report}");
    verify(views, &["--see-through=2", "--distance=2"]).exits(0);
    let cut_short = verify(json!([wall_view(&[])]), &["--distance=2"]).exits(0);
    assert!(cut_short.stderr.contains("12 sections beyond the render distance"), "{}", cut_short.stderr);
}

#[test]
fn a_recording_of_another_world_is_not_checked_and_lists_no_faults() {
    let in_rock = changed(wall_view(&[]), "eye", json!([40.5, 8, 24]));
    let too_high = changed(wall_view(&[]), "sections", json!([[2, 4, 0], [2, 4, 1], [2, 5, 1], [2, 0, 1]]));
    let in_blocks = changed(wall_view(&[]), "sections", json!([[32, 0, 16], [32, 16, 16]]));
    let holed = wall_view(&[[2, 1, 1]]);
    for (view, words) in [(&in_rock, "inside an opaque block"), (&too_high, "mostly air"), (&in_blocks, "out of range")]
    {
        let report = verify(json!([view, view, holed]), &[]).exits(2).json();
        assert_eq!((&report["verdict"], &report["findings"]), (&json!("not_checked"), &json!([])));
        assert!(report["mismatch"].as_str().unwrap().contains(words), "{report}");
        assert!(report["views"].as_array().unwrap().iter().all(|view| view["wrong_sections"] == json!([])));
    }
    // One clipped wall hides no fault elsewhere, and is no pass.
    verify(json!([in_rock, holed, wall_view(&[])]), &[]).exits(1);
    verify(json!([in_rock, wall_view(&[]), wall_view(&[])]), &[]).exits(2);
    on_the_grid("compare", &json!([in_rock]), &[]).0.refuses(&["doesn't match this world"]);
}

#[test]
fn an_unknown_field_or_an_impossible_one_is_refused() {
    for (field, value, words) in [
        ("fovy", json!(70), "unknown field `fovy`"),
        ("fov", json!(1.22), "not radians"),
        ("aspect", json!(0), "width over height"),
        ("up", json!([-2, 0, 0]), "doesn't point away"),
        ("sections", json!([[0, i32::MIN, 0]]), "far outside"),
        ("sections", json!([[0.5, 0, 0]]), "not a list of views"),
    ] {
        verify(json!([changed(wall_view(&[]), field, value)]), &[]).refuses(&["views.json", words]);
    }
    verify(json!([]), &[]).refuses(&["holds no views"]);
}

#[test]
fn compare_gives_each_culler_the_figures_that_cull_does_and_records_its_settings() {
    let view_at = |step: i32| changed(with_air(wall_view(&[[2, 1, 1]]), step), "eye", json!([5 + step, 8, 24]));
    let views: Value = (0..20).map(view_at).collect();
    let out = tempfile::tempdir().unwrap();
    let [csv, chart] = ["rows.csv", "chart.html"].map(|name| out.path().join(name));
    let flags = ["--json", "--buffer=64x32", "--csv", csv.to_str().unwrap(), "--chart", chart.to_str().unwrap()];
    let study = on_the_grid("compare", &views, &flags).0.exits(0).json();
    let rows = study["rows"].as_array().unwrap();
    assert_eq!(
        (&rows[0]["name"], &rows[0]["wrong"], &rows[0]["cold_micros"]),
        (&json!("Recorded"), &json!(20), &Value::Null)
    );
    // The lists have 35 to 54 sections, and the one that each lacks counts as drawn.
    assert_eq!(rows[0]["drawn"], json!({"mean": 44.5, "p95": 53.0}));
    let visible: f64 = study["views"].as_array().unwrap().iter().map(|view| view["visible"].as_f64().unwrap()).sum();
    assert!((rows[0]["drawn_per_visible"].as_f64().unwrap() * visible - 20.0 * 45.5).abs() < 0.01);

    let row = rows.iter().find(|row| row["name"] == "Outline, buffer 128x64").unwrap();
    let plain: Value =
        views.as_array().unwrap().iter().map(|view| changed(view.clone(), "sections", Value::Null)).collect();
    let alone = verify(plain, &["--buffer=128x64"]).exits(0).json();
    assert_eq!(row["settings"], alone["settings"]);
    for figure in ["drawn", "triangles"] {
        let mut values: Vec<u64> =
            alone["views"].as_array().unwrap().iter().map(|view| view[figure].as_u64().unwrap()).collect();
        values.sort_unstable();
        assert_eq!(row[figure], json!({"mean": values.iter().sum::<u64>() as f64 / 20.0, "p95": values[18] as f64}));
    }
    assert!(["cold_micros", "warm_micros"].iter().all(|time| row[time]["mean"].as_f64() > Some(0.0)));
    let lines = std::fs::read_to_string(csv).unwrap();
    assert!(lines.contains("\"Outline, buffer 128x64\",outline,12,exact,128x64,20,3,6,20,0,"), "{lines}");
    assert_eq!(std::fs::read_to_string(chart).unwrap().matches("<circle").count(), 20 * rows.len());
}
