//! Frames that the user drew: a sheet that has them, and the files that keep them beside its images.

use std::io::Write;

use rustc_hash::FxHashSet;
use serde_json::Value;

use super::convert;
use crate::atlas::formats::metadata::fields::set;
use crate::atlas::formats::metadata::json::{self, LINKS};
use crate::atlas::formats::names::{self, SAVED_FRAMES_ENDING};
use crate::atlas::sheet::Fields;
use crate::atlas::{Format, Frame, Map, Page, Sheet};
use crate::support::error::invalid;
use crate::support::output::Batch;
use crate::support::{InFile, Result, Source, limits};

/// What the files are signed with, so that only they are replaced.
const APP: &str = "Seamscope";

impl Sheet {
    /// Whether its pages are files that other frames can be drawn on and saved beside.
    pub fn can_take_other_frames(&self) -> bool {
        self.format != Format::Loose && self.model.is_none() && !self.pages.iter().any(Page::is_layer)
    }

    /// The same pages with these frames, which are no guess. A fix of it writes new metadata.
    ///
    /// Fails if there are none, or one lies outside its page or is turned in a way that JSON can't say.
    pub fn with_frames(&self, frames: &[Frame]) -> Result<Self> {
        if let Some(frame) = frames.iter().find(|frame| frame.page >= self.pages.len()) {
            return Err(invalid!("frame {:?} is on a page that the atlas doesn't have", frame.name));
        }
        let mut sheet = Self {
            pages: self.pages.iter().map(|page| Page { grid: None, ..page.clone() }).collect(),
            frames: named_once_each(frames),
            usage: self.usage,
            engine_files: self.engine_files.clone(),
            unplaced: self.unplaced.clone(),
            inputs: self.inputs.clone(),
            ..Self::new(self.format, &self.name)
        };
        convert(&mut sheet, Format::JsonHash)?;
        sheet.validate()?;
        Ok(sheet)
    }

    /// Writes its frames beside each page's image, where opening that image finds them before any other metadata.
    /// Returns the files, the first page's first.
    ///
    /// Fails for a sample, and if a file of that name is there that wasn't written so.
    pub fn save_frames(&self) -> Result<Vec<Source>> {
        let images = self.pages.iter().map(|page| page.colour().read_from.as_ref()?.real_path().map(Source::from));
        let images: Vec<Source> = images
            .collect::<Option<_>>()
            .ok_or_else(|| invalid!("a sample has no folder to save frames in; repair or repack it to export them"))?;
        let files: Vec<Source> = images.iter().filter_map(frames_file_of).collect();
        let root = names::root_of(self);
        let paths: Vec<String> = files.iter().map(|file| names::path_from(root.as_deref(), file)).collect();

        let mut batch = Batch::new(&images);
        for (index, part) in self.split_by_page().into_iter().enumerate() {
            let file = &files[index];
            ensure_replaceable(file).in_file(file)?;
            let folder = paths[index].trim_end_matches(|letter| letter != '/');
            let others = paths.iter().filter(|path| **path != paths[index]);
            let links = others.map(|path| names::path_between(folder, path)).collect();
            let content = page_json(part.sheet, &images[index], links);
            if let Some(path) = file.disk_path() {
                batch.add(path, |out: &mut dyn Write| out.write_all(&content))?;
            }
        }
        batch.commit()?;
        Ok(files)
    }
}

fn named_once_each(frames: &[Frame]) -> Vec<Frame> {
    let mut taken = FxHashSet::default();
    let renamed = |(index, frame): (usize, &Frame)| {
        let mut frame = Frame { name: frame.label().into_owned(), ..frame.clone() };
        frame.fields.shift_remove("index");
        while !taken.insert(frame.name.clone()) {
            frame.name = format!("{}_{index}", frame.name);
        }
        frame
    };
    frames.iter().enumerate().map(renamed).collect()
}

fn frames_file_of(image: &Source) -> Option<Source> {
    Some(image.disk_path()?.with_file_name(format!("{}{SAVED_FRAMES_ENDING}", image.stem())).into())
}

fn ensure_replaceable(file: &Source) -> Result<()> {
    if file.ensure_exists().is_err() {
        return Ok(());
    }
    let document: Value = serde_json::from_str(&file.read_text(limits::METADATA_BYTES)?).unwrap_or_default();
    if document["meta"]["app"] == APP { Ok(()) } else { Err(invalid!("Seamscope didn't write this file; rename it")) }
}

/// `links` are the other pages' files.
fn page_json(mut sheet: Sheet, image: &Source, links: Vec<String>) -> Vec<u8> {
    sheet.format = Format::JsonHash;
    let page = &mut sheet.pages[0];
    page.fields = Fields::new();
    set(&mut page.fields, "app", APP);
    if !links.is_empty() {
        set(&mut page.fields, LINKS, links);
    }
    page.maps.entry(Map::Colour).and_modify(|colour| colour.file = image.file_name());
    json::write(&sheet).swap_remove(0).bytes
}
