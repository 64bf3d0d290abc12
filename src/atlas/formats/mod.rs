//! Atlas files. Opening an image finds its metadata, and opening metadata finds its images.

pub mod beside;
pub mod edit;
mod grid;
mod guess;
pub mod images;
mod loose;
pub mod metadata;
mod page;
mod settings;

use std::path::Path;

use serde_json::Value;

pub use self::beside::companions::ensure_all_move;
pub use self::beside::sharers::sharers;
use self::images::is_image;
use self::page::Pages;
pub use self::settings::{Guess, ReadSettings};
use super::Sheet;
use super::sheet::map::MapName;
use super::sheet::{Fields, Format, OriginalFile, UnplacedImage, Usage};
use crate::support::error::invalid;
use crate::support::{InFile, Progress, Result, Source};
use crate::texture::deep;

const METADATA_EXTENSIONS: &[&str] = &["json", "xml", "atlas", "plist", "meta"];

/// A file's name and content.
pub type Document = (String, Vec<u8>);

pub fn extensions() -> Vec<&'static str> {
    METADATA_EXTENSIONS.iter().copied().chain(images::extensions()).collect()
}

/// Whether a folder is one of images, and not a world.
pub fn claims_folder(folder: &Source) -> bool {
    let is_save = |path: &Path| {
        let entries = walkdir::WalkDir::new(path).max_depth(2).into_iter().flatten();
        let mut files = entries.take(loose::FILES_GLANCED_AT).map(|entry| Source::from(entry.path()));
        files.any(|file| !file.is_hidden() && (file.file_name() == "level.dat" || file.extension() == "mca"))
    };
    folder.disk_path().is_some_and(|path| !is_save(path) && loose::has_images(path))
}

/// An atlas, an image, or a folder of loose images. With a grid in `settings`, the frames are its cells,
/// whatever the metadata says.
pub fn load(source: &Source, settings: &ReadSettings, progress: &Progress) -> Result<Sheet> {
    if source.is_folder() {
        return loose::read(std::slice::from_ref(source), None, settings, progress);
    }
    progress.begin("Reading the atlas", 1)?;
    let load = || {
        let mut sheet = match described(source, settings)? {
            Some(sheet) => sheet,
            None => undescribed(source, settings)?,
        };
        finish(&mut sheet, settings).map(|()| sheet)
    };
    load().in_file(source)
}

/// What a pack takes: one atlas, or any number of images and folders. `output` is left out of a folder,
/// so that a second run doesn't pack the first one's pages.
pub fn load_inputs(inputs: &[Source], output: &Path, settings: &ReadSettings, progress: &Progress) -> Result<Sheet> {
    match inputs {
        [only] if !only.is_folder() => {
            let mut sheet = load(only, settings, progress)?;
            let is_one_image = sheet.format == Format::Plain && sheet.frames.len() == 1;
            if is_one_image && sheet.unconfirmed.is_none() {
                sheet.ensure_wholly_read().in_file(only)?;
                // It is a sprite to pack, with no layout to keep. Others of its name and size are then sprites too.
                sheet.format = Format::Loose;
                sheet.unplaced.retain(|image| !(sheet.is_guess && matches!(image, UnplacedImage::Lookalike(_))));
                loose::NAME.clone_into(&mut sheet.name);
            }
            Ok(sheet)
        }
        _ => loose::read(inputs, Some(output), settings, progress),
    }
}

fn finish(sheet: &mut Sheet, settings: &ReadSettings) -> Result<()> {
    if let Some(cell) = settings.grid {
        grid::cut(sheet, cell, settings)?;
    }
    sheet.frames.iter_mut().for_each(metadata::shapes::read);
    sheet.notes.extend(clamping_note(sheet));
    sheet.has_swapped_sides = settings.swap_rotated;
    let usages: Vec<Usage> = sheet.pages.iter_mut().map(|page| take_usage(&mut page.fields)).collect();
    sheet.usage = usages.first().copied().unwrap_or_default();
    sheet.validate()
}

