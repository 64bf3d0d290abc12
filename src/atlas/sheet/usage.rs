//! What metadata can say of how an atlas is used.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

#[cfg(feature = "cli")]
use crate::support::settings::parse::within;
use crate::texture::Compression;

/// How the engine uses an atlas. Metadata can state each of these, and a flag overrides it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct Usage {
    /// The coarsest mip level that the engine samples, and so the last that must be clean [default: what
    /// the files say, 0 for an engine that makes no mips, or 4]
    #[cfg_attr(feature = "cli", arg(long, value_name = "L", value_parser = within(Self::LODS)))]
    pub max_lod: Option<u32>,

    /// Measure after block compression by a real encoder
    #[cfg_attr(feature = "cli", arg(long, value_enum, value_name = "FORMAT"))]
    pub compress: Option<Compression>,

    /// Texels by which the engine pulls each frame's UVs in from its edges. It may be a fraction, such as 0.5
    #[cfg_attr(feature = "cli", arg(long, value_name = "TEXELS", value_parser = within(Self::SHRINKS)))]
    pub uv_shrink: Option<f32>,

    /// The one mip level that the engine samples at every distance
    #[cfg_attr(feature = "cli", arg(long, value_name = "L", value_parser = within(Self::LODS)))]
    pub pin_lod: Option<u32>,
}

impl Usage {
    /// The LODs that can be checked. The texels that a frame's samples depend on grow fourfold with each level; at 8
    /// they are already half a million.
    pub const LODS: RangeInclusive<u32> = 0..=8;
    /// The values that a UV shrink can have.
    pub const SHRINKS: RangeInclusive<f32> = 0.0..=256.0;
}
