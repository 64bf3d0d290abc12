//! The selected sample: from its position to its eight texels, beside the true volume.

use egui::{Grid, RichText, Ui};

use crate::app::theme;
use crate::app::volume::document::VolumeDocument;
use crate::app::volume::prepared::ShownVolume;
use crate::app::widgets::{facts, section};
use crate::render::volume::slices::PageState;
use crate::support::text;
use crate::volume::shading::inspect::{SamplePoint, SampleTrace, TracedTexel};
use crate::volume::svt::{Channel, SvtSampler, TileUse};

pub(crate) fn show(ui: &mut Ui, document: &VolumeDocument, shown: &ShownVolume) {
    let Some(point) = document.selection else {
        ui.weak("Click the raymarch, a page, a texel or the slice to see where that sample's value comes from.");
        return;
    };
    let sampled = document.sampled(shown);
    let sampler = sampled.sampler();
    let channel = shown.value.look().channel;
    let trace = SampleTrace::new(&sampler, shown.value.truth(), channel, point);
    verdict(ui, &trace, sampler.svt.channel(channel));
    lookup(ui, &trace, &sampler, point);
    section(ui, "The eight texels");
    texels(ui, &trace.taps);
}

fn verdict(ui: &mut Ui, trace: &SampleTrace, coding: &Channel) {
    /// Less than this is the sum's own rounding.
    const LEAST_ERROR: f32 = 1e-6;
    let palette = theme::palette(ui);
    let error = (trace.value - trace.reference).abs() / coding.span();
    let sample = format!("{} = {}", coding.label, text::value(trace.value));
    if error > LEAST_ERROR {
        ui.colored_label(palette.bad, format!("{sample}, off by {} of the range", text::percent(error)));
    } else {
        ui.colored_label(palette.good, format!("{sample}, as it should be"));
    }
}

fn lookup(ui: &mut Ui, trace: &SampleTrace, sampler: &SvtSampler<'_>, point: SamplePoint) {
    let lookup = trace.lookup;
    let state = PageState::classify(sampler.svt, lookup.page, lookup.entry).to_string().to_lowercase();
    let level = if lookup.atlas_level > 0 { format!(" at level {}", lookup.atlas_level) } else { String::new() };
    let mut rows = vec![
        ("Reference", format!("{} ({} before rounding)", text::value(trace.reference), text::value(trace.exact))),
        ("Position", format!("{:.2}", point.position)),
        ("Page", format!("{} of mip {}, {state}", lookup.page.index, lookup.page.mip)),
        ("Entry", format!("{:#010x}", sampler.stored_entry(lookup.page).0)),
        ("Slot", format!("{}, a tile of mip {}", lookup.entry.slot().0, lookup.entry.mip())),
        ("In the atlas", format!("{:.2}{level}", lookup.atlas_position)),
    ];
    if sampler.settings.moves_samples() {
        rows.push(("Moved by", format!("{:.3}", lookup.displacement)));
    }
    facts(ui, rows);
}

fn texels(ui: &mut Ui, taps: &[TracedTexel]) {
    if taps.is_empty() {
        ui.weak("None is read: this is plain background.");
        return;
    }
    let palette = theme::palette(ui);
    Grid::new("taps").spacing([7.0, 2.0]).min_col_width(24.0).min_row_height(14.0).striped(true).show(ui, |ui| {
        for title in ["Weight", "Value", "True", "From"] {
            ui.label(RichText::new(title).small().weak());
        }
        for tap in taps {
            ui.end_row();
            let colour = if tap.weight < 5e-4 {
                palette.weak_text
            } else if tap.value != tap.reference {
                palette.bad
            } else {
                palette.text
            };
            let (origin, story) = origin(tap);
            for cell in [format!("{:.3}", tap.weight), text::value(tap.value), text::value(tap.reference), origin] {
                ui.label(RichText::new(cell).size(12.0).color(colour)).on_hover_text(&story);
            }
        }
    });
}

/// Where a texel came from, in a few words and in a sentence.
fn origin(tap: &TracedTexel) -> (String, String) {
    let place = format!("Texel {} in slot {}", tap.texel, tap.slot.0);
    let page = tap.stands_for.map(|page| format!("page {} of mip {}", page.index, page.mip)).unwrap_or_default();
    match tap.owner {
        TileUse::Free => ("a free slot".to_owned(), format!("{place}, which holds no tile.")),
        TileUse::Background => ("background".to_owned(), format!("{place}, the background tile.")),
        _ if tap.is_foreign => {
            (format!("tile {}", tap.slot.0), format!("{place}, which is another tile. It stands for {page}."))
        }
        _ if tap.is_border => {
            ("own border".to_owned(), format!("{place}, in this tile's border. It should be a copy from {page}."))
        }
        _ => ("own tile".to_owned(), format!("{place}, inside the tile of {page}.")),
    }
}
