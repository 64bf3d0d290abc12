//! The measurement of a border, by brute force and straight from its definition. It shares no code with the library.

use glam::{DVec2, DVec3, IVec2};
use image::RgbaImage;

use super::built::Triangle;

/// The library takes a sample this many texels inside its edge, and a corner this near a line of centres as on it.
const HAIR: f64 = 1.0 / 512.0;

fn without_rounding(coordinate: f64) -> f64 {
    let centre = (coordinate - 0.5).round() + 0.5;
    if (centre - coordinate).abs() > HAIR { coordinate } else { centre }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wrap {
    Clamp = 33071,
    Mirror = 33648,
    Repeat = 10497,
}

impl Wrap {
    fn texel(self, mut index: i32, length: i32) -> i32 {
        while !(0..length).contains(&index) {
            index = match self {
                Self::Clamp => index.clamp(0, length - 1),
                Self::Repeat => index - length * index.signum(),
                Self::Mirror if index < 0 => -1 - index,
                Self::Mirror => 2 * length - 1 - index,
            };
        }
        index
    }
}

/// A square texture whose side is a power of two.
pub struct Texture {
    /// Row by row, from 0 to 255.
    levels: Vec<Vec<DVec3>>,
    side: i32,
    wrap: [Wrap; 2],
}

impl Texture {
    pub fn new(image: &RgbaImage, wrap: [Wrap; 2]) -> Self {
        let side = image.width() as i32;
        let mut levels = vec![
            image
                .pixels()
                .map(|texel| DVec3::new(texel[0].into(), texel[1].into(), texel[2].into()))
                .collect::<Vec<_>>(),
        ];
        for lod in 1..=side.ilog2() {
            let finer = |x: i32, y: i32| levels[lod as usize - 1][(y * (side >> (lod - 1)) + x) as usize];
            let mean = |at: IVec2| {
                [(0, 0), (1, 0), (0, 1), (1, 1)].iter().map(|(x, y)| finer(2 * at.x + x, 2 * at.y + y)).sum::<DVec3>()
                    / 4.0
            };
            let level = square(IVec2::ZERO, side >> lod).map(|at| mean(at).round()).collect();
            levels.push(level);
        }
        Self { levels, side, wrap }
    }

    fn wrapped(&self, at: IVec2, lod: u32) -> usize {
        let side = self.side >> lod;
        (self.wrap[1].texel(at.y, side) * side + self.wrap[0].texel(at.x, side)) as usize
    }

    /// For each texel, whether the island covers its centre in any repeat.
    pub fn own_texels(&self, island: &[Triangle]) -> Vec<bool> {
        let mut own = vec![false; self.levels[0].len()];
        for at in square(IVec2::splat(-self.side), 3 * self.side) {
            let centre = at.as_dvec2() + 0.5;
            let covers = |triangle: &Triangle| {
                let [a, b, c] = triangle.map(|uv| (uv.as_dvec2() * f64::from(self.side)).map(without_rounding));
                let sides = [(b - a).perp_dot(centre - a), (c - b).perp_dot(centre - b), (a - c).perp_dot(centre - c)];
                sides.iter().all(|side| *side >= 0.0) || sides.iter().all(|side| *side <= 0.0)
            };
            own[self.wrapped(at, 0)] |= island.iter().any(covers);
        }
        own
    }

    /// The foreign colour of each sample that isn't left out, from 0 to 255.
    pub fn foreign(&self, island: &[Triangle], lod: u32) -> Vec<f64> {
        let own = self.own_texels(island);
        let step = 1 << lod;
        let foreign_at = |position: DVec2| {
            let in_level = position / f64::from(step) - 0.5;
            let first = in_level.floor().as_ivec2();
            let weight = |tap: IVec2| (1.0 - (in_level - tap.as_dvec2()).abs()).element_product();
            let sample: DVec3 =
                square(first, 2).map(|tap| self.levels[lod as usize][self.wrapped(tap, lod)] * weight(tap)).sum();
            let near = square(first * step - 3, 2 * step + 6).map(|at| self.wrapped(at, 0));
            let near: Vec<DVec3> = near.filter(|at| own[*at]).map(|at| self.levels[0][at]).collect();
            let least = near.iter().copied().reduce(DVec3::min)?;
            let most = near.iter().copied().reduce(DVec3::max)?;
            Some((sample - sample.clamp(least, most)).abs().max_element())
        };
        self.samples(island).into_iter().filter_map(foreign_at).collect()
    }

    fn samples(&self, island: &[Triangle]) -> Vec<DVec2> {
        let mut samples = Vec::new();
        for triangle in island {
            for corner in 0..3 {
                let ends = [triangle[corner], triangle[(corner + 1) % 3]];
                if island.iter().filter(|other| ends.iter().all(|end| other.contains(end))).count() > 1 {
                    continue;
                }
                let [from, to, opposite] =
                    [ends[0], ends[1], triangle[(corner + 2) % 3]].map(|uv| uv.as_dvec2() * f64::from(self.side));
                let inwards = (opposite - from).reject_from(to - from).normalize() * HAIR;
                let count = (from.distance(to) - HAIR).ceil();
                samples
                    .extend((0..count as u32).map(|index| from.lerp(to, (f64::from(index) + 0.5) / count) + inwards));
            }
        }
        samples
    }
}

fn square(corner: IVec2, side: i32) -> impl Iterator<Item = IVec2> {
    (0..side).flat_map(move |y| (0..side).map(move |x| corner + IVec2::new(x, y)))
}
