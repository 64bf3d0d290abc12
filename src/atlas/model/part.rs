//! A model's triangles, in parts of one material each, and how each part's maps lie on it.

use std::sync::Arc;

use glam::{Affine2, Affine3A, Vec2, Vec3};

use crate::atlas::islands::border::AlphaUse;
use crate::atlas::islands::wrap::Wrap;
use crate::atlas::{Filter, Map};
use crate::support::text;

/// Between UVs that count from the bottom of an image, as in OBJ and FBX, and ours, which count from its top.
pub(super) const FLIP_V: Affine2 = Affine2::from_cols(Vec2::X, Vec2::NEG_Y, Vec2::Y);

/// Past this, a float can't tell one texel of a small texture from the next.
const FURTHEST_UV: f32 = 65_536.0;

/// The triangles of one mesh that have one material.
#[derive(Debug)]
pub(crate) struct Part {
    /// Its mesh's.
    pub name: String,
    pub positions: Arc<[Vec3]>,
    /// Any number of them.
    #[cfg_attr(not(feature = "gpu"), allow(dead_code, reason = "only pictures need it"))]
    pub normals: Arc<[Vec3]>,
    pub uv_sets: Vec<Arc<[Vec2]>>,
    /// Indices into the positions, and into each of the other lists.
    pub triangles: Vec<[u32; 3]>,
    /// Every place that it is drawn in, in metres.
    pub placements: Vec<Affine3A>,
    /// What its colour map is multiplied by, in linear light.
    pub tint: Vec3,
    pub alpha: AlphaUse,
    pub bindings: Vec<Binding>,
}

/// One of a material's maps.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Binding {
    /// An index into the model's images.
    pub image: usize,
    pub map: Map,
    /// Which of red, green, blue and alpha the shader reads as colour or data.
    pub channels: [bool; 4],
    pub uv_set: usize,
    pub transform: Affine2,
    pub sampler: Sampler,
}

/// What a model's file says of how a texture is sampled.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Sampler {
    pub wrap: [Wrap; 2],
    /// From afar.
    pub filter: Option<Filter>,
    pub magnifies_nearest: Option<bool>,
    pub has_mips: bool,
}

impl Default for Sampler {
    fn default() -> Self {
        Self { wrap: [Wrap::Repeat; 2], filter: None, magnifies_nearest: None, has_mips: true }
    }
}

impl Binding {
    /// By the first UV set, as it is.
    pub(super) fn new(image: usize, map: Map) -> Self {
        let channels = [true, true, true, false];
        Self { image, map, channels, uv_set: 0, transform: Affine2::IDENTITY, sampler: Sampler::default() }
    }
}

impl Part {
    pub(super) const MOST_UV_SETS: usize = 8;

    /// White, opaque and untextured, and drawn once where it was modelled.
    pub(super) fn new(name: String, positions: Arc<[Vec3]>, triangles: Vec<[u32; 3]>) -> Self {
        Self {
            name,
            positions,
            normals: Arc::default(),
            uv_sets: Vec::new(),
            triangles,
            placements: vec![Affine3A::IDENTITY],
            tint: Vec3::ONE,
            alpha: AlphaUse::Ignored,
            bindings: Vec::new(),
        }
    }

    /// Gives it this map alone. Nothing says what its alpha is for, so a gutter that is clear counts as a seam.
    pub(super) fn pair_with(&mut self, binding: Binding) {
        self.bindings = vec![binding];
        self.alpha = AlphaUse::Blended;
    }

    /// Returns a sentence on those that it drops, if it drops any.
    pub(super) fn drop_unusable_triangles(&mut self) -> Option<String> {
        let before = self.triangles.len();
        let is_usable = |corner: &u32| self.positions.get(*corner as usize).is_some_and(|place| place.is_finite());
        self.triangles.retain(|corners| corners.iter().all(is_usable));
        let dropped = before - self.triangles.len();
        let triangles = text::counted(dropped, "triangle");
        let cause = "an index that is out of range or a position that is NaN";
        (dropped > 0).then(|| format!("Left out of {:?}, with {cause}: {triangles}.", self.name))
    }

    /// Where a vertex lies on a map. `None` if it has no such UV, or one that is NaN or far out of range.
    #[inline(always)]
    pub(crate) fn uv(&self, vertex: u32, uv_set: usize, transform: &Affine2) -> Option<Vec2> {
        let uv = transform.transform_point2(*self.uv_sets.get(uv_set)?.get(vertex as usize)?);
        uv.abs().cmplt(Vec2::splat(FURTHEST_UV)).all().then_some(uv)
    }
}
