//! The volume shaders.

use crate::render::shaders::{Shader, shader};

pub const RAYMARCH: Shader =
    shader!("volume_raymarch.wgsl", "FAULTS", "SOFTWARE", "SURFACE", "GLOW", "ERROR", "TINT", "WIPE", "BOXES");
pub const SLICE: Shader = shader!("volume_slice.wgsl", "FAULTS", "SOFTWARE", "ERROR");

pub const PASSES: &[Shader] = &[RAYMARCH, SLICE];
/// Each comes after those that it imports.
pub const PIECES: &[Shader] =
    &[shader!("svt.wgsl"), shader!("svt_software.wgsl"), shader!("volume_sample.wgsl"), shader!("volume_ray.wgsl")];
