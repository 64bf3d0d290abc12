//! Saving or copying a view as it is on screen, with its legend and marks. A view that its workspace can draw again
//! is saved at any size.

use std::sync::Arc;

use crossbeam_channel::{Receiver, TryRecvError, bounded};
use egui::{ColorImage, DragValue, Id, Modal, Rect, Ui};
use glam::UVec2;
use image::RgbaImage;

use crate::app::services::Services;
use crate::app::widgets;
use crate::app::widgets::canvases::{CanvasInSight, Canvases};
use crate::app::widgets::export::{Destination, Export};
use crate::app::workspace::PictureMaker;
use crate::app::workspace::docked::AnyWorkspace;
use crate::support::error::invalid;
use crate::support::limits::IMAGE_SIDE;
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
    size: UVec2,
    /// The width over the height that it had on screen, if it can be drawn at another size.
    aspect: Option<f64>,
    make: PictureMaker,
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
    pub(crate) fn update(&mut self, workspace: &dyn AnyWorkspace, inputs: &[Source], services: &mut Services) {
        let canvases = Canvases::take(&services.ctx);
        if canvases.hovered.is_some() {
            self.last_hovered = canvases.hovered;
        }
        let received = self.receive_screenshot(workspace, services);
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

    fn receive_screenshot(&mut self, workspace: &dyn AnyWorkspace, services: &mut Services) -> Result<()> {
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
                let size = UVec2::new(picture.width() as u32, picture.height() as u32);
                let maker = workspace.picture_maker(&screenshot.view_name, services);
                let aspect = maker.is_some().then(|| f64::from(size.x) / f64::from(size.y));
                let make = maker.unwrap_or_else(|| Arc::new(move |_, _| Ok(to_opaque_image(&picture))));
                self.unsaved = Some(UnsavedPicture { view_name: screenshot.view_name, size, aspect, make });
                self.export.focus();
            }
        }
        Ok(())
    }

    fn save_dialog(&mut self, inputs: &[Source], services: &mut Services) {
        let Some(unsaved) = &mut self.unsaved else { return };
        let mut chosen_path = None;
        let dialog = Modal::new(Id::unique("save picture")).show(&services.ctx.clone(), |ui| {
            widgets::set_dialog_width(ui, 380.0);
            ui.heading(format!("{}, {}x{}", unsaved.view_name, unsaved.size.x, unsaved.size.y));
            if let Some(aspect) = unsaved.aspect {
                size_fields(ui, &mut unsaved.size, aspect);
            }
            chosen_path = self.export.show(ui, "Save", Destination::File("seamscope.png"), services);
            ui.separator();
            ui.button("Close").clicked()
        });
        let UnsavedPicture { size, make, .. } = unsaved.clone();
        if dialog.inner || dialog.should_close() {
            self.unsaved = None;
            self.export.forget_outcome();
        }
        if let Some(path) = chosen_path {
            self.export.start_file(services, path, FileKind::Png, inputs.to_vec(), move |path, inputs, progress| {
                output::write_png(path, inputs, &make(size, progress)?)?;
                Ok(format!("Saved {}.", path.display()))
            });
        }
    }
}

/// A new width takes the height with it.
fn size_fields(ui: &mut Ui, size: &mut UVec2, aspect: f64) {
    let longest = IMAGE_SIDE.most as u32;
    let field = |ui: &mut Ui, name: &str, side: &mut u32| {
        ui.label(name);
        ui.add(DragValue::new(side).range(1..=longest).speed(4.0))
            .accessible_name(format!("{name} in pixels"))
            .changed()
    };
    ui.horizontal(|ui| {
        if field(ui, "Width", &mut size.x) {
            size.y = ((f64::from(size.x) / aspect).round() as u32).clamp(1, longest);
        }
        field(ui, "Height", &mut size.y);
    });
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
