//! A control for each field of a description's layout.

use std::ops::RangeInclusive;

use egui::{CollapsingHeader, DragValue, Ui};
use glam::UVec2;
use strum::VariantArray;

use crate::app::widgets::form::{self, Choice, Help};
use crate::volume::bricks::description::{BitField, BrickLayout, EntryFields, Packing, RangeLanes};
use crate::volume::svt::{SlotBorder, TileFilter};

/// `entry_bits` are those of the page table's texels.
pub(super) fn show(ui: &mut Ui, layout: &mut BrickLayout, entry_bits: u32) {
    numbers(ui, "Tile", "Voxels along a tile's side, without its border.", [("size", &mut layout.tile, 2..=248)]);
    let SlotBorder { before, after } = &mut layout.border;
    let help = "Texels before and after a tile. A shared border is 0 and 1.";
    numbers(ui, "Border", help, [("before", before, 0..=4), ("after", after, 0..=4)]);
    if layout.border == SlotBorder::NONE {
        let choices = vec![Choice::new(TileFilter::Manual, "By hand"), Choice::new(TileFilter::Hardware, "Sampler")];
        let help =
            Help::Text("Whether the shader looks up each of a sample's eight voxels, or leaves that to the sampler.");
        form::button_row(ui, "Filter", help, &mut layout.filter, choices);
    } else {
        layout.filter = TileFilter::Hardware;
    }
    CollapsingHeader::new("Entries and packing").show_unindented(ui, |ui| {
        slot_fields(ui, &mut layout.entry, entry_bits);
        empty_pages(ui, &mut layout.entry, entry_bits);
        textures(ui, layout);
    });
}

fn slot_fields(ui: &mut Ui, entry: &mut EntryFields, bits: u32) {
    let mut is_number = entry.slot.is_some();
    let choices = vec![Choice::new(true, "Number"), Choice::new(false, "x, y, z")];
    form::button_row(ui, "Slot by", Help::Text("How an entry names its slot."), &mut is_number, choices);
    if is_number != entry.slot.is_some() {
        let EntryFields { x, y, z, .. } = if is_number { EntryFields::default() } else { EntryFields::ours() };
        let slot = is_number.then_some(BitField::new(0, bits.min(24)));
        *entry = EntryFields { x, y, z, slot, ..*entry };
    }
    let fields = [("Number", &mut entry.slot), ("x", &mut entry.x), ("y", &mut entry.y), ("z", &mut entry.z)];
    for (name, field) in fields {
        if let Some(field) = field {
            bit_field(ui, &format!("{name} bits"), field, bits);
        }
    }
    if is_number {
        form::checkbox(
            ui,
            "z fastest",
            Help::Text("Slots are numbered along z first, and not along x."),
            &mut entry.z_fastest,
        );
    } else {
        form::checkbox(ui, "In texels", Help::Text("x, y and z count texels, and not slots."), &mut entry.in_texels);
    }
    let help = Help::Text("The entry that names slot 0: 1 where slots are numbered from 1.");
    entry.first = whole_number(ui, "First", help, entry.first as i128).max(0) as u128;
    optional_field(ui, "Mip bits", "The bits that name the mip of the entry's tile.", &mut entry.mip, bits);
}

fn empty_pages(ui: &mut Ui, entry: &mut EntryFields, bits: u32) {
    let help = Help::Text("The entry of an empty page. -1 has every bit set.");
    entry.empty = whole_number(ui, "Empty", help, entry.empty);
    optional_field(ui, "Valid bits", "A page is empty where these bits are 0.", &mut entry.valid, bits);
    let mut has_tile = entry.has_background_tile();
    let help = Help::Text("Empty pages read slot 0. Otherwise the shader branches on them.");
    form::checkbox(ui, "Background tile", help, &mut has_tile);
    if has_tile != entry.has_background_tile() {
        entry.background_tile = Some(has_tile);
    }
}

fn textures(ui: &mut Ui, layout: &mut BrickLayout) {
    let side = layout.side();
    let (per_row, slice) = match layout.packing {
        Some(Packing::SlicesPerRow(count)) => (count, UVec2::splat(side)),
        Some(Packing::AtlasSlice(size)) => (side, size),
        None => (side, UVec2::splat(side)),
    };
    let choices = vec![
        Choice::new(None, "3D"),
        Choice::new(Some(Packing::SlicesPerRow(per_row)), "2D, by brick"),
        Choice::new(Some(Packing::AtlasSlice(slice)), "2D flipbook"),
    ];
    form::dropdown_row(ui, "Atlas", Help::Text("How bricks lie in the atlas's texture."), &mut layout.packing, choices);
    match &mut layout.packing {
        Some(Packing::SlicesPerRow(count)) => {
            numbers(ui, "In a row", "How many of a brick's slices lie side by side.", [("slices", count, 1..=256)]);
        }
        Some(Packing::AtlasSlice(size)) => {
            let sides = [("x", &mut size.x, 2..=16_384), ("y", &mut size.y, 2..=16_384)];
            numbers(ui, "Slice", "The size of one slice of the 3D atlas, in texels.", sides);
        }
        None => {}
    }
    if let Some(lanes) = &mut layout.range_lanes {
        let choices = RangeLanes::VARIANTS.iter().map(|lanes| Choice::new(*lanes, lanes)).collect();
        form::dropdown_row(ui, "Ranges", Help::Text("What the two lanes of a brick's range hold."), lanes, choices);
    }
    let help = Help::Text("RenderDoc saves OpenGL's textures upside down, unless they are compressed.");
    form::checkbox(ui, "Rows upside down", help, &mut layout.flip_y);
}

fn numbers<const N: usize>(
    ui: &mut Ui,
    label: &str,
    help: &'static str,
    values: [(&str, &mut u32, RangeInclusive<u32>); N],
) {
    let help = Help::Text(help);
    form::row(ui, label, help, |ui| {
        for (name, value, range) in values {
            let drag = DragValue::new(value)
                .range(range)
                .clamp_existing_to_range(false)
                .speed(0.05)
                .update_while_editing(false);
            help.attach(ui.add(drag).accessible_name(format!("{label} {name}")));
        }
    });
}

/// The number as it was, unless it is edited: one of more than 53 bits doesn't survive the control.
fn whole_number(ui: &mut Ui, label: &str, help: Help, number: i128) -> i128 {
    let mut edited = number as i64;
    let drag = DragValue::new(&mut edited).speed(0.05).update_while_editing(false);
    let response = form::row(ui, label, help, |ui| help.attach(ui.add(drag).accessible_name(label)));
    if response.changed() { edited.into() } else { number }
}

fn bit_field(ui: &mut Ui, label: &str, field: &mut BitField, entry_bits: u32) {
    let most = entry_bits.max(32);
    let lowest = 0..=most - field.bits;
    let count = 1..=(most - field.low).min(32);
    let help = "The lowest bit, and the number of bits.";
    numbers(ui, label, help, [("lowest", &mut field.low, lowest), ("count", &mut field.bits, count)]);
}

fn optional_field(ui: &mut Ui, label: &str, help: &'static str, field: &mut Option<BitField>, entry_bits: u32) {
    let mut is_there = field.is_some();
    form::checkbox(ui, &format!("Has {}", label.to_lowercase()), Help::Text(help), &mut is_there);
    *field = is_there.then(|| field.unwrap_or(BitField::new(entry_bits - 8, 8)));
    if let Some(field) = field {
        bit_field(ui, label, field, entry_bits);
    }
}
