//! The library's functions, used as another program would.

use std::path::Path;

use seamscope::project::samples::Sample;
use seamscope::project::{Asset, Subject};
use seamscope::support::FindingKinds;
use seamscope::support::output::FolderSettings;
use seamscope::support::{Progress, Result};
use seamscope::volume::{
    self, BorderFill, BuiltSvt, ExportNotice, ExportReport, MipSource, Precision, SeamCause, SvtChange, SvtSampling,
    SvtSettings, TableAddressing, TexelFormat, Volume, VolumeFindingKind, VolumeReport,
};

use super::{SMOKE, assert_refused, open, write_half_damaged};
use crate::common::fixture;

fn build(volume: &Volume, settings: &SvtSettings) -> BuiltSvt {
    volume::build(volume, settings, &Progress::default()).unwrap()
}

fn check(volume: &Volume, settings: &SvtSettings) -> VolumeReport {
    volume::check(&build(volume, settings), None, &Default::default(), &Progress::default()).unwrap()
}

fn export(built: &BuiltSvt, folder: &Path) -> Result<ExportReport> {
    volume::export(built, &FolderSettings::new(folder), &Progress::default())
}

#[test]
fn the_remedy_of_each_broken_sample_cures_it() {
    let volume = open(SMOKE).unwrap();
    let mut cured = 0;
    for sample in Sample::for_subject(Subject::Volume) {
        let Asset::Volume(_, Some(mut settings)) = (sample.asset)() else { continue };
        let report = check(&volume, &settings);
        let Some(fault) = report.findings.iter().find(|finding| finding.fails) else { continue };
        fault.change.unwrap().apply(&mut settings);
        assert!(check(&volume, &settings).passes(), "{}", sample.name);
        cured += 1;
    }
    assert_eq!(cured, 10);
}

#[test]
fn a_remedy_changes_only_what_it_names() {
    let broken = SvtSettings {
        tile: 8,
        border: Some(0),
        format: Some(TexelFormat::F32),
        format_b: Some(TexelFormat::F32),
        border_fill: BorderFill::Zero,
        mips: MipSource::Atlas,
        no_fringe: true,
        unit_range: true,
        sampling: SvtSampling {
            half_texel: true,
            coordinates: Precision::F16,
            coordinate_error: 0.5,
            clamp_coordinates: true,
            restart_steps: true,
            addressing: TableAddressing::Wrap,
            resident: Some(1.0),
        },
        ..SvtSettings::default()
    };
    let exact = SvtSampling {
        restart_steps: true,
        addressing: TableAddressing::Wrap,
        resident: Some(1.0),
        ..SvtSampling::EXACT
    };
    let all_resident = SvtSampling { resident: None, ..broken.sampling };
    let in_one_format = |format: TexelFormat| SvtSettings { format: Some(format), format_b: None, ..broken.clone() };
    for (change, wanted) in [
        (SvtChange::AddBorder, SvtSettings { border: None, ..broken.clone() }),
        (SvtChange::CopyBorders, SvtSettings { border_fill: BorderFill::Copy, ..broken.clone() }),
        (SvtChange::KeepFringe, SvtSettings { no_fringe: false, ..broken.clone() }),
        (SvtChange::MipsFromVolume, SvtSettings { mips: MipSource::Volume, ..broken.clone() }),
        (SvtChange::ExactCoordinates, SvtSettings { sampling: exact, ..broken.clone() }),
        (SvtChange::KeepAllResident, SvtSettings { sampling: all_resident, ..broken.clone() }),
        (SvtChange::FitRange, SvtSettings { unit_range: false, ..broken.clone() }),
        (SvtChange::StoreAsF16, SvtSettings { unit_range: false, ..in_one_format(TexelFormat::F16) }),
        (SvtChange::AlignBlocks, SvtSettings { border: None, ..broken.clone() }),
    ] {
        let mut settings = broken.clone();
        change.apply(&mut settings);
        assert_eq!(settings, wanted, "{change:?}");
    }
}

