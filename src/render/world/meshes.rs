//! The one buffer that holds every section's quads.
//!
//! A mesh is appended when it is first drawn. When the buffer is full a new one starts with only what
//! the frame needs, which costs one upload of a frame's meshes and needs no free list. Nothing is ever
//! overwritten, so one thread can upload the next frame while another draws the last.

use std::sync::{Arc, Weak};

use rustc_hash::FxHashMap;
use wgpu::BufferUsages;
use wgpu::util::DrawIndexedIndirectArgs;

use crate::render::Gpu;
use crate::render::pass::Pass;
use crate::support::Result;
use crate::support::limits::Limit;
use crate::world::SectionPos;
use crate::world::blocks::kinds::shape::Shape;
use crate::world::blocks::section::SECTION_BLOCKS;
use crate::world::cull::CulledView;
use crate::world::store::built_section::BuiltSection;
use crate::world::store::mesh::Quad;

pub(super) const QUAD_BYTES: u64 = size_of::<Quad>() as u64;
const FIRST_CAPACITY: u64 = 1 << 20;

/// What a frame draws.
pub struct Meshes {
    quads: wgpu::Buffer,
    indices: wgpu::Buffer,
    /// Near to far.
    pub(super) solid: Vec<DrawIndexedIndirectArgs>,
    /// Far to near.
    pub(super) blended: Vec<DrawIndexedIndirectArgs>,
}

/// The quads of every section that has been drawn lately.
pub struct MeshBuffer {
    gpu: Gpu,
    quads: wgpu::Buffer,
    used: u64,
    placed: FxHashMap<SectionPos, UploadedMesh>,
    /// Two triangles for each of the most quads that a section can have.
    indices: wgpu::Buffer,
}

/// All that drawing a section takes, so that a frame doesn't read thousands of sections.
struct UploadedMesh {
    /// Tells a rebuilt section from the one uploaded.
    section: Weak<BuiltSection>,
    first: u64,
    solid_quads: usize,
    quads: usize,
}

impl MeshBuffer {
    /// Empty, with room for about a million quads.
    pub fn new(gpu: &Gpu) -> Self {
        let indices: Vec<u32> = (0..(6 * Shape::MOST_PARTS * SECTION_BLOCKS) as u32)
            .flat_map(|quad| [0, 1, 2, 0, 2, 3].map(|corner| 4 * quad + corner))
            .collect();
        Self {
            gpu: gpu.clone(),
            quads: allocate(gpu, FIRST_CAPACITY),
            used: 0,
            placed: FxHashMap::default(),
            indices: gpu.buffer("quad indices", BufferUsages::INDEX, &indices),
        }
    }

    /// Uploads what the frame lacks. Fails if it has more faces than one of this GPU's buffers holds.
    pub fn upload(&mut self, culled: &CulledView) -> Result<Meshes> {
        let mut fresh: Vec<Quad> = Vec::new();
        let mut solid = Vec::new();
        let mut blended = Vec::new();
        for position in &culled.drawn {
            let Some(section) = culled.snapshot.built_section(*position) else { continue };
            if self.placed.get(position).is_none_or(|placed| placed.section.as_ptr() != Arc::as_ptr(section)) {
                let first = self.used + fresh.len() as u64;
                let mesh = &section.mesh;
                let solid_quads = mesh.solid_quads;
                let quads = mesh.quads.len();
                if (first + quads as u64) * QUAD_BYTES > self.quads.size() {
                    self.start_again(culled)?;
                    return self.upload(culled);
                }
                fresh.extend_from_slice(&mesh.quads);
                self.placed
                    .insert(*position, UploadedMesh { section: Arc::downgrade(section), first, solid_quads, quads });
            }
            let placed = &self.placed[position];
            add_draw(&mut solid, placed.first, 0..placed.solid_quads);
            add_draw(&mut blended, placed.first, placed.solid_quads..placed.quads);
        }
        self.gpu.queue.write_buffer(&self.quads, self.used * QUAD_BYTES, bytemuck::cast_slice(&fresh));
        self.used += fresh.len() as u64;
        blended.reverse();
        Ok(Meshes { quads: self.quads.clone(), indices: self.indices.clone(), solid, blended })
    }

    /// Leaves room for several frames of this size, so that turning round doesn't fill it again.
    fn start_again(&mut self, culled: &CulledView) -> Result<()> {
        self.placed.clear();
        let frame_quads = culled.funnel.triangles_drawn as u64 / 2;
        let most = self.gpu.device.limits().max_storage_buffer_binding_size / QUAD_BYTES;
        Limit { what: "faces in one frame on this GPU (lower the render distance)", most }.check(frame_quads)?;
        self.quads = allocate(&self.gpu, (4 * frame_quads).max(FIRST_CAPACITY).min(most));
        self.used = 0;
        Ok(())
    }
}

impl Meshes {
    pub(super) fn draw(
        &self,
        gpu: &Gpu,
        recording: &mut wgpu::RenderPass<'_>,
        pass: &Pass,
        uniforms: &wgpu::Buffer,
        draws: &[DrawIndexedIndirectArgs],
    ) {
        if !draws.is_empty() {
            pass.bind(gpu, recording, &[uniforms, &self.quads]);
            recording.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
            let arguments = gpu.buffer("section draws", BufferUsages::INDIRECT, draws);
            recording.multi_draw_indexed_indirect(&arguments, 0, draws.len() as u32);
        }
    }
}

fn allocate(gpu: &Gpu, quads: u64) -> wgpu::Buffer {
    let usage = BufferUsages::STORAGE | BufferUsages::COPY_DST;
    gpu.device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("section quads"),
        size: quads * QUAD_BYTES,
        usage,
        mapped_at_creation: false,
    })
}

fn add_draw(draws: &mut Vec<DrawIndexedIndirectArgs>, first: u64, quads: std::ops::Range<usize>) {
    if !quads.is_empty() {
        let base_vertex = 4 * (first as usize + quads.start) as i32;
        draws.push(DrawIndexedIndirectArgs {
            index_count: 6 * quads.len() as u32,
            instance_count: 1,
            base_vertex,
            ..Default::default()
        });
    }
}
