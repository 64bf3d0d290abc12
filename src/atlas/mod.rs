//! Texture atlases: how their frames bleed into each other at each LOD, and making them stop.
//!
//! A file becomes a [`Sheet`] of pages and frames. [`measure`] measures every frame, [`check`] turns
//! the measurements into a report and [`diagnose`] names the causes. [`repair`] and [`pack`] make a
//! new sheet from an old one, and [`export`] writes it.

pub mod fix;
pub mod formats;
pub mod limits;
pub mod measure;
pub mod report;
pub mod sampling;
pub mod sheet;

pub use self::formats::{ReadSettings, load};
pub use self::sampling::settings::{CheckSettings, Conditions};
pub use self::sheet::map::Map;
pub use self::sheet::{Frame, MapImage, Page, Sheet};
pub use crate::texture::compression::Compression;
pub use crate::texture::rect::TexelRect;
