//! Pictures of a sparse volume texture.

mod renderer;
mod settings;
pub mod shaders;
pub mod slices;
mod textures;
mod uniforms;

pub use renderer::{Shot, SlicePlane, VolumeRenderer};
pub use settings::{RaymarchSettings, RaymarchView};
pub use textures::{LookTextures, SvtShape, SvtTextures, TruthTextures};
