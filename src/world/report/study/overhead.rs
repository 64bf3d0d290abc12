//! The land under a set of views, from straight above: x to the right, and z down.

use glam::{DVec2, DVec3, IVec3, Vec3Swizzles};
use image::{Rgba, RgbaImage};

use crate::world::{Block, ColumnPos, Snapshot, World};

const SIDE: u32 = 256;
/// In blocks, around the outermost eyes.
const MARGIN: f64 = 32.0;
/// Where no view came near enough to load the land.
const UNSEEN: Rgba<u8> = Rgba([0x20, 0x23, 0x29, 0xff]);

#[derive(Debug)]
pub(crate) struct OverheadMap {
    pub picture: RgbaImage,
    /// The x and z of its top left corner.
    corner: DVec2,
    /// The length of a side.
    pub blocks: f64,
    /// The pixels that are still [`UNSEEN`].
    waiting: Vec<[u32; 2]>,
}

impl OverheadMap {
    pub(super) fn around(eyes: impl Iterator<Item = DVec3> + Clone) -> Self {
        let corner = |pick: fn(DVec2, DVec2) -> DVec2| eyes.clone().map(DVec3::xz).reduce(pick).unwrap_or_default();
        let min = corner(DVec2::min);
        let max = corner(DVec2::max);
        let blocks = ((max - min).max_element() * 1.1 + 2.0 * MARGIN).ceil();
        Self {
            picture: RgbaImage::from_pixel(SIDE, SIDE, UNSEEN),
            corner: (min + max - blocks) / 2.0,
            blocks,
            waiting: (0..SIDE).flat_map(|y| (0..SIDE).map(move |x| [x, y])).collect(),
        }
    }

    /// Where a point is, from 0 to 1 across the picture.
    pub(crate) fn place_of(&self, point: DVec3) -> DVec2 {
        (point.xz() - self.corner) / self.blocks
    }

    /// Paints whatever of it the snapshot has loaded.
    pub(super) fn fill_from(&mut self, snapshot: &Snapshot, world: &World) {
        self.waiting.retain(|&[x, y]| {
            let spot =
                (self.corner + DVec2::new(x.into(), y.into()) * self.blocks / f64::from(SIDE)).floor().as_ivec2();
            let Some(column) = snapshot.blocks(ColumnPos(spot >> 4)) else { return true };
            if let Some(top) = world.ground(column, spot, Block::is_drawn) {
                // Slopes that face north-west are lit, as on a printed map.
                let behind = snapshot.blocks(ColumnPos((spot - 1) >> 4));
                let behind = behind.and_then(|column| world.ground(column, spot - 1, Block::is_drawn));
                let light = 0.62 + 0.06 * (top - behind.unwrap_or(top)).clamp(-3, 3) as f32;
                let colour = column.block(IVec3::new(spot.x, top, spot.y)).appearance().top;
                let [red, green, blue] = colour.map(|channel| (f32::from(channel) * light) as u8);
                self.picture.put_pixel(x, y, Rgba([red, green, blue, u8::MAX]));
            }
            false
        });
    }
}