/// The atlas that a metadata file describes, or that an image is a page of. `None` for an image with no
/// metadata.
fn described(source: &Source, settings: &ReadSettings) -> Result<Option<Sheet>> {
    source.byte_len()?;
    if METADATA_EXTENSIONS.contains(&source.extension().as_str()) {
        let sheet = read_metadata(source, &mut Pages::new(None, settings))?;
        return sheet.map(Some).ok_or_else(|| invalid!("this is not an atlas: it describes no page and no frames"));
    }
    if !is_image(source) {
        return Err(invalid!("this is not a supported kind of atlas, which are .{}", extensions().join(", .")));
    }
    if settings.grid.is_some() {
        return Ok(None);
    }
    // A later page or a map has more in its name than its metadata has.
    let own = source.stem();
    let colour = if settings.no_maps { own.as_str() } else { MapName::parse(&own).base };
    let unnumbered = colour.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let mut stems = vec![own.as_str(), colour, unnumbered, unnumbered.trim_end_matches(['-', '_'])];
    stems.dedup();
    let names =
        stems.iter().flat_map(|stem| METADATA_EXTENSIONS.iter().map(move |extension| format!("{stem}.{extension}")));
    let names = names.chain([format!("{}.meta", source.file_name())]);
    for metadata in names.filter_map(|name| source.sibling(&name)).filter(|metadata| !metadata.is_hidden()) {
        let is_this_image = |input: &Source| input.file_name().to_lowercase() == source.file_name().to_lowercase();
        match read_metadata(&metadata, &mut Pages::new(Some(source), settings)).in_file(&metadata) {
            Ok(Some(sheet)) if sheet.inputs.iter().any(is_this_image) => return Ok(Some(sheet)),
            Err(error) if metadata.stem().to_lowercase().starts_with(&own.to_lowercase()) => return Err(error),
            _ => {}
        }
    }
    Ok(None)
}

fn undescribed(source: &Source, settings: &ReadSettings) -> Result<Sheet> {
    let mut sheet = Sheet::new(Format::Plain, &source.stem());
    let mut pages = Pages::new(None, settings);
    pages.add_every_layer(&mut sheet, source)?;
    beside::companions::attach(&mut sheet, &mut pages)?;
    if settings.grid.is_none() {
        guess::frames(&mut sheet, settings.guess)?;
    }
    Ok(sheet)
}

/// `None` for a well-formed file that is not an atlas's.
fn read_metadata(source: &Source, pages: &mut Pages<'_>) -> Result<Option<Sheet>> {
    let mut sheet = Sheet::new(Format::Plain, &source.stem());
    let read = match source.extension().as_str() {
        "xml" => metadata::starling::read,
        "atlas" => metadata::gdx::read,
        "plist" => metadata::plist::read,
        "meta" => metadata::unity::read,
        _ => metadata::json::read,
    };
    read(&mut sheet, OriginalFile::read(source)?, pages)?;
    if sheet.pages.is_empty() {
        return Ok(None);
    }
    beside::companions::attach(&mut sheet, pages)?;
    Ok(Some(sheet))
}

/// The fields that say how an atlas is used, each with its value if it has one.
fn usage_fields(usage: &Usage) -> [(&'static str, Option<Value>); 4] {
    [
        ("maxLod", usage.max_lod.map(Value::from)),
        ("uvShrink", usage.uv_shrink.map(Value::from)),
        ("pinLod", usage.pin_lod.map(Value::from)),
        ("compress", usage.compress.map(|format| format.to_string().into())),
    ]
}

/// A page's fields, with those that say how the atlas is used.
fn with_usage(mut fields: Fields, usage: &Usage) -> Fields {
    fields.extend(usage_fields(usage).into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?))));
    fields
}

fn take_usage(fields: &mut Fields) -> Usage {
    let mut take = |key: &str| fields.shift_remove(key).as_ref().and_then(plain_text);
    let mut number = |key: &str, most: &u32| take(key)?.trim().parse().ok().map(|number: u32| number.min(*most));
    Usage {
        max_lod: number("maxLod", Usage::LODS.end()),
        pin_lod: number("pinLod", Usage::LODS.end()),
        uv_shrink: number("uvShrink", Usage::SHRINKS.end()),
        compress: take("compress").and_then(|name| name.parse().ok()),
    }
}

/// For a sheet with floats that the 8-bit copy can't tell apart.
fn clamping_note(sheet: &Sheet) -> Option<String> {
    let is_past_range = |image| deep::as_floats(image).iter().any(|value| !(0.0..=1.0).contains(value));
    let mut floats = sheet.textures().filter(|texture| texture.encoding.depth.is_float());
    let clamped = floats.find(|texture| texture.deep.first().is_some_and(|image| is_past_range(image)))?;
    Some(format!(
        "{} has values outside 0 to 1. A fix keeps them, but bleed between them isn't measured.",
        clamped.file
    ))
}

/// A field as formats without nesting hold it. `None` for one that they can't.
fn plain_text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Bool(_) | Value::Number(_) => Some(value.to_string()),
        Value::Array(items) if items.iter().all(Value::is_number) => {
            Some(items.iter().map(Value::to_string).collect::<Vec<_>>().join(","))
        }
        _ => None,
    }
}

/// The name of the metadata file for a page, in formats that have one for each.
fn document_name(sheet: &Sheet, page: usize, extension: &str) -> String {
    if page == 0 { format!("{}.{extension}", sheet.name) } else { format!("{}-{page}.{extension}", sheet.name) }
}
