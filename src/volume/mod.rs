//! Volumes and their sparse volume textures (SVTs).
//!
//! [`open`] reads a file into a [`Volume`], and [`build`] cuts that into a [`BuiltSvt`], which can be sampled.
//! [`check()`] measures its seams, [`cost()`] compares its size with others, and [`export`] writes it out.
//! For the textures of another engine, [`describe_bricks`] works out how they are laid out.
//! For several files, or the frames of a sequence, there are [`find_files`], [`scan`] and [`export_all`].
//! [`fit()`] makes them meet a budget.
//!
//! ```
//! use glam::{DVec3, IVec3};
//! use seamscope::support::Progress;
//! use seamscope::volume::{self, SvtSettings, Volume};
//!
//! let smoke = Volume::from_voxels("density", 0.0, [(IVec3::new(3, 4, 5), 1.0)])?;
//! let built = volume::build(&smoke, &SvtSettings::default(), &Progress::default())?;
//! assert_eq!(built.sample(0, DVec3::new(3.5, 4.5, 5.5), 0), 1.0);
//! assert_eq!(built.sample(0, DVec3::new(4.0, 4.5, 5.5), 0), 0.5);
//! # Ok::<(), seamscope::support::Error>(())
//! ```
//!
//! Every function that takes a [`Progress`] reports to it, and fails once it is cancelled. Errors name their file.
#![cfg_attr(not(feature = "gpu"), allow(dead_code, unused_imports, reason = "only pictures need the rest"))]

pub(crate) mod bricks;
pub(crate) mod check;
mod cost;
mod fit;
mod formats;
pub(crate) mod grid;
mod sequence;
pub(crate) mod shading;
mod stages;
pub(crate) mod svt;
#[cfg(test)]
pub(crate) mod tests;

use glam::IVec3;

pub use self::bricks::{Confidence, DescribeSettings, DescribedBricks, ExportReport, ExportedVolume, LayoutReading};
pub use self::check::{
    CoordinateMargin, Seam, SeamCause, SvtChange, VolumeCheckSettings, VolumeFinding, VolumeFindingKind, VolumeReport,
    WorstErrors,
};
pub use self::cost::{
    ChannelLoss, FrameSize, LayoutCost, MipCost, OtherTexture, QuantisationLoss, StructureCost, SvtBytes, VolumeCost,
};
pub(crate) use self::fit::output_name as fitted_name;
pub use self::fit::{FitReport, FitSettings, FittedAsset, StreamedBytes};
pub(crate) use self::formats::EXTENSIONS;
pub(crate) use self::formats::numbering::Sequence;
pub use self::formats::{Scalar, VolumeReadSettings};
pub use self::grid::SkippedGrid;
pub use self::grid::info::{Components, GridInfo, VolumeInfo};
use self::grid::limits;
pub use self::sequence::{
    ExportNotice, SequenceReport, SequenceSettings, SequenceTally, VolumeSet, VolumeWarning, WorstFrame,
};
pub(crate) use self::sequence::{FrameCost, SequencePlan, group_files};
use self::shading::content::LookSettings;
use self::shading::look::Look;
pub use self::stages::{BuiltSvt, ReferenceVolume, Volume};
pub use self::svt::settings::{
    BorderFill, ChannelMapping, MipSource, Precision, SvtSampling, SvtSettings, TableAddressing,
};
pub use self::svt::{Slot, SvtPage, TexelFormat};
use crate::support::output::FolderSettings;
use crate::support::{InFile, Progress, Result, Source};

/// Reads a volume file, a 3D texture, a folder of slices, or an `svt.json` with its textures.
///
/// A damaged grid is left out while the others load: [`Volume::require_whole`] tells. Fails if the file can't be
/// read, is past a limit, or has only damaged grids.
pub fn open(file: &Source, settings: &VolumeReadSettings, progress: &Progress) -> Result<Volume> {
    Volume::read(file, settings, progress)
}

/// Lists a volume's grids, each with the value that it stores at every voxel of `probes`.
pub fn describe(volume: &Volume, probes: &[IVec3]) -> VolumeInfo {
    VolumeInfo::new(&volume.contents, probes)
}

/// Works out how an engine's bricks are laid out, by finding the reading under which they join up.
///
/// `textures` are its page table, its tile atlas and, if each brick has a range, the texture of those, in any order.
/// Fails, saying what was tried, if no layout fits.
///
/// ```no_run
/// use seamscope::support::Progress;
/// use seamscope::volume;
///
/// let progress = Progress::default();
/// let found = volume::describe_bricks(&["table.dds".into(), "atlas.dds".into()], &Default::default(), &progress)?;
/// found.best.write("svt.json".as_ref())?;
/// let built = volume::build(&volume::open_bricks(&found, &progress)?, &Default::default(), &progress)?;
/// println!("{}", volume::check(&built, None, &Default::default(), &progress)?.verdict);
/// # Ok::<(), seamscope::support::Error>(())
/// ```
pub fn describe_bricks(
    textures: &[Source],
    settings: &DescribeSettings,
    progress: &Progress,
) -> Result<DescribedBricks> {
    DescribedBricks::find(textures, settings, progress)
}

