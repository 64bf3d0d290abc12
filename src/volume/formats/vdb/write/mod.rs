//! Writing a `.vdb` file of format 224. Only active values are stored, with no codec, so that any build of OpenVDB
//! reads it.

mod tree;

use glam::IVec3;
use twox_hash::XxHash64;

use self::tree::TreeWriter;
use super::values::ACTIVE_MASK;
use super::{MAGIC, REPEAT_SEPARATOR, UUID_BYTES, Z_UP_ENTRY, says_z_is_up, transform};
use crate::volume::grid::metadata::{Metadata, StoredPrecision};
use crate::volume::grid::{Grid, VolumeContents};

const FORMAT_VERSION: u32 = 224;
/// The first OpenVDB that wrote this format.
const LIBRARY_VERSION: [u32; 2] = [4, 0];

/// The file's bytes. A grid that the frame lacks is left out. Every tile must be of a leaf's size.
pub(crate) fn write(volume: &VolumeContents) -> Vec<u8> {
    let grids: Vec<&Grid> = volume.grids.iter().filter(|grid| !grid.is_missing).collect();
    let mut out = MAGIC.to_le_bytes().to_vec();
    for number in [FORMAT_VERSION, LIBRARY_VERSION[0], LIBRARY_VERSION[1]] {
        out.extend(number.to_le_bytes());
    }
    let has_offsets = true;
    out.push(has_offsets.into());
    let uuid_place = out.len()..out.len() + UUID_BYTES as usize;
    out.resize(uuid_place.end, 0);

    let mut metadata = Metadata::clone(&volume.metadata);
    if volume.z_up && !says_z_is_up(&metadata) && !grids.iter().any(|grid| says_z_is_up(&grid.metadata)) {
        metadata.set(Z_UP_ENTRY, "bool", &[1]);
    }
    write_metadata(&mut out, &metadata);
    write_count(&mut out, grids.len());
    for (index, grid) in grids.iter().enumerate() {
        write_grid(&mut out, grid, &unique_name(&grids, index));
    }
    let uuid = uuid_for(&out);
    out[uuid_place].copy_from_slice(uuid.as_bytes());
    out
}

/// From the content, so that the same input gives the same file.
fn uuid_for(content: &[u8]) -> String {
    let digits = format!("{:016x}{:016x}", XxHash64::oneshot(0, content), XxHash64::oneshot(1, content));
    [0..8, 8..12, 12..16, 16..20, 20..32].map(|part| &digits[part]).join("-")
}

fn unique_name(grids: &[&Grid], index: usize) -> String {
    let name = &grids[index].name;
    let namesakes = |grids: &[&Grid]| grids.iter().filter(|other| other.name == *name).count();
    if name.is_empty() || namesakes(grids) > 1 {
        format!("{name}{REPEAT_SEPARATOR}{}", namesakes(&grids[..index]))
    } else {
        name.clone()
    }
}

fn write_grid(out: &mut Vec<u8>, grid: &Grid, unique_name: &str) {
    let is_half = grid.precision == StoredPrecision::Half;
    let value_type = if grid.tree.components == 1 { "float" } else { "vec3s" };
    let instance_of = "";
    write_counted(out, unique_name);
    write_counted(out, format!("Tree_{value_type}_5_4_3{}", if is_half { "_HalfFloat" } else { "" }));
    write_counted(out, instance_of);
    let offsets_place = out.len()..out.len() + 3 * size_of::<u64>();
    out.resize(offsets_place.end, 0);

    let grid_start = out.len();
    out.extend(ACTIVE_MASK.to_le_bytes());
    write_metadata(out, &metadata_for(grid, is_half));
    transform::write(out, &grid.transform);
    let tree = TreeWriter::new(&grid.tree, is_half);
    tree.write_shape(out);
    let values_start = out.len();
    tree.write_leaves(out);

    let offsets = [grid_start, values_start, out.len()].map(|offset| (offset as u64).to_le_bytes());
    out[offsets_place].copy_from_slice(offsets.as_flattened());
}

/// The grid's own, with the entries that describe the file brought up to date.
fn metadata_for(grid: &Grid, is_half: bool) -> Metadata {
    let mut metadata = Metadata::clone(&grid.metadata);
    let statistics = grid.tree.statistics();
    let corner = |voxel: IVec3| voxel.to_array().map(i32::to_le_bytes).concat();
    metadata.remove("file_delayed_load");
    metadata.remove("file_mem_bytes");
    metadata.set("file_bbox_min", "vec3i", &corner(statistics.bounds.min));
    metadata.set("file_bbox_max", "vec3i", &corner(statistics.bounds.max));
    metadata.set("file_voxel_count", "int64", &statistics.active_voxels.to_le_bytes());
    metadata.set_text("file_compression", "active values");
    metadata.set("is_saved_as_half_float", "bool", &[is_half.into()]);
    metadata.set_text("name", &grid.name);
    if grid.is_level_set {
        metadata.set_text("class", "level set");
    }
    metadata
}

fn write_metadata(out: &mut Vec<u8>, metadata: &Metadata) {
    write_count(out, metadata.0.len());
    for entry in &metadata.0 {
        write_counted(out, &entry.name);
        write_counted(out, &entry.kind);
        write_counted(out, &entry.value);
    }
}

fn write_count(out: &mut Vec<u8>, count: usize) {
    out.extend((count as u32).to_le_bytes());
}

/// Bytes after their count.
pub(super) fn write_counted(out: &mut Vec<u8>, bytes: impl AsRef<[u8]>) {
    write_count(out, bytes.as_ref().len());
    out.extend_from_slice(bytes.as_ref());
}
