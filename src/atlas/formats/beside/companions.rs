//! The other images that share a page's layout, and so must move with its frames.

use std::path::{Path, PathBuf};

use glam::UVec2;
use rustc_hash::{FxHashMap, FxHashSet};

use super::map_sets::{Candidate, is_among, is_same_shape};
use crate::atlas::formats::images;
use crate::atlas::formats::metadata::unity;
use crate::atlas::formats::page::{Pages, fitted};
use crate::atlas::sheet::map::{MapName, SEPARATORS};
use crate::atlas::sheet::{Format, UnplacedImage, sides};
use crate::atlas::{Map, MapImage, Sheet};
use crate::support::error::invalid;
use crate::support::{InFile, Result, Source, text};
use crate::texture::texels::Texels;

/// An image beside one of these is an atlas in its own right.
const DESCRIPTION_EXTENSIONS: [&str; 6] = ["json", "xml", "atlas", "plist", "fnt", "tsx"];

/// Refuses a sheet whose frames can't move without some other image falling out of step.
pub fn ensure_all_move(sheet: &Sheet) -> Result<()> {
    let stoppers = sheet.unplaced.iter().filter(|image| image.stops_a_pack());
    let mut causes: Vec<String> = stoppers.map(UnplacedImage::to_string).collect();
    if !causes.is_empty() {
        causes.dedup();
        return Err(invalid!(
            "{}. Name each image that shares the layout with --with-map IMAGE, and each that doesn't with --not-map \
             IMAGE; --no-maps moves the page alone",
            causes.join("; ")
        ));
    }
    for page in sheet.pages.iter().filter(|_| sheet.format != Format::Loose) {
        let is_finer = |texture: &&MapImage| texture.resampled_from.is_some_and(|size| size.cmpgt(page.size()).any());
        if let Some(MapImage { file, .. }) = page.maps.values().find(is_finer) {
            return Err(invalid!(
                "{file} is larger than its page and would lose detail; scale it to {}, or leave it with --not-map",
                sides(page.size())
            ));
        }
    }
    unity::ensure_not_secondary(sheet)
}

/// Gives each page its maps: those that the user names, those that its metadata names, and those named after it.
pub fn attach(sheet: &mut Sheet, pages: &mut Pages<'_>) -> Result<()> {
    let settings = pages.settings;
    let taken = sheet.inputs.iter().map(Source::to_string).collect();
    let mut finder = Finder { sheet, pages, taken, listed: FxHashMap::default() };
    for image in settings.with_map.iter().map(Source::from) {
        finder.attach_named(&image).in_file(&image)?;
    }
    if !settings.no_maps {
        finder.attach_stated()?;
        (0..finder.sheet.pages.len()).try_for_each(|page| finder.attach_by_name(page))?;
    }
    Ok(())
}

struct Finder<'a, 'b> {
    sheet: &'a mut Sheet,
    pages: &'a mut Pages<'b>,
    /// The paths of the sheet's inputs.
    taken: FxHashSet<String>,
    /// The images in each folder, listed once, with their stems in lower case.
    listed: FxHashMap<PathBuf, Vec<(String, Source)>>,
}

impl Finder<'_, '_> {
    /// To the pages whose name is most like its own, which are several for a texture array.
    fn attach_named(&mut self, image: &Source) -> Result<()> {
        let name = image.file_name();
        let likeness = |file: &String| {
            let file = Source::from(file).file_name();
            file.chars().zip(name.chars()).take_while(|(own, other)| own == other).count()
        };
        let files: Vec<String> = self.sheet.pages.iter().map(|page| page.colour().file.clone()).collect();
        let likest = files.iter().rev().max_by_key(|file| likeness(file));
        for page in (0..files.len()).filter(|page| Some(&files[*page]) == likest) {
            self.attach(page, image, MapName::parse(&image.stem()).map)?;
        }
        Ok(())
    }

