//! Finding and decoding a page's images.

use std::path::Path;

use clap::ValueEnum;
use glam::UVec2;
use image::imageops::{self, FilterType};
use rustc_hash::FxHashMap;

use super::{container, image_extensions};
use crate::atlas::sheet::{Fields, sides};
use crate::atlas::texels::Texels;
use crate::atlas::{Map, Page, ReadSettings, Sheet, Texture, limits};
use crate::support::error::invalid;
use crate::support::{InFile, Result, Source, images};

/// What an image file holds.
#[derive(Clone)]
pub struct Decoded {
    /// One, but for a texture array or a cube map.
    pub layers: Vec<Texture>,
    pub premultiplied: bool,
}

pub fn decode(source: &Source) -> Result<Decoded> {
    if source.byte_len()? == 0 {
        return Err(invalid!("the image is empty: the file has no bytes")).in_file(source);
    }
    if container::EXTENSIONS.contains(&source.extension().as_str()) {
        return container::read(source).in_file(source);
    }
    let texture = Texture::new(&source.file_name(), images::decode(source)?.into_rgba8());
    Ok(Decoded { layers: vec![texture], premultiplied: false })
}

/// A map at its colour image's size, with a note if it had another.
pub fn fitted(texture: Texture, size: UVec2, notes: &mut Vec<String>) -> Texture {
    if texture.image.size() == size {
        return texture;
    }
    let own = sides(texture.image.size());
    notes.push(format!("{} is {own}, so it is resampled to its colour image's {}.", texture.file, sides(size)));
    Texture::new(&texture.file, imageops::resize(&*texture.image, size.x, size.y, FilterType::Triangle))
}

/// Reads the pages of one atlas.
pub struct Pages<'a> {
    /// The image that the user opened. It stands in for a page of the same stem, so that a DDS or KTX2
    /// copy of a page is checked with the page's metadata.
    opened: Option<&'a Source>,
    finds_maps: bool,
    /// By path, since the layers of an array are pages in one file.
    decoded: FxHashMap<String, Decoded>,
    /// The images in each folder, listed once.
    listed: FxHashMap<std::path::PathBuf, Vec<Source>>,
    texels: u64,
}

impl<'a> Pages<'a> {
    pub fn new(opened: Option<&'a Source>, settings: &ReadSettings) -> Self {
        Self {
            opened,
            finds_maps: !settings.no_maps,
            decoded: FxHashMap::default(),
            listed: FxHashMap::default(),
            texels: 0,
        }
    }

    /// Adds the page that `metadata` calls `name`, and returns its index. Files get renamed after they
    /// are packed, so a name that is missing falls back to an image of its own stem or the metadata's.
    pub fn add(&mut self, sheet: &mut Sheet, metadata: &Source, name: Option<&str>, fields: Fields) -> Result<usize> {
        let name = name.filter(|name| !name.is_empty()).map(|name| name.replace('\\', "/"));
        let stem = name.as_ref().map_or(metadata.stem(), |name| Source::from(name).stem());
        let of_stem =
            |stem: &str| image_extensions().find_map(|extension| metadata.sibling(&format!("{stem}.{extension}")));
        let named = name.as_ref().and_then(|name| metadata.sibling(name));
        let is_first = sheet.pages.is_empty();
        let found = named.clone().or_else(|| of_stem(&stem)).or_else(|| of_stem(&metadata.stem()).filter(|_| is_first));
        let mut source = found.ok_or_else(|| match &name {
            Some(name) => invalid!("its image {name:?} is missing"),
            None => invalid!("it names no image, and there is none called {stem}"),
        })?;
        if let (Some(name), None) = (&name, &named) {
            sheet.notes.push(format!("The image {name:?} is missing, so {} is used.", source.file_name()));
        }
        let mut file = name.filter(|_| named.is_some()).unwrap_or_else(|| source.file_name());
        let twin = self.opened.and_then(|opened| source.sibling(&format!("{}.{}", source.stem(), opened.extension())));
        if let Some(twin) = twin.filter(|twin| twin.extension() != source.extension()) {
            (file, source) = (twin.file_name(), twin);
        }
        let layer = fields.get("layer").and_then(serde_json::Value::as_u64).unwrap_or(0);
        let mut page = self.page(sheet, &source, &file, layer as usize)?;
        let says_so = |key: &&str| fields.get(*key).and_then(super::plain_text).is_some_and(|text| text == "true");
        page.premultiplied |= ["premultipliedAlpha", "premultiplyAlpha", "pma"].iter().any(says_so);
        sheet.pages.push(Page { fields, ..page });
        Ok(sheet.pages.len() - 1)
    }

