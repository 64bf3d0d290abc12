//! A volume made ready to show: read, tiled, lit and uploaded. Each stage is kept while its settings hold.

use std::sync::Arc;

use crate::app::tasks::derived::{ByIdentity, Made, ReadsFiles};
use crate::render::Gpu;
use crate::render::volume::{LookTextures, SvtTextures, TruthKind};
use crate::support::error::invalid;
use crate::support::{Progress, Result, Source};
use crate::volume::bricks::description::BrickLayout;
use crate::volume::shading::content::LookSettings;
use crate::volume::shading::look::Look;
use crate::volume::svt::{Svt, TrueMips};
use crate::volume::{self, BuiltSvt, ReferenceVolume, Sequence, SequencePlan, SvtSettings, Volume, VolumeReadSettings};

/// A prepared volume, with its recipe.
pub(crate) type ShownVolume = ByIdentity<Made<VolumeRecipe, PreparedVolume>>;

/// A sequence's plan, made from the sequence.
pub(crate) type Planned = ByIdentity<Made<ByIdentity<Sequence>, SequencePlan>>;

/// What was prepared before, if a stage of it may still hold.
type Earlier<'a> = Option<&'a Made<VolumeRecipe, PreparedVolume>>;

/// All that a [`PreparedVolume`] depends on.
#[derive(Clone, PartialEq)]
pub(crate) struct VolumeRecipe {
    /// What the user opened. A new one, even of the same path, reads the files again.
    pub source: ByIdentity<Source>,
    /// For bricks that came with no description: all their textures, of which `source` is one.
    pub textures: Option<ByIdentity<Vec<Source>>>,
    /// For bricks, in place of the layout that was described or worked out.
    pub layout: Option<BrickLayout>,
    pub read: VolumeReadSettings,
    /// An index into the sequence, in place of the file that was opened.
    pub frame: Option<usize>,
    pub plan: Option<Planned>,
    /// A volume or a sequence to compare with. For an `svt.json`, the one that it was made from.
    pub reference: Option<ByIdentity<Source>>,
    /// With exact sampling, since sampling changes no texel.
    pub svt: SvtSettings,
    pub look: LookSettings,
}

impl VolumeRecipe {
    pub(crate) fn is_of_same_path(&self, other: &Self) -> bool {
        self.source.to_string() == other.source.to_string()
    }

    fn is_reload_of(&self, other: &Self) -> bool {
        self.source != other.source && self.is_of_same_path(other)
    }

    fn has_look_of(&self, other: &Self) -> bool {
        self.look == other.look && self.svt.channels == other.svt.channels
    }
}

impl ReadsFiles for VolumeRecipe {
    type Source = Source;

    fn source(&self) -> &ByIdentity<Source> {
        &self.source
    }
}

/// Where a frame stands.
pub(crate) struct PlaceInSequence {
    pub sequence: ByIdentity<Sequence>,
    pub index: usize,
}

pub(crate) struct PreparedVolume {
    pub place: Option<PlaceInSequence>,
    pub built: BuiltSvt,
    pub reference: Option<ReferenceVolume>,
    pub textures: SvtTextures,
    pub look_textures: LookTextures,
    /// The look of the sequence's fullest frame, whose density and framing hold for every frame.
    held_look: Option<Arc<Look>>,
}

impl PreparedVolume {
    pub(crate) fn make(gpu: &Gpu, recipe: &VolumeRecipe, last: Earlier<'_>, progress: &Progress) -> Result<Self> {
        let prepared = Stages { gpu, recipe, progress }.run(last);
        let Some(last) = last.filter(|last| recipe.is_reload_of(&last.key)) else { return prepared };
        let reloaded = prepared.and_then(|prepared| prepared.unless_newly_damaged(&last.value));
        reloaded.map_err(|error| invalid!("{error}. What was read before stays open."))
    }

    /// The file that is shown, which for a sequence is one frame.
    pub(crate) fn file(&self) -> &Source {
        &self.built.volume.file
    }

    pub(crate) fn look(&self) -> &Look {
        &self.look_textures.look
    }

    /// What samples are compared with.
    pub(crate) fn truth(&self) -> &Arc<TrueMips> {
        self.built.truth(self.reference.as_ref())
    }

    /// The texture, as part of a key.
    pub(crate) fn svt_identity(&self) -> ByIdentity<Svt> {
        ByIdentity(Arc::clone(&self.built.svt))
    }

    /// The reference's mips, or with none the volume's own, as part of a key.
    pub(crate) fn truth_identity(&self) -> ByIdentity<TrueMips> {
        ByIdentity(Arc::clone(TruthKind::Reference.mips(&self.built, self.reference.as_ref())))
    }

    /// A file caught half written may well have its first grids, and must not replace a whole one.
    fn unless_newly_damaged(self, before: &Self) -> Result<Self> {
        if before.built.volume.require_whole().is_ok() {
            self.built.volume.require_whole()?;
        }
        Ok(self)
    }
}

struct Stages<'a> {
    gpu: &'a Gpu,
    recipe: &'a VolumeRecipe,
    progress: &'a Progress,
}

