//! What holds still across a sequence: its grids, their bounds and their ranges.

use std::sync::Arc;

use crate::support::{Error, Progress, Result, Source};
use crate::volume::cost::SvtBytes;
use crate::volume::formats::VolumeReadSettings;
use crate::volume::formats::numbering::Sequence;
use crate::volume::grid::tree::VoxelTree;
use crate::volume::grid::{Extent, Grid};
use crate::volume::stages::Volume;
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

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum FrameCost {
    Measured(SvtBytes),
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

    pub(crate) fn cost(&self, frame: &Source, settings: &SvtSettings, progress: &Progress) -> Result<FrameCost> {
        match self.bytes(frame, settings, progress) {
            Ok(bytes) => Ok(FrameCost::Measured(bytes)),
            Err(Error::Cancelled) => Err(Error::Cancelled),
            Err(_) => Ok(FrameCost::Unreadable),
        }
    }

    fn bytes(&self, frame: &Source, settings: &SvtSettings, progress: &Progress) -> Result<SvtBytes> {
        let volume = self.open(frame, progress)?;
        volume.require_whole()?;
        let channels = ChannelSet::choose(&volume.contents, &settings.channels)?;
        let mips = TrueMips::build(channels, settings.tile, progress)?;
        SvtBytes::planned(&mips, settings, progress)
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
        let own_with_voxels = |position: usize| {
            let own = &own_grids[counterpart(&self.grids, position, own_grids)?];
            if own.rendered_bounds().is_empty() { None } else { Some(own) }
        };
        let planned = &self.grids[position];
        if let Some(own) = own_with_voxels(position) {
            return Grid { held: planned.held, ..own.clone() };
        }
        // A simulation's transform may move, and the grids that shared it move with it.
        let shares_transform = |other: &usize| self.grids[*other].transform.matches(&planned.transform);
        let companion = (0..self.grids.len()).filter(shares_transform).find_map(own_with_voxels);
        Grid { transform: companion.unwrap_or(planned).transform, ..planned.clone() }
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
