//! What the files are called.

use rustc_hash::FxHashSet;

use super::OutputSettings;
use super::own_format::fit_own_format;
use crate::atlas::formats::images::{self, Container};
use crate::atlas::formats::names::{page_stem, split_extension};
use crate::atlas::sheet::Format;
use crate::atlas::sheet::map::MapName;
use crate::atlas::{Map, MapImage, Page, Sheet};
use crate::support::Result;
use crate::support::error::invalid;

/// A name that can only be a file in the output folder, on any system.
pub(crate) fn plain_name(name: &str) -> String {
    let last = name.rsplit(['/', '\\']).next().unwrap_or_default();
    let plain = last.replace(|letter: char| letter.is_control() || "<>:\"|?*".contains(letter), "_");
    match plain.trim_matches([' ', '.']) {
        "" => "atlas".to_owned(),
        trimmed => trimmed.to_owned(),
    }
}

/// The path that the metadata knows an image by, if it stays inside the output folder, and else its plain name.
pub(crate) fn contained_path(file: &str) -> String {
    let stays_inside = file.split('/').all(|part| part == "." || plain_name(part) == part);
    if stays_inside { file.to_owned() } else { plain_name(file) }
}

/// Names the sheet and its images as their source's were, where it can, and fits it to its format.
pub(crate) fn name_files(sheet: &mut Sheet, source: &Sheet, settings: &OutputSettings) -> Result<()> {
    if let Some(name) = settings.name.as_ref().filter(|name| plain_name(name) != **name) {
        return Err(invalid!("{name:?} is not a plain file name"));
    }
    sheet.name = settings.name.clone().unwrap_or_else(|| plain_name(&source.name));
    let is_array = sheet.pages.iter().all(Page::is_layer);
    let mut namer = Namer { source, settings, is_array, taken: FxHashSet::default() };

    // Of the pages that an old one became, the first keeps its name. Those take their names before the rest.
    let may_inherit = settings.name.is_none() && source.format != Format::Loose;
    let mut inherited_pages = FxHashSet::default();
    let mut new_pages = Vec::new();
    let stem_for = |index: usize| page_stem(&sheet.name, if is_array { 0 } else { index });
    for (index, page) in sheet.pages.iter_mut().enumerate() {
        let is_first = inherited_pages.insert(page.source_page);
        if may_inherit && (is_array || is_first) {
            namer.name_page(page, Naming::Inherited, stem_for(index));
        } else {
            new_pages.push((index, page));
        }
    }
    for (index, page) in new_pages {
        namer.name_page(page, Naming::New, stem_for(index));
    }
    fit_own_format(sheet, source)
}

/// Whether a page's images take the names of those that they replace.
#[derive(Clone, Copy, PartialEq)]
enum Naming {
    Inherited,
    New,
}

struct Namer<'a> {
    source: &'a Sheet,
    settings: &'a OutputSettings,
    /// Its pages are layers, which share their files.
    is_array: bool,
    /// Stems, in lower case.
    taken: FxHashSet<String>,
}

impl Namer<'_> {
    /// `colour_stem` is for a colour map that inherits no name.
    fn name_page(&mut self, page: &mut Page, naming: Naming, mut colour_stem: String) {
        let source = self.source;
        let old_page = (source.format != Format::Loose).then(|| &source.pages[page.source_page]);
        for (&map, texture) in &mut page.maps {
            let old_path = old_page.and_then(|old| old.maps.get(&map)).map(|old| contained_path(&old.file));
            let old_name = old_path.as_deref().map(split_extension);
            let wanted = match &old_name {
                Some(old_name) if naming == Naming::Inherited => old_name.stem.to_owned(),
                _ if map == Map::Colour => colour_stem.clone(),
                _ => format!("{}_{}", MapName::parse(&colour_stem).base, map.suffixes()[0]),
            };
            let stem = self.claim_stem(wanted);
            texture.file = format!("{stem}.{}", self.extension(texture, old_name.map(|name| name.extension)));
            if map == Map::Colour {
                colour_stem = stem;
            }
        }
    }

    /// `wanted`, with a number after it if another file has it.
    fn claim_stem(&mut self, wanted: String) -> String {
        if self.is_array {
            return wanted;
        }
        let mut stems = (0..).map(|number| page_stem(&wanted, number));
        let stem = stems.find(|stem| !self.taken.contains(&stem.to_lowercase())).unwrap_or_default();
        self.taken.insert(stem.to_lowercase());
        stem
    }

    /// An image stays the kind of file that it was, unless that would lose anything.
    fn extension(&self, texture: &MapImage, old: Option<&str>) -> String {
        let old_name = format!("image.{}", old.unwrap_or_default());
        if self.is_array {
            return self
                .settings
                .container
                .or(Container::from_file_name(&old_name))
                .unwrap_or(Container::Ktx2)
                .to_string();
        }
        let is_copied = texture.read_from.is_some();
        if let Some(old) = old
            && (is_copied || images::can_write(&old_name))
        {
            return old.to_owned();
        }
        let encoding = &texture.encoding;
        if !encoding.depth.is_float() {
            return "png".to_owned();
        }
        // Readers take an EXR's alpha as premultiplied.
        let suits_exr = encoding.exr.is_some() || encoding.lacks_alpha || encoding.is_premultiplied == Some(true);
        if suits_exr { "exr".to_owned() } else { "tiff".to_owned() }
    }
}
