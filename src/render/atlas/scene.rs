//! Decals on a ground and a wall, through the GPU's real sampler, with a wipe between two atlases.
//!
//! Each decal is a quad on its surface. Projecting them was rejected: a quad has the same derivatives and
//! needs no depth buffer.

use std::collections::BTreeMap;

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Vec2, Vec3, Vec4, vec3};

use super::{PageTexture, textures};
use crate::atlas::sampling::settings::{Filter, Sampling};
use crate::atlas::{Conditions, Frame, Sheet};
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

/// How the decals are sampled and compared.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SceneSettings {
    /// `None` lets the GPU pick.
    pub forced_lod: Option<f32>,
    /// The coarsest level that it may pick.
    pub max_lod: f32,
    /// Or else it steps from one level to the next.
    pub is_trilinear: bool,
    /// The most taps along a slant. Only trilinear filtering has more than one.
    pub anisotropy: u32,
    /// Where the first atlas gives way to the second, as a share of the width.
    pub wipe: f32,
    /// The frame that lies in front, in the middle, and is marked.
    pub selection: Option<usize>,
}

/// One atlas to draw the decals from.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    /// Whose frames are the decals.
    pub sheet: &'a Sheet,
    /// Only their UV shrink, frame clamping and alpha test are used.
    pub conditions: &'a Conditions,
    /// The colour map of a page.
    pub texture: &'a dyn Fn(usize) -> &'a PageTexture,
    /// The texels round each rect that its UVs take in, as the published formula's do.
    pub margin: u32,
}

/// Draws frames as decals.
pub struct SceneRenderer {
    gpu: Gpu,
    pass: Pass,
}

/// `Scene` of `atlas_scene.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct SceneUniforms {
    to_clip: Matrix3,
    eye: Vec3,
    forced_lod: f32,
    max_lod: f32,
    anisotropy: f32,
    is_premultiplied: u32,
    is_srgb: u32,
    alpha_test: f32,
    padding: [u32; 3],
}

/// An instance of `atlas_scene.wgsl`, which reads it as four `vec4f`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct SceneQuad {
    corner: Vec3,
    /// A [`QuadKind`].
    kind: f32,
    right: Vec3,
    quarter_turns: f32,
    down: Vec3,
    flip_bits: f32,
    /// The offset and size of a decal's UVs, or the colour of a surface.
    rect_or_colour: Vec4,
}

/// Numbered as in `atlas_scene.wgsl`.
#[derive(Clone, Copy)]
enum QuadKind {
    Decal = 0,
    Surface = 1,
    SelectionMark = 2,
}

/// A quad's top left corner, and its edges from there.
#[derive(Clone, Copy)]
struct DecalPatch {
    corner: Vec3,
    right: Vec3,
    down: Vec3,
}

impl DecalPatch {
    /// `min` and `size` are in lengths of this one's edges.
    fn part(self, min: Vec2, size: Vec2) -> Self {
        let Self { corner, right, down } = self;
        Self { corner: corner + right * min.x + down * min.y, right: right * size.x, down: down * size.y }
    }

    fn quad(self, kind: QuadKind, rect_or_colour: Vec4) -> SceneQuad {
        let Self { corner, right, down } = self;
        let kind = f32::from(kind as u8);
        SceneQuad { corner, kind, right, quarter_turns: 0.0, down, flip_bits: 0.0, rect_or_colour }
    }
}

/// The first unit square of each surface.
const GROUND: DecalPatch = DecalPatch { corner: vec3(LEFT_EDGE, 0.0, 0.0), right: Vec3::X, down: Vec3::Z };
const WALL: DecalPatch =
    DecalPatch { corner: vec3(LEFT_EDGE, WALL_ROWS as f32, 0.0), right: Vec3::X, down: Vec3::NEG_Y };
const LEFT_EDGE: f32 = COLUMNS as f32 / -2.0;

/// The view that a scene starts with.
pub fn first_orbit() -> Orbit {
    Orbit {
        target: DVec3::new(0.0, 0.0, GROUND_ROWS as f64 - 5.2),
        distance: 10.0,
        heading: Heading { yaw: 0.0, pitch: -17.0 },
    }
}