    fn attach_stated(&mut self) -> Result<()> {
        let mut stated: Vec<(usize, Source, Map)> = Vec::new();
        for original in &self.sheet.originals {
            for page in original.pages.clone() {
                let name = self.sheet.pages[page].fields.get("normalMap").and_then(|name| name.as_str());
                stated.extend(name.and_then(|name| Some((page, original.source.sibling(name)?, Map::Normal))));
            }
        }
        let mut missing = Vec::new();
        for secondary in unity::secondary_textures(self.sheet)? {
            match secondary.file {
                Some(file) => stated.push((0, file, secondary.map)),
                None => missing.push(UnplacedImage::Secondary(secondary.name)),
            }
        }
        let settings = self.pages.settings;
        // Images that the user names stand for those that weren't found.
        self.sheet.unplaced.extend(missing.into_iter().skip(settings.with_map.len()));
        for (page, image, map) in stated.into_iter().filter(|(_, image, _)| !is_among(image, &settings.not_map)) {
            self.attach(page, &image, map)?;
        }
        Ok(())
    }

    fn attach_by_name(&mut self, page: usize) -> Result<()> {
        let colour = self.sheet.pages[page].colour().clone();
        let Some(colour_source) = &colour.read_from else { return Ok(()) };
        let (colour_stem, scale) = stem_and_scale(colour_source);
        let colour_name = MapName::parse(&colour_stem);
        let relatives = self.relatives(colour_source, colour_name.base, &scale)?;

        // What is named as a map of an atlas with metadata is hardly ever a sprite.
        let mut is_a_set = colour_name.suffix.is_some() || !self.sheet.originals.is_empty();
        let mut doubtful = Vec::new();
        for (stem, image) in &relatives {
            let name = MapName::parse(stem);
            let is_named_as_map = colour_name.map == Map::Colour && name.map != Map::Colour;
            let is_wanted = !self.sheet.pages[page].maps.contains_key(&name.map);
            if is_named_as_map && is_wanted && name.base == colour_name.base {
                let texture = self.pages.texture(image, self.pages.layers[page])?;
                let candidate = Candidate { name, image: &texture.image, colour: &colour.image };
                if candidate.is_evident() {
                    is_a_set = true;
                    self.attach(page, image, name.map)?;
                } else if candidate.has_same_shape() && candidate.is_possible() {
                    doubtful.push((image, name.map));
                }
            }
        }
        for (image, map) in doubtful.into_iter().filter(|_| is_a_set) {
            if !self.sheet.pages[page].maps.contains_key(&map) {
                self.attach(page, image, map)?;
            }
        }

        for (stem, image) in relatives.iter().filter(|(_, image)| !self.taken.contains(&image.to_string())) {
            let is_copy = |other: &MapImage| stem_and_scale(&Source::from(&other.file)).0 == *stem;
            if self.sheet.pages[page].maps.values().any(is_copy) {
                self.sheet.unplaced.push(UnplacedImage::Copy(image.clone()));
            } else if is_lookalike(image, &stem[colour_name.base.len()..], colour.image.size()) {
                self.sheet.unplaced.push(UnplacedImage::Lookalike(image.clone()));
            }
        }
        Ok(())
    }

