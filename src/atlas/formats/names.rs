//! Taking file names apart, and making them.

use crate::atlas::Sheet;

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
