//! What the Volume workspace's panels share: settings, selection, and all that is derived from them.

use std::sync::Arc;

use super::Panel;
use super::playback::Playback;
use super::prepared::{PreparedVolume, VolumeRecipe};
use crate::app::services::Services;
use crate::app::tasks::derived::{ByIdentity, Derived, Made};
use crate::app::tasks::stale::Stale;
use crate::render::volume::{RaymarchSettings, RaymarchView, Shot, SvtTextures, TruthPrecision, TruthTextures};
use crate::support::Source;
use crate::support::camera::Orbit;
use crate::volume::SvtSettings;
use crate::volume::check::{Subject, VolumeCheckSettings, VolumeReport};
use crate::volume::formats::VolumeReadSettings;
use crate::volume::shading::inspect::SamplePoint;
use crate::volume::shading::look::LookSettings;
use crate::volume::svt::settings::SvtSampling;
use crate::volume::svt::{Residency, Svt, SvtSampler, SvtViewpoint, TrueMips};

pub type ShownVolume = ByIdentity<Made<VolumeRecipe, PreparedVolume>>;

type StreamKey = (ByIdentity<Svt>, f32, SvtViewpoint);
/// A residency, and its page table on the GPU.
pub type Streamed = ByIdentity<Made<StreamKey, (Residency, SvtTextures)>>;

/// With whether the copy is the one before rounding.
type TruthKey = (ByIdentity<Svt>, ByIdentity<TrueMips>, TruthPrecision);
pub type Truth = ByIdentity<Made<TruthKey, TruthTextures>>;

type ReportKey = (ByIdentity<Svt>, ByIdentity<TrueMips>, SvtSampling, Option<Streamed>);
pub type CheckedSvt = ByIdentity<Made<ReportKey, VolumeReport>>;

/// An SVT as it is being sampled. Every picture of it depends on all of this.
#[derive(Clone, PartialEq)]
pub struct Sampled {
    pub shown: ShownVolume,
    /// `None` while every tile is resident.
    pub streamed: Option<Streamed>,
    pub sampling: SvtSampling,
}

impl Sampled {
    pub fn sampler(&self) -> SvtSampler<'_> {
        let svt = &self.shown.value.preview.svt;
        SvtSampler {
            svt,
            table: self.streamed.as_ref().map_or(&svt.table, |streamed| &streamed.value.0.table),
            settings: self.sampling,
        }
    }

    pub fn shot<'a>(&'a self, truth: Option<&'a Truth>, settings: RaymarchSettings) -> Shot<'a> {
        let prepared = &self.shown.value;
        let textures = self.streamed.as_ref().map_or(&prepared.textures, |streamed| &streamed.value.1);
        Shot {
            svt: &prepared.preview.svt,
            textures,
            look: &prepared.look,
            truth: truth.map(|truth| &truth.value),
            sampling: self.sampling,
            settings,
        }
    }

    fn report_key(&self) -> ReportKey {
        (svt_of(&self.shown), ByIdentity(Arc::clone(self.shown.value.truth())), self.sampling, self.streamed.clone())
    }
}

pub struct VolumeDocument {
    pub recipe: Option<VolumeRecipe>,
    pub sampling: SvtSampling,
    pub view: RaymarchSettings,
    /// `None` frames the volume.
    pub orbit: Option<Orbit>,
    /// The raymarch's camera, as it last was.
    pub viewpoint: SvtViewpoint,
    pub selection: Option<SamplePoint>,
    pub playback: Playback,
    pub panel_to_reveal: Option<Panel>,
    /// Whether the slice shows errors, and so needs the quantised truth.
    pub slice_shows_errors: bool,
    /// What the asset that is loading is meant to be sampled with.
    opening_sampling: SvtSampling,
    /// Taken up once its scene is there.
    resumed: Option<VolumeSetup>,
    prepared: Derived<VolumeRecipe, PreparedVolume>,
    report: Derived<ReportKey, VolumeReport>,
    /// Quantised, and exact.
    truths: [Derived<TruthKey, TruthTextures>; 2],
    streamed: Derived<StreamKey, (Residency, SvtTextures)>,
}

impl Default for VolumeDocument {
    fn default() -> Self {
        Self {
            recipe: None,
            sampling: SvtSampling::EXACT,
            view: RaymarchSettings::default(),
            orbit: None,
            viewpoint: SvtViewpoint::all_round(glam::DVec3::ZERO),
            selection: None,
            playback: Playback::default(),
            panel_to_reveal: None,
            slice_shows_errors: false,
            opening_sampling: SvtSampling::EXACT,
            resumed: None,
            prepared: Derived::default(),
            report: Derived::default(),
            truths: Default::default(),
            streamed: Derived::default(),
        }
    }
}

