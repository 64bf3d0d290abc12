//! The content of a sheet's image files.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;

use super::OutputSettings;
use crate::atlas::formats::images::{self, Container, Shipment};
use crate::atlas::formats::names::{NamedFile, split_extension};
use crate::atlas::sampling::levels::{LevelCache, Levels};
use crate::atlas::{Compression, Conditions, Map, MapImage, Sheet, limits};
use crate::support::{Progress, Result};

pub(crate) struct ImageFiles<'a> {
    pub sheet: &'a Sheet,
    pub conditions: &'a Conditions,
    /// The sheet's own, under those conditions.
    pub levels: &'a LevelCache,
    pub settings: &'a OutputSettings,
    pub progress: &'a Progress,
}

impl ImageFiles<'_> {
    pub(crate) fn encode(&self) -> Result<Vec<NamedFile>> {
        // The layers of an array are pages that share a file.
        let mut files: BTreeMap<(&str, Map), Vec<usize>> = BTreeMap::new();
        for (index, page) in self.sheet.pages.iter().enumerate() {
            for (map, texture) in &page.maps {
                files.entry((&texture.file, *map)).or_default().push(index);
            }
        }
        self.progress.begin("Writing", files.len())?;
        let encoded = files.par_iter().map(|((_, map), pages)| self.files_of(*map, pages));
        Ok(encoded.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    }

    /// One map's own file, and any copy of it in the container that was asked for.
    fn files_of(&self, map: Map, pages: &[usize]) -> Result<Vec<NamedFile>> {
        let texture = &self.sheet.pages[pages[0]].maps[&map];
        let own_container = Container::from_file_name(&texture.file);
        let content = match (self.unchanged_bytes(map, pages)?, own_container) {
            (Some(bytes), _) => bytes,
            (None, Some(container)) => self.shipped(container, map, pages)?,
            (None, None) => images::write(texture)?,
        };
        let mut files = vec![NamedFile::new(&texture.file, content)];

        let asked = self
            .settings
            .container
            .or(own_container)
            .or(self.settings.asked_container(self.conditions.shipped_compression()));
        if let Some(container) = asked.filter(|asked| Some(*asked) != own_container) {
            let stem = split_extension(&texture.file).stem;
            files.push(NamedFile::new(format!("{stem}.{container}"), self.shipped(container, map, pages)?));
        }
        self.progress.advance(1)?;
        Ok(files)
    }

    /// An image that the fix didn't change is copied, with whatever else its file holds.
    fn unchanged_bytes(&self, map: Map, pages: &[usize]) -> Result<Option<Vec<u8>>> {
        let is_unchanged = |texture: &MapImage| {
            let extension = split_extension(&texture.file).extension.to_lowercase();
            texture.read_from.as_ref().is_some_and(|source| source.extension() == extension)
        };
        let layers = self.layers(map, pages);
        match &layers[0].read_from {
            Some(source) if layers.iter().copied().all(is_unchanged) => {
                source.read_bytes(limits::IMAGE_BYTES).map(Some)
            }
            _ => Ok(None),
        }
    }

    fn layers(&self, map: Map, pages: &[usize]) -> Vec<&MapImage> {
        pages.iter().map(|page| &self.sheet.pages[*page].maps[&map]).collect()
    }

    fn shipped(&self, container: Container, map: Map, pages: &[usize]) -> Result<Vec<u8>> {
        let compression = self.conditions.compress;
        // Those that were measured are compressed already.
        let measured = |page: &usize| match compression {
            Compression::None => Ok(None),
            _ => self.levels.get_or_make(self.sheet, *page, map, self.progress).map(Some),
        };
        let measured: Vec<Option<Arc<Levels>>> = pages.par_iter().map(measured).collect::<Result<_>>()?;
        let shipment = Shipment {
            layers: self.layers(map, pages),
            map,
            compression,
            blocks: measured.iter().map(|levels| levels.as_ref().map_or(&[][..], |levels| &levels.blocks)).collect(),
            is_premultiplied: self.sheet.pages[pages[0]].is_stated_premultiplied(),
            is_filtered_as_srgb: self.conditions.sampling.recipe(map).srgb,
        };
        shipment.write(container, self.progress)
    }
}
