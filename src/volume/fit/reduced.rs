//! A frame at another resolution and in another format, before any voxel is pruned.

use glam::IVec3;
use half::f16;
use half::slice::HalfFloatSliceExt;

use super::resample::Resampler;
use crate::support::Result;
use crate::volume::cost::LossTally;
use crate::volume::grid::bounds::Bounds;
use crate::volume::grid::metadata::StoredPrecision;
use crate::volume::grid::tree::{LEAF_SIDE, LEAF_VOXELS};
use crate::volume::grid::{Extent, Grid, VolumeContents};
use crate::volume::limits;
use crate::volume::svt::{Channel, ChannelSource, Level, TexelFormat};

/// What holds still across a sequence, besides the threshold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Reduction {
    /// How many times as large voxels become.
    pub factor: f64,
    pub format: TexelFormat,
}

/// One component of a grid, in the grid's own index space.
pub(super) struct ChannelValues {
    pub source: ChannelSource,
    pub level: Level,
}

/// A frame as it was read.
pub(super) struct SourceFrame {
    pub contents: VolumeContents,
    /// By grid, then by component.
    grids: Vec<Vec<ChannelValues>>,
}

/// A grid whose values are final, but for those that will be pruned.
pub(super) struct ReducedGrid {
    /// The source's, with the new transform and the sequence's new bounds. Its tree is still the source's.
    pub grid: Grid,
    /// The source's own, on the new lattice.
    pub bounds: Bounds,
    pub components: Vec<ChannelValues>,
}

impl SourceFrame {
    pub(super) fn new(contents: VolumeContents) -> Result<Self> {
        for bounds in contents.grids.iter().map(Grid::rendered_bounds).filter(|bounds| !bounds.is_empty()) {
            let farthest = bounds.min.as_i64vec3().abs().max(bounds.max.as_i64vec3().abs()).max_element();
            limits::DISTANCE_FROM_ORIGIN.check(farthest as u64)?;
        }
        let grids = (0..contents.grids.len()).map(|index| values_of(&contents, index)).collect::<Result<_>>()?;
        Ok(Self { contents, grids })
    }

    pub(super) fn reduced(&self, reduction: Reduction) -> Result<Vec<ReducedGrid>> {
        self.grids.iter().map(|components| reduced_grid(components, reduction)).collect()
    }

    /// For each channel, how far `fitted` is from this frame where a GPU samples it at this frame's voxels.
    pub(super) fn losses(&self, fitted: &VolumeContents, factor: f64) -> Result<Vec<LossTally>> {
        let mut losses = Vec::new();
        for (index, components) in self.grids.iter().enumerate() {
            for (before, after) in components.iter().zip(values_of(fitted, index)?) {
                let level = if factor == 1.0 { after.level } else { before.resampler(factor).restore(&after.level)? };
                losses.push(LossTally::between(&before.source, &before.level, &level));
            }
        }
        Ok(losses)
    }
}

fn values_of(volume: &VolumeContents, grid: usize) -> Result<Vec<ChannelValues>> {
    let with_level = |source: ChannelSource| Ok(ChannelValues { level: Level::finest(&source, IVec3::ZERO)?, source });
    ChannelSource::all_of(volume, grid).into_iter().map(with_level).collect()
}

fn reduced_grid(components: &[ChannelValues], reduction: Reduction) -> Result<ReducedGrid> {
    let Reduction { factor, format } = reduction;
    let grid = &components[0].source.grid;
    let on_new_lattice = |fine: Bounds| {
        let coarse = Resampler::coarse_bounds(factor, fine);
        // A level set's bounds are those of its leaves.
        let last_in_leaf = LEAF_SIDE as i32 - 1;
        let in_leaves = Bounds { min: coarse.min & !last_in_leaf, max: coarse.max | last_in_leaf };
        if grid.is_level_set && !coarse.is_empty() { in_leaves } else { coarse }
    };
    let bounds = on_new_lattice(grid.rendered_bounds());
    let reduce = |fine: &ChannelValues| {
        let resampled = if factor == 1.0 { None } else { Some(fine.resampler(factor).reduce(&fine.level, bounds)?) };
        let level = rounded(resampled.as_ref().unwrap_or(&fine.level), &fine.source, format)?;
        Ok(ChannelValues { source: fine.source.clone(), level })
    };
    let held = grid.held.map(|held| Extent { bounds: on_new_lattice(held.bounds), ..held });
    Ok(ReducedGrid {
        grid: Grid { transform: grid.transform.coarsened(factor), held, ..grid.clone() },
        bounds,
        components: components.iter().map(reduce).collect::<Result<_>>()?,
    })
}

impl ChannelValues {
    fn resampler(&self, factor: f64) -> Resampler {
        let grid = &self.source.grid;
        let is_staggered =
            grid.tree.components == 3 && grid.metadata.text("class").is_some_and(|class| class == "staggered");
        Resampler { factor, staggered_axis: is_staggered.then_some(self.source.component) }
    }
}

/// The values as the file will hold them: within the source's range, and in 8 bits on the codes that an import gives.
fn rounded(level: &Level, source: &ChannelSource, format: TexelFormat) -> Result<Level> {
    let coding = Channel::fitted(source, format);
    let [low, high] = coding.range;
    let background = coding.background;
    let background_texel = coding.quantise(background);
    let inside = if source.grid.is_level_set { -background.abs() } else { background };
    Level::computed(background, level.brick_positions().collect(), move |position, decoded| {
        let clamp = move |block: &mut [f32]| block.iter_mut().for_each(|value| *value = value.clamp(low, high));
        let mut exact = *level.voxels(position).to_block();
        clamp(&mut exact);
        let mut block = exact;
        if format.bytes() == 1 {
            let mut texels = Vec::new();
            coding.encode(&exact, &mut texels);
            coding.decode(&texels, decoded);
            for (value, decoded) in block.iter_mut().zip(decoded.iter().copied()) {
                *value = if decoded == background_texel { background } else { decoded };
            }
            clamp(&mut block);
        }
        if source.grid.precision == StoredPrecision::Half {
            let mut halves = [f16::ZERO; LEAF_VOXELS];
            halves.convert_from_f32_slice(&block);
            halves.convert_to_f32_slice(&mut block);
        }
        // These two are stored as inactive voxels, which no format rounds.
        for (value, exact) in block.iter_mut().zip(exact.iter().copied()) {
            *value = if (exact == background) | (exact == inside) { exact } else { *value };
        }
        block
    })
}
