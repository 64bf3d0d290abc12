//! The types that files store values in. All become `f32`.

use half::f16;
use half::slice::HalfFloatSliceExt;
use serde::{Deserialize, Serialize};

/// The type that a file stores its values in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Scalar {
    /// A VDB's leaves hold a bit per value.
    Bool,
    /// A VDB's leaves hold no values: a voxel is 1 where it is active.
    Mask,
    /// 8-bit unsigned integers.
    U8,
    /// 8-bit signed integers.
    I8,
    /// 16-bit unsigned integers.
    U16,
    /// 16-bit signed integers.
    I16,
    /// 32-bit unsigned integers.
    U32,
    /// 32-bit signed integers.
    I32,
    /// 64-bit unsigned integers.
    U64,
    /// 64-bit signed integers.
    I64,
    /// 16-bit floats.
    F16,
    /// 32-bit floats.
    F32,
    /// 64-bit floats.
    F64,
}

impl Scalar {
    /// Those that a dense file can hold.
    const DENSE: [Self; 11] = [
        Self::U8,
        Self::I8,
        Self::U16,
        Self::I16,
        Self::U32,
        Self::I32,
        Self::U64,
        Self::I64,
        Self::F16,
        Self::F32,
        Self::F64,
    ];

    /// What a flag, a file's name or a header may call it. The first is Seamscope's own word.
    fn names(self) -> &'static [&'static str] {
        match self {
            Self::Bool => &["bool"],
            Self::Mask => &["mask"],
            Self::U8 => &["u8", "uint8", "uchar"],
            Self::I8 => &["i8", "int8"],
            Self::U16 => &["u16", "uint16", "ushort"],
            Self::I16 => &["i16", "int16", "short"],
            Self::U32 => &["u32", "uint32", "uint"],
            Self::I32 => &["i32", "int32", "int"],
            Self::U64 => &["u64", "uint64", "ulonglong"],
            Self::I64 => &["i64", "int64", "longlong"],
            Self::F16 => &["f16", "float16", "half"],
            Self::F32 => &["f32", "float32", "float"],
            Self::F64 => &["f64", "float64", "double"],
        }
    }

    /// The type of a dense file that has this name, in any letter case.
    pub(crate) fn named(word: &str) -> Option<Self> {
        Self::DENSE.into_iter().find(|scalar| scalar.names().iter().any(|name| name.eq_ignore_ascii_case(word)))
    }

    pub(crate) fn bytes(self) -> usize {
        match self {
            Self::Bool | Self::Mask | Self::U8 | Self::I8 => 1,
            Self::F16 | Self::U16 | Self::I16 => 2,
            Self::F32 | Self::U32 | Self::I32 => 4,
            Self::F64 | Self::U64 | Self::I64 => 8,
        }
    }

    /// From little-endian bytes.
    pub(crate) fn convert(self, bytes: &[u8], out: &mut [f32]) {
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

#[cfg(feature = "cli")]
impl clap::ValueEnum for Scalar {
    fn value_variants<'a>() -> &'a [Self] {
        &Self::DENSE
    }

    fn to_possible_value(&self) -> Option<clap::builder::PossibleValue> {
        let (name, aliases) = self.names().split_first()?;
        Some(clap::builder::PossibleValue::new(name).aliases(aliases))
    }
}
