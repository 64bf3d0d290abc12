//! A section's faces as quads, merged greedily, with ambient occlusion at their corners.

use bytemuck::{Pod, Zeroable};
use glam::IVec3;
use rustc_hash::FxHashMap;

use super::neighbourhood::Neighbourhood;
use crate::support::bits::set_bits;
use crate::world::blocks::entity::Entity;
use crate::world::blocks::face::Face;
use crate::world::blocks::kinds::appearance::Appearance;
use crate::world::blocks::kinds::shape::{FULL, Part, Shape};
use crate::world::blocks::mask::BlockMask;
use crate::world::{Block, SectionPos};

/// Everything about a quad, its place in the world too, so that the quads of all sections can lie
/// in one buffer and be drawn together. `shaders/world_blocks.wgsl` unpacks it.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Quad {
    /// From the lowest bit: x, y, z, width - 1, height - 1 (4 bits each), face (3), and the light at
    /// each corner (2 each). The top bit marks a face of a small part, which has no size and no light. Its corners
    /// are 18 bits instead: the first 8 in the place of the size, and the next 8 in that of the light.
    geometry: u32,
    /// The section's x, y, z modulo 1024 (10 bits each), and the last 2 bits of a small part's corners.
    section: u32,
    colour: [u8; 4],
}

impl Quad {
    const IS_PART: u32 = 1 << 31;

    /// Makes a whole block's face that of a part of the block.
    fn shrink_to(&mut self, [min, max]: Part) {
        let coordinates = min.to_array().into_iter().chain((max - 1).to_array());
        let corners = coordinates.rev().fold(0, |bits, eighths| bits << 3 | u32::from(eighths));
        self.geometry |= Self::IS_PART | (corners & 0xff) << 12 | (corners >> 8 & 0xff) << 23;
        self.section |= corners >> 16 << 30;
    }

    /// How many block faces it stands for.
    pub(crate) fn area(&self) -> u32 {
        if self.geometry & Self::IS_PART != 0 {
            return 1;
        }
        ((self.geometry >> 12 & 15) + 1) * ((self.geometry >> 16 & 15) + 1)
    }
}

#[derive(Debug, Default)]
pub(crate) struct Mesh {
    /// The solid ones first, then those that are blended.
    pub quads: Box<[Quad]>,
    pub solid_quads: usize,
}

/// What two faces must share to be merged.
#[derive(Clone, Copy, PartialEq)]
struct FaceLook {
    block: Block,
    /// From 0 (in a corner) to 3 (open), two bits each, u before v.
    light: u8,
}

const OPEN: u8 = 0xff;

impl Mesh {
    /// `faces` are the visible ones by [`Face::index`], and `exposed` is their union.
    pub(crate) fn new(
        position: SectionPos,
        around: &Neighbourhood<'_>,
        faces: &[BlockMask; 6],
        exposed: &BlockMask,
    ) -> Self {
        let mut mesher =
            Mesher { position, around, appearances: FxHashMap::default(), solid: Vec::new(), blended: Vec::new() };
        let mut cubes = exposed.clone();
        for block in exposed.without(&around.middle.opaque).blocks() {
            if mesher.add_small_shape(block, faces) {
                cubes.remove(block);
            }
        }
        for (index, visible) in faces.iter().enumerate() {
            mesher.add_merged(Face::from_index(index), &visible.intersection(&cubes));
        }
        for (corners, paint) in around.middle.entities.iter().flat_map(Entity::parts) {
            mesher.add_box(corners, paint);
        }
        Self { solid_quads: mesher.solid.len(), quads: [mesher.solid, mesher.blended].concat().into() }
    }
}

struct Mesher<'a> {
    position: SectionPos,
    around: &'a Neighbourhood<'a>,
    /// Spares the registry's lock.
    appearances: FxHashMap<Block, Appearance>,
    solid: Vec<Quad>,
    blended: Vec<Quad>,
}

