//! An atlas: pages, the frames on them, and whatever else its metadata said.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{BVec2, IVec2, UVec2, Vec2Swizzles};
use image::{DynamicImage, RgbaImage};
use rustc_hash::FxHashSet;

use super::encoding::Encoding;
use super::formats::{Confirmation, Original, Unplaced};
use super::settings::Usage;
use super::texels::Texels;
use super::{Map, TexelRect, limits};
use crate::support::error::invalid;
use crate::support::{Result, Source, text};

/// Metadata that Seamscope doesn't interpret, in file order, kept so that it can be written back.
pub type Fields = serde_json::Map<String, serde_json::Value>;

/// What a pack says of each frame's cell.
pub const CELL_FIELDS: [&str; 2] = ["padding", "outer"];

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

    /// Whether it has words for how the frame is turned and flipped.
    pub fn can_say(self, frame: &Frame) -> bool {
        if self.is_gdx() { frame.flip == BVec2::FALSE } else { matches!(frame.rotation, 0 | 90) }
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
    /// The user's own metadata files, which are written by editing them. With none, new ones are made.
    pub originals: Vec<Arc<Original>>,
    /// Whether rotated frames were read with their sides swapped, and so differ from what the metadata says.
    pub has_swapped_sides: bool,
    /// Whether the frames were guessed from the image.
    pub is_guess: bool,
    /// What would confirm a guess, unless the user has.
    pub unconfirmed: Option<Confirmation>,
    /// Images that share the layout, or may, and that aren't among the maps.
    pub unplaced: Vec<Unplaced>,
    /// The files in a folder of loose images that aren't in the sheet.
    pub left_out: Vec<String>,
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
    /// Whether a file or a flag says if it is premultiplied. What is only inferred isn't written down.
    pub is_alpha_stated: bool,
    /// In a sheet that was made from another, the page whose metadata and file names it takes over.
    pub source_page: usize,
    pub fields: Fields,
}

#[derive(Clone, Debug)]
pub struct Texture {
    /// The image's name, relative to the metadata.
    pub file: String,
    pub image: Arc<RgbaImage>,
    /// For a DDS or KTX2 file, whose levels an engine takes as they are.
    pub stored: Option<Stored>,
    /// The exact values of each level from 0, where they have more than 8 bits.
    pub deep: Vec<Arc<DynamicImage>>,
    pub encoding: Arc<Encoding>,
    /// The file that it is in, for as long as it is unchanged.
    pub read_from: Option<Source>,
    /// The size in its file, if it was resampled to that of its colour image.
    pub resampled_from: Option<UVec2>,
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
    /// Whether the metadata gives fractions of a texel. A pack keeps them, by only moving such a frame.
    pub has_fractions: bool,
    /// Whether it is blended so that colour under alpha 0 shows, as in Spine's multiply and screen. It gets none.
    pub shows_hidden_colour: bool,
    pub fields: Fields,
}

/// Some of a sheet's pages and their frames, as a sheet of its own.
pub struct Part {
    pub sheet: Sheet,
    /// The index in the whole sheet of each of its frames.
    pub frames: Vec<usize>,
}

impl Part {
    pub fn whole(sheet: Sheet) -> Self {
        Self { frames: (0..sheet.frames.len()).collect(), sheet }
    }
}

impl Texture {
    pub fn new(file: &str, image: impl Into<Arc<RgbaImage>>) -> Self {
        Self {
            file: file.to_owned(),
            image: image.into(),
            stored: None,
            deep: Vec::new(),
            encoding: Arc::default(),
            read_from: None,
            resampled_from: None,
        }
    }

    /// Level 0, and any mips of its own.
    pub fn level_count(&self) -> usize {
        1 + self.stored.as_ref().map_or(0, |stored| stored.mips.len())
    }

    /// `lod` is below [`Self::level_count`].
    pub fn level(&self, lod: usize) -> &RgbaImage {
        match &self.stored {
            Some(stored) if lod > 0 => &stored.mips[lod - 1],
            _ => &self.image,
        }
    }

    /// Drops any mips past this many levels.
    pub fn keep_levels(&mut self, count: usize) {
        self.deep.truncate(count);
        if let Some(stored) = &mut self.stored {
            stored.mips.truncate(count - 1);
        }
    }

    /// What it counts for towards the limit on an atlas's texels.
    pub fn weight(&self) -> u64 {
        self.image.texels().len() as u64 * limits::texel_weight(self.encoding.depth)
    }

    pub fn is_compressed(&self) -> bool {
        self.stored.as_ref().is_some_and(|stored| stored.block != UVec2::ONE)
    }
}

impl Page {
    pub fn new(colour: Texture) -> Self {
        let stated = colour.encoding.is_premultiplied;
        Self {
            maps: [(Map::Colour, colour)].into(),
            premultiplied: stated == Some(true),
            is_alpha_stated: stated.is_some(),
            source_page: 0,
            fields: Fields::new(),
        }
    }

    /// Whether new metadata and containers are to say that it is premultiplied.
    pub fn is_stated_premultiplied(&self) -> bool {
        self.premultiplied && self.is_alpha_stated
    }

    /// Whether it is a layer of a texture array.
    pub fn is_layer(&self) -> bool {
        self.fields.contains_key("layer")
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
        Self {
            name,
            page,
            rect,
            rotation: 0,
            flip: BVec2::FALSE,
            source_size: rect.size(),
            offset: IVec2::ZERO,
            has_fractions: false,
            shows_hidden_colour: false,
            fields: Fields::new(),
        }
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

    /// Whether a pack wrote its `padding` and `outer`.
    pub fn has_cell_fields(&self) -> bool {
        CELL_FIELDS.iter().all(|key| self.fields.contains_key(*key))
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
            originals: Vec::new(),
            has_swapped_sides: false,
            is_guess: false,
            unconfirmed: None,
            unplaced: Vec::new(),
            left_out: Vec::new(),
            inputs: Vec::new(),
            notes: Vec::new(),
        }
    }

    pub fn add_page(&mut self, page: Page) -> usize {
        let index = self.pages.len();
        self.pages.push(Page { source_page: index, ..page });
        index
    }

    /// A part for each page.
    pub fn by_page(&self) -> Vec<Part> {
        let part = |page: &Page| Part {
            sheet: Self {
                pages: vec![page.clone()],
                usage: self.usage,
                is_guess: self.is_guess,
                ..Self::new(self.format, &self.name)
            },
            frames: Vec::new(),
        };
        let mut parts: Vec<Part> = self.pages.iter().map(part).collect();
        for (index, frame) in self.frames.iter().enumerate() {
            parts[frame.page].sheet.frames.push(Frame { page: 0, ..frame.clone() });
            parts[frame.page].frames.push(index);
        }
        parts
    }

    pub fn textures(&self) -> impl Iterator<Item = &Texture> {
        self.pages.iter().flat_map(|page| page.maps.values())
    }

    /// Refuses a sheet with an image that couldn't be written again whole.
    pub fn ensure_wholly_read(&self) -> Result<()> {
        match self.textures().find_map(|texture| Some((&texture.file, texture.encoding.unread?))) {
            Some((file, unread)) => Err(invalid!("{file} has {unread}, which would be lost; save a plain copy of it")),
            None => Ok(()),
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