    /// The images beside `colour` whose stem is `base`, or goes on from it, and that aren't atlases themselves.
    /// Those of its own format come first.
    fn relatives(&mut self, colour: &Source, base: &str, scale: &str) -> Result<Vec<(String, Source)>> {
        let folder = colour.disk_path().and_then(Path::parent).unwrap_or(Path::new("")).to_owned();
        if !self.listed.contains_key(&folder) {
            let images = colour.files_around()?.into_iter().filter(images::is_image);
            self.listed.insert(folder.clone(), images.map(|image| (stem_and_scale(&image).0, image)).collect());
        }
        let settings = self.pages.settings;
        let is_page = |image: &Source| {
            let mut pages = self.sheet.pages.iter().filter_map(|page| page.colour().read_from.as_ref());
            pages.any(|page| page.to_string() == image.to_string())
        };
        let is_relative = |(stem, image): &&(String, Source)| {
            stem.strip_prefix(base)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with(SEPARATORS) || sounds_like_a_map(rest))
                && stem_and_scale(image).1 == scale
                && !is_page(image)
                && !is_among(image, &settings.not_map)
                && !is_among(image, &settings.with_map)
                && !is_of_another_atlas(image, base)
        };
        let mut relatives: Vec<(String, Source)> = self.listed[&folder].iter().filter(is_relative).cloned().collect();
        relatives.sort_by_key(|(_, image)| (image.extension() != colour.extension(), image.file_name()));
        Ok(relatives)
    }

    /// As `wanted` if the page lacks that map, and else as one of no particular kind.
    fn attach(&mut self, page: usize, image: &Source, wanted: Map) -> Result<()> {
        let maps = &self.sheet.pages[page].maps;
        if maps.values().filter_map(|texture| texture.read_from.as_ref()).any(|other| other.is_same_file(image)) {
            return Ok(());
        }
        let others = Map::ALL.into_iter().filter(|map| map.is_other());
        let free = std::iter::once(wanted).chain(others).find(|map| !maps.contains_key(map));
        let map = free.ok_or_else(|| invalid!("its page has too many maps: {}", text::list(maps.keys())))?;

        let colour_file = &maps[&Map::Colour].file;
        let folder = &colour_file[..colour_file.rfind('/').map_or(0, |slash| slash + 1)];
        let file = format!("{folder}{}", image.file_name());
        let texture = MapImage { file, ..self.pages.texture(image, self.pages.layers[page])? };
        let texture = fitted(texture, self.sheet.pages[page].size(), &mut self.sheet.notes);
        self.sheet.pages[page].maps.insert(map, texture);
        if self.taken.insert(image.to_string()) {
            self.sheet.inputs.push(image.clone());
        }
        Ok(())
    }
}

/// Whether an image may share the layout of a page of this size. `ending` is what follows the page's name in its own.
fn is_lookalike(image: &Source, ending: &str, page: UVec2) -> bool {
    // The next sheet of a series has only a number more.
    if ending.trim_start_matches(SEPARATORS).parse::<u32>().is_ok() {
        return false;
    }
    // A map may be coarser or finer than its page, but so is any icon, so its name must say that it is one.
    let fits = |size: UVec2| size == page || (is_same_shape(size, page) && sounds_like_a_map(ending));
    crate::texture::images::size(image).is_ok_and(|size| size.max_element() <= u32::from(u16::MAX) && fits(size))
}

/// In lower case. The scale is an ending such as `@2x`, which comes after a map's suffix.
fn stem_and_scale(image: &Source) -> (String, String) {
    let mut stem = image.stem().to_lowercase();
    let scale = stem.rfind('@').filter(|_| stem.ends_with('x')).map(|at| stem.split_off(at));
    (stem, scale.unwrap_or_default())
}

/// Whether what follows a page's name is a word for some map, though perhaps of no kind that is known here.
fn sounds_like_a_map(ending: &str) -> bool {
    const OTHER_WORDS: [&str; 5] = ["spec", "specular", "gloss", "glow", "smoothness"];
    const SHORTEST: usize = 4;
    let word = ending.trim_start_matches(SEPARATORS);
    let mut known = Map::ALL.iter().skip(1).flat_map(|map| map.suffixes()).chain(&OTHER_WORDS);
    word.len() >= SHORTEST && known.any(|known| *known == word)
}

/// Whether an image has metadata of its own, or is a later page or a map of one that has.
fn is_of_another_atlas(image: &Source, own_base: &str) -> bool {
    let (stem, scale) = stem_and_scale(image);
    let base = MapName::parse(&stem).base;
    let unnumbered = base.trim_end_matches(|letter: char| letter.is_ascii_digit()).trim_end_matches(SEPARATORS);
    let is_described = |stem: &str| {
        DESCRIPTION_EXTENSIONS.iter().any(|extension| image.sibling(&format!("{stem}{scale}.{extension}")).is_some())
    };
    [&stem, base, unnumbered].into_iter().any(|stem| stem != own_base && is_described(stem))
        || (base != own_base && unity::has_sprites(image))
}
