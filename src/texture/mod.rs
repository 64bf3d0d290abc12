//! Textures, whatever they show: texels, mips, block compression, and the files that hold them.

mod addressing;
pub mod compression;
pub(crate) mod dds_file;
pub(crate) mod deep;
pub(crate) mod images;
pub(crate) mod ktx2_file;
mod meaning;
pub mod mips;
pub mod rect;
pub mod texels;

pub use self::addressing::Addressing;
pub use self::compression::Compression;
pub use self::meaning::Meaning;
pub use self::rect::TexelRect;
