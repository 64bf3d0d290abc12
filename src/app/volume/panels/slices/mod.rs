//! The panels that show one layer of something 3D.

pub(crate) mod page_table;
pub(crate) mod sampled;
pub(crate) mod slice_view;
pub(crate) mod tile_atlas;
