//! The layers that lie beyond a face, and the part of each that can be under the open pixels of its mask.

use std::ops::Range;

use glam::{DVec2, IVec2, IVec3};

use super::open_mask::{HALF, Pixels};
use crate::world::blocks::face::Face;
use crate::world::cull::CullInput;
use crate::world::cull::frustum::MARGIN;
use crate::world::store::slices::SLICE_AXES;
use crate::world::{BlockPos, SectionPos};

/// The sections in range, as one face sees them. They are counted from the eye's, and blocks from its lowest corner.
pub(crate) struct Layers {
    face: Face,
    origin: SectionPos,
    /// Along u and v.
    eye: DVec2,
    /// How far the eye is into its own layer. Depths and steps grow away from it, whichever way the face looks.
    eye_depth: f64,
    /// The first section along u and v, and one past the last.
    limits: [IVec2; 2],
    /// Those that can show, from the nearest.
    pub steps: Range<i32>,
}

/// A rectangle of a layer's sections. A place in it is counted from its first, along u and v.
#[derive(Clone, Copy)]
pub(crate) struct LayerArea {
    pub face: Face,
    /// The depth of its near side.
    pub near: f64,
    /// In blocks from the lowest corner of its first section.
    pub eye: DVec2,
    /// In sections. The render distance keeps each side under 256.
    pub size: IVec2,
    pub first: SectionPos,
    /// The directions of u and v.
    across: [IVec3; 2],
}

impl Layers {
    #[inline(always)]
    pub(crate) fn new(input: &CullInput<'_>, face: Face) -> Self {
        let origin = BlockPos::containing(input.camera.eye).section();
        let eye = input.camera.eye - origin.corner().0.as_dvec3();
        let [first, end] = input.range().map(|corner| corner.0 - origin.0);
        let axis = face.axis;
        let [u, v] = SLICE_AXES[axis];
        let eye_depth = if face.is_positive { eye[axis] } else { 16.0 - eye[axis] };
        let steps = if face.is_positive { first[axis]..end[axis] } else { 1 - end[axis]..1 - first[axis] };
        let behind = if eye_depth < MARGIN.into() { -1 } else { 0 };
        Self {
            face,
            origin,
            eye: DVec2::new(eye[u], eye[v]),
            eye_depth,
            limits: [first, end].map(|limit| IVec2::new(limit[u], limit[v])),
            steps: steps.start.max(behind)..steps.end,
        }
    }

    /// The part of a layer that lies under `pixels`.
    #[inline(always)]
    pub(crate) fn area(&self, step: i32, pixels: Pixels) -> LayerArea {
        let near = f64::from(step) * 16.0 - self.eye_depth;
        let Pixels([left, below, right, above]) = pixels;
        let low = IVec2::new(left, below).as_dvec2() / HALF - 1.0;
        let high = 1.0 - IVec2::new(right, above).as_dvec2() / HALF;
        let low = (low * near.max(0.0)).min(low * (near + 16.0));
        let high = (high * near.max(0.0)).max(high * (near + 16.0));
        // Half a block covers the margins of both tests and occluders.
        let section = |offset: DVec2| ((self.eye + offset) / 16.0).floor().as_ivec2();
        let first = section(low - 0.5).max(self.limits[0]);
        let end = (section(high + 0.5) + 1).min(self.limits[1]);
        let across = SLICE_AXES[self.face.axis].map(|axis| IVec3::AXES[axis]);
        LayerArea {
            face: self.face,
            near,
            eye: self.eye - (first * 16).as_dvec2(),
            size: (end - first).max(IVec2::ZERO),
            first: SectionPos(self.origin.0 + self.face.normal() * step + across[0] * first.x + across[1] * first.y),
            across,
        }
    }
}

impl LayerArea {
    #[inline(always)]
    pub(crate) fn section(&self, place: IVec2) -> SectionPos {
        SectionPos(self.first.0 + self.across[0] * place.x + self.across[1] * place.y)
    }
}
