//! Streaming: the columns around the camera are loaded and built nearest first, and those far behind
//! leave memory.
//!
//! Blocks are loaded one column farther than they are built. Every column is then built once, with all
//! its neighbours known, where building on arrival would mesh each up to nine times.

pub(crate) mod built_columns;
pub(crate) mod built_section;
mod column_tile;
pub(crate) mod connections;
pub(crate) mod mesh;
pub(crate) mod neighbourhood;
pub(crate) mod occluders;
pub(crate) mod opacity_grid;
pub(crate) mod patch;
pub(crate) mod prefetch;
pub(crate) mod slices;
pub(crate) mod snapshot;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{ColumnPos, RecordedView, Snapshot, World};
use crate::support::{Progress, Result};

/// How far past the render distance columns are kept, so that pacing to and fro reloads nothing.
const KEPT_BEYOND: u32 = 2;
/// Enough to keep every core busy, and few enough for the nearest to show at once.
const COLUMNS_PER_STEP: usize = 48;

/// Keeps the part of a world around a moving camera loaded and built.
pub struct Store {
    world: Arc<World>,
    snapshot: Snapshot,
}

/// Does `work` at each view, with the world loaded around it, and gives the results in the order of the views.
///
/// They are taken place by place, so that views that jump to and fro don't load the same land again and again.
pub(crate) fn visit_each<T>(
    world: &Arc<World>,
    views: &[RecordedView],
    distance: u32,
    progress: &Progress,
    mut work: impl FnMut(&RecordedView, &Arc<Snapshot>, &Progress) -> Result<T>,
) -> Result<Vec<T>> {
    views.iter().try_for_each(RecordedView::check)?;
    let mut order: Vec<usize> = (0..views.len()).collect();
    order.sort_by_key(|index| {
        // Up one strip and down the next. A strip is as wide as what is kept makes free.
        let column = ColumnPos::containing(views[*index].eye).0;
        let strip = column.x.div_euclid(KEPT_BEYOND as i32 + 1);
        (strip, if strip % 2 == 0 { column.y } else { -column.y })
    });
    let mut store = Store::new(Arc::clone(world));
    let mut results = Vec::new();
    progress.begin("Culling views", views.len())?;
    // Of several views, the bar counts those done. One alone shows its own stages.
    let view_progress = &if views.len() > 1 { progress.for_step() } else { progress.clone() };
    for index in order {
        let snapshot = store.around(ColumnPos::containing(views[index].eye), distance, view_progress)?;
        results.push((index, work(&views[index], &snapshot, view_progress)?));
        progress.advance(1)?;
    }
    results.sort_by_key(|(index, _)| *index);
    Ok(results.into_iter().map(|(_, result)| result).collect())
}

impl Store {
    /// Loads nothing yet.
    pub fn new(world: Arc<World>) -> Self {
        let mut snapshot = Snapshot::default();
        snapshot.extent = world.extent;
        Self { world, snapshot }
    }

    /// Everything within `distance` of `centre`, once it is built.
    pub fn around(&mut self, centre: ColumnPos, distance: u32, progress: &Progress) -> Result<Arc<Snapshot>> {
        self.stream(centre, distance, progress, |_| ())
    }

    /// As [`Self::around`], showing each step's result to `publish`. What was built before a cancel is kept.
    pub fn stream(
        &mut self,
        centre: ColumnPos,
        distance: u32,
        progress: &Progress,
        mut publish: impl FnMut(&Snapshot),
    ) -> Result<Arc<Snapshot>> {
        let world = &*self.world;
        let snapshot = &mut self.snapshot;
        snapshot.built.retain(|position| position.distance(centre) <= distance + KEPT_BEYOND);
        snapshot.loaded.retain(|position, _| position.distance(centre) <= distance + KEPT_BEYOND + 1);
        snapshot.catch_up(world);
        let is_settled = |position: &ColumnPos| {
            snapshot.built.column(*position).is_some() || matches!(snapshot.loaded.get(position), Some(None))
        };
        let mut wanted: Vec<ColumnPos> = centre.square(distance).filter(|position| !is_settled(position)).collect();
        wanted.sort_by_key(|position| position.0.distance_squared(centre.0));
        progress.begin("Streaming the world", wanted.len())?;
        for batch in wanted.chunks(COLUMNS_PER_STEP) {
            let needed = batch.iter().flat_map(|position| position.square(1));
            let missing: FxHashSet<_> = needed.filter(|position| !snapshot.loaded.contains_key(position)).collect();
            let load = |position| (position, world.column(position).map(Arc::new));
            snapshot.loaded.par_extend(missing.into_par_iter().map(load));
            let build = |position: &ColumnPos| {
                let layers = snapshot.blocks(*position)?.layers();
                Some((*position, layers.clone(), snapshot.build(*position, layers)))
            };
            let built: Vec<_> = batch.par_iter().filter_map(build).collect();
            for (position, layers, states) in built {
                snapshot.built.update(position, layers, states);
            }
            snapshot.catch_up(world);
            publish(snapshot);
            progress.advance(batch.len())?;
        }
        Ok(Arc::new(snapshot.clone()))
    }
}
