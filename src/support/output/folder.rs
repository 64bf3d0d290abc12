//! One named output in a folder that may hold other outputs, and anyone's files.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Component, Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::digest::Digest;
use super::record::OutputRecord;
use super::{Batch, place};
use crate::support::error::invalid;
use crate::support::{Error, InFile, Result, Source};

/// Where an output of several files goes.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct FolderSettings {
    /// The folder to write to. Earlier output of the same name is replaced whole
    #[cfg_attr(feature = "cli", arg(short = 'o', long = "output", value_name = "DIR"))]
    pub folder: PathBuf,

    /// Also replace files that Seamscope didn't write, or that were changed since. Inputs are never replaced
    #[cfg_attr(feature = "cli", arg(long))]
    pub force: bool,
}

impl FolderSettings {
    /// Without force.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into(), force: false }
    }
}

/// What became of the files that the earlier output had, and the new one doesn't.
#[derive(Debug, Default)]
pub struct StaleFiles {
    /// Those that were as Seamscope wrote them, and are gone.
    pub removed: Vec<PathBuf>,
    /// Those that were changed since they were written, or that something else may need.
    pub left: Vec<PathBuf>,
}

/// An output that replaces our earlier one of the same name, whole. Dropped before [`Self::commit`], it
/// leaves the folder as it was.
pub struct OutputFolder {
    settings: FolderSettings,
    /// Where the folder really is.
    root: PathBuf,
    record_name: String,
    earlier: OutputRecord,
    new: OutputRecord,
    batch: Batch,
}

impl OutputFolder {
    /// `name` tells this output from others in the folder. None of `inputs` will be replaced or removed.
    pub fn new(settings: &FolderSettings, name: &str, inputs: &[Source]) -> Result<Self> {
        let folder = &settings.folder;
        let root = place::real_folder(folder).in_file(folder.display())?;
        if root.ancestors().any(Path::is_file) {
            return Err(invalid!("a file is in the way of this folder; choose another")).in_file(folder.display());
        }
        if name.contains(std::path::is_separator) {
            return Err(invalid!("{name:?} is not a plain file name"));
        }
        let record_name = OutputRecord::file_name(name);
        Ok(Self {
            settings: settings.clone(),
            earlier: OutputRecord::read(&root.join(&record_name)).unwrap_or_default(),
            root,
            record_name,
            new: OutputRecord::default(),
            batch: Batch::new(inputs),
        })
    }

    /// For inputs that only come to light as the work goes on.
    pub fn protect(&mut self, inputs: &[Source]) {
        self.batch.inputs.extend(inputs);
    }

    /// Counts files as our earlier output though no record lists them. `recognise` is given the folder and
    /// returns paths from it. It isn't asked if this output has a record, which also knows what was changed.
    pub fn adopt(&mut self, recognise: impl FnOnce(&Path) -> Vec<String>) {
        if self.root.join(&self.record_name).exists() {
            return;
        }
        let names = recognise(&self.root);
        let others = self.other_outputs(&names);
        for name in names {
            let Some(place) = self.place_of(&name).filter(|place| !others.may_list(place)) else { continue };
            if let Some(digest) = Digest::from_file(&place) {
                self.earlier.files.insert(name, digest);
            }
        }
    }

    /// `name` is a path from the folder, with `/` between subfolders.
    pub fn add(&mut self, name: &str, content: &[u8]) -> Result<()> {
        let path = self.path_of(name);
        if self.place_of(name).is_none() {
            return Err(invalid!("this would lie outside the output folder")).in_file(path.display());
        }
        self.batch.add(&path, |out| out.write_all(content))?;
        self.new.files.insert(name.to_owned(), Digest::from_bytes(content));
        Ok(())
    }

    /// Whether any file has been added or carried over.
    pub fn has_files(&self) -> bool {
        !self.new.files.is_empty()
    }

    /// The earlier files in this subfolder stay part of the output, as when what replaces them couldn't be made.
    pub fn carry_over(&mut self, subfolder: &str) {
        let inside = self.earlier.files.iter().filter(|(name, _)| Path::new(name).starts_with(subfolder));
        for (name, digest) in inside {
            self.new.files.entry(name.clone()).or_insert_with(|| digest.clone());
        }
    }

    /// Fails with [`Error::WouldReplace`], having changed nothing, if that takes force that wasn't given.
    pub fn commit(self) -> Result<StaleFiles> {
        Self::commit_all(vec![self])
    }

    /// As [`Self::commit`], for several outputs: all of them or none.
    pub fn commit_all(outputs: Vec<Self>) -> Result<StaleFiles> {
        let unforced = outputs.iter().filter(|output| !output.settings.force);
        let in_the_way: Vec<PathBuf> = unforced.flat_map(Self::in_the_way).collect();
        if !in_the_way.is_empty() {
            return Err(Error::WouldReplace { files: in_the_way });
        }
        let mut all = Batch::default();
        let mut stale = StaleFiles::default();
        let mut vacated = Vec::new();
        for mut output in outputs {
            vacated.extend(output.remove_stale(&mut stale));
            let record_path = output.path_of(&output.record_name);
            output.batch.add(&record_path, |out| output.new.write(out))?;
            all.append(output.batch)?;
        }
        all.commit()?;
        for folder in vacated {
            // Only a folder that is empty can be removed.
            let _ = fs::remove_dir(folder);
        }
        Ok(stale)
    }

