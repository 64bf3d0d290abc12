//! Pictures of a sparse volume texture.

mod renderer;
mod settings;
mod shot;
pub(crate) mod slices;
#[cfg(test)]
mod tests;
mod textures;
mod truth;
mod uniforms;
mod variants;

pub(crate) use renderer::VolumeRenderer;
pub(crate) use settings::{RaymarchSettings, RaymarchView, TruthKind};
pub(crate) use shot::{Shot, SlicePlane};
pub(crate) use textures::{LookTextures, SvtShape, SvtTextures};
pub(crate) use truth::TruthTextures;