/// Reads the bricks as [`open`] would from their `svt.json`, which need not have been written.
pub fn open_bricks(found: &DescribedBricks, progress: &Progress) -> Result<Volume> {
    let dump = found.best.dump();
    Volume::from_dump(&dump.atlases[0], dump.clone(), Some(found.search.clone()), progress)
}

/// Builds the sparse volume texture. That of an `svt.json` is taken as it is, and only sampled as `settings` say.
///
/// Fails if the settings name a grid that the volume lacks or a tile size or border that isn't offered, or if the
/// texture would be past a limit.
pub fn build(volume: &Volume, settings: &SvtSettings, progress: &Progress) -> Result<BuiltSvt> {
    BuiltSvt::build(volume, settings, progress).in_file(&volume.file)
}

/// Reads a volume for [`check()`] to compare `built` with. If `file` is a sequence, the frame with the same name or
/// number is read.
///
/// For an `svt.json` it is the volume that its tiles were made from. Any other volume is compared with it in the
/// world, whatever the size of their voxels, and the report then has a [`VolumeReport::difference`].
///
/// Fails if `file` can't be read or has no such frame, or if its grids don't match the channels of an `svt.json`.
pub fn open_reference(
    built: &BuiltSvt,
    file: &Source,
    settings: &VolumeReadSettings,
    progress: &Progress,
) -> Result<ReferenceVolume> {
    ReferenceVolume::read(built, file, settings, progress)
}

/// Measures every page of every mip, and names the cause of what is wrong. A fault is a finding, not an error.
///
/// ```no_run
/// use seamscope::support::Progress;
/// use seamscope::volume::{self, SvtSettings};
///
/// let progress = Progress::default();
/// let smoke = volume::open(&"smoke.vdb".into(), &Default::default(), &progress)?;
/// let mut settings = SvtSettings { border: Some(0), ..SvtSettings::default() };
/// let built = volume::build(&smoke, &settings, &progress)?;
/// for finding in volume::check(&built, None, &Default::default(), &progress)?.findings {
///     println!("{}: {}", finding.kind, finding.symptom);
///     if let Some(change) = finding.change {
///         change.apply(&mut settings);
///     }
/// }
/// # Ok::<(), seamscope::support::Error>(())
/// ```
pub fn check(
    built: &BuiltSvt,
    reference: Option<&ReferenceVolume>,
    settings: &VolumeCheckSettings,
    progress: &Progress,
) -> Result<VolumeReport> {
    VolumeReport::measure(built, reference, settings, progress).in_file(&built.volume.file)
}

/// Counts the texture's bytes, and those of every other tile size and format, and of other structures.
pub fn cost(built: &BuiltSvt, progress: &Progress) -> Result<VolumeCost> {
    VolumeCost::measure(built, progress).in_file(&built.volume.file)
}

/// Writes `svt.json` and its KTX2 files, with the tiles that are resident. They appear together and replace an earlier export whole, or none does.
///
/// Fails if a grid of the volume is damaged, since the export would pass for a whole one; if it would replace an
/// input, or without force a file of anyone else's; or if writing fails.
pub fn export(built: &BuiltSvt, folder: &FolderSettings, progress: &Progress) -> Result<ExportReport> {
    bricks::export(&built.only_resident()?.for_export()?, folder, progress).in_file(&built.volume.file)
}

/// The files that a path stands for: a folder's volumes, those that match a name with `#`, `%04d` or `*` for the
/// number, or else the path itself. There is at least one. The longest sequence comes first, and strays last.
///
/// Fails if a folder can't be listed, or if no file matches a name.
pub fn find_files(path: &Source) -> Result<Vec<Source>> {
    sequence::files_at(path)
}

/// Finds the sequences among `files` and reads each frame once, so that [`VolumeSet::open`] can give the frames of
/// a sequence one origin, one set of channels and one range. A file that can't be read fails only when it is opened.
///
/// ```no_run
/// use seamscope::support::Progress;
/// use seamscope::volume;
///
/// let progress = Progress::default();
/// let files = volume::find_files(&"smoke_####.vdb".into())?;
/// let frames = volume::scan(&files, &Default::default(), &progress)?;
/// for file in &files {
///     let built = volume::build(&frames.open(file, &progress)?, &Default::default(), &progress)?;
///     println!("{file} streams {} bytes", volume::cost(&built, &progress)?.size.streamed());
/// }
/// # Ok::<(), seamscope::support::Error>(())
/// ```
pub fn scan(files: &[Source], settings: &VolumeReadSettings, progress: &Progress) -> Result<VolumeSet> {
    VolumeSet::scan(files, settings, progress)
}

