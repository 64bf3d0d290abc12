//! Adding a sequence's frames up, one at a time.

use std::ops::RangeInclusive;

use super::{SequenceReport, SequenceSettings, WorstFrame};
use crate::support::{Source, Verdict, text};
use crate::volume::check::findings::size;
use crate::volume::check::{VolumeCheckSettings, VolumeFinding, VolumeFindingKind, VolumeReport};
use crate::volume::cost::{FrameSize, LayoutCost, LossTally, VolumeCost, layouts};
use crate::volume::formats::numbering::{NumberedName, Sequence, spans_in_words};

/// The running totals behind a [`SequenceReport`]. A frame that is never added counts as unreadable.
#[derive(Clone, Debug)]
pub struct SequenceTally {
    name: String,
    frames: usize,
    measured: usize,
    streamed: u64,
    peak_gpu: u64,
    peak_dense: u64,
    worst_frame: Option<WorstFrame>,
    /// In megabytes.
    budget: Option<f32>,
    verdict: Option<Verdict>,
    /// Why the first frame that wasn't checked wasn't, or else what the first frame's check assumed.
    remarks: Vec<String>,
    findings: Vec<RepeatedFinding>,
    missing_grids: Vec<(String, FrameNumbers)>,
    layouts: Vec<LayoutCost>,
    difference: Vec<LossTally>,
}

/// A finding where it is largest, and the frames that have it.
#[derive(Clone, Debug)]
struct RepeatedFinding {
    worst: VolumeFinding,
    worst_frame: u32,
    /// How many of the same kind come before it in a frame, as they do for several channels.
    place_in_kind: usize,
    frames: FrameNumbers,
}

#[derive(Clone, Debug, Default)]
struct FrameNumbers {
    spans: Vec<RangeInclusive<u32>>,
    count: usize,
}

impl FrameNumbers {
    fn add(&mut self, number: u32) {
        self.count += 1;
        match self.spans.last_mut() {
            Some(last) if last.end().checked_add(1) == Some(number) => *last = *last.start()..=number,
            _ => self.spans.push(number..=number),
        }
    }

    /// The start of a sentence, with the verb that agrees.
    fn as_subject(&self, for_one: &str, for_several: &str) -> String {
        let numbers = spans_in_words(&self.spans);
        if self.count == 1 { format!("Frame {numbers} {for_one}") } else { format!("Frames {numbers} {for_several}") }
    }
}

impl SequenceTally {
    pub(crate) fn new(sequence: &Sequence) -> Self {
        Self {
            name: sequence.spelled_name(),
            frames: sequence.frames.len(),
            measured: 0,
            streamed: 0,
            peak_gpu: 0,
            peak_dense: 0,
            worst_frame: None,
            budget: None,
            verdict: None,
            remarks: Vec::new(),
            findings: Vec::new(),
            missing_grids: Vec::new(),
            layouts: Vec::new(),
            difference: Vec::new(),
        }
    }

    /// Adds a frame that was checked with these settings.
    pub fn add_check(&mut self, frame: &Source, report: &VolumeReport, settings: &VolumeCheckSettings) {
        if report.verdict == Verdict::NotChecked && self.verdict.is_none_or(|verdict| verdict == Verdict::Clean) {
            self.remarks = vec![format!("In {}: {}", frame.file_name(), report.summary.join(" "))];
        } else if self.verdict.is_none() {
            self.remarks.clone_from(&report.assumed);
        }
        self.verdict = self.verdict.max(Some(report.verdict));
        self.budget = settings.budget;
        for tally in &report.difference_tallies {
            match self.difference.iter_mut().find(|known| known.channel() == tally.channel()) {
                Some(known) => known.add(tally),
                None => self.difference.push(tally.clone()),
            }
        }
        self.add(frame, &report.size, &report.findings);
    }

    /// Adds a frame that was costed.
    pub fn add_cost(&mut self, frame: &Source, cost: &VolumeCost) {
        self.add_size(frame, &cost.size, &VolumeCheckSettings::default());
        self.add_layouts(&cost.layouts);
    }

    /// For a frame whose seams weren't measured.
    pub(crate) fn add_size(&mut self, frame: &Source, size: &FrameSize, settings: &VolumeCheckSettings) {
        let mut findings = size::from_size(size, settings.budget);
        settings.waive.apply(&mut findings);
        self.budget = settings.budget;
        self.add(frame, size, &findings);
    }

    pub(crate) fn add_layouts(&mut self, layouts: &[LayoutCost]) {
        if self.layouts.is_empty() {
            self.layouts = layouts.to_vec();
        }
        for (known, new) in self.layouts.iter_mut().zip(layouts) {
            *known = known.worse(*new);
        }
    }

