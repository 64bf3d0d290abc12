//! What the observer adds to a frame: the frustum, and a box for each section that wasn't drawn.

use bytemuck::{Pod, Zeroable};
use clap::Args;
use glam::{DVec2, DVec3, Vec3, Vec4};
use serde::{Deserialize, Serialize};

use crate::support::camera::{Camera, Heading, Orbit};
use crate::world::SectionPos;
use crate::world::cull::CulledFrame;

pub const OCCLUDED_COLOUR: [u8; 4] = [0xf0, 0x8a, 0x3c, 34];
pub const OUTSIDE_COLOUR: [u8; 4] = [0x78, 0x84, 0x9c, 26];
pub const FRUSTUM_COLOUR: [u8; 4] = [0xff, 0xff, 0xff, 230];

#[derive(Args, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ObserverSettings {
    /// In the observer view, leave out the boxes of sections that the culler found hidden
    #[arg(long)]
    pub hide_occluded: bool,

    /// In the observer view, leave out the boxes of sections outside the frustum
    #[arg(long)]
    pub hide_outside: bool,
}

/// `Mark` of `world_marks.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Mark {
    ends: [Vec4; 2],
    colour: Vec4,
}

impl Mark {
    fn new(ends: [Vec3; 2], colour: [u8; 4]) -> Self {
        Self { ends: ends.map(|end| end.extend(0.0)), colour: Vec4::from(colour.map(f32::from)) / 255.0 }
    }
}

#[derive(Default)]
pub(super) struct Marks {
    pub boxes: Vec<Mark>,
    pub lines: Vec<Mark>,
}

impl Marks {
    pub fn of(frame: &CulledFrame, observer: DVec3, settings: ObserverSettings) -> Self {
        let mut boxes = Vec::new();
        let mut add = |sections: &mut dyn Iterator<Item = &SectionPos>, colour: [u8; 4]| {
            // A little smaller than they are, so that neighbours stand apart.
            let inset = |[min, max]: [Vec3; 2]| [min + 0.4, max - 0.4];
            let chunks = sections.filter_map(|position| frame.snapshot.chunk(*position));
            boxes.extend(chunks.map(|chunk| Mark::new(inset(chunk.bounds_from(observer)), colour)));
        };
        if !settings.hide_outside {
            // Only the top of each column: all of them would be a fog that hides the frustum.
            let is_top = |position: &&SectionPos| {
                frame.snapshot.top_chunk(position.column()).is_some_and(|top| top.position == **position)
            };
            add(&mut frame.outside.iter().filter(is_top), OUTSIDE_COLOUR);
        }
        if !settings.hide_occluded {
            add(&mut frame.occluded.iter(), OCCLUDED_COLOUR);
        }
        let distance = |mark: &Mark| (mark.ends[0] + mark.ends[1]).length_squared();
        boxes.sort_unstable_by(|a, b| distance(b).total_cmp(&distance(a)));

        let [eye, far @ ..] =
            frustum_corners(&frame.camera, frame.settings.distance).map(|corner| (corner - observer).as_vec3());
        let edges = (0..4).flat_map(|corner| [[eye, far[corner]], [far[corner], far[(corner + 1) % 4]]]);
        Self { boxes, lines: edges.map(|ends| Mark::new(ends, FRUSTUM_COLOUR)).collect() }
    }
}

/// The eye, and then the corners of a cross-section. The frustum has no far plane; this one is drawn
/// where it doesn't dwarf the world.
fn frustum_corners(camera: &Camera, distance: u32) -> [DVec3; 5] {
    let corner = |x: f64, y: f64| camera.eye + camera.ray(DVec2::new(x, y)) * f64::from(distance) * 5.0;
    [camera.eye, corner(-1.0, -1.0), corner(1.0, -1.0), corner(1.0, 1.0), corner(-1.0, 1.0)]
}

/// The observer's usual place, from the culling camera's eye: high up behind its shoulder.
pub fn usual_orbit(camera: &Camera, distance: u32) -> Orbit {
    let (yaw, reach) = (Heading::of(camera.forward).yaw, f64::from(distance) * 16.0);
    let ahead = Heading { yaw, pitch: 0.0 }.direction() * reach * 0.5;
    Orbit {
        target: ahead - DVec3::Y * 36.0,
        distance: reach * 2.3 + 60.0,
        heading: Heading { yaw: yaw - 35.0, pitch: -32.0 },
    }
}