impl SceneRenderer {
    /// Starts to compile its pass, and returns at once.
    pub fn new(gpu: &Gpu) -> Self {
        let bindings = [Binding::uniform::<SceneUniforms>(), Binding::Texture2d, Binding::Sampler];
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
                        SceneUniforms {
                            to_clip: matrix3(camera.offset_to_clip()),
                            eye: camera.eye.as_vec3(),
                            forced_lod: settings.forced_lod.unwrap_or(-1.0),
                            max_lod: settings.max_lod,
                            anisotropy: anisotropy as f32,
                            is_premultiplied: texture.is_premultiplied.into(),
                            is_srgb: texture.is_srgb.into(),
                            alpha_test: side.conditions.sampling.alpha_test.unwrap_or(0.0),
                            padding: [0; 3],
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
fn quads(side: &Side<'_>, selection: Option<usize>) -> BTreeMap<usize, Vec<SceneQuad>> {
    let mut quads = BTreeMap::from([(0, surfaces())]);
    let frames = side.sheet.frames.iter().cycle().skip(selection.unwrap_or(0));
    for (slot, frame) in (0..COLUMNS * (GROUND_ROWS + WALL_ROWS)).zip(frames) {
        if frame.rect.is_empty() {
            continue;
        }
        let square = square_at(slot);
        let decal = decal(side, frame, square);
        let on_page = quads.entry(frame.page).or_default();
        on_page.push(decal);
        if slot == 0 && selection.is_some() {
            on_page.push(square.quad(QuadKind::SelectionMark, decal.rect_or_colour));
        }
    }
    quads
}

fn surfaces() -> Vec<SceneQuad> {
    const REACH: f32 = 40.0;
    let size = Vec2::new(COLUMNS as f32 + 2.0 * REACH, REACH);
    let ground = GROUND.part(Vec2::new(-REACH, 0.0), size);
    let wall = WALL.part(Vec2::new(-REACH, WALL_ROWS as f32 - REACH), size);
    vec![
        ground.quad(QuadKind::Surface, Vec4::new(0.33, 0.34, 0.37, 1.0)),
        wall.quad(QuadKind::Surface, Vec4::new(0.52, 0.53, 0.56, 1.0)),
    ]
}

/// Slots count from the middle of the front row, so that the selected frame is the nearest.
fn square_at(slot: u32) -> DecalPatch {
    let column = (slot + COLUMNS / 2) % COLUMNS;
    let row = slot / COLUMNS;
    if row < GROUND_ROWS {
        GROUND.part(glam::uvec2(column, GROUND_ROWS - 1 - row).as_vec2(), Vec2::ONE)
    } else {
        WALL.part(glam::uvec2(column, row - GROUND_ROWS).as_vec2(), Vec2::ONE)
    }
}

/// A frame in the middle of its square, placed as it was before trimming.
fn decal(side: &Side<'_>, frame: &Frame, square: DecalPatch) -> SceneQuad {
    let untrimmed = frame.source_size.max(frame.upright_size()).as_vec2();
    let scale = DECAL_SIDE / untrimmed.max_element();
    let min = 0.5 + (frame.offset.as_vec2() - untrimmed / 2.0) * scale;
    let patch = square.part(min, frame.upright_size().as_vec2() * scale);
    let [first, last] = side.conditions.sampled_at(frame.rect, 0).map(|corner| corner.as_vec2());
    let margin = side.margin as f32;
    let page_size = side.sheet.pages[frame.page].size().as_vec2();
    let uvs = Vec4::from(((first - margin) / page_size, (last - first + 2.0 * margin) / page_size));
    SceneQuad {
        quarter_turns: f32::from(frame.rotation / 90),
        flip_bits: frame.flip.bitmask() as f32,
        ..patch.quad(QuadKind::Decal, uvs)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shaders_structs_are_as_large_as_ours() {
        assert_eq!(files::ATLAS_SCENE.bytes_at(0), size_of::<SceneUniforms>());
    }
}
