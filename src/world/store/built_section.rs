//! What is built from a section that shows anything: its mesh, and what each culler needs of it.

use glam::{DVec3, IVec3, Vec3};

use super::connections::Connections;
use super::mesh::Mesh;
use super::neighbourhood::{Face, Neighbourhood};
use super::occluders::Occluders;
use super::slices::{Patch, SectionSlices, patch_of};
use crate::world::SectionPos;
use crate::world::blocks::mask::BlockMask;

#[derive(Debug)]
pub struct BuiltSection {
    pub position: SectionPos,
    /// The corners of the box around the entities and the blocks with a visible face, within the section.
    pub bounds: [IVec3; 2],
    pub occluders: Occluders,
    pub slices: Box<SectionSlices>,
    /// Seen along each axis, the rectangle around all that is opaque or drawn.
    pub silhouettes: [Patch; 3],
    pub connections: Connections,
    pub mesh: Mesh,
}

impl BuiltSection {
    /// `None` if no face shows and there is no entity.
    pub fn build(position: SectionPos, around: &Neighbourhood<'_>) -> Option<Self> {
        let (section, union) = (around.middle, |all: BlockMask, more: &BlockMask| all.zip(more, |a, b| a | b));
        let faces: [BlockMask; 6] = std::array::from_fn(|index| around.visible_faces(Face::from_index(index)));
        let exposed = faces.iter().fold(BlockMask::EMPTY, union);
        let shown = section.entities.iter().fold(exposed.clone(), |shown, entity| union(shown, &entity.mask()));
        let bounds = shown.bounds()?;
        let filled_bounds = union(shown.clone(), &section.opaque).bounds()?;
        Some(Self {
            position,
            bounds,
            occluders: Occluders::new(&section.opaque, &exposed),
            slices: Box::new(SectionSlices::new(&section.opaque, &shown)),
            silhouettes: std::array::from_fn(|axis| patch_of(filled_bounds, axis)),
            connections: Connections::new(&section.opaque),
            mesh: Mesh::new(position, around, &faces, &exposed),
        })
    }

    /// The section's lowest corner, from the eye.
    pub fn corner_from(&self, eye: DVec3) -> Vec3 {
        (self.position.corner().0.as_dvec3() - eye).as_vec3()
    }

    /// The corners of [`Self::bounds`], from the eye.
    pub fn bounds_from(&self, eye: DVec3) -> [Vec3; 2] {
        let corner = self.corner_from(eye);
        self.bounds.map(|offset| corner + offset.as_vec3())
    }

    /// The corners of [`Self::bounds`], in the world.
    pub fn world_bounds(&self) -> [DVec3; 2] {
        self.bounds.map(|offset| (self.position.corner().0 + offset).as_dvec3())
    }
}
