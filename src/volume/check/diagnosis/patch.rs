//! A face, edge or corner of a border that is wrong, and which bugs would have left it so. The 26 are often copied
//! apart, so they go wrong apart.

use glam::IVec3;

use super::Blame;
use super::tiles::{Regression, Tile, Tiles, beside};
use crate::volume::check::SeamCause;
use crate::volume::grid::bounds::{self, Bounds};
use crate::volume::svt::SvtPage;

/// The bugs that fill a border by a rule. If several would leave the same texels, the first is named.
pub(super) const RULES: [SeamCause; 5] = [
    SeamCause::ZeroBorder,
    SeamCause::ClampedBorder,
    SeamCause::WrappedBorder,
    SeamCause::SwappedBorder,
    SeamCause::ShiftedBorder,
];
/// Less than this share of the range is rounding, in any format.
pub(super) const ROUNDING: f32 = 1.0 / 4096.0;
/// The most that a format leaves a texel off, over what it typically does.
const MOST_NOISE: f32 = 2.5;

pub(super) struct Patch {
    pub page: SvtPage,
    /// -1, 0 or 1 along each axis.
    pub side: IVec3,
    pub channel: usize,
    /// The sum of its errors, and the largest.
    pub weight: f32,
    pub peak: f32,
    /// The sum that the dump's own format would typically give.
    pub noise: f32,
    /// The part of `weight` that is more than the format could put in its texels.
    beyond_noise: f32,
    /// Whether its own page is empty, and whether the one that it should be a copy from is.
    pub is_in_empty_page: bool,
    pub faces_empty_page: bool,
    /// For each of [`RULES`].
    pub rules: [RuleFit; RULES.len()],
    /// Of the stored values against the true ones.
    pub likeness: Regression,
    /// The sum of the steps between neighbouring texels, as stored and as they should be.
    pub roughness: [f32; 2],
    pub blame: Option<Blame>,
}

/// How a patch stands to a rule.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum RuleFit {
    Breaks,
    /// The rule would copy from outside the table, where nothing is known.
    Untested,
    /// With this sum of errors.
    Follows(f32),
}

impl RuleFit {
    /// Less is better.
    fn misfit(self) -> f32 {
        match self {
            Self::Follows(error) => error,
            Self::Untested => f32::MAX,
            Self::Breaks => f32::INFINITY,
        }
    }

    fn better(self, other: Self) -> Self {
        if other.misfit() < self.misfit() { other } else { self }
    }
}

/// One texel of a patch.
struct Compared {
    voxel: IVec3,
    stored: f32,
    truth: f32,
}

impl Patch {
    /// Those of a page that aren't as they should be.
    pub(super) fn find_all(tiles: &Tiles<'_>, page: SvtPage) -> Vec<Self> {
        let table = tiles.svt.layout.pages_at(page.mip);
        let is_judged = |side: &IVec3| tiles.svt.dump.is_none() || table.contains(page.index + *side);
        let sides = Bounds::cube(IVec3::NEG_ONE, 3).cells().filter(|side| *side != IVec3::ZERO);
        sides.filter(is_judged).filter_map(|side| Self::measure(tiles, page, side)).collect()
    }

