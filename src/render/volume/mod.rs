//! Pictures of a sparse volume texture.

mod raymarch;
mod settings;
pub mod shaders;
pub mod slices;
mod textures;

pub use raymarch::{Raymarcher, Shot};
pub use settings::{RaymarchSettings, RaymarchView};
pub use textures::{LookTextures, SvtShape, SvtTextures};
