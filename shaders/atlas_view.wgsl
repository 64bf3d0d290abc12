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
    // LODs 0 to this have rings.
    last_measured_lod: u32,
    is_premultiplied: u32,
    is_neighbour_test: u32,
    outline_opacity: f32,
}

@group(0) @binding(0) var<uniform> view: View;
