//! Kinds of block, by name.
//!
//! `opaque.txt` lists the full opaque cubes. It is derived from PrismarineJS's minecraft-data (MIT);
//! `docs/world.md` gives the rule.

mod appearance;

use std::sync::{LazyLock, PoisonError, RwLock};

pub use appearance::{Appearance, Shape};
use rustc_hash::{FxHashMap, FxHashSet};

const AIRS: [&str; 3] = ["air", "cave_air", "void_air"];
/// What stands for every further name once the numbers run out.
const UNKNOWN: &str = "unknown";
/// Plants that grow only under water are drawn as water, or each would stand in a box of air.
const WATERY: [&str; 6] = ["water", "bubble_column", "kelp", "kelp_plant", "seagrass", "tall_seagrass"];

/// A number for a name, the same in every world of this process. What meshing asks of every block
/// is in its high bits, so that it takes no lookup.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Block(u16);

impl Block {
    pub const AIR: Self = Self(0);
    const OPAQUE: u16 = 1 << 15;
    const WATERY: u16 = 1 << 14;
    const NUMBER: u16 = Self::WATERY - 1;

    /// `name` may have the `minecraft:` prefix and a state in brackets.
    pub fn named(name: &str) -> Self {
        let name = name.strip_prefix("minecraft:").unwrap_or(name).split('[').next().unwrap_or_default();
        let known = REGISTRY.read().unwrap_or_else(PoisonError::into_inner).by_name.get(name).copied();
        known.unwrap_or_else(|| REGISTRY.write().unwrap_or_else(PoisonError::into_inner).add(name))
    }

    pub fn name(self) -> String {
        REGISTRY.read().unwrap_or_else(PoisonError::into_inner).kinds[usize::from(self.0 & Self::NUMBER)].0.clone()
    }

    pub fn appearance(self) -> Appearance {
        REGISTRY.read().unwrap_or_else(PoisonError::into_inner).kinds[usize::from(self.0 & Self::NUMBER)].1
    }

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
    kinds: Vec<(String, Appearance)>,
}

impl Registry {
    fn add(&mut self, name: &str) -> Block {
        if let Some(block) = self.by_name.get(name) {
            return *block;
        }
        if self.kinds.len() > usize::from(Block::NUMBER) {
            return self.by_name[UNKNOWN];
        }
        let (is_opaque, is_watery) = (self.opaque.contains(name), WATERY.contains(&name));
        let block = Block(
            self.kinds.len() as u16
                | if is_opaque { Block::OPAQUE } else { 0 }
                | if is_watery { Block::WATERY } else { 0 },
        );
        self.kinds.push((name.to_owned(), Appearance::of(if is_watery { "water" } else { name }, is_opaque)));
        self.by_name.insert(name.to_owned(), block);
        block
    }
}
