//! Groups of visible texels that touch.

use std::ops::Range;

use glam::UVec2;
use image::RgbaImage;

use crate::atlas::TexelRect;
use crate::texture::rect::RectIndex;
use crate::texture::texels::Texels;

/// With more islands than this the image is speckle, not sprites.
const MOST_ISLANDS: usize = 20_000;

/// The bounds of each island, in the order of their first texels. One that lies inside another's is part of it.
/// Speckle is one island.
pub(crate) fn find(image: &RgbaImage) -> Vec<TexelRect> {
    let found = all_bounds(image);
    if found.len() > MOST_ISLANDS {
        return found.into_iter().reduce(TexelRect::union).into_iter().collect();
    }
    let filed = RectIndex::new(&found);
    let is_inside_another = |rect: TexelRect| {
        filed.overlapping(rect).any(|other| found[other] != rect && rect.within(found[other]) == rect)
    };
    found.iter().copied().filter(|rect| !is_inside_another(*rect)).collect()
}

/// As [`find`], for what is visible outside these rects.
pub(crate) fn outside(image: &RgbaImage, rects: &[TexelRect]) -> Vec<TexelRect> {
    let mut rest = image.clone();
    for texel in rects.iter().flat_map(|rect| rect.texels()) {
        rest[(texel.x, texel.y)][3] = 0;
    }
    find(&rest)
}

/// Visible texels side by side in a row.
struct Run {
    columns: Range<u32>,
    island: usize,
}

/// Islands as they grow row by row. Those that turn out to touch are joined to the earliest.
#[derive(Default)]
struct Growing {
    bounds: Vec<TexelRect>,
    joined_to: Vec<usize>,
}

impl Growing {
    fn earliest(&mut self, mut island: usize) -> usize {
        while self.joined_to[island] != island {
            self.joined_to[island] = self.joined_to[self.joined_to[island]];
            island = self.joined_to[island];
        }
        island
    }

    /// Returns the island that the run is part of.
    fn add(&mut self, run: TexelRect, touching: &[Run]) -> usize {
        let Some(own) = touching.iter().map(|other| self.earliest(other.island)).min() else {
            self.joined_to.push(self.bounds.len());
            self.bounds.push(run);
            return self.bounds.len() - 1;
        };
        self.bounds[own] = self.bounds[own].union(run);
        for other in touching {
            let other = self.earliest(other.island);
            self.joined_to[other] = own;
            self.bounds[own] = self.bounds[own].union(self.bounds[other]);
        }
        own
    }
}

fn all_bounds(image: &RgbaImage) -> Vec<TexelRect> {
    let mut islands = Growing::default();
    let mut above: Vec<Run> = Vec::new();
    for y in 0..image.height() {
        let mut runs = Vec::new();
        let mut start = 0;
        for alike in image.row(y).chunk_by(|one, next| (one[3] > 0) == (next[3] > 0)) {
            let end = start + alike.len() as u32;
            if alike[0][3] > 0 {
                // Corners touch too.
                let first = above.partition_point(|run| run.columns.end < start);
                let after_last = above.partition_point(|run| run.columns.start <= end);
                let rect = TexelRect { min: UVec2::new(start, y), max: UVec2::new(end, y + 1) };
                runs.push(Run { columns: start..end, island: islands.add(rect, &above[first..after_last]) });
            }
            start = end;
        }
        above = runs;
    }
    let separate = (0..islands.bounds.len()).filter(|island| islands.joined_to[*island] == *island);
    separate.map(|island| islands.bounds[island]).collect()
}
