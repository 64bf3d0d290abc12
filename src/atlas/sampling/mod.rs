//! How an engine samples an atlas: its settings, its levels, and the texels that each frame reads.

pub mod alone;
pub mod footprint;
pub mod levels;
pub mod settings;
pub mod strip;
