//! From a project's files to its assets, each once.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{AssetKind, Project};
use crate::atlas::formats::images::is_image;
use crate::atlas::formats::{self, Role};
use crate::project::root;
use crate::support::{Progress, Result, Source};
use crate::{atlas, volume, world};

/// The flags that make an atlas of a bare image.
const FRAME_FLAGS: [&str; 3] = ["grid", "cells", "guess"];

/// An asset that is yet to be checked.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    /// The file that opens it. For a sequence, its first frame.
    pub path: PathBuf,
    /// From the top of the project. A sequence has `#` for its number.
    pub name: String,
    pub kind: AssetKind,
    /// The files that take memory to check: an atlas's images, or a sequence's frames.
    pub parts: Vec<PathBuf>,
    pub(super) turn: Turn,
}

/// When an entry is checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Turn {
    First,
    /// Once it is known that none of the first has its file as a map or a texture.
    Second,
    /// For an image that may be a map of one of the second.
    Maps,
    /// For plain images.
    Last,
}

impl Turn {
    pub(super) const ALL: [Self; 4] = [Self::First, Self::Second, Self::Maps, Self::Last];
}

impl Entry {
    pub(super) fn new(root: &Path, path: PathBuf, kind: AssetKind) -> Self {
        let name = root::relative(root, &path);
        Self { name, kind, parts: vec![path.clone()], path, turn: Turn::First }
    }

    /// Whether it is no asset of its own if another has its file among its inputs.
    pub(crate) fn yields_to_users(&self) -> bool {
        self.turn != Turn::First
    }
}

/// Whether an asset could be called this.
pub(super) fn is_asset_name(file: &Source) -> bool {
    let extension = file.extension();
    formats::metadata_extension(file).is_some()
        || atlas::extensions().iter().chain(volume::EXTENSIONS).any(|known| *known == extension)
}

/// `named` are the files that the user gave by name.
pub(super) fn entries(
    project: &Project,
    files: &[PathBuf],
    named: &[PathBuf],
    progress: &Progress,
) -> Result<Vec<Entry>> {
    progress.begin("Finding the assets", files.len())?;
    let entries_of = |file: &PathBuf| {
        progress.advance(1)?;
        entries_of_file(project, file, named.contains(file))
    };
    // Metadata goes first, so that the images that it names needn't look for it again.
    let (images, others): (Vec<PathBuf>, Vec<PathBuf>) = files.iter().cloned().partition(|file| is_image(&file.into()));
    let mut found: Vec<Entry> = others.par_iter().map(entries_of).collect::<Result<Vec<_>>>()?.concat();
    let pages: FxHashSet<&PathBuf> = found.iter().flat_map(|entry| &entry.parts).collect();
    let unclaimed = images.par_iter().filter(|image| !pages.contains(image));
    let of_images = unclaimed.map(entries_of).collect::<Result<Vec<_>>>()?.concat();
    found.extend(of_images);

    let (volumes, mut entries): (Vec<Entry>, Vec<Entry>) =
        found.into_iter().partition(|entry| entry.kind == AssetKind::Volume && entry.turn == Turn::First);
    entries.extend(in_sequences(&project.root, volumes));
    entries.sort_by(|a, b| a.path.cmp(&b.path));
    entries.dedup_by(|a, b| a.path == b.path);

    let mut kept = Vec::new();
    for entry in without_linked_packs(entries) {
        // Ignoring an atlas's image or its metadata ignores the atlas.
        let ignored: Vec<bool> =
            entry.parts.iter().chain([&entry.path]).map(|file| project.configs.ignores(file)).collect::<Result<_>>()?;
        if !ignored.contains(&true) {
            kept.push(entry);
        }
    }
    Ok(kept)
}

