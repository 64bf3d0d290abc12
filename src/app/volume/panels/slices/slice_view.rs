//! What the panels that show one layer of something 3D share.

use egui::{Slider, Ui};
use glam::{IVec3, UVec3};

use crate::app::widgets::flat_pane::{FlatCanvas, FlatPane};
use crate::app::widgets::form::{self, Help};
use crate::app::widgets::wrap_unless_room_for;
use crate::render::volume::slices::{Axis, Slice};
use crate::volume::grid::bounds::Bounds;

pub(crate) struct SliceView {
    pub pane: FlatPane,
    axis: Axis,
    /// A cell that the slice goes through.
    through: IVec3,
    /// What `through` was last moved to.
    followed: Option<IVec3>,
}

impl Default for SliceView {
    fn default() -> Self {
        Self { pane: FlatPane::default(), axis: Axis::Z, through: IVec3::ZERO, followed: None }
    }
}

impl SliceView {
    /// Brings the slice to this cell whenever it is another than before.
    pub(crate) fn follow(&mut self, cell: IVec3) {
        if self.followed != Some(cell) {
            self.followed = Some(cell);
            self.through = cell;
        }
    }

    /// The axis and layer controls, for a texture of this size.
    pub(crate) fn controls(&mut self, ui: &mut Ui, name: &str, size: UVec3) -> Slice {
        form::buttons(
            ui,
            &format!("{name} axis"),
            Help::Text("The axis that the slice lies across."),
            &mut self.axis,
            form::variants(),
        );
        let layer = &mut self.through[self.axis as usize];
        let slider = Slider::new(layer, 0..=size[self.axis as usize] as i32 - 1);
        wrap_unless_room_for(ui, form::CONTROL_WIDTH);
        let width = ui.available_size_before_wrap().x.min(260.0);
        Help::Text("Which layer is shown.").attach(form::wide_slider(ui, &format!("{name} layer"), width, slider));
        Slice::new(self.axis, *layer as u32, size)
    }
}

pub(crate) fn outline(canvas: &FlatCanvas, slice: Slice, cells: Bounds) {
    if let Some([min, max]) = slice.outline_of(cells) {
        canvas.outline(min.as_dvec2(), max.as_dvec2());
    }
}
