//! Proposing frames for an image that has no metadata.

mod cells;
mod lines;
mod signs;
mod weight;

use std::sync::Arc;

use glam::UVec2;
use image::RgbaImage;

use super::{grid, islands};
use crate::atlas::formats::Guess;
use crate::atlas::sheet::{GuessedFrames, sides};
use crate::atlas::{Frame, ReadSettings, Sheet, TexelRect};
use crate::support::Result;
use crate::texture::texels::Texels;

/// An island with this share of all the islands' area is one sprite, and the others are its sparks or its shadow.
const LONE_SPRITE_SHARE: f64 = 0.85;

impl GuessedFrames {
    /// The flags that confirm this guess.
    pub fn flag(self) -> String {
        match self {
            Self::Grid(grid) => {
                let gaps = [("margin", grid.margin.x), ("spacing", grid.spacing.x)];
                let gaps =
                    gaps.iter().filter(|(_, texels)| *texels > 0).map(|(flag, texels)| format!(" --{flag} {texels}"));
                format!("--grid {}{}", sides(grid.cell), gaps.collect::<String>())
            }
            Self::Cells(count) => format!("--cells {}", sides(count)),
            Self::Islands(_) => "--guess islands".to_owned(),
            Self::Whole => "--guess whole".to_owned(),
        }
    }

    /// Confirms this guess, as its flags do.
    pub fn apply_to(self, settings: &mut ReadSettings) {
        match self {
            Self::Grid(grid) => {
                settings.grid = Some(grid.cell);
                settings.margin = grid.margin.x;
                settings.spacing = grid.spacing.x;
            }
            Self::Cells(count) => settings.cells = Some(count),
            Self::Islands(_) => settings.guess = Guess::Islands,
            Self::Whole => settings.guess = Guess::Whole,
        }
    }
}

/// Gives the sheet the frames that its first page suggests.
pub(crate) fn frames(sheet: &mut Sheet, guess: Guess) -> Result<()> {
    let is_single = sheet.pages.len() == 1;
    let image = Arc::clone(&sheet.pages[0].colour().image);
    let cells = if guess == Guess::Auto && is_single { cells::likeliest(&image) } else { None };
    let islands =
        if guess != Guess::Whole && is_single && cells.is_none() { islands::find(&image) } else { Vec::new() };
    let found = if let Some(cells) = cells {
        let mut confirmed = ReadSettings::default();
        cells.apply_to(&mut confirmed);
        grid::cut(sheet, &confirmed)?;
        cells
    } else if islands.len() > 1 && (guess == Guess::Islands || !is_one_sprite(&islands)) {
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
        let note =
            format!("No metadata was found, so the frames are a guess: {found}{on_layers}. Set a grid to correct it.");
        sheet.notes.insert(0, note);
    }
    Ok(())
}

fn is_one_sprite(islands: &[TexelRect]) -> bool {
    let areas = islands.iter().map(|island| island.area() as f64);
    areas.clone().fold(0.0, f64::max) >= LONE_SPRITE_SHARE * areas.sum::<f64>()
}

fn has_clear_corners(image: &RgbaImage) -> bool {
    let last = image.size() - 1;
    [UVec2::ZERO, last.with_x(0), last.with_y(0), last].into_iter().all(|corner| image.at(corner)[3] == 0)
}
