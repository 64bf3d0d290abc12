//! Pictures of a sparse volume texture.

mod renderer;
mod settings;
mod shot;
pub mod slices;
#[cfg(test)]
mod tests;
mod textures;
mod uniforms;
mod variants;

pub use renderer::VolumeRenderer;
pub use settings::{RaymarchSettings, RaymarchView, TruthPrecision};
pub use shot::{Shot, SlicePlane};
pub use textures::{LookTextures, SvtShape, SvtTextures, TruthTextures};
