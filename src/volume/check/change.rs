//! Remedies that can be applied to the settings.

use crate::volume::formats::texture::BLOCK_SIDE;
use crate::volume::stages::BuiltSvt;
use crate::volume::svt::TexelFormat;
use crate::volume::svt::settings::{BorderFill, MipSource, SvtSettings};

/// A finding's remedy. It changes what it names, and leaves every other setting as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SvtChange {
    /// Give tiles a border, unless they have one.
    AddBorder,
    /// Fill borders from the neighbouring pages.
    CopyBorders,
    /// Keep the tiles that have data only in their border.
    KeepFringe,
    /// Make the mips from the volume, and not from the atlas.
    MipsFromVolume,
    /// Work atlas coordinates out in 32 bits, with no offset and no clamp.
    ExactCoordinates,
    /// Carry a ray's steps on from one brick into the next.
    ContinuousSteps,
    /// Lift the limit on resident tiles.
    KeepAllResident,
    /// Fit a scale and bias to each channel's range, and clamp nothing to 0..1.
    FitRange,
    /// Store every channel as f16.
    StoreAsF16,
    /// Line the blocks of BC4 up with the tiles: a border of 2, and a tile size that 4 divides.
    AlignBlocks,
}

impl SvtChange {
    /// Makes the change. Build again with `settings` to see its effect.
    pub fn apply(self, settings: &mut SvtSettings) {
        match self {
            Self::AddBorder => settings.border = settings.border.filter(|border| *border > 0),
            Self::CopyBorders => settings.border_fill = BorderFill::Copy,
            Self::KeepFringe => settings.no_fringe = false,
            Self::MipsFromVolume => settings.mips = MipSource::Volume,
            Self::ExactCoordinates => settings.sampling = settings.sampling.with_exact_coordinates(),
            Self::ContinuousSteps => settings.sampling.restart_steps = false,
            Self::KeepAllResident => settings.sampling.resident = None,
            Self::FitRange => settings.unit_range = false,
            Self::StoreAsF16 => {
                settings.format = Some(TexelFormat::F16);
                settings.format_b = None;
                settings.unit_range = false;
            }
            Self::AlignBlocks => {
                settings.border = None;
                settings.tile = settings.tile.next_multiple_of(BLOCK_SIDE);
            }
        }
    }

    /// Of an `svt.json`, only the sampling can be changed.
    pub(super) fn has_effect_on(self, built: &BuiltSvt) -> bool {
        let mut changed = built.settings.clone();
        self.apply(&mut changed);
        if built.is_imported() { changed.sampling != built.settings.sampling } else { changed != built.settings }
    }
}