    fn measure(tiles: &Tiles<'_>, page: SvtPage, side: IVec3) -> Option<Self> {
        let to_neighbour = side * tiles.tile_side();
        let voxels = tiles.inside().map(|corner| corner + to_neighbour).intersection(tiles.svt.voxels_read());
        let tile = tiles.tile_of(page);
        let compare = |voxel: IVec3| Compared {
            voxel,
            stored: tile.map_or(0.0, |tile| tiles.stored(tile, voxel)),
            truth: tiles.true_value(page, voxel).unwrap_or(0.0),
        };
        let texels: Vec<Compared> = voxels.cells().map(compare).collect();
        let errors = || texels.iter().map(|texel| (texel.stored - texel.truth).abs().min(1.0));
        let weight: f32 = errors().sum();
        if weight == 0.0 {
            return None;
        }

        let neighbour = tiles.tile_of(beside(page, side));
        let noise_in = |tile: Option<Tile>, voxel: IVec3| tile.map_or(0.0, |tile| tiles.noise(tile, voxel));
        let noises = || voxels.cells().map(|voxel| noise_in(tile, voxel) + noise_in(neighbour, voxel - to_neighbour));
        let noise = noises().sum();
        let beyond_noise = errors().zip(noises()).map(|(error, noise)| (error - MOST_NOISE * noise).max(0.0)).sum();
        let allowed = f32::min(3.0 * noise + ROUNDING * texels.len() as f32, 0.6 * weight);
        let fits =
            RULES.map(|rule| tile.map_or(RuleFit::Breaks, |_| fit_to(rule, tiles, page, side, &texels, allowed)));
        let mut likeness = Regression::default();
        texels.iter().for_each(|texel| likeness.add(texel.stored, texel.truth));
        let roughness =
            |value: fn(&Compared) -> f32| texels.windows(2).map(|two| (value(&two[0]) - value(&two[1])).abs()).sum();
        Some(Self {
            page,
            side,
            channel: tiles.channel,
            weight,
            peak: errors().fold(0.0, f32::max),
            noise,
            beyond_noise,
            is_in_empty_page: tile.is_none(),
            faces_empty_page: tiles.is_empty(beside(page, side)),
            rules: fits,
            likeness,
            roughness: [roughness(|texel| texel.stored), roughness(|texel| texel.truth)],
            blame: None,
        })
    }

    pub(super) fn neighbour(&self) -> SvtPage {
        beside(self.page, self.side)
    }

    /// `rule` is an index into [`RULES`].
    pub(super) fn follows(&self, rule: usize) -> bool {
        matches!(self.rules[rule], RuleFit::Follows(_))
    }

    /// The part of its weight that a rule accounts for.
    pub(super) fn explained_by(&self, rule: usize) -> f32 {
        (self.weight - self.rules[rule].misfit()).max(0.0)
    }

    /// Whether its texels differ among themselves. Even ones follow most rules by chance.
    pub(super) fn is_varied(&self) -> bool {
        self.roughness[0] > 2.0 * self.noise + ROUNDING
    }

    pub(super) fn is_face(&self) -> bool {
        self.side.abs().element_sum() == 1
    }

    /// Whether it has too many texels, or too large an error, to follow a rule by chance.
    pub(super) fn is_telling(&self) -> bool {
        self.is_face() || !self.is_noise()
    }

    pub(super) fn is_between_tiles(&self) -> bool {
        !self.is_in_empty_page && !self.faces_empty_page
    }

    /// Whether the dump's own format is enough to explain it.
    pub(super) fn is_noise(&self) -> bool {
        self.peak <= ROUNDING || (self.weight <= MOST_NOISE * self.noise && !self.is_past_noise())
    }

    /// Whether a good part of it is in texels that are too far off for any rounding.
    pub(super) fn is_past_noise(&self) -> bool {
        self.beyond_noise > 0.15 * self.weight && self.beyond_noise > 0.05
    }
}

/// Whether the bug takes voxels from just beside the right ones.
pub(super) fn copies_nearby(rule: SeamCause) -> bool {
    matches!(rule, SeamCause::ClampedBorder | SeamCause::ShiftedBorder)
}

