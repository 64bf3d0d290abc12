//! Keeps a slow picture from slowing the window: after a change it is drawn at whatever resolution
//! fits a frame, and at rest it is sharpened a band of rows at a time. A fast GPU draws it whole at once.
//!
//! The sharp picture is shown only when it is whole: the edge between it and the draft would look like a seam.

use std::ops::Range;
use std::time::{Duration, Instant};

use egui::{Align2, Rect, Ui};
use glam::UVec2;

use crate::app::services::Services;
use crate::app::widgets::overlay;
use crate::app::widgets::picture::{LastDrawn, Redraw, Surface, pixels_of};
use crate::render::Target;
use crate::support::Result;

const FRAME_BUDGET: Duration = Duration::from_millis(30);
/// Any coarser, and the picture would say nothing.
const COARSEST_SCALE: f64 = 0.1;

pub(crate) struct Progressive<Key> {
    drawn: LastDrawn<Key>,
    redraw: Redraw,
    draft: Option<Surface>,
    sharp: Option<Surface>,
    sharp_rows: u32,
    /// What the rows drawn so far took.
    sharp_time: Duration,
    /// As measured on the last whole picture.
    seconds_per_pixel: f64,
}

impl<Key> Default for Progressive<Key> {
    fn default() -> Self {
        Self {
            drawn: LastDrawn::default(),
            redraw: Redraw::Never,
            draft: None,
            sharp: None,
            sharp_rows: 0,
            sharp_time: Duration::ZERO,
            seconds_per_pixel: 5e-7,
        }
    }
}

impl<Key: PartialEq> Progressive<Key> {
    pub(crate) fn is_refining(&self) -> bool {
        self.redraw == Redraw::Soon || self.sharp_share() < 1.0
    }

    fn sharp_share(&self) -> f32 {
        self.drawn.size().map_or(1.0, |size| self.sharp_rows as f32 / size.y as f32)
    }

    /// What the finished picture took at full resolution.
    pub(crate) fn time(&self) -> Option<Duration> {
        (!self.is_refining()).then_some(self.sharp_time)
    }

    /// `key` is all that the picture depends on, but for its size.
    pub(crate) fn show(
        &mut self,
        ui: &Ui,
        rect: Rect,
        services: &mut Services,
        key: Key,
        draw: impl FnOnce(&Target, Range<u32>),
    ) {
        let size = pixels_of(ui, rect);
        self.redraw = self.drawn.update(key, size, services);
        if self.redraw == Redraw::Now {
            self.sharp_rows = 0;
            self.sharp_time = Duration::ZERO;
        }
        if self.redraw != Redraw::Soon && self.is_refining() {
            let advanced = self.advance(size, services, draw);
            if services.messages.report(advanced).is_none() {
                self.sharp_rows = size.y;
            }
            ui.ctx().request_repaint();
        }
        let is_sharp = self.sharp_share() >= 1.0;
        if let Some(surface) = if is_sharp { &self.sharp } else { &self.draft } {
            surface.paint(ui, rect);
        }
        if !is_sharp {
            overlay::caption(ui, rect, Align2::RIGHT_BOTTOM, format!("Sharpening, {:.0}%", 100.0 * self.sharp_share()));
        }
    }

    fn advance(&mut self, size: UVec2, services: &Services, draw: impl FnOnce(&Target, Range<u32>)) -> Result<()> {
        let pixels = |size: UVec2| size.as_dvec2().element_product();
        let affordable = FRAME_BUDGET.as_secs_f64() / self.seconds_per_pixel / pixels(size);
        let timed = |surface: &Surface, rows: Range<u32>| {
            let start = Instant::now();
            draw(&surface.target, rows);
            services.gpu.wait().map(|()| start.elapsed())
        };
        if self.redraw == Redraw::Now && affordable < 1.0 {
            let draft_size = (size.as_dvec2() * affordable.sqrt().max(COARSEST_SCALE)).ceil().as_uvec2();
            let time = timed(Surface::sized(&mut self.draft, draft_size, services)?, 0..draft_size.y)?;
            // One slow frame may have been the driver finishing a shader, so the estimate rises by steps.
            self.seconds_per_pixel = (time.as_secs_f64() / pixels(draft_size)).min(2.0 * self.seconds_per_pixel);
            return Ok(());
        }
        let band = (f64::from(size.y) * affordable).max(16.0) as u32;
        let rows = self.sharp_rows..self.sharp_rows.saturating_add(band).min(size.y);
        self.sharp_time += timed(Surface::sized(&mut self.sharp, size, services)?, rows.clone())?;
        self.sharp_rows = rows.end;
        if !self.is_refining() {
            self.seconds_per_pixel = self.sharp_time.as_secs_f64() / pixels(size);
        }
        Ok(())
    }
}
