//! The raymarch and the slice: full-screen passes that go through the page table and let the sampler
//! filter, as an engine would. Resampling to a dense texture first was rejected, since it would hide the
//! very seams that this is for.

use std::ops::Range;

use glam::DVec3;
use rustc_hash::FxHashMap;

use super::uniforms::Uniforms;
use super::{LookTextures, RaymarchSettings, RaymarchView, SvtTextures, TruthTextures, shaders};
use crate::render::pass::{Binding, Pass, PassDescriptor};
use crate::render::shaders::Shader;
use crate::render::target::Start;
use crate::render::{Gpu, Target, colour_map};
use crate::support::camera::Camera;
use crate::volume::settings::{Addressing, Sampling};
use crate::volume::svt::{Svt, Viewpoint};

/// All that a picture depends on, but for where it is seen from.
#[derive(Clone, Copy)]
pub struct Shot<'a> {
    pub svt: &'a Svt,
    pub textures: &'a SvtTextures,
    pub look: &'a LookTextures,
    /// Without it, a view that needs it shows the shaded picture.
    pub truth: Option<&'a TruthTextures>,
    pub sampling: Sampling,
    pub settings: RaymarchSettings,
}

/// A rectangle through the volume, in voxels of mip 0 from the SVT's origin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SlicePlane {
    pub centre: DVec3,
    /// From the centre to the picture's right edge, and to its top.
    pub right: DVec3,
    pub up: DVec3,
    /// What lies outside these corners isn't drawn.
    pub bounds: [DVec3; 2],
    pub mip: u32,
}

impl Shot<'_> {
    /// The view that can be drawn with what there is.
    pub fn view(&self) -> RaymarchView {
        if self.settings.view.needs_truth() && self.truth.is_none() { RaymarchView::Shaded } else { self.settings.view }
    }

    /// The corners of the part that is marched, in voxels from the SVT's origin.
    pub fn bounds(&self, viewpoint: &Viewpoint) -> [DVec3; 2] {
        let (layout, data) = (self.svt.layout, self.look.look.data);
        if data.is_empty() {
            return [DVec3::ZERO; 2];
        }
        let ([low, high], table) =
            ([data.min.as_dvec3(), data.max.as_dvec3() + 1.0], (layout.pages * layout.tile).as_dvec3());
        // A mip spreads data by up to one and a half of its voxels. A fallback can use any mip, and a fault
        // can put data anywhere in a tile.
        let farthest = (low - viewpoint.eye).abs().max((high - viewpoint.eye).abs()).length();
        let spread = if self.has_faults() || self.svt.border == 0 || self.sampling.resident.is_some() {
            1.5 * f64::from(1 << (layout.mips - 1)) + f64::from(layout.tile)
        } else {
            1.5 * f64::from(1 << viewpoint.mip_at(farthest).min(layout.mips - 1))
        };
        let mut bounds = match self.sampling.addressing {
            Addressing::Background => [low - spread, high + spread].map(|corner| corner.clamp(DVec3::ZERO, table)),
            Addressing::Clamp | Addressing::Wrap | Addressing::Mirror => [-table, 2.0 * table],
        };
        if let Some(axis) = self.settings.clip.map(|axis| axis as usize) {
            let plane = low[axis] + (high[axis] - low[axis]) * f64::from(self.settings.clip_at);
            bounds[usize::from(viewpoint.eye[axis] > plane)][axis] = plane;
        }
        bounds
    }

    fn has_faults(&self) -> bool {
        let is_unusual = self.svt.has_atlas_mips() || !self.svt.has_background_tile();
        is_unusual || self.sampling.moves_samples() || self.sampling.addressing != Addressing::Background
    }
}

pub struct VolumeRenderer {
    gpu: Gpu,
    /// By file and switches. Each variant is compiled when it is first needed.
    passes: FxHashMap<(&'static str, Vec<&'static str>), Pass>,
    heat_map: wgpu::TextureView,
    value_map: wgpu::TextureView,
    category_map: wgpu::TextureView,
    sampler: wgpu::Sampler,
}

