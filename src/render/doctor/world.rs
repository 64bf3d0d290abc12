//! Red and green boxes that hide one another under a blue sky, against ray casting.
//!
//! Light and fog are a matter of taste, so each drawn pixel is reduced to whichever of the three colours it is.

use std::sync::Arc;

use glam::{DVec2, DVec3, IVec3, ivec3};
use image::RgbaImage;

use super::comparison::{ExpectedPicture, Trial};
use super::{PICTURE_SIZE, on_screen};
use crate::render::world::{MeshBuffer, WorldRenderer};
use crate::render::{Gpu, Target};
use crate::support::camera::Camera;
use crate::support::{Progress, Result};
use crate::world::{self, Block, CullSettings, View, World};

const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];
const SKY: [u8; 4] = [0, 0, 255, 255];
/// In columns: far enough that the fog leaves every box its colour.
const RENDER_DISTANCE: u32 = 4;
/// In pixels. This near an edge, a GPU may rightly fill a pixel from either side.
const EDGE_MARGIN: f64 = 0.25;

/// The blocks from `min` up to, but without, `max`.
struct Solid {
    min: IVec3,
    max: IVec3,
    colour: [u8; 4],
}

/// They lie in several sections, and none overlaps another.
const SOLIDS: [Solid; 6] = [
    Solid { min: ivec3(-14, 0, -24), max: ivec3(14, 1, 4), colour: GREEN },
    Solid { min: ivec3(-7, 1, -8), max: ivec3(-2, 10, -5), colour: RED },
    Solid { min: ivec3(-5, 1, -3), max: ivec3(-2, 5, -2), colour: GREEN },
    Solid { min: ivec3(2, 1, -18), max: ivec3(12, 11, -14), colour: RED },
    Solid { min: ivec3(-1, 1, -23), max: ivec3(5, 15, -20), colour: GREEN },
    Solid { min: ivec3(3, 3, -3), max: ivec3(6, 4, 1), colour: RED },
];

pub(crate) fn trial(gpu: &Gpu) -> Result<Trial> {
    let view = View::new(DVec3::new(0.3, 6.4, 6.2), DVec3::new(0.1, -0.15, -1.0))?;
    let camera = view.camera(f64::from(PICTURE_SIZE.x) / f64::from(PICTURE_SIZE.y));
    let mut drawn = draw(gpu, &camera)?;
    for pixel in drawn.pixels_mut() {
        pixel.0 = strongest_channel(pixel.0);
    }
    Ok(Trial { drawn, answer: answer(&camera), allowance: 0 })
}

fn draw(gpu: &Gpu, camera: &Camera) -> Result<RgbaImage> {
    let renderer = WorldRenderer::new(gpu);
    let blocks = SOLIDS.map(|Solid { colour: [red, green, blue, _], .. }| Block::coloured([red, green, blue]));
    let world = World::from_fn("boxes", 0..1, move |position| {
        let holds = |solid: &Solid| position.cmpge(solid.min).all() && position.cmplt(solid.max).all();
        SOLIDS.iter().position(holds).map_or(Block::AIR, |index| blocks[index])
    });
    let settings = CullSettings { distance: RENDER_DISTANCE, ..CullSettings::default() };
    let culled = world::cull(&Arc::new(world), camera, &settings, &Progress::default())?;
    let target = Target::new(gpu, PICTURE_SIZE)?;
    renderer.draw_camera(&culled, &MeshBuffer::new(gpu).upload(&culled)?, &target);
    target.image(gpu)
}

/// A grey has no strongest channel, and comes out as none of the three colours.
fn strongest_channel([red, green, blue, alpha]: [u8; 4]) -> [u8; 4] {
    let strongest = red.max(green).max(blue);
    let [red, green, blue] = [red, green, blue].map(|channel| if channel == strongest { u8::MAX } else { 0 });
    [red, green, blue, alpha]
}

fn answer(camera: &Camera) -> ExpectedPicture {
    let seen_at = |point: DVec2| colour_along(camera.eye, camera.ray(on_screen(point)));
    ExpectedPicture::from_fn(|pixel| {
        let colour = seen_at(pixel);
        let corners = [[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]].map(DVec2::from);
        let is_clear_of_edges = corners.iter().all(|corner| seen_at(pixel + *corner * EDGE_MARGIN) == colour);
        is_clear_of_edges.then_some(colour)
    })
}

fn colour_along(eye: DVec3, direction: DVec3) -> [u8; 4] {
    let mut nearest = f64::INFINITY;
    let mut colour = SKY;
    for solid in &SOLIDS {
        let to_min = (solid.min.as_dvec3() - eye) / direction;
        let to_max = (solid.max.as_dvec3() - eye) / direction;
        let entry = to_min.min(to_max).max_element();
        let exit = to_min.max(to_max).min_element();
        if 0.0 < entry && entry < exit && entry < nearest {
            nearest = entry;
            colour = solid.colour;
        }
    }
    colour
}
