//! The report of `volume check`: what an SVT costs, how wrong it is, and why.

mod cause;
mod change;
mod findings;
mod resampling;
mod seam;

use serde::{Deserialize, Serialize};

pub use self::cause::SeamCause;
pub use self::change::SvtChange;
pub use self::findings::{VolumeFinding, VolumeFindingKind};
pub use self::seam::Seam;
pub(crate) use self::seam::SeamMeasurement;
use super::cost::{QuantisationLoss, SvtBytes};
use super::stages::{BuiltSvt, ReferenceVolume};
use super::svt::{Channel, TrueMips};
#[cfg(feature = "cli")]
use crate::support::settings::parse::within;
use crate::support::{Progress, Result};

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
}

impl Default for VolumeCheckSettings {
    fn default() -> Self {
        Self { threshold: 1.0 / 1024.0, budget: None }
    }
}

/// What a check measured, and what it found.
#[derive(Debug, Serialize)]
pub struct VolumeReport {
    /// The entries that aren't empty, per mip.
    pub pages: Vec<usize>,
    /// The texture's size.
    pub bytes: SvtBytes,
    /// How wrong it is at worst.
    pub errors: WorstErrors,
    /// What each channel loses in being stored.
    pub quantisation: Vec<QuantisationLoss>,
    /// How near rounding brings a sample to reading another tile.
    pub coordinates: CoordinateMargin,
    /// Faults first, and the worst of them first.
    pub findings: Vec<VolumeFinding>,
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
    /// Whether no finding is a fault.
    pub fn passes(&self) -> bool {
        !self.findings.iter().any(|finding| finding.fails)
    }

    pub(crate) fn measure(
        built: &BuiltSvt,
        reference: Option<&ReferenceVolume>,
        settings: &VolumeCheckSettings,
        progress: &Progress,
    ) -> Result<Self> {
        let svt = &built.svt;
        let sampler = built.sampler();
        let measurement = SeamMeasurement::new(&sampler, &built.mips, progress)?;
        let against_reference = match reference {
            Some(reference) => Some(SeamMeasurement::new(&sampler, &reference.mips, progress)?),
            None => None,
        };

        progress.begin("Measuring quantisation", 1)?;
        let loss_of = |(index, coding): (usize, &Channel)| {
            QuantisationLoss::measure(built.truth(reference), index, coding, svt.layout.mips)
        };
        let quantisation: Vec<QuantisationLoss> = svt.channels().enumerate().map(loss_of).collect();

        let mut report = Self {
            pages: (0..svt.layout.mips).map(|mip| svt.table.occupied(mip).count()).collect(),
            bytes: SvtBytes::measure(svt, &built.mips),
            errors: WorstErrors {
                seam: measurement.worst(),
                quantisation: quantisation.iter().map(|loss| loss.worst).fold(0.0, f32::max),
                reference: against_reference.as_ref().map(SeamMeasurement::worst),
            },
            quantisation,
            coordinates: CoordinateMargin {
                rounding: sampler.rounding_error(),
                slack: (f64::from(svt.border) - 0.5).max(0.0),
            },
            findings: Vec::new(),
            measurement,
        };
        report.findings = report.diagnose(built, against_reference.as_ref(), settings);
        Ok(report)
    }

    fn diagnose(
        &self,
        built: &BuiltSvt,
        against_reference: Option<&SeamMeasurement>,
        settings: &VolumeCheckSettings,
    ) -> Vec<VolumeFinding> {
        let mut seams: Vec<&Seam> =
            self.measurement.seams.iter().filter(|seam| seam.error > settings.threshold).collect();
        if let Some(against_reference) = against_reference {
            // Borders were judged above. Another engine may round the other way, which is no fault.
            let threshold = settings.threshold + 2.0 * self.errors.quantisation;
            let is_inside = |seam: &Seam| matches!(seam.cause, SeamCause::WrongTile | SeamCause::MissingTile);
            seams.extend(against_reference.seams.iter().filter(|seam| is_inside(seam) && seam.error > threshold));
        }

        let mut found = findings::from_seams(&seams);
        found.extend(self.quantisation.iter().filter_map(findings::from_loss));
        if let Some(megabytes) = settings.budget {
            found.extend(findings::from_budget(&self.bytes, megabytes));
        }
        if !built.is_imported() && !built.settings.unit_range {
            found.extend(plain_import_findings(&built.mips));
        }
        for finding in &mut found {
            finding.change = finding.change.filter(|change| change.has_effect_on(built));
        }
        found.sort_by(|a, b| b.fails.cmp(&a.fails).then(b.size.total_cmp(&a.size)));
        found
    }
}

/// Nobody imports a velocity or a distance as unorm8, so only scalar fog is asked about.
fn plain_import_findings(truth: &TrueMips) -> Vec<VolumeFinding> {
    let mut found = Vec::new();
    for (index, source) in truth.channels.iter().enumerate() {
        let is_fog = !source.grid.is_level_set && source.grid.tree.components == 1;
        let coding = Channel::unit_range(source);
        let [low, high] = coding.range;
        if is_fog && (low < 0.0 || high > 1.0) {
            let loss = QuantisationLoss::measure(truth, index, &coding, 1);
            found.extend(findings::from_plain_import(&loss, coding.range));
        }
    }
    found
}
