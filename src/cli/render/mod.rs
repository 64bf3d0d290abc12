//! The `render` commands. They draw through the app's renderers, on a device that needs no display.

mod atlas;
mod model;
mod volume;
mod world;

use std::path::PathBuf;
use std::thread;

pub(crate) use atlas::AtlasPicture;
use clap::Args;
use glam::UVec2;
use image::RgbaImage;
pub(crate) use volume::VolumePicture;
pub(crate) use world::WorldPicture;

use crate::render::{Gpu, shaders};
use crate::support::output::{self, FileKind};
use crate::support::settings::parse;
use crate::support::{Result, Source};

#[derive(Args, Debug)]
struct PictureFile {
    /// The PNG to write
    #[arg(short, long, value_name = "PNG")]
    output: PathBuf,

    /// The picture's size [default: 1280x720, or for a flat page its own]
    #[arg(long, value_name = "WxH", value_parser = parse::size)]
    size: Option<UVec2>,
}

impl PictureFile {
    fn size(&self) -> UVec2 {
        self.size.unwrap_or(UVec2::new(1280, 720))
    }

    /// Refuses a name that can't be written to, before the slow work.
    fn check(&self, inputs: &[Source]) -> Result<()> {
        output::check_file(&self.output, FileKind::Png, inputs)
    }

    fn write(&self, inputs: &[Source], image: &RgbaImage) -> Result<()> {
        output::write_png(&self.output, inputs, image)
    }
}

/// Starts the device while the input loads, since each takes a good part of a render's time.
pub(super) fn with_gpu<T>(load: impl FnOnce() -> Result<T>) -> Result<(T, Gpu)> {
    let starting = thread::spawn(Gpu::headless);
    let loaded = load();
    shaders::warm_up();
    let gpu = starting.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
    let loaded = loaded?;
    let gpu = gpu?;
    gpu.loss.silence_panics();
    Ok((loaded, gpu))
}
