//! Any slice of the tile atlas.

use egui::Ui;
use glam::{DVec2, IVec3};

use super::model::{Model, Shown, Streamed, table_of};
use super::slice_view::{self, SliceView};
use crate::app::services::Services;
use crate::app::theme;
use crate::app::widgets::form::{self, Help};
use crate::app::widgets::{self, overlay};
use crate::render::colour_map;
use crate::render::volume::slices::{FREE_SLOT_COLOUR, tile_atlas_picture};
use crate::support::text;
use crate::volume::bounds::Bounds;
use crate::volume::svt::{Slot, Svt, TileUse};

#[derive(Default)]
pub struct TileAtlasPanel {
    pub view: SliceView<(Shown, Option<Streamed>, bool)>,
    hides_borders: bool,
}

impl TileAtlasPanel {
    pub fn show(&mut self, ui: &mut Ui, model: &mut Model, shown: &Shown, services: &mut Services) {
        let (svt, channel, streamed) = (&shown.value.preview.svt, shown.value.look.look.channel, model.streamed(shown));
        let side = svt.slot_side();
        let texels_of = |slot: Slot| Bounds::cube((slot.0 * side).as_ivec3(), side);
        let is_resident =
            |slot: Slot| streamed.as_ref().is_none_or(|streamed| streamed.value.0.is_resident[svt.slot_index(slot)]);
        let tile_in = |slot: Slot| svt.tile_in(slot).filter(|_| is_resident(slot));
        let selected = model.selection.map(|page| texels_of(table_of(shown, streamed.as_ref()).entry(page).slot()));
        self.view
            .follow(selected.unwrap_or_else(|| Bounds::cube(((svt.slots - 1) / 2 * side + side / 2).as_ivec3(), 1)));

        let slice = widgets::toolbar(ui, |ui| {
            form::inverted_checkbox(
                ui,
                "Borders",
                Help::Text("Lighten the texels that are copies from neighbouring tiles."),
                &mut self.hides_borders,
            );
            self.view.controls(ui, "Tile atlas", svt.atlas_size())
        });
        widgets::toolbar(ui, |ui| {
            let coding = svt.channel(channel);
            ui.small(&coding.label);
            overlay::inline_legend(
                ui,
                &colour_map::VALUE,
                &text::value(coding.range[0]),
                &text::value(coding.range[1]),
            );
            overlay::swatch(ui, theme::opaque(FREE_SLOT_COLOUR), "Free slot");
        });
        let paint = || tile_atlas_picture(svt, channel, slice, !self.hides_borders, |slot| tile_in(slot).is_some());
        let canvas =
            self.view.show(ui, "Tile atlas view", slice, (shown.clone(), streamed.clone(), self.hides_borders), paint);
        canvas.grid(DVec2::splat(side.into()));
        canvas.grid(DVec2::splat(1.0));

        let hovered = canvas
            .hovered()
            .map(|at| slice.cell_at(at.as_uvec2()))
            .map(|texel| (texel, tile_in(Slot(texel.as_uvec3() / side))));
        if let Some((texel, tile)) = hovered {
            services.status = Some(describe(svt, texel, tile));
        }
        if canvas.response.clicked() {
            model.selection = hovered.and_then(|(_, tile)| tile?.page());
        }
        if let Some(texels) = selected {
            slice_view::outline(&canvas, slice, texels);
        }
    }
}

fn describe(svt: &Svt, texel: IVec3, tile: Option<TileUse>) -> String {
    let side = svt.slot_side() as i32;
    let place = format!("Texel {texel} in slot {}", texel / side);
    let is_inside = Bounds::cube(IVec3::splat(svt.border as i32), svt.layout.tile).contains(texel % side);
    let owner = match tile {
        None => return format!("{place}: free"),
        Some(TileUse::Background) => "the background tile".to_owned(),
        Some(TileUse::Constant(_)) => "a shared constant tile".to_owned(),
        Some(TileUse::Data(page) | TileUse::Fringe(page)) => format!("page {} of mip {}", page.index, page.mip),
    };
    let values =
        svt.channels().enumerate().map(|(index, channel)| format!("{} = {}", channel.label, svt.texel(index, texel)));
    format!("{place}, {} {owner}: {}", if is_inside { "inside" } else { "the border of" }, text::list(values))
}
