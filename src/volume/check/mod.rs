//! The report of `volume check`: what an SVT costs, how wrong it is, and why.

mod beyond_bricks;
mod cause;
mod change;
mod diagnosis;
pub(super) mod findings;
mod resampling;
mod seam;
mod verdict;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

pub use self::cause::SeamCause;
pub use self::change::SvtChange;
pub use self::findings::{VolumeFinding, VolumeFindingKind};
pub use self::seam::Seam;
pub(crate) use self::seam::SeamMeasurement;
use super::cost::{ChannelLoss, FrameSize, LossTally, QuantisationLoss};
use super::stages::{BuiltSvt, ReferenceVolume};
use super::svt::{Channel, SvtPage, TrueMips};
#[cfg(feature = "cli")]
use crate::support::settings::parse::within;
use crate::support::{Progress, Result, Verdict, Waivers, finding};

/// What fails a check.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct VolumeCheckSettings {
    /// The seam error above which the check fails, as a share of the value range
    #[cfg_attr(feature = "cli", arg(long, value_name = "X", default_value_t = Self::default().threshold, value_parser = within(0.0..=1.0_f32)))]
    pub threshold: f32,

    /// Fail a frame that streams more than this many megabytes
    #[cfg_attr(feature = "cli", arg(long, value_name = "MB", value_parser = within(0.0..=1e6_f32)))]
    pub budget: Option<f32>,

    /// Kinds of fault that are still reported, but fail nothing, such as over_budget,clipped
    #[cfg_attr(feature = "cli", arg(long, value_name = "KINDS", default_value = "", hide_default_value = true))]
    pub waive: Waivers<VolumeFindingKind>,
}

impl Default for VolumeCheckSettings {
    fn default() -> Self {
        Self { threshold: 1.0 / 1024.0, budget: None, waive: Waivers::default() }
    }
}

/// What a check measured, and what it found.
#[derive(Debug, Serialize)]
pub struct VolumeReport {
    /// What it comes to.
    pub verdict: Verdict,
    /// Sentences on what was compared and assumed, on what wasn't checked, and on where else to look.
    pub summary: Vec<String>,
    /// The entries that aren't empty, per mip.
    pub pages: Vec<usize>,
    /// The texture's size, and that of the grids which it leaves out.
    #[serde(flatten)]
    pub size: FrameSize,
    /// How wrong it is at worst.
    pub errors: WorstErrors,
    /// What each channel loses in being stored.
    pub quantisation: Vec<QuantisationLoss>,
    /// How far each channel is from a reference that isn't the source of bricks. It fails nothing.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub difference: Vec<ChannelLoss>,
    #[serde(skip)]
    pub(crate) difference_tallies: Vec<LossTally>,
    /// How near rounding brings a sample to reading another tile.
    pub coordinates: CoordinateMargin,
    /// Faults first, and the worst of them first.
    pub findings: Vec<VolumeFinding>,
    /// The kinds of those that would be faults, had they not been waived.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub waived: Vec<VolumeFindingKind>,
    /// Those sentences of the summary that hold for every frame of a sequence.
    #[serde(skip)]
    pub(crate) assumed: Vec<String>,
    #[serde(skip)]
    pub(crate) measurement: SeamMeasurement,
}

/// The worst over all mips, as shares of the value range.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct WorstErrors {
    /// Between a sample through the page table and one of the true volume, both quantised alike.
    pub seam: f32,
    /// Between a voxel and its texel.
    pub quantisation: f32,
    /// The seam error against the source volume, where one was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reference: Option<f32>,
}

/// How far atlas coordinates are off, and may be, in texels.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct CoordinateMargin {
    /// The most that rounding moves an atlas coordinate.
    pub rounding: f64,
    /// How far a coordinate can be off before it reads another tile.
    pub slack: f64,
}

impl VolumeReport {
    /// Whether everything was checked, and no finding is a fault.
    pub fn passes(&self) -> bool {
        self.verdict == Verdict::Clean
    }

    /// What a clean verdict says, in a line.
    pub(crate) fn clean_headline(&self) -> String {
        if self.waived.is_empty() { "No seams".to_owned() } else { finding::passes_with(&self.waived) }
    }

