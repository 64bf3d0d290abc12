//! A study as one page: its table with a bar in each cell, and a map for each method.

use std::io;

use base64::Engine;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::{Figure, Study, StudyRow};
use crate::support::{output, text};

const STYLE: &str = "body{font:15px system-ui,sans-serif;margin:2em;color:#1c2027;background:#fff}\
    td,th{padding:5px 14px 5px 0;text-align:left;white-space:nowrap}.wrong{color:#b00060;font-weight:600}\
    .track{position:relative;width:170px;height:8px;background:#e3e6eb}.mean{height:8px;background:#2a72c0}\
    .p95{position:absolute;top:-2px;width:2px;height:12px;background:#1c2027}\
    figure{display:inline-block;margin:0 1em 1em 0}svg{width:300px;background-size:cover}\
    circle{fill:#f6e04c;fill-opacity:.8;stroke:#000;stroke-width:.3}rect{fill:#ff30c0;stroke:#000;stroke-width:.3}";

pub(super) fn page(study: &Study) -> io::Result<Markup> {
    let mut land = Vec::new();
    output::encode_png(&study.map.picture, &mut land)?;
    let land = base64::engine::general_purpose::STANDARD.encode(land);
    Ok(html! {
        (DOCTYPE)
        meta charset="utf-8";
        title { "Cullers compared on " (study.world) }
        style { (PreEscaped(STYLE)) "svg{background-image:url(data:image/png;base64," (land) ")}" }
        h1 { "Cullers compared on " (study.world) }
        @if let Some(wrong) = study.wrong_culls() { p.wrong { (wrong) } }
        p { "Over " (text::counted(study.views.len(), "view")) ". Each cell has the mean, as a bar, and the 95th percentile, as a tick." }
        p { "Cold is after the caches were emptied, as in a game. Warm is the least of five runs." }
        table {
            tr { th { "Culler" } th { "Wrong" } th { "Drawn ÷ visible" } @for (name, _) in Study::FIGURES { th { (name) } } }
            @for row in &study.rows {
                tr {
                    td { (row.contender.name) }
                    td.wrong[row.wrong > 0] { (text::count(row.wrong)) }
                    td { (format!("{:.2}", row.drawn_per_visible)) }
                    @for figure in Study::FIGURES { td { (bar(study, row, figure)) } }
                }
            }
        }
        h2 { "Where each does worst" }
        p { (text::count(study.map.blocks as u64)) " blocks across, with x to the right and z down. A circle's area is a view's needless draws. A square has a wrong cull." }
        @for (index, row) in study.rows.iter().enumerate() { figure { (map(study, index)) figcaption { (row.contender.name) } } }
    })
}

fn bar(study: &Study, row: &StudyRow, figure: Figure) -> Markup {
    let percent = |value: f64| 100.0 * value / study.greatest(figure);
    html! {
        @if let Some(spread) = figure.1(row) {
            (spread.text())
            .track {
                .mean style=(format!("width:{:.1}%", percent(spread.mean))) {}
                .p95 style=(format!("left:{:.1}%", percent(spread.p95))) {}
            }
        }
    }
}

fn map(study: &Study, row: usize) -> Markup {
    let needless = study.views.iter().flat_map(|view| (0..study.rows.len()).map(|row| view.needless(row)));
    let most = needless.max().unwrap_or(0).max(1) as f64;
    html! {
        svg viewBox="0 0 100 100" {
            @for view in &study.views {
                @let at = (study.map.place_of(view.eye) * 1000.0).round() / 10.0;
                @let wrong = view.results[row].wrong;
                g {
                    title { (format!("{:.0}: {} needless, {wrong} wrong", view.eye, view.needless(row))) }
                    circle cx=(at.x) cy=(at.y) r=(format!("{:.1}", 0.4 + 4.0 * (view.needless(row) as f64 / most).sqrt())) {}
                    @if wrong > 0 { rect x=(at.x - 1.5) y=(at.y - 1.5) width="3" height="3" {} }
                }
            }
        }
    }
}
