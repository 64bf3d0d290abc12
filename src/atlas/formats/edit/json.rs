//! Editing TexturePacker JSON and its dialects.

use std::fmt;

use rustc_hash::FxHashSet;
use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::change::{FrameChange, PageChange};
use super::record::{Entry, FieldChange, Record, Syntax};
use super::text::Edits;
use crate::atlas::Map;
use crate::atlas::formats::metadata::json::{LINKS, read_error};
use crate::atlas::formats::metadata::shapes::CORNERS_KEY;
use crate::support::Result;

/// A file of one page. `links` are the other pages' files, if they have changed.
pub(crate) fn edit_pack(text: &str, page: &PageChange<'_>, links: Option<Vec<&str>>) -> Result<String> {
    let mut edits = Edits::new(text);
    let root = Record::from_json(text.trim())?;
    edit_frames(&mut edits, &root, page)?;
    keep_own_animations(&mut edits, &root, page)?;

    let mut fields = page.usage.clone();
    if let Some(links) = links {
        fields.push(FieldChange::set(LINKS, links));
    }
    match root.get("meta").filter(|meta| meta.starts_with('{')) {
        Some(meta) => edit_page(&mut edits, &Record::from_json(meta)?, page, fields)?,
        None if fields.is_empty() => {}
        None => {
            let meta: Value = fields.into_iter().filter_map(|field| Some((field.key, field.value?))).collect();
            root.change(&mut edits, &[FieldChange::set("meta", meta)])?;
        }
    }
    edits.finish()
}

/// A Phaser 3 file, with its pages in `textures`.
pub(crate) fn edit_textures(text: &str, pages: &[PageChange<'_>]) -> Result<String> {
    let root = Record::from_json(text.trim())?;
    let textures = Record::from_json(root.get("textures").unwrap_or_default())?;
    let sections: Vec<&str> = textures.entries.iter().map(|entry| entry.value).collect();
    super::edit_sections(text, &sections, pages, ", ", |index, page| {
        let section = sections[index];
        let mut edits = Edits::new(section);
        let texture = Record::from_json(section)?;
        edit_frames(&mut edits, &texture, page)?;
        edit_page(&mut edits, &texture, page, page.usage.clone())?;
        edits.finish()
    })
}

fn edit_page(
    edits: &mut Edits<'_>,
    record: &Record<'_>,
    page: &PageChange<'_>,
    mut fields: Vec<FieldChange>,
) -> Result<()> {
    let text_of = |key: &str| serde_json::from_str::<String>(record.get(key)?).ok();
    if let Some(file) = page.new_file(text_of("image").as_deref()) {
        fields.push(FieldChange::set("image", file));
    }
    if let Some(stated) = text_of("normalMap")
        && let Some(normals) = page.new.maps.get(&Map::Normal)
        && stated != normals.file
    {
        fields.push(FieldChange::set("normalMap", normals.file.as_str()));
    }
    if let Some(stated) = object_in(record, "size")?
        && let Some(size) = page.new_size()
    {
        stated.set_pair(edits, ["w", "h"], size);
    }
    record.change(edits, &fields)
}

fn edit_frames(edits: &mut Edits<'_>, parent: &Record<'_>, page: &PageChange<'_>) -> Result<()> {
    if page.frames.is_empty() {
        return Ok(());
    }
    let Some(frames) = parent.get("frames") else { return Ok(()) };
    let frames = Record::from_json(frames)?;
    frames.retain(edits, &page.is_kept());
    for (entry, change) in frames.entries.iter().zip(&page.frames) {
        if let Some(change) = change {
            edit_frame(edits, &Record::from_json(entry.value)?, change)?;
        }
    }
    Ok(())
}

fn edit_frame(edits: &mut Edits<'_>, record: &Record<'_>, change: &FrameChange<'_>) -> Result<()> {
    let new = change.new;
    let size = new.upright_size();
    let rect = object_in(record, "frame")?;
    match &rect {
        Some(rect) => rect.shift_pair(edits, ["x", "y"], change.step()),
        // It is an array of the four numbers.
        None => record.shift_point(edits, "frame", change.step()),
    }
    record.shift_points(edits, CORNERS_KEY, change.step());

    let mut fields = change.pose_and_cell();
    if change.was_resized() {
        match &rect {
            Some(rect) => rect.set_pair(edits, ["w", "h"], size.as_dvec2()),
            None => record.set_numbers(edits, "frame", 2, &size.as_dvec2().to_array()),
        }
        match object_in(record, "spriteSourceSize")? {
            Some(stated) => {
                stated.set_pair(edits, ["w", "h"], size.as_dvec2());
                if change.was_trimmed() {
                    stated.set_pair(edits, ["x", "y"], new.offset.as_dvec2());
                }
            }
            None if change.was_trimmed() => {
                let trimmed_rect = json!({"x": new.offset.x, "y": new.offset.y, "w": size.x, "h": size.y});
                fields.push(FieldChange::set("spriteSourceSize", trimmed_rect));
            }
            None => {}
        }
        match object_in(record, "sourceSize")? {
            Some(stated) => stated.set_pair(edits, ["w", "h"], new.source_size.as_dvec2()),
            None if change.was_trimmed() => {
                fields.push(FieldChange::set("sourceSize", json!({"w": new.source_size.x, "h": new.source_size.y})));
            }
            None => {}
        }
    }
    if change.was_trimmed() {
        fields.push(FieldChange::set("trimmed", true));
    }
    record.change(edits, &fields)
}

/// Of the pages that one was split into, an animation goes to that of its first frame.
fn keep_own_animations(edits: &mut Edits<'_>, root: &Record<'_>, page: &PageChange<'_>) -> Result<()> {
    if page.departed.is_empty() {
        return Ok(());
    }
    let Some(animations) = object_in(root, "animations")? else { return Ok(()) };
    let kept: FxHashSet<&str> = page.frames.iter().flatten().map(|change| change.new.name.as_str()).collect();
    let is_own = |animation: &Entry<'_>| {
        let frames: Value = serde_json::from_str(animation.value).unwrap_or_default();
        let first = frames[0].as_str().unwrap_or_default();
        kept.contains(first) || (page.is_first && !page.departed.contains(first))
    };
    animations.retain(edits, &animations.entries.iter().map(is_own).collect::<Vec<_>>());
    Ok(())
}

