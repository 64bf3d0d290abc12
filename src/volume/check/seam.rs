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

use super::cause::{self, PageTexels, SeamCause};
use super::diagnosis::{self, CauseDetails};
use super::resampling::Resampling;
use crate::support::{Progress, Result};
use crate::volume::grid::bounds::Bounds;
use crate::volume::svt::{Lookup, PageEntry, Slot, Svt, SvtPage, SvtSampler, TrueMips};

/// In voxels. Probes on a face are this far inside, so that they belong to the page and not to the next.
const HAIR: f64 = 1e-6;
/// Errors are searched in runs of this many, which the processor works on side by side.
const RUN: usize = 64;

/// Where a page's samples are most wrong.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Seam {
    /// The cell of the page table.
    pub page: SvtPage,
    /// Where in the atlas its entry points, as the engine counts slots.
    pub slot: Slot,
    /// The mip that was sampled: the page's own, unless the mips were made from the atlas.
    pub mip: u32,
    /// The channel's number, A's before B's.
    pub channel: usize,
    /// In index space, where voxel i has its centre at i + 0.5.
    pub position: DVec3,
    /// As a share of the channel's range.
    pub error: f32,
    /// Why it is wrong.
    #[serde(skip)]
    pub cause: SeamCause,
    /// Whether it is wrong only because a neighbouring page is.
    #[serde(skip)]
    pub is_knock_on: bool,
}

#[derive(Debug)]
pub(crate) struct SeamMeasurement {
    /// One for each page and mip with any error, worst first.
    pub seams: Vec<Seam>,
    pub pages_checked: usize,
    pub details: CauseDetails,
}

impl SeamMeasurement {
    /// Measures every page of every mip, and names each seam's cause.
    pub(crate) fn new(sampler: &SvtSampler<'_>, truth: &TrueMips, progress: &Progress) -> Result<Self> {
        let mut measurement = Self::page_by_page(sampler, truth, progress)?;
        progress.begin("Finding the cause", 1)?;
        measurement.details = diagnosis::explain(sampler.svt, truth, &mut measurement.seams);
        measurement.seams.sort_by(|a, b| b.error.total_cmp(&a.error));
        Ok(measurement)
    }

    /// With only the causes that a page can tell by itself.
    pub(crate) fn page_by_page(sampler: &SvtSampler<'_>, truth: &TrueMips, progress: &Progress) -> Result<Self> {
        let pages: Vec<SampledPage> =
            (0..truth.layout.mips).flat_map(|mip| pages_to_check(sampler, truth, mip)).collect();
        progress.begin("Measuring seams", pages.len())?;
        let measure = |probe: &mut Probe<'_>, page: &SampledPage| {
            let channels = 0..sampler.svt.channels().count();
            let errors = channels.filter_map(|channel| probe.measure(*page, channel));
            let worst = errors.max_by(|a, b| a.error.total_cmp(&b.error));
            progress.advance(1).map(|()| worst).transpose()
        };
        let mut seams: Vec<Seam> =
            pages.par_iter().map_init(|| Probe::new(*sampler, truth), measure).flatten().collect::<Result<_>>()?;
        seams.sort_by(|a, b| b.error.total_cmp(&a.error));
        Ok(Self { seams, pages_checked: pages.len(), details: CauseDetails::default() })
    }

    /// The worst error that isn't a coarser tile standing in for a finer one.
    pub(crate) fn worst(&self) -> f32 {
        self.seams.iter().find(|seam| seam.cause != SeamCause::Streaming).map_or(0.0, |seam| seam.error)
    }
}

/// A page, and the mip at which it is sampled.
#[derive(Clone, Copy)]
struct SampledPage {
    page: SvtPage,
    mip: u32,
}

