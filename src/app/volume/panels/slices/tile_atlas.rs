//! Any slice of the tile atlas.

use egui::Ui;
use glam::{DVec2, DVec3, IVec3};

use super::slice_view::{self, SliceView};
use crate::app::services::Services;
use crate::app::theme;
use crate::app::volume::document::{CheckedSvt, VolumeDocument};
use crate::app::volume::prepared::ShownVolume;
use crate::app::volume::sampled::Sampled;
use crate::app::widgets::form::{self, Choice, Help};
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
    level: u32,
    colouring: AtlasColouring,
    hides_borders: bool,
    heat_range: f32,
}

#[derive(Default)]
pub(crate) struct TileAtlasPanel {
    pub view: SliceView,
    colouring: AtlasColouring,
    hides_borders: bool,
    /// Above 0 only if the mips were made from the atlas.
    level: u32,
    /// The level that the selection or the forced mip last asked for.
    followed_level: u32,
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
        self.follow_level(selected.map(|lookup| lookup.atlas_level).or(document.view.mip).unwrap_or(0), svt);

        let slice = widgets::toolbar(ui, |ui| {
            form::dropdown(
                ui,
                "Tile atlas colours",
                Help::Text("What the colours stand for."),
                70.0,
                &mut self.colouring,
                form::variants(),
            );
            if svt.has_atlas_mips() {
                let levels =
                    (0..svt.atlas_levels()).map(|level| Choice::new(level, format!("Level {level}"))).collect();
                let help = Help::Text("Which level of the atlas is shown. Coarser mips are read from these.");
                form::dropdown(ui, "Tile atlas level", help, 66.0, &mut self.level, levels);
            }
            self.view.follow(to_level(svt, texel_to_show(svt, selected).as_dvec3() + 0.5, self.level).as_ivec3());
            self.view.controls(ui, "Tile atlas", svt.atlas_bounds_at(self.level).size())
        });
        let level = self.level;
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
            level,
            colouring: self.colouring,
            hides_borders: self.hides_borders,
            heat_range,
        };
        canvas.image(self.picture.texture(ui, key, || painter.picture(slice, level)));
        let slot_pitch = to_level(svt, DVec3::splat(side.into()), level);
        canvas.grid(slice.picture_axes().map(|axis| slot_pitch[axis]).into());
        canvas.grid(DVec2::ONE);
        canvas.values(DVec2::ONE, |pixel| text::value(svt.texel(channel, level, slice.cell_at(pixel))));

        let hovered = canvas
            .hovered()
            .map(|at| slice.cell_at(at.as_uvec2()))
            .map(|texel| (texel, painter.tile_in(Slot(svt.texel_at_level_0(texel, level).as_uvec3() / side))));
        if let Some((texel, tile)) = hovered {
            services.status = Some(describe(svt, texel, level, tile));
        }
        if canvas.response.clicked() {
            document.select(hovered.and_then(|(texel, tile)| sample_reading(svt, texel, level, tile)));
        }
        if let Some(lookup) = selected {
            let slot = lookup.entry.slot();
            let position = to_level(svt, at_level_0(svt, &lookup), level);
            let texels = svt.texels_of(slot).map(|texel| to_level(svt, texel.as_dvec3() + 0.5, level).as_ivec3());
            slice_view::outline(&canvas, slice, texels);
            if slice.outline_of(Bounds::cube((position - 0.5).floor().as_ivec3(), 2)).is_some() {
                overlay::ring(&canvas.painter, canvas.to_screen(slice.point_of(position)));
            }
        }
    }

    fn follow_level(&mut self, wanted: u32, svt: &Svt) {
        if wanted != self.followed_level {
            self.followed_level = wanted;
            self.level = wanted;
        }
        self.level = self.level.min(svt.atlas_levels() - 1);
    }

    fn legend(&mut self, ui: &mut Ui, svt: &Svt, channel: usize, heat_range: f32) {
        form::inverted_checkbox(
            ui,
            "Borders",
            Help::Text("Lighten the texels that are copies from neighbouring tiles."),
            &mut self.hides_borders,
        );
        let [low, high] = svt.channel(channel).range.map(text::value);
        match if self.level > 0 { AtlasColouring::Values } else { self.colouring } {
            AtlasColouring::Values => overlay::inline_root_legend(ui, &colour_map::VALUE, &low, &high),
            AtlasColouring::Error => overlay::inline_root_legend(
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
fn at_level_0(svt: &Svt, lookup: &Lookup) -> DVec3 {
    lookup.atlas_position / svt.level_scale(lookup.atlas_level)
}

/// A position in texels of the atlas's first level, in those of another.
fn to_level(svt: &Svt, position: DVec3, level: u32) -> DVec3 {
    position * svt.level_scale(level)
}

/// The selected sample's, or else the middle of the middle slot.
fn texel_to_show(svt: &Svt, selected: Option<Lookup>) -> IVec3 {
    let side = svt.slot_side();
    let Some(lookup) = selected else { return ((svt.slots() - 1) / 2 * side + side / 2).as_ivec3() };
    let slot = svt.texels_of(lookup.entry.slot());
    at_level_0(svt, &lookup).as_ivec3().clamp(slot.min, slot.max)
}

/// A sample that reads this texel. A border texel is read only from the very face of its tile.
fn sample_reading(svt: &Svt, texel: IVec3, level: u32, tile: TileUse) -> Option<SamplePoint> {
    const HAIR: f64 = 1e-3;
    let page = tile.page()?;
    let in_slot = svt.texel_at_level_0(texel, level) % svt.slot_side() as i32;
    let centre = in_slot.as_dvec3() + 0.5 - svt.border.page_start();
    let in_page = centre.clamp(DVec3::splat(HAIR), DVec3::splat(f64::from(svt.layout.tile) - HAIR));
    let corner = svt.layout.voxels_of(page).min.as_dvec3() + svt.border.page_shift();
    Some(SamplePoint { position: svt.layout.to_index_space(corner + in_page, page.mip), mip: page.mip.max(level) })
}

fn describe(svt: &Svt, texel: IVec3, level: u32, tile: TileUse) -> String {
    let side = svt.slot_side() as i32;
    let finest = svt.texel_at_level_0(texel, level);
    let place = format!("Texel {texel} in slot {}", svt.stored_slot(Slot((finest / side).as_uvec3())).0);
    let owner = match tile {
        TileUse::Free => return format!("{place}: free"),
        TileUse::Background => "the background tile".to_owned(),
        TileUse::Constant(_) => "a shared constant tile".to_owned(),
        TileUse::Data(page) | TileUse::Fringe(page) => format!("page {} of mip {}", page.index, page.mip),
    };
    let values = svt
        .channels()
        .enumerate()
        .map(|(index, channel)| format!("{} = {}", channel.label, svt.texel(index, level, texel)));
    format!(
        "{place}, {} {owner}: {}",
        if svt.inside_of_slot().contains(finest % side) { "inside" } else { "the border of" },
        text::list(values)
    )
}
