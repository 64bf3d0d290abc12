//! Finding the content: each frame's art, and which frames show the same.

use glam::{BVec2, UVec2};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::art::{Art, Pose};
use super::job::PackJob;
use crate::atlas::sampling::extend::Edge;
use crate::atlas::sheet::{note_about_frames, turned_size};
use crate::atlas::{Frame, GutterFill, TexelRect};
use crate::texture::texels::Texels;

const MIRRORINGS: [BVec2; 3] = [BVec2::new(true, false), BVec2::new(false, true), BVec2::TRUE];

/// Art that is stored once, however many frames show it.
pub(crate) struct Piece {
    pub art: Art,
    /// The first frame that shows it.
    pub frame: usize,
    pub may_turn: bool,
}

/// What cutting a frame's art out has made of the frame. It holds for the frame's twins too.
pub(super) struct Cut {
    frame: usize,
    size: UVec2,
    pose: Pose,
    /// The upright margins that were trimmed off its left and top.
    trimmed: UVec2,
}

impl Cut {
    pub(super) fn apply_to(&self, frame: &mut Frame) {
        frame.rect = TexelRect::sized(frame.rect.min, self.size);
        frame.rotation = self.pose.rotation;
        frame.flip = self.pose.flip;
        frame.offset = frame.offset.saturating_add(self.trimmed.as_ivec2());
    }
}

impl PackJob<'_> {
    /// A frame's art as it will be stored.
    pub(super) fn cut(&self, index: usize) -> (Art, Cut) {
        let frame = &self.source.frames[index];
        let mut art = Art::cut(&self.source.pages[frame.page], frame, self.maps.keys().copied());
        let mut cut =
            Cut { frame: index, size: frame.rect.size(), pose: Pose::from_frame(frame), trimmed: UVec2::ZERO };
        let is_trimmed = self.plan.rules.trim && self.bar_to_trimming().is_none();
        if is_trimmed && !frame.is_rigid() && !frame.rect.is_empty() {
            let kept = self.left_by_trimming(&art, frame);
            art.crop(kept);
            cut.trimmed = cut.pose.upright_part(kept, cut.size).min;
            cut.size = kept.size();
        }
        if self.is_set_upright(frame) {
            art = art.unposed(cut.pose, self.plan.rules.green_down);
            cut.size = turned_size(cut.size, cut.pose.rotation);
            cut.pose = Pose { flip: BVec2::FALSE, rotation: 0 };
        }
        art.edge = self.asked_edge(frame).unwrap_or(art.edge);
        art.fill =
            if art.edge == Edge::Tile { self.plan.rules.gutter.unwrap_or(art.fill) } else { GutterFill::Extrude };
        (art, cut)
    }

    pub(super) fn asked_edge(&self, frame: &Frame) -> Option<Edge> {
        let lists = [(&self.plan.rules.cut_out, Edge::CutOut), (&self.plan.rules.tile, Edge::Tile)];
        lists.into_iter().find(|(names, _)| names.iter().any(|name| *name == frame.label())).map(|(_, edge)| edge)
    }

    fn left_by_trimming(&self, art: &Art, frame: &Frame) -> TexelRect {
        // A tight trim would cut off the edge that the coarsest level blurs outwards.
        let margin = (1 << self.plan.max_lod) / 2;
        let content =
            art.content(self.is_premultiplied || frame.shows_hidden_colour).map(|content| content.grown(margin));
        content.unwrap_or(TexelRect::sized(UVec2::ZERO, UVec2::ONE)).within(art.colour().bounds())
    }

    /// `art_of` has an index into `arts` for each frame.
    pub(super) fn notes(&self, arts: &[Art], art_of: &[usize]) -> Vec<String> {
        let source = self.source;
        let mut notes = Vec::new();
        if !self.is_grid {
            let is_empty: Vec<bool> = arts.par_iter().map(|art| art.content(self.is_premultiplied).is_none()).collect();
            let empty = source.frames.iter().zip(art_of).filter(|(_, art)| is_empty[**art]);
            notes.extend(note_about_frames("Empty image, with no visible texel", empty.map(|(frame, _)| frame)));
        }
        for (map, encoding) in &self.maps {
            let texture_of = |frame: &Frame| source.pages[frame.page].maps.get(map);
            let lacking = source.frames.iter().filter(|frame| texture_of(frame).is_none());
            notes.extend(note_about_frames(&format!("No {map} map, so it is filled with the neutral value"), lacking));
            let loses_space = |frame: &&Frame| {
                texture_of(frame).is_some_and(|texture| texture.encoding.colour_space != encoding.colour_space)
            };
            let problem = format!("The {map} page states no colour space, since its images differ in theirs");
            notes.extend(note_about_frames(&problem, source.frames.iter().filter(loses_space)));
        }
        let rules = self.plan.rules;
        if rules.trim
            && let Some(reason) = self.bar_to_trimming()
        {
            notes.push(format!("Frames are not trimmed, since {reason}."));
        } else if rules.trim && self.format.is_gdx() {
            notes.push("Don't put a Spine mesh on these regions: it may address texels that are trimmed.".to_owned());
        }
        if (rules.rotate || rules.flip)
            && let Some(reason) = self.bar_to_turning()
        {
            notes.push(format!("Frames are not turned or flipped, since {reason}."));
        }
        notes
    }

    /// The pieces, and the index of each art's. The cut of one that mirrors its piece gets the flip.
    pub(super) fn distinct(&self, arts: Vec<Art>, cuts: &mut [Cut]) -> (Vec<Piece>, Vec<usize>) {
        let digests: Vec<u64> = arts.par_iter().map(Art::digest).collect();
        let mut pieces: Vec<Piece> = Vec::new();
        let mut piece_of_art = Vec::new();
        let mut by_digest: FxHashMap<u64, usize> = FxHashMap::default();
        for ((art, digest), cut) in arts.into_iter().zip(digests).zip(cuts) {
            let is_free = !self.source.frames[cut.frame].is_rigid();
            let find = |art: &Art, digest: u64| {
                by_digest.get(&digest).copied().filter(|piece| !self.is_grid && pieces[*piece].art == *art)
            };
            let find_mirrored = |flip: BVec2| {
                let mirrored = art.clone().posed(Pose { flip, rotation: 0 }, self.plan.rules.green_down);
                Some((find(&mirrored, mirrored.digest())?, flip))
            };
            let mut found = find(&art, digest);
            if found.is_none()
                && is_free
                && self.may_flip()
                && let Some((piece, flip)) = MIRRORINGS.into_iter().find_map(find_mirrored)
            {
                found = Some(piece);
                cut.pose.flip = flip;
            }
            let piece = found.unwrap_or(pieces.len());
            if found.is_none() {
                by_digest.insert(digest, piece);
                pieces.push(Piece { art, frame: cut.frame, may_turn: self.may_turn() });
            }
            pieces[piece].may_turn &= is_free;
            piece_of_art.push(piece);
        }
        (pieces, piece_of_art)
    }
}
