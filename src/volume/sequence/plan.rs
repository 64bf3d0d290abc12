//! What holds still across a sequence: its grids, their bounds and their ranges.

use std::sync::Arc;

use crate::support::{Error, Progress, Result, Source};
use crate::volume::cost::{FrameSize, LayoutCost, layouts};
use crate::volume::formats::VolumeReadSettings;
use crate::volume::formats::numbering::Sequence;
use crate::volume::grid::tree::VoxelTree;
use crate::volume::grid::{Extent, Grid};
use crate::volume::stages::{BuiltSvt, Volume};
use crate::volume::svt::settings::SvtSettings;
use crate::volume::svt::{ChannelSet, TrueMips};

#[derive(Debug)]
pub(crate) struct SequencePlan {
    read: VolumeReadSettings,
    /// Every grid that any frame has, with no voxels. The second of a name goes with the second in a frame.
    grids: Vec<Grid>,
    /// The index of the frame with the most active voxels.
    pub fullest: usize,
    /// Per frame.
    pub is_readable: Vec<bool>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum FrameCost {
    Measured(FrameSize),
    /// It can't be read whole, or is past a limit.
    Unreadable,
}

impl SequencePlan {
    /// Reads every frame once. One that can't be read is left out, and fails again when it is asked for.
    pub(crate) fn scan(sequence: &Sequence, settings: &VolumeReadSettings, progress: &Progress) -> Result<Self> {
        let mut plan = Self { read: *settings, grids: Vec::new(), fullest: 0, is_readable: Vec::new() };
        let mut most_voxels = 0;
        progress.begin("Scanning the sequence", sequence.frames.len())?;
        for (index, frame) in sequence.sources().enumerate() {
            let volume = Volume::read(frame, settings, &progress.for_step());
            progress.advance(1)?;
            plan.is_readable.push(volume.is_ok());
            let Ok(volume) = volume else { continue };

            let grids = &volume.contents.grids;
            plan.include(grids)?;
            let voxels = grids.iter().map(|grid| grid.tree.statistics().active_voxels).fold(0, u64::saturating_add);
            if voxels > most_voxels {
                plan.fullest = index;
                most_voxels = voxels;
            }
        }
        Ok(plan)
    }

    /// A frame with the sequence's grids in the sequence's order, those that it lacks empty.
    pub(crate) fn open(&self, frame: &Source, progress: &Progress) -> Result<Volume> {
        let mut volume = Volume::read(frame, &self.read, progress)?;
        let own_grids = &volume.contents.grids;
        volume.contents.grids = (0..self.grids.len()).map(|position| self.conformed(position, own_grids)).collect();
        Ok(volume)
    }

    /// The size that a check would report for a frame, without filling an atlas. Fails only if cancelled.
    pub(crate) fn cost(&self, frame: &Source, settings: &SvtSettings, progress: &Progress) -> Result<FrameCost> {
        let size = self.measure(frame, progress, |volume| match volume.bricks {
            Some(_) => FrameSize::measure(&BuiltSvt::build(volume, settings, progress)?, progress),
            None => FrameSize::planned(&volume.contents, settings, progress),
        });
        Ok(size?.filter(FrameSize::is_whole).map_or(FrameCost::Unreadable, FrameCost::Measured))
    }

    /// What each layout would cost a frame. `None` if it can't be read whole. Fails only if cancelled.
    pub(crate) fn layouts(
        &self,
        frame: &Source,
        settings: &SvtSettings,
        progress: &Progress,
    ) -> Result<Option<Vec<LayoutCost>>> {
        self.measure(frame, progress, |volume| {
            let channels = ChannelSet::choose(&volume.contents, &settings.channels)?;
            layouts::compare(&TrueMips::build(channels, settings.tile, progress)?, settings, progress)
        })
    }

    fn measure<T>(
        &self,
        frame: &Source,
        progress: &Progress,
        measure: impl FnOnce(&Volume) -> Result<T>,
    ) -> Result<Option<T>> {
        let whole = self.open(frame, progress).and_then(|volume| volume.require_whole().map(|()| volume));
        match whole.and_then(|volume| measure(&volume)) {
            Err(Error::Cancelled) => Err(Error::Cancelled),
            other => Ok(other.ok()),
        }
    }

    /// Widens the plan to cover a frame's grids.
    fn include(&mut self, grids: &[Grid]) -> Result<()> {
        for (position, grid) in grids.iter().enumerate() {
            let Some(known) = counterpart(grids, position, &self.grids) else {
                self.grids.push(emptied(grid, grid.extent())?);
                continue;
            };
            let planned = &mut self.grids[known];
            let extent = planned.held.map_or_else(|| grid.extent(), |held| held.union(grid.extent()));
            if planned.held_bounds().is_empty() {
                // An empty grid often has a transform that was never set, so the first with voxels speaks for all.
                *planned = emptied(grid, extent)?;
            } else {
                planned.held = Some(extent);
            }
        }
        Ok(())
    }

    /// The plan's grid at `position`, as a frame with `own_grids` has it.
    fn conformed(&self, position: usize, own_grids: &[Grid]) -> Grid {
        let own_at = |position: usize| Some(&own_grids[counterpart(&self.grids, position, own_grids)?]);
        let own_with_voxels = |position: usize| own_at(position).filter(|own| !own.rendered_bounds().is_empty());
        let planned = &self.grids[position];
        if let Some(own) = own_with_voxels(position) {
            return Grid { held: planned.held, ..own.clone() };
        }
        // A simulation's transform may move, and the grids that shared it move with it.
        let shares_transform = |other: &usize| self.grids[*other].transform.matches(&planned.transform);
        let companion = (0..self.grids.len()).filter(shares_transform).find_map(own_with_voxels);
        let own = own_at(position);
        Grid {
            transform: companion.unwrap_or(planned).transform,
            is_missing: own.is_none(),
            metadata: Arc::clone(&own.unwrap_or(planned).metadata),
            ..planned.clone()
        }
    }
}

/// Where `others` has the grid that `grids` has at `position`.
fn counterpart(grids: &[Grid], position: usize, others: &[Grid]) -> Option<usize> {
    let grid = &grids[position];
    let is_alike = |other: &Grid| other.name == grid.name && other.tree.components == grid.tree.components;
    let earlier = grids[..position].iter().filter(|other| is_alike(other)).count();
    (0..others.len()).filter(|index| is_alike(&others[*index])).nth(earlier)
}

fn emptied(grid: &Grid, held: Extent) -> Result<Grid> {
    let tree = VoxelTree::new(grid.tree.components, grid.tree.background, Vec::new(), Vec::new())?;
    Ok(Grid { tree: Arc::new(tree), held: Some(held), ..grid.clone() })
}
