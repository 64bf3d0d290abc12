//! The baseline: a section is drawn if its bounds touch the view frustum.

use glam::{IVec3, Vec3A, Vec4};

use super::{CullInput, CullStage, CullTrace, Culler, DrawList};
use crate::support::camera::Camera;
use crate::world::store::built_section::BuiltSection;
use crate::world::{BlockPos, ColumnPos, SectionPos};

/// In blocks. Covers rounding, and the hair by which the renderer widens faces to close cracks.
pub(crate) const MARGIN: f32 = 1.0 / 32.0;
/// The bits of a position that break ties. They tell apart all the sections that can be in range.
const TIE_BITS: IVec3 = IVec3::new(0x3ff, 0xffff, 0x3ff);

pub(crate) struct FrustumCuller;

impl Culler for FrustumCuller {
    fn cull(&self, input: &CullInput<'_>, trace: &mut Option<CullTrace>) -> DrawList {
        let drawn = candidates(input).iter().map(|built| built.position).collect();
        CullTrace::lap(trace, CullStage::Frustum);
        DrawList { drawn, ..DrawList::default() }
    }
}

/// The sections in range and in the frustum, in [`drawing_order`].
pub(crate) fn candidates<'a>(input: &CullInput<'a>) -> Vec<&'a BuiltSection> {
    let eye = input.camera.eye;
    let frustum = Frustum::new(input.camera);
    let eye_section = BlockPos::containing(eye).section();
    let mut found: Vec<(u64, &BuiltSection)> = Vec::new();
    for (position, column) in input.columns.within(ColumnPos::containing(eye), input.distance) {
        let layers = column.layers();
        let extent = [position.section(layers.start).0, position.section(layers.end - 1).0 + 1];
        if frustum.touches(extent.map(|section| ((section * 16).as_dvec3() - eye).as_vec3())) {
            let touching = column.built_sections().filter(|built| frustum.touches(built.bounds_from(eye)));
            found.extend(touching.map(|built| (drawing_order(built.position, eye_section), &**built)));
        }
    }
    found.sort_unstable_by_key(|(order, _)| *order);
    found.into_iter().map(|(_, built)| built).collect()
}

/// A ray from the eye moves away along every axis, so ordering by steps from the eye's section puts
/// each after all that can hide it. Ties go by position, so that every method blends alike.
#[inline]
pub(crate) fn drawing_order(section: SectionPos, eye: SectionPos) -> u64 {
    let tie = (section.0 & TIE_BITS).as_u64vec3();
    u64::from(section.0.manhattan_distance(eye.0)) << 36 | tie.x << 26 | tie.y << 10 | tie.z
}

/// The section that has a place in [`drawing_order`]. `least` is the lowest corner of all that is in range.
#[inline]
pub(crate) fn section_in_order(order: u64, least: SectionPos) -> SectionPos {
    let tie = IVec3::new((order >> 26) as i32, (order >> 10) as i32, order as i32);
    SectionPos(least.0 + (tie.wrapping_sub(least.0) & TIE_BITS))
}

/// The four side planes, which pass through the eye, one to a lane.
pub(crate) struct Frustum {
    /// The x, y and z of the inward normals.
    pub(super) normals: [Vec4; 3],
}

impl Frustum {
    #[inline]
    pub(crate) fn new(camera: &Camera) -> Self {
        let clip = camera.offset_to_clip();
        let [x, y, depth] = [0, 1, 2].map(|row| clip.row(row));
        let planes = [depth + x, depth - x, depth + y, depth - y];
        Self { normals: [0, 1, 2].map(|axis| Vec4::from(planes.map(|plane| plane[axis]))) }
    }

    /// `bounds` are a box's corners, from the eye.
    #[inline(always)]
    pub(crate) fn touches(&self, [min, max]: [impl Into<Vec3A>; 2]) -> bool {
        let min = min.into() - MARGIN;
        let max = max.into() + MARGIN;
        let farthest_in = |axis: usize| (self.normals[axis] * min[axis]).max(self.normals[axis] * max[axis]);
        (farthest_in(0) + farthest_in(1) + farthest_in(2)).cmpge(Vec4::ZERO).all()
    }
}
