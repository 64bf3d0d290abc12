//! The report of `volume check`: what an SVT costs, how wrong it is, and why.

use clap::Args;
use serde::{Deserialize, Serialize};

use super::SvtSettings;
use super::seam::{self, Measurement, Seam};
use super::svt::{Entry, Svt, TrueMips};
use crate::support::parse::{default_from_flags, within};
use crate::support::{Progress, Result, finding, text};

pub type Finding = finding::Finding<Seam, SvtSettings>;

#[derive(Args, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CheckSettings {
    /// The seam error above which the check fails, as a share of the value range
    #[arg(long, default_value_t = 1.0 / 1024.0, value_parser = within(0.0..=1.0_f32))]
    pub threshold: f32,
}

default_from_flags!(CheckSettings);

#[derive(Debug, Serialize)]
pub struct Report {
    /// The entries that aren't empty, per mip.
    pub pages: Vec<usize>,
    pub bytes: Bytes,
    pub errors: Errors,
    pub findings: Vec<Finding>,
    #[serde(skip)]
    pub measurement: Measurement,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Bytes {
    /// The atlases, free slots included.
    pub tiles: u64,
    pub page_table: u64,
    /// The data's bounding box as a plain mipped 3D texture of the same format.
    pub dense: u64,
}

/// The worst over all mips, as shares of the value range.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Errors {
    pub seam: f32,
    pub quantisation: f32,
}

impl Report {
    pub fn of(
        svt: &Svt,
        mips: &TrueMips,
        settings: &SvtSettings,
        check: &CheckSettings,
        progress: &Progress,
    ) -> Result<Self> {
        let measurement = seam::measure(svt, mips, progress)?;
        let data = mips.channels.bounds().size();
        let dense_texels = |mip: u32| data.as_u64vec3().map(|side| side.div_ceil(1 << mip)).element_product();
        Ok(Self {
            pages: (0..svt.layout.mips()).map(|mip| svt.table.occupied(mip).count()).collect(),
            bytes: Bytes {
                tiles: svt.atlas_bounds().cell_count() * svt.texel_bytes(),
                page_table: svt.table.bytes(),
                dense: (0..svt.layout.mips()).map(dense_texels).sum::<u64>() * svt.texel_bytes(),
            },
            errors: Errors {
                seam: measurement.seams.first().map_or(0.0, |seam| seam.error),
                quantisation: measurement.quantisation,
            },
            findings: diagnose(svt, &measurement, settings, check),
            measurement,
        })
    }

    pub fn passes(&self) -> bool {
        !self.findings.iter().any(|finding| finding.fails)
    }
}

fn diagnose(svt: &Svt, measurement: &Measurement, settings: &SvtSettings, check: &CheckSettings) -> Vec<Finding> {
    let seams: Vec<&Seam> = measurement.seams.iter().filter(|seam| seam.error > check.threshold).collect();
    let Some(worst) = seams.first() else { return Vec::new() };
    let only_in_empty_pages = svt.border > 0 && seams.iter().all(|seam| svt.table.entry(seam.page) == Entry::EMPTY);
    let (kind, cause, remedy, cured) = if only_in_empty_pages {
        (
            "no_fringe",
            "Pages next to the data have no tile, so the data is cut off at a tile face instead of fading out.",
            "Keep the fringe tiles.",
            SvtSettings { no_fringe: false, ..settings.clone() },
        )
    } else {
        (
            "no_border",
            "Tiles have no border, so filtering at a face reads whichever tile lies next in the atlas.",
            "Give each tile a border of 1 voxel.",
            SvtSettings { border: 1, no_fringe: false, ..settings.clone() },
        )
    };
    let symptom =
        format!("Seams in {}, up to {} of the range", text::counted(seams.len(), "page"), text::percent(worst.error));
    vec![Finding {
        kind,
        fails: true,
        symptom,
        size: worst.error,
        cause: cause.into(),
        remedy: remedy.into(),
        place: Some(**worst),
        cured: Some(cured),
    }]
}
