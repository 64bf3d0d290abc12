//! Reading the tile atlas, and the mips that a driver would make of it.

mod blocks;
mod resident;
mod stored;

use glam::{DVec3, IVec3, UVec3};
use rayon::prelude::*;

use super::attribute::copy_lane;
use super::{Attribute, Svt};
use crate::support::Result;
use crate::support::slab::Slab;
use crate::volume::grid::bounds::Bounds;

/// The texels of a level of an atlas of this size.
pub(crate) fn atlas_level_bounds(atlas_size: UVec3, level: u32) -> Bounds {
    Bounds::sized(IVec3::ZERO, (atlas_size >> level).max(UVec3::ONE))
}

/// How many levels an atlas has if the page table's mips are made from it.
pub(crate) fn atlas_mip_count(atlas_size: UVec3, table_mips: u32) -> u32 {
    table_mips.min(atlas_size.max_element().ilog2() + 1)
}

impl Svt {
    /// The texels of a level of the atlas.
    pub(crate) fn atlas_bounds_at(&self, level: u32) -> Bounds {
        atlas_level_bounds(self.atlas_size, level)
    }

    /// How much smaller a level is than the first, along each axis. Odd sides make it less than a half a level.
    pub(crate) fn level_scale(&self, level: u32) -> DVec3 {
        self.atlas_bounds_at(level).size().as_dvec3() / self.atlas_size.as_dvec3()
    }

    /// The texel of the first level that has the same texture coordinate as one of another level.
    pub(crate) fn texel_at_level_0(&self, texel: IVec3, level: u32) -> IVec3 {
        ((texel.as_dvec3() + 0.5) / self.level_scale(level)).as_ivec3()
    }

    pub(crate) fn atlas_levels(&self) -> u32 {
        self.attributes[0].levels.len() as u32
    }

    /// Whether coarser mips are read from levels of the atlas, which is a fault, and not from tiles of their own.
    pub(crate) fn has_atlas_mips(&self) -> bool {
        self.atlas_levels() > 1
    }

    /// A texel's value. Past the atlas's edge it is clamped, as the sampler does.
    pub(crate) fn texel(&self, channel: usize, level: u32, texel: IVec3) -> f32 {
        let (attribute, lane) = self.locate(channel);
        let atlas = self.atlas_bounds_at(level);
        self.attributes[attribute].value(level, atlas.index_of(texel.clamp(atlas.min, atlas.max)), lane)
    }

    /// Replaces `out` with one channel's stored bytes over a box of the atlas, x fastest, clamped at
    /// the atlas's edge.
    pub(crate) fn gather_texels(&self, channel: usize, level: u32, texels: Bounds, out: &mut Vec<u8>) {
        let (attribute, lane) = self.locate(channel);
        let atlas = self.atlas_bounds_at(level);
        let attribute = &self.attributes[attribute];
        let bytes = attribute.format().bytes();
        let stride = attribute.texel_bytes();
        let size = texels.size().as_usizevec3();
        let source = &attribute.levels[level as usize][lane * bytes..];
        out.resize(texels.cell_count() as usize * bytes, 0);
        let is_inside = texels.intersection(atlas) == texels;
        let row_pitch = atlas.size().x as usize * stride;
        let slice_pitch = atlas.size().x as usize * atlas.size().y as usize * stride;
        for (z, slice) in out.chunks_exact_mut(size.x * size.y * bytes).enumerate() {
            for (y, row) in slice.chunks_exact_mut(size.x * bytes).enumerate() {
                if is_inside {
                    let start = atlas.index_of(texels.min) * stride + z * slice_pitch + y * row_pitch;
                    copy_lane(&source[start..], stride, row, bytes, bytes, size.x);
                    continue;
                }
                for (x, out) in row.chunks_exact_mut(bytes).enumerate() {
                    let texel = (texels.min + glam::usizevec3(x, y, z).as_ivec3()).clamp(atlas.min, atlas.max);
                    out.copy_from_slice(&source[atlas.index_of(texel) * stride..][..bytes]);
                }
            }
        }
    }

    /// Adds 2x2x2 means of the atlas as its levels, an odd last layer dropped.
    pub(super) fn add_atlas_mips(&self, attribute: &mut Attribute) -> Result<()> {
        let value_bytes = attribute.format().bytes();
        let texel_bytes = attribute.texel_bytes();
        for level in 1..atlas_mip_count(self.atlas_size, self.layout.mips) {
            let fine = self.atlas_bounds_at(level - 1);
            let coarse = self.atlas_bounds_at(level);
            let mut texels = Slab::zeroed(coarse.cell_count() as usize * texel_bytes)?;
            texels.par_chunks_mut(texel_bytes).enumerate().with_min_len(4096).for_each(|(index, texel)| {
                let taps =
                    || Bounds::cube(coarse.cell_at(index) * 2, 2).cells().map(|tap| fine.index_of(tap.min(fine.max)));
                for (lane, channel) in attribute.channels.iter().enumerate() {
                    let mean = taps().map(|tap| attribute.value(level - 1, tap, lane) / 8.0).sum();
                    texel[lane * value_bytes..][..value_bytes]
                        .copy_from_slice(&channel.encode_one(mean)[..value_bytes]);
                }
            });
            attribute.levels.push(texels);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_atlas_has_the_tables_mips_until_one_texel_is_left() {
        // 36, 18, 9, 4, 2 and 1.
        let size = UVec3::new(18, 18, 36);
        assert_eq!([3, 10].map(|table_mips| atlas_mip_count(size, table_mips)), [3, 6]);
    }
}
