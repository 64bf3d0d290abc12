//! Loose images, as a sheet with a page for each. An image and its maps are one frame.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use walkdir::{DirEntry, WalkDir};

use crate::atlas::formats::beside::map_sets::{Candidate, is_among};
use crate::atlas::formats::images::{self, is_image};
use crate::atlas::formats::names::split_extension;
use crate::atlas::formats::page;
use crate::atlas::sheet::Format;
use crate::atlas::sheet::map::MapName;
use crate::atlas::{Frame, Map, MapImage, Page, ReadSettings, Sheet, limits};
use crate::support::error::invalid;
use crate::support::{InFile, Progress, Result, Source, output, text};
use crate::texture::texels::Texels;

/// What a sheet of loose images is called.
pub(crate) const NAME: &str = "atlas";

/// How far into a folder to look before saying what it holds.
pub(crate) const FILES_GLANCED_AT: usize = 2000;

/// Engines keep one of these beside every asset, so naming them would bury the rest.
const SIDECAR_EXTENSIONS: [&str; 2] = ["meta", "import"];

/// What is in the inputs, each by its path below the input that it came from.
#[derive(Default)]
struct Listing {
    images: Vec<ListedImage>,
    left_out: Vec<String>,
}

struct ListedImage {
    name: String,
    source: Source,
}

pub(crate) fn has_images(folder: &Path) -> bool {
    entries(folder, None).take(FILES_GLANCED_AT).flatten().any(|entry| is_image(&entry.path().into()))
}

/// All below `folder` in the order of their names, through links too, but for hidden ones and those in `output`.
fn entries(folder: &Path, output: Option<&Path>) -> impl Iterator<Item = walkdir::Result<DirEntry>> {
    let is_wanted = move |entry: &DirEntry| {
        let source = Source::from(entry.path());
        let is_output = entry.file_type().is_dir() && output.is_some_and(|output| source.is_same_file(&output.into()));
        entry.depth() == 0 || !(source.is_hidden() || is_output)
    };
    WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_wanted)
}

/// The files of the atlases that were packed or repaired into a folder. Their pages aren't sprites.
fn our_atlases_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let has_metadata = |files: &Vec<PathBuf>| files.iter().any(|file| !is_image(&file.into()));
    output::recorded_outputs(folder).into_iter().filter(has_metadata).flatten()
}

/// `output` is a folder to leave out.
pub(crate) fn read(
    inputs: &[Source],
    output: Option<&Path>,
    settings: &ReadSettings,
    progress: &Progress,
) -> Result<Sheet> {
    let mut listing = Listing::default();
    for input in inputs {
        listing.add(input, output).in_file(input)?;
    }
    listing.ensure_distinct_names()?;

    let mut sheet = Sheet::new(Format::Loose, NAME);
    let textures = decode_all(&listing.images, progress)?;
    for texture in &textures {
        if let Some(unread) = texture.encoding.unread {
            sheet.notes.push(format!("{} has {unread}, which are left out.", texture.file));
        }
    }
    for set in grouped(&textures, settings) {
        let colour = textures[set[&Map::Colour]].clone();
        sheet.frames.push(Frame::new(colour.file.clone(), sheet.pages.len(), colour.image.bounds()));
        let mut page = Page::new(colour);
        for (map, index) in set.into_iter().skip(1) {
            page.maps.insert(map, page::fitted(textures[index].clone(), page.size(), &mut sheet.notes));
        }
        sheet.add_page(page);
    }
    if !listing.left_out.is_empty() {
        sheet.notes.push(format!(
            "Left out, as no image that can be read or as earlier output: {}.",
            text::list(&listing.left_out)
        ));
    }
    sheet.left_out = listing.left_out;
    sheet.inputs = listing.images.into_iter().map(|image| image.source).collect();
    Ok(sheet)
}

