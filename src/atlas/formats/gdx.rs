//! libGDX and Spine `.atlas`, in the old form (`xy`, `size`, `orig`, `offset`) and the new (`bounds`, `offsets`).
//!
//! A line with a colon is a field of the page or region above it. A line without one starts a page if a
//! blank line is before it, and else a region.

use glam::{DVec2, IVec2};
use serde_json::Value;

use super::page::Pages;
use super::{Document, numbers_in, plain_text, rect_of, size_of, with_usage};
use crate::atlas::sheet::{Fields, Format};
use crate::atlas::{Frame, Sheet};
use crate::support::error::invalid;
use crate::support::{Result, Source};

pub(super) fn read(sheet: &mut Sheet, source: &Source, text: &str, pages: &mut Pages<'_>) -> Result<()> {
    sheet.format = Format::Gdx;
    let mut lines = text.split_terminator(if text.contains('\n') { '\n' } else { '\r' }).map(str::trim).peekable();
    let mut page = None;
    while let Some(line) = lines.next() {
        if line.is_empty() {
            page = None;
            continue;
        }
        if let Some((key, value)) = line.split_once(':').filter(|_| sheet.pages.is_empty()) {
            sheet.fields.insert(key.trim().to_owned(), value.trim().into());
            continue;
        }
        let entries = std::iter::from_fn(|| lines.next_if(|line| line.contains(':'))?.split_once(':'));
        let fields: Fields = entries.map(|(key, value)| (key.trim().to_owned(), value.trim().into())).collect();
        match page {
            None => page = Some(pages.add(sheet, source, Some(line), fields)?),
            Some(page) => {
                if fields.contains_key("xy") {
                    sheet.format = Format::OldGdx;
                }
                sheet.frames.push(frame(line, page, fields)?);
            }
        }
    }
    Ok(())
}

fn frame(name: &str, page: usize, mut fields: Fields) -> Result<Frame> {
    let counter_clockwise = match fields.shift_remove("rotate").as_ref().and_then(Value::as_str) {
        None | Some("false" | "0") => 0,
        Some("true" | "90") => 90,
        Some("180") => 180,
        Some("270") => 270,
        Some(other) => return Err(invalid!("frame {name:?} has rotate {other:?}, which is not a quarter turn")),
    };
    // The new form has in one field what the old has in two.
    let mut four = |both: &str, halves: [&str; 2]| -> Result<[Option<[f64; 2]>; 2]> {
        let mut take = |key: &str| fields.shift_remove(key).as_ref().and_then(plain_text);
        if let Some(text) = take(both) {
            return numbers_in(&text, both, name).map(|[a, b, c, d]| [Some([a, b]), Some([c, d])]);
        }
        let [first, second] = halves.map(|key| take(key).map(|text| numbers_in(&text, key, name)).transpose());
        Ok([first?, second?])
    };
    let [Some([x, y]), Some([width, height])] = four("bounds", ["xy", "size"])? else {
        return Err(invalid!("frame {name:?} has no bounds"));
    };
    let upright = rect_of([x, y, width, height], name)?;
    let [offset, original] = four("offsets", ["offset", "orig"])?;
    let source_size = size_of(original.filter(|size| *size != [0.0; 2]).unwrap_or([width, height]), name)?;
    let from_bottom = DVec2::from(offset.unwrap_or_default());
    let offset = from_bottom.with_y(f64::from(source_size.y) - height - from_bottom.y).floor().as_ivec2();
    let turned = Frame::turned(name.to_owned(), page, upright, (360 - counter_clockwise) % 360);
    Ok(Frame { source_size, offset, fields, ..turned })
}

pub fn write(sheet: &Sheet) -> Result<Vec<Document>> {
    // Old readers take fields by their order, so that form gets none that it didn't have.
    let is_old = sheet.format == Format::OldGdx;
    let mut lines = entries(&sheet.fields, "", is_old);
    for (index, page) in sheet.pages.iter().enumerate() {
        let mut fields = Fields::from_iter([("size".to_owned(), Value::Null)]);
        fields.extend(if is_old { page.fields.clone() } else { with_usage(page.fields.clone(), &sheet.usage) });
        fields.insert("size".to_owned(), page.size().to_array().as_slice().into());
        fields.entry("filter").or_insert("MipMapLinearLinear,Linear".into());
        fields.extend(page.premultiplied.then(|| ("pma".to_owned(), true.into())));
        lines.extend((is_old || index > 0).then(String::new));
        lines.push(as_line(&page.colour().file)?);
        lines.extend(entries(&fields, "", is_old));
        for (_, frame) in sheet.frames_on(index) {
            lines.push(as_line(&frame.name)?);
            lines.extend(entries(&frame_fields(frame, is_old), if is_old { "  " } else { "" }, is_old));
        }
    }
    Ok(vec![(format!("{}.atlas", sheet.name), (lines.join("\n") + "\n").into_bytes())])
}

fn as_line(name: &str) -> Result<String> {
    if name.is_empty() || name.trim() != name || name.contains([':', '\n', '\r']) {
        return Err(invalid!(
            "the name {name:?} can't be in a libGDX atlas, which has no way to quote a colon or a line break"
        ));
    }
    Ok(name.to_owned())
}

fn entries(fields: &Fields, indent: &str, is_old: bool) -> Vec<String> {
    let entry = |(key, value): (&String, &Value)| {
        let text = plain_text(value)?;
        let is_one_entry = !key.contains(':') && !(key.clone() + &text).contains(['\n', '\r']);
        is_one_entry.then(|| format!("{indent}{key}:{}{text}", if is_old { " " } else { "" }))
    };
    fields.iter().filter_map(entry).collect()
}

fn frame_fields(frame: &Frame, is_old: bool) -> Fields {
    let (corner, size, original) =
        (frame.rect.min.as_ivec2(), frame.upright_size().as_ivec2(), frame.source_size.as_ivec2());
    let offset = frame.offset.with_y(original.y.wrapping_sub(size.y).wrapping_sub(frame.offset.y));
    let numbers = |pairs: &[IVec2]| Value::from_iter(pairs.iter().flat_map(IVec2::to_array));
    let rotate = match frame.rotation {
        0 | 270 => Value::from(frame.rotation != 0),
        clockwise => Value::from(360 - clockwise),
    };
    let kept = |key: &'static str| Some((key, frame.fields.get(key)?.clone()));
    let known = if is_old {
        let placed = [("rotate", rotate), ("xy", numbers(&[corner])), ("size", numbers(&[size]))];
        let trim = [("orig", numbers(&[original])), ("offset", numbers(&[offset]))];
        placed.into_iter().chain(kept("split")).chain(kept("pad")).chain(trim).collect::<Vec<_>>()
    } else {
        let offsets = frame.is_trimmed().then(|| ("offsets", numbers(&[offset, original])));
        let rotate = (frame.rotation != 0).then_some(("rotate", rotate));
        kept("index").into_iter().chain([("bounds", numbers(&[corner, size]))]).chain(offsets).chain(rotate).collect()
    };
    let mut fields: Fields = known.into_iter().map(|(key, value)| (key.to_owned(), value)).collect();
    frame.fields.iter().for_each(|(key, value)| _ = fields.entry(key).or_insert_with(|| value.clone()));
    fields
}
