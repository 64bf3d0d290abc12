//! The raymarch and the slice: full-screen passes that go through the page table and let the sampler
//! filter, as an engine would. Resampling to a dense texture first was rejected, since it would hide the
//! very seams that this is for.

use std::ops::Range;

use super::uniforms::VolumeUniforms;
use super::variants::{Passes, Variant};
use super::{RaymarchView, Shot, SlicePlane};
use crate::render::target::Start;
use crate::render::{Gpu, Target, colour_map};
use crate::support::camera::Camera;

pub(crate) struct VolumeRenderer {
    gpu: Gpu,
    passes: Passes,
    heat_map: wgpu::TextureView,
    value_map: wgpu::TextureView,
    category_map: wgpu::TextureView,
    sampler: wgpu::Sampler,
}

impl VolumeRenderer {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        let [heat_map, value_map, category_map] =
            [&colour_map::HEAT, &colour_map::VALUE, &colour_map::CATEGORY].map(|map| map.upload(gpu));
        Self {
            gpu: gpu.clone(),
            passes: Passes::default(),
            heat_map,
            value_map,
            category_map,
            sampler: gpu.trilinear_sampler(),
        }
    }

    /// Starts to compile what [`Self::raymarch`] needs for this shot, which would otherwise wait for it.
    pub(crate) fn prepare_raymarch(&mut self, shot: &Shot<'_>) {
        self.passes.get_or_compile(&self.gpu, &Variant::for_raymarch(shot));
    }

    /// The same for [`Self::slice`].
    pub(crate) fn prepare_slice(&mut self, shot: &Shot<'_>) {
        self.passes.get_or_compile(&self.gpu, &Variant::for_slice(shot));
    }

    /// Draws some rows of the picture, and leaves the others as they are. Automatic mips are chosen for
    /// a screen of `screen_height` pixels, whatever the target's.
    pub(crate) fn raymarch(
        &mut self,
        shot: &Shot<'_>,
        camera: &Camera,
        screen_height: u32,
        target: &Target,
        rows: Range<u32>,
    ) {
        let is_heatmap = shot.view().is_error() || shot.view() == RaymarchView::Steps;
        let map = if is_heatmap { &self.heat_map } else { &self.category_map }.clone();
        let uniforms = VolumeUniforms::for_raymarch(shot, camera, screen_height);
        self.draw(&Variant::for_raymarch(shot), shot, uniforms, &map, target, rows);
    }

    /// Errors for a view of errors, and values for any other.
    pub(crate) fn slice(&mut self, shot: &Shot<'_>, plane: &SlicePlane, target: &Target) {
        let map = if shot.view().is_error() { &self.heat_map } else { &self.value_map }.clone();
        let uniforms = VolumeUniforms::for_slice(shot, plane, target.size.y);
        self.draw(&Variant::for_slice(shot), shot, uniforms, &map, target, 0..target.size.y);
    }

    fn draw(
        &mut self,
        variant: &Variant,
        shot: &Shot<'_>,
        uniforms: VolumeUniforms,
        map: &wgpu::TextureView,
        target: &Target,
        rows: Range<u32>,
    ) {
        let gpu = &self.gpu;
        let look = &shot.look.look;
        let pass = self.passes.get_or_compile(gpu, variant);
        let stored = shot.textures;
        let truth = shot.truth.map_or(shot.textures, |truth| &truth.textures);
        let [density, glow] =
            [look.channel, look.emission.unwrap_or(look.channel)].map(|channel| shot.svt.locate(channel).0);
        let uniforms = gpu.uniform("volume settings", uniforms);
        target.draw(gpu, "volume", Start::Kept, |recording| {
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
