//! Seam error: a sample through the page table and atlas, minus a trilinear sample of the true mip with
//! the same quantisation. The best possible value is 0.
//!
//! Within a page both are trilinear on one lattice, so they agree everywhere if the texels do, and
//! otherwise differ most at a texel's centre or on the page's faces. Probing those points gives the
//! exact worst of all samples. A fault that moves samples off the lattice is probed every half voxel.

use glam::{DVec3, IVec3};
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::cause::{self, SeamCause, Texels};
use crate::support::{Progress, Result};
use crate::volume::grid::bounds::Bounds;
use crate::volume::svt::{Lookup, PageEntry, Slot, SvtPage, SvtSampler, TrueMips};

/// In voxels. Probes on a face are this far inside, so that they belong to the page and not to the next.
const HAIR: f64 = 1e-6;
/// Errors are searched in runs of this many, which the processor works on side by side.
const RUN: usize = 64;

/// Where a page's samples are most wrong.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Seam {
    pub page: SvtPage,
    pub slot: Slot,
    /// The mip that was sampled: the page's own, unless the mips were made from the atlas.
    pub mip: u32,
    pub channel: usize,
    /// In index space, where voxel i has its centre at i + 0.5.
    pub position: DVec3,
    /// As a share of the channel's range.
    pub error: f32,
    #[serde(skip)]
    pub cause: SeamCause,
}

#[derive(Debug, Default)]
pub struct SeamMeasurement {
    /// One for each page and mip with any error, worst first.
    pub seams: Vec<Seam>,
    pub pages_checked: usize,
}

impl SeamMeasurement {
    /// Measures every page of every mip.
    pub fn of(sampler: &SvtSampler<'_>, truth: &TrueMips, progress: &Progress) -> Result<Self> {
        let pages: Vec<(SvtPage, u32)> =
            (0..truth.layout.mips).flat_map(|mip| pages_to_check(sampler, truth, mip)).collect();
        progress.begin("Measuring seams", pages.len())?;
        let measure = |probe: &mut Probe<'_>, (page, mip): &(SvtPage, u32)| {
            let seams = (0..sampler.svt.channels().count()).filter_map(|channel| probe.page(*page, *mip, channel));
            let worst = seams.max_by(|a, b| a.error.total_cmp(&b.error));
            progress.advance(1).map(|()| worst).transpose()
        };
        let mut seams: Vec<Seam> =
            pages.par_iter().map_init(|| Probe::new(*sampler, truth), measure).flatten().collect::<Result<_>>()?;
        seams.sort_by(|a, b| b.error.total_cmp(&a.error));
        cause::settle_doubts(&mut seams);
        Ok(Self { seams, pages_checked: pages.len() })
    }

    /// The worst error that isn't a coarser tile standing in for a finer one.
    pub fn worst(&self) -> f32 {
        self.seams.iter().find(|seam| seam.cause != SeamCause::Streaming).map_or(0.0, |seam| seam.error)
    }
}

/// Every page that has a tile or that the true data reaches. All others read slot 0 and should be
/// background, so one of them stands for the rest.
fn pages_to_check(sampler: &SvtSampler<'_>, truth: &TrueMips, mip: u32) -> Vec<(SvtPage, u32)> {
    let table_mip = if sampler.svt.has_atlas_mips() { 0 } else { mip };
    let mut pages = truth.pages_near_data(table_mip, 1);
    let near: FxHashSet<SvtPage> = pages.iter().copied().collect();
    pages.extend(sampler.table.occupied(table_mip).map(|(page, _)| page).filter(|page| !near.contains(page)));
    let mut all = truth.layout.pages_at(table_mip).cells().map(|index| SvtPage { mip: table_mip, index });
    pages.extend(all.find(|page| !near.contains(page) && sampler.table.entry(*page) == PageEntry::EMPTY));
    pages.into_iter().map(|page| (page, mip)).collect()
}

/// One thread's buffers.
struct Probe<'a> {
    sampler: SvtSampler<'a>,
    truth: &'a TrueMips,
    values: Vec<f32>,
    true_texels: Vec<u8>,
    stored_texels: Vec<u8>,
}

impl<'a> Probe<'a> {
    fn new(sampler: SvtSampler<'a>, truth: &'a TrueMips) -> Self {
        Self { sampler, truth, values: Vec::new(), true_texels: Vec::new(), stored_texels: Vec::new() }
    }

    fn page(&mut self, page: SvtPage, mip: u32, channel: usize) -> Option<Seam> {
        let svt = self.sampler.svt;
        let layout = self.sampler.svt.layout;
        let entry = self.sampler.table.entry(page);
        let voxels = layout.voxels_of(page);
        let position_at = |offset: DVec3| layout.to_index_space(voxels.min.as_dvec3() + offset, page.mip);
        let seam = |offset: DVec3, error: f32, cause: SeamCause| Seam {
            page,
            slot: entry.slot(),
            mip,
            channel,
            position: position_at(offset),
            error,
            cause,
        };
        if svt.tile_in(entry.slot()).is_none()
            || (entry != PageEntry::EMPTY && !(page.mip..layout.mips).contains(&entry.mip()))
        {
            return Some(seam(DVec3::splat(f64::from(layout.tile) / 2.0), 1.0, SeamCause::BadEntry));
        }

        let is_own_tile = mip == page.mip && entry.mip() <= page.mip;
        let mut texel_fault = None;
        if is_own_tile {
            let inside = svt.texels_of(entry.slot()).grown(-(svt.border as i32));
            self.gather(channel, (mip, voxels.grown(1)), (entry, 0, inside.grown(1)));
            if self.stored_texels != self.true_texels {
                let texels =
                    Texels { svt, coding: svt.channel(channel), stored: &self.stored_texels, truth: &self.true_texels };
                texel_fault = Some(texels.cause(entry));
            } else if !self.sampler.settings.moves_samples() {
                return None;
            }
        }

        // The axes don't depend on each other, so probes down the diagonal give the coordinates along all three.
        let is_on_lattice = is_own_tile && !self.sampler.settings.moves_samples();
        let halves =
            (0..=2 * layout.tile).filter(|half| !is_on_lattice || half % 2 == 1 || half % (2 * layout.tile) == 0);
        let offsets: Vec<f64> =
            halves.map(|half| (f64::from(half) / 2.0).clamp(HAIR, f64::from(layout.tile) - HAIR)).collect();
        let lookups: Vec<Lookup> =
            offsets.iter().map(|offset| self.sampler.look_up(position_at(DVec3::splat(*offset)), mip)).collect();
        let (worst, error) = self.worst_of(&lookups, mip, channel);
        let cause = match texel_fault {
            _ if entry.mip() > page.mip => SeamCause::Streaming,
            _ if mip != page.mip => SeamCause::AtlasMips,
            Some(cause) => cause,
            None => SeamCause::of_displacements(&lookups, svt.border),
        };
        (error > 0.0).then(|| seam(worst.to_array().map(|index| offsets[index as usize]).into(), error, cause))
    }