pub struct VolumeSetup {
    recipe: VolumeRecipe,
    sampling: SvtSampling,
    view: RaymarchSettings,
    orbit: Option<Orbit>,
    selection: Option<SamplePoint>,
}

impl VolumeDocument {
    pub fn setup(&self) -> Option<VolumeSetup> {
        let Self { sampling, view, orbit, selection, .. } = *self;
        Some(VolumeSetup { recipe: self.recipe.clone()?, sampling, view, orbit, selection })
    }

    pub fn resume(&mut self, setup: VolumeSetup) {
        self.recipe = Some(setup.recipe.clone());
        self.resumed = Some(setup);
    }

    pub fn open(&mut self, source: Source, read: VolumeReadSettings, settings: &SvtSettings) {
        let source = ByIdentity::new(source);
        let svt = settings.without_sampling();
        self.recipe = Some(VolumeRecipe {
            source,
            read,
            frame: None,
            plan: None,
            reference: None,
            svt,
            look: LookSettings::default(),
        });
        self.opening_sampling = settings.sampling;
        self.playback.is_playing = false;
    }

    pub fn reload(&mut self) {
        if let Some(recipe) = &mut self.recipe {
            let again = |source: &ByIdentity<Source>| ByIdentity::new(Source::clone(source));
            recipe.source = again(&recipe.source);
            recipe.reference = recipe.reference.as_ref().map(again);
            recipe.plan = None;
            self.opening_sampling = self.sampling;
            self.prepared.expire();
        }
    }

    pub fn stale_files(&self) -> Option<Stale> {
        self.prepared.expiry()
    }

    pub fn stale_check(&self) -> Option<Stale> {
        let shown = self.prepared.last()?;
        if self.playback.is_playing {
            // No frame is checked meanwhile, and the timeline depends on the layout alone.
            return self.recipe.as_ref().filter(|recipe| recipe.svt != shown.key.svt).map(|_| Stale::Checking);
        }
        self.prepared.stale().or_else(|| self.streamed.stale()).or_else(|| self.report.stale())
    }

    pub fn shown(&self) -> Option<ShownVolume> {
        self.prepared.last().cloned()
    }

    /// The settings that what is shown was made and is sampled with.
    pub fn settings(&self, shown: &ShownVolume) -> SvtSettings {
        SvtSettings { sampling: self.sampling, ..shown.key.svt.clone() }
    }

    pub fn apply(&mut self, settings: &SvtSettings) {
        self.sampling = settings.sampling;
        self.recipe.iter_mut().for_each(|recipe| recipe.svt = settings.without_sampling());
    }

    pub fn select(&mut self, pick: Option<SamplePoint>) {
        self.selection = pick;
        self.panel_to_reveal = pick.map(|_| Panel::Inspector);
    }

    /// Reads only this `--region` of the file, or all of it again.
    pub fn show_region(&mut self, region: Option<[i32; 6]>) {
        if let Some(recipe) = &mut self.recipe {
            recipe.read.region = region;
            recipe.plan = None;
        }
    }

    pub fn step_frame(&mut self, shown: &ShownVolume, step: isize) {
        if let Some(recipe) = &mut self.recipe {
            self.playback.step(recipe, shown, step);
        }
    }

    pub fn sampled(&self, shown: &ShownVolume) -> Sampled {
        let streamed =
            self.streamed.last().filter(|streamed| self.sampling.resident.is_some() && streamed.key.0 == svt_of(shown));
        Sampled { shown: shown.clone(), streamed: streamed.cloned(), sampling: self.sampling }
    }

    /// The last report on this SVT, which stays while one for other sampling is made. None is made
    /// while a sequence plays.
    pub fn report(&self, shown: &ShownVolume) -> Option<CheckedSvt> {
        self.report.last().filter(|report| report.key.0 == svt_of(shown) && !self.playback.is_playing).cloned()
    }

    /// The copy of the true volume that a view compares with, if it needs one and it is there.
    pub fn truth(&self, shown: &ShownVolume, view: RaymarchView) -> Option<Truth> {
        let precision = view.truth_precision();
        self.truths[precision as usize].made_from(&truth_key(shown, precision)).filter(|_| view.needs_truth()).cloned()
    }