impl Stages<'_> {
    /// `last` is dropped at the first stage that it no longer serves.
    fn run(&self, last: Earlier<'_>) -> Result<PreparedVolume> {
        let recipe = self.recipe;
        let last = last.filter(|last| last.key.source == recipe.source && last.key.read == recipe.read);
        let (file, place) = self.locate(last)?;

        let last = last.filter(|last| last.key.plan == recipe.plan);
        let held_look = self.held_look(last)?;

        let last = last.filter(|last| last.key.frame == recipe.frame);
        let (built, textures) = self.texture(&file, last)?;

        let last = last.filter(|last| last.key.layout == recipe.layout);
        let look_textures = self.look(&built, held_look.as_deref(), last)?;
        let reference = self.reference(&built, last)?;
        Ok(PreparedVolume { place, built, reference, textures, look_textures, held_look })
    }

    /// The file to show, and where it stands in its sequence.
    fn locate(&self, last: Earlier<'_>) -> Result<(Source, Option<PlaceInSequence>)> {
        let (opened, sequence) = match last.map(|last| &last.value) {
            Some(last) => (last.file().clone(), last.place.as_ref().map(|place| place.sequence.clone())),
            None => {
                let files = volume::find_files(&self.recipe.source)?;
                (files[0].clone(), volume::find_sequence(&files).map(ByIdentity::new))
            }
        };
        let Some(sequence) = sequence else { return Ok((opened, None)) };
        let own_index = || sequence.sources().position(|frame| frame.file_name() == opened.file_name());
        let index = self.recipe.frame.or_else(own_index).unwrap_or(0).min(sequence.frames.len() - 1);
        Ok((sequence.frames[index].source.clone(), Some(PlaceInSequence { sequence, index })))
    }

    fn held_look(&self, last: Earlier<'_>) -> Result<Option<Arc<Look>>> {
        let Some(plan) = &self.recipe.plan else { return Ok(None) };
        if let Some(last) = last.filter(|last| last.key.has_look_of(self.recipe)) {
            return Ok(last.value.held_look.clone());
        }
        let fullest = self.open(&plan.key.frames[plan.value.fullest].source)?;
        let look = volume::fit_look(&self.build(&fullest, None)?, &self.recipe.look, None)?;
        Ok(Some(Arc::new(look)))
    }

    fn texture(&self, file: &Source, last: Earlier<'_>) -> Result<(BuiltSvt, SvtTextures)> {
        let built = match last {
            Some(last) if last.key.layout != self.recipe.layout => {
                self.build(&self.with_layout(last.value.built.volume.clone())?, None)?
            }
            Some(last) if last.key.svt == self.recipe.svt => {
                return Ok((last.value.built.clone(), last.value.textures.clone()));
            }
            Some(last) => self.build(&last.value.built.volume, Some(&last.value.built))?,
            None => self.build(&self.open(file)?, None)?,
        };
        self.progress.begin("Uploading", 1)?;
        let textures = SvtTextures::upload(self.gpu, &built.svt)?;
        Ok((built, textures))
    }

    fn look(&self, built: &BuiltSvt, held: Option<&Look>, last: Earlier<'_>) -> Result<LookTextures> {
        if let Some(last) = last
            && last.key.has_look_of(self.recipe)
            && Arc::ptr_eq(&last.value.built.mips, &built.mips)
        {
            return Ok(last.value.look_textures.clone());
        }
        Ok(LookTextures::upload(self.gpu, volume::fit_look(built, &self.recipe.look, held)?))
    }

    fn reference(&self, built: &BuiltSvt, last: Earlier<'_>) -> Result<Option<ReferenceVolume>> {
        let Some(file) = &self.recipe.reference else { return Ok(None) };
        let has_same_mips =
            |last: &&Made<VolumeRecipe, PreparedVolume>| Arc::ptr_eq(&last.value.built.mips, &built.mips);
        if let Some(last) = last.filter(has_same_mips).filter(|last| last.key.reference == self.recipe.reference) {
            return Ok(last.value.reference.clone());
        }
        volume::open_reference(built, file, &self.recipe.read, self.progress).map(Some)
    }

    fn open(&self, file: &Source) -> Result<Volume> {
        let volume = match (&self.recipe.plan, &self.recipe.textures) {
            (Some(plan), _) => plan.value.open(file, self.progress)?,
            (None, Some(textures)) => {
                let found = volume::describe_bricks(textures, &Default::default(), self.progress)?;
                volume::open_bricks(&found, self.progress)?
            }
            (None, None) => volume::open(file, &self.recipe.read, self.progress)?,
        };
        self.with_layout(volume)
    }

    fn with_layout(&self, volume: Volume) -> Result<Volume> {
        match self.recipe.layout {
            Some(layout) => volume.with_layout(layout, self.progress),
            None => Ok(volume),
        }
    }

    fn build(&self, volume: &Volume, previous: Option<&BuiltSvt>) -> Result<BuiltSvt> {
        let largest_side = self.gpu.device.limits().max_texture_dimension_3d;
        volume::build_to_fit(volume, &self.recipe.svt, previous, largest_side, self.progress)
    }
}
