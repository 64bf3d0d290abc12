//! Taking file names apart, and making them.

use std::path::{Path, PathBuf};

use crate::atlas::{Map, Sheet};
use crate::support::Source;

/// What follows an image's stem in the name of the file that the window saves its frames in.
pub(crate) const SAVED_FRAMES_ENDING: &str = ".frames.json";

/// A file that is ready to be written.
#[derive(Debug)]
pub(crate) struct NamedFile {
    /// Its path from the output folder.
    pub name: String,
    pub bytes: Vec<u8>,
}

impl NamedFile {
    pub(crate) fn new(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self { name: name.into(), bytes: bytes.into() }
    }
}

/// A path as metadata writes it, cut at the dot before its extension.
pub(crate) struct SplitPath<'a> {
    /// With its folders.
    pub stem: &'a str,
    /// In its own letter case. Empty if it has none.
    pub extension: &'a str,
}

pub(crate) fn split_extension(path: &str) -> SplitPath<'_> {
    match path.rsplit_once('.') {
        Some((stem, extension)) if !extension.contains('/') => SplitPath { stem, extension },
        _ => SplitPath { stem: path, extension: "" },
    }
}

/// `walk_012` as `walk_`.
pub(crate) fn without_number(name: &str) -> &str {
    name.trim_end_matches(|letter: char| letter.is_ascii_digit())
}

/// `name` for the first page, then `name-1` and so on.
pub(crate) fn page_stem(name: &str, page: usize) -> String {
    if page == 0 { name.to_owned() } else { format!("{name}-{page}") }
}

/// The name of the metadata file for a page, in formats that have one for each.
pub(crate) fn metadata_name(sheet: &Sheet, page: usize, extension: &str) -> String {
    format!("{}.{extension}", page_stem(&sheet.name, page))
}

/// The nearest folder that holds all of a sheet's metadata files and pages. `None` for a sample.
pub(crate) fn root_of(sheet: &Sheet) -> Option<PathBuf> {
    let pages = sheet.pages.iter().filter_map(|page| page.colour().read_from.as_ref());
    let files = sheet.originals.iter().map(|original| &original.source).chain(pages);
    let paths: Vec<PathBuf> = files.filter_map(Source::real_path).collect();
    let holds_all = |folder: &&Path| paths.iter().all(|path| path.starts_with(folder));
    Some(paths.first()?.ancestors().skip(1).find(holds_all)?.to_owned())
}

/// A file's path from a folder above it, with slashes. Otherwise its name.
pub(crate) fn path_from(root: Option<&Path>, file: &Source) -> String {
    let below_root = || {
        let path = file.real_path()?;
        let parts: Vec<_> = path.strip_prefix(root?).ok()?.iter().map(|part| part.to_string_lossy()).collect();
        Some(parts.join("/"))
    };
    below_root().unwrap_or_else(|| file.file_name())
}

/// Calls each page by its path from [`root_of`], so that a fix's files lie as the user's do.
pub(crate) fn name_pages_from_root(sheet: &mut Sheet) {
    let root = root_of(sheet);
    for colour in sheet.pages.iter_mut().filter_map(|page| page.maps.get_mut(&Map::Colour)) {
        if let Some(file) = &colour.read_from {
            colour.file = path_from(root.as_deref(), file);
        }
    }
}

/// The way from a folder to a file, where both are given from one root.
pub(crate) fn path_between(folder: &str, file: &str) -> String {
    let from: Vec<&str> = folder.split_terminator('/').collect();
    let to: Vec<&str> = file.split('/').collect();
    let shared = from.iter().zip(&to).take_while(|(one, other)| one == other).count();
    "../".repeat(from.len() - shared) + &to[shared..].join("/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dot_in_a_folder_starts_no_extension() {
        for (path, stem, extension) in [("v1.2/a.b.PNG", "v1.2/a.b", "PNG"), ("v1.2/page", "v1.2/page", "")] {
            let split = split_extension(path);
            assert_eq!([split.stem, split.extension], [stem, extension]);
        }
    }
}
