//! Fitting a sequence, or one volume. Frames are read one at a time.

use std::sync::Arc;

use super::reduced::{Reduction, SourceFrame};
use super::report::{FitTally, FittedAsset};
use super::search::Choice;
use super::sizing::{FittedFrame, Sizing};
use super::{FitSettings, output_name};
use crate::support::error::invalid;
use crate::support::output::OutputFolder;
use crate::support::{InFile, Progress, Result, Source};
use crate::volume::cost::FrameSize;
use crate::volume::cost::layouts::unless_past_limit;
use crate::volume::formats::{self, VolumeReadSettings};
use crate::volume::grid::VolumeContents;
use crate::volume::grid::metadata::Metadata;
use crate::volume::limits;
use crate::volume::sequence::{FileGroup, VolumeSet};
use crate::volume::svt::settings::SvtSettings;
use crate::volume::svt::{ChannelSet, TexelFormat, grid_label};

pub(super) struct AssetFit<'a> {
    pub group: &'a FileGroup,
    pub set: &'a VolumeSet,
    pub read: &'a VolumeReadSettings,
    pub settings: &'a FitSettings,
    pub progress: &'a Progress,
}

impl AssetFit<'_> {
    pub(super) fn write(&self, output: &mut OutputFolder) -> Result<FittedAsset> {
        let files = &self.group.sources;
        let fullest = self.set.fullest_among(files);
        let frame = self.open(fullest)?;
        let Choice { reduction, threshold, .. } = self.choose(fullest, &frame.source).in_file(&self.group.name)?;
        let mut tally = FitTally::new(&self.group.name, self.settings, reduction);
        // A lone volume isn't read again.
        let mut lone = (files.len() == 1).then_some(frame);

        self.progress.begin("Writing frames", files.len())?;
        for (index, file) in files.iter().enumerate() {
            let frame = lone.take().map_or_else(|| self.open(index), Ok)?;
            let sizing = self.sizing(&frame.source, reduction).in_file(file)?;
            // Where values cancel in a mip, a frame that fitted at a lower threshold can be a few bytes over at this.
            let fitted = sizing.within(self.settings.budget, sizing.at(threshold)?, Sizing::CLOSELY)?;
            let Some(size) = fitted.size.as_ref().filter(|_| fitted.fits(self.settings.budget)) else {
                return Err(invalid!("it doesn't fit as the other frames do; was it changed meanwhile?")).in_file(file);
            };
            let is_copied = self.is_unchanged(file, &frame, reduction, &fitted);
            let bytes =
                if is_copied { file.read_bytes(limits::DENSE_BYTES)? } else { to_vdb(&fitted, reduction.format) };
            output.protect(&frame.source.contents.inputs);
            output.add(&output_name(file), &bytes)?;

            let before = self.size_as_it_is(&frame.source.contents)?;
            tally.add_frame(before.as_ref(), size, &fitted, &sizing.losses(&fitted)?);
            if !is_copied {
                tally.add_rewritten(&frame.source.contents, &frame.unwanted);
            }
            self.progress.advance(1)?;
        }
        Ok(tally.finish())
    }

    pub(super) fn open(&self, index: usize) -> Result<OpenedFrame> {
        let file = &self.group.sources[index];
        let volume = self.set.open(file, &self.progress.for_step())?;
        volume.require_whole()?;
        OpenedFrame::new(volume.contents, self.settings).in_file(file)
    }

    pub(super) fn sizing<'a>(&self, frame: &'a SourceFrame, reduction: Reduction) -> Result<Sizing<'a>> {
        Sizing::new(frame, reduction, &self.settings.layout(), self.progress)
    }

    /// `None` past a limit.
    pub(super) fn size_as_it_is(&self, contents: &VolumeContents) -> Result<Option<FrameSize>> {
        let settings = SvtSettings { format: Some(self.settings.largest_format()), ..self.settings.layout() };
        unless_past_limit(FrameSize::planned(contents, &settings, &self.progress.for_step()))
    }

    /// Whether the file can be copied, which keeps even what we don't read.
    fn is_unchanged(&self, file: &Source, frame: &OpenedFrame, reduction: Reduction, fitted: &FittedFrame) -> bool {
        let stated_format = SvtSettings::format_stated_by(&frame.source.contents).unwrap_or(TexelFormat::F16);
        let keeps_values = reduction == Reduction { factor: 1.0, format: stated_format } && fitted.threshold == 0.0;
        keeps_values && frame.unwanted.is_empty() && self.read.region.is_none() && file.extension() == "vdb"
    }
}

/// A frame with only the grids that are wanted.
pub(super) struct OpenedFrame {
    pub source: SourceFrame,
    /// The labels of the others.
    unwanted: Vec<String>,
}

impl OpenedFrame {
    fn new(mut contents: VolumeContents, settings: &FitSettings) -> Result<Self> {
        let channels = ChannelSet::choose(&contents, &settings.channels)?;
        let mut wanted = channels.grid_labels();
        wanted.extend(channels.left_out.into_iter().map(|grid| grid.label));
        let labels: Vec<String> = (0..contents.grids.len()).map(|index| grid_label(&contents, index)).collect();
        let mut is_wanted = labels.iter().map(|label| wanted.contains(label));
        contents.grids.retain(|_| is_wanted.next() == Some(true));
        let unwanted = labels.into_iter().filter(|label| !wanted.contains(label)).collect();
        Ok(Self { source: SourceFrame::new(contents)?, unwanted })
    }
}

/// It states its format, so that a check needs no flag for it.
fn to_vdb(frame: &FittedFrame, format: TexelFormat) -> Vec<u8> {
    let mut contents = frame.contents.clone();
    Arc::make_mut(&mut contents.metadata).set_text(Metadata::FORMAT, &format.to_string());
    formats::write_vdb(&contents)
}
