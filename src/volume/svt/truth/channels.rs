//! Choosing which components of which grids an SVT holds.

use crate::support::error::invalid;
use crate::support::{Error, Result, text};
use crate::volume::grid::bounds::Bounds;
use crate::volume::grid::{Grid, VolumeContents};
use crate::volume::svt::settings::ChannelMapping;

const LANES: usize = 4;
pub(crate) const COMPONENT_SUFFIXES: [&str; 3] = [".x", ".y", ".z"];

/// One component of one grid.
#[derive(Clone, Debug)]
pub(crate) struct ChannelSource {
    pub grid: Grid,
    pub component: usize,
    /// Names its grid in a [`ChannelMapping`].
    pub grid_label: String,
    /// Names this channel, and no other, in a [`ChannelMapping`].
    pub label: String,
}

impl ChannelSource {
    pub(crate) fn background(&self) -> f32 {
        self.grid.tree.background[self.component]
    }

    /// Each component of the grid at `index`.
    pub(crate) fn all_of(volume: &VolumeContents, index: usize) -> Vec<Self> {
        let grid = &volume.grids[index];
        let name = grid_label(volume, index);
        let label = |component: usize| {
            if grid.tree.components == 1 { name.clone() } else { format!("{name}{}", COMPONENT_SUFFIXES[component]) }
        };
        (0..grid.tree.components)
            .map(|component| Self { grid: grid.clone(), component, grid_label: name.clone(), label: label(component) })
            .collect()
    }
}

/// A grid's name where that identifies it, and its place in the file otherwise.
pub(crate) fn grid_label(volume: &VolumeContents, index: usize) -> String {
    let name = &volume.grids[index].name;
    let is_first_of_name = volume.grids.iter().position(|grid| grid.name == *name) == Some(index);
    if is_first_of_name && !name.is_empty() && !name.contains(',') { name.clone() } else { format!("#{index}") }
}

/// The channels of attribute A and, if it has any, of B. All are on one transform.
#[derive(Clone, Debug, Default)]
pub(crate) struct ChannelSet {
    pub attributes: Vec<Vec<ChannelSource>>,
    /// What the default mapping had no room for.
    pub left_out: Vec<LeftOutGrid>,
}

/// A grid that needs another texture.
#[derive(Clone, Debug)]
pub(crate) struct LeftOutGrid {
    /// Its place in the volume.
    index: usize,
    pub label: String,
    /// Why, as the end of a sentence.
    reason: String,
}

impl LeftOutGrid {
    pub(crate) fn sentence(&self) -> String {
        format!("Grid {} is left out: {}.", self.label, self.reason)
    }
}

impl ChannelSet {
    pub(crate) fn choose(volume: &VolumeContents, mapping: &ChannelMapping) -> Result<Self> {
        let lists = match &mapping.grid {
            Some(grid) => [std::slice::from_ref(grid), &[]],
            None if mapping.attribute_a.is_empty() && mapping.attribute_b.is_empty() => {
                let all: Vec<usize> = (0..volume.grids.len()).collect();
                return Self::every_grid_that_fits(volume, &all).ok_or_else(|| no_grid(volume));
            }
            None => [&mapping.attribute_a[..], &mapping.attribute_b[..]],
        };
        let mut attributes = Vec::new();
        for names in lists.into_iter().filter(|names| !names.is_empty()) {
            let channels = names.iter().map(|name| find(volume, name)).collect::<Result<Vec<_>>>()?.concat();
            if channels.len() > LANES {
                return Err(invalid!(
                    "an attribute holds {LANES} channels, but {} makes {}",
                    names.join(","),
                    channels.len()
                ));
            }
            attributes.push(channels);
        }
        let chosen = Self { attributes, left_out: Vec::new() };
        let first = chosen.first();
        if let Some(other) = chosen.iter().find(|other| !other.grid.transform.matches(&first.grid.transform)) {
            return Err(invalid!(
                "{} and {} have different transforms, so one page table can't serve both",
                first.label,
                other.label
            ));
        }
        Ok(chosen)
    }

    /// The texture that would take the grids that this one leaves out, or as many of them as fit.
    pub(crate) fn next_texture(&self, volume: &VolumeContents) -> Option<Self> {
        let left_out: Vec<usize> = self.left_out.iter().map(|grid| grid.index).collect();
        Self::every_grid_that_fits(volume, &left_out)
    }

