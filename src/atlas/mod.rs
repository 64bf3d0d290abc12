//! Texture atlases, and how their frames bleed into each other at each LOD.
//!
//! A file becomes a [`Sheet`] of pages and frames. [`bleed`] measures every frame, and [`check`]
//! turns the measurements into a report.

pub mod bleed;
pub mod check;
pub mod footprint;
pub mod formats;
pub mod info;
pub mod limits;
pub mod mips;
pub mod neighbours;
pub mod rect;
pub mod ring;
pub mod settings;
pub mod sheet;

pub use formats::load;
pub use rect::TexelRect;
pub use settings::{CheckSettings, GridSettings};
pub use sheet::{Frame, Page, Sheet};
