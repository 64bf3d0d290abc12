//! `seamscope volume`.

use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};
use glam::IVec3;

use super::print::{self, Output};
use super::volume_files::VolumeFiles;
use super::{Status, progress_bar, report_error};
use crate::project::source_at;
use crate::support::error::invalid;
use crate::support::output::FolderSettings;
use crate::support::settings::parse;
use crate::support::{InFile, Progress, Result, Source, text};
use crate::volume::bricks::{self, Exported, FramesExport};
use crate::volume::check::{Subject, VolumeCheckSettings, VolumeReport};
use crate::volume::cost::VolumeCost;
use crate::volume::formats::{self, VolumeReadSettings};
use crate::volume::grid::info::{Components, GridInfo, VolumeInfo};
use crate::volume::preview::BuiltSvt;
use crate::volume::svt::{Residency, SvtSampler, SvtViewpoint, TrueMips};
use crate::volume::{SvtSettings, Volume};

#[derive(Subcommand, Debug)]
pub enum Command {
    /// List the grids in a volume
    Info {
        file: PathBuf,
        /// Also give each grid's stored value at this voxel
        #[arg(long, value_name = "I,J,K", allow_hyphen_values = true, value_parser = parse::numbers::<i32, 3>)]
        probe: Vec<[i32; 3]>,
        #[command(flatten)]
        read: VolumeReadSettings,
        #[command(flatten)]
        output: Output,
    },
    /// Build the sparse volume texture, and measure its size and every seam
    Check(Check),
    /// Compare tile sizes, formats and other structures
    VolumeCost {
        #[command(flatten)]
        input: VolumeInput,
        #[command(flatten)]
        output: Output,
    },
    /// Write the sparse volume texture as svt.json and KTX2 files, in a subfolder for each frame of a sequence
    Export {
        #[command(flatten)]
        folder: FolderSettings,
        #[command(flatten)]
        input: VolumeInput,
        #[command(flatten)]
        output: Output,
    },
    /// Raymarch the sparse volume texture to a PNG
    #[cfg(feature = "gpu")]
    Render(super::render::VolumePicture),
}

#[derive(Args, Debug)]
pub struct VolumeInput {
    /// A volume, an svt.json, or a sequence: its folder, or a name with # for the number
    pub file: PathBuf,
    #[command(flatten)]
    pub svt: SvtSettings,
    #[command(flatten)]
    pub read: VolumeReadSettings,
}

#[derive(Args, Debug)]
pub struct Check {
    /// Volumes or svt.json files. Numbered files, their folder, or a name with # for the number are a sequence
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    settings: VolumeCheckSettings,
    /// The volume that an svt.json was made from, to hold its tiles against
    #[arg(long, value_name = "VDB")]
    reference: Option<PathBuf>,
    #[command(flatten)]
    svt: SvtSettings,
    #[command(flatten)]
    read: VolumeReadSettings,
    #[command(flatten)]
    output: Output,
}

impl Command {
    pub fn run(self) -> Result<Status> {
        let progress = &progress_bar::progress();
        match self {
            Self::Info { file, probe, read, output } => {
                let probes: Vec<IVec3> = probe.into_iter().map(IVec3::from).collect();
                Ok(VolumeFiles::find(&[file], &read)
                    .each(progress, |source, volume| info(source, volume, &probes, output)))
            }
            Self::Check(check) => {
                let volumes = VolumeFiles::find(&check.files, &check.read).held_still(progress)?;
                Ok(volumes.each(progress, |source, volume| check.one(source, volume, progress)))
            }
            Self::VolumeCost { input, output } => {
                let volumes = input.files().held_still(progress)?;
                Ok(volumes.each(progress, |source, volume| {
                    let preview = preview(source, volume, &input.svt, progress)?;
                    let cost = VolumeCost::of(&preview.svt, &preview.mips, &input.svt, progress)?;
                    output.print(&print::with_file(source, &cost), || cost_tables(source, &cost)).map(|()| Status::Fine)
                }))
            }
            Self::Export { folder, input, output } => export(&input, &folder, output, progress),
            #[cfg(feature = "gpu")]
            Self::Render(picture) => picture.render().map(|()| Status::Fine),
        }
    }
}

