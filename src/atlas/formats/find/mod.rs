//! From the file that the user opened to the whole atlas: an image finds its metadata, and metadata its images.

mod index;
mod kind;
mod original;
#[cfg(feature = "cli")]
mod role;

pub use self::index::DescriptionIndex;
pub(crate) use self::kind::metadata_extension;
#[cfg(feature = "cli")]
pub(crate) use self::role::Role;
#[cfg(feature = "gpu")]
pub(crate) use self::role::looks_like_metadata;
use super::beside::companions;
use super::images::is_image;
use super::metadata::unity;
use super::names::{self, SAVED_FRAMES_ENDING};
use super::page::PageReader;
use super::undescribed::guess;
use super::{Guess, ReadSettings, extensions};
use crate::atlas::Sheet;
use crate::atlas::sheet::{Format, OriginalFile};
use crate::support::error::invalid;
use crate::support::{InFile, Result, Source};

/// The atlas that a metadata file describes, or that an image is a page of.
pub(crate) fn atlas_of(source: &Source, settings: &ReadSettings, index: &DescriptionIndex) -> Result<Sheet> {
    source.ensure_exists()?;
    if metadata_extension(source).is_some() {
        let sheet = read_metadata(source, &mut PageReader::new(None, settings, index))?;
        return sheet.ok_or_else(|| invalid!("this is not an atlas: it describes no page and no frames"));
    }
    if !is_image(source) {
        return Err(invalid!("this is not a supported kind of atlas, which are .{}", extensions().join(", .")));
    }
    if !settings.cuts_a_grid()
        && let Some(sheet) = read_metadata_of(source, settings, index)?
    {
        return Ok(sheet);
    }
    read_image_alone(source, settings, index)
}

/// `None` if no metadata has this image among its pages or their maps.
fn read_metadata_of(image: &Source, settings: &ReadSettings, index: &DescriptionIndex) -> Result<Option<Sheet>> {
    let is_this_image = |input: &Source| input.file_name().to_lowercase() == image.file_name().to_lowercase();
    for metadata in index.candidates(image) {
        match read_metadata(&metadata, &mut PageReader::new(Some(image), settings, index)).in_file(&metadata) {
            Ok(Some(sheet)) if sheet.inputs.iter().any(is_this_image) => return Ok(Some(sheet)),
            Err(error) if kind::was_meant_as_metadata(&metadata) => return Err(error),
            _ => {}
        }
    }
    Ok(None)
}

fn read_image_alone(image: &Source, settings: &ReadSettings, index: &DescriptionIndex) -> Result<Sheet> {
    let mut sheet = Sheet::new(Format::Plain, &image.stem());
    let mut pages = PageReader::new(None, settings, index);
    pages.add_every_layer(&mut sheet, image)?;
    companions::attach(&mut sheet, &mut pages)?;
    if !settings.cuts_a_grid() {
        let is_one_sprite = settings.guess == Guess::Auto && unity::draws_whole(&unity::meta_text_of(image));
        guess::frames(&mut sheet, if is_one_sprite { Guess::Whole } else { settings.guess })?;
    }
    Ok(sheet)
}

/// `None` for a well-formed file that is not an atlas's.
fn read_metadata(source: &Source, pages: &mut PageReader<'_>) -> Result<Option<Sheet>> {
    let mut sheet = Sheet::new(Format::Plain, &atlas_name(source));
    let original = OriginalFile::read(source)?;
    kind::reader_for(&original)(&mut sheet, original, pages)?;
    if sheet.pages.is_empty() {
        return sheet.unmeasured.first().map_or(Ok(None), |unknown| Err(invalid!("{}", unknown.cause)));
    }
    if sheet.format.spans_folders() {
        names::name_pages_from_root(&mut sheet);
    }
    companions::attach(&mut sheet, pages)?;
    Ok(Some(sheet))
}

/// The file's name without its ending, which may have two parts.
fn atlas_name(metadata: &Source) -> String {
    let has_two_parts =
        metadata_extension(metadata) == Some("atlas.txt") || metadata.file_name().ends_with(SAVED_FRAMES_ENDING);
    if has_two_parts { Source::from(metadata.stem()).stem() } else { metadata.stem() }
}
