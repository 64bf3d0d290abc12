//! The types that files store values in. All become `f32`.

use clap::ValueEnum;
use half::f16;
use half::slice::HalfFloatSliceExt;
use serde::{Deserialize, Serialize};

#[derive(ValueEnum, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Scalar {
    /// A VDB's leaves hold a bit per value.
    #[value(skip)]
    Bool,
    /// A VDB's leaves hold no values: a voxel is 1 where it is active.
    #[value(skip)]
    Mask,
    #[value(alias = "uint8", alias = "uchar")]
    U8,
    #[value(alias = "int8")]
    I8,
    #[value(alias = "uint16", alias = "ushort")]
    U16,
    #[value(alias = "int16", alias = "short")]
    I16,
    #[value(alias = "uint32", alias = "uint")]
    U32,
    #[value(alias = "int32", alias = "int")]
    I32,
    #[value(alias = "uint64", alias = "ulonglong")]
    U64,
    #[value(alias = "int64", alias = "longlong")]
    I64,
    #[value(alias = "float16", alias = "half")]
    F16,
    #[value(alias = "float32", alias = "float")]
    F32,
    #[value(alias = "float64", alias = "double")]
    F64,
}

impl Scalar {
    pub fn bytes(self) -> usize {
        match self {
            Self::Bool | Self::Mask | Self::U8 | Self::I8 => 1,
            Self::F16 | Self::U16 | Self::I16 => 2,
            Self::F32 | Self::U32 | Self::I32 => 4,
            Self::F64 | Self::U64 | Self::I64 => 8,
        }
    }

    /// From little-endian bytes.
    pub fn convert(self, bytes: &[u8], out: &mut [f32]) {
        fn each<const N: usize>(bytes: &[u8], out: &mut [f32], convert: impl Fn([u8; N]) -> f32) {
            for (value, stored) in out.iter_mut().zip(bytes.as_chunks().0) {
                *value = convert(*stored);
            }
        }
        match self {
            Self::Bool | Self::Mask => each(bytes, out, |[byte]| f32::from(byte != 0)),
            Self::U8 => each(bytes, out, |[byte]| byte.into()),
            Self::I8 => each(bytes, out, |stored| i8::from_le_bytes(stored).into()),
            Self::U16 => each(bytes, out, |stored| u16::from_le_bytes(stored).into()),
            Self::I16 => each(bytes, out, |stored| i16::from_le_bytes(stored).into()),
            Self::U32 => each(bytes, out, |stored| u32::from_le_bytes(stored) as f32),
            Self::U64 => each(bytes, out, |stored| u64::from_le_bytes(stored) as f32),
            Self::F16 => {
                for (stored, values) in bytes.chunks(128).zip(out.chunks_mut(64)) {
                    let mut halves = [f16::ZERO; 64];
                    for (half, pair) in halves.iter_mut().zip(stored.as_chunks().0) {
                        *half = f16::from_le_bytes(*pair);
                    }
                    halves[..values.len()].convert_to_f32_slice(values);
                }
            }
            Self::F32 => each(bytes, out, f32::from_le_bytes),
            Self::F64 => each(bytes, out, |stored| f64::from_le_bytes(stored) as f32),
            Self::I32 => each(bytes, out, |stored| i32::from_le_bytes(stored) as f32),
            Self::I64 => each(bytes, out, |stored| i64::from_le_bytes(stored) as f32),
        }
    }
}
