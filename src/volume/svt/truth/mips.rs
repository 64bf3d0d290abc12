//! The true mips: 2x2x2 means taken in the volume's own space. Tiles are cut from them, and checked
//! against them.

use glam::{DAffine3, DVec3};

use crate::support::{Progress, Result};
use crate::volume::grid::bounds::Bounds;
use crate::volume::svt::{ChannelSet, Level, SvtLayout, SvtPage, trilinear_taps};

#[derive(Debug)]
pub(crate) struct TrueMips {
    pub layout: SvtLayout,
    pub channels: ChannelSet,
    /// By channel, then by mip.
    levels: Vec<Vec<Level>>,
}

impl TrueMips {
    pub(crate) fn build(channels: ChannelSet, tile: u32, progress: &Progress) -> Result<Self> {
        let layout = SvtLayout::covering(channels.held_bounds(), tile)?;
        Self::on_layout(channels, layout, progress)
    }

    pub(crate) fn on_layout(channels: ChannelSet, layout: SvtLayout, progress: &Progress) -> Result<Self> {
        progress.begin("Making mips", channels.iter().count() * layout.mips as usize)?;
        let finest =
            channels.iter().map(|source| Ok(vec![Level::finest(source, layout.origin)?])).collect::<Result<_>>()?;
        Self::from_levels(channels, layout, finest, progress)
    }

    /// `levels` has each channel's first mips; the rest are made from those.
    pub(crate) fn from_levels(
        channels: ChannelSet,
        layout: SvtLayout,
        mut levels: Vec<Vec<Level>>,
        progress: &Progress,
    ) -> Result<Self> {
        for chain in &mut levels {
            for finer in chain.len() - 1..layout.mips as usize - 1 {
                progress.advance(1)?;
                chain.push(chain[finer].halved()?);
            }
        }
        Ok(Self { layout, channels, levels })
    }

    /// The voxels of mip 0 outside which all is background, counted from the origin.
    pub(crate) fn data(&self) -> Bounds {
        self.channels.bounds().map(|voxel| voxel - self.layout.origin)
    }

    /// From voxels of mip 0, counted from the origin.
    pub(crate) fn voxels_to_world(&self) -> DAffine3 {
        // A grid's transform has voxel centres at whole numbers, where an SVT has them at halves.
        self.channels.first().grid.transform.index_to_world()
            * DAffine3::from_translation(self.layout.origin.as_dvec3() - 0.5)
    }

    pub(crate) fn level(&self, channel: usize, mip: u32) -> &Level {
        &self.levels[channel][mip as usize]
    }

    /// One mip of every channel.
    pub(crate) fn levels_at(&self, mip: u32) -> impl Iterator<Item = &Level> {
        self.levels.iter().map(move |chain| &chain[mip as usize])
    }

    /// The pages of a mip that come within `margin` voxels of a brick with data, in table order.
    pub(crate) fn pages_near_data(&self, mip: u32, margin: u32) -> Vec<SvtPage> {
        let pages = self.layout.pages_at(mip);
        let mut is_near = vec![false; pages.cell_count() as usize];
        for (brick, _) in self.levels_at(mip).flat_map(Level::occupied_bricks) {
            for page in brick.grown(margin as i32).coarser(self.layout.tile).intersection(pages).cells() {
                is_near[pages.index_of(page)] = true;
            }
        }
        let near = is_near.iter().enumerate().filter(|(_, is_near)| **is_near);
        near.map(|(index, _)| SvtPage { mip, index: pages.cell_at(index) }).collect()
    }

    /// A trilinear sample at a position in index space, where voxel i has its centre at i + 0.5.
    /// Each voxel goes through `quantise` first.
    pub(crate) fn sample(&self, channel: usize, position: DVec3, mip: u32, quantise: impl Fn(f32) -> f32) -> f32 {
        let mip = mip.min(self.layout.mips - 1);
        let in_level = (position - self.layout.origin.as_dvec3()) / f64::from(1 << mip);
        let level = self.level(channel, mip);
        let weighted = trilinear_taps(in_level).map(|(voxel, weight)| weight * f64::from(quantise(level.voxel(voxel))));
        weighted.iter().sum::<f64>() as f32
    }
}
