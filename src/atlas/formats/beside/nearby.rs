//! What the name of an image beside a page says about it.

use glam::UVec2;

use super::map_sets::is_same_shape;
use crate::atlas::Map;
use crate::atlas::formats::metadata::unity;
use crate::atlas::formats::names::without_number;
use crate::atlas::sheet::map::{MapName, SEPARATORS};
use crate::support::Source;
use crate::texture::images;

/// An image beside one of these is an atlas in its own right.
const DESCRIPTION_EXTENSIONS: [&str; 9] =
    ["json", "frames.json", "xml", "atlas", "atlas.txt", "plist", "fnt", "tsx", "tsj"];

/// An image beside a page, with its name taken apart.
#[derive(Clone)]
pub(crate) struct NearbyImage {
    pub source: Source,
    /// In lower case, and without the scale.
    pub stem: String,
    /// An ending such as `@2x`, which comes after a map's suffix. Most have none.
    pub scale: String,
}

impl NearbyImage {
    pub(crate) fn new(source: Source) -> Self {
        let mut stem = source.stem().to_lowercase();
        let scale = match stem.rfind('@') {
            Some(at) if stem.ends_with('x') => stem.split_off(at),
            _ => String::new(),
        };
        Self { source, stem, scale }
    }
}

/// Whether an image may share the layout of a page of this size. `ending` is what follows the page's name in its own.
pub(crate) fn is_lookalike(image: &Source, ending: &str, page: UVec2) -> bool {
    // The next sheet of a series has only a number more.
    if ending.trim_start_matches(SEPARATORS).parse::<u32>().is_ok() {
        return false;
    }
    // A map may be coarser or finer than its page, but so is any icon, so its name must say that it is one.
    let fits = |size: UVec2| size == page || (is_same_shape(size, page) && sounds_like_a_map(ending));
    images::size(image).is_ok_and(|size| size.max_element() <= u32::from(u16::MAX) && fits(size))
}

/// Whether what follows a page's name is a word for some map, though perhaps of no kind that is known here.
pub(crate) fn sounds_like_a_map(ending: &str) -> bool {
    const OTHER_WORDS: [&str; 5] = ["spec", "specular", "gloss", "glow", "smoothness"];
    const SHORTEST: usize = 4;
    let word = ending.trim_start_matches(SEPARATORS);
    let mut known = Map::ALL.iter().skip(1).flat_map(|map| map.suffixes()).chain(&OTHER_WORDS);
    word.len() >= SHORTEST && known.any(|known| *known == word)
}

/// Whether an image has metadata of its own, or is a later page or a map of one that has.
pub(crate) fn is_of_another_atlas(image: &NearbyImage, own_base: &str) -> bool {
    let NearbyImage { source, stem, scale } = image;
    let base = MapName::parse(stem).base;
    let unnumbered = without_number(base).trim_end_matches(SEPARATORS);
    let is_described = |stem: &str| {
        DESCRIPTION_EXTENSIONS.iter().any(|extension| source.sibling(&format!("{stem}{scale}.{extension}")).is_some())
    };
    [stem, base, unnumbered].into_iter().any(|stem| stem != own_base && is_described(stem))
        || (base != own_base && unity::cuts_sprites(&unity::meta_text_of(source)))
}
