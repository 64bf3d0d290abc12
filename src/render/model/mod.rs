//! A model through the GPU's real sampler, with its seams' heat on its surface and a wipe between two versions.
//!
//! Lighting is plain, and only the map in view is drawn: the picture is for finding seams, and not for judging art.

mod overlays;
mod settings;
mod triangles;

use bytemuck::{Pod, Zeroable};
use glam::{UVec3, Vec2, Vec3};
pub use overlays::Overlays;
pub use settings::{LodPick, ModelViewSettings, RepairPicture};
pub use triangles::{ModelMeshes, SurfacePoint, pick};

use self::triangles::Batch;
use super::atlas::{AtlasView, AtlasViewSettings, PageTexture};
use super::pass::{Binding, DepthTest, Pass, PassDescriptor};
use super::shaders::{Matrix3, files, matrix3};
use super::target::Start;
use super::{Gpu, Target, colour_map};
use crate::atlas::islands::border::{AlphaUse, Reading};
use crate::atlas::islands::wrap::Wrap;
use crate::atlas::{Filter, Map, Report, Sheet};
use crate::support::camera::Orbit;

/// A blended pixel with this much alpha hides what is behind it. The rest are drawn after those, in no order.
const NEARLY_OPAQUE: f32 = 0.9;

/// How a model is sampled and marked.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ModelShot {
    /// The view, the map and the wipe. A LOD over 0 is forced.
    pub view: AtlasViewSettings,
    /// How the LOD is picked otherwise.
    pub pick_lod: LodPick,
    /// Where it is seen from.
    pub orbit: Orbit,
    /// The frame that is marked.
    pub selection: Option<usize>,
}

/// One version of a model's textures.
#[derive(Clone, Copy)]
pub struct ModelSide<'a> {
    /// It has the model.
    pub sheet: &'a Sheet,
    /// A check of it.
    pub report: &'a Report,
    /// A page's image of the map in view, or its colour map if it has no such.
    pub texture: &'a dyn Fn(usize) -> &'a PageTexture,
    /// Those of the view.
    pub overlays: &'a Overlays,
}

/// Draws models.
pub struct ModelRenderer {
    gpu: Gpu,
    backdrop: Pass,
    solid: Pass,
    see_through: Pass,
    colour_map: wgpu::TextureView,
    white: wgpu::TextureView,
    black: wgpu::TextureView,
}

/// `Shot` of `model.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct ShotUniforms {
    to_clip: Matrix3,
    eye: Vec3,
    near: f32,
    solo: [f32; 4],
    light: Vec3,
    forced_lod: f32,
    alphas: Vec2,
    heat_scale: f32,
    selection: f32,
    is_srgb: u32,
    is_blended: u32,
    is_tinted: u32,
    is_lit: u32,
}

/// Which pixels a batch is drawn for.
#[derive(Clone, Copy, PartialEq)]
enum Layer {
    Solid,
    SeeThrough,
}

impl ModelRenderer {
    /// Starts to compile its passes, and returns at once.
    pub fn new(gpu: &Gpu) -> Self {
        use Binding::{Sampler, Texture2d};
        let bindings = [Binding::uniform::<ShotUniforms>(), Texture2d, Texture2d, Sampler, Texture2d];
        let depth = |writes: bool| Some(DepthTest { compare: wgpu::CompareFunction::GreaterEqual, writes });
        let surfaces = |writes: bool| PassDescriptor {
            instance_vectors: triangles::VECTORS_PER_TRIANGLE,
            blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            depth: depth(writes),
            ..PassDescriptor::new(files::MODEL, &bindings)
        };
        let flat = |label: &str, texel: [u8; 4]| {
            gpu.texture(label, wgpu::TextureDimension::D2, wgpu::TextureFormat::Rgba8Unorm, UVec3::ONE, &[&texel])
        };
        Self {
            gpu: gpu.clone(),
            backdrop: Pass::new(
                gpu,
                &PassDescriptor { depth: depth(false), ..PassDescriptor::new(files::MODEL_BACKDROP, &[]) },
            ),
            solid: Pass::new(gpu, &surfaces(true)),
            see_through: Pass::new(gpu, &surfaces(false)),
            colour_map: colour_map::HEAT.upload(gpu),
            white: flat("no texture", [235, 235, 235, 255]),
            black: flat("no heat", [0; 4]),
        }
    }

