//! Working out a dump's layout, by finding the reading under which its bricks join up.
//!
//! `survey` picks pairs of neighbouring pages, `entries` and `candidates` list the ways to find their texels, `joins`
//! scores each way from its `distances` and `rims`, `rhythm` says which sides of slots the atlas speaks for and `flipbook` which
//! slices, and `ranking` keeps the best. `described` is what the user is told of it.

mod candidates;
mod described;
mod distances;
mod entries;
mod flipbook;
mod insides;
mod joins;
mod layers;
mod ranking;
mod rhythm;
mod rims;
mod shared_layer;
mod survey;

use std::sync::Arc;

use self::candidates::Addressing;
pub use self::described::{Confidence, DescribeSettings, DescribedBricks, LayoutReading};
pub(crate) use self::ranking::LayoutSearch;
use self::ranking::ScoredLayout;
use self::rhythm::SlotRhythm;
use self::survey::Survey;
use super::description::{BrickLayout, SlotGrid};
use super::dump::DumpTextures;
use crate::support::{Progress, Result};
use crate::volume::svt::InteriorFit;

/// How a description stands up to its textures.
#[derive(Clone, Debug, Default)]
pub(crate) struct DescriptionFit {
    pub interior: InteriorFit,
    /// A layout that fits clearly better.
    pub better: Option<BrickLayout>,
    /// One with other tiles that fits about as well, where no exact copies decide between them.
    pub rival: Option<BrickLayout>,
    /// Whether values change more at the tiles' faces than behind them.
    pub do_faces_stand_out: bool,
    /// Whether many neighbours were compared, and they seem to have nothing to do with each other.
    pub joins_nothing: bool,
    /// `None` if there was no call for one.
    pub search: Option<Arc<LayoutSearch>>,
}

/// Measures a layout, and unless exact copies prove it, looks for a better one. `earlier` saves that search.
pub(super) fn judge(
    textures: &DumpTextures,
    layout: &BrickLayout,
    earlier: Option<Arc<LayoutSearch>>,
    progress: &Progress,
) -> Result<DescriptionFit> {
    /// By less than this, a bug may happen to favour another layout.
    const CLEARLY_BETTER: f32 = 0.15;
    const NEARLY_AS_GOOD: f32 = 0.2;
    const MANY_PAIRS: usize = 12;
    let BrickLayout { entry, packing, flip_y, .. } = *layout;
    let Some(grid) = SlotGrid::new(textures.atlases[0].size, layout.side(), packing) else {
        return Ok(DescriptionFit::default());
    };
    let survey = &Survey::new(textures, entry.valid, layout.range_lanes);
    let side_doubt = SlotRhythm::new(&textures.atlases[0]).doubt_of(grid.side, packing);
    let addressing = Addressing { survey, entry, grid, packing, flip_y, side_doubt };
    let own = ranking::score_borders(textures, &addressing, &[layout.border])[0];
    let search = match earlier {
        None if !own.is_proven() => Some(Arc::new(LayoutSearch::run(textures, progress)?)),
        earlier => earlier,
    };
    let best = search.as_ref().and_then(|search| search.best());
    let is_better = |best: &&ScoredLayout| best.cost + if best.is_proven() { 0.0 } else { CLEARLY_BETTER } < own.cost;
    let better = best.filter(|best| !own.is_proven() && !best.stands_for(&own)).filter(is_better);
    let is_rival = |other: &&ScoredLayout| {
        let has_other_tiles = other.layout.tile != layout.tile || other.layout.side() != layout.side();
        !own.is_proven() && has_other_tiles && other.fits() && other.cost < own.cost + NEARLY_AS_GOOD
    };
    let rival = search.iter().flat_map(|search| &search.readings).find(is_rival);
    Ok(DescriptionFit {
        interior: if own.joins.holds { own.joins.interior } else { InteriorFit::AsStored },
        better: better.map(|best| best.layout),
        rival: rival.map(|rival| rival.layout),
        do_faces_stand_out: own.joins.stands_out,
        joins_nothing: (!own.joins.holds && own.joins.pairs >= MANY_PAIRS) || own.strays > 0.5,
        search,
    })
}
