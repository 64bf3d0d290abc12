//! Any view of a cull as a finished picture. The window saves, and `world render` draws, through this alone.

pub(crate) mod holes;
mod lettering;

use clap::{Args, ValueEnum};
use glam::{DVec2, UVec2};
use image::{Rgba, RgbaImage, imageops};
use serde::Serialize;

use self::holes::hole_picture;
use self::lettering::{BOTTOM_MIDDLE, Line, TOP_LEFT, TOP_RIGHT, draw_card};
use super::depth_picture::{MaskLayout, OPEN_COLOUR, UNOPENED_COLOUR, depth_colours, depth_picture, usual_depth_range};
use super::observer::{self, Observed, ObserverSettings};
use super::{MeshBuffer, WorldRenderer};
use crate::render::{Gpu, Target};
use crate::support::Result;
use crate::support::camera::Camera;
use crate::support::error::invalid;
use crate::support::settings::parse;
use crate::world::report::verification::headline;
use crate::world::{CulledView, Verification};

/// How much of the depth buffer shows where it lies over the camera's view.
pub(crate) const OVERLAY_OPACITY: f32 = 0.7;

#[derive(ValueEnum, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub(crate) enum WorldView {
    /// What the camera sees
    #[default]
    Camera,
    /// The software depth buffer
    Depth,
    /// The sweep's bit masks, side by side
    Masks,
    /// The same frame from outside, with the culled sections marked
    Observer,
}

#[derive(Args, Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[command(about = None, long_about = None)]
pub(crate) struct PictureSettings {
    /// What the picture shows
    #[arg(long, value_enum, default_value_t)]
    pub view: WorldView,

    /// Write the counts on the picture, with what its colours mean
    #[arg(long)]
    pub legend: bool,

    /// In the camera view, lay the depth buffer over the picture
    #[arg(long)]
    pub overlay: bool,

    /// Show the depth buffer and the occluders as they were after this share of the work [default: 1]
    #[arg(long, value_name = "SHARE", value_parser = parse::within(0.0..=1.0_f32))]
    pub replay: Option<f32>,

    /// The depths, in blocks, at the two ends of the colour scale [default: by the render distance]
    #[arg(long, value_name = "NEAR,FAR", value_parser = depth_range)]
    pub depth_range: Option<[f32; 2]>,

    #[command(flatten)]
    pub observer: ObserverSettings,
}

fn depth_range(text: &str) -> Result<[f32; 2], String> {
    let range = parse::numbers(text).ok().filter(|[near, far]| 0.0 < *near && near < far);
    range.ok_or_else(|| "expected two depths above 0, the nearer first".to_owned())
}

/// All that a picture is of.
pub(crate) struct Subject<'a> {
    /// Traced, if [`PictureSettings::needs_trace`].
    pub culled: &'a CulledView,
    pub verification: Option<&'a Verification>,
    /// The observer's camera, of any aspect. `None` is its usual place.
    pub outside: Option<Camera>,
    /// A sentence along the bottom, if there is a legend.
    pub caption: Option<String>,
}

impl PictureSettings {
    pub(crate) fn needs_gpu(&self) -> bool {
        matches!(self.view, WorldView::Camera | WorldView::Observer)
    }

    pub(crate) fn needs_trace(&self) -> bool {
        self.overlay || self.view != WorldView::Camera
    }
}

/// Keeps its meshes from one picture to the next.
pub(crate) struct Painter {
    /// `None` can paint only the depth buffer and the masks.
    scenery: Option<(Gpu, WorldRenderer, MeshBuffer)>,
}

impl Painter {
    pub(crate) fn new(gpu: Option<&Gpu>) -> Self {
        Self { scenery: gpu.map(|gpu| (gpu.clone(), WorldRenderer::new(gpu), MeshBuffer::new(gpu))) }
    }

