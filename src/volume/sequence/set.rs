//! Any number of files, with a plan for each sequence among them.

use rustc_hash::FxHashMap;

use super::{SequencePlan, SequenceTally};
use crate::support::{Progress, Result, Source};
use crate::volume::formats::VolumeReadSettings;
use crate::volume::formats::numbering::{Grouping, Sequence};
use crate::volume::stages::Volume;

/// Something that the user should know, though the work goes on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VolumeWarning {
    /// The name of a file, or of a sequence.
    pub about: String,
    /// One sentence.
    pub text: String,
}

/// Files that were scanned together. It holds no voxels.
#[derive(Debug)]
pub struct VolumeSet {
    read: VolumeReadSettings,
    sequences: Vec<Sequence>,
    /// One for each sequence.
    plans: Vec<SequencePlan>,
    /// For each frame of a sequence, by its path, an index into `plans`.
    plan_of: FxHashMap<String, usize>,
    warnings: Vec<VolumeWarning>,
}

impl VolumeSet {
    /// Reads a file. A frame gets the grids, the bounds and the ranges of its whole sequence.
    pub fn open(&self, file: &Source, progress: &Progress) -> Result<Volume> {
        match self.sequence_of(file) {
            Some(index) => self.plans[index].open(file, progress),
            None => Volume::read(file, &self.read, progress),
        }
    }

    /// An empty tally for each sequence among the files, the longest first.
    pub fn tallies(&self) -> Vec<SequenceTally> {
        self.sequences.iter().map(SequenceTally::new).collect()
    }

    /// The index among [`Self::tallies`] of the sequence that a file is a frame of.
    pub fn sequence_of(&self, file: &Source) -> Option<usize> {
        self.plan_of.get(&file.to_string()).copied()
    }

    /// The index of the frame with the most voxels, if these files are one of the sequences, and else 0.
    pub(crate) fn fullest_among(&self, frames: &[Source]) -> usize {
        frames.first().and_then(|first| self.sequence_of(first)).map_or(0, |index| self.plans[index].fullest)
    }

    /// Of strays among the frames, and of gaps in their numbers.
    pub fn warnings(&self) -> &[VolumeWarning] {
        &self.warnings
    }

    pub(crate) fn scan(files: &[Source], read: &VolumeReadSettings, progress: &Progress) -> Result<Self> {
        let mut set = Self {
            read: *read,
            sequences: Vec::new(),
            plans: Vec::new(),
            plan_of: FxHashMap::default(),
            warnings: Vec::new(),
        };
        let Grouping { sequences, strays } = Grouping::from_volumes(files);
        if let Some(longest) = sequences.first() {
            for stray in strays {
                let text = format!("It is not a frame of {}, so it is placed by itself.", longest.spelled_name());
                set.warnings.push(VolumeWarning { about: stray.to_string(), text });
            }
        }
        for (index, sequence) in sequences.iter().enumerate() {
            if let Some(text) = sequence.gaps() {
                set.warnings.push(VolumeWarning { about: sequence.spelled_name(), text });
            }
            set.plan_of.extend(sequence.sources().map(|frame| (frame.to_string(), index)));
            set.plans.push(SequencePlan::scan(sequence, read, progress)?);
        }
        Ok(Self { sequences, ..set })
    }
}
