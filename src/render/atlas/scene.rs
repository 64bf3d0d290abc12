//! Decals on a ground and a wall, through the GPU's real sampler, with a wipe between two atlases.
//!
//! Each decal is a quad on its surface. Projecting them was rejected: a quad has the same derivatives and
//! needs no depth buffer.

use std::collections::BTreeMap;

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Vec2, Vec3, Vec4, vec3};

use super::{PageTexture, textures};
use crate::atlas::sampling::settings::{Filter, Sampling};
use crate::atlas::{Conditions, Sheet};
use crate::render::pass::{Binding, Pass, PassDescriptor};
use crate::render::shaders::{Matrix3, files, matrix3};
use crate::render::target::Start;
use crate::render::{Gpu, Target};
use crate::support::camera::{Camera, Heading, Orbit};

/// The decals across the ground and the wall, along the ground, and up the wall. Each has a unit square.
const COLUMNS: u32 = 13;
const GROUND_ROWS: u32 = 14;
const WALL_ROWS: u32 = 5;
/// The share of its square that a decal fills.
const DECAL_SIDE: f32 = 0.88;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SceneSettings {
    /// `None` lets the GPU pick.
    pub forced_lod: Option<f32>,
    /// The coarsest level that it may pick.
    pub max_lod: f32,
    pub is_trilinear: bool,
    pub anisotropy: u32,
    /// Where the first atlas gives way to the second, as a share of the width.
    pub wipe: f32,
    /// The frame that lies in front, in the middle, and is marked.
    pub selection: Option<usize>,
}

/// One atlas to draw the decals from.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    pub sheet: &'a Sheet,
    pub conditions: &'a Conditions,
    /// The colour map of a page.
    pub texture: &'a dyn Fn(usize) -> &'a PageTexture,
    /// The texels round each rect that its UVs take in, as the published formula's do.
    pub margin: u32,
}

pub struct SceneRenderer {
    gpu: Gpu,
    pass: Pass,
}

/// `Scene` of `atlas_scene.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Uniforms {
    to_clip: Matrix3,
    eye: Vec3,
    forced_lod: f32,
    max_lod: f32,
    anisotropy: f32,
    is_premultiplied: u32,
    is_srgb: u32,
}

/// An instance of `atlas_scene.wgsl`.
type Quad = [Vec4; 4];

/// A quad's top left corner, and its edges from there to the right and down.
#[derive(Clone, Copy)]
struct Plane([Vec3; 3]);

impl Plane {
    fn part(self, min: Vec2, size: Vec2) -> Self {
        let [corner, right, down] = self.0;
        Self([corner + right * min.x + down * min.y, right * size.x, down * size.y])
    }

    fn quad(self, traits: [f32; 3], rect: Vec4) -> Quad {
        [self.0[0].extend(traits[0]), self.0[1].extend(traits[1]), self.0[2].extend(traits[2]), rect]
    }
}

/// The view that a scene starts with.
pub fn first_orbit() -> Orbit {
    Orbit {
        target: DVec3::new(0.0, 0.0, GROUND_ROWS as f64 - 5.2),
        distance: 10.0,
        heading: Heading { yaw: 0.0, pitch: -17.0 },
    }
}

impl SceneRenderer {
    pub fn new(gpu: &Gpu) -> Self {
        let bindings = [Binding::uniform::<Uniforms>(), Binding::Texture2d, Binding::Sampler];
        let descriptor = PassDescriptor {
            instance_vectors: 4,
            primitive: wgpu::PrimitiveState { topology: Pass::STRIP, ..Default::default() },
            blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            ..PassDescriptor::new(files::ATLAS_SCENE, &bindings)
        };
        Self { gpu: gpu.clone(), pass: Pass::new(gpu, &descriptor) }
    }

