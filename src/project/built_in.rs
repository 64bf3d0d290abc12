//! The files of `sample_data/`, and the `sample:` paths that name them. `tools/make_samples.py` makes them.

use std::path::Path;

use crate::support::Source;
use crate::support::source::{BUILT_IN_PREFIX, Bundle};

/// Files of `sample_data/`, compiled in.
macro_rules! bundle {
    ($($name:literal),* $(,)?) => { &[$(($name, include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/sample_data/", $name)))),*] };
}

const VOLUME_FILES: Bundle = bundle![
    "smoke_plume.vdb",
    "fireball_01.vdb",
    "fireball_02.vdb",
    "fireball_03.vdb",
    "fireball_04.vdb",
    "fireball_05.vdb",
    "fireball_06.vdb",
    "fireball_07.vdb",
    "fireball_08.vdb",
];

const ATLAS_FILES: Bundle = bundle![
    "decals.json",
    "decals.png",
    "decals_clean.json",
    "decals_clean.png",
    "decals_embossed.json",
    "decals_embossed.png",
    "decals_embossed_normal.png",
    "decals_halo.json",
    "decals_halo.png",
    "decals_pinned.json",
    "decals_premultiplied.json",
    "decals_premultiplied.png",
    "decals_rotated.json",
    "decals_rotated.png",
    "decals_shrunk.json",
    "decals_stray_alpha.json",
    "decals_tiles_bc1.json",
    "decals_tiles_bc1.png",
    "decals_tiles_faded.json",
    "decals_tiles_faded.png",
    "decals_tiles_mips.dds",
    "decals_tiles_mips.json",
    "decals_tiles_odd.json",
    "decals_tiles_odd.png",
    "props.glb",
    "props_clean.glb",
];

/// The file at a path, or the built-in sample for a path such as `sample:decals.json`.
pub fn source_at(path: &Path) -> Source {
    built_in_at(path).unwrap_or_else(|| path.into())
}

fn built_in_at(path: &Path) -> Option<Source> {
    static BUNDLES: [Bundle; 2] = [VOLUME_FILES, ATLAS_FILES];
    let name = path.to_str()?.strip_prefix(BUILT_IN_PREFIX)?;
    BUNDLES.iter().find_map(|bundle| Source::built_in(bundle, name))
}
