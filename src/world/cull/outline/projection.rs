//! A box's outline on the depth buffer, as a least and a greatest x for each row.
//!
//! Of a box's twelve edges only those on its silhouette, six at most, can be least or greatest. Each
//! is kept as a half-plane, which needs no clipping when the box reaches behind the eye, and which
//! moves in or out by exactly a pixel's footprint with one addition.

use std::array::from_fn;
use std::ops::Range;

use glam::{Mat3, UVec2, Vec2, Vec3};

use crate::support::camera::Camera;

/// In blocks. Corners nearer than this aren't projected.
const NEAR_PLANE: f32 = 0.05;
/// In pixels. Far more than `f32` loses, and too little to change what is culled.
const ROUNDING: f32 = 0.02;
/// Rows worked out together.
const LANES: usize = 8;

/// Which pixels count as inside an outline.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum PixelRule {
    Touched,
    Centre,
    /// As `Centre`, less the first and last row and the first and last pixel of each row.
    CentreLessOnePixel,
    Whole,
}

pub(crate) struct Projection {
    /// Takes an offset from the eye to (x, y, 1) times its depth, with x and y in pixels from the top left.
    to_pixels: Mat3,
    /// Takes the normal of a plane through the eye to its line (a, b, c) on the buffer: `ax + by + c = 0`.
    to_line: Mat3,
    size: Vec2,
}

pub(crate) struct Outline {
    pub nearest: f32,
    pub farthest: f32,
    rows: Range<usize>,
    columns: [f32; 2],
    /// What to take off each end of a span.
    trim: i32,
    /// Pixel (x, y) is inside an edge if `ax + by + c >= 0`.
    edges: [Vec3; 6],
    edge_count: usize,
}

impl Projection {
    pub(crate) fn new(camera: &Camera, size: UVec2) -> Self {
        let half = size.as_vec2() / 2.0;
        let to_pixels =
            Mat3::from_cols(Vec3::X * half.x, Vec3::NEG_Y * half.y, half.extend(1.0)) * camera.offset_to_clip();
        Self { to_pixels, to_line: to_pixels.as_dmat3().inverse().transpose().as_mat3(), size: size.as_vec2() }
    }

    /// `bounds` are the box's corners, from the eye.
    #[inline(always)]
    pub(crate) fn outline(&self, bounds @ [min, max]: [Vec3; 2], rule: PixelRule) -> Outline {
        let corner =
            |axis: usize| -> [f32; 8] { from_fn(|corner| if corner >> axis & 1 == 0 { min[axis] } else { max[axis] }) };
        let x = corner(0);
        let y = corner(1);
        let z = corner(2);
        let transformed =
            |row: Vec3| -> [f32; 8] { from_fn(|corner| row.x * x[corner] + row.y * y[corner] + row.z * z[corner]) };
        let depths = transformed(self.to_pixels.row(2));
        let [nearest, farthest] = extremes(depths);

        // How far inside each edge a pixel's centre must be, in pixels along both axes.
        let inset = match rule {
            PixelRule::Touched => -0.5 - ROUNDING,
            PixelRule::Centre | PixelRule::CentreLessOnePixel => 0.0,
            PixelRule::Whole => 0.5 + ROUNDING,
        };
        let trim = i32::from(rule == PixelRule::CentreLessOnePixel);
        let pixels = |axis: usize| {
            if nearest < NEAR_PLANE {
                return [0.0, self.size[axis] - 1.0];
            }
            let scaled = transformed(self.to_pixels.row(axis));
            let [low, high] = extremes(from_fn(|corner| scaled[corner] / depths[corner]));
            let trim = if axis == 1 { trim as f32 } else { 0.0 };
            [
                ((low - 0.5 + inset).ceil() + trim).max(0.0),
                ((high - 0.5 - inset).floor() - trim).min(self.size[axis] - 1.0),
            ]
        };
        let columns = pixels(0);
        let [top, bottom] = pixels(1);
        let is_empty = columns[0] > columns[1] || top > bottom || farthest <= 0.0;
        let rows = if is_empty { 0..0 } else { top as usize..bottom as usize + 1 };
        let mut outline = Outline { nearest, farthest, rows, columns, trim, edges: [Vec3::ZERO; 6], edge_count: 0 };
        if !is_empty {
            self.add_silhouette(&mut outline, bounds, inset);
        }
        outline
    }

