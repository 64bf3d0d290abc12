//! `seamscope volume`.

use std::path::PathBuf;

use clap::Subcommand;
use glam::IVec3;

use super::print::{self, Output};
use super::{Status, check_each};
use crate::open::source_at;
use crate::support::{InFile, Progress, Result, Source, parse, text};
use crate::volume::check::{CheckSettings, Report};
use crate::volume::info::{Components, GridInfo, VolumeInfo};
use crate::volume::preview::Preview;
use crate::volume::{self, SvtSettings};

#[derive(Subcommand, Debug)]
pub enum Command {
    /// List the grids in a .vdb file
    Info {
        file: PathBuf,
        /// Also give each grid's stored value at this voxel
        #[arg(long, value_name = "I,J,K", allow_hyphen_values = true, value_parser = parse::numbers::<i32, 3>)]
        probe: Vec<[i32; 3]>,
        #[command(flatten)]
        output: Output,
    },
    /// Build the sparse volume texture, and measure its size and every seam
    Check {
        #[arg(value_name = "FILE", required = true)]
        files: Vec<PathBuf>,
        #[command(flatten)]
        check: CheckSettings,
        #[command(flatten)]
        svt: SvtSettings,
        #[command(flatten)]
        output: Output,
    },
    /// Raymarch the sparse volume texture to a PNG
    #[cfg(feature = "gpu")]
    Render(super::render::VolumePicture),
}

impl Command {
    pub fn run(self) -> Result<Status> {
        match self {
            Self::Info { file, probe, output } => {
                info(&source_at(&file), &probe.into_iter().map(IVec3::from).collect::<Vec<_>>(), output)
            }
            Self::Check { files, check: settings, svt, output } => {
                Ok(check_each(&files, |source| check(source, &svt, &settings, output)))
            }
            #[cfg(feature = "gpu")]
            Self::Render(picture) => picture.render().map(|()| Status::Fine),
        }
    }
}

fn info(source: &Source, probes: &[IVec3], output: Output) -> Result<Status> {
    let volume = volume::load(source, &Progress::default())?;
    let info = VolumeInfo::of(&volume, probes);
    output.print(&info, || {
        let probe_headers = probes.iter().map(|voxel| format!("At {}", text::list(voxel.to_array())));
        let header = ["Grid", "Active voxels", "Bounds", "Min", "Max", "Sum", "Voxel size"]
            .map(String::from)
            .into_iter()
            .chain(probe_headers);
        let skipped = info.skipped.iter().map(|grid| format!("Skipped {:?}: {}\n", grid.name, grid.reason));
        print::table(header.collect::<Vec<_>>(), info.grids.iter().map(grid_row)) + &skipped.collect::<String>()
    })?;
    let non_finite = info.grids.iter().filter(|grid| grid.non_finite > 0);
    print::warn(
        source,
        non_finite
            .map(|grid| format!("grid {:?} has {} NaN or infinite values", grid.name, text::count(grid.non_finite))),
    );
    volume::formats::damage(&volume).in_file(source).map(|()| Status::Fine)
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

fn check(source: &Source, svt: &SvtSettings, settings: &CheckSettings, output: Output) -> Result<Status> {
    let progress = Progress::default();
    let volume = volume::load(source, &progress)?;
    let preview = Preview::exact(&volume, svt, &progress).in_file(source)?;
    print::warn(source, &preview.notes);
    let report = Report::of(&preview.svt, &preview.mips, svt, settings, &progress)?;
    output.print(&print::of_file(source, &report), || {
        let rows = [
            ["Channels".to_owned(), text::list(preview.svt.channels().map(|channel| &channel.label))],
            ["Pages per mip".to_owned(), text::list(&report.pages)],
            ["Tile atlas".to_owned(), text::bytes(report.bytes.tiles)],
            ["Page table".to_owned(), text::bytes(report.bytes.page_table)],
            ["As a dense texture".to_owned(), text::bytes(report.bytes.dense)],
            ["Seam error".to_owned(), text::percent(report.errors.seam)],
            ["Quantisation error".to_owned(), text::percent(report.errors.quantisation)],
        ];
        print::table(["File".to_owned(), source.to_string()], rows) + &print::findings(&report.findings)
    })?;
    volume::formats::damage(&volume).in_file(source).map(|()| Status::of_check(report.passes()))
}
