//! The volume in its own space, sampled through the page table, as values or as error.

use egui::{Rect, Shape, Stroke, Ui, pos2};
use glam::DVec3;

use super::slice_view::{self, SliceView};
use crate::app::services::Services;
use crate::app::theme;
use crate::app::volume::document::VolumeDocument;
use crate::app::volume::prepared::ShownVolume;
use crate::app::volume::sampled::Sampled;
use crate::app::volume::true_copies::TrueCopy;
use crate::app::widgets::flat_pane::FlatCanvas;
use crate::app::widgets::form::{self, Choice, Help};
use crate::app::widgets::picture::GpuPicture;
use crate::app::widgets::{self, overlay};
use crate::render::colour_map;
use crate::render::volume::slices::Slice;
use crate::render::volume::{RaymarchSettings, RaymarchView, Shot, SlicePlane, VolumeRenderer};
use crate::support::text;
use crate::volume::grid::bounds::Bounds;
use crate::volume::shading::inspect::{SamplePoint, SampleTrace};
use crate::volume::svt::Svt;

#[derive(Default)]
pub(crate) struct SlicePanel {
    pub view: SliceView,
    shows_tile_lines: bool,
    picture: GpuPicture<(Sampled, Option<TrueCopy>, SlicePlane, f32)>,
}

impl SlicePanel {
    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        document: &mut VolumeDocument,
        shown: &ShownVolume,
        renderer: &mut VolumeRenderer,
        services: &mut Services,
    ) {
        let sampled = document.sampled(shown);
        let look = shown.value.look();
        let layout = shown.value.built.svt.layout;
        if look.data.is_empty() {
            widgets::placeholder(ui, "This volume has no active voxels.");
            return;
        }
        let mip = document.view.mip.or(document.selection.map(|pick| pick.mip)).unwrap_or(0).min(layout.mips - 1);
        // Whole pages of mip 0 around the data, so that the grid drawn over it is that of the tiles.
        let pages = look.data.grown(1).coarser(layout.tile);
        let region = Bounds::sized(pages.min * layout.tile as i32, pages.size() * layout.tile);
        let in_region = |pick: SamplePoint| pick.position - (layout.origin + region.min).as_dvec3();
        self.view
            .follow(document.selection.map_or(look.middle - region.min, |pick| in_region(pick).floor().as_ivec3()));

        let slice = widgets::toolbar(ui, |ui| {
            let mut choices =
                vec![Choice::new(RaymarchView::Shaded, "Values"), Choice::new(RaymarchView::Bleed, "Error")];
            if shown.value.reference.is_some() {
                choices.push(Choice::new(RaymarchView::Difference, "Difference"));
            }
            form::buttons(
                ui,
                "Slice",
                Help::Text("The channel's values, their seam error, or how far they are from the reference."),
                &mut document.slice_view,
                choices,
            );
            self.view.controls(ui, "Slice", region.size())
        });
        let settings = RaymarchSettings { view: document.slice_view, ..document.view };
        let truth = document.true_copies.get(shown, settings.view);
        let shot = sampled.shot(truth.as_ref(), settings);
        let label = look.content.quantity.label(&shown.value.built.mips.channels);
        let name = if look.content.quantity.is_vector() && !settings.view.is_error() {
            format!("Length of {label}")
        } else {
            label.to_owned()
        };
        widgets::toolbar(ui, |ui| {
            let help = Help::Text(
                "Draw a line along every face of a page. They are off at first, so as not to pass for seams.",
            );
            form::checkbox(ui, "Tile lines", help, &mut self.shows_tile_lines);
            legend(ui, &name, mip, &shot);
        });

        let canvas = self.view.pane.show(ui, "Slice view", slice.picture_size());
        let rect = canvas.response.rect;
        let corner = region.min.as_dvec3();
        let half_extent = widgets::picture::pixels_of(ui, rect).as_dvec2() / 2.0 / canvas.view.zoom;
        let [right, up] = slice.picture_axes().map(|axis| DVec3::AXES[axis]);
        let centre = corner + slice.position_at(canvas.view.centre);
        let plane = SlicePlane {
            centre,
            right: right * half_extent.x,
            up: up * half_extent.y,
            bounds: [corner, region.max.as_dvec3() + 1.0],
            mip,
        };
        renderer.prepare_slice(&shot);
        let key = (sampled.clone(), truth.clone(), plane, settings.heat_range());
        self.picture.show(ui, rect, services, key, |target| {
            renderer.slice(&shot, &plane, target);
            Ok(())
        });
        if self.shows_tile_lines {
            let table_mip = if sampled.sampler().svt.has_atlas_mips() { 0 } else { mip };
            tile_lines(&canvas, slice, region, sampled.sampler().svt, table_mip);
        }
        if let Some(reason) = document.true_copies.why_missing(shown, settings.view) {
            overlay::caption(ui, rect, egui::Align2::LEFT_BOTTOM, reason);
        }

        let hovered = canvas
            .hovered()
            .map(|at| SamplePoint { position: layout.to_index_space(corner + slice.position_at(at), 0), mip });
        if let Some(pick) = hovered {
            let trace = |channel: usize| SampleTrace::new(&sampled.sampler(), shown.value.truth(), channel, pick);
            let quantity = look.content.quantity;
            let value = quantity.value(|channel| trace(channel).value);
            let source = quantity.value(|channel| trace(channel).reference);
            services.status =
                Some(format!("At {:.2}: {name} = {value}, and in the source volume {source}", pick.position));
        }
        if canvas.response.clicked() {
            document.select(hovered);
        }
        if let Some(pick) = document.selection {
            let page = sampled.sampler().look_up(pick.position, pick.mip).page;
            slice_view::outline(
                &canvas,
                slice,
                Bounds::cube((layout.voxels_of(page).min << page.mip) - region.min, layout.tile << page.mip),
            );
            if slice.outline_of(Bounds::cube(in_region(pick).floor().as_ivec3(), 1)).is_some() {
                overlay::ring(&canvas.painter, canvas.to_screen(slice.point_of(in_region(pick))));
            }
        }
    }
}