    /// With two sides, the first is left of the wipe.
    pub fn draw(&self, sides: &[Side<'_>], settings: &SceneSettings, camera: &Camera, target: &Target) {
        let gpu = &self.gpu;
        let width = target.size.x;
        let wipe = if sides.len() > 1 { ((settings.wipe * width as f32) as u32).min(width) } else { width };
        let filter = if settings.is_trilinear { Filter::Trilinear } else { Filter::Bilinear };
        let anisotropy = if settings.is_trilinear { settings.anisotropy } else { 1 };
        target.draw(gpu, "decal scene", Start::Cleared, |recording| {
            for (side, columns) in sides.iter().zip([0..wipe, wipe..width]).filter(|(_, columns)| !columns.is_empty()) {
                recording.set_scissor_rect(columns.start, 0, columns.len() as u32, target.size.y);
                for (page, quads) in quads(side, settings.selection) {
                    let texture = (side.texture)(page);
                    let uniforms = gpu.uniform(
                        "decal scene",
                        Uniforms {
                            to_clip: matrix3(camera.offset_to_clip()),
                            eye: camera.eye.as_vec3(),
                            forced_lod: settings.forced_lod.unwrap_or(-1.0),
                            max_lod: settings.max_lod,
                            anisotropy: anisotropy as f32,
                            is_premultiplied: texture.is_premultiplied.into(),
                            is_srgb: texture.is_srgb.into(),
                        },
                    );
                    let sampler = textures::sampler(gpu, Sampling { filter, anisotropy, ..texture.sampling });
                    self.pass.bind(gpu, recording, &[&uniforms, &texture.view, &sampler]);
                    recording
                        .set_vertex_buffer(0, gpu.buffer("decal quads", wgpu::BufferUsages::VERTEX, &quads).slice(..));
                    recording.draw(0..4, 0..quads.len() as u32);
                }
            }
        });
    }
}

/// By page. The surfaces come first of all.
fn quads(side: &Side<'_>, selection: Option<usize>) -> BTreeMap<usize, Vec<Quad>> {
    const SURFACE: [f32; 3] = [1.0, 0.0, 0.0];
    const MARK: [f32; 3] = [2.0, 0.0, 0.0];
    let left = COLUMNS as f32 / -2.0;
    let ground = Plane([vec3(left, 0.0, 0.0), Vec3::X, Vec3::Z]);
    let wall = Plane([vec3(left, WALL_ROWS as f32, 0.0), Vec3::X, Vec3::NEG_Y]);
    let reach = 40.0;
    let across = Vec2::new(COLUMNS as f32 + 80.0, 40.0);
    let mut quads = BTreeMap::from([(
        0,
        vec![
            ground.part(Vec2::new(-reach, 0.0), across).quad(SURFACE, Vec4::new(0.33, 0.34, 0.37, 1.0)),
            wall.part(Vec2::new(-reach, WALL_ROWS as f32 - across.y), across)
                .quad(SURFACE, Vec4::new(0.52, 0.53, 0.56, 1.0)),
        ],
    )]);
    // From the middle of the front row, so that the selected frame is the nearest.
    let column = |slot: u32| (slot + COLUMNS / 2) % COLUMNS;
    let slots = (0..COLUMNS * (GROUND_ROWS + WALL_ROWS)).map(|slot| match slot / COLUMNS {
        row @ ..GROUND_ROWS => ground.part(glam::uvec2(column(slot), GROUND_ROWS - 1 - row).as_vec2(), Vec2::ONE),
        row => wall.part(glam::uvec2(column(slot), row - GROUND_ROWS).as_vec2(), Vec2::ONE),
    });
    let frames = side.sheet.frames.iter().cycle().skip(selection.unwrap_or(0));
    for (slot, (square, frame)) in slots.zip(frames).enumerate().filter(|(_, (_, frame))| !frame.rect.is_empty()) {
        let whole = frame.source_size.max(frame.upright_size()).as_vec2();
        let scale = DECAL_SIDE / whole.max_element();
        let plane =
            square.part(0.5 + (frame.offset.as_vec2() - whole / 2.0) * scale, frame.upright_size().as_vec2() * scale);
        let rect = side.conditions.sampled(frame.rect).grown(side.margin);
        let page = side.sheet.pages[frame.page].size().as_vec2();
        let uvs = Vec4::from((rect.min.as_vec2() / page, rect.size().as_vec2() / page));
        let on_page = quads.entry(frame.page).or_default();
        on_page.push(plane.quad([0.0, f32::from(frame.rotation / 90), frame.flip.bitmask() as f32], uvs));
        on_page.extend((slot == 0 && selection.is_some()).then(|| square.quad(MARK, uvs)));
    }
    quads
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shaders_structs_are_as_large_as_ours() {
        assert_eq!(files::ATLAS_SCENE.bytes_at(0), size_of::<Uniforms>());
    }
}
