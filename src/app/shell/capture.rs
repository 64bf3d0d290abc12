//! Saving or copying a view as it is on screen, with its legend and marks.

use std::sync::Arc;

use crossbeam_channel::{Receiver, TryRecvError, bounded};
use egui::{ColorImage, Id, Modal, Rect};
use image::RgbaImage;

use crate::app::services::Services;
use crate::app::widgets::export::{Destination, Export};
use crate::app::widgets::{self, Canvases};
use crate::support::Source;
use crate::support::error::invalid;
use crate::support::output::{self, FileKind};

/// The menu that asked must have faded before the picture is taken.
const FRAMES_TO_CLEAR: u32 = 3;
const NO_VIEW: &str = "No view is in sight to take a picture of. Open one from the View menu, enlarge the window, or zoom out with Ctrl and -.";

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
    taking: Option<(Purpose, String, Receiver<Option<ColorImage>>)>,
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

    /// Whether a picture is being taken to be saved.
    pub fn is_dialog_coming(&self) -> bool {
        matches!(self.asked, Some((Purpose::Save, _))) || matches!(self.taking, Some((Purpose::Save, ..)))
    }

    /// Runs after the panels. `inputs` are never written over.
    pub fn update(&mut self, inputs: &[Source], services: &mut Services) {
        let ctx = &services.ctx.clone();
        let canvases = Canvases::take(&services.ctx);
        self.last_hovered = canvases.hovered.or(self.last_hovered.take());
        self.receive(services);
        if self.is_dialog_coming() {
            self.export.type_ahead(ctx);
        }
        match self.asked.take() {
            Some((purpose, 0)) => self.take(purpose, canvases.all, services),
            waiting => self.asked = waiting.map(|(purpose, frames)| (purpose, frames - 1)),
        }
        if self.asked.is_some() || self.taking.is_some() {
            ctx.request_repaint();
        }
        self.export.update(services);
        self.save_dialog(inputs, services);
    }

    fn take(&mut self, purpose: Purpose, views: Vec<(String, Rect)>, services: &mut Services) {
        let weight = |(name, rect): &(String, Rect)| (Some(name) == self.last_hovered.as_ref(), rect.area() as u32);
        let Some((name, rect)) = views.into_iter().max_by_key(weight) else {
            return services.messages.show_error(&invalid!("{NO_VIEW}"));
        };
        let in_pixels = rect * services.ctx.pixels_per_point();
        let (sender, picture) = bounded(1);
        services.ctx.request_screenshot(move |window| _ = sender.send(cropped(&window, in_pixels)));
        self.taking = Some((purpose, name, picture));
    }

    fn receive(&mut self, services: &mut Services) {
        let Some((purpose, name, picture)) = self.taking.take() else { return };
        let picture = match picture.try_recv() {
            Ok(Some(picture)) => picture,
            Ok(None) => return services.messages.show_error(&invalid!("{NO_VIEW}")),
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
            self.export.focus();
        }
    }

    fn save_dialog(&mut self, inputs: &[Source], services: &mut Services) {
        let Some((name, picture)) = self.taken.clone() else { return };
        let dialog = Modal::new(Id::unique("save picture")).show(&services.ctx.clone(), |ui| {
            widgets::set_dialog_width(ui, 380.0);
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
            self.export.start_file(services, path, FileKind::Png, inputs.to_vec(), move |path, inputs, _| {
                let image = RgbaImage::from_fn(picture.width() as u32, picture.height() as u32, |x, y| {
                    picture[(x as usize, y as usize)].to_opaque().to_array().into()
                });
                output::write_png(path, inputs, &image).map(|()| format!("Saved {}.", path.display()))
            });
        }
    }
}

/// `None` if none of `pixels` is in the window, which may have shrunk since they were asked for.
fn cropped(window: &ColorImage, pixels: Rect) -> Option<ColorImage> {
    let whole = Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(window.width() as f32, window.height() as f32));
    let part = pixels.intersect(whole);
    (part.size().min_elem() >= 1.0).then(|| window.region(&part, None))
}
