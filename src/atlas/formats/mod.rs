//! Atlas files. Opening an image finds its metadata, and opening metadata finds its images.

pub mod container;
pub mod gdx;
mod grid;
mod guess;
pub mod json;
mod loose;
mod page;
mod plist;
pub mod starling;
pub mod unity;

use glam::{UVec2, Vec2Swizzles};
use serde_json::Value;

use self::page::Pages;
use super::settings::Usage;
use super::sheet::{Fields, Format};
use super::{CheckSettings, Map, ReadSettings, Sheet, TexelRect};
use crate::support::error::invalid;
use crate::support::{InFile, Progress, Result, Source, images, limits};

const METADATA_EXTENSIONS: &[&str] = &["json", "xml", "atlas", "plist", "meta"];

/// A file's name and content.
pub type Document = (String, Vec<u8>);

pub fn extensions() -> Vec<&'static str> {
    METADATA_EXTENSIONS.iter().copied().chain(image_extensions()).collect()
}

fn image_extensions() -> impl Iterator<Item = &'static str> {
    images::EXTENSIONS.iter().chain(container::EXTENSIONS).copied()
}

fn is_image(source: &Source) -> bool {
    image_extensions().any(|known| known == source.extension())
}

fn is_folder(source: &Source) -> bool {
    source.disk_path().is_some_and(std::path::Path::is_dir)
}

/// Whether a folder is one of images, and not a world.
pub fn claims_folder(folder: &Source) -> bool {
    let is_save = |path: &std::path::Path| {
        let entries = walkdir::WalkDir::new(path).max_depth(2).into_iter().flatten();
        entries
            .take(loose::FILES_GLANCED_AT)
            .any(|entry| entry.file_name() == "level.dat" || Source::from(entry.path()).extension() == "mca")
    };
    folder.disk_path().is_some_and(|path| !is_save(path) && loose::has_images(path))
}

/// An atlas, an image, or a folder of loose images. With a grid in `settings`, the frames are its cells,
/// whatever the metadata says.
pub fn load(source: &Source, settings: &ReadSettings, progress: &Progress) -> Result<Sheet> {
    if is_folder(source) {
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
pub fn load_inputs(
    inputs: &[Source],
    output: &std::path::Path,
    settings: &ReadSettings,
    progress: &Progress,
) -> Result<Sheet> {
    match inputs {
        [only] if !is_folder(only) && settings.grid.is_some() => load(only, settings, progress),
        [only] if !is_folder(only) => match described(only, settings).in_file(only)? {
            Some(mut sheet) => finish(&mut sheet, settings).in_file(only).map(|()| sheet),
            None if settings.guess == super::settings::Guess::Islands => load(only, settings, progress),
            None => loose::read(inputs, Some(output), settings, progress),
        },
        _ => loose::read(inputs, Some(output), settings, progress),
    }
}

fn finish(sheet: &mut Sheet, settings: &ReadSettings) -> Result<()> {
    if let Some(cell) = settings.grid {
        grid::cut(sheet, cell, settings)?;
    }
    for frame in sheet.frames.iter_mut().filter(|frame| settings.swap_rotated && frame.rotation % 180 == 90) {
        if frame.source_size == frame.upright_size() {
            frame.source_size = frame.source_size.yx();
        }
        frame.rect = TexelRect::sized(frame.rect.min, frame.rect.size().yx());
    }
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
    let colour = if settings.no_maps { own.as_str() } else { Map::split(&own).0 };
    let unnumbered = colour.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let mut stems = vec![own.as_str(), colour, unnumbered, unnumbered.trim_end_matches(['-', '_'])];
    stems.dedup();
    let names =
        stems.iter().flat_map(|stem| METADATA_EXTENSIONS.iter().map(move |extension| format!("{stem}.{extension}")));
    let names = names.chain([format!("{}.meta", source.file_name())]);
    for metadata in names.filter_map(|name| source.sibling(&name)) {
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
    Pages::new(None, settings).add_every_layer(&mut sheet, source)?;
    if settings.grid.is_none() {
        guess::frames(&mut sheet, settings.guess)?;
    }
    Ok(sheet)
}

/// `None` for a well-formed file that is not an atlas's.
fn read_metadata(source: &Source, pages: &mut Pages<'_>) -> Result<Option<Sheet>> {
    let text = source.read_text(limits::METADATA_BYTES)?;
    let mut sheet = Sheet::new(Format::Plain, &source.stem());
    sheet.inputs.push(source.clone());
    let read = match source.extension().as_str() {
        "xml" => starling::read,
        "atlas" => gdx::read,
        "plist" => plist::read,
        "meta" => unity::read,
        _ => json::read,
    };
    read(&mut sheet, source, &text, pages)?;
    Ok((!sheet.pages.is_empty()).then_some(sheet))
}

/// A page's fields, with those that say how the atlas is used.
fn with_usage(mut fields: Fields, usage: &Usage) -> Fields {
    let numbers = [("maxLod", usage.max_lod), ("uvShrink", usage.uv_shrink), ("pinLod", usage.pin_lod)];
    fields.extend(numbers.into_iter().filter_map(|(key, number)| Some((key.to_owned(), number?.into()))));
    fields.extend(usage.compress.map(|format| ("compress".to_owned(), format.to_string().into())));
    fields
}

fn take_usage(fields: &mut Fields) -> Usage {
    let mut take = |key: &str| fields.shift_remove(key).as_ref().and_then(plain_text);
    let mut number = |key: &str, most: &u32| take(key)?.trim().parse().ok().map(|number: u32| number.min(*most));
    Usage {
        max_lod: number("maxLod", CheckSettings::LODS.end()),
        pin_lod: number("pinLod", CheckSettings::LODS.end()),
        uv_shrink: number("uvShrink", Usage::SHRINKS.end()),
        compress: take("compress").and_then(|name| clap::ValueEnum::from_str(&name, true).ok()),
    }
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

/// A coordinate or size from metadata. Some packers write them with a fraction; halves round down.
fn texel_count(number: f64, what: &str, frame: &str) -> Result<u32> {
    if (0.0..=f64::from(i32::MAX)).contains(&number) {
        Ok(number as u32)
    } else {
        Err(invalid!("frame {frame:?} has a {what} of {number}"))
    }
}

fn rect_of([x, y, width, height]: [f64; 4], frame: &str) -> Result<TexelRect> {
    let min = UVec2::new(texel_count(x, "left edge", frame)?, texel_count(y, "top edge", frame)?);
    Ok(TexelRect::sized(min, size_of([width, height], frame)?))
}

fn size_of([width, height]: [f64; 2], frame: &str) -> Result<UVec2> {
    Ok(UVec2::new(texel_count(width, "width", frame)?, texel_count(height, "height", frame)?))
}

/// `N` numbers among commas, braces and spaces, such as `{{0,0},{4,4}}`.
fn numbers_in<const N: usize>(text: &str, key: &str, frame: &str) -> Result<[f64; N]> {
    crate::support::parse::numbers(&text.replace(['{', '}'], ""))
        .map_err(|expected| invalid!("frame {frame:?} has {key} {text:?}: {expected}"))
}
