//! The kinds of texel that a volume's textures can have, and their names in KTX2 and DDS.

use std::fmt;

use dds::header::DxgiFormat as Dxgi;
use ktx2::Format as Ktx2;

use crate::volume::formats::Scalar::{self, F16, F32, I8, I16, I32, U8, U16, U32};

/// How a texel is stored.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct TexelKind {
    pub scalar: Scalar,
    pub lanes: usize,
    /// Whether a sampler reads the largest integer as 1.
    pub is_normalised: bool,
}

/// A file's format.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Encoding {
    Plain(TexelKind),
    /// Four bytes, with blue first.
    Bgra8,
    Bc4,
    SignedBc4,
}

const fn plain(scalar: Scalar, lanes: usize) -> Encoding {
    Encoding::Plain(TexelKind::plain(scalar, lanes))
}

const fn normalised(scalar: Scalar, lanes: usize) -> Encoding {
    Encoding::Plain(TexelKind::normalised(scalar, lanes))
}

/// The first row of each kind is the one that is written. A typeless format is what Direct3D often captures.
const FORMATS: &[(Encoding, Ktx2, &[Dxgi])] = &[
    (plain(U8, 1), Ktx2::R8_UINT, &[Dxgi::R8_UINT]),
    (plain(U8, 2), Ktx2::R8G8_UINT, &[Dxgi::R8G8_UINT]),
    (plain(U8, 4), Ktx2::R8G8B8A8_UINT, &[Dxgi::R8G8B8A8_UINT]),
    (plain(I8, 1), Ktx2::R8_SINT, &[Dxgi::R8_SINT]),
    (plain(I8, 4), Ktx2::R8G8B8A8_SINT, &[Dxgi::R8G8B8A8_SINT]),
    (plain(U16, 1), Ktx2::R16_UINT, &[Dxgi::R16_UINT, Dxgi::R16_TYPELESS]),
    (plain(U16, 2), Ktx2::R16G16_UINT, &[Dxgi::R16G16_UINT]),
    (plain(U16, 4), Ktx2::R16G16B16A16_UINT, &[Dxgi::R16G16B16A16_UINT]),
    (plain(I16, 1), Ktx2::R16_SINT, &[Dxgi::R16_SINT]),
    (plain(I16, 4), Ktx2::R16G16B16A16_SINT, &[Dxgi::R16G16B16A16_SINT]),
    (plain(U32, 1), Ktx2::R32_UINT, &[Dxgi::R32_UINT, Dxgi::R32_TYPELESS]),
    (plain(U32, 1), Ktx2::A2B10G10R10_UINT_PACK32, &[Dxgi::R10G10B10A2_UINT]),
    (plain(U32, 1), Ktx2::A2B10G10R10_UNORM_PACK32, &[Dxgi::R10G10B10A2_UNORM]),
    (plain(U32, 2), Ktx2::R32G32_UINT, &[Dxgi::R32G32_UINT]),
    (plain(U32, 4), Ktx2::R32G32B32A32_UINT, &[Dxgi::R32G32B32A32_UINT]),
    (plain(I32, 1), Ktx2::R32_SINT, &[Dxgi::R32_SINT]),
    (plain(I32, 4), Ktx2::R32G32B32A32_SINT, &[Dxgi::R32G32B32A32_SINT]),
    (normalised(U8, 1), Ktx2::R8_UNORM, &[Dxgi::R8_UNORM, Dxgi::R8_TYPELESS, Dxgi::A8_UNORM]),
    (normalised(U8, 2), Ktx2::R8G8_UNORM, &[Dxgi::R8G8_UNORM, Dxgi::R8G8_TYPELESS]),
    (normalised(U8, 4), Ktx2::R8G8B8A8_UNORM, &[Dxgi::R8G8B8A8_UNORM, Dxgi::R8G8B8A8_TYPELESS]),
    (normalised(I8, 1), Ktx2::R8_SNORM, &[Dxgi::R8_SNORM]),
    (normalised(U16, 1), Ktx2::R16_UNORM, &[Dxgi::R16_UNORM]),
    (normalised(U16, 2), Ktx2::R16G16_UNORM, &[Dxgi::R16G16_UNORM]),
    (normalised(U16, 4), Ktx2::R16G16B16A16_UNORM, &[Dxgi::R16G16B16A16_UNORM]),
    (normalised(I16, 1), Ktx2::R16_SNORM, &[Dxgi::R16_SNORM]),
    (plain(F16, 1), Ktx2::R16_SFLOAT, &[Dxgi::R16_FLOAT]),
    (plain(F16, 2), Ktx2::R16G16_SFLOAT, &[Dxgi::R16G16_FLOAT]),
    (plain(F16, 4), Ktx2::R16G16B16A16_SFLOAT, &[Dxgi::R16G16B16A16_FLOAT]),
    (plain(F32, 1), Ktx2::R32_SFLOAT, &[Dxgi::R32_FLOAT]),
    (plain(F32, 2), Ktx2::R32G32_SFLOAT, &[Dxgi::R32G32_FLOAT]),
    (plain(F32, 4), Ktx2::R32G32B32A32_SFLOAT, &[Dxgi::R32G32B32A32_FLOAT]),
    (Encoding::Bgra8, Ktx2::B8G8R8A8_UNORM, &[Dxgi::B8G8R8A8_UNORM]),
    (Encoding::Bc4, Ktx2::BC4_UNORM_BLOCK, &[Dxgi::BC4_UNORM, Dxgi::BC4_TYPELESS]),
    (Encoding::SignedBc4, Ktx2::BC4_SNORM_BLOCK, &[Dxgi::BC4_SNORM]),
];

