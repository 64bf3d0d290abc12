//! An atlas: pages, the frames on them, and whatever else its metadata said.

use std::sync::Arc;

use glam::{IVec2, UVec2};
use image::RgbaImage;
use rustc_hash::FxHashSet;

use super::TexelRect;
use crate::atlas::limits;
use crate::support::error::invalid;
use crate::support::{Result, Source, text};

/// Metadata that Seamscope doesn't interpret, in file order, kept so that it can be written back.
pub type Fields = serde_json::Map<String, serde_json::Value>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum Format {
    #[strum(to_string = "TexturePacker JSON (hash)")]
    JsonHash,
    #[strum(to_string = "TexturePacker JSON (array)")]
    JsonArray,
    /// Several pages in one file, as Phaser 3 reads them.
    #[strum(to_string = "Phaser 3 JSON")]
    JsonPages,
    #[strum(to_string = "Starling XML")]
    Starling,
    #[strum(to_string = "grid")]
    Grid,
    #[strum(to_string = "plain image")]
    Plain,
}

#[derive(Clone, Debug)]
pub struct Sheet {
    pub format: Format,
    pub pages: Vec<Page>,
    /// In the metadata's order. Aliases are frames too.
    pub frames: Vec<Frame>,
    pub fields: Fields,
    /// Every file that was read.
    pub inputs: Vec<Source>,
    /// What the user should know about how the files were understood.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Page {
    /// The image's name, relative to the metadata.
    pub file: String,
    pub image: Arc<RgbaImage>,
    pub premultiplied: bool,
    pub fields: Fields,
}

#[derive(Clone, Debug)]
pub struct Frame {
    pub name: String,
    pub page: usize,
    /// As stored in the page.
    pub rect: TexelRect,
    /// The clockwise angle in degrees by which the art was turned when stored.
    pub rotation: u16,
    /// The upright size before trimming.
    pub source_size: UVec2,
    /// Where the upright trimmed art sits in `source_size`, from the top left.
    pub offset: IVec2,
    pub fields: Fields,
}

impl Page {
    pub fn new(file: &str, image: RgbaImage) -> Self {
        Self { file: file.to_owned(), image: Arc::new(image), premultiplied: false, fields: Fields::new() }
    }

    pub fn size(&self) -> UVec2 {
        self.image.dimensions().into()
    }
}

impl Frame {
    /// An upright, untrimmed frame.
    pub fn new(name: String, page: usize, rect: TexelRect) -> Self {
        Self { name, page, rect, rotation: 0, source_size: rect.size(), offset: IVec2::ZERO, fields: Fields::new() }
    }
}

impl Sheet {
    pub fn new(format: Format) -> Self {
        Self {
            format,
            pages: Vec::new(),
            frames: Vec::new(),
            fields: Fields::new(),
            inputs: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// The frames on a page, with their indices.
    pub fn frames_on(&self, page: usize) -> impl Iterator<Item = (usize, &Frame)> {
        self.frames.iter().enumerate().filter(move |(_, frame)| frame.page == page)
    }

    /// The smallest frame that holds a texel.
    pub fn frame_at(&self, page: usize, texel: UVec2) -> Option<usize> {
        let holding = self.frames_on(page).filter(|(_, frame)| frame.rect.contains(texel));
        holding.min_by_key(|(_, frame)| frame.rect.area()).map(|(index, _)| index)
    }

    /// Refuses frames that can't be measured, and notes those that an engine would misread.
    pub(super) fn validate(&mut self) -> Result<()> {
        limits::ATLAS_FRAMES.check(self.frames.len() as u64)?;
        if self.frames.is_empty() {
            return Err(invalid!("it lists no frames"));
        }
        for Frame { name, page, rect, .. } in &self.frames {
            let Page { file, image, .. } = &self.pages[*page];
            if rect.max.cmpgt(image.dimensions().into()).any() {
                return Err(invalid!(
                    "frame {name:?} ({rect}) lies outside {file}, which is {}x{}",
                    image.width(),
                    image.height()
                ));
            }
        }
        let mut names = FxHashSet::default();
        let repeated: Vec<&Frame> = self.frames.iter().filter(|frame| !names.insert(&frame.name)).collect();
        let empty: Vec<&Frame> = self.frames.iter().filter(|frame| frame.rect.is_empty()).collect();
        for (frames, problem) in
            [(repeated, "Repeated name, of which an engine keeps one"), (empty, "Empty rect, with nothing to measure")]
        {
            if !frames.is_empty() {
                let named = text::list(frames.iter().take(5).map(|frame| format!("{:?}", frame.name)));
                self.notes.push(format!("{problem}: {named} ({}).", text::counted(frames.len(), "frame")));
            }
        }
        Ok(())
    }
}
