//! Atlas files. Opening an image finds its metadata, and opening metadata finds its images.

mod grid;
mod json;
mod page;
mod starling;

use super::sheet::Format;
use super::{Frame, GridSettings, Page, Sheet, TexelRect};
use crate::support::error::invalid;
use crate::support::{InFile, Progress, Result, Source, limits};

pub const IMAGE_EXTENSIONS: &[&str] = crate::support::images::EXTENSIONS;
pub const METADATA_EXTENSIONS: &[&str] = &["json", "xml"];

pub fn extensions() -> Vec<&'static str> {
    [METADATA_EXTENSIONS, IMAGE_EXTENSIONS].concat()
}

/// Whether a folder is one of images, and not a world.
pub fn claims_folder(folder: &Source) -> bool {
    let mut files = folder.disk_path().and_then(|path| path.read_dir().ok()).into_iter().flatten().flatten();
    let is_save =
        folder.disk_path().is_some_and(|path| path.join("level.dat").exists() || path.join("region").exists());
    !is_save && files.any(|file| IMAGE_EXTENSIONS.contains(&Source::from(file.path()).extension().as_str()))
}

/// With a grid in `settings`, the frames are its cells, whatever the metadata says.
pub fn load(source: &Source, settings: &GridSettings, progress: &Progress) -> Result<Sheet> {
    progress.begin("Reading the atlas", 1)?;
    let mut sheet = read(source, settings).in_file(source)?;
    if let Some(cell) = settings.grid {
        grid::cut(&mut sheet, cell, settings).in_file(source)?;
    }
    sheet.validate().in_file(source)?;
    Ok(sheet)
}

fn read(source: &Source, settings: &GridSettings) -> Result<Sheet> {
    let extension = source.extension();
    if METADATA_EXTENSIONS.contains(&extension.as_str()) {
        return read_metadata(source);
    }
    if !IMAGE_EXTENSIONS.contains(&extension.as_str()) {
        source.byte_len()?;
        let known = extensions().join(", .");
        return Err(invalid!("this is not a supported kind of atlas, which are .{known}"));
    }
    let mut sheet = Sheet::new(Format::Plain);
    if settings.grid.is_none() {
        for metadata in
            METADATA_EXTENSIONS.iter().filter_map(|extension| source.sibling(&format!("{}.{extension}", source.stem())))
        {
            let described = read_metadata(&metadata).in_file(&metadata)?;
            if described
                .inputs
                .iter()
                .any(|input| input.file_name().to_lowercase() == source.file_name().to_lowercase())
            {
                return Ok(described);
            }
        }
        sheet.notes.push(
            "No metadata was found for this image, so it counts as one frame. Set a grid to cut it into cells."
                .to_owned(),
        );
    }
    let page = Page::new(&source.file_name(), page::decode(source)?);
    sheet.frames.push(Frame::new(source.file_name(), 0, TexelRect::sized(glam::UVec2::ZERO, page.size())));
    sheet.pages.push(page);
    sheet.inputs.push(source.clone());
    Ok(sheet)
}

fn read_metadata(source: &Source) -> Result<Sheet> {
    let text = source.read_text(limits::METADATA_BYTES)?;
    if source.extension() == "xml" { starling::read(source, &text) } else { json::read(source, &text) }
}

/// A coordinate or size from metadata. Some packers write them with a fraction; halves round down.
fn texel_count(number: f64, what: &str, frame: &str) -> Result<u32> {
    if (0.0..=f64::from(u32::MAX)).contains(&number) {
        Ok(number as u32)
    } else {
        Err(invalid!("frame {frame:?} has a {what} of {number}"))
    }
}

fn rect_of([x, y, width, height]: [f64; 4], frame: &str) -> Result<TexelRect> {
    let min = glam::uvec2(texel_count(x, "left edge", frame)?, texel_count(y, "top edge", frame)?);
    Ok(TexelRect::sized(min, size_of([width, height], frame)?))
}

fn size_of([width, height]: [f64; 2], frame: &str) -> Result<glam::UVec2> {
    Ok(glam::uvec2(texel_count(width, "width", frame)?, texel_count(height, "height", frame)?))
}
