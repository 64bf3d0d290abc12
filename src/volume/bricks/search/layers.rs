//! A few lines of texels through a slot, read straight from the file's texture.

use glam::UVec3;

use crate::volume::bricks::description::{BrickRange, SlotGrid};
use crate::volume::formats::texture::TextureFile;

/// Lines along each side of a face.
const ACROSS: usize = 4;
const LINES: usize = ACROSS * ACROSS;
/// Larger values are taken as this, so that no sum overflows.
const LARGEST: f32 = 1e12;

/// Where the lines cross one layer of a slot.
#[derive(Clone, Copy, Default)]
pub(super) struct Layer([f32; LINES]);

impl Layer {
    pub(super) fn minus(&self, other: &Self) -> Self {
        Self(std::array::from_fn(|line| self.0[line] - other.0[line]))
    }

    pub(super) fn distance(&self, other: &Self) -> f32 {
        let differences = self.minus(other).0.map(f32::abs);
        // Four sums side by side make one vector.
        let mut sums = [0.0; ACROSS];
        for row in differences.as_chunks::<ACROSS>().0 {
            sums = std::array::from_fn(|lane| sums[lane] + row[lane]);
        }
        sums.iter().sum()
    }

    /// How far it is from being one value throughout.
    pub(super) fn unevenness(&self) -> f32 {
        self.distance(&Self([self.0[0]; LINES]))
    }

    /// The distance that is left once the other has the scale and bias that suit it best.
    pub(super) fn distance_once_scaled(&self, other: &Self) -> f32 {
        let centred = |layer: &Self| layer.minus(&Self([layer.0.iter().sum::<f32>() / LINES as f32; LINES]));
        let dot = |first: &Self, second: &Self| (0..LINES).map(|line| first.0[line] * second.0[line]).sum::<f32>();
        let [own, other] = [self, other].map(centred);
        let scale = (dot(&own, &other) / dot(&other, &other).max(f32::MIN_POSITIVE)).max(0.0);
        own.distance(&Self(other.0.map(|value| value * scale)))
    }
}

/// One finite number for a texel of the file's first level.
#[inline]
pub(super) fn lane_sum(atlas: &TextureFile, texel: UVec3) -> f32 {
    let size = atlas.size.as_usizevec3();
    let texel = texel.as_usizevec3();
    let sum: f32 = atlas.lanes_at::<4>(0, (texel.z * size.y + texel.y) * size.x + texel.x).iter().sum();
    if sum.is_finite() { sum.clamp(-LARGEST, LARGEST) } else { 0.0 }
}

/// Reads an atlas as one way of addressing it has it.
pub(super) struct AtlasLines<'a> {
    atlas: &'a TextureFile,
    grid: SlotGrid,
    is_flipped: bool,
    /// Where the lines stand across a face.
    offsets: [u32; ACROSS],
}

impl<'a> AtlasLines<'a> {
    pub(super) fn new(atlas: &'a TextureFile, grid: SlotGrid, flip_y: bool) -> Self {
        let [outer, inner] = [1, 3].map(|eighths| 1 + grid.side.saturating_sub(2) * eighths / 8);
        let last = grid.side - 1;
        let offsets = [outer, inner, last - inner, last - outer];
        Self { atlas, grid, is_flipped: flip_y && !atlas.is_compressed, offsets }
    }

    /// The same, with no line within this many texels of a slot's sides.
    pub(super) fn keeping_inside(self, margin: u32) -> Self {
        let span = self.grid.side - 1 - 2 * margin;
        let offsets = std::array::from_fn(|line| margin + span * line as u32 / (ACROSS as u32 - 1));
        Self { offsets, ..self }
    }

    /// The sum of a texel's lanes, counted from the corner of a slice of a slot.
    #[inline]
    fn value(&self, slice_corner: UVec3, x: u32, y: u32) -> f32 {
        let texel = slice_corner + UVec3::new(x, y, 0);
        lane_sum(self.atlas, if self.is_flipped { texel.with_y(self.atlas.size.y - 1 - texel.y) } else { texel })
    }

    /// The value of one texel of a slot.
    pub(super) fn texel(&self, slot: UVec3, range: BrickRange, texel: UVec3) -> f32 {
        self.value(self.grid.slice_corner(slot, texel.z), texel.x, texel.y) * range.scale + range.bias
    }

    /// Fills the `reach` layers at each end of `layers`, which run through a slot along an axis.
    pub(super) fn read(&self, slot: UVec3, range: BrickRange, axis: usize, reach: u32, layers: &mut [Layer]) {
        let side = self.grid.side;
        let offsets = self.offsets;
        let slices_across = offsets.map(|z| self.grid.slice_corner(slot, z));
        for depth in (0..side).filter(|depth| *depth < reach || *depth + reach >= side) {
            let slice = if axis == 2 { self.grid.slice_corner(slot, depth) } else { UVec3::ZERO };
            layers[depth as usize] = Layer(std::array::from_fn(|line| {
                let (row, column) = (line / ACROSS, line % ACROSS);
                let texel = match axis {
                    0 => self.value(slices_across[row], depth, offsets[column]),
                    1 => self.value(slices_across[row], offsets[column], depth),
                    _ => self.value(slice, offsets[column], offsets[row]),
                };
                texel * range.scale + range.bias
            }));
        }
    }

    /// Whether every texel of the slot is the same.
    pub(super) fn is_constant(&self, slot: UVec3) -> bool {
        let side = self.grid.side;
        let first = self.value(self.grid.slice_corner(slot, 0), 0, 0);
        let is_alike = |corner: UVec3| (0..side * side).all(|at| self.value(corner, at % side, at / side) == first);
        (0..side).map(|z| self.grid.slice_corner(slot, z)).all(is_alike)
    }
}
