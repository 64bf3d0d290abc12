//! A BC7 encoder that fits a whole vector of blocks at once, a block to each lane.
//!
//! A check encodes every level of a page, which takes the `dds` crate's encoder forty times as long as the rest of it.
//! This one tries each mode of one or two subsets, and guesses the partition and the rotation instead of searching for
//! them. It uses only arithmetic that every CPU rounds alike, so the bytes are the same everywhere.
//!
//! Closures are kept out of the vector loops: one that isn't inlined loses the CPU's features.

mod line;
mod modes;
mod search;
mod shapes;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use glam::UVec2;

use self::modes::FittedBlock;
use self::search::Search;
use crate::texture::texels::Texel;

const SIDE: usize = 4;
const TEXELS: usize = SIDE * SIDE;
const ALPHA: usize = 3;

/// One number for each block of a batch.
type Lanes<S> = <S as Simd>::f32s;
/// Row by row.
type Block = [Texel; TEXELS];

/// Blocks that can use the same modes.
#[derive(Default)]
struct Queue {
    blocks: Vec<Block>,
    /// Where each is among the image's.
    places: Vec<usize>,
}

/// The blocks of an image of this size, row by row. An opaque texel stays opaque, and a block of one colour is exact.
pub(super) fn encode(texels: &[Texel], size: UVec2) -> Vec<u8> {
    let [width, height] = size.as_usizevec2().to_array();
    let columns = width.div_ceil(SIDE);
    let mut encoded = vec![[0; 16]; columns * height.div_ceil(SIDE)];
    let mut opaque = Queue::default();
    let mut translucent = Queue::default();
    for (place, bytes) in encoded.iter_mut().enumerate() {
        let block = block_at(texels, width, place % columns * SIDE, place / columns * SIDE);
        if block == [block[0]; TEXELS] {
            *bytes = FittedBlock::solid(block[0]).to_bytes();
            continue;
        }
        let is_opaque = block.iter().all(|texel| texel[ALPHA] == u8::MAX);
        let queue = if is_opaque { &mut opaque } else { &mut translucent };
        queue.blocks.push(block);
        queue.places.push(place);
    }
    dispatch!(Level::new(), simd => {
        opaque.encode_into(simd, true, &mut encoded);
        translucent.encode_into(simd, false, &mut encoded);
    });
    encoded.into_flattened()
}

/// Past the image's edge, the edge's texels are repeated.
fn block_at(texels: &[Texel], width: usize, left: usize, top: usize) -> Block {
    let mut block = [[0; 4]; TEXELS];
    let last_row = texels.len() / width - 1;
    for (y, out) in (top..).zip(block.as_chunks_mut::<SIDE>().0) {
        let row = &texels[y.min(last_row) * width..][left..width];
        *out = row.first_chunk().copied().unwrap_or_else(|| std::array::from_fn(|x| row[x.min(row.len() - 1)]));
    }
    block
}

impl Queue {
    #[inline(always)]
    fn encode_into<S: Simd>(&self, simd: S, is_opaque: bool, encoded: &mut [[u8; 16]]) {
        let lanes = Lanes::<S>::LEN;
        for (blocks, places) in self.blocks.chunks(lanes).zip(self.places.chunks(lanes)) {
            let search = Search::run(simd, blocks, is_opaque);
            for (lane, place) in places.iter().enumerate() {
                encoded[*place] = search.best_in(lane).to_bytes();
            }
        }
    }
}
