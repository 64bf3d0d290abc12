//! What a fit did and lost, and how to import the result.

use serde::Serialize;

use super::FitSettings;
use super::reduced::Reduction;
use super::sizing::FittedFrame;
use crate::support::output::StaleFiles;
use crate::support::text;
use crate::volume::cost::{ChannelLoss, FrameSize, LossTally};
use crate::volume::grid::VolumeContents;
use crate::volume::grid::metadata::StoredPrecision;
use crate::volume::sequence::VolumeWarning;
use crate::volume::svt::settings::SvtSettings;
use crate::volume::svt::{Channel, ChannelSet, TexelFormat, grid_label};

/// What a fit wrote.
#[derive(Debug)]
pub struct FitReport {
    /// One for each sequence, and for each volume that is in none.
    pub assets: Vec<FittedAsset>,
    /// Of strays among the frames, and of gaps in their numbers.
    pub warnings: Vec<VolumeWarning>,
    /// What became of the files that only an earlier fit had.
    pub stale: StaleFiles,
}

/// A sequence or a volume that now fits.
#[derive(Clone, Debug, Serialize)]
pub struct FittedAsset {
    /// The source's name, with `#` for a sequence's number.
    pub name: String,
    /// How many files were written.
    pub frames: usize,
    /// What a frame may stream, in megabytes.
    pub budget: f32,
    /// What to import it as.
    pub format: TexelFormat,
    /// How many times as large its voxels have become.
    pub factor: f64,
    /// A voxel was dropped if its distances from the background, as shares of their ranges, have at most this length.
    pub threshold: f32,
    /// What the source streams. `None` if it is past a limit.
    pub before: Option<StreamedBytes>,
    /// What the fitted files stream.
    pub after: StreamedBytes,
    /// For each channel, over all frames.
    pub loss: Vec<ChannelLoss>,
    /// Sentences on the settings to import it with.
    pub import: Vec<String>,
    /// Sentences on what else differs from the source.
    pub notes: Vec<String>,
}

/// What a sequence streams.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct StreamedBytes {
    /// In its worst frame.
    pub worst: u64,
    /// In all frames together.
    pub total: u64,
}

impl StreamedBytes {
    fn with(self, frame: &FrameSize) -> Self {
        Self { worst: self.worst.max(frame.streamed()), total: self.total + frame.streamed() }
    }
}

impl FittedAsset {
    /// What was done, each part named and in words.
    pub fn facts(&self) -> Vec<(&'static str, String)> {
        let change = |bytes: fn(StreamedBytes) -> u64| match self.before {
            Some(before) => format!("{}, from {}", text::bytes(bytes(self.after)), text::bytes(bytes(before))),
            None => text::bytes(bytes(self.after)),
        };
        let mut facts = vec![("Budget", format!("{} MB a frame", text::value(self.budget)))];
        if self.frames > 1 {
            facts.extend([("Worst frame", change(|bytes| bytes.worst)), ("Total size", change(|bytes| bytes.total))]);
        } else {
            facts.push(("Streamed", change(|bytes| bytes.total)));
        }
        let voxels =
            if self.factor == 1.0 { "As they were".to_owned() } else { format!("{} times as large", self.factor) };
        let pruned = match self.threshold {
            0.0 => "Nothing".to_owned(),
            threshold => format!("Up to {} of the range", text::percent(threshold)),
        };
        facts.extend([("Format", self.format.to_string()), ("Voxels", voxels), ("Pruned", pruned)]);
        facts
    }
}

/// The running totals behind a [`FittedAsset`].
pub(super) struct FitTally {
    asset: FittedAsset,
    /// One for each channel.
    losses: Vec<LossTally>,
}

impl FitTally {
    pub(super) fn new(name: &str, settings: &FitSettings, reduction: Reduction) -> Self {
        let asset = FittedAsset {
            name: name.to_owned(),
            frames: 0,
            budget: settings.budget,
            format: reduction.format,
            factor: reduction.factor,
            threshold: 0.0,
            before: Some(StreamedBytes::default()),
            after: StreamedBytes::default(),
            loss: Vec::new(),
            import: Vec::new(),
            notes: Vec::new(),
        };
        let mut tally = Self { asset, losses: Vec::new() };
        let layout = SvtSettings { format: Some(reduction.format), ..settings.layout() };
        let usual = SvtSettings { format: layout.format, ..SvtSettings::default() };
        if (layout.tile, layout.border()) != (usual.tile, usual.border()) {
            let tile = layout.tile;
            let border = layout.border();
            tally.note(format!("Sizes are for tiles of {tile} with a border of {border}, so check it with those."));
        }
        tally
    }

