//! The culler's software depth buffer, live and magnified.

use egui::Ui;

use super::model::Frame;
use crate::app::services::Services;
use crate::app::theme;
use crate::app::widgets::flat_pane::FlatPane;
use crate::app::widgets::picture::CpuPicture;
use crate::app::widgets::{self, overlay};
use crate::render::colour_map;
use crate::render::world::depth_picture::{OPEN_COLOUR, depth_picture, depth_scale};

#[derive(Default)]
pub struct DepthPanel {
    pub pane: FlatPane,
    picture: CpuPicture<Frame>,
}

impl DepthPanel {
    pub fn show(&mut self, ui: &mut Ui, frame: &Frame, services: &mut Services) {
        let Some(buffer) = &frame.outcome.depth else {
            return widgets::placeholder(ui, "Only the frustum culls, so there is no depth buffer.");
        };
        let [nearest, farthest] = depth_scale(frame.settings.distance);
        widgets::toolbar(ui, |ui| {
            ui.weak(format!("{}x{}", buffer.size().x, buffer.size().y));
            ui.separator();
            overlay::inline_legend(ui, &colour_map::VALUE, &format!("{farthest:.0}"), &format!("{nearest:.0} blocks"));
            overlay::swatch(ui, theme::opaque(OPEN_COLOUR), "Open");
        });
        let canvas = self.pane.show(ui, "Depth buffer view", buffer.size());
        canvas.image(self.picture.texture(ui, frame.clone(), || depth_picture(buffer, frame.settings.distance)));
        canvas.grid(glam::DVec2::ONE);
        if let Some(pixel) = canvas.hovered().map(|at| at.as_uvec2()) {
            let value = match buffer.depth(pixel) {
                f32::INFINITY => "open, so anything may show here".to_owned(),
                depth => format!("whatever is deeper than {depth:.2} blocks is hidden"),
            };
            services.status = Some(format!("Pixel {}, {}: {value}", pixel.x, pixel.y));
        }
    }
}
