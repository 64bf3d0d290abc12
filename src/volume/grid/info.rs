//! The report of `volume info`.

use glam::{DAffine3, IVec3};
use serde::Serialize;

use super::{Grid, SkippedGrid, VolumeContents};
use crate::support::text;

/// What a volume file holds.
#[derive(Debug, Serialize)]
pub struct VolumeInfo {
    /// In file order.
    pub grids: Vec<GridInfo>,
    /// Those that are damaged, or aren't volumes.
    pub skipped: Vec<SkippedGrid>,
    /// Whether the program that wrote the file has z up.
    #[serde(skip)]
    pub z_up: bool,
}

/// One grid in figures.
#[derive(Debug, Serialize)]
pub struct GridInfo {
    /// It may be empty, or the same as another grid's.
    pub name: String,
    /// Those in constant tiles included.
    pub active_voxels: u64,
    /// The least and the greatest active voxel, in index space.
    pub bbox: Option<[IVec3; 2]>,
    /// The least finite active value.
    pub min: Option<Components>,
    /// The greatest finite active value.
    pub max: Option<Components>,
    /// The sum of the finite active values.
    pub sum: Option<Components>,
    /// The world length of each index axis.
    pub voxel_size: [f64; 3],
    /// From index space, where voxel i has its centre at i. For a frustum, the identity.
    #[serde(skip)]
    pub index_to_world: DAffine3,
    /// The value wherever nothing is stored.
    pub background: Components,
    /// Whether it is a signed distance to a surface, negative inside.
    pub level_set: bool,
    /// Active values that are NaN or infinite; `min`, `max` and `sum` leave them out.
    pub non_finite: u64,
    /// The stored value at each voxel that was asked about, active or not.
    pub probes: Vec<Components>,
}

/// A value of a grid.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Components {
    /// Of a grid such as density.
    Scalar(f64),
    /// Of a grid such as velocity.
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
    pub(crate) fn new(volume: &VolumeContents, probes: &[IVec3]) -> Self {
        Self {
            grids: volume.grids.iter().map(|grid| GridInfo::new(grid, probes)).collect(),
            skipped: volume.skipped.clone(),
            z_up: volume.z_up,
        }
    }
}

impl GridInfo {
    pub(crate) fn new(grid: &Grid, probes: &[IVec3]) -> Self {
        let tree = &grid.tree;
        let statistics = grid.tree.statistics();
        let shaped = |values: [f64; 3]| {
            if tree.components == 1 { Components::Scalar(values[0]) } else { Components::Vector(values) }
        };
        let bounds = statistics.bounds;
        let spreads = statistics.components;
        let measured = |values: [f64; 3]| (spreads[0].min <= spreads[0].max).then(|| shaped(values));
        Self {
            name: grid.name.clone(),
            active_voxels: statistics.active_voxels,
            bbox: if bounds.is_empty() { None } else { Some([bounds.min, bounds.max]) },
            min: measured(spreads.map(|spread| spread.min.into())),
            max: measured(spreads.map(|spread| spread.max.into())),
            sum: measured(spreads.map(|spread| spread.sum)),
            voxel_size: grid.transform.voxel_size().to_array(),
            index_to_world: grid.transform.index_to_world(),
            background: shaped(tree.background.map(f64::from)),
            level_set: grid.is_level_set,
            non_finite: statistics.non_finite(),
            probes: probes.iter().map(|voxel| shaped(tree.probe(*voxel).map(f64::from))).collect(),
        }
    }
}
