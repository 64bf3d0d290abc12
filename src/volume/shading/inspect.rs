//! Where one sample's value came from, and which sample on a ray matters most.

use glam::{DVec3, IVec3};

use super::look::Look;
use crate::volume::svt::{
    Lookup, PageEntry, Slot, Svt, SvtLayout, SvtPage, SvtSampler, SvtViewpoint, Tap, TileUse, TrueMips, trilinear_taps,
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
    /// From the first of the eight: 0 or 1 along each axis.
    pub offset: IVec3,
    pub weight: f64,
    pub value: f32,
    /// What the true volume has for the same corner of the sample.
    pub reference: f32,
    /// False outside another engine's table, where any value will do.
    pub is_judged: bool,
    /// `None` for plain background.
    pub place: Option<TexelPlace>,
}

/// Where in the atlas a texel is.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TexelPlace {
    pub texel: IVec3,
    pub slot: Slot,
    pub owner: TileUse,
    /// The page that the texel stands for: its tile's own, or in a border, the neighbour's.
    pub stands_for: Option<SvtPage>,
    pub is_border: bool,
    /// Whether it lies in another slot than the entry's.
    pub is_foreign: bool,
}

impl TexelPlace {
    fn new(svt: &Svt, tap: &Tap, texel: IVec3, level: u32) -> Self {
        let atlas = svt.atlas_bounds_at(level);
        let texel = texel.clamp(atlas.min, atlas.max);
        let at_level_0 = svt.texel_at_level_0(texel, level);
        let slot = Slot(at_level_0.as_uvec3() / svt.slot_side());
        let owner = svt.tile_in(slot).unwrap_or(TileUse::Free);
        let beyond = (at_level_0 - svt.inside_of(slot).min).div_euclid(IVec3::splat(svt.layout.tile as i32));
        let is_foreign = slot != tap.entry.slot();
        let page = if !is_foreign && tap.entry.mip() == tap.page.mip { Some(tap.page) } else { owner.page() };
        let stands_for = page.map(|page| SvtPage { index: page.index + beyond, ..page });
        Self { texel, slot, owner, stands_for, is_border: beyond != IVec3::ZERO, is_foreign }
    }
}

impl SampleTrace {
    /// How far the sample is from the true volume, in the channel's units.
    pub(crate) fn error(&self) -> f32 {
        let is_judged = self.taps.iter().all(|tap| tap.is_judged);
        if is_judged { (self.value - self.reference).abs() } else { 0.0 }
    }

    pub(crate) fn new(sampler: &SvtSampler<'_>, truth: &TrueMips, channel: usize, pick: SamplePoint) -> Self {
        let svt = sampler.svt;
        let lookup = sampler.look_up(pick.position, pick.mip);
        let coding = svt.channel(channel);
        // A tile that stands in for a finer one is streaming, not bleeding: it is compared with its own mip.
        let mip = pick.mip.max(lookup.entry.mip()).min(svt.layout.mips - 1);
        let voxels = trilinear_taps(lookup.position / f64::from(1 << mip));
        let first_voxel = voxels[0].0;
        let trace = |(tap, (voxel, _)): (Tap, (IVec3, f64))| TracedTexel {
            offset: voxel - first_voxel,
            weight: tap.weight,
            value: tap.texel.map_or(coding.background, |texel| svt.texel(channel, lookup.atlas_level, texel)),
            reference: coding.quantise(svt.seam_truth(truth).level(channel, mip).voxel(voxel)),
            is_judged: svt.judged_voxels(mip).contains(voxel) || svt.dump.is_none(),
            place: tap.texel.map(|texel| TexelPlace::new(svt, &tap, texel, lookup.atlas_level)),
        };
        let taps: Vec<TracedTexel> = sampler.taps(&lookup).into_iter().zip(voxels).map(trace).collect();
        let position = svt.layout.to_index_space(lookup.position, 0);
        Self {
            lookup,
            taps: if taps.iter().all(|tap| tap.place.is_none()) { Vec::new() } else { taps },
            value: sampler.value(&lookup, channel),
            reference: svt.seam_truth(truth).sample(channel, position, mip, |value| coding.quantise(value)),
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
            let shift = self.sampler.svt.border.page_shift() * f64::from(1 << trace.lookup.page.mip);
            let page = ((position - shift) / side).floor();
            let faces_ahead = (page + self.direction.signum().max(DVec3::ZERO)) * side + shift;
            let to_exit = ((faces_ahead - position) / self.direction).abs().min_element();
            let step = if trace.lookup.entry == PageEntry::EMPTY { side } else { 0.5 * f64::from(1 << pick.mip) };
            let advance = if to_exit < 2.0 * hair { to_exit + hair } else { step.min(to_exit - hair) };

            let content = &self.look.content;
            let value =
                content.quantity.value(|channel| self.truth.sample(channel, pick.position, pick.mip, |value| value));
            let density = content.density(value);
            let opacity = if self.look.is_surface() {
                f64::from(density)
            } else {
                1.0 - (-f64::from(density) * per_voxel * advance).exp()
            };
            let error = trace.error() / coding.span();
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
