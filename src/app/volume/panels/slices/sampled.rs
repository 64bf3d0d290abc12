//! The volume in its own space, sampled through the page table, as values or as error.

use egui::Ui;
use glam::{DVec2, DVec3};

use super::slice_view::{self, SliceView};
use crate::app::services::Services;
use crate::app::volume::document::{Sampled, ShownVolume, Truth, VolumeDocument};
use crate::app::widgets::form::{self, Choice, Help};
use crate::app::widgets::picture::GpuPicture;
use crate::app::widgets::{self, overlay};
use crate::render::colour_map;
use crate::render::volume::{RaymarchSettings, RaymarchView, SlicePlane, VolumeRenderer};
use crate::support::text;
use crate::volume::grid::bounds::Bounds;
use crate::volume::shading::inspect::{SamplePoint, SampleTrace};

#[derive(Default)]
pub struct SlicePanel {
    pub view: SliceView,
    picture: GpuPicture<(Sampled, Option<Truth>, SlicePlane, f32)>,
}

impl SlicePanel {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        document: &mut VolumeDocument,
        shown: &ShownVolume,
        renderer: &mut VolumeRenderer,
        services: &mut Services,
    ) {
        let sampled = document.sampled(shown);
        let look = &shown.value.look.look;
        let layout = shown.value.preview.svt.layout;
        if look.data.is_empty() {
            return widgets::placeholder(ui, "This volume has no active voxels.");
        }
        let mip = document.view.mip.or(document.selection.map(|pick| pick.mip)).unwrap_or(0).min(layout.mips - 1);
        // Whole pages of mip 0 around the data, so that the grid drawn over it is that of the tiles.
        let pages = look.data.grown(1).coarser(layout.tile);
        let region = Bounds::sized(pages.min * layout.tile as i32, pages.size() * layout.tile);
        let in_region = |pick: SamplePoint| pick.position - (layout.origin + region.min).as_dvec3();
        self.view
            .follow(document.selection.map_or(look.middle - region.min, |pick| in_region(pick).floor().as_ivec3()));

        let slice = widgets::toolbar(ui, |ui| {
            let choices = vec![Choice::new(false, "Values"), Choice::new(true, "Error")];
            form::buttons(
                ui,
                "Slice",
                Help::Text("The channel's values, or their seam error."),
                &mut document.slice_shows_errors,
                choices,
            );
            self.view.controls(ui, "Slice", region.size())
        });
        let settings = RaymarchSettings {
            view: if document.slice_shows_errors { RaymarchView::Bleed } else { RaymarchView::Shaded },
            ..document.view
        };
        let coding = sampled.sampler().svt.channel(look.channel);
        widgets::toolbar(ui, |ui| {
            ui.small(format!("{} at mip {mip}:", coding.label));
            if document.slice_shows_errors {
                overlay::inline_legend(
                    ui,
                    &colour_map::HEAT,
                    "0",
                    &format!("{} of the range", text::percent(settings.heat_range())),
                );
            } else {
                overlay::inline_legend(
                    ui,
                    &colour_map::VALUE,
                    &text::value(coding.range[0]),
                    &text::value(coding.range[1]),
                );
            }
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
        let truth = document.truth(shown, settings.view);
        let shot = sampled.shot(truth.as_ref(), settings);
        renderer.prepare_slice(&shot);
        let key = (sampled.clone(), truth.clone(), plane, settings.heat_range());
        self.picture.show(ui, rect, services, key, |target| {
            renderer.slice(&shot, &plane, target);
            Ok(())
        });
        if mip == 0 && !document.slice_shows_errors {
            canvas.grid(DVec2::splat(layout.tile.into()));
        }
        if let Some(reason) = document.missing_truth(shown, settings.view) {
            overlay::caption(ui, rect, egui::Align2::LEFT_BOTTOM, reason);
        }

        let hovered = canvas
            .hovered()
            .map(|at| SamplePoint { position: layout.to_index_space(corner + slice.position_at(at), 0), mip });
        if let Some(pick) = hovered {
            let SampleTrace { value, reference, .. } =
                SampleTrace::of(&sampled.sampler(), shown.value.truth(), look.channel, pick);
            services.status = Some(format!(
                "At {:.2}: {} = {value}, and in the true volume {reference}",
                pick.position, coding.label
            ));
        }
        if canvas.response.clicked() {
            document.select(hovered);
        }
        if let Some(pick) = document.selection {
            let page = layout.page_at(pick.position, pick.mip);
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
