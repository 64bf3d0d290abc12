//! The panels that show one layer of something 3D.

pub mod page_table;
pub mod sampled;
pub mod slice_view;
pub mod tile_atlas;
