//! The size of all of a volume's grids, which may take more than one texture.

use serde::Serialize;

use super::SvtBytes;
use super::layouts::unless_past_limit;
use crate::support::{Progress, Result};
use crate::volume::grid::VolumeContents;
use crate::volume::stages::BuiltSvt;
use crate::volume::svt::settings::SvtSettings;
use crate::volume::svt::{ChannelSet, TrueMips, grid_label};

/// What a volume, or one frame of a sequence, costs.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct FrameSize {
    /// The texture that is built and checked.
    pub bytes: SvtBytes,
    /// Those that the grids which it leaves out would need, in the same layout.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub other_textures: Vec<OtherTexture>,
    /// The sequence's grids that this frame lacks.
    #[serde(skip)]
    pub(crate) missing_grids: Vec<String>,
}

/// Grids that can't share the first texture, such as those of another voxel size.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct OtherTexture {
    /// Their names.
    pub grids: Vec<String>,
    /// `None` past a limit.
    pub bytes: Option<SvtBytes>,
    /// Why the first of them needs it, in a sentence.
    #[serde(skip)]
    pub(crate) reason: String,
}

impl FrameSize {
    /// An estimate of what is sent for the frame, over all its textures. A budget is held against this.
    pub fn streamed(&self) -> u64 {
        self.textures().map(|bytes| bytes.streamed).sum()
    }

    /// What the GPU holds, over all its textures.
    pub fn resident(&self) -> u64 {
        self.textures().map(SvtBytes::resident).sum()
    }

    /// Whether the frame streams more than this many megabytes.
    pub fn is_over_budget(&self, megabytes: f32) -> bool {
        is_past_budget(self.streamed(), megabytes)
    }

    pub(crate) fn dense(&self) -> u64 {
        self.textures().map(|bytes| bytes.dense).sum()
    }

    /// Whether every grid could be costed.
    pub(crate) fn is_whole(&self) -> bool {
        self.other_textures.iter().all(|texture| texture.bytes.is_some())
    }

    pub(crate) fn textures(&self) -> impl Iterator<Item = &SvtBytes> {
        std::iter::once(&self.bytes).chain(self.other_textures.iter().filter_map(|texture| texture.bytes.as_ref()))
    }

    pub(crate) fn measure(built: &BuiltSvt, progress: &Progress) -> Result<Self> {
        let bytes = SvtBytes::measure(&built.svt, &built.mips);
        Self::with_others(bytes, &built.mips.channels, &built.volume.contents, &built.settings, progress)
    }

    /// As [`Self::measure`], without filling an atlas.
    pub(crate) fn planned(volume: &VolumeContents, settings: &SvtSettings, progress: &Progress) -> Result<Self> {
        let settings = &settings.resolved_for(volume);
        let channels = ChannelSet::choose(volume, &settings.channels)?;
        Self::with_others(planned_bytes(&channels, settings, progress)?, &channels, volume, settings, progress)
    }

    fn with_others(
        bytes: SvtBytes,
        channels: &ChannelSet,
        volume: &VolumeContents,
        settings: &SvtSettings,
        progress: &Progress,
    ) -> Result<Self> {
        let mut other_textures = Vec::new();
        for texture in channels.other_textures(volume) {
            let lead = channels.left_out.iter().find(|grid| grid.label == texture.first().grid_label);
            other_textures.push(OtherTexture {
                grids: texture.grid_labels(),
                bytes: unless_past_limit(planned_bytes(&texture, settings, progress))?,
                reason: lead.map(|grid| grid.sentence()).unwrap_or_default(),
            });
        }
        let is_costed = |label: &String| {
            channels.grid_labels().contains(label) || channels.left_out.iter().any(|grid| grid.label == *label)
        };
        let missing = (0..volume.grids.len()).filter(|index| volume.grids[*index].is_missing);
        let missing_grids = missing.map(|index| grid_label(volume, index)).filter(is_costed).collect();
        Ok(Self { bytes, other_textures, missing_grids })
    }
}

/// In the budget's own precision, so that a size which is given as the budget meets it.
pub(crate) fn is_past_budget(bytes: u64, megabytes: f32) -> bool {
    (bytes as f64 / 1e6) as f32 > megabytes
}

fn planned_bytes(channels: &ChannelSet, settings: &SvtSettings, progress: &Progress) -> Result<SvtBytes> {
    SvtBytes::planned(&TrueMips::build(channels.clone(), settings.tile, progress)?, settings, progress)
}
