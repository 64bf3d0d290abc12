//! Lines in the picture that no wrong sample causes: how a ray steps, and what it meets outside the volume.

use glam::{DVec3, IVec3};
use rayon::prelude::*;

use super::{Seam, SeamCause};
use crate::volume::grid::bounds::{Bounds, faces};
use crate::volume::stages::BuiltSvt;
use crate::volume::svt::settings::TableAddressing;
use crate::volume::svt::{SvtPage, SvtSampler};

/// For each page of mip 0, how much more a ray gathers there if its steps of one voxel start at the page's face, and
/// the last counts in full. The error is a share of what a page at the top of the range holds along that ray.
pub(super) fn restarted_steps(sampler: &SvtSampler<'_>) -> Vec<Seam> {
    /// Oblique, so that its way through a page is no whole number of steps. It runs mostly along x.
    const DIRECTION: DVec3 = DVec3::new(0.96, 0.224, 0.168);
    const FINE_STEPS: u32 = 8;
    let svt = sampler.svt;
    let layout = svt.layout;
    let coding = svt.channel(0);
    let length = f64::from(layout.tile) / DIRECTION.x;
    let seam_in = |page: SvtPage| {
        let middle = layout.to_index_space((page.index.as_dvec3() + 0.5) * f64::from(layout.tile), 0);
        let point_at = |distance: f64| middle + DIRECTION * (distance - length / 2.0);
        let density = |distance: f64| f64::from((sampler.sample(0, point_at(distance), 0) - coding.background).abs());
        let restarted: f64 = (0..length.ceil() as u32).map(|step| density(f64::from(step))).sum();
        let fine_steps = FINE_STEPS * layout.tile;
        let fine_step = length / f64::from(fine_steps);
        let whole: f64 = (0..fine_steps).map(|step| density((f64::from(step) + 0.5) * fine_step) * fine_step).sum();
        let error = ((restarted - whole).abs() / length) as f32 / coding.span();
        let slot = svt.stored_slot(sampler.table.entry(page).slot());
        let position = point_at(length - 0.01);
        Seam { page, slot, mip: 0, channel: 0, position, error, cause: SeamCause::RestartedSteps, is_knock_on: false }
    };
    let pages: Vec<SvtPage> = sampler.table.occupied(0).map(|(page, _)| page).collect();
    let mut seams: Vec<Seam> = pages.into_par_iter().map(seam_in).filter(|seam| seam.error.is_finite()).collect();
    seams.sort_by(|a, b| b.error.total_cmp(&a.error));
    seams
}

/// The faces of the volume's bounds on which the first channel has data, each with its largest value there as a share
/// of the range. For a dump these are its table's. Our own table has a margin, so there they are the data's own, which
/// is where an engine with a tight box and a clamping sampler ends.
pub(super) fn data_on_bounds(built: &BuiltSvt) -> Vec<(IVec3, f32)> {
    const FAINTEST: f32 = 0.01;
    let svt = &built.svt;
    let bounds = match built.settings.sampling.addressing {
        _ if built.is_imported() => svt.judged_voxels(0),
        TableAddressing::Clamp => built.mips.channels.bounds().map(|voxel| voxel - svt.layout.origin),
        _ => return Vec::new(),
    };
    let level = built.mips.level(0, 0);
    let largest_on = |side: IVec3| {
        let face = bounds.layer_towards(side);
        let parts =
            level.occupied_bricks().map(|(voxels, _)| voxels.intersection(face)).filter(|part| !part.is_empty());
        let deviations = parts.flat_map(Bounds::cells).map(|voxel| (level.voxel(voxel) - level.background).abs());
        (side, deviations.fold(0.0, f32::max) / svt.channel(0).span())
    };
    faces().map(largest_on).filter(|(_, largest)| *largest > FAINTEST).collect()
}
