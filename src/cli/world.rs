//! `seamscope world`.

use std::path::PathBuf;
use std::sync::Arc;

use clap::{Args, Subcommand, ValueEnum};
use glam::DVec3;

use super::Status;
use super::print::{self, Output};
use super::progress_bar::progress;
use crate::support::error::invalid;
use crate::support::settings::parse;
use crate::support::{Result, text};
use crate::world::{
    self, ASPECT, BlockEdits, BlockPos, CullReport, CullSettings, ReportSettings, View, ViewChoice, ViewReport,
    ViewSet, World, WorldInfo, WorldSource,
};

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
    /// Cull a set of views, and count what is left
    Cull {
        #[command(flatten)]
        world: WorldSource,
        #[command(flatten)]
        views: ViewFlags,
        #[command(flatten)]
        edits: BlockEdits,
        #[command(flatten)]
        wanted: ReportSettings,
        #[command(flatten)]
        cull: CullSettings,
        #[command(flatten)]
        output: Output,
    },
    /// Draw a view, its depth buffer or its observer to a PNG
    #[cfg(feature = "gpu")]
    Render(super::render::WorldPicture),
}

#[derive(Args, Debug)]
pub struct ViewFlags {
    /// surface, cave, aerial, or a JSON file of [{"eye": [x,y,z], "forward": [x,y,z]}, ...]
    #[arg(long, value_name = "SET|FILE", default_value = "surface", conflicts_with_all = ["eye", "forward"])]
    views: PathBuf,

    /// How many views [default: 30 of a set, or all in a file]
    #[arg(long, value_name = "N", value_parser = parse::within(1..=100_000_usize))]
    count: Option<usize>,

    /// Picks other views of a set
    #[arg(long, value_name = "S", default_value_t = 1, allow_negative_numbers = true)]
    view_seed: i64,

    #[command(flatten)]
    single: CameraFlags,
}

#[derive(Args, Debug)]
pub(super) struct CameraFlags {
    /// Where the one camera is [default: where the app opens the world]
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = parse::numbers::<f64, 3>)]
    eye: Option<[f64; 3]>,

    /// Which way the one camera looks
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = parse::numbers::<f64, 3>)]
    forward: Option<[f64; 3]>,

    /// The culling camera's width over its height [default: 16:9, or that of a picture from it]
    #[arg(long, value_name = "RATIO", value_parser = parse::within(1e-4..=1e4))]
    pub(super) aspect: Option<f64>,
}

impl CameraFlags {
    pub(super) fn find(&self, world: &World) -> Result<View> {
        world::view(world, self.eye.map(DVec3::from), self.forward.map(DVec3::from), &progress())
    }
}

impl ViewFlags {
    fn find(&self, world: &World) -> Result<Vec<View>> {
        if self.single.eye.is_some() || self.single.forward.is_some() {
            return Ok(vec![self.single.find(world)?]);
        }
        let count = self.count;
        let choice = match ViewSet::from_str(&self.views.to_string_lossy(), true) {
            Ok(set) => ViewChoice::Set { set, count, seed: self.view_seed as u64 },
            Err(_) => ViewChoice::File { source: (&self.views).into(), count },
        };
        world::views(world, &choice, &progress())
    }
}

impl Command {
    pub fn run(self) -> Result<Status> {
        match self {
            Self::Info { world: source, probe, output } => with_world(&source, &BlockEdits::default(), |world| {
                let probes: Vec<BlockPos> = probe.iter().map(|probe| BlockPos((*probe).into())).collect();
                let info = world::info(world, &probes, &progress())?;
                output.print(&info, || info_table(&world.name, &info, &probes))?;
                Ok(Status::Fine)
            }),
            Self::Cull { world: source, views, edits, wanted, cull, output } => with_world(&source, &edits, |world| {
                let aspect = views.single.aspect.unwrap_or(ASPECT);
                let report = world::check(world, &views.find(world)?, aspect, &cull, wanted, &progress())?;
                let findings = report.findings.as_deref().unwrap_or_default();
                output.print(&report, || cull_table(&report) + &print::findings(findings))?;
                Ok(Status::from_check(report.passes()))
            }),
            #[cfg(feature = "gpu")]
            Self::Render(picture) => picture.render().map(|()| Status::Fine),
        }
    }
}

/// Opens and edits a world, and afterwards warns of the damaged chunks that `work` came across.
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
    result
}

fn info_table(name: &str, info: &WorldInfo, probes: &[BlockPos]) -> String {
    let mut counts = vec![("Columns", info.columns), ("Blocks", info.blocks), ("Damaged columns", info.damaged)];
    if let Some(vox) = info.vox {
        counts.extend([("models", vox.models), ("voxels in models", vox.voxels_in_models)]);
    }
    let mut rows: Vec<_> = counts.into_iter().map(|(name, count)| [name.to_owned(), text::count(count)]).collect();
    for (position, block) in probes.iter().zip(&info.probes) {
        rows.push([format!("At {}", text::list(position.0.to_array())), block.clone()]);
    }
    print::table(["World", name], rows)
}

fn cull_table(report: &CullReport) -> String {
    let mut header = vec!["Eye", "Candidates", "Drawn", "Culled", "Microseconds"];
    if report.views.iter().any(|view| view.truth.is_some()) {
        header.extend(["Visible", "Drawn ÷ visible", "Wrong"]);
    }
    let mut rows = Vec::new();
    for view in &report.views {
        rows.push(cull_row(format!("{:.1}", view.eye), std::slice::from_ref(view)));
    }
    rows.push(cull_row("All views".to_owned(), &report.views));
    print::table(header, rows)
}

/// The means of these views, but the sum of their wrong culls.
fn cull_row(label: String, views: &[ViewReport]) -> Vec<String> {
    let mean = |sum: f64| sum / views.len().max(1) as f64;
    let candidates = mean(views.iter().map(|view| view.candidates).sum::<usize>() as f64);
    let drawn = mean(views.iter().map(|view| view.drawn).sum::<usize>() as f64);
    let micros = mean(views.iter().map(|view| view.micros).sum());
    let culled = text::percent(((candidates - drawn) / candidates.max(1.0)) as f32);
    let mut row = vec![label, format!("{candidates:.0}"), format!("{drawn:.0}"), culled, format!("{micros:.0}")];

    let truths: Vec<_> = views.iter().filter_map(|view| view.truth).collect();
    if !truths.is_empty() {
        let visible = mean(truths.iter().map(|truth| truth.visible).sum::<usize>() as f64);
        let wrong: usize = truths.iter().map(|truth| truth.wrong).sum();
        row.extend([format!("{visible:.0}"), format!("{:.2}", drawn / visible.max(1.0)), wrong.to_string()]);
    }
    row
}
