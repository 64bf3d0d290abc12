//! Editing Starling XML.

use std::borrow::Cow;

use quick_xml::events::attributes::Attribute;

use super::change::{FrameChange, PageChange};
use super::record::{Entry, FieldChange, Record, Syntax};
use super::text::Edits;
use crate::atlas::formats::metadata::starling::{FRAME_ELEMENT, NEXT, PAGE_ELEMENT};
use crate::atlas::formats::metadata::xml::{self, Element, Tree};
use crate::support::Result;

/// `link` is the change to the name of the next file, if there is one.
pub(crate) fn edit(text: &str, pages: &[PageChange<'_>], link: Option<FieldChange>) -> Result<String> {
    let tree = Tree::parse(text)?;
    let atlases = tree.outermost(PAGE_ELEMENT);
    let edit_page = |index: usize, page: &PageChange<'_>| {
        let atlas = atlases[index];
        let mut edits = Edits::new(atlas.whole);
        edit_atlas(&mut edits, atlas, page, link.clone())?;
        for (element, change) in tree.outermost_in(atlas, FRAME_ELEMENT).into_iter().zip(&page.frames) {
            match change {
                Some(change) => edit_frame(&mut edits, &Record::from_element(element)?, change)?,
                None => edits.remove_with_space(element.whole),
            }
        }
        edits.finish()
    };
    let sections: Vec<&str> = atlases.iter().map(|atlas| atlas.whole).collect();
    super::edit_sections(text, &sections, pages, "\n", edit_page)
}

/// Makes a file name the one that follows it, or none.
pub(crate) fn link_to(next: Option<&str>) -> FieldChange {
    FieldChange { key: NEXT, value: next.map(Into::into) }
}

fn edit_atlas(
    edits: &mut Edits<'_>,
    atlas: Element<'_>,
    page: &PageChange<'_>,
    link: Option<FieldChange>,
) -> Result<()> {
    let record = Record::from_element(atlas)?;
    if let Some(size) = page.new_size() {
        record.set_pair(edits, ["width", "height"], size);
    }
    let attributes = atlas.attributes()?;
    let image = attributes.iter().find(|attribute| attribute.key.0 == "imagePath").map(xml::value_of).transpose()?;
    let mut fields = page.usage.clone();
    if let Some(file) = page.new_file(image.as_deref()) {
        fields.push(FieldChange::set("imagePath", file));
    }
    fields.extend(link);
    record.change(edits, &fields)
}

fn edit_frame(edits: &mut Edits<'_>, record: &Record<'_>, change: &FrameChange<'_>) -> Result<()> {
    let new = change.new;
    record.shift_pair(edits, ["x", "y"], change.step());
    let mut fields = change.pose_and_cell();
    if change.was_resized() {
        record.set_pair(edits, ["width", "height"], new.rect.size().as_dvec2());
    }
    if change.was_trimmed() {
        fields.push(FieldChange::set("frameX", -i64::from(new.offset.x)));
        fields.push(FieldChange::set("frameY", -i64::from(new.offset.y)));
        fields.push(FieldChange::set("frameWidth", new.source_size.x));
        fields.push(FieldChange::set("frameHeight", new.source_size.y));
    } else if change.was_resized() {
        record.set_pair(edits, ["frameWidth", "frameHeight"], new.source_size.as_dvec2());
    }
    record.change(edits, &fields)
}

impl<'a> Record<'a> {
    pub(crate) fn from_element(element: Element<'a>) -> Result<Self> {
        let tag = Edits::new(element.tag);
        let entry = |Attribute { key, value }| {
            let Cow::Borrowed(value) = value else { unreachable!("a value that isn't unescaped is borrowed") };
            let closing_quote = &tag.between(value, &element.tag[element.tag.len()..])[..1];
            Entry { key: key.0.into(), value, whole: tag.spanning(key.0, closing_quote) }
        };
        let entries = element.attributes()?.into_iter().map(entry).collect();
        Ok(Self { syntax: Syntax::Attributes, opening: element.name, entries })
    }
}
