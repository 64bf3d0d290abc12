//! The reports of `seamscope world`, as they are read in a terminal.

use crate::cli::print;
use crate::support::text;
use crate::world::report::verification::drawn_per_visible;
use crate::world::{BlockPos, CullReport, Spread, Study, StudyRow, ViewReport, WorldInfo};

/// In letters.
const BAR_WIDTH: f64 = 20.0;

pub(super) fn info(name: &str, info: &WorldInfo, probes: &[BlockPos]) -> String {
    let mut counts = vec![("Columns", info.columns), ("Blocks", info.blocks), ("Damaged columns", info.damaged)];
    if let Some(vox) = info.vox {
        counts.extend([("models", vox.models), ("voxels in models", vox.voxels_in_models)]);
    }
    let mut rows: Vec<_> = counts.into_iter().map(|(name, count)| [name.to_owned(), text::count(count)]).collect();
    rows.push(["Opens at".to_owned(), format!("{:.1}, looking along {:.2}", info.home.eye, info.home.forward)]);
    rows.extend(info.unknown_blocks.iter().map(|name| ["Unknown block".to_owned(), name.clone()]));
    for (position, block) in probes.iter().zip(&info.probes) {
        rows.push([format!("At {}", text::list(position.0.to_array())), block.clone()]);
    }
    print::table(["World", name], rows)
}

/// The verdict comes last, where a long table leaves it in sight.
pub(super) fn cull(report: &CullReport) -> String {
    let mut header = vec!["Eye", "Candidates", "Drawn", "Culled", "Cold µs", "Warm µs"];
    if report.verdict.is_some() {
        header.extend(["Visible", "Drawn ÷ visible", "Wrong"]);
    }
    let mut rows = Vec::new();
    for view in &report.views {
        rows.push(cull_row(format!("{:.1}", view.eye), std::slice::from_ref(view)));
    }
    rows.push(cull_row("All views".to_owned(), &report.views));
    let mut text = print::table(header, rows);
    let ours: Vec<usize> = report.views.iter().filter_map(|view| view.drawn_by_method).collect();
    if let Some(mean) = ours.iter().sum::<usize>().checked_div(ours.len()) {
        let method = report.settings.method;
        text += &format!("\nDrawn is the recorded list. The times are those of {method}, which draws {mean} a view.\n");
    }
    text += &print::findings(report.findings.as_deref().unwrap_or_default());
    text.extend(report.mismatch.iter().map(|mismatch| format!("\n{mismatch}\n")));
    text.extend(report.headline().map(|headline| format!("\n{headline}. {}\n", report.checked())));
    text
}

/// The means of these views, but the sum of their wrong culls.
fn cull_row(label: String, views: &[ViewReport]) -> Vec<String> {
    let sum = |count: fn(&ViewReport) -> usize| views.iter().map(count).sum::<usize>();
    let mean = |sum: f64| format!("{:.0}", sum / views.len().max(1) as f64);
    let candidates = sum(|view| view.candidates);
    let drawn = sum(|view| view.drawn);
    let culled = text::percent(candidates.saturating_sub(drawn) as f32 / candidates.max(1) as f32);
    let mut row = vec![label, mean(candidates as f64), mean(drawn as f64), culled];
    row.push(mean(views.iter().map(|view| view.cold_micros).sum()));
    row.push(mean(views.iter().map(|view| view.micros).sum()));
    if views.iter().any(|view| view.truth.is_some()) {
        let visible = sum(|view| view.truth.as_ref().map_or(0, |truth| truth.visible));
        let wrong = sum(ViewReport::wrong);
        let is_unjudged = wrong == 0 && views.iter().flat_map(|view| &view.truth).any(|truth| truth.mismatch.is_some());
        row.push(mean(visible as f64));
        if is_unjudged {
            row.extend(["-", "not checked"].map(str::to_owned));
        } else {
            row.extend([format!("{:.2}", drawn_per_visible(drawn, wrong, visible)), wrong.to_string()]);
        }
    }
    row
}

pub(super) fn study(study: &Study) -> String {
    let figures = Study::FIGURES.map(|(name, _)| name);
    let header = ["Culler", "Wrong", "Drawn ÷ visible"].into_iter().chain(figures).chain(["Mean triangles"]);
    let most = study.rows.iter().map(|row| row.triangles.mean).fold(1.0, f64::max);
    let cells = |row: &StudyRow| {
        let mut cells =
            vec![row.contender.name.clone(), text::count(row.wrong), format!("{:.2}", row.drawn_per_visible)];
        cells.extend(Study::FIGURES.map(|(_, figure)| figure(row).map_or("-".to_owned(), Spread::text)));
        cells.push("█".repeat((BAR_WIDTH * row.triangles.mean / most).ceil() as usize));
        cells
    };
    let wrong = study.wrong_culls().map(|wrong| wrong + "\n\n").unwrap_or_default();
    let table = print::table(header, study.rows.iter().map(cells));
    let views = text::counted(study.views.len(), "view");
    format!(
        "{wrong}{table}\nMean / p95 of {views}. Cold is after the caches were emptied, as in a game; warm is the least of five runs."
    )
}
