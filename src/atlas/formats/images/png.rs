//! The chunks of a PNG file that say how its colours are meant, and whose it is.

use image::codecs::png::PngEncoder;

use super::raster::{self, Raster};
use crate::atlas::MapImage;
use crate::atlas::sheet::encoding::{Depth, Encoding};
use crate::support::Result;
use crate::support::error::invalid;

const SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";
const END_CHUNK: &[u8] = b"\0\0\0\0IEND\xae\x42\x60\x82";
/// A length, a kind and a checksum.
const CHUNK_FRAME_BYTES: usize = 12;
/// Where the first chunk, which is always IHDR, ends.
const HEADER_END: usize = SIGNATURE.len() + CHUNK_FRAME_BYTES + 13;

const COLOUR_CHUNKS: [&[u8]; 7] = [b"iCCP", b"sRGB", b"gAMA", b"cHRM", b"cICP", b"mDCV", b"cLLI"];
const NOTE_CHUNKS: [&[u8]; 4] = [b"pHYs", b"tEXt", b"zTXt", b"iTXt"];

#[derive(Clone, Copy)]
pub(crate) struct PngChunk<'a>(&'a [u8]);

impl<'a> PngChunk<'a> {
    pub(crate) fn kind(self) -> &'a [u8] {
        &self.0[4..8]
    }

    pub(crate) fn data(self) -> &'a [u8] {
        &self.0[8..self.0.len() - 4]
    }
}

/// As far as they are whole.
pub(crate) fn chunks(file: &[u8]) -> impl Iterator<Item = PngChunk<'_>> {
    let mut rest = file.get(SIGNATURE.len()..).unwrap_or_default();
    std::iter::from_fn(move || {
        let length = u32::from_be_bytes(*rest.first_chunk()?) as usize;
        rest.split_off(..length.checked_add(CHUNK_FRAME_BYTES)?).map(PngChunk)
    })
}

/// Some files lack the empty last chunk, and most image tools open them. One that lacks any texels still fails.
pub(super) fn end_if_unended(file: &mut Vec<u8>) {
    if file.starts_with(SIGNATURE) && chunks(file).last().is_some_and(|chunk| chunk.kind() == b"IDAT") {
        file.extend_from_slice(END_CHUNK);
    }
}

pub(super) fn read_chunks(file: &[u8], encoding: &mut Encoding) {
    // Its own chunk carries the profile as it is.
    encoding.colour_space.profile = None;
    for chunk in chunks(file) {
        if COLOUR_CHUNKS.contains(&chunk.kind()) {
            encoding.colour_space.png_chunks.extend_from_slice(chunk.0);
        } else if NOTE_CHUNKS.contains(&chunk.kind()) {
            encoding.png_notes.extend_from_slice(chunk.0);
        } else if chunk.kind() == b"acTL" {
            encoding.unread = Some(super::ANIMATION);
        }
    }
}

pub(super) fn write(texture: &MapImage) -> Result<Vec<u8>> {
    let encoding = &*texture.encoding;
    let raster = Raster::new(texture, 0, raster::lanes_for(texture), encoding.depth.min(Depth::Word));
    let mut file = Vec::new();
    super::with_profile(PngEncoder::new(&mut file), encoding)
        .and_then(|encoder| raster.encode(encoder))
        .map_err(|error| invalid!("the PNG can't be encoded: {error}"))?;
    let kept = encoding.colour_space.png_chunks.iter().chain(&encoding.png_notes);
    file.splice(HEADER_END..HEADER_END, kept.copied());
    Ok(file)
}
