//! Telling numbered files that belong together from the strays among them, such as a copy of one frame.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;

use super::{NameFamily, NumberedFile, NumberedName, Sequence};
use crate::support::Source;
use crate::volume::formats;

#[derive(Debug, Default)]
pub(crate) struct Grouping {
    /// The longest first.
    pub sequences: Vec<Sequence>,
    /// The files that are in none of them.
    pub strays: Vec<Source>,
}

impl Grouping {
    /// Only files that can be nothing but a volume are frames: numbered flipbooks are volumes of their own.
    pub(crate) fn from_volumes(files: &[Source]) -> Self {
        let (volumes, others): (Vec<Source>, Vec<Source>) = files.iter().cloned().partition(formats::can_be_frame);
        let mut grouping = Self::from_files(&volumes);
        grouping.strays.extend(others);
        grouping
    }

    pub(crate) fn from_files(files: &[Source]) -> Self {
        let mut grouping = Self::default();
        let mut numbered = Vec::new();
        for source in files.iter().cloned() {
            match NumberedName::parse(&source) {
                Some(NumberedName { family, number }) => numbered.push((family, NumberedFile { number, source })),
                None => grouping.strays.push(source),
            }
        }
        for (family, frames) in groups(numbered) {
            grouping.add_family(&family, frames);
        }
        grouping.sequences.sort_by_key(|sequence| Reverse(sequence.frames.len()));
        grouping
    }

    /// Where numbers repeat, each folder has a sequence of its own.
    fn add_family(&mut self, family: &NameFamily, mut frames: Vec<NumberedFile>) {
        frames.sort_by_key(|frame| frame.number);
        if frames.is_sorted_by(|a, b| a.number < b.number) {
            self.add_sequence(family, frames);
            return;
        }
        let folder = |frame: &NumberedFile| frame.source.disk_path().and_then(Path::parent).map(Path::to_owned);
        let by_folder = groups(frames.into_iter().map(|frame| (folder(&frame), frame)));
        for in_folder in by_folder.into_values() {
            self.add_sequence(family, in_folder);
        }
    }

    /// Of two files with one number, the frame is the one that is spelled as most are: `0002` and not `2`.
    fn add_sequence(&mut self, family: &NameFamily, mut candidates: Vec<NumberedFile>) {
        let spelling =
            |frame: &NumberedFile| frame.source.file_name().replace(|letter: char| letter.is_ascii_digit(), "#");
        let mut uses: BTreeMap<String, usize> = BTreeMap::new();
        for frame in &candidates {
            *uses.entry(spelling(frame)).or_default() += 1;
        }
        candidates.sort_by_cached_key(|frame| (frame.number, Reverse(uses[&spelling(frame)]), spelling(frame)));
        let mut frames: Vec<NumberedFile> = Vec::new();
        for frame in candidates {
            if frames.last().is_some_and(|last| last.number == frame.number) {
                self.strays.push(frame.source);
            } else {
                frames.push(frame);
            }
        }
        if frames.len() > 1 {
            self.sequences.push(Sequence { family: family.clone(), frames });
        } else {
            self.strays.extend(frames.into_iter().map(|frame| frame.source));
        }
    }
}

/// The frames that share each key.
fn groups<Key: Ord>(keyed: impl IntoIterator<Item = (Key, NumberedFile)>) -> BTreeMap<Key, Vec<NumberedFile>> {
    let mut groups: BTreeMap<Key, Vec<NumberedFile>> = BTreeMap::new();
    for (key, frame) in keyed {
        groups.entry(key).or_default().push(frame);
    }
    groups
}
