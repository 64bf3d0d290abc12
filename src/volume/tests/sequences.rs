//! What the window asks about a sequence.

use std::path::Path;

use super::{build, check};
use crate::support::{Progress, Source};
use crate::test_inputs::fixture;
use crate::volume::{self, FrameCost, MipSource, Sequence, SequencePlan, SvtSettings};

fn sequence_at(path: &Path) -> Option<Sequence> {
    volume::find_sequence(&volume::find_files(&path.into()).unwrap())
}

fn plan(sequence: &Sequence) -> SequencePlan {
    volume::scan_sequence(sequence, &Default::default(), &Progress::default()).unwrap()
}

#[test]
fn a_folder_opens_on_its_sequence_and_a_stray_by_itself() {
    let frames = ["smoke_0001.vdb", "smoke_0002.vdb", "smoke_0003.vdb"];
    let strays = ["smoke_0002 copy.vdb", "smoke_2.vdb", "ground.vdb", "fire_0001.vdb", "._smoke_0004.vdb"];
    let folder = tempfile::tempdir().unwrap();
    for name in frames.iter().chain(&strays) {
        std::fs::write(folder.path().join(name), "").unwrap();
    }
    let sequence = sequence_at(folder.path()).unwrap();
    assert_eq!(sequence.sources().map(Source::file_name).collect::<Vec<_>>(), frames);
    assert!(sequence_at(&folder.path().join("smoke_2.vdb")).is_none());
}

#[test]
fn a_frame_costs_on_the_timeline_what_its_check_reports() {
    let progress = Progress::default();
    let sequence = sequence_at(&fixture("volume/moving")).unwrap();
    let plan = plan(&sequence);
    for mips in [MipSource::Volume, MipSource::Atlas] {
        let settings = SvtSettings { tile: 8, mips, ..SvtSettings::default() };
        for frame in sequence.sources() {
            let report = check(&build(&plan.open(frame, &progress).unwrap(), &settings));
            let planned = plan.cost(frame, &settings, &progress).unwrap();
            assert_eq!(planned, FrameCost::Measured(report.size), "{frame} with mips from the {mips:?}");
        }
    }
}

#[test]
fn a_frame_with_a_damaged_grid_has_no_cost() {
    let folder = tempfile::tempdir().unwrap();
    let whole = std::fs::read(fixture("volume/bool_then_float.vdb")).unwrap();
    std::fs::write(folder.path().join("sim_1.vdb"), &whole).unwrap();
    std::fs::write(folder.path().join("sim_2.vdb"), &whole[..whole.len() - 100]).unwrap();
    let sequence = sequence_at(folder.path()).unwrap();
    let plan = plan(&sequence);
    assert_eq!(plan.is_readable, [true, true], "its first grid is still there to be shown");

    let cost = |frame: usize| plan.cost(&sequence.frames[frame].source, &SvtSettings::default(), &Progress::default());
    assert!(matches!(cost(0), Ok(FrameCost::Measured(_))));
    assert_eq!(cost(1).unwrap(), FrameCost::Unreadable);
}