#[test]
fn of_imported_bricks_only_the_sampling_can_be_remedied() {
    let folder = tempfile::tempdir().unwrap();
    let source = open(fixture("volume/half_blosc.vdb")).unwrap();
    let zeroed = SvtSettings { border_fill: BorderFill::Zero, ..SvtSettings::default() };
    export(&build(&source, &zeroed), folder.path()).unwrap();
    let bricks = open(folder.path()).unwrap();

    let change_for = |volume: &Volume, settings: &SvtSettings, cause: SeamCause| {
        let findings = check(volume, settings).findings;
        findings.iter().find(|finding| finding.kind == VolumeFindingKind::Seam(cause)).unwrap().change
    };
    assert_eq!(change_for(&source, &zeroed, SeamCause::ZeroBorder), Some(SvtChange::CopyBorders));
    assert_eq!(change_for(&bricks, &zeroed, SeamCause::ZeroBorder), None);
    let starved = SvtSettings { sampling: SvtSampling { resident: Some(0.0), ..SvtSampling::EXACT }, ..zeroed };
    assert_eq!(change_for(&bricks, &starved, SeamCause::Streaming), Some(SvtChange::KeepAllResident));
}

#[test]
fn each_kind_of_finding_has_the_name_that_the_manual_gives() {
    let manual = concat!(include_str!("../../../docs/volume.md"), include_str!("../../../docs/volume-fit.md"));
    for kind in VolumeFindingKind::all().into_iter().chain([VolumeFindingKind::WrongDescription]) {
        assert!(manual.contains(&format!("`{kind}`")), "{kind}");
        assert_eq!(serde_json::to_value(kind).unwrap(), kind.to_string());
    }
}

#[test]
fn a_tile_size_or_border_that_is_not_offered_is_refused() {
    let volume = open(fixture("volume/single_voxel.vdb")).unwrap();
    for (tile, border) in [(3, 1), (65, 1), (8, 3)] {
        let settings = SvtSettings { tile, border: Some(border), ..SvtSettings::default() };
        assert_refused(volume::build(&volume, &settings, &Progress::default()), &["single_voxel.vdb", "from 4 to 64"]);
    }
}

#[test]
fn a_volume_with_a_damaged_grid_is_not_exported() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("damaged.vdb");
    let out = folder.path().join("out");
    write_half_damaged(&file);
    let built = build(&open(&file).unwrap(), &SvtSettings::default());
    assert_refused(export(&built, &out), &["damaged.vdb", "\"mask\""]);
    assert!(!out.exists());
}

#[test]
fn an_export_of_a_sequence_tells_of_gaps_and_of_frames_left_out() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("out");
    for name in ["sim_1.vdb", "sim_4.vdb"] {
        std::fs::copy(fixture("volume/bool_then_float.vdb"), folder.path().join(name)).unwrap();
    }
    write_half_damaged(&folder.path().join("sim_2.vdb"));
    let files = volume::find_files(&folder.path().join("sim_#.vdb").into()).unwrap();

    let mut warnings = Vec::new();
    let mut left_out = Vec::new();
    let notify = |notice: ExportNotice| match notice {
        ExportNotice::Warning(warning) => warnings.push(warning.text),
        ExportNotice::LeftOut(error) => left_out.push(error.to_string()),
    };
    let target = FolderSettings::new(&out);
    let report =
        volume::export_all(&files, &Default::default(), &Default::default(), &target, &Progress::default(), notify);

    let folders: Vec<_> = report.unwrap().volumes.into_iter().map(|exported| exported.folder).collect();
    assert_eq!(folders, [out.join("sim_1_vdb"), out.join("sim_4_vdb")]);
    assert!(folders.iter().all(|folder| open(folder).is_ok()));
    assert_eq!(warnings[0], "Missing frames: 3.");
    assert!(left_out.len() == 1 && left_out[0].contains("sim_2.vdb"), "{left_out:?}");
}
