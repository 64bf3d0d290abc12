//! `volume describe`, and `volume check` on descriptions that are right and wrong.

use glam::IVec3;
use serde_json::{Value, json};

use super::Capture;
use super::engine::Engine;
use super::field::{Dice, Field, Shape, cells};
use super::textures::{Entries, Format, dds};
use crate::common::{Ran, fixture, read_json, run, run_with};
use crate::volume::commands::faults_in;
use crate::volume::{first_grid, lanes};

impl Capture {
    fn run_describe(&self, flags: &[&str]) -> Ran {
        let [table, atlas, output] = ["table.dds", "atlas.dds", "svt.json"].map(|name| self.path(name));
        run_with(&[&"volume", &"describe", &table, &atlas, &"-o", &output], flags)
    }

    /// With some fields of the written description replaced.
    fn check_with(&self, fields: Value) -> Ran {
        let mut description = read_json(&self.path("svt.json"));
        description.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        std::fs::write(self.path("edited.json"), description.to_string()).unwrap();
        run(&[&"volume", &"check", &self.path("edited.json"), &"--json"])
    }
}

/// Saved by RenderDoc 1.24 from an OpenGL program whose +y borders are clamped: upside down, and under old headers.
/// The `svt.json` beside them is a stored one of version 2.
#[test]
fn a_capture_from_renderdoc_is_described_and_its_bug_named() {
    let stored = fixture("volume/svt_version_2");
    let folder = tempfile::tempdir().unwrap();
    let written = folder.path().join("연기.json");
    // In either order.
    let ran = run(&[
        &"volume",
        &"describe",
        &stored.join("brick_atlas.dds"),
        &stored.join("page_table.dds"),
        &"-o",
        &written,
    ]);
    assert!(ran.exits(0).stdout.contains("upside down"));
    for description in [written, stored] {
        let report = run(&[&"volume", &"check", &description, &"--json"]).exits(1).json();
        assert_eq!(report["verdict"], "fault");
        assert_eq!(faults_in(&report), ["clamped_border"]);
        assert!(report["findings"][0]["cause"].as_str().unwrap().contains("only +y faces"));
    }
}

#[test]
fn sound_bricks_close_with_a_verdict_that_points_to_the_shader() {
    let capture = Capture::of_cloud(&Engine::USUAL);
    let found = capture.run_describe(&["--json"]).exits(0).json();
    assert_eq!([&found["tile"], &found["slot"], &found["description"]["entry"]["empty"]], [8, 10, -1]);
    assert!(found["runners_up"][0]["score"].as_f64() < found["score"].as_f64());
    assert_eq!(read_json(&capture.path("svt.json"))["page_table"], "table.dds");
    let report = run(&[&"volume", &"check", &capture.path("svt.json")]).exits(0).stdout;
    assert!(report.contains("\nClean. ") && report.contains("it is in the shader"), "{report}");
}

#[test]
fn a_description_that_says_something_else_is_replaced_only_with_force() {
    let capture = Capture::of_cloud(&Engine::USUAL);
    for _ in 0..2 {
        capture.run_describe(&[]).exits(0);
    }
    let best = read_json(&capture.path("svt.json"));
    capture.run_describe(&["--runner-up", "1"]).refuses(&["--force"]);
    capture.run_describe(&["--runner-up", "9", "--force"]).refuses(&["no runner-up 9"]);
    assert_eq!(read_json(&capture.path("svt.json")), best);
    capture.run_describe(&["--runner-up", "1", "--force"]).exits(0);
    assert_ne!(read_json(&capture.path("svt.json")), best);
}

#[test]
fn a_description_that_does_not_fit_is_not_checked_and_names_one_that_would() {
    let capture = Capture::of_cloud(&Engine { entries: Entries::Index16FromOne, ..Engine::USUAL });
    capture.run_describe(&[]).exits(0);
    for wrong in [
        json!({"tile": 6, "border": 2}),
        json!({"tile": 10, "border": 0, "filter": "manual"}),
        json!({"tile": 7}),
        json!({"entry": {"slot": [0, 16]}}),
        json!({"entry": {"x": [0, 5], "y": [5, 5], "z": [10, 5]}}),
        json!({"flip_y": true}),
    ] {
        let report = capture.check_with(wrong.clone()).exits(2).json();
        assert_eq!(report["verdict"], "not_checked", "{wrong}");
        let [finding] = &report["findings"].as_array().unwrap()[..] else { panic!("{wrong}: {report}") };
        assert_eq!(finding["kind"], "wrong_description");
        assert!(finding["remedy"].as_str().unwrap().contains("tiles of 8 with a border of 1"), "{wrong}: {finding}");
    }
}

