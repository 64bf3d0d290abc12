//! Finding and decoding a page's images.

use std::sync::Arc;

use glam::UVec2;
use image::RgbaImage;
use image::imageops::{self, FilterType};
use rustc_hash::FxHashMap;

use super::find::DescriptionIndex;
use super::images;
use super::metadata::fields::{plain_text, set};
use super::metadata::stated::StatedFrame;
use crate::atlas::sheet::{Fields, sides};
use crate::atlas::{Frame, MapImage, Page, ReadSettings, Sheet, Unknown, limits};
use crate::support::error::invalid;
use crate::support::{InFile, Result, Source};
use crate::texture::deep;
use crate::texture::texels::Texels;

const PREMULTIPLIED_KEYS: [&str; 3] = ["premultipliedAlpha", "premultiplyAlpha", "pma"];

/// A map at its colour image's size, with a note if it had another.
pub(crate) fn fitted(texture: MapImage, size: UVec2, notes: &mut Vec<String>) -> MapImage {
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

/// A page's file, and what metadata is to call it.
struct PageImage {
    source: Source,
    name: String,
}

impl PageImage {
    fn named_as_on_disk(source: Source) -> Self {
        Self { name: source.file_name(), source }
    }
}

fn image_with_stem(metadata: &Source, stem: &str) -> Option<Source> {
    images::extensions().find_map(|extension| metadata.sibling(&format!("{stem}.{extension}")))
}

/// The image that metadata names, or else one of the same stem beside the metadata.
pub(crate) fn locate(metadata: &Source, name: &str) -> Option<Source> {
    metadata.sibling(name).or_else(|| image_with_stem(metadata, &Source::from(name.replace('\\', "/")).stem()))
}

/// Whether a page was read from this image, or from its copy in another format.
pub(crate) fn is_page_of(page: &Page, image: &Source, index: &DescriptionIndex) -> bool {
    let is_it = |own: &Source| own.stem() == image.stem() && index.family_of(own) == index.family_of(image);
    page.colour().read_from.as_ref().is_some_and(is_it)
}

/// The next page's file. Files get renamed after they are packed, so a name that is missing falls back to an image of
/// its own stem or the metadata's, with a note.
fn find_image(sheet: &mut Sheet, metadata: &Source, name: Option<String>) -> Result<PageImage> {
    let with_stem = |stem: &str| image_with_stem(metadata, stem);
    let Some(name) = name else {
        let stem = metadata.stem();
        let source = with_stem(&stem).ok_or_else(|| invalid!("it names no image, and there is none called {stem}"))?;
        return Ok(PageImage::named_as_on_disk(source));
    };
    if let Some(source) = metadata.sibling(&name) {
        return Ok(PageImage { source, name });
    }
    let mut stand_in = locate(metadata, &name);
    if stand_in.is_none() && sheet.pages.is_empty() {
        stand_in = with_stem(&metadata.stem());
    }
    let source = stand_in.ok_or_else(|| invalid!("its image {name:?} is missing"))?;
    sheet.notes.push(format!("The image {name:?} is missing, so {} is used.", source.file_name()));
    Ok(PageImage::named_as_on_disk(source))
}

/// Reads the pages of one atlas.
pub(crate) struct PageReader<'a> {
    /// The image that the user opened. It stands in for a page of the same stem, so that a DDS or KTX2
    /// copy of a page is checked with the page's metadata.
    pub opened: Option<&'a Source>,
    pub settings: &'a ReadSettings,
    pub index: &'a DescriptionIndex,
    /// The images that were asked for, if they are only to be listed and not decoded.
    listed: Option<Vec<Source>>,
    /// By path, since the layers of an array are pages in one file.
    decoded: FxHashMap<String, Vec<MapImage>>,
    /// Each page's layer in its file.
    pub layers: Vec<usize>,
    texels: u64,
}

impl<'a> PageReader<'a> {
    pub(crate) fn new(opened: Option<&'a Source>, settings: &'a ReadSettings, index: &'a DescriptionIndex) -> Self {
        Self { opened, settings, index, listed: None, decoded: FxHashMap::default(), layers: Vec::new(), texels: 0 }
    }

    /// One that only notes which images are asked for. Its pages are a single texel.
    pub(crate) fn listing(settings: &'a ReadSettings, index: &'a DescriptionIndex) -> Self {
        Self { listed: Some(Vec::new()), ..Self::new(None, settings, index) }
    }

    pub(crate) fn into_listed(self) -> Vec<Source> {
        self.listed.unwrap_or_default()
    }

