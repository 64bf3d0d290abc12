//! `volume check` and `volume cost`, with each fault's flags.

use super::faults_in;
use crate::common::{corpus, run, run_with};
use crate::volume::SMOKE;

#[test]
fn the_command_line_names_each_fault() {
    let cases: [(&[&str], &[&str]); 11] = [
        (&[], &[]),
        (&["--border", "0"], &["no_border"]),
        (&["--border-fill", "zero"], &["zero_border"]),
        (&["--border-fill", "clamp"], &["clamped_border"]),
        (&["--no-fringe"], &["no_fringe"]),
        (&["--mips", "atlas"], &["atlas_mips"]),
        (&["--half-texel"], &["half_texel"]),
        (&["--coordinates", "f16"], &["coordinates_off"]),
        (&["--coordinate-error", "-0.9"], &["coordinates_past_border"]),
        (&["--coordinate-error", "-0.9", "--clamp-coordinates"], &["coordinates_off"]),
        (&["--unit-range"], &["clipped"]),
    ];
    for (flags, faults) in cases {
        let report =
            run_with(&[&"volume", &"check", &SMOKE, &"--json"], flags).exits(i32::from(!faults.is_empty())).json();
        assert_eq!(faults_in(&report), faults, "{flags:?}");
        assert_eq!(report["errors"]["seam"] == 0.0, faults.is_empty() || faults == ["clipped"], "{flags:?}");
    }
}

#[test]
fn the_threshold_decides_whether_a_seam_fails() {
    let check =
        |threshold: &str| run(&[&"volume", &"check", &SMOKE, &"--border", &"0", &"--threshold", &threshold, &"--json"]);
    let seam = check("1").exits(0).json()["errors"]["seam"].as_f64().unwrap();
    check(&(seam + 0.001).to_string()).exits(0);
    check(&(seam - 0.001).to_string()).exits(1);
}

#[test]
fn mixed_resident_mips_are_streaming_and_not_bleeding() {
    let report = run(&[&"volume", &"check", &SMOKE, &"--resident", &"2", &"--json"]).exits(0).json();
    assert_eq!(report["errors"]["seam"], 0.0);
    let findings = report["findings"].as_array().unwrap();
    let streaming = findings.iter().find(|finding| finding["kind"] == "streaming").unwrap();
    assert!(streaming["size"].as_f64() > Some(0.05));
}

#[test]
fn rounding_in_f32_is_far_within_the_slack_and_in_f16_a_thousand_times_more() {
    let [single, half] = ["f32", "f16"].map(|precision| {
        run(&[&"volume", &"check", &SMOKE, &"--coordinates", &precision, &"--json"]).json()["coordinates"].clone()
    });
    assert_eq!(single["slack"], 0.5);
    let single = single["rounding"].as_f64().unwrap();
    let half = half["rounding"].as_f64().unwrap();
    assert!(single > 0.0 && single < 2e-4 && half > 1000.0 * single, "{single} and {half}");
}

#[test]
#[ignore = "needs the corpus"]
fn real_volumes_lose_what_was_measured_by_other_means() {
    let fire = run(&[&"volume", &"check", &corpus("volume/real/embergen_fire_a_2.vdb"), &"--no-fringe", &"--json"])
        .exits(1)
        .json();
    assert!((fire["errors"]["seam"].as_f64().unwrap() - 0.5).abs() < 0.001);
    let smoke = run(&[&"volume", &"check", &corpus("volume/real/openvdb_smoke.vdb"), &"--json"]).exits(0).json();
    assert_eq!(smoke["findings"][0]["kind"], "plain_import");
    assert_eq!((smoke["findings"][0]["size"].as_f64().unwrap() * 100.0).round(), 26.0);
}

#[test]
fn each_layout_costs_what_building_it_does() {
    let cost = run(&[&"volume", &"cost", &SMOKE, &"--json"]).exits(0).json();
    for layout in cost["layouts"].as_array().unwrap().iter().step_by(2) {
        let built = run(&[
            &"volume",
            &"check",
            &SMOKE,
            &"--tile",
            &layout["tile"].to_string(),
            &"--format",
            &layout["format"].as_str().unwrap(),
            &"--json",
        ])
        .json();
        assert_eq!(
            layout["bytes"],
            built["bytes"]["tiles"].as_u64().unwrap() + built["bytes"]["page_table"].as_u64().unwrap()
        );
    }
}
