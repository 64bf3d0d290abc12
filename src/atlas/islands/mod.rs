//! Frames that aren't rects: a mesh's UV islands, and polygon sprites.
//!
//! [`outline`] finds a mesh's islands, and an [`Island`] is one of them on a page. [`border`] measures the foreign
//! colour along its border, and [`padding`] fills the texels round it. Measuring costs time in step with the border.

pub(crate) mod border;
pub(crate) mod explain;
mod groups;
pub(crate) mod neighbours;
pub(crate) mod outline;
pub(crate) mod padding;
pub(crate) mod results;
pub(crate) mod runs;
mod strip;
pub(crate) mod wrap;

use glam::{DVec2, UVec2, Vec2};

use self::outline::{Across, Outline};
use self::runs::{Run, Runs};
use self::wrap::WrappedGrid;

/// A corner that is this near a row or a column of texel centres is on it, since UVs that are meant to be are rounded.
const ON_EDGE: f64 = 1.0 / 512.0;

/// The part of a page that some joined triangles cover.
#[derive(Debug)]
pub struct Island {
    /// The page, and how the triangles' UVs wrap round it.
    pub(crate) grid: WrappedGrid,
    pub(crate) border: Vec<BorderEdge>,
    /// For each edge of the border, the island that it joins on the mesh, and where the same edge lies on that one.
    across: Vec<Option<(u32, BorderEdge)>>,
    /// One sample in this many is measured, and stands for those after it.
    pub(crate) stride: usize,
    /// The texels whose centres it covers.
    pub(crate) own: Runs,
    /// For an island so small that it covers no centre, the texels that it is drawn from.
    pub(crate) under_speck: Runs,
}

/// An edge of an island, in texels. It may lie outside the page. The island is on the side of its `perp`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BorderEdge {
    pub from: DVec2,
    pub to: DVec2,
}

/// A place at which a border is measured.
pub(crate) struct BorderSample {
    /// In texels. It may lie outside the page.
    pub position: DVec2,
    /// The island that lies across the border on the mesh, and where the same place is on that one.
    pub across: Option<(u32, DVec2)>,
}

impl BorderEdge {
    fn new(from: Vec2, to: Vec2, page: DVec2) -> Self {
        Self { from: from.as_dvec2() * page, to: to.as_dvec2() * page }
    }

    /// One for each texel of its length.
    pub(crate) fn sample_count(self) -> usize {
        (self.from.distance(self.to) - ON_EDGE).ceil().max(1.0) as usize
    }

    /// Where each of this many samples lies: evenly along it, and a hair inside, as a pixel's centre always is.
    fn spread(self, count: usize) -> impl Fn(usize) -> DVec2 {
        let step = (self.to - self.from) / count as f64;
        let first = self.from + step / 2.0 + step.perp().normalize_or_zero() * ON_EDGE;
        move |index| first + step * index as f64
    }

    fn samples(self) -> impl Iterator<Item = DVec2> {
        let count = self.sample_count();
        (0..count).map(self.spread(count))
    }
}

/// Where a row of texel centres crosses an island's outline.
struct Crossing {
    y: i64,
    x: f64,
    /// How many more triangles cover the row after it.
    layers: i64,
}

impl Island {
    pub(crate) fn new(outline: &Outline, grid: WrappedGrid) -> Self {
        let size = grid.size.as_dvec2();
        let edges = outline.edges.iter().map(|edge| (edge, BorderEdge::new(edge.from, edge.to, size)));
        let mut cover = Cover { grid, runs: Vec::new(), crossings: Vec::new() };
        for (edge, in_texels) in edges.clone() {
            cover.add_edge(in_texels, edge.layers.into());
        }
        let own = cover.finish();
        let under_speck = if own.is_empty() { under_speck(outline, grid) } else { Runs::default() };
        let in_texels = |across: Across| (across.island, BorderEdge::new(across.from, across.to, size));
        let on_border = edges.filter(|(edge, _)| edge.is_border);
        let (border, across) = on_border.map(|(edge, border)| (border, edge.across.map(in_texels))).unzip();
        Self { grid, border, across, stride: 1, own, under_speck }
    }

    /// A place for each texel's length of its border.
    pub(crate) fn samples(&self) -> impl Iterator<Item = DVec2> {
        self.border.iter().flat_map(|edge| edge.samples())
    }

