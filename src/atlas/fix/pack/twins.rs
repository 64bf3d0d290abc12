//! Frames that are several names for the same texels, so that those are cut out only once.

use rustc_hash::FxHashMap;

use super::art::Pose;
use super::job::PackJob;
use crate::atlas::sampling::extend::Edge;
use crate::atlas::{Frame, TexelRect};

/// All that a frame's art depends on.
#[derive(PartialEq, Eq, Hash)]
struct ArtSource {
    page: usize,
    rect: TexelRect,
    pose: Pose,
    is_rigid: bool,
    shows_hidden_colour: bool,
    asked_edge: Option<Edge>,
    /// The bits of its polygon's triangles.
    outline: Option<Vec<u64>>,
    /// In a grid every frame keeps a cell of its own.
    cell: Option<usize>,
}

pub(super) struct Twins {
    /// The first frame of each set of twins. A frame with no twin is a set too.
    pub firsts: Vec<usize>,
    /// For each frame, an index into `firsts`.
    pub set_of: Vec<usize>,
}

impl PackJob<'_> {
    pub(super) fn twins(&self) -> Twins {
        let mut twins = Twins { firsts: Vec::new(), set_of: Vec::new() };
        let mut sets = FxHashMap::default();
        for (index, frame) in self.source.frames.iter().enumerate() {
            let set = *sets.entry(self.art_source(index, frame)).or_insert(twins.firsts.len());
            if set == twins.firsts.len() {
                twins.firsts.push(index);
            }
            twins.set_of.push(set);
        }
        twins
    }

    fn art_source(&self, index: usize, frame: &Frame) -> ArtSource {
        let corners = frame.polygon.as_ref().map(|polygon| polygon.triangle_corners().flatten());
        ArtSource {
            page: frame.page,
            rect: frame.rect,
            pose: Pose::from_frame(frame),
            is_rigid: frame.is_rigid(),
            shows_hidden_colour: frame.shows_hidden_colour,
            asked_edge: self.asked_edge(frame),
            outline: corners.map(|corners| corners.flat_map(|corner| corner.to_array()).map(f64::to_bits).collect()),
            cell: self.is_grid.then_some(index),
        }
    }
}