    /// Of the grids at these places in the volume. `None` if there are none.
    fn every_grid_that_fits(volume: &VolumeContents, places: &[usize]) -> Option<Self> {
        let mut places = places.to_vec();
        places.sort_by_key(|index| is_solver_state(&volume.grids[*index].name));
        let first = |wanted: fn(&Grid) -> bool| places.iter().copied().find(|index| wanted(&volume.grids[*index]));
        let lead = first(|grid| grid.name.eq_ignore_ascii_case("density"))
            .or_else(|| first(|grid| grid.tree.components == 1 && !is_solver_state(&grid.name)))
            .or_else(|| first(|_| true))?;
        let mut attributes = vec![Vec::new(), Vec::new()];
        let mut left_out = Vec::new();
        for index in std::iter::once(lead).chain(places.iter().copied().filter(|index| *index != lead)) {
            let channels = ChannelSource::all_of(volume, index);
            let label = grid_label(volume, index);
            if !volume.grids[index].transform.matches(&volume.grids[lead].transform) {
                let reason = format!("its transform differs from that of {}", grid_label(volume, lead));
                left_out.push(LeftOutGrid { index, label, reason });
            } else if let Some(attribute) =
                attributes.iter_mut().find(|attribute| attribute.len() + channels.len() <= LANES)
            {
                attribute.extend(channels);
            } else {
                left_out.push(LeftOutGrid { index, label, reason: "both attributes are full".to_owned() });
            }
        }
        attributes.retain(|attribute| !attribute.is_empty());
        Some(Self { attributes, left_out })
    }

    /// The labels of its grids, each once.
    pub(crate) fn grid_labels(&self) -> Vec<String> {
        let mut labels: Vec<String> = self.iter().map(|source| source.grid_label.clone()).collect();
        labels.dedup();
        labels
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &ChannelSource> {
        self.attributes.iter().flatten()
    }

    /// By a channel's number, A's before B's.
    pub(crate) fn source(&self, channel: usize) -> &ChannelSource {
        let sources: Vec<&ChannelSource> = self.iter().collect();
        sources[channel]
    }

    pub(crate) fn first(&self) -> &ChannelSource {
        &self.attributes[0][0]
    }

    /// The voxels outside which every channel is background, in every frame of a sequence.
    pub(crate) fn held_bounds(&self) -> Bounds {
        self.iter().map(|channel| channel.grid.held_bounds()).fold(Bounds::EMPTY, Bounds::union)
    }

    /// The voxels outside which every channel is background.
    pub(crate) fn bounds(&self) -> Bounds {
        self.iter().map(|channel| channel.grid.rendered_bounds()).fold(Bounds::EMPTY, Bounds::union)
    }
}

/// Whether a grid is one of those that Blender's caches keep so that a simulation can go on, and that nobody renders.
fn is_solver_state(name: &str) -> bool {
    let has_such_suffix = ["_inflow", "_previous"].iter().any(|suffix| name.ends_with(suffix));
    has_such_suffix || name.starts_with("phi_") || ["flags", "shadow"].contains(&name)
}

fn no_grid(volume: &VolumeContents) -> Error {
    match volume.skipped.first() {
        Some(skipped) => invalid!("it has no grid of voxels ({:?} was skipped: {})", skipped.name, skipped.reason),
        None => invalid!("it has no grids"),
    }
}

/// The channels that a name in a mapping stands for.
fn find(volume: &VolumeContents, name: &str) -> Result<Vec<ChannelSource>> {
    if let Some(index) = grid_index(volume, name) {
        return Ok(ChannelSource::all_of(volume, index));
    }
    for (component, suffix) in COMPONENT_SUFFIXES.iter().enumerate() {
        if let Some(grid_name) = name.strip_suffix(suffix)
            && let Some(index) = grid_index(volume, grid_name)
            && let Some(channel) = ChannelSource::all_of(volume, index).into_iter().nth(component)
        {
            return Ok(vec![channel]);
        }
    }
    if let Some(skipped) = volume.skipped.iter().find(|skipped| skipped.name == name) {
        return Err(invalid!("grid {name:?} was skipped: {}", skipped.reason));
    }
    if volume.grids.is_empty() {
        return Err(no_grid(volume));
    }
    let labels = (0..volume.grids.len()).map(|index| grid_label(volume, index));
    Err(invalid!("it has no grid {name:?}, only {}", text::list(labels)))
}

/// By its name, or else by its place in the file, such as `#2`.
fn grid_index(volume: &VolumeContents, name: &str) -> Option<usize> {
    if let Some(index) = volume.grids.iter().position(|grid| grid.name == name) {
        return Some(index);
    }
    let index = name.strip_prefix('#')?.parse().ok()?;
    (index < volume.grids.len()).then_some(index)
}