#[test]
fn a_description_that_makes_no_sense_is_refused() {
    let capture = Capture::of_cloud(&Engine::USUAL);
    capture.run_describe(&[]).exits(0);
    for (fields, cause) in [
        (json!({"fliter": "manual"}), "\"fliter\""),
        (json!({"filter": "manual"}), "border of 0"),
        (json!({"border": [1, 2, 3]}), "[before, after]"),
        (json!({"packing": {"slices_per_row": 0}}), "not one slot"),
        (json!({"packing": {"atlas_slice": [0, 0]}}), "not one slot"),
        (json!({"entry": {"slot": [0, 8], "valid": [200, 1]}}), "32 bits"),
        (json!({"ranges": {"file": "atlas.dds", "lanes": "max_min"}}), "two lanes"),
        (json!({"page_table": "atlas.dds"}), "whole numbers"),
    ] {
        capture.check_with(fields).refuses(&[cause]);
    }
}

#[test]
fn bricks_with_no_border_have_a_seam_if_the_sampler_filters_them() {
    let capture = Capture::of_cloud(&Engine { border: [0, 0], is_pooled: true, ..Engine::USUAL });
    assert!(capture.run_describe(&[]).exits(0).stdout.contains("filter by hand"));
    assert!(capture.check_with(json!({})).exits(0).json()["summary"].to_string().contains("filter by hand"));
    assert_eq!(faults_in(&capture.check_with(json!({"filter": "hardware"})).exits(1).json()), ["no_border"]);
}

#[test]
fn textures_that_are_no_page_table_and_atlas_fit_no_layout() {
    let capture = Capture::of_cloud(&Engine { is_pooled: true, ..Engine::USUAL });
    let dice = &mut Dice::new(3);
    let pages = IVec3::new(5, 4, 5);
    let words =
        |word: &mut dyn FnMut() -> usize| cells(pages).flat_map(|_| (word() as u32).to_le_bytes()).collect::<Vec<_>>();
    let smoke = Field::new(Shape::Fog, pages, dice);
    for (table, words) in [
        (dds(42, pages, &words(&mut || dice.below(100))), "don't join up"),
        (dds(42, pages, &words(&mut || 7)), "nothing to join"),
        (Format::Half.file(pages, &smoke.values), "whole numbers"),
    ] {
        std::fs::write(capture.path("table.dds"), table).unwrap();
        capture.run_describe(&[]).refuses(&["no layout fits", words]);
        assert!(!capture.path("svt.json").exists());
    }
}

#[test]
fn a_page_table_can_be_a_raw_buffer() {
    let capture = Capture::of_cloud(&Engine::USUAL);
    let [raw, atlas, output] = ["table.bin", "atlas.dds", "svt.json"].map(|name| capture.path(name));
    std::fs::write(&raw, &std::fs::read(capture.path("table.dds")).unwrap()[148..]).unwrap();
    let describe = |flags: &[&str]| run_with(&[&"volume", &"describe", &raw, &atlas, &"-o", &output], flags);
    describe(&[]).refuses(&["table.bin", "--pages"]);
    describe(&["--pages", "5x4x5"]).exits(0);
    run(&[&"volume", &"check", &output]).exits(0);
}

#[test]
fn our_own_export_is_described_with_all_its_mips() {
    let folder = tempfile::tempdir().unwrap();
    let [table, atlas, output] = ["page_table.ktx2", "tiles_a.ktx2", "found.json"].map(|name| folder.path().join(name));
    run(&[&"volume", &"export", &fixture("volume/half_blosc.vdb"), &"--tile", &"8", &"-o", &folder.path()]).exits(0);
    run(&[&"volume", &"describe", &table, &atlas, &"-o", &output]).exits(0);
    let [found, exported] =
        [output, folder.path().to_owned()].map(|path| run(&[&"volume", &"check", &path, &"--json"]).exits(0).json());
    assert_eq!(found["pages"], exported["pages"]);
}

#[test]
fn our_own_export_of_a_few_flat_tiles_passes() {
    let folder = tempfile::tempdir().unwrap();
    run(&[&"volume", &"export", &fixture("volume/moving"), &"-o", &folder.path()]).exits(0);
    run(&[&"volume", &"check", &folder.path().join("smoke_0001_vdb")]).exits(0);
    run(&[&"volume", &"check", &folder.path().join("smoke_0003_vdb")]).exits(0);
}

#[test]
fn a_plain_3d_texture_is_a_dense_volume() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("Cloud.DDS");
    let field = Field::new(Shape::Cloud, IVec3::new(20, 12, 9), &mut Dice::new(4));
    let voxel = IVec3::new(11, 5, 3);
    for (format, tolerance) in [(Format::Float, 0.0), (Format::R16, 1e-5), (Format::R8, 0.002), (Format::Bc4, 0.05)] {
        std::fs::write(&path, format.file(field.size, &field.values)).unwrap();
        let value = lanes(first_grid(&path, &[voxel]).probes[0])[0] as f32;
        assert!(value > 0.1 && (value - field.at(voxel)).abs() <= tolerance, "{format:?}: {value}");
    }
    run(&[&"volume", &"check", &path]).exits(0);
    let subject = || seamscope::project::asset_at(&path).unwrap().subject().to_string();
    assert_eq!(subject(), "Volume");
    std::fs::write(&path, Format::R8.file(IVec3::new(4, 4, 1), &[0.5; 16])).unwrap();
    assert_eq!(subject(), "Atlas");
    run(&[&"volume", &"check", &path]).refuses(&["2D texture", "volume describe"]);
}
