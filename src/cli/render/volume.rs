//! `seamscope volume render`.

use std::path::PathBuf;

use clap::Args;
use glam::DVec3;

use super::{PictureFile, with_gpu};
use crate::cli::volume::VolumeInput;
use crate::cli::{print, progress_bar};
use crate::project::source_at;
use crate::render::volume::{LookTextures, RaymarchSettings, Shot, SvtTextures, TruthTextures, VolumeRenderer};
use crate::render::{Gpu, Target};
use crate::support::camera::{Camera, Heading};
use crate::support::error::invalid;
use crate::support::settings::parse;
use crate::support::{InFile, Progress, Result, Source, text};
use crate::volume::shading::look::{Look, LookSettings};
use crate::volume::svt::Residency;
use crate::volume::{self, BuiltSvt, ReferenceVolume, Volume};

#[derive(Args, Debug)]
pub struct VolumePicture {
    #[command(flatten)]
    picture: PictureFile,

    /// The volume that an svt.json was made from, for the views that compare with the true volume
    #[arg(long, value_name = "VDB")]
    reference: Option<PathBuf>,

    #[command(flatten)]
    input: VolumeInput,
    #[command(flatten)]
    raymarch: RaymarchSettings,
    #[command(flatten)]
    look: LookSettings,

    /// Which way the camera looks, in degrees. 0,0 is along -z
    #[arg(long, value_name = "YAW,PITCH", allow_hyphen_values = true, value_parser = parse::numbers::<f64, 2>)]
    heading: Option<[f64; 2]>,

    /// The point that the camera looks at, in the world with y up [default: the middle of the data]
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = parse::numbers::<f64, 3>)]
    target: Option<[f64; 3]>,

    /// How far the camera is from its target [default: so that the data fills the picture]
    #[arg(long, value_name = "UNITS", value_parser = parse::within(1e-9..=1e15_f64))]
    distance: Option<f64>,
}

impl VolumePicture {
    pub fn render(self) -> Result<()> {
        let progress = &progress_bar::progress();
        let file = self.only_file()?;
        self.picture.check(std::slice::from_ref(&file))?;
        let read = &self.input.read.for_asset(&file)?;

        // Nearly every volume fits every device, so it is built before this one's limit is known.
        let load = || self.fit(&volume::open(&file, read, progress)?, u32::MAX, progress);
        let (mut lit, gpu) = with_gpu(load)?;
        let largest_side = gpu.device.limits().max_texture_dimension_3d;
        if lit.built.svt.longest_side() > largest_side {
            lit = self.fit(&lit.built.volume, largest_side, progress)?;
        }
        self.warn(&file, &lit.built);

        let mut inputs = lit.built.volume.contents.inputs.clone();
        let mut reference = None;
        if let Some(path) = &self.reference {
            let opened = volume::open_reference(&lit.built, &source_at(path), read, progress)?;
            inputs.extend_from_slice(&opened.inputs);
            reference = Some(opened);
        }
        let target = self.draw(&gpu, lit, reference.as_ref(), progress)?;
        self.picture.write(&inputs, &target.image(&gpu)?)
    }

    fn only_file(&self) -> Result<Source> {
        let path = &self.input.file;
        match &volume::find_files(&source_at(path))?[..] {
            [only] => Ok(only.clone()),
            several => {
                let volumes = text::counted(several.len(), "volume");
                Err(invalid!("this is {volumes}; name the one to draw")).in_file(path.display())
            }
        }
    }

    fn fit(&self, volume: &Volume, largest_side: u32, progress: &Progress) -> Result<LitSvt> {
        let svt = self.input.svt.for_asset(&self.only_file()?)?;
        let built = volume::build_to_fit(volume, &svt, None, largest_side, progress)?;
        let look = volume::fit_look(&built, &self.look, None)?;
        Ok(LitSvt { built, look })
    }

    fn warn(&self, file: &Source, built: &BuiltSvt) {
        if let Err(damage) = built.volume.require_whole() {
            print::to_stderr("warning", damage);
        }
        print::warn(file, built.notes());
        let last_mip = built.mip_count() - 1;
        if self.raymarch.mip.is_some_and(|mip| mip > last_mip) {
            print::warn(file, [format!("Its last mip is {last_mip}, which is shown.")]);
        }
    }

    fn camera(&self, look: &Look, aspect: f64) -> Camera {
        let heading = self.heading.map_or(Look::HEADING, |[yaw, pitch]| Heading { yaw, pitch });
        let mut orbit = look.framing(heading, aspect);
        orbit.target = self.target.map_or(orbit.target, DVec3::from);
        orbit.distance = self.distance.unwrap_or(orbit.distance);
        orbit.camera(aspect)
    }

    fn draw(&self, gpu: &Gpu, lit: LitSvt, reference: Option<&ReferenceVolume>, progress: &Progress) -> Result<Target> {
        let LitSvt { built, look } = lit;
        let svt = &built.svt;
        let sampling = built.settings.sampling;
        let view = self.raymarch.view;
        let mut truth = None;
        if view.needs_truth() {
            let uploaded = TruthTextures::upload(gpu, svt, built.truth(reference), view.truth_precision(), progress);
            truth = Some(uploaded.in_file(&built.volume.file)?);
        }

        let target = Target::new(gpu, self.picture.size())?;
        let camera = self.camera(&look, target.aspect());
        let mut textures = SvtTextures::upload(gpu, svt)?;
        if let Some(megabytes) = sampling.resident {
            let viewpoint = look.viewpoint(&camera, target.size.y, self.raymarch.mip);
            textures = textures.with_table(gpu, &Residency::within_budget(svt, megabytes, &viewpoint).table);
        }
        let look = LookTextures::upload(gpu, look);
        let shot =
            Shot { svt, textures: &textures, look: &look, truth: truth.as_ref(), sampling, settings: self.raymarch };
        VolumeRenderer::new(gpu).raymarch(&shot, &camera, target.size.y, &target, 0..target.size.y);
        Ok(target)
    }
}

struct LitSvt {
    built: BuiltSvt,
    look: Look,
}
