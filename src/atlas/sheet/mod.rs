//! An atlas: pages, the frames on them, and whatever else its metadata said.

pub(crate) mod alpha;
mod doubts;
pub(crate) mod encoding;
mod format;
mod frame;
pub(crate) mod map;
mod original;
mod page;
mod shape;
mod sub_sheet;
mod usage;

use std::sync::Arc;

use glam::UVec2;
use rustc_hash::FxHashSet;

pub use self::alpha::Alpha;
pub use self::doubts::{GuessedFrames, UnplacedImage};
pub use self::format::Format;
pub(crate) use self::frame::{CELL_FIELDS, turned_size};
pub use self::frame::{Frame, Grid};
pub(crate) use self::original::OriginalFile;
pub use self::page::{MapImage, Page, StoredLevels};
pub use self::shape::{NinePatch, Polygon};
pub(crate) use self::sub_sheet::SubSheet;
pub use self::usage::Usage;
use super::{EngineFiles, Model, TexelRect, Unknown, limits};
use crate::support::error::invalid;
use crate::support::{Result, Source, text};

/// Metadata that Seamscope doesn't interpret, in file order, kept so that it can be written back.
pub(crate) type Fields = serde_json::Map<String, serde_json::Value>;

/// An atlas: its pages, the frames on them, and what its files said.
#[derive(Clone, Debug)]
pub struct Sheet {
    /// The kind of metadata that it was read from, or is to be written as.
    pub format: Format,
    /// The file that it was read from or is written as, without its extension.
    pub name: String,
    /// At least one.
    pub pages: Vec<Page>,
    /// In the metadata's order. Aliases are frames too.
    pub frames: Vec<Frame>,
    /// For a model, the meshes whose islands the frames are.
    pub model: Option<Arc<Model>>,
    /// The fields that belong to no page or frame.
    pub fields: Fields,
    /// What the metadata says of how the atlas is used.
    pub usage: Usage,
    /// What its engine's own files say of that.
    pub engine_files: EngineFiles,
    /// The user's own metadata files, which are written by editing them. With none, new ones are made.
    pub originals: Vec<Arc<OriginalFile>>,
    /// Whether rotated frames were read with their sides swapped, and so differ from what the metadata says.
    pub has_swapped_sides: bool,
    /// Whether the frames were guessed from the image.
    pub is_guess: bool,
    /// What would confirm a guess, unless the user has.
    pub unconfirmed: Option<GuessedFrames>,
    /// The parts of it that can't be measured. The rest can show a fault, but the whole is never clean.
    pub unmeasured: Vec<Unknown>,
    /// Images that share the layout, or may, and that aren't among the maps.
    pub unplaced: Vec<UnplacedImage>,
    /// The files in a folder of loose images that aren't in the sheet.
    pub left_out: Vec<String>,
    /// Every file that was read.
    pub inputs: Vec<Source>,
    /// What the user should know about how the files were understood.
    pub notes: Vec<String>,
    /// For a fix whose metadata Seamscope doesn't rewrite, what the user has to change in their editor.
    pub changes_to_make: Vec<String>,
}

impl Sheet {
    /// An empty sheet, to add pages and frames to.
    pub fn new(format: Format, name: &str) -> Self {
        Self {
            format,
            name: name.to_owned(),
            pages: Vec::new(),
            frames: Vec::new(),
            model: None,
            fields: Fields::new(),
            usage: Usage::default(),
            engine_files: EngineFiles::default(),
            originals: Vec::new(),
            has_swapped_sides: false,
            is_guess: false,
            unconfirmed: None,
            unmeasured: Vec::new(),
            unplaced: Vec::new(),
            left_out: Vec::new(),
            inputs: Vec::new(),
            notes: Vec::new(),
            changes_to_make: Vec::new(),
        }
    }

    /// Returns its index.
    pub fn add_page(&mut self, page: Page) -> usize {
        let index = self.pages.len();
        self.pages.push(Page { source_page: index, ..page });
        index
    }

    /// The image of every map of every page.
    pub fn textures(&self) -> impl Iterator<Item = &MapImage> {
        self.pages.iter().flat_map(|page| page.maps.values())
    }

    /// The guess at its frames that the user has yet to confirm, if there is one. Until then it is never clean.
    pub fn guess_to_confirm(&self) -> Option<GuessedFrames> {
        // A pack takes a lone sprite on trust, but it too may be a sheet.
        let is_lone_sprite = self.is_guess && self.frames.len() == 1;
        self.unconfirmed.or(is_lone_sprite.then_some(GuessedFrames::Whole))
    }

