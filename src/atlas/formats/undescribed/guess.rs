//! Proposing frames for an image that has no metadata.

use std::sync::Arc;

use glam::UVec2;
use image::RgbaImage;

use super::{grid, islands};
use crate::atlas::formats::Guess;
use crate::atlas::sheet::{GuessedFrames, sides};
use crate::atlas::{Frame, ReadSettings, Sheet, TexelRect};
use crate::support::Result;
use crate::texture::texels::{Texel, Texels};

/// Smaller cells would be the texels of enlarged pixel art, or compressed blocks.
const SMALLEST_CELL: u32 = 16;
/// How many times stronger than the average line a grid's seams are.
const SEAM_CONTRAST: f64 = 2.5;

impl GuessedFrames {
    /// The flag that confirms this guess.
    pub fn flag(self) -> String {
        match self {
            Self::Grid(cell) => format!("--grid {}", sides(cell)),
            Self::Islands(_) => "--guess islands".to_owned(),
            Self::Whole => "--guess whole".to_owned(),
        }
    }

    /// Confirms this guess, as its flag does.
    pub fn apply_to(self, settings: &mut ReadSettings) {
        match self {
            Self::Grid(cell) => settings.grid = Some(cell),
            Self::Islands(_) => settings.guess = Guess::Islands,
            Self::Whole => settings.guess = Guess::Whole,
        }
    }
}

/// Gives the sheet the frames that its first page suggests.
pub(crate) fn frames(sheet: &mut Sheet, guess: Guess) -> Result<()> {
    let is_single = sheet.pages.len() == 1;
    let image = Arc::clone(&sheet.pages[0].colour().image);
    let cell = if guess == Guess::Auto && is_single { cell_size(&image) } else { None };
    let islands = if guess != Guess::Whole && is_single && cell.is_none() { islands::find(&image) } else { Vec::new() };
    let found = if let Some(cell) = cell {
        grid::cut(sheet, &ReadSettings { grid: Some(cell), ..ReadSettings::default() })?;
        GuessedFrames::Grid(cell)
    } else if islands.len() > 1 {
        let frame = |(index, rect): (usize, &TexelRect)| Frame::new(format!("island_{index}"), 0, *rect);
        sheet.frames = islands.iter().enumerate().map(frame).collect();
        GuessedFrames::Islands(islands.len())
    } else {
        let name =
            |layer: usize| if is_single { sheet.pages[0].colour().file.clone() } else { format!("layer_{layer}") };
        sheet.frames = (0..sheet.pages.len()).map(|page| Frame::new(name(page), page, image.bounds())).collect();
        GuessedFrames::Whole
    };
    sheet.is_guess = guess == Guess::Auto || found != GuessedFrames::Whole;
    let is_lone_sprite = islands.len() == 1 && has_clear_corners(&image);
    sheet.unconfirmed = (guess == Guess::Auto && !is_lone_sprite).then_some(found);
    if sheet.is_guess {
        let on_layers = if is_single { "" } else { " on each layer" };
        sheet.notes.push(format!(
            "No metadata was found, so the frames are a guess: {found}{on_layers}. Set a grid to correct it."
        ));
    }
    Ok(())
}

fn has_clear_corners(image: &RgbaImage) -> bool {
    let last = image.size() - 1;
    [UVec2::ZERO, last.with_x(0), last.with_y(0), last].into_iter().all(|corner| image.at(corner)[3] == 0)
}

/// The smallest cell along whose borders the image changes far more than elsewhere, on both axes.
fn cell_size(image: &RgbaImage) -> Option<UVec2> {
    const NOTICEABLE: u8 = 16;
    let differs = |a: &Texel, b: &Texel| (a[3] | b[3] != 0) && (0..4).any(|at| a[at].abs_diff(b[at]) > NOTICEABLE);
    // For each column and each row, how many of its texels differ from those of the one before.
    let mut column_changes = vec![0_u32; image.width() as usize];
    let mut row_changes = Vec::new();
    for y in 0..image.height() {
        let row = image.row(y);
        let above = image.row(y.saturating_sub(1));
        row_changes.push(row.iter().zip(above).filter(|(a, b)| differs(a, b)).count() as u32);
        for (count, pair) in column_changes[1..].iter_mut().zip(row.windows(2)) {
            *count += u32::from(differs(&pair[0], &pair[1]));
        }
    }
    Some(UVec2::new(seam_spacing(&column_changes)?, seam_spacing(&row_changes)?))
}

/// The least step at which the lines along one axis have far more changes than the average line.
fn seam_spacing(changes: &[u32]) -> Option<u32> {
    let side = changes.len() as u32;
    let mean = changes.iter().map(|count| f64::from(*count)).sum::<f64>() / f64::from(side);
    // Most seams must show, or one strong line would pass for a grid.
    let has_seams = |cell: &u32| {
        let seams = changes.iter().step_by(*cell as usize).skip(1);
        let showing = seams.clone().filter(|count| f64::from(**count) > SEAM_CONTRAST * mean);
        showing.count() * 3 >= seams.count() * 2
    };
    (SMALLEST_CELL..=side / 3).filter(|cell| side.is_multiple_of(*cell)).find(has_seams)
}
