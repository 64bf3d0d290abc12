//! Any slice of any level of the page table.

use egui::Ui;
use glam::DVec2;
use strum::VariantArray;

use super::model::{Model, Shown, Streamed, table_of};
use super::slice_view::{self, SliceView};
use crate::app::services::Services;
use crate::app::theme;
use crate::app::widgets::form::{self, Choice, Help};
use crate::app::widgets::{self, overlay};
use crate::render::volume::slices::{PageState, page_table_picture};
use crate::volume::bounds::Bounds;
use crate::volume::svt::Page;

#[derive(Default)]
pub struct PageTablePanel {
    pub view: SliceView<(Shown, Option<Streamed>, u32)>,
    mip: u32,
    /// The forced mip and the selection that `mip` last followed.
    followed: (Option<u32>, Option<Page>),
}

impl PageTablePanel {
    pub fn show(&mut self, ui: &mut Ui, model: &mut Model, shown: &Shown, services: &mut Services) {
        let (svt, streamed) = (&shown.value.preview.svt, model.streamed(shown));
        let table = table_of(shown, streamed.as_ref());
        self.follow(model);
        self.mip = self.mip.min(svt.layout.mips() - 1);

        let slice = widgets::toolbar(ui, |ui| {
            let mips = (0..svt.layout.mips()).map(|mip| Choice::new(mip, format!("Mip {mip}"))).collect();
            form::dropdown(
                ui,
                "Page table level",
                Help::Text("Which level of the page table is shown."),
                62.0,
                &mut self.mip,
                mips,
            );
            let data = shown.value.look.look.data.coarser(svt.layout.tile << self.mip);
            let middle = if data.is_empty() { glam::IVec3::ZERO } else { (data.min + data.max) / 2 };
            self.view
                .follow(Bounds::cube(model.selection.map_or(middle, |page| page.index << page.mip >> self.mip), 1));
            self.view.controls(ui, "Page table", svt.layout.pages_at(self.mip).size())
        });
        let mip = self.mip;
        widgets::toolbar(ui, |ui| {
            PageState::VARIANTS
                .iter()
                .for_each(|state| overlay::swatch(ui, theme::opaque(state.colour()), state.to_string()))
        });
        let canvas = self.view.show(ui, "Page table view", slice, (shown.clone(), streamed.clone(), mip), || {
            page_table_picture(svt, table, mip, slice)
        });
        canvas.grid(DVec2::ONE);

        let hovered = canvas.hovered().map(|at| Page { mip, index: slice.cell_at(at.as_uvec2()) });
        if let Some(page) = hovered {
            let entry = table.entry(page);
            let state = PageState::of(svt, page, entry);
            services.status = Some(format!(
                "Page {} of mip {mip}: {state}. Entry {:#010x} = slot {}, mip {}",
                page.index,
                entry.0,
                entry.slot().0,
                entry.mip()
            ));
        }
        if canvas.response.clicked() {
            model.selection = hovered;
        }
        if let Some(page) = model.selection {
            slice_view::outline(&canvas, slice, Bounds::cube(page.index << page.mip, 1 << page.mip).coarser(1 << mip));
        }
    }

    /// The level follows the raymarch's forced mip and the selection, when either changes.
    fn follow(&mut self, model: &Model) {
        let (mip, selection) = std::mem::replace(&mut self.followed, (model.view.mip, model.selection));
        if mip != model.view.mip {
            self.mip = model.view.mip.unwrap_or(0);
        }
        if let Some(page) = model.selection.filter(|_| selection != model.selection) {
            self.mip = page.mip;
        }
    }
}
