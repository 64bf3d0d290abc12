//! Closing the cracks between single blocks that are seen head-on.
//!
//! An occluder fills only the pixels that it covers wholly. Seen along the face that two blocks share, their outlines
//! meet without overlapping, so that a solid wall would have a line of open pixels. One block then reaches into the other.

use glam::{IVec3, UVec2, Vec3};

use crate::support::camera::Camera;
use crate::world::BlockPos;
use crate::world::store::built_columns::Cullable;

/// How far a block reaches into its neighbour. That is over a pixel as far out as single blocks usually occlude.
const OVERLAP: f32 = 0.5;

pub(super) struct Joints<'a> {
    blocks: &'a dyn Cullable,
    /// The longer side of a pixel, at a depth of 1.
    pixel: f32,
}

impl<'a> Joints<'a> {
    pub(super) fn new(blocks: &'a dyn Cullable, camera: &Camera, buffer: UVec2) -> Self {
        let height = 2.0 * (camera.vertical_fov / 2.0).to_radians().tan();
        let pixel = (height / f64::from(buffer.y)).max(height * camera.aspect / f64::from(buffer.x));
        Self { blocks, pixel: pixel as f32 }
    }

    /// The size of the box that an opaque block occludes with, all of which is opaque. `min` is its corner from the eye.
    #[inline(always)]
    pub(super) fn size_of(&self, block: IVec3, min: Vec3) -> Vec3 {
        // Two outlines overlap by about the shared face's offset from the eye, over the square of their distance.
        let least_offset = self.pixel * (min + 0.5).length_squared();
        let may_crack = (min + 1.0).abs().cmplt(Vec3::splat(least_offset));
        let mut reach = IVec3::ZERO;
        for axis in (0..3).filter(|axis| may_crack.test(*axis)) {
            let next = block + IVec3::AXES[axis];
            let is_opaque = |x: i32, y: i32| self.blocks.is_opaque(BlockPos(next + IVec3::new(x, y, 0)));
            if (0..=reach.x).all(|x| (0..=reach.y).all(|y| is_opaque(x, y))) {
                reach[axis] = 1;
            }
        }
        1.0 + OVERLAP * reach.as_vec3()
    }
}