fn object_in<'a>(record: &Record<'a>, key: &str) -> Result<Option<Record<'a>>> {
    record.get(key).filter(|value| value.starts_with('{')).map(Record::from_json).transpose()
}

impl<'a> Record<'a> {
    /// An object, or an array as a record whose keys are empty.
    pub(crate) fn from_json(text: &'a str) -> Result<Self> {
        let entries = serde_json::Deserializer::from_str(text).deserialize_any(EntryVisitor(Edits::new(text)));
        Ok(Self { entries: entries.map_err(read_error)?, syntax: Syntax::Json, opening: &text[..1] })
    }
}

/// It has the text to find each entry's extent in.
struct EntryVisitor<'a>(Edits<'a>);

impl<'a> Visitor<'a> for EntryVisitor<'a> {
    type Value = Vec<Entry<'a>>;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("an object or an array")
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut list: A) -> Result<Self::Value, A::Error> {
        let mut entries = Vec::new();
        while let Some(item) = list.next_element::<&RawValue>()? {
            entries.push(Entry { key: "".into(), value: item.get(), whole: item.get() });
        }
        Ok(entries)
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut entries = Vec::new();
        while let Some((key, value)) = map.next_entry::<&RawValue, &RawValue>()? {
            let name: String = serde_json::from_str(key.get()).map_err(serde::de::Error::custom)?;
            entries.push(Entry {
                key: name.into(),
                value: value.get(),
                whole: self.0.spanning(key.get(), value.get()),
            });
        }
        Ok(entries)
    }
}
