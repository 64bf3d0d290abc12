//! The ways in which BC7 stores a block, and the bits of one.

use std::sync::LazyLock;

use super::shapes::PARTITIONS;
use super::{ALPHA, TEXELS};
use crate::texture::texels::Texel;

/// Which channels have the same lowest bit, which BC7 calls a p-bit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LowBit {
    /// Each channel has its own.
    Unshared,
    PerEnd,
    PerLine,
}

/// How finely a line is stored.
#[derive(Clone, Copy)]
pub(super) struct Precision {
    /// Of a channel of an end, with the low bit.
    pub end_bits: u32,
    pub low_bit: LowBit,
    pub index_bits: u32,
}

/// What the one or two lines of a block are fitted to.
#[derive(Clone, Copy)]
pub(super) enum Lines {
    /// One line through all four channels.
    Whole,
    /// One for each subset of a partition, through this many channels.
    Subsets { channels: usize },
    /// One through three channels, and another of this precision for the fourth.
    Channels(Precision),
}

#[derive(Clone, Copy)]
pub(super) struct Mode {
    /// As the format counts them.
    pub number: u32,
    pub precision: Precision,
    pub lines: Lines,
}

const fn precision(end_bits: u32, low_bit: LowBit, index_bits: u32) -> Precision {
    Precision { end_bits, low_bit, index_bits }
}

const fn with_channel_apart(number: u32, [colour_bits, colour_index]: [u32; 2], [bits, index]: [u32; 2]) -> Mode {
    let apart = precision(bits, LowBit::Unshared, index);
    Mode { number, precision: precision(colour_bits, LowBit::Unshared, colour_index), lines: Lines::Channels(apart) }
}

const MODE_5: Mode = with_channel_apart(5, [7, 2], [8, 2]);

/// Mode 4 is here twice, since either of its lines can have the finer indices.
pub(super) const MODES: [Mode; 7] = [
    Mode { number: 6, precision: precision(8, LowBit::PerEnd, 4), lines: Lines::Whole },
    MODE_5,
    with_channel_apart(4, [5, 2], [6, 3]),
    with_channel_apart(4, [5, 3], [6, 2]),
    Mode { number: 1, precision: precision(7, LowBit::PerLine, 3), lines: Lines::Subsets { channels: 3 } },
    Mode { number: 3, precision: precision(8, LowBit::PerEnd, 2), lines: Lines::Subsets { channels: 3 } },
    Mode { number: 7, precision: precision(6, LowBit::PerEnd, 2), lines: Lines::Subsets { channels: 4 } },
];

/// Each texel is at one of a few even steps between two ends.
#[derive(Clone, Copy, Default)]
pub(super) struct FittedLine {
    /// As they are decoded.
    pub ends: [Texel; 2],
    pub indices: [u8; TEXELS],
}

pub(super) struct FittedBlock {
    pub mode: Mode,
    /// Its partition, or for a mode with a channel apart, its rotation.
    pub shape: usize,
    /// A line for a channel apart has it in the place of alpha.
    pub lines: [FittedLine; 2],
}

/// For each value, two ends of mode 5 whose first step is exactly that.
static SOLID_ENDS: LazyLock<[[u8; 2]; 256]> = LazyLock::new(|| {
    const FIRST_STEP: usize = 21;
    let ends = (0..128_usize).map(|code| code << 1 | code >> 6);
    let mut table = [[0; 2]; 256];
    for (from, to) in ends.clone().flat_map(|from| ends.clone().map(move |to| (from, to))) {
        table[(from * (64 - FIRST_STEP) + to * FIRST_STEP + 32) / 64] = [from as u8, to as u8];
    }
    table
});

impl FittedBlock {
    pub(super) fn solid(texel: Texel) -> Self {
        let ends = [0, 1].map(|end| texel.map(|value| SOLID_ENDS[usize::from(value)][end]));
        let colour = FittedLine { ends, indices: [1; TEXELS] };
        let alpha = FittedLine { ends: [texel; 2], indices: [0; TEXELS] };
        Self { mode: MODE_5, shape: 0, lines: [colour, alpha] }
    }

    pub(super) fn to_bytes(&self) -> [u8; 16] {
        let Mode { number, precision, lines } = self.mode;
        let mut bits = BitWriter::default();
        bits.put(1 << number, number + 1);
        let first = self.lines[0].anchored(0, precision);
        match lines {
            Lines::Whole => {
                bits.put_ends(&[first], 0..4, precision);
                bits.put_indices(&first.indices, 0, precision);
            }
            Lines::Subsets { channels } => {
                let partition = PARTITIONS[self.shape];
                let both = [first, self.lines[1].anchored(partition.anchor, precision)];
                let indices = std::array::from_fn(|texel| both[partition.subset_of(texel)].indices[texel]);
                bits.put(self.shape as u8, 6);
                bits.put_ends(&both, 0..channels, precision);
                bits.put_indices(&indices, partition.anchor, precision);
            }
            Lines::Channels(apart) => {
                let second = self.lines[1].anchored(0, apart);
                let mut indices = [(first.indices, precision), (second.indices, apart)];
                let is_swapped = precision.index_bits > apart.index_bits;
                if is_swapped {
                    indices.reverse();
                }
                bits.put(self.shape as u8, 2);
                if precision.index_bits != apart.index_bits {
                    bits.put(is_swapped.into(), 1);
                }
                bits.put_ends(&[first], 0..ALPHA, precision);
                bits.put_ends(&[second], ALPHA..4, apart);
                for (indices, precision) in indices {
                    bits.put_indices(&indices, 0, precision);
                }
            }
        }
        bits.bits.to_le_bytes()
    }
}

impl FittedLine {
    /// Turned round if need be, so that this texel is in its first half. Its index is stored without its top bit.
    fn anchored(self, texel: usize, precision: Precision) -> Self {
        let last = (1 << precision.index_bits) - 1;
        if self.indices[texel] <= last / 2 {
            return self;
        }
        Self { ends: [self.ends[1], self.ends[0]], indices: self.indices.map(|index| last - index) }
    }
}

/// From the lowest bit up.
#[derive(Default)]
struct BitWriter {
    bits: u128,
    count: u32,
}

impl BitWriter {
    fn put(&mut self, value: u8, width: u32) {
        self.put_wide(value.into(), width);
    }

    fn put_wide(&mut self, value: u64, width: u32) {
        self.bits |= u128::from(value) << self.count;
        self.count += width;
    }

    /// Channel by channel, and then the low bits that they share.
    fn put_ends(&mut self, lines: &[FittedLine], channels: std::ops::Range<usize>, precision: Precision) {
        let ends_with_low_bit = match precision.low_bit {
            LowBit::Unshared => 0,
            LowBit::PerLine => 1,
            LowBit::PerEnd => 2,
        };
        let width = precision.end_bits - u32::from(ends_with_low_bit > 0);
        for channel in channels {
            for end in lines.iter().flat_map(|line| line.ends) {
                self.put(end[channel] >> (8 - width), width);
            }
        }
        for end in lines.iter().flat_map(|line| &line.ends[..ends_with_low_bit]) {
            self.put(end[0] >> (8 - precision.end_bits) & 1, 1);
        }
    }

    /// The first texel is an anchor too.
    fn put_indices(&mut self, indices: &[u8; TEXELS], anchor: usize, precision: Precision) {
        let mut packed = 0;
        let mut width = 0;
        for (texel, index) in indices.iter().enumerate() {
            packed |= u64::from(*index) << width;
            width += precision.index_bits - u32::from(texel == 0 || texel == anchor);
        }
        self.put_wide(packed, width);
    }
}
