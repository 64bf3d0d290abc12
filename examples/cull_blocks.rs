//! Culls a made-up world with the sweep, giving only which blocks are opaque: no names, and no meshes.
//!
//! Run it with `cargo run --example cull_blocks --no-default-features`.
#![allow(clippy::print_stdout, reason = "printing is what it is for")]

use glam::{DVec3, IVec3};
use seamscope::support::Result;
use seamscope::world::{self, OpacityGrid, SectionPos, View};

/// In columns of 16x16 blocks.
const RENDER_DISTANCE: u32 = 8;
/// The room fills this section.
const ROOM: SectionPos = SectionPos(IVec3::new(4, 0, 0));

/// A wall across the world at x = 24, and behind it a closed room.
fn is_opaque(block: IVec3) -> bool {
    let in_room = block - ROOM.corner().0;
    let is_within_room = in_room.min_element() >= 0 && in_room.max_element() <= 15;
    let is_room_wall = is_within_room && (in_room.min_element() == 0 || in_room.max_element() == 15);
    block.x == 24 || is_room_wall
}

fn main() -> Result<()> {
    // Built once. When blocks change, `OpacityGrid::set` takes the bit masks of their sections.
    let sections = SectionPos::between(IVec3::new(0, 0, -1), IVec3::new(4, 1, 1));
    let grid = OpacityGrid::from_fn(sections, is_opaque)?;

    for (place, x) in [("In front of the wall", 8.0), ("Past the wall", 40.0)] {
        let camera = View::new(DVec3::new(x, 8.0, 8.0), DVec3::X)?.camera(16.0 / 9.0);
        let drawn = world::sweep(&grid, &camera, RENDER_DISTANCE)?;

        let room = if drawn.contains(&ROOM) { "drawn" } else { "hidden" };
        println!("{place}, the room is {room}. The sections to draw, front to back:");
        for section in drawn {
            println!("  {}", section.0);
        }
    }
    Ok(())
}
