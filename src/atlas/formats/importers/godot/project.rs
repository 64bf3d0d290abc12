//! A Godot project: its settings, and how it uses each image.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use walkdir::{DirEntry, WalkDir};

use super::cut::Cut;
use super::sampler::{FILTER, REPEAT};
use super::scenes::{SceneFile, Scenes};
use super::text::{Document, FEATURES_KEY, Values};
use super::uses::{self, Use, UsesByImage};
use crate::atlas::formats::names;
use crate::support::Source;
use crate::support::settings::parse;

pub(super) const PROJECT_FILE: &str = "project.godot";

pub(crate) struct Project {
    root: PathBuf,
    /// The `rendering` section of its `project.godot`, if it has that file.
    pub(super) rendering: Option<Values>,
    /// Before Godot 4.4 a filter clip stops samples at a region's very edge, where they still take half from outside.
    pub(super) has_working_clip: bool,
    /// Why `project.godot` can't be read.
    pub(super) damage: Option<String>,
    /// Its scenes and resources.
    files: Vec<PathBuf>,
    uses: UsesByImage,
    /// For each scene or resource, the files that it refers to.
    references: FxHashMap<PathBuf, Vec<PathBuf>>,
    /// For each file, the damaged ones that refer to it: their indices, and what is wrong.
    damaged_users: FxHashMap<PathBuf, BTreeMap<usize, String>>,
}

impl Project {
    /// The nearest folder at or above this one that has a `project.godot`.
    pub(crate) fn root_around(folder: &Path) -> Option<&Path> {
        folder.ancestors().find(|folder| folder.join(PROJECT_FILE).is_file())
    }

    /// Without a `project.godot` in `root`, only the files directly in it are read.
    pub(crate) fn read(root: &Path) -> Self {
        let has_project_file = root.join(PROJECT_FILE).is_file();
        let settings = has_project_file.then(|| read_settings(root));
        let damage = settings.clone().and_then(Result::err);
        let mut settings = settings.map(Result::unwrap_or_default);
        let has_working_clip = settings.as_ref().is_none_or(|settings| version(settings) >= Some([4, 4]));
        let rendering = settings.as_mut().map(|settings| settings.remove("rendering").unwrap_or_default());

        let files = scene_files(root, has_project_file);
        let known_root = has_project_file.then_some(root);
        let scenes = Scenes::new(files.iter().map(|file| SceneFile::read(file.clone(), known_root)).collect());
        let uses = uses::find(&scenes, &rendering.clone().unwrap_or_default());
        let mut references = FxHashMap::default();
        let mut damaged_users: FxHashMap<PathBuf, BTreeMap<usize, String>> = FxHashMap::default();
        for (index, file) in scenes.files.into_iter().enumerate() {
            if let Some(damage) = &file.damage {
                for target in file.externals.values().chain([&file.path]) {
                    damaged_users.entry(target.clone()).or_default().insert(index, damage.to_string());
                }
            }
            references.insert(file.path, file.externals.into_values().collect());
        }
        Self { root: root.to_owned(), rendering, has_working_clip, damage, files, uses, references, damaged_users }
    }

    /// The uses that decide an image's frames and how it is sampled: those that cut it up, if any does.
    pub(super) fn uses_of(&self, image: &Source) -> Vec<&Use> {
        let all = image.real_path().and_then(|path| self.uses.get(&path)).map_or(&[][..], Vec::as_slice);
        let is_cut_up = all.iter().any(cuts_up);
        all.iter().filter(|used| !is_cut_up || cuts_up(used)).collect()
    }

    /// The files that draw parts of an image.
    pub(crate) fn files_cutting(&self, image: &Source) -> Vec<Source> {
        self.files_of(self.uses_of(image).into_iter().filter(|used| cuts_up(used)))
    }

    /// The files that draw an image, if every one of them draws all of it.
    pub(crate) fn files_drawing_whole(&self, image: &Source) -> Vec<Source> {
        let uses = self.uses_of(image);
        let is_whole = uses.iter().all(|used| used.cut.as_ref().is_ok_and(Cut::is_whole));
        self.files_of(uses.into_iter().filter(|_| is_whole))
    }

