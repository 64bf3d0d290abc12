//! Finding and decoding a page's images.

use std::sync::Arc;

use glam::UVec2;
use image::imageops::{self, FilterType};
use rustc_hash::FxHashMap;

use super::metadata::stated::StatedFrame;
use super::{images, plain_text};
use crate::atlas::sheet::{Fields, sides};
use crate::atlas::{Frame, MapImage, Page, ReadSettings, Sheet, limits};
use crate::support::error::invalid;
use crate::support::{InFile, Result, Source};
use crate::texture::deep;
use crate::texture::texels::Texels;

const PREMULTIPLIED_KEYS: [&str; 3] = ["premultipliedAlpha", "premultiplyAlpha", "pma"];

/// A map at its colour image's size, with a note if it had another.
pub fn fitted(texture: MapImage, size: UVec2, notes: &mut Vec<String>) -> MapImage {
    let own_size = texture.image.size();
    if own_size == size {
        return texture;
    }
    notes.push(format!(
        "{} is {}, so it is resampled to its colour image's {}.",
        texture.file,
        sides(own_size),
        sides(size)
    ));
    let mut resampled = MapImage { stored: None, deep: Vec::new(), resampled_from: Some(own_size), ..texture };
    if let Some(exact) = texture.deep.first() {
        let exact = deep::resized(&deep::as_floats(exact), size);
        resampled.image = Arc::new(deep::narrowed_image(&exact));
        resampled.deep.push(Arc::new(exact.into()));
    } else {
        resampled.image = Arc::new(imageops::resize(&*resampled.image, size.x, size.y, FilterType::Triangle));
    }
    resampled
}

/// Reads the pages of one atlas.
pub struct Pages<'a> {
    /// The image that the user opened. It stands in for a page of the same stem, so that a DDS or KTX2
    /// copy of a page is checked with the page's metadata.
    opened: Option<&'a Source>,
    pub settings: &'a ReadSettings,
    /// By path, since the layers of an array are pages in one file.
    decoded: FxHashMap<String, Vec<MapImage>>,
    /// Each page's layer in its file.
    pub layers: Vec<usize>,
    texels: u64,
}

impl<'a> Pages<'a> {
    pub fn new(opened: Option<&'a Source>, settings: &'a ReadSettings) -> Self {
        Self { opened, settings, decoded: FxHashMap::default(), layers: Vec::new(), texels: 0 }
    }

    /// Adds the page that `metadata` calls `name`, and returns its index. Files get renamed after they
    /// are packed, so a name that is missing falls back to an image of its own stem or the metadata's.
    pub fn add(&mut self, sheet: &mut Sheet, metadata: &Source, name: Option<&str>, fields: Fields) -> Result<usize> {
        let name = name.filter(|name| !name.is_empty()).map(|name| name.replace('\\', "/"));
        let stem = name.as_ref().map_or(metadata.stem(), |name| Source::from(name).stem());
        let of_stem =
            |stem: &str| images::extensions().find_map(|extension| metadata.sibling(&format!("{stem}.{extension}")));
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
            file = twin.file_name();
            source = twin;
        }
        let layer = fields.get("layer").and_then(serde_json::Value::as_u64).unwrap_or(0);
        let mut page = self.page(sheet, &source, file, layer as usize)?;
        if let Some(stated) = PREMULTIPLIED_KEYS.iter().find_map(|key| plain_text(fields.get(*key)?)) {
            page.premultiplied |= stated == "true";
            page.is_alpha_stated = true;
        }
        Ok(sheet.add_page(Page { fields, ..page }))
    }

    pub fn add_every_layer(&mut self, sheet: &mut Sheet, source: &Source) -> Result<()> {
        let count = self.decoded(source)?.len();
        sheet.inputs.push(source.clone());
        for layer in 0..count {
            let mut page = self.page(sheet, source, source.file_name(), layer)?;
            if count > 1 {
                page.fields.insert("layer".to_owned(), layer.into());
            }
            sheet.add_page(page);
        }
        Ok(())
    }

    /// A frame on a page that was added.
    pub fn frame(&self, sheet: &Sheet, page: usize, stated: StatedFrame) -> Result<Frame> {
        let stated = if self.settings.swap_rotated { stated.with_sides_swapped() } else { stated };
        stated.on_page(page, &sheet.pages[page])
    }

    pub fn texture(&mut self, source: &Source, layer: usize) -> Result<MapImage> {
        let found = self.decoded(source)?.get(layer).cloned();
        found.ok_or_else(|| invalid!("it has no layer {layer}")).in_file(source)
    }

    fn decoded(&mut self, source: &Source) -> Result<&[MapImage]> {
        let path = source.to_string();
        if !self.decoded.contains_key(&path) {
            let layers = images::read(source)?;
            self.texels += layers.iter().map(MapImage::weight).sum::<u64>();
            limits::ATLAS_TEXELS.check(self.texels)?;
            self.decoded.insert(path.clone(), layers);
        }
        Ok(&self.decoded[&path])
    }

    fn page(&mut self, sheet: &mut Sheet, source: &Source, file: String, layer: usize) -> Result<Page> {
        if !self.decoded.contains_key(&source.to_string()) {
            sheet.inputs.push(source.clone());
        }
        let colour = self.texture(source, layer)?;
        self.layers.push(layer);
        Ok(Page::new(MapImage { file, ..colour }))
    }
}
