//! The WGSL sources, and joining a pass with the pieces that it imports.

pub(super) mod files;
#[cfg(test)]
mod tests;

use std::sync::{LazyLock, Mutex, PoisonError};

use bytemuck::{Pod, Zeroable};
use glam::{DMat3, Mat3A, Vec3A};
use naga_oil::compose::{ComposableModuleDescriptor, Composer, NagaModuleDescriptor, ShaderDefValue};

pub(crate) use self::files::Shader;
use crate::support::camera::Camera;

/// With every piece added. Making it is most of the time that a first shader takes.
static COMPOSER: LazyLock<Result<Mutex<Composer>, String>> = LazyLock::new(|| {
    let mut composer = Composer::default();
    for piece in files::PIECES {
        let descriptor =
            ComposableModuleDescriptor { source: piece.source, file_path: piece.file, ..Default::default() };
        if let Err(error) = composer.add_composable_module(descriptor) {
            return Err(error.emit_to_string(&composer));
        }
    }
    Ok(Mutex::new(composer))
});

/// Does now the part of composing that needs no device, for a caller that would otherwise be idle.
pub(crate) fn warm_up() {
    LazyLock::force(&COMPOSER);
}

impl Shader {
    /// The validated variant with these switches on, or the compiler's message.
    pub(crate) fn compose(&self, switches: &[&str]) -> Result<wgpu::naga::Module, String> {
        // The composer would take a misspelt switch for one that is off.
        if let Some(unknown) = switches.iter().find(|switch| !self.switches.contains(switch)) {
            return Err(format!("{} has no switch {unknown}", self.file));
        }
        let mut composer = COMPOSER.as_ref()?.lock().unwrap_or_else(PoisonError::into_inner);
        let shader_defs = switches.iter().map(|switch| ((*switch).to_owned(), ShaderDefValue::Bool(true))).collect();
        let descriptor =
            NagaModuleDescriptor { source: self.source, file_path: self.file, shader_defs, ..Default::default() };
        composer.make_naga_module(descriptor).map_err(|error| error.emit_to_string(&composer))
    }
}

#[cfg(test)]
impl Shader {
    /// The bytes that naga lays out for a binding of group 0; for an array with no fixed length, one element's.
    pub(super) fn bytes_at(&self, binding: u32) -> usize {
        let module = self.compose(&[]).unwrap();
        let place = Some(wgpu::naga::ResourceBinding { group: 0, binding });
        let (_, variable) = module.global_variables.iter().find(|(_, variable)| variable.binding == place).unwrap();
        module.types[variable.ty].inner.size(module.to_ctx()) as usize
    }
}

/// A `mat3x3f`, whose columns are padded to four floats.
pub(crate) type Matrix3 = [[f32; 4]; 3];

pub(crate) fn matrix3(matrix: impl Into<Mat3A>) -> Matrix3 {
    let Mat3A { x_axis, y_axis, z_axis } = matrix.into();
    [x_axis, y_axis, z_axis].map(|column: Vec3A| column.extend(0.0).to_array())
}

/// `Rays` of `screen.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct ScreenRays(Matrix3);

impl ScreenRays {
    /// A camera's rays, taken into another space by `transform`.
    pub(crate) fn from_camera(camera: &Camera, transform: DMat3) -> Self {
        let half = camera.half_extent();
        let rays = transform * DMat3::from_cols(camera.forward, camera.right() * half.x, camera.up() * half.y);
        // Only directions matter, so the scale is chosen to suit `f32`.
        Self::unscaled(rays / rays.x_axis.length())
    }

    /// The columns are forward, right and up.
    pub(crate) fn unscaled(rays: DMat3) -> Self {
        Self(matrix3(rays.as_mat3()))
    }
}