/// Whether the texels are, to within `allowed` in all, what a bug would leave there along any of the side's axes.
fn fit_to(
    rule: SeamCause,
    tiles: &Tiles<'_>,
    page: SvtPage,
    side: IVec3,
    texels: &[Compared],
    allowed: f32,
) -> RuleFit {
    // In a noisy format, any sound border is about as near to its own edge as that is to the layer behind it.
    let own_step = |texel: &Compared| {
        let [edge, behind] = [1, 2].map(|depth| tiles.true_value(page, texel.voxel - side * depth).unwrap_or(0.0));
        0.7 * (edge - behind).abs() + ROUNDING
    };
    let allowed = if copies_nearby(rule) && tiles.svt.is_inexact() {
        allowed.min(texels.iter().map(own_step).sum())
    } else {
        allowed
    };
    let fit = |predicted: &dyn Fn(IVec3) -> Option<f32>| {
        let mut error = 0.0;
        for texel in texels {
            let Some(value) = predicted(texel.voxel) else { return RuleFit::Untested };
            error += (texel.stored - value).abs();
            if error > allowed {
                return RuleFit::Breaks;
            }
        }
        RuleFit::Follows(error)
    };
    let tile = tiles.tile_side();
    // How far inwards the voxel lies that the bug copies instead.
    let reaches = match rule {
        SeamCause::ClampedBorder => vec![1],
        SeamCause::WrappedBorder => vec![tile],
        SeamCause::SwappedBorder => vec![tile + 1, tile + tiles.svt.border.before.max(1) as i32, 2 * tile],
        SeamCause::ShiftedBorder => vec![-1, 2],
        _ => return fit(&|_| Some(tiles.zero())).better(fit(&|_| Some(0.0))),
    };
    let some_axes = Bounds { min: side.min(IVec3::ZERO), max: side.max(IVec3::ZERO) }.cells();
    let moves =
        some_axes.filter(|axes| *axes != IVec3::ZERO).flat_map(|axes| reaches.iter().map(move |reach| axes * *reach));
    let fit_moved = |inwards: IVec3| match fit(&|voxel| tiles.true_value(page, voxel - inwards)) {
        // Most engines take what lies outside the table for background, or clamp to its edge.
        RuleFit::Untested => RuleFit::Untested
            .better(fit(&|voxel| tiles.true_value(page, voxel - inwards).or(Some(0.0))))
            .better(fit(&|voxel| tiles.clamped_value(page, voxel - inwards))),
        tested => tested,
    };
    moves.map(fit_moved).fold(RuleFit::Breaks, RuleFit::better)
}

/// Where in the border these patches sit, such as `only +z faces`. `None` for none.
pub(super) fn sides_in_words<'a>(
    patches: impl Iterator<Item = &'a Patch> + Clone,
    held: Bounds,
    tile: i32,
) -> Option<String> {
    let weight_on =
        |side: IVec3| patches.clone().filter(|patch| patch.side == side).map(|patch| patch.weight).sum::<f32>();
    let held_faces: Vec<IVec3> =
        bounds::faces().filter(|face| held.contains((*face * tile).max(IVec3::NEG_ONE))).collect();
    let total: f32 = patches.clone().map(|patch| patch.weight).sum();
    // Compression leaves a few strays on any side.
    let faces: Vec<IVec3> = held_faces.iter().copied().filter(|face| weight_on(*face) > 0.02 * total).collect();
    let touches_a_face = |patch: &&Patch| faces.iter().any(|face| face.dot(patch.side) > 0);
    let elsewhere: f32 = patches.clone().filter(|patch| !touches_a_face(patch)).map(|patch| patch.weight).sum();
    let names: Vec<String> = faces.iter().copied().map(bounds::face_name).collect();
    Some(match names.split_last() {
        _ if total == 0.0 => return None,
        None if patches.clone().all(|patch| patch.side.abs() == IVec3::ONE) => "only corners".to_owned(),
        None => "only edges and corners".to_owned(),
        Some(_) if faces.len() == held_faces.len() => "every side".to_owned(),
        Some((last, others)) => {
            let start = if others.is_empty() { String::new() } else { format!("{} and ", others.join(", ")) };
            let lead = if elsewhere > 0.05 * total { "mostly" } else { "only" };
            format!("{lead} {start}{last} faces")
        }
    })
}