    pub fn add_every_layer(&mut self, sheet: &mut Sheet, source: &Source) -> Result<()> {
        for layer in 0..self.decoded(sheet, source)?.layers.len() {
            let page = self.page(sheet, source, &source.file_name(), layer)?;
            sheet.pages.push(page);
        }
        Ok(())
    }

    fn decoded(&mut self, sheet: &mut Sheet, source: &Source) -> Result<&Decoded> {
        let path = source.to_string();
        if !self.decoded.contains_key(&path) {
            let decoded = decode(source)?;
            self.texels += decoded.layers.iter().map(|layer| layer.image.texels().len() as u64).sum::<u64>();
            limits::ATLAS_TEXELS.check(self.texels)?;
            self.decoded.insert(path.clone(), decoded);
            sheet.inputs.push(source.clone());
        }
        Ok(&self.decoded[&path])
    }

    fn page(&mut self, sheet: &mut Sheet, source: &Source, file: &str, layer: usize) -> Result<Page> {
        let maps = if self.finds_maps { self.maps_of(source) } else { Vec::new() };
        let mut texture = |sheet: &mut Sheet, source: &Source, file: String| -> Result<(Texture, bool)> {
            let decoded = self.decoded(sheet, source)?;
            let found = decoded.layers.get(layer).ok_or_else(|| invalid!("it has no layer {layer}")).in_file(source)?;
            Ok((Texture { file, ..found.clone() }, decoded.premultiplied))
        };
        let (colour, premultiplied) = texture(sheet, source, file.to_owned())?;
        let mut page = Page { premultiplied, ..Page::new(colour) };
        for (map, source) in maps {
            let file = file[..file.rfind('/').map_or(0, |slash| slash + 1)].to_owned() + &source.file_name();
            let (found, _) = texture(sheet, &source, file)?;
            page.maps.insert(map, fitted(found, page.size(), &mut sheet.notes));
        }
        Ok(page)
    }

    /// The images beside a colour page that differ from it only by a map's suffix.
    fn maps_of(&mut self, colour: &Source) -> Vec<(Map, Source)> {
        let stem = colour.stem().to_lowercase();
        let (base, Map::Colour) = Map::split(&stem) else { return Vec::new() };
        let Some(folder) = colour.disk_path().and_then(Path::parent) else {
            let built_in = |map: &Map| Some((*map, colour.sibling(&format!("{base}_{}.png", map.suffixes()[0]))?));
            return Map::value_variants().iter().skip(1).filter_map(built_in).collect();
        };
        let images = self.listed.entry(folder.to_owned()).or_insert_with(|| {
            let entries = Path::new(".").join(folder).read_dir().into_iter().flatten().flatten();
            entries.map(|entry| Source::from(folder.join(entry.file_name()))).filter(super::is_image).collect()
        });
        let as_map = |image: &Source| match Map::split(&image.stem().to_lowercase()) {
            (other, map) if other == base && map != Map::Colour => Some((map, image.clone())),
            _ => None,
        };
        let mut maps: Vec<_> = images.iter().filter_map(as_map).collect();
        maps.sort_by_key(|(map, image)| (*map, image.extension() != colour.extension(), image.file_name()));
        maps.dedup_by_key(|(map, _)| *map);
        maps
    }
}
