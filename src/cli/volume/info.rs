//! `seamscope volume info`.

use std::path::PathBuf;

use clap::Args;
use glam::IVec3;

use super::reporting::report_each;
use crate::cli::Status;
use crate::cli::configured::Configured;
use crate::cli::print::{self, Output};
use crate::project::source_at;
use crate::support::settings::parse;
use crate::support::{Progress, Result, Source, text};
use crate::volume::{self, GridInfo, Volume, VolumeInfo, VolumeReadSettings};

#[derive(Args, Debug)]
pub struct InfoArguments {
    file: PathBuf,
    /// Also give each grid's stored value at this voxel
    #[arg(long, value_name = "I,J,K", allow_hyphen_values = true, value_parser = parse::numbers::<i32, 3>)]
    probe: Vec<[i32; 3]>,
    #[command(flatten)]
    read: Configured<VolumeReadSettings>,
    #[command(flatten)]
    output: Output,
}

impl InfoArguments {
    pub fn run(&self, progress: &Progress) -> Result<Status> {
        let files = volume::find_files(&source_at(&self.file))?;
        let open = |file: &Source| volume::open(file, &self.read.for_asset(file)?, progress);
        Ok(report_each(&files, open, |file, volume| self.report(file, volume)))
    }

    fn report(&self, file: &Source, volume: &Volume) -> Result<Status> {
        let probes: Vec<IVec3> = self.probe.iter().copied().map(IVec3::from).collect();
        let info = volume::describe(volume, &probes);
        self.output.print(&print::with_file(file, &info), || readable(file, &info, &probes))?;
        print::warn(file, volume.notes());
        for grid in info.grids.iter().filter(|grid| grid.non_finite > 0) {
            let count = text::count(grid.non_finite);
            print::warn(file, [format!("grid {:?} has {count} NaN or infinite values", grid.name)]);
        }
        Ok(Status::Fine)
    }
}

fn readable(file: &Source, info: &VolumeInfo, probes: &[IVec3]) -> String {
    let mut header = ["Grid", "Active voxels", "Bounds", "Min", "Max", "Sum", "Voxel size"].map(String::from).to_vec();
    header.extend(probes.iter().map(|voxel| format!("At {}", text::list(voxel.to_array()))));
    let mut readable = format!("{}\n{}", print::name(file), print::table(header, info.grids.iter().map(grid_row)));
    for grid in &info.skipped {
        readable += &format!("Skipped {:?}: {}\n", grid.name, print::name(&grid.reason));
    }
    readable
}

fn grid_row(grid: &GridInfo) -> Vec<String> {
    let mut row = vec![
        grid.name.clone(),
        text::count(grid.active_voxels),
        or_dash(grid.bbox.map(|[min, max]| format!("{min} to {max}"))),
        or_dash(grid.min),
        or_dash(grid.max),
        or_dash(grid.sum),
        text::list(grid.voxel_size.map(text::value)),
    ];
    row.extend(grid.probes.iter().map(ToString::to_string));
    row
}

fn or_dash(value: Option<impl ToString>) -> String {
    value.map_or_else(|| "-".to_owned(), |value| value.to_string())
}
