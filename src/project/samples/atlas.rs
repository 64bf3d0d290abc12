//! The Atlas workspace's samples: a healthy one, and one for each cause that a check tells apart.

use super::{Sample, file};
use crate::project::asset::Asset;

macro_rules! sample {
    ($file:literal, $name:literal, $hint:literal) => {
        Sample { name: $name, hint: $hint, asset: || Asset::Atlas(file(concat!("sample:", $file))) }
    };
}

pub(crate) const SAMPLES: &[Sample] = &[
    sample!("decals.json", "Decals that bleed", "Two texels of padding: step the LOD and watch neighbours creep in."),
    sample!("decals_clean.json", "Decals with room", "The same decals in aligned cells: clean to LOD 4."),
    sample!(
        "decals_embossed.json",
        "Decals with normal maps",
        "Each map bleeds on its own: pick the normal map above the atlas."
    ),
    sample!(
        "decals_halo.json",
        "Dark halos",
        "Black under the transparent texels gives every edge a dark fringe: see the Halo view."
    ),
    sample!(
        "decals_premultiplied.json",
        "Alpha mixed up",
        "A premultiplied page that doesn't say so: soft edges are too dark."
    ),
    sample!(
        "decals_tiles_bc1.json",
        "Broken by compression",
        "Clean until BC1 puts two tiles in one block: turn Compression blocks on and zoom in."
    ),
    sample!(
        "decals_stray_alpha.json",
        "Stray alpha",
        "ASTC gives transparent texels a little alpha: zoom in on an edge in the Alpha view."
    ),
    sample!(
        "decals_tiles_mips.json",
        "A file's own mips bleed",
        "The gutters suit box mips, but this DDS file's were made with a wider filter: step the LOD."
    ),
    sample!(
        "decals_rotated.json",
        "Rotated frames wrong",
        "The rotated frames have width and height swapped: look at their rects."
    ),
    sample!(
        "decals_tiles_odd.json",
        "Odd page size",
        "The gutters are right, but the mips of a 335x207 page slide under them."
    ),
    sample!(
        "decals_tiles_faded.json",
        "Tiles that fade",
        "Opaque tiles with a transparent gutter lose their edges: step the LOD."
    ),
    sample!(
        "decals_shrunk.json",
        "Cropped by UV shrink",
        "Shrunken UVs hide the bleeding by cutting the art: see the Scene."
    ),
    sample!(
        "decals_pinned.json",
        "Blurred by a pinned LOD",
        "Sampling only LOD 3 blurs the decals close up too: see the LOD strip."
    ),
    sample!(
        "props.glb",
        "A model that seams",
        "A bake with black gutters, and mesh decals with clear ones: back away in the Model panel, then repair it."
    ),
    sample!("props_clean.glb", "A model with padding", "The same crate and drum, padded: clean to LOD 4."),
];
