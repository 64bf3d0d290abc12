//! First-person flight.

use egui::{Key, Response};
use glam::DVec3;

use crate::app::keyboard::Keyboard;
use crate::support::camera::{Camera, Heading};
use crate::world::{ASPECT, FARTHEST, View};

const DEGREES_PER_POINT: f64 = 0.2;
const SPRINT: f64 = 4.0;
/// In seconds. After a stall the camera doesn't leap.
const LONGEST_STEP: f32 = 0.1;

pub(crate) struct Flight {
    pub eye: DVec3,
    pub heading: Heading,
    /// Of the Camera panel.
    pub aspect: f64,
    /// In blocks a second.
    pub speed: f64,
}

impl Default for Flight {
    fn default() -> Self {
        Self { eye: DVec3::ZERO, heading: Heading { yaw: 0.0, pitch: 0.0 }, aspect: ASPECT, speed: 16.0 }
    }
}

impl Flight {
    pub(crate) fn go_to(&mut self, view: View) {
        self.eye = view.eye;
        self.heading = Heading::from_direction(view.forward.normalize());
    }

    pub(crate) fn view(&self) -> View {
        View { eye: self.eye, forward: self.heading.direction() }
    }

    pub(crate) fn camera(&self) -> Camera {
        self.view().camera(self.aspect)
    }

    /// Moves by the keys that are down: WASD, Q and E for down and up, and Shift for speed. Returns
    /// whether it moved.
    pub(crate) fn fly(&mut self, ctx: &egui::Context, keyboard: &Keyboard) -> bool {
        let camera = self.camera();
        let axis = |ahead: Key, back: Key| f64::from(keyboard.is_held(ahead)) - f64::from(keyboard.is_held(back));
        let direction = camera.forward * axis(Key::W, Key::S)
            + camera.right() * axis(Key::D, Key::A)
            + DVec3::Y * axis(Key::E, Key::Q);
        let seconds = f64::from(ctx.input(|input| input.stable_dt.min(LONGEST_STEP)));
        let sprint = if ctx.input(|input| input.modifiers.shift) { SPRINT } else { 1.0 };
        let step = direction.normalize_or_zero() * seconds * sprint;
        if step != DVec3::ZERO {
            self.eye = (self.eye + step * self.speed).clamp(DVec3::splat(-FARTHEST), DVec3::splat(FARTHEST));
            ctx.request_repaint();
        }
        step != DVec3::ZERO
    }

    /// Turns with a drag over the view. Returns whether it turned.
    pub(crate) fn look(&mut self, response: &Response) -> bool {
        let drag = response.drag_delta();
        if drag != egui::Vec2::ZERO {
            self.heading.turn(f64::from(drag.x) * DEGREES_PER_POINT, f64::from(-drag.y) * DEGREES_PER_POINT);
        }
        drag != egui::Vec2::ZERO
    }
}
