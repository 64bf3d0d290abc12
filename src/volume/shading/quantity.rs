//! What a picture shows at each voxel: one channel's value, or the length of a vector.

use glam::Vec3;

use crate::support::error::invalid;
use crate::support::{Result, text};
use crate::volume::svt::{COMPONENT_SUFFIXES, ChannelSet};

/// Names of grids that glow, the likeliest first.
const GLOWING: [&str; 5] = ["flame", "fire", "emission", "temperature", "heat"];

/// Channels are counted as in a [`ChannelSet`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Quantity {
    Channel(usize),
    /// Its x, y and z, which are lanes of one attribute.
    Vector([usize; 3]),
}

impl Quantity {
    /// Every channel, with each vector before its components.
    pub(crate) fn all(channels: &ChannelSet) -> Vec<Self> {
        let mut all = Vec::new();
        let mut first = 0;
        for attribute in &channels.attributes {
            let lane_named = |label: String| attribute.iter().position(|source| source.label == label);
            for (lane, source) in attribute.iter().enumerate() {
                if let Some(name) = source.label.strip_suffix(COMPONENT_SUFFIXES[0])
                    && let [Some(x), Some(y), Some(z)] =
                        COMPONENT_SUFFIXES.map(|suffix| lane_named(format!("{name}{suffix}")))
                {
                    all.push(Self::Vector([x, y, z].map(|lane| first + lane)));
                }
                all.push(Self::Channel(first + lane));
            }
            first += attribute.len();
        }
        all
    }

    pub(crate) fn named(channels: &ChannelSet, label: &str) -> Result<Self> {
        let all = Self::all(channels);
        all.iter().copied().find(|quantity| quantity.label(channels) == label).ok_or_else(|| {
            let labels = all.iter().map(|quantity| quantity.label(channels));
            invalid!("the SVT has no channel {label:?}, only {}", text::list(labels))
        })
    }

    /// The first that has any data.
    pub(crate) fn leading(channels: &ChannelSet) -> Self {
        let all = Self::all(channels);
        all.iter().copied().find(|quantity| quantity.has_data(channels)).unwrap_or(all[0])
    }

    /// The channel that is named most like a fire, and has any data.
    pub(crate) fn glowing(channels: &ChannelSet) -> Option<usize> {
        let named = |name: &&str| {
            (0..channels.iter().count()).find(|channel| {
                channels.source(*channel).label.to_lowercase().contains(name)
                    && Self::Channel(*channel).has_data(channels)
            })
        };
        GLOWING.iter().find_map(named)
    }

    fn has_data(&self, channels: &ChannelSet) -> bool {
        self.channels().iter().map(|channel| channels.source(*channel)).any(|source| {
            let [low, high] = source.grid.rendered_range(source.component);
            low < high
        })
    }

    pub(crate) fn channels(&self) -> &[usize] {
        match self {
            Self::Channel(channel) => std::slice::from_ref(channel),
            Self::Vector(components) => components,
        }
    }

    pub(crate) fn is_vector(self) -> bool {
        matches!(self, Self::Vector(_))
    }

    /// Such as `density`, `vel` or `vel.x`.
    pub(crate) fn label(self, channels: &ChannelSet) -> &str {
        let label = &channels.source(self.channels()[0]).label;
        label.strip_suffix(COMPONENT_SUFFIXES[0]).filter(|_| self.is_vector()).unwrap_or(label)
    }

    /// From each channel's value at one place.
    pub(crate) fn value(self, of_channel: impl Fn(usize) -> f32) -> f32 {
        match self {
            Self::Channel(channel) => of_channel(channel),
            Self::Vector(components) => Vec3::from(components.map(of_channel)).length(),
        }
    }

    pub(crate) fn background(self, channels: &ChannelSet) -> f32 {
        self.value(|channel| channels.source(channel).background())
    }
}
