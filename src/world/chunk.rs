//! What is built from a section with visible faces: its mesh, bounds and occluders.

use glam::{DVec3, IVec3, Vec3};

use super::SectionPos;
use super::mask::Mask;
use super::mesh::Mesh;
use super::neighbourhood::{Face, Neighbourhood};
use super::occluders::Occluders;

#[derive(Debug)]
pub struct Chunk {
    pub position: SectionPos,
    /// The corners of the box around the blocks with a visible face, within the section.
    pub bounds: [IVec3; 2],
    pub occluders: Occluders,
    pub mesh: Mesh,
}

impl Chunk {
    /// `None` if no face shows.
    pub fn build(position: SectionPos, around: &Neighbourhood<'_>) -> Option<Self> {
        let faces: [Mask; 6] = std::array::from_fn(|index| around.visible_faces(Face::from_index(index)));
        let exposed = faces.iter().fold(Mask::EMPTY, |exposed, visible| exposed.zip(visible, |a, b| a | b));
        let bounds = exposed.bounds()?;
        let occluders = Occluders::new(&around.middle.opaque, &exposed);
        Some(Self { position, bounds, occluders, mesh: Mesh::new(position, around, &faces, &exposed) })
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
}
