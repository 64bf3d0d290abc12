//! `seamscope world render`.

use std::io;
use std::sync::Arc;

use clap::Args;
use image::codecs::gif::{GifEncoder, Repeat};
use image::{Delay, Frame, RgbaImage};

use super::{PictureFile, with_gpu};
use crate::cli::print;
use crate::cli::progress_bar::progress;
use crate::cli::world::{ViewFlags, with_world};
use crate::render::world::observer::ObserverSettings;
use crate::render::world::picture::{Painter, PictureSettings, Subject, WorldView};
use crate::support::camera::Camera;
use crate::support::error::invalid;
use crate::support::output::{self, FileKind, FolderSettings, OutputFolder};
use crate::support::settings::parse;
use crate::support::{Progress, Result, Source, text};
use crate::world::camera::FIELDS_OF_VIEW;
use crate::world::{
    self, ASPECT, BlockEdits, ColumnPos, CullSettings, RecordedView, Scene, Store, View, World, WorldSource,
};

/// From 1, for the best palette, to 30, for the quickest.
const GIF_SPEED: i32 = 10;

#[derive(Args, Debug)]
#[command(mut_arg("output", |output| output.value_name("PNG|GIF").help(
    "The PNG to write, which for several views is numbered as in name_0001.png; or a GIF, for an animation"
)))]
pub struct WorldPicture {
    #[command(flatten)]
    world: WorldSource,
    #[command(flatten)]
    picture: PictureFile,
    #[command(flatten)]
    settings: PictureSettings,

    /// Cast rays to mark wrong culls, and in the observer view needless draws
    #[arg(long)]
    verify: bool,

    /// The observer's eye, its direction and its vertical field of view [default: behind the camera's shoulder]
    #[arg(long, value_name = "X,Y,Z,DX,DY,DZ,FOV", allow_hyphen_values = true, value_parser = observer_camera)]
    observer_at: Option<Camera>,

    /// Pass over this many views, or frames of the tour, first
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = parse::within(0..=1_000_000_usize))]
    skip: usize,

    /// Frames a second, of the tour and of an animation
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = parse::within(1..=120_u32))]
    fps: u32,

    /// Replace numbered frames that Seamscope didn't write
    #[arg(long)]
    force: bool,

    #[command(flatten)]
    edits: BlockEdits,
    #[command(flatten)]
    views: ViewFlags,
    #[command(flatten)]
    cull: CullSettings,
}

fn observer_camera(text: &str) -> Result<Camera, String> {
    let [x, y, z, along_x, along_y, along_z, vertical_fov] = parse::numbers(text)?;
    let view = View::new([x, y, z].into(), [along_x, along_y, along_z].into()).map_err(|error| error.to_string())?;
    if !FIELDS_OF_VIEW.contains(&vertical_fov) {
        return Err(format!("expected a field of view from {} to {}", FIELDS_OF_VIEW.start(), FIELDS_OF_VIEW.end()));
    }
    Ok(Camera { vertical_fov, ..view.camera(ASPECT) })
}

/// One picture to draw.
struct Shot {
    view: RecordedView,
    /// What the tour shows there.
    scene: Option<Scene>,
}

impl WorldPicture {
    pub fn render(self) -> Result<()> {
        let is_animation = Source::from(&self.picture.output).extension() == "gif";
        let kind = if is_animation { FileKind::Gif } else { FileKind::Png };
        output::check_file(&self.picture.output, kind, &[])?;
        with_world(&self.world, &self.edits, |world| {
            let inputs = self.views.inputs(world);
            output::check_file(&self.picture.output, kind, &inputs)?;
            let mut store = Store::new(Arc::clone(world));
            let mut prepare = || {
                let shots = self.shots(world)?;
                let distance = self.distance(world, &shots[0]);
                store.around(ColumnPos::containing(shots[0].view.eye), distance, &progress())?;
                Ok((shots, distance))
            };
            let ((shots, distance), gpu) = match self.settings.needs_gpu() {
                true => with_gpu(prepare).map(|(prepared, gpu)| (prepared, Some(gpu)))?,
                false => (prepare()?, None),
            };
            let mut painter = Painter::new(gpu.as_ref());
            let progress = progress();
            progress.begin("Drawing", shots.len())?;
            let pictures = shots.iter().map(|shot| {
                let picture = self.draw(shot, distance, &mut store, &mut painter, &progress.for_step())?;
                progress.advance(1).map(|()| picture)
            });
            match shots.len() {
                _ if is_animation => self.write_animation(pictures, &inputs),
                1 => pictures.into_iter().try_for_each(|picture| self.picture.write(&inputs, &picture?)),
                _ => self.write_frames(pictures, &inputs),
            }
        })
    }

