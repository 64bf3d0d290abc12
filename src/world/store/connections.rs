//! Which of a section's six faces are joined through blocks that aren't opaque.

use crate::support::bits::set_bits;
use crate::world::blocks::mask::BlockMask;

/// For each face, by [`crate::world::blocks::face::Face::index`], a bit for every face that it reaches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Connections([u8; 6]);

impl Connections {
    pub(crate) const ALL_FACES: u8 = 0x3f;
    /// Every face reaches every other.
    pub(crate) const OPEN: Self = Self([Self::ALL_FACES; 6]);

    /// Floods each pocket in turn, a run of a row at a time.
    pub(crate) fn new(opaque: &BlockMask) -> Self {
        let mut unvisited = opaque.0.map(|row| !row);
        let mut reaches = [0; 6];
        let mut waiting = Vec::new();
        for first in 0..256 {
            while unvisited[first] != 0 {
                let mut faces = 0_u8;
                waiting.push((first, 1 << unvisited[first].trailing_zeros()));
                while let Some((row, seeds)) = waiting.pop() {
                    let run = spread(seeds, unvisited[row]);
                    if run == 0 {
                        continue;
                    }
                    unvisited[row] &= !run;
                    // The ends of the row are the faces -x and +x.
                    faces |= (run & 1 | run >> 15 << 1) as u8;
                    let y = row >> 4;
                    let z = row & 15;
                    for (face, is_edge, step) in [(2, y == 0, -16), (3, y == 15, 16), (4, z == 0, -1), (5, z == 15, 1)]
                    {
                        let next = row.wrapping_add_signed(step);
                        if is_edge {
                            faces |= 1 << face;
                        } else if unvisited[next] & run != 0 {
                            waiting.push((next, run));
                        }
                    }
                }
                for face in set_bits(faces) {
                    reaches[face] |= faces;
                }
            }
        }
        Self(reaches)
    }

    /// The faces that can be left by after entering by any of `entries`.
    pub(crate) fn exits(self, entries: u8) -> u8 {
        set_bits(entries).fold(0, |exits, face| exits | self.0[face])
    }
}

/// The runs of `open` that hold a seed.
fn spread(seeds: u16, open: u16) -> u16 {
    let mut run = seeds & open;
    loop {
        let wider = (run | run << 1 | run >> 1) & open;
        if wider == run {
            return run;
        }
        run = wider;
    }
}
