//! What each engine does with a texture that nobody has configured. `docs/atlas-engines.md` cites the sources.

use serde::{Deserialize, Serialize};

use super::{SamplingChoices, StatedUse};
use crate::atlas::{Filter, OnImport, Sheet};
use crate::texture::Addressing;
use crate::texture::mips::{Kernel, OddSizes};

/// An engine whose defaults are known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Engine {
    /// Unity's Default texture type: sRGB mips, bilinear, repeating
    Unity,
    /// Unreal Engine's world textures: sRGB mips, anisotropy 4, repeating
    Unreal,
    /// Godot 4's 2D textures: no mips, and colour spread under the alpha border
    Godot,
    /// A three.js colour texture: sRGB mips, trilinear
    #[strum(to_string = "three.js")]
    Three,
    /// PixiJS 8: no mips, premultiplied on upload
    #[strum(to_string = "PixiJS")]
    Pixi,
    /// Phaser 3 and 4: no mips, premultiplied on upload
    Phaser,
    /// libGDX and Spine: no mips, nearest
    #[strum(to_string = "libGDX")]
    Libgdx,
    /// Cocos2d: no mips, premultiplied on upload
    #[strum(to_string = "Cocos2d")]
    Cocos,
    /// Starling 2: no mips, premultiplied on upload
    Starling,
    /// No engine's, whatever the files belong to: trilinear mips to LOD 4
    #[strum(to_string = "Generic")]
    Generic,
}

impl Engine {
    /// How it uses this sheet unless it is told otherwise.
    pub fn defaults(self, sheet: &Sheet) -> StatedUse {
        match self {
            Self::Unity => with_mips(Filter::Bilinear, Addressing::Repeat),
            Self::Unreal => {
                let mut stated = with_mips(Filter::Trilinear, Addressing::Repeat);
                stated.sampling.anisotropy = Some(4);
                stated
            }
            Self::Three => {
                let mut stated = with_mips(Filter::Trilinear, Addressing::Clamp);
                stated.sampling.odd_sizes = Some(OddSizes::Stretch);
                stated
            }
            Self::Godot => {
                let mut stated = without_mips(Filter::Bilinear, OnImport::DilateBorder);
                stated.sampling.odd_sizes = Some(OddSizes::Drop);
                stated
            }
            Self::Pixi | Self::Cocos => on_webgl(),
            Self::Starling => without_mips(Filter::Bilinear, OnImport::Premultiply),
            Self::Phaser => {
                let mut stated = on_webgl();
                if sheet.pages.iter().any(|page| page.size().to_array().into_iter().all(u32::is_power_of_two)) {
                    stated.sampling.addressing = Some(Addressing::Repeat);
                }
                stated
            }
            Self::Libgdx => without_mips(Filter::Nearest, OnImport::Keep),
            Self::Generic => StatedUse::default(),
        }
    }
}

/// A 3D engine, which lights in linear space.
fn with_mips(filter: Filter, addressing: Addressing) -> StatedUse {
    let sampling = SamplingChoices {
        kernel: Some(Kernel::Box),
        srgb: Some(true).into(),
        on_import: Some(OnImport::Keep),
        filter: Some(filter),
        addressing: Some(addressing),
        ..SamplingChoices::default()
    };
    StatedUse { has_mips: Some(true), sampling, ..StatedUse::default() }
}

/// A 2D engine, which blends colours as they are stored.
fn without_mips(filter: Filter, on_import: OnImport) -> StatedUse {
    let sampling = SamplingChoices {
        srgb: Some(false).into(),
        on_import: Some(on_import),
        filter: Some(filter),
        addressing: Some(Addressing::Clamp),
        ..SamplingChoices::default()
    };
    StatedUse { has_mips: Some(false), sampling, ..StatedUse::default() }
}

/// A 2D engine that leaves any mips to the driver.
fn on_webgl() -> StatedUse {
    let mut stated = without_mips(Filter::Bilinear, OnImport::Premultiply);
    stated.sampling.odd_sizes = Some(OddSizes::Stretch);
    stated
}
