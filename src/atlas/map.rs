//! The images that make up one decal, and telling them by their file names.

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use super::texels::Texel;

#[derive(
    ValueEnum, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, strum::Display,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Map {
    /// The art, whose alpha is the coverage of all the others
    #[value(alias = "color")]
    Colour,
    Normal,
    /// Occlusion, roughness and metalness
    Orm,
    Mask,
    Emissive,
    Roughness,
    Metallic,
    Occlusion,
    Height,
}

impl Map {
    /// In lower case. The first is what Seamscope writes.
    pub fn suffixes(self) -> &'static [&'static str] {
        match self {
            Self::Colour => &["albedo", "basecolor", "base_color", "basecolour", "color", "colour", "diffuse", "diff"],
            Self::Normal => &["normal", "normals", "normalmap", "normal_map", "nrm", "norm", "nor", "n"],
            Self::Orm => &["orm", "arm", "rma", "mra"],
            Self::Mask => &["mask", "maskmap", "mask_map"],
            Self::Emissive => &["emissive", "emission", "emit"],
            Self::Roughness => &["roughness", "rough"],
            Self::Metallic => &["metallic", "metalness"],
            Self::Occlusion => &["occlusion", "ao"],
            Self::Height => &["height", "displacement", "disp"],
        }
    }

    /// The value that leaves a surface as it would be without this map.
    pub fn neutral(self) -> Texel {
        match self {
            Self::Colour => [0; 4],
            Self::Normal => [128, 128, 255, 255],
            Self::Orm => [255, 255, 0, 255],
            Self::Mask | Self::Roughness | Self::Occlusion => [255; 4],
            Self::Emissive | Self::Metallic => [0, 0, 0, 255],
            Self::Height => [128, 128, 128, 255],
        }
    }

    /// Whether it holds light, and not linear data.
    pub fn is_srgb(self) -> bool {
        matches!(self, Self::Colour | Self::Emissive)
    }

    /// `rock_Normal` as `rock` and [`Self::Normal`]. A stem with no suffix is a colour map's.
    pub fn split(stem: &str) -> (&str, Self) {
        let ends_in = |suffix: &&str| {
            let (head, tail) = stem.split_at_checked(stem.len().checked_sub(suffix.len())?)?;
            head.strip_suffix(['_', '-', '.', ' ']).filter(|base| !base.is_empty() && tail.eq_ignore_ascii_case(suffix))
        };
        let splits = Self::value_variants()
            .iter()
            .flat_map(|map| map.suffixes().iter().filter_map(ends_in).map(|base| (base, *map)));
        splits.min_by_key(|(base, _)| base.len()).unwrap_or((stem, Self::Colour))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_suffix_wins_in_any_case() {
        assert_eq!(Map::split("rock_Base_Color"), ("rock", Map::Colour));
        assert_eq!(Map::split("바위-N"), ("바위", Map::Normal));
        assert_eq!(Map::split("abnormal"), ("abnormal", Map::Colour));
        assert_eq!(Map::split("_orm"), ("_orm", Map::Colour));
    }
}
