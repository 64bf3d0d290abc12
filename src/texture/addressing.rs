//! What a sampler reads past a texture's edge.

use serde::{Deserialize, Serialize};

/// What a sampler reads past a texture's edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Addressing {
    /// The edge's own texels
    #[default]
    Clamp,
    /// The texels at the opposite edge
    Repeat,
}

impl Addressing {
    /// The texel that is read in place of one that may be outside a row or column this long.
    pub fn resolve(self, index: i64, length: u32) -> u32 {
        let length = i64::from(length);
        let inside = match self {
            Self::Clamp => index.clamp(0, length - 1),
            Self::Repeat => index.rem_euclid(length),
        };
        inside as u32
    }
}
