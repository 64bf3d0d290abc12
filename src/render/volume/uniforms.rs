//! `Settings` of `volume_sample.wgsl`.

use bytemuck::{Pod, Zeroable};
use glam::{DAffine3, DMat3, Vec3};

use super::{Shot, SlicePlane, SvtShape};
use crate::render::shaders::{Matrix3, ScreenRays, matrix3};
use crate::support::camera::Camera;
use crate::volume::shading::content::Fire;
use crate::volume::shading::look::SUN;
use crate::volume::shading::quantity::Quantity;
use crate::volume::shading::window::ValueWindow;
use crate::volume::svt::Channel;
use crate::volume::svt::settings::Precision;

/// A shader reads a value as `(value - zero) / unit`.
#[derive(Clone, Copy)]
struct ValueScale {
    zero: f32,
    unit: f32,
}

impl From<ValueWindow> for ValueScale {
    fn from(window: ValueWindow) -> Self {
        Self { zero: window.from, unit: window.width() }
    }
}

/// A channel as a linear function of a texel.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Reading {
    lanes: [f32; 4],
    bias: f32,
    background: f32,
    padding: [f32; 2],
}

impl Reading {
    fn new(channel: &Channel, lane: usize, ValueScale { zero, unit }: ValueScale) -> Self {
        let lanes = std::array::from_fn(|index| if index == lane { channel.scale / unit } else { 0.0 });
        Self {
            lanes,
            bias: (channel.bias - zero) / unit,
            background: (channel.background - zero) / unit,
            padding: [0.0; 2],
        }
    }

