//! Carrying a sheet from one format to another.

use crate::atlas::sheet::{Format, note_about_frames};
use crate::atlas::{Compression, Frame, Sheet};
use crate::support::Result;
use crate::support::error::invalid;

/// Makes `format` the sheet's, or says which frame it can't hold.
pub(crate) fn convert(sheet: &mut Sheet, format: Format) -> Result<()> {
    let family = |format: Format| match format {
        Format::JsonArray | Format::JsonPages | Format::Plist => Format::JsonHash,
        Format::OldGdx => Format::Gdx,
        other => other,
    };
    if family(sheet.format) != family(format) {
        let is_nested = |frame: &&Frame| frame.fields.values().any(serde_json::Value::is_object);
        let lost = format!("Nested fields, such as pivots, have no place in {format}");
        sheet.notes.extend(note_about_frames(&lost, sheet.frames.iter().filter(is_nested)));
        for frame in &mut sheet.frames {
            frame.name = frame.label().into_owned();
            frame.fields.shift_remove("index");
        }
        // What one format says of a page means something else in another.
        for page in &mut sheet.pages {
            page.fields.retain(|key, _| key == "layer");
        }
        sheet.fields.clear();
    }
    if sheet.format != format {
        sheet.originals.clear();
    }
    sheet.format = format;
    if let Some(frame) = sheet.frames.iter().find(|frame| !format.can_state_pose(frame)) {
        return Err(invalid!(
            "frame {:?} is turned or flipped in a way that {format} can't say; repack it",
            frame.label()
        ));
    }
    let is_keyed_by_name = format == Format::JsonHash && sheet.originals.is_empty();
    if is_keyed_by_name && let Some(frame) = sheet.repeated_frames().next() {
        return Err(invalid!("the name {:?} is repeated, and {format} holds each name once", frame.name));
    }
    Ok(())
}

/// For a source whose blocks won't be in what is made from it.
pub(crate) fn decompression_note(made: &Sheet, source: &Sheet, compress: Compression) -> Option<String> {
    let compressed = source.textures().find(|texture| texture.is_compressed())?;
    let is_copied = made.textures().all(|texture| texture.read_from.is_some());
    (compress == Compression::None && !is_copied).then(|| {
        format!(
            "{} is block-compressed. The result isn't, since encoding it again loses quality; set --compress to do so.",
            compressed.file
        )
    })
}