    /// Fills both buffers of texels: with a box of a true mip, and with a box of a level of the atlas.
    fn gather(
        &mut self,
        channel: usize,
        (mip, voxels): (u32, Bounds),
        (entry, level, texels): (PageEntry, u32, Bounds),
    ) {
        let svt = self.sampler.svt;
        let coding = self.sampler.svt.channel(channel);
        self.truth.level(channel, mip).gather(voxels, &mut self.values);
        coding.encode(&self.values, &mut self.true_texels);
        if entry == PageEntry::EMPTY && !svt.has_background_tile() {
            coding.encode(&vec![coding.background; texels.cell_count() as usize], &mut self.stored_texels);
        } else {
            svt.gather_texels(channel, level, texels, &mut self.stored_texels);
        }
    }

    /// Of the probes at every combination of the lookups' coordinates, which is most wrong, and by how much.
    fn worst_of(&mut self, lookups: &[Lookup], mip: u32, channel: usize) -> (IVec3, f32) {
        let coding = self.sampler.svt.channel(channel);
        let in_atlas = Resampling::at(lookups.iter().map(|lookup| lookup.atlas_position));
        let in_truth = Resampling::at(lookups.iter().map(|lookup| lookup.position / f64::from(1 << mip)));
        self.gather(channel, (mip, in_truth.cells), (lookups[0].entry, lookups[0].atlas_level, in_atlas.cells));
        let stored = coding.decoded(&self.stored_texels);
        let truth = coding.decoded(&self.true_texels);
        let mut errors = in_atlas.apply(stored);
        let truth = in_truth.apply(truth);
        errors.iter_mut().zip(truth).for_each(|(error, truth)| *error = (*error - truth).abs());
        // Magnitudes order as their bits do, with NaN above all. As signed numbers, they compare in vectors.
        let errors: &[i32] = bytemuck::cast_slice(&errors);
        let worst_of_runs: Vec<i32> = errors.chunks(RUN).map(|run| run.iter().copied().fold(0, i32::max)).collect();
        let worst = worst_of_runs.iter().copied().fold(0, i32::max);
        let find = |errors: &[i32]| errors.iter().position(|error| *error == worst).unwrap_or_default();
        let start = find(&worst_of_runs) * RUN;
        let index = start + find(&errors[start..]);
        let error = Some(f32::from_bits(worst.cast_unsigned()) / coding.span())
            .filter(|error| error.is_finite())
            .unwrap_or(1.0);
        (Bounds::cube(IVec3::ZERO, lookups.len() as u32).cell_at(index), error)
    }
}

/// Trilinear samples at every combination of some coordinates, worked out one axis after another.
struct Resampling {
    /// The cells that the samples read.
    cells: Bounds,
    /// For each coordinate, the lower of its two cells, counted from the first, and the upper one's weight.
    taps: Vec<(IVec3, glam::Vec3)>,
}

impl Resampling {
    fn at(positions: impl Iterator<Item = DVec3> + Clone) -> Self {
        let low = |position: DVec3| (position - 0.5).floor();
        let cells = positions
            .clone()
            .map(|position| Bounds::cube(low(position).as_ivec3(), 2))
            .fold(Bounds::EMPTY, Bounds::union);
        let tap = |position: DVec3| (low(position).as_ivec3() - cells.min, (position - 0.5 - low(position)).as_vec3());
        Self { cells, taps: positions.map(tap).collect() }
    }

    /// `values` cover [`Self::cells`]. Both they and the samples have x fastest.
    fn apply(&self, mut values: Vec<f32>) -> Vec<f32> {
        let mut run = 1;
        for (axis, side) in self.cells.size().as_usizevec3().to_array().into_iter().enumerate() {
            let mut resampled = Vec::with_capacity(values.len() / side * self.taps.len());
            for line in values.chunks_exact(run * side) {
                if run == 1 {
                    let sample = |(cell, weight): &(IVec3, glam::Vec3)| {
                        let low = line[cell.x as usize];
                        let high = line[cell.x as usize + 1];
                        low + (high - low) * weight.x
                    };
                    resampled.extend(self.taps.iter().map(sample));
                    continue;
                }
                for (cell, weight) in &self.taps {
                    let (low, high) = line[cell[axis] as usize * run..][..2 * run].split_at(run);
                    let weight = weight[axis];
                    resampled.extend(low.iter().zip(high).map(|(low, high)| low + (high - low) * weight));
                }
            }
            values = resampled;
            run = run * self.taps.len();
        }
        values
    }
}
