//! Writing textures as DDS, from Microsoft's description of the format alone.

use glam::IVec3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    R8,
    R16,
    Half,
    Float,
    Bc4,
}

/// `dxgi` is the format's number.
pub fn dds(dxgi: u32, size: IVec3, texels: &[u8]) -> Vec<u8> {
    let [width, height, depth] = size.as_uvec3().to_array();
    let (flags, caps, dimension) = if depth > 1 { (0x80_1007, 0x20_0000, 4) } else { (0x1007, 0, 3) };
    let mut numbers = vec![124, flags, height, width, 0, depth, 1];
    numbers.extend([0; 11]);
    numbers.extend([32, 4, u32::from_le_bytes(*b"DX10"), 0, 0, 0, 0, 0]);
    numbers.extend([0x1000, caps, 0, 0, 0]);
    numbers.extend([dxgi, dimension, 0, 1, 0]);
    b"DDS "
        .iter()
        .copied()
        .chain(numbers.into_iter().flat_map(u32::to_le_bytes))
        .chain(texels.iter().copied())
        .collect()
}

impl Format {
    /// For BC4 the width and height are multiples of 4.
    pub fn file(self, size: IVec3, values: &[f32]) -> Vec<u8> {
        let values_in = values.iter().copied();
        let (dxgi, texels): (u32, Vec<u8>) = match self {
            Self::R8 => (61, values_in.map(|value| (value * 255.0).round() as u8).collect()),
            Self::R16 => (56, values_in.flat_map(|value| ((value * 65_535.0).round() as u16).to_le_bytes()).collect()),
            Self::Half => (54, values_in.flat_map(|value| half::f16::from_f32(value).to_le_bytes()).collect()),
            Self::Float => (41, values_in.flat_map(f32::to_le_bytes).collect()),
            Self::Bc4 => (80, bc4_blocks(size.x as usize, values)),
        };
        dds(dxgi, size, &texels)
    }
}

fn bc4_blocks(width: usize, values: &[f32]) -> Vec<u8> {
    /// The index of each of the eight levels, from the greatest down.
    const INDICES: [u64; 8] = [0, 2, 3, 4, 5, 6, 7, 1];
    let mut blocks = Vec::new();
    for band in values.chunks(4 * width) {
        for left in (0..width).step_by(4) {
            let codes: Vec<f32> =
                band.chunks(width).flat_map(|row| &row[left..left + 4]).map(|value| (value * 255.0).round()).collect();
            let greatest = codes.iter().copied().fold(0.0, f32::max);
            let least = codes.iter().copied().fold(255.0, f32::min);
            let index = |code: &f32| INDICES[((greatest - code) / (greatest - least).max(1.0) * 7.0).round() as usize];
            let indices = codes.iter().rev().fold(0, |bits, code| bits << 3 | index(code));
            blocks.extend((greatest as u64 | (least as u64) << 8 | indices << 16).to_le_bytes());
        }
    }
    blocks
}

/// How a page table names slots.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Entries {
    Index32,
    Index16FromOne,
    /// With 0 for empty, and a background tile in slot 0.
    Xyz8,
    Xyz10,
    Xyz5WithValidBit,
    /// An empty page has an alpha of 0, and whatever it held before in the rest.
    Rgba8WithValidAlpha,
    Rgba16,
    /// The same with the place of the slot's first texel.
    Texels16,
    /// A pointer, and beside it a texture with each brick's greatest and least value. An empty page points at slot 0.
    Ranged,
}

impl Entries {
    /// The format's number, and the bytes of an entry.
    pub fn format(self) -> (u32, usize) {
        match self {
            Self::Index32 | Self::Xyz8 | Self::Xyz10 => (42, 4),
            Self::Index16FromOne | Self::Xyz5WithValidBit => (57, 2),
            Self::Rgba8WithValidAlpha => (28, 4),
            Self::Rgba16 | Self::Texels16 => (12, 8),
            Self::Ranged => (30, 4),
        }
    }

    /// `slot` is its number and its place. `junk` is what an invalid entry may hold.
    pub fn word(self, slot: Option<(i32, IVec3)>, junk: u64) -> u64 {
        let Some((number, place)) = slot else {
            return match self {
                Self::Index32 | Self::Xyz10 => u32::MAX.into(),
                Self::Rgba8WithValidAlpha => junk,
                _ => 0,
            };
        };
        let packed = |bits: u32| place.x as u64 | (place.y as u64) << bits | (place.z as u64) << (2 * bits);
        match self {
            Self::Index32 => number as u64,
            Self::Index16FromOne => number as u64 + 1,
            Self::Xyz8 | Self::Ranged => packed(8),
            Self::Xyz10 => packed(10),
            Self::Xyz5WithValidBit => packed(5) | 1 << 15,
            Self::Rgba8WithValidAlpha => packed(8) | 255 << 24,
            Self::Rgba16 | Self::Texels16 => packed(16) | 1 << 48,
        }
    }
}
