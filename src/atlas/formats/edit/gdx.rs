//! Editing a libGDX or Spine `.atlas`.

use super::change::{FrameChange, PageChange};
use super::record::{Entry, FieldChange, Record, Syntax};
use super::text::Edits;
use crate::atlas::formats::metadata::gdx::{self, GdxRecord, PageBlocks};
use crate::atlas::sheet::Format;
use crate::support::Result;

/// Old runtimes take fields by their order, so the old form gets none that it didn't have.
pub(crate) fn edit(text: &str, pages: &[PageChange<'_>], format: Format) -> Result<String> {
    let whole_text = Edits::new(text);
    let extent = |blocks: &PageBlocks<'_>| {
        whole_text.spanning(blocks.page.name, last_line(blocks.regions.last().unwrap_or(&blocks.page)))
    };
    let blocks = gdx::parse(text).pages;
    let sections: Vec<&str> = blocks.iter().map(extent).collect();
    let blank_line = whole_text.line_break().repeat(2);
    super::edit_sections(text, &sections, pages, &blank_line, |index, page| {
        edit_page(sections[index], &blocks[index], page, format)
    })
}

fn edit_page(section: &str, blocks: &PageBlocks<'_>, page: &PageChange<'_>, format: Format) -> Result<String> {
    let mut edits = Edits::new(section);
    if let Some(file) = page.new_file(Some(blocks.page.name)) {
        edits.replace(blocks.page.name, gdx::as_line(file)?);
    }
    let record = record_of(&blocks.page);
    if let Some(size) = page.new_size() {
        record.set_numbers(&mut edits, "size", 0, &size.to_array());
    }
    if format != Format::OldGdx {
        record.change(&mut edits, &page.usage)?;
    }
    for (region, change) in blocks.regions.iter().zip(&page.frames) {
        match change {
            Some(change) => edit_region(&mut edits, &record_of(region), change)?,
            None => edits.remove_with_space(edits.spanning(region.name, last_line(region))),
        }
    }
    edits.finish()
}

fn edit_region(edits: &mut Edits<'_>, record: &Record<'_>, change: &FrameChange<'_>) -> Result<()> {
    let new = change.new;
    record.shift_point(edits, "bounds", change.step());
    record.shift_point(edits, "xy", change.step());
    // Regions are never trimmed, so only a size that was misstated changes.
    if change.was_resized() {
        let size = new.upright_size().as_dvec2().to_array();
        let source_size = new.source_size.as_dvec2().to_array();
        record.set_numbers(edits, "bounds", 2, &size);
        record.set_numbers(edits, "size", 0, &size);
        record.set_numbers(edits, "offsets", 2, &source_size);
        record.set_numbers(edits, "orig", 0, &source_size);
    }
    let mut fields = Vec::new();
    if new.rotation != change.old.rotation {
        fields.push(FieldChange::set("rotate", gdx::rotate(new)));
    }
    fields.extend(change.cell());
    record.change(edits, &fields)
}

fn record_of<'a>(block: &GdxRecord<'a>) -> Record<'a> {
    let entry = |entry: &gdx::GdxEntry<'a>| Entry { key: entry.key.into(), value: entry.value, whole: entry.line };
    Record { syntax: Syntax::Gdx, opening: block.name, entries: block.entries.iter().map(entry).collect() }
}

fn last_line<'a>(block: &GdxRecord<'a>) -> &'a str {
    block.entries.last().map_or(block.name, |entry| entry.line)
}
