//! The causes of seams, and those that one page can tell by itself, from its texels and coordinates. No setting is
//! consulted, so another engine's bricks get the same diagnosis as ours.

use glam::{DVec3, IVec3};
use serde::Serialize;

use crate::volume::grid::bounds::Bounds;
use crate::volume::svt::{Channel, Lookup, PageEntry, SlotBorder, Svt};

/// Why a page's samples differ from the true volume.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, strum::Display, strum::VariantArray)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum SeamCause {
    /// Filtering at a tile's face reads the next tile in the atlas.
    NoBorder,
    /// The border is zero where the neighbour has data.
    ZeroBorder,
    /// The border repeats the tile's own edge.
    ClampedBorder,
    /// The border repeats the tile's own opposite edge.
    WrappedBorder,
    /// The border holds what belongs on the opposite side.
    SwappedBorder,
    /// The border is copied from one voxel too far, or too near.
    ShiftedBorder,
    /// The border has the shape of the neighbour's voxels, but other values.
    StaleBorder,
    /// The axes inside a tile are not those of the page table.
    TransposedTiles,
    /// Neighbours agree only once each has a scale and bias of its own.
    PerTileScale,
    /// A page points at another page's tile.
    SharedSlot,
    /// A texel is NaN or infinite.
    NonFinite,
    /// Two copies of a voxel lie in different blocks, and so decode differently.
    Compression,
    /// Neighbours disagree, in none of the known ways.
    Unexplained,
    /// A page next to the data has no tile to fade it out.
    NoFringe,
    /// A page is empty where the source, or its neighbours' borders, have data.
    MissingTile,
    /// The inside of a tile differs from the source.
    WrongTile,
    /// Slot 0, which empty pages read, isn't all background.
    DirtyBackground,
    /// An entry points outside the atlas, or at a mip that it can't have.
    BadEntry,
    /// The mips were made from the atlas.
    AtlasMips,
    /// Every sample is half a texel off.
    HalfTexel,
    /// Atlas coordinates are off, within their own slot.
    CoordinatesOff,
    /// Atlas coordinates are off by enough to read another tile.
    CoordinatesPastBorder,
    /// A ray's steps start afresh in each brick. Every sample is right, but not their sum.
    RestartedSteps,
    /// A coarser tile stands in for one that isn't resident. This is no fault.
    Streaming,
}

/// For a page whose texels are right, from how far the samples down its diagonal were moved.
pub(crate) fn from_displacements(lookups: &[Lookup], border: SlotBorder) -> SeamCause {
    const TOLERANCE: f64 = 1e-4;
    if lookups.iter().all(|lookup| lookup.displacement.abs().abs_diff_eq(DVec3::splat(0.5), TOLERANCE)) {
        return SeamCause::HalfTexel;
    }
    let [slack_before, slack_after] = border.slack().map(|slack| slack + TOLERANCE);
    let past_low_faces = -lookups[0].displacement.min_element();
    let past_high_faces = lookups[lookups.len() - 1].displacement.max_element();
    if past_low_faces > slack_before || past_high_faces > slack_after {
        SeamCause::CoordinatesPastBorder
    } else {
        SeamCause::CoordinatesOff
    }
}

/// The texels that a page's samples read, as stored and as they should be.
pub(crate) struct PageTexels<'a> {
    pub svt: &'a Svt,
    pub coding: &'a Channel,
    pub stored: Vec<f32>,
    pub truth: Vec<f32>,
    /// What `stored` and `truth` cover, counted from the page's first voxel.
    pub block: Bounds,
}

impl PageTexels<'_> {
    /// `None` if they differ by no more than the dump's ranges round by. A wrong border is
    /// [`SeamCause::Unexplained`], since it takes the other pages to explain it.
    pub(crate) fn cause(&self, entry: PageEntry) -> Option<SeamCause> {
        let has_border = self.svt.border != SlotBorder::NONE;
        if !self.differs_in(self.block) {
            return None;
        }
        Some(if entry == PageEntry::EMPTY && !self.is_background(if has_border { self.block } else { self.inside() }) {
            SeamCause::DirtyBackground
        } else if self
            .block
            .rows_of(self.own_texels())
            .any(|row| self.stored[row].iter().any(|value| !value.is_finite()))
        {
            SeamCause::NonFinite
        } else if self.differs_in(self.inside()) {
            if entry == PageEntry::EMPTY { SeamCause::MissingTile } else { SeamCause::WrongTile }
        } else if !has_border {
            SeamCause::NoBorder
        } else if entry == PageEntry::EMPTY {
            SeamCause::NoFringe
        } else {
            SeamCause::Unexplained
        })
    }

    fn inside(&self) -> Bounds {
        Bounds::cube(IVec3::ZERO, self.svt.layout.tile)
    }

    /// Those that lie in the page's own slot.
    fn own_texels(&self) -> Bounds {
        if self.svt.border == SlotBorder::NONE { self.inside() } else { self.block }
    }

    fn differs_in(&self, region: Bounds) -> bool {
        let rounding = self.svt.dump.as_ref().map_or(0.0, |dump| dump.rounding) * self.coding.scale.abs();
        let agrees = |index: usize| (self.stored[index] - self.truth[index]).abs() <= rounding;
        !self.block.rows_of(region).flatten().all(agrees)
    }

    fn is_background(&self, region: Bounds) -> bool {
        let background = self.coding.quantise(self.coding.background);
        self.block.rows_of(region).flatten().all(|index| self.stored[index] == background)
    }
}
