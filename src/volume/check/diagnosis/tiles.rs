//! One channel's tiles, read by page and voxel.

use glam::IVec3;

use crate::volume::grid::bounds::Bounds;
use crate::volume::svt::{Channel, PageEntry, Svt, SvtPage, TrueMips};

/// Values are shares of the channel's range, from its background. Voxels count from their page's first.
#[derive(Clone, Copy)]
pub(super) struct Tiles<'a> {
    pub svt: &'a Svt,
    pub truth: &'a TrueMips,
    pub channel: usize,
    coding: &'a Channel,
    background: f32,
}

/// A page that has a tile of its own.
#[derive(Clone, Copy)]
pub(super) struct Tile {
    /// The texel of its first voxel.
    corner: IVec3,
}

pub(super) fn beside(page: SvtPage, side: IVec3) -> SvtPage {
    SvtPage { index: page.index + side, ..page }
}

/// Where a tile has a voxel, if `axes` are those of its own that run along the table's.
pub(super) fn in_order(voxel: IVec3, axes: [usize; 3]) -> IVec3 {
    let mut in_tile = IVec3::ZERO;
    (0..3).for_each(|axis| in_tile[axes[axis]] = voxel[axis]);
    in_tile
}

impl<'a> Tiles<'a> {
    pub(super) fn new(svt: &'a Svt, truth: &'a TrueMips, channel: usize) -> Self {
        let coding = svt.channel(channel);
        Self { svt, truth, channel, coding, background: coding.quantise(coding.background) }
    }

    pub(super) fn tile_side(&self) -> i32 {
        self.svt.layout.tile as i32
    }

    pub(super) fn inside(&self) -> Bounds {
        Bounds::cube(IVec3::ZERO, self.svt.layout.tile)
    }

    /// The inside and the border.
    pub(super) fn slot(&self) -> Bounds {
        Bounds::cube(IVec3::splat(-(self.svt.border.before as i32)), self.svt.slot_side())
    }

    pub(super) fn is_empty(&self, page: SvtPage) -> bool {
        self.svt.table.entry(page) == PageEntry::EMPTY
    }

    pub(super) fn tile_of(&self, page: SvtPage) -> Option<Tile> {
        let entry = self.svt.table.entry(page);
        let is_own = entry != PageEntry::EMPTY && entry.mip() == page.mip && self.svt.tile_in(entry.slot()).is_some();
        is_own.then(|| Tile { corner: self.svt.inside_of(entry.slot()).min })
    }

    fn share(&self, value: f32) -> f32 {
        (value - self.background) / self.coding.span()
    }

    /// What a texel of 0 reads as.
    pub(super) fn zero(&self) -> f32 {
        self.share(self.coding.bias)
    }

    /// The greatest value.
    pub(super) fn top(&self) -> f32 {
        self.share(self.coding.range[1])
    }

    /// The most that two neighbouring codes of the atlas's format differ by.
    pub(super) fn code_step(&self) -> f32 {
        let [_, high] = self.coding.range;
        let next = |step: f32| (self.coding.quantise(high - step) - high).abs();
        let steps = [4096.0, 1024.0, 255.0].map(|codes| self.coding.span() / codes).map(next);
        steps.into_iter().find(|step| *step > 0.0).unwrap_or(0.0) / self.coding.span()
    }

    pub(super) fn stored(&self, tile: Tile, voxel: IVec3) -> f32 {
        self.share(self.svt.texel(self.channel, 0, tile.corner + voxel))
    }

    /// `None` where nothing is known: outside another engine's table.
    pub(super) fn true_value(&self, page: SvtPage, voxel: IVec3) -> Option<f32> {
        let voxel = page.index * self.tile_side() + voxel;
        let value = || self.share(self.coding.quantise(self.truth.level(self.channel, page.mip).voxel(voxel)));
        self.svt.judged_voxels(page.mip).contains(voxel).then(value)
    }

