//! `seamscope atlas`.

use std::path::PathBuf;

use clap::Subcommand;

use super::print::{self, Output};
use super::{Status, check_each};
use crate::atlas::check::{FrameReport, Report};
use crate::atlas::info::SheetInfo;
use crate::atlas::{self, CheckSettings, Frame, GridSettings, Sheet, bleed};
use crate::open::source_at;
use crate::support::{Progress, Result, Source, text};

/// How many frames the readable report of a check lists.
const WORST_FRAMES: usize = 10;

#[derive(Subcommand, Debug)]
pub enum Command {
    /// List an atlas's pages and frames
    Info {
        /// The image or its metadata
        file: PathBuf,
        #[command(flatten)]
        grid: GridSettings,
        #[command(flatten)]
        output: Output,
    },
    /// Measure each frame's reach and bleed at each LOD
    Check {
        /// Images or their metadata
        #[arg(value_name = "FILE", required = true)]
        files: Vec<PathBuf>,
        #[command(flatten)]
        grid: GridSettings,
        #[command(flatten)]
        check: CheckSettings,
        #[command(flatten)]
        output: Output,
    },
    /// Draw a page at a forced LOD to a PNG
    #[cfg(feature = "gpu")]
    Render(super::render::AtlasPicture),
}

impl Command {
    pub fn run(self) -> Result<Status> {
        match self {
            Self::Info { file, grid, output } => info(&load(&source_at(&file), &grid)?, output),
            Self::Check { files, grid, check: settings, output } => {
                Ok(check_each(&files, |source| check(source, &grid, &settings, output)))
            }
            #[cfg(feature = "gpu")]
            Self::Render(picture) => picture.render().map(|()| Status::Fine),
        }
    }
}

pub(super) fn load(source: &Source, grid: &GridSettings) -> Result<Sheet> {
    atlas::load(source, grid, &Progress::default()).inspect(|sheet| print::warn(source, &sheet.notes))
}

fn info(sheet: &Sheet, output: Output) -> Result<Status> {
    output.print(&SheetInfo::of(sheet), || {
        let size = |size: glam::UVec2| format!("{}x{}", size.x, size.y);
        let pages = sheet
            .pages
            .iter()
            .enumerate()
            .map(|(index, page)| [index.to_string(), page.file.clone(), size(page.size())]);
        let frame_row = |frame: &Frame| {
            let Frame { name, page, rect, rotation, source_size, offset, .. } = frame;
            [
                name.clone(),
                page.to_string(),
                rect.to_string(),
                rotation.to_string(),
                size(*source_size),
                text::list(offset.to_array()),
            ]
        };
        let frames = print::table(
            ["Frame", "Page", "Rect", "Rotation", "Source size", "Offset"],
            sheet.frames.iter().map(frame_row),
        );
        format!("{}\n{frames}", print::table(["Page", "File", "Size"], pages))
    })?;
    Ok(Status::Fine)
}

fn check(source: &Source, grid: &GridSettings, settings: &CheckSettings, output: Output) -> Result<Status> {
    let sheet = load(source, grid)?;
    let report = Report::of(&sheet, &bleed::measure(&sheet, settings.max_lod, &Progress::default())?, settings);
    output.print(&print::of_file(source, &report), || {
        let headline = format!("{source}: {}. {}.\n", text::counted(sheet.frames.len(), "frame"), report.headline());
        if report.passes() {
            headline
        } else {
            headline + "\n" + &worst_frames(&report, settings) + &print::findings(&report.findings)
        }
    })?;
    Ok(Status::of_check(report.passes()))
}

fn worst_frames(report: &Report, settings: &CheckSettings) -> String {
    let mut frames: Vec<&FrameReport> =
        report.frames.iter().filter(|frame| frame.worst_bleed() > settings.threshold).collect();
    frames.sort_by(|a, b| b.worst_bleed().total_cmp(&a.worst_bleed()));
    let row = |name: &str, cells: Vec<String>| [vec![name.to_owned()], cells].concat();
    let header = row("Bleed at LOD", (0..=settings.max_lod).map(|lod| lod.to_string()).collect());
    let counts = row("Frames that bleed", report.bleeding_frames.iter().map(|count| text::count(*count)).collect());
    let worst = frames
        .iter()
        .take(WORST_FRAMES)
        .map(|frame| row(&frame.name, frame.bleed.iter().copied().map(text::percent).collect()));
    print::table(header, std::iter::once(counts).chain(worst))
}
