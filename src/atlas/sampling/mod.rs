//! How an engine samples an atlas: its settings, its levels, and the texels that each frame reads.

pub mod extend;
pub mod footprint;
pub mod gutters;
pub mod isolated;
pub mod levels;
pub mod resolved;
pub mod settings;
