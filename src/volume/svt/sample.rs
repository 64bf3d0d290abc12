//! Sampling an SVT on the CPU, step for step as `shaders/svt.wgsl` and `volume_sample.wgsl` do.

use glam::{DVec3, IVec3};
use half::f16;

use super::settings::{Precision, SvtSampling, TableAddressing};
use super::{PageEntry, PageTable, StoredEntry, Svt, SvtPage, TileFilter};

#[derive(Clone, Copy)]
pub(crate) struct SvtSampler<'a> {
    pub svt: &'a Svt,
    /// The SVT's own, or one with fewer tiles resident.
    pub table: &'a PageTable,
    pub settings: SvtSampling,
}

/// The way from a position to the atlas.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lookup {
    /// In voxels of mip 0 from the origin, after addressing.
    pub position: DVec3,
    /// The mip that is sampled, which is the page's unless the mips were made from the atlas.
    pub mip: u32,
    /// The position in pages, whose whole part is the page.
    pub in_pages: DVec3,
    pub page: SvtPage,
    pub entry: PageEntry,
    /// From 0 to 1 across the entry's tile.
    pub in_tile: DVec3,
    /// 0, unless the mips were made from the atlas.
    pub atlas_level: u32,
    /// In texels of `atlas_level`, whose centres lie at halves.
    pub atlas_position: DVec3,
    /// How far faults have moved the sample, in texels of level 0.
    pub displacement: DVec3,
}

/// One of a sample's eight texels.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tap {
    /// `None` for plain background, which is read from no texel.
    pub texel: Option<IVec3>,
    pub weight: f64,
    /// The page that it was found through.
    pub page: SvtPage,
    pub entry: PageEntry,
}

/// The eight cells around a position, with their weights. Cell i has its centre at i + 0.5.
pub(crate) fn trilinear_taps(position: DVec3) -> [(IVec3, f64); 8] {
    let low = (position - 0.5).floor();
    let fraction = position - 0.5 - low;
    std::array::from_fn(|tap| {
        let step = IVec3::splat(tap as i32) >> glam::uvec3(0, 1, 2) & 1;
        (low.as_ivec3().saturating_add(step), (1.0 - step.as_dvec3() - fraction).abs().element_product())
    })
}

impl<'a> SvtSampler<'a> {
    /// With every tile resident, and no fault in the coordinates.
    pub(crate) fn exact(svt: &'a Svt) -> Self {
        Self { svt, table: &svt.table, settings: SvtSampling::EXACT }
    }

    /// A page's entry as the user knows it: for another engine's table, in that engine's own bits.
    pub(crate) fn stored_entry(&self, page: SvtPage) -> StoredEntry {
        self.svt.dumped_entry(page).unwrap_or_else(|| self.table.entry(page).into())
    }

    /// `position` is in index space, where voxel i has its centre at i + 0.5.
    pub(crate) fn look_up(&self, position: DVec3, mip: u32) -> Lookup {
        let svt = self.svt;
        let layout = self.svt.layout;
        let mip = mip.min(layout.mips - 1);
        let table_mip = if svt.has_atlas_mips() { 0 } else { mip };
        let atlas_level = mip.min(svt.atlas_levels() - 1);
        let position = self.address(position - layout.origin.as_dvec3());
        let in_pages = (position / f64::from(1 << table_mip) - svt.border.page_shift()) / f64::from(layout.tile);
        let page = SvtPage { mip: table_mip, index: in_pages.floor().as_ivec3() };
        let entry = self.table.entry(page);
        let in_tile = (in_pages / f64::from(entry.mip().saturating_sub(table_mip)).exp2()).fract_gl();
        let corner = (entry.slot().0 * svt.slot_side()).as_dvec3();
        let exact = corner + svt.border.page_start() + in_tile * f64::from(layout.tile);
        let moved = self.apply_faults(exact, corner);
        let atlas_position = moved * svt.level_scale(atlas_level);
        let displacement = moved - exact;
        Lookup { position, mip, in_pages, page, entry, in_tile, atlas_level, atlas_position, displacement }
    }

    fn address(&self, position: DVec3) -> DVec3 {
        let extent = (self.svt.layout.pages * self.svt.layout.tile).as_dvec3();
        match self.settings.addressing {
            TableAddressing::Background => position,
            TableAddressing::Clamp => position.clamp(DVec3::splat(0.5), extent - 0.5),
            TableAddressing::Wrap => position.rem_euclid(extent),
            TableAddressing::Mirror => (extent - (position.rem_euclid(2.0 * extent) - extent).abs()).min(extent - 1e-9),
        }
    }

    fn apply_faults(&self, exact: DVec3, slot_corner: DVec3) -> DVec3 {
        let size = self.svt.atlas_size.as_dvec3();
        let mut position = exact + f64::from(self.settings.offset());
        if self.settings.coordinates == Precision::F16 {
            position = (position / size).map(|coordinate| f16::from_f64(coordinate).to_f64()) * size;
        }
        if self.settings.clamp_coordinates {
            position = position.clamp(slot_corner + 0.5, slot_corner + f64::from(self.svt.slot_side()) - 0.5);
        }
        position
    }