    /// Whether a repack has to wait for the user to confirm its frames, or to say what shares its layout.
    pub fn has_open_questions(&self) -> bool {
        self.unconfirmed.is_some() || self.unplaced.iter().any(UnplacedImage::stops_a_pack)
    }

    /// Refuses a sheet with an image that couldn't be written again whole.
    pub fn ensure_wholly_read(&self) -> Result<()> {
        for MapImage { file, encoding, .. } in self.textures() {
            if let Some(unread) = encoding.unread {
                return Err(invalid!("{file} has {unread}, which would be lost; save a plain copy of it"));
            }
        }
        Ok(())
    }

    /// The frames on a page, with their indices.
    pub fn frames_on(&self, page: usize) -> impl Iterator<Item = (usize, &Frame)> {
        self.frames.iter().enumerate().filter(move |(_, frame)| frame.page == page)
    }

    /// The rects on a page that aren't empty, each once, from the top.
    pub fn rects_on(&self, page: usize) -> Vec<TexelRect> {
        let mut rects: Vec<_> = self.frames_on(page).map(|(_, frame)| frame.rect).collect();
        rects.retain(|rect| !rect.is_empty());
        rects.sort_unstable_by_key(|rect| (rect.min.y, rect.to_array()));
        rects.dedup();
        rects
    }

    /// The smallest frame that holds a texel.
    pub fn frame_at(&self, page: usize, texel: UVec2) -> Option<usize> {
        let holding = self.frames_on(page).filter(|(_, frame)| frame.contains(texel));
        holding.min_by_key(|(_, frame)| frame.rect.area()).map(|(index, _)| index)
    }

    /// The texels in all pages of one map.
    pub fn area(&self) -> u64 {
        self.pages.iter().map(|page| page.size().as_u64vec2().element_product()).sum()
    }

    /// Such as "2 pages of up to 2048x2048".
    pub fn describe_pages(&self) -> String {
        let largest = sides(self.pages.iter().fold(UVec2::ZERO, |most, page| most.max(page.size())));
        match self.pages.len() {
            1 => largest,
            count => format!("{} of up to {largest}", text::counted(count, "page")),
        }
    }

    /// Whether any frame is elsewhere than in the sheet that this one was made from.
    pub fn has_moved_from(&self, source: &Self) -> bool {
        self.frames.iter().zip(&source.frames).any(|(new, old)| new.page != old.page || new.rect != old.rect)
    }

    /// The frames whose name an earlier one has.
    pub fn repeated_frames(&self) -> impl Iterator<Item = &Frame> {
        let mut names = FxHashSet::default();
        let mut repeated = Vec::new();
        for frame in &self.frames {
            let is_new = names.insert(frame.label());
            if !is_new {
                repeated.push(frame);
            }
        }
        repeated.into_iter()
    }

    /// Refuses frames that can't be measured, and notes those that an engine would misread.
    pub(super) fn validate(&mut self) -> Result<()> {
        limits::ATLAS_FRAMES.check(self.frames.len() as u64)?;
        if self.frames.is_empty() {
            return Err(invalid!("it lists no frames"));
        }
        for Frame { name, page, rect, rotation, .. } in &self.frames {
            let file = &self.pages[*page].colour().file;
            let size = self.pages[*page].size();
            if rect.max.cmpgt(size).any() {
                let hint = if rotation % 180 == 90 { "; it is rotated, so try --swap-rotated" } else { "" };
                return Err(invalid!("frame {name:?} ({rect}) lies outside {file}, which is {}{hint}", sides(size)));
            }
        }
        self.notes.extend(note_about_frames("Repeated name, of which an engine keeps one", self.repeated_frames()));
        let empty = self.frames.iter().filter(|frame| frame.rect.is_empty());
        self.notes.extend(note_about_frames("Empty rect, with nothing to measure", empty));
        Ok(())
    }
}

/// A note that names the first few frames with a problem, if any has it.
pub(super) fn note_about_frames<'a>(problem: &str, frames: impl Iterator<Item = &'a Frame>) -> Option<String> {
    let frames: Vec<&Frame> = frames.collect();
    let named = text::list(frames.iter().take(5).map(|frame| format!("{:?}", frame.label())));
    (!frames.is_empty()).then(|| format!("{problem}: {named} ({}).", text::counted(frames.len(), "frame")))
}

/// A size such as `1024x512`.
pub(crate) fn sides(size: UVec2) -> String {
    format!("{}x{}", size.x, size.y)
}
