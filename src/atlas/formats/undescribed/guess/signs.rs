//! The signs of a grid that show at the borders between its cells.

use super::lines::Lines;
use super::weight;

/// What is found at the borders of one cut.
#[derive(Default)]
pub(super) struct Signs {
    borders: f32,
    /// At borders with art on either side.
    peaks: Excess,
    dips: Excess,
    middle_peaks: Excess,
    /// The borders with art on both sides, and how many of those no art crosses, or have plain lines for a spacing.
    between_art: f32,
    pub clear: f32,
    plain: f32,
    /// Summed over the borders between art, from 0 to 1 each.
    thinness: f32,
    /// Summed over all borders: the art in the emptier cell of the two, and in the fuller.
    lesser_art: f32,
    greater_art: f32,
}

/// How many more of something were found than chance would give.
#[derive(Default)]
struct Excess {
    sum: f32,
    tries: f32,
}

impl Excess {
    fn add(&mut self, found: f32, by_chance: f32) {
        self.sum += found - by_chance;
        self.tries += 1.0;
    }

    /// It grows ever more slowly, so that no one sign decides alone.
    fn strength(&self) -> f32 {
        let deviations = self.sum / self.tries.max(1.0).sqrt();
        deviations.abs().ln_1p().copysign(deviations)
    }
}

impl Signs {
    pub(super) fn along(lines: &Lines, margin: usize, cell: usize, spacing: usize, count: usize) -> Self {
        let mut signs = Self { borders: (count - 1) as f32, ..Self::default() };
        let mut art_before = None;
        for start in (margin..).step_by(cell + spacing).take(count) {
            let art = lines.mean_visible(start..start + cell);
            if art > 0.0 && spacing == 0 && cell.is_multiple_of(2) {
                signs.middle_peaks.add(lines.borders[start + cell / 2].is_peak.into(), lines.peak_share);
            }
            if let Some(art_before) = art_before.replace(art) {
                signs.add_border(lines, start - spacing, start, [art_before, art]);
            }
        }
        signs
    }

    /// One cell ends at the border `end`, and the next starts at `start`. `art` is what each holds in a line.
    pub(super) fn add_border(&mut self, lines: &Lines, end: usize, start: usize, art: [f32; 2]) {
        const CLEAR: f32 = 0.05;
        const EDGE_LINES: usize = 3;
        let lesser = art[0].min(art[1]);
        let greater = art[0].max(art[1]);
        if greater == 0.0 {
            return;
        }
        self.lesser_art += lesser;
        self.greater_art += greater;

        let sides = [lines.borders[end], lines.borders[start]];
        let spacing = start - end;
        // Cells that are extruded into their spacing meet in its middle.
        let is_extruded = spacing > 0 && spacing.is_multiple_of(2) && sides.iter().all(|side| side.change == 0.0);
        let seams = if is_extruded { [lines.borders[end + spacing / 2]; 2] } else { sides };
        self.peaks.add(seams.iter().filter(|seam| seam.is_peak).count() as f32 / 2.0, lines.peak_share);
        self.dips.add(sides[0].is_dip.into(), lines.dip_share);

        if lesser > 0.0 {
            let crossing = ((sides[0].crossings + sides[1].crossings) as f32 / 2.0 / greater).min(1.0);
            self.between_art += 1.0;
            self.thinness += 1.0 - crossing;
            self.clear += f32::from(crossing < CLEAR);
            self.plain +=
                f32::from(spacing > 0 && lines.are_plain(end..start) && !lines.are_plain(end - EDGE_LINES..end));
        }
    }

    /// How alike neighbouring cells are in the art that they hold, from 0 to 1.
    pub(super) fn evenness(&self) -> f32 {
        self.lesser_art / self.greater_art.max(f32::MIN_POSITIVE)
    }

    pub(super) fn score(&self) -> f32 {
        let between_art = self.between_art.max(1.0);
        let evenness = self.evenness();
        weight::PEAKS * self.peaks.strength()
            + weight::MIDDLE_PEAKS * self.middle_peaks.strength().max(0.0)
            + weight::DIPS * self.dips.strength()
            + evenness * self.clear / between_art * (weight::CLEAR_SHARE + weight::CLEAR_COUNT * self.clear.ln_1p())
            + weight::ALL_CLEAR * evenness * f32::from(self.clear == self.borders)
            + weight::PLAIN_SHARE * self.plain / between_art
            + weight::THIN_BORDERS * self.thinness / between_art
            + weight::PLAIN_SPACING * self.plain.ln_1p()
            + weight::NO_FULL_NEIGHBOURS * f32::from(self.borders > 0.0 && self.between_art == 0.0)
    }
}
