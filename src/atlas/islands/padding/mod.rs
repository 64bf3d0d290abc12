//! Padding: giving unused texels the value of the nearest texel that is an island's own.
//!
//! It is worked out as a list of copies, which then serves an image of any depth.

mod art;
mod background;
mod nearest;

use glam::{I16Vec2, IVec2, UVec2};
use image::RgbaImage;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use self::art::Stroke;
pub(crate) use self::background::Noise;
use self::background::{Background, difference};
use self::nearest::Nearest;
use super::runs::{Run, Runs};
use super::wrap::WrappedGrid;
use crate::support::{Progress, Result};
use crate::texture::texels::Texels;

/// Earlier padding is within this of the island's nearest texel, in every channel, more often than not.
const ALIKE: u8 = 32;

/// Which of a model's unused texels a repair fills.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Fill {
    /// Those that are transparent, or of the texture's flat fill colour
    #[default]
    Background,
    /// All of them, with any art that other meshes use
    Unused,
}

/// The texels between two islands that keep them apart up to a LOD, once each is padded half of the way.
pub(crate) fn spacing_for(lod: u32) -> u32 {
    // A sample reads up to a level texel and a half from where it is.
    3 << lod
}

/// What is to be padded, and how carefully.
pub(crate) struct PaddingJob<'a> {
    /// As it is displayed.
    pub image: &'a RgbaImage,
    pub grid: WrappedGrid,
    /// The islands' own texels.
    pub used: &'a Runs,
    /// Other texels that mustn't change.
    pub kept: &'a Runs,
    pub noise: Noise,
    pub alpha_is_data: bool,
    /// Whether the background is padded only as far as the max LOD needs. It always is on a page with unused art.
    pub stays_near: bool,
    pub max_lod: u32,
}

/// One texel of a row that takes another's value.
#[derive(Clone, Copy)]
struct TexelCopy {
    x: u16,
    to_source: I16Vec2,
}

impl TexelCopy {
    fn new(x: u32, to_source: IVec2) -> Self {
        Self { x: x as u16, to_source: to_source.as_i16vec2() }
    }
}

/// The copies that pad one page.
pub(crate) struct Padding {
    grid: WrappedGrid,
    rows: Vec<Vec<TexelCopy>>,
}

impl PaddingJob<'_> {
    pub(crate) fn plan(&self, fill: Fill, progress: &Progress) -> Result<Padding> {
        let mut padding = match fill {
            Fill::Background => self.of_background(progress)?,
            Fill::Unused => Padding::all_round(self.used, self.grid),
        };
        for (row, y) in padding.rows.iter_mut().zip(0..).filter(|(_, y)| !self.kept.row(*y).is_empty()) {
            row.retain(|copy| !self.kept.contains(UVec2::new(copy.x.into(), y)));
        }
        progress.advance(0)?;
        Ok(padding)
    }

    fn of_background(&self, progress: &Progress) -> Result<Padding> {
        let background = Background::find(self.image, self.grid, self.used, self.noise, self.alpha_is_data);
        let nearest = Nearest::new(self.used, self.grid);
        let sort_row = |y: u32| progress.advance(0).map(|()| self.sort_row(y, &background, &nearest));
        let sorted: Vec<_> = (0..self.grid.size.y).into_par_iter().map(sort_row).collect::<Result<_>>()?;
        drop(nearest);
        let (rows, strokes): (Vec<_>, Vec<_>) = sorted.into_iter().unzip();
        let mut padding = Padding { grid: self.grid, rows };

        let art = art::among(strokes.concat());
        if self.stays_near || !art.is_empty() {
            // The round figure is for a border that runs at a slant.
            let furthest = spacing_for(self.max_lod) as i32 * 3 / 4 + 1;
            let is_needed = |copy: &TexelCopy| copy.to_source.as_ivec2().length_squared() <= furthest * furthest;
            padding.rows.par_iter_mut().for_each(|row| row.retain(is_needed));
        }
        if !art.is_empty() {
            padding.keep_away_from(&art);
        }
        Ok(padding)
    }

    /// A row's unused texels: the copies that fill its background, and the rest.
    fn sort_row(&self, y: u32, background: &Background<'_>, nearest: &Nearest<'_>) -> (Vec<TexelCopy>, Vec<Stroke>) {
        let row = self.image.row(y);
        let mut copies = Vec::with_capacity(self.used.gaps(y, self.grid.size.x).map(|gap| gap.len()).sum());
        let mut strokes: Vec<Stroke> = Vec::new();
        nearest.in_row(y, |x, to_source| {
            let texel = UVec2::new(x, y);
            let value = row[x as usize];
            if background.has(value) || background.has_fringe_at(texel, to_source) {
                copies.push(TexelCopy::new(x, to_source));
                return;
            }
            let source = self.image.at(self.grid.texel(texel.as_i64vec2() + to_source.as_i64vec2()));
            let alike = u32::from(difference(value, source) <= ALIKE);
            let touches_island = to_source.abs().max_element() == 1;
            match strokes.last_mut() {
                Some(last) if last.run.end == x => {
                    last.run.end += 1;
                    last.alike += alike;
                    last.touches_island |= touches_island;
                }
                _ => strokes.push(Stroke { run: Run::single(texel), alike, touches_island }),
            }
        });
        (copies, strokes)
    }
}

impl Padding {
    /// Fills every texel that isn't in `used`.
    pub(crate) fn all_round(used: &Runs, grid: WrappedGrid) -> Self {
        let nearest = Nearest::new(used, grid);
        let in_row = |y: u32| {
            let mut copies = Vec::new();
            nearest.in_row(y, |x, to_source| copies.push(TexelCopy::new(x, to_source)));
            copies
        };
        Self { grid, rows: (0..grid.size.y).into_par_iter().map(in_row).collect() }
    }

    /// Leaves the texels that are nearer to some art than to an island, since they are that art's own gutter.
    fn keep_away_from(&mut self, art: &Runs) {
        let nearest = Nearest::new(art, self.grid);
        let width = self.grid.size.x as usize;
        self.rows.par_iter_mut().enumerate().filter(|(_, row)| !row.is_empty()).for_each(|(y, row)| {
            let mut to_art = vec![0; width];
            nearest.in_row(y as u32, |x, way| to_art[x as usize] = way.length_squared());
            row.retain(|copy| copy.to_source.as_ivec2().length_squared() <= to_art[usize::from(copy.x)]);
        });
    }

    /// Makes the copies in `padded`, which starts out the same as `texels`. Returns whether that changed any.
    pub(crate) fn apply<T: Copy + PartialEq + Send + Sync>(&self, texels: &[T], padded: &mut [T]) -> bool {
        let width = self.grid.size.x as usize;
        let pad_row = |(y, (row, copies)): (usize, (&mut [T], &Vec<TexelCopy>))| {
            let mut has_changed = false;
            for TexelCopy { x, to_source } in copies {
                let source = self.grid.texel(glam::i64vec2((*x).into(), y as i64) + to_source.as_i64vec2());
                let value = texels[source.y as usize * width + source.x as usize];
                has_changed |= std::mem::replace(&mut row[usize::from(*x)], value) != value;
            }
            has_changed
        };
        padded.par_chunks_mut(width).zip(&self.rows).enumerate().map(pad_row).reduce(|| false, |one, other| one | other)
    }
}
