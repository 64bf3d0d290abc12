//! Where one sample's value came from, and which sample on a ray matters most.

use glam::{DVec3, IVec3};

use super::light::peak_deviation;
use super::look::Look;
use crate::volume::svt::{
    Lookup, PageEntry, Slot, SvtLayout, SvtPage, SvtSampler, SvtViewpoint, TileUse, TrueMips, trilinear_taps,
};

/// The one selection that every panel shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SamplePoint {
    /// In index space, where voxel i has its centre at i + 0.5.
    pub position: DVec3,
    pub mip: u32,
}

impl SamplePoint {
    /// The centre of a voxel of a mip, counted from the origin.
    pub(crate) fn at_voxel(layout: &SvtLayout, voxel: IVec3, mip: u32) -> Self {
        Self { position: layout.to_index_space(voxel.as_dvec3() + 0.5, mip), mip }
    }
}

#[derive(Debug)]
pub(crate) struct SampleTrace {
    pub lookup: Lookup,
    /// Empty where the atlas isn't read.
    pub taps: Vec<TracedTexel>,
    pub value: f32,
    /// A trilinear sample of the true mip, quantised as the texels are.
    pub reference: f32,
    /// The same without quantisation.
    pub exact: f32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct TracedTexel {
    pub texel: IVec3,
    pub weight: f64,
    pub value: f32,
    /// What the true volume has for the same corner of the sample.
    pub reference: f32,
    pub slot: Slot,
    pub owner: TileUse,
    /// The page that the texel stands for: its tile's own, or in a border, the neighbour's.
    pub stands_for: Option<SvtPage>,
    pub is_border: bool,
    /// Whether it lies in another slot than the entry's.
    pub is_foreign: bool,
}

impl SampleTrace {
    pub(crate) fn new(sampler: &SvtSampler<'_>, truth: &TrueMips, channel: usize, pick: SamplePoint) -> Self {
        let svt = sampler.svt;
        let lookup = sampler.look_up(pick.position, pick.mip);
        let coding = svt.channel(channel);
        // A tile that stands in for a finer one is streaming, not bleeding: it is held against its own mip.
        let mip = pick.mip.max(lookup.entry.mip()).min(svt.layout.mips - 1);
        let tap = |((texel, weight), (voxel, _)): ((IVec3, f64), (IVec3, f64))| {
            let atlas = svt.atlas_bounds_at(lookup.atlas_level);
            let texel = texel.clamp(atlas.min, atlas.max);
            let side = svt.slot_side() as i32;
            let at_level_0 = texel << lookup.atlas_level;
            let slot = Slot((at_level_0 / side).as_uvec3());
            let in_slot = at_level_0 % side;
            let owner = svt.tile_in(slot).unwrap_or(TileUse::Free);
            let beyond = (in_slot - svt.border as i32).div_euclid(IVec3::splat(svt.layout.tile as i32));
            let page = if slot == lookup.entry.slot() && lookup.entry.mip() == lookup.page.mip {
                Some(lookup.page)
            } else {
                owner.page()
            };
            TracedTexel {
                texel,
                weight,
                value: svt.texel(channel, lookup.atlas_level, texel),
                reference: coding.quantise(truth.level(channel, mip).voxel(voxel)),
                slot,
                owner,
                stands_for: page.map(|page| SvtPage { index: page.index + beyond, ..page }),
                is_border: beyond != IVec3::ZERO,
                is_foreign: slot != lookup.entry.slot(),
            }
        };
        let taps = trilinear_taps(lookup.atlas_position)
            .into_iter()
            .zip(trilinear_taps(lookup.position / f64::from(1 << mip)));
        let position = svt.layout.to_index_space(lookup.position, 0);
        Self {
            lookup,
            taps: if sampler.is_plain_background(&lookup) { Vec::new() } else { taps.map(tap).collect() },
            value: sampler.value(&lookup, channel),
            reference: truth.sample(channel, position, mip, |value| coding.quantise(value)),
            exact: truth.sample(channel, position, mip, |value| value),
        }
    }
}

/// A ray through the picture, in voxels of mip 0 from the SVT's origin.
pub(crate) struct PickRay<'a> {
    pub sampler: SvtSampler<'a>,
    pub truth: &'a TrueMips,
    pub look: &'a Look,
    pub viewpoint: SvtViewpoint,
    /// Of length 1.
    pub direction: DVec3,
    /// The part of the volume that is drawn.
    pub bounds: [DVec3; 2],
    /// Multiplies the look's extinction.
    pub density: f32,
}

impl PickRay<'_> {
    /// The sample whose error shows most, if any is over `threshold`; otherwise the one that adds most to
    /// the pixel. `None` if the ray meets nothing.
    pub(crate) fn most_telling_sample(&self, threshold: f32) -> Option<SamplePoint> {
        let layout = self.sampler.svt.layout;
        let channel = self.look.channel;
        let coding = self.sampler.svt.channel(channel);
        let per_voxel = f64::from(self.look.extinction * self.density)
            * (self.look.voxels_to_scene.matrix3 * self.direction).length();
        let [to_min, to_max] = self.bounds.map(|corner| (corner - self.viewpoint.eye) / self.direction);
        let mut distance = to_min.min(to_max).max_element().max(0.0);
        let far = to_min.max(to_max).min_element();
        let mut showing = 1.0;
        let mut brightest = Best::default();
        let mut most_wrong = Best::default();
        while distance < far && showing > 0.01 {
            let position = self.viewpoint.eye + self.direction * distance;
            let pick = SamplePoint {
                position: layout.to_index_space(position, 0),
                mip: self.viewpoint.mip_at(distance).min(layout.mips - 1),
            };
            let trace = SampleTrace::new(&self.sampler, self.truth, channel, pick);

            // Seams peak on faces, so the ray stops just before and just after each.
            let side = f64::from(layout.tile << trace.lookup.page.mip);
            let hair = 1e-3;
            let faces_ahead = ((position / side).floor() + self.direction.signum().max(DVec3::ZERO)) * side;
            let to_exit = ((faces_ahead - position) / self.direction).abs().min_element();
            let step = if trace.lookup.entry == PageEntry::EMPTY { side } else { 0.5 * f64::from(1 << pick.mip) };
            let advance = if to_exit < 2.0 * hair { to_exit + hair } else { step.min(to_exit - hair) };

            let density = (trace.reference - coding.background).abs() / peak_deviation(coding.range, coding.background);
            let opacity = if self.look.is_surface {
                f64::from(trace.value < 0.0)
            } else {
                1.0 - (-f64::from(density) * per_voxel * advance).exp()
            };
            let error = (trace.value - trace.reference).abs() / coding.span();
            // Empty pages are skipped when drawn, so only what they lack can show.
            let is_drawn = trace.lookup.entry != PageEntry::EMPTY || trace.reference != coding.background;
            let wrongness = if error > threshold && is_drawn { f64::from(error) * showing } else { 0.0 };
            brightest.offer(pick, showing * opacity);
            most_wrong.offer(pick, wrongness);
            showing *= 1.0 - opacity;
            distance += advance;
        }
        most_wrong.point.or(brightest.point)
    }
}

/// The sample of most weight so far, if any had some.
#[derive(Default)]
struct Best {
    weight: f64,
    point: Option<SamplePoint>,
}

impl Best {
    fn offer(&mut self, point: SamplePoint, weight: f64) {
        if weight > self.weight {
            *self = Self { weight, point: Some(point) };
        }
    }
}
