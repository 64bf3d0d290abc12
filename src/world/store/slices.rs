//! A section as the sweep reads it: along each axis, its opaque blocks slice by slice, and small
//! rectangles around what it draws.

use fearless_simd::{Bytes, Simd, SimdBase, SimdInt, SimdMask, SimdNarrow, u8x16, u8x32, u16x16, u64x4};
use glam::{IVec3, Vec3A};

use super::patch::Patch;
use crate::world::blocks::mask::BlockMask;

/// For each axis, the axes of a slice's u and v. Where it can be, v is up, so that the ground and
/// the sky are whole rows.
pub(crate) const SLICE_AXES: [[usize; 2]; 3] = [[2, 1], [0, 2], [0, 1]];
/// Sections are tested this many slices at a time.
pub(crate) const SLAB_SLICES: usize = 4;
pub(crate) const SLABS: usize = 16 / SLAB_SLICES;

/// Two bands of eight rows. In each there is a byte for every u, with a bit for every v.
pub(crate) type SliceBits = [u8; 32];

/// A section along one axis. It is all that a look along that axis reads, in eleven cache lines.
#[derive(Debug)]
#[repr(C, align(64))]
pub(crate) struct Slices {
    /// By depth.
    pub opaque: [SliceBits; 16],
    /// For each slice of `opaque`, one past the greatest v that it has.
    pub tops: [u8; 16],
    /// A copy of the section's, to save a cache miss.
    pub bounds: [Vec3A; 2],
    pub slabs: [SlabPatches; SLABS],
}

/// What is drawn in four slices, seen along their axis.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SlabPatches {
    /// A bit for each of `patches` that holds anything.
    pub used: u16,
    /// One for each square of 4x4 blocks, tight around what it draws. The highest come first, since the top of
    /// the ground is what is most often in view.
    pub patches: [Patch; 16],
}

/// 16x16x16 bits. Its three axes run across the vectors, across their lanes, and across the bits of a lane.
type BitCube<S> = [u16x16<S>; 16];

impl Slices {
    /// Of a section that is opaque throughout and draws nothing.
    pub(crate) const SOLID: Self = Self {
        tops: [16; 16],
        bounds: [Vec3A::ZERO; 2],
        slabs: [SlabPatches { used: 0, patches: [Patch::WHOLE; 16] }; SLABS],
        opaque: [[u8::MAX; 32]; 16],
    };

    /// `bounds` are the corners of the box around `shown`.
    #[inline(always)]
    pub(crate) fn along_each_axis<S: Simd>(
        simd: S,
        opaque: &BlockMask,
        shown: &BlockMask,
        bounds: [IVec3; 2],
    ) -> [Self; 3] {
        let mut axes = [Self::SOLID; 3];
        let mut opaque = load(simd, opaque);
        let mut shown = load(simd, shown);
        // A mask's axes are in the order y, z, x. The exchanges make that x, z, y; then z, x, y; then y, x, z.
        for axis in [0, 2, 1] {
            for cube in [&mut opaque, &mut shown] {
                if axis == 2 { exchange_vectors_and_lanes(cube) } else { exchange_vectors_and_bits(cube) }
            }
            axes[axis].bounds = [bounds[0].as_vec3a(), bounds[1].as_vec3a()];
            axes[axis].fill(simd, &opaque, &shown);
        }
        axes
    }

    #[inline]
    pub(crate) fn is_opaque(&self, u: usize, v: usize, depth: usize) -> bool {
        self.opaque[depth][v / 8 * 16 + u] >> (v % 8) & 1 != 0
    }

    /// The cubes' axes are depth, u and v.
    #[inline(always)]
    fn fill<S: Simd>(&mut self, simd: S, opaque: &BitCube<S>, shown: &BitCube<S>) {
        for (bytes, slice) in self.opaque.iter_mut().zip(opaque) {
            *bytes = slice.narrow(*slice >> 8).to_array();
        }
        for (slab, slices) in self.slabs.iter_mut().zip(shown.as_chunks::<SLAB_SLICES>().0) {
            *slab = SlabPatches::new(simd, union(slices));
        }
        let mut by_u = *opaque;
        exchange_vectors_and_lanes(&mut by_u);
        let mut up_to_top = union(&by_u);
        for shift in [1, 2, 4, 8] {
            up_to_top |= up_to_top >> shift;
        }
        let tops = up_to_top.count_ones();
        self.tops = simd.split_u8x32(tops.narrow(tops)).0.to_array();
    }
}

