//! Any slice of the tile atlas.

use egui::Ui;
use glam::{DVec2, DVec3, IVec3};

use super::slice_view::{self, SliceView};
use crate::app::services::Services;
use crate::app::theme;
use crate::app::volume::document::{CheckedSvt, VolumeDocument};
use crate::app::volume::prepared::ShownVolume;
use crate::app::volume::sampled::Sampled;
use crate::app::widgets::form::{self, Help};
use crate::app::widgets::picture::CpuPicture;
use crate::app::widgets::{self, overlay};
use crate::render::colour_map;
use crate::render::volume::slices::{AtlasColouring, AtlasPainter, FREE_SLOT_COLOUR, Slice};
use crate::support::text;
use crate::volume::grid::bounds::Bounds;
use crate::volume::shading::inspect::SamplePoint;
use crate::volume::svt::{Lookup, Slot, Svt, TileUse};

/// All that the picture depends on.
#[derive(PartialEq)]
struct AtlasSliceKey {
    sampled: Sampled,
    report: Option<CheckedSvt>,
    slice: Slice,
    colouring: AtlasColouring,
    hides_borders: bool,
    heat_range: f32,
}

#[derive(Default)]
pub(crate) struct TileAtlasPanel {
    pub view: SliceView,
    colouring: AtlasColouring,
    hides_borders: bool,
    picture: CpuPicture<AtlasSliceKey>,
}

impl TileAtlasPanel {
    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        document: &mut VolumeDocument,
        shown: &ShownVolume,
        services: &mut Services,
    ) {
        let sampled = document.sampled(shown);
        let svt = &*shown.value.built.svt;
        let side = svt.slot_side();
        let channel = shown.value.look().channel;
        let heat_range = document.view.heat_range();
        let selected = document.selection.map(|point| sampled.sampler().look_up(point.position, point.mip));
        self.view.follow(texel_to_show(svt, selected));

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
        let report = if self.colouring == AtlasColouring::Error { document.report(shown) } else { None };
        let painter = AtlasPainter {
            svt,
            truth: shown.value.truth(),
            channel,
            colouring: self.colouring,
            tints_borders: !self.hides_borders,
            is_resident: sampled.residency().map(|residency| &residency.is_resident[..]),
            seams: report.as_ref().map_or(&[], |report| &report.value.measurement.seams),
            heat_range,
        };
        let canvas = self.view.pane.show(ui, "Tile atlas view", slice.picture_size());
        let key = AtlasSliceKey {
            sampled: sampled.clone(),
            report: report.clone(),
            slice,
            colouring: self.colouring,
            hides_borders: self.hides_borders,
            heat_range,
        };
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
            document.select(hovered.and_then(|(texel, tile)| sample_reading(svt, texel, tile)));
        }
        if let Some(lookup) = selected {
            let slot = lookup.entry.slot();
            let position = at_level_0(&lookup);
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
            AtlasColouring::Mips => {
                for mip in 0..svt.layout.mips {
                    overlay::swatch(ui, theme::opaque(colour_map::CATEGORY.entry(mip)), mip.to_string());
                }
            }
        }
        overlay::swatch(ui, theme::opaque(FREE_SLOT_COLOUR), "Free slot");
    }
}

/// Where a sample is taken, in texels of the atlas's first level.
fn at_level_0(lookup: &Lookup) -> DVec3 {
    lookup.atlas_position * f64::from(1 << lookup.atlas_level)
}

/// The selected sample's, or else the middle of the middle slot.
fn texel_to_show(svt: &Svt, selected: Option<Lookup>) -> IVec3 {
    let side = svt.slot_side();
    let Some(lookup) = selected else { return ((svt.slots() - 1) / 2 * side + side / 2).as_ivec3() };
    let slot = svt.texels_of(lookup.entry.slot());
    at_level_0(&lookup).as_ivec3().clamp(slot.min, slot.max)
}

/// A sample that reads this texel. A border texel is read only from the very face of its tile.
fn sample_reading(svt: &Svt, texel: IVec3, tile: TileUse) -> Option<SamplePoint> {
    const HAIR: f64 = 1e-3;
    let page = tile.page()?;
    let in_slot = texel % svt.slot_side() as i32;
    let centre = in_slot.as_dvec3() + 0.5 - f64::from(svt.border);
    let in_page = centre.clamp(DVec3::splat(HAIR), DVec3::splat(f64::from(svt.layout.tile) - HAIR));
    let corner = svt.layout.voxels_of(page).min.as_dvec3();
    Some(SamplePoint { position: svt.layout.to_index_space(corner + in_page, page.mip), mip: page.mip })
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
