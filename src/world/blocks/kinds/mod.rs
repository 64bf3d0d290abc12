//! Every kind of block that this process has met, with its name and its looks.
//!
//! `opaque.txt` lists Minecraft's full opaque cubes, `other.txt` the rest of its blocks, and `numbered.txt` the
//! numbered blocks of 1.12. All are derived from PrismarineJS's minecraft-data (MIT); `docs/world-files.md` gives the
//! rules.

pub(crate) mod appearance;
pub(crate) mod rules;
pub(crate) mod shape;

use std::sync::{LazyLock, PoisonError, RwLock, RwLockReadGuard};

use rustc_hash::{FxHashMap, FxHashSet};

use self::appearance::Appearance;
use self::shape::{Family, Form, Shape, State};
use super::Block;

pub(super) const AIRS: [&str; 3] = ["air", "cave_air", "void_air"];
/// Not air, but the game never draws them. Their numbers follow those of the airs.
pub(super) const INVISIBLE: [&str; 3] = ["barrier", "light", "structure_void"];
/// What stands for a mod's numbered blocks, and for every further name once the numbers run out.
pub(super) const UNKNOWN: &str = "unknown";
/// Plants that grow only under water are drawn as water, or each would stand in a box of air.
const WATERY: [&str; 6] = ["water", "bubble_column", "kelp", "kelp_plant", "seagrass", "tall_seagrass"];

static REGISTRY: LazyLock<RwLock<Registry>> = LazyLock::new(|| {
    let mut registry = Registry {
        opaque: include_str!("opaque.txt").split_whitespace().collect(),
        other: include_str!("other.txt").split_whitespace().collect(),
        by_name: FxHashMap::default(),
        by_form: FxHashMap::default(),
        kinds: Default::default(),
    };
    for name in AIRS.into_iter().chain(INVISIBLE).chain([UNKNOWN]) {
        registry.add_name(name);
    }
    RwLock::new(registry)
});

pub(super) struct Registry {
    opaque: FxHashSet<&'static str>,
    other: FxHashSet<&'static str>,
    /// Each in the state that it has when none is given.
    by_name: FxHashMap<String, (Block, Family)>,
    /// What a block becomes in the states that change its form.
    by_form: FxHashMap<(Block, Form), Block>,
    /// The known ones and the unknown ones, each by number.
    kinds: [Vec<BlockKind>; 2],
}

pub(super) struct BlockKind {
    pub name: String,
    /// Unless the user declares otherwise.
    pub is_opaque: bool,
    pub appearance: Appearance,
}

pub(super) fn registry() -> RwLockReadGuard<'static, Registry> {
    REGISTRY.read().unwrap_or_else(PoisonError::into_inner)
}

/// The block of this name and state. `state` is asked only about names whose form depends on it.
pub(super) fn find(name: &str, state: State<'_, '_>) -> Block {
    let changing = || REGISTRY.write().unwrap_or_else(PoisonError::into_inner);
    let known = registry().by_name.get(name).copied();
    let (plain, family) = known.unwrap_or_else(|| changing().add_name(name));
    if !family.has_states() {
        return plain;
    }
    let form = family.form(state);
    let known = registry().by_form.get(&(plain, form)).copied();
    known.unwrap_or_else(|| changing().add_form(name, plain, form))
}

impl Registry {
    pub(super) fn kind(&self, block: Block) -> &BlockKind {
        &self.kinds[usize::from(block.is_unknown())][usize::from(block.0 & Block::NUMBER)]
    }

    fn add_name(&mut self, name: &str) -> (Block, Family) {
        if let Some(found) = self.by_name.get(name) {
            return *found;
        }
        let is_colour = name.starts_with('#') && !name.ends_with("glass");
        let is_opaque = self.opaque.contains(name) || is_colour || is_grid_value(name);
        let family = if is_opaque || WATERY.contains(&name) { Family::Fixed(Shape::CUBE) } else { Family::of(name) };
        let form = if is_opaque { Form::Opaque } else { family.form(&|_| None) };
        let Some(block) = self.add(name, form) else { return self.by_name[UNKNOWN] };
        self.by_name.insert(name.to_owned(), (block, family));
        self.by_form.insert((block, form), block);
        (block, family)
    }

    fn add_form(&mut self, name: &str, plain: Block, form: Form) -> Block {
        if let Some(found) = self.by_form.get(&(plain, form)) {
            return *found;
        }
        let block = self.add(name, form).unwrap_or(plain);
        self.by_form.insert((plain, form), block);
        block
    }

    /// `None` once the numbers have run out.
    fn add(&mut self, name: &str, form: Form) -> Option<Block> {
        let is_minecrafts = self.opaque.contains(name) || self.other.contains(name);
        let is_unknown = !(is_minecrafts || name.starts_with('#') || is_grid_value(name));
        let kinds = &mut self.kinds[usize::from(is_unknown)];
        let number = u16::try_from(kinds.len()).ok().filter(|number| *number <= Block::NUMBER)?;
        let is_watery = WATERY.contains(&name);
        let shape = match form {
            Form::Opaque => Shape::CUBE,
            Form::SeeThrough(shape) => shape,
        };
        let appearance = Appearance::from_name(if is_watery { "water" } else { name }, shape);
        kinds.push(BlockKind { name: name.to_owned(), is_opaque: form == Form::Opaque, appearance });
        let flag = |is_set: bool, bit: u16| if is_set { bit } else { 0 };
        let opaque = flag(form == Form::Opaque, Block::OPAQUE);
        Some(Block(number | opaque | flag(is_watery, Block::WATERY) | flag(is_unknown, Block::UNKNOWN)))
    }
}

/// The blocks of a raw grid are named by their byte.
fn is_grid_value(name: &str) -> bool {
    name.parse::<u8>().is_ok()
}