/// For each four bits, the first and the last that are set, as a byte of a [`Patch`].
const RANGES: [u8; 16] = {
    let mut ranges = [0; 16];
    let mut bits = 1_usize;
    while bits < 16 {
        ranges[bits] = Patch::new([bits.trailing_zeros(), bits.ilog2()], [0, 0]).0 as u8;
        bits += 1;
    }
    ranges
};

impl SlabPatches {
    /// `shown` has a lane for each u and a bit for each v. All the squares are worked out at once, one to a lane.
    #[inline(always)]
    fn new<S: Simd>(simd: S, shown: u16x16<S>) -> Self {
        // Each four lanes are a column of squares. They all get four bits for each square in it, along u and along v.
        let in_pairs = shown | shown >> 1;
        let in_squares = (in_pairs | in_pairs >> 2) & 0x1111;
        let along_u = union_of_fours(in_squares * u16x16::from_fn(simd, |lane| 1 << (lane % 4)));
        let along_v = union_of_fours(shown);

        // Each of the four keeps those of one square, and the lanes are put in the order of the patches.
        let to_highest_bits = u16x16::from_fn(simd, |lane| 0x1000 >> (4 * (lane % 4)));
        let own = (along_u * to_highest_bits) >> 12 | (along_v * to_highest_bits) >> 12 << 8;
        let square = |patch: usize| [3 - patch as u32 % 4, 3 - patch as u32 / 4];
        let own = own.swizzle_dyn(u8x32::from_fn(simd, |byte| {
            let [u, v] = square(byte / 2);
            (2 * (4 * u + v)) as u8 + byte as u8 % 2
        }));
        let corners = u16x16::from_fn(simd, |patch| {
            let [u, v] = square(patch);
            Patch::new([4 * u; 2], [4 * v; 2]).0
        });
        let ranges = u8x32::block_splat(u8x16::load_array(simd, RANGES)).swizzle_dyn_within_blocks(own.to_bytes());
        let patches = ranges.bitcast::<u16x16<S>>() + corners;

        Self { used: own.simd_ne(0).to_bitmask() as u16, patches: bytemuck::cast(patches.to_array()) }
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, mask: &BlockMask) -> BitCube<S> {
    let mut cube = [u16x16::splat(simd, 0); 16];
    for (y, vector) in cube.iter_mut().enumerate() {
        *vector = mask.layer(simd, y);
    }
    cube
}

/// A transpose: it swaps the off-diagonal halves, then the quarters within those, and so on.
#[inline(always)]
fn exchange_vectors_and_bits<S: Simd>(cube: &mut BitCube<S>) {
    swap_bits::<S, 8>(cube, 0x00ff);
    swap_bits::<S, 4>(cube, 0x0f0f);
    swap_bits::<S, 2>(cube, 0x3333);
    swap_bits::<S, 1>(cube, 0x5555);
}

#[inline(always)]
fn swap_bits<S: Simd, const STEP: usize>(cube: &mut BitCube<S>, lower_bits: u16) {
    for pair in 0..8 {
        let first = pair / STEP * 2 * STEP + pair % STEP;
        let differences = (cube[first] >> STEP as u32 ^ cube[first + STEP]) & lower_bits;
        cube[first] ^= differences << STEP as u32;
        cube[first + STEP] ^= differences;
    }
}

/// A transpose, by four perfect shuffles.
#[inline(always)]
fn exchange_vectors_and_lanes<S: Simd>(cube: &mut BitCube<S>) {
    for _ in 0..4 {
        let before = *cube;
        for pair in 0..8 {
            (cube[2 * pair], cube[2 * pair + 1]) = before[pair].interleave(before[pair + 8]);
        }
    }
}

#[inline(always)]
fn union<S: Simd, const COUNT: usize>(vectors: &[u16x16<S>; COUNT]) -> u16x16<S> {
    let mut any = vectors[0];
    for vector in &vectors[1..] {
        any |= *vector;
    }
    any
}

/// Gives each lane the bits of all in its group of four.
#[inline(always)]
fn union_of_fours<S: Simd>(lanes: u16x16<S>) -> u16x16<S> {
    let fours: u64x4<S> = lanes.bitcast();
    let pairs = fours | fours << 32 | fours >> 32;
    (pairs | pairs << 16 | pairs >> 16).bitcast()
}
