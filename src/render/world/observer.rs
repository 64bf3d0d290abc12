//! What the observer adds to a frame: the frustum, the occluders, and boxes that mark what became of sections.

use bytemuck::{Pod, Zeroable};
use clap::Args;
use glam::{DVec2, DVec3, UVec2, Vec3, Vec4};
use serde::{Deserialize, Serialize};

use crate::support::camera::{Camera, Heading, Orbit};
use crate::world::SectionPos;
use crate::world::cull::{CulledView, sweep};
use crate::world::report::truth::VisibleSections;

pub(crate) const OCCLUDED_COLOUR: [u8; 4] = [0xf0, 0x8a, 0x3c, 34];
pub(crate) const OUTSIDE_COLOUR: [u8; 4] = [0x78, 0x84, 0x9c, 26];
pub(crate) const NEEDLESS_COLOUR: [u8; 4] = [0xf6, 0xe0, 0x4c, 64];
pub(crate) const WRONG_COLOUR: [u8; 4] = [0xff, 0x30, 0xc0, 170];
pub(crate) const OCCLUDER_COLOUR: [u8; 4] = [0x48, 0xd0, 0xf0, 150];
/// The sweep's occluders are shown at every this many pixels of its masks.
const CLOSED_PIXEL_STEP: usize = 3;
pub(crate) const FRUSTUM_COLOUR: [u8; 4] = [0xff, 0xff, 0xff, 230];

#[derive(Args, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct ObserverSettings {
    /// In the observer view, leave out the boxes of sections that the culler found hidden
    #[arg(long)]
    pub hide_occluded: bool,

    /// In the observer view, leave out the boxes of sections outside the frustum
    #[arg(long)]
    pub hide_outside: bool,

    /// In the observer view, show the occluders: the outline's cubes, or where the sweep's pixels closed
    #[arg(long)]
    pub occluders: bool,

    /// In the observer view, look straight down, with the camera facing up the picture
    #[arg(long)]
    pub above: bool,
}

/// A frame with all that is marked on it.
pub(crate) struct Observed<'a> {
    pub culled: &'a CulledView,
    /// With the truth, needless draws and wrong culls are marked too.
    pub visible: Option<&'a VisibleSections>,
    pub settings: ObserverSettings,
    /// The share of the occluders to show, in the order that they were drawn.
    pub replay: f32,
}

impl Observed<'_> {
    /// The sections that are boxed as outside the frustum, each with its bounds from the culling camera's eye.
    pub(crate) fn outside(&self) -> impl Iterator<Item = (SectionPos, [Vec3; 2])> {
        let shown = if self.settings.hide_outside { &[][..] } else { &self.culled.outside_tops };
        shown.iter().copied()
    }

    /// The same for those boxed as occluded.
    pub(crate) fn occluded(&self) -> impl Iterator<Item = (SectionPos, [Vec3; 2])> {
        let shown = if self.settings.hide_occluded { &[][..] } else { &self.culled.occluded };
        shown.iter().copied().zip(self.culled.occluded_bounds.iter().copied())
    }

    /// Their corners, from the culling camera's eye.
    fn occluders(&self) -> Vec<[Vec3; 2]> {
        if !self.settings.occluders {
            return Vec::new();
        }
        let Some(trace) = &self.culled.trace else { return Vec::new() };
        let mut boxes: Vec<_> = self.culled.replayed_cubes(self.replay).iter().map(|cube| cube.corners()).collect();
        let reach = self.culled.replayed_reach(self.replay);
        let steps = || (0..sweep::SIDE as u32).step_by(CLOSED_PIXEL_STEP);
        for face in &trace.faces {
            for pixel in steps().flat_map(|x| steps().map(move |y| UVec2::new(x, y))) {
                if let Some(depth) = face.closed_at(pixel).filter(|depth| *depth <= reach) {
                    let centre = sweep::direction(face.face, pixel).as_vec3() * depth;
                    let half = depth * CLOSED_PIXEL_STEP as f32 / sweep::SIDE as f32;
                    boxes.push([centre - half, centre + half]);
                }
            }
        }
        boxes
    }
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
    /// Those that are drawn over everything.
    pub flagged: Vec<Mark>,
    pub lines: Vec<Mark>,
}

