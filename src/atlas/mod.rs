//! Texture atlases: how their frames bleed into each other at each LOD, and making them stop.
//!
//! A file becomes a [`Sheet`] of pages and frames. [`measure`] measures every frame, [`check`] turns
//! the measurements into a report and [`diagnose`] names the causes. [`repair`] and [`pack`] make a
//! new sheet from an old one, and [`export`] writes it.

pub mod alone;
pub mod alpha;
pub mod check;
pub mod compress;
pub mod deep;
pub mod diagnose;
pub mod encoding;
pub mod explain;
pub mod export;
pub mod extend;
pub mod footprint;
pub mod formats;
pub mod gutters;
pub mod html;
pub mod info;
pub mod levels;
pub mod limits;
pub mod map;
pub mod measure;
pub mod mips;
pub mod neighbours;
pub mod outcome;
pub mod pack;
pub mod rect;
pub mod repair;
pub mod settings;
pub mod sheet;
pub mod strip;
pub mod texels;

pub use compress::Compression;
pub use formats::load;
pub use map::Map;
pub use rect::TexelRect;
pub use settings::{CheckSettings, Conditions, ReadSettings};
pub use sheet::{Frame, Page, Sheet, Texture};