impl Listing {
    fn add(&mut self, input: &Source, output: Option<&Path>) -> Result<()> {
        input.ensure_exists()?;
        let Some(folder) = input.disk_path().filter(|_| input.is_folder()) else {
            if !is_image(input) {
                return Err(invalid!("this is not an image; an atlas is repacked on its own, with no other input"));
            }
            self.images.push(ListedImage { name: input.file_name(), source: input.clone() });
            return Ok(());
        };
        let name_of = |path: &Path| {
            let parts = path.strip_prefix(folder).unwrap_or(path).iter().map(|part| part.to_string_lossy());
            parts.collect::<Vec<_>>().join("/")
        };
        let earlier_count = self.images.len();
        let mut our_atlases: FxHashSet<PathBuf> = FxHashSet::default();
        for entry in entries(folder, output) {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => our_atlases.extend(our_atlases_in(entry.path())),
                Ok(entry) if our_atlases.contains(entry.path()) => self.left_out.push(name_of(entry.path())),
                Ok(entry) => self.add_file(name_of(entry.path()), entry.path().into())?,
                // A link that leads nowhere, or back to a folder that is being read.
                Err(error) => match error.path().filter(|path| path.is_symlink()) {
                    Some(link) if Source::from(link).is_hidden() => {}
                    Some(link) => self.left_out.push(name_of(link)),
                    None => return Err(std::io::Error::from(error).into()),
                },
            }
        }
        if self.images.len() == earlier_count { Err(invalid!("there are no images in this folder")) } else { Ok(()) }
    }

    fn add_file(&mut self, name: String, file: Source) -> Result<()> {
        if is_image(&file) {
            self.images.push(ListedImage { name, source: file });
        } else if !SIDECAR_EXTENSIONS.contains(&file.extension().as_str()) {
            self.left_out.push(name);
        }
        limits::ATLAS_FRAMES.check(self.images.len() as u64)
    }

    fn ensure_distinct_names(&self) -> Result<()> {
        let mut first_of_name = BTreeMap::new();
        for ListedImage { name, source } in &self.images {
            if let Some(first) = first_of_name.insert(name, source) {
                return Err(invalid!("the name {name:?} is repeated: {first} and {source} would both be that frame"));
            }
        }
        Ok(())
    }
}

/// Level 0 of the first layer of each.
fn decode_all(files: &[ListedImage], progress: &Progress) -> Result<Vec<MapImage>> {
    progress.begin("Reading images", files.len())?;
    let total_weight = AtomicU64::new(0);
    let decode = |file: &ListedImage| {
        let mut layers = images::read(&file.source)?;
        let has_more_layers = layers.len() > 1;
        let mut texture = MapImage { file: file.name.clone(), stored: None, ..layers.swap_remove(0) };
        texture.deep.truncate(1);
        if has_more_layers {
            Arc::make_mut(&mut texture.encoding).unread = Some("layers after its first");
        }
        let weight_before = total_weight.fetch_add(texture.weight(), Relaxed);
        limits::ATLAS_TEXELS.check(weight_before + texture.weight())?;
        progress.advance(1)?;
        Ok(texture)
    };
    // One at a time, or a run of large images would be left to one thread.
    files.par_iter().with_max_len(1).map(decode).collect()
}

/// The index of each map of each frame, in the order of the colour images. An image that is no map of another is a
/// frame of its own.
fn grouped(textures: &[MapImage], settings: &ReadSettings) -> Vec<BTreeMap<Map, usize>> {
    let stems: Vec<String> =
        textures.iter().map(|texture| split_extension(&texture.file).stem.to_lowercase()).collect();
    let is_named_in =
        |index: usize, named: &[_]| textures[index].read_from.as_ref().is_some_and(|file| is_among(file, named));
    let mut colours: BTreeMap<&str, usize> = BTreeMap::new();
    // By the stem that they would be maps of, so that `robot_arm` is settled before `robot_arm_normal` asks for it.
    let mut claimants: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for (index, stem) in stems.iter().enumerate() {
        let name = MapName::parse(stem);
        if name.map == Map::Colour {
            colours.entry(name.base).or_insert(index);
        } else if settings.no_maps || is_named_in(index, &settings.not_map) {
            colours.entry(stem).or_insert(index);
        } else {
            claimants.entry(name.base).or_default().push(index);
        }
    }

    let mut sets: Vec<BTreeMap<Map, usize>> = (0..textures.len()).map(|index| [(Map::Colour, index)].into()).collect();
    for (base, indices) in claimants {
        if let Some(&colour) = colours.get(base) {
            let candidate = |index: usize| Candidate {
                name: MapName::parse(&stems[index]),
                image: &textures[index].image,
                colour: &textures[colour].image,
            };
            let is_evident = |index: usize| is_named_in(index, &settings.with_map) || candidate(index).is_evident();
            let is_a_set = stems[colour] != base || indices.iter().any(|index| is_evident(*index));
            for &index in &indices {
                let map = candidate(index).name.map;
                let is_map = is_evident(index) || (is_a_set && candidate(index).is_possible());
                if is_map && !sets[colour].contains_key(&map) {
                    sets[colour].insert(map, index);
                    sets[index].clear();
                }
            }
        }
        for index in indices.into_iter().filter(|index| !sets[*index].is_empty()) {
            colours.entry(&stems[index]).or_insert(index);
        }
    }
    sets.retain(|set| !set.is_empty());
    sets
}