    fn add(&mut self, frame: &Source, size: &FrameSize, findings: &[VolumeFinding]) {
        let number = NumberedName::parse(frame).map_or(0, |name| name.number);
        self.measured += 1;
        self.streamed += size.streamed();
        self.peak_gpu = self.peak_gpu.max(size.resident());
        self.peak_dense = self.peak_dense.max(size.dense());
        if self.worst_frame.as_ref().is_none_or(|worst| size.streamed() > worst.streamed) {
            self.worst_frame = Some(WorstFrame { file: frame.to_string(), number, streamed: size.streamed() });
        }
        for grid in &size.missing_grids {
            let frames =
                entry(&mut self.missing_grids, |(known, _)| known == grid, || (grid.clone(), Default::default()));
            frames.1.add(number);
        }
        for (index, finding) in findings.iter().enumerate() {
            // These are put in the sequence's own terms at the end.
            if !matches!(finding.kind, VolumeFindingKind::MissingGrid | VolumeFindingKind::DenseIsSmaller) {
                let place_in_kind = findings[..index].iter().filter(|other| other.kind == finding.kind).count();
                self.add_finding(finding, place_in_kind, number);
            }
        }
    }

    fn add_finding(&mut self, finding: &VolumeFinding, place_in_kind: usize, number: u32) {
        let is_same =
            |known: &RepeatedFinding| known.worst.kind == finding.kind && known.place_in_kind == place_in_kind;
        let first = || RepeatedFinding {
            worst: finding.clone(),
            worst_frame: number,
            place_in_kind,
            frames: Default::default(),
        };
        let is_worst_frame = self.worst_frame.as_ref().is_some_and(|worst| worst.number == number);
        let repeated = entry(&mut self.findings, is_same, first);
        repeated.frames.add(number);
        if finding.size > repeated.worst.size || (finding.size == repeated.worst.size && is_worst_frame) {
            repeated.worst = finding.clone();
            repeated.worst_frame = number;
        }
    }

    /// What the frames that were added come to.
    pub fn report(&self, settings: &SequenceSettings) -> SequenceReport {
        let unreadable = self.frames.saturating_sub(self.measured);
        let least_verdict = if unreadable > 0 { Verdict::NotChecked } else { Verdict::Clean };
        let verdict = self.verdict.map(|verdict| verdict.max(least_verdict));
        let per_frame = self.streamed as f64 / self.measured.max(1) as f64;
        SequenceReport {
            sequence: self.name.clone(),
            frames: self.frames,
            unreadable,
            verdict,
            summary: self.summary(),
            streamed: self.streamed,
            fps: settings.fps,
            streamed_per_second: (per_frame * f64::from(settings.fps)) as u64,
            peak_gpu: self.peak_gpu,
            worst_frame: self.worst_frame.clone(),
            findings: self.merged_findings(),
            difference: self.difference.iter().map(LossTally::to_loss).collect(),
            layouts: self.layouts.clone(),
            recommended: layouts::recommended(&self.layouts),
        }
    }

    fn summary(&self) -> Vec<String> {
        if self.verdict.is_none() {
            return Vec::new();
        }
        let budget = match self.budget {
            Some(megabytes) => format!("against a budget of {} MB a frame", text::value(megabytes)),
            None => "with no budget".to_owned(),
        };
        let frames = format!("{} of {}", text::count(self.measured), text::counted(self.frames, "frame"));
        let mut summary = vec![format!("Every sample was checked in {frames}, {budget}.")];
        summary.extend_from_slice(&self.remarks);
        summary
    }

    fn merged_findings(&self) -> Vec<VolumeFinding> {
        let mut findings: Vec<VolumeFinding> = self.findings.iter().map(|repeated| self.in_words(repeated)).collect();
        findings.sort_by(|a, b| b.fails.cmp(&a.fails).then(b.size.total_cmp(&a.size)));
        let missing = self.missing_grids.iter();
        let missing = missing.map(|(grid, frames)| size::missing_grid(&frames.as_subject("has", "have"), grid));
        let faults = findings.iter().filter(|finding| finding.fails).count();
        findings.splice(faults..faults, missing);
        findings.extend(size::dense_is_smaller(self.peak_gpu, self.peak_dense));
        findings
    }

    fn in_words(&self, repeated: &RepeatedFinding) -> VolumeFinding {
        let RepeatedFinding { worst, worst_frame, frames, .. } = repeated;
        let symptom = match (self.budget, &self.worst_frame) {
            (Some(budget), Some(largest)) if worst.kind == VolumeFindingKind::OverBudget && worst.fails => {
                size::over_budget(&frames.as_subject("streams", "stream up to"), largest.streamed, budget).symptom
            }
            _ if frames.count == 1 => format!("{} (in frame {worst_frame})", worst.symptom),
            _ => format!("{} (in frame {worst_frame}, the worst of {})", worst.symptom, text::count(frames.count)),
        };
        VolumeFinding { symptom, ..worst.clone() }
    }
}

/// The item that is wanted, which is added if there is none.
fn entry<T>(items: &mut Vec<T>, is_wanted: impl Fn(&T) -> bool, new: impl FnOnce() -> T) -> &mut T {
    let index = items.iter().position(is_wanted).unwrap_or(items.len());
    if index == items.len() {
        items.push(new());
    }
    &mut items[index]
}