    /// Those of its samples that are measured.
    pub(crate) fn polled_samples(&self) -> Vec<BorderSample> {
        let mut samples = Vec::new();
        let mut index = 0;
        for (edge, across) in self.border.iter().zip(&self.across) {
            let count = edge.sample_count();
            let on_edge = edge.spread(count);
            let across = across.map(|(island, edge)| (island, edge.spread(count)));
            while index < count {
                samples.push(BorderSample {
                    position: on_edge(index),
                    across: across.as_ref().map(|(island, on_edge)| (*island, on_edge(index))),
                });
                index += self.stride;
            }
            index -= count;
        }
        samples
    }

    /// Its own texels, or else those that it is drawn from.
    pub(crate) fn texels(&self) -> &Runs {
        if self.own.is_empty() { &self.under_speck } else { &self.own }
    }

    /// The index and the place of the sample that is nearest to a position on the page.
    pub(crate) fn nearest_sample(&self, position: DVec2) -> Option<(usize, DVec2)> {
        let on_page = self.samples().map(|sample| self.grid.position(sample)).enumerate();
        on_page.min_by(|(_, a), (_, b)| a.distance_squared(position).total_cmp(&b.distance_squared(position)))
    }
}

/// The texels that bilinear samples read along the diagonal of an island's bounds, and along its edges.
fn under_speck(outline: &Outline, grid: WrappedGrid) -> Runs {
    let size = grid.size.as_dvec2();
    let ends = outline.edges.iter().map(|edge| [edge.from, edge.to]).chain([[outline.min, outline.max]]);
    let mut runs = Vec::new();
    for [from, to] in ends {
        let from = from.as_dvec2() * size;
        let longest = DVec2::splat(f64::from(grid.size.max_element()));
        let edge = BorderEdge { from, to: (to.as_dvec2() * size).clamp(from - longest, from + longest) };
        for sample in edge.samples() {
            runs.extend(grid.taps(sample, grid, false).texels().map(|texel| Run::single(grid.texel(texel))));
        }
    }
    Runs::new(runs)
}

fn snapped_to_centre(coordinate: f64) -> f64 {
    let centre = coordinate.floor() + 0.5;
    if (coordinate - centre).abs() <= ON_EDGE { centre } else { coordinate }
}

/// Works out which texel centres lie inside an outline or on it.
struct Cover {
    grid: WrappedGrid,
    runs: Vec<Run>,
    crossings: Vec<Crossing>,
}

impl Cover {
    fn add_edge(&mut self, BorderEdge { from, to }: BorderEdge, layers: i64) {
        let from = from.map(snapped_to_centre);
        let to = to.map(snapped_to_centre);
        let (top, bottom, layers) = if from.y < to.y { (from, to, -layers) } else { (to, from, layers) };
        let first_row_from = |y: f64| (y - 0.5).ceil() as i64;
        for y in first_row_from(top.y)..first_row_from(bottom.y) {
            let share = (y as f64 + 0.5 - top.y) / (bottom.y - top.y);
            self.crossings.push(Crossing { y, x: top.x + share * (bottom.x - top.x), layers });
        }
        // A row that only grazes the outline has no crossing.
        let row = from.y.floor();
        let is_on_row = |end: DVec2| end.y == row + 0.5;
        if is_on_row(from) {
            let other_x = if is_on_row(to) { to.x } else { from.x };
            self.add_span(row as i64, from.x.min(other_x), from.x.max(other_x));
        }
    }

    fn add_span(&mut self, y: i64, left: f64, right: f64) {
        let span = (left - 0.5).ceil() as i64..(right - 0.5).floor() as i64 + 1;
        if !span.is_empty() {
            let UVec2 { x: width, y: height } = self.grid.size;
            let y = self.grid.wrap[1].texel(y, height);
            let pieces = self.grid.wrap[0].pieces(span, width).into_iter().filter(|piece| !piece.is_empty());
            self.runs.extend(pieces.map(|piece| Run::new(y, piece)));
        }
    }

    fn finish(mut self) -> Runs {
        let mut crossings = std::mem::take(&mut self.crossings);
        crossings.sort_unstable_by(|a, b| a.y.cmp(&b.y).then(a.x.total_cmp(&b.x)));
        let mut layers = 0;
        for pair in crossings.windows(2) {
            layers += pair[0].layers;
            if layers != 0 {
                self.add_span(pair[0].y, pair[0].x, pair[1].x);
            }
        }
        Runs::new(self.runs)
    }
}
