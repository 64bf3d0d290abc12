//! From a path to the files and the sequence that it stands for, and back.

use crate::support::error::invalid;
use crate::support::{InFile, Result, Source};
use crate::volume::formats::numbering::{Grouping, NameFamily, NumberedName, Sequence};
use crate::volume::{formats, limits};

/// A run of these stands for a sequence's number.
const NUMBER_SIGNS: [char; 2] = ['#', '*'];

/// Files that are one asset: a sequence, or one volume.
pub(crate) struct FileGroup {
    /// The file's name, with `#` for a sequence's number.
    pub name: String,
    pub sources: Vec<Source>,
}

/// Sorts the volumes of one folder into sequences and single ones.
pub(crate) fn group_files(files: &[Source]) -> Vec<FileGroup> {
    let Grouping { sequences, strays } = Grouping::from_volumes(files);
    let of_sequence =
        |sequence: Sequence| FileGroup { name: sequence.name(), sources: sequence.sources().cloned().collect() };
    let alone = |file: Source| FileGroup { name: file.file_name(), sources: vec![file] };
    sequences.into_iter().map(of_sequence).chain(strays.into_iter().map(alone)).collect()
}

pub(crate) fn files_at(path: &Source) -> Result<Vec<Source>> {
    let files = candidates_at(path)?;
    limits::SEQUENCE_FRAMES.check(files.len() as u64).in_file(path)?;
    if files.is_empty() {
        return Ok(vec![path.clone()]);
    }
    let Grouping { sequences, mut strays } = Grouping::from_volumes(&files);
    strays.sort_by_cached_key(Source::file_name);
    let frames = sequences.iter().flat_map(Sequence::sources).cloned();
    Ok(frames.chain(strays).collect())
}

/// These files as a sequence, if there are several and their names differ only in a number.
pub(crate) fn made_of(files: &[Source]) -> Option<Sequence> {
    let sequences = Grouping::from_volumes(files).sequences;
    sequences.into_iter().find(|sequence| sequence.frames.len() == files.len())
}

/// The sequence that a file is a frame of.
pub(crate) fn around(file: &Source) -> Option<Sequence> {
    let family = NumberedName::parse(file)?.family;
    let relatives = files_named(&family, file).ok()?;
    let Grouping { sequences, strays } = Grouping::from_volumes(&relatives);
    if strays.iter().any(|stray| stray.file_name() == file.file_name()) {
        return None;
    }
    sequences.into_iter().next()
}

/// One path with `#` for the number, or `%d` if the name has such a sign of its own. Built-in samples have no folder
/// to search, so each frame is named.
pub(crate) fn paths_for(sequence: &Sequence) -> Vec<Source> {
    let NameFamily { before_number: before, after_number: after } = &sequence.family;
    let number = if before.contains(NUMBER_SIGNS) || after.contains(NUMBER_SIGNS) { "%d" } else { "#" };
    match sequence.frames[0].source.disk_path() {
        Some(first_frame) => vec![first_frame.with_file_name(format!("{before}{number}{after}")).into()],
        None => sequence.sources().cloned().collect(),
    }
}

/// In no order. Empty if the path stands only for itself.
fn candidates_at(path: &Source) -> Result<Vec<Source>> {
    if path.is_folder() {
        let mut files = path.files_around()?;
        files.retain(formats::has_volume_extension);
        if files.is_empty() && !formats::is_export_folder(path) {
            return exports_around(path);
        }
        return Ok(files);
    }
    let families = if path.byte_len().is_ok() { Vec::new() } else { readings_of_pattern(path) };
    for family in &families {
        let files = files_named(family, path)?;
        if !files.is_empty() {
            return Ok(files);
        }
    }
    if families.is_empty() { Ok(Vec::new()) } else { Err(invalid!("no file matches this name")).in_file(path) }
}

fn files_named(family: &NameFamily, beside: &Source) -> Result<Vec<Source>> {
    let mut files = beside.files_around()?;
    files.extend(beside.folders_around()?);
    files.retain(|file| NumberedName::parse(file).is_some_and(|name| name.family == *family));
    files.retain(|file| !file.is_folder() || formats::is_export_folder(file));
    Ok(files)
}

/// The frames that an export has put in this folder, each a subfolder.
pub(crate) fn exports_around(folder: &Source) -> Result<Vec<Source>> {
    let mut folders = folder.folders_around()?;
    folders.retain(formats::is_export_folder);
    Ok(folders)
}

/// Of a name with `#`, `%04d` or `*` for the number. The files' own names may have such signs too, so there is one
/// for each place where the number could be, from the last.
fn readings_of_pattern(path: &Source) -> Vec<NameFamily> {
    let name = path.file_name().to_lowercase();
    let with_number_at = |(start, _): (usize, char)| {
        let (before, rest) = name.split_at(start);
        let after = match rest.strip_prefix('%') {
            Some(width) => width.trim_start_matches(|letter: char| letter.is_ascii_digit()).strip_prefix('d')?,
            None if before.ends_with(NUMBER_SIGNS) => return None,
            None => rest.strip_prefix(NUMBER_SIGNS)?.trim_start_matches(NUMBER_SIGNS),
        };
        Some(NameFamily { before_number: before.to_owned(), after_number: after.to_owned() })
    };
    name.char_indices().rev().filter_map(with_number_at).collect()
}
