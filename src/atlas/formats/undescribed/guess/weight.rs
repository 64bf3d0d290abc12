//! What each sign of a grid adds to its score.
//!
//! These were fitted by logistic regression to sheets whose own projects state their grids, to sheets put together from
//! their tiles and sprites, and to lone sprites.

/// The image changes most at the cells' borders.
pub(super) const PEAKS: f32 = 3.7;
/// It does so through their middles too, so they are two cells each.
pub(super) const MIDDLE_PEAKS: f32 = -2.3;
/// It changes least at the borders, where two outlines meet.
pub(super) const DIPS: f32 = 0.8;
pub(super) const REPEAT: f32 = 5.8;
/// No art crosses the borders, and cells hold about as much as their neighbours. One such border alone says
/// little, so the share takes back some of what the count gives.
pub(super) const CLEAR_SHARE: f32 = -5.0;
pub(super) const CLEAR_COUNT: f32 = 9.6;
/// Every cell has art, and none of it crosses a border.
pub(super) const ALL_CLEAR: f32 = 3.4;
/// Less art crosses a border than the cells beside it hold.
pub(super) const THIN_BORDERS: f32 = 3.9;
/// The spacing is clear or of one colour. The share was raised past its fitted value, for small opaque tilesets.
pub(super) const PLAIN_SHARE: f32 = 2.4;
pub(super) const PLAIN_SPACING: f32 = 2.8;
pub(super) const CELL_COUNT: f32 = 0.4;
/// These two make up for the signs that an axis can't show.
pub(super) const ONE_CELL: f32 = 4.4;
pub(super) const NO_FULL_NEIGHBOURS: f32 = 2.6;
pub(super) const PARTIAL_CELL: f32 = -3.7;
/// The cells fill the image, which large ones seldom do by chance.
pub(super) const EXACT_FIT: f32 = 0.2;
pub(super) const USUAL_SIZE: f32 = 0.9;
pub(super) const SQUARE: f32 = 5.8;
pub(super) const HAS_GAPS: f32 = -11.1;
pub(super) const ANY_GRID: f32 = -15.2;