    /// The same with the table's outermost voxels repeated outside it.
    pub(super) fn clamped_value(&self, page: SvtPage, voxel: IVec3) -> Option<f32> {
        let known = self.svt.judged_voxels(page.mip).map(|corner| corner - page.index * self.tile_side());
        self.true_value(page, voxel.clamp(known.min, known.max))
    }

    /// How far the dump's own format typically leaves this texel from its voxel.
    pub(super) fn noise(&self, tile: Tile, voxel: IVec3) -> f32 {
        self.svt.noise_at(tile.corner + voxel) * self.coding.scale.abs() / self.coding.span()
    }

    /// Whether the inside has one value throughout, and which.
    pub(super) fn constant(&self, tile: Tile) -> Option<f32> {
        self.constant_over(tile, self.inside())
    }

    /// The same with its border.
    pub(super) fn constant_slot(&self, tile: Tile) -> Option<f32> {
        self.constant_over(tile, self.slot())
    }

    fn constant_over(&self, tile: Tile, voxels: Bounds) -> Option<f32> {
        let first = self.stored(tile, IVec3::ZERO);
        voxels.cells().all(|voxel| self.stored(tile, voxel) == first).then_some(first)
    }

    /// Whether a cleared texel reads as this.
    pub(super) fn is_cleared(&self, value: f32) -> bool {
        value == 0.0 || value == self.zero()
    }

    /// The groups of pages that point at one slot.
    pub(super) fn slot_groups(&self) -> Vec<Vec<SvtPage>> {
        let pages = (0..self.svt.layout.mips).flat_map(|mip| self.svt.table.occupied(mip));
        let with_tiles = pages.filter(|(page, _)| self.tile_of(*page).is_some());
        let mut by_slot: Vec<_> =
            with_tiles.map(|(page, entry)| (self.svt.stored_slot(entry.slot()).0.to_array(), page)).collect();
        by_slot.sort_by_key(|(slot, _)| *slot);
        let groups = by_slot.chunk_by(|a, b| a.0 == b.0).filter(|group| group.len() > 1);
        groups.map(|group| group.iter().map(|(_, page)| *page).collect()).collect()
    }

    /// The same, less the constant tiles, which pages may well share.
    pub(super) fn slot_sharers(&self) -> Vec<Vec<SvtPage>> {
        let is_varied = |page: &SvtPage| self.tile_of(*page).is_some_and(|tile| self.constant_slot(tile).is_none());
        let varied =
            self.slot_groups().into_iter().map(|group| group.into_iter().filter(is_varied).collect::<Vec<_>>());
        varied.filter(|group| group.len() > 1).collect()
    }
}

/// The sums from which the best line through some pairs of values is found.
#[derive(Clone, Copy, Default)]
pub(super) struct Regression {
    count: f64,
    sums: [f64; 2],
    squares: [f64; 2],
    product: f64,
}

impl Regression {
    pub(super) fn add(&mut self, first: f32, second: f32) {
        let [first, second] = [first, second].map(f64::from);
        self.merge(&Self {
            count: 1.0,
            sums: [first, second],
            squares: [first * first, second * second],
            product: first * second,
        });
    }

    pub(super) fn merge(&mut self, other: &Self) {
        self.count += other.count;
        self.product += other.product;
        for index in 0..2 {
            self.sums[index] += other.sums[index];
            self.squares[index] += other.squares[index];
        }
    }

    /// The sum of the first values, and of the second.
    pub(super) fn sums(&self) -> [f64; 2] {
        self.sums
    }

    /// The standard deviation of the first values, and of the second.
    pub(super) fn spreads(&self) -> [f64; 2] {
        [0, 1].map(|index| (self.squares[index] / self.count - (self.sums[index] / self.count).powi(2)).max(0.0).sqrt())
    }

    /// From -1 to 1, and 0 if either doesn't vary.
    pub(super) fn correlation(&self) -> f64 {
        let [first, second] = self.spreads();
        let covariance = (self.product - self.sums[0] * self.sums[1] / self.count) / self.count;
        if first.min(second) > 1e-6 { (covariance / first / second).clamp(-1.0, 1.0) } else { 0.0 }
    }
}
