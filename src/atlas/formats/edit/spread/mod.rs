//! Editing files that lie in other folders than their images: tilesets, maps and fonts.
//!
//! The result has the same folders, from the one that holds them all. So every other path in the files still holds
//! once the result is copied over the project.

mod font;
mod tiled;

use super::change::Moves;
use crate::atlas::formats::names::{self, NamedFile, split_extension};
use crate::atlas::{Format, Page, Sheet};
use crate::support::{InFile, Result};

/// What a fix changed, as one of its files sees it.
pub(super) struct FileChange<'a> {
    pub old: &'a Sheet,
    /// It has a page for each of the old sheet's.
    pub new: &'a Sheet,
    pub moves: &'a Moves,
    /// The path from the output folder to the file's own. It is empty, or ends with a slash.
    folder: &'a str,
}

impl FileChange<'_> {
    /// What the file is to call a page's image. That is `stated`, if it still leads there.
    pub(super) fn path_to(&self, page: &Page, stated: &str) -> String {
        let path = names::path_between(self.folder, &page.colour().file);
        let holds = stated.replace('\\', "/").trim_start_matches("./") == path;
        if holds { stated.to_owned() } else { path }
    }
}

pub(super) fn edit(sheet: &Sheet, source: &Sheet) -> Result<Vec<NamedFile>> {
    let root = names::root_of(source);
    let moves = &Moves::new(sheet, source);
    let mut files: Vec<NamedFile> = Vec::new();
    for original in &sheet.originals {
        let old_path = names::path_from(root.as_deref(), &original.source);
        let folder = &old_path[..old_path.rfind('/').map_or(0, |slash| slash + 1)];
        let change = FileChange { old: source, new: sheet, moves, folder };
        let bytes = match sheet.format {
            Format::Tiled => tiled::edit(original, &change),
            Format::Msdf => font::edit_msdf(original, &change),
            _ => font::edit_bmfont(original, &change),
        };
        let is_renamed = files.is_empty() && sheet.name != source.name;
        let extension = split_extension(&old_path).extension;
        let path = if is_renamed { format!("{folder}{}.{extension}", sheet.name) } else { old_path.clone() };
        if files.iter().all(|file| file.name != path) {
            files.push(NamedFile::new(path, bytes.in_file(&original.source)?));
        }
    }
    Ok(files)
}
