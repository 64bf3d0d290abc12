//! The other images that share a page's layout, and so must move with its frames.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::map_sets::{Candidate, is_among};
use super::nearby::{NearbyImage, is_lookalike, is_of_another_atlas, sounds_like_a_map};
use crate::atlas::formats::images;
use crate::atlas::formats::metadata::unity;
use crate::atlas::formats::page::{PageReader, fitted};
use crate::atlas::sheet::map::{MapName, SEPARATORS};
use crate::atlas::sheet::{Format, UnplacedImage, sides};
use crate::atlas::{Map, MapImage, Page, Sheet};
use crate::support::error::invalid;
use crate::support::{InFile, Result, Source, text};

/// Refuses a sheet whose frames can't move without some other image falling out of step.
pub(crate) fn ensure_all_move(sheet: &Sheet) -> Result<()> {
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
    if sheet.format != Format::Loose {
        sheet.pages.iter().try_for_each(ensure_no_finer_map)?;
    }
    unity::ensure_not_secondary(sheet)
}

fn ensure_no_finer_map(page: &Page) -> Result<()> {
    let is_finer = |texture: &&MapImage| texture.resampled_from.is_some_and(|size| size.cmpgt(page.size()).any());
    match page.maps.values().find(is_finer) {
        Some(MapImage { file, .. }) => Err(invalid!(
            "{file} is larger than its page and would lose detail; scale it to {}, or leave it with --not-map",
            sides(page.size())
        )),
        None => Ok(()),
    }
}

/// Gives each page its maps: those that the user names, those that its metadata names, and those named after it.
pub(crate) fn attach(sheet: &mut Sheet, pages: &mut PageReader<'_>) -> Result<()> {
    let settings = pages.settings;
    let taken = sheet.inputs.iter().map(Source::to_string).collect();
    let mut finder = Finder { sheet, pages, taken };
    for image in settings.with_map.iter().map(Source::from) {
        finder.attach_named(&image).in_file(&image)?;
    }
    if !settings.no_maps {
        finder.attach_stated()?;
        for page in 0..finder.sheet.pages.len() {
            finder.attach_by_name(page)?;
        }
    }
    Ok(())
}

struct Finder<'a, 'b> {
    sheet: &'a mut Sheet,
    pages: &'a mut PageReader<'b>,
    /// The paths of the sheet's inputs.
    taken: FxHashSet<String>,
}

/// An image that metadata names as a map.
struct StatedMap {
    page: usize,
    image: Source,
    map: Map,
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
        let mut stated = Vec::new();
        for original in &self.sheet.originals {
            for page in original.pages.clone() {
                let name = self.sheet.pages[page].fields.get("normalMap").and_then(|name| name.as_str());
                if let Some(image) = name.and_then(|name| original.source.sibling(name)) {
                    stated.push(StatedMap { page, image, map: Map::Normal });
                }
            }
        }
        let mut missing = Vec::new();
        for secondary in unity::secondary_textures(self.sheet)? {
            match secondary.file {
                Some(image) => stated.push(StatedMap { page: 0, image, map: secondary.map }),
                None => missing.push(UnplacedImage::Secondary(secondary.name)),
            }
        }
        let settings = self.pages.settings;
        // Images that the user names stand for those that weren't found.
        self.sheet.unplaced.extend(missing.into_iter().skip(settings.with_map.len()));
        for StatedMap { page, image, map } in stated {
            if !is_among(&image, &settings.not_map) {
                self.attach(page, &image, map)?;
            }
        }
        Ok(())
    }

    fn attach_by_name(&mut self, page: usize) -> Result<()> {
        let Some(colour_source) = self.sheet.pages[page].colour().read_from.clone() else { return Ok(()) };
        let colour = NearbyImage::new(colour_source);
        let colour_name = MapName::parse(&colour.stem);
        let relatives = self.relatives(&colour, colour_name.base)?;
        if colour_name.map == Map::Colour {
            self.attach_relatives(page, colour_name, &relatives)?;
        }
        self.note_unplaced(page, colour_name.base, &relatives);
        Ok(())
    }

    /// Those that are evidently maps, and then, if the images are a set, those that may be.
    fn attach_relatives(&mut self, page: usize, colour_name: MapName<'_>, relatives: &[NearbyImage]) -> Result<()> {
        let colour = Arc::clone(&self.sheet.pages[page].colour().image);
        // What is named as a map of an atlas with metadata is hardly ever a sprite.
        let mut is_a_set = colour_name.suffix.is_some() || !self.sheet.originals.is_empty();
        let mut doubtful = Vec::new();
        for relative in relatives {
            let name = MapName::parse(&relative.stem);
            if name.base != colour_name.base || self.has_map(page, name.map) {
                continue;
            }
            let texture = self.pages.texture(&relative.source, self.pages.layers[page])?;
            let candidate = Candidate { name, image: &texture.image, colour: &colour };
            if candidate.is_evident() {
                is_a_set = true;
                self.attach(page, &relative.source, name.map)?;
            } else if candidate.has_same_shape() && candidate.is_possible() {
                doubtful.push((&relative.source, name.map));
            }
        }
        for (image, map) in doubtful {
            if is_a_set && !self.has_map(page, map) {
                self.attach(page, image, map)?;
            }
        }
        Ok(())
    }

    /// Lists the relatives that didn't become maps, but that a pack should know of.
    fn note_unplaced(&mut self, page: usize, base: &str, relatives: &[NearbyImage]) {
        let page = &self.sheet.pages[page];
        for NearbyImage { source, stem, .. } in relatives {
            if self.taken.contains(&source.to_string()) {
                continue;
            }
            let has_same_stem = |map: &MapImage| NearbyImage::new(Source::from(&map.file)).stem == *stem;
            if page.maps.values().any(has_same_stem) {
                self.sheet.unplaced.push(UnplacedImage::Copy(source.clone()));
            } else if is_lookalike(source, &stem[base.len()..], page.size()) {
                self.sheet.unplaced.push(UnplacedImage::Lookalike(source.clone()));
            }
        }
    }

    fn has_map(&self, page: usize, map: Map) -> bool {
        self.sheet.pages[page].maps.contains_key(&map)
    }

    /// The images beside `colour` whose stem is `base`, or goes on from it, and that aren't atlases themselves.
    /// Those of its own format come first.
    fn relatives(&self, colour: &NearbyImage, base: &str) -> Result<Vec<NearbyImage>> {
        let settings = self.pages.settings;
        let is_page = |image: &Source| {
            let mut pages = self.sheet.pages.iter().filter_map(|page| page.colour().read_from.as_ref());
            pages.any(|page| page.to_string() == image.to_string())
        };
        let is_relative = |image: &NearbyImage| {
            let Some(ending) = image.stem.strip_prefix(base) else { return false };
            (ending.is_empty() || ending.starts_with(SEPARATORS) || sounds_like_a_map(ending))
                && image.scale == colour.scale
                && !is_page(&image.source)
                && !is_among(&image.source, &settings.not_map)
                && !is_among(&image.source, &settings.with_map)
                && !is_of_another_atlas(image, base)
        };
        let images = colour.source.files_around_starting_with(base)?.into_iter().filter(images::is_image);
        let mut relatives: Vec<NearbyImage> = images.map(NearbyImage::new).filter(is_relative).collect();
        relatives
            .sort_by_key(|image| (image.source.extension() != colour.source.extension(), image.source.file_name()));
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
