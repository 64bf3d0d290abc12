//! Which sections are truly visible, by casting a ray through every pixel.
//!
//! A section is truly visible if a ray meets a drawn face of one of its blocks, or one of its
//! entities, before or at the first opaque block. This reads the blocks themselves, and nothing that the cullers use.
//!
//! Most of a ray's way is through air. The rays of a square of pixels cross that together, as a beam that splits in
//! four whenever it comes near a block. That changes no ray's answer.

mod ray_grid;
#[cfg(test)]
mod tests;

use glam::{DVec2, DVec3, UVec2};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use self::ray_grid::RayGrid;
use crate::support::bits::set_bits;
use crate::support::camera::Camera;
use crate::support::{Progress, Result};
use crate::world::{BlockPos, ColumnPos, SectionPos, Snapshot};

/// The screen that `--verify` casts rays through.
pub(crate) const RAYS: UVec2 = UVec2::new(1280, 720);
/// The sides, in pixels, of the first beams and of the last.
const WIDEST_BEAM: u32 = 32;
const TILE: u32 = 4;
/// In blocks: far more than rounding moves a ray.
const BEAM_MARGIN: f64 = 1e-4;

/// The sections in which a ray meets something that is drawn, with the pixels of those rays.
#[derive(Clone, Debug, Default)]
pub struct VisibleSections(FxHashMap<SectionPos, Vec<Sighting>>);

/// Those pixels of a tile that show a section.
#[derive(Clone, Copy, Debug)]
struct Sighting {
    corner: UVec2,
    /// A bit for each, row by row.
    pixels: u16,
}

impl Sighting {
    fn pixels(self) -> impl Iterator<Item = UVec2> {
        set_bits(self.pixels).map(move |bit| self.corner + UVec2::new(bit as u32 % TILE, bit as u32 / TILE))
    }
}

impl VisibleSections {
    /// Whether any ray meets it.
    pub fn contains(&self, section: &SectionPos) -> bool {
        self.0.contains_key(section)
    }

    /// In no order.
    pub fn iter(&self) -> impl Iterator<Item = &SectionPos> {
        self.0.keys()
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether no ray meets anything.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Every pixel that shows a section, from the top left of a screen of 1280x720.
    pub fn pixels(&self, section: &SectionPos) -> impl Iterator<Item = UVec2> {
        self.0.get(section).into_iter().flatten().flat_map(|sighting| sighting.pixels())
    }

    /// One of those, from near the middle of where it shows most solidly.
    pub fn pixel(&self, section: &SectionPos) -> Option<UVec2> {
        let sightings = self.0.get(section)?;
        let most = sightings.iter().map(|sighting| sighting.pixels.count_ones()).max()?;
        let fullest: Vec<&Sighting> =
            sightings.iter().filter(|sighting| sighting.pixels.count_ones() == most).collect();
        let middle = fullest.iter().map(|sighting| sighting.corner.as_dvec2()).sum::<DVec2>() / fullest.len() as f64;
        let distance = |pixel: &UVec2| pixel.as_dvec2().distance_squared(middle + f64::from(TILE / 2));
        fullest.iter().flat_map(|sighting| sighting.pixels()).min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }
}

pub(crate) fn visible_sections(
    snapshot: &Snapshot,
    camera: &Camera,
    distance: u32,
    rays: UVec2,
    progress: &Progress,
) -> Result<VisibleSections> {
    let grid = RayGrid::new(snapshot, ColumnPos::containing(camera.eye), distance);
    let caster = Caster::new(&grid, camera, rays);
    let bands = rays.y.div_ceil(WIDEST_BEAM);
    progress.begin("Casting rays", bands as usize)?;
    let cast_band = |band: u32| {
        let mut sightings = Vec::new();
        for x in (0..rays.x).step_by(WIDEST_BEAM as usize) {
            caster.cast_beam(UVec2::new(x, band * WIDEST_BEAM), WIDEST_BEAM, 0.0, &mut sightings);
        }
        progress.advance(1)?;
        Ok(sightings)
    };
    let bands: Vec<_> = (0..bands).into_par_iter().map(cast_band).collect::<Result<_>>()?;
    let mut by_index: FxHashMap<usize, Vec<Sighting>> = FxHashMap::default();
    for (index, sighting) in bands.into_iter().flatten() {
        by_index.entry(index).or_default().push(sighting);
    }
    Ok(VisibleSections(by_index.into_iter().map(|(index, sightings)| (grid.position(index), sightings)).collect()))
}

/// The visible sections that aren't drawn, nearest to the eye first.
pub(crate) fn missing_sections(visible: &VisibleSections, drawn: &[SectionPos], eye: DVec3) -> Vec<SectionPos> {
    let drawn: FxHashSet<&SectionPos> = drawn.iter().collect();
    let mut missing: Vec<SectionPos> = visible.iter().filter(|section| !drawn.contains(section)).copied().collect();
    let eye_section = BlockPos::containing(eye).section();
    missing.sort_by_key(|section| (section.0.manhattan_distance(eye_section.0), section.0.to_array()));
    missing
}

struct Caster<'a> {
    grid: &'a RayGrid<'a>,
    /// From the grid's lowest corner.
    eye: DVec3,
    forward: DVec3,
    /// What one pixel to the right, and one down, adds to a ray.
    across: [DVec3; 2],
    rays: UVec2,
    /// No block is deeper than this.
    farthest: f64,
}