    /// An edge is on the silhouette if exactly one of its two faces is turned to the eye.
    #[inline(always)]
    fn add_silhouette(&self, outline: &mut Outline, bounds: [Vec3; 2], inset: f32) {
        let faces_eye =
            |axis: usize, side: usize| if side == 0 { bounds[0][axis] > 0.0 } else { bounds[1][axis] < 0.0 };
        for (u, v) in [(1, 2), (2, 0), (0, 1)] {
            for (u_side, v_side) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
                if faces_eye(u, u_side) == faces_eye(v, v_side) {
                    continue;
                }
                // The plane through the eye and the edge, turned so that the box is on its positive side.
                let at_u = bounds[u_side][u];
                let at_v = bounds[v_side][v];
                let centre_side = at_u * (bounds[0][v] + bounds[1][v]) - at_v * (bounds[0][u] + bounds[1][u]);
                let line = (self.to_line.col(v) * at_u - self.to_line.col(u) * at_v) * 1_f32.copysign(centre_side);
                let at_centres = line.z + 0.5 * (line.x + line.y) - inset * (line.x.abs() + line.y.abs());
                outline.edges[outline.edge_count] = line.with_z(at_centres);
                outline.edge_count += 1;
            }
        }
    }
}

impl Outline {
    pub(crate) fn crosses_near_plane(&self) -> bool {
        self.nearest < NEAR_PLANE
    }

    #[inline(always)]
    pub(crate) fn for_each_span(&self, mut visit: impl FnMut(usize, Range<usize>)) {
        self.any_span(
            #[inline(always)]
            |row, span| {
                visit(row, span);
                false
            },
        );
    }

    /// Hands each row's pixels to `visit`, until that returns true.
    #[inline(always)]
    pub(crate) fn any_span(&self, mut visit: impl FnMut(usize, Range<usize>) -> bool) -> bool {
        for first_row in self.rows.clone().step_by(LANES) {
            let y: [f32; LANES] = from_fn(|lane| first_row as f32 + lane as f32);
            let [mut left, mut right] = self.columns.map(|column| [column; LANES]);
            for edge in &self.edges[..self.edge_count] {
                // A level edge becomes one so nearly level that it keeps or empties whole rows.
                let slope = -1.0 / edge.x.abs().max(1e-20).copysign(edge.x);
                let crossing: [f32; LANES] = from_fn(|lane| (edge.y * y[lane] + edge.z) * slope);
                if slope < 0.0 {
                    left = from_fn(|lane| if crossing[lane] > left[lane] { crossing[lane] } else { left[lane] });
                } else {
                    right = from_fn(|lane| if crossing[lane] < right[lane] { crossing[lane] } else { right[lane] });
                }
            }
            let first = left.map(f32::ceil);
            let last = right.map(f32::floor);
            for lane in 0..LANES.min(self.rows.end - first_row) {
                if first[lane] + (2 * self.trim) as f32 <= last[lane] {
                    let span = (first[lane] as i32 + self.trim) as usize..(last[lane] as i32 + 1 - self.trim) as usize;
                    if visit(first_row + lane, span) {
                        return true;
                    }
                }
            }
        }
        false
    }
}

#[inline(always)]
fn extremes(values: [f32; 8]) -> [f32; 2] {
    let low = glam::Vec4::from_slice(&values[..4]);
    let high = glam::Vec4::from_slice(&values[4..]);
    [low.min(high).min_element(), low.max(high).max_element()]
}
