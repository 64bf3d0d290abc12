//! Writing a packed or repaired sheet: all of its files or none, and only in the folder given.

mod convert;
mod names;
mod settings;
mod uv_table;

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use image::RgbaImage;
use rayon::prelude::*;
use serde::Serialize;

pub(super) use self::convert::{convert, decompression_note};
pub(super) use self::names::name_files;
pub use self::settings::{Metadata, OutputSettings};
use self::uv_table::uv_table;
use super::formats::container::{self, Container, Content};
use super::formats::{Document, gdx, json, starling, unity};
use super::levels::LevelCache;
use super::sheet::Format;
use super::{Conditions, Map, Sheet};
use crate::support::output::{self, Batch};
use crate::support::{Progress, Result, Source};

#[derive(Debug, Serialize)]
pub struct Written {
    /// The file to load, relative to the folder.
    pub metadata: String,
    /// Every file, relative to the folder.
    pub files: Vec<String>,
}

/// Writes `sheet`, which was made from `source` and has its frames in their order. `levels` are its own
/// under those conditions.
pub fn write(
    sheet: &Sheet,
    source: &Sheet,
    (conditions, levels): (&Conditions, &LevelCache),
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

    // The layers of an array are pages that share a file.
    let mut files: BTreeMap<(&str, Map), Vec<usize>> = BTreeMap::new();
    for (index, page) in sheet.pages.iter().enumerate() {
        page.maps.iter().for_each(|(map, texture)| files.entry((&texture.file, *map)).or_default().push(index));
    }
    let encode = |(&(file, map), pages): (&(&str, Map), &Vec<usize>)| -> Result<Vec<Document>> {
        let (page, own) = (&sheet.pages[pages[0]], Container::of_file(file));
        let mut encoded = Vec::new();
        if own.is_none() {
            encoded.push((file.to_owned(), png(&page.maps[&map].image)?));
        }
        let asked = settings.container_for(file, conditions.compress).filter(|asked| Some(*asked) != own);
        for kind in own.into_iter().chain(asked) {
            let layers = pages.par_iter().map(|page| levels.encoded(sheet, *page, map, progress));
            let content = Content {
                map,
                compression: conditions.compress,
                is_premultiplied: page.premultiplied,
                is_filtered_as_srgb: conditions.sampling.recipe(map).srgb,
            };
            let bytes = container::write(kind, &layers.collect::<Result<Vec<_>>>()?, content)?;
            encoded.push((format!("{}.{kind}", Source::from(file).stem()), bytes));
        }
        progress.advance(1).map(|()| encoded)
    };
    progress.begin("Writing", files.len())?;
    documents.extend(files.par_iter().map(encode).collect::<Result<Vec<_>>>()?.into_iter().flatten());

    let mut batch = Batch::new(&source.inputs);
    documents.iter().try_for_each(|(name, bytes)| batch.add(&folder.join(name), |out| out.write_all(bytes)))?;
    progress.advance(0)?;
    batch.commit()?;
    Ok(Written { metadata: documents[0].0.clone(), files: documents.into_iter().map(|(name, _)| name).collect() })
}

pub(super) fn png(image: &RgbaImage) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    output::encode_png(image, &mut bytes)?;
    Ok(bytes)
}
