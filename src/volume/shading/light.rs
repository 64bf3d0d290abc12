//! Self-shadowing, worked out once on a coarse dense copy of the volume.
//!
//! A sweep away from the light carries optical depth from slice to slice, which costs one step a
//! voxel. Marching towards the light from every sample of every frame would cost dozens.

use glam::{DVec2, DVec3, IVec3, UVec3};
use half::f16;
use rayon::prelude::*;

use super::quantity::Quantity;
use crate::volume::grid::bounds::Bounds;
use crate::volume::svt::TrueMips;

/// Shadows are soft, so a mip of this many voxels is fine enough, and takes milliseconds.
const MOST_VOXELS: u64 = 1 << 20;
/// Within every GPU's 3D texture size.
const LONGEST_SIDE: u32 = 256;
/// The optical depth given to a thick part of the volume: dense enough to show form, and thin
/// enough to see into.
const THICK_OPTICAL_DEPTH: f32 = 7.0;

/// Optical depth towards the sun and towards the sky.
#[derive(Debug)]
pub(crate) struct Shadows {
    /// In voxels of `mip`, from the SVT's origin.
    pub bounds: Bounds,
    pub mip: u32,
    /// x fastest.
    pub depths: Vec<[f16; 2]>,
}

/// A quantity as densities from 0 to 1, x fastest.
pub(crate) struct Cloud {
    bounds: Bounds,
    mip: u32,
    densities: Vec<f32>,
}

impl Cloud {
    /// It is clear outside `data`, even if `density` gives the background some.
    pub(crate) fn new(mips: &TrueMips, quantity: Quantity, data: Bounds, density: impl Fn(f32) -> f32) -> Self {
        let data = if data.is_empty() { Bounds::cube(IVec3::ZERO, 1) } else { data };
        let bounds_at = |mip: u32| data.coarser(1 << mip).grown(1);
        let fits = |mip: &u32| {
            bounds_at(*mip).cell_count() <= MOST_VOXELS
                && bounds_at(*mip).size().cmple(UVec3::splat(LONGEST_SIDE)).all()
        };
        let mip = (0..mips.layout.mips).find(fits).unwrap_or(mips.layout.mips - 1);
        let bounds = bounds_at(mip);
        let mut values = vec![Vec::new(); mips.channels.iter().count()];
        for channel in quantity.channels() {
            mips.level(*channel, mip).gather(bounds, &mut values[*channel]);
        }
        let mut densities = vec![0.0; bounds.cell_count() as usize];
        for index in bounds.rows_of(data.coarser(1 << mip)).flatten() {
            densities[index] = density(quantity.value(|channel| values[channel][index]));
        }
        Self { bounds, mip, densities }
    }

    /// How hot the hottest parts of a fire look through this smoke, from 0 to 1. `heat` is on the same voxels.
    /// `None` if none of it shows.
    pub(crate) fn brightest_seen(&self, heat: &Self, towards_eye: DVec3, extinction: f32) -> Option<f32> {
        /// As in `volume_raymarch.wgsl`: flames show even where there is no smoke.
        const DENSITY_OF_FLAMES: f32 = 0.25;
        const FAINTEST: f32 = 0.01;
        let sweep = LightSweep::new(self, towards_eye);
        let seen_in = |column: usize| {
            let mut showing = 1.0;
            let mut seen = 0.0;
            for index in sweep.slices().map(|slice| sweep.index(slice, column)) {
                let density = self.densities[index].max(DENSITY_OF_FLAMES * heat.densities[index]);
                let opacity = 1.0 - (-density * extinction * sweep.step_length).exp();
                seen += showing * opacity * heat.densities[index];
                showing *= 1.0 - opacity;
            }
            seen
        };
        let mut columns: Vec<f32> =
            (0..sweep.columns()).into_par_iter().map(seen_in).filter(|seen| *seen > FAINTEST).collect();
        columns.sort_by(f32::total_cmp);
        columns.get(columns.len() * 9 / 10).copied()
    }

    /// The extinction that makes the volume look like smoke from two sides. Directions are in
    /// voxels per unit of the scene.
    pub(crate) fn fitted_extinction(&self, front: DVec3, side: DVec3) -> f32 {
        let thick_column = |towards: DVec3| {
            let sweep = LightSweep::new(self, towards);
            let total = |column: usize| {
                sweep.slices().map(|slice| self.densities[sweep.index(slice, column)]).sum::<f32>() * sweep.step_length
            };
            let mut columns: Vec<f32> = (0..sweep.columns()).map(total).filter(|total| *total > 0.0).collect();
            columns.sort_by(f32::total_cmp);
            columns.get(columns.len() * 4 / 5).copied().unwrap_or(1.0)
        };
        let (front, side) = rayon::join(|| thick_column(front), || thick_column(side));
        THICK_OPTICAL_DEPTH * 2.0 / (front + side)
    }