    pub(crate) fn measure(
        built: &BuiltSvt,
        reference: Option<&ReferenceVolume>,
        settings: &VolumeCheckSettings,
        progress: &Progress,
    ) -> Result<Self> {
        let svt = &built.svt;
        let sampler = built.sampler();
        let measurement = SeamMeasurement::new(&sampler, svt.seam_truth(&built.mips), progress)?;
        let difference =
            reference.map(|reference| reference.difference(built, progress)).transpose()?.unwrap_or_default();
        let source = reference.filter(|reference| reference.placement.is_none());
        let against_reference = match source {
            Some(reference) => Some(SeamMeasurement::page_by_page(&sampler, &reference.mips, progress)?),
            None => None,
        };

        progress.begin("Measuring quantisation", 1)?;
        let loss_of =
            |(index, coding): (usize, &Channel)| QuantisationLoss::measure(built.truth(reference), index, coding);
        let quantisation: Vec<QuantisationLoss> = svt.channels().enumerate().map(loss_of).collect::<Result<_>>()?;

        let mut report = Self {
            verdict: Verdict::NotChecked,
            summary: Vec::new(),
            pages: (0..svt.layout.mips).map(|mip| svt.table.occupied(mip).count()).collect(),
            size: FrameSize::measure(built, progress)?,
            errors: WorstErrors {
                seam: measurement.worst(),
                quantisation: quantisation.iter().map(|loss| loss.worst).fold(0.0, f32::max),
                reference: against_reference.as_ref().map(SeamMeasurement::worst),
            },
            quantisation,
            difference: difference.iter().map(LossTally::to_loss).collect(),
            difference_tallies: difference,
            coordinates: CoordinateMargin {
                rounding: sampler.rounding_error(),
                slack: svt.border.slack().into_iter().fold(f64::MAX, f64::min).max(0.0),
            },
            findings: Vec::new(),
            waived: Vec::new(),
            assumed: reference.map_or_else(Vec::new, |reference| reference.notes().to_vec()),
            measurement,
        };
        report.findings = report.diagnose(built, against_reference.as_ref(), settings)?;
        report.waived = settings.waive.apply(&mut report.findings);
        report.conclude(built, source.is_some(), settings);
        Ok(report)
    }

    fn diagnose(
        &self,
        built: &BuiltSvt,
        against_reference: Option<&SeamMeasurement>,
        settings: &VolumeCheckSettings,
    ) -> Result<Vec<VolumeFinding>> {
        let is_restarted = built.settings.sampling.restart_steps;
        let of_rays = if is_restarted { beyond_bricks::restarted_steps(&built.sampler()) } else { Vec::new() };
        let measured = self.measurement.seams.iter().chain(&of_rays);
        let mut seams: Vec<&Seam> = measured.filter(|seam| seam.error > settings.threshold).collect();
        if let Some(against_reference) = against_reference {
            // Another engine may round the other way, which is no fault.
            let rounding =
                built.svt.channels().map(|coding| built.svt.most_noise() * coding.scale.abs() / coding.span());
            let threshold = settings.threshold + 2.0 * self.errors.quantisation + rounding.fold(0.0, f32::max);
            let unseen = wrong_insides(&seams, against_reference).filter(|seam| seam.error > threshold);
            seams.extend(unseen.collect::<Vec<_>>());
        }

        let mut found = findings::from_seams(&seams, &self.measurement.details);
        // Transposed tiles put data on bounds where the volume has none.
        if !seams.iter().any(|seam| seam.cause == SeamCause::TransposedTiles) {
            found.extend(findings::from_data_on_bounds(&beyond_bricks::data_on_bounds(built)));
        }
        let losses = self.quantisation.iter().zip(built.svt.channels());
        found.extend(losses.filter_map(|(loss, coding)| findings::from_loss(loss, coding)));
        found.extend(findings::size::from_size(&self.size, settings.budget));
        if !built.is_imported() {
            found.extend(findings::size::dense_is_smaller(self.size.resident(), self.size.dense()));
        }
        if !built.is_imported() && !built.settings.unit_range {
            found.extend(plain_import_findings(&built.mips)?);
        }
        for finding in &mut found {
            finding.change = finding.change.filter(|change| change.has_effect_on(built));
        }
        // Compression is part of the design, so a bug comes before it however small it is.
        let rank =
            |finding: &VolumeFinding| (finding.fails, finding.kind != VolumeFindingKind::Seam(SeamCause::Compression));
        found.sort_by(|a, b| rank(b).cmp(&rank(a)).then(b.size.total_cmp(&a.size)));
        Ok(found)
    }
}

/// The tiles that differ from the source inside, less those whose bug `known` names already.
fn wrong_insides<'a>(
    known: &[&Seam],
    against_reference: &'a SeamMeasurement,
) -> impl Iterator<Item = &'a Seam> + use<'a> {
    use SeamCause::{MissingTile, PerTileScale, SharedSlot, TransposedTiles, WrongTile};
    let has_bug_in_all = known.iter().any(|seam| matches!(seam.cause, TransposedTiles | PerTileScale));
    let is_of_whole_tile = |seam: &&&Seam| !seam.is_knock_on && matches!(seam.cause, SharedSlot | MissingTile);
    let blamed: FxHashSet<SvtPage> = known.iter().filter(is_of_whole_tile).map(|seam| seam.page).collect();
    let is_new = move |seam: &&Seam| match seam.cause {
        WrongTile if has_bug_in_all => false,
        WrongTile | MissingTile => !blamed.contains(&seam.page),
        _ => false,
    };
    against_reference.seams.iter().filter(is_new)
}

/// Nobody imports a velocity or a distance as unorm8, so only scalar fog is asked about.
fn plain_import_findings(truth: &TrueMips) -> Result<Vec<VolumeFinding>> {
    let mut found = Vec::new();
    for (index, source) in truth.channels.iter().enumerate() {
        let is_fog = !source.grid.is_level_set && source.grid.tree.components == 1;
        let coding = Channel::unit_range(source);
        let [low, high] = coding.range;
        if is_fog && (low < 0.0 || high > 1.0) {
            let loss = QuantisationLoss::at_mip_0(truth, index, &coding)?;
            found.extend(findings::from_plain_import(&loss, coding.range));
        }
    }
    Ok(found)
}
