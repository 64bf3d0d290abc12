//! Finding the content: each frame's art, and which frames show the same.

use glam::{BVec2, UVec2};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Job;
use super::art::{self, Art, Pose};
use crate::atlas::extend::Edge;
use crate::atlas::sheet::about_frames;
use crate::atlas::texels::Texels;
use crate::atlas::{Frame, TexelRect};

/// Art that is stored once, however many frames show it.
pub struct Piece {
    pub art: Art,
    /// The first frame that shows it.
    pub frame: usize,
    /// A polygon's UVs hold its pose, so its art stays as it was stored.
    pub is_polygon: bool,
    pub may_turn: bool,
}

impl Job<'_> {
    /// A frame's upright art. Its offset follows the trimming.
    pub(super) fn cut(&self, frame: &mut Frame) -> Art {
        let mut art = Art::cut(&self.source.pages[frame.page], frame, &self.maps);
        if art::triangles(frame).is_none() {
            art = art.unposed(Pose { flip: frame.flip, rotation: frame.rotation }, self.settings.green_down);
            frame.flip = BVec2::FALSE;
            if self.settings.trim && !self.is_rigid && !frame.is_nine_patch() && !frame.rect.is_empty() {
                // A tight trim would cut off the edge that the coarsest level blurs outwards.
                let margin = (1 << self.settings.max_lod) / 2;
                let content = art.content(self.is_premultiplied).map(|content| content.grown(margin));
                let kept = content.unwrap_or(TexelRect::sized(UVec2::ZERO, UVec2::ONE)).within(art.colour().bounds());
                art.crop(kept);
                frame.offset = frame.offset.saturating_add(kept.min.as_ivec2());
            }
        }
        for (names, edge) in [(&self.settings.tile, Edge::Tile), (&self.settings.cut_out, Edge::CutOut)] {
            if names.iter().any(|name| *name == frame.label()) {
                art.edge = edge;
            }
        }
        art
    }

    pub(super) fn notes(&self, arts: &[Art]) -> Vec<String> {
        let (source, settings) = (self.source, self.settings);
        let frames = source.frames.iter().zip(arts);
        let empty = frames.filter(|(_, art)| !self.is_grid && art.content(self.is_premultiplied).is_none());
        let mut notes =
            Vec::from_iter(about_frames("Empty image, with no visible texel", empty.map(|(frame, _)| frame)));
        for map in &self.maps {
            let lacking = source.frames.iter().filter(|frame| !source.pages[frame.page].maps.contains_key(map));
            notes.extend(about_frames(&format!("No {map} map, so it is filled with the neutral value"), lacking));
        }
        if self.is_rigid && (settings.trim || settings.rotate || settings.flip) {
            notes.push(format!("Frames are not trimmed, turned or flipped, since a {} can't say so.", source.format));
        }
        notes
    }

    /// The pieces, and the index of each frame's. A frame that mirrors its piece gets the flip.
    pub(super) fn distinct(&self, arts: Vec<Art>, frames: &mut [Frame]) -> (Vec<Piece>, Vec<usize>) {
        let digests: Vec<u64> = arts.par_iter().map(Art::digest).collect();
        let (mut pieces, mut piece_of_frame): (Vec<Piece>, _) = (Vec::new(), Vec::new());
        let mut by_digest: FxHashMap<u64, usize> = FxHashMap::default();
        for (index, ((art, digest), frame)) in arts.into_iter().zip(digests).zip(frames).enumerate() {
            let is_polygon = art::triangles(frame).is_some();
            let is_shared = !self.is_grid && !is_polygon;
            let find = |art: &Art, digest: u64| {
                by_digest.get(&digest).copied().filter(|piece| is_shared && pieces[*piece].art == *art)
            };
            let mirror = |flip: BVec2| {
                let mirrored = art.clone().posed(Pose { flip, rotation: 0 }, self.settings.green_down);
                Some((find(&mirrored, mirrored.digest())?, flip))
            };
            let flips = [BVec2::new(true, false), BVec2::new(false, true), BVec2::TRUE];
            let mirrored = || flips.into_iter().filter(|_| self.may_flip && !frame.is_nine_patch()).find_map(mirror);
            let found = find(&art, digest).map(|piece| (piece, frame.flip)).or_else(mirrored);
            let (piece, flip) = found.unwrap_or((pieces.len(), frame.flip));
            if found.is_none() {
                by_digest.extend(is_shared.then_some((digest, piece)));
                pieces.push(Piece { art, frame: index, is_polygon, may_turn: self.may_turn && !is_polygon });
            }
            pieces[piece].may_turn &= !frame.is_nine_patch();
            frame.flip = flip;
            piece_of_frame.push(piece);
        }
        (pieces, piece_of_frame)
    }
}