impl VolumeRenderer {
    pub fn new(gpu: &Gpu) -> Self {
        let [heat_map, value_map, category_map] =
            [&colour_map::HEAT, &colour_map::VALUE, &colour_map::CATEGORY].map(|map| map.upload(gpu));
        Self {
            gpu: gpu.clone(),
            passes: FxHashMap::default(),
            heat_map,
            value_map,
            category_map,
            sampler: gpu.trilinear_sampler(),
        }
    }

    /// Draws some rows of the picture, and leaves the others as they are. Automatic mips are chosen for
    /// a screen of `screen_height` pixels, whatever the target's.
    pub fn raymarch(
        &mut self,
        shot: &Shot<'_>,
        camera: &Camera,
        screen_height: u32,
        target: &Target,
        rows: Range<u32>,
    ) {
        let (view, look) = (shot.view(), &shot.look.look);
        let switches = [
            ("SOFTWARE", shot.settings.software_filter || view.is_error()),
            ("SURFACE", look.is_surface),
            ("GLOW", look.emission.is_some() && !look.is_surface && !view.is_error()),
            ("ERROR", view.is_error()),
            ("TINT", view.tint().is_some()),
            ("WIPE", view == RaymarchView::Wipe),
            ("BOXES", shot.settings.tile_boxes),
        ];
        let map =
            if view.is_error() || view == RaymarchView::Steps { &self.heat_map } else { &self.category_map }.clone();
        self.draw(
            shaders::RAYMARCH,
            &switches,
            shot,
            (Uniforms::of_raymarch(shot, camera, screen_height), &map),
            target,
            rows,
        );
    }

    /// Errors for a view of errors, and values for any other.
    pub fn slice(&mut self, shot: &Shot<'_>, plane: &SlicePlane, target: &Target) {
        let is_error = shot.view().is_error();
        let map = if is_error { &self.heat_map } else { &self.value_map }.clone();
        let uniforms = Uniforms::of_slice(shot, plane, target.size.y);
        self.draw(
            shaders::SLICE,
            &[("SOFTWARE", is_error), ("ERROR", is_error)],
            shot,
            (uniforms, &map),
            target,
            0..target.size.y,
        );
    }

    fn draw(
        &mut self,
        shader: Shader,
        switches: &[(&'static str, bool)],
        shot: &Shot<'_>,
        (uniforms, map): (Uniforms, &wgpu::TextureView),
        target: &Target,
        rows: Range<u32>,
    ) {
        let (gpu, look) = (&self.gpu, &shot.look.look);
        let switches = switches
            .iter()
            .copied()
            .chain([("FAULTS", shot.has_faults())])
            .filter_map(|(name, is_on)| is_on.then_some(name))
            .collect();
        let pass = self.passes.entry((shader.file, switches)).or_insert_with_key(|(_, switches)| {
            use Binding::{PageTable, Sampler, Texture2d, Texture3d, Unfiltered3d, Uniform};
            let bindings = [
                Uniform,
                PageTable,
                Texture3d,
                Texture3d,
                Texture3d,
                PageTable,
                Unfiltered3d,
                Unfiltered3d,
                Texture2d,
                Sampler,
            ];
            Pass::new(gpu, &PassDescriptor { switches, ..PassDescriptor::new(shader, &bindings) })
        });
        let (stored, truth) = (shot.textures, shot.truth.map_or(shot.textures, |truth| &truth.textures));
        let [density, glow] =
            [look.channel, look.emission.unwrap_or(look.channel)].map(|channel| shot.svt.locate(channel).0);
        let uniforms = gpu.uniform(uniforms);
        target.draw(gpu, Start::Kept, |recording| {
            pass.bind(
                gpu,
                recording,
                &[
                    &uniforms,
                    &stored.page_table,
                    &stored.atlases[density],
                    &stored.atlases[glow],
                    &shot.look.shadows,
                    &truth.page_table,
                    &truth.atlases[density],
                    &truth.atlases[glow],
                    map,
                    &self.sampler,
                ],
            );
            recording.set_scissor_rect(0, rows.start, target.size.x, rows.len() as u32);
            recording.draw(0..3, 0..1);
        });
    }
}
