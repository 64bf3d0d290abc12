//! `seamscope atlas`.

mod check;

use std::path::PathBuf;

use clap::Subcommand;
use serde::Serialize;

use self::check::{AtlasCheck, unknowns};
use super::configured::Configured;
use super::print::{self, Output};
use super::progress_bar::progress;
use super::{Status, heap};
use crate::atlas::report::info::SheetInfo;
use crate::atlas::sheet::sides;
use crate::atlas::{
    self, Assessment, Delivered, Fixed, Frame, PackSettings, Page, ReadSettings, RepairSettings, Sheet, Written,
};
use crate::project::source_at;
use crate::support::output::FolderSettings;
use crate::support::{InFile, Result, Source, text};

#[derive(Subcommand, Debug)]
pub enum Command {
    /// List an atlas's pages and frames
    Info {
        /// The image, its metadata, or a model
        file: PathBuf,
        #[command(flatten)]
        read: Configured<ReadSettings>,
        #[command(flatten)]
        output: Output,
    },
    /// Measure each frame's bleeding at each LOD, and name its causes
    Check(AtlasCheck),
    /// Dilate colours and extend edges into the gutter, moving no rect; pad a model's islands
    Repair {
        /// The image, its metadata, or a model
        file: PathBuf,
        #[command(flatten)]
        folder: FolderSettings,
        #[command(flatten)]
        settings: Configured<RepairSettings>,
        #[command(flatten)]
        read: Configured<ReadSettings>,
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
        settings: Configured<PackSettings>,
        #[command(flatten)]
        read: Configured<ReadSettings>,
        #[command(flatten)]
        output: Output,
    },
    /// Draw a page at a forced LOD, or a model, to a PNG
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
            Self::Check(arguments) => arguments.run(),
            Self::Repair { file, folder, settings, read, output } => {
                let file = source_at(&file);
                let source = open(&file, &read)?;
                let repaired = atlas::repair(&source, &settings.for_asset(&file)?, &progress()).in_file(&file)?;
                deliver(&repaired, &folder, output)?;
                // How far a repair gets depends on the gutter that was there, so it is a result and not a fault.
                Ok(Status::Fine)
            }
            Self::Pack { inputs, folder, settings, read, output } => {
                let inputs: Vec<Source> = inputs.iter().map(|path| source_at(path)).collect();
                let read = read.for_asset(&inputs[0])?;
                let source = atlas::open_for_packing(&inputs, &folder.folder, &read, &progress())?;
                print::warn(&inputs[0], &source.notes);
                let packed = atlas::pack(&source, &settings.for_asset(&inputs[0])?, &progress()).in_file(&inputs[0])?;
                let status = deliver(&packed, &folder, output);
                heap::leave_to_exit((source, packed));
                status
            }
            #[cfg(feature = "gpu")]
            Self::Render(picture) => picture.render().map(|()| Status::Fine),
        }
    }
}

/// Also warns of what was guessed or passed over.
pub(super) fn open(source: &Source, settings: &Configured<ReadSettings>) -> Result<Sheet> {
    let sheet = atlas::open(source, &settings.for_asset(source)?, &progress())?;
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

/// Writes and checks a fix, and says what came of it.
fn deliver(fixed: &Fixed, folder: &FolderSettings, output: Output) -> Result<Status> {
    let sheet = &*fixed.sheet;
    print::warn(folder.folder.display(), &sheet.notes);
    let delivered = atlas::deliver(fixed, folder, &progress())?;
    let Delivered { written, checked, assessment } = &delivered;
    let report = &checked.report;
    print::stale(&written.stale);
    output.print(&FixReport { info: SheetInfo::new(sheet), written, assessment }, || {
        format!(
            "{}: {} on {}. {}.\n{}.\n{}\n{}{}",
            print::name(folder.folder.join(&written.metadata).display()),
            text::counted(sheet.frames.len(), if sheet.model.is_some() { "island" } else { "frame" }),
            sheet.describe_pages(),
            report.headline(),
            print::name(&report.settings),
            print::lines(assessment.advice()),
            unknowns(report),
            print::findings(&report.findings)
        )
    })?;
    let status = Status::from(report.verdict);
    heap::leave_to_exit(delivered);
    Ok(status)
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
