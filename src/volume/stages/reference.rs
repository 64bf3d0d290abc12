//! A second volume to compare with: the source of another engine's bricks, or any other.

use std::sync::Arc;

use glam::DAffine3;

use super::{BuiltSvt, Volume, pairing};
use crate::support::error::invalid;
use crate::support::{InFile, Progress, Result, Source};
use crate::volume::formats::VolumeReadSettings;
use crate::volume::formats::numbering::NumberedName;
use crate::volume::svt::TrueMips;
use crate::volume::{bricks, sequence};

/// A volume that another is compared with, with a channel for each of the other's. A clone shares it.
#[derive(Clone, Debug)]
pub struct ReferenceVolume {
    /// The one file that it is from.
    pub(crate) file: Source,
    pub(crate) mips: Arc<TrueMips>,
    /// `None` for the source of bricks, which is on their pages.
    pub(crate) placement: Option<ReferencePlacement>,
    /// Every file that was read.
    pub(crate) inputs: Vec<Source>,
    notes: Vec<String>,
}

/// How a reference with voxels of its own stands to the volume that is compared with it.
#[derive(Clone, Debug)]
pub(crate) struct ReferencePlacement {
    /// From the volume's voxels to the reference's, each counted from its origin.
    pub from_volume: DAffine3,
    /// The channels that both have. The reference is background in the others.
    pub paired: Vec<usize>,
}

impl ReferenceVolume {
    /// Sentences on what couldn't be compared, which the user should see.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    pub(crate) fn read(
        built: &BuiltSvt,
        path: &Source,
        settings: &VolumeReadSettings,
        progress: &Progress,
    ) -> Result<Self> {
        let file = frame_for(&built.volume.file, path)?;
        let contents = Volume::read(&file, settings, progress)?.contents;
        if built.is_imported() {
            let mips = Arc::new(bricks::reference_mips(&built.svt, &contents, progress).in_file(&file)?);
            return Ok(Self { file, mips, placement: None, inputs: contents.inputs, notes: Vec::new() });
        }

        let pairing::Pairing { channels, paired, mut notes } = pairing::pair(built, &contents).in_file(&file)?;
        let mips = TrueMips::build(channels, built.svt.layout.tile, progress).in_file(&file)?;
        let from_volume = mips.voxels_to_world().inverse() * built.mips.voxels_to_world();
        let [data, own_data] = [&*built.mips, &mips].map(TrueMips::data);
        if !data.is_empty() && !own_data.is_empty() && data.transformed(from_volume).intersection(own_data).is_empty() {
            notes.push(
                "The two volumes lie in different places in the world, so they have nothing in common.".to_owned(),
            );
        }
        let placement = Some(ReferencePlacement { from_volume, paired });
        Ok(Self { file, mips: Arc::new(mips), placement, inputs: contents.inputs, notes })
    }
}

/// Of the files that `path` stands for, the only one, or the one with the name or else the number of `frame`.
fn frame_for(frame: &Source, path: &Source) -> Result<Source> {
    let files = sequence::files_at(path)?;
    if let [only] = &files[..] {
        return Ok(only.clone());
    }
    let number = |file: &Source| NumberedName::parse(file).map(|name| name.number);
    let by_name = files.iter().find(|file| file.file_name() == frame.file_name());
    let by_number = || files.iter().find(|file| number(file).is_some() && number(file) == number(frame));
    let missing = || invalid!("none of its volumes has the name or the number of {}", frame.file_name());
    by_name.or_else(by_number).cloned().ok_or_else(missing).in_file(path)
}