/// Dashed, as no seam is. `region` has the voxels that the slice covers.
fn tile_lines(canvas: &FlatCanvas, slice: Slice, region: Bounds, svt: &Svt, mip: u32) {
    const CLOSEST_LINES: f32 = 6.0;
    let page_side = svt.layout.tile << mip;
    let shift = svt.border.page_shift() * f64::from(1 << mip);
    let on_screen = |position: DVec3| canvas.to_screen(slice.point_of(position - region.min.as_dvec3()));
    if on_screen(DVec3::ZERO).distance(on_screen(DVec3::splat(page_side.into()))) < CLOSEST_LINES {
        return;
    }
    let pages = region.coarser(page_side);
    let seen = Rect::from_two_pos(on_screen(region.min.as_dvec3()), on_screen(region.max.as_dvec3() + 1.0));
    let seen = seen.intersect(canvas.response.rect);
    for (is_upright, axis) in [true, false].into_iter().zip(slice.picture_axes()) {
        for page in pages.min[axis]..=pages.max[axis] + 1 {
            let at = on_screen(DVec3::splat(f64::from(page) * f64::from(page_side) + shift));
            let ends = if is_upright {
                [pos2(at.x, seen.top()), pos2(at.x, seen.bottom())]
            } else {
                [pos2(seen.left(), at.y), pos2(seen.right(), at.y)]
            };
            if seen.expand(0.5).contains(ends[0]) {
                canvas.painter.extend(Shape::dashed_line(&ends, Stroke::new(1.0, theme::OVERLAY_TEXT), 2.0, 4.0));
            }
        }
    }
}

fn legend(ui: &mut Ui, name: &str, mip: u32, shot: &Shot<'_>) {
    let settings = shot.settings;
    ui.small(format!("{name} at mip {mip}:"));
    if settings.view.is_error() {
        let highest = format!("{} of the range", text::percent(settings.heat_range()));
        overlay::inline_root_legend(ui, &colour_map::HEAT, "0", &highest);
    } else {
        let [low, high] = shot.slice_range().map(text::value);
        overlay::inline_root_legend(ui, &colour_map::VALUE, &low, &high);
    }
}