fn entries_of_file(project: &Project, path: &Path, is_named: bool) -> Result<Vec<Entry>> {
    let file = Source::from(path);
    let entry = |kind, turn| Entry { turn, ..Entry::new(&project.root, path.to_owned(), kind) };
    if !is_asset_name(&file) {
        return Ok(Vec::new());
    }
    if volume::claims(&file) {
        // Games keep heightmaps, sounds and worlds of blocks in `.raw` files too.
        let is_in_doubt = volume::lacks_size(&file) || world::formats::raw::holds_blocks(&file);
        let is_volume = is_named || !is_in_doubt || project.flags_for(path)?.sets_any(&["dims"]);
        // A 3D texture may be a part of some `svt.json`.
        let turn = if is_image(&file) { Turn::Second } else { Turn::First };
        return Ok(Vec::from_iter(is_volume.then(|| entry(AssetKind::Volume, turn))));
    }
    if is_image(&file) && project.flags_for(path)?.sets_any(&FRAME_FLAGS) {
        return Ok(vec![entry(AssetKind::Atlas, Turn::Second)]);
    }
    if is_image(&file) && project.flags_for(path)?.sets_any(&["flipbook"]) {
        return Ok(vec![entry(AssetKind::Volume, Turn::Second)]);
    }
    Ok(match project.index.role_of(&file, is_named) {
        Role::None => Vec::new(),
        Role::Model => vec![entry(AssetKind::Model, Turn::First)],
        Role::Atlas { metadata, images } => {
            let path = metadata.real_path().unwrap_or_else(|| path.to_owned());
            let parts = images.iter().filter_map(|image| project.index.real_path(image)).collect();
            vec![Entry { parts, ..Entry::new(&project.root, path, AssetKind::Atlas) }]
        }
        Role::Describes(images) => {
            let entries_of = |image: PathBuf| entries_of_file(project, &image, false);
            images.iter().filter_map(Source::real_path).map(entries_of).collect::<Result<Vec<_>>>()?.concat()
        }
        Role::Page => vec![entry(AssetKind::Atlas, Turn::First)],
        Role::Sprite | Role::MaybeMap => vec![entry(AssetKind::Atlas, Turn::Maps)],
        Role::UnitySheet => vec![entry(AssetKind::Atlas, Turn::Second)],
        Role::PlainImage => vec![entry(AssetKind::Image, Turn::Last)],
    })
}

/// Numbered volumes in one folder become one entry.
fn in_sequences(root: &Path, volumes: Vec<Entry>) -> Vec<Entry> {
    let mut by_folder: BTreeMap<Option<PathBuf>, Vec<Source>> = BTreeMap::new();
    for volume in volumes {
        by_folder.entry(volume.path.parent().map(Path::to_owned)).or_default().push(volume.path.into());
    }
    let mut entries = Vec::new();
    for files in by_folder.into_values().flat_map(|files| volume::group_files(&files)) {
        let parts: Vec<PathBuf> = files.sources.iter().filter_map(Source::real_path).collect();
        let Some(first) = parts.first().cloned() else { continue };
        let kind = if parts.len() > 1 { AssetKind::Sequence } else { AssetKind::Volume };
        let name = root::relative(root, &first.with_file_name(files.name));
        entries.push(Entry { name, parts, ..Entry::new(root, first, kind) });
    }
    entries
}

/// Each file of a multipack opens all of its pages, so only the one that leads to the most is kept.
fn without_linked_packs(mut entries: Vec<Entry>) -> Vec<Entry> {
    let is_of_several_pages = |entry: &Entry| entry.kind == AssetKind::Atlas && entry.parts.len() > 1;
    let mut leaders: Vec<&Entry> = entries.iter().filter(|entry| is_of_several_pages(entry)).collect();
    leaders.sort_by_key(|entry| std::cmp::Reverse(entry.parts.len()));
    // By a page and the kind of metadata: the file that opens it.
    let mut opener_of: BTreeMap<(PathBuf, Option<std::ffi::OsString>), PathBuf> = BTreeMap::new();
    let key = |entry: &Entry, page: &PathBuf| (page.clone(), entry.path.extension().map(Into::into));
    for leader in leaders {
        for page in &leader.parts {
            opener_of.entry(key(leader, page)).or_insert_with(|| leader.path.clone());
        }
    }
    entries.retain(|entry| {
        let is_opened_by_another =
            |page: &PathBuf| opener_of.get(&key(entry, page)).is_some_and(|opener| *opener != entry.path);
        entry.parts.is_empty() || !entry.parts.iter().all(is_opened_by_another)
    });
    entries
}
