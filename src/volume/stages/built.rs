//! From a volume to an SVT, redoing only the stages whose settings changed.

use std::sync::Arc;

use glam::{DVec3, IVec3};

use super::{ReferenceVolume, Volume};
use crate::support::error::invalid;
use crate::support::{Error, InFile, Progress, Result, text};
use crate::volume::bricks::{Bricks, SvtToExport};
use crate::volume::cost::LayoutCost;
use crate::volume::formats::texture::has_texture_extension;
use crate::volume::grid::{Transform, reduce};
use crate::volume::svt::settings::{SvtSampling, SvtSettings};
use crate::volume::svt::{ChannelSet, Residency, Svt, SvtSampler, SvtViewpoint, TexelFormat, TrueMips};

/// A sparse volume texture, with the volume and the settings that it is of. A clone shares its texels.
#[derive(Clone, Debug)]
pub struct BuiltSvt {
    pub(crate) volume: Volume,
    /// With the format that the file states, if none was set.
    pub(crate) settings: SvtSettings,
    pub(crate) mips: Arc<TrueMips>,
    pub(crate) svt: Arc<Svt>,
    /// How often the volume's resolution was halved to fit.
    pub(crate) halvings: u32,
    /// `None` while every tile is resident.
    residency: Option<Arc<Residency>>,
    notes: Vec<String>,
}

impl BuiltSvt {
    /// The value that a GPU would filter from the texture, faults and all.
    ///
    /// `position` is in index space, where voxel i has its centre at i + 0.5. A mip past the last is the last.
    ///
    /// # Panics
    ///
    /// If `channel` is not an index into [`Self::channel_names`].
    pub fn sample(&self, channel: usize, position: DVec3, mip: u32) -> f32 {
        self.sampler().sample(channel, position, mip)
    }

    /// Such as `density` and `vel.x`, in the order in which channels are numbered.
    pub fn channel_names(&self) -> impl Iterator<Item = &str> {
        self.svt.channels().map(|channel| channel.label.as_str())
    }

    /// How many levels the page table has.
    pub fn mip_count(&self) -> u32 {
        self.svt.layout.mips
    }

    /// Sentences on what was left out or changed, which the user should see.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The same texels, sampled in another way.
    pub fn with_sampling(mut self, sampling: SvtSampling) -> Self {
        let sampling = self.svt.possible_sampling(sampling);
        // No camera decides what is resident, so that every caller measures the same tiles.
        let layout = self.svt.layout;
        let middle = SvtViewpoint::all_round((layout.pages * layout.tile).as_dvec3() / 2.0);
        let residency = sampling.resident.map(|megabytes| Residency::within_budget(&self.svt, megabytes, &middle));
        self.residency = residency.map(Arc::new);
        self.settings.sampling = sampling;
        self
    }

