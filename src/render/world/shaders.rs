//! The world shaders.

use crate::render::shaders::{Shader, shader};

pub const SKY: Shader = shader!("world_sky.wgsl");
pub const BLOCKS: Shader = shader!("world_blocks.wgsl");
pub const MARKS: Shader = shader!("world_marks.wgsl", "LINES");

pub const PASSES: &[Shader] = &[SKY, BLOCKS, MARKS];
/// Each comes after those that it imports.
pub const PIECES: &[Shader] = &[shader!("world_view.wgsl")];
