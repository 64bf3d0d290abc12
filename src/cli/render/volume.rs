//! `seamscope volume render`.

use std::path::PathBuf;

use clap::Args;
use glam::DVec3;

use super::{PictureFile, with_gpu};
use crate::cli::volume::{VolumeInput, reference};
use crate::cli::{print, progress_bar};
use crate::project::source_at;
use crate::render::Target;
use crate::render::volume::{LookTextures, RaymarchSettings, Shot, SvtTextures, TruthTextures, VolumeRenderer};
use crate::support::camera::Heading;
use crate::support::error::invalid;
use crate::support::settings::parse;
use crate::support::{InFile, Result, text};
use crate::volume::preview::BuiltSvt;
use crate::volume::sequence::Sequence;
use crate::volume::shading::look::{Look, LookSettings};
use crate::volume::svt::Residency;
use crate::volume::{Volume, formats};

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
        let VolumeInput { file, svt: settings, read } = &self.input;
        let progress = &progress_bar::progress();
        let source = &match &Sequence::files_at(&source_at(file))?[..] {
            [only] => only.clone(),
            several => {
                return Err(invalid!("this is {}; name the one to draw", text::counted(several.len(), "volume")))
                    .in_file(file.display());
            }
        };
        self.picture.check(std::slice::from_ref(source))?;
        let fit = |volume: &Volume, largest_side: u32| -> Result<(BuiltSvt, Look)> {
            let preview = BuiltSvt::fitted(volume, settings, None, largest_side, progress).in_file(source)?;
            let look = Look::fitted(&preview.mips, &self.look, volume.z_up, None).in_file(source)?;
            Ok((preview, look))
        };
        // Nearly every volume fits every device, so it is built before this one's limit is known.
        let load = || formats::load(source, read, progress).and_then(|volume| Ok((fit(&volume, u32::MAX)?, volume)));
        let ((built, mut volume), gpu) = with_gpu(load)?;
        let largest_side = gpu.device.limits().max_texture_dimension_3d;
        let (preview, look) =
            if built.0.svt.longest_side() <= largest_side { built } else { fit(&volume, largest_side)? };
        let BuiltSvt { svt, mips, notes, .. } = &preview;
        print::warn(source, formats::damage(&volume).err());
        let last_mip = svt.layout.mips - 1;
        print::warn(source, notes);
        print::warn(
            source,
            self.raymarch
                .mip
                .filter(|mip| *mip > last_mip)
                .map(|_| format!("Its last mip is {last_mip}, which is shown.")),
        );
        let look = LookTextures::upload(&gpu, look);
        let reference = self
            .reference
            .as_deref()
            .map(|path| reference(&volume, path, read, progress).in_file(source))
            .transpose()?;
        let view = self.raymarch.view;
        let upload_truth =
            || TruthTextures::upload(&gpu, svt, reference.as_ref().unwrap_or(mips), view.truth_precision(), progress);
        let truth = view.needs_truth().then(upload_truth).transpose().in_file(source)?;

        let target = Target::new(&gpu, self.picture.size())?;
        let mut orbit = look
            .look
            .framing(self.heading.map_or(Look::HEADING, |[yaw, pitch]| Heading { yaw, pitch }), target.aspect());
        orbit.target = self.target.map_or(orbit.target, DVec3::from);
        orbit.distance = self.distance.unwrap_or(orbit.distance);
        let camera = orbit.camera(target.aspect());
        let mut textures = SvtTextures::upload(&gpu, svt)?;
        if let Some(megabytes) = settings.sampling.resident {
            let viewpoint = look.look.viewpoint(&camera, target.size.y, self.raymarch.mip);
            textures = textures.with_table(&gpu, &Residency::within_budget(svt, megabytes, &viewpoint).table);
        }
        let shot = Shot {
            svt,
            textures: &textures,
            look: &look,
            truth: truth.as_ref(),
            sampling: settings.sampling,
            settings: self.raymarch,
        };
        VolumeRenderer::new(&gpu).raymarch(&shot, &camera, target.size.y, &target, 0..target.size.y);
        volume.inputs.extend(self.reference.as_deref().map(source_at));
        self.picture.write(&volume.inputs, &target.image(&gpu)?)
    }
}
