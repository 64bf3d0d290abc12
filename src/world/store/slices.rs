//! A section as the sweep reads it: along each axis, its opaque blocks slice by slice, and small
//! rectangles around what it draws.

use std::array::from_fn;

use glam::IVec3;

use crate::world::blocks::mask::BlockMask;

/// For each axis, the axes of a slice's u and v. Where it can be, v is up, so that the ground and
/// the sky are whole rows.
pub(crate) const SLICE_AXES: [[usize; 2]; 3] = [[2, 1], [0, 2], [0, 1]];
/// Sections are tested this many slices at a time.
pub(crate) const SLAB_SLICES: usize = 4;
pub(crate) const SLABS: usize = 16 / SLAB_SLICES;

/// Two bands of eight rows. In each there is a byte for every u, with a bit for every v.
pub(crate) type SliceBits = [u8; 32];

/// The least u and v of a rectangle of blocks, and then one past the greatest.
pub(crate) type Patch = [u8; 4];

#[derive(Debug)]
#[repr(C, align(64))]
pub(crate) struct SectionSlices {
    /// By axis and then depth.
    pub opaque: [[SliceBits; 16]; 3],
    pub slabs: [[SlabPatches; SLABS]; 3],
    /// For each slice of `opaque`, one past the greatest v that it has.
    pub tops: [[u8; 16]; 3],
}

/// What is drawn in four slices, seen along their axis.
#[derive(Debug)]
pub(crate) struct SlabPatches {
    /// Around all the patches.
    pub bounds: Patch,
    count: u8,
    patches: [Patch; 16],
}

impl SectionSlices {
    pub(crate) fn new(opaque: &BlockMask, shown: &BlockMask) -> Self {
        let shown = slices_of(shown);
        let slabs = from_fn(|axis| from_fn(|slab| SlabPatches::new(&shown[axis][slab * SLAB_SLICES..][..SLAB_SLICES])));
        let opaque = slices_of(opaque);
        Self { tops: opaque.map(|slices| slices.map(top_of)), opaque, slabs }
    }
}

fn top_of(slice: SliceBits) -> u8 {
    let [low, high] = [0, 16].map(|band| slice[band..][..16].iter().fold(0, |any, byte| any | byte));
    16 - u16::from_le_bytes([low, high]).leading_zeros() as u8
}

fn slices_of(mask: &BlockMask) -> [[SliceBits; 16]; 3] {
    let mut along_y = [[0; 32]; 16];
    let mut along_z = [[0; 32]; 16];
    for (index, row) in mask.0.iter().enumerate().filter(|(_, row)| **row != 0) {
        let y = index >> 4;
        let z = index & 15;
        let bits: [u8; 16] = from_fn(|x| u8::from(row & 1 << x != 0));
        for (slice, v) in [(&mut along_y[y], z), (&mut along_z[z], y)] {
            let band = &mut slice[v / 8 * 16..][..16];
            for (byte, bit) in band.iter_mut().zip(bits) {
                *byte |= bit << (v % 8);
            }
        }
    }
    // The same bytes, with x and z exchanged.
    let along_x = from_fn(|x| from_fn(|byte| along_z[byte & 15][byte & 16 | x]));
    [along_x, along_y, along_z]
}

/// The rectangle of a box within a section, seen along an axis.
pub(crate) fn patch_of([min, max]: [IVec3; 2], axis: usize) -> Patch {
    let [u, v] = SLICE_AXES[axis];
    [min[u] as u8, min[v] as u8, max[u] as u8, max[v] as u8]
}

fn around_both(one: Patch, other: Patch) -> Patch {
    [one[0].min(other[0]), one[1].min(other[1]), one[2].max(other[2]), one[3].max(other[3])]
}

impl SlabPatches {
    /// A tight patch for each square of 4x4 blocks that shows anything, the highest first, since the
    /// top of the ground is what is most often in view.
    fn new(slices: &[SliceBits]) -> Self {
        let any: SliceBits = from_fn(|byte| slices.iter().fold(0, |any, slice| any | slice[byte]));
        let mut slab = Self { bounds: [16, 16, 0, 0], count: 0, patches: [[0; 4]; 16] };
        let first = |bits: u8| bits.trailing_zeros() as u8;
        let end = |bits: u8| bits.ilog2() as u8 + 1;
        for square in (0..16_u8).rev() {
            let u = square % 4 * 4;
            let v = square / 4 * 4;
            let columns: [u8; 4] = from_fn(|step| any[usize::from(v / 8 * 16 + u) + step] >> (v % 8) & 15);
            let along_u = (0..4).fold(0, |bits, step| bits | u8::from(columns[step] != 0) << step);
            let along_v = columns.iter().fold(0, |bits, column| bits | column);
            if along_v != 0 {
                let patch = [u + first(along_u), v + first(along_v), u + end(along_u), v + end(along_v)];
                slab.bounds = around_both(slab.bounds, patch);
                slab.patches[usize::from(slab.count)] = patch;
                slab.count += 1;
            }
        }
        slab
    }

    pub(crate) fn patches(&self) -> &[Patch] {
        &self.patches[..usize::from(self.count)]
    }
}
