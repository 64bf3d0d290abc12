//! Writing a packed or repaired sheet: all of its files or none, and only in the folder given.

mod convert;
mod earlier;
mod image_files;
pub(crate) mod names;
mod own_format;
mod own_frames;
mod settings;
mod uv_table;

use std::io;

use serde::Serialize;

pub(crate) use self::convert::{convert, decompression_note};
use self::image_files::ImageFiles;
pub(crate) use self::names::name_files;
pub use self::settings::{Metadata, OutputSettings};
use crate::atlas::formats::edit;
use crate::atlas::formats::metadata::{gdx, json, starling};
use crate::atlas::formats::names::NamedFile;
use crate::atlas::sampling::levels::LevelCache;
use crate::atlas::sheet::Format;
use crate::atlas::{Conditions, Sheet, model};
use crate::support::output::{FolderSettings, OutputFolder, StaleFiles};
use crate::support::{Progress, Result};

/// The files of a pack or a repair, now that they are in their folder.
#[derive(Debug, Serialize)]
pub struct Written {
    /// The file to load, relative to the folder. It is the image where there is no metadata.
    pub metadata: String,
    /// Every file, relative to the folder.
    pub files: Vec<String>,
    /// What became of the files that only the earlier output had.
    #[serde(skip)]
    pub stale: StaleFiles,
}

/// The files of a pack or a repair, ready to be written.
pub(crate) struct Encoded {
    output: OutputFolder,
    /// The file to load.
    first: String,
    contents: Vec<NamedFile>,
}

/// The files of `sheet`, which was made from `source` and has its frames in their order. `levels` are its own
/// under those conditions.
pub(crate) fn encode(
    sheet: &Sheet,
    source: &Sheet,
    conditions: &Conditions,
    levels: &LevelCache,
    settings: &OutputSettings,
    folder: &FolderSettings,
    progress: &Progress,
) -> Result<Encoded> {
    let mut output = OutputFolder::new(folder, &sheet.name, &source.inputs)?;
    let encode = |sheet: &Sheet| ImageFiles { sheet, conditions, levels, settings, progress }.encode();
    let (first, contents) = if let Some(model) = &sheet.model {
        let contents = model::export::files(sheet, source, model, encode)?;
        (contents[0].name.clone(), contents)
    } else {
        let mut contents = metadata(sheet, source, settings)?;
        let first = contents.first().map_or(&sheet.pages[0].colour().file, |file| &file.name).clone();
        if sheet.has_moved_from(source) || conditions.uv_shrink > 0.0 {
            let table = uv_table::content(sheet, source, conditions).map_err(io::Error::from)?;
            contents.push(NamedFile::new(uv_table::file_name(&sheet.name), table));
        }
        if !sheet.changes_to_make.is_empty() {
            contents
                .push(NamedFile::new(own_format::changes_file_name(sheet), sheet.changes_to_make.join("\n") + "\n"));
        }
        contents.extend(encode(sheet)?);
        output.adopt(|folder| earlier::files(folder, &sheet.name, source));
        (first, contents)
    };
    Ok(Encoded { output, first, contents })
}

impl Encoded {
    /// This is mostly waiting for the disk, and it uses none of rayon's threads.
    pub(crate) fn write(mut self, progress: &Progress) -> Result<Written> {
        let mut files = Vec::new();
        for NamedFile { name, bytes } in &self.contents {
            let name = name.trim_start_matches("./");
            self.output.add(name, bytes)?;
            files.push(name.to_owned());
        }
        progress.advance(0)?;
        Ok(Written { metadata: self.first, files, stale: self.output.commit()? })
    }
}

fn metadata(sheet: &Sheet, source: &Sheet, settings: &OutputSettings) -> Result<Vec<NamedFile>> {
    if !sheet.originals.is_empty() {
        return edit::edit(sheet, source);
    }
    // Written down, a guess would pass for knowledge.
    if sheet.is_guess && settings.metadata.is_none() {
        return Ok(Vec::new());
    }
    match sheet.format {
        Format::Starling => starling::write(sheet),
        Format::Gdx | Format::OldGdx => gdx::write(sheet),
        _ => Ok(json::write(sheet)),
    }
}
