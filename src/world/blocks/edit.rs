//! Blocks that the user has placed or broken.

use std::fmt;
use std::str::FromStr;

use serde::{Serialize, Serializer};

use super::Block;
use super::position::BlockPos;
use crate::support::settings::parse;

/// One block put in place of another. As text it is `X,Y,Z,NAME`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BlockEdit {
    /// Where it goes.
    pub position: BlockPos,
    /// [`Block::AIR`] breaks what is there.
    pub block: Block,
}

/// Edits as a setting, in the order that they were made.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "cli", derive(clap::Args), command(about = None, long_about = None))]
pub struct BlockEdits {
    /// Put this block there first, or with air break one. No file is changed
    #[cfg_attr(feature = "cli", arg(long, value_name = "X,Y,Z,NAME", allow_hyphen_values = true))]
    pub set_block: Vec<BlockEdit>,
}

impl fmt::Display for BlockEdit {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [x, y, z] = self.position.0.to_array();
        write!(formatter, "{x},{y},{z},{}", self.block.name())
    }
}

impl FromStr for BlockEdit {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const EXPECTED: &str = "expected three whole numbers and a block's name, such as 3,64,-2,stone";
        // A name's state, in brackets, may have commas of its own.
        let (third_comma, _) = text.match_indices(',').nth(2).ok_or(EXPECTED)?;
        let position = parse::numbers::<i32, 3>(&text[..third_comma]).map_err(|_| EXPECTED)?;
        let name = text[third_comma + 1..].trim();
        if name.is_empty() {
            return Err(EXPECTED);
        }
        Ok(Self { position: BlockPos(position.into()), block: Block::named(name) })
    }
}

impl Serialize for BlockEdit {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
