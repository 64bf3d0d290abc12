//! The four ways that a chunk can be packed.

use std::io::{self, BufRead, Cursor, Read};

use byteorder::{LE, ReadBytesExt};
use flate2::bufread::{GzDecoder, ZlibDecoder};
use twox_hash::XxHash32;

use crate::support::error::invalid;
use crate::support::limits::Limit;
use crate::support::{Result, Source};
use crate::world::limits;

const LZ4_MAGIC: [u8; 8] = *b"LZ4Block";
const LZ4_STORED: u8 = 0x10;
const LZ4_SEED: u32 = 0x9747_b28c;
/// lz4-java drops the top four bits of the hash.
const LZ4_CHECKED_BITS: u32 = 0x0fff_ffff;

pub(crate) fn unpacking<'a>(kind: u8, packed: impl BufRead + 'a) -> Result<Box<dyn Read + 'a>> {
    Ok(match kind {
        1 => Box::new(GzDecoder::new(packed)),
        2 => Box::new(ZlibDecoder::new(packed)),
        3 => Box::new(packed),
        4 => Box::new(Cursor::new(unpack_lz4(packed)?)),
        _ => return Err(invalid!("compression type {kind} is not supported")),
    })
}

/// Appends all that `reader` has, and stops as soon as that is past the limit.
pub(crate) fn read_within(reader: impl Read, limit: Limit, bytes: &mut Vec<u8>) -> Result<()> {
    reader.take(limit.most + 1 - bytes.len() as u64).read_to_end(bytes)?;
    limit.check(bytes.len() as u64)
}

/// A whole gzip file, unpacked.
pub(crate) fn read_gzip(source: &Source, limit: Limit) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    read_within(GzDecoder::new(source.open()?), limit, &mut bytes)?;
    Ok(bytes)
}

/// The blocks of lz4-java's `LZ4BlockOutputStream`, which end with an empty one.
fn unpack_lz4(mut packed: impl Read) -> Result<Vec<u8>> {
    let mut unpacked = Vec::new();
    let mut magic = [0; 8];
    loop {
        packed.read_exact(&mut magic)?;
        let method = packed.read_u8()? & 0xf0;
        let packed_bytes = packed.read_u32::<LE>()?;
        let bytes = packed.read_u32::<LE>()?;
        let checksum = packed.read_u32::<LE>()?;
        if magic != LZ4_MAGIC {
            return Err(invalid!("its LZ4 framing is damaged"));
        } else if bytes == 0 {
            return Ok(unpacked);
        }
        limits::CHUNK_BYTES.check(unpacked.len() as u64 + u64::from(bytes.max(packed_bytes)))?;
        let mut block = vec![0; packed_bytes as usize];
        packed.read_exact(&mut block)?;
        if method != LZ4_STORED {
            block = lz4_flex::block::decompress(&block, bytes as usize).map_err(io::Error::other)?;
        }
        if block.len() != bytes as usize {
            return Err(invalid!("an LZ4 block is not of the length that it states"));
        } else if XxHash32::oneshot(LZ4_SEED, &block) & LZ4_CHECKED_BITS != checksum {
            return Err(invalid!("an LZ4 block doesn't match its checksum"));
        }
        unpacked.extend(block);
    }
}
