//! Editing a Cocos plist. A binary one is edited as the XML that it stands for.

use rustc_hash::FxHashMap;

use super::change::{FrameChange, PageChange};
use super::record::{Entry, FieldChange, Record, Syntax};
use super::text::Edits;
use crate::atlas::formats::metadata::plist as cocos;
use crate::atlas::formats::metadata::plist::IMAGE_KEYS;
use crate::atlas::formats::metadata::shapes::CORNERS_KEY;
use crate::atlas::formats::metadata::xml::{Element, Tree};
use crate::atlas::sheet::OriginalFile;
use crate::support::error::invalid;
use crate::support::{Error, Result};

pub(crate) fn edit(original: &OriginalFile, page: &PageChange<'_>) -> Result<Vec<u8>> {
    if original.text_file.is_some() {
        return Ok(original.encode(&edit_xml(original.text(), page)?));
    }
    let mut xml = Vec::new();
    cocos::parse(&original.bytes)?.to_writer_xml(&mut xml).map_err(cannot_edit)?;
    let xml = String::from_utf8(xml).map_err(cannot_edit)?;
    let edited = edit_xml(&xml, page)?;
    if edited == xml {
        return Ok(original.bytes.clone());
    }
    let mut binary = Vec::new();
    cocos::parse(edited.as_bytes())?.to_writer_binary(&mut binary).map_err(cannot_edit)?;
    Ok(binary)
}

fn cannot_edit(cause: impl std::fmt::Display) -> Error {
    invalid!("the plist can't be edited: {cause}; convert it with --metadata json")
}

fn edit_xml(text: &str, page: &PageChange<'_>) -> Result<String> {
    let tree = Tree::parse(text)?;
    let root = *tree.outermost("dict").first().ok_or_else(|| cannot_edit("it is neither XML nor binary"))?;
    let root = Dictionary::parse(&tree, root)?;
    let mut edits = Edits::new(text);

    let changes: FxHashMap<&str, &FrameChange<'_>> =
        page.frames.iter().flatten().map(|change| (change.old.name.as_str(), change)).collect();
    let frames = root.inner(&tree, "frames")?.ok_or_else(|| cannot_edit("it has no frames"))?;
    for (entry, element) in frames.record.entries.iter().zip(frames.values) {
        let change =
            changes.get(&*entry.key).ok_or_else(|| cannot_edit(format!("frame {:?} is unclear", entry.key)))?;
        edit_frame(&mut edits, &Dictionary::parse(&tree, element)?.record, change)?;
    }

    // Format 0 has the size here.
    if let Some(size) = page.new_size()
        && let Some(texture) = root.inner(&tree, "texture")?
    {
        texture.record.set_pair(&mut edits, ["width", "height"], size);
    }
    if let Some(metadata) = root.inner(&tree, "metadata")? {
        edit_metadata(&mut edits, &metadata, page)?;
    }
    edits.finish()
}

fn edit_metadata(edits: &mut Edits<'_>, metadata: &Dictionary<'_>, page: &PageChange<'_>) -> Result<()> {
    if let Some(size) = page.new_size() {
        metadata.record.set_numbers(edits, "size", 0, &size.to_array());
    }
    let mut renamed = Vec::new();
    let mut is_named_rightly = false;
    for key in IMAGE_KEYS {
        let stated = metadata.value(key).map(text_of).transpose()?.filter(|stated| !stated.is_empty());
        match page.new_file(stated.as_deref()) {
            Some(file) => renamed.push(FieldChange::set(key, file)),
            None => is_named_rightly |= stated.is_some(),
        }
    }
    let mut fields = page.usage.clone();
    if !is_named_rightly {
        fields.extend(renamed);
    }
    metadata.record.change(edits, &fields)
}

/// Formats 0 to 3 each have only some of these fields.
fn edit_frame(edits: &mut Edits<'_>, record: &Record<'_>, change: &FrameChange<'_>) -> Result<()> {
    const RECTS: [&str; 2] = ["frame", "textureRect"];
    const TRIMMED_RECTS: [&str; 2] = ["sourceColorRect", "spriteColorRect"];
    const OFFSETS: [&str; 2] = ["offset", "spriteOffset"];
    const SOURCE_SIZES: [&str; 2] = ["sourceSize", "spriteSourceSize"];
    let new = change.new;
    for key in RECTS {
        record.shift_point(edits, key, change.step());
    }
    record.shift_pair(edits, ["x", "y"], change.step());
    record.shift_points(edits, CORNERS_KEY, change.step());

    if change.was_resized() {
        let size = new.upright_size().as_dvec2();
        for key in RECTS.into_iter().chain(TRIMMED_RECTS) {
            record.set_numbers(edits, key, 2, &size.to_array());
        }
        record.set_numbers(edits, "spriteSize", 0, &size.to_array());
        record.set_pair(edits, ["width", "height"], size);
        for key in SOURCE_SIZES {
            record.set_numbers(edits, key, 0, &new.source_size.as_dvec2().to_array());
        }
    }
    if change.was_trimmed() {
        let states =
            |keys: [&str; 2], in_format_0: &str| keys.into_iter().chain([in_format_0]).any(|key| record.has(key));
        if !states(OFFSETS, "offsetX") || !states(SOURCE_SIZES, "originalWidth") {
            return Err(cannot_edit(format!("frame {:?} has no offset or source size to trim by", new.name)));
        }
        let offset = cocos::offset_from_centre(new);
        for key in TRIMMED_RECTS {
            record.set_numbers(edits, key, 0, &new.offset.as_dvec2().to_array());
        }
        for key in OFFSETS {
            record.set_numbers(edits, key, 0, &offset.to_array());
        }
        // Each is replaced whole, since an integer may have to become a half.
        let mut fields = vec![
            FieldChange::set("offsetX", offset.x),
            FieldChange::set("offsetY", offset.y),
            FieldChange::set("spriteTrimmed", true),
        ];
        fields.retain(|field| record.has(field.key));
        record.change(edits, &fields)?;
    }
    Ok(())
}

struct Dictionary<'a> {
    record: Record<'a>,
    /// For each of its entries.
    values: Vec<Element<'a>>,
}

impl<'a> Dictionary<'a> {
    fn parse(tree: &Tree<'a>, element: Element<'a>) -> Result<Self> {
        let text = Edits::new(element.whole);
        let mut entries = Vec::new();
        let mut values = Vec::new();
        for [key, value] in tree.children(element).as_chunks().0 {
            let whole = text.spanning(key.whole, value.whole);
            entries.push(Entry { key: text_of(*key)?.into(), value: value.whole, whole });
            values.push(*value);
        }
        let opening = text.spanning(element.whole, &element.content[..0]);
        Ok(Self { record: Record { syntax: Syntax::Plist, opening, entries }, values })
    }

    fn value(&self, key: &str) -> Option<Element<'a>> {
        self.record.entries.iter().rposition(|entry| entry.key == key).map(|index| self.values[index])
    }

    /// An empty one is passed over, since it may have no inside to add to.
    fn inner(&self, tree: &Tree<'a>, key: &str) -> Result<Option<Self>> {
        let element = self.value(key).filter(|element| element.name == "dict" && !element.content.is_empty());
        element.map(|element| Self::parse(tree, element)).transpose()
    }
}

fn text_of(element: Element<'_>) -> Result<String> {
    Ok(quick_xml::escape::unescape(element.content).map_err(cannot_edit)?.into_owned())
}
