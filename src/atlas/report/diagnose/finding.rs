//! What a check can find, and what can be done about it.

use serde::Serialize;

use crate::atlas::measure::Place;
use crate::atlas::sheet::{Alpha, GuessedFrames};
use crate::support::{FindingKinds, finding};

/// One fault or note of a check, with its cause, the place where it is worst, and its remedy.
pub type Finding = finding::Finding<FindingKind, Place, Remedy>;

/// What a finding is of. Reports spell these in snake case, such as `narrow_gutter`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display, strum::VariantArray)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum FindingKind {
    /// The gutter is too narrow for the LOD.
    NarrowGutter,
    /// The gutter holds colour that is no frame's.
    DirtyGutter,
    /// The colour under transparent texels isn't the art's.
    Halo,
    /// Premultiplied alpha is read as straight, or the reverse.
    AlphaMixedUp,
    /// Frames share compressed blocks.
    Compression,
    /// Rotated frames have their sides swapped, or their padding didn't turn with them.
    RotatedFrames,
    /// The mip step doesn't divide the page, so mips slide against the UVs.
    PageSize,
    /// A file's own mips hold foreign colour that level 0 doesn't explain.
    OwnMips,
    /// A premultiplied page's mips are filtered in linear light, which brightens soft edges.
    BrightFringe,
    /// Mips blur thin shapes until an alpha test discards them.
    LostCoverage,
    /// The verdict depends on how odd sizes are halved, and nothing says how.
    OddSizes,
    /// A sample that strays past a tile's edge would read another colour.
    NoSlack,
    /// Opaque tiles have a transparent gutter.
    Fade,
    /// The encoder gives transparent texels alpha.
    AddedAlpha,
    /// Shrunken UVs crop the art.
    UvShrink,
    /// One level is sampled at every distance.
    PinnedLod,
    /// A model's islands have too little padding.
    ThinPadding,
    /// A model's islands are next to unused texels that may be art.
    UnusedArt,
    /// A model's islands are too close for any padding to help.
    IslandsTooClose,
}

impl FindingKinds for FindingKind {
    fn all() -> Vec<Self> {
        <Self as strum::VariantArray>::VARIANTS.to_vec()
    }
}

/// A change that clears a finding. [`AtlasSettings::apply`](crate::atlas::AtlasSettings::apply) makes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Remedy {
    /// Repair the atlas in place.
    Repair,
    /// Repair the atlas in place, and write its mips too, for the engine to take as they are.
    ShipMips,
    /// Repair a model, and pad its islands into every unused texel.
    FillUnused,
    /// Pack its frames again.
    Repack,
    /// Read its rotated frames with their sides the other way round.
    SwapRotated,
    /// Blend its pages this way.
    TreatAlphaAs(Alpha),
    /// Leave its pages uncompressed.
    Uncompressed,
    /// Take the frames that were guessed as the right ones.
    ConfirmFrames(GuessedFrames),
    /// Sample no level past this one.
    LimitLod(u32),
    /// Pull each frame's UVs in by half a texel.
    ShrinkUvs,
}
