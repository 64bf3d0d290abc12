//! Our method. It looks through the six faces of a world-aligned cube around the eye, each a mask of
//! one bit a pixel that starts open where the frustum is. A slice of blocks parallel to a face is then
//! just a scaled bitmap.
//!
//! For each face, layers of sections are walked outward, four slices at a time. A section is visible
//! if a patch of what it draws there meets an open pixel; then those slices close the pixels that
//! they cover wholly. No depth is kept, because whatever is tested lies beyond all that has closed.

mod covered;
mod face_trace;
mod layer;
mod layer_area;
mod lines;
mod open_mask;
mod patch_projector;
mod pixel_lattice;
mod scale;
mod sections;
#[cfg(test)]
mod tests;

use fearless_simd::{Level, Simd, SimdBase, SimdWiden, dispatch, f32x16, u16x16};
use glam::Vec3A;
use smallvec::SmallVec;

#[cfg(feature = "gpu")]
pub(crate) use self::face_trace::direction;
pub(crate) use self::face_trace::{FaceTrace, reproject};
use self::layer::Layer;
use self::layer_area::{LayerArea, Layers};
use self::open_mask::OpenMask;
#[cfg(feature = "gpu")]
pub(crate) use self::open_mask::SIDE;
use self::patch_projector::PatchProjector;
use self::sections::Sections;
use super::frustum::{Frustum, MARGIN, drawing_order, section_in_order};
use super::{CullInput, CullStage, CullTrace, Culler, DrawList};
use crate::world::blocks::face::Face;
use crate::world::store::slices::{SLAB_SLICES, SLABS};
use crate::world::{BlockPos, SectionPos};

/// With the vector instructions to use.
pub(crate) struct SweepCuller(pub Level);

impl Culler for SweepCuller {
    fn cull(&self, input: &CullInput<'_>, trace: &mut Option<CullTrace>) -> DrawList {
        let drawn = dispatch!(self.0, simd => visible_sections(simd, input, trace));
        CullTrace::lap(trace, CullStage::Tests);
        if let Some(trace) = trace {
            trace.depth = Some(reproject(&trace.faces, input.camera, f32::MAX));
        }
        DrawList { drawn, ..DrawList::default() }
    }
}

#[inline(always)]
fn visible_sections<S: Simd>(simd: S, input: &CullInput<'_>, trace: &mut Option<CullTrace>) -> Vec<SectionPos> {
    let origin = BlockPos::containing(input.camera.eye).section();
    input.columns.prefetch_around(simd, origin.column());
    let mut sweep = Sweep {
        input,
        frustum: Frustum::new(input.camera),
        origin,
        open: &mut OpenMask::default(),
        layer: &mut Layer::new(),
        undecided: &mut Sections::new(),
        found: &mut SmallVec::new(),
    };
    for face in Face::all() {
        sweep.look_through(simd, face, trace);
    }
    sweep.found.sort_unstable();
    let [least, _] = input.range();
    let mut drawn = Vec::with_capacity(sweep.found.len());
    // A section on the edge between two faces is found by both.
    drawn.extend(sweep.found.chunk_by(u64::eq).map(|same| section_in_order(same[0], least)));
    drawn
}

/// Its large parts are borrowed, since moving them into it would copy them.
struct Sweep<'a, 'b> {
    input: &'a CullInput<'a>,
    frustum: Frustum,
    /// The eye's section.
    origin: SectionPos,
    open: &'b mut OpenMask,
    layer: &'b mut Layer<'a>,
    /// The layer's sections that may yet show.
    undecided: &'b mut Sections<'a>,
    /// Each by its place in the drawing order.
    found: &'b mut SmallVec<[u64; 256]>,
}

impl Sweep<'_, '_> {
    #[inline(always)]
    fn look_through<S: Simd>(&mut self, simd: S, face: Face, trace: &mut Option<CullTrace>) {
        let is_open = self.open.open_to(simd, face, &self.frustum);
        CullTrace::lap(trace, CullStage::Frustum);
        if !is_open {
            return;
        }
        if let Some(trace) = trace {
            face_trace::begin(trace, face, self.open);
        }
        let layers = Layers::new(self.input, face);
        for step in layers.steps.clone() {
            if !self.open.narrow(simd) {
                break;
            }
            let area = layers.area(step, self.open.extent());
            self.undecided.gather(simd, self.input.columns, &area);
            let columns = self.undecided.keep_exposed(simd, self.open, &area);
            CullTrace::lap(trace, CullStage::Tests);
            if self.undecided.is_empty() {
                continue;
            }
            self.layer.begin(simd, &area, self.undecided, columns);
            for slab in 0..SLABS {
                self.layer.write_planes(simd, self.open, slab);
                CullTrace::lap(trace, CullStage::Occluders);
                self.test(simd, &area, slab, trace);
                // With nothing left to hide, closing only completes the picture of the masks.
                if step + 1 == layers.steps.end && self.undecided.is_empty() && trace.is_none() {
                    break;
                }
                while let Some((plane, rows)) = self.layer.close_next(simd, self.open) {
                    if let Some(trace) = trace {
                        face_trace::record(trace, self.open, rows, area.near + plane as f64);
                    }
                }
            }
        }
    }

    /// Finds the undecided sections that show in a slab, counted from the layer's near side.
    #[inline(always)]
    fn test<S: Simd>(&mut self, simd: S, area: &LayerArea, slab: usize, trace: &mut Option<CullTrace>) {
        let near = area.near + (slab * SLAB_SLICES) as f64;
        let far = near + SLAB_SLICES as f64;
        if self.undecided.is_empty() || far + f64::from(MARGIN) <= 0.0 {
            return;
        }
        let projector = PatchProjector::new(near, far, self.open);
        let slab = if area.face.is_positive { slab } else { SLABS - 1 - slab };
        let eye = area.eye.as_vec2();
        self.undecided.retain(
            #[inline(always)]
            |place, slices| {
                let slab = &slices.slabs[slab];
                if slab.used == 0 {
                    return true;
                }
                let (low, high) = u16x16::load_array(simd, bytemuck::cast(slab.patches)).widen();
                let corner = (place * 16).as_vec2() - eye;
                let corner = [f32x16::splat(simd, corner.x), f32x16::splat(simd, corner.y)];
                let projected = projector.project(simd, simd.combine_u32x8(low, high), corner);
                for (_, pixels) in projected.touching(slab.used) {
                    if !self.open.meets(simd, pixels) {
                        continue;
                    }
                    let section = area.section(place);
                    let corner = Vec3A::from(section.corner_from(self.input.camera.eye));
                    if self.frustum.touches(slices.bounds.map(|offset| corner + offset)) {
                        self.found.push(drawing_order(section, self.origin));
                        if let Some(trace) = trace {
                            face_trace::witness(trace, section, area.face, self.open, pixels);
                        }
                    }
                    return false;
                }
                true
            },
        );
        CullTrace::lap(trace, CullStage::Tests);
    }
}
