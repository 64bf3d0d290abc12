//! `seamscope atlas check`.

use std::path::PathBuf;

use clap::Args;
use rustc_hash::FxHashSet;

use crate::atlas::report::html::{self, FileSection};
use crate::atlas::{self, CheckSettings, DescriptionIndex, ReadSettings, Report, Sheet, Unknown, Workaround};
use crate::cli::configured::Configured;
use crate::cli::print::{self, Output};
use crate::cli::progress_bar::progress;
use crate::cli::{Status, report_error};
use crate::project::audit::Project;
use crate::project::source_at;
use crate::support::error::invalid;
use crate::support::output::{self, FileKind};
use crate::support::{Error, InFile, Result, Source, Verdict, text};

/// How many frames the readable report of a check lists.
const WORST_FRAMES: usize = 10;

#[derive(Args, Debug)]
pub struct AtlasCheck {
    /// Images, their metadata, models, or folders to search for them
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Also write a report with pictures of the worst frames, as one file
    #[arg(long, value_name = "HTML")]
    report: Option<PathBuf>,
    #[command(flatten)]
    check: Configured<CheckSettings>,
    #[command(flatten)]
    read: Configured<ReadSettings>,
    #[command(flatten)]
    output: Output,
}

/// What has come of the files so far.
#[derive(Default)]
struct Tally {
    worst: Option<Verdict>,
    has_errors: bool,
    sections: Vec<FileSection>,
    /// Every file that was read, by its real path.
    inputs: FxHashSet<PathBuf>,
}

impl Tally {
    fn add_error(&mut self, source: &Source, error: &Error) {
        report_error(error);
        self.has_errors = true;
        self.sections.push(FileSection::failed(source.to_string(), error));
    }
}

impl AtlasCheck {
    /// Checks every file, whatever happens to the ones before it.
    pub(super) fn run(&self) -> Result<Status> {
        let named: Vec<Source> = self.files.iter().map(|path| source_at(path)).collect();
        if let Some(path) = &self.report {
            output::check_file(path, FileKind::Html, &named)?;
        }
        let index = DescriptionIndex::default();
        let mut tally = Tally::default();
        for source in &named {
            let checked = match source.disk_path().filter(|_| source.is_folder()) {
                Some(folder) => self.check_folder(folder.to_owned(), &mut tally),
                None => self.check_file(source, &index, &mut tally),
            };
            if let Err(error) = checked {
                tally.add_error(source, &error);
            }
        }
        // With nothing checked, an earlier report stays.
        if let Some(path) = self.report.as_ref().filter(|_| tally.worst.is_some()) {
            let inputs: Vec<Source> = tally.inputs.iter().map(Source::from).chain(named).collect();
            output::write_atomically(path, &inputs, |out| out.write_all(html::page(&tally.sections).as_bytes()))?;
        }
        Ok(tally.worst.filter(|_| !tally.has_errors).map_or(Status::CouldNotRun, Status::from))
    }

    /// Each atlas and model in it once, and then each image that none of them uses.
    fn check_folder(&self, folder: PathBuf, tally: &mut Tally) -> Result<()> {
        let project = Project::find(std::slice::from_ref(&folder), &progress())?;
        let real_folder = folder.canonicalize().in_file(folder.display())?;
        let entries = project.atlas_entries();
        if entries.is_empty() {
            return Err(invalid!("there is no atlas, model or image in this folder")).in_file(folder.display());
        }
        for entry in entries {
            if entry.yields_to_users() && tally.inputs.contains(&entry.path) {
                continue;
            }
            let as_typed = entry.path.strip_prefix(&real_folder).map_or(entry.path.clone(), |below| folder.join(below));
            let source = Source::from(as_typed);
            if let Err(error) = self.check_file(&source, &project.index, tally) {
                tally.add_error(&source, &error);
            }
        }
        Ok(())
    }

    fn check_file(&self, source: &Source, index: &DescriptionIndex, tally: &mut Tally) -> Result<()> {
        let sheet = atlas::open_with_index(source, &self.read.for_asset_in(source, index)?, index, &progress())?;
        print::warn(source, &sheet.notes);
        tally.inputs.extend(sheet.inputs.iter().filter_map(Source::real_path));
        let checked = atlas::check(&sheet, &self.check.for_asset_in(source, index)?, &progress()).in_file(source)?;
        if self.report.is_some() {
            tally.sections.push(html::section(source.to_string(), &sheet, &checked, &progress())?);
        }
        let report = &checked.report;
        self.output.print(&print::with_file(source, report), || readable(source, &sheet, report))?;
        tally.worst = tally.worst.max(Some(report.verdict));
        // Freeing thousands of frames' measurements needn't hold up the next file, or the exit.
        rayon::spawn(move || drop((sheet, checked)));
        Ok(())
    }
}

fn readable(source: &Source, sheet: &Sheet, report: &Report) -> String {
    let heading =
        print::lines([format!("{source}: {}.", report.headline()), format!("{}. {}", report.settings, report.scope())]);
    let findings = print::findings(&report.findings);
    let tables = textures(report) + &worst_frames(sheet, report);
    format!("{heading}\n{}{tables}{findings}{}", unknowns(report), workaround(report))
}

pub(super) fn unknowns(report: &Report) -> String {
    let paragraph = |unknown: &Unknown| {
        format!("\nUnknown: {}\n  Remedy: {}\n", print::name(&unknown.cause), print::name(&unknown.remedy))
    };
    report.unknowns.iter().map(paragraph).collect()
}

fn workaround(report: &Report) -> String {
    let Some(Workaround { text, flag, .. }) = &report.workaround else { return String::new() };
    format!("\nOr change no file. {text} To check it so: {flag}\n")
}

/// For a model: how much of each texture's border shows, and from how far each LOD is drawn.
fn textures(report: &Report) -> String {
    let rows = report.texture_rows();
    if rows.is_empty() {
        return String::new();
    }
    let header = std::iter::once("Border with foreign colour at LOD".to_owned())
        .chain((0..=report.max_lod).map(|lod| lod.to_string()));
    format!("\n{}", print::table(header, rows))
}

fn worst_frames(sheet: &Sheet, report: &Report) -> String {
    let worst = report.worst_frames();
    if worst.is_empty() {
        return String::new();
    }
    let lods = 0..=report.max_lod as usize;
    let row = |name: &str, cells: Vec<String>| [vec![name.to_owned()], cells].concat();
    let header = row("Bleed at LOD", lods.clone().map(|lod| lod.to_string()).collect());
    let title = if sheet.model.is_some() { "Islands that bleed" } else { "Frames that bleed" };
    let counts = row(title, report.bleeding_frames.iter().map(|count| text::count(*count)).collect());
    let frame_row = |index: &usize| {
        row(
            &sheet.frames[*index].label(),
            lods.clone().map(|lod| text::percent(report.frames[*index].bleed_at(lod))).collect(),
        )
    };
    let rows = std::iter::once(counts).chain(worst.iter().take(WORST_FRAMES).map(frame_row));
    format!("\n{}", print::table(header, rows))
}