    /// The files whose content would be lost, and that aren't ours alone to replace.
    fn in_the_way(&self) -> Vec<PathBuf> {
        let earlier = self.by_place(&self.earlier);
        let others = self.other_outputs(self.new.files.keys());
        let is_in_the_way = |name: &str, new: &Digest| {
            let Some(place) = self.place_of(name) else { return false };
            let is_replaced = self.batch.writes(&place) && place.symlink_metadata().is_ok();
            if !is_replaced {
                return false;
            }
            let Some(found) = Digest::from_file(&place) else { return true };
            let is_ours = earlier.get(&place).is_some_and(|(_, written)| **written == found);
            found != *new && (!is_ours || others.need(&place, &found))
        };
        let files = self.new.files.iter().filter(|(name, new)| is_in_the_way(name, new));
        files.map(|(name, _)| self.path_of(name)).collect()
    }

    /// Returns the subfolders that this may leave empty, each before its parent.
    fn remove_stale(&mut self, stale: &mut StaleFiles) -> Vec<PathBuf> {
        let others = self.other_outputs(self.earlier.files.keys());
        let earlier = std::mem::take(&mut self.earlier);
        let new = self.by_place(&self.new);
        let dropped = self.by_place(&earlier).into_iter().filter(|(place, _)| !new.contains_key(place));
        let dropped: Vec<_> = dropped.filter(|(place, _)| place.exists()).collect();
        let mut vacated = Vec::new();
        for (place, (name, written)) in dropped {
            let path = self.path_of(name);
            let is_needed = self.batch.inputs.contains(&place) || others.is_unclear || others.need(&place, written);
            if is_needed || Digest::from_file(&place).as_ref() != Some(written) {
                stale.left.push(path);
                continue;
            }
            vacated.extend(place.ancestors().skip(1).take_while(|folder| *folder != self.root).map(Path::to_owned));
            stale.removed.push(path.clone());
            self.batch.remove(path, place);
        }
        vacated
    }

    /// Those that could list any of these files: the outputs in this folder, and in the subfolders on the way.
    fn other_outputs<'a>(&self, names: impl IntoIterator<Item = &'a String>) -> OtherOutputs {
        let own = self.place_of(&self.record_name);
        let inside = names.into_iter().filter(|name| self.place_of(name).is_some());
        let subfolders: BTreeSet<&Path> = inside.flat_map(|name| Path::new(name).ancestors().skip(1)).collect();
        let mut others = OtherOutputs::default();
        for subfolder in subfolders {
            let paths = OutputRecord::all_in(&self.root.join(subfolder));
            for path in paths.iter().filter(|path| Some(*path) != own.as_ref()) {
                let record = OutputRecord::read(path);
                others.is_unclear |= record.is_none();
                for (name, digest) in record.unwrap_or_default().files {
                    if let Some(place) = self.place_of(subfolder.join(name)) {
                        others.files.entry(place).or_default().insert(digest);
                    }
                }
            }
        }
        others
    }

    /// A record's files with their names, less those that lie outside the folder.
    fn by_place<'a>(&self, record: &'a OutputRecord) -> BTreeMap<PathBuf, (&'a str, &'a Digest)> {
        let files = record.files.iter();
        files.filter_map(|(name, digest)| Some((self.place_of(name)?, (name.as_str(), digest)))).collect()
    }

    /// As the user would spell it.
    fn path_of(&self, name: &str) -> PathBuf {
        self.settings.folder.join(name)
    }

    /// Where the file really is, in the letter case that it has on disk. `None` if that is outside the folder.
    fn place_of(&self, name: impl AsRef<Path>) -> Option<PathBuf> {
        let name = name.as_ref();
        if !name.components().all(|component| matches!(component, Component::Normal(_))) {
            return None;
        }
        let folder = place::real_folder(&self.root.join(name.parent()?)).ok()?;
        let place = folder.join(name.file_name()?);
        let place = if place.is_symlink() { place } else { place.canonicalize().unwrap_or(place) };
        folder.starts_with(&self.root).then_some(place)
    }
}

/// What the other records in the folder list.
#[derive(Default)]
struct OtherOutputs {
    files: FxHashMap<PathBuf, FxHashSet<Digest>>,
    /// Whether one of them can't be read, so that any file might be in it.
    is_unclear: bool,
}

impl OtherOutputs {
    fn may_list(&self, place: &Path) -> bool {
        self.is_unclear || self.files.contains_key(place)
    }

    /// Whether one of them has this file, with this content.
    fn need(&self, place: &Path, content: &Digest) -> bool {
        self.files.get(place).is_some_and(|digests| digests.contains(content))
    }
}

/// Fails if two inputs would have one name in the output. Call it before the slow work.
pub(crate) fn check_distinct<'a>(named: impl IntoIterator<Item = (&'a Source, String)>) -> Result<()> {
    let mut taken = FxHashMap::default();
    for (input, name) in named {
        if let Some(other) = taken.insert(place::ignoring_case(Path::new(&name)), input) {
            return Err(invalid!("{other} and {input} would both be written as {name}; rename one of them"));
        }
    }
    Ok(())
}
