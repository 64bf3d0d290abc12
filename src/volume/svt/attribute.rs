//! An attribute: up to four channels in one tile atlas, and how their values become texels.

use fearless_simd::dispatch;
use half::f16;
use half::slice::HalfFloatSliceExt;
use serde::{Deserialize, Serialize};

use super::ChannelSource;
use crate::support::slab::Slab;

/// How a value is stored in the tile atlas.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, strum::Display, strum::EnumString)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum TexelFormat {
    /// 4 bits, in blocks of 4x4 with eight levels each. It has no seams with a border of 2 and a tile that 4 divides
    Bc4,
    /// 8 bits over the channel's range: half the size of f16, but thin smoke rounds to nothing
    Unorm8,
    /// 16-bit floats: three significant digits at any density
    F16,
    /// 32-bit floats: exact, and twice the size of f16
    F32,
}

impl TexelFormat {
    /// The smallest first.
    pub const ALL: [Self; 4] = [Self::Bc4, Self::Unorm8, Self::F16, Self::F32];

    /// The size of one value on a GPU.
    pub fn bits(self) -> u64 {
        if self == Self::Bc4 { 4 } else { 8 * self.bytes() as u64 }
    }

    /// Of a texel with this many channels. In BC4 each is a texture of its own, so none is padding.
    pub(crate) fn texel_bits(self, channels: usize) -> u64 {
        let lanes = if self == Self::Bc4 { channels } else { Attribute::lanes_for(channels) };
        lanes as u64 * self.bits()
    }

    /// The size of one value in memory, where BC4 is held decoded.
    pub(crate) fn bytes(self) -> usize {
        match self {
            Self::Bc4 | Self::Unorm8 => 1,
            Self::F16 => 2,
            Self::F32 => 4,
        }
    }
}

/// One lane of an attribute. Its value is `texel * scale + bias`, unorm8 texels reading as 0 to 1.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Channel {
    pub label: String,
    pub format: TexelFormat,
    pub scale: f32,
    pub bias: f32,
    pub background: f32,
    /// The least and greatest value, background included.
    pub range: [f32; 2],
}

impl Channel {
    /// Scale and bias that clip nothing and keep the background exact.
    pub(crate) fn fitted(source: &ChannelSource, format: TexelFormat) -> Self {
        let background = source.background();
        let range = source.grid.rendered_range(source.component);
        let Scaling { scale, bias } = match format {
            TexelFormat::Bc4 | TexelFormat::Unorm8 => fit_unorm8(range, background),
            TexelFormat::F16 => fit_f16(range, background),
            TexelFormat::F32 => Scaling { scale: 1.0, bias: 0.0 },
        };
        Self { label: source.label.clone(), format, scale, bias, background, range }
    }

    /// Clamped to 0..1 in 8 bits, as a plain import stores it.
    pub(crate) fn unit_range(source: &ChannelSource) -> Self {
        Self { scale: 1.0, bias: 0.0, ..Self::fitted(source, TexelFormat::Unorm8) }
    }

    /// What errors are a share of. A constant channel counts as spanning 1.
    pub(crate) fn span(&self) -> f32 {
        let [low, high] = self.range;
        let span = high - low;
        if span > 0.0 { span.min(f32::MAX) } else { 1.0 }
    }

    /// Replaces `out` with the little-endian texels of `values`.
    pub(crate) fn encode(&self, values: &[f32], out: &mut Vec<u8>) {
        dispatch!(fearless_simd::Level::new(), _simd => self.encode_in_vectors(values, out));
    }