    /// Why a view that compares with the true volume doesn't yet, or won't.
    pub fn missing_truth(&self, shown: &ShownVolume, view: RaymarchView) -> Option<&'static str> {
        let precision = view.truth_precision();
        let reason = if self.truths[precision as usize].has_given_up(&truth_key(shown, precision)) {
            "There is no copy of the true volume to compare with. Reload to make it again."
        } else {
            "Copying the true volume…"
        };
        (view.needs_truth() && self.truth(shown, view).is_none()).then_some(reason)
    }

    pub fn is_busy(&self) -> bool {
        let is_deriving = self.prepared.is_running() || self.report.is_running() || self.streamed.is_running();
        is_deriving || self.truths.iter().any(Derived::is_running) || self.playback.is_busy()
    }

    pub fn update(&mut self, services: &mut Services) {
        let before = self.shown();
        let gpu = services.gpu.clone();
        let Some(recipe) = &mut self.recipe else { return };
        let label = |recipe: &VolumeRecipe| recipe.source.file_name();
        let prefetched = self.playback.prefetched(recipe);
        self.prepared.update(services, recipe, label, move |recipe, last, progress| {
            PreparedVolume::make(&gpu, recipe, prefetched.as_deref().or(last), progress)
        });
        let Some(shown) = self.prepared.last().cloned() else { return };
        self.playback.update(recipe, &shown, services);
        if before.as_ref().is_none_or(|before| *before != shown) {
            self.take_up(before.as_ref(), &shown);
        }

        self.stream(&shown, services);
        self.copy_truths(&shown, services);
        // A check of each frame would only slow the next one down.
        if !self.playback.is_playing {
            let sampled = self.sampled(&shown);
            let settings = self.settings(&shown);
            self.report.follow(services, sampled.report_key(), "Checking", move |_, progress| {
                let prepared = &sampled.shown.value;
                let settings = prepared.volume.bricks.is_none().then_some(&settings);
                let subject = Subject {
                    sampler: sampled.sampler(),
                    truth: &prepared.preview.mips,
                    reference: prepared.reference.as_deref(),
                    settings,
                };
                VolumeReport::of(&subject, &VolumeCheckSettings::default(), progress)
            });
        }
    }

    /// Drops what doesn't hold for a new scene.
    fn take_up(&mut self, before: Option<&ShownVolume>, shown: &ShownVolume) {
        if before.is_none_or(|before| before.key.source != shown.key.source) {
            self.sampling = self.opening_sampling;
        }
        match before.filter(|before| before.key.is_of_same_path(&shown.key)) {
            Some(before) if before.key.read != shown.key.read => (self.orbit, self.selection) = (None, None),
            Some(before)
                if before.key.look.up == shown.key.look.up && before.key.svt.channels == shown.key.svt.channels => {}
            Some(_) => self.orbit = None,
            None => {
                self.orbit = None;
                self.selection = None;
                self.view = RaymarchSettings { view: self.view.view, ..RaymarchSettings::default() };
                self.playback.begin(shown);
                self.panel_to_reveal = shown.value.sequence.as_ref().map(|_| Panel::Timeline);
            }
        }
        if let Some(VolumeSetup { sampling, view, orbit, selection, .. }) =
            self.resumed.take().filter(|setup| setup.recipe == shown.key)
        {
            self.sampling = sampling;
            self.view = view;
            self.orbit = orbit;
            self.selection = selection;
        }
        let last_mip = shown.value.preview.svt.layout.mips - 1;
        self.selection = self.selection.map(|pick| SamplePoint { mip: pick.mip.min(last_mip), ..pick });
    }

    fn copy_truths(&mut self, shown: &ShownVolume, services: &mut Services) {
        for (truth, precision) in self.truths.iter_mut().zip([TruthPrecision::AsStored, TruthPrecision::Exact]) {
            let is_for_raymarch = self.view.view.needs_truth() && self.view.view.truth_precision() == precision;
            if is_for_raymarch || (self.slice_shows_errors && precision == TruthPrecision::AsStored) {
                let gpu = services.gpu.clone();
                truth.follow(
                    services,
                    truth_key(shown, precision),
                    "Copying the true volume",
                    move |(svt, mips, precision), progress| {
                        TruthTextures::upload(&gpu, svt, mips, *precision, progress)
                    },
                );
            } else if truth.made_from(&truth_key(shown, precision)).is_none() {
                *truth = Derived::default();
            }
        }
    }

    fn stream(&mut self, shown: &ShownVolume, services: &mut Services) {
        let Some(megabytes) = self.sampling.resident else { return self.streamed = Derived::default() };
        // Each answer is awaited, or a moving camera would cancel every one.
        let key = self.streamed.pending().unwrap_or((svt_of(shown), megabytes, self.viewpoint));
        let gpu = services.gpu.clone();
        let textures = shown.value.textures.clone();
        self.streamed.follow(services, key, "Streaming", move |(svt, megabytes, viewpoint), _| {
            let residency = Residency::within_budget(svt, *megabytes, viewpoint);
            let textures = textures.with_table(&gpu, &residency.table);
            Ok((residency, textures))
        });
    }
}

pub fn svt_of(shown: &ShownVolume) -> ByIdentity<Svt> {
    ByIdentity(Arc::clone(&shown.value.preview.svt))
}

fn truth_key(shown: &ShownVolume, precision: TruthPrecision) -> TruthKey {
    (svt_of(shown), ByIdentity(Arc::clone(shown.value.truth())), precision)
}