impl VolumeInput {
    fn files(&self) -> VolumeFiles<'_> {
        VolumeFiles::find(std::slice::from_ref(&self.file), &self.read)
    }
}

fn preview(source: &Source, volume: &Volume, settings: &SvtSettings, progress: &Progress) -> Result<BuiltSvt> {
    BuiltSvt::exact(volume, settings, progress).in_file(source).inspect(|preview| print::warn(source, &preview.notes))
}

/// The true mips of the volume at `path`, for bricks to be held against.
pub(super) fn reference(
    volume: &Volume,
    path: &Path,
    read: &VolumeReadSettings,
    progress: &Progress,
) -> Result<TrueMips> {
    let bricks = volume
        .bricks
        .as_ref()
        .ok_or_else(|| invalid!("--reference goes with an svt.json; a volume is its own reference"))?;
    let source = source_at(path);
    bricks::reference_mips(bricks, &formats::load(&source, read, progress)?, progress).in_file(source)
}

fn info(source: &Source, volume: &Volume, probes: &[IVec3], output: Output) -> Result<Status> {
    let info = VolumeInfo::of(volume, probes);
    output.print(&print::with_file(source, &info), || {
        let probe_headers = probes.iter().map(|voxel| format!("At {}", text::list(voxel.to_array())));
        let header = ["Grid", "Active voxels", "Bounds", "Min", "Max", "Sum", "Voxel size"]
            .map(String::from)
            .into_iter()
            .chain(probe_headers);
        let skipped =
            info.skipped.iter().map(|grid| format!("Skipped {:?}: {}\n", grid.name, print::name(&grid.reason)));
        format!(
            "{}\n{}{}",
            print::name(source),
            print::table(header.collect::<Vec<_>>(), info.grids.iter().map(grid_row)),
            skipped.collect::<String>()
        )
    })?;
    print::warn(source, &volume.notes);
    let non_finite = info.grids.iter().filter(|grid| grid.non_finite > 0);
    print::warn(
        source,
        non_finite
            .map(|grid| format!("grid {:?} has {} NaN or infinite values", grid.name, text::count(grid.non_finite))),
    );
    Ok(Status::Fine)
}

fn grid_row(grid: &GridInfo) -> Vec<String> {
    let or_dash = |value: Option<String>| value.unwrap_or_else(|| "-".to_owned());
    let bounds = or_dash(grid.bbox.map(|[min, max]| format!("{min} to {max}")));
    let measures = [grid.min, grid.max, grid.sum].map(|value| or_dash(value.as_ref().map(Components::to_string)));
    let start = [grid.name.clone(), text::count(grid.active_voxels), bounds].into_iter().chain(measures);
    start
        .chain([text::list(grid.voxel_size.map(text::value))])
        .chain(grid.probes.iter().map(Components::to_string))
        .collect()
}

impl Check {
    fn one(&self, source: &Source, volume: &Volume, progress: &Progress) -> Result<Status> {
        let BuiltSvt { svt, mips, .. } = &preview(source, volume, &self.svt, progress)?;
        let reference = self
            .reference
            .as_deref()
            .map(|path| reference(volume, path, &self.read, progress).in_file(source))
            .transpose()?;
        // With no camera, the middle of the table is what is needed most.
        let middle = SvtViewpoint::all_round((svt.layout.pages * svt.layout.tile).as_dvec3() / 2.0);
        let residency = self.svt.sampling.resident.map(|megabytes| Residency::within_budget(svt, megabytes, &middle));
        let sampler = SvtSampler {
            svt,
            table: residency.as_ref().map_or(&svt.table, |residency| &residency.table),
            settings: self.svt.sampling,
        };
        let subject = Subject {
            sampler,
            truth: mips,
            reference: reference.as_ref(),
            settings: volume.bricks.is_none().then_some(&self.svt),
        };
        let report = VolumeReport::of(&subject, &self.settings, progress)?;
        self.output.print(&print::with_file(source, &report), || {
            let rows = [
                ("Channels", text::list(svt.channels().map(|channel| &channel.label))),
                ("Pages per mip", text::list(&report.pages)),
                ("Tile atlas", text::bytes(report.bytes.tiles)),
                ("Page table", text::bytes(report.bytes.page_table)),
                ("As a dense texture", text::bytes(report.bytes.dense)),
                ("Streamed", text::bytes(report.bytes.streamed)),
                (
                    "Coordinate rounding",
                    format!(
                        "{} texels, of {} slack",
                        text::value(report.coordinates.rounding),
                        report.coordinates.slack
                    ),
                ),
                ("Quantisation error", text::percent(report.errors.quantisation)),
                ("Seam error", text::percent(report.errors.seam)),
            ];
            let rows = rows
                .into_iter()
                .chain(report.errors.reference.map(|error| ("Against the source", text::percent(error))));
            print::table(["File".to_owned(), source.to_string()], rows.map(|(name, value)| [name.to_owned(), value]))
                + &print::findings(&report.findings)
        })?;
        Ok(Status::from_check(report.passes()))
    }
}

