//! A check as one HTML file, with pictures of the worst frames in it.

use base64::Engine;
use image::RgbaImage;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::checked::Checked;

use super::strip;
use crate::atlas::Sheet;
use crate::atlas::measure::explain::SampleExplanation;
use crate::atlas::measure::{MapBleed, Place};
use crate::support::{Error, Progress, Result, Verdict, output, text};

const WORST_FRAMES: usize = 12;
/// In pixels.
const PICTURE_SIDE: u32 = 144;

const STYLE: &str = "
:root { color-scheme: light dark; --bad: light-dark(#be2a1e, #ff8070); --good: light-dark(#0e7844, #68d096); }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 62rem; margin: 2rem auto; padding: 0 1rem; }
h1, h3, li, p { overflow-wrap: anywhere; }
.bad { color: var(--bad); font-weight: bold; } .good { color: var(--good); }
.unknown { color: light-dark(#8a5a00, #f0c060); }
section { background: #8881; border-radius: 6px; padding: .2rem 1rem .8rem; margin: .8rem 0; overflow-x: auto; }
img { display: block; margin: auto; }
article + article, nav + article { border-top: 1px solid #8886; margin-top: 2.5rem; }
th, td { padding: .15rem .5rem; text-align: center; font-weight: normal; }
th[scope=row] { text-align: left; white-space: nowrap; opacity: .75; }
.assets { border-collapse: collapse; width: 100%; }
.assets th, .assets td { text-align: left; vertical-align: top; border-bottom: 1px solid #8884; padding: .4rem .5rem; }
.assets td:first-child { white-space: nowrap; } .assets td:last-child { overflow-wrap: anywhere; }
.assets p { margin: .3rem 0; } small, figcaption { font-size: .8rem; opacity: .75; }
figure { display: inline-block; vertical-align: top; max-width: 12rem; margin: .3rem 1rem 0 0; text-align: center; }
details { margin-top: 1rem; }
";

/// What the report says of one file.
pub(crate) struct FileSection {
    title: String,
    headline: String,
    verdict: Verdict,
    body: Markup,
}

impl FileSection {
    /// For a file that couldn't be checked.
    pub(crate) fn failed(title: String, error: &Error) -> Self {
        Self {
            title,
            headline: Verdict::NotChecked.to_string(),
            verdict: Verdict::NotChecked,
            body: html! { p { (error) } },
        }
    }

    fn class(&self) -> &'static str {
        verdict_class(self.verdict)
    }
}

/// The style that a verdict is written in.
pub(crate) fn verdict_class(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Clean => "good",
        Verdict::Fault => "bad",
        Verdict::NotChecked => "unknown",
    }
}

/// A whole page, which needs no other file.
pub(crate) fn document(title: &str, body: &Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width";
                title { (title) }
                style { (PreEscaped(STYLE)) }
            }
            body { (body) }
        }
    };
    page.into_string()
}

/// With several sections, their verdicts are listed first.
pub(crate) fn page(sections: &[FileSection]) -> String {
    let passed = sections.iter().filter(|section| section.verdict == Verdict::Clean).count();
    let body = html! {
        @if sections.len() > 1 {
            nav {
                h1 { (text::count(passed)) " of " (text::counted(sections.len(), "file")) " passed" }
                ul {
                    @for (index, section) in sections.iter().enumerate() {
                        li { a href={ "#file-" (index) } { (section.title) } ": " span class=(section.class()) { (section.headline) } }
                    }
                }
            }
        }
        @for (index, section) in sections.iter().enumerate() {
            article id={ "file-" (index) } {
                h1 { (section.title) }
                h2 class=(section.class()) { (section.headline) }
                (section.body)
            }
        }
    };
    document("Seamscope atlas check", &body)
}

pub(crate) fn section(title: String, sheet: &Sheet, checked: &Checked, progress: &Progress) -> Result<FileSection> {
    let report = &checked.report;
    let mut shown: Vec<usize> = Vec::new();
    let of_findings = report.findings.iter().filter_map(|finding| Some(finding.place?.frame));
    for index in of_findings.chain(report.worst_frames().into_iter().take(WORST_FRAMES)) {
        if !shown.contains(&index) {
            shown.push(index);
        }
    }
    let frames: Vec<Markup> =
        shown.iter().map(|index| frame(sheet, checked, *index, progress)).collect::<Result<_>>()?;
    let body = html! {
        p { (report.settings) ". " (report.scope()) }
        @for unknown in &report.unknowns { p .unknown { (unknown.cause) " " (unknown.remedy) } }
        @for note in &sheet.notes { p { "Note: " (note) } }
        table {
            (header(report.max_lod))
            @for row in report.texture_rows() { tr { th scope="row" { (row[0]) } @for cell in &row[1..] { td { (cell) } } } }
            tr { th scope="row" { "Frames that bleed" } @for count in &report.bleeding_frames { td { (count) } } }
        }
        @for finding in &report.findings {
            section {
                h3 .bad[finding.fails] { (if finding.fails { "Fault: " } else { "Note: " }) (finding.symptom) }
                p { (finding.cause) " " strong { (finding.remedy) } }
            }
        }
        @if let Some(workaround) = &report.workaround { p { "Or change no file. " (workaround.text) } }
        @if !frames.is_empty() {
            h2 { "The worst frames" }
            p {
                "Bleed is the foreign colour that shows, reach the share of a sample that comes from other frames, and halo "
                "the fringe at soft edges. Faults are in bold; other halo is what dilation can't remove."
            }
        }
        @for frame in frames { (frame) }
    };
    Ok(FileSection { title, headline: report.headline(), verdict: report.verdict, body })
}

fn header(max_lod: u32) -> Markup {
    html! { tr { td {} @for lod in 0..=max_lod { th { "LOD " (lod) } } } }
}

fn frame(sheet: &Sheet, checked: &Checked, index: usize, progress: &Progress) -> Result<Markup> {
    let Checked { report, measurement, .. } = checked;
    let frame = &sheet.frames[index];
    let bleed_at = |lod: u32| measurement.frames[index].worst_bleed(lod);
    let mut lod = 0;
    for coarser in 1..=report.max_lod {
        if bleed_at(coarser).bleed > bleed_at(lod).bleed {
            lod = coarser;
        }
    }
    let MapBleed { map, bleed } = bleed_at(lod);
    let worst = Place { frame: index, lod, map };
    let explained = SampleExplanation::at_worst(sheet, measurement, worst);
    let culprit = if bleed > report.threshold { explained.and_then(|explained| explained.culprit) } else { None };

    let levels = checked.levels(sheet, frame.page, map, progress)?;
    let last = Place { lod: report.max_lod, ..worst };
    let pictures = strip::lod_strip(sheet, &report.conditions, &levels, last, PICTURE_SIDE);
    let in_atlas: Vec<String> = pictures.iter().map(|pair| data_url(&pair.in_atlas)).collect::<Result<_>>()?;
    let isolated: Vec<String> = pictures.iter().map(|pair| data_url(&pair.isolated)).collect::<Result<_>>()?;
    let rows = [("In the atlas", in_atlas), ("Alone", isolated)];

    let numbers = &report.frames[index];
    let bleeds = |lod: u32| numbers.map(map).bleed[lod as usize] > report.threshold;
    let lacks_dilation = |lod: u32| measurement.frames[index].lacks_dilation(lod, report.threshold);

    Ok(html! {
        section {
            h3 { (frame.label()) }
            p {
                (frame.rect) " on " (sheet.pages[frame.page].maps[&map].file) "."
                @if let Some(other) = culprit { " To blame at LOD " (lod) ": " strong { (sheet.frames[other].label()) } "." }
            }
            table {
                (header(report.max_lod))
                @for (name, sources) in rows {
                    tr { th scope="row" { (name) } @for source in sources { td { img src=(source) alt=(name); } } }
                }
                (number_row("Bleed", &numbers.map(map).bleed, &bleeds))
                (number_row("Reach", &numbers.reach, &|_| false))
                @if !numbers.halo.is_empty() { (number_row("Halo", &numbers.halo, &lacks_dilation)) }
            }
        }
    })
}

pub(crate) fn data_url(picture: &RgbaImage) -> Result<String> {
    let mut bytes = Vec::new();
    output::encode_png(picture, &mut bytes)?;
    Ok(format!("data:image/png;base64,{}", base64::prelude::BASE64_STANDARD.encode(bytes)))
}

fn number_row(name: &str, by_lod: &[f32], is_fault: &dyn Fn(u32) -> bool) -> Markup {
    html! {
        tr {
            th scope="row" { (name) }
            @for (lod, value) in (0..).zip(by_lod) { td .bad[is_fault(lod)] { (text::percent(*value)) } }
        }
    }
}
