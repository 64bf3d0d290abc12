//! Checking one asset, with the settings that its project gives it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use super::{AssetKind, Entry, Project, Row, RowFinding, thumbnail};
use crate::atlas::{self, Checked, Report, Sheet};
use crate::project::config::Flags;
use crate::support::{Error, Progress, Result, Source, Verdict, text};
use crate::volume::{self, BuiltSvt, VolumeReport, VolumeSet};

/// Whatever is wrong with the asset is in the row. Fails only if it is cancelled.
pub(super) fn row_for(project: &Project, entry: &Entry, progress: &Progress) -> Result<Row> {
    let check = || match entry.kind {
        AssetKind::Atlas | AssetKind::Model => atlas_row(project, entry, progress),
        AssetKind::Volume | AssetKind::Sequence => volume_row(project, entry, progress),
        AssetKind::Image | AssetKind::Folder => Ok(image_row(project, entry)),
    };
    match catch_unwind(AssertUnwindSafe(check)) {
        Ok(Ok(row)) => Ok(row),
        Ok(Err(Error::Cancelled)) => Err(Error::Cancelled),
        Ok(Err(error)) => Ok(Row::unreadable(entry, cause_of(project, entry, error))),
        Err(_) => Ok(Row::unreadable(entry, "its check stopped on a bug in Seamscope; please report it".to_owned())),
    }
}

/// The row names the asset already, and any other file is named from the top of the project.
fn cause_of(project: &Project, entry: &Entry, error: Error) -> String {
    match error {
        Error::InFile { file, cause } if entry.path.display().to_string() == file => cause.to_string(),
        Error::InFile { file, cause } => {
            format!("{}: {cause}", crate::project::root::relative(&project.root, file.as_ref()))
        }
        other => other.to_string(),
    }
}

fn image_row(project: &Project, entry: &Entry) -> Row {
    let summary = "Plain image: no file gives its frames".to_owned();
    let thumbnail = if project.wants_thumbnails { thumbnail::of_file(&entry.path) } else { None };
    Row { thumbnail: thumbnail.map(Arc::new), ..Row::not_checked(entry, summary) }
}

pub(super) fn atlas(project: &Project, entry: &Entry, progress: &Progress) -> Result<(Sheet, Checked)> {
    let flags = project.flags_for(&entry.path)?;
    let sheet = atlas::open_with_index(&Source::from(&entry.path), &flags.parse()?, &project.index, progress)?;
    let checked = atlas::check(&sheet, &flags.parse()?, progress)?;
    Ok((sheet, checked))
}

fn atlas_row(project: &Project, entry: &Entry, progress: &Progress) -> Result<Row> {
    let (sheet, Checked { report, .. }) = atlas(project, entry, progress)?;
    let summary = match report.unknowns.first() {
        Some(unknown) if report.verdict == Verdict::NotChecked => unknown.cause.trim_end_matches('.').to_owned(),
        _ => report.headline(),
    };
    // What is only measured under settings that may be wrong is no finding yet.
    let findings = report.findings.iter().filter(|finding| report.verdict == Verdict::Fault || !finding.fails);
    let thumbnail =
        sheet.pages.first().filter(|_| project.wants_thumbnails).map(|page| thumbnail::of_image(&page.colour().image));
    let mut row = Row {
        verdict: report.verdict,
        settings: Some(report.settings.clone()),
        lacks_engine: report.engine.is_none() && report.sources["filter"] == atlas::Origin::Assumed.name(&sheet),
        unreadable: report.verdict == Verdict::NotChecked && !sheet.engine_files.unreadable.is_empty(),
        findings: findings.map(|finding| RowFinding::new(finding, extent_of(finding.kind, &report))).collect(),
        thumbnail: thumbnail.map(Arc::new),
        ..Row::not_checked(entry, summary)
    };
    row.inputs.extend(sheet.inputs.iter().filter_map(|input| project.index.real_path(input)));
    Ok(row)
}

