//! Any slice of any level of the page table.

use egui::Ui;
use glam::{DVec2, IVec3};
use strum::VariantArray;

use super::slice_view::{self, SliceView};
use crate::app::services::Services;
use crate::app::theme;
use crate::app::volume::document::VolumeDocument;
use crate::app::volume::prepared::ShownVolume;
use crate::app::volume::sampled::Sampled;
use crate::app::widgets::form::{self, Choice, Help};
use crate::app::widgets::picture::CpuPicture;
use crate::app::widgets::{self, overlay};
use crate::render::volume::slices::{PageState, Slice, page_table_picture};
use crate::volume::grid::bounds::Bounds;
use crate::volume::shading::inspect::SamplePoint;
use crate::volume::svt::SvtPage;

#[derive(Default)]
pub(crate) struct PageTablePanel {
    pub view: SliceView,
    mip: u32,
    /// The forced mip that `mip` last followed.
    followed_mip: Option<u32>,
    /// The selection that `mip` last followed.
    followed_page: Option<SvtPage>,
    picture: CpuPicture<(Sampled, u32, Slice)>,
}

impl PageTablePanel {
    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        document: &mut VolumeDocument,
        shown: &ShownVolume,
        services: &mut Services,
    ) {
        let sampled = document.sampled(shown);
        let sampler = sampled.sampler();
        let layout = shown.value.built.svt.layout;
        let selected = document.selection.map(|pick| sampler.look_up(pick.position, pick.mip).page);
        self.follow(document.view.mip, selected);
        // Mips that are made from the atlas are all read through the table's first level.
        let levels = if sampler.svt.has_atlas_mips() { 1 } else { layout.mips };
        self.mip = self.mip.min(levels - 1);

        let slice = widgets::toolbar(ui, |ui| {
            let mips = (0..levels).map(|mip| Choice::new(mip, format!("Mip {mip}"))).collect();
            form::dropdown(
                ui,
                "Page table level",
                Help::Text("Which level of the page table is shown."),
                62.0,
                &mut self.mip,
                mips,
            );
            let middle = shown.value.look().middle.div_euclid(IVec3::splat(layout.tile as i32));
            self.view.follow(selected.map_or(middle, |page| page.index << page.mip) >> self.mip);
            self.view.controls(ui, "Page table", layout.pages_at(self.mip).size())
        });
        let mip = self.mip;
        let can_be_broken = shown.value.built.is_imported();
        widgets::toolbar(ui, |ui| {
            for state in PageState::VARIANTS.iter().filter(|state| can_be_broken || **state != PageState::Broken) {
                overlay::swatch(ui, theme::opaque(state.colour()), state.to_string());
            }
        });
        let canvas = self.view.pane.show(ui, "Page table view", slice.picture_size());
        let paint = || page_table_picture(sampler.svt, sampler.table, mip, slice);
        canvas.image(self.picture.texture(ui, (sampled.clone(), mip, slice), paint));
        canvas.grid(DVec2::ONE);
        canvas.values(DVec2::ONE, |pixel| sampler.stored_entry(SvtPage { mip, index: slice.cell_at(pixel) }).hex());

        let hovered = canvas.hovered().map(|at| SvtPage { mip, index: slice.cell_at(at.as_uvec2()) });
        if let Some(page) = hovered {
            let entry = sampler.table.entry(page);
            let stored = sampler.stored_entry(page);
            let state = PageState::classify(sampler.svt, page, entry);
            services.status = Some(format!(
                "Page {} of mip {mip}: {state}. Entry 0x{} = slot {}, mip {}",
                page.index,
                stored.hex(),
                sampler.svt.stored_slot(entry.slot()).0,
                entry.mip()
            ));
        }
        if canvas.response.clicked() {
            let middle =
                |page| SamplePoint::at_voxel(&layout, layout.voxels_of(page).min + layout.tile as i32 / 2, mip);
            let forced_mip = document.view.mip.filter(|_| sampler.svt.has_atlas_mips());
            document.select(hovered.map(|page| SamplePoint { mip: forced_mip.unwrap_or(mip), ..middle(page) }));
        }
        if let Some(page) = selected {
            slice_view::outline(&canvas, slice, Bounds::cube(page.index << page.mip, 1 << page.mip).coarser(1 << mip));
        }
    }

    /// The level follows the raymarch's forced mip and the selection, when either changes.
    fn follow(&mut self, forced_mip: Option<u32>, selected: Option<SvtPage>) {
        if forced_mip != self.followed_mip {
            self.followed_mip = forced_mip;
            self.mip = forced_mip.unwrap_or(0);
        }
        if selected != self.followed_page {
            self.followed_page = selected;
            self.mip = selected.map_or(self.mip, |page| page.mip);
        }
    }
}