    pub(crate) fn sampler(&self) -> SvtSampler<'_> {
        let table = self.residency.as_ref().map_or(&self.svt.table, |residency| &residency.table);
        SvtSampler { svt: &self.svt, table, settings: self.settings.sampling }
    }

    /// Whether it is from an `svt.json`, whose texels no setting changes.
    pub(crate) fn is_imported(&self) -> bool {
        self.volume.bricks.is_some()
    }

    /// The format that the file was fitted for, if the texture is in it.
    pub(crate) fn stated_format(&self) -> Option<TexelFormat> {
        SvtSettings::format_stated_by(&self.volume.contents).filter(|format| self.svt.attributes[0].format() == *format)
    }

    pub(crate) fn is_in(&self, layout: &LayoutCost) -> bool {
        layout.tile == self.svt.layout.tile && layout.format == self.svt.attributes[0].format()
    }

    /// Whether it is from one DDS or KTX2 file, which may really be half of an engine's bricks.
    pub(crate) fn is_plain_texture(&self) -> bool {
        !self.is_imported() && has_texture_extension(&self.volume.file)
    }

    /// What samples are compared with: the source of bricks, and otherwise the volume itself.
    pub(crate) fn truth<'a>(&'a self, reference: Option<&'a ReferenceVolume>) -> &'a Arc<TrueMips> {
        reference.filter(|reference| reference.placement.is_none()).map_or(&self.mips, |reference| &reference.mips)
    }

    /// A `--region` of the original volume, small enough to show as it is, around a voxel of this texture.
    pub(crate) fn region_around(&self, voxel: IVec3) -> [i32; 6] {
        const REACH: i32 = 256;
        let middle = voxel.saturating_mul(IVec3::splat(2_i32.saturating_pow(self.halvings)));
        let min = middle.saturating_sub(IVec3::splat(REACH));
        let max = middle.saturating_add(IVec3::splat(REACH - 1));
        [min.x, min.y, min.z, max.x, max.y, max.z]
    }

    /// With only the tiles that are resident, as an export has it.
    pub(crate) fn only_resident(&self) -> Result<Self> {
        let is_limited = |residency: &&Residency| residency.resident_tiles() < self.svt.used_slots();
        match self.residency.as_deref().filter(is_limited) {
            Some(residency) if self.svt.has_background_tile() => {
                Ok(Self { svt: Arc::new(self.svt.with_only(residency)?), residency: None, ..self.clone() })
            }
            _ => Ok(self.clone()),
        }
    }

    /// Fails if an export would pass for more than it is.
    pub(crate) fn for_export(&self) -> Result<SvtToExport<'_>> {
        let Volume { file, contents, .. } = &self.volume;
        self.volume.require_whole()?;
        if self.halvings > 0 {
            let refusal = invalid!(
                "this volume is past a limit and is only shown at a coarser mip, so only a region of it can be exported"
            );
            return Err(refusal).in_file(file);
        }
        Ok(SvtToExport { file, contents, svt: &self.svt, channels: &self.mips.channels })
    }

    pub(crate) fn build(volume: &Volume, settings: &SvtSettings, progress: &Progress) -> Result<Self> {
        if let Some(bricks) = &volume.bricks {
            return Ok(Self::from_bricks(volume, bricks.clone(), settings));
        }
        settings.resolved_for(&volume.contents).require_possible()?;
        let channels = ChannelSet::choose(&volume.contents, &settings.channels)?;
        let mips = TrueMips::build(channels, settings.tile, progress)?;
        Self::from_mips(volume, Arc::new(mips), settings, progress)
    }

    pub(crate) fn build_to_fit(
        volume: &Volume,
        settings: &SvtSettings,
        previous: Option<&Self>,
        largest_side: u32,
        progress: &Progress,
    ) -> Result<Self> {
        let whole = match previous.filter(|previous| previous.has_mips_for(settings)) {
            Some(previous) => Self::from_mips(volume, Arc::clone(&previous.mips), settings, progress),
            None => Self::build(volume, settings, progress),
        };
        match whole.and_then(|built| built.within_side(largest_side)) {
            Err(refusal @ Error::PastLimit { .. }) if volume.bricks.is_none() => {
                let mut built = Self::build_halved(volume, settings, largest_side, progress)?;
                built.notes.push(format!("Shown from mip {}, the finest that fits ({refusal}).", built.halvings));
                Ok(built)
            }
            result => result,
        }
    }

    /// Halves the resolution until the texture is within every limit.
    fn build_halved(volume: &Volume, settings: &SvtSettings, largest_side: u32, progress: &Progress) -> Result<Self> {
        let mut halved = volume.clone();
        let mut halvings = 0;
        loop {
            for grid in &mut halved.contents.grids {
                *grid = reduce::halved(grid)?;
            }
            halvings += 1;
            match Self::build(&halved, settings, progress).and_then(|built| built.within_side(largest_side)) {
                Ok(built) => return Ok(Self { volume: volume.clone(), halvings, ..built }),
                Err(Error::PastLimit { .. }) if halvings < i32::BITS => {}
                Err(error) => return Err(error),
            }
        }
    }

    fn has_mips_for(&self, settings: &SvtSettings) -> bool {
        let is_same_cut = self.settings.channels == settings.channels && self.settings.tile == settings.tile;
        is_same_cut && self.halvings == 0 && !self.is_imported()
    }

    fn within_side(self, largest_side: u32) -> Result<Self> {
        self.svt.require_within_side(largest_side)?;
        Ok(self)
    }

    fn from_bricks(volume: &Volume, bricks: Bricks, settings: &SvtSettings) -> Self {
        let mut notes = Vec::new();
        if settings.without_sampling() != SvtSettings::default() {
            notes.push("An svt.json is taken as it is, so the options that build a texture have no effect.".to_owned());
        }
        if bricks.svt.possible_sampling(settings.sampling) != settings.sampling {
            notes.push("Bricks that are filtered by hand have no atlas coordinates to get wrong.".to_owned());
        }
        Self::new(volume, settings, bricks.mips, bricks.svt, notes)
    }

    fn from_mips(volume: &Volume, mips: Arc<TrueMips>, settings: &SvtSettings, progress: &Progress) -> Result<Self> {
        let settings = &settings.resolved_for(&volume.contents);
        settings.require_possible()?;
        let svt = Arc::new(Svt::build(&mips, settings, progress)?);
        let notes = notes_on(volume, &mips.channels);
        Ok(Self::new(volume, settings, mips, svt, notes))
    }

    fn new(volume: &Volume, settings: &SvtSettings, mips: Arc<TrueMips>, svt: Arc<Svt>, notes: Vec<String>) -> Self {
        let built =
            Self { volume: volume.clone(), settings: settings.clone(), mips, svt, halvings: 0, residency: None, notes };
        built.with_sampling(settings.sampling)
    }
}

fn notes_on(volume: &Volume, channels: &ChannelSet) -> Vec<String> {
    let mut notes = volume.notes().to_vec();
    notes.extend(channels.left_out_notes());
    if matches!(channels.first().grid.transform, Transform::Frustum(_)) {
        notes.push("The grid has a frustum transform, and is shown in index space.".to_owned());
    }
    for source in channels.iter() {
        let count = source.grid.tree.statistics().components[source.component].non_finite;
        if count > 0 {
            let voxels = text::counted(count as usize, "voxel");
            notes.push(format!("{voxels} of {} are NaN or infinite, and are shown as background.", source.label));
        }
    }
    notes
}
