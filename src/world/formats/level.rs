//! A save's dimensions, and where its `level.dat` says that the player and the spawn are.

use std::path::Path;

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::compression;
use super::nbt::Nbt;
use crate::support::Source;
use crate::support::camera::Heading;
use crate::world::views::EYE_HEIGHT;
use crate::world::{View, limits};

/// A part of a Minecraft save.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[strum(serialize_all = "lowercase")]
pub enum Dimension {
    /// The land under the sky
    #[default]
    Overworld,
    /// Caverns under a roof of bedrock
    #[cfg_attr(feature = "cli", value(alias = "the_nether"))]
    Nether,
    /// Islands in the void
    #[cfg_attr(feature = "cli", value(alias = "the_end"))]
    End,
}

impl Dimension {
    /// Where its regions may lie below the folder that was opened.
    pub(super) fn folders(self) -> &'static [&'static str] {
        match self {
            Self::Overworld => &["dimensions/minecraft/overworld/region", "region", ""],
            Self::Nether => &["dimensions/minecraft/the_nether/region", "DIM-1/region"],
            Self::End => &["dimensions/minecraft/the_end/region", "DIM1/region"],
        }
    }

    /// Whether a tag names it: by a number before 1.16, and by a name since. No tag is the overworld.
    fn is_named_by(self, tag: Option<Nbt<'_>>) -> bool {
        let (number, name) = match self {
            Self::Overworld => (0, "minecraft:overworld"),
            Self::Nether => (-1, "minecraft:the_nether"),
            Self::End => (1, "minecraft:the_end"),
        };
        tag.map_or(self == Self::Overworld, |tag| tag.number() == Some(number) || tag.text() == Some(name))
    }
}

/// The places in one dimension that a save may open at.
#[derive(Default)]
pub(super) struct Places {
    pub player: Option<View>,
    /// The middle of its block.
    pub spawn: Option<DVec3>,
}

impl Places {
    /// None without a `level.dat` that can be read, since the blocks don't need it.
    pub(super) fn read(save: &Path, dimension: Dimension) -> Self {
        let file = Source::from(save.join("level.dat"));
        let bytes = compression::read_gzip(&file, limits::CHUNK_BYTES).unwrap_or_default();
        let Some(data) = Nbt::root(&bytes).ok().and_then(|root| root.field(&["Data"])) else { return Self::default() };
        Self { player: player(data, dimension), spawn: spawn(data, dimension) }
    }
}

fn player(data: Nbt<'_>, dimension: Dimension) -> Option<View> {
    let player = data.field(&["Player"]).filter(|player| dimension.is_named_by(player.field(&["Dimension"])))?;
    let numbers = |name: &str| player.field(&[name]).into_iter().flat_map(Nbt::items).filter_map(Nbt::float);
    let feet: [f64; 3] = numbers("Pos").take(3).collect::<Vec<_>>().try_into().ok()?;
    let mut angles = numbers("Rotation");
    // The game's yaw starts at +z, and its pitch grows downward.
    let mut heading = Heading { yaw: 180.0, pitch: 0.0 };
    heading.turn(angles.next().unwrap_or_default(), -angles.next().unwrap_or_default());
    View::new(DVec3::from(feet) + DVec3::Y * EYE_HEIGHT, heading.direction()).ok()
}

fn spawn(data: Nbt<'_>, dimension: Dimension) -> Option<DVec3> {
    // From 1.21.9 it is a compound of its own.
    let compound = data.field(&["spawn"]);
    if !dimension.is_named_by(compound.and_then(|spawn| spawn.field(&["dimension"]))) {
        return None;
    }
    let coordinate = |axis: usize| match compound {
        Some(spawn) => Some(f64::from(i32::from_be_bytes(*spawn.field(&["pos"])?.ints()?.get(axis)?))),
        None => Some(data.field(&[["SpawnX", "SpawnY", "SpawnZ"][axis]])?.number()? as f64),
    };
    let block = DVec3::new(coordinate(0)?, coordinate(1)?, coordinate(2)?);
    View::new(block + 0.5, DVec3::X).ok().map(|view| view.eye)
}
