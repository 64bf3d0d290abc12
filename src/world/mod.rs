//! Block worlds, and which of their sections a camera can't see.
//!
//! A [`World`] hands out columns of blocks. The [`Store`] streams those near the camera and builds a
//! [`store::built_section::BuiltSection`] of mesh and occluders for each section. A [`Snapshot`] of them is what [`cull`]
//! works on, and [`truth`] casts rays to say what was really visible.

pub mod blocks;
pub mod cull;
pub mod formats;
pub mod generate;
pub mod limits;
pub mod report;
pub mod source;
pub mod store;
pub mod views;

pub use self::blocks::Block;
pub use self::blocks::position::{BlockPos, ColumnPos, SectionPos};
pub use self::source::{World, WorldSource};
pub use self::store::Store;
pub use self::store::snapshot::Snapshot;
