//! The files of `shaders/`, compiled in.

/// A WGSL file: a pass, or a piece that passes import.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shader {
    /// Its name, for labels and the compiler's messages.
    pub file: &'static str,
    /// WGSL with naga_oil's `#import` and `#ifdef`.
    pub source: &'static str,
    /// The `#ifdef` names that make its variants.
    pub switches: &'static [&'static str],
}

/// A file of `shaders/`, with the names of its switches.
macro_rules! shader {
    ($file:literal $(, $switch:literal)*) => {
        Shader {
            file: $file,
            source: include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/", $file)),
            switches: &[$($switch),*],
        }
    };
}

pub(crate) const ATLAS_PAGE: Shader = shader!("atlas_page.wgsl");
pub(crate) const ATLAS_HEAT: Shader = shader!("atlas_heat.wgsl");
pub(crate) const ATLAS_SCENE: Shader = shader!("atlas_scene.wgsl");
pub(crate) const ATLAS_BORDER: Shader = shader!("atlas_border.wgsl");
pub(crate) const MODEL: Shader = shader!("model.wgsl");
pub(crate) const MODEL_BACKDROP: Shader = shader!("model_backdrop.wgsl");
pub(crate) const VOLUME_RAYMARCH: Shader = shader!(
    "volume_raymarch.wgsl",
    "FAULTS",
    "SOFTWARE",
    "BY_HAND",
    "VECTOR",
    "OTHER_LATTICE",
    "SURFACE",
    "GLOW",
    "ERROR",
    "TINT",
    "WIPE",
    "BOXES"
);
pub(crate) const VOLUME_SLICE: Shader =
    shader!("volume_slice.wgsl", "FAULTS", "SOFTWARE", "BY_HAND", "VECTOR", "OTHER_LATTICE", "ERROR");
pub(crate) const WORLD_SKY: Shader = shader!("world_sky.wgsl");
pub(crate) const WORLD_BLOCKS: Shader = shader!("world_blocks.wgsl", "OWN_DEPTH");
pub(crate) const WORLD_MARKS: Shader = shader!("world_marks.wgsl", "LINES", "OWN_DEPTH");

#[cfg(test)]
pub(crate) const PASSES: &[Shader] = &[
    ATLAS_PAGE,
    ATLAS_HEAT,
    ATLAS_SCENE,
    ATLAS_BORDER,
    MODEL,
    MODEL_BACKDROP,
    VOLUME_RAYMARCH,
    VOLUME_SLICE,
    WORLD_SKY,
    WORLD_BLOCKS,
    WORLD_MARKS,
];

/// Everything that can be imported, each after those that it imports.
pub(crate) const PIECES: &[Shader] = &[
    shader!("screen.wgsl"),
    shader!("colour.wgsl"),
    shader!("svt.wgsl"),
    shader!("svt_software.wgsl"),
    shader!("volume_sample.wgsl"),
    shader!("volume_ray.wgsl"),
    shader!("atlas_view.wgsl"),
    shader!("atlas_frame.wgsl"),
    shader!("world_view.wgsl"),
];
