// What the raymarch and the slice share: the textures, and reading a channel from them as
// `src/volume/svt/sample.rs` does. Positions are in voxels of mip 0 from the SVT's origin.
//
// FAULTS adds all that a healthy SVT of our own doesn't need; SOFTWARE filters without the sampler; BY_HAND looks
// each of a sample's voxels up in the page table, for bricks with no border. VECTOR shows the length of three
// channels. With OTHER_LATTICE, the true volume is a reference with voxels of its own.
#define_import_path seamscope::volume_sample
#import seamscope::screen::Rays
#import seamscope::svt::{SvtShape, svt_entry, svt_slot, svt_mip, svt_in_pages, svt_atlas_position, svt_filter}
#import seamscope::svt_software::{filter_in_software, sample_truth}

// A channel as a linear function of a texel.
struct Reading {
    lanes: vec4f,
    bias: f32,
    background: f32,
}

struct Faults {
    offset: f32,
    rounds_to_half: u32,
    clamps: u32,
    // Background, clamp, wrap or mirror.
    addressing: u32,
    // 0, unless the mips were made from the atlas.
    last_atlas_level: u32,
    has_background_tile: u32,
    // How far a border on one side moves the pages, in voxels of their mip.
    page_shift: f32,
    restarts_steps: u32,
    // Whether the bricks are another engine's.
    is_dump: u32,
}

struct Settings {
    shape: SvtShape,
    truth_shape: SvtShape,
    // For a slice: its middle, and the way from there to its edges.
    rays: Rays,
    to_scene: mat3x3f,
    normal_to_scene: mat3x3f,
    // With `truth_offset`, takes a position to the true volume's voxels.
    to_truth: mat3x3f,
    // A vector has all three.
    density: array<Reading, 3>,
    glow: Reading,
    true_density: array<Reading, 3>,
    true_glow: Reading,
    eye: vec3f,
    // Negative for automatic.
    forced_mip: i32,
    data_min: vec3f,
    // A pixel's width at a distance of 1; for a slice, in voxels.
    pixel_angle: f32,
    data_max: vec3f,
    // In voxels of the mip that is sampled.
    step: f32,
    shadow_scale: vec3f,
    // Per unit of the scene, at a density of 1.
    extinction: f32,
    shadow_offset: vec3f,
    shadow_strength: f32,
    sun: vec3f,
    // Takes a difference in density to its share of the heatmap's range.
    heat_scale: f32,
    skips_empty_pages: u32,
    // Which of a variant's views this is.
    view: u32,
    // From -1 to 1 across the screen.
    wipe: f32,
    most_steps_shown: f32,
    truth_offset: vec3f,
    // How many mips later the true volume has voxels of the same size.
    truth_mip_shift: i32,
    exposure: f32,
    // 1 if values below the window are as dense as those above, else 0.
    below_window: f32,
    // Where a vector's window starts.
    shortest_vector: f32,
    window_rises: u32,
    faults: Faults,
}

@group(0) @binding(0) var<uniform> settings: Settings;
@group(0) @binding(1) var page_table: texture_3d<u32>;
@group(0) @binding(2) var tiles: texture_3d<f32>;
@group(0) @binding(3) var glow_tiles: texture_3d<f32>;
@group(0) @binding(4) var shadows: texture_3d<f32>;
@group(0) @binding(5) var truth_table: texture_3d<u32>;
@group(0) @binding(6) var truth_tiles: texture_3d<f32>;
@group(0) @binding(7) var truth_glow_tiles: texture_3d<f32>;
@group(0) @binding(8) var colour_map: texture_2d<f32>;
@group(0) @binding(9) var trilinear: sampler;

// A position, looked up in the page table.
struct Place {
    position: vec3f,
    mip: u32,
    table_mip: u32,
    in_pages: vec3f,
    entry: u32,
}

fn addressed(position: vec3f) -> vec3f {
#ifdef FAULTS
    let extent = vec3f(settings.shape.pages) * settings.shape.tile;
    switch settings.faults.addressing {
        case 1u: { return clamp(position, vec3f(0.5), extent - 0.5); }
        case 2u: { return fract(position / extent) * extent; }
        case 3u: { return min(extent - abs(fract(position / extent * 0.5) * 2.0 - 1.0) * extent, extent * 0.9999999); }
        default: {}
    }
#endif
    return position;
}

fn place_at(wanted: vec3f, wanted_mip: u32) -> Place {
    let position = addressed(wanted);
    let mip = min(wanted_mip, settings.shape.last_mip);
#ifdef FAULTS
    let table_mip = select(mip, 0u, settings.faults.last_atlas_level > 0u);
    let in_pages = svt_in_pages(settings.shape, position, table_mip) - settings.faults.page_shift / settings.shape.tile;
#else
    let table_mip = mip;
    let in_pages = svt_in_pages(settings.shape, position, table_mip);
#endif
    return Place(position, mip, table_mip, in_pages, svt_entry(page_table, settings.shape, vec3i(floor(in_pages)), table_mip));
}

// Rounds to the 11 significant bits of an f16.
fn to_half_precision(value: vec3f) -> vec3f {
    let power = bitcast<vec3f>(bitcast<vec3u>(value) & vec3u(0x7f800000u));
    let spacing = max(power, vec3f(0.00006103515625)) / 1024.0;
    return round(value / spacing) * spacing;
}

