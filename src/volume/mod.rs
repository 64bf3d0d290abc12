//! Volumes and their sparse volume textures (SVTs).
//!
//! A file becomes a [`Volume`] of grids. [`SvtSettings`] pick channels from it, whose
//! [`svt::TrueMips`] are cut into an [`svt::Svt`]. [`check`] holds that against the true mips.

pub mod bricks;
pub mod check;
pub mod cost;
pub mod formats;
pub mod grid;
pub mod limits;
pub mod preview;
pub mod sequence;
pub mod shading;
pub mod svt;

pub use self::formats::load;
pub use self::grid::{Grid, Volume};
pub use self::svt::settings::SvtSettings;
