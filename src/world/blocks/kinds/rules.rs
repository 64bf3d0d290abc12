//! What the user declares about blocks, over what their names say.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::world::{Block, Column};

/// Which blocks hide what is behind them, whatever Seamscope would take them for.
///
/// A name that ends with `*` stands for all that start with the rest. [`Self::see_through`] wins where both match.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args), command(about = None, long_about = None))]
pub struct BlockRules {
    /// Blocks that are full opaque cubes, such as mygame:stone, or mygame:* for all of a mod's
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAMES", value_delimiter = ','))]
    pub opaque: Vec<String>,

    /// Blocks, or values of a raw grid, that are drawn but hide nothing, such as 8,9
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAMES", value_delimiter = ','))]
    pub see_through: Vec<String>,
}

impl BlockRules {
    /// Whether a block of this name is declared opaque. `None` if nothing is declared of it.
    pub(crate) fn opacity_of(&self, name: &str) -> Option<bool> {
        let matches = |pattern: &String| {
            let pattern = pattern.trim().to_lowercase();
            let pattern = pattern.trim_start_matches("minecraft:");
            let name = name.to_lowercase();
            pattern.strip_suffix('*').map_or(name == pattern, |start| name.starts_with(start))
        };
        if self.see_through.iter().any(matches) { Some(false) } else { self.opaque.iter().any(matches).then_some(true) }
    }

    pub(crate) fn applied_to(&self, block: Block) -> Block {
        self.opacity_of(&block.name()).map_or(block, |is_opaque| block.with_opacity(is_opaque))
    }

    pub(crate) fn apply(&self, column: &mut Column) {
        if *self != Self::default() {
            let mut declared = FxHashMap::default();
            column.replace_blocks(|block| *declared.entry(block).or_insert_with(|| self.applied_to(block)));
        }
    }
}