    #[inline(always)]
    fn encode_in_vectors(&self, values: &[f32], out: &mut Vec<u8>) {
        out.resize(values.len() * self.format.bytes(), 0);
        let bias = self.bias;
        let per_unit = self.scale.recip();
        let texels = |value: &f32| (value - bias) * per_unit;
        match self.format {
            TexelFormat::Bc4 | TexelFormat::Unorm8 => {
                for (byte, value) in out.iter_mut().zip(values) {
                    *byte = to_unorm8(texels(value));
                }
            }
            TexelFormat::F16 => {
                // In batches, because only the conversion of a slice uses vector instructions.
                const BATCH: usize = 256;
                let mut scaled = [0.0; BATCH];
                let mut halves = [f16::ZERO; BATCH];
                for (values, bytes) in values.chunks(BATCH).zip(out.chunks_mut(2 * BATCH)) {
                    for (texel, value) in scaled.iter_mut().zip(values) {
                        *texel = texels(value);
                    }
                    halves.convert_from_f32_slice(&scaled);
                    bytes.copy_from_slice(bytemuck::cast_slice(&halves[..values.len()]));
                }
            }
            TexelFormat::F32 => {
                for (bytes, texel) in out.as_chunks_mut().0.iter_mut().zip(values.iter().map(texels)) {
                    *bytes = texel.to_le_bytes();
                }
            }
        }
    }

    /// Replaces `out` with the values of tightly packed texels.
    pub(crate) fn decode(&self, texels: &[u8], out: &mut Vec<f32>) {
        out.resize(texels.len() / self.format.bytes(), 0.0);
        match self.format {
            TexelFormat::Bc4 | TexelFormat::Unorm8 => {
                for (value, byte) in out.iter_mut().zip(texels) {
                    *value = f32::from(*byte) / 255.0;
                }
            }
            TexelFormat::F16 => bytemuck::pod_collect_to_vec::<u8, f16>(texels).convert_to_f32_slice(out),
            TexelFormat::F32 => {
                for (value, bytes) in out.iter_mut().zip(texels.as_chunks().0) {
                    *value = f32::from_le_bytes(*bytes);
                }
            }
        }
        let scale = self.scale;
        let bias = self.bias;
        for value in out.iter_mut() {
            *value = *value * scale + bias;
        }
    }

    pub(crate) fn decoded(&self, texels: &[u8]) -> Vec<f32> {
        let mut values = Vec::new();
        self.decode(texels, &mut values);
        values
    }

    /// The value of the texel that `bytes` starts with.
    #[inline]
    pub(crate) fn decode_one(&self, bytes: &[u8]) -> f32 {
        let texel = match self.format {
            TexelFormat::Bc4 | TexelFormat::Unorm8 => f32::from(bytes[0]) / 255.0,
            TexelFormat::F16 => f16::from_le_bytes([bytes[0], bytes[1]]).to_f32(),
            TexelFormat::F32 => f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]),
        };
        texel * self.scale + self.bias
    }

    /// The texel of one value, in the first bytes.
    pub(crate) fn encode_one(&self, value: f32) -> [u8; 4] {
        let texel = (value - self.bias) * self.scale.recip();
        let bits = match self.format {
            TexelFormat::Bc4 | TexelFormat::Unorm8 => u32::from(to_unorm8(texel)),
            TexelFormat::F16 => u32::from(f16::from_f32(texel).to_bits()),
            TexelFormat::F32 => texel.to_bits(),
        };
        bits.to_le_bytes()
    }

    /// What a value reads back as. BC4 loses more, by what else is in its block.
    pub(crate) fn quantise(&self, value: f32) -> f32 {
        self.decode_one(&self.encode_one(value))
    }
}

/// Rounds by adding 2^23, which leaves the integer in the low bits, and unlike a cast is vectorised.
#[inline]
fn to_unorm8(texel: f32) -> u8 {
    let above_zero = if texel > 0.0 { texel } else { 0.0 };
    let clamped = if above_zero < 1.0 { above_zero } else { 1.0 };
    (clamped * 255.0 + 8_388_608.0).to_bits() as u8
}

struct Scaling {
    scale: f32,
    bias: f32,
}

/// Puts the background on a whole code, and spaces the codes to reach both ends of the range.
fn fit_unorm8([low, high]: [f32; 2], background: f32) -> Scaling {
    let below = background - low;
    let above = high - background;
    let code = match (below > 0.0, above > 0.0) {
        (false, false) => return Scaling { scale: 1.0, bias: background },
        (false, true) => return Scaling { scale: above, bias: background },
        (true, false) => 255.0,
        (true, true) => (below / (below + above) * 255.0).round().clamp(1.0, 254.0),
    };
    let scale = 255.0 * (below / code).max(above / (255.0 - code).max(1.0));
    Scaling { scale, bias: background - code / 255.0 * scale }
}

