//! The way into a KTX2 file, for atlases and 3D textures alike.

use ktx2::{Header, ParseError, Reader};

use super::error::invalid;
use super::{Error, Result};

pub fn reader(bytes: &[u8]) -> Result<Reader<&[u8]>> {
    if has_block_side_of_256(bytes) == Some(true) {
        return Err(invalid!("the KTX2 file can't be read: its texel blocks are 256 texels wide"));
    }
    Reader::new(bytes).map_err(|error| match error {
        ParseError::UnexpectedEnd => Error::CutShort,
        error => invalid!("the KTX2 file can't be read: {error}"),
    })
}

/// `ktx2` 0.5 panics on such a format descriptor. `None` is a file that it will refuse by itself.
fn has_block_side_of_256(bytes: &[u8]) -> Option<bool> {
    let index = Header::from_bytes(bytes.first_chunk()?).ok()?.index;
    let mut blocks = bytes.get(index.dfd_byte_offset as usize..)?.get(4..index.dfd_byte_length as usize)?;
    while let Some(block) = blocks.first_chunk::<16>() {
        let is_basic = block[..4] == [0; 4];
        if is_basic && block[12..].contains(&u8::MAX) {
            return Some(true);
        }
        blocks = blocks.get(usize::from(u16::from_le_bytes([block[6], block[7]])).max(1)..)?;
    }
    Some(false)
}
