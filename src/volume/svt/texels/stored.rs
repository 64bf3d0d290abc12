//! Reading a volume back out of its tiles.

use std::sync::Arc;

use glam::IVec3;

use crate::support::{Progress, Result};
use crate::volume::grid::bounds::Bounds;
use crate::volume::svt::{Level, PageEntry, Svt, SvtPage, SvtSampler, TrueMips};

impl Svt {
    /// What samples are held against to find a seam: `source`, unless blocks were made of it here. What a voxel loses
    /// in its own block is quantisation, and only a copy that differs from it is a seam.
    pub(crate) fn seam_truth<'a>(&'a self, source: &'a TrueMips) -> &'a TrueMips {
        self.compressed_mips.as_deref().unwrap_or(source)
    }

    pub(in crate::volume::svt) fn stored_mips(&self, source: &TrueMips, progress: &Progress) -> Result<Arc<TrueMips>> {
        progress.begin("Reading the blocks back", 1)?;
        let chain = |channel: usize| (0..self.layout.mips).map(|mip| self.stored_level(channel, mip)).collect();
        let levels = (0..self.channels().count()).map(chain).collect::<Result<_>>()?;
        Ok(Arc::new(TrueMips::from_levels(source.channels.clone(), self.layout, levels, progress)?))
    }

    /// One channel at one mip, as the insides of its tiles hold it.
    pub(crate) fn stored_level(&self, channel: usize, mip: u32) -> Result<Level> {
        let layout = self.layout;
        let coding = self.channel(channel);
        let has_own_tile =
            |entry: PageEntry| entry != PageEntry::EMPTY && entry.mip() == mip && self.tile_in(entry.slot()).is_some();
        let texel_of = |page: SvtPage, voxel: IVec3| {
            self.inside_of(self.table.entry(page).slot()).min + voxel - layout.voxels_of(page).min
        };
        // A page without a tile of its own can't say what its neighbours' borders should hold, so they are believed.
        let without_tile = |voxel: IVec3| {
            let within_border =
                Bounds { min: voxel - self.border.after as i32, max: voxel + self.border.before as i32 };
            let near = within_border.coarser(layout.tile).cells().map(|index| SvtPage { mip, index });
            let mut owners = near.filter(|page| has_own_tile(self.table.entry(*page)));
            let fallback =
                || SvtSampler::exact(self).sample(channel, layout.to_index_space(voxel.as_dvec3() + 0.5, mip), mip);
            owners.next().map_or_else(fallback, |page| self.texel(channel, 0, texel_of(page, voxel)))
        };
        let regions: Vec<Bounds> = self.table.occupied(mip).map(|(page, _)| layout.voxels_of(page)).collect();
        Level::gathered(coding.background, &regions, |voxels, out| {
            *out = vec![coding.background; voxels.cell_count() as usize];
            let mut texels = Vec::new();
            let mut values = Vec::new();
            for page in voxels.coarser(layout.tile).cells().map(|index| SvtPage { mip, index }) {
                let entry = self.table.entry(page);
                let part = layout.voxels_of(page).intersection(voxels);
                if has_own_tile(entry) {
                    self.gather_texels(channel, 0, part.map(|voxel| texel_of(page, voxel)), &mut texels);
                    coding.decode(&texels, &mut values);
                } else if entry == PageEntry::EMPTY {
                    continue;
                } else {
                    values = part.cells().map(without_tile).collect();
                }
                // What isn't finite stays background here, and so shows as a wrong value in its tile.
                for (place, row) in voxels.rows_of(part).zip(values.chunks(part.size().x as usize)) {
                    for (voxel, value) in out[place].iter_mut().zip(row) {
                        *voxel = if value.is_finite() { *value } else { coding.background };
                    }
                }
            }
        })
    }
}