fn cost_tables(source: &Source, cost: &VolumeCost) -> String {
    let mips = cost.mips.iter().enumerate().map(|(mip, cost)| {
        [mip.to_string(), text::bytes(cost.data), text::bytes(cost.border), text::bytes(cost.waste)]
    });
    let layouts = cost.layouts.iter().map(|layout| {
        let bytes = layout.bytes.map_or_else(|| "past a limit".to_owned(), text::bytes);
        [
            layout.tile.to_string(),
            layout.format.to_string(),
            bytes,
            text::percent(layout.quantisation),
            text::percent(layout.density_lost),
        ]
    });
    let structures = cost.structures().map(|(name, bytes)| [name.to_owned(), text::bytes(bytes)]);
    let tables = [
        print::table(["Mip", "Data", "Border", "Waste"], mips),
        print::table(["Tile", "Format", "Size", "Quantisation", "Density lost"], layouts),
        print::table(["Structure", "Size"], structures),
    ];
    format!("{}\n{}\n{}", print::name(source), tables.join("\n"), print::lines(cost.advice()))
}

fn export(input: &VolumeInput, settings: &FolderSettings, output: Output, progress: &Progress) -> Result<Status> {
    let volumes = input.files();
    let source = match &volumes.files[..] {
        [] => return Ok(volumes.status()),
        [only] => only,
        _ => return export_frames(volumes, input, settings, output, progress),
    };
    let (volume, preview) = build_whole(&volumes, source, &input.svt, progress)?;
    let (exported, stale) = bricks::export(&volume, &preview, settings, progress).in_file(source)?;
    print_exported(source, &exported, &settings.folder, output)?;
    print::stale(&stale);
    Ok(Status::Fine)
}

/// A volume that can't be built is reported, and the others go on. A failure to write stops them all.
fn export_frames(
    volumes: VolumeFiles<'_>,
    input: &VolumeInput,
    settings: &FolderSettings,
    output: Output,
    progress: &Progress,
) -> Result<Status> {
    let mut export = FramesExport::new(&volumes.files, settings)?;
    let volumes = volumes.held_still(progress)?;
    let mut status = Status::Fine;
    let mut added = Vec::new();
    for source in &volumes.files {
        match build_whole(&volumes, source, &input.svt, progress) {
            Ok((volume, preview)) => {
                let exported = export.add(source, &volume, &preview, progress).in_file(source)?;
                added.push((source, exported));
            }
            Err(error) => status = report_error(&error),
        }
    }
    let stale = export.commit()?;
    for (source, exported) in added {
        print_exported(source, &exported, &settings.folder.join(bricks::subfolder_of(source)), output)?;
    }
    print::stale(&stale);
    Ok(status)
}

/// Fails if any grid is damaged, since an export without it would pass for a whole one.
fn build_whole(
    volumes: &VolumeFiles<'_>,
    source: &Source,
    settings: &SvtSettings,
    progress: &Progress,
) -> Result<(Volume, BuiltSvt)> {
    let volume = volumes.load(source, progress)?;
    formats::damage(&volume).in_file(source)?;
    let preview = preview(source, &volume, settings, progress)?;
    Ok((volume, preview))
}

fn print_exported(source: &Source, exported: &Exported, folder: &Path, output: Output) -> Result<()> {
    output.print(&print::with_file(source, exported), || {
        let files = text::list(&exported.files);
        format!("Wrote {files} to {} ({}).", print::name(folder.display()), text::bytes(exported.bytes))
    })
}
