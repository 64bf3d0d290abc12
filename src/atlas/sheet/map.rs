//! The images that make up one decal, and telling them by their file names.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::texture::Meaning;
use crate::texture::texels::Texel;

/// What may stand between a name and its suffix, once or several times.
pub(crate) const SEPARATORS: [char; 4] = ['_', '-', '.', ' '];

/// As many as Unity lets a sprite sheet have secondary textures.
const OTHER_NAMES: [&str; 8] = ["other1", "other2", "other3", "other4", "other5", "other6", "other7", "other8"];

/// What one of a page's images holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Map {
    /// The art, whose alpha is the coverage of all the others.
    Colour,
    /// Directions in tangent space.
    Normal,
    /// Occlusion, roughness and metalness, in any order.
    Orm,
    /// Channels that mean what the engine takes them to.
    Mask,
    /// The light that the surface gives off.
    Emissive,
    /// How rough the surface is, as grey.
    Roughness,
    /// How metallic the surface is, as grey.
    Metallic,
    /// Ambient occlusion, as grey.
    Occlusion,
    /// Displacement, as grey.
    Height,
    /// An image that shares the layout, whatever it holds. They are counted from 0.
    Other(u8),
}

/// A file's stem, taken apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct MapName<'a> {
    /// What the images of one set have in common.
    pub base: &'a str,
    /// The kind of map that its suffix names.
    pub map: Map,
    /// One of [`Map::suffixes`]. A colour map may have none.
    pub suffix: Option<&'static str>,
}

impl Map {
    /// In the order in which a page holds them.
    pub const ALL: [Self; 17] = [
        Self::Colour,
        Self::Normal,
        Self::Orm,
        Self::Mask,
        Self::Emissive,
        Self::Roughness,
        Self::Metallic,
        Self::Occlusion,
        Self::Height,
        Self::Other(0),
        Self::Other(1),
        Self::Other(2),
        Self::Other(3),
        Self::Other(4),
        Self::Other(5),
        Self::Other(6),
        Self::Other(7),
    ];

    /// The endings of file names that mean this map, in lower case. The first is what Seamscope writes.
    pub fn suffixes(self) -> &'static [&'static str] {
        match self {
            Self::Colour => &[
                "albedo",
                "albedoalpha",
                "albedotransparency",
                "basecolor",
                "base_color",
                "basecolour",
                "basemap",
                "color",
                "colour",
                "diffuse",
                "diffusealpha",
                "diff",
            ],
            Self::Normal => &[
                "normal",
                "normals",
                "normalmap",
                "normal_map",
                "normalgl",
                "normaldx",
                "nor_gl",
                "nor_dx",
                "nrm",
                "norm",
                "nor",
                "n",
            ],
            Self::Orm => &["orm", "arm", "rma", "mra", "mso", "mrao", "occlusionroughnessmetallic"],
            Self::Mask => &["mask", "maskmap", "mask_map"],
            Self::Emissive => &["emissive", "emission", "emit"],
            Self::Roughness => &["roughness", "rough"],
            Self::Metallic => &["metallic", "metalness", "metallicsmoothness"],
            Self::Occlusion => &["occlusion", "ambientocclusion", "ao"],
            Self::Height => &["height", "displacement", "disp"],
            Self::Other(index) => std::slice::from_ref(&OTHER_NAMES[usize::from(index)]),
        }
    }

    fn name(self) -> &'static str {
        if self == Self::Colour { "colour" } else { self.suffixes()[0] }
    }

    /// The value that leaves a surface as it would be without this map.
    pub fn neutral(self) -> Texel {
        match self {
            Self::Colour | Self::Other(_) => [0; 4],
            Self::Normal => [128, 128, 255, 255],
            Self::Orm => [255, 255, 0, 255],
            Self::Mask | Self::Roughness | Self::Occlusion => [255; 4],
            Self::Emissive | Self::Metallic => [0, 0, 0, 255],
            Self::Height => [128, 128, 128, 255],
        }
    }

    /// What its texels stand for.
    pub fn meaning(self) -> Meaning {
        match self {
            Self::Colour => Meaning::Colour,
            Self::Normal => Meaning::Direction,
            _ => Meaning::Data,
        }
    }

    /// Whether it holds light, and not linear data.
    pub fn is_srgb(self) -> bool {
        matches!(self, Self::Colour | Self::Emissive)
    }

    /// Whether nothing is known of what it holds.
    pub fn is_other(self) -> bool {
        matches!(self, Self::Other(_))
    }
}

impl<'a> MapName<'a> {
    /// `rock_Normal` as `rock` and [`Map::Normal`]. A stem with no suffix is a colour map's.
    pub(crate) fn parse(stem: &'a str) -> Self {
        let with_suffix = |map: Map, suffix: &'static str| {
            let (head, tail) = stem.split_at_checked(stem.len().checked_sub(suffix.len())?)?;
            let base = head.strip_suffix(SEPARATORS)?.trim_end_matches(SEPARATORS);
            let fits = !base.is_empty() && tail.eq_ignore_ascii_case(suffix);
            fits.then_some(Self { base, map, suffix: Some(suffix) })
        };
        let names =
            Map::ALL.iter().flat_map(|map| map.suffixes().iter().filter_map(|suffix| with_suffix(*map, suffix)));
        names.min_by_key(|name| name.base.len()).unwrap_or(Self { base: stem, map: Map::Colour, suffix: None })
    }
}

impl fmt::Display for Map {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.name())
    }
}

#[cfg(feature = "cli")]
impl clap::ValueEnum for Map {
    fn value_variants<'a>() -> &'a [Self] {
        &Self::ALL
    }

    fn to_possible_value(&self) -> Option<clap::builder::PossibleValue> {
        let value = clap::builder::PossibleValue::new(self.name());
        Some(match self {
            Self::Colour => value.alias("color").help("The art, whose alpha is the coverage of all the others"),
            Self::Orm => value.help("Occlusion, roughness and metalness"),
            Self::Other(0) => value.help("The first image of another kind; other2 is the next"),
            Self::Other(_) => value.hide(true),
            _ => value,
        })
    }
}

impl Serialize for Map {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl<'de> Deserialize<'de> for Map {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?.to_lowercase().replace("color", "colour");
        let map = Self::ALL.into_iter().find(|map| map.name() == name);
        map.ok_or_else(|| serde::de::Error::custom(format!("{name:?} is not a kind of map")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_suffix_wins_in_any_case() {
        for (stem, base, map) in [
            ("rock_Base_Color", "rock", Map::Colour),
            ("바위-N", "바위", Map::Normal),
            ("bolts - Normal", "bolts", Map::Normal),
            ("abnormal", "abnormal", Map::Colour),
            ("_orm", "_orm", Map::Colour),
        ] {
            let name = MapName::parse(stem);
            assert_eq!((name.base, name.map), (base, map));
        }
    }
}