fn stored_texel(atlas: texture_3d<f32>, place: Place) -> vec4f {
    var position = svt_atlas_position(settings.shape, place.entry, place.in_pages, place.table_mip);
    let size = settings.shape.atlas_size;
#ifdef FAULTS
    let side = settings.shape.tile + 2.0 * settings.shape.border;
    let corner = svt_slot(place.entry) * side;
    position += settings.faults.offset;
    position = select(position, to_half_precision(position / size) * size, settings.faults.rounds_to_half != 0u);
    position = select(position, clamp(position, corner + 0.5, corner + side - 0.5), settings.faults.clamps != 0u);
    let level = min(place.mip, settings.faults.last_atlas_level);
#ifdef SOFTWARE
    let level_size = vec3f(max(vec3u(size) >> vec3u(level), vec3u(1u)));
    return filter_in_software(atlas, level_size, position * (level_size / size), i32(level));
#else
    return textureSampleLevel(atlas, trilinear, position / size, f32(level));
#endif
#else ifdef SOFTWARE
    return filter_in_software(atlas, size, position, 0);
#else
    return svt_filter(atlas, trilinear, settings.shape, position);
#endif
}

fn read(reading: Reading, texel: vec4f) -> f32 {
    return dot(texel, reading.lanes) + reading.bias;
}

fn is_skipped(place: Place) -> bool {
    return place.entry == 0u && settings.skips_empty_pages != 0u;
}

fn filtered_by_hand(reading: Reading, atlas: texture_3d<f32>, place: Place) -> f32 {
    let voxel_side = f32(1u << place.mip);
    let in_mip = place.position / voxel_side - 0.5;
    let low = floor(in_mip);
    var sum = 0.0;
    for (var tap = 0u; tap < 8u; tap++) {
        let offset = vec3f((vec3u(tap) >> vec3u(0u, 1u, 2u)) & vec3u(1u));
        let weights = abs(1.0 - offset - (in_mip - low));
        let own = place_at((low + offset + 0.5) * voxel_side, place.mip);
        let texel = svt_atlas_position(settings.shape, own.entry, own.in_pages, own.table_mip);
        let value = read(reading, textureLoad(atlas, vec3i(min(texel, settings.shape.atlas_size - 0.5)), 0));
        let is_plain = own.entry == 0u && settings.faults.has_background_tile == 0u;
        sum += weights.x * weights.y * weights.z * select(value, reading.background, is_plain);
    }
    return sum;
}

fn stored(reading: Reading, atlas: texture_3d<f32>, place: Place) -> f32 {
#ifdef BY_HAND
    return filtered_by_hand(reading, atlas, place);
#else
    var is_plain = is_skipped(place);
#ifdef FAULTS
    is_plain |= place.entry == 0u && settings.faults.has_background_tile == 0u;
#endif
    return select(read(reading, stored_texel(atlas, place)), reading.background, is_plain);
#endif
}

fn true_position(position: vec3f) -> vec3f {
#ifdef OTHER_LATTICE
    return settings.to_truth * position + settings.truth_offset;
#else
    return position;
#endif
}

// The finest mips go together whatever their size, so that the detail which one of them lacks shows.
fn true_mip(mip: u32) -> u32 {
#ifdef OTHER_LATTICE
    return select(u32(clamp(i32(mip) + settings.truth_mip_shift, 0, i32(settings.truth_shape.last_mip))), 0u, mip == 0u);
#else
    return mip;
#endif
}

fn true_texel(atlas: texture_3d<f32>, position: vec3f, mip: u32) -> vec4f {
    return sample_truth(truth_table, atlas, settings.truth_shape, true_position(position), true_mip(mip));
}

// The channel that is shown, in x; or the three of a vector.
fn stored_lanes(place: Place) -> vec3f {
    let first = stored(settings.density[0], tiles, place);
#ifdef VECTOR
    return vec3f(first, stored(settings.density[1], tiles, place), stored(settings.density[2], tiles, place));
#else
    return vec3f(first, 0.0, 0.0);
#endif
}

fn true_lanes(position: vec3f, mip: u32) -> vec3f {
    let texel = true_texel(truth_tiles, position, mip);
    let first = read(settings.true_density[0], texel);
#ifdef VECTOR
    return vec3f(first, read(settings.true_density[1], texel), read(settings.true_density[2], texel));
#else
    return vec3f(first, 0.0, 0.0);
#endif
}

// From 0 where the window starts to 1 where it ends.
fn in_window(lanes: vec3f) -> f32 {
#ifdef VECTOR
    return length(lanes) * select(-1.0, 1.0, settings.window_rises != 0u) - settings.shortest_vector;
#else
    return lanes.x;
#endif
}

// A tile that stands in for a finer one is streaming, not bleeding: it is compared with its own mip.
fn comparable_truth(place: Place) -> vec3f {
    return true_lanes(place.position, min(max(place.mip, svt_mip(place.entry)), settings.shape.last_mip));
}

// How far a sample is from the true one. What another engine's borders hold outside its table is its own choice.
fn sample_error(place: Place, expected: vec3f) -> f32 {
    let errors = abs(stored_lanes(place) - expected);
    let error = max(errors.x, max(errors.y, errors.z));
#ifdef FAULTS
    let in_mip = place.position / f32(1u << place.table_mip);
    let extent = vec3f(max(settings.shape.pages >> vec3u(place.table_mip), vec3u(1u))) * settings.shape.tile;
    let is_on_rim = any(in_mip < vec3f(0.5)) || any(in_mip > extent - 0.5);
    return select(error, 0.0, is_on_rim && settings.faults.is_dump != 0u);
#else
    return error;
#endif
}

// Whether the true volume has anything that samples in this page can reach.
fn is_near_truth(place: Place) -> bool {
    let mip = true_mip(place.mip);
    let page = floor(svt_in_pages(settings.truth_shape, true_position(place.position), mip));
    return svt_entry(truth_table, settings.truth_shape, vec3i(page), mip) != 0u;
}
