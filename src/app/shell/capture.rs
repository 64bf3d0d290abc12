//! Saving or copying a view as it is on screen, with its legend and marks.

use std::sync::Arc;

use crossbeam_channel::{Receiver, TryRecvError, bounded};
use egui::{ColorImage, Id, Modal, Rect};
use image::RgbaImage;

use crate::app::services::Services;
use crate::app::widgets;
use crate::app::widgets::canvases::{CanvasInSight, Canvases};
use crate::app::widgets::export::{Destination, Export};
use crate::support::error::invalid;
use crate::support::output::{self, FileKind};
use crate::support::{Result, Source};

/// The menu that asked must have faded before the picture is taken.
const FRAMES_TO_CLEAR: u32 = 3;
const NO_VIEW: &str = "No view is in sight to take a picture of. Open one from the View menu, enlarge the window, or zoom out with Ctrl and -.";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Save,
    Copy,
}

#[derive(Default)]
pub(crate) struct Capture {
    /// The view that the pointer was last over.
    last_hovered: Option<String>,
    countdown: Option<Countdown>,
    screenshot: Option<PendingScreenshot>,
    unsaved: Option<UnsavedPicture>,
    export: Export,
}

/// A picture has been asked for.
struct Countdown {
    purpose: Purpose,
    frames_left: u32,
}

struct PendingScreenshot {
    purpose: Purpose,
    view_name: String,
    /// Gives `None` if the view has left the window meanwhile.
    picture: Receiver<Option<ColorImage>>,
}

#[derive(Clone)]
struct UnsavedPicture {
    view_name: String,
    picture: Arc<ColorImage>,
}

impl Capture {
    pub(crate) fn ask(&mut self, purpose: Purpose) {
        self.countdown = Some(Countdown { purpose, frames_left: FRAMES_TO_CLEAR });
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.is_taking() || self.export.is_running()
    }

    fn is_taking(&self) -> bool {
        self.countdown.is_some() || self.screenshot.is_some()
    }

    /// Whether a picture is being taken to be saved.
    pub(crate) fn is_dialog_coming(&self) -> bool {
        matches!(self.countdown, Some(Countdown { purpose: Purpose::Save, .. }))
            || matches!(self.screenshot, Some(PendingScreenshot { purpose: Purpose::Save, .. }))
    }

    /// Runs after the panels. `inputs` are never written over.
    pub(crate) fn update(&mut self, inputs: &[Source], services: &mut Services) {
        let canvases = Canvases::take(&services.ctx);
        if canvases.hovered.is_some() {
            self.last_hovered = canvases.hovered;
        }
        let received = self.receive_screenshot(services);
        services.messages.report(received);
        if self.is_dialog_coming() {
            self.export.type_ahead(&services.ctx);
        }
        match self.countdown {
            Some(Countdown { purpose, frames_left: 0 }) => {
                self.countdown = None;
                let requested = self.request_screenshot(purpose, canvases.all, &services.ctx);
                services.messages.report(requested);
            }
            Some(ref mut countdown) => countdown.frames_left -= 1,
            None => {}
        }
        if self.is_taking() {
            services.ctx.request_repaint();
        }
        self.export.update(services);
        self.save_dialog(inputs, services);
    }

    /// Of the view that the pointer was last over, or else of the largest.
    fn request_screenshot(&mut self, purpose: Purpose, views: Vec<CanvasInSight>, ctx: &egui::Context) -> Result<()> {
        let rank = |view: &CanvasInSight| (Some(&view.name) == self.last_hovered.as_ref(), view.rect.area() as u32);
        let view = views.into_iter().max_by_key(rank).ok_or_else(|| invalid!("{NO_VIEW}"))?;
        let in_pixels = view.rect * ctx.pixels_per_point();
        let (sender, picture) = bounded(1);
        ctx.request_screenshot(move |window| {
            // A newer request may have taken this one's place.
            let _ = sender.send(cropped(&window, in_pixels));
        });
        self.screenshot = Some(PendingScreenshot { purpose, view_name: view.name, picture });
        Ok(())
    }

    fn receive_screenshot(&mut self, services: &mut Services) -> Result<()> {
        let Some(screenshot) = self.screenshot.take() else { return Ok(()) };
        let picture = match screenshot.picture.try_recv() {
            Ok(Some(picture)) => picture,
            Ok(None) => return Err(invalid!("{NO_VIEW}")),
            Err(TryRecvError::Disconnected) => return Err(invalid!("This window can't be read back.")),
            Err(TryRecvError::Empty) => {
                self.screenshot = Some(screenshot);
                return Ok(());
            }
        };
        match screenshot.purpose {
            Purpose::Copy => {
                services.notice(format!("Copied the {}.", screenshot.view_name.to_lowercase()));
                services.ctx.copy_image(picture);
            }
            Purpose::Save => {
                self.unsaved = Some(UnsavedPicture { view_name: screenshot.view_name, picture: Arc::new(picture) });
                self.export.focus();
            }
        }
        Ok(())
    }

    fn save_dialog(&mut self, inputs: &[Source], services: &mut Services) {
        let Some(UnsavedPicture { view_name, picture }) = self.unsaved.clone() else { return };
        let mut chosen_path = None;
        let dialog = Modal::new(Id::unique("save picture")).show(&services.ctx.clone(), |ui| {
            widgets::set_dialog_width(ui, 380.0);
            ui.heading(format!("{view_name}, {}x{}", picture.width(), picture.height()));
            chosen_path = self.export.show(ui, "Save", Destination::File("seamscope.png"), services);
            ui.separator();
            ui.button("Close").clicked()
        });
        if dialog.inner || dialog.should_close() {
            self.unsaved = None;
            self.export.forget_outcome();
        }
        if let Some(path) = chosen_path {
            self.export.start_file(services, path, FileKind::Png, inputs.to_vec(), move |path, inputs, _| {
                output::write_png(path, inputs, &to_opaque_image(&picture))?;
                Ok(format!("Saved {}.", path.display()))
            });
        }
    }
}

fn to_opaque_image(picture: &ColorImage) -> RgbaImage {
    RgbaImage::from_fn(picture.width() as u32, picture.height() as u32, |x, y| {
        picture[(x as usize, y as usize)].to_opaque().to_array().into()
    })
}

/// `None` if none of `pixels` is in the window, which may have shrunk since they were asked for.
fn cropped(window: &ColorImage, pixels: Rect) -> Option<ColorImage> {
    let whole = Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(window.width() as f32, window.height() as f32));
    let part = pixels.intersect(whole);
    (part.size().min_elem() >= 1.0).then(|| window.region(&part, None))
}
