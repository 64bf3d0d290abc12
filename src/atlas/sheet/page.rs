//! A page, and the image of each of its maps.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::UVec2;
use image::{DynamicImage, RgbaImage};

use super::encoding::Encoding;
use super::{Fields, Grid};
use crate::atlas::{Map, limits};
use crate::support::Source;
use crate::texture::texels::Texels;

/// One texture of an atlas, with the maps that share its layout.
#[derive(Clone, Debug)]
pub struct Page {
    /// Always has [`Map::Colour`], and all are of one size.
    pub maps: BTreeMap<Map, MapImage>,
    /// Whether its colours are stored multiplied by alpha.
    pub premultiplied: bool,
    /// Whether a file or a flag says if it is premultiplied. What is only inferred isn't written down.
    pub is_alpha_stated: bool,
    /// Whether its colour map holds numbers and no colours, as a distance field or a normal map does.
    pub holds_data: bool,
    /// The grid that all its frames are cells of, if their places in it matter. A repack keeps those.
    pub grid: Option<Grid>,
    /// In a sheet that was made from another, the page whose metadata and file names it takes over.
    pub source_page: usize,
    /// What else the metadata says of it.
    pub fields: Fields,
}

/// One map of one page: its texels, and how its file holds them.
#[derive(Clone, Debug)]
pub struct MapImage {
    /// The image's name, relative to the metadata.
    pub file: String,
    /// Level 0 in RGBA8, whatever its file's depth.
    pub image: Arc<RgbaImage>,
    /// For a DDS or KTX2 file, whose levels an engine takes as they are.
    pub stored: Option<StoredLevels>,
    /// The exact values of each level from 0, where they have more than 8 bits.
    pub deep: Vec<Arc<DynamicImage>>,
    /// How its file holds the texels.
    pub encoding: Arc<Encoding>,
    /// The file that it is in, for as long as it is unchanged.
    pub read_from: Option<Source>,
    /// The size in its file, if it was resampled to that of its colour image.
    pub resampled_from: Option<UVec2>,
}

/// What a DDS or KTX2 file holds beyond level 0.
#[derive(Clone, Debug)]
pub struct StoredLevels {
    /// From level 1.
    pub mips: Vec<Arc<RgbaImage>>,
    /// The texels in one compressed block; 1x1 if they aren't compressed.
    pub block: UVec2,
}

impl Page {
    /// A page with no other maps. It is premultiplied if the image's file says so.
    pub fn new(colour: MapImage) -> Self {
        let stated = colour.encoding.is_premultiplied;
        Self {
            maps: [(Map::Colour, colour)].into(),
            premultiplied: stated == Some(true),
            is_alpha_stated: stated.is_some(),
            holds_data: false,
            grid: None,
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

    /// The art, whose alpha is the coverage of all its maps.
    pub fn colour(&self) -> &MapImage {
        &self.maps[&Map::Colour]
    }

    /// In texels.
    pub fn size(&self) -> UVec2 {
        self.colour().image.size()
    }

    /// `map` if the page has it, and else the colour map.
    pub fn map_or_colour(&self, map: Map) -> Map {
        if self.maps.contains_key(&map) { map } else { Map::Colour }
    }
}

impl MapImage {
    /// An 8-bit image with no mips of its own, which is to be saved as `file`.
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

    /// Level 0 or one of its own mips. `lod` is below [`Self::level_count`].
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

    /// Whether its file holds compressed blocks.
    pub fn is_compressed(&self) -> bool {
        self.stored.as_ref().is_some_and(|stored| stored.block != UVec2::ONE)
    }
}