    /// What has a shape of its own keeps it, between black bars.
    pub(crate) fn paint(
        &mut self,
        subject: &Subject<'_>,
        settings: &PictureSettings,
        size: UVec2,
    ) -> Result<RgbaImage> {
        let culled = subject.culled;
        let replay = settings.replay.unwrap_or(1.0);
        let range = settings.depth_range.unwrap_or_else(|| usual_depth_range(culled.settings.distance));
        let depth = || culled.replayed_depth(replay).map(|depth| depth_picture(&depth, range));
        let camera_size = fitted(culled.camera.aspect, size);
        let part = match settings.view {
            WorldView::Camera => {
                let mut picture = self.scenery(subject, settings, camera_size)?;
                if let Some(depth) = settings.overlay.then(depth).flatten() {
                    lay_over(&mut picture, &depth, OVERLAY_OPACITY);
                }
                if let Some(verification) = subject.verification.filter(|verification| !verification.wrong.is_empty()) {
                    lay_over(&mut picture, &hole_picture(verification), 1.0);
                }
                picture
            }
            WorldView::Observer => self.scenery(subject, settings, size)?,
            WorldView::Depth => {
                let why_not = "only outline and sweep have a depth buffer, and only with the eye outside opaque blocks";
                scaled(&depth().ok_or_else(|| invalid!("{why_not}"))?, camera_size)
            }
            WorldView::Masks => {
                let why_not = "only --method sweep has masks, and only with the eye outside opaque blocks";
                let masks = MaskLayout::new(culled).ok_or_else(|| invalid!("{why_not}"))?;
                scaled(
                    &masks.picture(replay, range),
                    fitted(f64::from(masks.size().x) / f64::from(masks.size().y), size),
                )
            }
        };
        let mut whole = RgbaImage::from_pixel(size.x, size.y, Rgba([0, 0, 0, u8::MAX]));
        let corner = (size - UVec2::from(part.dimensions())) / 2;
        imageops::replace(&mut whole, &part, corner.x.into(), corner.y.into());
        if settings.legend {
            let counts = [Line::plain(headline(culled, subject.verification), 2.0), Line::plain(culled.counts(), 0.9)];
            draw_card(&mut whole, TOP_LEFT, &counts);
            draw_card(&mut whole, TOP_RIGHT, &legend(subject, settings, range));
            let caption = subject.caption.as_deref().or(culled.hint());
            draw_card(&mut whole, BOTTOM_MIDDLE, caption.map(|caption| Line::plain(caption, 1.0)).as_slice());
        }
        // Blending may round an alpha down.
        for pixel in whole.pixels_mut() {
            pixel[3] = u8::MAX;
        }
        Ok(whole)
    }

    fn scenery(&mut self, subject: &Subject<'_>, settings: &PictureSettings, size: UVec2) -> Result<RgbaImage> {
        let (gpu, renderer, buffer) = self.scenery.as_mut().ok_or_else(|| invalid!("this view needs a GPU"))?;
        let culled = subject.culled;
        let target = Target::new(gpu, size)?;
        let meshes = buffer.upload(culled)?;
        if settings.view == WorldView::Camera {
            renderer.draw_camera(culled, &meshes, &target);
        } else {
            let mut usual = settings.observer.usual_orbit(culled);
            usual.target += culled.camera.eye;
            let camera = Camera { aspect: target.aspect(), ..subject.outside.unwrap_or_else(|| usual.camera(1.0)) };
            let visible =
                subject.verification.filter(|verified| verified.mismatch.is_none()).map(|verified| &*verified.visible);
            let observed =
                Observed { culled, visible, settings: settings.observer, replay: settings.replay.unwrap_or(1.0) };
            renderer.draw_observer(&observed, &meshes, &camera, &target);
        }
        target.image(gpu)
    }
}

/// A line for each colour that the picture gives a meaning.
fn legend(subject: &Subject<'_>, settings: &PictureSettings, [near, far]: [f32; 2]) -> Vec<Line> {
    if settings.view == WorldView::Observer {
        let marks = settings.observer.legend(subject.verification.is_some());
        return marks.into_iter().map(|(colour, name)| Line::naming(colour, name)).collect();
    }
    let mut lines = Vec::new();
    let mut add = |is_shown: bool, colour, name: &str| lines.extend(is_shown.then(|| Line::naming(colour, name)));
    let has_wrong = subject.verification.is_some_and(|verification| !verification.wrong.is_empty());
    add(settings.view == WorldView::Camera && has_wrong, observer::WRONG_COLOUR, "Wrongly culled");
    let has_depth = settings.needs_trace() && subject.culled.trace.as_ref().is_some_and(|trace| trace.depth.is_some());
    for share in [0.0, 1.0 / 3.0, 2.0 / 3.0, 1.0] {
        let depth = (near * (far / near).powf(share)).round();
        add(has_depth, depth_colours([near, far])(depth), &format!("{depth} blocks"));
    }
    add(has_depth, OPEN_COLOUR, "Open");
    add(settings.view == WorldView::Masks, UNOPENED_COLOUR, "Outside the frustum");
    lines
}

/// The largest size of this aspect within `size`. A bar of under a pixel is left out.
fn fitted(aspect: f64, size: UVec2) -> UVec2 {
    let room = size.as_dvec2();
    let inner = DVec2::new(room.y * aspect, room.x / aspect).min(room);
    if (room - inner).max_element() <= 1.0 { size } else { inner.round().as_uvec2().max(UVec2::ONE) }
}

fn scaled(picture: &RgbaImage, size: UVec2) -> RgbaImage {
    imageops::resize(picture, size.x, size.y, imageops::Nearest)
}

fn lay_over(picture: &mut RgbaImage, top: &RgbaImage, opacity: f32) {
    let mut top = scaled(top, picture.dimensions().into());
    for pixel in top.pixels_mut() {
        pixel[3] = (f32::from(pixel[3]) * opacity) as u8;
    }
    imageops::overlay(picture, &top, 0, 0);
}
