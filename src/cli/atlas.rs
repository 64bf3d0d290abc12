//! `seamscope atlas`.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use clap::Subcommand;
use serde::Serialize;

use super::print::{self, Output};
use super::progress_bar::progress;
use super::{Status, check_each};
use crate::atlas::report::html::{self, FileSection};
use crate::atlas::report::info::SheetInfo;
use crate::atlas::sheet::sides;
use crate::atlas::{
    self, Assessment, CheckSettings, Delivered, Fixed, Frame, PackSettings, Page, ReadSettings, RepairSettings, Report,
    Sheet, Unknown, Workaround, Written,
};
use crate::project::source_at;
use crate::support::output::{self, FileKind, FolderSettings};
use crate::support::{InFile, Result, Source, text};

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
struct FixReport<'a> {
    #[serde(flatten)]
    info: SheetInfo<'a>,
    #[serde(flatten)]
    written: &'a Written,
    #[serde(flatten)]
    assessment: &'a Assessment,
}

impl Command {
    pub fn run(self) -> Result<Status> {
        match self {
            Self::Info { file, read, output } => info(&open(&source_at(&file), &read)?, output),
            Self::Check { files, report, check, read, output } => {
                check_all(&files, report.as_deref(), &read, &check, output)
            }
            Self::Repair { file, folder, settings, read, output } => {
                let source = open(&source_at(&file), &read)?;
                let repaired = atlas::repair(&source, &settings, &progress()).in_file(file.display())?;
                deliver(&repaired, &folder, output)?;
                // How far a repair gets depends on the gutter that was there, so it is a result and not a fault.
                Ok(Status::Fine)
            }
            Self::Pack { inputs, folder, settings, read, output } => {
                let inputs: Vec<Source> = inputs.iter().map(|path| source_at(path)).collect();
                let source = atlas::open_for_packing(&inputs, &folder.folder, &read, &progress())?;
                print::warn(&inputs[0], &source.notes);
                let packed = atlas::pack(&source, &settings, &progress()).in_file(&inputs[0])?;
                deliver(&packed, &folder, output)
            }
            #[cfg(feature = "gpu")]
            Self::Render(picture) => picture.render().map(|()| Status::Fine),
        }
    }
}

/// Also warns of what was guessed or passed over.
pub(super) fn open(source: &Source, settings: &ReadSettings) -> Result<Sheet> {
    let sheet = atlas::open(source, settings, &progress())?;
    print::warn(source, &sheet.notes);
    Ok(sheet)
}

fn info(sheet: &Sheet, output: Output) -> Result<Status> {
    output.print(&SheetInfo::new(sheet), || {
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

    let inputs = RefCell::new(files.iter().map(Source::from).collect::<Vec<_>>());
    if let Some(path) = html {
        output::check_file(path, FileKind::Html, &inputs.borrow())?;
    }
    let check_one = |source: &Source| {
        let sheet = open(source, read)?;
        let checked = atlas::check(&sheet, settings, &progress()).in_file(source)?;
        if html.is_some() {
            sections.borrow_mut().push(html::section(source.to_string(), &sheet, &checked, &progress())?);
            inputs.borrow_mut().extend(sheet.inputs.iter().cloned());
        }
        let report = &checked.report;
        output.print(&print::with_file(source, report), || {
            let worst = worst_frames(&sheet, report);
            let findings = print::findings(&report.findings);
            let heading = print::lines([
                format!("{source}: {}.", report.headline()),
                format!("{}. {}", report.settings, report.scope()),
            ]);
            format!("{heading}\n{}{worst}{findings}{}", unknowns(report), workaround(report))
        })?;
        let status = Status::from(report.verdict);
        // Freeing thousands of frames' measurements needn't hold up the next file, or the exit.
        rayon::spawn(move || drop((sheet, checked)));
        Ok(status)
    };
    let status = check_each(files, |source| {
        let status = check_one(source);
        if let Err(error) = &status {
            sections.borrow_mut().push(FileSection::failed(source.to_string(), error));
        }
        status
    });
    let sections = sections.into_inner();
    let inputs = inputs.into_inner();
    // With nothing checked, an earlier report stays.
    if let Some(path) = html
        && sections.iter().any(FileSection::was_checked)
    {
        output::write_atomically(path, &inputs, |out| out.write_all(html::page(&sections).as_bytes()))?;
    }
    Ok(status)
}

fn unknowns(report: &Report) -> String {
    let paragraph = |unknown: &Unknown| {
        format!("\nUnknown: {}\n  Remedy: {}\n", print::name(&unknown.cause), print::name(&unknown.remedy))
    };
    report.unknowns.iter().map(paragraph).collect()
}

fn workaround(report: &Report) -> String {
    let Some(Workaround { text, flag, .. }) = &report.workaround else { return String::new() };
    format!("\nOr change no file. {text} To check it so: {flag}\n")
}

fn worst_frames(sheet: &Sheet, report: &Report) -> String {
    let worst = report.worst_frames();
    if worst.is_empty() {
        return String::new();
    }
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
    format!("\n{}", print::table(header, rows))
}

/// Writes and checks a fix, and says what came of it.
fn deliver(fixed: &Fixed, folder: &FolderSettings, output: Output) -> Result<Status> {
    let sheet = &*fixed.sheet;
    print::warn(folder.folder.display(), &sheet.notes);
    let Delivered { written, checked, assessment } = &atlas::deliver(fixed, folder, &progress())?;
    let report = &checked.report;
    print::stale(&written.stale);
    output.print(&FixReport { info: SheetInfo::new(sheet), written, assessment }, || {
        format!(
            "{}: {} on {}. {}.\n{}.\n{}\n{}{}",
            print::name(folder.folder.join(&written.metadata).display()),
            text::counted(sheet.frames.len(), "frame"),
            sheet.describe_pages(),
            report.headline(),
            print::name(&report.settings),
            print::lines(assessment.advice()),
            unknowns(report),
            print::findings(&report.findings)
        )
    })?;
    Ok(Status::from(report.verdict))
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;
    use crate::cli::Arguments;

    #[test]
    fn each_slow_command_reports_its_last_stage_to_the_progress_bar() {
        let folder = tempfile::tempdir().unwrap();
        let out = format!("--output={}", folder.path().display());
        for (words, stages) in [
            (&["check"][..], &["Measuring"][..]),
            (&["repair", &out], &["Writing", "Measuring"]),
            (&["pack", &out], &["Writing", "Measuring"]),
        ] {
            let line = [&["seamscope", "atlas"], words, &["sample:decals_clean.json", "--max-lod=0"]].concat();
            progress().begin("Nothing yet", 0).unwrap();
            Arguments::parse_from(line).command.unwrap().run().unwrap();
            let stage = progress().stage();
            assert!(stages.iter().any(|start| stage.starts_with(start)), "{words:?} stopped at {stage:?}");
        }
    }
}
