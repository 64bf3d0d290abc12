//! Files whose names differ only in a number: the frames of a sequence, or the slices of a volume.

mod grouping;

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
        let through_number = stem.trim_end_matches(|letter: char| !letter.is_ascii_digit());
        let before_number = through_number.trim_end_matches(|letter: char| letter.is_ascii_digit());
        let number = through_number[before_number.len()..].parse().ok()?;
        let after_number = format!("{}.{}", &stem[through_number.len()..], source.extension());
        Some(Self { family: NameFamily { before_number: before_number.to_owned(), after_number }, number })
    }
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

    /// A sentence on the gaps in the numbering, if there are any.
    pub(crate) fn gaps(&self) -> Option<String> {
        const MOST_NAMED: usize = 5;
        let mut gaps = Vec::new();
        for pair in self.frames.windows(2) {
            let first = pair[0].number + 1;
            let last = pair[1].number - 1;
            if first == last {
                gaps.push(first.to_string());
            } else if first < last {
                gaps.push(format!("{first} to {last}"));
            }
        }
        if gaps.is_empty() {
            return None;
        }
        let more = if gaps.len() > MOST_NAMED { " and more" } else { "" };
        Some(format!("Missing frames: {}{more}.", text::list(gaps.iter().take(MOST_NAMED))))
    }
}
