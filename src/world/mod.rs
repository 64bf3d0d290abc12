//! Block worlds, and which of their sections a camera can't see.
//!
//! A [`World`] hands out columns of blocks. The [`Store`] streams those near the camera and builds a
//! [`chunk::Chunk`] of mesh and occluders for each section. A [`Snapshot`] of them is what [`cull`]
//! works on, and [`truth`] casts rays to say what was really visible.

pub mod blocks;
pub mod chunk;
pub mod compare;
pub mod connections;
pub mod cull;
pub mod entity;
pub mod explain;
pub mod formats;
pub mod generate;
pub mod home;
pub mod info;
pub mod limits;
pub mod mask;
pub mod mesh;
pub mod neighbourhood;
pub mod occluders;
pub mod pick;
pub mod position;
pub mod report;
pub mod section;
pub mod slices;
pub mod snapshot;
pub mod source;
pub mod store;
pub mod survey;
pub mod tour;
pub mod truth;
pub mod views;

pub use blocks::Block;
pub use position::{BlockPos, ColumnPos, SectionPos};
pub use snapshot::Snapshot;
pub use source::{World, WorldSource};
pub use store::Store;
