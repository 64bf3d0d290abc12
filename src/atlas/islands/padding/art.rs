//! Finding the art among the texels that are neither an island's nor background. The rest of them is earlier padding.

use crate::atlas::islands::groups::Groups;
use crate::atlas::islands::runs::{Run, Runs};

/// A patch of fewer texels is noise.
const LEAST_AREA: usize = 48;

/// Texels side by side that are neither an island's nor background.
#[derive(Clone, Copy)]
pub(super) struct Stroke {
    pub run: Run,
    /// How many of them look like the island's texel that is nearest to them.
    pub alike: u32,
    pub touches_island: bool,
}

/// A patch of joined strokes.
#[derive(Clone, Copy, Default)]
struct Patch {
    area: usize,
    alike: usize,
    touches_island: bool,
}

impl Patch {
    fn is_art(self) -> bool {
        let is_padding = self.touches_island && 2 * self.alike >= self.area;
        self.area >= LEAST_AREA && !is_padding
    }
}

pub(super) fn among(mut strokes: Vec<Stroke>) -> Runs {
    strokes.sort_unstable_by_key(|stroke| stroke.run);
    let mut groups = Groups::new(strokes.len());
    let mut above = 0;
    for (index, Stroke { run, .. }) in strokes.iter().enumerate() {
        while (strokes[above].run.y + 1, strokes[above].run.end) < (run.y, run.start) {
            above += 1;
        }
        let touches = |other: &usize| strokes[*other].run.y + 1 == run.y && strokes[*other].run.start <= run.end;
        for other in (above..index).take_while(touches) {
            groups.join(other as u32, index as u32);
        }
    }
    let (patch_of, count) = groups.numbered();
    let mut patches = vec![Patch::default(); count];
    for (stroke, patch) in strokes.iter().zip(&patch_of) {
        let patch = &mut patches[*patch as usize];
        patch.area += stroke.run.columns().len();
        patch.alike += stroke.alike as usize;
        patch.touches_island |= stroke.touches_island;
    }
    let of_art = strokes.iter().zip(patch_of).filter(|(_, patch)| patches[*patch as usize].is_art());
    Runs::new(of_art.map(|(stroke, _)| stroke.run).collect())
}
