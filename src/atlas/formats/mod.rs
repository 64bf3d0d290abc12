//! Atlas files. Opening an image finds its metadata, and opening metadata finds its images.

pub(crate) mod beside;
pub(crate) mod edit;
mod find;
pub(crate) mod images;
pub(crate) mod importers;
pub(crate) mod metadata;
pub(crate) mod names;
mod page;
mod settings;
#[cfg(test)]
mod tests;
pub(crate) mod undescribed;

use std::path::Path;

pub(crate) use self::beside::companions::ensure_all_move;
pub(crate) use self::beside::sharers::sharers;
pub(crate) use self::beside::unlisted::{may_have_unlisted_art, unlisted_art};
pub use self::find::DescriptionIndex;
#[cfg(feature = "cli")]
pub(crate) use self::find::{Role, metadata_extension};
pub use self::settings::{Guess, ReadSettings};
use self::undescribed::{grid, loose};
use super::Sheet;
use super::sheet::{Format, UnplacedImage};
use crate::support::{InFile, Progress, Result, Source};
use crate::texture::deep;

const METADATA_EXTENSIONS: &[&str] =
    &["json", "xml", "atlas", "atlas.txt", "plist", "meta", "fnt", "tsx", "tsj", "tmx", "tmj", "ldtk", "tres", "tscn"];

/// Those of every metadata and image file that can be opened, in lower case.
pub(crate) fn extensions() -> Vec<&'static str> {
    METADATA_EXTENSIONS.iter().copied().chain(images::extensions()).collect()
}

/// Whether a file shows that the images round it are no loose sprites.
#[cfg(feature = "gpu")]
pub(crate) fn is_described_asset(file: &Source) -> bool {
    use super::model::formats::{is_model, is_object_code};
    find::looks_like_metadata(file) || (is_model(file) && !is_object_code(file))
}

/// Whether a folder is one of images, and not a world.
pub(crate) fn claims_folder(folder: &Source) -> bool {
    let is_save = |path: &Path| {
        let entries = walkdir::WalkDir::new(path).max_depth(2).into_iter().flatten();
        let mut files = entries.take(loose::FILES_GLANCED_AT).map(|entry| Source::from(entry.path()));
        files.any(|file| !file.is_hidden() && (file.file_name() == "level.dat" || file.extension() == "mca"))
    };
    folder.disk_path().is_some_and(|path| !is_save(path) && loose::has_images(path))
}

/// An atlas, an image, or a folder of loose images. With a grid in `settings`, the frames are its cells,
/// whatever the metadata says.
pub(crate) fn load(source: &Source, settings: &ReadSettings, progress: &Progress) -> Result<Sheet> {
    load_with_index(source, settings, &DescriptionIndex::default(), progress)
}

/// As [`load`], for one of many.
pub(crate) fn load_with_index(
    source: &Source,
    settings: &ReadSettings,
    index: &DescriptionIndex,
    progress: &Progress,
) -> Result<Sheet> {
    if source.is_folder() {
        return loose::read(std::slice::from_ref(source), None, settings, progress);
    }
    progress.begin("Reading the atlas", 1)?;
    let mut sheet = find::atlas_of(source, settings, index).in_file(source)?;
    finish(&mut sheet, settings, index).in_file(source)?;
    Ok(sheet)
}

/// What a pack takes: one atlas, or any number of images and folders. `output` is left out of a folder,
/// so that a second run doesn't pack the first one's pages.
pub(crate) fn load_inputs(
    inputs: &[Source],
    output: &Path,
    settings: &ReadSettings,
    progress: &Progress,
) -> Result<Sheet> {
    match inputs {
        [only] if !only.is_folder() => load(only, settings, progress),
        _ => loose::read(inputs, Some(output), settings, progress),
    }
}

/// For a pack, one sprite with no metadata is a loose image, with no layout to keep. Other sheets stay as they are.
pub(crate) fn loosen_lone_sprite(sheet: &mut Sheet) -> Result<()> {
    let is_one_image = sheet.format == Format::Plain && sheet.frames.len() == 1;
    if is_one_image && sheet.unconfirmed.is_none() {
        sheet.ensure_wholly_read()?;
        sheet.format = Format::Loose;
        sheet.name = loose::NAME.to_owned();
        if sheet.is_guess {
            // Others of its name and size are then sprites too.
            sheet.unplaced.retain(|image| !matches!(image, UnplacedImage::Lookalike(_)));
        }
    }
    Ok(())
}

/// The steps that are the same for every format.
fn finish(sheet: &mut Sheet, settings: &ReadSettings, index: &DescriptionIndex) -> Result<()> {
    if settings.cuts_a_grid() {
        grid::cut(sheet, settings)?;
    }
    for frame in &mut sheet.frames {
        metadata::shapes::read(frame);
    }
    for (index, page) in sheet.pages.iter_mut().enumerate() {
        let usage = metadata::fields::take_usage(&mut page.fields);
        if index == 0 {
            sheet.usage = usage;
        }
    }
    importers::read(sheet, index);
    sheet.notes.extend(clamping_note(sheet));
    sheet.has_swapped_sides = settings.swap_rotated;
    sheet.validate()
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
