//! The report of `volume info`.

use glam::IVec3;
use serde::Serialize;

use super::{Grid, SkippedGrid, Volume};
use crate::support::text;

#[derive(Debug, Serialize)]
pub struct VolumeInfo {
    pub grids: Vec<GridInfo>,
    pub skipped: Vec<SkippedGrid>,
}

#[derive(Debug, Serialize)]
pub struct GridInfo {
    pub name: String,
    pub active_voxels: u64,
    /// Inclusive, in index space.
    pub bbox: Option<[IVec3; 2]>,
    pub min: Option<Components>,
    pub max: Option<Components>,
    pub sum: Option<Components>,
    pub voxel_size: [f64; 3],
    pub background: Components,
    pub level_set: bool,
    /// Active values that are NaN or infinite; `min`, `max` and `sum` leave them out.
    pub non_finite: u64,
    pub probes: Vec<Components>,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(untagged)]
pub enum Components {
    Scalar(f64),
    Vector([f64; 3]),
}

impl std::fmt::Display for Components {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Scalar(value) => out.write_str(&text::value(*value)),
            Self::Vector(values) => write!(out, "({})", text::list(values.map(text::value))),
        }
    }
}

impl VolumeInfo {
    pub fn of(volume: &Volume, probes: &[IVec3]) -> Self {
        Self {
            grids: volume.grids.iter().map(|grid| GridInfo::of(grid, probes)).collect(),
            skipped: volume.skipped.clone(),
        }
    }
}

impl GridInfo {
    pub fn of(grid: &Grid, probes: &[IVec3]) -> Self {
        let tree = &grid.tree;
        let statistics = grid.tree.statistics();
        let shaped = |values: [f64; 3]| {
            if tree.components == 1 { Components::Scalar(values[0]) } else { Components::Vector(values) }
        };
        let spreads = statistics.components;
        let measured = |values: [f64; 3]| (spreads[0].min <= spreads[0].max).then(|| shaped(values));
        Self {
            name: grid.name.clone(),
            active_voxels: statistics.active_voxels,
            bbox: (!statistics.bounds.is_empty()).then_some([statistics.bounds.min, statistics.bounds.max]),
            min: measured(spreads.map(|spread| spread.min.into())),
            max: measured(spreads.map(|spread| spread.max.into())),
            sum: measured(spreads.map(|spread| spread.sum)),
            voxel_size: grid.transform.voxel_size().to_array(),
            background: shaped(tree.background.map(f64::from)),
            level_set: grid.is_level_set,
            non_finite: statistics.non_finite(),
            probes: probes.iter().map(|voxel| shaped(tree.probe(*voxel).map(f64::from))).collect(),
        }
    }
}