    pub(super) fn files_of<'a>(&self, uses: impl Iterator<Item = &'a Use>) -> Vec<Source> {
        let mut files: Vec<usize> = uses.map(|used| used.file).collect();
        files.sort_unstable();
        files.dedup();
        files.into_iter().map(|file| self.file(file)).collect()
    }

    /// The images with known frames that a scene or resource refers to, itself or through its resources.
    pub(super) fn images_of(&self, file: &Source) -> Vec<Source> {
        let mut reached: Vec<PathBuf> = file.real_path().into_iter().collect();
        let mut next = 0;
        while let Some(path) = reached.get(next).cloned() {
            let is_followed = next == 0 || Source::from(&path).extension() == "tres";
            for target in self.references.get(&path).into_iter().flatten().filter(|_| is_followed) {
                if !reached.contains(target) {
                    reached.push(target.clone());
                }
            }
            next += 1;
        }
        let has_frames =
            |image: &Source| !self.files_cutting(image).is_empty() || !self.files_drawing_whole(image).is_empty();
        reached.into_iter().map(Source::from).filter(has_frames).collect()
    }

    /// The damaged scenes and resources that refer to a file or are it: each one's index, and what is wrong.
    pub(super) fn damage_around(&self, file: &Source) -> impl Iterator<Item = (usize, &str)> {
        let damaged = file.real_path().and_then(|path| self.damaged_users.get(&path));
        damaged.into_iter().flatten().map(|(file, cause)| (*file, cause.as_str()))
    }

    pub(super) fn file(&self, index: usize) -> Source {
        Source::from(&self.files[index])
    }

    /// A file's path from the top of the project.
    pub(super) fn file_name(&self, index: usize) -> String {
        names::path_from(Some(&self.root), &self.file(index))
    }

    pub(super) fn project_file(&self) -> Option<Source> {
        self.rendering.as_ref().map(|_| self.root.join(PROJECT_FILE).into())
    }
}

/// One that can't be read counts, so that its error is seen.
fn cuts_up(used: &Use) -> bool {
    used.cut.as_ref().map_or(true, Cut::is_of_parts)
}

/// The sections of `project.godot`.
fn read_settings(root: &Path) -> Result<BTreeMap<String, Values>, String> {
    let sections =
        Document::read(&root.join(PROJECT_FILE).into()).into_sections().map_err(|error| error.to_string())?;
    if let Some(rendering) = sections.get("rendering")
        && let Some(setting) = [FILTER, REPEAT].into_iter().find(|setting| setting.in_project(rendering).is_none())
    {
        return Err(format!("{} is {}", setting.project_key, rendering[setting.project_key]));
    }
    Ok(sections)
}

/// Major and minor. Godot 3 states none.
fn version(settings: &BTreeMap<String, Values>) -> Option<[u32; 2]> {
    let features = settings.get("application")?.get(FEATURES_KEY)?;
    features.split('"').find_map(|feature| parse::numbers(&feature.replace('.', ",")).ok())
}

/// As Godot does, it passes over hidden folders, those with a `.gdignore`, and other projects.
fn scene_files(root: &Path, goes_below: bool) -> Vec<PathBuf> {
    let is_wanted = |entry: &DirEntry| {
        let is_apart = || [".gdignore", PROJECT_FILE].iter().any(|mark| entry.path().join(mark).exists());
        entry.depth() == 0 || !(Source::from(entry.path()).is_hidden() || (entry.file_type().is_dir() && is_apart()))
    };
    let walk = WalkDir::new(root).max_depth(if goes_below { usize::MAX } else { 1 });
    let paths = walk.into_iter().filter_entry(is_wanted).flatten().map(DirEntry::into_path);
    let is_scene =
        |path: &PathBuf| matches!(Source::from(path).extension().as_str(), "tscn" | "tres") && path.is_file();
    let mut files: Vec<PathBuf> = paths.filter(is_scene).collect();
    files.sort();
    files
}
