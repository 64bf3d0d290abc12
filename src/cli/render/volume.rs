//! `seamscope volume render`.

use std::path::PathBuf;

use clap::Args;

use super::{PictureFile, with_gpu};
use crate::cli::print;
use crate::open::source_at;
use crate::render::Target;
use crate::render::volume::{LookTextures, RaymarchSettings, RaymarchView, Raymarcher, Shot, SvtTextures};
use crate::support::camera::Heading;
use crate::support::{InFile, Progress, Result, parse};
use crate::volume::look::{Look, LookSettings};
use crate::volume::preview::Preview;
use crate::volume::{self, SvtSettings};

#[derive(Args, Debug)]
pub struct VolumePicture {
    file: PathBuf,
    #[command(flatten)]
    picture: PictureFile,
    #[command(flatten)]
    svt: SvtSettings,
    #[command(flatten)]
    raymarch: RaymarchSettings,
    #[command(flatten)]
    look: LookSettings,

    /// Which way the camera looks, in degrees. 0,0 is along -z
    #[arg(long, value_name = "YAW,PITCH", allow_hyphen_values = true, value_parser = parse::numbers::<f64, 2>)]
    heading: Option<[f64; 2]>,
}

impl VolumePicture {
    pub fn render(self) -> Result<()> {
        let (source, progress) = (source_at(&self.file), Progress::default());
        let (volume, gpu) = with_gpu(|| volume::load(&source, &progress))?;
        print::warn(&source, volume::formats::damage(&volume).err());
        let largest_side = gpu.device.limits().max_texture_dimension_3d;
        let preview = Preview::fitted(&volume, &self.svt, None, largest_side, &progress).in_file(&source)?;
        print::warn(&source, &preview.notes);
        let last_mip = preview.svt.layout.mips() - 1;
        print::warn(
            &source,
            self.raymarch
                .mip
                .filter(|mip| *mip > last_mip)
                .map(|_| format!("Its last mip is {last_mip}, which is shown.")),
        );
        let look = LookTextures::upload(&gpu, Look::fitted(&preview.mips, &self.look, volume.z_up).in_file(&source)?);
        let truth = (self.raymarch.view == RaymarchView::Bleed)
            .then(|| SvtTextures::upload_truth(&gpu, &preview, &progress))
            .transpose()?;

        let target = Target::new(&gpu, self.picture.size())?;
        let heading = self.heading.map_or(Look::HEADING, |[yaw, pitch]| Heading { yaw, pitch });
        let shot = Shot {
            svt: &preview.svt,
            textures: &SvtTextures::upload(&gpu, &preview.svt)?,
            look: &look,
            truth: truth.as_ref(),
            settings: self.raymarch,
            camera: look.look.framing(heading, target.aspect()).camera(target.aspect()),
            screen_height: target.size.y,
        };
        Raymarcher::new(&gpu).draw(&shot, &target, 0..target.size.y);
        self.picture.write(&[source], &target.image(&gpu)?)
    }
}
