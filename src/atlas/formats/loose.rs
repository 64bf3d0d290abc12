//! Loose images, as a sheet with a page for each. Files that differ only by a map suffix are one frame.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;
use walkdir::{DirEntry, WalkDir};

use super::{is_folder, is_image, page};
use crate::atlas::sheet::Format;
use crate::atlas::texels::Texels;
use crate::atlas::{Frame, Map, Page, ReadSettings, Sheet, Texture, limits};
use crate::support::error::invalid;
use crate::support::{InFile, Progress, Result, Source};

/// How far into a folder to look before saying what it holds.
pub const FILES_GLANCED_AT: usize = 2000;

/// An image, with its path below the input that it came from.
type Named = (String, Source);

pub fn has_images(folder: &Path) -> bool {
    entries(folder, None).take(FILES_GLANCED_AT).flatten().any(|entry| is_image(&entry.path().into()))
}

/// All below `folder` in the order of their names, but for hidden ones and those in `left_out`.
fn entries(folder: &Path, left_out: Option<&Path>) -> impl Iterator<Item = walkdir::Result<DirEntry>> {
    let is_wanted = move |entry: &DirEntry| {
        let is_left_out = |other: &Path| same_file::is_same_file(entry.path(), other).unwrap_or(false);
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        entry.depth() == 0 || !(is_hidden || entry.file_type().is_dir() && left_out.is_some_and(is_left_out))
    };
    WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_wanted)
}

pub fn read(inputs: &[Source], left_out: Option<&Path>, settings: &ReadSettings, progress: &Progress) -> Result<Sheet> {
    let mut images: Vec<Named> = Vec::new();
    for input in inputs {
        images.extend(list(input, left_out).in_file(input)?);
    }
    limits::ATLAS_FRAMES.check(images.len() as u64)?;
    let mut first_of_name = BTreeMap::new();
    for (name, source) in &images {
        if let Some(first) = first_of_name.insert(name, source) {
            return Err(invalid!("the name {name:?} is repeated: {first} and {source} would both be that frame"));
        }
    }
    let sets = if settings.no_maps {
        images.iter().map(|image| vec![(Map::Colour, image)]).collect()
    } else {
        grouped(&images)
    };

    progress.begin("Reading images", sets.len())?;
    let texels = AtomicU64::new(0);
    let decode = |(name, source): &Named| -> Result<(Texture, bool)> {
        let mut decoded = page::decode(source)?;
        let texture = Texture { file: name.clone(), stored: None, ..decoded.layers.swap_remove(0) };
        let count = texture.image.texels().len() as u64;
        limits::ATLAS_TEXELS.check(texels.fetch_add(count, Relaxed) + count)?;
        Ok((texture, decoded.premultiplied))
    };
    let read_set = |set: &Vec<(Map, &Named)>| -> Result<(Page, Vec<String>)> {
        let (colour, premultiplied) = decode(set[0].1)?;
        let (mut page, mut notes) = (Page { premultiplied, ..Page::new(colour) }, Vec::new());
        for (map, image) in &set[1..] {
            page.maps.insert(*map, page::fitted(decode(image)?.0, page.size(), &mut notes));
        }
        progress.advance(1).map(|()| (page, notes))
    };
    let mut sheet = Sheet::new(Format::Loose, "atlas");
    for (page, notes) in sets.par_iter().map(read_set).collect::<Result<Vec<_>>>()? {
        sheet.frames.push(Frame::new(page.colour().file.clone(), sheet.pages.len(), page.colour().image.bounds()));
        sheet.pages.push(page);
        sheet.notes.extend(notes);
    }
    sheet.inputs = images.into_iter().map(|(_, source)| source).collect();
    Ok(sheet)
}

fn list(input: &Source, left_out: Option<&Path>) -> Result<Vec<Named>> {
    input.byte_len()?;
    let Some(folder) = input.disk_path().filter(|_| is_folder(input)) else {
        if !is_image(input) {
            return Err(invalid!("this is not an image; an atlas is repacked on its own, with no other input"));
        }
        return Ok(vec![(input.file_name(), input.clone())]);
    };
    let mut images = Vec::new();
    for entry in entries(folder, left_out) {
        let path = entry.map_err(std::io::Error::from)?.into_path();
        if is_image(&Source::from(&path)) && !path.is_dir() {
            let parts = path.strip_prefix(folder).unwrap_or(&path).iter().map(|part| part.to_string_lossy());
            images.push((parts.collect::<Vec<_>>().join("/"), Source::from(&path)));
        }
    }
    if images.is_empty() { Err(invalid!("there are no images in this folder")) } else { Ok(images) }
}

/// Each set has its colour image first. A map with no colour image, or one whose place is taken, is an
/// ordinary image.
fn grouped(images: &[Named]) -> Vec<Vec<(Map, &Named)>> {
    let role = |(name, _): &Named| {
        let stem = name.rsplit_once('.').map_or(name.as_str(), |(stem, _)| stem).to_lowercase();
        let (base, map) = Map::split(&stem);
        (base.to_owned(), map)
    };
    let roles: Vec<_> = images.iter().map(role).collect();
    let mut colours: BTreeMap<&str, usize> = BTreeMap::new();
    for (index, (base, _)) in roles.iter().enumerate().filter(|(_, (_, map))| *map == Map::Colour) {
        colours.entry(base).or_insert(index);
    }
    let mut sets: Vec<_> = images.iter().map(|image| vec![(Map::Colour, image)]).collect();
    for (index, (base, map)) in roles.iter().enumerate() {
        if let Some(&colour) = colours.get(base.as_str())
            && sets[colour].iter().all(|(taken, _)| taken != map)
        {
            sets[colour].push((*map, &images[index]));
            sets[index].clear();
        }
    }
    sets.retain(|set| !set.is_empty());
    sets
}
