//! Telling the causes of seams apart, from the texels and coordinates themselves. No setting is
//! consulted, so another engine's bricks get the same diagnosis as ours.

use glam::{DVec3, IVec3};

use super::seam::Seam;
use crate::volume::grid::bounds::Bounds;
use crate::volume::svt::{Channel, Lookup, PageEntry, Svt};

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum SeamCause {
    NoBorder,
    ZeroBorder,
    ClampedBorder,
    /// The tile's own edge is zero, so it could be either. [`settle_doubts`] leaves none of these.
    ZeroOrClampedBorder,
    StaleBorder,
    NoFringe,
    MissingTile,
    WrongTile,
    DirtyBackground,
    BadEntry,
    AtlasMips,
    HalfTexel,
    CoordinatesOff,
    CoordinatesPastBorder,
    Streaming,
}

impl SeamCause {
    /// For a page whose texels are right, from how far its samples were moved.
    pub(super) fn of_displacements(lookups: &[Lookup], border: u32) -> Self {
        let slack = f64::from(border) - 0.5;
        if lookups.iter().all(|lookup| lookup.displacement.abs().abs_diff_eq(DVec3::splat(0.5), 1e-4)) {
            Self::HalfTexel
        } else if [lookups[0].displacement.min_element(), -lookups[lookups.len() - 1].displacement.max_element()]
            .iter()
            .any(|inward| -inward > slack + 1e-4)
        {
            Self::CoordinatesPastBorder
        } else {
            Self::CoordinatesOff
        }
    }
}

/// A page's texels and one more all round, as stored and as they should be. They differ somewhere.
pub(super) struct Texels<'a> {
    pub svt: &'a Svt,
    pub coding: &'a Channel,
    pub stored: &'a [u8],
    pub truth: &'a [u8],
}

impl Texels<'_> {
    pub fn cause(&self, entry: PageEntry) -> SeamCause {
        let tile = self.svt.layout.tile;
        let inside = Bounds::cube(IVec3::ZERO, tile);
        let block = inside.grown(1);
        let background = self.coding.quantise(self.coding.background);
        let [stored, truth] = [self.stored, self.truth].map(|texels| self.coding.decoded(texels));
        let differs = |region: &Bounds| block.rows_of(*region).any(|row| stored[row.clone()] != truth[row]);
        let stored = |texel: IVec3| stored[block.index_of(texel)];

        if entry == PageEntry::EMPTY {
            let own = if self.svt.border == 0 { inside } else { block };
            return match () {
                () if own.cells().any(|texel| stored(texel) != background) => SeamCause::DirtyBackground,
                () if differs(&inside) => SeamCause::MissingTile,
                () if self.svt.border == 0 => SeamCause::NoBorder,
                () => SeamCause::NoFringe,
            };
        }
        if differs(&inside) {
            return SeamCause::WrongTile;
        }
        if self.svt.border == 0 {
            return SeamCause::NoBorder;
        }
        // The 26 faces, edges and corners are copied apart, so they go wrong apart.
        let regions = Bounds::cube(IVec3::NEG_ONE, 3).cells().filter(|side| *side != IVec3::ZERO);
        let regions: Vec<Bounds> =
            regions.map(|side| inside.map(|corner| corner + side * tile as i32).intersection(block)).collect();
        let wrong: Vec<Bounds> = regions.iter().copied().filter(differs).collect();
        let fits = |regions: &[Bounds]| {
            let texels = || regions.iter().flat_map(|region| region.cells());
            let is_zero = texels().all(|texel| stored(texel) == self.coding.bias)
                || texels().all(|texel| stored(texel) == background);
            (is_zero, texels().all(|texel| stored(texel) == stored(texel.clamp(inside.min, inside.max))))
        };
        match Some(fits(&wrong))
            .filter(|fits| *fits != (true, true))
            .or(Some(fits(&regions)).filter(|(zero, clamped)| zero != clamped))
        {
            Some((true, _)) => SeamCause::ZeroBorder,
            Some((false, true)) => SeamCause::ClampedBorder,
            Some((false, false)) => SeamCause::StaleBorder,
            None => SeamCause::ZeroOrClampedBorder,
        }
    }
}

/// A tile that could have either of two faults has the one that more of the other tiles have.
pub(super) fn settle_doubts(seams: &mut [Seam]) {
    let count = |cause: SeamCause| seams.iter().filter(|seam| seam.cause == cause).count();
    let likelier = if count(SeamCause::ClampedBorder) > count(SeamCause::ZeroBorder) {
        SeamCause::ClampedBorder
    } else {
        SeamCause::ZeroBorder
    };
    seams.iter_mut().filter(|seam| seam.cause == SeamCause::ZeroOrClampedBorder).for_each(|seam| seam.cause = likelier);
}
