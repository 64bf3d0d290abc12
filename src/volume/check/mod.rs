//! The report of `volume check`: what an SVT costs, how wrong it is, and why.

mod cause;
mod findings;
mod quantisation;
mod seam;

pub use cause::SeamCause;
pub use findings::Finding;
pub use quantisation::QuantisationLoss;
pub use seam::{Seam, SeamMeasurement};
use serde::{Deserialize, Serialize};

use super::SvtSettings;
use super::cost::{self, SvtBytes};
use super::svt::{Channel, SvtSampler, TrueMips};
#[cfg(feature = "cli")]
use crate::support::settings::parse::within;
use crate::support::{Progress, Result};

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

/// What is checked.
pub struct Subject<'a> {
    pub sampler: SvtSampler<'a>,
    /// For another engine's bricks, what the insides of their tiles hold.
    pub truth: &'a TrueMips,
    /// For another engine's bricks, the source volume.
    pub reference: Option<&'a TrueMips>,
    /// What remedies start from. `None` for bricks, which no setting changes.
    pub settings: Option<&'a SvtSettings>,
}

#[derive(Debug, Serialize)]
pub struct VolumeReport {
    /// The entries that aren't empty, per mip.
    pub pages: Vec<usize>,
    pub bytes: SvtBytes,
    pub errors: WorstErrors,
    /// Per channel.
    pub quantisation: Vec<QuantisationLoss>,
    pub coordinates: CoordinateMargin,
    /// Faults first, and the worst of them first.
    pub findings: Vec<Finding>,
    #[serde(skip)]
    pub measurement: SeamMeasurement,
}

/// The worst over all mips, as shares of the value range.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct WorstErrors {
    pub seam: f32,
    pub quantisation: f32,
    /// The seam error against the source volume, where one was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reference: Option<f32>,
}

/// In texels.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct CoordinateMargin {
    /// The most that rounding moves an atlas coordinate.
    pub rounding: f64,
    /// How far a coordinate can be off before it reads another tile.
    pub slack: f64,
}

impl VolumeReport {
    pub fn of(subject: &Subject<'_>, check: &VolumeCheckSettings, progress: &Progress) -> Result<Self> {
        let Subject { sampler, truth, reference, .. } = subject;
        let svt = sampler.svt;
        let source = reference.unwrap_or(truth);
        let settings = &subject
            .settings
            .cloned()
            .unwrap_or_else(|| SvtSettings { sampling: sampler.settings, ..SvtSettings::default() });
        let measurement = SeamMeasurement::of(sampler, truth, progress)?;
        let against_reference =
            reference.map(|reference| SeamMeasurement::of(sampler, reference, progress)).transpose()?;
        progress.begin("Measuring quantisation", 1)?;
        let losses: Vec<QuantisationLoss> = svt
            .channels()
            .enumerate()
            .map(|(index, coding)| QuantisationLoss::of(source, index, coding, svt.layout.mips))
            .collect();
        let bytes = SvtBytes::of(svt, truth);
        let errors = WorstErrors {
            seam: measurement.worst(),
            quantisation: losses.iter().map(|loss| loss.worst).fold(0.0, f32::max),
            reference: against_reference.as_ref().map(SeamMeasurement::worst),
        };

        let mut seams: Vec<&Seam> = measurement.seams.iter().filter(|seam| seam.error > check.threshold).collect();
        // Borders were judged above. Another engine may round the other way, which is no fault.
        let is_new = |seam: &&Seam| {
            matches!(seam.cause, SeamCause::WrongTile | SeamCause::MissingTile)
                && seam.error > check.threshold + 2.0 * errors.quantisation
        };
        seams.extend(against_reference.iter().flat_map(|measurement| &measurement.seams).filter(is_new));
        let mut findings = findings::of_seams(&seams, settings);
        findings.extend(losses.iter().filter_map(|loss| findings::of_loss(loss, settings)));
        findings.extend(check.budget.and_then(|budget| findings::of_budget(bytes.streamed, budget, settings)));
        if subject.settings.is_some_and(|settings| !settings.unit_range) {
            findings.extend(plain_import(truth));
        }
        if subject.settings.is_none() {
            findings
                .iter_mut()
                .for_each(|finding| _ = finding.change.take_if(|cured| cured.sampling == sampler.settings));
        }
        findings.sort_by(|a, b| b.fails.cmp(&a.fails).then(b.size.total_cmp(&a.size)));
        Ok(Self {
            pages: cost::pages_per_mip(&svt.table),
            coordinates: CoordinateMargin {
                rounding: sampler.rounding_error(),
                slack: (f64::from(svt.border) - 0.5).max(0.0),
            },
            bytes,
            errors,
            quantisation: losses,
            findings,
            measurement,
        })
    }

    pub fn passes(&self) -> bool {
        !self.findings.iter().any(|finding| finding.fails)
    }
}

/// Nobody imports a velocity or a distance as unorm8, so only scalar fog is asked about.
fn plain_import(truth: &TrueMips) -> impl Iterator<Item = Finding> {
    let fog = truth
        .channels
        .iter()
        .enumerate()
        .filter(|(_, source)| !source.grid.is_level_set && source.grid.tree.components == 1);
    let codings = fog
        .map(|(index, source)| (index, Channel::unit_range(source)))
        .filter(|(_, coding)| coding.range[0] < 0.0 || coding.range[1] > 1.0);
    codings.filter_map(|(index, coding)| {
        findings::of_plain_import(&QuantisationLoss::of(truth, index, &coding, 1), coding.range)
    })
}
