//! How a model's islands lie on one page.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::part::Part;
use super::textures::TextureUse;
use super::unwrap::Unwrap;
use crate::atlas::islands::Island;
use crate::atlas::islands::border::AlphaUse;
use crate::atlas::islands::outline::Outline;
use crate::atlas::islands::runs::Runs;
use crate::atlas::islands::wrap::{Wrap, WrappedGrid};
use crate::atlas::{Frame, Map, TexelRect, limits};
use crate::support::Result;

/// The pixels in a unit of slope at the middle of a screen that is 1080 high and has a vertical field of view of 60°.
const FOCAL_PIXELS: f64 = 935.3;

/// About this many samples of a texture's borders are measured at most, and never fewer than one in `LONGEST_STRIDE`.
const MOST_POLLED: usize = 1 << 17;
const LONGEST_STRIDE: usize = 16;
/// Of each island, at least this many are, or all that it has.
const LEAST_POLLED: usize = 16;

/// An island goes from edge to edge if it is this long in UVs.
const SPANNING: f32 = 0.99;

#[derive(Debug)]
pub(crate) struct PageLayout {
    pub grid: WrappedGrid,
    pub unwrap: Arc<Unwrap>,
    /// How each of the page's images is used. Empty for the blank page of a model that has no texture.
    pub textures: BTreeMap<Map, TextureUse>,
    /// Empty if the texture tiles or is used whole. The page is then one frame.
    pub stacks: Vec<Stack>,
    /// For each island, an index into `stacks`.
    pub stack_of: Vec<usize>,
    /// The index in the sheet of its first frame. The others follow, in the order of the islands.
    pub first_frame: usize,
    /// The own texels of all islands.
    pub used: Runs,
    /// The texels that islands with none of their own are drawn from.
    pub under_specks: Runs,
}

/// Islands with the same UVs, which are measured once.
#[derive(Debug)]
pub(crate) struct Stack {
    pub island: Arc<Island>,
    /// What their material does with the colour map's alpha.
    pub alpha: AlphaUse,
    /// The first of them, as an index into the unwrap's islands.
    pub first: usize,
    pub copies: usize,
    /// Whether each goes from edge to edge both ways and owns most of the texels, as on a terrain or a sphere. The
    /// texture is then one picture, and what lies past the border is more of the same.
    pub wraps_a_picture: bool,
}

impl Stack {
    fn new(outline: &Outline, grid: WrappedGrid, page_stride: usize, alpha: AlphaUse, members: &[usize]) -> Self {
        let mut island = Island::new(outline, grid);
        let length = outline.length(grid.size.as_dvec2()) as usize;
        island.stride = page_stride.min(length / LEAST_POLLED).max(1);
        let spans = (outline.max - outline.min).min_element() >= SPANNING;
        let wraps_a_picture = spans && 2 * island.own.area() > grid.size.element_product() as usize;
        Self { island: Arc::new(island), alpha, first: members[0], copies: members.len(), wraps_a_picture }
    }
}

impl PageLayout {
    /// Fails if the islands' borders are past the limit.
    pub(super) fn new(parts: &[Part], unwrap: Arc<Unwrap>, grid: WrappedGrid, first_frame: usize) -> Result<Self> {
        let mut layout = Self {
            grid,
            unwrap,
            textures: BTreeMap::new(),
            stacks: Vec::new(),
            stack_of: Vec::new(),
            first_frame,
            used: Runs::default(),
            under_specks: Runs::default(),
        };
        if grid.wrap.contains(&Wrap::Clamp) || !layout.unwrap.is_tiled() {
            layout.stack_islands(parts)?;
        }
        if layout.is_used_whole() {
            layout.stacks.clear();
            layout.stack_of.clear();
        }
        layout.used = Runs::union(layout.stacks.iter().map(|stack| &stack.island.own));
        layout.under_specks = Runs::union(layout.stacks.iter().map(|stack| &stack.island.under_speck));
        Ok(layout)
    }

    fn stack_islands(&mut self, parts: &[Part]) -> Result<()> {
        let islands = &self.unwrap.outlines.islands;
        limits::ATLAS_FRAMES.check((self.first_frame + islands.len()) as u64)?;
        let alpha_of = |island: &Outline| parts[self.unwrap.part_of(island)].alpha;
        let mut stack_with = FxHashMap::default();
        let mut members: Vec<Vec<usize>> = Vec::new();
        for (index, island) in islands.iter().enumerate() {
            let key = (island.identity(), std::mem::discriminant(&alpha_of(island)));
            let stack = *stack_with.entry(key).or_insert(members.len());
            members.resize_with(members.len().max(stack + 1), Vec::new);
            members[stack].push(index);
            self.stack_of.push(stack);
        }
        let length: f64 = members.iter().map(|members| islands[members[0]].length(self.grid.size.as_dvec2())).sum();
        limits::MODEL_BORDER.check(length as u64)?;
        let stride = (length as usize).div_ceil(MOST_POLLED).min(LONGEST_STRIDE);
        let stack = |members: &Vec<usize>| {
            let outline = &islands[members[0]];
            Stack::new(outline, self.grid, stride, alpha_of(outline), members)
        };
        self.stacks = members.par_iter().map(stack).collect();
        Ok(())
    }

    /// Whether most of the mapped area is in islands that own every texel.
    fn is_used_whole(&self) -> bool {
        let area = |stack: &Stack| self.unwrap.outlines.islands[stack.first].uv_area * stack.copies as f64;
        let owns_all = |stack: &&Stack| stack.island.own.area() == self.grid.size.element_product() as usize;
        2.0 * self.stacks.iter().filter(owns_all).map(area).sum::<f64>() > self.stacks.iter().map(area).sum()
    }

    /// Whether no texel is foreign to any island.
    pub(crate) fn tiles(&self) -> bool {
        self.stacks.is_empty()
    }

    pub(super) fn frames(&self, parts: &[Part], page: usize) -> Vec<Frame> {
        if self.tiles() {
            return vec![Frame::new(
                "whole texture".to_owned(),
                page,
                TexelRect::sized(glam::UVec2::ZERO, self.grid.size),
            )];
        }
        let frame = |(index, (outline, stack)): (usize, (&Outline, &usize))| {
            let island = &self.stacks[*stack].island;
            let name = format!("{} #{}", parts[self.unwrap.part_of(outline)].name, index + 1);
            Frame { island: Some(Arc::clone(island)), ..Frame::new(name, page, island.texels().bounds()) }
        };
        self.unwrap.outlines.islands.iter().zip(&self.stack_of).enumerate().map(frame).collect()
    }

    /// The index in the sheet of the frame that an island is.
    pub(crate) fn frame_of(&self, island: usize) -> usize {
        self.first_frame + if self.tiles() { 0 } else { island }
    }

    /// The metres from which a surface that faces the camera is drawn at this LOD, at the page's mean density.
    /// `None` if the islands have no area.
    pub(crate) fn distance_for(&self, lod: f32) -> Option<f32> {
        let islands = &self.unwrap.outlines.islands;
        let texels =
            islands.iter().map(|island| island.uv_area).sum::<f64>() * self.grid.size.as_dvec2().element_product();
        let square_metres: f64 = islands.iter().map(|island| island.surface_area).sum();
        let metres = f64::from(lod).exp2() * FOCAL_PIXELS * (square_metres / texels).sqrt();
        Some(metres as f32).filter(|metres| metres.is_normal())
    }
}

/// How many pixels long something of this size is drawn from this far.
pub(super) fn pixels_across(metres: f32, distance: f32) -> f32 {
    metres * FOCAL_PIXELS as f32 / distance
}
