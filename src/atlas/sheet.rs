//! An atlas: pages, the frames on them, and whatever else its metadata said.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{BVec2, IVec2, UVec2, Vec2Swizzles};
use image::RgbaImage;
use rustc_hash::FxHashSet;

use super::settings::Usage;
use super::texels::Texels;
use super::{Map, TexelRect, limits};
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
    #[strum(to_string = "libGDX or Spine")]
    Gdx,
    /// With `xy` and `size` in place of `bounds`, and every field in a fixed order.
    #[strum(to_string = "libGDX or Spine (old)")]
    OldGdx,
    #[strum(to_string = "Cocos plist")]
    Plist,
    #[strum(to_string = "Unity .meta")]
    Unity,
    #[strum(to_string = "grid")]
    Grid,
    #[strum(to_string = "image with no metadata")]
    Plain,
    /// Each page is one frame's own file.
    #[strum(to_string = "loose images")]
    Loose,
}

impl Format {
    pub fn is_gdx(self) -> bool {
        matches!(self, Self::Gdx | Self::OldGdx)
    }
}

#[derive(Clone, Debug)]
pub struct Sheet {
    pub format: Format,
    /// The file that it was read from or is written as, without its extension.
    pub name: String,
    pub pages: Vec<Page>,
    /// In the metadata's order. Aliases are frames too.
    pub frames: Vec<Frame>,
    pub fields: Fields,
    /// What the metadata says of how the atlas is used.
    pub usage: Usage,
    /// The metadata as it was read, for the formats that are written by editing or copying it.
    pub original: Option<Arc<[u8]>>,
    /// Whether the frames were guessed from the image.
    pub is_guess: bool,
    /// Every file that was read.
    pub inputs: Vec<Source>,
    /// What the user should know about how the files were understood.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Page {
    /// Always has [`Map::Colour`], and all are of one size.
    pub maps: BTreeMap<Map, Texture>,
    pub premultiplied: bool,
    pub fields: Fields,
}

#[derive(Clone, Debug)]
pub struct Texture {
    /// The image's name, relative to the metadata.
    pub file: String,
    pub image: Arc<RgbaImage>,
    /// For a DDS or KTX2 file, whose levels an engine takes as they are.
    pub stored: Option<Stored>,
}

#[derive(Clone, Debug)]
pub struct Stored {
    /// From level 1.
    pub mips: Vec<Arc<RgbaImage>>,
    /// The texels in one compressed block; 1x1 if they aren't compressed.
    pub block: UVec2,
}

#[derive(Clone, Debug)]
pub struct Frame {
    pub name: String,
    pub page: usize,
    /// As stored in the page.
    pub rect: TexelRect,
    /// The clockwise angle in degrees by which the art was turned when stored.
    pub rotation: u16,
    /// The axes along which the art was mirrored, before it was turned.
    pub flip: BVec2,
    /// The upright size before trimming.
    pub source_size: UVec2,
    /// Where the upright trimmed art sits in `source_size`, from the top left.
    pub offset: IVec2,
    pub fields: Fields,
}

impl Texture {
    pub fn new(file: &str, image: RgbaImage) -> Self {
        Self { file: file.to_owned(), image: Arc::new(image), stored: None }
    }

    pub fn is_compressed(&self) -> bool {
        self.stored.as_ref().is_some_and(|stored| stored.block != UVec2::ONE)
    }
}

impl Page {
    pub fn new(colour: Texture) -> Self {
        Self { maps: [(Map::Colour, colour)].into(), premultiplied: false, fields: Fields::new() }
    }

    pub fn colour(&self) -> &Texture {
        &self.maps[&Map::Colour]
    }

    pub fn size(&self) -> UVec2 {
        self.colour().image.size()
    }

    /// `map` if the page has it, and else the colour map.
    pub fn map_or_colour(&self, map: Map) -> Map {
        if self.maps.contains_key(&map) { map } else { Map::Colour }
    }
}

