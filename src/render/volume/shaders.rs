//! The volume shaders.

use crate::render::shaders::{Shader, shader};

pub const RAYMARCH: Shader = shader!("volume_raymarch.wgsl", "SURFACE", "GLOW", "BLEED");

pub const PASSES: &[Shader] = &[RAYMARCH];
/// Each comes after those that it imports.
pub const PIECES: &[Shader] = &[shader!("svt.wgsl"), shader!("svt_seam.wgsl")];