/// Every page that has a tile or that the true data reaches. All others read slot 0 and should be
/// background, so one of them stands for the rest.
fn pages_to_check(sampler: &SvtSampler<'_>, truth: &TrueMips, mip: u32) -> Vec<SampledPage> {
    let table_mip = if sampler.svt.has_atlas_mips() { 0 } else { mip };
    let mut pages = truth.pages_near_data(table_mip, 1);
    let near: FxHashSet<SvtPage> = pages.iter().copied().collect();
    pages.extend(sampler.table.occupied(table_mip).map(|(page, _)| page).filter(|page| !near.contains(page)));
    let mut all = truth.layout.pages_at(table_mip).cells().map(|index| SvtPage { mip: table_mip, index });
    pages.extend(all.find(|page| !near.contains(page) && sampler.table.entry(*page) == PageEntry::EMPTY));
    pages.into_iter().map(|page| SampledPage { page, mip }).collect()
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

    /// `None` if every sample of the page is right.
    fn measure(&mut self, sampled: SampledPage, channel: usize) -> Option<Seam> {
        let SampledPage { page, mip } = sampled;
        let svt = self.sampler.svt;
        let layout = svt.layout;
        let entry = self.sampler.table.entry(page);
        let voxels = layout.voxels_of(page);
        let position_at = |offset: DVec3| layout.to_index_space(voxels.min.as_dvec3() + offset, page.mip);
        let seam = |offset: DVec3, error: f32, cause: SeamCause| {
            let slot = svt.stored_slot(entry.slot());
            Some(Seam { page, slot, mip, channel, position: position_at(offset), error, cause, is_knock_on: false })
        };

        let has_possible_mip = entry == PageEntry::EMPTY || (page.mip..layout.mips).contains(&entry.mip());
        if svt.tile_in(entry.slot()).is_none() || !has_possible_mip {
            return seam(DVec3::splat(f64::from(layout.tile) / 2.0), 1.0, SeamCause::BadEntry);
        }

        let block = svt.voxels_read().intersection(svt.judged_voxels(page.mip).map(|voxel| voxel - voxels.min));
        let is_own_tile = mip == page.mip && entry.mip() <= page.mip;
        let is_on_lattice = is_own_tile && !self.sampler.settings.moves_samples();
        let wrong_texels = if is_own_tile { self.compare_texels(page, entry, channel, block) } else { None };
        if is_on_lattice && wrong_texels.is_none() {
            return None;
        }

        // The axes don't depend on each other, so probes down the diagonal give the coordinates along all three.
        let offsets = probes_in(svt, block, is_on_lattice);
        let lookups: Vec<Lookup> =
            offsets.iter().map(|offset| self.sampler.look_up(position_at(*offset), mip)).collect();
        let (worst, error) = self.worst_of(&lookups, mip, channel);
        if error == 0.0 {
            return None;
        }
        let cause = if entry.mip() > page.mip {
            SeamCause::Streaming
        } else if mip != page.mip {
            SeamCause::AtlasMips
        } else {
            wrong_texels.unwrap_or_else(|| cause::from_displacements(&lookups, svt.border))
        };
        seam(DVec3::from([0, 1, 2].map(|axis| offsets[worst[axis] as usize][axis])), error, cause)
    }

    /// `None` if the texels in `block`, which counts from the page's first voxel, are all as they should be.
    fn compare_texels(&mut self, page: SvtPage, entry: PageEntry, channel: usize, block: Bounds) -> Option<SeamCause> {
        let svt = self.sampler.svt;
        self.gather_truth(channel, page.mip, block.map(|voxel| voxel + svt.layout.voxels_of(page).min));
        self.gather_stored(channel, entry, 0, block.map(|voxel| voxel + svt.inside_of(entry.slot()).min));
        if self.stored_texels == self.true_texels {
            return None;
        }
        let coding = svt.channel(channel);
        let [stored, truth] = [&self.stored_texels, &self.true_texels].map(|texels| coding.decoded(texels));
        PageTexels { svt, coding, stored, truth, block }.cause(entry)
    }

    /// Fills `true_texels` with a box of a true mip.
    fn gather_truth(&mut self, channel: usize, mip: u32, voxels: Bounds) {
        self.truth.level(channel, mip).gather(voxels, &mut self.values);
        self.sampler.svt.channel(channel).encode(&self.values, &mut self.true_texels);
    }

    /// Fills `stored_texels` with a box of a level of the atlas, as a page with this entry reads it.
    fn gather_stored(&mut self, channel: usize, entry: PageEntry, level: u32, texels: Bounds) {
        let svt = self.sampler.svt;
        let coding = svt.channel(channel);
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
        self.gather_truth(channel, mip, in_truth.cells);
        self.gather_stored(channel, lookups[0].entry, lookups[0].atlas_level, in_atlas.cells);
        let mut errors = in_atlas.apply(coding.decoded(&self.stored_texels));
        let true_samples = in_truth.apply(coding.decoded(&self.true_texels));
        for (error, truth) in errors.iter_mut().zip(true_samples) {
            *error = (*error - truth).abs();
        }
        let index = index_of_largest(&errors);
        let share = errors[index] / coding.span();
        let probe = Bounds::cube(IVec3::ZERO, lookups.len() as u32).cell_at(index);
        (probe, if share.is_finite() { share } else { 1.0 })
    }
}

