//! `seamscope world render`.

use std::sync::Arc;

use clap::{Args, ValueEnum};
use glam::DVec3;
use image::imageops;

use super::{PictureFile, with_gpu};
use crate::cli::world::with_world;
use crate::render::Target;
use crate::render::world::WorldRenderer;
use crate::render::world::depth_picture::depth_picture;
use crate::render::world::observer::{self, ObserverSettings};
use crate::support::error::invalid;
use crate::support::{Progress, Result, parse};
use crate::world::cull::{self, CullSettings, CulledFrame};
use crate::world::views::{ASPECT, View};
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

    /// Where the camera is [default: above the middle of the world]
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = parse::numbers::<f64, 3>)]
    eye: Option<[f64; 3]>,

    /// Which way the camera looks
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = parse::numbers::<f64, 3>)]
    forward: Option<[f64; 3]>,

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
    /// The same frame from outside, with the culled sections marked
    Observer,
}

impl WorldPicture {
    pub fn render(self) -> Result<()> {
        with_world(&self.world, |world| {
            let size = self.picture.size();
            let aspect = f64::from(size.x) / f64::from(size.y);
            if self.view == WorldView::Depth {
                let frame = self.cull(world, aspect)?;
                let no_buffer = || {
                    invalid!(
                        "there is no depth buffer when only the frustum culls, as it does with the eye inside a block"
                    )
                };
                let picture = depth_picture(frame.outcome.depth.as_ref().ok_or_else(no_buffer)?, self.cull.distance);
                return self
                    .picture
                    .write(&world.inputs(), &imageops::resize(&picture, size.x, size.y, imageops::Nearest));
            }
            let (frame, gpu) =
                with_gpu(|| self.cull(world, if self.view == WorldView::Camera { aspect } else { ASPECT }))?;
            let (mut renderer, target) = (WorldRenderer::new(&gpu), Target::new(&gpu, size)?);
            if self.view == WorldView::Camera {
                renderer.draw_camera(&frame, &target)?;
            } else {
                let mut orbit = observer::usual_orbit(&frame.camera, self.cull.distance);
                orbit.target += frame.camera.eye;
                renderer.draw_observer(&frame, &orbit.camera(aspect), self.observer, &target)?;
            }
            self.picture.write(&world.inputs(), &target.image(&gpu)?)
        })
    }

    fn cull(&self, world: &Arc<World>, aspect: f64) -> Result<CulledFrame> {
        let home = View::home(world);
        let view = View::new(self.eye.map_or(home.eye, DVec3::from), self.forward.map_or(home.forward, DVec3::from))?;
        let mut store = Store::new(Arc::clone(world));
        store.stream(ColumnPos::containing(view.eye), self.cull.distance, &Progress::default(), |_| ())?;
        Ok(cull::run(&Arc::new(store.snapshot().clone()), &view.camera(aspect), &self.cull))
    }
}
