//! Any slice of the tile atlas.

use egui::Ui;
use glam::{DVec2, DVec3, IVec3};

use super::slice_view::{self, SliceView};
use crate::app::services::Services;
use crate::app::theme;
use crate::app::volume::document::{CheckedSvt, Sampled, ShownVolume, VolumeDocument};
use crate::app::widgets::form::{self, Help};
use crate::app::widgets::picture::CpuPicture;
use crate::app::widgets::{self, overlay};
use crate::render::colour_map;
use crate::render::volume::slices::{AtlasColouring, AtlasPainter, FREE_SLOT_COLOUR, Slice};
use crate::support::text;
use crate::volume::grid::bounds::Bounds;
use crate::volume::shading::inspect::SamplePoint;
use crate::volume::svt::{Slot, Svt, TileUse};

type PictureKey = (Sampled, Option<CheckedSvt>, Slice, AtlasColouring, bool, f32);

#[derive(Default)]
pub struct TileAtlasPanel {
    pub view: SliceView,
    colouring: AtlasColouring,
    hides_borders: bool,
    picture: CpuPicture<PictureKey>,
}

impl TileAtlasPanel {
    pub fn show(&mut self, ui: &mut Ui, document: &mut VolumeDocument, shown: &ShownVolume, services: &mut Services) {
        let sampled = document.sampled(shown);
        let svt = &*shown.value.preview.svt;
        let side = svt.slot_side();
        let channel = shown.value.look.look.channel;
        let heat_range = document.view.heat_range();
        let selected = document.selection.map(|pick| sampled.sampler().look_up(pick.position, pick.mip));
        let selected =
            selected.map(|lookup| (lookup.entry.slot(), lookup.atlas_position * f64::from(1 << lookup.atlas_level)));
        self.view.follow(selected.map_or(((svt.slots() - 1) / 2 * side + side / 2).as_ivec3(), |(slot, position)| {
            position.as_ivec3().clamp(svt.texels_of(slot).min, svt.texels_of(slot).max)
        }));

        let slice = widgets::toolbar(ui, |ui| {
            form::dropdown(
                ui,
                "Tile atlas colours",
                Help::Text("What the colours stand for."),
                70.0,
                &mut self.colouring,
                form::variants(),
            );
            self.view.controls(ui, "Tile atlas", svt.atlas_size)
        });
        widgets::toolbar(ui, |ui| self.legend(ui, svt, channel, heat_range));
        let report = document.report(shown).filter(|_| self.colouring == AtlasColouring::Error);
        let painter = AtlasPainter {
            svt,
            truth: shown.value.truth(),
            channel,
            colouring: self.colouring,
            tints_borders: !self.hides_borders,
            is_resident: sampled.streamed.as_ref().map(|streamed| &streamed.value.0.is_resident[..]),
            seams: report.as_ref().map_or(&[], |report| &report.value.measurement.seams),
            heat_range,
        };
        let canvas = self.view.pane.show(ui, "Tile atlas view", slice.picture_size());
        let key = (sampled.clone(), report.clone(), slice, self.colouring, self.hides_borders, heat_range);
        canvas.image(self.picture.texture(ui, key, || painter.picture(slice)));
        canvas.grid(DVec2::splat(side.into()));
        canvas.grid(DVec2::ONE);
        canvas.values(DVec2::ONE, |pixel| text::value(svt.texel(channel, 0, slice.cell_at(pixel))));

        let hovered = canvas
            .hovered()
            .map(|at| slice.cell_at(at.as_uvec2()))
            .map(|texel| (texel, painter.tile_in(Slot(texel.as_uvec3() / side))));
        if let Some((texel, tile)) = hovered {
            services.status = Some(describe(svt, texel, tile));
        }
        if canvas.response.clicked() {
            document.select(hovered.and_then(|(texel, tile)| {
                // A border texel is read only from the very face of its tile.
                let in_page = ((texel % side as i32).as_dvec3() + 0.5 - f64::from(svt.border))
                    .clamp(DVec3::splat(1e-3), DVec3::splat(f64::from(svt.layout.tile) - 1e-3));
                tile.page().map(|page| SamplePoint {
                    position: svt.layout.to_index_space(svt.layout.voxels_of(page).min.as_dvec3() + in_page, page.mip),
                    mip: page.mip,
                })
            }));
        }
        if let Some((slot, position)) = selected {
            slice_view::outline(&canvas, slice, svt.texels_of(slot));
            if slice.outline_of(Bounds::cube((position - 0.5).floor().as_ivec3(), 2)).is_some() {
                overlay::ring(&canvas.painter, canvas.to_screen(slice.point_of(position)));
            }
        }
    }

    fn legend(&mut self, ui: &mut Ui, svt: &Svt, channel: usize, heat_range: f32) {
        form::inverted_checkbox(
            ui,
            "Borders",
            Help::Text("Lighten the texels that are copies from neighbouring tiles."),
            &mut self.hides_borders,
        );
        let [low, high] = svt.channel(channel).range.map(text::value);
        match self.colouring {
            AtlasColouring::Values => overlay::inline_legend(ui, &colour_map::VALUE, &low, &high),
            AtlasColouring::Error => overlay::inline_legend(
                ui,
                &colour_map::HEAT,
                "0",
                &format!("{} of the range", text::percent(heat_range)),
            ),
            AtlasColouring::Mips => (0..svt.layout.mips)
                .for_each(|mip| overlay::swatch(ui, theme::opaque(colour_map::CATEGORY.entry(mip)), mip.to_string())),
        }
        overlay::swatch(ui, theme::opaque(FREE_SLOT_COLOUR), "Free slot");
    }
}

fn describe(svt: &Svt, texel: IVec3, tile: TileUse) -> String {
    let side = svt.slot_side() as i32;
    let place = format!("Texel {texel} in slot {}", texel / side);
    let owner = match tile {
        TileUse::Free => return format!("{place}: free"),
        TileUse::Background => "the background tile".to_owned(),
        TileUse::Constant(_) => "a shared constant tile".to_owned(),
        TileUse::Data(page) | TileUse::Fringe(page) => format!("page {} of mip {}", page.index, page.mip),
    };
    let values = svt
        .channels()
        .enumerate()
        .map(|(index, channel)| format!("{} = {}", channel.label, svt.texel(index, 0, texel)));
    format!(
        "{place}, {} {owner}: {}",
        if svt.inside_of_slot().contains(texel % side) { "inside" } else { "the border of" },
        text::list(values)
    )
}
