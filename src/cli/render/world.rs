//! `seamscope world render`.

use std::sync::Arc;

use clap::{Args, ValueEnum};
use glam::DVec2;
use image::{RgbaImage, imageops};

use super::{PictureFile, with_gpu};
use crate::cli::world::{CameraFlags, with_world};
use crate::render::Target;
use crate::render::world::depth_picture::{MaskLayout, depth_picture, usual_depth_range};
use crate::render::world::observer::{Observed, ObserverSettings};
use crate::render::world::{MeshBuffer, WorldRenderer};
use crate::support::error::invalid;
use crate::support::{Progress, Result};
use crate::world::cull::{self, CullSettings, CulledView};
use crate::world::report::truth;
use crate::world::views::ASPECT;
use crate::world::{ColumnPos, Store, World, WorldSource};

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
        with_world(&self.world, |world| {
            let size = self.picture.size();
            let aspect = f64::from(size.x) / f64::from(size.y);
            if matches!(self.view, WorldView::Depth | WorldView::Masks) {
                let picture = self.buffer(&self.cull(world, aspect)?.traced())?;
                let scale =
                    (size.as_dvec2() / DVec2::new(picture.width().into(), picture.height().into())).min_element();
                let [width, height] = match self.view {
                    WorldView::Masks => {
                        [picture.width(), picture.height()].map(|side| (f64::from(side) * scale).ceil() as u32)
                    }
                    _ => size.to_array(),
                };
                let mut whole = RgbaImage::from_pixel(size.x, size.y, image::Rgba([0, 0, 0, u8::MAX]));
                imageops::replace(&mut whole, &imageops::resize(&picture, width, height, imageops::Nearest), 0, 0);
                return self.picture.write(&world.inputs(), &whole);
            }
            let (frame, gpu) =
                with_gpu(|| self.cull(world, if self.view == WorldView::Camera { aspect } else { ASPECT }))?;
            let renderer = WorldRenderer::new(&gpu);
            let target = Target::new(&gpu, size)?;
            let meshes = MeshBuffer::new(&gpu).upload(&frame)?;
            if self.view == WorldView::Camera {
                renderer.draw_camera(&frame, &meshes, &target);
            } else {
                let mut orbit = self.observer.usual_orbit(&frame);
                orbit.target += frame.camera.eye;
                let visible =
                    self.verify.then(|| frame.truly_visible(truth::RAYS, &Progress::default())).transpose()?;
                let frame = frame.traced();
                let observed =
                    Observed { frame: &frame, visible: visible.as_ref(), settings: self.observer, replay: 1.0 };
                renderer.draw_observer(&observed, &meshes, &orbit.camera(aspect), &target);
            }
            self.picture.write(&world.inputs(), &target.image(&gpu)?)
        })
    }

    fn buffer(&self, frame: &CulledView) -> Result<RgbaImage> {
        let range = usual_depth_range(self.cull.distance);
        if self.view == WorldView::Masks {
            let masks = MaskLayout::new(frame).map(|masks| masks.picture(1.0, range));
            return masks
                .ok_or_else(|| invalid!("only --method sweep has masks, and only with the eye outside opaque blocks"));
        }
        let picture = frame.replayed_depth(1.0).map(|depth| depth_picture(&depth, range));
        picture.ok_or_else(|| {
            invalid!("only outline and sweep have a depth buffer, and only with the eye outside opaque blocks")
        })
    }

    fn cull(&self, world: &Arc<World>, aspect: f64) -> Result<CulledView> {
        let view = self.camera.find(world)?;
        let progress = &Progress::default();
        let snapshot =
            Store::new(Arc::clone(world)).around(ColumnPos::containing(view.eye), self.cull.distance, progress)?;
        Ok(cull::run(&snapshot, &view.camera(aspect), &self.cull))
    }
}
