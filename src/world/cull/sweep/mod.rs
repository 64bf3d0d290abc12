//! Our method. It looks through the six faces of a world-aligned cube around the eye, each a mask of
//! one bit a pixel that starts open where the frustum is. A slice of blocks parallel to a face is then
//! just a scaled bitmap.
//!
//! For each face, layers of sections are walked outward, four slices at a time. A section is visible
//! if a patch of what it draws there meets an open pixel; then those slices close the pixels that
//! they cover wholly. No depth is kept, because whatever is tested lies beyond all that has closed.

mod face_trace;
mod layer;
mod lines;
mod open_mask;
mod patch_projector;
mod pixel_lattice;
#[cfg(test)]
mod tests;

use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch};
use glam::{DVec2, IVec2, IVec3};

#[cfg(feature = "gpu")]
pub(crate) use self::face_trace::direction;
pub(crate) use self::face_trace::{FaceTrace, reproject};
use self::layer::Layer;
#[cfg(feature = "gpu")]
pub(crate) use self::open_mask::SIDE;
use self::open_mask::{HALF, OpenMask};
use self::patch_projector::{Corner, PatchProjector};
use super::frustum::{Frustum, MARGIN, drawing_order};
use super::{CullInput, CullStage, CullTrace, Culler, DrawList};
use crate::support::bits::set_bits;
use crate::world::blocks::face::Face;
use crate::world::store::built_columns::SectionState;
use crate::world::store::built_section::BuiltSection;
use crate::world::store::slices::{SLAB_SLICES, SLABS, SLICE_AXES};
use crate::world::{BlockPos, SectionPos};

/// With the vector instructions to use.
pub(crate) struct SweepCuller(pub Level);

impl Culler for SweepCuller {
    fn cull(&self, input: &CullInput<'_>, trace: &mut Option<CullTrace>) -> DrawList {
        let mut sweep = Sweep::new(input);
        for face in Face::all() {
            dispatch!(self.0, simd => sweep.look_through(simd, face, trace));
        }
        // A section on the edge between two faces is found by both.
        let mut found = sweep.found;
        found.sort_unstable_by_key(|(order, _)| *order);
        found.dedup_by_key(|(_, built)| built.position);
        CullTrace::lap(trace, CullStage::Tests);
        if let Some(trace) = trace {
            trace.depth = Some(reproject(&trace.faces, input.camera, f32::MAX));
        }
        DrawList { drawn: found.iter().map(|(_, built)| built.position).collect(), ..DrawList::default() }
    }
}

