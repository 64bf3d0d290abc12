//! `seamscope atlas`.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use clap::Subcommand;
use serde::Serialize;

use super::print::{self, Output};
use super::{Status, check_each};
use crate::atlas::fix::assessment::Outcome;
use crate::atlas::fix::export::{self, OutputSettings, Written};
use crate::atlas::fix::pack::{self, PackSettings};
use crate::atlas::fix::repair::{self, RepairSettings};
use crate::atlas::report::check::{self, Report};
use crate::atlas::report::html;
use crate::atlas::report::info::SheetInfo;
use crate::atlas::sampling::levels::LevelCache;
use crate::atlas::sheet::sides;
use crate::atlas::{self, CheckSettings, Frame, Page, ReadSettings, Sheet, formats, measure};
use crate::project::source_at;
use crate::support::output::{self, FileKind, FolderSettings};
use crate::support::{InFile, Progress, Result, Source, text};

/// How many frames the readable report of a check lists.
const WORST_FRAMES: usize = 10;

#[derive(Subcommand, Debug)]
pub enum Command {
    /// List an atlas's pages and frames
    Info {
        /// The image or its metadata
        file: PathBuf,
        #[command(flatten)]
        read: ReadSettings,
        #[command(flatten)]
        output: Output,
    },
    /// Measure each frame's bleeding at each LOD, and name its causes
    Check {
        /// Images or their metadata
        #[arg(value_name = "FILE", required = true)]
        files: Vec<PathBuf>,
        /// Also write a report with pictures of the worst frames, as one file
        #[arg(long, value_name = "HTML")]
        report: Option<PathBuf>,
        #[command(flatten)]
        check: CheckSettings,
        #[command(flatten)]
        read: ReadSettings,
        #[command(flatten)]
        output: Output,
    },
    /// Dilate colours and extend edges into the gutter, moving no rect
    Repair {
        /// The image or its metadata
        file: PathBuf,
        #[command(flatten)]
        folder: FolderSettings,
        #[command(flatten)]
        settings: RepairSettings,
        #[command(flatten)]
        read: ReadSettings,
        #[command(flatten)]
        output: Output,
    },
    /// Pack images, or repack an atlas, so that nothing bleeds
    Pack {
        /// Images and folders of them, or one atlas
        #[arg(value_name = "INPUT", required = true)]
        inputs: Vec<PathBuf>,
        #[command(flatten)]
        folder: FolderSettings,
        #[command(flatten)]
        settings: PackSettings,
        #[command(flatten)]
        read: ReadSettings,
        #[command(flatten)]
        output: Output,
    },
    /// Draw a page at a forced LOD to a PNG
    #[cfg(feature = "gpu")]
    Render(super::render::AtlasPicture),
}

/// What `pack` and `repair` print.
#[derive(Serialize)]
struct Made<'a> {
    #[serde(flatten)]
    info: SheetInfo<'a>,
    #[serde(flatten)]
    written: &'a Written,
    #[serde(flatten)]
    outcome: &'a Outcome,
}

impl Command {
    pub fn run(self) -> Result<Status> {
        let progress = &Progress::default();
        match self {
            Self::Info { file, read, output } => info(&load(&source_at(&file), &read)?, output),
            Self::Check { files, report, check, read, output } => {
                check_all(&files, report.as_deref(), &read, &check, output)
            }
            Self::Repair { file, folder, settings, read, output } => {
                let source = load(&source_at(&file), &read)?;
                let sheet = repair::repair(&source, &settings, progress).in_file(file.display())?;
                // How far a repair gets depends on the gutter that was there, so it is a result and not a fault.
                deliver(&sheet, &source, &settings.check_of(&source), &settings.output, &folder, output)
                    .map(|_| Status::Fine)
            }
            Self::Pack { inputs, folder, settings, read, output } => {
                let inputs: Vec<Source> = inputs.iter().map(|path| source_at(path)).collect();
                let source = formats::load_inputs(&inputs, &folder.folder, &read, progress)?;
                print::warn(&inputs[0], &source.notes);
                let sheet = pack::pack(&source, &settings, progress).in_file(&inputs[0])?;
                deliver(&sheet, &source, &settings.check(), &settings.output, &folder, output)
            }
            #[cfg(feature = "gpu")]
            Self::Render(picture) => picture.render().map(|()| Status::Fine),
        }
    }
}

pub(super) fn load(source: &Source, settings: &ReadSettings) -> Result<Sheet> {
    atlas::load(source, settings, &Progress::default()).inspect(|sheet| print::warn(source, &sheet.notes))
}

