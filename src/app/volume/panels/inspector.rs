//! The selected sample: from its position to its eight texels, beside the true volume.

use egui::{Grid, RichText, Ui};

use crate::app::theme;
use crate::app::volume::document::VolumeDocument;
use crate::app::volume::prepared::ShownVolume;
use crate::app::widgets::{facts, section};
use crate::render::volume::slices::PageState;
use crate::support::text;
use crate::volume::shading::arithmetic::{self, ArithmeticStep};
use crate::volume::shading::inspect::{SamplePoint, SampleTrace, TracedTexel};
use crate::volume::svt::{Channel, Svt, SvtSampler, TileUse};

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
    place(ui, &trace, &sampler, point);
    section(ui, "The eight texels");
    texels(ui, &trace.taps, sampler.svt);
    section(ui, "From position to atlas");
    if !sampler.svt.filter.is_hardware() {
        ui.weak("Filtering by hand does this for the centre of each of the eight voxels.");
    }
    for step in arithmetic::steps(&shown.value.built, &sampler, &trace.lookup) {
        arithmetic_step(ui, &step);
    }
}

fn verdict(ui: &mut Ui, trace: &SampleTrace, coding: &Channel) {
    /// Less than this is the sum's own rounding.
    const LEAST_ERROR: f32 = 1e-6;
    let palette = theme::palette(ui);
    let error = trace.error() / coding.span();
    let sample = format!("{} = {}", coding.label, text::value(trace.value));
    if error > LEAST_ERROR {
        ui.colored_label(palette.bad, format!("{sample}, off by {} of the range", text::percent(error)));
    } else {
        ui.colored_label(palette.good, format!("{sample}, as it should be"));
    }
}

fn place(ui: &mut Ui, trace: &SampleTrace, sampler: &SvtSampler<'_>, point: SamplePoint) {
    let lookup = trace.lookup;
    let state = PageState::classify(sampler.svt, lookup.page, lookup.entry).to_string().to_lowercase();
    let mut rows = vec![
        ("Reference", format!("{} ({} before rounding)", text::value(trace.reference), text::value(trace.exact))),
        ("Position", format!("{:.2}", point.position)),
        ("Page", format!("{} of mip {}, {state}", lookup.page.index, lookup.page.mip)),
    ];
    if lookup.atlas_level > 0 {
        rows.push(("Atlas level", format!("{}, through the table's level 0", lookup.atlas_level)));
    }
    facts(ui, rows);
}

fn arithmetic_step(ui: &mut Ui, ArithmeticStep { name, formula, value }: &ArithmeticStep) {
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.label(RichText::new(format!("{name} = {formula}")).size(12.0).weak());
        ui.label(RichText::new(format!("    = {value}")).size(12.0));
    });
}

fn texels(ui: &mut Ui, taps: &[TracedTexel], svt: &Svt) {
    if taps.is_empty() {
        ui.weak("None is read: this is plain background.");
        return;
    }
    let palette = theme::palette(ui);
    Grid::new("taps").spacing([6.0, 2.0]).min_col_width(20.0).min_row_height(14.0).striped(true).show(ui, |ui| {
        for title in ["xyz", "Weight", "Value", "True", "From"] {
            ui.label(RichText::new(title).small().weak());
        }
        for tap in taps {
            ui.end_row();
            let colour = if tap.weight < 5e-4 {
                palette.weak_text
            } else if tap.is_judged && tap.value != tap.reference {
                palette.bad
            } else {
                palette.text
            };
            let (origin, story) = origin(tap, svt);
            let offset = format!("{}{}{}", tap.offset.x, tap.offset.y, tap.offset.z);
            for cell in
                [offset, format!("{:.3}", tap.weight), text::value(tap.value), text::value(tap.reference), origin]
            {
                ui.label(RichText::new(cell).size(12.0).color(colour)).on_hover_text(&story);
            }
        }
    });
}

/// Where a texel came from, in a few words and in a sentence.
fn origin(tap: &TracedTexel, svt: &Svt) -> (String, String) {
    let Some(tap) = tap.place else {
        return ("empty page".to_owned(), "No texel is read: this is plain background.".to_owned());
    };
    let slot = svt.stored_slot(tap.slot).0;
    let place = format!("Texel {} of slot {slot}", tap.texel - svt.texels_of(tap.slot).min);
    let page = tap.stands_for.map(|page| format!("page {} of mip {}", page.index, page.mip)).unwrap_or_default();
    match tap.owner {
        TileUse::Free => ("a free slot".to_owned(), format!("{place}, which holds no tile.")),
        TileUse::Background => ("background".to_owned(), format!("{place}, the background tile.")),
        _ if tap.is_foreign => {
            ("another tile".to_owned(), format!("{place}, which is another tile. It stands for {page}."))
        }
        _ if tap.is_border => {
            ("own border".to_owned(), format!("{place}, in this tile's border. It should be a copy from {page}."))
        }
        _ => ("own tile".to_owned(), format!("{place}, inside the tile of {page}.")),
    }
}
