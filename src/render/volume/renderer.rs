//! The raymarch and the slice: full-screen passes that go through the page table and let the sampler
//! filter, as an engine would. Resampling to a dense texture first was rejected, since it would hide the
//! very seams that this is for.

use std::ops::Range;
use std::time::{Duration, Instant};

use super::uniforms::VolumeUniforms;
use super::variants::{Passes, Variant};
use super::{RaymarchView, Shot, SlicePlane};
use crate::render::target::Start;
use crate::render::{Gpu, Target, colour_map};
use crate::support::camera::Camera;
use crate::support::{Progress, Result};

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

    /// Draws the whole picture a band of rows at a time, since a driver resets a GPU that spends two seconds on one draw.
    pub(crate) fn raymarch_in_bands(
        &mut self,
        shot: &Shot<'_>,
        camera: &Camera,
        target: &Target,
        progress: &Progress,
    ) -> Result<()> {
        const BAND_TIME: Duration = Duration::from_millis(100);
        /// The rows ahead may be far slower than those that were timed, which can be all sky.
        const MOST_PIXELS: u32 = 1 << 17;
        let height = target.size.y;
        let most_rows = (MOST_PIXELS / target.size.x).max(1);
        let mut band = most_rows.div_ceil(8);
        let mut done = 0;
        progress.begin("Drawing", height as usize)?;
        while done < height {
            let rows = done..(done + band).min(height);
            let start = Instant::now();
            self.raymarch(shot, camera, height, target, rows.clone());
            self.gpu.wait()?;
            band = if start.elapsed() < BAND_TIME { (2 * band).min(most_rows) } else { band.div_ceil(2) };
            done = rows.end;
            progress.advance(rows.len())?;
        }
        Ok(())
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
        let [density, glow] = [look.channel, look.content.fire.as_ref().map_or(look.channel, |fire| fire.channel)]
            .map(|channel| shot.svt.locate(channel).0);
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
