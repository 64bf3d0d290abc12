//! What bricks are compared with: the insides of their own tiles, or the source volume.

use std::sync::Arc;

use glam::IVec3;

use crate::support::error::invalid;
use crate::support::{Progress, Result};
use crate::volume::bricks::description::ChannelSpec;
use crate::volume::grid::Transform;
use crate::volume::grid::bounds::Bounds;
use crate::volume::grid::{Grid, VolumeContents};
use crate::volume::svt::settings::ChannelMapping;
use crate::volume::svt::{ChannelSet, ChannelSource, Level, PageEntry, Svt, SvtPage, SvtSampler, TileUse, TrueMips};

/// Each mip as its tiles' insides hold it. Also fills in what each slot holds, and each channel's range.
pub(super) fn from_tiles(
    svt: &mut Svt,
    specs: &[ChannelSpec],
    transform: Transform,
    progress: &Progress,
) -> Result<TrueMips> {
    let layout = svt.layout;
    let tiled_mips = if svt.has_atlas_mips() { 1 } else { svt.layout.mips };
    progress.begin("Reading tiles", specs.len() * tiled_mips as usize)?;
    let mut levels = Vec::new();
    let mut sources = Vec::new();
    for (channel, spec) in specs.iter().enumerate() {
        let mut chain = Vec::new();
        for mip in 0..tiled_mips {
            progress.advance(1)?;
            chain.push(level_of(svt, channel, mip)?);
        }
        let label = svt.channel(channel).label.clone();
        let tree = chain[0].to_tree(layout.origin)?;
        let grid =
            Grid { name: label.clone(), is_level_set: spec.level_set, transform, tree: Arc::new(tree), held: None };
        sources.push(ChannelSource { grid, component: 0, grid_label: label.clone(), label });
        levels.push(chain);
    }
    for (channel, source) in sources.iter().enumerate() {
        svt.channel_mut(channel).range = source.grid.rendered_range(0);
    }
    let of_attribute_b = sources.split_off(svt.attributes[0].channels.len());
    let mut attributes = vec![sources, of_attribute_b];
    attributes.truncate(svt.attributes.len());
    let mips = TrueMips::from_levels(ChannelSet { attributes, notes: Vec::new() }, layout, levels, progress)?;

    for mip in 0..tiled_mips {
        record_tiles(svt, &mips, mip);
    }
    Ok(mips)
}

/// Marks the slots that a mip's own tiles are in. One that several pages point at counts as constant.
fn record_tiles(svt: &mut Svt, mips: &TrueMips, mip: u32) {
    for (page, entry) in svt.table.occupied(mip).filter(|(_, entry)| entry.mip() == mip) {
        let Some(slot) = svt.slot_index(entry.slot()) else { continue };
        let voxels = svt.layout.voxels_of(page);
        let is_fringe = mips.levels_at(mip).all(|level| level.constant_over(voxels) == Some(level.background));
        svt.tiles[slot] = match svt.tiles[slot] {
            TileUse::Free if is_fringe => TileUse::Fringe(page),
            TileUse::Free => TileUse::Data(page),
            TileUse::Background => TileUse::Background,
            TileUse::Constant(first) | TileUse::Fringe(first) | TileUse::Data(first) => TileUse::Constant(first),
        };
    }
}

fn level_of(svt: &Svt, channel: usize, mip: u32) -> Result<Level> {
    let layout = svt.layout;
    let coding = svt.channel(channel);
    let has_own_tile =
        |entry: PageEntry| entry != PageEntry::EMPTY && entry.mip() == mip && svt.tile_in(entry.slot()).is_some();
    let texel_of = |page: SvtPage, voxel: IVec3| {
        svt.inside_of(svt.table.entry(page).slot()).min + voxel - layout.voxels_of(page).min
    };
    // A page without a tile of its own can't say what its neighbours' borders should hold, so they are believed.
    let without_tile = |voxel: IVec3| {
        let within_border = Bounds { min: voxel - svt.border.after as i32, max: voxel + svt.border.before as i32 };
        let near = within_border.coarser(layout.tile).cells().map(|index| SvtPage { mip, index });
        let mut owners = near.filter(|page| has_own_tile(svt.table.entry(*page)));
        let fallback =
            || SvtSampler::exact(svt).sample(channel, layout.to_index_space(voxel.as_dvec3() + 0.5, mip), mip);
        owners.next().map_or_else(fallback, |page| svt.texel(channel, 0, texel_of(page, voxel)))
    };
    let regions: Vec<Bounds> = svt.table.occupied(mip).map(|(page, _)| layout.voxels_of(page)).collect();
    Level::gathered(coding.background, &regions, |voxels, out| {
        *out = vec![coding.background; voxels.cell_count() as usize];
        let mut texels = Vec::new();
        let mut values = Vec::new();
        for page in voxels.coarser(layout.tile).cells().map(|index| SvtPage { mip, index }) {
            let entry = svt.table.entry(page);
            let part = layout.voxels_of(page).intersection(voxels);
            if has_own_tile(entry) {
                svt.gather_texels(channel, 0, part.map(|voxel| texel_of(page, voxel)), &mut texels);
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

/// The mips of the volume that `svt` was made from, on its layout and with its channels.
pub(crate) fn reference_mips(svt: &Svt, source: &VolumeContents, progress: &Progress) -> Result<TrueMips> {
    let channel_count = svt.channels().count();
    // A lone channel and a lone grid belong together, whatever each is called.
    let is_lone = channel_count == 1 && source.grids.len() == 1;
    let mut channels = match ChannelSet::choose(source, &svt.channel_mapping()) {
        Err(_) if is_lone => ChannelSet::choose(source, &ChannelMapping::default())?,
        named => named?,
    };
    // The first component of a vector, stored alone, goes by the vector's name.
    for (sources, attribute) in channels.attributes.iter_mut().zip(&svt.attributes) {
        let is_described = |source: &ChannelSource| {
            source.component == 0 || attribute.channels.iter().any(|channel| channel.label == source.label)
        };
        sources.retain(is_described);
    }
    if channels.iter().count() != channel_count {
        return Err(invalid!("its grids don't match the channels of the bricks one for one"));
    }
    TrueMips::on_layout(channels, svt.layout, progress)
}
