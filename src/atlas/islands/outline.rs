//! Finding a mesh's islands: the triangles that are joined by edges whose ends share both place and UV.

use glam::{DVec2, Vec2, Vec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::groups::Groups;

/// A vertex of a mesh. Its numbers are finite.
#[derive(Clone, Copy)]
pub(crate) struct Corner {
    pub place: Vec3,
    pub uv: Vec2,
}

/// An edge past which fewer of an island's triangles cover the texture. They lie on the side of its `perp`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct OutlineEdge {
    pub from: Vec2,
    pub to: Vec2,
    /// How many fewer. It is 2 where the island is folded over, as along the middle of a mirrored mesh.
    pub layers: u32,
    /// Whether only one triangle has it.
    pub is_border: bool,
    /// `None` where the mesh ends, or is folded.
    pub across: Option<Across>,
}

/// The other side of an edge at which the mesh goes on with other UVs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Across {
    /// An index into the mesh's islands.
    pub island: u32,
    /// The UVs that it gives the same two places.
    pub from: Vec2,
    pub to: Vec2,
}

/// An edge of an outline that only one triangle has.
struct Cut {
    /// The places of its two ends, the lower first.
    places: [[u32; 3]; 2],
    /// Whether that is its `to` end.
    is_reversed: bool,
    island: u32,
    /// An index into that island's edges.
    edge: usize,
}

/// One island, in UVs.
#[derive(Clone, Debug)]
pub(crate) struct Outline {
    /// In an order that depends only on their UVs.
    pub edges: Vec<OutlineEdge>,
    pub min: Vec2,
    pub max: Vec2,
    pub uv_area: f64,
    /// On the mesh.
    pub surface_area: f64,
    pub first_triangle: usize,
}

impl Outline {
    /// The same for islands that are stacked on the same texels.
    pub(crate) fn identity(&self) -> Vec<[u32; 4]> {
        let bounds = bits(self.min, self.max);
        self.edges.iter().map(|edge| bits(edge.from, edge.to)).chain([bounds]).collect()
    }

    /// The length of its edges, in texels of a page of this size.
    pub(crate) fn length(&self, page: DVec2) -> f64 {
        self.edges.iter().map(|edge| ((edge.to - edge.from).as_dvec2() * page).length().ceil()).sum()
    }
}

fn bits(one: Vec2, other: Vec2) -> [u32; 4] {
    [one.x, one.y, other.x, other.y].map(f32::to_bits)
}

/// The islands of a mesh.
#[derive(Debug)]
pub(crate) struct Outlines {
    pub islands: Vec<Outline>,
    /// For each triangle, an index into `islands`.
    pub island_of: Vec<u32>,
    /// How many triangles have no area in UVs.
    pub degenerate: usize,
}

/// One triangle's use of an edge.
#[derive(Clone, Copy)]
struct Side {
    /// The two corners, the lower in the high bits.
    ends: u64,
    triangle: u32,
    /// 1 if the triangle lies on the `perp` side going from the lower corner, -1 on the other, and 0 with no area.
    hand: i32,
}

impl Outlines {
    /// `triangles` index `corners`.
    pub(crate) fn trace(corners: &[Corner], triangles: &[[u32; 3]]) -> Self {
        let mut sides = sides(corners, triangles);
        sides.par_sort_unstable_by_key(|side| side.ends);
        let edges = || sides.chunk_by(|one, other| one.ends == other.ends);

        let mut groups = Groups::new(triangles.len());
        for pair in edges().flat_map(|sharing| sharing.windows(2)) {
            groups.join(pair[0].triangle, pair[1].triangle);
        }
        let (island_of, count) = groups.numbered();

        let mut outlines = Self { islands: Vec::with_capacity(count), island_of, degenerate: 0 };
        for (index, triangle) in triangles.iter().enumerate() {
            outlines.take_in(index, triangle.map(|corner| corners[corner as usize]));
        }
        let mut cuts = Vec::new();
        for sharing in edges() {
            let Some((ends, layers)) = outline_edge(corners, sharing) else { continue };
            let island = outlines.island_of[sharing[0].triangle as usize];
            let edges = &mut outlines.islands[island as usize].edges;
            if sharing.len() == 1 {
                let [from, to] = ends.map(|corner| exact(corner.place.to_array()));
                cuts.push(Cut {
                    places: [from.min(to), from.max(to)],
                    is_reversed: to < from,
                    island,
                    edge: edges.len(),
                });
            }
            let is_border = sharing.len() == 1 || layers > 1;
            edges.push(OutlineEdge { from: ends[0].uv, to: ends[1].uv, layers, is_border, across: None });
        }
        outlines.join(cuts);
        outlines.islands.par_iter_mut().for_each(|island| {
            island.edges.sort_by_cached_key(|edge| (z_order(edge.from), bits(edge.from, edge.to)));
        });
        outlines
    }