    /// Whether a lookup gives the background without reading the atlas.
    fn is_plain_background(&self, lookup: &Lookup) -> bool {
        let is_outside = !self.svt.layout.pages_at(lookup.page.mip).contains(lookup.page.index);
        is_outside || (lookup.entry == PageEntry::EMPTY && !self.svt.has_background_tile())
    }

    /// The eight texels that a sample blends, in the order of [`trilinear_taps`].
    pub(crate) fn taps(&self, lookup: &Lookup) -> [Tap; 8] {
        let tap = |lookup: &Lookup, texel: IVec3, weight: f64| Tap {
            texel: (!self.is_plain_background(lookup)).then_some(texel),
            weight,
            page: lookup.page,
            entry: lookup.entry,
        };
        match self.svt.filter {
            TileFilter::Hardware => {
                trilinear_taps(lookup.atlas_position).map(|(texel, weight)| tap(lookup, texel, weight))
            }
            TileFilter::Manual => {
                trilinear_taps(lookup.position / f64::from(1 << lookup.mip)).map(|(voxel, weight)| {
                    let own =
                        self.look_up(self.svt.layout.to_index_space(voxel.as_dvec3() + 0.5, lookup.mip), lookup.mip);
                    tap(&own, own.atlas_position.floor().as_ivec3(), weight)
                })
            }
        }
    }

    pub(crate) fn value(&self, lookup: &Lookup, channel: usize) -> f32 {
        let background = self.svt.channel(channel).background;
        let weighted = |tap: Tap| {
            let value = tap.texel.map_or(background, |texel| self.svt.texel(channel, lookup.atlas_level, texel));
            tap.weight * f64::from(value)
        };
        self.taps(lookup).map(weighted).iter().sum::<f64>() as f32
    }

    pub(crate) fn sample(&self, channel: usize, position: DVec3, mip: u32) -> f32 {
        self.value(&self.look_up(position, mip), channel)
    }

    /// The most that working an atlas coordinate out in this precision moves it, in texels: the exact
    /// sums held against the rounded ones, at points spread through every tile of mip 0.
    pub(crate) fn rounding_error(&self) -> f64 {
        let svt = self.svt;
        let exact = Self::exact(self.svt);
        let tile = svt.layout.tile as f32;
        let size = svt.atlas_size.as_vec3();
        let worst_in = |(page, entry): (SvtPage, PageEntry)| {
            let error_at = |share: f64| {
                let position = (page.index.as_dvec3() + share) * f64::from(tile);
                let in_texels = (entry.slot().0 * svt.slot_side()).as_vec3()
                    + svt.border.page_start() as f32
                    + (position.as_vec3() / tile).fract_gl() * tile;
                let rounded = match self.settings.coordinates {
                    Precision::F32 => in_texels / size,
                    Precision::F16 => (in_texels / size).map(|coordinate| f16::from_f32(coordinate).to_f32()),
                };
                let start = svt.layout.origin.as_dvec3() + svt.border.page_shift();
                let wanted = exact.look_up(start + position, 0).atlas_position;
                (rounded.as_dvec3() * size.as_dvec3() - wanted).abs().max_element()
            };
            [0.137, 0.613, 0.941].map(error_at).into_iter().fold(0.0, f64::max)
        };
        svt.table.occupied(0).filter(|(_, entry)| entry.mip() == 0).map(worst_in).fold(0.0, f64::max)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::volume::tests::{TestVoxels, build};
    use crate::volume::{BuiltSvt, SvtSettings, TexelFormat};

    /// A row of voxels along an axis. Each one's value is its place in the row, plus 1.
    fn ramp(axis: usize, sampling: SvtSampling) -> BuiltSvt {
        let voxel = |along: i32| std::array::from_fn(|other| if other == axis { along } else { 5 });
        let voxels = TestVoxels::new((0..64).map(|along| (voxel(along), along as f32 + 1.0)));
        let settings =
            SvtSettings { border: Some(0), format: Some(TexelFormat::F32), sampling, ..SvtSettings::default() };
        build(&voxels.volume(), &settings)
    }

    #[test]
    fn clamped_coordinates_stop_at_the_last_texel_on_both_sides_of_a_tile() {
        for axis in 0..3 {
            let built = ramp(axis, SvtSampling { clamp_coordinates: true, ..SvtSampling::EXACT });
            let face = f64::from(built.svt.layout.origin[axis] + 32);
            let sample = |along: f64| f64::from(built.sample(0, 5.5 + DVec3::AXES[axis] * (along - 5.5), 0));
            assert_eq!([sample(face - 0.1), sample(face + 0.1)], [face, face + 1.0], "along axis {axis}");
        }
    }

    #[test]
    fn halves_round_a_coordinate_by_at_most_half_of_their_last_bit() {
        let built = ramp(0, SvtSampling { coordinates: Precision::F16, ..SvtSampling::EXACT });
        // Below 1, halves are at most 2^-11 apart.
        let most = f64::from(built.svt.atlas_size.max_element()) / 4096.0;
        let error = built.sampler().rounding_error();
        assert!(most / 16.0 < error && error <= most, "{error} against {most}");
    }
}
