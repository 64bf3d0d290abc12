//! A model's triangles as they are drawn: in their places, each with the one page that it shows.

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, DVec2, DVec3, Vec2, Vec3, Vec4};

use crate::atlas::Model;
use crate::atlas::islands::border::AlphaUse;
use crate::atlas::model::part::Part;
use crate::render::Gpu;
use crate::support::limits::Limit;
use crate::support::{Progress, Result};

/// About 1 GB on the GPU.
const DRAWN_TRIANGLES: Limit = Limit::new("triangles in a picture of a model, with every instance", 1 << 23);
/// Well within the least size of buffer that a GPU has to allow.
const TRIANGLES_PER_BUFFER: usize = 1 << 19;

/// An instance of `model.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct DrawnTriangle {
    corners: [DrawnCorner; 3],
    tint: Vec3,
    /// Its island's index among the sheet's frames, or [`Self::NO_FRAME`].
    frame: f32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct DrawnCorner {
    place: Vec3,
    u: f32,
    normal: Vec3,
    v: f32,
}

impl DrawnTriangle {
    const NO_FRAME: f32 = -2.0;
}

pub(super) const VECTORS_PER_TRIANGLE: u32 = (size_of::<DrawnTriangle>() / size_of::<Vec4>()) as u32;

/// A part, and which of the surfaces of which page it shows.
struct DrawnPart<'a> {
    part: &'a Part,
    surface: Option<(usize, usize)>,
}

/// Each part shows `preferred_page` if that lies on it, and else the first page that does.
fn drawn_parts(model: &Model, preferred_page: usize) -> Vec<DrawnPart<'_>> {
    let mut parts: Vec<_> = model.file.parts.iter().map(|part| DrawnPart { part, surface: None }).collect();
    for page in std::iter::once(preferred_page).chain(0..model.layouts.len()) {
        for (index, surface) in model.layouts[page].unwrap.surfaces.iter().enumerate() {
            let drawn = &mut parts[surface.part];
            if surface.uv_set < drawn.part.uv_sets.len() {
                drawn.surface.get_or_insert((page, index));
            }
        }
    }
    parts
}

impl DrawnPart<'_> {
    fn for_each_triangle(&self, model: &Model, mut visit: impl FnMut(DrawnTriangle)) {
        for placement in &self.part.placements {
            let mut mapped = 0;
            for indices in &self.part.triangles {
                let on_page = self.surface.and_then(|(page, surface)| {
                    let layout = &model.layouts[page];
                    let uvs = layout.unwrap.surfaces[surface].uvs(self.part, *indices)?;
                    let island = layout.unwrap.outlines.island_of[layout.unwrap.first_triangles[surface] + mapped];
                    mapped += 1;
                    Some((uvs, layout.frame_of(island as usize) as f32))
                });
                let (uvs, frame) = on_page.unwrap_or(([Vec2::ZERO; 3], DrawnTriangle::NO_FRAME));
                visit(DrawnTriangle {
                    corners: corners(self.part, placement, *indices, uvs),
                    tint: self.part.tint,
                    frame,
                });
            }
        }
    }
}

fn corners(part: &Part, placement: &Affine3A, indices: [u32; 3], uvs: [Vec2; 3]) -> [DrawnCorner; 3] {
    let places = indices.map(|vertex| placement.transform_point3(part.positions[vertex as usize]));
    let flat = || (places[1] - places[0]).cross(places[2] - places[0]).normalize_or(Vec3::Y);
    std::array::from_fn(|corner| {
        let stated = part.normals.get(indices[corner] as usize);
        let normal =
            stated.and_then(|normal| placement.transform_vector3(*normal).try_normalize()).unwrap_or_else(flat);
        DrawnCorner { place: places[corner], u: uvs[corner].x, normal, v: uvs[corner].y }
    })
}

/// Triangles that are drawn alike.
pub(super) struct Batch {
    pub page: Option<usize>,
    pub alpha: AlphaUse,
    pub buffer: wgpu::Buffer,
    pub count: u32,
}

/// A model's triangles, on the GPU.
pub struct ModelMeshes {
    pub(super) batches: Vec<Batch>,
}

impl ModelMeshes {
    /// Where several pages lie on a part, it shows `preferred_page`. Fails past the limit on triangles.
    pub fn upload(gpu: &Gpu, model: &Model, preferred_page: usize, progress: &Progress) -> Result<Self> {
        let drawn = model.file.parts.iter().map(|part| part.triangles.len() as u64 * part.placements.len() as u64);
        DRAWN_TRIANGLES.check(drawn.sum())?;
        let mut parts = drawn_parts(model, preferred_page);
        let look = |drawn: &DrawnPart<'_>| (drawn.surface.map(|(page, _)| page), drawn.part.alpha);
        parts.sort_by_key(|drawn| look(drawn).0);
        let mut batches = Vec::new();
        for alike in parts.chunk_by(|one, other| look(one) == look(other)) {
            let (page, alpha) = look(&alike[0]);
            let mut upload = |triangles: Vec<DrawnTriangle>| {
                let buffer = gpu.awaited_buffer("model triangles", wgpu::BufferUsages::VERTEX, &triangles);
                batches.push(Batch { page, alpha, buffer, count: triangles.len() as u32 });
            };
            let mut triangles = Vec::new();
            for drawn in alike {
                progress.advance(0)?;
                drawn.for_each_triangle(model, |triangle| {
                    triangles.push(triangle);
                    if triangles.len() == TRIANGLES_PER_BUFFER {
                        upload(std::mem::take(&mut triangles));
                    }
                });
            }
            upload(triangles);
        }
        Ok(Self { batches })
    }
}

/// A point on a model's surface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SurfacePoint {
    /// The index among the sheet's frames of the island that it is in.
    pub frame: usize,
    /// Where it is on that frame's page, in texels.
    pub position: DVec2,
}

/// The first point that a ray meets. `None` if it meets nothing, or a part with no texture.
pub fn pick(model: &Model, preferred_page: usize, origin: DVec3, direction: DVec3) -> Option<SurfacePoint> {
    let mut nearest = f64::INFINITY;
    let mut point = None;
    for drawn in drawn_parts(model, preferred_page) {
        drawn.for_each_triangle(model, |DrawnTriangle { corners, frame, .. }| {
            let places = corners.map(|corner| corner.place.as_dvec3() - origin);
            let Some((distance, weights)) = meeting(places, direction).filter(|(distance, _)| *distance < nearest)
            else {
                return;
            };
            nearest = distance;
            point = drawn.surface.filter(|_| frame != DrawnTriangle::NO_FRAME).map(|(page, _)| {
                let uvs = corners.map(|corner| Vec2::new(corner.u, corner.v).as_dvec2());
                let uv: DVec2 = uvs.into_iter().zip(weights.to_array()).map(|(uv, weight)| uv * weight).sum();
                let grid = model.layouts[page].grid;
                SurfacePoint { frame: frame as usize, position: grid.position(uv * grid.size.as_dvec2()) }
            });
        });
    }
    point
}

/// How far a ray from the origin goes to meet a triangle, and the weight of each corner there.
fn meeting([a, b, c]: [DVec3; 3], direction: DVec3) -> Option<(f64, DVec3)> {
    let volumes = DVec3::new(direction.dot(b.cross(c)), direction.dot(c.cross(a)), direction.dot(a.cross(b)));
    let weights = volumes / volumes.element_sum();
    let distance = (a * weights.x + b * weights.y + c * weights.z).dot(direction);
    (weights.cmpge(DVec3::ZERO).all() && distance > 0.0).then_some((distance, weights))
}
