//! Finding and decoding a page's image.

use image::RgbaImage;

use super::IMAGE_EXTENSIONS;
use crate::atlas::sheet::Fields;
use crate::atlas::{Page, Sheet};
use crate::support::error::invalid;
use crate::support::{Result, Source, images};

/// Adds the page that `metadata` calls `name`, and returns its index. Files get renamed after they
/// are packed, so a name that is missing falls back to the image with the metadata's own stem.
pub fn add(sheet: &mut Sheet, metadata: &Source, name: Option<&str>, fields: Fields) -> Result<usize> {
    let named = name.and_then(|name| Some((name.replace('\\', "/"), metadata.sibling(name)?)));
    let same_stem =
        || IMAGE_EXTENSIONS.iter().find_map(|extension| metadata.sibling(&format!("{}.{extension}", metadata.stem())));
    let (file, source) = match (named, name) {
        (Some(found), _) => found,
        (None, Some(name)) => {
            let source = same_stem().ok_or_else(|| invalid!("its image {name:?} is missing"))?;
            sheet.notes.push(format!("The image {name:?} is missing, so {} is used.", source.file_name()));
            (source.file_name(), source)
        }
        (None, None) => {
            let source = same_stem()
                .ok_or_else(|| invalid!("it names no image, and there is none called {}", metadata.stem()))?;
            (source.file_name(), source)
        }
    };
    sheet.pages.push(Page { fields, ..Page::new(&file, decode(&source)?) });
    sheet.inputs.push(source);
    Ok(sheet.pages.len() - 1)
}

pub fn decode(source: &Source) -> Result<RgbaImage> {
    Ok(images::decode(source)?.into_rgba8())
}
