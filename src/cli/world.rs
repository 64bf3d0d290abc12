//! `seamscope world`.

use std::path::PathBuf;
use std::sync::Arc;

use clap::{Args, Subcommand, ValueEnum};
use glam::DVec3;

use super::Status;
use super::print::{self, Output};
use crate::support::settings::parse;
use crate::support::{Progress, Result, text};
use crate::world::cull::CullSettings;
use crate::world::report::info::WorldInfo;
use crate::world::report::{CullReport, ReportSettings, ViewReport};
use crate::world::views::{View, ViewSet};
use crate::world::{BlockPos, World, WorldSource};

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
}

impl CameraFlags {
    pub(super) fn find(&self, world: &World) -> Result<View> {
        match (self.eye.map(DVec3::from), self.forward.map(DVec3::from)) {
            (Some(eye), Some(forward)) => View::new(eye, forward),
            (eye, forward) => {
                let home = View::home(world, &Progress::default())?;
                View::new(eye.unwrap_or(home.eye), forward.unwrap_or(home.forward))
            }
        }
    }
}

impl ViewFlags {
    fn find(&self, world: &World) -> Result<Vec<View>> {
        if self.single.eye.or(self.single.forward).is_some() {
            return Ok(vec![self.single.find(world)?]);
        }
        match ViewSet::from_str(&self.views.to_string_lossy(), true) {
            Ok(set) => set.views(world, self.count.unwrap_or(30), self.view_seed as u64, &Progress::default()),
            Err(_) => {
                Ok(View::read_all(&(&self.views).into())?.into_iter().take(self.count.unwrap_or(usize::MAX)).collect())
            }
        }
    }
}

impl Command {
    pub fn run(self) -> Result<Status> {
        match self {
            Self::Info { world, probe, output } => with_world(&world, |world| info(world, &probe, output)),
            Self::Cull { world, views, wanted, cull, output } => with_world(&world, |world| {
                let report = CullReport::of(world, &views.find(world)?, &cull, wanted, &Progress::default())?;
                output.print(&report, || cull_table(&report)).map(|()| Status::from_check(report.passes()))
            }),
            #[cfg(feature = "gpu")]
            Self::Render(picture) => picture.render().map(|()| Status::Fine),
        }
    }
}

/// Opens a world, and afterwards warns of the damaged chunks that `work` came across.
pub(super) fn with_world<T>(source: &WorldSource, work: impl FnOnce(&Arc<World>) -> Result<T>) -> Result<T> {
    let world = Arc::new(source.open(&Progress::default())?);
    let result = work(&world);
    print::warn(&world.name, world.damage());
    result
}

fn info(world: &World, probes: &[[i32; 3]], output: Output) -> Result<Status> {
    let positions: Vec<BlockPos> = probes.iter().map(|probe| BlockPos((*probe).into())).collect();
    let info = WorldInfo::of(world, &positions, &Progress::default())?;
    output.print(&info, || {
        let counts = [("Columns", info.columns), ("Blocks", info.blocks), ("Damaged columns", info.damaged)];
        let probed = probes.iter().zip(&info.probes).map(|(at, name)| [format!("At {}", text::list(at)), name.clone()]);
        print::table(
            ["World", &world.name],
            counts
                .into_iter()
                .chain(info.counts.clone())
                .map(|(name, count)| [name.replace('_', " "), text::count(count)])
                .chain(probed),
        )
    })?;
    Ok(Status::Fine)
}

fn cull_table(report: &CullReport) -> String {
    let is_verified = report.views.iter().any(|view| view.verdict.is_some());
    let columns = if is_verified { 8 } else { 5 };
    let row = |label: String, views: &[ViewReport]| {
        let mean = |of: fn(&ViewReport) -> f64| views.iter().map(of).sum::<f64>() / views.len().max(1) as f64;
        let candidates = mean(|view| view.candidates as f64);
        let drawn = mean(|view| view.drawn as f64);
        let culled = text::percent(((candidates - drawn) / candidates.max(1.0)) as f32);
        let visible = mean(|view| view.verdict.map_or(0, |verdict| verdict.visible) as f64);
        let wrong: usize = views.iter().filter_map(|view| view.verdict).map(|verdict| verdict.wrong).sum();
        let ratio = format!("{:.2}", drawn / visible.max(1.0));
        let [candidates, drawn, micros, visible] =
            [candidates, drawn, mean(|view| view.micros), visible].map(|mean| format!("{mean:.0}"));
        [label, candidates, drawn, culled, micros, visible, ratio, wrong.to_string()][..columns].to_vec()
    };
    let each = report.views.iter().map(|view| row(format!("{:.1}", view.eye), std::slice::from_ref(view)));
    let header =
        &["Eye", "Candidates", "Drawn", "Culled", "Microseconds", "Visible", "Drawn ÷ visible", "Wrong"][..columns];
    print::table(header, each.chain([row("All views".to_owned(), &report.views)]))
}
