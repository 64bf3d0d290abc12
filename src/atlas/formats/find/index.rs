//! Which files describe an image.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};

use super::kind::{may_name_any_image, reader_for};
use crate::atlas::Engine;
use crate::atlas::formats::beside::spine;
use crate::atlas::formats::importers::code;
use crate::atlas::formats::importers::glance::text_of;
use crate::atlas::formats::importers::godot::Project;
use crate::atlas::formats::importers::sprite_atlases::SpriteAtlases;
use crate::atlas::formats::metadata::unity::{lists_rects, meta_beside};
use crate::atlas::formats::names::{SAVED_FRAMES_ENDING, without_number};
use crate::atlas::formats::page::PageReader;
use crate::atlas::formats::{METADATA_EXTENSIONS, ReadSettings};
use crate::atlas::sheet::map::MapName;
use crate::atlas::sheet::{Format, OriginalFile, Sheet};
use crate::support::Source;
use crate::support::source::listing::Listing;

/// How many folders above an image's are searched for the tileset, map or font that names it.
const LEVELS_UP: usize = 3;
/// A folder with more folders than this is a collection of unrelated things, and those aren't searched.
const MOST_SUBFOLDERS: usize = 32;

/// Finds the files that describe an image. It reads each folder and each Godot project once, however many images it
/// is asked about, and doesn't notice later changes. So make one for each job, and share it among the job's threads.
#[derive(Default)]
pub struct DescriptionIndex {
    /// Resolving a path takes a system call for each of its parts.
    real_folders: PerFolder<Option<PathBuf>>,
    folders: PerFolder<FilesByImage>,
    /// For each folder, the above of those near it, from the nearest.
    surroundings: PerFolder<Vec<Arc<FilesByImage>>>,
    engines: PerFolder<Option<Engine>>,
    sprite_atlases: PerFolder<SpriteAtlases>,
    /// For each folder, the top of the Godot project that it is in.
    project_roots: PerFolder<PathBuf>,
    projects: PerFolder<Project>,
    blended_regions: PerFolder<FxHashSet<String>>,
}

/// What a file says, with none of its images decoded.
#[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only an audit needs more than the images"))]
pub(super) struct Listed {
    /// A damaged file still describes those that it named before the damage.
    pub images: Vec<Source>,
    pub format: Format,
    pub is_damaged: bool,
}

type FilesByImage = FxHashMap<ImageFamily, Vec<Source>>;

/// The same for a page, its maps and its copies in other formats.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct ImageFamily {
    folder: Option<PathBuf>,
    base: String,
}

impl DescriptionIndex {
    /// The files that give this image's frames, or those of the page that it is named as a map of. The first is the one
    /// that opening the image reads. No image is decoded.
    pub fn describing(&self, image: &Source) -> Vec<Source> {
        let mut seen = FxHashSet::default();
        let files = self.candidates(image).filter(|file| seen.insert(self.real_path(file)));
        files.filter(|file| !has_name_of(file, image) || self.names(file, image)).collect()
    }

    /// The images whose frames a file gives. There are none for a file that is no atlas's. No image is decoded.
    pub fn described_by(&self, metadata: &Source) -> Vec<Source> {
        self.list(metadata).images
    }

    pub(super) fn list(&self, metadata: &Source) -> Listed {
        let settings = ReadSettings::default();
        let mut pages = PageReader::listing(&settings, self);
        let mut sheet = Sheet::new(Format::Plain, "");
        let read =
            OriginalFile::read(metadata).and_then(|original| reader_for(&original)(&mut sheet, original, &mut pages));
        Listed { images: pages.into_listed(), format: sheet.format, is_damaged: read.is_err() }
    }

    /// As [`Self::describing`], but the search goes only as far as is asked, and a file with the image's own name is
    /// taken on trust.
    pub(super) fn candidates<'a>(&'a self, image: &'a Source) -> impl Iterator<Item = Source> + 'a {
        let saved = image.sibling(&format!("{}{SAVED_FRAMES_ENDING}", image.stem()));
        let project = self.godot_project(image);
        let cutting = project.as_ref().map(|project| project.files_cutting(image));
        let namesakes = namesakes(image).filter(move |file| has_name_of(file, image) || self.names(file, image));
        let nearby = std::iter::once(image).flat_map(|image| self.nearby_files_naming(image));
        let drawing_whole = project.into_iter().flat_map(|project| project.files_drawing_whole(image));
        saved.into_iter().chain(cutting.into_iter().flatten()).chain(namesakes).chain(nearby).chain(drawing_whole)
    }

    /// As [`Source::real_path`].
    pub(crate) fn real_path(&self, file: &Source) -> Option<PathBuf> {
        let name = file.disk_path()?.file_name()?;
        Some(self.real_folder(file)?.join(name))
    }

    fn real_folder(&self, file: &Source) -> Option<PathBuf> {
        let resolve = || Some(file.real_path()?.parent()?.to_owned());
        let folder = self.real_folders.get(file.disk_path()?.parent()?, resolve);
        Option::clone(&folder)
    }

    pub(crate) fn family_of(&self, image: &Source) -> ImageFamily {
        let base = MapName::parse(&image.stem().to_lowercase()).base.to_owned();
        ImageFamily { folder: self.real_folder(image), base }
    }

    fn names(&self, metadata: &Source, image: &Source) -> bool {
        let family = self.family_of(image);
        self.described_by(metadata).iter().any(|page| self.family_of(page) == family)
    }

