//! How a node's values are stored: their type, the mask that leaves inactive ones out, and the codec.
//!
//! Reading a node ([`PackedValues::read`]) is apart from unpacking it ([`PackedValues::unpack`]), since only
//! the first has to go in file order.

use std::io::Read;
use std::ops::Range;

use byteorder::{LE, ReadBytesExt};

use crate::support::Result;
use crate::support::bits::set_bits;
use crate::support::error::invalid;
use crate::volume::formats::blosc;
use crate::volume::formats::input::FileStream;
use crate::volume::formats::scalar::Scalar;
use crate::volume::grid::metadata::StoredPrecision;
use crate::volume::grid::tree::Value;

// A grid's compression flags.
const ZIP: u32 = 1;
pub(super) const ACTIVE_MASK: u32 = 2;
const BLOSC: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Codec {
    None,
    Zip,
    Blosc,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct ValueEncoding {
    /// The grid's own type, which single values keep even when arrays are saved as halves.
    pub scalar: Scalar,
    pub components: usize,
    saved_as_half: bool,
    codec: Codec,
    omits_inactive: bool,
}

impl ValueEncoding {
    /// `None` for a tree that doesn't hold numbers.
    pub(crate) fn new(tree_type: &str, flags: u32) -> Option<Self> {
        let full_type = tree_type.strip_suffix("_HalfFloat");
        let (scalar, components) = match full_type.unwrap_or(tree_type).strip_prefix("Tree_")?.strip_suffix("_5_4_3")? {
            "bool" => (Scalar::Bool, 1),
            "mask" => (Scalar::Mask, 1),
            "half" => (Scalar::F16, 1),
            "float" => (Scalar::F32, 1),
            "double" => (Scalar::F64, 1),
            "int32" => (Scalar::I32, 1),
            "int64" => (Scalar::I64, 1),
            "vec3s" => (Scalar::F32, 3),
            "vec3d" => (Scalar::F64, 3),
            "vec3i" => (Scalar::I32, 3),
            _ => return None,
        };
        let codec = if flags & BLOSC != 0 {
            Codec::Blosc
        } else if flags & ZIP != 0 {
            Codec::Zip
        } else {
            Codec::None
        };
        let saved_as_half = full_type.is_some() && matches!(scalar, Scalar::F16 | Scalar::F32 | Scalar::F64);
        Some(Self { scalar, components, saved_as_half, codec, omits_inactive: flags & ACTIVE_MASK != 0 })
    }

    pub(crate) fn read_value(self, input: &mut FileStream) -> Result<Value> {
        let mut bytes = [0; 24];
        let mut value = Value::default();
        let bytes = &mut bytes[..self.scalar.bytes() * self.components];
        input.read_exact(bytes)?;
        self.scalar.convert(bytes, &mut value[..self.components]);
        Ok(value)
    }

    pub(crate) fn precision(self) -> StoredPrecision {
        match self.array_scalar() {
            Scalar::F16 => StoredPrecision::Half,
            Scalar::F32 => StoredPrecision::Float,
            _ => StoredPrecision::Converted,
        }
    }

    fn array_scalar(self) -> Scalar {
        if self.saved_as_half { Scalar::F16 } else { self.scalar }
    }
}

/// Buffers that one thread reuses from node to node.
#[derive(Default)]
pub(crate) struct Scratch {
    bytes: Vec<u8>,
    planes: Vec<u8>,
    values: Vec<f32>,
    inflater: Option<flate2::Decompress>,
}

/// The values of a node of `64 * WORDS` voxels, read but still packed.
pub(crate) struct PackedValues<const WORDS: usize> {
    /// Which voxels have a value in the array.
    stored: [u64; WORDS],
    /// Which of the two `inactive` values each other voxel has.
    selection: [u64; WORDS],
    inactive: [Value; 2],
    codec: Codec,
    /// Within the buffer that [`Self::read`] appended to.
    array: Range<usize>,
}

impl<const WORDS: usize> PackedValues<WORDS> {
    pub(crate) fn read(
        input: &mut FileStream,
        encoding: ValueEncoding,
        background: Value,
        active: &[u64; WORDS],
        buffer: &mut Vec<u8>,
    ) -> Result<Self> {
        const ALL_STORED: u8 = 6;
        let mode = input.read_u8()?;
        let inactive = match mode {
            0 | ALL_STORED => [background; 2],
            1 | 3 if encoding.scalar == Scalar::Bool => [background.map(|value| 1.0 - value), background],
            1 | 3 => [background.map(|value| 0.0 - value), background],
            2 | 4 => [encoding.read_value(input)?, background],
            5 => [encoding.read_value(input)?, encoding.read_value(input)?],
            _ => return Err(invalid!("a node is damaged (unknown storage mode {mode})")),
        };
        let selection = if (3..=5).contains(&mode) { input.read_mask()? } else { [0; WORDS] };
        let stored = if encoding.omits_inactive && mode != ALL_STORED { *active } else { [u64::MAX; WORDS] };

        let raw_bytes = (count_ones(&stored) * encoding.components * encoding.array_scalar().bytes()) as u64;
        // An empty array of halves has no length before it, while any other empty array does.
        let (codec, bytes) = if encoding.codec == Codec::None || (raw_bytes == 0 && encoding.saved_as_half) {
            (Codec::None, raw_bytes)
        } else {
            match input.read_i64::<LE>()? {
                // No codec doubles its input, so a larger length is damage.
                packed @ 1.. if packed as u64 <= 2 * raw_bytes + 64 => (encoding.codec, packed as u64),
                negated @ ..=0 if negated.unsigned_abs() == raw_bytes => (Codec::None, raw_bytes),
                _ => return Err(invalid!("a node is damaged (its length doesn't match its mask)")),
            }
        };
        let start = buffer.len();
        input.append(bytes, buffer)?;
        Ok(Self { stored, selection, inactive, codec, array: start..buffer.len() })
    }

    /// Fills `out` with every voxel's value, one component after another.
    pub(crate) fn unpack(
        &self,
        encoding: ValueEncoding,
        buffer: &[u8],
        out: &mut [f32],
        scratch: &mut Scratch,
    ) -> Result<()> {
        let scalar = encoding.array_scalar();
        let components = encoding.components;
        let count = count_ones(&self.stored) * components;
        let mut bytes = &buffer[self.array.clone()];
        if self.codec != Codec::None {
            scratch.bytes.resize(count * scalar.bytes(), 0);
            if self.codec == Codec::Blosc {
                blosc::decompress(bytes, &mut scratch.bytes, &mut scratch.planes)?;
            } else {
                let inflater = scratch.inflater.get_or_insert_with(|| flate2::Decompress::new(true));
                inflate(inflater, bytes, &mut scratch.bytes)?;
            }
            bytes = &scratch.bytes;
        }
        if components == 1 && count == out.len() {
            scalar.convert(bytes, out);
            return Ok(());
        }
        scratch.values.resize(count, 0.0);
        scalar.convert(bytes, &mut scratch.values);
        for (component, plane) in out.chunks_mut(64 * WORDS).enumerate() {
            let mut next = component;
            for ((voxels, stored), selection) in
                plane.as_chunks_mut::<64>().0.iter_mut().zip(self.stored).zip(self.selection)
            {
                voxels.fill(self.inactive[0][component]);
                for bit in set_bits(selection) {
                    voxels[bit] = self.inactive[1][component];
                }
                for bit in set_bits(stored) {
                    voxels[bit] = scratch.values[next];
                    next += components;
                }
            }
        }
        Ok(())
    }
}

fn inflate(inflater: &mut flate2::Decompress, packed: &[u8], out: &mut [u8]) -> Result<()> {
    inflater.reset(true);
    match inflater.decompress(packed, out, flate2::FlushDecompress::Finish) {
        Ok(flate2::Status::StreamEnd) if inflater.total_out() == out.len() as u64 => Ok(()),
        _ => Err(invalid!("a zip block is damaged")),
    }
}

fn count_ones(mask: &[u64]) -> usize {
    mask.iter().map(|word| word.count_ones() as usize).sum()
}
