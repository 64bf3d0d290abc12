//! One page for a whole project: every asset, worst first, with pictures of the worst.

use maud::{Markup, html};

use crate::atlas::report::html::{data_url, document, verdict_class};
use crate::atlas::{self, LodPictures};
use crate::project::audit::{AssetKind, Audit, Project, Row};
use crate::support::{Error, Progress, Result, Verdict, text};

/// With two pictures each that don't compress, these take about 2.5 MB.
const MOST_PICTURED: usize = 16;
/// In pixels.
const PICTURE_SIDE: u32 = 120;

pub(super) fn page(audit: &Audit, project: &Project, progress: &Progress) -> Result<String> {
    let (images, assets): (Vec<&Row>, Vec<&Row>) =
        audit.assets.iter().map(AsRef::as_ref).partition(|row| row.kind == AssetKind::Image);
    progress.begin("Drawing the worst assets", MOST_PICTURED)?;
    let mut pictures = Vec::new();
    for row in assets.iter().take(MOST_PICTURED) {
        pictures.push(match worst_frame(project, row, &progress.for_step()) {
            Err(Error::Cancelled) => return Err(Error::Cancelled),
            // The file has changed since its check, and the row still says what was found.
            pictured => pictured.unwrap_or_default(),
        });
        progress.advance(1)?;
    }
    let body = html! {
        h1 { (audit.name()) }
        p { (text::counted(audit.assets.len(), "asset")) ": " (audit.counts) "." }
        table .assets {
            tr { th { "Verdict" } th { "Kind" } th { "Asset" } }
            @for (index, row) in assets.iter().enumerate() {
                (table_row(row, pictures.get(index).and_then(Option::as_ref)))
            }
        }
        @if !images.is_empty() {
            details {
                summary { (text::counted(images.len(), "plain image")) ", not checked: no file gives their frames" }
                ul { @for row in images { li { (row.file) } } }
            }
        }
    };
    Ok(document(&format!("Seamscope check of {}", audit.name()), &body))
}

fn table_row(row: &Row, pictures: Option<&Markup>) -> Markup {
    html! {
        tr {
            td class=(verdict_class(row.verdict)) { (row.verdict_words()) }
            td { (row.kind) }
            td {
                b { (row.file) } br; (row.summary)
                @if let Some(settings) = &row.settings { br; small { (settings) } }
                @for fault in row.faults() { p { (fault.symptom) ". " (fault.cause) " " b { (fault.remedy) } } }
                @if let Some(pictures) = pictures { (pictures) }
            }
        }
    }
}

/// The frame with an atlas's first fault, as it is drawn and as it would be alone. `None` for any other row.
fn worst_frame(project: &Project, row: &Row, progress: &Progress) -> Result<Option<Markup>> {
    let has_frames = row.verdict == Verdict::Fault && matches!(row.kind, AssetKind::Atlas | AssetKind::Model);
    let Some(entry) = project.entries.iter().find(|entry| has_frames && entry.name == row.file) else {
        return Ok(None);
    };
    let (sheet, checked) = project.check_atlas(entry, progress)?;
    let Some(place) = checked.report.findings.iter().find_map(|finding| finding.place) else { return Ok(None) };
    let frame = &sheet.frames[place.frame];
    let levels = checked.levels(&sheet, frame.page, place.map, progress)?;
    let strip = atlas::lod_strip(&sheet, &checked.report.conditions, &levels, place, PICTURE_SIDE);
    let Some(LodPictures { in_atlas, isolated }) = strip.last() else { return Ok(None) };
    Ok(Some(html! {
        figure { img src=(data_url(in_atlas)?) alt=""; figcaption { (frame.label()) " at LOD " (place.lod) } }
        figure { img src=(data_url(isolated)?) alt=""; figcaption { "As it would be alone" } }
    }))
}
