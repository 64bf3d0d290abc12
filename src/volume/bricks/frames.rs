//! Exporting several volumes, each to a subfolder. A sequence is one output, and so is each stray file.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::earlier;
use super::export::{Exported, add_files};
use crate::support::error::invalid;
use crate::support::output::{self, FolderSettings, OutputFolder, StaleFiles};
use crate::support::{Progress, Result, Source};
use crate::volume::Volume;
use crate::volume::preview::BuiltSvt;
use crate::volume::sequence::grouping::Grouping;
use crate::volume::sequence::{NumberedName, Sequence};

/// Nothing appears in the folder until [`Self::commit`].
pub struct FramesExport {
    outputs: Vec<OutputFolder>,
    /// For each subfolder that is still to be written, which output it belongs to.
    pending: FxHashMap<String, usize>,
}

impl FramesExport {
    pub fn new(files: &[Source], settings: &FolderSettings) -> Result<Self> {
        output::check_distinct(files.iter().map(|file| (file, subfolder_of(file))))?;
        let Grouping { sequences, strays } = Grouping::of_volumes(files);
        let mut export = Self { outputs: Vec::new(), pending: FxHashMap::default() };
        for sequence in &sequences {
            let frames: Vec<Source> = sequence.sources().cloned().collect();
            let mut output = OutputFolder::new(settings, &sequence.name(), &frames)?;
            output.adopt(|folder| earlier_frames(folder, sequence, files));
            export.include(output, &frames);
        }
        for stray in &strays {
            let alone = std::slice::from_ref(stray);
            let mut output = OutputFolder::new(settings, &stray.file_name(), alone)?;
            output.adopt(|folder| earlier_files(folder, &subfolder_of(stray)));
            export.include(output, alone);
        }
        Ok(export)
    }

    fn include(&mut self, output: OutputFolder, files: &[Source]) {
        self.pending.extend(files.iter().map(|file| (subfolder_of(file), self.outputs.len())));
        self.outputs.push(output);
    }

    pub fn add(&mut self, file: &Source, volume: &Volume, preview: &BuiltSvt, progress: &Progress) -> Result<Exported> {
        let subfolder = subfolder_of(file);
        let index = self.pending.remove(&subfolder).ok_or_else(|| invalid!("{file} is not part of this export"))?;
        let output = &mut self.outputs[index];
        output.protect(&volume.inputs);
        add_files(output, &format!("{subfolder}/"), volume, preview, progress)
    }

    /// A volume that wasn't added keeps its earlier export, and an output with none added stays as it was.
    pub fn commit(mut self) -> Result<StaleFiles> {
        let was_added: Vec<bool> = self.outputs.iter().map(OutputFolder::has_files).collect();
        for (subfolder, index) in &self.pending {
            self.outputs[*index].carry_over(subfolder);
        }
        let added = self.outputs.into_iter().zip(was_added).filter(|(_, was_added)| *was_added);
        OutputFolder::commit_all(added.map(|(output, _)| output).collect())
    }
}

pub fn subfolder_of(file: &Source) -> String {
    undotted(&file.file_name())
}

fn undotted(name: &str) -> String {
    name.replace('.', "_")
}

/// The exported files of any frame of this sequence, whether or not it still has that frame.
fn earlier_frames(folder: &Path, sequence: &Sequence, all_files: &[Source]) -> Vec<String> {
    let Some(NumberedName { family: (before, after), .. }) = sequence.sources().next().and_then(NumberedName::of)
    else {
        return Vec::new();
    };
    let is_frame = |subfolder: &String| {
        let name = subfolder.to_lowercase();
        let number = name.strip_prefix(&undotted(&before)).and_then(|rest| rest.strip_suffix(&undotted(&after)));
        number.is_some_and(|number| !number.is_empty() && number.bytes().all(|digit| digit.is_ascii_digit()))
    };
    // A stray's name can be like a frame's.
    let mut of_others: FxHashSet<String> = all_files.iter().map(subfolder_of).collect();
    sequence.sources().for_each(|frame| _ = of_others.remove(&subfolder_of(frame)));
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let subfolders = entries.filter_map(|entry| entry.file_name().into_string().ok());
    let frames = subfolders.filter(|subfolder| is_frame(subfolder) && !of_others.contains(subfolder));
    frames.flat_map(|subfolder| earlier_files(folder, &subfolder)).collect()
}

fn earlier_files(folder: &Path, subfolder: &str) -> Vec<String> {
    earlier::files_in(&folder.join(subfolder)).iter().map(|name| format!("{subfolder}/{name}")).collect()
}
