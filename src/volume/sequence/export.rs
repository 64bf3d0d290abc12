//! Exporting several volumes, each to a subfolder. A sequence is one output, and so is each stray file.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{VolumeSet, VolumeWarning};
use crate::support::error::invalid;
use crate::support::output::{self, FolderSettings, OutputFolder, StaleFiles};
use crate::support::{Error, InFile, Progress, Result, Source};
use crate::volume::bricks::{self, ExportReport, ExportedVolume, SvtToExport};
use crate::volume::formats::VolumeReadSettings;
use crate::volume::formats::numbering::{Grouping, Sequence};
use crate::volume::stages::{BuiltSvt, Volume};
use crate::volume::svt::settings::SvtSettings;

/// What an export of many files tells as it goes.
#[derive(Debug)]
pub enum ExportNotice {
    /// The export goes on as it would have.
    Warning(VolumeWarning),
    /// The file that the error names is left out, and keeps its earlier export.
    LeftOut(Error),
}

pub(crate) fn export_to_subfolders(
    files: &[Source],
    read: &VolumeReadSettings,
    settings: &SvtSettings,
    folder: &FolderSettings,
    progress: &Progress,
    mut notify: impl FnMut(ExportNotice),
) -> Result<ExportReport> {
    // Before the scan, so that a bad folder is refused at once.
    let mut subfolders = Subfolders::new(files, folder)?;
    let set = VolumeSet::scan(files, read, progress)?;
    for warning in set.warnings() {
        notify(ExportNotice::Warning(warning.clone()));
    }

    let mut volumes = Vec::new();
    for file in files {
        let volume = set.open(file, progress);
        match volume.and_then(|volume| build_for_export(&volume, settings, progress, &mut notify)) {
            Ok(built) => volumes.push(subfolders.add(&built.for_export()?, progress).in_file(file)?),
            Err(Error::Cancelled) => return Err(Error::Cancelled),
            Err(error) => notify(ExportNotice::LeftOut(error)),
        }
    }
    Ok(ExportReport { volumes, stale: subfolders.commit()? })
}

/// Refuses a damaged volume before the slow work, and passes the texture's notes on.
pub(crate) fn build_for_export(
    volume: &Volume,
    settings: &SvtSettings,
    progress: &Progress,
    notify: &mut impl FnMut(ExportNotice),
) -> Result<BuiltSvt> {
    volume.require_whole()?;
    let built =
        BuiltSvt::build(volume, settings, progress).and_then(|built| built.only_resident()).in_file(&volume.file)?;
    for note in built.notes() {
        notify(ExportNotice::Warning(VolumeWarning { about: volume.file.to_string(), text: note.clone() }));
    }
    Ok(built)
}

/// Nothing appears in the folder until [`Self::commit`].
struct Subfolders<'a> {
    folder: &'a Path,
    outputs: Vec<OutputFolder>,
    /// For each subfolder that is still to be written, which output it belongs to.
    pending: FxHashMap<String, usize>,
}

impl<'a> Subfolders<'a> {
    fn new(files: &[Source], settings: &'a FolderSettings) -> Result<Self> {
        output::check_distinct(files.iter().map(|file| (file, subfolder_of(file))))?;
        let Grouping { sequences, strays } = Grouping::from_volumes(files);
        let mut subfolders = Self { folder: &settings.folder, outputs: Vec::new(), pending: FxHashMap::default() };
        for sequence in &sequences {
            let frames: Vec<Source> = sequence.sources().cloned().collect();
            let mut output = OutputFolder::new(settings, &sequence.name(), &frames)?;
            output.adopt(|folder| earlier_frames(folder, sequence, files));
            subfolders.include(output, &frames);
        }
        for stray in &strays {
            let only_file = std::slice::from_ref(stray);
            let mut output = OutputFolder::new(settings, &stray.file_name(), only_file)?;
            output.adopt(|folder| earlier_files(folder, &subfolder_of(stray)));
            subfolders.include(output, only_file);
        }
        Ok(subfolders)
    }

    fn include(&mut self, output: OutputFolder, files: &[Source]) {
        let index = self.outputs.len();
        self.pending.extend(files.iter().map(|file| (subfolder_of(file), index)));
        self.outputs.push(output);
    }

    fn add(&mut self, export: &SvtToExport<'_>, progress: &Progress) -> Result<ExportedVolume> {
        let subfolder = subfolder_of(export.file);
        let index = self.pending.remove(&subfolder).ok_or_else(|| invalid!("it is not part of this export"))?;
        let output = &mut self.outputs[index];
        output.protect(&export.contents.inputs);
        export.add_files(output, self.folder, Some(&subfolder), progress)
    }

    /// A volume that wasn't added keeps its earlier export, and an output with none added stays as it was.
    fn commit(self) -> Result<StaleFiles> {
        let mut changed = Vec::new();
        for (index, mut output) in self.outputs.into_iter().enumerate() {
            if !output.has_files() {
                continue;
            }
            for (subfolder, owner) in &self.pending {
                if *owner == index {
                    output.carry_over(subfolder);
                }
            }
            changed.push(output);
        }
        OutputFolder::commit_all(changed)
    }
}

fn subfolder_of(file: &Source) -> String {
    undotted(&file.file_name())
}

fn undotted(name: &str) -> String {
    name.replace('.', "_")
}

/// The exported files of any frame of this sequence, whether or not it still has that frame.
fn earlier_frames(folder: &Path, sequence: &Sequence, all_files: &[Source]) -> Vec<String> {
    let before = undotted(&sequence.family.before_number);
    let after = undotted(&sequence.family.after_number);
    let is_frame = |subfolder: &String| {
        let name = subfolder.to_lowercase();
        let number = name.strip_prefix(&before).and_then(|rest| rest.strip_suffix(&after));
        number.is_some_and(|number| !number.is_empty() && number.bytes().all(|digit| digit.is_ascii_digit()))
    };
    // A stray's name can be like a frame's.
    let mut of_others: FxHashSet<String> = all_files.iter().map(subfolder_of).collect();
    for frame in sequence.sources() {
        of_others.remove(&subfolder_of(frame));
    }
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let subfolders = entries.filter_map(|entry| entry.file_name().into_string().ok());
    let frames = subfolders.filter(|subfolder| is_frame(subfolder) && !of_others.contains(subfolder));
    frames.flat_map(|subfolder| earlier_files(folder, &subfolder)).collect()
}

fn earlier_files(folder: &Path, subfolder: &str) -> Vec<String> {
    let names = bricks::earlier::files_in(&folder.join(subfolder));
    names.iter().map(|name| format!("{subfolder}/{name}")).collect()
}