    pub(super) fn add_frame(
        &mut self,
        before: Option<&FrameSize>,
        after: &FrameSize,
        fitted: &FittedFrame,
        losses: &[LossTally],
    ) {
        let asset = &mut self.asset;
        if asset.frames == 0 {
            asset.import = import_settings(&fitted.contents, asset);
            self.losses = losses.to_vec();
        } else {
            self.losses.iter_mut().zip(losses).for_each(|(sum, loss)| sum.add(loss));
        }
        asset.frames += 1;
        asset.threshold = asset.threshold.max(fitted.threshold);
        asset.before = asset.before.zip(before).map(|(bytes, frame)| bytes.with(frame));
        asset.after = asset.after.with(after);
        for grid in &after.missing_grids {
            self.note(format!("Some frames have no {grid}, as in the source."));
        }
    }

    /// For a file that is more than a copy of `source`. `unwanted` are the grids that weren't chosen.
    pub(super) fn add_rewritten(&mut self, source: &VolumeContents, unwanted: &[String]) {
        for label in unwanted {
            self.note(format!("Grid {label} wasn't chosen, and is left out."));
        }
        for grid in &source.skipped {
            self.note(format!("Grid {:?} is left out: {}.", grid.name, grid.reason));
        }
        for (index, grid) in source.grids.iter().enumerate() {
            let label = grid_label(source, index);
            if grid.precision == StoredPrecision::Converted {
                self.note(format!("Grid {label} is written as 32-bit floats, which it wasn't."));
            }
            if grid.tree.statistics().non_finite() > 0 {
                self.note(format!("The NaN and infinite values of {label} have become background."));
            }
        }
    }

    fn note(&mut self, sentence: String) {
        if !self.asset.notes.contains(&sentence) {
            self.asset.notes.push(sentence);
        }
    }

    pub(super) fn finish(mut self) -> FittedAsset {
        if self.asset.format == TexelFormat::Bc4 {
            self.note("These losses are before BC4, whose own a check gives as the quantisation error.".to_owned());
        }
        FittedAsset { loss: self.losses.iter().map(LossTally::to_loss).collect(), ..self.asset }
    }
}

fn import_settings(volume: &VolumeContents, asset: &FittedAsset) -> Vec<String> {
    let format = asset.format;
    let stored_as = match format {
        TexelFormat::Bc4 => "BC4",
        TexelFormat::Unorm8 => "8-bit unorm",
        TexelFormat::F16 => "16-bit floats",
        TexelFormat::F32 => "32-bit floats",
    };
    let first = ChannelSet::choose(volume, &Default::default()).ok();
    let others = first.as_ref().map_or_else(Vec::new, |first| first.other_textures(volume));
    let textures: Vec<ChannelSet> = first.into_iter().chain(others).collect();
    let mut sentences = Vec::new();
    for (index, texture) in textures.iter().enumerate() {
        let asset = if index == 0 { "" } else { " of another asset" };
        for (channels, name) in texture.attributes.iter().zip(["A", "B"]) {
            let channels = text::list(channels.iter().map(|source| &source.label));
            sentences.push(format!("Import {channels} into attribute {name}{asset}, as {stored_as}."));
        }
    }
    if format.bytes() == 1 {
        let codings = textures.iter().flat_map(ChannelSet::iter).map(|source| Channel::fitted(source, format));
        let ranges = codings.map(|Channel { label, scale, bias, .. }| {
            format!("{label} {} to {}", text::value(bias), text::value(bias + scale))
        });
        sentences.push(format!("In every frame, map these ranges onto 0 to 1: {}.", text::list(ranges)));
        sentences.push("If your importer can only clamp to 0..1, fit again with the format f16.".to_owned());
    }
    if asset.factor != 1.0 {
        let factor = asset.factor;
        sentences.push(format!("The transforms keep its size. If your engine ignores them, scale it by {factor}."));
    }
    sentences
}
