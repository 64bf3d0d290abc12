//! The atlas shaders.

use crate::render::shaders::{Shader, shader};

pub const PAGE: Shader = shader!("atlas_page.wgsl");
pub const HEAT: Shader = shader!("atlas_heat.wgsl");
pub const SCENE: Shader = shader!("atlas_scene.wgsl");

pub const PASSES: &[Shader] = &[PAGE, HEAT, SCENE];
/// Each comes after those that it imports.
pub const PIECES: &[Shader] = &[shader!("atlas_view.wgsl"), shader!("atlas_frame.wgsl")];