/// Down the diagonal of a page, from its first voxel, and reading nothing outside `block`.
fn probes_in(svt: &Svt, block: Bounds, is_on_lattice: bool) -> Vec<DVec3> {
    let shift = svt.border.page_shift();
    // A page that is shifted by half a voxel has its texels' centres at whole offsets.
    let offsets = probe_offsets(svt.layout.tile, is_on_lattice && shift == 0.0);
    let [first, last] = [block.min, block.max].map(|voxel| voxel.as_dvec3() + 0.5);
    offsets.into_iter().map(|offset| DVec3::splat(offset + shift).clamp(first + HAIR, last - HAIR)).collect()
}

/// Along a page's side: its faces and the texels' centres, and off the lattice the points between them too.
fn probe_offsets(tile: u32, is_on_lattice: bool) -> Vec<f64> {
    let is_needed = |half: &u32| !is_on_lattice || half % 2 == 1 || half.is_multiple_of(2 * tile);
    let halves = (0..=2 * tile).filter(is_needed);
    halves.map(|half| (f64::from(half) / 2.0).clamp(HAIR, f64::from(tile) - HAIR)).collect()
}

/// The first of the largest. Magnitudes order as their bits do, with NaN above all, and as signed numbers they
/// compare in vectors.
fn index_of_largest(magnitudes: &[f32]) -> usize {
    let bits: &[i32] = bytemuck::cast_slice(magnitudes);
    let largest_of_runs: Vec<i32> = bits.chunks(RUN).map(|run| run.iter().copied().fold(0, i32::max)).collect();
    let largest = largest_of_runs.iter().copied().fold(0, i32::max);
    let find = |bits: &[i32]| bits.iter().position(|bits| *bits == largest).unwrap_or_default();
    let start = find(&largest_of_runs) * RUN;
    start + find(&bits[start..])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::volume::SvtSettings;
    use crate::volume::tests::{TestVoxels, build};

    #[test]
    fn probes_lie_on_faces_and_texel_centres_and_off_the_lattice_between_them_too() {
        assert_eq!(probe_offsets(2, true), [HAIR, 0.5, 1.5, 2.0 - HAIR]);
        assert_eq!(probe_offsets(2, false), [HAIR, 0.5, 1.0, 1.5, 2.0 - HAIR]);
    }

    #[test]
    fn a_tile_far_from_the_true_data_is_checked_and_so_is_one_empty_page() {
        let built_from = |places: &[i32]| {
            let voxels = TestVoxels::new(places.iter().map(|x| ([*x, 5, 5], 1.0)));
            build(&voxels.volume(), &SvtSettings::default())
        };
        let with_stray = built_from(&[5, 101, 197]);
        let truth = built_from(&[5, 197]).mips;
        let sampler = with_stray.sampler();

        let mut unexpected: Vec<SvtPage> =
            pages_to_check(&sampler, &truth, 0).iter().map(|sampled| sampled.page).collect();
        let tiled = sampler.table.occupied(0).map(|(page, _)| page);
        let expected: FxHashSet<SvtPage> = tiled.chain(truth.pages_near_data(0, 1)).collect();
        assert_eq!(unexpected.len(), expected.len() + 1);
        unexpected.retain(|page| !expected.contains(page));
        assert_eq!(unexpected.len(), 1);
        assert!(sampler.table.entry(unexpected[0]) == PageEntry::EMPTY);
    }
}
