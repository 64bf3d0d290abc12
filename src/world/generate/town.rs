//! The generated town: a grid of streets with a tunnel under each, and on most lots a house whose
//! walls and floors are one block thick.

use glam::{DVec3, IVec2, IVec3, Vec3Swizzles};
use rand::RngExt;

use super::{balloon, random_at};
use crate::support::Result;
use crate::world::View;
use crate::world::blocks::section::{Column, Section};
use crate::world::blocks::world::Columns;
use crate::world::{Block, ColumnPos};

const GROUND: i32 = 63;
/// From one street to the next. It is no multiple of 16, so walls fall anywhere in their sections.
const PITCH: i32 = 35;
const STREET: i32 = 9;
const STOREY: i32 = 4;
const ROOM: i32 = 8;
const TUNNEL_HEIGHTS: std::ops::Range<i32> = 38..43;
const WALLS: [&str; 6] = ["bricks", "sandstone", "white_concrete", "stone_bricks", "terracotta", "birch_planks"];

pub(crate) struct Town {
    seed: u64,
    walls: [Block; WALLS.len()],
    stone: Block,
    road: Block,
    paint: Block,
    pavement: Block,
    grass: Block,
    floor: Block,
    roof: Block,
    glass: Block,
}

#[derive(Clone, Copy)]
struct House {
    /// Along x and z, from outer wall to outer wall.
    size: IVec2,
    storeys: i32,
    wall: Block,
}

impl Town {
    /// In a street, looking along it.
    pub(crate) const OPENING: View =
        View { eye: DVec3::new(3.5, GROUND as f64 + 3.0, 14.5), forward: DVec3::new(0.28, 0.0, -0.96) };

    pub(crate) fn new(seed: i64) -> Self {
        let block = Block::named;
        Self {
            seed: seed as u64,
            walls: WALLS.map(block),
            stone: block("stone"),
            road: block("gray_concrete"),
            paint: block("white_concrete"),
            pavement: block("smooth_stone"),
            grass: block("grass_block"),
            floor: block("oak_planks"),
            roof: block("deepslate_tiles"),
            glass: block("glass"),
        }
    }

    /// `None` for a park.
    fn house(&self, lot: IVec2) -> Option<House> {
        let mut random = random_at(self.seed, lot);
        let size = IVec2::new(random.random_range(2..4), random.random_range(2..4)) * ROOM;
        let storeys = random.random_range(2..8);
        let wall = self.walls[random.random_range(0..WALLS.len())];
        random.random_ratio(7, 8).then_some(House { size, storeys, wall })
    }

    /// `spot` is within the lot, whose streets lie along its low sides.
    fn block(&self, spot: IVec2, y: i32, house: Option<House>) -> Block {
        let street = spot.min_element();
        let in_house = spot - STREET;
        let house = house.filter(|house| street >= STREET && in_house.cmple(house.size).all());
        match (y - GROUND, house) {
            (..=-1, _) if TUNNEL_HEIGHTS.contains(&y) && (2..STREET - 2).contains(&street) => Block::AIR,
            (..=-1, _) => self.stone,
            (height, Some(house)) => self.in_house(house, in_house, height),
            (1.., None) => Block::AIR,
            _ if street >= STREET => self.grass,
            _ if !spot.to_array().iter().any(|at| (1..STREET - 1).contains(at)) => self.pavement,
            _ if street == STREET / 2 && spot.max_element() >= STREET && spot.max_element() % 4 < 2 => self.paint,
            _ => self.road,
        }
    }

    fn in_house(&self, house: House, spot: IVec2, height: i32) -> Block {
        let storey = height / STOREY;
        let above_floor = height % STOREY;
        let in_room = spot % ROOM;
        let is_outer = spot.min_element() == 0 || spot.cmpeq(house.size).any();
        // How far along its room's wall a block is, where it is in one.
        let along_wall = (in_room.min_element() == 0).then_some(in_room.max_element());
        match along_wall {
            _ if storey >= house.storeys => match above_floor + (storey - house.storeys) * STOREY {
                0 | 1 if is_outer => house.wall,
                0 => self.roof,
                _ => Block::AIR,
            },
            _ if above_floor == 0 && !is_outer => self.floor,
            Some(4) if (1..=2).contains(&above_floor) && (!is_outer || storey == 0) => Block::AIR,
            Some(2 | 6) if is_outer && above_floor >= 2 => self.glass,
            Some(_) => house.wall,
            None => Block::AIR,
        }
    }
}

impl Columns for Town {
    fn column(&self, position: ColumnPos) -> Result<Option<Column>> {
        let corner = position.section(0).corner().0.xz();
        let pitch = IVec2::splat(PITCH);
        let spots = (0..256).map(|index| corner + IVec2::new(index % 16, index / 16));
        let lots: Vec<_> = spots.map(|at| (at.rem_euclid(pitch), self.house(at.div_euclid(pitch)))).collect();
        let storeys = lots.iter().filter_map(|(_, house)| Some(house.as_ref()?.storeys)).max().unwrap_or(0);
        let top = (GROUND + storeys * STOREY + 1) / 16;
        let section = |y: i32| {
            Section::from_fn(|local: IVec3| {
                let (spot, house) = lots[(local.z * 16 + local.x) as usize];
                self.block(spot, y * 16 + local.y, house)
            })
        };
        let sections = (0..=top).map(|y| (y, section(y)));
        Ok(Some(Column::new(sections.chain(balloon(self.seed, position, top)))))
    }

    fn stored(&self) -> Option<Vec<ColumnPos>> {
        None
    }
}