    /// Whether the other images of a file that describes several unrelated ones are passed over.
    pub(crate) fn wants_one_image(&self) -> bool {
        self.opened.is_some() || self.listed.is_some()
    }

    /// As [`Self::add_file_if_wanted`], for an image that `metadata` calls `name`. One that can't be had is
    /// left unmeasured.
    pub(crate) fn add_if_wanted(&mut self, sheet: &mut Sheet, metadata: &Source, name: &str) -> Result<Option<usize>> {
        let problem = match locate(metadata, name) {
            Some(image) if images::is_image(&image) => return self.add_file_if_wanted(sheet, &image),
            Some(_) => "is not of a kind that can be read",
            None => "is missing",
        };
        if !self.wants_one_image() {
            sheet.unmeasured.push(Unknown {
                cause: format!("The image {name:?} {problem}."),
                remedy: "Point the tileset at an image such as a PNG, or open each other image by itself.".to_owned(),
                change: None,
            });
        }
        Ok(None)
    }

    /// The page of one of several unrelated images, which is added unless the sheet has it. `None` if the user opened
    /// another of them.
    pub(crate) fn add_file_if_wanted(&mut self, sheet: &mut Sheet, image: &Source) -> Result<Option<usize>> {
        if let Some(listed) = &mut self.listed {
            listed.push(image.clone());
            return Ok(None);
        }
        if self.opened.is_some_and(|opened| self.index.family_of(opened) != self.index.family_of(image)) {
            return Ok(None);
        }
        if let Some(page) = sheet.pages.iter().position(|page| is_page_of(page, image, self.index)) {
            return Ok(Some(page));
        }
        let image = self.opened_twin_of(image).unwrap_or_else(|| image.clone());
        let page = self.page(sheet, &image, image.file_name(), 0)?;
        Ok(Some(sheet.add_page(page)))
    }

    /// Whether the user opened an image, and not its metadata.
    pub(crate) fn is_opened_by_image(&self) -> bool {
        self.opened.is_some()
    }

    /// Adds the page that `metadata` calls `name`, and returns its index.
    pub(crate) fn add(
        &mut self,
        sheet: &mut Sheet,
        metadata: &Source,
        name: Option<&str>,
        fields: Fields,
    ) -> Result<usize> {
        let name = name.filter(|name| !name.is_empty()).map(|name| name.replace('\\', "/"));
        let mut image = find_image(sheet, metadata, name)?;
        if let Some(twin) = self.opened_twin_of(&image.source) {
            image = PageImage::named_as_on_disk(twin);
        }
        let layer = fields.get("layer").and_then(serde_json::Value::as_u64).unwrap_or(0);
        let mut page = self.page(sheet, &image.source, image.name, layer as usize)?;
        if let Some(stated) = PREMULTIPLIED_KEYS.iter().find_map(|key| plain_text(fields.get(*key)?)) {
            page.premultiplied |= stated == "true";
            page.is_alpha_stated = true;
        }
        Ok(sheet.add_page(Page { fields, ..page }))
    }

    /// The file with this image's stem and the extension of the one that was opened, if that is another.
    fn opened_twin_of(&self, image: &Source) -> Option<Source> {
        let twin = image.sibling(&format!("{}.{}", image.stem(), self.opened?.extension()))?;
        (twin.extension() != image.extension()).then_some(twin)
    }

    pub(crate) fn add_every_layer(&mut self, sheet: &mut Sheet, source: &Source) -> Result<()> {
        let count = self.decoded(source)?.len();
        sheet.inputs.push(source.clone());
        for layer in 0..count {
            let mut page = self.page(sheet, source, source.file_name(), layer)?;
            if count > 1 {
                set(&mut page.fields, "layer", layer);
            }
            sheet.add_page(page);
        }
        Ok(())
    }

    /// A frame on a page that was added.
    pub(crate) fn frame(&self, sheet: &Sheet, page: usize, stated: StatedFrame) -> Result<Frame> {
        let stated = if self.settings.swap_rotated { stated.with_sides_swapped() } else { stated };
        stated.on_page(page, &sheet.pages[page])
    }

    pub(crate) fn texture(&mut self, source: &Source, layer: usize) -> Result<MapImage> {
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
        if let Some(listed) = &mut self.listed {
            listed.push(source.clone());
            return Ok(Page::new(MapImage::new(&file, RgbaImage::new(1, 1))));
        }
        if !self.decoded.contains_key(&source.to_string()) {
            sheet.inputs.push(source.clone());
        }
        let colour = self.texture(source, layer)?;
        self.layers.push(layer);
        Ok(Page::new(MapImage { file, ..colour }))
    }
}
