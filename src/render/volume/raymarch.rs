//! The raymarch: one full-screen pass that goes through the page table and lets the sampler filter,
//! as an engine would. Resampling to a dense texture first was rejected, since it would hide the very
//! seams that this is for.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Vec3};
use rustc_hash::FxHashMap;

use super::{LookTextures, RaymarchSettings, RaymarchView, SvtShape, SvtTextures};
use crate::render::pass::{Binding, Pass, PassDescriptor};
use crate::render::shaders::{Matrix3, Rays, matrix3};
use crate::render::target::Start;
use crate::render::{Gpu, Target, colour_map};
use crate::support::camera::Camera;
use crate::volume::light::peak_deviation;
use crate::volume::look::SUN;
use crate::volume::svt::Svt;

/// All that one picture depends on.
pub struct Shot<'a> {
    pub svt: &'a Svt,
    pub textures: &'a SvtTextures,
    pub look: &'a LookTextures,
    /// From [`SvtTextures::upload_truth`]. Without it an error view shows the shaded picture.
    pub truth: Option<&'a SvtTextures>,
    pub settings: RaymarchSettings,
    pub camera: Camera,
    /// The height in pixels that automatic mips are chosen for, whatever the target's.
    pub screen_height: u32,
}

pub struct Raymarcher {
    gpu: Gpu,
    /// Each variant is compiled when it is first needed.
    passes: FxHashMap<Vec<&'static str>, Pass>,
    colour_map: wgpu::TextureView,
    sampler: wgpu::Sampler,
}

impl Raymarcher {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            gpu: gpu.clone(),
            passes: FxHashMap::default(),
            colour_map: colour_map::HEAT.upload(gpu),
            sampler: gpu.trilinear_sampler(),
        }
    }

    /// Draws some rows of the picture, and leaves the others as they are.
    pub fn draw(&mut self, shot: &Shot<'_>, target: &Target, rows: Range<u32>) {
        let (gpu, look) = (&self.gpu, &shot.look.look);
        let truth = shot.truth.filter(|_| shot.settings.view == RaymarchView::Bleed);
        let switches = [("SURFACE", look.is_surface), ("GLOW", look.emission.is_some()), ("BLEED", truth.is_some())];
        let switches = switches.into_iter().filter_map(|(name, is_on)| is_on.then_some(name)).collect();
        let pass = self.passes.entry(switches).or_insert_with_key(|switches| {
            use Binding::{PageTable, Sampler, Texture2d, Texture3d, Uniform};
            let bindings =
                [Uniform, PageTable, Texture3d, Texture3d, Texture3d, PageTable, Texture3d, Texture2d, Sampler];
            Pass::new(gpu, &PassDescriptor { switches, ..PassDescriptor::new(super::shaders::RAYMARCH, &bindings) })
        });
        let truth = truth.unwrap_or(shot.textures);
        let [attribute, glow_attribute] =
            [look.channel, look.emission.unwrap_or(look.channel)].map(|channel| shot.svt.locate(channel).0);
        let uniforms = gpu.uniform(Uniforms::of(shot, truth.shape));
        target.draw(gpu, Start::Kept, |recording| {
            let SvtTextures { page_table, atlases, .. } = shot.textures;
            pass.bind(
                gpu,
                recording,
                &[
                    &uniforms,
                    page_table,
                    &atlases[attribute],
                    &atlases[glow_attribute],
                    &shot.look.shadows,
                    &truth.page_table,
                    &truth.atlases[attribute],
                    &self.colour_map,
                    &self.sampler,
                ],
            );
            recording.set_scissor_rect(0, rows.start, target.size.x, rows.len() as u32);
            recording.draw(0..3, 0..1);
        });
    }
}

/// `Reading` of `volume_raymarch.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Reading {
    lanes: [f32; 4],
    bias: [f32; 4],
}

impl Reading {
    /// Reads a channel as `(value - zero) / peak`.
    fn new(svt: &Svt, index: usize, zero: f32) -> Self {
        let (channel, mut lanes) = (svt.channel(index), [0.0; 4]);
        let peak = peak_deviation(channel.range, channel.background);
        lanes[svt.locate(index).1] = channel.scale / peak;
        Self { lanes, bias: [(channel.bias - zero) / peak; 4] }
    }
}

/// `Settings` of `volume_raymarch.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Uniforms {
    shape: SvtShape,
    truth_shape: SvtShape,
    rays: Rays,
    to_scene: Matrix3,
    normal_to_scene: Matrix3,
    density: Reading,
    glow: Reading,
    eye: Vec3,
    forced_mip: i32,
    data_min: Vec3,
    pixel_angle: f32,
    data_max: Vec3,
    step: f32,
    shadow_scale: Vec3,
    extinction: f32,
    shadow_offset: Vec3,
    shadow_strength: f32,
    sun: Vec3,
    heat_scale: f32,
    skips_empty_pages: [u32; 4],
}

impl Uniforms {
    fn of(shot: &Shot<'_>, truth_shape: SvtShape) -> Self {
        let Shot { svt, settings, camera, .. } = shot;
        let look = &shot.look.look;
        let to_voxels = look.voxels_to_scene.inverse();
        let (channel, glow) = (svt.channel(look.channel), look.emission.unwrap_or(look.channel));
        let last_mip = svt.layout.mips() - 1;

        // A mip spreads data by up to one and a half of its voxels, and a fallback can use any mip.
        let spread = 1.5 * f64::from(1 << last_mip);
        let table_extent = (svt.layout.pages * svt.layout.tile).as_dvec3();
        let [data_min, data_max] = [look.data.min.as_dvec3() - spread, look.data.max.as_dvec3() + 1.0 + spread];
        let inside_table = |corner: DVec3| {
            if look.data.is_empty() { Vec3::ZERO } else { corner.clamp(DVec3::ZERO, table_extent).as_vec3() }
        };
        let shadow_size = look.shadows.bounds.size().as_vec3();
        Self {
            shape: shot.textures.shape,
            truth_shape,
            rays: Rays::of(camera, to_voxels.matrix3),
            to_scene: matrix3(look.voxels_to_scene.matrix3.as_mat3()),
            normal_to_scene: matrix3(to_voxels.matrix3.transpose().as_mat3()),
            density: Reading::new(svt, look.channel, if look.is_surface { 0.0 } else { channel.background }),
            glow: Reading::new(svt, glow, svt.channel(glow).background),
            eye: to_voxels.transform_point3(camera.eye).as_vec3(),
            forced_mip: settings.mip.map_or(-1, |mip| mip.min(last_mip) as i32),
            data_min: inside_table(data_min),
            pixel_angle: (2.0 * camera.half_extent().y / f64::from(shot.screen_height)) as f32,
            data_max: inside_table(data_max),
            step: settings.step,
            shadow_scale: (shadow_size * (1 << look.shadows.mip) as f32).recip(),
            extinction: look.extinction * settings.density,
            shadow_offset: -look.shadows.bounds.min.as_vec3() / shadow_size,
            shadow_strength: settings.density,
            sun: SUN.as_vec3(),
            heat_scale: peak_deviation(channel.range, channel.background) / channel.span() / settings.range,
            skips_empty_pages: [u32::from(!settings.no_skip); 4],
        }
    }
}
