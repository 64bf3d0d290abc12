//! Kinds of block, by name, and the sections, columns and worlds that blocks make up.

pub(crate) mod edit;
pub(crate) mod entity;
pub(crate) mod face;
pub(crate) mod kinds;
pub(crate) mod mask;
pub(crate) mod position;
pub(crate) mod section;
pub(crate) mod world;

use std::sync::LazyLock;

use fearless_simd::{Level, Simd, SimdBase, SimdMask, dispatch, i16x16};

use self::kinds::appearance::Appearance;
use self::kinds::shape::State;
use self::kinds::{AIRS, INVISIBLE, UNKNOWN};
use self::mask::BlockMask;
use self::section::Blocks;

/// A kind of block: a number for its name and shape, the same in every world of this process. What meshing asks of every block
/// is in its high bits, so that it takes no lookup.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct Block(u16);

impl Block {
    /// Nothing.
    pub const AIR: Self = Self(0);
    /// Stands for no block at all: nothing is both opaque and water.
    pub(super) const NONE: Self = Self(u16::MAX);
    const OPAQUE: u16 = 1 << 15;
    const WATERY: u16 = 1 << 14;
    const UNKNOWN: u16 = 1 << 13;
    const NUMBER: u16 = Self::UNKNOWN - 1;

    /// Only Minecraft's full opaque cubes are opaque. `name` may have the `minecraft:` prefix, and a state in brackets
    /// that decides its shape, as in `oak_slab[type=top]`.
    pub fn named(name: &str) -> Self {
        let (name, state) = name.split_once('[').unwrap_or((name, ""));
        let pairs = state.trim_end_matches(']').split(',').filter_map(|pair| pair.split_once('='));
        Self::in_state(name, &|wanted| Some(pairs.clone().find(|(property, _)| property.trim() == wanted)?.1.trim()))
    }

    pub(crate) fn in_state(name: &str, state: State<'_, '_>) -> Self {
        kinds::find(name.strip_prefix("minecraft:").unwrap_or(name), state)
    }

    /// A block of Minecraft 1.12 or earlier, by its number and data value.
    pub(crate) fn numbered(number: u16, data: u8) -> Self {
        static TABLE: LazyLock<[[Block; 16]; 256]> = LazyLock::new(|| {
            let mut table = [[Block::named(UNKNOWN); 16]; 256];
            for (row, line) in table.iter_mut().zip(include_str!("kinds/numbered.txt").lines()) {
                let kinds: Vec<Block> = line.split_whitespace().skip(1).map(Block::named).collect();
                *row = std::array::from_fn(|data| kinds[data % kinds.len()]);
            }
            table
        });
        TABLE.get(usize::from(number)).map_or_else(|| Self::named(UNKNOWN), |row| row[usize::from(data & 15)])
    }

    /// An opaque cube of one colour, named as `#rrggbb`.
    pub(crate) fn coloured([red, green, blue]: [u8; 3]) -> Self {
        Self::named(&format!("#{red:02x}{green:02x}{blue:02x}"))
    }

    /// The same but hiding nothing, named as `#rrggbb_glass`.
    pub(crate) fn stained_glass([red, green, blue]: [u8; 3]) -> Self {
        Self::named(&format!("#{red:02x}{green:02x}{blue:02x}_glass"))
    }

    /// Which of a section's blocks are opaque, and which aren't air.
    pub(super) fn masks(blocks: &Blocks) -> [BlockMask; 2] {
        #[inline(always)]
        fn masks<S: Simd>(simd: S, numbers: &[i16]) -> [BlockMask; 2] {
            let mut opaque = BlockMask::EMPTY;
            let mut filled = BlockMask::EMPTY;
            for (index, row) in numbers.as_chunks::<16>().0.iter().enumerate() {
                let row = i16x16::from_slice(simd, row);
                opaque.0[index] = row.simd_lt(0).to_bitmask() as u16;
                filled.0[index] = opaque.0[index] | row.simd_ge(AIRS.len() as i16).to_bitmask() as u16;
            }
            [opaque, filled]
        }
        dispatch!(Level::new(), simd => masks(simd, bytemuck::cast_slice(blocks)))
    }

    /// Without the `minecraft:` prefix or a state.
    pub fn name(self) -> String {
        kinds::registry().kind(self).name.clone()
    }

    pub(crate) fn appearance(self) -> Appearance {
        let registry = kinds::registry();
        let kind = registry.kind(self);
        if kind.is_opaque == self.is_opaque() { kind.appearance } else { kind.appearance.declared(self.is_opaque()) }
    }

    /// The same, but hiding what is behind it or not. What isn't drawn stays as it is.
    pub(crate) fn with_opacity(self, is_opaque: bool) -> Self {
        match is_opaque {
            _ if !self.is_drawn() => self,
            true => Self(self.0 & !Self::WATERY | Self::OPAQUE),
            false => Self(self.0 & !Self::OPAQUE),
        }
    }

    /// Whether its name is none of Minecraft's, as with the blocks of mods.
    pub(crate) fn is_unknown(self) -> bool {
        self.0 & Self::UNKNOWN != 0
    }

    /// Everything is but air, barriers, light blocks and structure voids.
    pub fn is_drawn(self) -> bool {
        usize::from(self.0) >= AIRS.len() + INVISIBLE.len()
    }

    /// Cave air and void air are air too.
    pub fn is_air(self) -> bool {
        usize::from(self.0) < AIRS.len()
    }

    /// Only full opaque cubes hide anything.
    pub fn is_opaque(self) -> bool {
        self.0 & Self::OPAQUE != 0
    }

    /// Whether this block draws the face that it shares with `neighbour`.
    pub fn shows_face_to(self, neighbour: Self) -> bool {
        self.is_drawn() && !neighbour.is_opaque() && self != neighbour && self.0 & neighbour.0 & Self::WATERY == 0
    }
}
