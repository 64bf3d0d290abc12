//! What lies under the pointer.

use glam::{DVec3, IVec3};

use crate::world::{Block, BlockPos, SectionPos, Snapshot};

/// A block that a ray met.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// Where it is.
    pub position: BlockPos,
    /// What it is.
    pub block: Block,
    /// The block that the ray came from, where a new one would go.
    pub before: BlockPos,
    /// From the start of the ray, in blocks.
    pub distance: f64,
}

/// The first wanted block along a ray, within `reach` blocks, other than the one that it starts in.
pub(crate) fn block(
    snapshot: &Snapshot,
    eye: DVec3,
    direction: DVec3,
    reach: f64,
    is_wanted: fn(Block) -> bool,
) -> Option<Hit> {
    let direction = direction.try_normalize()?;
    let step = direction.signum().as_ivec3();
    let mut at = BlockPos::containing(eye).0;
    loop {
        let far_side = (at + step.max(IVec3::ZERO)).as_dvec3();
        let exits = DVec3::select(direction.cmpeq(DVec3::ZERO), DVec3::INFINITY, (far_side - eye) / direction);
        let axis = exits.min_position();
        let before = BlockPos(at);
        at[axis] += step[axis];
        let block = snapshot.block(BlockPos(at));
        if exits[axis] > reach {
            return None;
        } else if is_wanted(block) {
            return Some(Hit { position: BlockPos(at), block, before, distance: exits[axis] });
        }
    }
}

/// Of these sections, the one whose bounds a ray enters first.
pub(crate) fn section(
    snapshot: &Snapshot,
    among: impl Iterator<Item = SectionPos>,
    eye: DVec3,
    direction: DVec3,
) -> Option<SectionPos> {
    let entry = |position: SectionPos| {
        let [first, second] = snapshot.built_section(position)?.world_bounds().map(|corner| (corner - eye) / direction);
        let entry = first.min(second).max_element();
        let exit = first.max(second).min_element();
        (0.0 <= entry && entry <= exit).then_some((entry, position))
    };
    among.filter_map(entry).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, position)| position)
}
