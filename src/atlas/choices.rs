//! All that a user chooses about one atlas, which is what a remedy changes.

use super::{
    CheckSettings, Compression, Container, Fill, FixSettings, OutputSettings, PackRules, PackSettings, ReadSettings,
    Remedy, RepairSettings,
};

/// How to read an atlas, how to check it, and how to fix it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct AtlasSettings {
    /// How to find its frames and maps.
    pub read: ReadSettings,
    /// How it is used. A fix is made for the same use.
    pub check: CheckSettings,
    /// `None` leaves the atlas as it is.
    pub fix: Option<FixKind>,
    /// Which texels a model's repair fills.
    pub fill: Fill,
    /// How a repack lays it out.
    pub rules: PackRules,
    /// Which files a fix is written as.
    pub output: OutputSettings,
}

/// The two ways to fix an atlas.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FixKind {
    /// Every rect stays where it is, and the result is as clean as the gutters allow.
    Repair,
    /// Rects move, and the result is clean to the max LOD.
    Repack,
}

impl AtlasSettings {
    /// Makes the change that a finding offers. It shows once the atlas is opened, fixed and checked with these settings.
    pub fn apply(&mut self, remedy: Remedy) {
        match remedy {
            Remedy::Repair => self.fix = Some(FixKind::Repair),
            Remedy::ShipMips => {
                self.fix.get_or_insert(FixKind::Repair);
                self.output.container.get_or_insert(Container::Ktx2);
            }
            Remedy::FillUnused => {
                self.fix = Some(FixKind::Repair);
                self.fill = Fill::Unused;
            }
            Remedy::Repack => self.fix = Some(FixKind::Repack),
            Remedy::SwapRotated => self.read.swap_rotated = !self.read.swap_rotated,
            Remedy::TreatAlphaAs(alpha) => self.check.sampling.alpha = alpha,
            Remedy::Uncompressed => self.check.usage.compress = Some(Compression::None),
            Remedy::ConfirmFrames(guess) => guess.apply_to(&mut self.read),
            Remedy::LimitLod(lod) => self.check.usage.max_lod = Some(lod),
            Remedy::ShrinkUvs => self.check.usage.uv_shrink = Some(0.5),
        }
    }

    /// What to ask of [`make_fix`](super::make_fix), if a fix is chosen.
    pub fn fix_settings(&self) -> Option<FixSettings> {
        let output = self.output.clone();
        Some(match self.fix? {
            FixKind::Repair => FixSettings::Repair(RepairSettings { check: self.check, fill: self.fill, output }),
            FixKind::Repack => {
                FixSettings::Pack(PackSettings { target: self.check.into(), rules: self.rules.clone(), output })
            }
        })
    }
}
