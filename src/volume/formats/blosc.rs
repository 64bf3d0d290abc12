//! Blosc 1 frames, as OpenVDB and NanoVDB write them: LZ4 blocks of byte-shuffled values.
//!
//! A frame is a 16-byte header, the offset of each block, and the blocks. A block is one LZ4 stream,
//! or is split into one stream for each byte of the value type.

use byteorder::{LE, ReadBytesExt};
use rayon::prelude::*;

use crate::support::error::invalid;
use crate::support::{Error, Result};

const HEADER_BYTES: usize = 16;
const SHUFFLED: u8 = 0x01;
const STORED: u8 = 0x02;
const BIT_SHUFFLED: u8 = 0x04;
const UNSPLIT: u8 = 0x10;
const CODEC_LZ4: u8 = 1;
/// A VDB has a frame for each node, and a NanoVDB one for its whole grid, which is worth sharing out.
const SHARED_OUT_FROM: usize = 1 << 20;

fn damaged() -> Error {
    invalid!("a Blosc block is damaged")
}

/// Unpacks a frame that must hold exactly `out.len()` bytes.
pub(crate) fn decompress(frame: &[u8], out: &mut [u8], scratch: &mut Vec<u8>) -> Result<()> {
    let word = |at: usize| {
        let mut rest = frame.get(at..).ok_or_else(damaged)?;
        rest.read_u32::<LE>().map(|word| word as usize).map_err(|_| damaged())
    };
    let total_bytes = word(4)?;
    let block_bytes = word(8)?;
    let flags = frame[2];
    let type_size = usize::from(frame[3]);
    if total_bytes != out.len() || (!out.is_empty() && (block_bytes == 0 || type_size == 0)) {
        return Err(damaged());
    }
    if flags & STORED != 0 || out.is_empty() {
        out.copy_from_slice(frame.get(HEADER_BYTES..HEADER_BYTES + total_bytes).ok_or_else(damaged)?);
        return Ok(());
    }
    if flags >> 5 != CODEC_LZ4 || flags & BIT_SHUFFLED != 0 {
        return Err(invalid!(
            "a Blosc block uses a codec other than LZ4 with byte shuffle; save the file again with OpenVDB"
        ));
    }
    let unpack = |scratch: &mut Vec<u8>, (index, block): (usize, &mut [u8])| {
        let split =
            flags & UNSPLIT == 0 && type_size <= 16 && block_bytes / type_size >= 128 && block.len() == block_bytes;
        let stream_bytes = block.len() / if split { type_size } else { 1 };
        let mut at = word(HEADER_BYTES + 4 * index)?;
        scratch.resize(block.len(), 0);
        for stream in scratch.chunks_mut(stream_bytes) {
            let packed_bytes = word(at)?;
            let packed = frame[at + 4..].get(..packed_bytes).ok_or_else(damaged)?;
            at += 4 + packed.len();
            if packed.len() == stream.len() {
                stream.copy_from_slice(packed);
            } else if lz4_flex::block::decompress_into(packed, stream).ok() != Some(stream.len()) {
                return Err(damaged());
            }
        }
        unshuffle(scratch, block, if flags & SHUFFLED != 0 { type_size } else { 1 });
        Ok(())
    };
    if total_bytes < SHARED_OUT_FROM {
        out.chunks_mut(block_bytes).enumerate().try_for_each(|block| unpack(scratch, block))
    } else {
        out.par_chunks_mut(block_bytes).enumerate().try_for_each_init(Vec::new, unpack)
    }
}

/// Interleaves `type_size` planes of bytes. Bytes past the last whole value are not shuffled.
fn unshuffle(planes: &[u8], out: &mut [u8], type_size: usize) {
    let count = out.len() / type_size;
    let plane = |byte: usize| &planes[byte * count..][..count];
    if type_size == 4 {
        // Nearly every frame; in this form the loop is vectorised.
        let bytes = plane(0).iter().zip(plane(1)).zip(plane(2).iter().zip(plane(3)));
        for (value, ((a, b), (c, d))) in out.as_chunks_mut().0.iter_mut().zip(bytes) {
            *value = (u32::from(*a) | u32::from(*b) << 8 | u32::from(*c) << 16 | u32::from(*d) << 24).to_le_bytes();
        }
    } else {
        for byte in 0..type_size {
            for (value, stored) in out.chunks_exact_mut(type_size).zip(plane(byte)) {
                value[byte] = *stored;
            }
        }
    }
    out[count * type_size..].copy_from_slice(&planes[count * type_size..]);
}