/// Sections are counted from the eye's, and blocks from that one's lowest corner.
struct Sweep<'a> {
    input: &'a CullInput<'a>,
    frustum: Frustum,
    origin: SectionPos,
    /// The first section in range, and one past the last.
    limits: [IVec3; 2],
    open: OpenMask,
    layer: Layer<'a>,
    /// The layer's sections that may yet show, each with its corner.
    undecided: Vec<(&'a BuiltSection, Corner)>,
    /// Each with its place in the drawing order.
    found: Vec<(u64, &'a BuiltSection)>,
}

impl<'a> Sweep<'a> {
    fn new(input: &'a CullInput<'a>) -> Self {
        let origin = BlockPos::containing(input.camera.eye).section();
        let reach = IVec3::splat(input.distance as i32);
        let [first, end] = input.columns.extent().map(|side| side - origin.0);
        Self {
            input,
            frustum: Frustum::new(input.camera),
            origin,
            limits: [first.max(-reach).with_y(first.y), end.min(reach + 1).with_y(end.y)],
            open: OpenMask::default(),
            layer: Layer::new(),
            undecided: Vec::with_capacity(128),
            found: Vec::with_capacity(512),
        }
    }

    #[inline(always)]
    fn look_through<S: Simd>(&mut self, simd: S, face: Face, trace: &mut Option<CullTrace>) {
        let is_open = self.open.open_to(simd, face, &self.frustum);
        CullTrace::lap(trace, CullStage::Frustum);
        if !is_open {
            return;
        }
        if let Some(trace) = trace {
            trace.faces.push(FaceTrace::new(face, &self.open));
            trace.skip();
        }
        let axis = face.axis;
        let [u, v] = SLICE_AXES[face.axis];
        let eye = self.input.camera.eye - self.origin.corner().0.as_dvec3();
        let first = self.limits[0][axis];
        let end = self.limits[1][axis];
        // Depths and steps grow away from the eye, whichever way the face looks.
        let eye_depth = if face.is_positive { eye[axis] } else { 16.0 - eye[axis] };
        let steps = if face.is_positive { first..end } else { 1 - end..1 - first };
        let eye = DVec2::new(eye[u], eye[v]);
        let behind = if eye_depth < MARGIN.into() { -1 } else { 0 };
        for step in steps.start.max(behind)..steps.end {
            let Some(pixels) = self.open.bounds(simd) else { break };
            let near = f64::from(step) * 16.0 - eye_depth;
            self.gather(simd, face, step, eye, near, pixels);
            CullTrace::lap(trace, CullStage::Tests);
            for slab in 0..SLABS {
                let slab_near = near + (slab * SLAB_SLICES) as f64;
                let slab_in_section = if face.is_positive { slab } else { SLABS - 1 - slab };
                self.test(simd, face, slab_in_section, slab_near, trace);
                // With nothing left to hide, closing only completes the picture of the masks.
                if step + 1 == steps.end && self.undecided.is_empty() && trace.is_none() {
                    break;
                }
                self.close(simd, slab, near, trace);
            }
        }
    }

    /// Collects the sections of a layer that lie under `pixels`.
    #[inline(always)]
    fn gather<S: Simd>(&mut self, simd: S, face: Face, step: i32, eye: DVec2, near: f64, pixels: [Range<usize>; 2]) {
        let axis = face.axis;
        let [u, v] = SLICE_AXES[face.axis];
        let span = |side: usize, world_axis: usize| {
            let at = |edge: usize| [near.max(0.0), near + 16.0].map(|depth| (edge as f64 / HALF - 1.0) * depth);
            let [low, other_low] = at(pixels[side].start);
            let [high, other_high] = at(pixels[side].end);
            // Half a block covers the margins of both tests and occluders.
            let section = |offset: f64| ((eye[side] + offset) / 16.0).floor() as i32;
            let first = section(low.min(other_low) - 0.5);
            let last = section(high.max(other_high) + 0.5);
            first.max(self.limits[0][world_axis])..(last + 1).min(self.limits[1][world_axis])
        };
        let along_u = span(0, u);
        let along_v = span(1, v);
        let first = IVec2::new(along_u.start, along_v.start);
        self.layer.begin(face, eye - (first * 16).as_dvec2(), near, along_u.len());
        self.undecided.clear();

        let projector = PatchProjector::new(near, near + 16.0, &self.open);
        let middle = self.origin.0 + face.normal() * step;
        let [across_u, across_v] = [u, v].map(|axis| IVec3::AXES[axis]);
        for section_u in along_u {
            let mut column = self.input.columns.column(SectionPos(middle + across_u * section_u).column());
            let sky = column.map_or(along_v.start, |column| column.layers().end - self.origin.0.y);
            // Seen from the side, v is up, so it stays in this column and can stop at its top.
            let end_v = if axis == 1 { along_v.end } else { along_v.end.min(sky) };
            for section_v in along_v.start..end_v {
                let at = middle + across_u * section_u + across_v * section_v;
                if axis == 1 {
                    column = self.input.columns.column(SectionPos(at).column());
                }
                let place = IVec2::new(section_u, section_v);
                let state = column.map_or(&SectionState::Clear, |column| column.state(at.y));
                let silhouette = match state {
                    SectionState::Clear => continue,
                    SectionState::Solid => [0, 0, 16, 16],
                    SectionState::Shown(built) => built.silhouettes[axis],
                };
                let corner =
                    Corner::new((section_u * 16) as f32 - eye.x as f32, (section_v * 16) as f32 - eye.y as f32);
                let pixels = projector.pixels(simd, corner, silhouette);
                // Behind closed pixels, a section can neither show nor close any more.
                if self.open.meets(simd, pixels) {
                    let slices = state.built_section().map(|built| &*built.slices);
                    self.layer.add(simd, place - first, slices, self.open.columns_of(simd, pixels));
                    if let Some(built) = state.built_section() {
                        self.undecided.push((built, corner));
                    }
                }
            }
        }
        self.layer.finish(simd);
    }

    /// Finds the undecided sections that show in their slab number `slab`, which starts at depth `near`.
    #[inline(always)]
    fn test<S: Simd>(&mut self, simd: S, face: Face, slab: usize, near: f64, trace: &mut Option<CullTrace>) {
        let far = near + SLAB_SLICES as f64;
        if self.undecided.is_empty() || far + f64::from(MARGIN) <= 0.0 {
            return;
        }
        let projector = PatchProjector::new(near, far, &self.open);
        let mut kept = 0;
        'sections: for index in 0..self.undecided.len() {
            let (built, corner) = self.undecided[index];
            let slab = &built.slices.slabs[face.axis][slab];
            // The bounds are a shortcut, which a few patches don't need.
            if slab.patches().len() <= 2 || self.open.meets(simd, projector.pixels(simd, corner, slab.bounds)) {
                for patch in slab.patches() {
                    let pixels = projector.pixels(simd, corner, *patch);
                    if !self.open.meets(simd, pixels) {
                        continue;
                    }
                    if self.frustum.touches(built.bounds_from(self.input.camera.eye)) {
                        self.found.push((drawing_order(built.position, self.origin), built));
                        if let Some(trace) = trace
                            && let Some(witness) = face_trace::witness(face, &self.open, pixels)
                        {
                            trace.witnesses.insert(built.position, witness);
                        }
                    }
                    continue 'sections;
                }
            }
            self.undecided[kept] = (built, corner);
            kept += 1;
        }
        self.undecided.truncate(kept);
        CullTrace::lap(trace, CullStage::Tests);
    }

    /// Closes pixels at the planes in front of the slices of a slab, counted from the layer's near side.
    #[inline(always)]
    fn close<S: Simd>(&mut self, simd: S, slab: usize, near: f64, trace: &mut Option<CullTrace>) {
        for plane in set_bits(self.layer.planes_of(slab)) {
            let rows = self.layer.close(simd, &mut self.open, plane);
            CullTrace::lap(trace, CullStage::Occluders);
            if let Some(trace) = trace {
                if let Some(face) = trace.faces.last_mut() {
                    face.record(&self.open, rows, near + plane as f64);
                }
                trace.skip();
            }
        }
    }
}
