//! A 3D view's controls, and what is drawn over it in 3D.

use egui::{Align2, FontId, Painter, PointerButton, Pos2, Rect, Response, Stroke, vec2};
use glam::{DVec2, DVec3};

use super::zoom_input;
use crate::app::theme;
use crate::support::camera::{Camera, Orbit};

const DEGREES_PER_POINT: f64 = 0.35;

/// Drag orbits, right or middle drag pans, and the wheel zooms. Returns whether the view moved.
pub(crate) fn steer(orbit: &mut Orbit, response: &Response) -> bool {
    let before = *orbit;
    let drag = DVec2::new(response.drag_delta().x.into(), response.drag_delta().y.into());
    if drag != DVec2::ZERO && response.dragged_by(PointerButton::Primary) {
        orbit.heading.turn(drag.x * DEGREES_PER_POINT, -drag.y * DEGREES_PER_POINT);
    } else if drag != DVec2::ZERO {
        orbit.pan(drag / f64::from(response.rect.height()));
    }
    orbit.distance /= zoom_input(response);
    *orbit != before
}

pub(crate) fn aspect(rect: Rect) -> f64 {
    f64::from(rect.width().max(1.0) / rect.height().max(1.0))
}

/// Where a point is in a view, unless it is behind the camera.
pub(crate) fn project(camera: &Camera, rect: Rect, point: DVec3) -> Option<Pos2> {
    let clip = camera.offset_to_clip() * (point - camera.eye).as_vec3();
    (clip.z > 0.0).then(|| rect.center() + vec2(clip.x, -clip.y) / clip.z * rect.size() / 2.0)
}

/// Outlines a box, given in the order of [`crate::support::camera::box_corners`].
pub(crate) fn wire_box(painter: &Painter, camera: &Camera, rect: Rect, corners: [DVec3; 8], stroke: Stroke) {
    let corners = corners.map(|corner| project(camera, rect, corner));
    for corner in 0..8 {
        for axis_bit in [1, 2, 4] {
            // Each edge is drawn once, from its low end.
            if corner & axis_bit == 0
                && let Some(low) = corners[corner]
                && let Some(high) = corners[corner | axis_bit]
            {
                painter.line_segment([low, high], stroke);
            }
        }
    }
}

/// Shows, in the top right corner, which way x, y and z point. `axes` are their directions in the scene.
pub(crate) fn axis_gizmo(painter: &Painter, camera: &Camera, rect: Rect, axes: [DVec3; 3]) {
    const LENGTH: f32 = 19.0;
    let centre = rect.right_top() + vec2(-1.0, 1.0) * (LENGTH + 16.0);
    for ((axis, name), colour) in axes.into_iter().zip(["x", "y", "z"]).zip(theme::AXES) {
        let direction = vec2(axis.dot(camera.right()) as f32, -axis.dot(camera.up()) as f32);
        painter.line_segment([centre, centre + direction * LENGTH], Stroke::new(1.5, colour));
        painter.text(
            centre + direction * LENGTH + direction.normalized() * 7.0,
            Align2::CENTER_CENTER,
            name,
            FontId::proportional(12.0),
            colour,
        );
    }
}
