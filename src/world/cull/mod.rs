//! Culling: every method behind one interface.

mod culled_view;
mod frustum;
mod graph;
pub(crate) mod outline;
mod settings;
pub(crate) mod sweep;
#[cfg(test)]
mod tests;
pub(crate) mod timing;
mod trace;

use fearless_simd::Level;
use glam::DVec3;

pub use self::culled_view::{CulledView, Funnel};
use self::frustum::FrustumCuller;
use self::graph::GraphCuller;
use self::outline::OutlineCuller;
pub use self::settings::{CullMethod, CullSettings, OutlineSettings, Shrink};
use self::sweep::SweepCuller;
pub(crate) use self::trace::{Cube, CullStage, CullTrace, Witness};
use super::store::built_columns::{BuiltColumns, Cullable};
use super::store::occluders::LEVELS;
use super::{BlockPos, SectionPos};
use crate::support::camera::{Camera, box_corners};

/// An eye this near to an opaque block counts as inside it. The renderer's near plane is nearer
/// still, so it never cuts into a block that hides something.
const TOUCHING: f64 = 1e-3;

pub(crate) trait Culler {
    /// With a trace, also records how it went, which takes longer and changes nothing.
    fn cull(&self, input: &CullInput<'_>, trace: &mut Option<CullTrace>) -> DrawList;
}

/// What a culler works on.
pub(crate) struct CullInput<'a> {
    pub columns: &'a BuiltColumns,
    /// What they were built from.
    pub blocks: &'a dyn Cullable,
    pub camera: &'a Camera,
    /// In columns.
    pub distance: u32,
}

impl CullInput<'_> {
    /// The lowest corner of the sections that are in range and in the world, and one past the highest.
    #[inline]
    fn range(&self) -> [SectionPos; 2] {
        let eye = BlockPos::containing(self.camera.eye).section().0;
        let reach = self.distance as i32;
        let [first, end] = self.columns.extent();
        [first.max(eye - reach).with_y(first.y), end.min(eye + reach + 1).with_y(end.y)].map(SectionPos)
    }
}

#[derive(Debug, Default)]
pub(crate) struct DrawList {
    /// A section comes after every section that can be in front of it.
    pub drawn: Vec<SectionPos>,
    /// The cubes drawn into the depth buffer, per level.
    pub occluders: [usize; LEVELS],
}

pub(crate) fn draw_list(
    blocks: &impl Cullable,
    camera: &Camera,
    settings: &CullSettings,
    trace: &mut Option<CullTrace>,
) -> DrawList {
    let input = CullInput { columns: blocks.built_columns(), blocks, camera, distance: settings.distance };
    let method = if is_buried(input.columns, camera.eye) { CullMethod::Frustum } else { settings.method };
    let culler: &dyn Culler = match method {
        CullMethod::Outline => &OutlineCuller(settings.outline),
        CullMethod::Sweep => &SweepCuller(Level::new()),
        CullMethod::Graph => &GraphCuller,
        CullMethod::Frustum => &FrustumCuller,
    };
    culler.cull(&input, trace)
}

fn is_buried(columns: &BuiltColumns, eye: DVec3) -> bool {
    let [first, last] = [eye - TOUCHING, eye + TOUCHING].map(BlockPos::containing);
    if first == last {
        return columns.is_opaque(first);
    }
    let touched = box_corners(eye - TOUCHING, eye + TOUCHING);
    touched.iter().any(|point| columns.is_opaque(BlockPos::containing(*point)))
}
