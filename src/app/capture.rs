//! Saving or copying a view as it is on screen, with its legend and marks.

use std::sync::Arc;

use crossbeam_channel::{Receiver, TryRecvError, bounded};
use egui::{ColorImage, Id, Modal, Rect};
use image::RgbaImage;

use super::services::Services;
use super::widgets::Canvases;
use super::widgets::export::{Destination, Export};
use crate::support::error::invalid;
use crate::support::{Source, output};

/// The menu that asked must have faded before the picture is taken.
const FRAMES_TO_CLEAR: u32 = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Save,
    Copy,
}

#[derive(Default)]
pub struct Capture {
    /// The view that the pointer was last over.
    last_hovered: Option<String>,
    asked: Option<(Purpose, u32)>,
    /// Waiting for the screenshot.
    taking: Option<(Purpose, String, Receiver<ColorImage>)>,
    /// Waiting to be saved.
    taken: Option<(String, Arc<ColorImage>)>,
    export: Export,
}

impl Capture {
    pub fn ask(&mut self, purpose: Purpose) {
        self.asked = Some((purpose, FRAMES_TO_CLEAR));
    }

    pub fn is_busy(&self) -> bool {
        self.asked.is_some() || self.taking.is_some() || self.export.is_running()
    }

    /// Runs after the panels. `inputs` are never written over.
    pub fn update(&mut self, inputs: &[Source], services: &mut Services) {
        let (ctx, canvases) = (&services.ctx.clone(), Canvases::take(&services.ctx));
        self.last_hovered = canvases.hovered.or(self.last_hovered.take());
        self.receive(services);
        match self.asked.take() {
            Some((purpose, 0)) => {
                let weight =
                    |(name, rect): &(String, Rect)| (Some(name) == self.last_hovered.as_ref(), rect.area() as u32);
                let view = canvases
                    .all
                    .into_iter()
                    .max_by_key(weight)
                    .ok_or_else(|| invalid!("No view is open to take a picture of."));
                self.taking = services.messages.report(view).map(|(name, rect)| {
                    let ((sender, picture), rect, scale) =
                        (bounded(1), rect.intersect(ctx.content_rect()), ctx.pixels_per_point());
                    ctx.request_screenshot(move |window| _ = sender.send(window.region(&rect, Some(scale))));
                    (purpose, name, picture)
                });
            }
            waiting => self.asked = waiting.map(|(purpose, frames)| (purpose, frames - 1)),
        }
        if self.asked.is_some() || self.taking.is_some() {
            ctx.request_repaint();
        }
        self.export.update(services);
        self.save_dialog(inputs, services);
    }

    fn receive(&mut self, services: &mut Services) {
        let Some((purpose, name, picture)) = self.taking.take() else { return };
        let picture = match picture.try_recv() {
            Ok(picture) => picture,
            Err(TryRecvError::Empty) => return self.taking = Some((purpose, name, picture)),
            Err(TryRecvError::Disconnected) => {
                return services.messages.show_error(&invalid!("This window can't be read back."));
            }
        };
        if purpose == Purpose::Copy {
            services.notice(format!("Copied the {}.", name.to_lowercase()));
            services.ctx.copy_image(picture);
        } else {
            self.taken = Some((name, Arc::new(picture)));
        }
    }

    fn save_dialog(&mut self, inputs: &[Source], services: &mut Services) {
        let Some((name, picture)) = self.taken.clone() else { return };
        let dialog = Modal::new(Id::unique("save picture")).show(&services.ctx.clone(), |ui| {
            ui.set_width(380.0);
            ui.heading(format!("{name}, {}x{}", picture.width(), picture.height()));
            let path = self.export.show(ui, "Save", Destination::File("seamscope.png"), services);
            ui.separator();
            (path, ui.button("Close").clicked())
        });
        if dialog.inner.1 || dialog.should_close() {
            self.taken = None;
            self.export.forget_outcome();
        }
        if let Some(path) = dialog.inner.0 {
            let inputs = inputs.to_vec();
            self.export.start(services, path, move |path, _| {
                let path = if Source::from(path).extension() == "png" {
                    path.to_owned()
                } else {
                    path.with_added_extension("png")
                };
                let image = RgbaImage::from_fn(picture.width() as u32, picture.height() as u32, |x, y| {
                    picture[(x as usize, y as usize)].to_opaque().to_array().into()
                });
                output::write_png(&path, &inputs, &image).map(|()| format!("Saved {}.", path.display()))
            });
        }
    }
}