    /// Tells each cut edge of another that lies in the same place on the mesh.
    fn join(&mut self, mut cuts: Vec<Cut>) {
        cuts.par_sort_by_key(|cut| cut.places);
        for meeting in cuts.chunk_by(|one, other| one.places == other.places).filter(|meeting| meeting.len() > 1) {
            for (cut, other) in meeting.iter().zip(meeting.iter().cycle().skip(1)) {
                let OutlineEdge { mut from, mut to, .. } = self.islands[other.island as usize].edges[other.edge];
                if cut.is_reversed != other.is_reversed {
                    std::mem::swap(&mut from, &mut to);
                }
                self.islands[cut.island as usize].edges[cut.edge].across =
                    Some(Across { island: other.island, from, to });
            }
        }
    }

    /// Adds a triangle to its island's bounds and areas. Triangles come in order.
    fn take_in(&mut self, triangle: usize, [a, b, c]: [Corner; 3]) {
        let index = self.island_of[triangle] as usize;
        if index == self.islands.len() {
            self.islands.push(Outline {
                edges: Vec::new(),
                min: a.uv,
                max: a.uv,
                uv_area: 0.0,
                surface_area: 0.0,
                first_triangle: triangle,
            });
        }
        let island = &mut self.islands[index];
        island.min = island.min.min(a.uv).min(b.uv).min(c.uv);
        island.max = island.max.max(a.uv).max(b.uv).max(c.uv);
        let uv_area = signed_area([a.uv, b.uv, c.uv]).abs();
        if uv_area == 0.0 {
            self.degenerate += 1;
            return;
        }
        island.uv_area += uv_area;
        island.surface_area += (b.place - a.place).as_dvec3().cross((c.place - a.place).as_dvec3()).length() / 2.0;
    }
}

fn signed_area(uvs: [Vec2; 3]) -> f64 {
    let [a, b, c] = uvs.map(|uv| uv.as_dvec2());
    (b - a).perp_dot(c - a) / 2.0
}

/// The same for numbers that are equal.
fn exact<const N: usize>(numbers: [f32; N]) -> [u32; N] {
    // Adding 0 turns -0 into 0.
    numbers.map(|number| (number + 0.0).to_bits())
}

/// For each corner, the first that has its place and its UV.
fn welded(corners: &[Corner]) -> Vec<u32> {
    let mut first_with = FxHashMap::with_capacity_and_hasher(corners.len(), Default::default());
    let weld = |(Corner { place, uv }, index): (&Corner, u32)| {
        *first_with.entry(exact([place.x, place.y, place.z, uv.x, uv.y])).or_insert(index)
    };
    corners.iter().zip(0..).map(weld).collect()
}

fn sides(corners: &[Corner], triangles: &[[u32; 3]]) -> Vec<Side> {
    let welded = welded(corners);
    let mut sides = Vec::with_capacity(3 * triangles.len());
    for (indices, triangle) in triangles.iter().zip(0..) {
        let area = signed_area(indices.map(|corner| corners[corner as usize].uv));
        let hand = i32::from(area > 0.0) - i32::from(area < 0.0);
        let [a, b, c] = indices.map(|corner| u64::from(welded[corner as usize]));
        for (from, to) in [(a, b), (b, c), (c, a)] {
            let ends = from.min(to) << 32 | from.max(to);
            sides.push(Side { ends, triangle, hand: if from < to { hand } else { -hand } });
        }
    }
    sides
}

/// Its ends and its layers. `None` for an edge with as many triangles on one side as on the other.
fn outline_edge(corners: &[Corner], sharing: &[Side]) -> Option<([Corner; 2], u32)> {
    let balance: i32 = sharing.iter().map(|side| side.hand).sum();
    if balance == 0 {
        return None;
    }
    let lower = corners[(sharing[0].ends >> 32) as usize];
    let higher = corners[sharing[0].ends as u32 as usize];
    Some((if balance > 0 { [lower, higher] } else { [higher, lower] }, balance.unsigned_abs()))
}

/// A number that is close for UVs that are close, so that edges in its order read the same texels in turn.
fn z_order(uv: Vec2) -> u32 {
    let cell = (uv.fract_gl() * 65_536.0).as_uvec2();
    (0..16).map(|bit| (cell.x >> bit & 1 | (cell.y >> bit & 1) << 1) << (2 * bit)).sum()
}