impl Frame {
    /// An upright, untrimmed frame.
    pub fn new(name: String, page: usize, rect: TexelRect) -> Self {
        let (source_size, offset) = (rect.size(), IVec2::ZERO);
        Self { name, page, rect, rotation: 0, flip: BVec2::FALSE, source_size, offset, fields: Fields::new() }
    }

    /// From a rect that has the upright size, as most formats give it.
    pub fn turned(name: String, page: usize, upright: TexelRect, rotation: u16) -> Self {
        let rect = TexelRect::sized(upright.min, turned_size(upright.size(), rotation));
        Self { rect, rotation, ..Self::new(name, page, upright) }
    }

    pub fn upright_size(&self) -> UVec2 {
        turned_size(self.rect.size(), self.rotation)
    }

    pub fn is_trimmed(&self) -> bool {
        self.source_size != self.upright_size() || self.offset != IVec2::ZERO
    }

    /// Its borders are counted from the edges of its rect, as it lies.
    pub fn is_nine_patch(&self) -> bool {
        ["split", "scale9Borders", "borders"].iter().any(|key| self.fields.contains_key(*key))
    }

    /// The name, with the index by which libGDX tells the frames of an animation apart.
    pub fn label(&self) -> Cow<'_, str> {
        let index = self.fields.get("index").and_then(|index| index.as_str()).filter(|index| *index != "-1");
        index.map_or(Cow::Borrowed(&self.name), |index| format!("{}_{index}", self.name).into())
    }
}

pub fn turned_size(size: UVec2, rotation: u16) -> UVec2 {
    if rotation % 180 == 90 { size.yx() } else { size }
}

impl Sheet {
    pub fn new(format: Format, name: &str) -> Self {
        Self {
            format,
            name: name.to_owned(),
            pages: Vec::new(),
            frames: Vec::new(),
            fields: Fields::new(),
            usage: Usage::default(),
            original: None,
            is_guess: false,
            inputs: Vec::new(),
            notes: Vec::new(),
        }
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
        let holding = self.frames_on(page).filter(|(_, frame)| frame.rect.contains(texel));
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
        self.frames.iter().zip(&source.frames).any(|(new, old)| (new.page, new.rect) != (old.page, old.rect))
    }

    /// The frames whose name an earlier one has.
    pub fn repeats(&self) -> impl Iterator<Item = &Frame> {
        let mut names = FxHashSet::default();
        self.frames.iter().filter(move |frame| !names.insert(frame.label()))
    }

    /// Refuses frames that can't be measured, and notes those that an engine would misread.
    pub(super) fn validate(&mut self) -> Result<()> {
        limits::ATLAS_FRAMES.check(self.frames.len() as u64)?;
        if self.frames.is_empty() {
            return Err(invalid!("it lists no frames"));
        }
        for Frame { name, page, rect, rotation, .. } in &self.frames {
            let (file, size) = (&self.pages[*page].colour().file, self.pages[*page].size());
            if rect.max.cmpgt(size).any() {
                let hint = if rotation % 180 == 90 { "; it is rotated, so try --swap-rotated" } else { "" };
                return Err(invalid!("frame {name:?} ({rect}) lies outside {file}, which is {}{hint}", sides(size)));
            }
        }
        let repeated = about_frames("Repeated name, of which an engine keeps one", self.repeats());
        let empty = self.frames.iter().filter(|frame| frame.rect.is_empty());
        self.notes.extend(repeated.into_iter().chain(about_frames("Empty rect, with nothing to measure", empty)));
        Ok(())
    }
}

/// A note that names the first few frames with a problem, if any has it.
pub(super) fn about_frames<'a>(problem: &str, frames: impl Iterator<Item = &'a Frame>) -> Option<String> {
    let frames: Vec<&Frame> = frames.collect();
    let named = text::list(frames.iter().take(5).map(|frame| format!("{:?}", frame.label())));
    (!frames.is_empty()).then(|| format!("{problem}: {named} ({}).", text::counted(frames.len(), "frame")))
}

/// A size such as `1024x512`.
pub fn sides(size: UVec2) -> String {
    format!("{}x{}", size.x, size.y)
}