    /// With two sides, the first is left of the wipe. `meshes` are those of their model.
    pub fn draw(&self, meshes: &ModelMeshes, sides: &[ModelSide<'_>], shot: &ModelShot, target: &Target) {
        let width = target.size.x;
        let wipe = if sides.len() > 1 { ((shot.view.wipe * width as f32) as u32).min(width) } else { width };
        let uniforms = uniforms(shot, target.aspect());
        target.draw(&self.gpu, "model", Start::ClearedWithDepth, |recording| {
            self.backdrop.bind(&self.gpu, recording, &[]);
            recording.draw(0..3, 0..1);
            for (side, columns) in sides.iter().zip([0..wipe, wipe..width]).filter(|(_, columns)| !columns.is_empty()) {
                recording.set_scissor_rect(columns.start, 0, columns.len() as u32, target.size.y);
                for layer in [Layer::Solid, Layer::SeeThrough] {
                    for batch in &meshes.batches {
                        self.draw_batch(recording, batch, layer, side, shot, uniforms);
                    }
                }
            }
        });
    }

    fn draw_batch(
        &self,
        recording: &mut wgpu::RenderPass<'_>,
        batch: &Batch,
        layer: Layer,
        side: &ModelSide<'_>,
        shot: &ModelShot,
        mut uniforms: ShotUniforms,
    ) {
        let (texture, heat) = match (batch.page, side.overlays) {
            (None, _) => (None, None),
            (Some(page), Overlays::Neighbours(tests)) => (Some(&tests[page]), None),
            (Some(page), Overlays::Heat(heats)) => (Some((side.texture)(page)), Some(&heats[page])),
            (Some(page), Overlays::None) => (Some((side.texture)(page)), None),
        };
        let sampled = batch.page.and_then(|page| Sampled::new(side, page, shot.view.map, batch.alpha));
        let shows_art = matches!(shot.view.view, AtlasView::Colour | AtlasView::Bleed | AtlasView::Reach);
        let alpha = sampled.filter(|_| shows_art).map_or(AlphaUse::Ignored, |sampled| sampled.reading.alpha);
        uniforms.alphas = match (alpha, layer) {
            (AlphaUse::Ignored, Layer::Solid) => Vec2::new(-1.0, 2.0),
            (AlphaUse::Tested(cutoff), Layer::Solid) => Vec2::new(cutoff, 2.0),
            (AlphaUse::Ignored | AlphaUse::Tested(_), Layer::SeeThrough) => return,
            (_, Layer::Solid) => Vec2::new(NEARLY_OPAQUE, 2.0),
            (_, Layer::SeeThrough) => Vec2::new(0.0, NEARLY_OPAQUE),
        };
        uniforms.is_blended = matches!(alpha, AlphaUse::Blended | AlphaUse::Premultiplied).into();
        uniforms.is_srgb = texture.is_some_and(PageTexture::is_srgb).into();
        uniforms.is_tinted = (shows_art && sampled.is_none_or(|sampled| sampled.map == Map::Colour)).into();

        let gpu = &self.gpu;
        let last_lod = if shot.pick_lod == LodPick::Unlimited || uniforms.forced_lod >= 0.0 {
            u32::MAX
        } else {
            side.report.max_lod
        };
        let sampler = sampled.map_or_else(|| gpu.trilinear_sampler(), |sampled| sampled.sampler(gpu, last_lod));
        let image = texture.map_or(&self.white, PageTexture::view);
        let pass = if layer == Layer::Solid { &self.solid } else { &self.see_through };
        let uniforms = gpu.uniform("model shot", uniforms);
        pass.bind(gpu, recording, &[&uniforms, image, heat.unwrap_or(&self.black), &sampler, &self.colour_map]);
        recording.set_vertex_buffer(0, batch.buffer.slice(..));
        recording.draw(0..3, 0..batch.count);
    }
}

/// Those that all batches share.
fn uniforms(shot: &ModelShot, aspect: f64) -> ShotUniforms {
    let camera = shot.orbit.camera(aspect);
    let view = shot.view.view;
    let is_heatmap = matches!(view, AtlasView::Bleed | AtlasView::Reach);
    let solo =
        [AtlasView::Red, AtlasView::Green, AtlasView::Blue, AtlasView::Alpha].map(|wanted| f32::from(view == wanted));
    ShotUniforms {
        to_clip: matrix3(camera.offset_to_clip()),
        eye: camera.eye.as_vec3(),
        near: shot.orbit.distance as f32 / 1000.0,
        solo,
        light: (camera.up() * 0.7 - camera.right() * 0.3 - camera.forward).normalize().as_vec3(),
        forced_lod: if shot.pick_lod == LodPick::Forced || shot.view.lod > 0.0 { shot.view.lod } else { -1.0 },
        heat_scale: f32::from(is_heatmap) / shot.view.range,
        selection: shot.selection.map_or(-1.0, |frame| frame as f32),
        is_lit: (solo == [0.0; 4]).into(),
        ..ShotUniforms::zeroed()
    }
}

/// How one of a model's images is sampled.
#[derive(Clone, Copy)]
struct Sampled {
    /// What it holds.
    map: Map,
    reading: Reading,
    filter: Filter,
}

impl Sampled {
    /// `None` for a blank page.
    fn new(side: &ModelSide<'_>, page: usize, map: Map, alpha: AlphaUse) -> Option<Self> {
        let sheet = side.sheet;
        let map = sheet.pages[page].map_or_colour(map);
        let usage = sheet.texture_use(page, map)?;
        let sampling = side.report.conditions.sampling;
        let reading =
            usage.reading(&sheet.pages[page].maps[&map], sheet.model.as_ref()?.layouts[page].grid, alpha, sampling);
        Some(Self { map: usage.map, reading, filter: usage.sampling(sampling).filter })
    }

    fn sampler(&self, gpu: &Gpu, last_lod: u32) -> wgpu::Sampler {
        use wgpu::{AddressMode, FilterMode, MipmapFilterMode};
        let [address_mode_u, address_mode_v] = self.reading.grid.wrap.map(|wrap| match wrap {
            Wrap::Clamp => AddressMode::ClampToEdge,
            Wrap::Repeat => AddressMode::Repeat,
            Wrap::Mirror => AddressMode::MirrorRepeat,
        });
        let mode = |is_nearest: bool| if is_nearest { FilterMode::Nearest } else { FilterMode::Linear };
        gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            label: Some("model sampler"),
            address_mode_u,
            address_mode_v,
            mag_filter: mode(self.reading.is_nearest_up_close),
            min_filter: mode(self.filter == Filter::Nearest),
            mipmap_filter: if self.filter == Filter::Trilinear {
                MipmapFilterMode::Linear
            } else {
                MipmapFilterMode::Nearest
            },
            lod_max_clamp: last_lod.min(self.reading.last_level) as f32,
            ..Default::default()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shaders_structs_are_as_large_as_ours() {
        assert_eq!(files::MODEL.bytes_at(0), size_of::<ShotUniforms>());
    }
}
