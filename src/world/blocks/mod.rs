//! Kinds of block, by name, and the sections, columns and worlds that blocks make up.
//!
//! `opaque.txt` lists the full opaque cubes, and `numbered.txt` the names of the numbered blocks of
//! Minecraft 1.12. Both are derived from PrismarineJS's minecraft-data (MIT); `docs/world-files.md`
//! gives the rules.

mod appearance;
pub(crate) mod edit;
pub(crate) mod entity;
pub(crate) mod face;
pub(crate) mod mask;
pub(crate) mod position;
pub(crate) mod section;
pub(crate) mod world;

use std::sync::{LazyLock, PoisonError, RwLock};

pub(crate) use appearance::{Appearance, BlockShape};
use fearless_simd::{Level, Simd, SimdBase, SimdMask, dispatch, i16x16};
use rustc_hash::{FxHashMap, FxHashSet};

use self::mask::BlockMask;
use self::section::Blocks;

const AIRS: [&str; 3] = ["air", "cave_air", "void_air"];
/// What stands for every further name once the numbers run out.
const UNKNOWN: &str = "unknown";
/// Plants that grow only under water are drawn as water, or each would stand in a box of air.
const WATERY: [&str; 6] = ["water", "bubble_column", "kelp", "kelp_plant", "seagrass", "tall_seagrass"];

/// A kind of block: a number for its name, the same in every world of this process. What meshing asks of every block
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
    const NUMBER: u16 = Self::WATERY - 1;

    /// Only the names of Minecraft's full opaque cubes are opaque. `name` may have
    /// the `minecraft:` prefix and a state in brackets.
    pub fn named(name: &str) -> Self {
        let name = name.strip_prefix("minecraft:").unwrap_or(name);
        let name = name.split('[').next().unwrap_or_default();
        let known = REGISTRY.read().unwrap_or_else(PoisonError::into_inner).by_name.get(name).copied();
        known.unwrap_or_else(|| REGISTRY.write().unwrap_or_else(PoisonError::into_inner).add(name))
    }

    /// A block of Minecraft 1.12 or earlier, by its number and data value.
    pub(crate) fn numbered(number: u16, data: u8) -> Self {
        static TABLE: LazyLock<[[Block; 16]; 256]> = LazyLock::new(|| {
            let mut table = [[Block::named(UNKNOWN); 16]; 256];
            for (row, line) in table.iter_mut().zip(include_str!("numbered.txt").lines()) {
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
        let registry = REGISTRY.read().unwrap_or_else(PoisonError::into_inner);
        registry.kind(self).name.clone()
    }

    pub(crate) fn appearance(self) -> Appearance {
        let registry = REGISTRY.read().unwrap_or_else(PoisonError::into_inner);
        registry.kind(self).appearance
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
        !self.is_air() && !neighbour.is_opaque() && self != neighbour && self.0 & neighbour.0 & Self::WATERY == 0
    }
}

static REGISTRY: LazyLock<RwLock<Registry>> = LazyLock::new(|| {
    let opaque = include_str!("opaque.txt").split_whitespace().collect();
    let mut registry = Registry { opaque, by_name: FxHashMap::default(), kinds: Vec::new() };
    for name in AIRS.into_iter().chain([UNKNOWN]) {
        registry.add(name);
    }
    RwLock::new(registry)
});

struct Registry {
    opaque: FxHashSet<&'static str>,
    by_name: FxHashMap<String, Block>,
    kinds: Vec<BlockKind>,
}

struct BlockKind {
    name: String,
    appearance: Appearance,
}

impl Registry {
    fn kind(&self, block: Block) -> &BlockKind {
        &self.kinds[usize::from(block.0 & Block::NUMBER)]
    }

    fn add(&mut self, name: &str) -> Block {
        if let Some(block) = self.by_name.get(name) {
            return *block;
        }
        if self.kinds.len() > usize::from(Block::NUMBER) {
            return self.by_name[UNKNOWN];
        }
        let is_opaque = self.opaque.contains(name) || (name.starts_with('#') && !name.ends_with("glass"));
        let is_watery = WATERY.contains(&name);
        let mut block = Block(self.kinds.len() as u16);
        if is_opaque {
            block.0 |= Block::OPAQUE;
        }
        if is_watery {
            block.0 |= Block::WATERY;
        }
        let appearance = Appearance::from_name(if is_watery { "water" } else { name }, is_opaque);
        self.kinds.push(BlockKind { name: name.to_owned(), appearance });
        self.by_name.insert(name.to_owned(), block);
        block
    }
}
