//! Changing the texels round and under a frame's art, as an engine's importer does and as a fix does.

pub(crate) mod cutoff;
pub(crate) mod cutter;
pub(crate) mod extend;
pub(crate) mod fill;
pub(crate) mod gutters;
pub(crate) mod import;
pub(crate) mod isolated;
