//! Which grid of a reference each channel of a volume is compared with.

use super::BuiltSvt;
use crate::support::{Result, text};
use crate::volume::grid::tree::VoxelTree;
use crate::volume::grid::{Grid, VolumeContents};
use crate::volume::svt::settings::ChannelMapping;
use crate::volume::svt::{ChannelSet, ChannelSource, grid_label};

pub(super) struct Pairing {
    /// The reference's, in the places that the volume has its own.
    pub channels: ChannelSet,
    /// Those that the reference really has.
    pub paired: Vec<usize>,
    pub notes: Vec<String>,
}

/// Channels go by their names. If no name is in both, the first grid of each is taken, whatever it is called.
pub(super) fn pair(built: &BuiltSvt, reference: &VolumeContents) -> Result<Pairing> {
    let own = &built.mips.channels;
    let offered: Vec<ChannelSource> =
        (0..reference.grids.len()).flat_map(|index| ChannelSource::all_of(reference, index)).collect();
    let mut notes = Vec::new();
    let mut partners: Vec<Option<&ChannelSource>> =
        own.iter().map(|source| offered.iter().find(|other| other.label == source.label)).collect();

    let by_default = ChannelSet::choose(reference, &ChannelMapping::default())?;
    let are_names_shared = partners.iter().any(Option::is_some);
    if !are_names_shared {
        let [own_first, first] = [own, &by_default].map(|channels| &channels.first().grid_label);
        notes.push(format!("No grid has the same name in both, so {own_first} is compared with {first}."));
        let in_first_grid = |source: &ChannelSource| {
            let is_like = |other: &&ChannelSource| other.grid_label == *first && other.component == source.component;
            offered.iter().find(is_like).filter(|_| source.grid_label == *own_first)
        };
        partners = own.iter().map(in_first_grid).collect();
    }
    // One page table serves them all.
    let transform = partners.iter().flatten().next().map_or(by_default.first(), |first| first).grid.transform;
    partners.iter_mut().for_each(|partner| *partner = partner.filter(|other| other.grid.transform.matches(&transform)));

    let unpaired = own.iter().zip(&partners).filter(|(_, partner)| partner.is_none());
    let unpaired: Vec<&String> = unpaired.map(|(source, _)| &source.label).collect();
    if !unpaired.is_empty() {
        notes.push(format!("The reference has nothing to compare {} with.", text::list(unpaired)));
    }
    let own_labels = grid_labels(&built.volume.contents);
    let lost: Vec<String> = grid_labels(reference).into_iter().filter(|label| !own_labels.contains(label)).collect();
    if are_names_shared && !lost.is_empty() {
        notes.push(format!("Only the reference has {}.", text::list(lost)));
    }

    let blank = |source: &ChannelSource| -> Result<ChannelSource> {
        let grid = Grid { transform, ..Grid::new(&source.label, VoxelTree::from_voxels(source.background(), [])?) };
        Ok(ChannelSource { grid, component: 0, ..source.clone() })
    };
    let mut channels = ChannelSet::default();
    let mut in_order = partners.iter();
    for attribute in &own.attributes {
        let sources = attribute.iter().zip(in_order.by_ref());
        let sources = sources.map(|(source, partner)| partner.map_or_else(|| blank(source), |other| Ok(other.clone())));
        channels.attributes.push(sources.collect::<Result<_>>()?);
    }
    let paired = (0..partners.len()).filter(|channel| partners[*channel].is_some()).collect();
    Ok(Pairing { channels, paired, notes })
}

fn grid_labels(volume: &VolumeContents) -> Vec<String> {
    (0..volume.grids.len()).map(|index| grid_label(volume, index)).collect()
}
