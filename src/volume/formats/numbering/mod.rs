//! Files whose names differ only in a number: the frames of a sequence, or the slices of a volume.

mod grouping;

use std::ops::RangeInclusive;

pub(crate) use self::grouping::Grouping;
use crate::support::{Source, text};

/// What the names of numbered files share, in lower case.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct NameFamily {
    pub before_number: String,
    /// With the extension.
    pub after_number: String,
}

/// A file's name, cut at the last number in it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct NumberedName {
    pub family: NameFamily,
    pub number: u32,
}

impl NumberedName {
    pub(crate) fn parse(source: &Source) -> Option<Self> {
        let stem = source.stem().to_lowercase();
        let (before_number, through_number) = round_last_number(&stem);
        let number = through_number[before_number.len()..].parse().ok()?;
        let after_number = source.file_name().to_lowercase().get(through_number.len()..)?.to_owned();
        Some(Self { family: NameFamily { before_number: before_number.to_owned(), after_number }, number })
    }
}

/// A stem up to its last number, and up to the end of that number.
fn round_last_number(stem: &str) -> (&str, &str) {
    let through_number = stem.trim_end_matches(|letter: char| !letter.is_ascii_digit());
    (through_number.trim_end_matches(|letter: char| letter.is_ascii_digit()), through_number)
}

#[derive(Clone, Debug)]
pub(crate) struct NumberedFile {
    pub number: u32,
    pub source: Source,
}

#[derive(Clone, Debug)]
pub(crate) struct Sequence {
    pub family: NameFamily,
    /// At least two, by number. There may be gaps.
    pub frames: Vec<NumberedFile>,
}

impl Sequence {
    pub(crate) fn sources(&self) -> impl Iterator<Item = &Source> {
        self.frames.iter().map(|frame| &frame.source)
    }

    /// Such as `smoke_#.vdb`, in lower case.
    pub(crate) fn name(&self) -> String {
        format!("{}#{}", self.family.before_number, self.family.after_number)
    }

    /// As [`Self::name`], in the letter case of its first frame.
    pub(crate) fn spelled_name(&self) -> String {
        let first = &self.frames[0].source;
        let stem = first.stem();
        let (before_number, through_number) = round_last_number(&stem);
        format!("{before_number}#{}", &first.file_name()[through_number.len()..])
    }

    /// By the number in its name.
    pub(crate) fn frame_numbered(&self, number: u32) -> Option<&Source> {
        self.frames.iter().find(|frame| frame.number == number).map(|frame| &frame.source)
    }

    /// A sentence on the gaps in the numbering, if there are any.
    pub(crate) fn gaps(&self) -> Option<String> {
        let between = self.frames.windows(2).map(|pair| pair[0].number + 1..=pair[1].number - 1);
        let gaps: Vec<_> = between.filter(|gap| !gap.is_empty()).collect();
        (!gaps.is_empty()).then(|| format!("Missing frames: {}.", spans_in_words(&gaps)))
    }
}

/// Such as `3, 7 to 9`. Only the first few are named.
pub(crate) fn spans_in_words(spans: &[RangeInclusive<u32>]) -> String {
    const MOST_NAMED: usize = 5;
    let in_words = |span: &RangeInclusive<u32>| match (span.start(), span.end()) {
        (first, last) if first == last => first.to_string(),
        (first, last) => format!("{first} to {last}"),
    };
    let more = if spans.len() > MOST_NAMED { " and more" } else { "" };
    format!("{}{more}", text::list(spans.iter().take(MOST_NAMED).map(in_words)))
}