    /// At least one.
    fn shots(&self, world: &World) -> Result<Vec<Shot>> {
        let all: Vec<Shot> = if self.views.is_tour() {
            let tour = world::plan_tour(world, world::view(world, None, None, &progress())?, &progress())?;
            let fps = f64::from(self.fps);
            let scenes = (0..=(tour.seconds() * fps) as u32).map(|frame| tour.scene_at(f64::from(frame) / fps));
            let shot = |scene: Scene| Ok(Shot { view: self.views.with_lens(scene.view.into())?, scene: Some(scene) });
            scenes.map(shot).collect::<Result<_>>()?
        } else {
            let views = self.views.find_or(world, None, self.views.count.map(|count| count + self.skip))?;
            views.into_iter().map(|view| Shot { view, scene: None }).collect()
        };
        if self.skip >= all.len() {
            return Err(invalid!("--skip {} leaves nothing of {}", self.skip, text::counted(all.len(), "view")));
        }
        Ok(all.into_iter().skip(self.skip).take(self.views.count.unwrap_or(usize::MAX)).collect())
    }

    /// A model opens whole, as it does in the window, unless the flags place the camera or limit its reach.
    fn distance(&self, world: &World, first: &Shot) -> u32 {
        let is_left_to_us = self.views.is_home() && self.cull.distance == CullSettings::default().distance;
        let whole = world.distance_to_see_all(first.view.eye).filter(|_| is_left_to_us);
        self.cull.distance.max(whole.unwrap_or(0))
    }

    fn draw(
        &self,
        shot: &Shot,
        distance: u32,
        store: &mut Store,
        painter: &mut Painter,
        progress: &Progress,
    ) -> Result<RgbaImage> {
        let size = self.picture.size();
        let mut settings = self.settings;
        let mut cull = CullSettings { distance, ..self.cull };
        let mut outside = self.observer_at;
        // The buffers have no picture with culling off, so only the scenery follows the tour's story.
        let scene = shot.scene.filter(|_| settings.needs_gpu());
        if let Some(scene) = scene {
            cull.method = scene.leg.method(cull.method);
            settings.replay = scene.filling.or(settings.replay);
            settings.overlay |= scene.filling.is_some();
            if let Some(view) = scene.outside.filter(|_| settings.view == WorldView::Camera) {
                settings.view = WorldView::Observer;
                settings.observer = ObserverSettings { hide_outside: true, ..settings.observer };
                outside = Some(view.camera(ASPECT));
            }
        }
        let usual_aspect =
            if self.settings.view == WorldView::Observer { ASPECT } else { f64::from(size.x) / f64::from(size.y) };
        // A list was drawn for the aspect that `cull` judges it at, whatever the picture's is.
        let camera = shot.view.camera(if shot.view.sections.is_some() { ASPECT } else { usual_aspect });
        let snapshot = store.around(ColumnPos::containing(camera.eye), distance, progress)?;
        let culled = match &shot.view.sections {
            Some(list) => world::cull_recorded(&snapshot, &camera, &cull, list),
            None => world::cull_loaded(&snapshot, &camera, &cull),
        };
        let culled = if settings.needs_trace() { culled.traced() } else { culled };
        let verification = self.verify.then(|| world::verify(&culled, progress)).transpose()?;
        let caption = scene.map(|scene| scene.leg.caption(&culled));
        painter.paint(
            &Subject { culled: &culled, verification: verification.as_ref(), outside, caption },
            &settings,
            size,
        )
    }

    fn write_animation(&self, pictures: impl Iterator<Item = Result<RgbaImage>>, inputs: &[Source]) -> Result<()> {
        output::write_atomically(&self.picture.output, inputs, |out| {
            let mut encoder = GifEncoder::new_with_speed(out, GIF_SPEED);
            encoder.set_repeat(Repeat::Infinite).map_err(io::Error::other)?;
            for picture in pictures {
                let delay = Delay::from_numer_denom_ms(1000, self.fps);
                let frame = Frame::from_parts(picture.map_err(io::Error::other)?, 0, 0, delay);
                encoder.encode_frame(frame).map_err(io::Error::other)?;
            }
            Ok(())
        })
    }

    fn write_frames(&self, pictures: impl Iterator<Item = Result<RgbaImage>>, inputs: &[Source]) -> Result<()> {
        let path = std::path::Path::new(".").join(&self.picture.output);
        let settings = FolderSettings { folder: path.with_file_name(""), force: self.force };
        let stem = Source::from(&path).stem();
        let mut folder = OutputFolder::new(&settings, &stem, inputs)?;
        for (picture, number) in pictures.zip(1..) {
            let mut png = Vec::new();
            output::encode_png(&picture?, &mut png)?;
            folder.add(&format!("{stem}_{number:04}.png"), &png)?;
        }
        print::stale(&folder.commit()?);
        Ok(())
    }
}
