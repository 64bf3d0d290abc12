//! The source volume of another engine's bricks.

use std::sync::Arc;

use super::{BuiltSvt, Volume};
use crate::support::error::invalid;
use crate::support::{InFile, Progress, Result, Source};
use crate::volume::bricks;
use crate::volume::formats::VolumeReadSettings;
use crate::volume::svt::TrueMips;

/// The volume that an `svt.json` was made from, on the same pages and with the same channels. A clone shares it.
#[derive(Clone, Debug)]
pub struct ReferenceVolume {
    pub(crate) mips: Arc<TrueMips>,
    /// Every file that was read.
    pub(crate) inputs: Vec<Source>,
}

impl ReferenceVolume {
    pub(crate) fn read(
        built: &BuiltSvt,
        file: &Source,
        settings: &VolumeReadSettings,
        progress: &Progress,
    ) -> Result<Self> {
        if !built.is_imported() {
            let refusal = invalid!("--reference goes with an svt.json; a volume is its own reference");
            return Err(refusal).in_file(&built.volume.file);
        }
        let contents = Volume::read(file, settings, progress)?.contents;
        let mips = bricks::reference_mips(&built.svt, &contents, progress).in_file(file)?;
        Ok(Self { mips: Arc::new(mips), inputs: contents.inputs })
    }
}
