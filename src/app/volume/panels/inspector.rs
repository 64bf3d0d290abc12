//! The selected sample: from its position to its eight texels, beside the true volume.

use egui::{Grid, RichText, Ui};

use crate::app::theme;
use crate::app::volume::document::{ShownVolume, VolumeDocument};
use crate::app::widgets::{facts, section};
use crate::render::volume::slices::PageState;
use crate::support::text;
use crate::volume::shading::inspect::{SampleTrace, TracedTexel};
use crate::volume::svt::TileUse;

pub fn show(ui: &mut Ui, document: &VolumeDocument, shown: &ShownVolume) {
    let Some(pick) = document.selection else {
        ui.weak("Click the raymarch, a page, a texel or the slice to see where that sample's value comes from.");
        return;
    };
    let sampled = document.sampled(shown);
    let channel = shown.value.look.look.channel;
    let palette = theme::palette(ui);
    let sampler = sampled.sampler();
    let trace = SampleTrace::of(&sampled.sampler(), shown.value.truth(), channel, pick);
    let lookup = trace.lookup;
    let coding = sampler.svt.channel(channel);
    let error = (trace.value - trace.reference).abs() / coding.span();
    // Less than this is the sum's own rounding.
    let is_wrong = error > 1e-6;
    let verdict =
        if is_wrong { format!("off by {} of the range", text::percent(error)) } else { "as it should be".to_owned() };
    ui.colored_label(
        if is_wrong { palette.bad } else { palette.good },
        format!("{} = {}, {verdict}", coding.label, text::value(trace.value)),
    );

    let stored = sampler.stored_entry(lookup.page);
    let level = if lookup.atlas_level > 0 { format!(" at level {}", lookup.atlas_level) } else { String::new() };
    let mut rows = vec![
        ("Reference", format!("{} ({} before rounding)", text::value(trace.reference), text::value(trace.exact))),
        ("Position", format!("{:.2}", pick.position)),
        (
            "Page",
            format!(
                "{} of mip {}, {}",
                lookup.page.index,
                lookup.page.mip,
                PageState::classify(sampler.svt, lookup.page, lookup.entry).to_string().to_lowercase()
            ),
        ),
        ("Entry", format!("{:#010x}", stored.0)),
        ("Slot", format!("{}, a tile of mip {}", lookup.entry.slot().0, lookup.entry.mip())),
        ("In the atlas", format!("{:.2}{level}", lookup.atlas_position)),
    ];
    rows.extend(sampler.settings.moves_samples().then(|| ("Moved by", format!("{:.3}", lookup.displacement))));
    facts(ui, rows);

    section(ui, "The eight texels");
    if trace.taps.is_empty() {
        ui.weak("None is read: this is plain background.");
        return;
    }
    Grid::new("taps").spacing([7.0, 2.0]).min_col_width(24.0).min_row_height(14.0).striped(true).show(ui, |ui| {
        for title in ["Weight", "Value", "True", "From"] {
            ui.label(RichText::new(title).small().weak());
        }
        for tap in &trace.taps {
            ui.end_row();
            let colour = match () {
                () if tap.weight < 5e-4 => palette.weak_text,
                () if tap.value != tap.reference => palette.bad,
                () => palette.text,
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
    match (tap.owner, tap.is_foreign, tap.is_border) {
        (TileUse::Free, ..) => ("a free slot".to_owned(), format!("{place}, which holds no tile.")),
        (TileUse::Background, ..) => ("background".to_owned(), format!("{place}, the background tile.")),
        (_, true, _) => {
            (format!("tile {}", tap.slot.0), format!("{place}, which is another tile. It stands for {page}."))
        }
        (_, false, true) => {
            ("own border".to_owned(), format!("{place}, in this tile's border. It should be a copy from {page}."))
        }
        (_, false, false) => ("own tile".to_owned(), format!("{place}, inside the tile of {page}.")),
    }
}
