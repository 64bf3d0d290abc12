//! Tiled's tilesets and maps, as XML or JSON.

use glam::UVec2;

use crate::atlas::formats::edit::Record;
use crate::atlas::formats::metadata::xml::{Element, Tree};
use crate::atlas::formats::page::PageReader;
use crate::atlas::sheet::{Format, OriginalFile};
use crate::atlas::{Frame, Grid, Sheet, TexelRect};
use crate::support::error::invalid;
use crate::support::{InFile, Result};

/// What one file says, as parts of its text.
#[derive(Default)]
pub(crate) struct TiledFile<'a> {
    pub images: Vec<TiledImage<'a>>,
    /// The files of a map's external tilesets.
    links: Vec<String>,
}

/// The image of a whole tileset, or of one tile in a collection of images.
pub(crate) struct TiledImage<'a> {
    tileset_name: String,
    /// The tileset or the tile.
    pub owner: Record<'a>,
    pub is_one_tile: bool,
    /// XML's `<image>`. In JSON its fields are the owner's.
    pub element: Option<Record<'a>>,
}

/// Where an image is described, and under which keys.
pub(crate) struct ImageFields<'a, 'b> {
    pub record: &'b Record<'a>,
    pub path_key: &'static str,
    pub size_keys: [&'static str; 2],
}

impl<'a> TiledFile<'a> {
    pub(crate) fn parse(text: &'a str) -> Result<Self> {
        let mut file = Self::default();
        if text.trim_start().starts_with('{') {
            let root = Record::from_json(text.trim())?;
            let tilesets = if root.has("tilesets") { root.json_objects("tilesets")? } else { vec![root] };
            tilesets.into_iter().try_for_each(|tileset| file.add_json(tileset))?;
        } else {
            let tree = Tree::parse(text)?;
            tree.outermost("tileset").into_iter().try_for_each(|tileset| file.add_xml(&tree, tileset))?;
        }
        Ok(file)
    }

    fn add_json(&mut self, tileset: Record<'a>) -> Result<()> {
        self.links.extend(tileset.text("source"));
        let name = tileset.text("name").unwrap_or_default();
        let is_one_tile = !tileset.has("image");
        let owners = if is_one_tile { tileset.json_objects("tiles")? } else { vec![tileset] };
        for owner in owners.into_iter().filter(|owner| owner.has("image")) {
            self.images.push(TiledImage { tileset_name: name.clone(), owner, is_one_tile, element: None });
        }
        Ok(())
    }

    fn add_xml(&mut self, tree: &Tree<'a>, tileset: Element<'a>) -> Result<()> {
        let record = Record::from_element(tileset)?;
        self.links.extend(record.text("source"));
        let name = record.text("name").unwrap_or_default();
        let image_of = |parent: Element<'a>| tree.children(parent).into_iter().find(|child| child.name == "image");
        let is_one_tile = image_of(tileset).is_none();
        let owners = if is_one_tile { tree.outermost_in(tileset, "tile") } else { vec![tileset] };
        for owner in owners {
            let Some(image) = image_of(owner) else { continue };
            self.images.push(TiledImage {
                tileset_name: name.clone(),
                owner: Record::from_element(owner)?,
                is_one_tile,
                element: Some(Record::from_element(image)?),
            });
        }
        Ok(())
    }
}

impl<'a> TiledImage<'a> {
    pub(crate) fn fields(&self) -> ImageFields<'a, '_> {
        match &self.element {
            Some(record) => ImageFields { record, path_key: "source", size_keys: ["width", "height"] },
            None => ImageFields { record: &self.owner, path_key: "image", size_keys: ["imagewidth", "imageheight"] },
        }
    }

    /// `None` for an image that is embedded in the file.
    pub(crate) fn path(&self) -> Option<String> {
        let fields = self.fields();
        fields.record.text(fields.path_key)
    }

    fn grid(&self) -> Result<Grid> {
        let cell = UVec2::new(self.owner.texels("tilewidth")?, self.owner.texels("tileheight")?);
        Grid::even(cell, self.owner.texels_or("margin", 0)?, self.owner.texels_or("spacing", 0)?)
    }

    /// The part of its image that one tile of a collection shows.
    pub(crate) fn tile_rect(&self, page: UVec2) -> Result<TexelRect> {
        let corner = UVec2::new(self.owner.texels_or("x", 0)?, self.owner.texels_or("y", 0)?);
        let size = UVec2::new(self.owner.texels_or("width", page.x)?, self.owner.texels_or("height", page.y)?);
        Ok(TexelRect::sized(corner, size))
    }

    fn add_to(&self, sheet: &mut Sheet, page: usize) -> Result<()> {
        let size = sheet.pages[page].size();
        let name = &self.tileset_name;
        if self.is_one_tile {
            let id = self.owner.text("id").unwrap_or_default();
            sheet.frames.push(Frame::new(format!("{name}_{id}"), page, self.tile_rect(size)?));
            sheet.pages[page].grid = None;
            return Ok(());
        }
        let record = self.fields().record;
        if let Some(colour) = record.text("trans").or_else(|| record.text("transparentcolor")) {
            sheet
                .notes
                .push(format!("Tileset {name:?} hides the colour {colour}, but it is measured as it is stored."));
        }
        let tiles = self.grid()?;
        super::add_tiles(sheet, page, tiles, name, tiles.count_in(size).x)
    }
}

pub(crate) fn read(sheet: &mut Sheet, original: OriginalFile, pages: &mut PageReader<'_>) -> Result<()> {
    sheet.format = Format::Tiled;
    let map = original.source.clone();
    let links = read_file(sheet, &original, pages)?;
    original.keep_in(sheet);
    for name in links {
        // Opened from an image, the map's other tilesets don't matter.
        if map.sibling(&name).is_none() && pages.wants_one_image() {
            continue;
        }
        let linked = map.sibling(&name).ok_or_else(|| invalid!("its tileset {name:?} is missing"))?;
        let linked = OriginalFile::read(&linked)?;
        let frames_before = sheet.frames.len();
        read_file(sheet, &linked, pages).in_file(&linked.source)?;
        if sheet.frames.len() > frames_before || !pages.wants_one_image() {
            linked.keep_in(sheet);
        }
    }
    Ok(())
}

/// Returns the files that it links to.
fn read_file(sheet: &mut Sheet, original: &OriginalFile, pages: &mut PageReader<'_>) -> Result<Vec<String>> {
    let file = TiledFile::parse(original.text())?;
    for image in &file.images {
        let Some(path) = image.path() else {
            sheet.notes.push(format!("Tileset {:?} is left out, since its image is embedded.", image.tileset_name));
            continue;
        };
        if let Some(page) = pages.add_if_wanted(sheet, &original.source, &path)? {
            image.add_to(sheet, page)?;
        }
    }
    Ok(file.links)
}
