//! What a picture of a volume is of.

use glam::DVec3;

use super::truth::OtherLattice;
use super::{LookTextures, RaymarchSettings, RaymarchView, SvtTextures, TruthTextures};
use crate::volume::grid::bounds::Bounds;
use crate::volume::svt::settings::{SvtSampling, TableAddressing};
use crate::volume::svt::{Svt, SvtViewpoint};

/// All that a picture depends on, but for where it is seen from.
#[derive(Clone, Copy)]
pub(crate) struct Shot<'a> {
    pub svt: &'a Svt,
    pub textures: &'a SvtTextures,
    pub look: &'a LookTextures,
    /// Without it, a view that needs it shows the shaded picture.
    pub truth: Option<&'a TruthTextures>,
    pub sampling: SvtSampling,
    pub settings: RaymarchSettings,
}

/// A rectangle through the volume, in voxels of mip 0 from the SVT's origin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SlicePlane {
    pub centre: DVec3,
    /// From the centre to the picture's right edge, and to its top.
    pub right: DVec3,
    pub up: DVec3,
    /// What lies outside these corners isn't drawn.
    pub bounds: [DVec3; 2],
    pub mip: u32,
}

impl Shot<'_> {
    /// The view that can be drawn with what there is.
    pub(crate) fn view(&self) -> RaymarchView {
        if self.settings.view.needs_truth() && self.truth.is_none() { RaymarchView::Shaded } else { self.settings.view }
    }

    /// The corners of the part that is marched, in voxels from the SVT's origin.
    pub(crate) fn bounds(&self, viewpoint: &SvtViewpoint) -> [DVec3; 2] {
        let layout = self.svt.layout;
        let reference = self.other_lattice().map(|lattice| lattice.data);
        let data = reference.into_iter().fold(self.look.look.data, Bounds::union);
        if data.is_empty() {
            return [DVec3::ZERO; 2];
        }
        let low = data.min.as_dvec3();
        let high = data.max.as_dvec3() + 1.0;
        let table = (layout.pages * layout.tile).as_dvec3();
        // A mip spreads data by up to one and a half of its voxels. A fallback can use any mip, and a fault
        // can put data anywhere in a tile.
        let farthest = (low - viewpoint.eye).abs().max((high - viewpoint.eye).abs()).length();
        let spread = if self.has_faults() || self.svt.border.overlap() == 0 || self.sampling.resident.is_some() {
            1.5 * f64::from(1 << (layout.mips - 1)) + f64::from(layout.tile)
        } else {
            1.5 * f64::from(1 << viewpoint.mip_at(farthest).min(layout.mips - 1))
        };
        let mut bounds = match self.sampling.addressing {
            // The background would then be drawn all round the data.
            _ if self.look.look.content.shows_background() => [low + 0.5, high - 0.5],
            TableAddressing::Background if reference.is_some() => [low - spread, high + spread],
            TableAddressing::Background => [low - spread, high + spread].map(|corner| corner.clamp(DVec3::ZERO, table)),
            TableAddressing::Clamp | TableAddressing::Wrap | TableAddressing::Mirror => [-table, 2.0 * table],
        };
        if let Some(axis) = self.settings.clip.map(|axis| axis as usize) {
            let plane = low[axis] + (high[axis] - low[axis]) * f64::from(self.settings.clip_at);
            let near_side = usize::from(viewpoint.eye[axis] > plane);
            bounds[near_side][axis] = plane;
        }
        bounds
    }

    /// The values at the ends of a slice's colours.
    pub(crate) fn slice_range(&self) -> [f32; 2] {
        let look = &self.look.look;
        if look.content.quantity.is_vector() { look.content.values.range } else { self.svt.channel(look.channel).range }
    }

    /// That of the reference, if this view shows it and it has voxels of its own.
    pub(super) fn other_lattice(&self) -> Option<&OtherLattice> {
        self.truth?.lattice.as_ref()
    }

    pub(super) fn has_faults(&self) -> bool {
        let is_unusual = self.svt.has_atlas_mips() || self.svt.dump.is_some() || self.sampling.restart_steps;
        is_unusual || self.sampling.moves_samples() || self.sampling.addressing != TableAddressing::Background
    }
}
