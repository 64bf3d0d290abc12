//! The atlas shaders.

use crate::render::shaders::{Shader, shader};

pub const PAGE: Shader = shader!("atlas_page.wgsl");
pub const HEAT: Shader = shader!("atlas_heat.wgsl");

pub const PASSES: &[Shader] = &[PAGE, HEAT];
/// Each comes after those that it imports.
pub const PIECES: &[Shader] = &[shader!("atlas_view.wgsl")];
