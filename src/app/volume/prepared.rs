//! A volume made ready to show: loaded, tiled, lit and uploaded.

use std::sync::Arc;

use crate::app::tasks::derived::{ByIdentity, Made, ReadsFiles};
use crate::render::Gpu;
use crate::render::volume::{LookTextures, SvtTextures};
use crate::support::error::invalid;
use crate::support::{InFile, Progress, Result, Source};
use crate::volume::formats::{self, VolumeReadSettings};
use crate::volume::preview::BuiltSvt;
use crate::volume::sequence::{Plan, Sequence};
use crate::volume::shading::look::{Look, LookSettings};
use crate::volume::svt::TrueMips;
use crate::volume::{SvtSettings, Volume, bricks};

/// A sequence's plan, made from the sequence.
pub type Planned = ByIdentity<Made<ByIdentity<Sequence>, Plan>>;

/// A sequence, and a frame's place in it.
pub type InSequence = (ByIdentity<Sequence>, usize);

#[derive(Clone, PartialEq)]
pub struct VolumeRecipe {
    /// What the user opened. A new one, even of the same path, reads the files again.
    pub source: ByIdentity<Source>,
    pub read: VolumeReadSettings,
    /// An index into the sequence, in place of the file that was opened.
    pub frame: Option<usize>,
    pub plan: Option<Planned>,
    /// For an `svt.json`, the volume that it was made from.
    pub reference: Option<ByIdentity<Source>>,
    /// With exact sampling, since sampling changes no texel.
    pub svt: SvtSettings,
    pub look: LookSettings,
}

impl VolumeRecipe {
    pub fn is_of_same_path(&self, other: &Self) -> bool {
        self.source.to_string() == other.source.to_string()
    }

    fn is_reload_of(&self, other: &Self) -> bool {
        self.source != other.source && self.is_of_same_path(other)
    }
}

impl ReadsFiles for VolumeRecipe {
    type Source = Source;

    fn source(&self) -> &ByIdentity<Source> {
        &self.source
    }
}

pub struct PreparedVolume {
    pub file: Source,
    pub sequence: Option<InSequence>,
    pub volume: Arc<Volume>,
    pub preview: BuiltSvt,
    pub reference: Option<Arc<TrueMips>>,
    pub textures: SvtTextures,
    pub look: LookTextures,
    /// The look of the sequence's fullest frame, whose density and framing hold for every frame.
    held_look: Option<Arc<Look>>,
}

impl PreparedVolume {
    pub fn make(
        gpu: &Gpu,
        recipe: &VolumeRecipe,
        last: Option<&Made<VolumeRecipe, Self>>,
        progress: &Progress,
    ) -> Result<Self> {
        let prepared = Self::from_stages(gpu, recipe, last, progress);
        let Some(last) = last.filter(|last| recipe.is_reload_of(&last.key)) else { return prepared };
        // A file caught half written may well have its first grids, and must not replace a whole one.
        let was_whole = formats::damage(&last.value.volume).is_ok();
        let is_as_whole = |prepared: Self| match formats::damage(&prepared.volume).in_file(&prepared.file) {
            Err(damage) if was_whole => Err(damage),
            _ => Ok(prepared),
        };
        prepared.and_then(is_as_whole).map_err(|error| invalid!("{error}. What was read before stays open."))
    }

    /// Keeps each stage of `last` whose settings haven't changed.
    fn from_stages(
        gpu: &Gpu,
        recipe: &VolumeRecipe,
        last: Option<&Made<VolumeRecipe, Self>>,
        progress: &Progress,
    ) -> Result<Self> {
        let last = last.filter(|last| last.key.source == recipe.source && last.key.read == recipe.read);
        let (file, sequence) = locate(recipe, last.map(|last| &last.value))?;
        let load = |file: &Source| match &recipe.plan {
            Some(plan) => plan.value.load(file, &recipe.read, progress),
            None => formats::load(file, &recipe.read, progress),
        };
        let largest_side = gpu.device.limits().max_texture_dimension_3d;
        let build = |volume: &Volume, previous| {
            BuiltSvt::fitted(volume, &recipe.svt, previous, largest_side, progress).in_file(&file)
        };

        let last = last.filter(|last| last.key.plan == recipe.plan);
        let has_same_look = |last: &&Made<VolumeRecipe, Self>| {
            last.key.look == recipe.look && last.key.svt.channels == recipe.svt.channels
        };
        let held_look = match (&recipe.plan, last.filter(has_same_look)) {
            (None, _) => None,
            (Some(_), Some(last)) => last.value.held_look.clone(),
            (Some(plan), None) => {
                let fullest = load(&plan.key.frames[plan.value.fullest].source)?;
                Some(Arc::new(Look::fitted(&build(&fullest, None)?.mips, &recipe.look, fullest.z_up, None)?))
            }
        };

        let last = last.filter(|last| last.key.frame == recipe.frame);
        let volume = last.map_or_else(|| load(&file).map(Arc::new), |last| Ok(Arc::clone(&last.value.volume)))?;
        let (preview, textures) = match last.filter(|last| last.key.svt == recipe.svt) {
            Some(last) => (last.value.preview.clone(), last.value.textures.clone()),
            None => {
                let preview = build(&volume, last.map(|last| &last.value.preview))?;
                progress.begin("Uploading", 1)?;
                let textures = SvtTextures::upload(gpu, &preview.svt)?;
                (preview, textures)
            }
        };
        let look = match last.filter(|last| has_same_look(last) && Arc::ptr_eq(&last.value.preview.mips, &preview.mips))
        {
            Some(last) => last.value.look.clone(),
            None => {
                LookTextures::upload(gpu, Look::fitted(&preview.mips, &recipe.look, volume.z_up, held_look.as_deref())?)
            }
        };
        let reference = match (last.filter(|last| last.key.reference == recipe.reference), &recipe.reference) {
            (Some(last), _) => last.value.reference.clone(),
            (None, None) => None,
            (None, Some(source)) => {
                let bricks =
                    volume.bricks.as_ref().ok_or_else(|| invalid!("only an svt.json takes a source volume"))?;
                let source_volume = formats::load(source, &recipe.read, progress)?;
                Some(Arc::new(bricks::reference_mips(bricks, &source_volume, progress).in_file(&**source)?))
            }
        };
        Ok(Self { file, sequence, volume, preview, reference, textures, look, held_look })
    }

    /// What samples are held against.
    pub fn truth(&self) -> &Arc<TrueMips> {
        self.reference.as_ref().unwrap_or(&self.preview.mips)
    }
}

/// The file to show, and where it stands in its sequence.
fn locate(recipe: &VolumeRecipe, last: Option<&PreparedVolume>) -> Result<(Source, Option<InSequence>)> {
    let (opened, sequence) = match last {
        Some(last) => (last.file.clone(), last.sequence.as_ref().map(|(sequence, _)| sequence.clone())),
        None => {
            let files = Sequence::files_at(&recipe.source)?;
            (files[0].clone(), Sequence::of(&files).or_else(|| Sequence::around(&files[0])).map(ByIdentity::new))
        }
    };
    let Some(sequence) = sequence else { return Ok((opened, None)) };
    let own_place = || sequence.frames.iter().position(|frame| frame.source.file_name() == opened.file_name());
    let index = recipe.frame.or_else(own_place).unwrap_or(0).min(sequence.frames.len() - 1);
    Ok((sequence.frames[index].source.clone(), Some((sequence, index))))
}
