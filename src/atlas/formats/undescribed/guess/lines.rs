//! An image reduced to a few numbers for each column, or for each row.
//!
//! Either is a "line". Border `i` is the one before line `i`, so there is one more border than there are lines.

use std::ops::Range;

use glam::UVec2;
use image::RgbaImage;

use crate::texture::texels::{Texel, Texels};

/// More texels along a line would take longer and tell no more.
const MOST_SAMPLES: u32 = 512;
/// A texel with less alpha counts as clear.
const FAINTEST: u8 = 17;
/// Any greater difference between two texels counts as this, so that one strong edge doesn't outweigh a long one.
const STRONGEST_CHANGE: u8 = 48;
/// How many borders on each side a border is compared with.
const NEIGHBOURS: usize = 3;
/// Repeats are looked for up to this pitch.
const LONGEST_REPEAT: usize = 256;

pub(super) struct Lines {
    pub count: usize,
    pub borders: Vec<Border>,
    /// The shares of the inner borders that are a peak, and a dip. Any grid meets that many by chance.
    pub peak_share: f32,
    pub dip_share: f32,
    /// For each border, the sum over the lines before it.
    visible_before: Vec<u32>,
    varied_before: Vec<u32>,
    /// By pitch: how alike the pattern of changes is to itself that far along, from -1 to 1.
    repeats: Vec<f32>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Border {
    /// How much the lines on its two sides differ.
    pub change: f32,
    /// The texels that are visible on both sides.
    pub crossings: u32,
    /// Whether it has more change than any border near it, or less.
    pub is_peak: bool,
    pub is_dip: bool,
}

/// What is counted along one line, and across the border before it.
#[derive(Clone, Copy, Default)]
struct Tally {
    change: u32,
    crossings: u32,
    visible: u32,
    /// The texels that differ from the one before them in the line.
    variety: u32,
}

impl Tally {
    fn add(&mut self, texel: Texel, across_border: Texel, along_line: Texel) {
        let change = (0..4).map(|lane| texel[lane].abs_diff(across_border[lane])).fold(0, u8::max);
        self.change += u32::from(change.min(STRONGEST_CHANGE));
        self.crossings += u32::from(texel[3] > 0 && across_border[3] > 0);
        self.visible += u32::from(texel[3] > 0);
        self.variety += u32::from(texel != along_line);
    }
}

fn as_seen(texel: Texel) -> Texel {
    if texel[3] < FAINTEST { [0; 4] } else { texel }
}

impl Lines {
    pub(super) fn columns(image: &RgbaImage) -> Self {
        let step = image.height().div_ceil(MOST_SAMPLES);
        let mut tallies = vec![Tally::default(); image.width() as usize];
        for y in (0..image.height()).step_by(step as usize) {
            let row = image.row(y);
            let mut left = as_seen(row[0]);
            for ((tally, texel), above) in tallies.iter_mut().zip(row).zip(image.row(y.saturating_sub(step))) {
                let texel = as_seen(*texel);
                tally.add(texel, left, as_seen(*above));
                left = texel;
            }
        }
        Self::new(&tallies)
    }

    pub(super) fn rows(image: &RgbaImage) -> Self {
        let step = image.width().div_ceil(MOST_SAMPLES);
        let tally_of = |y: u32| {
            let mut tally = Tally::default();
            let mut left = as_seen(image.at(UVec2::new(0, y)));
            for (texel, above) in image.row(y).iter().zip(image.row(y.saturating_sub(1))).step_by(step as usize) {
                let texel = as_seen(*texel);
                tally.add(texel, as_seen(*above), left);
                left = texel;
            }
            tally
        };
        Self::new(&(0..image.height()).map(tally_of).collect::<Vec<_>>())
    }

    fn new(tallies: &[Tally]) -> Self {
        let count = tallies.len();
        let mut borders = vec![Border::default(); count + 1];
        for (border, tally) in borders.iter_mut().zip(tallies).skip(1) {
            border.change = tally.change as f32 / f32::from(STRONGEST_CHANGE);
            border.crossings = tally.crossings;
        }
        let contrasts = mark_peaks(&mut borders);
        let inner = &borders[1..count];
        let share = |is_so: fn(&&Border) -> bool| inner.iter().filter(is_so).count() as f32 / inner.len().max(1) as f32;
        let little_variety = 0.1 * tallies.iter().map(|tally| tally.variety as f32).sum::<f32>() / count as f32;
        Self {
            count,
            peak_share: share(|border| border.is_peak),
            dip_share: share(|border| border.is_dip),
            visible_before: running_sums(tallies.iter().map(|tally| tally.visible)),
            varied_before: running_sums(tallies.iter().map(|tally| u32::from(tally.variety as f32 > little_variety))),
            repeats: autocorrelation(&contrasts[1..count]),
            borders,
        }
    }

    /// The mean number of visible texels in these lines.
    pub(super) fn mean_visible(&self, lines: Range<usize>) -> f32 {
        (self.visible_before[lines.end] - self.visible_before[lines.start]) as f32 / lines.len() as f32
    }

    /// Whether each of these lines is nearly all one colour, or clear.
    pub(super) fn are_plain(&self, lines: Range<usize>) -> bool {
        self.varied_before[lines.end] == self.varied_before[lines.start]
    }

    pub(super) fn repeat_at(&self, pitch: usize) -> f32 {
        self.repeats.get(pitch).copied().unwrap_or(0.0)
    }
}

/// Marks the peaks and dips, and returns by how much each border stands out, as a logarithm.
fn mark_peaks(borders: &mut [Border]) -> Vec<f32> {
    // It keeps a lone change in an empty area from standing out without bound.
    let floor = 0.5 + 0.1 * borders.iter().map(|border| border.change).sum::<f32>() / borders.len() as f32;
    let levels: Vec<f32> = borders.iter().map(|border| (border.change + floor).ln()).collect();
    let last = levels.len() - 1;
    let mut contrasts = Vec::new();
    for (at, border) in borders.iter_mut().enumerate() {
        let near = (1..=NEIGHBOURS).flat_map(|far| [levels[at.saturating_sub(far)], levels[(at + far).min(last)]]);
        border.is_peak = near.clone().all(|level| levels[at] > level);
        border.is_dip = near.clone().all(|level| levels[at] < level);
        contrasts.push(levels[at] - near.sum::<f32>() / (2 * NEIGHBOURS) as f32);
    }
    contrasts
}

/// From 0, so one longer than `values`.
fn running_sums(values: impl Iterator<Item = u32>) -> Vec<u32> {
    let mut sum = 0;
    let add = |value| {
        sum += value;
        sum
    };
    std::iter::once(0).chain(values.map(add)).collect()
}

fn autocorrelation(values: &[f32]) -> Vec<f32> {
    let product = |shift: usize| values.iter().zip(&values[shift..]).map(|(one, other)| one * other).sum::<f32>();
    let energy = product(0) + 1e-3;
    (0..values.len().min(LONGEST_REPEAT + 1)).map(|shift| product(shift) / energy).collect()
}
