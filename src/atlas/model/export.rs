//! The files of a repaired model: each image under its own name, and a model that uses them.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Model;
use super::formats::Document;
use super::formats::gltf::NewImage;
use super::formats::references::{self, ImageContent};
use crate::atlas::fix::export::names::{contained_path, plain_name};
use crate::atlas::formats::images;
use crate::atlas::formats::names::{NamedFile, page_stem, split_extension};
use crate::atlas::{OutputSettings, Sheet, limits};
use crate::support::Result;
use crate::support::error::invalid;

/// Gives each file a path of its own inside the output folder.
#[derive(Default)]
struct Names {
    /// In lower case.
    taken: FxHashSet<String>,
}

impl Names {
    fn claim(&mut self, wanted: &str) -> String {
        let contained = contained_path(wanted);
        let wanted = split_extension(contained.trim_start_matches("./"));
        let dot = if wanted.extension.is_empty() { "" } else { "." };
        let mut names = (0..).map(|number| format!("{}{dot}{}", page_stem(wanted.stem, number), wanted.extension));
        names.find(|name| self.taken.insert(name.to_lowercase())).unwrap_or_default()
    }
}

/// Names a repaired sheet and its images. Those that are as they were keep their names before the others.
pub(super) fn name_files(sheet: &mut Sheet, model: &Model, settings: &OutputSettings) -> Result<()> {
    if let Some(name) = settings.name.as_ref().filter(|name| plain_name(name) != **name) {
        return Err(invalid!("{name:?} is not a plain file name"));
    }
    sheet.name = settings.name.clone().unwrap_or_else(|| plain_name(&model.file.source.stem()));
    let mut textures: Vec<_> = sheet.pages.iter_mut().flat_map(|page| page.maps.values_mut()).collect();
    textures.sort_by_key(|texture| texture.read_from.is_none());
    let mut names = Names::default();
    for texture in textures {
        texture.file = names.claim(&texture.file);
    }
    Ok(())
}

impl Model {
    /// What is left to do with a repair's files, a sentence each.
    pub(crate) fn import_advice(&self) -> Vec<String> {
        let mut advice = Vec::new();
        if matches!(self.file.document, Document::ImagesAlone) {
            advice.push(
                "The model isn't written again. Give its materials the new images in place of the old.".to_owned(),
            );
        }
        advice
    }
}

/// One of the model's images in the output.
struct Shipped {
    name: String,
    is_padded: bool,
}

/// The model first, if it is written, and then its images and the other files that it needs. `encode` gives the files
/// of a sheet's images.
pub(crate) fn files(
    sheet: &Sheet,
    source: &Sheet,
    model: &Model,
    encode: impl FnOnce(&Sheet) -> Result<Vec<NamedFile>>,
) -> Result<Vec<NamedFile>> {
    let mut shipped = FxHashMap::default();
    let mut to_encode = sheet.clone();
    let mut copies = Vec::new();
    for (page, layout) in model.layouts.iter().enumerate() {
        for (map, usage) in &layout.textures {
            let texture = &sheet.pages[page].maps[map];
            let is_padded = !Arc::ptr_eq(&texture.image, &source.pages[page].maps[map].image);
            if !is_padded && let ImageContent::Embedded(bytes) = &model.file.images[usage.image].content {
                to_encode.pages[page].maps.remove(map);
                copies.push(NamedFile::new(&texture.file, bytes.clone()));
            }
            shipped.insert(usage.image, Shipped { name: texture.file.clone(), is_padded });
        }
    }
    let mut images = encode(&to_encode)?;
    images.extend(copies);
    let mut names = Names { taken: images.iter().map(|file| file.name.to_lowercase()).collect() };

    // The model still refers to the images that weren't checked.
    let first_of_same_file = model.file.first_of_same_file();
    for (index, image) in model.file.images.iter().enumerate().filter(|(index, _)| first_of_same_file[*index] == *index)
    {
        if let ImageContent::File(source) = &image.content
            && !shipped.contains_key(&index)
            && images::is_image(source)
        {
            let name = names.claim(&image.name);
            images.push(NamedFile::new(&name, source.read_bytes(limits::IMAGE_BYTES)?));
            shipped.insert(index, Shipped { name, is_padded: false });
        }
    }
    let new_image = |first: &usize| {
        let Shipped { name, is_padded } = shipped.get(first)?;
        let file = images.iter().find(|file| *is_padded && file.name == *name);
        Some(NewImage { name, bytes: file.map(|file| &file.bytes[..]) })
    };
    let new_images: Vec<Option<NewImage<'_>>> = first_of_same_file.iter().map(new_image).collect();
    let name = names.claim(&format!("{}.{}", sheet.name, split_extension(&model.file.source.file_name()).extension));
    let mut files = model_files(model, &name, &new_images, &mut names)?;
    files.extend(images);
    Ok(files)
}

fn model_files(
    model: &Model,
    name: &str,
    images: &[Option<NewImage<'_>>],
    names: &mut Names,
) -> Result<Vec<NamedFile>> {
    let copy = || model.file.source.read_bytes(limits::MODEL_BYTES).map(|bytes| NamedFile::new(name, bytes));
    match &model.file.document {
        Document::Gltf(gltf) => gltf.rewritten(name, images, |path| names.claim(path)),
        Document::Obj(libraries) => {
            let mut files = vec![copy()?];
            for library in libraries {
                let name = names.claim(&library.name);
                let folder = references::folder_of(&name).to_owned();
                let path_of = |image: usize| {
                    let from_top = images[image]?.name;
                    let upwards = || "../".repeat(folder.matches('/').count()) + from_top;
                    Some(from_top.strip_prefix(&folder).map_or_else(upwards, str::to_owned))
                };
                files.push(NamedFile::new(name, library.rewritten(path_of)));
            }
            Ok(files)
        }
        Document::ImagesAlone => Ok(Vec::new()),
    }
}
