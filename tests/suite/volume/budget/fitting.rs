//! What `volume fit` chooses, and what it refuses.

use std::fs;

use glam::IVec3;
use seamscope::support::Progress;
use seamscope::volume::{self, Volume};

use super::{FIREBALL, Field, fit, number, reports, worst_megabytes};
use crate::common::{fixture, run};
use crate::volume::commands::sequences::write_sequence;
use crate::volume::{first_grid, write_half_damaged};

fn megabytes_of(voxels: impl IntoIterator<Item = (IVec3, f64)>) -> f64 {
    let progress = Progress::default();
    let voxels = voxels.into_iter().filter(|(_, value)| *value != 0.0).map(|(voxel, value)| (voxel, value as f32));
    let built = volume::build(&Volume::from_voxels("density", 0.0, voxels).unwrap(), &Default::default(), &progress);
    volume::cost(&built.unwrap(), &progress).unwrap().size.streamed() as f64 / 1e6
}

#[test]
fn it_loses_no_more_than_plain_pruning_or_halving_and_says_what_it_lost() {
    let file = fixture("volume/float_blosc.vdb");
    let source = Field::open(&file);
    let mut baselines = Vec::new();
    for threshold in [0.02, 0.1, 0.3] {
        let pruned = |voxel: IVec3| Some(source.voxel(voxel)).filter(|value| *value > threshold).unwrap_or(0.0);
        baselines.push((megabytes_of(source.voxels(0).map(|voxel| (voxel, pruned(voxel)))), source.psnr_of(pruned)));
    }
    let mean = |coarse: IVec3| source.built.sample(0, (coarse * 2 + 1).as_dvec3(), 0).into();
    let halved = |voxel: IVec3| crate::volume::commands::export_reader::trilinear((voxel.as_dvec3() + 0.5) / 2.0, mean);
    let coarse_voxels = source.voxels(2).filter(|voxel| voxel & 1 == IVec3::ZERO).map(|voxel| voxel >> 1);
    baselines.push((megabytes_of(coarse_voxels.map(|coarse| (coarse, mean(coarse)))), source.psnr_of(halved)));

    for (budget, plain_psnr) in baselines {
        for flags in [&[][..], &["--format", "f16"]] {
            let out = tempfile::tempdir().unwrap();
            let report = fit(&file, budget, out.path(), flags);
            let psnr = source.psnr_of_field(&Field::open(out.path().join("float_blosc.vdb")));
            assert!(psnr >= plain_psnr - 0.05, "{psnr} dB against {plain_psnr} at {budget} MB: {report}");
            assert!((number(&report["loss"][0]["psnr"]) - psnr).abs() < 0.05, "{psnr} dB, but it says {report}");
        }
    }
}

#[test]
fn every_frame_gets_the_same_settings_and_the_worst_uses_the_budget() {
    let out = tempfile::tempdir().unwrap();
    let whole = worst_megabytes(FIREBALL, &[]);
    for share in [0.95, 0.4, 0.15] {
        let report = fit(FIREBALL, whole * share, out.path(), &[]);
        assert_eq!((number(&report["before"]["worst"]) / 1e6, report["frames"].as_u64()), (whole, Some(8)));
        assert_eq!(number(&report["after"]["worst"]) / 1e6, worst_megabytes(out.path(), &[]));
        let is_only_rounded = report["threshold"] == 0.0 && report["factor"] == 1.0;
        assert!(is_only_rounded || number(&report["after"]["worst"]) / 1e6 > 0.85 * whole * share, "{report}");
        let placed = |frame: u32| first_grid(out.path().join(format!("fireball_0{frame}.vdb")), &[]).index_to_world;
        assert!((1..=8).all(|frame| placed(frame) == placed(1)));
    }
}

#[test]
fn frames_that_are_unlike_each_other_all_fit() {
    let folder = tempfile::tempdir().unwrap();
    write_sequence(folder.path());
    fs::copy(fixture("volume/levelset_half.vdb"), folder.path().join("연기_14.vdb")).unwrap();
    for budget in [0.1, 0.02] {
        let out = tempfile::tempdir().unwrap();
        assert_eq!(fit(folder.path(), budget, out.path(), &[])["frames"], 5);
        assert_eq!(reports("info", out.path().join("연기_13.vdb"), &[], 0)[0]["grids"].as_array().unwrap().len(), 1);
    }
}

#[test]
fn a_budget_out_of_reach_says_the_least_that_can_be_met() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("out");
    let refusal = |budget: f64| {
        run(&[&"volume", &"fit", &FIREBALL, &"--budget", &budget.to_string(), &"-o", &out]).exits(2).stderr
    };
    let message = refusal(0.0);
    let least = message.split("the least budget that can be met is ").nth(1).unwrap();
    let least: f64 = least.split(' ').next().unwrap().parse().unwrap();
    assert!(refusal(least - 0.0002).contains(&format!("is {least} MB")));
    assert!(!out.exists());
    fit(FIREBALL, least, &out, &[]);
    // At its coarsest, 8 bits leave nothing of these two voxels, and that is no fit.
    run(&[&"volume", &"fit", &fixture("volume/rod7200.vdb"), &"--budget=0", &"-o", &out]).refuses(&["least budget"]);
}

#[test]
fn inputs_are_never_written_and_a_damaged_frame_stops_everything() {
    let folder = tempfile::tempdir().unwrap();
    write_sequence(folder.path());
    let before = fs::read(folder.path().join("연기_12.vdb")).unwrap();
    let fit_to = |out: &str| {
        run(&[&"volume", &"fit", &folder.path(), &"--budget=0.1", &"--force", &"-o", &folder.path().join(out)])
    };
    fit_to(".").refuses(&["would replace this input"]);
    assert_eq!(fs::read(folder.path().join("연기_12.vdb")).unwrap(), before);

    write_half_damaged(&folder.path().join("연기_11.vdb"));
    fit_to("out").refuses(&["연기_11.vdb", "grid \"mask\""]);
    assert!(!folder.path().join("out").exists());
}
