//! The way from a position to the atlas, written out with its numbers, for an engineer to hold a shader against.

use glam::DVec3;

use crate::volume::bricks::description::EntryFields;
use crate::volume::stages::BuiltSvt;
use crate::volume::svt::{Lookup, PageEntry, SvtSampler};

/// One line of a shader.
pub(crate) struct ArithmeticStep {
    pub name: &'static str,
    /// How it follows from the steps before.
    pub formula: String,
    pub value: String,
}

/// Every step of a lookup. With filtering by hand, these are done for each of the eight voxels.
pub(crate) fn steps(built: &BuiltSvt, sampler: &SvtSampler<'_>, lookup: &Lookup) -> Vec<ArithmeticStep> {
    let svt = sampler.svt;
    let tile = svt.layout.tile;
    let mut steps = Vec::new();
    let mut add = |name, formula: String, value: String| steps.push(ArithmeticStep { name, formula, value });

    add("voxel", format!("position - {}", svt.layout.origin), format!("{:.2}", lookup.position));
    let at_mip = if lookup.page.mip > 0 { format!("voxel / {}", 1 << lookup.page.mip) } else { "voxel".to_owned() };
    let shifted = match svt.border.page_shift() {
        0.0 => at_mip,
        shift => format!("({at_mip} {} 0.5)", if shift > 0.0 { '-' } else { '+' }),
    };
    add("p", format!("{shifted} / {tile}"), rounded_down(lookup.in_pages));
    add("page", "floor(p)".to_owned(), lookup.page.index.to_string());
    let stored = sampler.stored_entry(lookup.page);
    add("entry", format!("table[page] at level {}", lookup.page.mip), format!("0x{}", stored.hex()));
    let is_in_table = svt.layout.pages_at(lookup.page.mip).contains(lookup.page.index);
    if !is_in_table || (lookup.entry == PageEntry::EMPTY && !svt.has_background_tile()) {
        return steps;
    }

    let layout = built.volume.bricks.as_ref().map(|bricks| bricks.dump.description.layout());
    let fields = layout.map_or_else(EntryFields::ours, |layout| layout.entry);
    let slot = svt.stored_slot(lookup.entry.slot()).0;
    add("slot", fields.slot_words(), slot.to_string());
    let coarser = lookup.entry.mip().saturating_sub(lookup.page.mip);
    let across = if coarser > 0 {
        format!("fract(p / {}), in a tile of mip {}", 1_u64 << coarser, lookup.entry.mip())
    } else {
        "fract(p)".to_owned()
    };
    add("f", across, rounded_down(lookup.in_tile));

    let side = svt.slot_side();
    let start = svt.border.page_start();
    let in_slot = start + lookup.in_tile * f64::from(tile);
    if let Some(packing) = layout.and_then(|layout| layout.packing) {
        add("in the slot", format!("{start} + f * {tile}, with {packing}"), format!("{in_slot:.2}"));
        return steps;
    }
    let mut texel = (slot * side).as_dvec3() + in_slot;
    add("texel", format!("slot * {side} + {start} + f * {tile}"), format!("{texel:.2}"));
    if lookup.displacement != DVec3::ZERO {
        texel += lookup.displacement;
        add("moved", format!("texel + {:.3}, by the faults", lookup.displacement), format!("{texel:.2}"));
    }
    let size = svt.dump.as_ref().map_or(svt.atlas_size, |dump| dump.atlas_size);
    add("uvw", format!("texel / {size}"), format!("{:.4}", texel / size.as_dvec3()));
    if lookup.atlas_level > 0 {
        let level = lookup.atlas_level;
        let formula = format!("uvw * {}, the size of level {level}", svt.atlas_bounds_at(level).size());
        add("at its level", formula, format!("{:.2}", lookup.atlas_position));
    }
    steps
}

/// So that a place just short of a face doesn't read as the next page's.
fn rounded_down(pages: DVec3) -> String {
    format!("{:.3}", (pages * 1000.0).floor() / 1000.0)
}