/// The pairs of frame and LOD that have a fault of this kind.
fn extent_of(kind: atlas::FindingKind, report: &Report) -> usize {
    if kind != atlas::FindingKind::Halo {
        return report.bleeding_frames.iter().sum();
    }
    let halos = report.frames.iter().flat_map(|frame| frame.halo.iter().zip(&frame.dilated_halo));
    halos.filter(|(halo, left)| **halo - **left > report.threshold).count()
}

/// A sequence has the worst verdict of its frames, and each kind of finding where it is largest.
fn volume_row(project: &Project, entry: &Entry, progress: &Progress) -> Result<Row> {
    let flags = project.flags_for(&entry.path)?;
    let files: Vec<Source> = entry.parts.iter().map(Source::from).collect();
    let set = volume::scan(&files, &flags.parse()?, progress)?;
    let mut row = Row { verdict: Verdict::Clean, ..Row::not_checked(entry, String::new()) };
    let mut first_problem = None;
    let mut clean_headline = String::new();
    for (index, (path, file)) in entry.parts.iter().zip(&files).enumerate() {
        let (built, report) = match check_frame(&set, file, &flags, progress) {
            Ok(checked) => checked,
            Err(Error::Cancelled) => return Err(Error::Cancelled),
            Err(error) => {
                row.unreadable = true;
                first_problem.get_or_insert(format!("Can't be read: {}", cause_of(project, entry, error)));
                row.verdict = row.verdict.max(Verdict::NotChecked);
                continue;
            }
        };
        row.inputs.extend(built.volume.contents.inputs.iter().filter_map(Source::real_path));
        if project.wants_thumbnails && index == files.len() / 2 {
            row.thumbnail = Some(Arc::new(thumbnail::of_volume(&built)));
        }
        row.verdict = row.verdict.max(report.verdict);
        if let Err(error) = built.volume.require_whole() {
            row.unreadable = true;
            row.verdict = row.verdict.max(Verdict::NotChecked);
            first_problem.get_or_insert(format!("Can't be read: {}", cause_of(project, entry, error)));
        }
        if report.verdict == Verdict::NotChecked {
            first_problem.get_or_insert_with(|| report.summary.join(" "));
        }
        if clean_headline.is_empty() || !report.waived.is_empty() {
            clean_headline = report.clean_headline();
        }
        if merge_findings(&mut row.findings, &report) {
            row.path.clone_from(path);
        }
    }
    row.findings.sort_by(|a, b| b.fails.cmp(&a.fails).then(b.size.total_cmp(&a.size)));
    let in_frames = |count: usize| format!(", in {} of {}", text::count(count), text::counted(files.len(), "frame"));
    row.summary = match (row.findings.iter().find(|finding| finding.fails), first_problem) {
        (Some(fault), _) if files.len() > 1 => format!("{}{}", fault.symptom, in_frames(fault.extent)),
        (Some(fault), _) => fault.symptom.clone(),
        (None, Some(problem)) => problem,
        (None, None) if files.len() > 1 => format!("{clean_headline} in {}", text::counted(files.len(), "frame")),
        (None, None) => clean_headline,
    };
    Ok(row)
}

fn check_frame(set: &VolumeSet, file: &Source, flags: &Flags, progress: &Progress) -> Result<(BuiltSvt, VolumeReport)> {
    let built = volume::build(&set.open(file, progress)?, &flags.parse()?, progress)?;
    let report = volume::check(&built, None, &flags.parse()?, progress)?;
    Ok((built, report))
}

/// Returns whether this frame has the largest fault so far.
fn merge_findings(merged: &mut Vec<RowFinding>, report: &VolumeReport) -> bool {
    let largest = |findings: &[RowFinding]| {
        findings.iter().filter(|finding| finding.fails).map(|fault| fault.size).fold(-1.0, f32::max)
    };
    let largest_before = largest(merged);
    for finding in &report.findings {
        let new = RowFinding::new(finding, 1);
        match merged.iter_mut().find(|old| old.kind == new.kind && old.fails == new.fails) {
            Some(old) if new.size > old.size => *old = RowFinding { extent: old.extent + 1, ..new },
            Some(old) => old.extent += 1,
            None => merged.push(new),
        }
    }
    largest(merged) > largest_before
}
