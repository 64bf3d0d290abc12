//! `seamscope volume render`.

use std::path::{Path, PathBuf};

use clap::Args;
use glam::DVec3;
use image::RgbaImage;

use super::{PictureFile, with_gpu};
use crate::cli::volume::VolumeInput;
use crate::cli::{print, progress_bar};
use crate::project::source_at;
use crate::render::volume::{
    LookTextures, RaymarchSettings, RaymarchView, Shot, SvtTextures, TruthTextures, VolumeRenderer,
};
use crate::render::{Gpu, Target};
use crate::support::camera::{Camera, Heading};
use crate::support::error::invalid;
use crate::support::output::{self, Batch, FileKind};
use crate::support::settings::parse;
use crate::support::{InFile, Progress, Result, Source, text};
use crate::volume::shading::content::LookSettings;
use crate::volume::shading::look::Look;
use crate::volume::svt::Residency;
use crate::volume::{self, BuiltSvt, ReferenceVolume, Volume, VolumeReadSettings};

#[derive(Args, Debug)]
pub struct VolumePicture {
    #[command(flatten)]
    picture: PictureFile,

    /// The frame of a sequence to draw, by the number in its name [default: all if the picture's name has a #, or else the fullest]
    #[arg(long, value_name = "N")]
    frame: Option<u32>,

    /// A volume or sequence to compare with, in the wipe and difference views. For an svt.json, its source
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
        if self.raymarch.view == RaymarchView::Difference && self.reference.is_none() {
            return Err(invalid!("--view difference needs a --reference to compare with"));
        }
        let progress = &progress_bar::progress();
        let files = volume::find_files(&source_at(&self.input.file))?;
        self.picture.check(&files)?;
        let read = &self.input.read.for_asset(&files[0])?;
        if files.len() > 1 || self.frame.is_some() {
            return self.render_sequence(&files, read, progress);
        }
        // Nearly every volume fits every device, so it is built before this one's limit is known.
        let (lit, gpu) = with_gpu(|| self.fit(&volume::open(&files[0], read, progress)?, None, u32::MAX, progress))?;
        let drawn = self.picture_of(&gpu, lit, None, read, progress)?;
        self.picture.write(&drawn.inputs, &drawn.image)
    }

    /// Every frame has the light and the framing of the fullest. The pictures appear together, or none does.
    fn render_sequence(&self, files: &[Source], read: &VolumeReadSettings, progress: &Progress) -> Result<()> {
        let path = self.input.file.display();
        let Some(sequence) = volume::find_sequence(files) else {
            let volumes = text::counted(files.len(), "volume");
            return Err(invalid!("this is {volumes}, and no sequence; name the one to draw")).in_file(path);
        };
        let plan = volume::scan_sequence(&sequence, read, progress)?;
        let fullest = &sequence.frames[plan.fullest];
        let numbers: Vec<u32> = match self.frame {
            Some(number) => vec![number],
            None if numbered(&self.picture.output, 0).is_some() => {
                sequence.frames.iter().map(|frame| frame.number).collect()
            }
            None => {
                let advice = "give --frame for another, or put # in the picture's name for all";
                print::to_stderr("note", format_args!("Frame {}, the fullest, is drawn; {advice}.", fullest.number));
                vec![fullest.number]
            }
        };
        let look_of_fullest = || Ok(self.fit(&plan.open(&fullest.source, progress)?, None, u32::MAX, progress)?.look);
        let (held, gpu) = with_gpu(look_of_fullest)?;

        let mut pictures = Batch::new(files);
        progress.begin("Drawing frames", numbers.len())?;
        for number in numbers {
            let step = &progress.for_step();
            let frame =
                sequence.frame_numbered(number).ok_or_else(|| invalid!("it has no frame {number}")).in_file(&path)?;
            let lit = self.fit(&plan.open(frame, step)?, Some(&held), u32::MAX, step)?;
            let drawn = self.picture_of(&gpu, lit, Some(&held), read, step)?;
            let output = numbered(&self.picture.output, number).unwrap_or_else(|| self.picture.output.clone());
            output::check_file(&output, FileKind::Png, &drawn.inputs)?;
            pictures.add(&output, |out| output::encode_png(&drawn.image, out))?;
            progress.advance(1)?;
        }
        pictures.commit()
    }

    fn picture_of(
        &self,
        gpu: &Gpu,
        mut lit: LitSvt,
        held: Option<&Look>,
        read: &VolumeReadSettings,
        progress: &Progress,
    ) -> Result<Drawn> {
        let largest_side = gpu.device.limits().max_texture_dimension_3d;
        if lit.built.svt.longest_side() > largest_side {
            lit = self.fit(&lit.built.volume, held, largest_side, progress)?;
        }
        self.warn(&lit.built.volume.file, &lit.built);

        let mut inputs = lit.built.volume.contents.inputs.clone();
        let mut reference = None;
        if let Some(path) = &self.reference {
            let opened = volume::open_reference(&lit.built, &source_at(path), read, progress)?;
            print::warn(&opened.file, opened.notes());
            inputs.extend_from_slice(&opened.inputs);
            reference = Some(opened);
        }
        let target = self.draw(gpu, lit, reference.as_ref(), progress)?;
        Ok(Drawn { image: target.image(gpu)?, inputs })
    }

    fn fit(&self, volume: &Volume, held: Option<&Look>, largest_side: u32, progress: &Progress) -> Result<LitSvt> {
        let svt = self.input.svt.for_asset(&volume.file)?;
        let built = volume::build_to_fit(volume, &svt, None, largest_side, progress)?;
        let look = volume::fit_look(&built, &self.look, held)?;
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
            let uploaded = TruthTextures::upload(gpu, &built, reference, view.truth_kind(), progress);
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
        VolumeRenderer::new(gpu).raymarch_in_bands(&shot, &camera, &target, progress)?;
        Ok(target)
    }
}

struct LitSvt {
    built: BuiltSvt,
    look: Look,
}

struct Drawn {
    image: RgbaImage,
    /// Every file that was read for it.
    inputs: Vec<Source>,
}

/// With the number in place of the `#`s in its name, padded to as many digits. `None` if it has no `#`.
fn numbered(path: &Path, number: u32) -> Option<PathBuf> {
    let (before, rest) = path.file_name()?.to_str()?.split_once('#')?;
    let after = rest.trim_start_matches('#');
    let digits = 1 + rest.len() - after.len();
    Some(path.with_file_name(format!("{before}{number:0digits$}{after}")))
}
