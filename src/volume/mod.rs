//! Volumes and their sparse volume textures (SVTs).
//!
//! A file becomes a [`Volume`] of grids. [`SvtSettings`] pick channels from it, whose
//! [`svt::TrueMips`] are cut into an [`svt::Svt`]. [`check`] holds that against the true mips.

pub mod bounds;
pub mod bricks;
pub mod check;
pub mod cost;
pub mod crop;
pub mod formats;
pub mod grid;
pub mod grouping;
pub mod info;
pub mod inspect;
pub mod light;
pub mod limits;
pub mod look;
pub mod preview;
pub mod reduce;
pub mod sequence;
pub mod settings;
pub mod statistics;
pub mod svt;
pub mod tree;

pub use formats::load;
pub use grid::{Grid, Volume};
pub use settings::SvtSettings;
