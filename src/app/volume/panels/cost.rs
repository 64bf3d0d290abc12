//! What the SVT costs, beside other layouts and other structures.

use egui::{Button, Grid, RichText, Sense, Ui, vec2};

use crate::app::services::Services;
use crate::app::tasks::derived::{ByIdentity, Derived};
use crate::app::theme;
use crate::app::volume::document::{ShownVolume, VolumeDocument, svt_of};
use crate::app::widgets::{bar, overlay, section};
use crate::support::text;
use crate::volume::SvtSettings;
use crate::volume::cost::VolumeCost;
use crate::volume::svt::Svt;

#[derive(Default)]
pub struct CostPanel {
    cost: Derived<ByIdentity<Svt>, VolumeCost>,
    /// It is worked out only while it is looked at.
    was_on_screen: bool,
}

impl CostPanel {
    pub fn update(&mut self, document: &VolumeDocument, services: &mut Services) {
        let is_wanted = std::mem::take(&mut self.was_on_screen) || self.cost.is_running();
        if let Some(shown) = document.shown().filter(|_| is_wanted && !document.playback.is_playing) {
            self.cost.follow(services, svt_of(&shown), "Costing", move |svt, progress| {
                VolumeCost::of(svt, &shown.value.preview.mips, &shown.key.svt, progress)
            });
        }
    }

    pub fn is_busy(&self) -> bool {
        self.cost.is_running()
    }

    pub fn show(&mut self, ui: &mut Ui, document: &mut VolumeDocument, shown: &ShownVolume) {
        self.was_on_screen = true;
        let Some(cost) = self.cost.made_from(&svt_of(shown)) else {
            if document.playback.is_playing {
                ui.weak("Pause to see this frame's cost.");
            } else if !self.cost.has_given_up(&svt_of(shown)) {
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
        let largest = cost.structures().iter().map(|(_, bytes)| *bytes).max().unwrap_or(1) as f32;
        for (index, (name, bytes)) in cost.structures().into_iter().enumerate() {
            bar(
                ui,
                name,
                bytes as f32 / largest,
                &text::bytes(bytes),
                if index == 0 { palette.accent } else { palette.weak_text },
            );
        }
        mips(ui, cost);
    }
}

fn layouts(ui: &mut Ui, cost: &VolumeCost, document: &mut VolumeDocument, shown: &ShownVolume) {
    let palette = theme::palette(ui);
    let svt = &shown.value.preview.svt;
    let formats = &cost.layouts[..3];
    Grid::new("layouts").spacing([4.0, 3.0]).min_col_width(34.0).show(ui, |ui| {
        ui.label("");
        formats.iter().for_each(|layout| _ = ui.weak(layout.format.to_string()));
        for (index, layout) in cost.layouts.iter().enumerate() {
            if index % formats.len() == 0 {
                ui.end_row();
                ui.weak(layout.tile.to_string());
            }
            let size = RichText::new(layout.bytes.map_or_else(|| "too large".to_owned(), text::bytes));
            let is_current = layout.tile == svt.layout.tile && layout.format == svt.attributes[0].format();
            let is_recommended = cost.recommended == Some(index);
            let button = Button::new(size)
                .selected(is_current)
                .min_size(vec2(68.0, 0.0))
                .stroke((f32::from(is_recommended) * 1.5, palette.good));
            let name = format!(
                "Tiles of {} in {}{}",
                layout.tile,
                layout.format,
                if is_recommended { ", recommended" } else { "" }
            );
            if ui
                .add_enabled(shown.value.volume.bricks.is_none(), button)
                .accessible_name(&name)
                .on_hover_text(name)
                .clicked()
            {
                document.apply(&SvtSettings {
                    tile: layout.tile,
                    format: layout.format,
                    format_b: None,
                    ..document.settings(shown)
                });
            }
        }
        for (name, help, share) in [
            (
                "Error",
                "The most that a voxel changes, of the range.",
                (|layout| layout.quantisation) as fn(&crate::volume::cost::LayoutCost) -> f32,
            ),
            ("Lost", "The share of the total density that rounding takes away.", |layout| layout.density_lost),
        ] {
            ui.end_row();
            ui.weak(name).on_hover_text(help);
            formats.iter().for_each(|layout| {
                _ = ui.colored_label(
                    if layout.is_faithful { palette.text } else { palette.warning },
                    text::percent(share(layout)),
                )
            });
        }
    });
}

fn mips(ui: &mut Ui, cost: &VolumeCost) {
    let palette = theme::palette(ui);
    let parts = [("Data", palette.accent), ("Border", palette.warning), ("Waste", palette.weak_text)];
    section(ui, "Where the bytes go");
    ui.horizontal(|ui| parts.iter().for_each(|(name, colour)| overlay::swatch(ui, *colour, *name)));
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
    bar(
        ui,
        "Free slots",
        cost.unused_slots as f32 / cost.bytes.resident() as f32,
        &text::bytes(cost.unused_slots),
        palette.weak_text,
    );
    bar(
        ui,
        "Page table",
        cost.bytes.page_table as f32 / cost.bytes.resident() as f32,
        &text::bytes(cost.bytes.page_table),
        palette.weak_text,
    );
}
