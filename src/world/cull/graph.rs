//! Minecraft's method (Tommaso Checchi's "advanced cave culling"): a search from the camera that only
//! moves outward, and crosses a section only between faces that air joins.
//!
//! Sections are visited outward along each axis, so each has been entered from every side that it
//! can be before it is left. A queue that keeps only the first way in culls wrongly now and then.

use glam::IVec3;

use super::frustum::{Frustum, drawing_order};
use super::{CullInput, CullStage, CullTrace, Culler, DrawList};
use crate::support::bits::set_bits;
use crate::world::blocks::face::Face;
use crate::world::store::built_columns::SectionState;
use crate::world::store::connections::Connections;
use crate::world::{BlockPos, SectionPos};

pub(crate) struct GraphCuller;

impl Culler for GraphCuller {
    fn cull(&self, input: &CullInput<'_>, trace: &mut Option<CullTrace>) -> DrawList {
        let eye = input.camera.eye;
        let frustum = Frustum::new(input.camera);
        let layers = input.columns.layers();
        let eye_section = BlockPos::containing(eye).section();
        let reach = input.distance as i32;
        // A layer of air above and below the world stands for all that lies beyond.
        let min = (eye_section.0 - reach).with_y(layers.start - 1);
        let size = (eye_section.0 + reach).with_y(layers.end) + 1 - min;
        let start = (eye_section.0 - min).clamp(IVec3::ZERO, size - 1);
        let is_outside = start != eye_section.0 - min;
        let index = |at: IVec3| ((at.x * size.z + at.z) * size.y + at.y) as usize;
        let outward = |axis: usize| (start[axis]..size[axis]).chain((0..start[axis]).rev());

        // For each section, a bit for every face that it has been entered by.
        let mut entries = vec![0_u8; size.element_product() as usize];
        let mut drawn = Vec::new();
        for (x, z) in outward(0).flat_map(|x| outward(2).map(move |z| (x, z))) {
            let column = input.columns.column(SectionPos(min + IVec3::new(x, 0, z)).column()).unwrap_or_default();
            for at in outward(1).map(|y| IVec3::new(x, y, z)) {
                let is_start = at == start || (is_outside && at.y == start.y);
                let corner = || (((min + at) * 16).as_dvec3() - eye).as_vec3();
                if !is_start && (entries[index(at)] == 0 || !frustum.touches([corner(), corner() + 16.0])) {
                    continue;
                }
                let state = column.state(min.y + at.y);
                if let Some(built) = state.built_section()
                    && frustum.touches(built.bounds_from(eye))
                {
                    drawn.push(built.position);
                }
                let exits = match state {
                    SectionState::Shown { built, .. } if !is_start => built.connections.exits(entries[index(at)]),
                    SectionState::Solid => 0,
                    _ => Connections::ALL_FACES,
                };
                for face in set_bits(exits).map(Face::from_index) {
                    let next = at + face.normal();
                    let is_outward = (at - start).dot(face.normal()) >= 0;
                    if is_outward && (0..size[face.axis]).contains(&next[face.axis]) {
                        entries[index(next)] |= 1 << (face.index() ^ 1);
                    }
                }
            }
        }
        drawn.sort_unstable_by_key(|section| drawing_order(*section, eye_section));
        CullTrace::lap(trace, CullStage::Tests);
        DrawList { drawn, ..DrawList::default() }
    }
}
