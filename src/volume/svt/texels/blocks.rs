//! An atlas in BC4. It is held decoded, and its blocks are made again for a GPU or a file.

use glam::{IVec3, UVec3};
use rayon::prelude::*;

use crate::texture::compression::bc4::{self, SIDE};
use crate::volume::svt::{Attribute, Svt, TexelFormat};

/// Four rows of an atlas, which hold one row of blocks.
#[derive(Clone, Copy)]
struct Band {
    width: usize,
    lanes: usize,
}

impl Band {
    fn new(attribute: &Attribute, atlas_size: UVec3) -> Self {
        Self { width: atlas_size.x as usize, lanes: attribute.lanes() }
    }

    fn bytes(self) -> usize {
        SIDE * self.width * self.lanes
    }

    /// Where a lane of one block lies in the band, row by row.
    fn places(self, block: usize, lane: usize) -> [usize; SIDE * SIDE] {
        std::array::from_fn(|texel| (texel / SIDE * self.width + block * SIDE + texel % SIDE) * self.lanes + lane)
    }
}

impl Attribute {
    /// Replaces each texel with what a GPU would decode. The atlas must be whole blocks.
    pub(in crate::volume::svt) fn compress(&mut self, atlas_size: UVec3) {
        let band = Band::new(self, atlas_size);
        let channels = self.channels.len();
        self.levels[0].par_chunks_mut(band.bytes()).for_each(|texels| {
            for block in 0..band.width / SIDE {
                for places in (0..channels).map(|lane| band.places(block, lane)) {
                    let decoded = bc4::round_trip(&places.map(|place| texels[place]));
                    for (place, value) in places.into_iter().zip(decoded) {
                        texels[place] = value;
                    }
                }
            }
        });
    }

    /// The blocks of one lane. Those of two lie side by side, which is BC5.
    pub(crate) fn blocks(&self, atlas_size: UVec3, lanes: std::ops::Range<usize>) -> Vec<u8> {
        let band = Band::new(self, atlas_size);
        let encode_band = |texels: &[u8]| {
            let mut blocks = Vec::new();
            for block in 0..band.width / SIDE {
                for lane in lanes.clone() {
                    blocks.extend(bc4::encode(&band.places(block, lane).map(|place| texels[place])));
                }
            }
            blocks
        };
        self.levels[0].par_chunks(band.bytes()).map(encode_band).collect::<Vec<_>>().concat()
    }
}

impl Svt {
    /// Whether an atlas was compressed here, and not by another engine.
    pub(crate) fn has_own_blocks(&self) -> bool {
        self.attributes.iter().any(|attribute| attribute.format() == TexelFormat::Bc4)
    }

    /// How many codes lie between the least and the greatest value of a texel's block, in the lane where that is most.
    pub(in crate::volume::svt) fn own_block_spread(&self, texel: IVec3) -> u8 {
        let atlas = self.atlas_bounds_at(0);
        let texel = texel.clamp(atlas.min, atlas.max);
        let band_start = atlas.index_of(IVec3::new(0, texel.y & !(SIDE as i32 - 1), texel.z));
        let mut widest = 0;
        for attribute in self.attributes.iter().filter(|attribute| attribute.format() == TexelFormat::Bc4) {
            let band = Band::new(attribute, self.atlas_size);
            let texels = &attribute.levels[0][band_start * band.lanes..];
            for lane in 0..attribute.channels.len() {
                let mut codes = band.places(texel.x as usize / SIDE, lane).map(|place| texels[place]);
                codes.sort_unstable();
                widest = widest.max(codes[codes.len() - 1] - codes[0]);
            }
        }
        widest
    }
}
