//! Version 3 of BMFont's binary form: a signature, then blocks that each start with a kind and a length.

use byteorder::{ByteOrder, LittleEndian};
use glam::UVec2;

use super::bmfont::{Font, Glyph};
use crate::atlas::TexelRect;
use crate::support::error::invalid;
use crate::support::{Error, Result};

pub(crate) const SIGNATURE: &[u8] = b"BMF";
const VERSION: u8 = 3;

const COMMON_BLOCK: u8 = 2;
const PAGES_BLOCK: u8 = 3;
const GLYPHS_BLOCK: u8 = 4;

/// Where fields are in the common block, and in each glyph.
const PAGE_SIZE_AT: usize = 4;
const FLAGS_AT: usize = 10;
const CORNER_AT: usize = 4;
const SIZE_AT: usize = 8;
const PAGE_AT: usize = 18;
const GLYPH_BYTES: usize = 20;

pub(crate) struct BinaryFont {
    /// In the file's order.
    blocks: Vec<Block>,
}

struct Block {
    kind: u8,
    bytes: Vec<u8>,
}

impl BinaryFont {
    pub(crate) fn parse(bytes: &[u8]) -> Result<Self> {
        let (version, mut rest) = bytes[SIGNATURE.len()..].split_first().ok_or(Error::CutShort)?;
        if *version != VERSION {
            return Err(invalid!("it is version {version} of BMFont's binary form, and only {VERSION} is read"));
        }
        let mut blocks = Vec::new();
        while let Some((kind, after_kind)) = rest.split_first() {
            let (length, after_length) = after_kind.split_first_chunk().ok_or(Error::CutShort)?;
            let length = u32::from_le_bytes(*length) as usize;
            let (block, after_block) = after_length.split_at_checked(length).ok_or(Error::CutShort)?;
            if *kind == COMMON_BLOCK && length <= FLAGS_AT {
                return Err(Error::CutShort);
            }
            blocks.push(Block { kind: *kind, bytes: block.to_vec() });
            rest = after_block;
        }
        Ok(Self { blocks })
    }

    fn block(&self, kind: u8) -> &[u8] {
        self.blocks.iter().find(|block| block.kind == kind).map_or(&[], |block| &block.bytes)
    }

    pub(crate) fn font(&self) -> Font {
        let names = self.block(PAGES_BLOCK).split(|byte| *byte == 0).filter(|name| !name.is_empty());
        Font {
            pages: (0..).zip(names.map(|name| String::from_utf8_lossy(name).into_owned())).collect(),
            glyphs: self.block(GLYPHS_BLOCK).as_chunks().0.iter().map(glyph).collect(),
            is_packed: self.block(COMMON_BLOCK).get(FLAGS_AT).is_some_and(|flags| *flags != 0),
            is_distance_field: false,
        }
    }

    /// The file with other pages. `corner_of` says where each glyph now is.
    pub(crate) fn edited(self, names: &[String], size: UVec2, corner_of: impl Fn(&Glyph) -> Option<UVec2>) -> Vec<u8> {
        let mut file = [SIGNATURE, &[VERSION]].concat();
        for Block { kind, mut bytes } in self.blocks {
            match kind {
                COMMON_BLOCK => write_pair(&mut bytes[PAGE_SIZE_AT..], size),
                PAGES_BLOCK => bytes = names.iter().flat_map(|name| name.bytes().chain([0])).collect(),
                GLYPHS_BLOCK => {
                    for stored in bytes.as_chunks_mut().0 {
                        if let Some(corner) = corner_of(&glyph(stored)) {
                            write_pair(&mut stored[CORNER_AT..], corner);
                        }
                    }
                }
                _ => {}
            }
            file.push(kind);
            file.extend((bytes.len() as u32).to_le_bytes());
            file.extend(bytes);
        }
        file
    }
}

fn glyph(bytes: &[u8; GLYPH_BYTES]) -> Glyph {
    let rect = TexelRect::sized(read_pair(&bytes[CORNER_AT..]), read_pair(&bytes[SIZE_AT..]));
    Glyph { code: LittleEndian::read_i32(bytes).into(), page: bytes[PAGE_AT].into(), rect }
}

fn read_pair(bytes: &[u8]) -> UVec2 {
    UVec2::new(LittleEndian::read_u16(bytes).into(), LittleEndian::read_u16(&bytes[2..]).into())
}

fn write_pair(bytes: &mut [u8], pair: UVec2) {
    LittleEndian::write_u16_into(&pair.as_u16vec2().to_array(), &mut bytes[..4]);
}