impl<'a> Caster<'a> {
    fn new(grid: &'a RayGrid<'a>, camera: &Camera, rays: UVec2) -> Self {
        let eye = camera.eye - grid.corner();
        let pixel = 2.0 * camera.half_extent() / rays.as_dvec2();
        let across = [camera.right() * pixel.x, -camera.up() * pixel.y];
        Self { grid, eye, forward: camera.forward, across, rays, farthest: grid.farthest_from(eye) }
    }

    /// Through a pixel's centre, to a depth of 1.
    #[inline]
    fn ray(&self, pixel: UVec2) -> DVec3 {
        let offset = pixel.as_dvec2() + 0.5 - self.rays.as_dvec2() / 2.0;
        self.forward + self.across[0] * offset.x + self.across[1] * offset.y
    }

    /// Casts a square of pixels, whose rays meet only air up to the depth `clear`. Sections go by their index.
    fn cast_beam(&self, corner: UVec2, side: u32, clear: f64, sightings: &mut Vec<(usize, Sighting)>) {
        if corner.cmpge(self.rays).any() {
            return;
        }
        let last = (corner + side).min(self.rays) - 1;
        let Some(clear) = self.clear_depth(corner, last, clear) else { return };
        if side == TILE {
            return self.cast_tile(corner, last, clear, sightings);
        }
        for quarter in [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE] {
            self.cast_beam(corner + quarter * side / 2, side / 2, clear, sightings);
        }
    }

    /// How deep a beam gets through air alone. `None` if it never meets anything.
    fn clear_depth(&self, first: UVec2, last: UVec2, mut depth: f64) -> Option<f64> {
        let edges = [first, first.with_x(last.x), first.with_y(last.y), last].map(|pixel| self.ray(pixel));
        let low = edges.into_iter().fold(DVec3::MAX, DVec3::min);
        let high = edges.into_iter().fold(DVec3::MIN, DVec3::max);
        let spread = (high - low).max_element();
        let blocks_per_depth = low.abs().max(high.abs()).max_element();
        // Steps shorter than a block, or than the beam is wide, gain too little.
        let shortest = |depth: f64| (depth * spread).max(1.0) / blocks_per_depth;
        let mut step = shortest(depth);
        while depth <= self.farthest {
            let end = depth + step;
            let min = self.eye + (low * depth).min(low * end) - BEAM_MARGIN;
            let max = self.eye + (high * depth).max(high * end) + BEAM_MARGIN;
            if self.grid.is_air(min, max) {
                depth = end;
                step *= 2.0;
            } else if step > 1.5 * shortest(depth) {
                step = (step / 4.0).max(shortest(depth));
            } else {
                return Some(depth);
            }
        }
        None
    }

    fn cast_tile(&self, corner: UVec2, last: UVec2, clear: f64, sightings: &mut Vec<(usize, Sighting)>) {
        let first_own = sightings.len();
        for y in corner.y..=last.y {
            for x in corner.x..=last.x {
                let bit = 1 << ((y - corner.y) * TILE + x - corner.x);
                self.grid.cast(self.eye, self.ray(UVec2::new(x, y)), clear, |index| {
                    match sightings[first_own..].iter_mut().find(|(seen, _)| *seen == index) {
                        Some((_, sighting)) => sighting.pixels |= bit,
                        None => sightings.push((index, Sighting { corner, pixels: bit })),
                    }
                });
            }
        }
    }
}
