//! Writing metadata by editing the user's own files.
//!
//! Only the values that a fix changed are replaced. Comments, unknown fields, order, spacing and encoding all stay,
//! and so does whatever an engine takes from a field that isn't there.

mod change;
mod gdx;
mod json;
mod plist;
mod record;
mod spread;
mod starling;
mod text;
mod unity;
mod values;

pub(crate) use self::change::Moves;
use self::change::PageChange;
pub(crate) use self::record::Record;
use super::names::{NamedFile, metadata_name, split_extension};
use crate::atlas::Sheet;
use crate::atlas::sheet::{Format, OriginalFile};
use crate::support::{InFile, Result};

/// The metadata of `sheet`, which was made from `source` and still has its originals.
pub(crate) fn edit(sheet: &Sheet, source: &Sheet) -> Result<Vec<NamedFile>> {
    if sheet.format.spans_folders() {
        return spread::edit(sheet, source);
    }
    let changes = PageChange::all(sheet, source);
    if sheet.format == Format::Unity {
        return unity::edit(&sheet.originals[0], &changes[0]);
    }
    let files = plan_files(sheet, source, &changes);
    let names: Vec<&str> = files.iter().map(|file| file.name.as_str()).collect();
    let old_names = source.originals.iter().map(|original| original.source.file_name());
    // The links between files change only if the files' names do.
    let has_new_links = names.len() > 1 && !old_names.eq(names.iter().copied());

    let mut edited_files = Vec::new();
    for (index, PlannedFile { original, pages, name }) in files.iter().enumerate() {
        let text = original.text();
        let edited = match sheet.format {
            // It may be binary, so it comes back as bytes.
            Format::Plist => {
                edited_files.push(NamedFile::new(name, plist::edit(original, &pages[0])?));
                continue;
            }
            Format::Gdx | Format::OldGdx => gdx::edit(text, pages, sheet.format),
            Format::Starling => {
                let next = names.get(index + 1).copied();
                starling::edit(text, pages, has_new_links.then(|| starling::link_to(next)))
            }
            Format::JsonPages => json::edit_textures(text, pages),
            _ => {
                let others = names.iter().copied().filter(|other| other != name);
                json::edit_pack(text, &pages[0], has_new_links.then(|| others.collect()))
            }
        };
        let edited = edited.in_file(&original.source)?;
        edited_files.push(NamedFile::new(name, original.encode(&edited)));
    }
    Ok(edited_files)
}

/// One metadata file of the result.
struct PlannedFile<'a> {
    name: String,
    original: &'a OriginalFile,
    pages: &'a [PageChange<'a>],
}

/// In the formats with one page to a file, each page that an old one was split into gets a copy of its file.
fn plan_files<'a>(sheet: &'a Sheet, source: &Sheet, changes: &'a [PageChange<'a>]) -> Vec<PlannedFile<'a>> {
    let keeps_names = sheet.name == source.name;
    let is_kept_name = |name: &str| keeps_names && sheet.originals.iter().any(|old| old.source.file_name() == name);
    let mut files: Vec<PlannedFile<'a>> = Vec::new();
    for original in &sheet.originals {
        let old_name = original.source.file_name();
        let start = changes.partition_point(|change| change.new.source_page < original.pages.start);
        let end = changes.partition_point(|change| change.new.source_page < original.pages.end);
        let holds_several = sheet.format.is_gdx() || sheet.format == Format::JsonPages || original.pages.len() > 1;
        let pages_per_file = if holds_several { usize::MAX } else { 1 };
        for pages in changes[start..end].chunks(pages_per_file) {
            let name = if keeps_names && pages[0].is_first {
                old_name.clone()
            } else {
                let is_text_asset = old_name.ends_with(".atlas.txt");
                let extension = if is_text_asset { "atlas.txt" } else { split_extension(&old_name).extension };
                let is_free = |name: &String| !is_kept_name(name) && files.iter().all(|file| file.name != *name);
                (files.len()..).map(|number| metadata_name(sheet, number, extension)).find(is_free).unwrap_or_default()
            };
            files.push(PlannedFile { name, original, pages });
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
    let by_old_page = pages.chunk_by(|_, next| !next.is_first);
    for (index, (section, pages)) in sections.iter().zip(by_old_page).enumerate() {
        let copies: Vec<String> = pages.iter().map(|page| edit_section(index, page)).collect::<Result<_>>()?;
        edits.replace(section, copies.join(separator));
    }
    edits.finish()
}
