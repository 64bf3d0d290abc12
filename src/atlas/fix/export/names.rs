//! What the files are called.

use rustc_hash::FxHashSet;

use super::OutputSettings;
use crate::atlas::formats::images::{self, Container};
use crate::atlas::sheet::Format;
use crate::atlas::sheet::map::MapName;
use crate::atlas::{Map, MapImage, Page, Sheet};
use crate::support::Result;
use crate::support::error::invalid;

/// A name that can only be a file in the output folder, on any system.
fn plain_name(name: &str) -> String {
    let last = name.rsplit(['/', '\\']).next().unwrap_or_default();
    let plain = last.replace(|letter: char| letter.is_control() || "<>:\"|?*".contains(letter), "_");
    Some(plain.trim_matches([' ', '.'])).filter(|name| !name.is_empty()).unwrap_or("atlas").to_owned()
}

/// The path that the metadata knows an image by, if it stays inside the output folder, and else its plain name.
fn contained_path(file: &str) -> String {
    let stays_inside = file.split('/').all(|part| part == "." || plain_name(part) == part);
    if stays_inside { file.to_owned() } else { plain_name(file) }
}

/// A file's path without its extension, and the extension.
pub fn split_extension(file: &str) -> (&str, &str) {
    file.rsplit_once('.').filter(|(_, extension)| !extension.contains('/')).unwrap_or((file, ""))
}

/// Names the sheet and its images as their source's were, where it can.
pub fn name_files(sheet: &mut Sheet, source: &Sheet, settings: &OutputSettings) -> Result<()> {
    if let Some(name) = settings.name.as_ref().filter(|name| plain_name(name) != **name) {
        return Err(invalid!("{name:?} is not a plain file name"));
    }
    sheet.name = settings.name.clone().unwrap_or_else(|| plain_name(&source.name));
    let is_array = sheet.pages.iter().all(Page::is_layer);
    let mut namer = Namer { source, settings, is_array, taken: FxHashSet::default() };

    // The pages that keep their names take them first.
    let mut heirs = FxHashSet::default();
    let may_inherit = settings.name.is_none() && source.format != Format::Loose;
    let mut pages: Vec<(bool, usize, &mut Page)> = (sheet.pages.iter_mut().enumerate())
        .map(|(index, page)| (may_inherit && (is_array || heirs.insert(page.source_page)), index, page))
        .collect();
    pages.sort_by_key(|(inherits, ..)| !inherits);
    for (inherits, index, page) in pages {
        let numbered = if index == 0 || is_array { sheet.name.clone() } else { format!("{}-{index}", sheet.name) };
        namer.name_page(page, inherits, numbered);
    }
    Ok(())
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
    fn name_page(&mut self, page: &mut Page, inherits: bool, numbered: String) {
        let old_page = Some(&self.source.pages[page.source_page]).filter(|_| self.source.format != Format::Loose);
        let mut colour_stem = numbered;
        for (&map, texture) in &mut page.maps {
            let old_file = old_page.and_then(|old| old.maps.get(&map)).map(|old| contained_path(&old.file));
            let (old_stem, old_extension) = old_file.as_deref().map(split_extension).unzip();
            let wanted = match old_stem.filter(|_| inherits) {
                Some(stem) => stem.to_owned(),
                None if map == Map::Colour => colour_stem.clone(),
                None => format!("{}_{}", MapName::parse(&colour_stem).base, map.suffixes()[0]),
            };
            let stem = self.unused(wanted);
            texture.file = format!("{stem}.{}", self.extension(texture, old_extension));
            if map == Map::Colour {
                colour_stem = stem;
            }
        }
    }

    fn unused(&mut self, wanted: String) -> String {
        let numbered = (1..).map(|more| format!("{wanted}-{more}"));
        let mut stems = std::iter::once(wanted.clone()).chain(numbered);
        stems.find(|stem| self.is_array || self.taken.insert(stem.to_lowercase())).unwrap_or_default()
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
        let encoding = &texture.encoding;
        // Readers take an EXR's alpha as premultiplied.
        let suits_exr = encoding.exr.is_some() || encoding.lacks_alpha || encoding.is_premultiplied == Some(true);
        let usual = match encoding.depth.is_float() {
            false => "png",
            true if suits_exr => "exr",
            true => "tiff",
        };
        old.filter(|_| is_copied || images::can_write(&old_name)).unwrap_or(usual).to_owned()
    }
}
