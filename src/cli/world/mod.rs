//! `seamscope world`.

mod tables;
mod views;

use std::path::PathBuf;
use std::sync::Arc;

use clap::Subcommand;

pub(super) use self::views::ViewFlags;
use super::Status;
use super::print::{self, Output};
use super::progress_bar::progress;
use crate::support::error::invalid;
use crate::support::output::{self, FileKind};
use crate::support::settings::parse;
use crate::support::{Result, text};
use crate::world::{self, ASPECT, BlockEdits, BlockPos, CullSettings, ReportSettings, World, WorldSource};

#[derive(Subcommand, Debug)]
pub enum Command {
    /// Count a world's columns and blocks
    Info {
        #[command(flatten)]
        world: WorldSource,
        /// Also name the block at this position
        #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = parse::numbers::<i32, 3>)]
        probe: Vec<[i32; 3]>,
        #[command(flatten)]
        output: Output,
    },
    /// Cull a set of views and count what is left, or judge what your own engine drew
    Cull {
        #[command(flatten)]
        world: WorldSource,
        #[command(flatten)]
        edits: BlockEdits,
        #[command(flatten)]
        wanted: ReportSettings,
        #[command(flatten)]
        views: ViewFlags,
        #[command(flatten)]
        cull: CullSettings,
        #[command(flatten)]
        output: Output,
    },
    /// Run every method, and a range of the outline's settings, over a set of views
    #[command(mut_arg("method", |method| method.hide(true)))]
    Compare {
        #[command(flatten)]
        world: WorldSource,
        #[command(flatten)]
        edits: BlockEdits,
        /// Also write a row for each culler, with its settings
        #[arg(long, value_name = "CSV")]
        csv: Option<PathBuf>,
        /// Also write a page with a chart, and maps of where each culler does worst
        #[arg(long, value_name = "HTML")]
        chart: Option<PathBuf>,
        #[command(flatten)]
        views: ViewFlags,
        #[command(flatten)]
        cull: CullSettings,
        #[command(flatten)]
        output: Output,
    },
    /// Draw a view, its depth buffer or its observer to a PNG, or many views as frames or an animation
    #[cfg(feature = "gpu")]
    Render(Box<super::render::WorldPicture>),
}

impl Command {
    pub fn run(self) -> Result<Status> {
        match self {
            Self::Info { world: source, probe, output } => with_world(&source, &BlockEdits::default(), |world| {
                let probes: Vec<BlockPos> = probe.iter().map(|probe| BlockPos((*probe).into())).collect();
                let info = world::info(world, &probes, &progress())?;
                output.print(&info, || tables::info(&world.name, &info, &probes))?;
                Ok(Status::Fine)
            }),
            Self::Cull { world: source, views, edits, wanted, cull, output } => with_world(&source, &edits, |world| {
                let report = world::check(world, &views.find(world)?, ASPECT, &cull, wanted, &progress())?;
                output.print(&report, || tables::cull(&report))?;
                print::warn(&world.name, &report.notes);
                Ok(report.verdict.map_or(Status::Fine, Status::from))
            }),
            Self::Compare { world: source, views, edits, csv, chart, cull, output } => {
                with_world(&source, &edits, |world| {
                    let inputs = views.inputs(world);
                    for (path, kind) in [(&csv, FileKind::Csv), (&chart, FileKind::Html)] {
                        path.iter().try_for_each(|path| output::check_file(path, kind, &inputs))?;
                    }
                    let study = world::study(world, &views.find(world)?, ASPECT, &cull, &progress())?;
                    csv.iter().try_for_each(|path| study.write_csv(path, &inputs))?;
                    chart.iter().try_for_each(|path| study.write_chart(path, &inputs))?;
                    output.print(&study, || tables::study(&study))?;
                    Ok(Status::Fine)
                })
            }
            #[cfg(feature = "gpu")]
            Self::Render(picture) => picture.render().map(|()| Status::Fine),
        }
    }
}

/// Opens and edits a world, and afterwards warns of the damaged chunks and unknown blocks that `work` came across.
pub(super) fn with_world<T>(
    source: &WorldSource,
    edits: &BlockEdits,
    work: impl FnOnce(&Arc<World>) -> Result<T>,
) -> Result<T> {
    let world = world::open(source, &progress())?;
    for edit in &edits.set_block {
        world.edit(*edit).map_err(|error| invalid!("--set-block {edit}: {error}"))?;
    }
    let result = work(&world);
    print::warn(&world.name, world.damage());
    let unknown = world.unknown_blocks();
    let advice = "Unknown blocks hide nothing unless they are declared with --opaque";
    print::warn(&world.name, (!unknown.is_empty()).then(|| format!("{advice}: {}", text::first_few(&unknown))));
    result
}
