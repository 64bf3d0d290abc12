//! Each fault is caught, and named from the measurement.

use glam::DVec3;
use proptest::prelude::*;
use seamscope::project::samples::Sample;
use seamscope::project::{Asset, Subject};
use seamscope::volume::SvtSettings;
use seamscope::volume::shading::inspect::{PickRay, SamplePoint, SampleTrace};
use seamscope::volume::shading::look::Look;
use seamscope::volume::svt::settings::{BorderFill, MipSource, Precision};
use seamscope::volume::svt::{SvtSampler, SvtViewpoint, TexelFormat};

use super::{SMOKE, Voxels, build, check, faults_in, load, sparse_voxels};
use crate::common::{corpus, run, run_with, seeded};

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
fn smoke_that_8_bits_round_away_is_counted_and_noted() {
    let settings = SvtSettings { format: TexelFormat::Unorm8, ..Default::default() };
    let report = check(&build(&Voxels::faint().volume(), &settings), &settings);
    assert_eq!(report.quantisation[0].voxels_zeroed, 200);
    assert!((report.quantisation[0].density_lost - 0.2 / 1.2).abs() < 1e-5);
    assert!(report.passes() && report.findings[0].kind == "rounded_away");
}

#[test]
fn a_click_picks_the_seam_on_its_ray_and_otherwise_the_near_side_of_the_smoke() {
    let voxels = Voxels::of((10..40).flat_map(|x| (0..25).map(move |index| ([x, 4 + index % 5, 4 + index / 5], 1.0))));
    let picked_x = |border_fill: BorderFill| {
        let preview = build(&voxels.volume(), &SvtSettings { border_fill, ..Default::default() });
        let eye = DVec3::new(-50.0, 6.5, 6.5) - preview.svt.layout.origin.as_dvec3();
        let ray = PickRay {
            sampler: SvtSampler::exact(&preview.svt),
            truth: &preview.mips,
            look: &Look::fitted(&preview.mips, &Default::default(), false, None).unwrap(),
            viewpoint: SvtViewpoint::all_round(eye),
            direction: DVec3::new(1.0, 1e-4, 1e-4).normalize(),
            bounds: [DVec3::ZERO, DVec3::splat(64.0)],
            density: 1.0,
        };
        ray.most_telling_sample(0.001).unwrap().position.x
    };
    assert!((10.0..12.0).contains(&picked_x(BorderFill::Copy)));
    assert!((picked_x(BorderFill::Zero) - 16.0).abs() < 0.6);
}

#[test]
fn mixed_resident_mips_are_streaming_and_not_bleeding() {
    let report = run(&[&"volume", &"check", &SMOKE, &"--resident", &"2", &"--json"]).exits(0).json();
    assert_eq!(report["errors"]["seam"], 0.0);
    assert!(
        report["findings"]
            .as_array()
            .unwrap()
            .iter()
            .any(|finding| finding["kind"] == "streaming" && finding["size"].as_f64() > Some(0.05))
    );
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
fn the_remedy_of_each_broken_sample_cures_it() {
    let volume = load(SMOKE);
    let mut cured = 0;
    for sample in Sample::for_subject(Subject::Volume) {
        let Asset::Volume(_, Some(settings)) = (sample.asset)() else { continue };
        if let Some(finding) =
            check(&build(&volume, &settings), &settings).findings.into_iter().find(|finding| finding.fails)
        {
            let remedy = finding.change.unwrap();
            assert!(check(&build(&volume, &remedy), &remedy).passes(), "{}", sample.name);
            cured += 1;
        }
    }
    assert_eq!(cured, 9);
}

fn broken_settings() -> impl Strategy<Value = SvtSettings> {
    let faults: Vec<fn(&mut SvtSettings)> = vec![
        |settings| settings.border = 0,
        |settings| settings.border_fill = BorderFill::Zero,
        |settings| settings.border_fill = BorderFill::Clamp,
        |settings| settings.no_fringe = true,
        |settings| settings.mips = MipSource::Atlas,
        |settings| settings.sampling.half_texel = true,
        |settings| settings.sampling.coordinates = Precision::F16,
    ];
    prop::sample::select(faults).prop_map(|fault| {
        let mut settings = SvtSettings { tile: 8, format: TexelFormat::F32, ..Default::default() };
        fault(&mut settings);
        settings
    })
}

proptest! {
    #![proptest_config(seeded(48))]

    /// The reported error is real, by the slow sampler; and where it is exact, no probe finds more.
    #[test]
    fn the_reported_seam_is_there_and_is_the_worst(
        voxels in sparse_voxels(),
        settings in broken_settings(),
        offsets in prop::collection::vec([-1.0..2.0, -1.0..2.0, -1.0..2.0], 40),
    ) {
        let preview = build(&voxels.volume(), &settings);
let report = check(&preview, &settings);
let origin = preview.svt.layout.origin;
        let sampler = SvtSampler { settings: settings.sampling, ..SvtSampler::exact(&preview.svt) };
        let error_at = |position: DVec3, mip: u32| (f64::from(sampler.sample(0, position, mip)) - voxels.sample(origin, position, mip)).abs() / voxels.span();
        if let Some(worst) = report.measurement.seams.first() {
            prop_assert!((error_at(worst.position, worst.mip) - f64::from(worst.error)).abs() < 1e-4, "{worst:?}");
        }
        let mut near: Vec<_> = voxels.values.keys().map(|voxel| voxel.to_array()).collect();
        near.sort_unstable();
        for (offset, voxel) in offsets.iter().zip(near.iter().cycle().step_by(13)).filter(|_| !settings.sampling.moves_samples()) {
            prop_assert!(error_at(glam::IVec3::from(*voxel).as_dvec3() + DVec3::from(*offset), 0) <= f64::from(report.errors.seam) + 1e-4);
        }
    }
}

#[test]
fn the_trace_of_a_seam_names_the_foreign_tile() {
    let settings = SvtSettings { border: 0, ..Default::default() };
    let preview = build(&load(SMOKE), &settings);
    let worst = check(&preview, &settings).measurement.seams[0];
    let trace = SampleTrace::of(
        &SvtSampler::exact(&preview.svt),
        &preview.mips,
        0,
        SamplePoint { position: worst.position, mip: worst.mip },
    );
    assert!((trace.taps.iter().map(|tap| tap.weight).sum::<f64>() - 1.0).abs() < 1e-9);
    assert!(
        (trace.taps.iter().map(|tap| tap.weight * f64::from(tap.value)).sum::<f64>() - f64::from(trace.value)).abs()
            < 1e-6
    );
    assert!(((trace.value - trace.reference).abs() / preview.svt.channel(0).span() - worst.error).abs() < 1e-5);
    let wrong: Vec<_> = trace.taps.iter().filter(|tap| tap.value != tap.reference).collect();
    assert!(!wrong.is_empty() && wrong.iter().all(|tap| tap.is_foreign && tap.slot != worst.slot));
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