/// Opens, builds and [`export`]s each file. Of several, each goes to a subfolder, and all appear together at the end.
///
/// One of several that can't be built keeps its earlier export while the others go on, and `notify` hears of it.
/// Fails if a lone file can't be built, if two would share a subfolder, or as [`export`] does in writing.
pub fn export_all(
    files: &[Source],
    read: &VolumeReadSettings,
    settings: &SvtSettings,
    folder: &FolderSettings,
    progress: &Progress,
    mut notify: impl FnMut(ExportNotice),
) -> Result<ExportReport> {
    let [file] = files else {
        return sequence::export_to_subfolders(files, read, settings, folder, progress, notify);
    };
    let volume = open(file, read, progress)?;
    let built = sequence::build_for_export(&volume, settings, progress, &mut notify)?;
    export(&built, folder, progress)
}

/// Writes each file as a `.vdb` that streams no more than the budget, losing as little as it can. The frames of a
/// sequence get the same settings. All files appear together at the end, or none does.
///
/// Fails if the budget can't be met, and says the least that can; if a file can't be read whole; or as [`export`]
/// does in writing.
///
/// ```no_run
/// use seamscope::support::Progress;
/// use seamscope::support::output::FolderSettings;
/// use seamscope::volume::{self, FitSettings};
///
/// let files = volume::find_files(&"smoke_####.vdb".into())?;
/// let settings = FitSettings { budget: 5.0, ..FitSettings::default() };
/// let report = volume::fit(&files, &Default::default(), &settings, &FolderSettings::new("fitted"), &Progress::default())?;
/// println!("{}", report.assets[0].import.join(" "));
/// # Ok::<(), seamscope::support::Error>(())
/// ```
pub fn fit(
    files: &[Source],
    read: &VolumeReadSettings,
    settings: &FitSettings,
    folder: &FolderSettings,
    progress: &Progress,
) -> Result<FitReport> {
    fit::fit(files, read, settings, folder, progress)
}

/// Whether this is a `.raw` file whose name doesn't give its size.
pub(crate) fn lacks_size(file: &Source) -> bool {
    file.extension() == "raw" && file.sides_in_name::<3>().is_none()
}

/// Whether this is a volume, though its kind may be another subject's too.
pub(crate) fn claims(path: &Source) -> bool {
    let is_volume = |file: &Source| formats::has_volume_extension(file) || file.file_name() == bricks::FILE_NAME;
    if path.is_folder() {
        let has_exported_frames = || sequence::exports_around(path).is_ok_and(|frames| frames.len() > 1);
        return path.files_around().is_ok_and(|files| files.iter().any(is_volume)) || has_exported_frames();
    }
    formats::has_volume_extension(path) || bricks::is_description(path) || formats::texture::is_3d(path)
}

/// Whether these files, opened together, are to be taken for a page table, its atlas and perhaps its ranges.
pub(crate) fn claims_as_bricks(files: &[Source]) -> bool {
    let are_textures = files.iter().all(formats::texture::has_texture_extension);
    (2..=3).contains(&files.len()) && are_textures && files.iter().any(formats::texture::is_3d)
}

/// As [`build`], for a picture: a volume past a limit, or past the GPU's `largest_side` for a 3D texture, is taken at
/// the finest mip that fits. The mips of `previous`, which must be of the same volume, are kept if they still hold.
pub(crate) fn build_to_fit(
    volume: &Volume,
    settings: &SvtSettings,
    previous: Option<&BuiltSvt>,
    largest_side: u32,
    progress: &Progress,
) -> Result<BuiltSvt> {
    BuiltSvt::build_to_fit(volume, settings, previous, largest_side, progress).in_file(&volume.file)
}

/// How to light and frame a picture. With `held`, the look of another frame, density and framing stay as they are
/// there. Fails if the settings name a channel that the texture lacks.
pub(crate) fn fit_look(built: &BuiltSvt, settings: &LookSettings, held: Option<&Look>) -> Result<Look> {
    Look::fitted(built, settings, held).in_file(&built.volume.file)
}

/// The sequence that the files of [`find_files`] make up, or else the one that the first of them is a frame of.
pub(crate) fn find_sequence(files: &[Source]) -> Option<Sequence> {
    sequence::made_of(files).or_else(|| sequence::around(files.first()?))
}

/// Paths for a command line that stand for the whole sequence.
pub(crate) fn sequence_paths(sequence: &Sequence) -> Vec<Source> {
    sequence::paths_for(sequence)
}

/// As [`scan`], for one sequence. The plan opens its frames.
pub(crate) fn scan_sequence(
    sequence: &Sequence,
    settings: &VolumeReadSettings,
    progress: &Progress,
) -> Result<SequencePlan> {
    SequencePlan::scan(sequence, settings, progress)
}
