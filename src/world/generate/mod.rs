//! Worlds without end. A column depends only on the seed and its position, so columns can be made in
//! any order.

mod terrain;
mod town;

use glam::{IVec2, IVec3};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
pub(crate) use terrain::Terrain;
pub(crate) use town::Town;

use super::blocks::entity::Entity;
use super::blocks::section::Section;
use super::{Block, ColumnPos};

/// One column in this many has a balloon over it.
const COLUMNS_PER_BALLOON: u32 = 70;
const BALLOON_COLOURS: [[u8; 3]; 4] = [[0xe0, 0x4a, 0x3c], [0xf2, 0xb1, 0x34], [0x2f, 0x8f, 0xd8], [0x9a, 0x5c, 0xd0]];

/// The random numbers of one square of a lattice.
fn random_at(seed: u64, square: IVec2) -> Pcg32 {
    Pcg32::seed_from_u64(seed ^ (u64::from(square.x as u32) << 32 | u64::from(square.y as u32)))
}

/// Now and then, a section of air with a balloon in it, some way above the section at `top`.
fn balloon(seed: u64, position: ColumnPos, top: i32) -> Option<(i32, Section)> {
    let mut random = random_at(!seed, position.0);
    if !random.random_ratio(1, COLUMNS_PER_BALLOON) {
        return None;
    }
    let corner = IVec3::from((16 - Entity::SIZE).to_array().map(|room| random.random_range(0..=room)));
    let colours = [BALLOON_COLOURS[random.random_range(0..BALLOON_COLOURS.len())], [0xf4, 0xf0, 0xe6]];
    let mut section = Section::uniform(Block::AIR);
    section.entities.push(Entity { corner, paint: colours.map(Block::coloured) });
    Some((top + random.random_range(2..4), section))
}