    /// Points around the part that is dense enough to see, in voxels of mip 0: the ends of its rows.
    pub(crate) fn outline(&self) -> Vec<DVec3> {
        let faint = self.densities.iter().copied().fold(0.0, f32::max) * 0.01;
        let width = self.bounds.size().x as usize;
        let row_ends = |(row, densities): (usize, &[f32])| {
            let is_seen = |density: &f32| *density > faint;
            let ends = [densities.iter().position(is_seen)?, densities.iter().rposition(is_seen)?];
            let [first, last] = ends.map(|x| self.bounds.cell_at(row * width + x));
            Some([first.as_dvec3() - 0.5, last.as_dvec3() + 1.5])
        };
        let points = self.densities.chunks(width).enumerate().filter_map(row_ends).flatten();
        points.map(|point| point * f64::from(1 << self.mip)).collect()
    }

    pub(crate) fn shadows(&self, sun: DVec3, sky: DVec3, extinction: f32) -> Shadows {
        let (sun, sky) = rayon::join(|| self.optical_depths(sun, extinction), || self.optical_depths(sky, extinction));
        let depths =
            sun.par_iter().zip(sky).map(|(sun, sky)| [*sun, sky].map(|depth| f16::from_f32(depth.min(1e4)))).collect();
        Shadows { bounds: self.bounds, mip: self.mip, depths }
    }

    fn optical_depths(&self, towards: DVec3, extinction: f32) -> Vec<f32> {
        let sweep = LightSweep::new(self, towards);
        let [width, height] = sweep.size;
        let whole = sweep.shift.floor();
        let offset = whole.as_ivec2();
        let fraction = (sweep.shift - whole).as_vec2();
        let mut depths = vec![0.0; self.densities.len()];
        // The depth behind each voxel of the slice before, inside a rim of zeroes.
        let rim = 2;
        let pitch = width + 2 * rim;
        let mut before = vec![0.0_f32; pitch * (height + 2 * rim)];
        let mut behind = vec![0.0_f32; pitch * (height + 2 * rim)];
        for slice in sweep.slices() {
            for v in 0..height {
                for u in 0..width {
                    let from = (v + rim).wrapping_add_signed(offset.y as isize) * pitch
                        + (u + rim).wrapping_add_signed(offset.x as isize);
                    let row = |at: usize| before[at] + (before[at + 1] - before[at]) * fraction.x;
                    let arriving = row(from) + (row(from + pitch) - row(from)) * fraction.y;
                    let index = slice * sweep.strides[0] + u * sweep.strides[1] + v * sweep.strides[2];
                    let own = self.densities[index] * extinction * sweep.step_length;
                    depths[index] = arriving + 0.5 * own;
                    behind[(v + rim) * pitch + u + rim] = arriving + own;
                }
            }
            std::mem::swap(&mut before, &mut behind);
        }
        depths
    }
}

/// The cloud as slices across the axis nearest to a direction.
struct LightSweep {
    slice_count: usize,
    /// Whether the direction points at the last slice.
    from_last: bool,
    size: [usize; 2],
    /// From slice to slice, then along each side of one.
    strides: [usize; 3],
    /// How far the direction moves within a slice, per slice; at most 1 each way.
    shift: DVec2,
    /// The scene's length from slice to slice.
    step_length: f32,
}

impl LightSweep {
    fn new(cloud: &Cloud, towards: DVec3) -> Self {
        let size = cloud.bounds.size().as_usizevec3();
        let axes = [[0, 1, 2], [1, 0, 2], [2, 0, 1]][towards.abs().max_position()];
        let along = towards[axes[0]];
        Self {
            slice_count: size[axes[0]],
            from_last: along > 0.0,
            size: [size[axes[1]], size[axes[2]]],
            strides: axes.map(|axis| [1, size.x, size.x * size.y][axis]),
            shift: DVec2::new(towards[axes[1]], towards[axes[2]]) / along.abs(),
            step_length: (f64::from(1 << cloud.mip) / along.abs()) as f32,
        }
    }

    /// From the light inwards.
    fn slices(&self) -> impl Iterator<Item = usize> {
        (0..self.slice_count).map(|step| if self.from_last { self.slice_count - 1 - step } else { step })
    }

    fn columns(&self) -> usize {
        self.size[0] * self.size[1]
    }

    fn index(&self, slice: usize, column: usize) -> usize {
        slice * self.strides[0] + column % self.size[0] * self.strides[1] + column / self.size[0] * self.strides[2]
    }
}
