// Sampling a sparse volume texture. Positions are in voxels of mip 0 from the texture's origin, and
// voxel i has its centre at i + 0.5.
#define_import_path seamscope::svt

struct SvtShape {
    // The page table's size at mip 0.
    pages: vec3u,
    last_mip: u32,
    // The tile atlas's size in texels.
    atlas_size: vec3f,
    tile: f32,
    border: f32,
}

// Entry 0, which points at a tile of background, stands for every page outside the table.
fn svt_entry(page_table: texture_3d<u32>, shape: SvtShape, page: vec3i, mip: u32) -> u32 {
    let pages = max(shape.pages >> vec3u(mip), vec3u(1u));
    let entry = textureLoad(page_table, min(vec3u(page), pages - 1u), i32(mip)).x;
    return select(0u, entry, all(vec3u(page) < pages));
}

fn svt_slot(entry: u32) -> vec3f {
    return vec3f((vec3u(entry) >> vec3u(0u, 8u, 16u)) & vec3u(255u));
}

fn svt_mip(entry: u32) -> u32 {
    return (entry >> 24u) & 31u;
}

fn svt_in_pages(shape: SvtShape, position: vec3f, mip: u32) -> vec3f {
    return position / (shape.tile * f32(1u << mip));
}

// In texels. The entry's tile may be of a coarser mip than was asked for.
fn svt_atlas_position(shape: SvtShape, entry: u32, in_pages: vec3f, mip: u32) -> vec3f {
    let in_tile = fract(in_pages / f32(1u << (max(svt_mip(entry), mip) - mip)));
    return svt_slot(entry) * (shape.tile + 2.0 * shape.border) + shape.border + in_tile * shape.tile;
}

// `trilinear` is a linear sampler that clamps.
fn svt_filter(atlas: texture_3d<f32>, trilinear: sampler, shape: SvtShape, atlas_position: vec3f) -> vec4f {
    return textureSampleLevel(atlas, trilinear, atlas_position / shape.atlas_size, 0.0);
}

fn svt_sample(
    page_table: texture_3d<u32>,
    atlas: texture_3d<f32>,
    trilinear: sampler,
    shape: SvtShape,
    position: vec3f,
    wanted_mip: u32,
) -> vec4f {
    let mip = min(wanted_mip, shape.last_mip);
    let in_pages = svt_in_pages(shape, position, mip);
    let entry = svt_entry(page_table, shape, vec3i(floor(in_pages)), mip);
    return svt_filter(atlas, trilinear, shape, svt_atlas_position(shape, entry, in_pages, mip));
}
