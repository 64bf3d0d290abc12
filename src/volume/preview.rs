//! From a volume to an SVT that can be shown, redoing only the stages whose settings changed.

use std::sync::Arc;

use glam::IVec3;

use super::bricks::Bricks;
use super::grid::{Transform, reduce};
use super::svt::{ChannelSet, Svt, TrueMips};
use super::{SvtSettings, Volume};
use crate::support::limits::Limit;
use crate::support::{Error, Progress, Result, text};

#[derive(Clone, Debug)]
pub struct BuiltSvt {
    /// What the texels were made with.
    pub settings: SvtSettings,
    pub mips: Arc<TrueMips>,
    pub svt: Arc<Svt>,
    /// What the user should know about how the volume is shown.
    pub notes: Vec<String>,
    /// How often the volume's resolution was halved to fit.
    pub halvings: u32,
}

impl BuiltSvt {
    /// Fails if the volume is past a limit. An `svt.json` is taken as it is, whatever the settings.
    pub fn exact(volume: &Volume, settings: &SvtSettings, progress: &Progress) -> Result<Self> {
        if let Some(Bricks { svt, mips }) = volume.bricks.clone() {
            let settings = settings.without_sampling();
            let note = "An svt.json is taken as it is, so the options that build a texture have no effect.";
            let notes = (settings != SvtSettings::default()).then(|| note.to_owned()).into_iter().collect();
            return Ok(Self { settings, mips, svt, notes, halvings: 0 });
        }
        let mips = TrueMips::build(ChannelSet::choose(volume, &settings.channels)?, settings.tile, progress)?;
        Self::from_mips(Arc::new(mips), settings, progress)
    }

    /// Shows a volume past a limit at the finest mip that fits. `previous` must be of the same volume.
    pub fn fitted(
        volume: &Volume,
        settings: &SvtSettings,
        previous: Option<&Self>,
        largest_side: u32,
        progress: &Progress,
    ) -> Result<Self> {
        if volume.bricks.is_some() {
            return Self::exact(volume, settings, progress)?.within_side(largest_side);
        }
        let has_same_mips = |previous: &&Self| {
            previous.settings.channels == settings.channels && previous.settings.tile == settings.tile
        };
        let mut built = match previous.filter(|previous| previous.halvings == 0).filter(has_same_mips) {
            Some(previous) => Self::from_mips(Arc::clone(&previous.mips), settings, progress),
            None => Self::exact(volume, settings, progress),
        };
        let mut volume = volume.clone();
        let mut first_refusal = None;
        let mut halvings = 0;
        loop {
            match built.and_then(|preview| preview.within_side(largest_side)) {
                Err(refusal @ Error::PastLimit { .. }) if halvings < i32::BITS => first_refusal.get_or_insert(refusal),
                Err(error) => return Err(error),
                Ok(mut preview) => {
                    preview.halvings = halvings;
                    preview.notes.extend(
                        first_refusal
                            .map(|refusal| format!("Shown from mip {halvings}, the finest that fits ({refusal}).")),
                    );
                    return Ok(preview);
                }
            };
            volume.grids = volume.grids.iter().map(reduce::halved).collect::<Result<_>>()?;
            halvings += 1;
            built = Self::exact(&volume, settings, progress);
        }
    }

    /// A `--region` of the original volume, small enough to show as it is, around a voxel of this preview.
    pub fn region_around(&self, voxel: IVec3) -> [i32; 6] {
        const REACH: i32 = 256;
        let middle = voxel.saturating_mul(IVec3::splat(2_i32.saturating_pow(self.halvings)));
        let corners = [-REACH, REACH - 1].map(|offset| middle.saturating_add(IVec3::splat(offset)).to_array());
        bytemuck::cast(corners)
    }

    fn within_side(self, largest_side: u32) -> Result<Self> {
        let limit = Limit { what: "texels along a side of a 3D texture on this GPU", most: largest_side.into() };
        limit.check(self.svt.longest_side().into()).map(|()| self)
    }

    fn from_mips(mips: Arc<TrueMips>, settings: &SvtSettings, progress: &Progress) -> Result<Self> {
        let svt = Arc::new(Svt::build(&mips, settings, progress)?);
        let mut notes = mips.channels.notes.clone();
        if matches!(mips.channels.first().grid.transform, Transform::Frustum { .. }) {
            notes.push("The grid has a frustum transform, and is shown in index space.".to_owned());
        }
        for source in mips.channels.iter() {
            let count = source.grid.tree.statistics().components[source.component].non_finite;
            if count > 0 {
                notes.push(format!(
                    "{} of {} are NaN or infinite, and are shown as background.",
                    text::counted(count as usize, "voxel"),
                    source.label
                ));
            }
        }
        Ok(Self { settings: settings.without_sampling(), mips, svt, notes, halvings: 0 })
    }
}
