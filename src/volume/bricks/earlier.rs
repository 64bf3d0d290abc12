//! Recognising an export that has no record, as those of Seamscope 0.1.0 don't.
//!
//! Users also write `svt.json` by hand, beside textures from their own engine. So a file counts only if it
//! has the form that an export gives it, and names our writer.

use std::path::Path;

use super::FILE_NAME;
use super::description::{SvtDescription, TextureSpec};
use super::export::{ATLAS_FILES, TABLE_FILE};
use crate::support::{Source, limits};
use crate::volume::formats::texture;

/// The names of the exported files in `folder`.
pub(crate) fn files_in(folder: &Path) -> Vec<String> {
    let is_our_texture = |name: &&str| {
        let path = folder.join(name);
        path.is_file() && texture::is_exported(&path.as_path().into()).unwrap_or(false)
    };
    if !is_exported_description(&folder.join(FILE_NAME)).unwrap_or(false) || !is_our_texture(&TABLE_FILE) {
        return Vec::new();
    }
    // An atlas that the description doesn't name was left by the export before it.
    let atlases = ATLAS_FILES.into_iter().filter(is_our_texture);
    [FILE_NAME, TABLE_FILE].into_iter().chain(atlases).map(str::to_owned).collect()
}

fn is_exported_description(path: &Path) -> Option<bool> {
    if !path.is_file() {
        return None;
    }
    let text = Source::from(path).read_text(limits::METADATA_BYTES).ok()?;
    let description: SvtDescription = serde_json::from_str(&text).ok()?;
    let names_our_table = matches!(&description.page_table, TextureSpec::Named(name) if name == TABLE_FILE);
    let names_our_atlases = description.attributes.iter().zip(ATLAS_FILES).all(|(spec, name)| spec.file == name);
    // A number's last digits may not survive parsing, and version control may change the ends of lines.
    let form = |text: &str| text.replace(|letter: char| letter.is_ascii_digit() || letter == '\r', "");
    let has_our_form = form(&description.to_text().ok()?) == form(&text);
    Some(names_our_table && names_our_atlases && description.entry.is_none() && has_our_form)
}
