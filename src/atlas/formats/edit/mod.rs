//! Writing metadata by editing the user's own files.
//!
//! Only the values that a fix changed are replaced. Comments, unknown fields, order, spacing and encoding all stay,
//! and so does whatever an engine takes from a field that isn't there.

mod change;
mod gdx;
mod json;
mod plist;
mod record;
mod starling;
mod text;
mod unity;

use self::change::PageChange;
use super::{Document, document_name};
use crate::atlas::Sheet;
use crate::atlas::sheet::{Format, OriginalFile};
use crate::support::{InFile, Result, Source};

/// The metadata of `sheet`, which was made from `source` and still has its originals.
pub fn edit(sheet: &Sheet, source: &Sheet) -> Result<Vec<Document>> {
    let changes = PageChange::all(sheet, source);
    if sheet.format == Format::Unity {
        return unity::edit(&sheet.originals[0], &changes[0]);
    }
    let files = files_of(sheet, source, &changes);
    let names: Vec<&str> = files.iter().map(|file| file.name.as_str()).collect();
    let old_names = source.originals.iter().map(|original| original.source.file_name());
    // The links between files change only if the files' names do.
    let links = (!old_names.eq(names.iter().copied()) && names.len() > 1).then_some(&names[..]);

    let edit_file = |(index, file): (usize, &File<'_>)| {
        let File { original, pages, name } = file;
        let text = original.text();
        let edited = match sheet.format {
            Format::Plist => return plist::edit(original, &pages[0]).map(|bytes| (name.clone(), bytes)),
            Format::Gdx | Format::OldGdx => gdx::edit(text, pages, sheet.format == Format::OldGdx),
            Format::Starling => starling::edit(text, pages, links.map(|names| names.get(index + 1).copied())),
            Format::JsonPages => json::edit_textures(text, pages),
            _ => {
                let others = links.map(|names| names.iter().copied().filter(|other| other != name).collect());
                json::edit_pack(text, &pages[0], others)
            }
        };
        Ok((name.clone(), original.encode(&edited.in_file(&original.source)?)))
    };
    files.iter().enumerate().map(edit_file).collect()
}

/// One metadata file of the result.
struct File<'a> {
    name: String,
    original: &'a OriginalFile,
    pages: &'a [PageChange<'a>],
}

/// In the formats with one page to a file, each page that an old one was split into gets a copy of its file.
fn files_of<'a>(sheet: &'a Sheet, source: &Sheet, changes: &'a [PageChange<'a>]) -> Vec<File<'a>> {
    let mut files: Vec<File<'a>> = Vec::new();
    for original in &sheet.originals {
        let start = changes.partition_point(|change| change.new.source_page < original.pages.start);
        let end = changes.partition_point(|change| change.new.source_page < original.pages.end);
        let holds_several = sheet.format.is_gdx() || sheet.format == Format::JsonPages || original.pages.len() > 1;
        for pages in changes[start..end].chunks(if holds_several { usize::MAX } else { 1 }) {
            let own_name = original.source.file_name();
            let extension = own_name.rsplit_once('.').map_or("", |(_, extension)| extension);
            let name = if pages[0].is_first && sheet.name == source.name {
                own_name.clone()
            } else {
                let mut numbered = (files.len()..).map(|number| document_name(sheet, number, extension));
                let is_taken = |name: &str| {
                    let is_kept = |other: &Source| sheet.name == source.name && other.file_name() == name;
                    files.iter().any(|file| file.name == name)
                        || sheet.originals.iter().any(|other| is_kept(&other.source))
                };
                numbered.find(|name| !is_taken(name)).unwrap_or_default()
            };
            files.push(File { name, original, pages });
        }
    }
    files
}

/// Replaces the section of each old page with an edited copy for each page that it became.
/// `edit_section` makes such a copy of the section with that index.
fn edit_sections(
    text: &str,
    sections: &[&str],
    pages: &[PageChange<'_>],
    separator: &str,
    edit_section: impl Fn(usize, &PageChange<'_>) -> Result<String>,
) -> Result<String> {
    let mut edits = text::Edits::new(text);
    for (index, (section, pages)) in sections.iter().zip(pages.chunk_by(|_, next| !next.is_first)).enumerate() {
        let copies: Vec<String> = pages.iter().map(|page| edit_section(index, page)).collect::<Result<_>>()?;
        edits.replace(section, copies.join(separator));
    }
    edits.finish()
}