/// Leaves values as they are where halves can hold them, so that a half grid loses nothing.
fn fit_f16([low, high]: [f32; 2], background: f32) -> Scaling {
    let is_exact = f16::from_f32(background).to_f32() == background;
    let is_far_from_zero = low.abs().min(high.abs()) > high - low;
    let bias = if is_exact && !is_far_from_zero { 0.0 } else { background };
    let reach = (low - bias).abs().max((high - bias).abs());
    if reach == 0.0 || (1.0 / 16.0..=f16::MAX.to_f32()).contains(&reach) {
        return Scaling { scale: 1.0, bias };
    }
    // A power of two changes no digits.
    let reach = (low - background).abs().max((high - background).abs());
    let exponent = (reach.log2().ceil() as i32 - 8).clamp(-120, 120);
    Scaling { scale: 2_f32.powi(exponent), bias: background }
}

#[derive(Debug)]
pub(crate) struct Attribute {
    /// One to four, all of one format.
    pub channels: Vec<Channel>,
    /// The atlas: x fastest, lanes interleaved. It has one level, unless its mips were made from it.
    pub levels: Vec<Slab<u8>>,
}

impl Attribute {
    /// GPUs have no three-lane formats, so three channels take the room of four.
    pub(crate) fn lanes_for(channels: usize) -> usize {
        channels.next_power_of_two()
    }

    pub(crate) fn format(&self) -> TexelFormat {
        self.channels[0].format
    }

    pub(crate) fn lanes(&self) -> usize {
        Self::lanes_for(self.channels.len())
    }

    pub(crate) fn texel_bytes(&self) -> usize {
        self.lanes() * self.format().bytes()
    }

    /// The value in a lane of the texel at an index into the atlas.
    pub(crate) fn value(&self, level: u32, texel: usize, lane: usize) -> f32 {
        let start = texel * self.texel_bytes() + lane * self.format().bytes();
        self.channels[lane].decode_one(&self.levels[level as usize][start..])
    }
}

/// Copies `count` values of `bytes` bytes each between two arrays of any strides.
#[inline]
pub(super) fn copy_lane(from: &[u8], from_stride: usize, to: &mut [u8], to_stride: usize, bytes: usize, count: usize) {
    fn strided<const BYTES: usize>(from: &[u8], from_stride: usize, to: &mut [u8], to_stride: usize, count: usize) {
        for index in 0..count {
            to[index * to_stride..][..BYTES].copy_from_slice(&from[index * from_stride..][..BYTES]);
        }
    }
    match bytes {
        _ if from_stride == to_stride => to[..count * bytes].copy_from_slice(&from[..count * bytes]),
        1 => strided::<1>(from, from_stride, to, to_stride, count),
        2 => strided::<2>(from, from_stride, to, to_stride, count),
        _ => strided::<4>(from, from_stride, to, to_stride, count),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn halves_are_shifted_or_scaled_only_where_they_would_lose_the_values() {
        let fitted = |range: [f32; 2]| {
            let Scaling { scale, bias } = fit_f16(range, range[0]);
            [scale, bias]
        };
        assert_eq!(fitted([0.0, 3.0]), [1.0, 0.0]);
        // These lie farther from zero than they are wide.
        assert_eq!(fitted([0.5, 0.6]), [1.0, 0.5]);
        assert_eq!(fitted([60_000.0, 60_010.0]), [1.0, 60_000.0]);
        // A million is past the largest half, and 4,096 brings it just under 256.
        assert_eq!(fitted([0.0, 1e6]), [4096.0, 0.0]);
    }

    #[test]
    fn each_lane_of_a_texel_has_its_own_value() {
        let channel = Channel {
            label: String::new(),
            format: TexelFormat::F32,
            scale: 1.0,
            bias: 0.0,
            background: 0.0,
            range: [0.0, 4.0],
        };
        let bytes = [1.0_f32, 2.0, 3.0, 4.0].map(f32::to_le_bytes).concat();
        let level = Slab::read_from(&bytes[..], bytes.len()).unwrap();
        let attribute = Attribute { channels: vec![channel; 2], levels: vec![level] };
        assert_eq!([0, 1].map(|lane| attribute.value(0, 1, lane)), [3.0, 4.0]);
    }
}
