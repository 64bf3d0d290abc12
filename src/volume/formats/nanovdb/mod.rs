//! NanoVDB `.nvdb` files, version 32: segments, each a header, its grids' names, and their buffers; or bare buffers.

mod grid;

use std::io::Read;

use byteorder::{LE, ReadBytesExt};

use self::grid::GridContent;
use super::blosc;
use super::grid_name::GridName;
use super::input::FileStream;
use crate::support::error::invalid;
use crate::support::slab::Slab;
use crate::support::{Error, Progress, Result, Source};
use crate::volume::grid::SkippedGrid;
use crate::volume::grid::VolumeContents;
use crate::volume::limits;

const MAJOR_VERSION: u32 = 32;
/// Of a grid's entry in a segment's header, between its two sizes and the length of its name.
const UNUSED_ENTRY_BYTES: [u64; 2] = [120, 36];
/// Blosc takes at most this much at a time.
const BLOSC_CHUNK_BYTES: usize = 1 << 30;

const CODEC_NONE: u16 = 0;
const CODEC_ZIP: u16 = 1;
const CODEC_BLOSC: u16 = 2;

struct GridEntry {
    name: GridName,
    buffer_bytes: u64,
    stored_bytes: u64,
}

pub(crate) fn read(source: &Source, progress: &Progress) -> Result<VolumeContents> {
    let mut input = FileStream::open(source)?;
    let mut volume = VolumeContents::default();
    loop {
        let (codec, entries) = read_segment_header(&mut input)?;
        for entry in entries {
            let end = input.position().saturating_add(entry.stored_bytes);
            let name = entry.name.text.clone();
            match read_grid(&mut input, &entry, codec, progress) {
                Ok(GridContent::Volume(grid)) => volume.grids.push(*grid),
                Ok(GridContent::Other { reason }) => volume.skipped.push(SkippedGrid { name, reason, damaged: false }),
                Err(Error::Cancelled) => return Err(Error::Cancelled),
                Err(cause) => volume.skipped.push(SkippedGrid { name, reason: cause.to_string(), damaged: true }),
            }
            input.seek_to(end.min(input.len()))?;
        }
        if input.position() == input.len() {
            return Ok(volume);
        }
    }
}

fn read_grid(input: &mut FileStream, entry: &GridEntry, codec: u16, progress: &Progress) -> Result<GridContent> {
    entry.name.check()?;
    input.expect(entry.stored_bytes)?;
    let buffer = read_buffer(input, entry, codec)?;
    grid::read(&buffer, &entry.name.text, progress)
}

fn read_segment_header(input: &mut FileStream) -> Result<(u16, Vec<GridEntry>)> {
    let start = input.position();
    let mut header = Vec::new();
    input.by_ref().take(grid::NAME_END as u64).read_to_end(&mut header)?;
    input.seek_to(start)?;
    let magic = header.first_chunk().ok_or(Error::CutShort)?;
    // A grid's buffer may be written as it is. Older ones start with the same word as a segment.
    let is_bare_grid = match magic {
        b"NanoVDB0" => grid::is_grid_header(&header),
        b"NanoVDB1" => true,
        b"NanoVDB2" => false,
        _ => return Err(invalid!("this is not a NanoVDB file")),
    };
    if is_bare_grid {
        input.expect(grid::NAME_END as u64)?;
        let grid::Header { version, bytes, name } = grid::Header::read(&header)?;
        check_version(version)?;
        return Ok((CODEC_NONE, vec![GridEntry { name, buffer_bytes: bytes, stored_bytes: bytes }]));
    }
    input.skip(magic.len() as u64)?;
    check_version(input.read_u32::<LE>()?)?;
    let count = input.read_u16::<LE>()?;
    let codec = input.read_u16::<LE>()?;
    let mut entries = Vec::new();
    for _ in 0..count {
        let buffer_bytes = input.read_u64::<LE>()?;
        let stored_bytes = input.read_u64::<LE>()?;
        input.skip(UNUSED_ENTRY_BYTES[0])?;
        let name_bytes = input.read_u32::<LE>()?;
        let mut name = Vec::new();
        input.skip(UNUSED_ENTRY_BYTES[1])?;
        input.append(name_bytes.into(), &mut name)?;
        entries.push(GridEntry { name: grid::until_nul(&name), buffer_bytes, stored_bytes });
    }
    Ok((codec, entries))
}

fn check_version(version: u32) -> Result<()> {
    match version >> 21 {
        MAJOR_VERSION => Ok(()),
        major => Err(invalid!(
            "NanoVDB version {major} is not supported, only {MAJOR_VERSION}; convert it again with a current nanovdb_convert"
        )),
    }
}

fn read_buffer(input: &mut FileStream, entry: &GridEntry, codec: u16) -> Result<Slab<u8>> {
    limits::DENSE_BYTES.check(entry.buffer_bytes)?;
    let len = entry.buffer_bytes as usize;
    match codec {
        CODEC_NONE => input.read_slab(entry.buffer_bytes),
        CODEC_ZIP => {
            let packed_bytes = input.read_u64::<LE>()?;
            Slab::read_from(flate2::read::ZlibDecoder::new(input.take(packed_bytes)), len)
        }
        // LZ4 can't do better than this, so a larger size is damage and is not allocated.
        CODEC_BLOSC if entry.buffer_bytes / 256 > entry.stored_bytes => Err(invalid!("a Blosc block is damaged")),
        CODEC_BLOSC => {
            let mut buffer = Slab::zeroed(len)?;
            for chunk in buffer.chunks_mut(BLOSC_CHUNK_BYTES) {
                let packed_bytes = input.read_u64::<LE>()?;
                blosc::decompress(&input.read_slab(packed_bytes)?, chunk, &mut Vec::new())?;
            }
            Ok(buffer)
        }
        _ => Err(invalid!("its codec {codec} is not supported")),
    }
}
