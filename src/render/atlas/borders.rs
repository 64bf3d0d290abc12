//! The borders of a page's islands, as lines that carry what was measured along them.

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, Vec2};
use rustc_hash::FxHashSet;

use crate::atlas::islands::results::BorderBleed;
use crate::atlas::measure::{Foreign, Measurement};
use crate::atlas::{Island, Map, Sheet};
use crate::render::Gpu;

/// A line is no longer than this many samples, so that little is lost where it runs over the page's edge.
const LONGEST: usize = 32;

/// An instance of `atlas_border.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct BorderLine {
    ends: [Vec2; 2],
    foreign: [Foreign; 2],
}

/// The lines of one map of one page, at one LOD.
#[derive(Clone)]
pub(super) struct BorderLines {
    pub buffer: wgpu::Buffer,
    pub count: u32,
}

impl BorderLines {
    /// For each LOD that was measured. Empty for a page with no islands.
    pub(super) fn upload(gpu: &Gpu, sheet: &Sheet, page: usize, map: Map, measurement: &Measurement) -> Vec<Self> {
        let mut seen = FxHashSet::default();
        let mut islands = Vec::new();
        for (index, frame) in sheet.frames_on(page) {
            let border = measurement.frames[index].map(map).border.as_ref();
            let island = border.map(|border| &*border.island).or(frame.island.as_deref());
            islands.extend(
                island.filter(|island| seen.insert(std::ptr::from_ref(*island))).map(|island| (island, border)),
            );
        }
        let at_lod = |lod: u32| {
            let mut lines = Vec::new();
            islands.iter().for_each(|(island, border)| add_lines(island, *border, lod, &mut lines));
            Self {
                buffer: gpu.awaited_buffer("island borders", wgpu::BufferUsages::VERTEX, &lines),
                count: lines.len() as u32,
            }
        };
        if islands.is_empty() { Vec::new() } else { (0..=measurement.last_lod).map(at_lod).collect() }
    }
}

fn add_lines(island: &Island, border: Option<&BorderBleed>, lod: u32, lines: &mut Vec<BorderLine>) {
    let mut first_sample = 0;
    for edge in &island.border {
        let count = edge.sample_count();
        let foreign = |sample: usize| {
            border.and_then(|border| border.sample(first_sample + sample, lod)).unwrap_or(Foreign::ZERO)
        };
        let at = |sample: usize| edge.from.lerp(edge.to, sample as f64 / count as f64);
        let mut start = 0;
        while start < count {
            let is_clear = |sample: &usize| foreign(*sample) == Foreign::ZERO;
            let clear = (start..count).take(LONGEST).take_while(is_clear).count();
            let end = count.min(start + if clear > 0 { clear } else { (1 << lod).clamp(2, LONGEST) });
            let worst = (start..end).map(foreign).fold(Foreign::ZERO, Foreign::max);
            lines.extend(on_page(island, [at(start), at(end)]).map(|ends| BorderLine { ends, foreign: [worst; 2] }));
            start = end;
        }
        first_sample += count;
    }
}

/// `None` for a line that wraps round the page's edge.
fn on_page(island: &Island, ends: [DVec2; 2]) -> Option<[Vec2; 2]> {
    let [from, to] = ends.map(|end| island.grid.position(end));
    (from.distance(to) <= ends[0].distance(ends[1]) + 1.0).then(|| [from.as_vec2(), to.as_vec2()])
}
