//! The islands of all the parts that use one texture.

use glam::{Affine2, Vec2};

use super::part::{Binding, Part};
use crate::atlas::islands::outline::{Corner, Outline, Outlines};
use crate::support::text;

/// An island that goes this far past a texture's edge, in UVs, is meant to.
const OVERHANG: f32 = 0.01;
/// A texture tiles once islands with this share of the mapped area run over its edges, along each axis.
const LEAST_TILED_SHARE: f64 = 0.1;

/// One part, as one of its maps lies on it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Surface {
    /// An index into the model's parts.
    pub part: usize,
    pub uv_set: usize,
    pub transform: Affine2,
}

impl Surface {
    pub(super) fn new(part: usize, binding: &Binding) -> Self {
        Self { part, uv_set: binding.uv_set, transform: binding.transform }
    }

    /// The same for surfaces that are.
    pub(crate) fn identity(&self) -> (usize, usize, [u32; 6]) {
        (self.part, self.uv_set, self.transform.to_cols_array().map(|number| (number + 0.0).to_bits()))
    }

    /// `None` if one of them is unusable.
    #[inline(always)]
    pub(crate) fn uvs(&self, part: &Part, triangle: [u32; 3]) -> Option<[Vec2; 3]> {
        let [a, b, c] = triangle.map(|vertex| part.uv(vertex, self.uv_set, &self.transform));
        Some([a?, b?, c?])
    }
}

/// Some surfaces, cut into islands.
#[derive(Debug)]
pub(crate) struct Unwrap {
    /// In the order of their parts.
    pub surfaces: Vec<Surface>,
    /// Its triangles are those of each surface in turn, less those whose UVs are unusable.
    pub outlines: Outlines,
    /// For each surface, where its triangles start.
    pub first_triangles: Vec<usize>,
    /// A sentence for each surface that is partly or wholly left out.
    pub problems: Vec<String>,
}

impl Unwrap {
    pub(super) fn new(parts: &[Part], surfaces: Vec<Surface>) -> Self {
        let mut corners = Vec::new();
        let mut triangles = Vec::new();
        let mut first_triangles = Vec::new();
        let mut problems = Vec::new();
        for surface in &surfaces {
            let part = &parts[surface.part];
            let first = triangles.len();
            first_triangles.push(first);
            append(part, surface, &mut corners, &mut triangles);
            problems.extend(problem(part, surface, part.triangles.len() - (triangles.len() - first)));
        }
        Self { surfaces, outlines: Outlines::trace(&corners, &triangles), first_triangles, problems }
    }

    /// The index of the part that an island starts in.
    pub(super) fn part_of(&self, island: &Outline) -> usize {
        self.surfaces[self.first_triangles.partition_point(|first| *first <= island.first_triangle) - 1].part
    }

    /// Whether the islands treat the texture as a pattern that goes on in every direction, and so has no gutters.
    pub(super) fn is_tiled(&self) -> bool {
        let islands = &self.outlines.islands;
        let area = |wanted: &dyn Fn(&Outline) -> bool| -> f64 {
            islands.iter().filter(|island| wanted(island)).map(|island| island.uv_area).sum()
        };
        let runs_over = |island: &Outline, axis: usize| {
            (island.min[axis] + OVERHANG).floor() < (island.max[axis] - OVERHANG).floor()
        };
        let whole = area(&|_| true);
        whole > 0.0 && (0..2).all(|axis| area(&|island| runs_over(island, axis)) >= LEAST_TILED_SHARE * whole)
    }
}

fn append(part: &Part, surface: &Surface, corners: &mut Vec<Corner>, triangles: &mut Vec<[u32; 3]>) {
    let placement = part.placements.first().copied().filter(|placement| placement.is_finite()).unwrap_or_default();
    let corner = |vertex: u32| Corner {
        place: placement.transform_point3(part.positions[vertex as usize]),
        uv: part.uv(vertex, surface.uv_set, &surface.transform).unwrap_or_default(),
    };
    let usable = part.triangles.iter().filter(|triangle| surface.uvs(part, **triangle).is_some());
    let first = corners.len() as u32;
    // Many parts may share one long list of vertices.
    if part.positions.len() > 3 * part.triangles.len() {
        corners.extend(usable.flatten().copied().map(corner));
        triangles.extend((first..corners.len() as u32).step_by(3).map(|first| [first, first + 1, first + 2]));
    } else {
        corners.extend((0..part.positions.len() as u32).map(corner));
        triangles.extend(usable.map(|triangle| triangle.map(|vertex| first + vertex)));
    }
}

fn problem(part: &Part, surface: &Surface, left_out: usize) -> Option<String> {
    let name = &part.name;
    if part.uv_sets.is_empty() {
        Some(format!("The mesh {name:?} has a texture but no UVs."))
    } else if surface.uv_set >= part.uv_sets.len() {
        let sets = text::counted(part.uv_sets.len(), "UV set");
        Some(format!("The mesh {name:?} has {sets}, counted from 0, so there is no set {}.", surface.uv_set))
    } else {
        let triangles = text::counted(left_out, "triangle");
        (left_out > 0).then(|| format!("Left out of {name:?}, with UVs that are NaN, missing or huge: {triangles}."))
    }
}
