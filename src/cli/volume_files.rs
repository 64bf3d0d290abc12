//! The volumes that a command's paths stand for.

use std::path::PathBuf;

use rustc_hash::FxHashMap;

use super::{Status, print, report_error};
use crate::project::source_at;
use crate::support::{InFile, Progress, Result, Source};
use crate::volume::Volume;
use crate::volume::formats::{self, VolumeReadSettings};
use crate::volume::sequence::grouping::Grouping;
use crate::volume::sequence::{Plan, Sequence};

pub struct VolumeFiles<'a> {
    pub files: Vec<Source>,
    read: &'a VolumeReadSettings,
    plans: Vec<Plan>,
    /// For each frame of a sequence, by its path, an index into `plans`.
    plan_of: FxHashMap<String, usize>,
    /// Of finding the files.
    status: Status,
}

impl<'a> VolumeFiles<'a> {
    /// A path that stands for nothing is reported, and the others go on.
    pub fn find(paths: &[PathBuf], read: &'a VolumeReadSettings) -> Self {
        let mut found =
            Self { files: Vec::new(), read, plans: Vec::new(), plan_of: FxHashMap::default(), status: Status::Fine };
        for path in paths {
            match Sequence::files_at(&source_at(path)) {
                Ok(files) => found.files.extend(files),
                Err(error) => found.status = report_error(&error),
            }
        }
        found
    }

    /// Gives the frames of each sequence one origin, one set of channels and one range.
    pub fn held_still(mut self, progress: &Progress) -> Result<Self> {
        let Grouping { sequences, strays } = Grouping::of_volumes(&self.files);
        if let Some(longest) = sequences.first() {
            for stray in strays {
                print::warn(stray, [format!("It is not a frame of {}, so it is placed by itself.", longest.name())]);
            }
        }
        for sequence in sequences {
            print::warn(sequence.name(), sequence.gaps());
            self.plan_of.extend(sequence.sources().map(|frame| (frame.to_string(), self.plans.len())));
            self.plans.push(Plan::scan(&sequence, self.read, progress)?);
        }
        Ok(self)
    }

    pub fn load(&self, file: &Source, progress: &Progress) -> Result<Volume> {
        match self.plan_of.get(&file.to_string()) {
            Some(index) => self.plans[*index].load(file, self.read, progress),
            None => formats::load(file, self.read, progress),
        }
    }

    /// Works on every volume, whatever happens to the ones before it.
    pub fn each(&self, progress: &Progress, work: impl Fn(&Source, &Volume) -> Result<Status>) -> Status {
        let one = |file: &Source| {
            let volume = self.load(file, progress)?;
            let status = work(file, &volume)?;
            formats::damage(&volume).in_file(file).map(|()| status)
        };
        let statuses = self.files.iter().map(|file| one(file).unwrap_or_else(|error| report_error(&error)));
        statuses.fold(self.status, Status::max)
    }

    pub fn status(&self) -> Status {
        self.status
    }
}
