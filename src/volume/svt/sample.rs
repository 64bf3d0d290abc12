//! Sampling an SVT on the CPU, step for step as `shaders/svt.wgsl` does.

use glam::{DVec3, IVec3};

use super::attribute::copy_lane;
use super::{Entry, Page, PageTable, Svt};
use crate::volume::bounds::Bounds;

/// The way from a position to the atlas.
#[derive(Clone, Copy, Debug)]
pub struct Lookup {
    pub page: Page,
    pub entry: Entry,
    /// In texels, whose centres lie at halves.
    pub atlas_position: DVec3,
}

/// The eight cells around a position, with their weights. Cell i has its centre at i + 0.5.
pub fn trilinear_taps(position: DVec3) -> [(IVec3, f64); 8] {
    let low = (position - 0.5).floor();
    let fraction = position - 0.5 - low;
    std::array::from_fn(|tap| {
        let step = IVec3::splat(tap as i32) >> glam::uvec3(0, 1, 2) & 1;
        (low.as_ivec3().saturating_add(step), (1.0 - step.as_dvec3() - fraction).abs().element_product())
    })
}

impl Svt {
    /// `position` is in index space, where voxel i has its centre at i + 0.5. `table` is this SVT's
    /// own, or one with fewer tiles resident.
    pub fn look_up(&self, table: &PageTable, position: DVec3, mip: u32) -> Lookup {
        let mip = mip.min(self.layout.mips() - 1);
        let in_pages = (position - self.layout.origin.as_dvec3()) / f64::from(self.layout.tile << mip);
        let page = Page { mip, index: in_pages.floor().as_ivec3() };
        let entry = table.entry(page);
        let in_tile = (in_pages / f64::from(entry.mip().saturating_sub(mip)).exp2()).fract_gl();
        let corner = entry.slot().0 * self.slot_side() + self.border;
        Lookup { page, entry, atlas_position: corner.as_dvec3() + in_tile * f64::from(self.layout.tile) }
    }

    pub fn sample(&self, table: &PageTable, channel: usize, position: DVec3, mip: u32) -> f32 {
        let lookup = self.look_up(table, position, mip);
        if !self.layout.pages_at(lookup.page.mip).contains(lookup.page.index) {
            return self.channel(channel).background;
        }
        trilinear_taps(lookup.atlas_position)
            .iter()
            .map(|(texel, weight)| weight * f64::from(self.texel(channel, *texel)))
            .sum::<f64>() as f32
    }

    /// A texel's value. Past the atlas's edge it is clamped, as the sampler does.
    pub fn texel(&self, channel: usize, texel: IVec3) -> f32 {
        let ((attribute, lane), atlas) = (self.locate(channel), self.atlas_bounds());
        self.attributes[attribute].value(atlas.index_of(texel.clamp(atlas.min, atlas.max)), lane)
    }

    /// Replaces `out` with one channel's stored bytes over a box of the atlas, x fastest, clamped
    /// at the atlas's edge.
    pub fn gather_texels(&self, channel: usize, texels: Bounds, out: &mut Vec<u8>) {
        let ((attribute, lane), atlas) = (self.locate(channel), self.atlas_bounds());
        let attribute = &self.attributes[attribute];
        let (bytes, stride, width) = (attribute.format().bytes(), attribute.texel_bytes(), texels.size().x as usize);
        let source = |texel: IVec3| {
            &attribute.texels[atlas.index_of(texel.clamp(atlas.min, atlas.max)) * stride + lane * bytes..]
        };
        out.resize(texels.cell_count() as usize * bytes, 0);
        let row_starts = Bounds { max: texels.max.with_x(texels.min.x), ..texels }.cells();
        for (start, row) in row_starts.zip(out.chunks_exact_mut(width * bytes)) {
            if texels.min.x >= 0 && texels.max.x <= atlas.max.x {
                copy_lane(source(start), stride, row, bytes, bytes, width);
            } else {
                for (x, texel) in row.chunks_exact_mut(bytes).enumerate() {
                    texel.copy_from_slice(&source(start + IVec3::X * x as i32)[..bytes]);
                }
            }
        }
    }
}
