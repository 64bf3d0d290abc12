//! How an engine samples an atlas: its settings, its levels, and the texels that each frame reads.

pub(crate) mod conditions;
pub(crate) mod extend;
pub(crate) mod footprint;
pub(crate) mod gutters;
pub(crate) mod isolated;
pub(crate) mod levels;
pub(crate) mod settings;
