//! What an audit says of each asset, and of them all.

use std::cmp::Reverse;
use std::fmt::Display;
use std::path::PathBuf;
use std::sync::Arc;

use image::RgbaImage;
use serde::Serialize;

use super::Entry;
use crate::support::{Finding, Verdict, text};

/// What kind of thing a row is of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub(crate) enum AssetKind {
    Atlas,
    Model,
    Volume,
    Sequence,
    /// One that nothing gives frames for.
    Image,
    /// One that can't be listed, or a link that leads nowhere.
    Folder,
}

/// How a fault compares with a baseline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Standing {
    New,
    Worse,
    Known,
}

/// A finding of any subject.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct RowFinding {
    pub kind: String,
    pub fails: bool,
    pub symptom: String,
    pub size: f32,
    /// How many places have it: pairs of frame and LOD in an atlas, or frames of a sequence.
    pub extent: usize,
    pub cause: String,
    pub remedy: String,
    /// For a fault, where a baseline was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baseline: Option<Standing>,
}

impl RowFinding {
    pub(super) fn new<Kind: Display, Place, Change>(finding: &Finding<Kind, Place, Change>, extent: usize) -> Self {
        Self {
            kind: finding.kind.to_string(),
            fails: finding.fails,
            symptom: finding.symptom.clone(),
            size: finding.size,
            extent,
            cause: finding.cause.clone(),
            remedy: finding.remedy.clone(),
            baseline: None,
        }
    }

    /// Whether it fails the run.
    pub(crate) fn is_unexcused(&self) -> bool {
        self.fails && self.baseline != Some(Standing::Known)
    }

    /// Its cause and its remedy.
    pub(crate) fn explanation(&self) -> String {
        format!("{} {}", self.cause, self.remedy)
    }
}

/// One asset.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Row {
    /// From the top of the project.
    pub file: String,
    pub kind: AssetKind,
    pub verdict: Verdict,
    /// The verdict in a line, or why there is none.
    pub summary: String,
    /// The settings that an atlas or a model was checked with, and where they came from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub settings: Option<String>,
    /// Whether its mips are only assumed, since nothing names its engine.
    #[serde(skip)]
    pub lacks_engine: bool,
    /// Whether it or its engine's settings can't be read.
    pub unreadable: bool,
    /// Worst first.
    pub findings: Vec<RowFinding>,
    /// The file that opens it at its worst.
    #[serde(skip)]
    pub path: PathBuf,
    /// Every file that was read for it, absolute and with no links.
    #[serde(skip)]
    pub inputs: Vec<PathBuf>,
    #[serde(skip)]
    pub thumbnail: Option<Arc<RgbaImage>>,
}

impl Row {
    pub(crate) fn not_checked(entry: &Entry, summary: String) -> Self {
        Self {
            file: entry.name.clone(),
            kind: entry.kind,
            verdict: Verdict::NotChecked,
            summary,
            settings: None,
            lacks_engine: false,
            unreadable: false,
            findings: Vec::new(),
            path: entry.path.clone(),
            inputs: entry.parts.iter().chain([&entry.path]).cloned().collect(),
            thumbnail: None,
        }
    }

    pub(super) fn unreadable(entry: &Entry, cause: String) -> Self {
        Self { unreadable: true, ..Self::not_checked(entry, format!("Can't be read: {cause}")) }
    }

    pub(crate) fn faults(&self) -> impl Iterator<Item = &RowFinding> {
        self.findings.iter().filter(|finding| finding.fails)
    }

    /// Whether it has faults, and the baseline has them all.
    pub(crate) fn is_excused(&self) -> bool {
        self.verdict == Verdict::Fault && !self.findings.iter().any(RowFinding::is_unexcused)
    }

    /// Its verdict as a table gives it.
    pub(crate) fn verdict_words(&self) -> String {
        if self.is_excused() { "Known fault".to_owned() } else { self.verdict.to_string() }
    }

    /// Sorts faults first and the largest of them first, then what can't be read, and plain images last.
    pub(crate) fn badness(&self) -> impl Ord + use<'_> {
        // Sizes are never negative, so they order as their bits do.
        let size = self.faults().map(|fault| fault.size.to_bits()).max();
        (
            self.kind == AssetKind::Image,
            Reverse(self.verdict),
            self.is_excused(),
            !self.unreadable,
            Reverse(size),
            &self.file,
        )
    }
}

/// How many assets have each verdict.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub(crate) struct Counts {
    pub clean: usize,
    pub fault: usize,
    pub not_checked: usize,
}

impl Counts {
    pub(crate) fn of<'a>(rows: impl IntoIterator<Item = &'a Row>) -> Self {
        let mut counts = Self::default();
        for row in rows {
            match row.verdict {
                Verdict::Clean => counts.clean += 1,
                Verdict::Fault => counts.fault += 1,
                Verdict::NotChecked => counts.not_checked += 1,
            }
        }
        counts
    }
}

impl Display for Counts {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [fault, not_checked, clean] = [self.fault, self.not_checked, self.clean].map(text::count);
        write!(out, "{fault} with a fault, {not_checked} not checked, {clean} clean")
    }
}

/// A whole project's verdicts. It serialises as `seamscope check --json` prints it.
#[derive(Debug, Serialize)]
pub(crate) struct Audit {
    #[serde(skip)]
    pub root: PathBuf,
    /// Worst first.
    pub assets: Vec<Arc<Row>>,
    pub counts: Counts,
}

impl Audit {
    pub(super) fn new(root: PathBuf, mut assets: Vec<Arc<Row>>) -> Self {
        assets.sort_by(|a, b| a.badness().cmp(&b.badness()));
        Self { root, counts: Counts::of(assets.iter().map(Arc::as_ref)), assets }
    }

    /// What the run comes to. Assets that are readable but not checked, such as plain images, don't fail it.
    pub(crate) fn outcome(&self) -> Verdict {
        if self.assets.iter().any(|row| row.verdict == Verdict::Fault && !row.is_excused()) {
            Verdict::Fault
        } else if self.has_unreadable() || self.assets.is_empty() {
            Verdict::NotChecked
        } else {
            Verdict::Clean
        }
    }

    pub(crate) fn has_unreadable(&self) -> bool {
        self.assets.iter().any(|row| row.unreadable)
    }

    /// The project's folder, by its name alone.
    pub(crate) fn name(&self) -> String {
        crate::support::Source::from(&self.root).file_name()
    }
}
