//! Telling the causes of seams apart, from the texels and coordinates themselves. No setting is
//! consulted, so another engine's bricks get the same diagnosis as ours.

use glam::{DVec3, IVec3};
use serde::Serialize;

use crate::volume::grid::bounds::Bounds;
use crate::volume::svt::{Channel, Lookup, PageEntry, Svt};

/// Why a page's samples differ from the true volume.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display, strum::VariantArray)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum SeamCause {
    /// Filtering at a tile's face reads the next tile in the atlas.
    NoBorder,
    /// The border is zero where the neighbour has data.
    ZeroBorder,
    /// The border repeats the tile's own edge.
    ClampedBorder,
    /// The border is wrong in some other way.
    StaleBorder,
    /// A page next to the data has no tile to fade it out.
    NoFringe,
    /// A page is empty where the source has data.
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
    /// A coarser tile stands in for one that isn't resident. This is no fault.
    Streaming,
}

/// What one page can tell of its cause.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum SeamEvidence {
    Certain(SeamCause),
    /// The tile's own edge is zero, so it could be either.
    ZeroOrClampedBorder,
}

/// A tile that could have either of two faults has the one that more of the other tiles have.
pub(crate) fn likelier_border_fault(pages: impl Iterator<Item = SeamEvidence> + Clone) -> SeamCause {
    let count = |cause: SeamCause| pages.clone().filter(|evidence| *evidence == SeamEvidence::Certain(cause)).count();
    if count(SeamCause::ClampedBorder) > count(SeamCause::ZeroBorder) {
        SeamCause::ClampedBorder
    } else {
        SeamCause::ZeroBorder
    }
}

/// For a page whose texels are right, from how far the samples down its diagonal were moved.
pub(crate) fn from_displacements(lookups: &[Lookup], border: u32) -> SeamCause {
    const TOLERANCE: f64 = 1e-4;
    if lookups.iter().all(|lookup| lookup.displacement.abs().abs_diff_eq(DVec3::splat(0.5), TOLERANCE)) {
        return SeamCause::HalfTexel;
    }
    let slack = f64::from(border) - 0.5 + TOLERANCE;
    let past_low_faces = -lookups[0].displacement.min_element();
    let past_high_faces = lookups[lookups.len() - 1].displacement.max_element();
    if past_low_faces > slack || past_high_faces > slack {
        SeamCause::CoordinatesPastBorder
    } else {
        SeamCause::CoordinatesOff
    }
}

/// A page's texels and one more all round, as stored and as they should be. They differ somewhere.
pub(crate) struct PageTexels<'a> {
    svt: &'a Svt,
    coding: &'a Channel,
    stored: Vec<f32>,
    truth: Vec<f32>,
    /// The page's own voxels.
    inside: Bounds,
    /// What `stored` and `truth` cover.
    block: Bounds,
}

impl<'a> PageTexels<'a> {
    pub(crate) fn decode(svt: &'a Svt, coding: &'a Channel, stored: &[u8], truth: &[u8]) -> Self {
        let inside = Bounds::cube(IVec3::ZERO, svt.layout.tile);
        Self {
            svt,
            coding,
            stored: coding.decoded(stored),
            truth: coding.decoded(truth),
            inside,
            block: inside.grown(1),
        }
    }

    pub(crate) fn evidence(&self, entry: PageEntry) -> SeamEvidence {
        if entry == PageEntry::EMPTY {
            SeamEvidence::Certain(self.cause_in_empty_page())
        } else if self.differs_in(self.inside) {
            SeamEvidence::Certain(SeamCause::WrongTile)
        } else if self.svt.border == 0 {
            SeamEvidence::Certain(SeamCause::NoBorder)
        } else {
            self.evidence_of_border()
        }
    }

    fn cause_in_empty_page(&self) -> SeamCause {
        let in_slot_0 = if self.svt.border == 0 { self.inside } else { self.block };
        if !self.is_all(&[in_slot_0], self.background()) {
            SeamCause::DirtyBackground
        } else if self.differs_in(self.inside) {
            SeamCause::MissingTile
        } else if self.svt.border == 0 {
            SeamCause::NoBorder
        } else {
            SeamCause::NoFringe
        }
    }

    fn evidence_of_border(&self) -> SeamEvidence {
        // The 26 faces, edges and corners are copied apart, so they go wrong apart.
        let tile = self.svt.layout.tile as i32;
        let sides = Bounds::cube(IVec3::NEG_ONE, 3).cells().filter(|side| *side != IVec3::ZERO);
        let region_at = |side: IVec3| self.inside.map(|corner| corner + side * tile).intersection(self.block);
        let regions: Vec<Bounds> = sides.map(region_at).collect();
        let wrong: Vec<Bounds> = regions.iter().copied().filter(|region| self.differs_in(*region)).collect();

        let cause = match (self.is_zero(&wrong), self.is_clamped(&wrong)) {
            (true, false) => SeamCause::ZeroBorder,
            (false, true) => SeamCause::ClampedBorder,
            (false, false) => SeamCause::StaleBorder,
            // The rest of the border may still tell.
            (true, true) => match (self.is_zero(&regions), self.is_clamped(&regions)) {
                (true, false) => SeamCause::ZeroBorder,
                (false, true) => SeamCause::ClampedBorder,
                _ => return SeamEvidence::ZeroOrClampedBorder,
            },
        };
        SeamEvidence::Certain(cause)
    }

    fn background(&self) -> f32 {
        self.coding.quantise(self.coding.background)
    }

    fn stored_at(&self, texel: IVec3) -> f32 {
        self.stored[self.block.index_of(texel)]
    }

    fn differs_in(&self, region: Bounds) -> bool {
        self.block.rows_of(region).any(|row| self.stored[row.clone()] != self.truth[row])
    }

    fn is_all(&self, regions: &[Bounds], value: f32) -> bool {
        regions.iter().flat_map(|region| region.cells()).all(|texel| self.stored_at(texel) == value)
    }

    /// A texel of 0 reads as the bias.
    fn is_zero(&self, regions: &[Bounds]) -> bool {
        self.is_all(regions, self.coding.bias) || self.is_all(regions, self.background())
    }

    fn is_clamped(&self, regions: &[Bounds]) -> bool {
        let nearest_inside = |texel: IVec3| texel.clamp(self.inside.min, self.inside.max);
        let mut texels = regions.iter().flat_map(|region| region.cells());
        texels.all(|texel| self.stored_at(texel) == self.stored_at(nearest_inside(texel)))
    }
}