    /// The tilesets, maps and fonts that name it.
    pub(crate) fn nearby_files_naming(&self, image: &Source) -> Vec<Source> {
        let family = self.family_of(image);
        let Some(folder) = &family.folder else { return Vec::new() };
        let surroundings = self.surroundings.get(folder, || {
            let files_by_image = |folder: &PathBuf| self.folders.get(folder, || self.read_folder(folder));
            folders_near(folder).iter().map(files_by_image).collect()
        });
        let mut files: Vec<Source> =
            surroundings.iter().filter_map(|folder| folder.get(&family)).flatten().cloned().collect();
        // A map may only refer to the tileset.
        files.sort_by_key(|file| !matches!(file.extension().as_str(), "tsx" | "tsj"));
        files
    }

    fn read_folder(&self, folder: &Path) -> FilesByImage {
        let mut by_image = FilesByImage::default();
        for file in Source::from(folder).files_around().unwrap_or_default().into_iter().filter(may_name_any_image) {
            for image in self.described_by(&file) {
                by_image.entry(self.family_of(&image)).or_default().push(file.clone());
            }
        }
        by_image
    }

    /// What the Spine skeletons beside an atlas draw with a blend that ignores alpha. No sample has a skeleton.
    pub(crate) fn blended_regions_beside(&self, atlas: &Source) -> Arc<FxHashSet<String>> {
        let Some(folder) = atlas.disk_path().and_then(Path::parent) else { return Arc::default() };
        self.blended_regions.get(folder, || spine::blended_regions_beside(atlas))
    }

    /// The engine that the code round a file is built on, if that is plain.
    pub(crate) fn engine_of_code(&self, file: &Source) -> Option<Engine> {
        let folder = self.real_folder(file)?;
        *self.engines.get(&folder, || code::engine_around(&folder))
    }

    /// The name of the Unity Sprite Atlas that takes an image's sprites, if one does.
    pub(crate) fn sprite_atlas_of(&self, image: &Source) -> Option<String> {
        let path = self.real_path(image)?;
        let assets = SpriteAtlases::assets_above(&path)?;
        self.sprite_atlases.get(assets, || SpriteAtlases::read(assets)).holder_of(&path)
    }

    /// The project that a file is in. With no `project.godot` above it, the scenes and resources beside it are one.
    pub(crate) fn godot_project(&self, file: &Source) -> Option<Arc<Project>> {
        let folder = self.real_folder(file)?;
        let root = self.project_roots.get(&folder, || Project::root_around(&folder).unwrap_or(&folder).to_owned());
        Some(self.projects.get(&root, || Project::read(&root)))
    }
}

fn has_name_of(metadata: &Source, image: &Source) -> bool {
    metadata.file_name().to_lowercase().starts_with(&format!("{}.", image.stem().to_lowercase()))
}

/// The metadata files beside an image that are named like it, the likeliest first. A later page or a map has more in
/// its name than its metadata has.
fn namesakes(image: &Source) -> impl Iterator<Item = Source> {
    let own_stem = image.stem();
    let colour_stem = MapName::parse(&own_stem).base;
    let unnumbered = without_number(colour_stem);
    let mut stems = vec![own_stem.as_str(), colour_stem, unnumbered, unnumbered.trim_end_matches(['-', '_'])];
    stems.dedup();

    // A Godot project says itself which of its files count.
    let extensions = METADATA_EXTENSIONS.iter().filter(|extension| !matches!(**extension, "tres" | "tscn"));
    let mut found = Vec::new();
    for stem in stems {
        let start = format!("{}.", stem.to_lowercase());
        let files = image.files_around_starting_with(&format!("{stem}.")).unwrap_or_default();
        for extension in extensions.clone() {
            let is_it = |file: &&Source| file.file_name().to_lowercase().strip_prefix(&start) == Some(extension);
            // Of names that differ only in letter case, this takes the image's own spelling.
            found.extend(files.iter().find(is_it).and_then(|_| image.sibling(&format!("{stem}.{extension}"))));
        }
    }
    let may_have_frames = |meta: &Source| !meta.is_hidden() && lists_rects(&text_of(meta.clone()));
    found.into_iter().chain(meta_beside(image).into_iter().filter(may_have_frames))
}

/// The folder, those above it as far as the top of a repository, and the folders in each of these. The nearest first.
fn folders_near(folder: &Path) -> Vec<PathBuf> {
    let mut near: Vec<PathBuf> = Vec::new();
    for above in folder.ancestors().take(1 + LEVELS_UP).filter(|above| above.parent().is_some()) {
        let Ok(listing) = Listing::read(above) else { break };
        near.push(above.to_owned());
        if listing.folders.len() <= MOST_SUBFOLDERS {
            let inside = listing.folders.iter().map(|name| above.join(name));
            near.extend(inside.filter(|inside| !folder.starts_with(inside) && !Source::from(inside).is_hidden()));
        }
        if above.join(".git").exists() {
            break;
        }
    }
    near
}

/// A value for each folder, which the first thread to ask for it makes.
struct PerFolder<T>(Mutex<FxHashMap<PathBuf, Arc<OnceLock<Arc<T>>>>>);

impl<T> Default for PerFolder<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> PerFolder<T> {
    fn get(&self, folder: &Path, make: impl FnOnce() -> T) -> Arc<T> {
        let slot = Arc::clone(self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(folder.into()).or_default());
        Arc::clone(slot.get_or_init(|| Arc::new(make())))
    }
}