impl Marks {
    pub(crate) fn new(observed: &Observed<'_>, observer: DVec3) -> Self {
        let culled = observed.culled;
        // Culled sections are drawn a little smaller than they are, so that neighbours stand apart,
        // and drawn ones a little larger, so that their blocks don't hide the box.
        let offset = (culled.camera.eye - observer).as_vec3();
        let boxed = |colour: [u8; 4], growth: f32| {
            move |[min, max]: [Vec3; 2]| Mark::new([min + offset - growth, max + offset + growth], colour)
        };
        let mut boxes: Vec<Mark> =
            observed.outside().map(|(_, bounds)| bounds).map(boxed(OUTSIDE_COLOUR, -0.4)).collect();
        boxes.extend(observed.occluded().map(|(_, bounds)| bounds).map(boxed(OCCLUDED_COLOUR, -0.4)));
        let mut flagged: Vec<Mark> = observed.occluders().into_iter().map(boxed(OCCLUDER_COLOUR, 0.05)).collect();
        if let Some(visible) = observed.visible {
            let bounds =
                |position: &SectionPos| Some(culled.snapshot.built_section(*position)?.bounds_from(culled.camera.eye));
            let needless = culled.drawn.iter().filter(|position| !visible.contains(position));
            boxes.extend(needless.filter_map(bounds).map(boxed(NEEDLESS_COLOUR, 0.1)));
            let wrong = culled.occluded.iter().filter(|position| visible.contains(position));
            flagged.extend(wrong.filter_map(bounds).map(boxed(WRONG_COLOUR, 0.1)));
        }
        // The bits of a float that isn't negative order as it does.
        boxes.sort_by_cached_key(|mark| std::cmp::Reverse((mark.ends[0] + mark.ends[1]).length_squared().to_bits()));

        let [eye, far @ ..] = frustum_corners(&culled.camera, culled.reach).map(|corner| (corner - observer).as_vec3());
        let edges = (0..4).flat_map(|corner| [[eye, far[corner]], [far[corner], far[(corner + 1) % 4]]]);
        Self { boxes, flagged, lines: edges.map(|ends| Mark::new(ends, FRUSTUM_COLOUR)).collect() }
    }
}

/// The eye, and then the corners of a cross-section. The frustum has no far plane; this one is drawn
/// where it doesn't dwarf the world.
fn frustum_corners(camera: &Camera, reach: f64) -> [DVec3; 5] {
    let corner = |x: f64, y: f64| camera.eye + camera.ray(DVec2::new(x, y)) * reach * 0.3;
    [camera.eye, corner(-1.0, -1.0), corner(1.0, -1.0), corner(1.0, 1.0), corner(-1.0, 1.0)]
}

impl ObserverSettings {
    /// The colour and the name of each kind of box that is shown.
    pub(crate) fn legend(&self, has_truth: bool) -> Vec<([u8; 4], &'static str)> {
        let kinds = [
            (!self.hide_occluded, OCCLUDED_COLOUR, "Occluded"),
            (!self.hide_outside, OUTSIDE_COLOUR, "Outside the frustum"),
            (self.occluders, OCCLUDER_COLOUR, "Occluder"),
            (has_truth, NEEDLESS_COLOUR, "Drawn needlessly"),
            (has_truth, WRONG_COLOUR, "Wrongly culled"),
        ];
        kinds.into_iter().filter(|(is_shown, ..)| *is_shown).map(|(_, colour, name)| (colour, name)).collect()
    }

    /// The observer's usual place, from the culling camera's eye: high up behind its shoulder, or above.
    pub(crate) fn usual_orbit(&self, culled: &CulledView) -> Orbit {
        let yaw = Heading::from_direction(culled.camera.forward).yaw;
        let reach = culled.reach;
        let target = Heading { yaw, pitch: 0.0 }.direction() * reach * 0.5 - DVec3::Y * reach * 0.15;
        let heading =
            if self.above { Heading { yaw, pitch: -89.0 } } else { Heading { yaw: yaw - 35.0, pitch: -32.0 } };
        Orbit { target, distance: reach * 2.3 + 30.0, heading }
    }
}