impl Mesher<'_> {
    fn appearance(&mut self, block: Block) -> Appearance {
        *self.appearances.entry(block).or_insert_with(|| block.appearance())
    }

    /// Returns false for a cube, which is left to be merged.
    fn add_small_shape(&mut self, at: IVec3, faces: &[BlockMask; 6]) -> bool {
        let block = self.around.middle.block(at);
        let shape = self.appearance(block).shape;
        if shape == Shape::CUBE {
            return false;
        }
        for part @ [min, max] in shape.parts() {
            for face in Face::all() {
                let reaches = [min[face.axis] == 0, max[face.axis] == FULL];
                let is_shown = match reaches {
                    // A face that lies inside its block shows whatever the neighbour is.
                    _ if !reaches[usize::from(face.is_positive)] => true,
                    // Only a part that reaches both ends meets its like in a neighbour of the same kind.
                    [true, true] => faces[face.index()].contains(at),
                    _ => !self.around.opaque.contains(at + face.normal()),
                };
                if is_shown {
                    self.push(at, [1, 1], face, FaceLook { block, light: 0 }).shrink_to(part);
                }
            }
        }
        true
    }

    fn add_box(&mut self, [min, max]: [IVec3; 2], block: Block) {
        for face in Face::all() {
            let corner = min + face.normal().max(IVec3::ZERO) * (max - min - 1);
            let size = face.tangent_axes().map(|axis| (max - min)[axis] as u32);
            self.push(corner, size, face, FaceLook { block, light: OPEN });
        }
    }

    fn add_merged(&mut self, face: Face, visible: &BlockMask) {
        let [u_axis, v_axis] = face.tangent_axes();
        // By slice and v, a bit for each u.
        let mut waiting = [[0_u16; 16]; 16];
        let mut looks = [[[FaceLook { block: Block::AIR, light: 0 }; 16]; 16]; 16];
        for block in visible.blocks() {
            let [slice, u, v] = [face.axis, u_axis, v_axis].map(|axis| block[axis] as usize);
            waiting[slice][v] |= 1 << u;
            looks[slice][v][u] =
                FaceLook { block: self.around.middle.block(block), light: self.corner_light(block, face) };
        }
        for (slice, (waiting, looks)) in waiting.iter_mut().zip(&looks).enumerate() {
            for v in 0..16 {
                while let Some(u) = set_bits(waiting[v]).next() {
                    let look = looks[v][u];
                    let joins = |u: usize, v: usize| waiting[v] >> u & 1 != 0 && looks[v][u] == look;
                    // A quad can stretch only along an axis on which its light doesn't change.
                    let is_even_along_u = (look.light ^ look.light >> 2) & 0x33 == 0;
                    let is_even_along_v = (look.light ^ look.light >> 4) & 0x0f == 0;
                    let width = 1 + (u + 1..16).take_while(|u| is_even_along_u && joins(*u, v)).count();
                    let height =
                        1 + (v + 1..16).take_while(|v| is_even_along_v && (u..u + width).all(|u| joins(u, *v))).count();
                    for row in &mut waiting[v..v + height] {
                        *row &= !(u16::MAX >> (16 - width) << u);
                    }
                    let corner = IVec3::AXES[face.axis] * slice as i32
                        + IVec3::AXES[u_axis] * u as i32
                        + IVec3::AXES[v_axis] * v as i32;
                    self.push(corner, [width as u32, height as u32], face, look);
                }
            }
        }
    }

    fn corner_light(&self, block: IVec3, face: Face) -> u8 {
        let [u_axis, v_axis] = face.tangent_axes().map(|axis| IVec3::AXES[axis]);
        let front = block + face.normal();
        let corner = |u: IVec3, v: IVec3| match [u, v, u + v]
            .map(|offset| u8::from(self.around.opaque.contains(front + offset)))
        {
            [1, 1, _] => 0,
            [along_u, along_v, diagonal] => 3 - along_u - along_v - diagonal,
        };
        corner(-u_axis, -v_axis)
            | corner(u_axis, -v_axis) << 2
            | corner(-u_axis, v_axis) << 4
            | corner(u_axis, v_axis) << 6
    }

    fn push(&mut self, corner: IVec3, [width, height]: [u32; 2], face: Face, look: FaceLook) -> &mut Quad {
        let Appearance { top, side, alpha, .. } = self.appearance(look.block);
        let corner = corner.as_uvec3();
        let section = (self.position.0 & 1023).as_uvec3();
        let [red, green, blue] = if face == Face::TOP { top } else { side };
        let place = corner.x | corner.y << 4 | corner.z << 8 | (width - 1) << 12 | (height - 1) << 16;
        let quad = Quad {
            geometry: place | (face.index() as u32) << 20 | u32::from(look.light) << 23,
            section: section.x | section.y << 10 | section.z << 20,
            colour: [red, green, blue, alpha],
        };
        if alpha == u8::MAX { self.solid.push_mut(quad) } else { self.blended.push_mut(quad) }
    }
}
