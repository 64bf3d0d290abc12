//! The grid that an image most likely has.
//!
//! Every cell size is scored along each axis, with each usual margin and spacing. A score is a weighted sum of signs of
//! a grid, and is the log odds against there being none.

use glam::UVec2;
use image::RgbaImage;

use super::lines::Lines;
use super::signs::Signs;
use super::weight;
use crate::atlas::{Grid, GuessedFrames, limits};
use crate::texture::texels::Texels;

/// Smaller cells would be the texels of enlarged pixel art, or compressed blocks.
const SMALLEST_CELL: usize = 6;
/// Larger cells are tried only if they fill the image exactly.
const LARGEST_LOOSE_CELL: usize = 130;
/// Larger cells are tried only with no gaps.
const LARGEST_SPACED_CELL: usize = 260;
const USUAL_CELLS: [usize; 3] = [16, 32, 64];

/// Each margin and spacing that is tried.
const GAPS: [[usize; 2]; 12] =
    [[0, 0], [0, 1], [0, 2], [0, 3], [0, 4], [1, 0], [1, 1], [1, 2], [2, 2], [2, 4], [4, 4], [4, 8]];

/// `None` if the image more likely has no cells.
pub(super) fn likeliest(image: &RgbaImage) -> Option<GuessedFrames> {
    let axes = [Lines::columns(image), Lines::rows(image)];
    let fits_limit =
        |grid: &Grid| limits::ATLAS_FRAMES.check(grid.count_in(image.size()).element_product().into()).is_ok();
    let grid = likeliest_grid(&axes).filter(fits_limit).map(GuessedFrames::Grid);
    grid.or_else(|| decal_count(&axes).map(|count| GuessedFrames::Cells(UVec2::splat(count as u32))))
}

/// Decals come as 2x2 or the like on a square of any size, which their number needn't divide.
fn decal_count(axes: &[Lines; 2]) -> Option<usize> {
    const COUNTS: [usize; 3] = [4, 3, 2];
    const SMALLEST_DECAL: usize = 32;
    const LEAST_EVENNESS: f32 = 0.5;
    let parts_cleanly = |lines: &Lines, count: usize| {
        let border = |index: usize| (2 * index * lines.count + count) / (2 * count);
        let art = |index: usize| lines.mean_visible(border(index)..border(index + 1));
        let mut signs = Signs::default();
        for index in 1..count {
            signs.add_border(lines, border(index), border(index), [art(index - 1), art(index)]);
        }
        signs.clear as usize == count - 1 && signs.evenness() >= LEAST_EVENNESS
    };
    let is_square = axes[0].count.abs_diff(axes[1].count) <= 1;
    let fits =
        |count: &usize| axes.iter().all(|lines| lines.count >= count * SMALLEST_DECAL && parts_cleanly(lines, *count));
    COUNTS.into_iter().filter(|_| is_square).find(fits)
}

fn likeliest_grid(axes: &[Lines; 2]) -> Option<Grid> {
    let mut best = (0.0, None);
    for [margin, spacing] in GAPS {
        let [columns, rows] = axes.each_ref().map(|lines| scored_cuts(lines, margin, spacing));
        let prior = weight::ANY_GRID + weight::HAS_GAPS * f32::from(margin + spacing > 0);
        for (across, down) in pairs_to_try(&columns, &rows) {
            let score = prior + across.score + down.score + weight::SQUARE * f32::from(across.cell == down.cell);
            if score > best.0 && across.count * down.count > 1 {
                let cell = UVec2::new(across.cell as u32, down.cell as u32);
                best = (score, Grid::even(cell, margin as u32, spacing as u32).ok());
            }
        }
    }
    best.1
}

/// One way to cut one axis.
#[derive(Clone, Copy)]
struct ScoredCut {
    cell: usize,
    count: usize,
    score: f32,
}

/// Those with square cells, and the best two of each axis, of which one may be to leave it whole.
fn pairs_to_try(columns: &[ScoredCut], rows: &[ScoredCut]) -> Vec<(ScoredCut, ScoredCut)> {
    let best_two = |cuts: &[ScoredCut]| {
        let mut cuts = cuts.to_vec();
        cuts.sort_by(|one, other| other.score.total_cmp(&one.score));
        cuts.truncate(2);
        cuts
    };
    let square = |across: &ScoredCut| Some((*across, *rows.iter().find(|down| down.cell == across.cell)?));
    let mut pairs: Vec<_> = columns.iter().filter_map(square).collect();
    for down in best_two(rows) {
        pairs.extend(best_two(columns).into_iter().map(|across| (across, down)));
    }
    pairs
}

fn scored_cuts(lines: &Lines, margin: usize, spacing: usize) -> Vec<ScoredCut> {
    let mut cuts = Vec::new();
    for cell in SMALLEST_CELL..=lines.count.saturating_sub(margin) {
        let count = (lines.count - margin + spacing) / (cell + spacing);
        let left_over = lines.count + spacing - margin - count * (cell + spacing);
        let is_exact = [0, margin, spacing].contains(&left_over);
        let is_worth_trying = (is_exact || (count > 1 && cell <= LARGEST_LOOSE_CELL))
            && (margin + spacing == 0 || (count > 1 && cell <= LARGEST_SPACED_CELL));
        if is_worth_trying {
            let score = Signs::along(lines, margin, cell, spacing, count).score()
                + weight::REPEAT * lines.repeat_at(cell + spacing)
                + weight::CELL_COUNT * (count as f32).ln()
                + weight::ONE_CELL * f32::from(count == 1)
                + weight::PARTIAL_CELL * f32::from(!is_exact)
                + weight::EXACT_FIT * f32::from(count > 1 && left_over == margin) * ((cell + spacing) as f32).ln()
                + weight::USUAL_SIZE * f32::from(USUAL_CELLS.contains(&cell));
            cuts.push(ScoredCut { cell, count, score });
        }
    }
    cuts
}
