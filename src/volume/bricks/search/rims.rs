//! Joining tiles whose rims are spoiled by their own borders.
//!
//! A compressed block is a square of one slice. Junk in a border widens the range of its blocks, and so coarsens the voxels
//! that share them. Only a slot's core is left sound. Cores still meet along z, but along x and y they are only near.

use super::candidates::Addressing;
use super::distances::Distances;
use super::layers::{AtlasLines, Layer};
use crate::volume::bricks::dump::DumpTextures;
use crate::volume::formats::texture::BLOCK_SIDE;
use crate::volume::svt::SlotBorder;

/// The blocks round a slot's core, as if they were a border.
const RIM: SlotBorder = SlotBorder::even(BLOCK_SIDE);

/// What the cores of neighbouring slots say of a reading.
pub(super) struct Cores {
    /// With each border that was asked about, along each axis.
    pub faces: Vec<[Distances; 3]>,
    along_x_and_y: Distances,
}

impl Cores {
    /// `None` unless the slots are made of whole compressed blocks, and have a core.
    pub(super) fn measure(
        textures: &DumpTextures,
        addressing: &Addressing<'_>,
        borders: &[SlotBorder],
        most_pairs: usize,
    ) -> Option<Self> {
        let Addressing { survey, grid, flip_y, .. } = *addressing;
        let atlas = &textures.atlases[0];
        if !atlas.is_compressed || !grid.side.is_multiple_of(BLOCK_SIDE) || grid.side <= RIM.overlap() {
            return None;
        }
        let lines = AtlasLines::new(atlas, grid, flip_y).keeping_inside(BLOCK_SIDE);
        let mut layers = [(); 2].map(|()| vec![Layer::default(); grid.side as usize]);
        let faces = vec![[Distances::default(); 3]; borders.len()];
        let mut cores = Self { faces, along_x_and_y: Distances::default() };
        for pair in survey.pairs.iter().take(most_pairs) {
            let Some(tiles) = addressing.tiles_of(pair) else { continue };
            for ((slot, range), layers) in tiles.into_iter().zip(&mut layers) {
                lines.read(slot, range, pair.axis, grid.side, layers);
            }
            if pair.axis != 2 {
                cores.along_x_and_y.add(&layers[0], &layers[1], RIM);
            }
            for (border, faces) in borders.iter().zip(&mut cores.faces) {
                faces[pair.axis].add(&layers[0], &layers[1], *border);
            }
        }
        Some(cores)
    }

    /// Below 1 if cores that face each other along x and y are more alike than their far sides.
    pub(super) fn strangeness_across(&self) -> f32 {
        self.along_x_and_y.gap_over_far()
    }
}