    /// For the SVT and for the true volume.
    fn pair(shot: &Shot<'_>, channel: usize, scale: ValueScale) -> [Self; 2] {
        let stored = shot.svt.channel(channel);
        [stored, shot.truth.map_or(stored, |truth| &truth.channels[channel])]
            .map(|coding| Self::new(coding, shot.svt.locate(channel).1, scale))
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Faults {
    offset: f32,
    rounds_to_half: u32,
    clamps: u32,
    addressing: u32,
    last_atlas_level: u32,
    has_background_tile: u32,
    page_shift: f32,
    restarts_steps: u32,
    is_dump: u32,
    padding: [u32; 3],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct VolumeUniforms {
    shape: SvtShape,
    truth_shape: SvtShape,
    rays: ScreenRays,
    to_scene: Matrix3,
    normal_to_scene: Matrix3,
    to_truth: Matrix3,
    density: [Reading; 3],
    glow: Reading,
    true_density: [Reading; 3],
    true_glow: Reading,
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
    skips_empty_pages: u32,
    view: u32,
    wipe: f32,
    most_steps_shown: f32,
    truth_offset: Vec3,
    truth_mip_shift: i32,
    exposure: f32,
    below_window: f32,
    shortest_vector: f32,
    window_rises: u32,
    faults: Faults,
}

impl VolumeUniforms {
    /// What the raymarch and the slice both set. `scale` is that of the density.
    fn shared(shot: &Shot<'_>, scale: ValueScale) -> Self {
        let svt = shot.svt;
        let sampling = shot.sampling;
        let channel = shot.look.look.channel;
        // A vector's window is one of lengths, so its components keep their 0.
        let readings = match shot.look.look.content.quantity {
            Quantity::Channel(channel) => [Reading::pair(shot, channel, scale); 3],
            Quantity::Vector(components) => {
                components.map(|channel| Reading::pair(shot, channel, ValueScale { zero: 0.0, ..scale }))
            }
        };
        let to_truth = shot.other_lattice().map_or(DAffine3::IDENTITY, |lattice| lattice.from_svt);
        Self {
            shape: shot.textures.shape,
            truth_shape: shot.truth.map_or(shot.textures, |truth| &truth.textures).shape,
            density: readings.map(|[stored, _]| stored),
            true_density: readings.map(|[_, truth]| truth),
            shortest_vector: scale.zero / scale.unit,
            window_rises: (scale.unit > 0.0).into(),
            to_truth: matrix3(to_truth.matrix3.as_mat3()),
            truth_offset: to_truth.translation.as_vec3(),
            truth_mip_shift: shot.other_lattice().map_or(0, |lattice| lattice.fineness().log2().round() as i32),
            heat_scale: scale.unit.abs() / svt.channel(channel).span() / shot.settings.heat_range(),
            faults: Faults {
                // The shape's border is the mean of the two sides'.
                offset: sampling.offset() + svt.border.page_start() as f32 - svt.border.overlap() as f32 / 2.0,
                rounds_to_half: (sampling.coordinates == Precision::F16).into(),
                clamps: sampling.clamp_coordinates.into(),
                addressing: sampling.addressing as u32,
                last_atlas_level: svt.atlas_levels() - 1,
                has_background_tile: svt.has_background_tile().into(),
                page_shift: svt.border.page_shift() as f32,
                restarts_steps: sampling.restart_steps.into(),
                is_dump: svt.dump.is_some().into(),
                padding: [0; 3],
            },
            ..Self::zeroed()
        }
    }

    pub(crate) fn for_slice(shot: &Shot<'_>, plane: &SlicePlane, height: u32) -> Self {
        let [low, high] = shot.slice_range();
        Self {
            rays: ScreenRays::unscaled(DMat3::from_cols(plane.centre, plane.right, plane.up)),
            forced_mip: plane.mip as i32,
            data_min: plane.bounds[0].as_vec3(),
            data_max: plane.bounds[1].as_vec3(),
            pixel_angle: (2.0 * plane.up.length() / f64::from(height)) as f32,
            ..Self::shared(shot, ValueWindow::new(low, high).into())
        }
    }

    pub(crate) fn for_raymarch(shot: &Shot<'_>, camera: &Camera, screen_height: u32) -> Self {
        let Shot { svt, settings, .. } = shot;
        let look = &shot.look.look;
        let content = &look.content;
        let mut density_scale = ValueScale::from(content.window);
        if look.is_surface() {
            // The shader takes every surface for a level set's, which is negative inside.
            density_scale.unit *= -1.0;
        }
        let glow_of = |fire: &Fire| Reading::pair(shot, fire.channel, fire.window.into());
        let [glow, true_glow] = content.fire.as_ref().map_or([Reading::zeroed(); 2], glow_of);
        let fineness = shot.other_lattice().map_or(1.0, |lattice| lattice.fineness().clamp(1.0, 4.0) as f32);
        let viewpoint = look.viewpoint(camera, screen_height, settings.mip);
        let to_voxels = look.voxels_to_scene.matrix3.inverse();
        let [data_min, data_max] = shot.bounds(&viewpoint);
        let shadow_size = look.shadows.bounds.size().as_vec3();
        Self {
            rays: ScreenRays::from_camera(camera, to_voxels),
            to_scene: matrix3(look.voxels_to_scene.matrix3.as_mat3()),
            normal_to_scene: matrix3(to_voxels.transpose().as_mat3()),
            glow,
            true_glow,
            eye: viewpoint.eye.as_vec3(),
            forced_mip: settings.mip.map_or(-1, |mip| mip as i32),
            data_min: data_min.as_vec3(),
            pixel_angle: viewpoint.pixel_angle as f32,
            data_max: data_max.as_vec3(),
            step: settings.step * look.step / fineness,
            shadow_scale: (shadow_size * (1 << look.shadows.mip) as f32).recip(),
            extinction: look.extinction * settings.density,
            shadow_offset: -look.shadows.bounds.min.as_vec3() / shadow_size,
            shadow_strength: settings.density,
            sun: SUN.as_vec3(),
            // Filtering by hand fades data half a voxel into empty pages.
            skips_empty_pages: (!settings.no_skip && svt.filter.is_hardware() && !content.shows_background()).into(),
            view: shot.view().tint().unwrap_or(0),
            wipe: settings.wipe * 2.0 - 1.0,
            most_steps_shown: settings.most_steps as f32,
            exposure: settings.exposure,
            below_window: if content.window.is_two_sided { 1.0 } else { 0.0 },
            ..Self::shared(shot, density_scale)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::render::shaders::files;

    #[test]
    fn the_shaders_structs_are_as_large_as_ours() {
        for shader in [files::VOLUME_RAYMARCH, files::VOLUME_SLICE] {
            assert_eq!(shader.bytes_at(0), size_of::<VolumeUniforms>(), "{}", shader.file);
        }
    }
}
