//! From the file that the user opened to the whole atlas: an image finds its metadata, and metadata its images.

use super::beside::companions;
use super::images::is_image;
use super::metadata::{gdx, json, plist, starling, unity};
use super::names::without_number;
use super::page::PageReader;
use super::undescribed::guess;
use super::{METADATA_EXTENSIONS, ReadSettings, extensions};
use crate::atlas::Sheet;
use crate::atlas::sheet::map::MapName;
use crate::atlas::sheet::{Format, OriginalFile};
use crate::support::error::invalid;
use crate::support::{InFile, Result, Source};

/// The atlas that a metadata file describes, or that an image is a page of.
pub(crate) fn atlas_of(source: &Source, settings: &ReadSettings) -> Result<Sheet> {
    source.ensure_exists()?;
    if METADATA_EXTENSIONS.contains(&source.extension().as_str()) {
        let sheet = read_metadata(source, &mut PageReader::new(None, settings))?;
        return sheet.ok_or_else(|| invalid!("this is not an atlas: it describes no page and no frames"));
    }
    if !is_image(source) {
        return Err(invalid!("this is not a supported kind of atlas, which are .{}", extensions().join(", .")));
    }
    if settings.grid.is_none()
        && let Some(sheet) = read_metadata_beside(source, settings)?
    {
        return Ok(sheet);
    }
    read_image_alone(source, settings)
}

/// `None` if no metadata has this image among its pages or their maps.
fn read_metadata_beside(image: &Source, settings: &ReadSettings) -> Result<Option<Sheet>> {
    let is_this_image = |input: &Source| input.file_name().to_lowercase() == image.file_name().to_lowercase();
    for name in possible_metadata_names(image, settings) {
        let Some(metadata) = image.sibling(&name).filter(|metadata| !metadata.is_hidden()) else { continue };
        // A damaged file of another name may well be another atlas's.
        let has_image_name = metadata.stem().to_lowercase().starts_with(&image.stem().to_lowercase());
        match read_metadata(&metadata, &mut PageReader::new(Some(image), settings)).in_file(&metadata) {
            Ok(Some(sheet)) if sheet.inputs.iter().any(is_this_image) => return Ok(Some(sheet)),
            Err(error) if has_image_name => return Err(error),
            _ => {}
        }
    }
    Ok(None)
}

/// The likeliest first. A later page or a map has more in its name than its metadata has.
fn possible_metadata_names(image: &Source, settings: &ReadSettings) -> Vec<String> {
    let own_stem = image.stem();
    let colour_stem = if settings.no_maps { own_stem.as_str() } else { MapName::parse(&own_stem).base };
    let unnumbered = without_number(colour_stem);
    let mut stems = vec![own_stem.as_str(), colour_stem, unnumbered, unnumbered.trim_end_matches(['-', '_'])];
    stems.dedup();

    let mut names = Vec::new();
    for stem in stems {
        names.extend(METADATA_EXTENSIONS.iter().map(|extension| format!("{stem}.{extension}")));
    }
    names.push(format!("{}.meta", image.file_name()));
    names
}

fn read_image_alone(image: &Source, settings: &ReadSettings) -> Result<Sheet> {
    let mut sheet = Sheet::new(Format::Plain, &image.stem());
    let mut pages = PageReader::new(None, settings);
    pages.add_every_layer(&mut sheet, image)?;
    companions::attach(&mut sheet, &mut pages)?;
    if settings.grid.is_none() {
        guess::frames(&mut sheet, settings.guess)?;
    }
    Ok(sheet)
}

/// `None` for a well-formed file that is not an atlas's.
fn read_metadata(source: &Source, pages: &mut PageReader<'_>) -> Result<Option<Sheet>> {
    let mut sheet = Sheet::new(Format::Plain, &source.stem());
    let read = match source.extension().as_str() {
        "xml" => starling::read,
        "atlas" => gdx::read,
        "plist" => plist::read,
        "meta" => unity::read,
        _ => json::read,
    };
    read(&mut sheet, OriginalFile::read(source)?, pages)?;
    if sheet.pages.is_empty() {
        return Ok(None);
    }
    companions::attach(&mut sheet, pages)?;
    Ok(Some(sheet))
}
