//! Textures, whatever they show: texels, mips, block compression, and the files that hold them.

mod addressing;
pub(crate) mod compression;
pub(crate) mod dds_file;
pub(crate) mod deep;
pub(crate) mod images;
pub(crate) mod ktx2_file;
mod meaning;
pub(crate) mod mips;
pub(crate) mod rect;
pub(crate) mod texels;

pub use self::addressing::Addressing;
pub use self::compression::Compression;
pub use self::meaning::Meaning;
pub use self::mips::{Kernel, Recipe};
pub use self::rect::TexelRect;
pub use self::texels::{Texel, Texels};
