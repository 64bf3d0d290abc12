//! What each leg of the tour shows, and says.

use glam::DVec3;

use crate::support::camera::Heading;
use crate::world::{CullMethod, CulledView, View};

/// A part of the tour that shows one thing about culling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum Leg {
    /// Low over the ground.
    Surface,
    /// Facing rising ground, from close by.
    Hill,
    /// Standing still, with culling off.
    #[strum(to_string = "Culling off")]
    CullingOff,
    /// At the same place, with culling on again.
    #[strum(to_string = "Culling on")]
    CullingOn,
    /// The depth buffer fills, over the picture.
    #[strum(to_string = "Depth buffer")]
    DepthBuffer,
    /// The culling camera is held, and another flies round what it drew.
    #[strum(to_string = "Fly round")]
    FlyRound,
    /// Underground.
    Cave,
    /// Rising, and then looking down, with the outline.
    Aerial,
    /// At the same place, with the sweep.
    Sweep,
}

/// One moment of the tour.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scene {
    /// The leg that it is in.
    pub leg: Leg,
    /// The culling camera's.
    pub view: View,
    /// Where it is watched from, while that camera is held.
    pub outside: Option<View>,
    /// The share of the depth buffer's filling that lies over the picture.
    pub filling: Option<f32>,
}

impl Scene {
    /// `share` is how much of the leg has passed.
    pub(super) fn new(leg: Leg, view: View, share: f64) -> Self {
        Self {
            leg,
            view,
            outside: (leg == Leg::FlyRound).then(|| circling(view, share)),
            // It is whole for the last quarter, so that there is time to see it.
            filling: (leg == Leg::DepthBuffer).then(|| (share / 0.75).min(1.0) as f32),
        }
    }
}

impl Leg {
    /// The culler that this leg is shown with, where the presenter has chosen `chosen`.
    pub fn method(self, chosen: CullMethod) -> CullMethod {
        match (self, chosen) {
            (Self::CullingOff, _) => CullMethod::Frustum,
            (Self::Sweep, _) => CullMethod::Sweep,
            (Self::Aerial, _)
            | (Self::DepthBuffer, CullMethod::Graph)
            | (Self::CullingOn | Self::DepthBuffer | Self::FlyRound, CullMethod::Frustum) => CullMethod::Outline,
            _ => chosen,
        }
    }

    /// What to tell the audience while this cull is on screen. Its figures are the cull's own.
    pub fn caption(self, culled: &CulledView) -> String {
        let share = culled.funnel.culled_percent();
        let sentence = match (self, culled.settings.method) {
            (_, CullMethod::Frustum) => "Culling is off: everything in the frustum is drawn, seen or not.",
            (Self::Surface, _) => "On the surface, the ground hides whatever lies below it.",
            (Self::Hill, _) => "Close to a hill, the land behind it is hidden too.",
            (Self::CullingOff | Self::CullingOn, _) => {
                return format!("Culling is on: the same picture, from {share} fewer sections.");
            }
            (Self::DepthBuffer, CullMethod::Graph) => "The graph search needs no depth buffer.",
            (Self::DepthBuffer, _) => "Near blocks fill a small buffer first. A section behind all of it is culled.",
            (Self::FlyRound, _) => "The frame is frozen. From outside, only what was drawn has blocks.",
            (Self::Cave, _) => "Underground, rock hides nearly the whole world.",
            (Self::Aerial | Self::Sweep, CullMethod::Outline) => {
                return format!("From the air the outline culls {share}: it uses small cubes only near the eye.");
            }
            (Self::Aerial | Self::Sweep, CullMethod::Sweep) => {
                return format!("From the air the sweep culls {share}: it uses single blocks at any distance.");
            }
            (Self::Aerial | Self::Sweep, CullMethod::Graph) => return format!("From the air the graph culls {share}."),
        };
        sentence.to_owned()
    }
}

/// Pulls up and back from a view, goes once round what lies ahead of it, and comes back.
fn circling(view: View, share: f64) -> View {
    /// In blocks.
    const AHEAD: f64 = 70.0;
    const RADIUS: f64 = 170.0;
    const PITCH: f64 = -38.0;
    let eased = |share: f64| share * share * (3.0 - 2.0 * share);
    let start = Heading::from_direction(view.forward.normalize());
    let target = view.eye + Heading { pitch: 0.0, ..start }.direction() * AHEAD - DVec3::Y * 0.3 * AHEAD;
    let away = eased((5.0 * share.min(1.0 - share)).clamp(0.0, 1.0));
    let round = Heading { yaw: start.yaw + 360.0 * eased(share), pitch: PITCH };
    let heading = Heading { pitch: start.pitch + (PITCH - start.pitch) * away, ..round };
    View { eye: view.eye.lerp(target - round.direction() * RADIUS, away), forward: heading.direction() }
}
