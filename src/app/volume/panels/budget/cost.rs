//! What the SVT costs, beside other layouts and other structures.

use egui::{Button, Grid, Response, Sense, Ui, vec2};

use crate::app::services::Services;
use crate::app::tasks::derived::{ByIdentity, Derived};
use crate::app::theme;
use crate::app::volume::document::VolumeDocument;
use crate::app::volume::prepared::ShownVolume;
use crate::app::widgets::{bar, overlay, section};
use crate::support::text;

use crate::volume::svt::Svt;
use crate::volume::{self, LayoutCost, TexelFormat, VolumeCost};

#[derive(Default)]
pub(crate) struct CostPanel {
    cost: Derived<ByIdentity<Svt>, VolumeCost>,
    /// It is worked out only while it is looked at.
    was_on_screen: bool,
}

impl CostPanel {
    pub(crate) fn update(&mut self, document: &VolumeDocument, services: &mut Services) {
        let is_wanted = self.was_on_screen || self.cost.is_running();
        self.was_on_screen = false;
        let Some(shown) = document.shown() else { return };
        if is_wanted && !document.playback.is_playing {
            let key = shown.value.svt_identity();
            self.cost.follow(services, key, "Costing", move |_, progress| volume::cost(&shown.value.built, progress));
        }
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.cost.is_running()
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, document: &mut VolumeDocument, shown: &ShownVolume) {
        self.was_on_screen = true;
        let Some(cost) = self.cost.made_from(&shown.value.svt_identity()) else {
            if document.playback.is_playing {
                ui.weak("Pause to see this frame's cost.");
            } else if !self.cost.has_given_up(&shown.value.svt_identity()) {
                ui.weak("Counting…");
            } else if ui.button("Count again").on_hover_text("The last count didn't finish.").clicked() {
                self.cost = Derived::default();
            }
            return;
        };
        let cost = &cost.value;
        let palette = theme::palette(ui);
        for sentence in cost.advice() {
            ui.strong(sentence);
        }
        section(ui, "Tile size by format");
        layouts(ui, cost, document, shown);

        section(ui, "Against other structures");
        let largest = cost.structures().iter().map(|structure| structure.bytes).max().unwrap_or(1) as f32;
        for (index, structure) in cost.structures().into_iter().enumerate() {
            let colour = if index == 0 { palette.accent } else { palette.weak_text };
            bar(ui, structure.name, structure.bytes as f32 / largest, &text::bytes(structure.bytes), colour);
        }
        mips(ui, cost);
    }
}

fn layouts(ui: &mut Ui, cost: &VolumeCost, document: &mut VolumeDocument, shown: &ShownVolume) {
    // What a format loses at the coarser mips depends a little on the tile size.
    let tile = shown.value.built.svt.layout.tile;
    let mut by_tile = cost.layouts.chunks(TexelFormat::ALL.len());
    let formats = by_tile.find(|formats| formats[0].tile == tile).unwrap_or(&cost.layouts[..TexelFormat::ALL.len()]);
    ui.spacing_mut().button_padding.x = 2.0;
    Grid::new("layouts").spacing([3.0, 3.0]).min_col_width(28.0).show(ui, |ui| {
        ui.label("");
        for layout in formats {
            ui.weak(layout.format.to_string());
        }
        for (index, layout) in cost.layouts.iter().enumerate() {
            if index % formats.len() == 0 {
                ui.end_row();
                ui.weak(layout.tile.to_string());
            }
            if layout_button(ui, layout, cost.recommended == Some(index), shown).clicked() {
                document.edit_settings(shown, |settings| *settings = settings.in_layout(layout.tile, layout.format));
            }
        }
        loss_row(ui, "Error", "Quantisation: the most that a voxel changes, of the range.", formats, |layout| {
            layout.quantisation
        });
        let help = "The share of the total density that rounding takes away.";
        loss_row(ui, "Lost", help, formats, |layout| layout.density_lost);
    });
}

fn layout_button(ui: &mut Ui, layout: &LayoutCost, is_recommended: bool, shown: &ShownVolume) -> Response {
    let built = &shown.value.built;
    let size = layout.bytes.map_or_else(|| "too large".to_owned(), text::bytes);
    let outline = if is_recommended { 1.5 } else { 0.0 };
    let button = Button::new(size)
        .selected(built.is_in(layout))
        .min_size(vec2(54.0, 0.0))
        .stroke((outline, theme::palette(ui).good));
    let praise = if is_recommended { ", recommended" } else { "" };
    let name = format!("Tiles of {} in {}{praise}", layout.tile, layout.format);
    ui.add_enabled(!built.is_imported(), button).accessible_name(&name).on_hover_text(name)
}

fn loss_row(ui: &mut Ui, name: &str, help: &str, formats: &[LayoutCost], share: fn(&LayoutCost) -> f32) {
    let palette = theme::palette(ui);
    ui.end_row();
    ui.weak(name).on_hover_text(help);
    for layout in formats {
        let colour = if layout.is_faithful { palette.text } else { palette.warning };
        ui.colored_label(colour, text::percent(share(layout)));
    }
}

fn mips(ui: &mut Ui, cost: &VolumeCost) {
    let palette = theme::palette(ui);
    let parts = [("Data", palette.accent), ("Border", palette.warning), ("Waste", palette.weak_text)];
    section(ui, "Where the bytes go");
    ui.horizontal(|ui| {
        for (name, colour) in parts {
            overlay::swatch(ui, colour, name);
        }
    });
    for (mip, cost) in cost.mips.iter().enumerate() {
        let sizes = [cost.data, cost.border, cost.waste];
        let total: u64 = sizes.iter().sum();
        let track = bar(ui, &format!("Mip {mip}"), 0.0, &text::bytes(total), palette.accent);
        let mut left = track.left();
        for (size, (_, colour)) in sizes.iter().zip(parts) {
            let width = track.width() * *size as f32 / total.max(1) as f32;
            ui.painter().rect_filled(track.with_min_x(left).with_max_x(left + width), 0.0, colour);
            left += width;
        }
        let split =
            text::list(parts.iter().zip(sizes).map(|((name, _), size)| format!("{name} {}", text::bytes(size))));
        ui.interact(track, ui.scope_id().with(mip), Sense::hover()).on_hover_text(split);
    }
    for (name, bytes) in [("Free slots", cost.unused_slots), ("Page table", cost.size.bytes.page_table)] {
        bar(ui, name, bytes as f32 / cost.size.bytes.resident() as f32, &text::bytes(bytes), palette.weak_text);
    }
}
