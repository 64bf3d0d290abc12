//! What bricks are compared with: the insides of their own tiles, or the source volume.

use crate::support::error::invalid;
use crate::support::{Progress, Result};
use crate::volume::bricks::description::ChannelSpec;
use crate::volume::grid::Transform;
use crate::volume::grid::{Grid, VolumeContents};
use crate::volume::svt::settings::ChannelMapping;
use crate::volume::svt::{ChannelSet, ChannelSource, Svt, TileUse, TrueMips};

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
            chain.push(svt.stored_level(channel, mip)?);
        }
        let label = svt.channel(channel).label.clone();
        let tree = chain[0].to_tree(layout.origin)?;
        let grid = Grid { is_level_set: spec.level_set, transform, ..Grid::new(&label, tree) };
        sources.push(ChannelSource { grid, component: 0, grid_label: label.clone(), label });
        levels.push(chain);
    }
    for (channel, source) in sources.iter().enumerate() {
        svt.channel_mut(channel).range = source.grid.rendered_range(0);
    }
    let attributes =
        svt.attributes.iter().map(|attribute| sources.drain(..attribute.channels.len()).collect()).collect();
    let mips = TrueMips::from_levels(ChannelSet { attributes, ..ChannelSet::default() }, layout, levels, progress)?;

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
    for sources in &mut channels.attributes {
        let is_described = |source: &ChannelSource| {
            source.component == 0 || svt.channels().any(|channel| channel.label == source.label)
        };
        sources.retain(is_described);
    }
    if channels.iter().count() != channel_count {
        return Err(invalid!("its grids don't match the channels of the bricks one for one"));
    }
    TrueMips::on_layout(channels, svt.layout, progress)
}
