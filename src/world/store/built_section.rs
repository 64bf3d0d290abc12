//! What is built from a section that shows anything: its mesh, and what each culler needs of it.

use fearless_simd::{Level, Simd, dispatch};
use glam::{DVec3, IVec3, Vec3};

use super::connections::Connections;
use super::mesh::Mesh;
use super::neighbourhood::Neighbourhood;
use super::occluders::Occluders;
use super::patch::Patch;
use super::slices::Slices;
use crate::world::SectionPos;
use crate::world::blocks::face::Face;
use crate::world::blocks::mask::BlockMask;

/// What most cullers read comes first, in one cache line.
#[derive(Debug)]
#[repr(C)]
pub(crate) struct BuiltSection {
    pub position: SectionPos,
    /// The corners of the box around the entities and the blocks with a visible face, within the section.
    pub bounds: [IVec3; 2],
    pub connections: Connections,
    /// Seen along each axis, the rectangle around all that is opaque or drawn.
    pub silhouettes: [Patch; 3],
    pub occluders: Occluders,
    pub mesh: Mesh,
    /// Along each axis.
    pub slices: [Slices; 3],
}

impl BuiltSection {
    /// `None` if no face shows and there is no entity.
    pub(crate) fn new(position: SectionPos, around: &Neighbourhood<'_>) -> Option<Self> {
        let section = around.middle;
        let faces: [BlockMask; 6] = std::array::from_fn(|index| around.visible_faces(Face::from_index(index)));
        let exposed = faces.iter().fold(BlockMask::EMPTY, |exposed, face| exposed.union(face));
        let mut shown = exposed.clone();
        for entity in &section.entities {
            shown = shown.union(&entity.mask());
        }
        let mut built = dispatch!(Level::new(), simd => Self::for_sweep(simd, position, &section.opaque, &shown))?;
        built.occluders = Occluders::new(&section.opaque, &exposed);
        built.connections = Connections::new(&section.opaque);
        built.mesh = Mesh::new(position, around, &faces, &exposed);
        Some(built)
    }

    /// Only what the sweep and the frustum read. It has no mesh, and to the other cullers it hides nothing.
    /// `None` if `shown` is empty.
    #[inline(always)]
    pub(crate) fn for_sweep<S: Simd>(
        simd: S,
        position: SectionPos,
        opaque: &BlockMask,
        shown: &BlockMask,
    ) -> Option<Self> {
        let bounds = shown.bounds(simd)?;
        let filled_bounds = shown.union(opaque).bounds(simd)?;
        Some(Self {
            position,
            bounds,
            slices: Slices::along_each_axis(simd, opaque, shown, bounds),
            silhouettes: [0, 1, 2].map(|axis| Patch::of_box(filled_bounds, axis)),
            occluders: Occluders::default(),
            connections: Connections::OPEN,
            mesh: Mesh::default(),
        })
    }

    /// The corners of [`Self::bounds`], from the eye.
    pub(crate) fn bounds_from(&self, eye: DVec3) -> [Vec3; 2] {
        let corner = self.position.corner_from(eye);
        self.bounds.map(|offset| corner + offset.as_vec3())
    }

    /// The corners of [`Self::bounds`], in the world.
    pub(crate) fn world_bounds(&self) -> [DVec3; 2] {
        self.bounds.map(|offset| (self.position.corner().0 + offset).as_dvec3())
    }
}
