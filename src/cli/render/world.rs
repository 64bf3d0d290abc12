//! `seamscope world render`.

use std::sync::Arc;

use clap::{Args, ValueEnum};
use glam::UVec2;
use image::{RgbaImage, imageops};

use super::{PictureFile, with_gpu};
use crate::cli::progress_bar::progress;
use crate::cli::world::{CameraFlags, with_world};
use crate::render::Target;
use crate::render::world::depth_picture::{MaskLayout, depth_picture, usual_depth_range};
use crate::render::world::observer::{Observed, ObserverSettings};
use crate::render::world::{MeshBuffer, WorldRenderer};
use crate::support::Result;
use crate::support::error::invalid;
use crate::world::{self, ASPECT, BlockEdits, CullSettings, CulledView, World, WorldSource};

#[derive(Args, Debug)]
pub struct WorldPicture {
    #[command(flatten)]
    world: WorldSource,
    #[command(flatten)]
    picture: PictureFile,

    /// What the picture shows
    #[arg(long, value_enum, default_value_t = WorldView::Camera)]
    view: WorldView,

    #[command(flatten)]
    camera: CameraFlags,
    #[command(flatten)]
    edits: BlockEdits,

    /// In the observer view, cast rays to mark needless draws and wrong culls
    #[arg(long)]
    verify: bool,

    #[command(flatten)]
    observer: ObserverSettings,
    #[command(flatten)]
    cull: CullSettings,
}

#[derive(ValueEnum, Clone, Copy, Debug, PartialEq, Eq)]
enum WorldView {
    /// What the camera sees
    Camera,
    /// The software depth buffer
    Depth,
    /// The sweep's bit masks, side by side
    Masks,
    /// The same frame from outside, with the culled sections marked
    Observer,
}

impl WorldPicture {
    pub fn render(self) -> Result<()> {
        self.picture.check(&[])?;
        with_world(&self.world, &self.edits, |world| {
            let image = match self.view {
                WorldView::Camera | WorldView::Observer => self.scenery(world)?,
                WorldView::Depth => self.depth(world)?,
                WorldView::Masks => self.masks(world)?,
            };
            self.picture.write(&world.inputs(), &image)
        })
    }

    fn scenery(&self, world: &Arc<World>) -> Result<RgbaImage> {
        let (culled, gpu) = with_gpu(|| self.cull(world))?;
        let renderer = WorldRenderer::new(&gpu);
        let target = Target::new(&gpu, self.picture.size())?;
        let meshes = MeshBuffer::new(&gpu).upload(&culled)?;
        if self.view == WorldView::Camera {
            renderer.draw_camera(&culled, &meshes, &target);
        } else {
            let mut orbit = self.observer.usual_orbit(&culled);
            orbit.target += culled.camera.eye;
            let visible = if self.verify { Some(world::verify(&culled, &progress())?.visible) } else { None };
            let culled = culled.traced();
            let observed =
                Observed { culled: &culled, visible: visible.as_deref(), settings: self.observer, replay: 1.0 };
            renderer.draw_observer(&observed, &meshes, &orbit.camera(self.picture_aspect()), &target);
        }
        target.image(&gpu)
    }

    fn depth(&self, world: &Arc<World>) -> Result<RgbaImage> {
        let Some(depth) = self.cull(world)?.traced().replayed_depth(1.0) else {
            return Err(invalid!(
                "only outline and sweep have a depth buffer, and only with the eye outside opaque blocks"
            ));
        };
        let picture = depth_picture(&depth, usual_depth_range(self.cull.distance));
        Ok(self.scaled_onto_black(&picture, self.picture.size()))
    }

    /// They keep their shape, so they may not fill the picture.
    fn masks(&self, world: &Arc<World>) -> Result<RgbaImage> {
        let culled = self.cull(world)?.traced();
        let Some(masks) = MaskLayout::new(&culled) else {
            return Err(invalid!("only --method sweep has masks, and only with the eye outside opaque blocks"));
        };
        let picture = masks.picture(1.0, usual_depth_range(self.cull.distance));
        let own_size = masks.size().as_dvec2();
        let scale = (self.picture.size().as_dvec2() / own_size).min_element();
        Ok(self.scaled_onto_black(&picture, (own_size * scale).ceil().as_uvec2()))
    }

    fn scaled_onto_black(&self, picture: &RgbaImage, scaled_size: UVec2) -> RgbaImage {
        let size = self.picture.size();
        let scaled = imageops::resize(picture, scaled_size.x, scaled_size.y, imageops::Nearest);
        let mut whole = RgbaImage::from_pixel(size.x, size.y, image::Rgba([0, 0, 0, u8::MAX]));
        imageops::replace(&mut whole, &scaled, 0, 0);
        whole
    }

    fn picture_aspect(&self) -> f64 {
        let size = self.picture.size().as_dvec2();
        size.x / size.y
    }

    fn cull(&self, world: &Arc<World>) -> Result<CulledView> {
        let usual_aspect = if self.view == WorldView::Observer { ASPECT } else { self.picture_aspect() };
        let camera = self.camera.find(world)?.camera(self.camera.aspect.unwrap_or(usual_aspect));
        world::cull(world, &camera, &self.cull, &progress())
    }
}
