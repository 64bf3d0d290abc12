//! The independent answer that the SVT is compared with.

use std::collections::HashMap;

use glam::{DVec3, IVec3};
use proptest::prelude::*;

use crate::volume::Volume;

/// A volume as a plain map, with mips and filtering written out the slow way: the independent answer.
#[derive(Clone, Debug)]
pub(crate) struct TestVoxels {
    pub background: f32,
    pub values: HashMap<IVec3, f32>,
}

impl TestVoxels {
    pub(crate) fn new(values: impl IntoIterator<Item = ([i32; 3], f32)>) -> Self {
        Self { background: 0.0, values: values.into_iter().map(|(voxel, value)| (voxel.into(), value)).collect() }
    }

    /// One voxel of 1, and 200 of a thousandth, which 8 bits can't hold.
    pub(crate) fn faint() -> Self {
        Self::new(
            (0..200)
                .map(|index| ([2 + index % 10, 2 + index / 10 % 10, 2 + index / 100], 0.001))
                .chain([([5; 3], 1.0)]),
        )
    }

    pub(crate) fn volume(&self) -> Volume {
        Volume::from_voxels("density", self.background, self.values.clone()).unwrap()
    }

    fn mean(&self, origin: IVec3, voxel: IVec3, mip: u32) -> f64 {
        let inside = self.values.iter().filter(|(at, _)| (**at - origin) >> mip == voxel);
        f64::from(self.background)
            + inside.map(|(_, value)| f64::from(value - self.background)).sum::<f64>() / f64::from(1 << (3 * mip))
    }

    pub(crate) fn sample(&self, origin: IVec3, position: DVec3, mip: u32) -> f64 {
        trilinear((position - origin.as_dvec3()) / f64::from(1 << mip), |voxel| self.mean(origin, voxel, mip))
    }

    pub(crate) fn span(&self) -> f64 {
        let low = self.values.values().copied().fold(self.background, f32::min);
        let high = self.values.values().copied().fold(self.background, f32::max);
        f64::from(high - low)
    }
}

/// Cell i has its centre at i + 0.5.
fn trilinear(position: DVec3, cell: impl Fn(IVec3) -> f64) -> f64 {
    let low = (position - 0.5).floor().as_ivec3();
    let corners = (0..8).map(|corner| low + IVec3::new(corner & 1, corner >> 1 & 1, corner >> 2));
    corners.map(|corner| cell(corner) * (1.0 - (corner.as_dvec3() + 0.5 - position).abs()).element_product()).sum()
}

/// A few boxes of noise or of one value, either side of zero, some ending exactly on tile faces.
pub(crate) fn sparse_voxels() -> impl Strategy<Value = TestVoxels> {
    let coordinate = prop_oneof![-45..45, (-2..3).prop_map(|tile| tile * 16)];
    let blob =
        ([coordinate.clone(), coordinate.clone(), coordinate], [1..9_i32, 1..9, 1..9], -2.0..6.0_f32, any::<bool>());
    (prop_oneof![Just(0.0_f32), -1.0..1.0_f32], prop::collection::vec(blob, 1..4)).prop_map(|(background, blobs)| {
        let mut values = HashMap::new();
        for (corner, size, level, is_noisy) in blobs {
            for (x, y, z) in
                (0..size[0]).flat_map(|x| (0..size[1]).flat_map(move |y| (0..size[2]).map(move |z| (x, y, z))))
            {
                let noise = if is_noisy { ((x * 7 + y * 13 + z * 29) % 11) as f32 / 11.0 } else { 0.0 };
                values.insert(IVec3::from(corner) + IVec3::new(x, y, z), level + noise);
            }
        }
        TestVoxels { background, values }
    })
}
