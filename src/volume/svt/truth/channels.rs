//! Choosing which components of which grids an SVT holds.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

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
        Self::labelled(&volume.grids[index], grid_label(volume, index))
    }

    /// Each component of a grid that has this [`grid_label`].
    pub(crate) fn labelled(grid: &Grid, name: String) -> Vec<Self> {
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
    label_of(name, index, volume.grids[..index].iter().all(|grid| grid.name != *name))
}

/// The [`grid_label`] of every grid, in time that grows no faster than their number.
pub(crate) fn all_grid_labels(volume: &VolumeContents) -> Vec<String> {
    let mut names = FxHashSet::default();
    volume.grids.iter().enumerate().map(|(index, grid)| label_of(&grid.name, index, names.insert(&grid.name))).collect()
}

fn label_of(name: &str, index: usize, is_first_of_name: bool) -> String {
    if is_first_of_name && !name.is_empty() && !name.contains(',') { name.to_owned() } else { format!("#{index}") }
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
                return Self::by_default(volume).ok_or_else(|| no_grid(volume));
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

    /// The textures that would take the grids that this one leaves out.
    pub(crate) fn other_textures(&self, volume: &VolumeContents) -> Vec<Self> {
        let labels = all_grid_labels(volume);
        let mut places: Vec<usize> = self.left_out.iter().map(|grid| grid.index).collect();
        std::iter::from_fn(|| Self::take_those_that_fit(volume, &labels, &mut places)).collect()
    }

    /// A sentence for each reason that grids are left out for.
    pub(crate) fn left_out_notes(&self) -> Vec<String> {
        let mut by_reason: BTreeMap<&str, Vec<&LeftOutGrid>> = BTreeMap::new();
        for grid in &self.left_out {
            by_reason.entry(&grid.reason).or_default().push(grid);
        }
        let note = |(reason, grids): (&str, Vec<&LeftOutGrid>)| match grids[..] {
            [only] => only.sentence(),
            _ => format!("Grids {} are left out: {reason}.", text::first_few(grids.iter().map(|grid| &grid.label))),
        };
        by_reason.into_iter().map(note).collect()
    }

    /// Every grid that fits. `None` if the volume has none.
    fn by_default(volume: &VolumeContents) -> Option<Self> {
        let labels = all_grid_labels(volume);
        let mut places: Vec<usize> = (0..volume.grids.len()).collect();
        places.sort_by_key(|index| is_solver_state(&volume.grids[*index].name));
        let chosen = Self::take_those_that_fit(volume, &labels, &mut places)?;
        let lead = chosen.first();
        let left_out = |index: usize| {
            let reason = if volume.grids[index].transform.matches(&lead.grid.transform) {
                "both attributes are full".to_owned()
            } else {
                format!("the transform differs from that of {}", lead.grid_label)
            };
            LeftOutGrid { index, label: labels[index].clone(), reason }
        };
        Some(Self { left_out: places.into_iter().map(left_out).collect(), ..chosen })
    }

    /// Fills a texture from the grids at these places in the volume, and leaves the others' places. `None` if there
    /// are none.
    fn take_those_that_fit(volume: &VolumeContents, labels: &[String], places: &mut Vec<usize>) -> Option<Self> {
        let first = |wanted: fn(&Grid) -> bool| places.iter().position(|index| wanted(&volume.grids[*index]));
        let lead = first(|grid| grid.name.eq_ignore_ascii_case("density"))
            .or_else(|| first(|grid| grid.tree.components == 1 && !is_solver_state(&grid.name)))
            .or_else(|| first(|_| true))?;
        let lead = places.remove(lead);
        let channels_of = |index: usize| ChannelSource::labelled(&volume.grids[index], labels[index].clone());
        let mut attributes = vec![channels_of(lead), Vec::new()];
        places.retain(|index| {
            let grid = &volume.grids[*index];
            match attributes.iter_mut().find(|attribute| attribute.len() + grid.tree.components <= LANES) {
                Some(attribute) if grid.transform.matches(&volume.grids[lead].transform) => {
                    attribute.extend(channels_of(*index));
                    false
                }
                _ => true,
            }
        });
        attributes.retain(|attribute| !attribute.is_empty());
        Some(Self { attributes, left_out: Vec::new() })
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
    let labels = all_grid_labels(volume);
    Err(invalid!("it has no grid {name:?}, only {}", text::first_few(labels)))
}

/// By its name, or else by its place in the file, such as `#2`.
fn grid_index(volume: &VolumeContents, name: &str) -> Option<usize> {
    if let Some(index) = volume.grids.iter().position(|grid| grid.name == name) {
        return Some(index);
    }
    let index = name.strip_prefix('#')?.parse().ok()?;
    (index < volume.grids.len()).then_some(index)
}
