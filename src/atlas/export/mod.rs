//! Writing a packed or repaired sheet: all of its files or none, and only in the folder given.

mod convert;
mod names;
mod settings;
mod uv_table;

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use image::{ImageEncoder, RgbaImage, codecs::png::PngEncoder};
use serde::Serialize;

pub(super) use self::convert::convert;
pub(super) use self::names::name_files;
pub use self::settings::{Metadata, OutputSettings};
use self::uv_table::uv_table;
use super::formats::container::{self, Container};
use super::formats::{Document, gdx, json, starling, unity};
use super::sheet::Format;
use super::{Conditions, Map, Sheet, Texture};
use crate::support::output::Batch;
use crate::support::{Progress, Result, Source};

#[derive(Debug, Serialize)]
pub struct Written {
    /// The file to load, relative to the folder.
    pub metadata: String,
    /// Every file, relative to the folder.
    pub files: Vec<String>,
}

/// Writes `sheet`, which was made from `source` and has its frames in their order.
pub fn write(
    sheet: &Sheet,
    source: &Sheet,
    conditions: &Conditions,
    settings: &OutputSettings,
    folder: &Path,
    progress: &Progress,
) -> Result<Written> {
    let mut documents: Vec<Document> = match sheet.format {
        Format::Starling => starling::write(sheet)?,
        Format::Gdx | Format::OldGdx => gdx::write(sheet)?,
        Format::Unity => unity::write(sheet)?,
        Format::Plist => vec![(format!("{}.plist", sheet.name), sheet.original.as_deref().unwrap_or_default().into())],
        _ => json::write(sheet),
    };
    if sheet.has_moved_from(source) || conditions.uv_shrink > 0 {
        documents
            .push((format!("{}_uv.csv", sheet.name), uv_table(sheet, source, conditions).map_err(io::Error::from)?));
    }
    let mut written = Written { metadata: documents[0].0.clone(), files: Vec::new() };
    let mut batch = Batch::new(&source.inputs);
    let mut add = |name: String, bytes: &[u8]| {
        batch.add(&folder.join(&name), |out| out.write_all(bytes)).map(|()| written.files.push(name))
    };
    documents.into_iter().try_for_each(|(name, bytes)| add(name, &bytes))?;

    // The layers of an array are pages that share a file.
    let mut files: BTreeMap<(&str, Map, bool), Vec<&Texture>> = BTreeMap::new();
    for page in &sheet.pages {
        for (map, texture) in &page.maps {
            files.entry((&texture.file, *map, page.premultiplied)).or_default().push(texture);
        }
    }
    for ((file, map, is_premultiplied), layers) in files {
        progress.begin("Writing", 1)?;
        let own = Container::of_file(file);
        if own.is_none() {
            add(file.to_owned(), &png(&layers[0].image)?)?;
        }
        let asked = settings.container_for(file, conditions.compress).filter(|asked| Some(*asked) != own);
        for kind in own.into_iter().chain(asked) {
            let bytes = container::encode(kind, &layers, map, conditions.compress, is_premultiplied, progress)?;
            add(format!("{}.{kind}", Source::from(file).stem()), &bytes)?;
        }
    }
    progress.advance(1)?;
    batch.commit().map(|()| written)
}

pub(super) fn png(image: &RgbaImage) -> Result<Vec<u8>> {
    let (mut bytes, colour) = (Vec::new(), image::ExtendedColorType::Rgba8);
    PngEncoder::new(&mut bytes).write_image(image, image.width(), image.height(), colour).map_err(io::Error::other)?;
    Ok(bytes)
}