impl Encoding {
    pub(super) fn from_ktx2(format: Ktx2) -> Option<Self> {
        FORMATS.iter().find(|(_, name, _)| *name == format).map(|(encoding, ..)| *encoding)
    }

    pub(super) fn from_dxgi(format: Dxgi) -> Option<Self> {
        FORMATS.iter().find(|(.., names)| names.contains(&format)).map(|(encoding, ..)| *encoding)
    }

    pub(super) fn to_ktx2(self) -> Option<Ktx2> {
        FORMATS.iter().find(|(encoding, ..)| *encoding == self).map(|(_, name, _)| *name)
    }

    /// Of its texels once they are read.
    pub(super) fn texel(self) -> TexelKind {
        match self {
            Self::Plain(texel) => texel,
            Self::Bgra8 => TexelKind::normalised(U8, 4),
            Self::Bc4 => TexelKind::normalised(U8, 1),
            Self::SignedBc4 => TexelKind::normalised(I8, 1),
        }
    }

    pub(super) fn is_compressed(self) -> bool {
        matches!(self, Self::Bc4 | Self::SignedBc4)
    }
}

impl TexelKind {
    /// Integers or floats that are read as they are.
    pub(crate) const fn plain(scalar: Scalar, lanes: usize) -> Self {
        Self { scalar, lanes, is_normalised: false }
    }

    pub(crate) const fn normalised(scalar: Scalar, lanes: usize) -> Self {
        Self { scalar, lanes, is_normalised: true }
    }

    pub(crate) fn bytes(self) -> usize {
        self.scalar.bytes() * self.lanes
    }

    pub(crate) fn is_float(self) -> bool {
        matches!(self.scalar, F16 | F32)
    }

    /// The value of a stored 1.
    pub(crate) fn unit(self) -> f32 {
        match self.scalar {
            _ if !self.is_normalised => 1.0,
            U8 => 1.0 / 255.0,
            I8 => 1.0 / 127.0,
            I16 => 1.0 / 32_767.0,
            _ => 1.0 / 65_535.0,
        }
    }

    /// The most that two neighbouring codes differ by, among values up to 1.
    pub(crate) fn step(self) -> f32 {
        match self.scalar {
            F16 => 1.0 / 2048.0,
            F32 => 4.0 * f32::EPSILON,
            _ => self.unit(),
        }
    }

    /// Fills `values` with those that a shader reads from the start of `bytes`, lanes interleaved.
    #[inline]
    pub(crate) fn convert(self, bytes: &[u8], values: &mut [f32]) {
        let bytes = &bytes[..values.len() * self.scalar.bytes()];
        match (self.scalar, &mut *values) {
            // Far quicker than a batch of one.
            (U8, [value]) => *value = bytes[0].into(),
            (U16, [value]) => *value = u16::from_le_bytes([bytes[0], bytes[1]]).into(),
            (F32, [value]) => *value = f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]),
            (F16, [value]) => *value = half::f16::from_le_bytes([bytes[0], bytes[1]]).to_f32(),
            _ => self.scalar.convert(bytes, values),
        }
        let unit = self.unit();
        for value in values {
            *value *= unit;
        }
    }
}

/// As graphics APIs name it, such as `RGBA8 unorm`.
impl fmt::Display for TexelKind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let number = match (self.scalar, self.is_normalised) {
            (F16 | F32, _) => "float",
            (I8 | I16 | I32, true) => "snorm",
            (I8 | I16 | I32, false) => "sint",
            (_, true) => "unorm",
            (_, false) => "uint",
        };
        write!(out, "{}{} {number}", &"RGBA"[..self.lanes], 8 * self.scalar.bytes())
    }
}