fn info(sheet: &Sheet, output: Output) -> Result<Status> {
    output.print(&SheetInfo::of(sheet), || {
        let page_row = |(index, page): (usize, &Page)| {
            [index.to_string(), sides(page.size()), text::list(page.maps.values().map(|texture| &texture.file))]
        };
        let frame_row = |frame: &Frame| {
            let Frame { page, rect, rotation, source_size, offset, .. } = frame;
            let offset = text::list(offset.to_array());
            [
                frame.label().into_owned(),
                page.to_string(),
                rect.to_string(),
                rotation.to_string(),
                sides(*source_size),
                offset,
            ]
        };
        let pages = print::table(["Page", "Size", "Files"], sheet.pages.iter().enumerate().map(page_row));
        let header = ["Frame", "Page", "Rect", "Rotation", "Source size", "Offset"];
        format!("Read as: {}\n\n{pages}\n{}", sheet.format, print::table(header, sheet.frames.iter().map(frame_row)))
    })?;
    Ok(Status::Fine)
}

fn check_all(
    files: &[PathBuf],
    html: Option<&Path>,
    read: &ReadSettings,
    settings: &CheckSettings,
    output: Output,
) -> Result<Status> {
    let sections = RefCell::new(Vec::new());
    let progress = &Progress::default();
    let inputs = RefCell::new(files.iter().map(Source::from).collect::<Vec<_>>());
    if let Some(path) = html {
        output::check_file(path, FileKind::Html, &inputs.borrow())?;
    }
    let check_one = |source: &Source| {
        let sheet = load(source, read)?;
        let checked = check::check(&sheet, settings, progress).in_file(source)?;
        if html.is_some() {
            sections.borrow_mut().push(html::section(source.to_string(), &sheet, &checked, progress)?);
            inputs.borrow_mut().extend(sheet.inputs.iter().cloned());
        }
        let report = &checked.report;
        output.print(&print::with_file(source, report), || {
            let worst = worst_frames(&sheet, report);
            let findings = print::findings(&report.findings);
            format!("{}: {}.\n{}\n{worst}{findings}", print::name(source), report.headline(), report.scope())
        })?;
        let status = Status::from_check(report.passes());
        // Freeing thousands of frames' measurements needn't hold up the next file, or the exit.
        rayon::spawn(move || drop((sheet, checked)));
        Ok(status)
    };
    let status = check_each(files, |source| {
        check_one(source)
            .inspect_err(|error| sections.borrow_mut().push(html::Section::failed(source.to_string(), error)))
    });
    let sections = sections.into_inner();
    let inputs = inputs.into_inner();
    // With nothing checked, an earlier report stays.
    if let Some(path) = html.filter(|_| sections.iter().any(html::Section::was_checked)) {
        output::write_atomically(path, &inputs, |out| out.write_all(html::page(&sections).as_bytes()))?;
    }
    Ok(status)
}

fn worst_frames(sheet: &Sheet, report: &Report) -> String {
    let worst = report.worst_frames();
    let lods = 0..=report.max_lod as usize;
    let row = |name: &str, cells: Vec<String>| [vec![name.to_owned()], cells].concat();
    let header = row("Bleed at LOD", lods.clone().map(|lod| lod.to_string()).collect());
    let counts = row("Frames that bleed", report.bleeding_frames.iter().map(|count| text::count(*count)).collect());
    let frame_row = |index: &usize| {
        row(
            &sheet.frames[*index].label(),
            lods.clone().map(|lod| text::percent(report.frames[*index].bleed_at(lod))).collect(),
        )
    };
    let rows = std::iter::once(counts).chain(worst.iter().take(WORST_FRAMES).map(frame_row));
    if worst.is_empty() { String::new() } else { format!("\n{}", print::table(header, rows)) }
}

/// Checks a sheet that was made from `source`, writes it, and says what came of it.
fn deliver(
    sheet: &Sheet,
    source: &Sheet,
    check: &CheckSettings,
    files: &OutputSettings,
    folder: &FolderSettings,
    output: Output,
) -> Result<Status> {
    let progress = &Progress::default();
    print::warn(folder.folder.display(), &sheet.notes);
    let conditions = &check.conditions(sheet);
    let levels = &LevelCache::new(conditions);
    levels.compress_all(sheet, progress)?;
    let judge = || -> Result<_> {
        let measurement = &measure::measure_ahead(
            sheet,
            conditions,
            check.max_lod(sheet),
            check.lod_past_max(sheet),
            levels,
            progress,
        )?;
        let report = Report::of(sheet, measurement, check);
        Ok((Outcome::of(sheet, source, (measurement, levels), &report, progress)?, report))
    };
    // The files are written whatever the verdict, so neither waits for the other.
    let (written, judged) =
        rayon::join(|| export::write(sheet, source, (conditions, levels), files, folder, progress), judge);
    let written = &written?;
    let (outcome, report) = &judged?;
    print::stale(&written.stale);
    output.print(&Made { info: SheetInfo::of(sheet), written, outcome }, || {
        format!(
            "{}: {} on {}. {}.\n{}\n{}",
            print::name(folder.folder.join(&written.metadata).display()),
            text::counted(sheet.frames.len(), "frame"),
            sheet.describe_pages(),
            report.headline(),
            print::lines(outcome.advice()),
            print::findings(&report.findings)
        )
    })?;
    Ok(Status::from_check(report.passes()))
}
