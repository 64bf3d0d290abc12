//! What the panels that show one layer of a 3D texture share.

use egui::{Slider, Ui};
use glam::{IVec3, UVec3};
use image::RgbaImage;

use crate::app::widgets::flat_pane::{FlatCanvas, FlatPane};
use crate::app::widgets::form::{self, Help};
use crate::app::widgets::picture::CpuPicture;
use crate::render::volume::slices::{Axis, Slice};
use crate::volume::bounds::Bounds;

pub struct SliceView<Key> {
    pub pane: FlatPane,
    axis: Axis,
    /// A cell that the slice goes through.
    through: IVec3,
    /// What `through` was last moved to by the selection.
    followed: Option<IVec3>,
    picture: CpuPicture<(Key, Slice)>,
}

impl<Key> Default for SliceView<Key> {
    fn default() -> Self {
        Self {
            pane: FlatPane::default(),
            axis: Axis::Z,
            through: IVec3::ZERO,
            followed: None,
            picture: CpuPicture::default(),
        }
    }
}

impl<Key: PartialEq> SliceView<Key> {
    /// Brings the slice to these cells when they change, unless it cuts them already.
    pub fn follow(&mut self, cells: Bounds) {
        let (middle, axis) = ((cells.min + cells.max) / 2, self.axis as usize);
        if self.followed.replace(middle) != Some(middle) {
            let layer = self.through[axis];
            self.through = middle;
            if cells.size()[axis] > 1 && (cells.min[axis]..=cells.max[axis]).contains(&layer) {
                self.through[axis] = layer;
            }
        }
    }

    /// The axis and layer controls, for a texture of this size.
    pub fn controls(&mut self, ui: &mut Ui, name: &str, size: UVec3) -> Slice {
        form::buttons(
            ui,
            &format!("{name} axis"),
            Help::Text("The axis that the slice lies across."),
            &mut self.axis,
            form::variants(),
        );
        let layer = &mut self.through[self.axis as usize];
        let slider = Slider::new(layer, 0..=size[self.axis as usize] as i32 - 1);
        let width = ui.available_size_before_wrap().x.min(260.0);
        Help::Text("Which layer is shown.").attach(form::wide_slider(ui, &format!("{name} layer"), width, slider));
        Slice::new(self.axis, *layer as u32, size)
    }

    /// `key` is all that the picture depends on, but for the slice.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        name: &str,
        slice: Slice,
        key: Key,
        paint: impl FnOnce() -> RgbaImage,
    ) -> FlatCanvas {
        let canvas = self.pane.show(ui, name, slice.picture_size());
        canvas.image(self.picture.texture(ui, (key, slice), paint));
        canvas
    }
}

pub fn outline(canvas: &FlatCanvas, slice: Slice, cells: Bounds) {
    if let Some([min, max]) = slice.outline_of(cells) {
        canvas.outline(min.as_dvec2(), max.as_dvec2());
    }
}
