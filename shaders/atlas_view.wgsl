// What the passes of the atlas view share. Positions are in texels of LOD 0.
#define_import_path seamscope::atlas_view

struct View {
    // The position at the middle of the screen, and the texels from there to its edges.
    centre: vec2f,
    half_extent: vec2f,
    page_size: vec2f,
    texels_per_pixel: f32,
    lod: f32,
    // Shows one channel as grey; all 0 for colour.
    solo: vec4f,
    // Takes reach and bleed to a share of the heatmap's range; all 0 for no heatmap.
    heat_scale: vec2f,
    // The same for halo.
    halo_scale: f32,
    // The pixel column left of which the reference texture is shown.
    wipe: f32,
    // The texels from one line of the block grid to the next; 0 for no grid.
    block_pitch: vec2f,
    outline_opacity: f32,
    // LODs 0 to this have rings.
    last_measured_lod: u32,
    is_premultiplied: u32,
    // Alpha isn't coverage: in the neighbour test, and in every map but the colour.
    is_opaque: u32,
    is_srgb: u32,
    is_nearest: u32,
}

@group(0) @binding(0) var<uniform> view: View;
